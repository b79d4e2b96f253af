/** For a job that never runs: a flavor on which it would, if it selected, tolerated and asked for that. */
import { isDevice } from "../clouds/devices";
import { entry, remembered } from "../core/data";
import type { Taint } from "../kinds/taint";
import type { Flavor } from "../model/flavor";
import { untolerated } from "../model/selectors";
import type { Snapshot } from "../model/snapshot";
import { isStop, orUnknown, withoutStops } from "./causes";
import { Inquiry } from "./inquiry";
import { steered, type Job, type PodSet } from "./job";
import { candidateOf } from "./karpenter/candidates";
import { flavorsTaken } from "./kueue/assign";
import type { Attempt } from "./kueue/flavors";
import { place, type Placement } from "./place";

export interface Detour {
  flavor: string;
  /** The pod sets to change, if the job has several. */
  podSets?: string[];
  /** To add to the pods. */
  nodeSelector: Record<string, string>;
  /** To tolerate. */
  taints: Taint[];
  /** Whether the pods have to ask for a placement by topology, of any kind. */
  asksTopology: boolean;
}

/** The changes to try, the smaller first. None replaces a selector that the pods have. */
function detoursTo(flavor: Flavor, podSets: PodSet[]): Detour[] {
  const taints = flavor.nodeTaints.filter((taint) =>
    podSets.some(({ tolerations = [] }) => untolerated([taint], [...flavor.tolerations, ...tolerations])),
  );

  const isUnselected = (key: string): boolean => podSets.every((pods) => entry(pods.nodeSelector, key) === undefined);
  const unselected = Object.entries(flavor.selector).filter(([key]) => isUnselected(key));
  const selectors = [{}, Object.fromEntries(unselected)];

  const mayAskTopology = flavor.topologyName && podSets.every(({ topology }) => !topology);
  const topologyChoices = mayAskTopology ? [false, true] : [false];
  return topologyChoices.flatMap((asksTopology) =>
    selectors.map((nodeSelector) => ({ flavor: flavor.name, nodeSelector, taints, asksTopology })),
  );
}

function changedBy({ nodeSelector, taints, asksTopology }: Detour, pods: PodSet): PodSet {
  return { ...steered(pods, nodeSelector, taints), topology: asksTopology ? {} : pods.topology };
}

/** Whether no NodePool has a node for the pods even if they tolerate every taint. No further selector helps them then. */
function suitsNoNodePool(pods: PodSet, snapshot: Snapshot): boolean {
  const tolerant: PodSet = { ...pods, tolerations: [{ operator: "Exists" }] };
  const inquiry = new Inquiry(snapshot);
  return pods.count > 0 && snapshot.nodePools.every((nodePool) => isStop(candidateOf(nodePool, tolerant, inquiry)));
}

/** Whether the flavor has too little quota for the pods, which no detour changes. Those of an elastic job may be fewer there. */
function lacksQuota({ name }: Flavor, pods: PodSet, attempts: Attempt[]): boolean {
  const own = attempts.filter(({ podSet, flavor }) => podSet === pods.name && flavor === name);
  return pods.minCount === undefined && own.some(({ cause }) => cause?.type === "quota");
}

/** The pod sets to change together, the fewer first: one alone, those that ask for a device, or all. */
function groupsOf({ podSets }: Job): PodSet[][] {
  const withDevices = podSets.filter(({ nodeRequests }) => Object.keys(nodeRequests).some(isDevice));
  const several = [withDevices, podSets].filter(({ length }) => length > 1);
  return [...podSets.map((pods) => [pods]), ...several];
}

/** The first change to the pod sets of `group` with which the job lands. */
function detourOfGroup(snapshot: Snapshot, job: Job, group: PodSet[], flavors: Flavor[]): Detour | undefined {
  // Detours to several flavors may be the same change.
  const placements = new Map<string, Placement>();
  const lands = (detour: Detour): boolean => {
    const { flavor, ...change } = detour;
    const podSets = job.podSets.map((pods) => (group.includes(pods) ? changedBy(detour, pods) : pods));
    const placement = remembered(placements, JSON.stringify(change), () => place(snapshot, { ...job, podSets }));

    const taken = group.flatMap((pods) => flavorsTaken(placement.attempts, pods));
    return placement.verdict === "lands" && taken.some((attempt) => attempt.flavor === flavor);
  };

  const detours = withoutStops(flavors.map((flavor) => orUnknown(() => detoursTo(flavor, group))));
  return detours.flat().find(lands);
}

/** `placement` is that of the job as it is. */
export function detourFor(snapshot: Snapshot, job: Job, { clusterQueue, attempts }: Placement): Detour | undefined {
  if (!clusterQueue || attempts.length === 0) return undefined;
  if (job.podSets.some((pods) => suitsNoNodePool(pods, snapshot))) return undefined;

  const flavors = clusterQueue.flavors.filter(({ doc }) => doc);
  for (const group of groupsOf(job)) {
    const promising = flavors.filter((flavor) => !group.some((pods) => lacksQuota(flavor, pods, attempts)));
    const detour = detourOfGroup(snapshot, job, group, promising);
    if (detour) return job.podSets.length > 1 ? { ...detour, podSets: group.map(({ name }) => name) } : detour;
  }
  return undefined;
}
