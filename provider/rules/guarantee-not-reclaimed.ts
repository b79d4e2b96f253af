/** A queue that lends its quota, and does not preempt the borrowers to get it back. */
import { groupBy } from "../core/data";
import { Report, warningRule } from "../core/findings";
import { ifKnown } from "../core/reading";
import { ClusterQueue, QuotaHolder } from "../model/queues";
import { Quota } from "../model/quota";
import { isSurelyBoundless, isSurelySome } from "./flavor-traits";
import type { SnapshotRule } from "./rule";

export const GUARANTEE_NOT_RECLAIMED: SnapshotRule = {
  ...warningRule(
    "guarantee-not-reclaimed",
    "Unless `reclaimWithinCohort` is `Any`, a team may wait for borrowers to finish. Use `Any`, or set each team's `lendingLimit` to 0.",
  ),
  check(snapshot, report) {
    const inCohorts = snapshot.clusterQueues.filter(({ parent }) => parent);
    for (const queues of groupBy(inCohorts, ({ root }) => root.name).values())
      checkTree(queues[0].root, queues, report);
  },
};

function keyOf({ flavor, resource }: Quota): string {
  return `${flavor} ${resource}`;
}

/** `queues` are those of the tree under `root`. */
function checkTree(root: QuotaHolder, queues: ClusterQueue[], report: Report): void {
  const weak = queues.filter((queue) => ifKnown(() => queue.reclaimWithinCohort) !== "Any");
  if (weak.length === 0) return;

  // A cohort that only another Cohort names is someone else's, and may have members that are not given.
  const mayHaveOthers = !root.doc && queues.some(({ parent }) => parent !== root);
  const borrowing = queues.flatMap(({ quotas }) => quotas).filter((quota) => isSurelySome(quota, "borrowingLimit"));
  const borrowers = groupBy(borrowing, keyOf);

  const isLent = (quota: Quota): boolean => {
    const isOffered =
      isSurelySome(quota, "nominal") && isSurelySome(quota, "lendingLimit") && !isSurelyBoundless(quota);
    const hasBorrower = borrowers.get(keyOf(quota))?.some(({ holder }) => holder !== quota.holder) ?? false;
    return isOffered && (mayHaveOthers || hasBorrower);
  };

  report.each(weak, (lender) => {
    if (lender.reclaimWithinCohort === "Any" || !lender.quotas.some(isLent)) return;
    report.about(lender.doc).add(GUARANTEE_NOT_RECLAIMED, ["spec", "preemption", "reclaimWithinCohort"], {
      input: GUARANTEE_NOT_RECLAIMED.summary,
      manifest:
        "Other queues of the cohort can borrow this queue's quota, and unless reclaimWithinCohort is Any, its own jobs may have to wait for theirs to finish. Use Any, or set each lendingLimit to 0.",
    });
  });
}
