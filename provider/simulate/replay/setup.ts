/** What stays the same in every replay of one history on one snapshot: where each job queues, and which nodes suit it. */
import { remembered } from "../../core/data";
import { Hidden } from "../../core/reading";
import { quote } from "../../core/words";
import type { Manager } from "../../model/manager";
import type { Snapshot } from "../../model/snapshot";
import type { Cause } from "../../scheduler/causes";
import { demandOf, type Demand } from "../../scheduler/cycle/waiting";
import type { PodSet } from "../../scheduler/job";
import type { Launch } from "../../scheduler/karpenter/launch";
import { valueOfPriorityClass } from "../../scheduler/kueue/priority";
import { placeUnder, type Placement } from "../../scheduler/place";
import { Unusable } from "../../sources/unusable";
import type { History, PastJob } from "../history/history";
import { Hostings } from "../hosting";

/** What Kueue makes of the jobs of one shape in one LocalQueue. */
export interface Route {
  /** On an idle cluster. */
  placement: Placement;
  /** Absent if the jobs wait in no queue. */
  demand?: Demand;
}

export interface RoutedJob {
  job: PastJob;
  priority: number;
  route: Route;
}

/** The scheduler finds these causes itself, and such a job can block a queue meanwhile. */
const OF_QUOTA: Cause["type"][] = ["no-flavor", "uncovered"];

/** Nodes are looked for once a job has its flavors. */
function noLaunch(): Launch {
  return { nodes: [], candidates: [] };
}

export class ReplaySetup {
  /** The newest that may run. */
  readonly manager: Manager;
  readonly hostings: Hostings;
  /** In the order of the history. */
  readonly jobs: RoutedJob[];
  private readonly routes = new Map<PodSet[], Map<string, Route>>();

  constructor(
    readonly snapshot: Snapshot,
    readonly history: History,
    /** How many seconds a new node takes until it runs pods. */
    readonly startDelay: number,
  ) {
    this.manager = snapshot.managers.at(-1)!;
    this.hostings = new Hostings(snapshot);
    this.jobs = history.jobs.map((job) => ({ job, priority: this.priorityOf(job), route: this.routeOf(job) }));
  }

  get allRoutes(): Route[] {
    return [...this.routes.values()].flatMap((byQueue) => [...byQueue.values()]);
  }

  private routeOf({ namespace, queue, podSets }: PastJob): Route {
    const byQueue = remembered(this.routes, podSets, () => new Map<string, Route>());
    return remembered(byQueue, `${namespace}/${queue}`, () => {
      const placement = placeUnder(
        this.snapshot,
        this.manager,
        { namespace, queue, suspended: true, podSets },
        noLaunch,
      );
      // A replay with a queue left out would be wrong for the others too.
      if (placement.cause?.type === "hidden") throw new Hidden(placement.cause.object);

      const demand = demandOf(placement);
      const isBarred = placement.verdict === "never-admitted" && !OF_QUOTA.includes(placement.cause!.type);
      return { placement, demand: demand && isBarred ? { queue: demand.queue } : demand };
    });
  }

  private priorityOf({ priority }: PastJob): number {
    if (typeof priority === "number") return priority;
    const value = valueOfPriorityClass(priority, this.snapshot);
    if (value !== undefined) return value;

    const { name, classRows } = this.history;
    throw new Unusable(
      `${name}: row ${classRows.get(priority)}: The value of the priority class ${quote(priority)} is not in the files. Add the class to them, or write its value in the history.`,
    );
  }
}
