/** Members of a cohort that have nothing to lend each other. */
import { someOf } from "../clouds/wording";
import { Report, warningRule } from "../core/findings";
import { isUnknown } from "../core/held";
import { quote } from "../core/words";
import { Flavor } from "../model/flavor";
import { ClusterQueue, QuotaHolder } from "../model/queues";
import type { SnapshotRule } from "./rule";

export const COHORT_SHARES_NOTHING: SnapshotRule = {
  ...warningRule(
    "cohort-shares-nothing",
    "The member has no flavor in common with its cohort. A queue borrows only flavors that it lists. List the lender's flavor in the borrower, with quota 0 (in a pool, as an `external` flavor), or leave the cohort.",
  ),
  check(snapshot, report) {
    const { holders, roots } = snapshot;
    const isWhole = holders.every((holder) => !isUnknown(holder.writtenParent) && holder.isListed);
    const cohorts = roots.filter(({ children }) => children.length > 0);
    if (isWhole) report.each(cohorts, (root) => checkTree(root, report));
  },
};

/** The field that names the holder's cohort, under its API version. */
function parentField(holder: QuotaHolder): string {
  if (!(holder instanceof ClusterQueue)) return "parentName";
  return holder.doc.body.spec?.cohort === undefined ? "cohortName" : "cohort";
}

/** How often each flavor is listed by the holder and all below it. */
function listedUnder(top: QuotaHolder): Map<Flavor, number> {
  const counts = new Map<Flavor, number>();
  for (const { flavors } of top.members.flatMap(({ resourceGroups }) => resourceGroups)) {
    for (const flavor of flavors) counts.set(flavor, (counts.get(flavor) ?? 0) + 1);
  }
  return counts;
}

/** Whether nobody else in the tree lists any of its flavors, although there are others. */
function keepsToItself(holder: QuotaHolder, inTree: Map<Flavor, number>): boolean {
  const own = listedUnder(holder);
  const isOnlyLister = [...own].every(([flavor, count]) => inTree.get(flavor) === count);
  return own.size > 0 && own.size < inTree.size && isOnlyLister;
}

function namesText(flavors: Flavor[]): string {
  return someOf(flavors.map(({ name }) => quote(name)));
}

function warn(loner: QuotaHolder, inTree: Map<Flavor, number>, report: Report): void {
  const { doc, parentName } = loner;
  if (!doc) return;

  const own = [...listedUnder(loner).keys()];
  const rest = [...inTree.keys()].filter((flavor) => !own.includes(flavor));
  const field = parentField(loner);
  const fault = `${doc.label} has only ${namesText(own)}, and the rest of the cohort ${quote(parentName)} only ${namesText(rest)}. A queue borrows only flavors that it lists, so they lend each other nothing.`;
  report.about(doc).add(COHORT_SHARES_NOTHING, ["spec", field], {
    input: `${fault} Give the pool that is to borrow a flavor with external: true and the lender's resourceFlavorName, or remove cohort.`,
    manifest: `${fault} List the lender's flavor in the queue that is to borrow, with a nominalQuota of 0, or remove ${field}.`,
  });
}

function checkCohort(cohort: QuotaHolder, inTree: Map<Flavor, number>, report: Report): void {
  // One finding tells of the cohort, however many keep to themselves.
  const loner = cohort.children.findLast((child) => keepsToItself(child, inTree));
  if (loner) report.attempt(() => warn(loner, inTree, report));

  const inner = cohort.children.filter((child) => child.children.length > 0 && child !== loner);
  for (const child of inner) checkCohort(child, inTree, report);
}

function checkTree(root: QuotaHolder, report: Report): void {
  const inTree = listedUnder(root);
  // A flavor of which nobody has quota is borrowed from a member that is not given.
  const lacksLender = [...inTree.keys()].some(({ isIdle, isRetired }) => isIdle && !isRetired);
  if (!lacksLender) checkCohort(root, inTree, report);
}
