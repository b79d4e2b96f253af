/** Plays a history through Kueue's scheduler and the nodes. Of one moment, jobs end before others arrive. */
import { remembered, unique } from "../../core/data";
import type { QuotaHolder } from "../../model/queues";
import type { Stop } from "../../scheduler/causes";
import { Chance } from "../../scheduler/chance";
import { Scheduler } from "../../scheduler/cycle/scheduler";
import type { Contender } from "../../scheduler/cycle/waiting";
import { flavorsTaken, type Nomination } from "../../scheduler/kueue/assign";
import type { Admission } from "../../scheduler/kueue/cache";
import type { PastJob } from "../history/history";
import { flavorsOfRun, type Entry, type Ledger, type Run } from "../ledger";
import { Agenda, type Appointment } from "./agenda";
import { SimulatedNodes, type Billing, type Tenant } from "./nodes";
import type { Route, ReplaySetup } from "./setup";

export interface ReplayedJob extends Entry, Contender {
  job: PastJob;
  route: Route;
  duration: number;
  /** Whether Kueue preempted it again and again, with no job arriving or ending between. */
  isLooping: boolean;
  /** Set if its last admission got no nodes. `limits`: other pods held all that the NodePools allow. */
  lacksNodes?: Stop | "limits";
}

export interface Replayed extends Ledger, Billing {
  entries: ReplayedJob[];
}

/** A job that holds quota. */
interface Holding {
  run: Run & { from: number };
  tenant?: Tenant;
  end?: Appointment;
}

/** With more jobs than this in a queue, those of one size and priority are parked together in any release. */
export const MOST_PARKED_ALONE = 100;

/** How many jobs arrive between two reports of progress. */
const PROGRESS_STEP = 500;

/** For a job that held quota and never ran, so that it has no share of a node. */
function markWithoutNodes(run: Run): void {
  run.isLost = true;
  run.prices = new Map(flavorsOfRun(run).map((flavor) => [flavor, 0]));
}

class Replay {
  private readonly agenda: Agenda;
  private readonly nodes: SimulatedNodes;
  /** One for each tree of cohorts, so that preemption without end in one holds up no other. */
  private readonly schedulers = new Map<QuotaHolder, Scheduler<ReplayedJob>>();
  private readonly holdings = new Map<Admission<ReplayedJob>, Holding>();
  /** When a job last arrived or ended. */
  private lastEvent: number;

  constructor(
    private readonly setup: ReplaySetup,
    private readonly from: number,
  ) {
    this.agenda = new Agenda(from);
    this.nodes = new SimulatedNodes(setup.snapshot, this.agenda, setup.startDelay);
    this.lastEvent = from;
  }

  arrive(entry: ReplayedJob): void {
    this.agenda.runUntil(entry.job.submit);
    this.lastEvent = this.agenda.now;
    const { demand } = entry.route;
    if (!demand) return;

    const scheduler = this.schedulerOf(demand.queue);
    scheduler.addWaiting(entry);
    this.settle(scheduler);
  }

  finish(entries: ReplayedJob[]): Replayed {
    this.agenda.runUntil(Infinity);
    const span = { from: this.from, to: this.lastEvent };
    for (const [{ workload }, { run }] of this.holdings) {
      run.seconds = span.to - run.from;
      markWithoutNodes(run);
      workload.lacksNodes = "limits";
    }
    return { snapshot: this.setup.snapshot, span, entries, ...this.nodes.billing(span) };
  }

  private schedulerOf({ root }: QuotaHolder): Scheduler<ReplayedJob> {
    return remembered(this.schedulers, root, () => {
      const observer = { onAdmission: this.admit.bind(this), onPreemption: this.preempt.bind(this) };
      return new Scheduler<ReplayedJob>(this.setup.manager, new Chance(), observer, MOST_PARKED_ALONE);
    });
  }

  private settle(scheduler: Scheduler<ReplayedJob>): void {
    let looping = scheduler.settle(this.agenda.now);

    // The parked jobs return all the same, and one of them may end the loop.
    if (looping.length > 0 && scheduler.unpark()) looping = scheduler.settle(this.agenda.now);
    for (const entry of looping) entry.isLooping = true;
  }

  private admit(admission: Admission<ReplayedJob>, { podSets, attempts }: Nomination): void {
    const { workload: entry, queue, charges } = admission;
    const assigned = podSets.map((pods) => ({
      count: pods.count,
      flavors: unique(flavorsTaken(attempts, pods).map(({ flavor }) => flavor)),
    }));
    const hosting = this.setup.hostings.of(entry.job.podSets, assigned);

    const { now } = this.agenda;
    const run = { queue, charges, prices: hosting.prices, from: now, seconds: 0, isLost: false, preemptions: 0 };
    const holding: Holding = { run };
    entry.runs.push(run);
    this.holdings.set(admission, holding);

    // Such a job would hold its quota until someone deletes it. Its own duration stands in for that time.
    entry.lacksNodes = hosting.stop?.verdict === "no-node" ? hosting.stop : undefined;
    holding.tenant = this.nodes.add(hosting.podSets, (readyAt) => {
      const counted = entry.job.includesStartup ? Math.min(readyAt - now, this.setup.startDelay, entry.duration) : 0;
      const end = readyAt + entry.duration - counted;
      holding.end = this.agenda.add(end, entry.job.name, () => this.end(admission, readyAt - now));
    });
  }

  private preempt(victim: Admission<ReplayedJob>): void {
    const { run, end } = this.close(victim);
    if (end) this.agenda.cancel(end);
    Object.assign(run, { isLost: true, preemptions: 1 });
    victim.workload.lacksNodes = undefined;
  }

  private end(admission: Admission<ReplayedJob>, nodeWait: number): void {
    const { workload: entry, queue } = admission;
    const { run } = this.close(admission);
    this.lastEvent = this.agenda.now;

    if (entry.lacksNodes) {
      markWithoutNodes(run);
    } else {
      const earlierRuns = entry.runs.slice(0, -1).reduce((total, { seconds }) => total + seconds, 0);
      entry.wait = Math.max(0, run.from - entry.job.submit - earlierRuns);
      entry.nodeWait = nodeWait;
    }

    const scheduler = this.schedulerOf(queue);
    scheduler.release(admission);
    this.settle(scheduler);
  }

  private close(admission: Admission<ReplayedJob>): Holding {
    const holding = this.holdings.get(admission)!;
    this.holdings.delete(admission);
    this.nodes.remove(holding.tenant!);
    holding.run.seconds = this.agenda.now - holding.run.from;
    return holding;
  }
}

/** `durations` has one for each job of the history, and `onProgress` hears how many more jobs have arrived. */
export function replayHistory(setup: ReplaySetup, durations: number[], onProgress?: (jobs: number) => void): Replayed {
  const digits = String(setup.jobs.length).length;
  const entries = setup.jobs.map(({ job, priority, route }, i): ReplayedJob => ({
    job,
    route,
    priority,
    duration: durations[i],
    uid: String(i).padStart(digits, "0"),
    timestamp: job.submit,
    localQueue: `${job.namespace}/${job.queue}`,
    demand: () => route.demand,
    runs: [],
    isLooping: false,
    wait: undefined,
    nodeWait: undefined,
    lacksNodes: undefined,
  }));

  const arrivals = entries.toSorted((a, b) => a.timestamp - b.timestamp);
  const replay = new Replay(setup, arrivals[0].timestamp);
  for (const [i, entry] of arrivals.entries()) {
    replay.arrive(entry);
    if ((i + 1) % PROGRESS_STEP === 0) onProgress?.(PROGRESS_STEP);
  }
  onProgress?.(arrivals.length % PROGRESS_STEP);
  return replay.finish(entries);
}
