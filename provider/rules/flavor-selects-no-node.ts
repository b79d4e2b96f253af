/** A label of a ResourceFlavor that the NodePool which it names cannot give. */
import { NODE_POOL, intrinsicKeys } from "../clouds/clouds";
import { Report, warningRule } from "../core/findings";
import { Hidden, ifKnown, orHidden } from "../core/reading";
import { quote } from "../core/words";
import { Flavor } from "../model/flavor";
import { NodePool } from "../model/node-pool";
import { labelTerms } from "../model/selectors";
import { labelMatch } from "../scheduler/karpenter/labels";
import type { SnapshotRule } from "./rule";

export const FLAVOR_SELECTS_NO_NODE: SnapshotRule = {
  ...warningRule(
    "flavor-selects-no-node",
    "The ResourceFlavor selects on a label that its NodePool's nodes lack, so admitted jobs never get a node. Remove the label, or give it to the NodePool.",
  ),
  check(snapshot, report) {
    for (const flavor of snapshot.flavors) {
      const keys = ifKnown(() => flavor.labelKeys) ?? [];
      if (flavor.nodePools.length === 0 || !keys.includes(NODE_POOL)) continue;
      report.each(keys, (key) => checkLabel(flavor, key, report));
    }
  },
};

/** False only if that is sure. */
function mayHaveLabel(nodePool: NodePool, key: string, value: string): boolean {
  const { choice } = nodePool;
  const asked = labelTerms({ [nodePool.normalized(key)]: value });
  const match = orHidden(() => labelMatch(nodePool, asked, choice?.offer));
  if (match === "no") return false;

  // A NodePool that can buy nothing has a rule of its own, and a type with no figures may be the one that fits.
  if (match instanceof Hidden || !choice?.machines.length || choice.unknownTypes.length > 0) return true;
  return choice.offer.matching([...choice.terms, ...asked]).length > 0;
}

function checkLabel(flavor: Flavor, key: string, report: Report): void {
  const doc = flavor.doc!;
  const [nodePool] = flavor.nodePools;
  const path = ["spec", "nodeLabels", key];

  // A pool takes a flavor's labels from its NodePool, and a patch that parts them in a well-known label is an error already.
  const isTold = doc.pool && intrinsicKeys(nodePool.cloud).includes(key);
  if (key === NODE_POOL || isTold || doc.inputOf(path)) return;

  const value = flavor.label(key)!;
  if (mayHaveLabel(nodePool, key, value)) return;
  const message = `Karpenter starts no node of ${quote(nodePool.doc.label)} for a pod that selects ${key}: ${value}, so jobs that are given this flavor hold its quota and hang. Remove the label, or give it to the NodePool as a label or a requirement.`;
  report.about(doc).add(FLAVOR_SELECTS_NO_NODE, path, message);
}
