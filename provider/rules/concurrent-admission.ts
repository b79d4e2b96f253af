/** A queue that does not suit its `concurrentAdmissionPolicy` (kubernetes-sigs/kueue: pkg/webhooks/clusterqueue_webhook.go). */
import { errorRule, warningRule } from "../core/findings";
import type { Path } from "../core/path";
import { plain } from "../core/reading";
import { quote } from "../core/words";
import { RESOURCE_GROUPS } from "../kinds/kueue/resource-groups";
import type { ClusterQueue } from "../model/queues";
import type { SnapshotRule } from "./rule";

const NEEDS =
  "The queue does not suit its `concurrentAdmissionPolicy`. That needs one resource group of 16 flavors at most, and `BestEffortFIFO`. Its `constraints` need the mode `TryPreferredFlavors`, and a flavor of the queue.";

export const CONCURRENT_ADMISSION_REFUSED = errorRule(
  "concurrent-admission-refused",
  `${NEEDS} Kueue's gate \`ConcurrentAdmission\` is on, so it refuses this queue. Correct it, or remove the policy.`,
);

export const CONCURRENT_ADMISSION: SnapshotRule = {
  ...warningRule(
    "concurrent-admission",
    `${NEEDS} Kueue refuses any other once its gate \`ConcurrentAdmission\` is on, and ignores the policy until then. Correct the queue, or remove the policy.`,
  ),
  check({ clusterQueues, managers }, report) {
    const isOn = managers.every(({ gates }) => gates.ConcurrentAdmission);
    const rule = isOn ? CONCURRENT_ADMISSION_REFUSED : CONCURRENT_ADMISSION;
    const note = isOn
      ? ""
      : " Kueue refuses this once its gate ConcurrentAdmission is on, and ignores the policy until then.";

    report.each(clusterQueues, (queue) => {
      for (const { path, message } of faultsOf(queue)) report.about(queue.doc).add(rule, path, `${message}${note}`);
    });
  },
};

interface Fault {
  path: Path;
  message: string;
}

const MOST_FLAVORS = 16;
const CONSTRAINTS: Path = ["spec", "concurrentAdmissionPolicy", "migration", "constraints"];

function groupFault({ resourceGroups }: ClusterQueue): Fault | undefined {
  if (resourceGroups.length !== 1) {
    const message = `A concurrentAdmissionPolicy needs exactly one resource group, and there are ${resourceGroups.length}. Cover all resources in one, or remove the policy.`;
    return { path: RESOURCE_GROUPS, message };
  }

  const { length } = resourceGroups[0].flavors;
  if (length <= MOST_FLAVORS) return undefined;
  const message = `A concurrentAdmissionPolicy takes ${MOST_FLAVORS} flavors, and there are ${length}. Remove some, or remove the policy.`;
  return { path: [...RESOURCE_GROUPS, 0, "flavors"], message };
}

function orderFault({ queueingStrategy }: ClusterQueue): Fault | undefined {
  if (queueingStrategy !== "StrictFIFO") return undefined;
  const message = "A concurrentAdmissionPolicy does not go with StrictFIFO. Use BestEffortFIFO, or remove the policy.";
  return { path: ["spec", "queueingStrategy"], message };
}

function constraintFault(queue: ClusterQueue, constraints: { lastAcceptableFlavorName?: string }): Fault | undefined {
  if (!queue.migratesJobs)
    return { path: CONSTRAINTS, message: "Only the mode TryPreferredFlavors takes constraints. Remove them." };

  const last = constraints.lastAcceptableFlavorName;
  if (last === undefined || queue.flavors.some(({ name }) => name === last)) return undefined;
  const message = `The queue does not list the flavor ${quote(last)}. Name one that it lists.`;
  return { path: [...CONSTRAINTS, "lastAcceptableFlavorName"], message };
}

function faultsOf(queue: ClusterQueue): Fault[] {
  const policy = plain(queue.doc.body.spec?.concurrentAdmissionPolicy, queue.doc);
  if (!policy) return [];

  const { constraints } = policy.migration;
  const faults = [groupFault(queue), orderFault(queue), constraints && constraintFault(queue, constraints)];
  return faults.filter((fault) => fault !== undefined);
}
