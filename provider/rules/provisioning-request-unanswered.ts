/** An admission check that Cluster Autoscaler would answer, on a flavor that Karpenter supplies. */
import { Report, warningRule } from "../core/findings";
import { quote, series } from "../core/words";
import { AdmissionCheck, ClusterQueue } from "../model/queues";
import { unansweredFlavors } from "../scheduler/kueue/admission-checks";
import type { SnapshotRule } from "./rule";

export const PROVISIONING_REQUEST_UNANSWERED: SnapshotRule = {
  ...warningRule(
    "provisioning-request-unanswered",
    "Karpenter never answers this admission check's ProvisioningRequest. The check waits for an answer, which Cluster Autoscaler gives. Remove the check, or keep it to flavors that Karpenter does not supply.",
  ),
  check(snapshot, report) {
    report.each(snapshot.clusterQueues, (queue) => {
      report.each(queue.admissionChecks, (check) => checkOne(check, queue, report));
    });
  },
};

function checkOne(check: AdmissionCheck, queue: ClusterQueue, report: Report): void {
  const names = unansweredFlavors(check, queue.flavors).map(({ name }) => quote(name));
  if (names.length === 0) return;

  const fault = `The check ${quote(check.name)} waits for an answer to a ProvisioningRequest, and Karpenter gives none, so it holds up the jobs of ${series(names, "and")}.`;
  report.about(queue.doc).add(PROVISIONING_REQUEST_UNANSWERED, check.path, {
    input: `${fault} Remove it, or name in its flavors only flavors that Cluster Autoscaler supplies.`,
    manifest: `${fault} Remove it, or name in onFlavors only flavors that Cluster Autoscaler supplies.`,
  });
}
