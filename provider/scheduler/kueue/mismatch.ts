/** Whether pods and a flavor go together, whatever the quota (kubernetes-sigs/kueue: pkg/scheduler/flavorassigner). */
import type { Term } from "../../clouds/selection";
import { TOPOLOGY } from "../../kinds/kueue/topology";
import type { Flavor } from "../../model/flavor";
import type { ClusterQueue, ResourceGroup } from "../../model/queues";
import { meetsTerm, labelTerms, untolerated } from "../../model/selectors";
import { inDoubt, isStop, type FlavorCause, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import { clashingKey, steered, type PodSet } from "../job";

/** One pod set, in one resource group of its queue. */
export interface PodsInGroup {
  pods: PodSet;
  queue: ClusterQueue;
  group: ResourceGroup;
}

/** If every flavor of the queue has a topology, jobs get one without asking. */
export function hasOnlyTopologies({ resourceGroups }: ClusterQueue): boolean {
  return resourceGroups.every(({ flavors }) => flavors.every(({ hasTopology }) => hasTopology));
}

export function levelsOf(flavor: Flavor, inquiry: Inquiry): string[] | Stop {
  return flavor.topologyLevels ?? inquiry.missing(TOPOLOGY.name, flavor.topologyName ?? "");
}

/** tas_flavorassigner.go, `checkPodSetAndFlavorMatchForTAS`. */
function topologyMismatch(flavor: Flavor, request: PodsInGroup, inquiry: Inquiry): FlavorCause | Stop | undefined {
  const { pods, queue, group } = request;
  if (!pods.topology) {
    const mustAsk = flavor.hasTopology && !hasOnlyTopologies(queue);
    return mustAsk ? { type: "topology-only" } : undefined;
  }
  if (!flavor.hasTopology) {
    const asksOfGroup = group.coveredResources.some((resource) => Object.hasOwn(pods.requests, resource));
    return asksOfGroup ? { type: "no-topology" } : undefined;
  }

  const { level } = pods.topology;
  if (level === undefined) return undefined;
  const levels = levelsOf(flavor, inquiry);
  if (isStop(levels)) return levels;
  return levels.includes(level) ? undefined : { type: "topology-level", level, levels };
}

function taintMismatch(flavor: Flavor, { tolerations = [] }: PodSet): FlavorCause | undefined {
  const taints = flavor.nodeTaints;
  if (taints.length === 0) return undefined;
  const taint = untolerated(taints, [...tolerations, ...flavor.tolerations]);
  return taint && { type: "flavor-taint", taint };
}

/** Kueue compares a job's selectors only on the keys that the flavor has, or in older releases any flavor of its group. */
function labelMismatch(flavor: Flavor, { pods, group }: PodsInGroup, { manager }: Inquiry): FlavorCause | undefined {
  const compared = manager.release.has("ownLabels") ? [flavor] : group.flavors;
  const isCompared = (key: string): boolean => compared.some((one) => one.hasLabel(key));
  const firstUnmet = (terms: Term[]): Term | undefined =>
    terms.find((term) => !meetsTerm(term, flavor.label(term.key)) && isCompared(term.key));
  const mismatch = (term: Term | undefined): FlavorCause | undefined =>
    term && { type: "flavor-label", term, value: flavor.label(term.key) };

  const ofSelector = firstUnmet(labelTerms(pods.nodeSelector));
  if (ofSelector) return mismatch(ofSelector);

  const { affinity = [] } = pods;
  const meetsOne = affinity.length === 0 || affinity.some((terms) => !firstUnmet(terms));
  return meetsOne ? undefined : mismatch(firstUnmet(affinity[0]));
}

/** Why the pods pass a flavor over, whatever the quota (`checkFlavorForPodSets`). */
export function mismatchWith(flavor: Flavor, request: PodsInGroup, inquiry: Inquiry): FlavorCause | Stop | undefined {
  if (!flavor.doc) return undefined;
  return (
    topologyMismatch(flavor, request, inquiry) ??
    taintMismatch(flavor, request.pods) ??
    labelMismatch(flavor, request, inquiry)
  );
}

/** The pods with their flavors' labels and tolerations (pkg/podset/podset.go, `FromAssignment`). */
export function withFlavors(pods: PodSet, flavors: Flavor[]): PodSet | Stop {
  let result = pods;
  for (const { nodeLabels, tolerations } of flavors) {
    const key = clashingKey(result, nodeLabels);
    if (key !== undefined) return inDoubt({ type: "flavors-clash", key });
    result = steered(result, nodeLabels, tolerations);
  }
  return result;
}
