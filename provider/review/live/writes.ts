/**
 * The states that a cluster goes through while an update is written. The writes are taken to come within the second
 * that parked jobs need to return. A job that enters its queue, or heads a StrictFIFO queue, is tried between them.
 */
import { remembered } from "../../core/data";
import { ifPlain } from "../../core/reading";
import { Doc } from "../../kinds/doc";
import { clusterKeyOf } from "../../kinds/identity";
import { CLUSTER_QUEUE } from "../../kinds/kueue/cluster-queue";
import { PRIORITY_CLASS } from "../../kinds/kueue/priority-class";
import { ObjectSet } from "../../kinds/set";
import { Contenders } from "../../live/contenders";
import { jobsIn, reservingQueueOf, type QueuedJob } from "../../live/jobs";
import { Placer } from "../../live/placer";
import { Snapshot } from "../../model/snapshot";
import type { Chance } from "../../scheduler/chance";
import type { Step } from "../update";
import { kueueEditsIn, type KueueEdit } from "./kueue-edits";
import type { LiveUpdate } from "./live-update";

/** How many states between the first and the last one play goes through, at most. */
const PAUSES = 2;

/** A ClusterQueue that is deleted stays, with its quota, until its jobs have ended. */
function withTerminatingQueues({ view, objects }: LiveUpdate): Doc[] {
  const busy = new Set(jobsIn(view).map(reservingQueueOf));
  const isTerminating = ({ id }: Doc): boolean => busy.has(id.name) && !objects.after.find(CLUSTER_QUEUE, id.name);
  const terminating = objects.before.all(CLUSTER_QUEUE).filter(isTerminating);

  const marked = ({ manifest, provenance, id }: Doc): Doc =>
    new Doc({ ...manifest, metadata: { name: id.name, deletionTimestamp: view.now.toISOString() } }, provenance);
  return [...objects.after.docs, ...terminating.map(marked)];
}

/** The job's queues and its priority, as far as a change in those makes Kueue try it at once. */
function entryOf(job: QueuedJob, state: Contenders): string {
  const local = state.localQueueOf(job);
  const queue = state.queueOf(job);
  return ifPlain(() => [queue?.name, queue?.isActive, local?.stopPolicy, state.contenderOf(job).priority].join()) ?? "";
}

export function entersQueue(job: QueuedJob, from: Contenders, to: Contenders): boolean {
  return entryOf(job, from) !== entryOf(job, to);
}

export class Writes {
  readonly before: Contenders;
  readonly after: Contenders;
  readonly edits: KueueEdit[];
  /** The keys of the changed objects. A priority class is not among them, since it acts through its jobs. */
  readonly objects: string[];
  private readonly jobs: Set<QueuedJob>;
  /** By the objects that are not yet written. */
  private readonly placers = new Map<string, Placer>();

  constructor(
    steps: Step[],
    private readonly live: LiveUpdate,
  ) {
    const placer = this.placerOn(withTerminatingQueues(live));
    this.placers.set("", placer);
    this.after = new Contenders(live.view, placer);

    const old = new Snapshot(live.objects.before, live.before.snapshot.isAbsent);
    this.before = new Contenders(live.view, new Placer(old), () => true);

    this.edits = kueueEditsIn(steps, old, this.after);
    const docs = this.edits.map(({ resource }) => resource.doc);
    this.objects = docs.filter(({ id }) => id.kind !== PRIORITY_CLASS.name).map(clusterKeyOf);
    this.jobs = new Set(this.edits.flatMap(({ jobs }) => jobs));
  }

  get count(): number {
    return this.objects.length + this.jobs.size;
  }

  /** Some of the states between `before` and `after`, in their order. Chance gives each write and each pause its time. */
  statesBetween(chance: Chance): Contenders[] {
    const pauses = Array.from({ length: PAUSES }, (_, i) => chance.rankOf(`pause ${i}`)).sort((a, b) => a - b);
    return pauses.flatMap((pause) => {
      const isLater = (key: string): boolean => chance.rankOf(`write ${key}`) > pause;
      const objects = this.objects.filter(isLater);
      const jobs = new Set([...this.jobs].filter((job) => isLater(this.after.contenderOf(job).uid)));

      const left = objects.length + jobs.size;
      if (left === 0 || left === this.count) return [];
      return new Contenders(this.live.view, this.placerWithout(objects), (job) => jobs.has(job));
    });
  }

  private placerWithout(unwritten: string[]): Placer {
    return remembered(this.placers, unwritten.join(), () => {
      const isUnwritten = (doc: Doc): boolean => unwritten.includes(clusterKeyOf(doc));
      const written = this.after.snapshot.objects.docs.filter((doc) => !isUnwritten(doc));
      return this.placerOn([...written, ...this.before.snapshot.objects.docs.filter(isUnwritten)]);
    });
  }

  private placerOn(docs: Doc[]): Placer {
    return new Placer(new Snapshot(new ObjectSet(docs), this.live.after.snapshot.isAbsent));
  }
}
