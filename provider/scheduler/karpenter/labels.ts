/** Whether a NodePool's nodes can have the labels that pods select (kubernetes-sigs/karpenter: pkg/scheduling/requirements.go, `Compatible`). */
import { CAPACITY_TYPE, HOSTNAME, NODE_POOL, RESERVED, isOnEveryNode } from "../../clouds/clouds";
import { intersect, within } from "../../clouds/matching";
import type { Offer, Term } from "../../clouds/selection";
import { KARPENTER } from "../../kinds/kind";
import { CAPACITY_TYPES, type NodePool } from "../../model/node-pool";
import { labelTerms } from "../../model/selectors";
import type { PodSet } from "../job";

/**
 * `if-cloud-sets-it`: the NodePool leaves the label open, and nodes may not have such a value.
 * `if-cloud-picks-it`: they can have it, but nothing makes the cloud choose those.
 */
export type LabelMatch = "yes" | "no" | "if-cloud-sets-it" | "if-cloud-picks-it";

/** Whether the key is in the domain, or in one below it. */
function isUnder(key: string, domain: string): boolean {
  const [own, name] = key.split("/");
  return name !== undefined && `.${own}`.endsWith(`.${domain}`);
}

/** Karpenter ignores a pod that has such a term anywhere (pkg/controllers/provisioning/provisioner.go, `Validate`). */
export function isRestricted({ key, operator, values = [] }: Term, nodePool: NodePool): boolean {
  if (key === CAPACITY_TYPE) return operator === "In" && !values.some((value) => CAPACITY_TYPES.includes(value));
  if (key === NODE_POOL || nodePool.isWellKnown(key)) return false;

  const closedDomains = [KARPENTER, ...(nodePool.cloud?.closedDomains ?? [])];
  return key === HOSTNAME || closedDomains.some((domain) => isUnder(key, domain));
}

/** Whether the key is in the domain of a cloud that workpool does not know, and so may be one of that cloud's labels. */
export function isOfUnknownCloud(nodePool: NodePool, key: string): boolean {
  return !nodePool.cloud && key.startsWith(`${nodePool.classGroup}/`);
}

/** For pods that need a label of which neither the NodePool nor any cloud that workpool knows says anything. */
function matchOfUnknownLabel(nodePool: NodePool, key: string): LabelMatch {
  // Something may label the nodes of a static pool once they run.
  return nodePool.isStatic || isOfUnknownCloud(nodePool, key) ? "if-cloud-sets-it" : "no";
}

/** `podTerms` share one key. If that describes instance types, which of them meet the terms is left to the caller. */
export function labelMatch(nodePool: NodePool, podTerms: Term[], offer: Offer | undefined): LabelMatch {
  const [{ key }] = podTerms;
  const poolTerms = nodePool.termsOn(key);
  const poolAllows = intersect(poolTerms);
  const podsAllow = intersect(podTerms);
  const bothAllow = intersect([...poolTerms, ...podTerms]);

  const canBeAbsent = bothAllow.absent && !isOnEveryNode(key);
  const hasNoCommonValue = bothAllow.only?.length === 0;
  if (hasNoCommonValue && !canBeAbsent) return "no";
  if (offer?.describes(key)) return "yes";

  const isWellKnown = nodePool.isWellKnown(key);
  if (poolTerms.length === 0 && !isWellKnown) return podsAllow.absent ? "yes" : matchOfUnknownLabel(nodePool, key);
  if (within(poolAllows, podsAllow)) return "yes";

  // A static pool starts its nodes with no regard to any pod.
  if (nodePool.isStatic) return "if-cloud-picks-it";

  if (key === CAPACITY_TYPE) {
    const needsReservation = bothAllow.only?.every((value) => value === RESERVED);
    return needsReservation ? "if-cloud-sets-it" : "yes";
  }

  // The pods name a value, such as a zone, that the NodePool does not list. The cloud may not have it.
  const namesUnlistedValue = isWellKnown && bothAllow.only && !poolAllows.only && !canBeAbsent;
  return namesUnlistedValue ? "if-cloud-sets-it" : "yes";
}

/**
 * Karpenter joins the selector, the heaviest preferred term and the first required term. If no NodePool's name meets them
 * all, it takes the pod to want none (pkg/controllers/provisioning/provisioner.go, `validateKarpenterManagedLabelCanExist`).
 */
export function clashOnNodePool({ nodeSelector, preferred = [], affinity = [] }: PodSet): Term | undefined {
  const joined = [...preferred, ...(affinity[0] ?? []), ...labelTerms(nodeSelector)];
  const onNodePool = joined.filter(({ key }) => key === NODE_POOL);
  return intersect(onNodePool).only?.length === 0 ? onNodePool[0] : undefined;
}
