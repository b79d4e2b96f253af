/** Flavors of two resource groups that do not go together. Kueue gives a job one from each group that it asks of. */
import { entry } from "../core/data";
import { Report, warningRule } from "../core/findings";
import { ifKnown } from "../core/reading";
import { quote } from "../core/words";
import { Flavor } from "../model/flavor";
import { ClusterQueue } from "../model/queues";
import type { SnapshotRule } from "./rule";

export const FLAVOR_LABELS_CLASH: SnapshotRule = {
  ...warningRule(
    "flavor-labels-clash",
    "Flavors of two resource groups disagree on a node label. A job that asks of both groups gets a flavor from each, and Kueue keeps either value. Cover both resources in one group, or remove the label from one side.",
  ),
  check(snapshot, report) {
    report.each(snapshot.clusterQueues, (queue) => {
      report.each(pairingsIn(queue), (pairing) => checkPairing(pairing, report));
    });
  },
};

/** A flavor of one resource group, and those of the group that covers cpu, of which a job gets one beside it. */
export interface Pairing {
  flavor: Flavor;
  partners: Flavor[];
}

/** Nearly every pod asks for cpu, while few ask for two kinds of device. */
export function pairingsIn({ resourceGroups }: ClusterQueue): Pairing[] {
  const withCpu = resourceGroups.find(({ coveredResources }) => coveredResources.includes("cpu"));
  if (!withCpu) return [];

  const partners = withCpu.flavors.filter(({ isRetired }) => !isRetired);
  const others = resourceGroups.filter((group) => group !== withCpu).flatMap(({ flavors }) => flavors);
  return others.filter(({ doc, isIdle }) => doc && !isIdle).map((flavor) => ({ flavor, partners }));
}

/** The first label to which the two give different values. */
function clashOf(one: Flavor, other: Flavor): string | undefined {
  const own = one.nodeLabels;
  const theirs = other.nodeLabels;
  return Object.keys(own).find((key) => (entry(theirs, key) ?? own[key]) !== own[key]);
}

/** Kueue merges the labels in no fixed order (kubernetes-sigs/kueue: pkg/podset/podset.go, `FromAssignment`). */
function checkPairing({ flavor, partners }: Pairing, report: Report): void {
  const rival = partners.find((partner) => ifKnown(() => clashOf(flavor, partner)));
  if (!rival) return;

  const key = clashOf(flavor, rival)!;
  const fault = `A job that is given ${quote(flavor.name)} can also be given ${quote(rival.name)}, from another resource group. They differ in ${key}, and Kueue keeps either value, so its pods may be sent to the wrong nodes.`;
  report.about(flavor.doc!).add(FLAVOR_LABELS_CLASH, ["spec", "nodeLabels", key], {
    input: `${fault} Remove the label here, or the resourceGroup.`,
    manifest: `${fault} Cover all the resources in one group, with quota 0 where a flavor has none.`,
  });
}
