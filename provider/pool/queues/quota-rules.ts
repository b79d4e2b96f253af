/** Rules on the flavors' quota. */
import { entry } from "../../core/data";
import { errorRule, warningRule } from "../../core/findings";
import { entriesOf, isUnknown, peek, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { series } from "../../core/words";
import { MAX_IN_STATUS, NODES_QUOTA } from "../../kinds/kueue/amounts";
import { firstWith } from "../../kinds/kueue/releases";
import { QUEUE_TOO_LARGE } from "../../rules/queue-too-large";
import { LABEL_KEY, labelKeyProblem } from "../../units/names";
import { hasNodePool, type PoolFlavor } from "../nodes/flavors";
import { checkAmount, checkOverflow } from "./amount-rules";
import { hasHeadroom } from "./arithmetic";
import { checkGroups } from "./groups";
import { checkGuarantees } from "./guarantee-rules";
import { coveredResources, type Cell, type QuotaTable } from "./quota-table";
import { mayLack } from "./release";
import type { Queues } from "./teams";

export const STATIC = errorRule(
  "static-needs-quota",
  "A flavor with `replicas` or `existingNodes` has no limits to derive quota from. Give it `quota` or, with `replicas`, `quotaFrom: nodes`; or set `queue.enabled` to false.",
);
export const NO_HEADROOM = warningRule(
  "no-headroom",
  "Nodes reserve some cpu and memory, so with no headroom the last admitted jobs never get a node. Raise `queue.headroomPercent`.",
);
export const NO_LENDER = warningRule(
  "external-without-cohort",
  "The pool has an `external` flavor but no cohort. A queue can use such a flavor beyond its `quota` only by borrowing. Set `queue.cohort` to that of the flavor's owner.",
);

export const MAX_CELLS = 100_000;
const MAX_IN_GROUP = 64;

/** The input that says which resources the flavor's group covers. */
function coverageInput({ queue }: Queues, flavor: PoolFlavor): Path {
  const isListed = flavor.resourceGroup === undefined && queue.coveredResources !== undefined;
  if (isListed) return ["queue", "coveredResources"];
  return flavor.at(hasNodePool(flavor) ? "limits" : "quota");
}

/** Whether the table is small enough to work out. */
export function checkSize(queues: Queues, ignoreWarnings: string[] = []): boolean {
  const { flavors, teams, queue, kueueVersion, report } = queues;
  let fits = true;
  const refuse = (path: Path, message: string): void => {
    report.add(QUEUE_TOO_LARGE, path, message);
    fits = false;
  };

  const isNewKueue = !mayLack(kueueVersion, "wideStatus") || ignoreWarnings.includes(QUEUE_TOO_LARGE.id);
  const most = isNewKueue ? MAX_IN_GROUP : MAX_IN_STATUS;
  const later = isNewKueue
    ? ""
    : ` From Kueue ${firstWith("wideStatus")} on it holds ${MAX_IN_GROUP}: to use that, name such a release in kueueVersion.`;
  if (flavors.length > most) {
    const message = `There are ${flavors.length} flavors, and a LocalQueue's status holds ${most}. Split the pool, or set queue.enabled to false.${later}`;
    refuse(["flavors"], message);
  }

  const counts = flavors.map(({ resourceGroup }) => coveredResources(queues, resourceGroup).length);
  const resources = Math.max(...counts);
  if (resources > most) {
    const message = `The flavors cover ${resources} resources, and a LocalQueue's status holds ${most}. Remove some.${later}`;
    refuse(coverageInput(queues, flavors[counts.indexOf(resources)]), message);
  }

  const clusterQueues = queue.sharing === "guaranteed" ? teams.length : 1;
  const cells = clusterQueues * counts.reduce((all, count) => all + count);
  if (cells > MAX_CELLS)
    refuse(["teams"], `Teams × flavors × resources is ${cells}, and the most is ${MAX_CELLS}. Split the pool.`);
  return fits;
}

/** A flavor with a fixed set of nodes has no limits, so its quota has to come from somewhere else. */
function checkStatic({ report }: Queues, flavor: PoolFlavor): void {
  if (flavor.quota !== undefined || flavor.quotaFrom === "nodes" || flavor.retired) return;
  if (flavor.replicas !== undefined) {
    const message =
      "A flavor with replicas has no limits to derive quota from. Set quotaFrom to nodes, give it quota, or set queue.enabled to false.";
    report.add(STATIC, flavor.at("replicas"), message);
  }
  if (flavor.existingNodes !== undefined) {
    const message =
      "A flavor with existingNodes has no limits to derive quota from. Give it quota, or set queue.enabled to false.";
    report.add(STATIC, flavor.at("existingNodes"), message);
  }
}

/** Whether the flavor's quota of the resource is known to come from its limit. */
function followsLimit({ queue }: Queues, flavor: PoolFlavor, resource: string): boolean {
  const mayHaveQuota = isUnknown(flavor.quota) || entry(peek(flavor.quota), resource) !== undefined;
  const isCovered = resource !== "nodes" && (queue.coveredResources?.includes(resource) ?? true);
  return isCovered && !mayHaveQuota && flavor.quotaFrom !== "nodes";
}

function checkAmounts(queues: Queues, flavor: PoolFlavor): void {
  const { queue, report } = queues;
  for (const [resource, limit] of entriesOf<Val<string>>(flavor.limits)) {
    const path = flavor.at("limits", resource);
    const problem = labelKeyProblem(resource);
    if (problem) report.add(LABEL_KEY, path, problem);
    if (!followsLimit(queues, flavor, resource)) continue;

    checkOverflow(queues, limit, resource, path);
    report.check(queue.headroomPercent, (percent) => {
      if (percent === 0 && hasHeadroom(resource)) report.add(NO_HEADROOM, ["queue", "headroomPercent"]);
    });
  }

  for (const [resource, quota] of entriesOf<Val<string>>(flavor.quota)) {
    const path = flavor.at("quota", resource);
    if (resource === "nodes") report.add(NODES_QUOTA, path);
    checkAmount(queues, quota, resource, path);
  }
}

/** Nearly every job asks for cpu and memory, and each is charged its `pods`. */
function checkLender({ queue, report }: Queues, row: Cell[]): void {
  const [{ flavor }] = row;
  // A cohort with no Cohort of the pool's own may have other members.
  if (!flavor.external || flavor.retired || queue.cohort !== undefined || !queue.createCohort) return;

  const lacking = row.filter(({ total }) => peek(total) === 0n);
  const needed =
    lacking.length === row.length
      ? lacking
      : lacking.filter(({ resource }) => ["cpu", "memory", "pods"].includes(resource));
  if (needed.length === 0) return;

  report.check(
    needed.map(({ total }) => total),
    () => {
      const message = `The pool has no ${series(needed.map(({ resource }) => resource))} of this flavor, and is in no cohort to borrow from, so jobs cannot use it. Set queue.cohort to that of the flavor's owner.`;
      report.add(NO_LENDER, flavor.at("external"), message);
    },
  );
}

/** `table` is undefined while it is unknown. */
export function checkQuota(queues: Queues, table: QuotaTable | undefined): void {
  const { flavors, queue } = queues;
  for (const flavor of flavors) {
    checkStatic(queues, flavor);
    checkAmounts(queues, flavor);
  }
  if (!table) return;

  checkGroups(queues, table);
  for (const row of table.rows) checkLender(queues, row);
  if (queue.sharing === "guaranteed") checkGuarantees(queues, table);
}
