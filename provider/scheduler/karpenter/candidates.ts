/** The instance types of one NodePool that can take a pod (kubernetes-sigs/karpenter: pkg/controllers/provisioning/scheduling/nodeclaim.go, `CanAdd`). */
import { CAPACITY_TYPE } from "../../clouds/clouds";
import { isDevice } from "../../clouds/devices";
import { amountOf, type Amounts, type Machine } from "../../clouds/machine";
import { DISK } from "../../clouds/resources";
import type { Term } from "../../clouds/selection";
import { entry, groupBy, unique } from "../../core/data";
import { ifPlain } from "../../core/reading";
import type { Fleet } from "../../model/fleets";
import type { NodePool } from "../../model/node-pool";
import { allowsOnlyReserved, reservationTermsOf } from "../../model/reservations";
import { labelTerms, untolerated } from "../../model/selectors";
import { inDoubt, isStop, noNode, orUnknown, withoutStops, type Doubt, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import type { PodSet } from "../job";
import { clashOnNodePool, isRestricted, labelMatch } from "./labels";
import { doubtOnCheapest, tooFewLabels } from "./min-values";
import { scarceIn, type Size } from "./room";
import { shortlistOf, type Shortlist } from "./shortlist";
import { doubtOnSoftware } from "./software";

/** The types that meet one node selector term of the pods, of which at least one holds a pod. */
interface Match {
  fleet: Fleet;
  suited: Shortlist;
  doubt?: Doubt;
}

/** A NodePool that has a type for the pods. Its types are listed when they are asked for, since most pods go to the first NodePool. */
export class Candidate {
  readonly nodePool: string;
  readonly fleet: Fleet;
  /** Why they may get no such node all the same. */
  readonly doubt?: Doubt;
  private byTerm?: Machine[][];
  private all?: Machine[];

  constructor(
    readonly pool: NodePool,
    readonly pods: PodSet,
    private readonly matches: Match[],
  ) {
    this.nodePool = pool.name;
    this.fleet = matches[0].fleet;
    this.doubt = matches[0].doubt;
  }

  /** Those that suit the pods and hold at least one, whatever the limits. Never empty. */
  get machines(): Machine[] {
    return (this.all ??= this.matches.length === 1 ? this.machinesByTerm[0] : unique(this.machinesByTerm.flat()));
  }

  /** The same, for each node selector term of the pods' affinity. Karpenter goes on to the next when one gives no node. */
  get machinesByTerm(): Machine[][] {
    return (this.byTerm ??= this.matches.map(({ suited }) => suited.holding(this.pods)));
  }

  /** Whether one of `machines` is within its NodePool's limits, and within these too. */
  hasTypeWithin(limits: Amounts): boolean {
    return this.matches.some(({ suited }) => suited.within(this.fleet.limits).within(limits).holdsOne(this.pods));
  }

  /** Whether one of the types that suit the pods is within its NodePool's limits, and holds a pod of this size. */
  hasTypeFor(size: Size): boolean {
    return this.matches.some(({ suited }) => suited.within(this.fleet.limits).holdsOne(size));
  }
}

/** The NodePool's fleet as jobs find it, if its types and their sizes are known. */
export function knownFleet({ fleetForJobs: fleet, name }: NodePool, inquiry: Inquiry): Fleet | Stop {
  const hasOnlyUnknownTypes = fleet?.machines.length === 0 && fleet.unknownTypes.length > 0;
  if (!fleet || fleet.figures === "unknown" || hasOnlyUnknownTypes) {
    return inDoubt({ type: "no-catalogue", nodePool: name });
  }

  if (fleet.figures === "defaults") inquiry.note({ type: "default-class", nodePool: name });
  return fleet;
}

/** Whether it is a device that no type has, even among those that the NodePool rules out. */
function isUnknownDevice(resource: string, { offer }: Fleet): boolean {
  return isDevice(resource) && !offer.machines.some(({ capacity }) => amountOf(capacity, resource) > 0n);
}

/** The DaemonSets, and `nodeOverhead`, that take what the pods lack on these types. */
export function takersOf(pool: NodePool, machines: Machine[], pods: PodSet): string[] {
  const overhead = pool.overhead!;
  if (overhead.isNone) return [];
  return overhead.takers(machines, unique(machines.flatMap(({ allocatable }) => scarceIn(allocatable, pods))));
}

/** For pods that fit on none of the types that suit them. */
function tooLarge(pool: NodePool, fleet: Fleet, suited: Shortlist, pods: PodSet): Stop {
  const nodePool = pool.name;

  // The size of the disk is a guess while the node class is not given.
  const isDiskGuessed = fleet.figures === "defaults" && !pool.nodeClass;
  const size = isDiskGuessed ? { nodeRequests: { ...pods.nodeRequests, [DISK]: 0n } } : pods;
  const fitsButForDisk = isDiskGuessed && suited.holdsOne(size);
  if (fitsButForDisk) return inDoubt({ type: "class-disk", nodePool, nodeClass: pool.classKind! });

  const lack = suited.lackOf(size);
  if (!lack || !isUnknownDevice(lack.resource, fleet)) {
    const beside = lack
      ? pool.overhead!.takers(suited.machines, [lack.resource])
      : takersOf(pool, suited.machines, pods);
    if (pool.isStatic && !pool.overhead!.areSure(beside)) return inDoubt({ type: "cloud-choice", nodePool });
    return noNode({ type: "too-large", nodePool, lack, beside });
  }

  // A device plugin can offer a resource on nodes that run, but Karpenter starts none for a resource that it does not know.
  const { resource } = lack;
  if (pool.isStatic) return inDoubt({ type: "node-resource", nodePool, resource });
  return noNode({ type: "strange-resource", nodePool, resource });
}

/** Stops if no node can have one of the labels. Otherwise gives the first that the cloud decides, if there is one. */
function doubtOnLabels(pool: NodePool, terms: Term[]): Doubt | Stop | undefined {
  const nodePool = pool.name;
  const offer = pool.fleet?.offer;
  let doubt: Doubt | undefined;

  for (const [key, onKey] of groupBy(terms, (term) => term.key)) {
    const match = labelMatch(pool, onKey, offer);
    if (match === "no") return noNode({ type: "node-label", nodePool, term: onKey[0] });
    if (match === "if-cloud-sets-it") doubt ??= { type: "cloud-label", nodePool, key };
    if (match === "if-cloud-picks-it") doubt ??= { type: "cloud-choice", nodePool };
  }
  return doubt;
}

/** Whether the node has to be a reserved one, and the NodePool's class is known to select no reservation. */
function lacksReservation(pool: NodePool, podTerms: Term[]): boolean {
  if (!pool.ec2Class) return false;
  const needsOne = allowsOnlyReserved([...pool.termsOn(CAPACITY_TYPE), ...podTerms]);
  return needsOne && ifPlain(() => reservationTermsOf(pool))?.length === 0;
}

/** Two pods can have one port if they bind different addresses, or a type is bought that the DaemonSet keeps off. */
function doubtOnPorts(pool: NodePool, { hostPorts = [] }: PodSet, holding: () => Machine[]): Doubt | undefined {
  for (const port of hostPorts) {
    const object = pool.overhead!.holderOf(port, holding());
    if (object) return { type: "port-taken", nodePool: pool.name, port, object };
  }
  return undefined;
}

/** For pods that some of the types hold. */
function doubtOnLaunch(pool: NodePool, fleet: Fleet, suited: Shortlist, pods: PodSet): Doubt | undefined {
  const holding = (): Machine[] => suited.holding(pods);
  const onCheapest = doubtOnCheapest(pool.name, fleet, holding);
  return onCheapest ?? doubtOnPorts(pool, pods, holding) ?? doubtOnSoftware(pool, pods, holding);
}

/** For pods that select exactly these terms. */
function matchFor(pool: NodePool, pods: PodSet, written: Term[], inquiry: Inquiry): Match | Stop {
  const nodePool = pool.name;
  const terms = written.map((term) => ({ ...term, key: pool.normalized(term.key) }));
  const doubt = doubtOnLabels(pool, terms);
  if (isStop(doubt)) return doubt;
  if (lacksReservation(pool, terms)) return noNode({ type: "no-reservation", nodePool, object: pool.ec2Class!.label });

  const fleet = knownFleet(pool, inquiry);
  if (isStop(fleet)) return fleet;
  const tooFew = tooFewLabels(pool, fleet, terms);
  if (tooFew) return noNode(tooFew);

  const onTypes = terms.filter(({ key }) => fleet.offer.describes(key));
  const suited = shortlistOf(fleet, onTypes);
  if (suited.holdsOne(pods)) return { fleet, suited, doubt: doubt ?? doubtOnLaunch(pool, fleet, suited, pods) };

  if (fleet.unknownTypes.length > 0) return inDoubt({ type: "no-catalogue", nodePool });
  if (suited.machines.length > 0) return tooLarge(pool, fleet, suited, pods);
  const narrows = (term: Term): boolean => shortlistOf(fleet, [term]).machines.length < fleet.machines.length;
  return noNode({ type: "no-type", nodePool, terms: onTypes.filter(narrows) });
}

/**
 * The node selector terms of the pods' affinity that can lead to a node. Karpenter drops all but the last before it
 * tolerates a `PreferNoSchedule` taint (pkg/controllers/provisioning/scheduling/preferences.go).
 */
function usableAffinity({ affinity = [[]], tolerations }: PodSet, pool: NodePool): Term[][] {
  const harmlessEffects: string[] = [];
  const hasSoftTaint = untolerated(pool.taints, tolerations, harmlessEffects) !== undefined;
  return hasSoftTaint && !pool.isStatic ? affinity.slice(-1) : affinity;
}

function findCandidate(pool: NodePool, pods: PodSet, inquiry: Inquiry): Candidate | Stop {
  const nodePool = pool.name;
  const taint = untolerated(pool.taints, pods.tolerations);
  if (taint) return noNode({ type: "node-taint", nodePool, taint });

  const selected = labelTerms(pods.nodeSelector);
  const restricted = [selected, ...(pods.affinity ?? [])].flat().find((term) => isRestricted(term, pool));
  if (restricted && !pool.isStatic) return noNode({ type: "pod-ignored", nodePool, term: restricted });

  // pkg/controllers/provisioning/scheduling/scheduler.go, under `IgnoreDRARequests`
  if (pods.hasResourceClaim && !pool.isStatic) return noNode({ type: "resource-claim", nodePool });

  // Any one term of the affinity will do.
  const results = usableAffinity(pods, pool).map((terms) =>
    orUnknown(() => matchFor(pool, pods, [...selected, ...terms], inquiry)),
  );
  const found = withoutStops(results);
  if (found.length === 0) {
    const stops = results.filter(isStop);
    return stops.find(({ verdict }) => verdict === "unknown") ?? stops[0];
  }

  const clash = !pool.isStatic && clashOnNodePool(pods);
  if (clash) return noNode({ type: "pool-clash", nodePool, term: clash });

  const sure = found.filter(({ doubt }) => !doubt);
  return new Candidate(pool, pods, sure.length > 0 ? sure : found);
}

/** Names the pods' RuntimeClass in a cause that lies in a selector which that class has added. */
function namingRuntimeClass(stop: Stop, { runtimeClass, nodeSelector }: PodSet): Stop {
  const { cause } = stop;
  const isOfSelector = cause.type === "node-label" || cause.type === "pod-ignored" || cause.type === "no-type";
  if (!runtimeClass || !isOfSelector) return stop;

  const isAdded = ({ key, values }: Term): boolean => {
    const value = entry(runtimeClass.nodeSelector, key);
    return value !== undefined && value === entry(nodeSelector, key) && value === values?.[0];
  };
  const terms = cause.type === "no-type" ? cause.terms : [cause.term];
  return terms.some(isAdded) ? noNode({ ...cause, runtimeClass: runtimeClass.name }) : stop;
}

/** What the NodePool has for the pods, or why it has no node for them. */
export function candidateOf(pool: NodePool, pods: PodSet, inquiry: Inquiry): Candidate | Stop {
  const found = orUnknown(() => findCandidate(pool, pods, inquiry));
  return isStop(found) ? namingRuntimeClass(found, pods) : found;
}
