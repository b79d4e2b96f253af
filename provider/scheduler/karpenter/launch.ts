/** Whether all of a job's pods get a node, once Kueue has admitted them. */
import { NODE_POOL } from "../../clouds/clouds";
import { mostNodes, mostOf } from "../../clouds/limits";
import { amountOf, amountsWhere, byPrice, type Amounts, type Machine } from "../../clouds/machine";
import { entry, remembered, unique } from "../../core/data";
import { ifKnown } from "../../core/reading";
import { objectLabel } from "../../kinds/identity";
import { NODE_POOL_KIND } from "../../kinds/node-pool/kind";
import { affordable } from "../../model/fleets";
import type { NodePool } from "../../model/node-pool";
import type { Snapshot } from "../../model/snapshot";
import { ONE } from "../../units/quantity";
import { inDoubt, isStop, noNode, withoutStops, type Cause, type NodeCause, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import type { PodSet } from "../job";
import { candidateOf, takersOf, type Candidate } from "./candidates";
import { mayBeCrowdedOut } from "./crowding";
import { hasMinValues, tooFewValues } from "./min-values";
import { noteNodes } from "./notes";
import { Packing, type NewNodes } from "./packing";
import { largestFirst, roomIn } from "./room";
import { sharedShortfall, type Tied } from "./together";

/** Pods as Kueue lets them go, with the flavors that they got. */
export type AdmittedPods = PodSet & { flavors: string[] };

export interface Launch {
  /** The nodes, if the cloud has the cheapest types to give. */
  nodes: NewNodes[];
  /** The NodePools that are sure to have a type for some of the pods. */
  candidates: Candidate[];
}

/** The most pods that one NodePool can hold, and why no more. */
interface Bound {
  pods: number;
  cause: NodeCause;
}

/** The nodes of a static NodePool are there already, so it comes ahead of any weight. */
const ABOVE_ANY_WEIGHT = 101;

/**
 * The NodePools in the order in which pods get their nodes. Of equal weights, the name that sorts last comes first
 * (kubernetes-sigs/karpenter: pkg/utils/nodepool/nodepool.go, `OrderByWeight`). For `Snapshot.index`.
 */
function byWeight({ nodePools }: Snapshot): NodePool[] {
  const rank = (pool: NodePool): number => (pool.isStatic ? ABOVE_ANY_WEIGHT : (ifKnown(() => pool.weight) ?? 0));
  return nodePools.toSorted((a, b) => rank(b) - rank(a) || (a.name > b.name ? -1 : 1));
}

/** The one that the pods select, or else all. */
function nodePoolsFor({ nodeSelector }: PodSet, snapshot: Snapshot): NodePool[] | Stop {
  const name = entry(nodeSelector, NODE_POOL);
  if (name === undefined) return snapshot.index(byWeight);

  const selected = snapshot.nodePool(name);
  if (selected) return [selected];

  const kind = NODE_POOL_KIND.name;
  if (snapshot.isAbsent(kind, name)) return noNode({ type: "no-node-pool", nodePool: name });
  return inDoubt({ type: "not-given", object: objectLabel({ kind, name }) });
}

/** The names of the NodePools that the pods are tied to, by their selector or by their flavors. */
function ownNodePools({ nodeSelector, flavors }: AdmittedPods, snapshot: Snapshot): string[] {
  const selected = entry(nodeSelector, NODE_POOL);
  if (selected !== undefined) return [selected];
  return flavors.flatMap((flavor) => snapshot.flavor(flavor)?.nodePools ?? []).map(({ name }) => name);
}

function allLimits({ fleet }: Candidate): Amounts {
  return fleet.limits;
}

/** The limits that Karpenter never passes. 1.14 does not count the nodes that it plans in one go against `limits.nodes`. */
function firmLimits({ fleet: { limits, replicas } }: Candidate): Amounts {
  const mayPassNodes = replicas === undefined && limits.nodes > 0n;
  return mayPassNodes ? amountsWhere(limits, (limited) => limited !== "nodes") : limits;
}

/** The types of which the limits allow at least one node. */
function withinLimits({ machines, fleet }: Candidate): Machine[] {
  return affordable({ machines, limits: fleet.limits });
}

function unmetMinValues(candidate: Candidate): NodeCause | undefined {
  const { nodePool, fleet } = candidate;
  if (!hasMinValues(fleet)) return undefined;

  const machines = withinLimits(candidate);
  return machines.length > 0 ? tooFewValues(nodePool, fleet, machines) : undefined;
}

/** A bound that is true whichever types the NodePool gets. Undefined if there is none. */
function boundOf(candidate: Candidate, pods: PodSet, limits: Amounts): Bound | undefined {
  const tooFew = unmetMinValues(candidate);
  if (tooFew) return { pods: 0, cause: tooFew };

  const { nodePool, fleet, machines } = candidate;
  const most = mostOf(machines, limits, ({ allocatable }) => BigInt(roomIn(allocatable, pods)));
  if (!most || fleet.unknownTypes.length > 0) return undefined;

  const placed = Number(most.total);
  const beside = placed > 0 ? takersOf(candidate.pool, machines, pods) : [];
  if (!candidate.pool.overhead!.areSure(beside)) return undefined;

  const counts = { nodePool, placed, count: pods.count, beside };
  if (fleet.replicas !== undefined) {
    return { pods: placed, cause: { type: "replicas", replicas: Number(limits.nodes / ONE), ...counts } };
  }

  const allowsNoNode = (limited: string): boolean => mostNodes(machines[0], { [limited]: limits[limited] }) === 0;
  const resource = most.limited[0] ?? Object.keys(limits).find(allowsNoNode);
  return { pods: placed, cause: { type: "limits", resource, limit: amountOf(limits, resource), ...counts } };
}

/** The causes why the NodePools together cannot hold the pods, if they cannot. */
function shortfall(
  candidates: Candidate[],
  pods: PodSet,
  limitsOf: (candidate: Candidate) => Amounts,
): NodeCause[] | undefined {
  const bounds = candidates.map((candidate) => boundOf(candidate, pods, limitsOf(candidate)));
  if (!bounds.every((bound) => bound !== undefined)) return undefined;

  const most = bounds.reduce((sum, bound) => sum + bound.pods, 0);
  return most < pods.count ? bounds.map(({ cause }) => cause) : undefined;
}

/** For pods that are not sure to get their nodes: either it is sure that they do not, or it is open. */
function whyNotLaunched(pods: AdmittedPods, results: (Candidate | Stop)[], snapshot: Snapshot): Stop {
  const candidates = withoutStops(results);
  const stops = results.filter(isStop);
  const unknown = stops.find(({ verdict }) => verdict === "unknown");
  if (unknown) return unknown;

  const short = shortfall(candidates, pods, firmLimits);
  if (!short) {
    // The pods may fit. If they do only by passing `limits.nodes`, that is what the answer depends on.
    const doubt = candidates.find((candidate) => candidate.doubt)?.doubt;
    const type = shortfall(candidates, pods, allLimits) ? "node-limit" : "cloud-choice";
    return inDoubt(doubt ?? { type, nodePool: candidates[0].nodePool });
  }

  const causes = [...short, ...stops.map(({ cause }) => cause as NodeCause)];
  const own = ownNodePools(pods, snapshot);
  const ofOwn = causes.find(({ nodePool }) => own.includes(nodePool));
  // Pods that are tied to no NodePool may run on nodes that Karpenter does not manage.
  return ofOwn ? noNode(ofOwn) : inDoubt({ type: "other-nodes", nearest: causes[0] });
}

/** Undefined unless one NodePool alone can take the pods, and they are tied to it. */
function asTied(pods: AdmittedPods, inquiry: Inquiry): Tied | undefined {
  const nodePools = nodePoolsFor(pods, inquiry.snapshot);
  if (isStop(nodePools)) return undefined;

  const results = nodePools.map((nodePool) => candidateOf(nodePool, pods, inquiry));
  const [candidate, ...others] = results.filter((result) => !isStop(result) || result.verdict === "unknown");
  if (!candidate || isStop(candidate) || others.length > 0) return undefined;
  return ownNodePools(pods, inquiry.snapshot).includes(candidate.nodePool) ? { pods, candidate } : undefined;
}

/** For pod sets of which none is sure to lack nodes by itself. */
function ifTooMuchTogether(podSets: AdmittedPods[], inquiry: Inquiry): Stop | undefined {
  if (podSets.length < 2) return undefined;
  const tied = podSets.flatMap((pods) => asTied(pods, inquiry) ?? []);
  const cause = sharedShortfall(tied, firmLimits);
  return cause && noNode(cause);
}

/** Adds the pods to the packing, and gives the NodePools that are sure to have a type for them. */
function launchPodSet(pods: AdmittedPods, packing: Packing, inquiry: Inquiry): Candidate[] | Stop {
  const nodePools = nodePoolsFor(pods, inquiry.snapshot);
  if (isStop(nodePools)) return nodePools;

  const answers = new Map<NodePool, Candidate | Stop>();
  const answerOf = (nodePool: NodePool): Candidate | Stop =>
    remembered(answers, nodePool, () => candidateOf(nodePool, pods, inquiry));

  // Of many NodePools, most have another value of a label that the pods select.
  const selected = Object.entries(pods.nodeSelector ?? {});
  const promising = nodePools.filter((nodePool) => !selected.some(([key, value]) => nodePool.contradicts(key, value)));
  const sure = withoutStops(promising.map(answerOf)).filter(({ doubt }) => !doubt);

  let left = pods.count;
  for (const candidate of sure) {
    const placed = packing.add(candidate, pods, left);
    if (placed > 0) noteNodes(candidate, pods, inquiry);
    left -= placed;
  }
  return left > 0 ? whyNotLaunched(pods, nodePools.map(answerOf), inquiry.snapshot) : sure;
}

/** The cloud's choice is not what leaves it open, if each pod set is sure of its nodes when it comes alone. */
function ifEachFitsAlone({ cause }: Stop, podSets: AdmittedPods[], inquiry: Inquiry): Stop | undefined {
  if (cause.type !== "cloud-choice" || podSets.length < 2) return undefined;
  if (podSets.some((pods) => isStop(launchPodSet(pods, new Packing(), inquiry)))) return undefined;

  const { nodePool } = cause;
  const first = podSets.filter(({ endsFirst }) => endsFirst).map(({ name }) => name);
  return inDoubt(
    first.length > 0 ? { type: "pod-sets-in-turn", nodePool, first } : { type: "pod-sets-packed", nodePool },
  );
}

/** For a job of several pod sets, in which a count of pods is that of one. */
function namingPodSet<T>(result: T | Stop, { name }: PodSet): T | Stop {
  if (!isStop(result)) return result;
  const { cause } = result;
  return cause.type === "limits" || cause.type === "replicas" ? noNode({ ...cause, podSet: name }) : result;
}

/** Karpenter starts no node for such pods, but they may suit one that it starts for others. */
const PASSED_OVER: Cause["type"][] = ["pod-ignored", "pool-clash", "resource-claim"];

function unlessSiblingLeavesRoom(stop: Stop, pods: PodSet, { nodes }: Packing): Stop {
  if (!PASSED_OVER.includes(stop.cause.type)) return stop;
  const cause = stop.cause as NodeCause;
  const ofPool = nodes.filter(({ nodePool }) => nodePool === cause.nodePool);
  const room = ofPool.reduce((sum, { free, count }) => sum + count * roomIn(free, pods), 0);
  return room >= pods.count ? inDoubt({ type: "sibling-nodes", cause }) : stop;
}

/** Under a topology, Kueue itself says where each pod goes. */
function isTiedToNodes({ flavors }: AdmittedPods, { snapshot }: Inquiry): boolean {
  return flavors.some((flavor) => snapshot.flavor(flavor)?.hasTopology);
}

export function launch(podSets: AdmittedPods[], inquiry: Inquiry): Launch | Stop {
  const ordered = largestFirst(podSets.filter(({ count }) => count > 0));

  const packing = new Packing();
  const hasSeveral = ordered.some(({ name }) => name !== ordered[0].name);
  const results = ordered.map((pods) => {
    const result = launchPodSet(pods, packing, inquiry);
    return hasSeveral ? namingPodSet(result, pods) : result;
  });
  const stops = results.flatMap((result, i) =>
    isStop(result) ? unlessSiblingLeavesRoom(result, ordered[i], packing) : [],
  );
  if (stops.length > 0) {
    const sure = stops.find(({ verdict }) => verdict === "no-node") ?? ifTooMuchTogether(ordered, inquiry);
    return sure ?? ifEachFitsAlone(stops[0], ordered, inquiry) ?? stops[0];
  }

  const planned = withoutStops(results).map((candidates, i) => ({ pods: ordered[i], candidates }));
  const crowded = planned.find((one) => !isTiedToNodes(one.pods, inquiry) && mayBeCrowdedOut(one, planned, packing));
  if (crowded)
    return inDoubt({ type: "crowded-out", nodePool: crowded.candidates[0].nodePool, podSet: crowded.pods.name });

  return { nodes: packing.nodes, candidates: withoutStops(results).flat() };
}

/** Every type that can take some of the pods, the cheapest first. */
export function machinesFor({ candidates }: Launch): Machine[] {
  const usable = candidates.filter((candidate) => !unmetMinValues(candidate));
  return unique(usable.flatMap(withinLimits)).sort(byPrice);
}

/** Whether the limits allow a node of one of those types. This is far quicker than to list them. */
export function hasMachineWithin({ candidates }: Launch, limits: Amounts): boolean {
  return candidates.some((candidate) => candidate.hasTypeWithin(limits) && !unmetMinValues(candidate));
}

/** A `launch` that answers once for each key. Only the first inquiry with a key gets the notes. */
export function rememberingLaunch(keyOf: (podSets: AdmittedPods[], inquiry: Inquiry) => string): typeof launch {
  const answers = new Map<string, Launch | Stop>();
  return (podSets, inquiry) => remembered(answers, keyOf(podSets, inquiry), () => launch(podSets, inquiry));
}
