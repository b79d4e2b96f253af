/** Kueue's scheduler over time: cycles, the departure of victims, and the late return of parked jobs. */
import { canonical, nonEmpty, remembered } from "../../core/data";
import type { Manager } from "../../model/manager";
import type { ClusterQueue, QuotaHolder } from "../../model/queues";
import { isStop, orUnknown, type Cause } from "../causes";
import type { Chance } from "../chance";
import { Inquiry } from "../inquiry";
import { emptyNomination, isViable, nominate, type Nomination } from "../kueue/assign";
import { Cache, type Admission } from "../kueue/cache";
import { decide, type Decision } from "./cycle";
import type { Head } from "./order";
import { WaitingJobs, type Contender } from "./waiting";

/** Hears what the scheduler does. */
export interface Observer<J extends Contender> {
  onAdmission?(admission: Admission<J>, nomination: Nomination): void;
  onPreemption?(victim: Admission<J>, by: J): void;
  /** `doubts` say why Kueue may make something else of the job. */
  onNomination?(head: Head<J>, doubts: Cause[]): void;
}

/** Where the jobs of a scheduler stood. Those in neither list were in line, or in no queue. */
export interface Standing<J extends Contender> {
  admissions: Admission<J>[];
  parked: J[];
}

/** Preemption counts as endless once a job has been a victim this often, with no job arriving or ending between. */
const MOST_PREEMPTIONS = 20;

/** Between two cycles, in seconds. */
const TICK = 1e-3;

/** For a job that gets as far as no flavor. */
function refusedOutright(): Nomination {
  return { ...emptyNomination([]), refusal: { type: "no-flavor", podSet: "" } };
}

export class Scheduler<J extends Contender> {
  cache: Cache<J>;
  private readonly waitingIn = new Map<ClusterQueue, WaitingJobs<J>>();
  /** The jobs that are evicted, and still hold their quota. */
  private leaving: Admission<J>[] = [];
  /** The trees of cohorts whose parked jobs are about to return. */
  private readonly freedRoots = new Set<QuotaHolder>();
  /** Like jobs get the same nomination, until a job starts, is evicted or ends. */
  private readonly nominations = new Map<WaitingJobs<J>, Map<string, Nomination>>();
  private preemptions = new Map<J, number>();
  private now = 0;

  /** Older releases try each parked job again by itself, which takes long. `mostParkedAlone` bounds that for a queue. */
  constructor(
    manager: Manager,
    private readonly chance: Chance,
    private readonly observer: Observer<J>,
    private readonly mostParkedAlone: number = Infinity,
  ) {
    this.cache = new Cache(manager, chance);
  }

  /** For a job that holds quota already. */
  addAdmitted(admission: Admission<J>): void {
    this.cache.add(admission);
    this.nominations.clear();
    if (admission.isEvicted) this.leaving.push(admission);
  }

  /** With `wasRefused`, it waits until quota is freed or edited. */
  addWaiting(job: J, wasRefused: boolean = false): void {
    const queue = job.demand(this.cache.manager)?.queue;
    if (!queue?.isActive) return;

    const waiting = remembered(
      this.waitingIn,
      queue,
      () => new WaitingJobs<J>(queue, this.cache, this.mostParkedAlone),
    );
    if (wasRefused) waiting.addRefused(job);
    else waiting.add(job);
  }

  /** For a job that ends. */
  release(admission: Admission<J>): void {
    this.cache.delete(admission);
    this.nominations.clear();
    if (!this.cache.manager.release.has("flavorScanKept")) this.waitingIn.get(admission.queue)?.starts.clear();
    this.requeueTreeOf(admission.queue);
  }

  /** The parked jobs of the whole tree return, a second later. Kueue does that when quota is freed or edited. */
  requeueTreeOf(holder: QuotaHolder): void {
    this.freedRoots.add(holder.root);
  }

  /** Runs until nothing more happens. If preemption never ends, it stops and gives the jobs that are its victims. */
  settle(now: number): J[] {
    this.now = now;
    this.preemptions = new Map();
    for (;;) {
      if (this.chance.happens()) this.unpark();
      this.cycleUntilQuiet();

      const counts = [...this.preemptions];
      if (counts.some(([, count]) => count >= MOST_PREEMPTIONS)) {
        return counts.filter(([, count]) => count > MOST_PREEMPTIONS / 4).map(([job]) => job);
      }
      if (this.leaving.length > 0) this.releaseVictims();
      else if (!this.unpark()) return [];
    }
  }

  /** Runs for less than the second after which parked jobs return. Victims may or may not have gone by then. */
  runBriefly(now: number): void {
    this.now = now;
    this.cycleUntilQuiet();
    if (this.leaving.length === 0 || !this.chance.happens()) return;

    this.releaseVictims();
    this.cycleUntilQuiet();
  }

  /** Gives up all its jobs, so that they can be added to the queues of another snapshot. */
  unload(): Standing<J> {
    const admissions = this.cache.admissions;
    const parked = [...this.waitingIn.values()].flatMap((waiting) => waiting.parked);

    this.cache = new Cache(this.cache.manager, this.chance);
    this.leaving = [];
    for (const collection of [this.waitingIn, this.freedRoots, this.nominations]) collection.clear();
    return { admissions, parked };
  }

  /** Victims usually go together. Each then waits again at once, ahead of the return of parked jobs. */
  private releaseVictims(): void {
    this.leaving = this.chance.shuffled(this.leaving);
    const count = this.chance.happens() ? 1 : this.leaving.length;
    for (const victim of this.leaving.splice(0, count)) {
      this.release(victim);
      this.addWaiting(victim.workload);
    }
  }

  /** Returns the parked jobs that are due, and says whether there were any. */
  unpark(): boolean {
    if (this.freedRoots.size === 0) return false;
    const due = [...this.waitingIn.values()].filter(({ queue }) => this.freedRoots.has(queue.root));
    this.freedRoots.clear();
    return due.map((waiting) => waiting.unpark()).includes(true);
  }

  /** A head that stays, as in a StrictFIFO queue, goes through its flavors again and again. One round shows all of that. */
  private cycleUntilQuiet(): void {
    let stayed: J[] = [];
    let repeats = 0;
    for (let heads = this.heads(); heads.length > 0; heads = this.heads()) {
      const decisions = decide(heads, this.cache);
      const moves = [...decisions].map(([head, decision]) => this.carryOut(head, decision));
      if (this.chance.happens()) this.now += TICK;
      if (this.leaving.length > 0 && this.chance.happens()) return;

      const jobs = heads.map(({ job }) => job);
      const isRepeat =
        !moves.includes(true) && jobs.length === stayed.length && jobs.every((job, i) => job === stayed[i]);
      repeats = isRepeat ? repeats + 1 : 0;
      stayed = jobs.filter((_, i) => decisions.get(heads[i]) !== "admitted");

      // Where in its round such a head is when the next event comes is a matter of chance.
      const { flavors } = heads[0].waiting.queue.snapshot;
      if (repeats > flavors.length && !this.chance.happens()) return;
    }
  }

  private heads(): Head<J>[] {
    const heads: Head<J>[] = [];
    for (const waiting of this.waitingIn.values()) {
      const job = waiting.head;
      if (job) heads.push({ job, waiting, nomination: this.nominationOf(job, waiting) });
    }
    return heads;
  }

  private nominationOf(job: J, waiting: WaitingJobs<J>): Nomination {
    const { queue } = waiting;
    const { podSets } = job.demand(this.cache.manager)!;
    if (!podSets) return refusedOutright();

    const starts = waiting.starts.get(job);
    const age = queue.withinClusterQueue === "LowerOrNewerEqualPriority" ? job.timestamp : "";
    const known = remembered(this.nominations, waiting, () => new Map<string, Nomination>());

    const likeness = waiting.likenessOf(job);
    const key = starts || age !== "" ? `${age} ${canonical(starts ?? {})} ${likeness}` : likeness;

    return remembered(known, key, () => {
      const inquiry = new Inquiry(queue.snapshot, this.cache.manager);
      const result = orUnknown(() =>
        nominate(podSets, starts ?? {}, { workload: job, queue, cache: this.cache }, inquiry),
      );
      const nomination = isStop(result) ? refusedOutright() : result;
      this.observer.onNomination?.(
        { job, waiting, nomination },
        isStop(result) ? [result.cause] : inquiry.admissionDoubts,
      );
      return nomination;
    });
  }

  /** Says whether a job started or was evicted. */
  private carryOut(head: Head<J>, decision: Decision): boolean {
    if (decision === "admitted") return this.admit(head);
    if (decision === "preempts") return this.preempt(head);

    const { job, waiting, nomination } = head;
    const keepsPlace = decision === "refused" || this.cache.manager.release.has("flavorScanKept");
    const next = keepsPlace ? nonEmpty(nomination.next) : undefined;

    // Kueue's own write to the job's status can come back as an event, which starts its search anew.
    const startsAnew = !waiting.starts.has(job) && this.chance.happens();
    if (next) waiting.starts.set(job, startsAnew ? {} : next);
    else waiting.starts.delete(job);

    if (!isViable(nomination) && !next && !waiting.isStrict) waiting.park(job);
    return false;
  }

  private admit({ job, waiting, nomination }: Head<J>): boolean {
    const { charges } = nomination;
    const admission = { workload: job, queue: waiting.queue, charges, reservedAt: this.now, isEvicted: false };
    waiting.remove(job);
    this.addAdmitted(admission);
    this.observer.onAdmission?.(admission, nomination);
    return true;
  }

  private preempt({ job, waiting, nomination }: Head<J>): boolean {
    waiting.markPreempting(job);
    const victims = (nomination.victims as Admission<J>[]).filter(({ isEvicted }) => !isEvicted);
    for (const victim of victims) {
      victim.isEvicted = true;
      this.leaving.push(victim);
      this.nominations.clear();
      this.preemptions.set(victim.workload, (this.preemptions.get(victim.workload) ?? 0) + 1);
      this.observer.onPreemption?.(victim, job);
    }
    return victims.length > 0;
  }
}
