/** A queue with more flavors or resources than the status of its LocalQueues holds. */
import { errorRule, stricter, type Report, type Rule } from "../core/findings";
import { itemsOf } from "../core/held";
import type { Path } from "../core/path";
import { MAX_IN_STATUS } from "../kinds/kueue/amounts";
import { firstWith } from "../kinds/kueue/releases";
import { RESOURCE_GROUPS, flavorsIn } from "../kinds/kueue/resource-groups";
import { placed } from "../kinds/lists";
import type { ClusterQueue } from "../model/queues";
import { releasesWith } from "./by-release";
import type { SnapshotRule } from "./rule";

export const QUEUE_TOO_LARGE: SnapshotRule = {
  ...stricter(
    errorRule(
      "queue-too-large",
      `The queue has too many flavors or resources. A LocalQueue's status holds 16 flavors of 16 resources each before Kueue ${firstWith("wideStatus")}, and in a pool teams × flavors × resources may not pass 100,000. Split the queue or the pool. Naming a later Kueue in \`kueueVersion\` or \`--kueue-version\` raises the 16 to 64.`,
    ),
  ),
  check(snapshot, report) {
    if (releasesWith("wideStatus", snapshot) === "all") return;
    report.each(snapshot.clusterQueues, (queue) => checkQueue(queue, report.about(queue.doc)));
  },
};

/** A pool judges its own inputs before it makes a queue of them. */
const STATUS_TOO_LARGE: Rule = { ...QUEUE_TOO_LARGE, severity: "warning" };

function checkQueue({ doc }: ClusterQueue, report: Report): void {
  const checkCount = (count: number, what: string, path: Path, wayOut: string): void => {
    if (count <= MAX_IN_STATUS) return;
    const fault = `There are ${count} ${what}, and before Kueue ${firstWith("wideStatus")} a LocalQueue's status holds ${MAX_IN_STATUS}, so it can never be written.`;
    report.add(
      STATUS_TOO_LARGE,
      path,
      `${fault} ${wayOut}, or run a later Kueue and name it in a pool's kueueVersion or in --kueue-version.`,
    );
  };

  const groups = doc.body.spec?.resourceGroups;
  checkCount(flavorsIn(groups).length, "flavors", RESOURCE_GROUPS, "Split the queue");
  for (const { item, path } of placed(groups, RESOURCE_GROUPS)) {
    const { length } = itemsOf(item.coveredResources);
    checkCount(length, "resources for one flavor", [...path, "coveredResources"], "Split the group");
  }
}
