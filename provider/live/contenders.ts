/** A cluster's Workloads as Kueue's scheduler takes them, on the cluster's own objects or on those that an update leaves. */
import { remembered } from "../core/data";
import { ifPlain } from "../core/reading";
import { namespacedName } from "../kinds/identity";
import { PRIORITY_CLASS } from "../kinds/kueue/priority-class";
import type { Manager } from "../model/manager";
import type { ClusterQueue, LocalQueue, QuotaHolder } from "../model/queues";
import { FlavorResource } from "../model/quota";
import type { Snapshot } from "../model/snapshot";
import { Usage, type Charges } from "../model/usage";
import { forecastOf, type Forecast, type Uncertainty } from "../scheduler/cycle/forecast";
import type { Scheduler, Standing } from "../scheduler/cycle/scheduler";
import { demandOf, type Contender, type Demand } from "../scheduler/cycle/waiting";
import type { Admission } from "../scheduler/kueue/cache";
import { priorityValueOf } from "../scheduler/kueue/priority";
import { addressOf, conditionOf, isTrue } from "../sources/live/items";
import {
  hasQuotaReservation,
  isDeactivated,
  isQueued,
  jobsIn,
  requeueMinuteOf,
  reservingQueueOf,
  type QueuedJob,
} from "./jobs";
import { kueueMessageOn } from "./kueue-message";
import type { Placer } from "./placer";
import { jobsBlockingAdmission } from "./pods-ready";
import { jobOfWorkload } from "./shapes";
import type { View } from "./view";
import { chargesHeldBy, isOnHold, priorityClassOf, queueOrderTimeOf, secondsOf } from "./workloads";

export interface LiveContender extends Contender {
  /** `namespace/name` of the job. */
  name: string;
  /** Absent for a job that has not been submitted. */
  job?: QueuedJob;
}

/** The jobs of one tree of cohorts. */
interface Tree {
  admitted: QueuedJob[];
  waiting: QueuedJob[];
}

/** The quota that is in use in one tree. */
interface Holdings {
  admissions: Admission<LiveContender>[];
  /** What a queue's status counts beyond those, as when a saved file has only some Workloads. */
  unlisted: Map<ClusterQueue, Charges>;
}

export class Contenders {
  readonly snapshot: Snapshot;
  private readonly trees = new Map<QuotaHolder, Tree>();
  private readonly byJob = new Map<QueuedJob, LiveContender>();
  private readonly holdings = new Map<QuotaHolder, Holdings>();

  constructor(
    readonly view: View,
    private readonly placer: Placer,
    /** Whether Kueue has yet to give the job the new value of its priority class. */
    private readonly hasOldPriority: (job: QueuedJob) => boolean = () => false,
  ) {
    this.snapshot = placer.snapshot;
    for (const job of jobsIn(view).filter(isQueued)) {
      const queue = this.queueOf(job);
      if (!queue) continue;

      const tree = remembered(this.trees, queue.root, () => ({ admitted: [], waiting: [] }));
      (hasQuotaReservation(job) ? tree.admitted : tree.waiting).push(job);
    }
  }

  /** On the cluster's own objects. For `View.index`. */
  static of(view: View): Contenders {
    return new Contenders(view, view.placer);
  }

  /** The queue in which the job holds quota, or else the one that its LocalQueue leads to. */
  queueOf(job: QueuedJob): ClusterQueue | undefined {
    if (hasQuotaReservation(job)) return this.snapshot.clusterQueue(reservingQueueOf(job) ?? "");
    return ifPlain(() => this.localQueueOf(job)?.clusterQueue);
  }

  contenderOf(job: QueuedJob): LiveContender {
    return remembered(this.byJob, job, () => ({
      job,
      name: namespacedName(job),
      uid: job.workload.metadata.uid ?? addressOf(job.workload),
      priority: this.priorityOf(job),
      timestamp: queueOrderTimeOf(job.workload),
      localQueue: `${job.namespace}/${job.workload.spec?.queueName}`,
      demand: (manager) => this.demandOf(job, manager),
    }));
  }

  /** Those that have no quota, in the tree of which `root` is the top. */
  waitingIn(root: QuotaHolder): QueuedJob[] {
    return this.trees.get(root)?.waiting ?? [];
  }

  allIn(root: QuotaHolder): QueuedJob[] {
    return [...(this.trees.get(root)?.admitted ?? []), ...this.waitingIn(root)];
  }

  countIn(roots: QuotaHolder[]): number {
    return roots.reduce((count, root) => count + this.allIn(root).length, 0);
  }

  holdingsIn(root: QuotaHolder): Holdings {
    return remembered(this.holdings, root, () => {
      const admissions = (this.trees.get(root)?.admitted ?? []).map((job) => this.admissionOf(job));
      return { admissions, unlisted: this.unlistedIn(root, admissions) };
    });
  }

  /** What Kueue does next in these trees, if nothing changes. */
  forecastIn(roots: QuotaHolder[]): Forecast<LiveContender> {
    return forecastOf<LiveContender>(this.snapshot.managers, this.countIn(roots), (scheduler) =>
      roots.flatMap((root) => this.load(scheduler, root, () => true)),
    );
  }

  /** Gives the scheduler the jobs of one tree. Those that Kueue has refused stay parked if `staysParked`. */
  load(
    scheduler: Scheduler<LiveContender>,
    root: QuotaHolder,
    staysParked: (job: QueuedJob) => boolean,
  ): Uncertainty[] {
    const isParked = (job: QueuedJob): boolean => kueueMessageOn(job)?.isPreempting === false && staysParked(job);
    return this.add(scheduler, root, this.holdingsIn(root).admissions, isParked);
  }

  /** The same, for jobs that a scheduler has had on other objects, and has left as `standing` says. */
  resume(
    scheduler: Scheduler<LiveContender>,
    root: QuotaHolder,
    staysParked: (job: QueuedJob) => boolean,
    standing: Standing<LiveContender>,
  ): Uncertainty[] {
    const own = new Set(this.allIn(root));
    const admissions = standing.admissions.filter(({ workload }) => own.has(workload.job!));
    const parked = new Set(standing.parked.map(({ job }) => job));

    const carried = admissions.map((admission) => this.carriedOver(admission));
    return this.add(scheduler, root, carried, (job) => parked.has(job) && staysParked(job));
  }

  private add(
    scheduler: Scheduler<LiveContender>,
    root: QuotaHolder,
    admissions: Admission<LiveContender>[],
    isParked: (job: QueuedJob) => boolean,
  ): Uncertainty[] {
    const { unlisted } = this.holdingsIn(root);
    for (const admission of admissions) scheduler.addAdmitted({ ...admission });
    for (const [queue, charges] of unlisted) scheduler.cache.usage.add(queue, charges);

    // The refused ones go first, since like jobs are parked with them.
    const admitted = new Set(admissions.map(({ workload }) => workload.job));
    const waiting = this.allIn(root).filter((job) => !admitted.has(job));
    for (const job of waiting.filter(isParked)) scheduler.addWaiting(this.contenderOf(job), true);
    for (const job of waiting.filter((one) => !isParked(one))) scheduler.addWaiting(this.contenderOf(job));

    const uncertainties: Uncertainty[] = [];
    if (unlisted.size > 0 || this.view.wasDenied("Workload", "ClusterQueue", "LocalQueue"))
      uncertainties.push("unlisted-jobs");
    if (root.children.length > 0 && this.view.wasDenied("Cohort")) uncertainties.push("unlisted-cohorts");
    if (jobsBlockingAdmission(this.snapshot, this.view).length > 0) uncertainties.push("blocked-admission");
    return uncertainties;
  }

  localQueueOf({ namespace, workload }: QueuedJob): LocalQueue | undefined {
    return this.snapshot.localQueue(namespace, workload.spec?.queueName ?? "");
  }

  /** Kueue gives each Workload the new value when its WorkloadPriorityClass is edited (workloadpriorityclass_controller.go). */
  private priorityOf(job: QueuedJob): number {
    const own = job.workload.spec?.priority ?? 0;
    const { kind, name } = priorityClassOf(job.workload);
    if (kind !== PRIORITY_CLASS.name || this.hasOldPriority(job)) return own;

    // Until then it keeps a priority that someone has set by hand.
    const valueIn = ({ objects }: Snapshot): number | undefined => priorityValueOf(objects.find(PRIORITY_CLASS, name));
    const value = valueIn(this.snapshot);
    return value === undefined || value === valueIn(this.view.snapshot) ? own : value;
  }

  private demandOf(job: QueuedJob, manager: Manager): Demand | undefined {
    const { view, placer, snapshot } = this;
    if (isDeactivated(job) || isOnHold(job.workload) || requeueMinuteOf(job, view)) return undefined;

    const placement = placer.place(jobOfWorkload(job.workload, view));
    const demand = demandOf(placement.underEach?.[snapshot.managers.indexOf(manager)] ?? placement);

    // LimitRanges are not read, so only Kueue can tell that a job breaks one.
    return demand && kueueMessageOn(job)?.areRequestsRefused ? { queue: demand.queue } : demand;
  }

  private admissionOf(job: QueuedJob): Admission<LiveContender> {
    const queue = this.queueOf(job)!;
    return {
      workload: this.contenderOf(job),
      queue,
      charges: chargesHeldBy(job.workload, this.snapshot),
      reservedAt: secondsOf(conditionOf(job.workload, "QuotaReserved")?.lastTransitionTime),
      isEvicted: this.isDrained(job) || isTrue(job.workload, "Evicted"),
    };
  }

  /** An admission on another snapshot, as one on this. */
  private carriedOver({
    workload,
    charges,
    reservedAt,
    isEvicted,
  }: Admission<LiveContender>): Admission<LiveContender> {
    const job = workload.job!;
    const own = ({ flavor, resource }: FlavorResource): FlavorResource =>
      FlavorResource.of(this.snapshot, flavor, resource);
    return {
      workload: this.contenderOf(job),
      queue: this.queueOf(job)!,
      charges: new Map([...charges].map(([of, amount]) => [own(of), amount])),
      reservedAt,
      isEvicted: isEvicted || this.isDrained(job),
    };
  }

  private isDrained(job: QueuedJob): boolean {
    return [this.queueOf(job), this.localQueueOf(job)].some((queue) => queue?.stopPolicy === "HoldAndDrain");
  }

  private unlistedIn(root: QuotaHolder, admissions: Admission[]): Map<ClusterQueue, Charges> {
    const listed = new Usage();
    for (const { queue, charges } of admissions) listed.add(queue, charges);

    const beyondListed = (queue: ClusterQueue): Charges => {
      const live = this.view.snapshot.clusterQueue(queue.name);
      const rests = (live?.quotas ?? []).map(({ flavor, resource }) => {
        const of = FlavorResource.of(this.snapshot, flavor, resource);
        return [of, (live!.usage(flavor, resource) ?? 0n) - listed.of(queue, of)] as const;
      });
      return new Map(rests.filter(([, rest]) => rest > 0n));
    };
    const queues = root.isCircular ? [] : root.clusterQueues;
    return new Map(queues.map((queue) => [queue, beyondListed(queue)] as const).filter(([, rest]) => rest.size > 0));
  }
}
