/** An admission check on a flavor that its queue does not list. */
import { errorRule, warningRule, type Report, type Rule } from "../core/findings";
import { peek } from "../core/held";
import { ADMISSION_CHECKS } from "../kinds/kueue/cluster-queue";
import { firstWith } from "../kinds/kueue/releases";
import { flavorsIn, isListed } from "../kinds/kueue/resource-groups";
import { placed } from "../kinds/lists";
import type { ClusterQueue } from "../model/queues";
import { releasesWith } from "./by-release";
import type { SnapshotRule } from "./rule";

export const CHECK_FLAVOR_REFUSED = errorRule(
  "check-flavor-refused",
  "An admission check names a flavor that the queue lacks. The cluster's release of Kueue refuses that. Correct the name, or remove it.",
);

export const CHECK_ON_MISSING_FLAVOR: SnapshotRule = {
  ...warningRule(
    "check-on-missing-flavor",
    `An admission check names a flavor that the queue lacks, so it never runs there. Kueue refuses that from ${firstWith("onFlavorsChecked")} on. Correct the name, or remove it. With such a release in \`kueueVersion\` or \`--kueue-version\`, this is an error.`,
  ),
  check(snapshot, report) {
    const isRefused = releasesWith("onFlavorsChecked", snapshot) === "all";
    const rule = isRefused ? CHECK_FLAVOR_REFUSED : CHECK_ON_MISSING_FLAVOR;
    for (const queue of snapshot.clusterQueues) checkQueue(queue, rule, report.about(queue.doc));
  },
};

function checkQueue({ doc }: ClusterQueue, rule: Rule, report: Report): void {
  const { admissionChecksStrategy, resourceGroups } = doc.body.spec ?? {};
  const checks = placed(admissionChecksStrategy?.admissionChecks, ADMISSION_CHECKS);
  const named = checks.flatMap(({ item, path }) => placed(item.onFlavors, [...path, "onFlavors"]));
  if (named.length === 0 || !isListed(resourceGroups)) return;

  const listed = flavorsIn(resourceGroups).map(({ item }) => peek(item.name));
  for (const { item, path } of named) report.check(item, (name) => !listed.includes(name) && report.add(rule, path));
}
