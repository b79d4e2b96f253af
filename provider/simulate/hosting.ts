/** Which nodes can take the pods of an admitted job, and what the job's part of them costs. */
import { amountOf, type Machine } from "../clouds/machine";
import { remembered } from "../core/data";
import { reservedPriceIn } from "../model/cost";
import type { Flavor } from "../model/flavor";
import type { Snapshot } from "../model/snapshot";
import { isStop, orUnknown, withoutStops, type Stop } from "../scheduler/causes";
import { asCreated } from "../scheduler/creation";
import { Inquiry } from "../scheduler/inquiry";
import type { PodSet } from "../scheduler/job";
import type { Candidate } from "../scheduler/karpenter/candidates";
import { launch, type AdmittedPods } from "../scheduler/karpenter/launch";
import { footprintEntries } from "../scheduler/karpenter/room";
import { withFlavors } from "../scheduler/kueue/mismatch";
import type { Prices } from "./ledger";

/** One pod set, with the NodePools that have a type for it in Karpenter's order. */
export interface HostedPods {
  pods: AdmittedPods;
  candidates: Candidate[];
  /** Whether Kueue places the pods itself, by a topology. */
  isPacked: boolean;
}

export interface Hosting {
  /** Those that need nodes. A flavor with no NodePool is quota alone. */
  podSets: HostedPods[];
  prices: Prices;
  /** Why the pods get no nodes even on an idle cluster, or why that is open. */
  stop?: Stop;
}

/** The part of a node that one pod takes, by the resource of which it takes most. */
export function shareOfNode(pods: PodSet, { allocatable }: Machine): number {
  const shares = footprintEntries(pods).map(
    ([resource, each]) => Number(each) / Number(amountOf(allocatable, resource)),
  );
  return Math.max(...shares);
}

/** On the type where a pod costs least. Undefined if no type has a price. */
function hourlyPriceOf({ pods, candidates: [{ pool, machines }] }: HostedPods): number | undefined {
  const reserved = reservedPriceIn(pool)?.hourlyPrice;
  const prices = machines.flatMap((machine) => {
    const ofNode = reserved ?? machine.hourlyPrice;
    return ofNode === undefined ? [] : ofNode * shareOfNode(pods, machine) * pods.count;
  });
  return prices.length > 0 ? Math.min(...prices) : undefined;
}

/** Pods of several flavors are charged to the first that has NodePools. */
function pricesOf(podSets: HostedPods[], snapshot: Snapshot): Prices {
  const prices = new Map<string, number>();
  for (const hosted of podSets) {
    const { flavors } = hosted.pods;
    const charged = flavors.find((name) => hasNodePools(snapshot.flavor(name)));
    for (const flavor of flavors) {
      const price = flavor === charged ? (hourlyPriceOf(hosted) ?? NaN) : 0;
      prices.set(flavor, (prices.get(flavor) ?? 0) + price);
    }
  }
  return new Map([...prices].filter(([, price]) => !Number.isNaN(price)));
}

function hasNodePools(flavor: Flavor | undefined): boolean {
  return flavor !== undefined && flavor.nodePools.length > 0;
}

function findHosting(podSets: AdmittedPods[], snapshot: Snapshot): Hosting | Stop {
  const flavorsOf = ({ flavors }: AdmittedPods): Flavor[] => flavors.flatMap((name) => snapshot.flavor(name) ?? []);
  const needingNodes = podSets.filter((pods) => pods.count > 0 && flavorsOf(pods).some(hasNodePools));

  const tied = needingNodes.map((pods) => withFlavors(pods, flavorsOf(pods)) as AdmittedPods | Stop);
  const created = tied.find(isStop) ?? asCreated(withoutStops(tied), snapshot);
  if (isStop(created)) return created;

  const launched = launch(created, new Inquiry(snapshot));
  if (isStop(launched)) return launched;

  const hosted = created.map((pods) => ({
    pods,
    candidates: launched.candidates.filter((candidate) => candidate.pods === pods),
    isPacked: flavorsOf(pods).some(({ hasTopology }) => hasTopology),
  }));
  return { podSets: hosted, prices: pricesOf(hosted, snapshot) };
}

/** What Kueue gave one pod set. */
export type Assigned = Pick<AdmittedPods, "count" | "flavors">;

/** Thousands of jobs share a shape, so it remembers each answer. */
export class Hostings {
  private readonly byShape = new Map<PodSet[], Map<string, Hosting>>();

  constructor(private readonly snapshot: Snapshot) {}

  get all(): Hosting[] {
    return [...this.byShape.values()].flatMap((byFlavors) => [...byFlavors.values()]);
  }

  /** `assigned` has an item for each pod set. */
  of(podSets: PodSet[], assigned: Assigned[]): Hosting {
    const byFlavors = remembered(this.byShape, podSets, () => new Map<string, Hosting>());
    return remembered(byFlavors, JSON.stringify(assigned), () => {
      const admitted = podSets.map((pods, i) => ({ ...pods, ...assigned[i] }));
      const found = orUnknown(() => findHosting(admitted, this.snapshot));
      return isStop(found) ? { podSets: [], prices: new Map(), stop: found } : found;
    });
  }
}
