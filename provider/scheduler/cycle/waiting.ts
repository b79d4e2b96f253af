/** The jobs that wait in one ClusterQueue (kubernetes-sigs/kueue: pkg/cache/queue/cluster_queue.go). */
import { remembered } from "../../core/data";
import { SortedList } from "../../core/sorted-list";
import type { Manager } from "../../model/manager";
import type { ClusterQueue } from "../../model/queues";
import type { Cause } from "../causes";
import type { PodSet } from "../job";
import type { Starts } from "../kueue/assign";
import type { Cache, WorkloadInfo } from "../kueue/cache";
import type { Placement } from "../place";
import { compareUids } from "../preemption/candidates";

/** What a job asks for while it waits. */
export interface Demand {
  queue: ClusterQueue;
  /** As Kueue counts them. Absent if it refuses the job before it looks at quota, as for a LimitRange. */
  podSets?: PodSet[];
}

/** With these causes, Kueue puts a job into no queue, or sets it aside for good. */
const OUTSIDE_QUEUE: Cause["type"][] = ["namespace", "absent", "pod-sets", "admission-gate"];
const OUT_OF_RANGE: Cause["type"][] = ["limit-range", "above-limit"];

/** `placement` is the job's on an idle cluster, under one manager. */
export function demandOf({ clusterQueue: queue, podSets, cause }: Placement): Demand | undefined {
  if (!queue || (cause && OUTSIDE_QUEUE.includes(cause.type))) return undefined;
  return cause && OUT_OF_RANGE.includes(cause.type) ? { queue } : { queue, podSets };
}

export interface Contender extends WorkloadInfo {
  /** Undefined if the job waits in no queue once it is without quota. A job that runs is asked only if it is preempted. */
  demand(manager: Manager): Demand | undefined;
}

const shapeOfList = new WeakMap<PodSet[], number>();
const shapeOfText = new Map<string, number>();

/** A number that equal pod sets share. Whether Kueue has counted them yet makes no difference. */
function shapeOf(podSets: PodSet[]): number {
  const written = (key: string, value: unknown): unknown => {
    if (key === "counted") return undefined;
    return typeof value === "bigint" ? String(value) : value;
  };
  const byText = (): number => remembered(shapeOfText, JSON.stringify(podSets, written), () => shapeOfText.size);
  return remembered(shapeOfList, podSets, byText);
}

/** The order within a queue, and between the heads of queues that are otherwise equal. */
export function compareAge(a: WorkloadInfo, b: WorkloadInfo): number {
  return b.priority - a.priority || a.timestamp - b.timestamp;
}

/** Jobs that are parked together, and return together. A line is never empty. */
interface Line<J> {
  key: string | J;
  jobs: SortedList<J>;
  isParked: boolean;
}

export class WaitingJobs<J extends Contender> {
  private readonly lines = new Map<string | J, Line<J>>();
  private readonly lineOfJob = new Map<J, Line<J>>();
  /** The lines that Kueue tries, in the order of their first jobs. */
  private readonly active = new SortedList<Line<J>>((a, b) => this.compare(a.jobs.first!, b.jobs.first!));
  /** Those that it has refused, and tries again only after quota is freed or edited. */
  private parkedLines: Line<J>[] = [];
  /** The job whose preemptions are under way. It stays ahead of all others. */
  private preemptor?: J;
  private readonly likenesses = new Map<J, string>();
  /** For a job that was refused with flavors left to try. */
  readonly starts = new Map<J, Starts>();

  /** While more than `mostParkedAlone` jobs wait, like jobs are parked together in any release. */
  constructor(
    readonly queue: ClusterQueue,
    private readonly cache: Cache,
    private readonly mostParkedAlone: number,
  ) {}

  get isStrict(): boolean {
    return this.queue.queueingStrategy === "StrictFIFO";
  }

  get head(): J | undefined {
    const { preemptor } = this;
    return preemptor && !this.lineOfJob.get(preemptor)!.isParked ? preemptor : this.active.first?.jobs.first;
  }

  get parked(): J[] {
    return this.parkedLines.flatMap(({ jobs }) => jobs.items);
  }

  /** Equal for the jobs that Kueue treats alike, but for their age (pkg/workload/workload.go, `computeSchedulingHash`). */
  likenessOf(job: J): string {
    return remembered(this.likenesses, job, () => {
      const { podSets } = job.demand(this.cache.manager)!;
      return podSets ? `${job.priority} ${shapeOf(podSets)}` : job.uid;
    });
  }

  add(job: J): void {
    const joinsLikeJobs =
      this.cache.manager.release.has("likeJobsParked") || this.lineOfJob.size > this.mostParkedAlone;
    const key = joinsLikeJobs ? this.likenessOf(job) : job;
    const line = remembered(this.lines, key, () => this.emptyLine(key));
    this.lineOfJob.set(job, line);

    const { first } = line.jobs;
    line.jobs.add(job);
    if (line.isParked || line.jobs.first !== job) return;
    if (first) this.active.remove(line);
    this.active.add(line);
  }

  /** For a job that Kueue has refused before. A StrictFIFO queue parks none. */
  addRefused(job: J): void {
    this.add(job);
    if (!this.isStrict) this.park(job);
  }

  /** For a head that gets its quota. */
  remove(job: J): void {
    const line = this.lineOfJob.get(job)!;
    this.active.remove(line);
    line.jobs.remove(job);
    if (line.jobs.first) this.active.add(line);
    else this.lines.delete(line.key);

    for (const byJob of [this.lineOfJob, this.likenesses, this.starts]) byJob.delete(job);
    if (this.preemptor === job) this.preemptor = undefined;
  }

  markPreempting(job: J): void {
    this.starts.delete(job);
    if (!this.isStrict) this.preemptor = job;
  }

  /** For a job that is refused, and has no flavor left to try. */
  park(job: J): void {
    const line = this.lineOfJob.get(job)!;
    if (line.isParked) return;

    line.isParked = true;
    this.active.remove(line);
    this.parkedLines.push(line);
  }

  /** Says whether any job was parked. */
  unpark(): boolean {
    const { parkedLines } = this;
    if (parkedLines.length === 0) return false;

    this.parkedLines = [];
    for (const line of parkedLines) line.isParked = false;
    this.active.addAll(parkedLines);
    return true;
  }

  private emptyLine(key: string | J): Line<J> {
    return { key, jobs: new SortedList<J>((a, b) => this.compare(a, b)), isParked: false };
  }

  private compare(a: J, b: J): number {
    const byPastUsage = this.cache.pastUsageOf(a, this.queue) - this.cache.pastUsageOf(b, this.queue);
    return byPastUsage || compareAge(a, b) || compareUids(a, b);
  }
}
