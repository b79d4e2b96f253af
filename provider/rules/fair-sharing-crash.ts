/**
 * Fair sharing on a queue with no cohort. Once the queue's own jobs are all tried as victims and are too few, the
 * scheduler goes on to its cohort (kubernetes-sigs/kueue: pkg/scheduler/preemption/fairsharing/ordering.go, `Iter`).
 */
import { warningRule } from "../core/findings";
import { firstWith } from "../kinds/kueue/releases";
import type { ClusterQueue } from "../model/queues";
import { NAME_THE_RELEASE, releasesWith } from "./by-release";
import { isSurelyBoundless } from "./flavor-traits";
import type { SnapshotRule } from "./rule";

const MENDED = firstWith("fairSharingWithoutCohort");

export const FAIR_SHARING_CRASH: SnapshotRule = {
  ...warningRule(
    "fair-sharing-crash",
    `With fair sharing on, Kueue before ${MENDED} can crash. It does when a job tries to preempt in a queue that has no cohort, and finds too few jobs to make room. Upgrade Kueue, or give the queue a cohort of its own.`,
  ),
  check(snapshot, report) {
    if (!snapshot.managers[0].settings.fairSharing) return;
    const mended = releasesWith("fairSharingWithoutCohort", snapshot);
    if (mended === "all") return;

    const fault = `Fair sharing is on, and this queue has no cohort. When a job may preempt some of its jobs, but too few to make room, Kueue before ${MENDED} crashes, which stops every queue.`;
    const upgrade = mended === "none" ? "upgrade Kueue" : `run a later Kueue and ${NAME_THE_RELEASE}`;
    report.each(snapshot.clusterQueues, (queue) => {
      if (!preemptsAlone(queue)) return;
      report.about(queue.doc).add(FAIR_SHARING_CRASH, ["spec", "preemption", "withinClusterQueue"], {
        input: `${fault} Set queue.cohort to a name that no other queue uses, or ${upgrade}.`,
        manifest: `${fault} Name a cohort that no other queue is in, or ${upgrade}.`,
      });
    });
  },
};

/** No job preempts for quota that never fills. */
function preemptsAlone(queue: ClusterQueue): boolean {
  const canFill = !queue.quotas.every(isSurelyBoundless);
  return queue.withinClusterQueue !== "Never" && queue.parentName === undefined && canFill;
}
