/** The quota of a ClusterQueue or a Cohort (kubernetes-sigs/kueue: pkg/webhooks/clusterqueue_webhook.go, `validateResourceGroups`). */
import { remembered } from "../../core/data";
import { Report, errorRule } from "../../core/findings";
import { isSet, isUnknown, itemsOf, peek, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { list, noted, text, type Parsed } from "../../core/schema";
import { quote } from "../../core/words";
import { labelKey, subdomain } from "../../units/names";
import { nonNegativeQuantity } from "../../units/quantity";
import { fields, needed, orInteger, type Body } from "../fields";
import { placed, forEachRepeat, type Placed } from "../lists";
import { NODES_QUOTA, checkWhole } from "./amounts";

export const GROUPS = errorRule(
  "resource-groups",
  "The queue's resource groups are not consistent. Each flavor of a resource group lists exactly the group's `coveredResources`, in their order, and a flavor or a resource stands in one group only. Correct the lists.",
);
export const NEEDS_COHORT = errorRule(
  "limit-needs-cohort",
  "A borrowing or lending limit needs a cohort. That is a ClusterQueue's cohort, or a Cohort's parent. Name one, or remove the limit.",
);

const units = orInteger(nonNegativeQuantity);
const resourceQuota = fields({
  name: needed(text()),
  nominalQuota: needed(units),
  borrowingLimit: units,
  lendingLimit: units,
});
const flavorQuota = fields({ name: needed(subdomain), resources: needed(list(resourceQuota, 1, 64)) });
const group = fields({ coveredResources: needed(list(labelKey, 1, 64)), flavors: needed(list(flavorQuota, 1, 64)) });

export const resourceGroups = noted(list(group, 0, 16), { isOftenAlike: true });

export type WrittenGroup = Parsed<typeof group>;
export type ResourceQuota = Parsed<typeof resourceQuota>;
type Groups = Body<WrittenGroup[]> | undefined;

export const RESOURCE_GROUPS: Path = ["spec", "resourceGroups"];
export const AMOUNTS = ["nominalQuota", "borrowingLimit", "lendingLimit"] as const;

/** One resource of one flavor. */
export interface WrittenQuota extends Body<ResourceQuota> {
  flavor: Val<string>;
  path: Path;
}

export function flavorsIn(groups: Groups): Placed<Body<Parsed<typeof flavorQuota>>>[] {
  return placed(groups, RESOURCE_GROUPS).flatMap(({ item, path }) => placed(item.flavors, [...path, "flavors"]));
}

export function coveredIn(groups: Groups): Placed<Val<string>>[] {
  return placed(groups, RESOURCE_GROUPS).flatMap(({ item, path }) =>
    placed(item.coveredResources, [...path, "coveredResources"]),
  );
}

/** Many rules go through the quotas of each queue. */
const known = new WeakMap<object, readonly WrittenQuota[]>();

export function quotasIn(groups: Groups): readonly WrittenQuota[] {
  return remembered(known, groups ?? [], () =>
    flavorsIn(groups).flatMap(({ item: flavor, path }) =>
      itemsOf(flavor.resources).map((quota, i) =>
        Object.assign({}, quota, { flavor: flavor.name, path: [...path, "resources", i] }),
      ),
    ),
  );
}

/** Whether `quotasIn` can tell every flavor and resource that the groups hold. */
export function isListed(groups: Groups): boolean {
  const flavors = flavorsIn(groups).map(({ item }) => item);
  const lists = [groups, ...itemsOf(groups).map((item) => item.flavors), ...flavors.map((flavor) => flavor.resources)];
  const hasNames = (flavor: (typeof flavors)[number]): boolean =>
    !isUnknown(flavor.name) && !itemsOf(flavor.resources).some(({ name }) => isUnknown(name));
  return !lists.some(isUnknown) && flavors.every(hasNames);
}

function checkOnce(names: Placed<Val<string>>[], report: Report): void {
  const written = names.map(({ item }) => item);
  forEachRepeat(written, report, (name, i, first) => {
    const message = `${quote(name)} is at ${report.nameOf(names[first].path)} too, and may stand only once. Remove one.`;
    report.add(GROUPS, names[i].path, message);
  });
}

function orderProblem(covered: string[], listed: string[]): string | undefined {
  if (covered.length === listed.length && covered.every((name, i) => name === listed[i])) return undefined;

  const missing = covered.find((name) => !listed.includes(name));
  if (missing)
    return `The group covers ${quote(missing)}, and this flavor does not list it. Add it, with a nominalQuota of 0 if the flavor has none.`;

  const extra = listed.find((name) => !covered.includes(name));
  if (extra) return `The group does not cover ${quote(extra)}. Add it to coveredResources, or remove it here.`;

  return `A flavor lists each of the group's coveredResources once, in their order: ${quote(covered)}. List them so.`;
}

function checkOrder({ item: group, path }: Placed<Body<WrittenGroup>>, report: Report): void {
  itemsOf(group.flavors).forEach(({ resources }, i) => {
    if (isUnknown(resources)) return;
    report.check([group.coveredResources, itemsOf(resources).map(({ name }) => name)], ([covered, listed]) => {
      const problem = orderProblem(covered, listed);
      if (problem) report.add(GROUPS, [...path, "flavors", i, "resources"], problem);
    });
  });
}

/** `parentField` names the cohort, in the message on a limit that has none. */
export function checkResourceGroups(
  groups: Groups,
  parent: Val<string> | undefined,
  parentField: string,
  report: Report,
): void {
  const covered = coveredIn(groups);
  checkOnce(covered, report);
  checkOnce(
    flavorsIn(groups).map(({ item, path }) => ({ item: item.name, path: [...path, "name"] })),
    report,
  );

  for (const { item, path } of covered) {
    if (peek(item) === "nodes")
      report.add(
        NODES_QUOTA,
        path,
        "No pod asks for nodes, so this quota bounds nothing. Limit nodes on the NodePool instead.",
      );
  }
  for (const group of placed(groups, RESOURCE_GROUPS)) checkOrder(group, report);

  for (const quota of quotasIn(groups)) {
    const resource = peek(quota.name);
    for (const field of AMOUNTS) {
      const value = quota[field];
      if (!isSet(value)) continue;
      if (resource !== undefined) checkWhole(report, value, resource, [...quota.path, field]);
      if (field !== "nominalQuota" && parent === undefined)
        report.add(
          NEEDS_COHORT,
          [...quota.path, field],
          `Without ${parentField} there is nobody to borrow from or lend to. Set it, or remove the limit.`,
        );
    }
  }
}
