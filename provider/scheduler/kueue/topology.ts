/**
 * Whether the nodes that a flavor has on an idle cluster hold a pod set. Those are the nodes of its static NodePools
 * (kubernetes-sigs/kueue: pkg/cache/scheduler/tas_flavor_snapshot.go).
 */
import { isDeepStrictEqual } from "node:util";
import { HOSTNAME } from "../../clouds/clouds";
import { amountOf, type Machine } from "../../clouds/machine";
import { intersect } from "../../clouds/matching";
import { mapValues } from "../../core/data";
import type { Flavor } from "../../model/flavor";
import type { NodePool } from "../../model/node-pool";
import { ONE } from "../../units/quantity";
import { allOrStop, isStop, type Doubt, type FlavorCause, type NodeCause, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import type { PodSet } from "../job";
import { candidateOf, knownFleet } from "../karpenter/candidates";
import { roomIn } from "../karpenter/room";
import { nodesHolding } from "../running-nodes";
import { levelsOf, withFlavors } from "./mismatch";

/** AWS puts these on a node after it has started, on the types that are meant for tightly coupled jobs. */
const NETWORK_LAYER = "topology.k8s.aws/network-node-layer-";

/** How many of the pods fit on one NodePool's nodes. */
interface Room {
  /** Whatever the cloud chooses. */
  least: number;
  /** At best. */
  most: number;
  /** What keeps the pods from every node. */
  bar?: NodeCause;
  /** Why the nodes may be of no use to the pods. */
  doubt?: Doubt;
}

/** The level within one domain of which all pods have to be. */
function requiredLevel({ topology }: PodSet): string | undefined {
  return topology?.required ? topology.level : undefined;
}

/** Whether the NodePool fixes the level and all above it, so that its nodes share one domain. */
function isOneDomain(nodePool: NodePool, level: string, levels: string[]): boolean {
  const downToLevel = levels.slice(0, levels.indexOf(level) + 1);
  return downToLevel.every((key) => intersect(nodePool.termsOn(key)).only?.length === 1);
}

/** How many pods fit if the allocatable of so many nodes is added up. */
function roomOnNodes({ allocatable }: Machine, nodes: number, pods: PodSet): number {
  const together = mapValues(allocatable, (each) => each * BigInt(nodes));
  return roomIn(together, { nodeRequests: pods.requests });
}

function roomOn(nodePool: NodePool, pods: PodSet, levels: string[], inquiry: Inquiry): Room | Stop {
  const fleet = knownFleet(nodePool, inquiry);
  if (isStop(fleet)) return fleet;

  const { machines, limits } = fleet;
  const allNodes = Number(limits.nodes / ONE);
  const oneNode = Math.min(allNodes, 1);
  const required = requiredLevel(pods);
  const sureNodes = required === undefined || isOneDomain(nodePool, required, levels) ? allNodes : oneNode;

  const lowest = levels[levels.length - 1];
  if (lowest !== HOSTNAME) {
    // Kueue then adds up the nodes of a domain, and looks at neither their taints nor their labels.
    const together = machines.map((machine) => roomOnNodes(machine, allNodes, pods));
    const apart = machines.map((machine) => sureNodes * roomOnNodes(machine, 1, pods));
    const sure = isOneDomain(nodePool, lowest, levels) ? together : apart;
    return { least: Math.min(...sure), most: Math.max(...together) };
  }

  const candidate = candidateOf(nodePool, pods, inquiry);
  if (isStop(candidate)) {
    return candidate.verdict === "unknown" ? candidate : { least: 0, most: 0, bar: candidate.cause as NodeCause };
  }

  const each = machines.map((machine) => (candidate.machines.includes(machine) ? roomOnNodes(machine, 1, pods) : 0));
  const mostNodes = required === HOSTNAME ? oneNode : allNodes;
  return {
    least: candidate.doubt ? 0 : sureNodes * Math.min(...each),
    most: mostNodes * Math.max(...each),
    doubt: candidate.doubt,
  };
}

/** Kueue sees only nodes that have a label for every level. */
function doubtLevels(levels: string[], nodePool: NodePool, inquiry: Inquiry): void {
  for (const level of levels) {
    const isLabelled = level === HOSTNAME || nodePool.isWellKnown(level) || nodePool.termsOn(level).length > 0;
    if (isLabelled) continue;

    if (level.startsWith(NETWORK_LAYER)) inquiry.note({ type: "level-label", level });
    else inquiry.admissionDoubts.push({ type: "cloud-label", nodePool: nodePool.name, key: level });
  }
}

/** Pods that have to share a domain cannot be spread over NodePools. */
function combined(counts: number[], mustShare: boolean): number {
  return mustShare ? Math.max(...counts) : counts.reduce((sum, count) => sum + count);
}

/** For how many of the pods the others take the room, at the least and at the most. */
function roomTakenBy(others: PodSet[], { requests }: PodSet): Pick<Room, "least" | "most"> {
  const asked = Object.entries(requests).filter(([, each]) => each > 0n);
  const taken = { least: 0, most: 0 };
  for (const other of others) {
    const whole = asked.map(([resource, each]) => Number(amountOf(other.requests, resource) / each));
    const begun = asked.map(([resource, each]) => Number((amountOf(other.requests, resource) + each - 1n) / each));
    taken.least += other.count * (whole.length > 0 ? Math.min(...whole) : 0);
    taken.most += other.count * Math.max(1, ...begun);
  }
  return taken;
}

/** Pods that select alike compete for the same nodes. */
function selectAlike(a: PodSet, b: PodSet): boolean {
  return isDeepStrictEqual([a.nodeSelector, a.affinity, a.tolerations], [b.nodeSelector, b.affinity, b.tolerations]);
}

function shortageOnStatics(
  pods: PodSet,
  before: PodSet[],
  flavor: Flavor,
  inquiry: Inquiry,
): FlavorCause | Stop | undefined {
  if (flavor.nodePools.length === 0) {
    inquiry.admissionDoubts.push({ type: "other-nodes" });
    return undefined;
  }
  const statics = flavor.nodePools.filter(({ isStatic }) => isStatic);
  if (statics.length === 0) return { type: "topology-grows", nodePool: flavor.nodePools[0].name };

  const levels = levelsOf(flavor, inquiry);
  if (isStop(levels)) return levels;
  const admitted = withFlavors(pods, [flavor]);
  if (isStop(admitted)) return admitted;

  const rooms = allOrStop(statics.map((nodePool) => roomOn(nodePool, admitted, levels, inquiry)));
  if (isStop(rooms)) return rooms;

  const level = requiredLevel(pods);
  const atBest = rooms.map(({ most }) => most);
  const rivals = before.filter((other) => selectAlike(other, pods));
  const onAllNodes = Math.max(0, combined(atBest, false) - roomTakenBy(rivals, pods).least);
  const room = level === HOSTNAME ? combined(atBest, true) : onAllNodes;
  if (room < pods.count) {
    const bar = room === 0 ? rooms[0].bar : undefined;
    return { type: "topology-room", count: pods.count, room, level, bar };
  }

  const atWorst = rooms.map(({ least }) => least);
  const sureRoom = combined(atWorst, level !== undefined);
  if (sureRoom >= pods.count && pods.count > 0 && sureRoom - roomTakenBy(before, pods).most < pods.count) {
    inquiry.admissionDoubts.push({ type: "unmodelled", field: "several pod sets that nearly fill one topology" });
  } else if (sureRoom < pods.count) {
    const ofCloud: Doubt = level
      ? { type: "topology-domains", level }
      : { type: "cloud-choice", nodePool: statics[0].name };
    inquiry.admissionDoubts.push(rooms.find(({ doubt }) => doubt)?.doubt ?? ofCloud);
  }
  for (const nodePool of statics) doubtLevels(levels, nodePool, inquiry);

  // Kueue may tie two such pods to one node.
  if (pods.onePerNode && (pods.count > 1 || before.length > 0)) {
    inquiry.nodeDoubts.push({ type: "unmodelled", field: "a host port or an anti-affinity beside a topology" });
  }
  return undefined;
}

/**
 * For a flavor with a topology, on whose nodes the job has already put `before`. Undefined if the pods may fit.
 * Kueue counts every node that runs, whoever started it.
 */
export function topologyShortage(
  pods: PodSet,
  before: PodSet[],
  flavor: Flavor,
  inquiry: Inquiry,
): FlavorCause | Stop | undefined {
  const cause = shortageOnStatics(pods, before, flavor, inquiry);
  if (!cause || isStop(cause)) return cause;

  const admitted = withFlavors(pods, [flavor]);
  const hasPassingNodes = flavor.nodePools.some(({ isStatic }) => !isStatic);
  const nodes = hasPassingNodes && !isStop(admitted) && nodesHolding([admitted], inquiry.snapshot.nodes);
  if (!nodes) return cause;

  inquiry.admissionDoubts.push({ type: "passing-nodes", nodes, cause });
  return undefined;
}
