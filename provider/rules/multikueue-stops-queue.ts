/** A MultiKueue check, which sends jobs to other clusters, where Kueue does not take it. */
import { warningRule } from "../core/findings";
import { misusedMultiKueue } from "../scheduler/kueue/admission-checks";
import { tell } from "../scheduler/words/tell";
import type { SnapshotRule } from "./rule";

export const MULTIKUEUE_STOPS_QUEUE: SnapshotRule = {
  ...warningRule(
    "multikueue-stops-queue",
    "The queue's MultiKueue check stops it. Kueue admits no job to a queue that has a MultiKueue check on only some flavors, two such checks, or a ProvisioningRequest check beside one. Keep one MultiKueue check, for all flavors, and move the others.",
  ),
  check(snapshot, report) {
    report.each(snapshot.clusterQueues, (queue) => {
      const misused = misusedMultiKueue(queue);
      if (!misused) return;

      const { what, wayOut } = tell(misused.cause);
      report.about(queue.doc).add(MULTIKUEUE_STOPS_QUEUE, misused.check.path, `${what} ${wayOut}`);
    });
  },
};
