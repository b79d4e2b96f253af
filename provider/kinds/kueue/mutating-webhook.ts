/**
 * What Kueue's mutating webhook makes of a new ClusterQueue, before the API server validates it. To add its finalizer,
 * it reads the object into Go's types and writes it out again (kubernetes-sigs/kueue: pkg/webhooks/clusterqueue_webhook.go,
 * `Default`). Only the rewrites that keep the meaning are followed. Where Go makes up a 0 or an empty name, the error stays.
 */
import { compact, dig, isFields, listAt, setEntry, type Fields } from "../../core/data";
import { warningRule, type Report } from "../../core/findings";
import type { Path } from "../../core/path";
import { quote } from "../../core/words";
import { INT64, parseQuantity } from "../../units/quantity";
import { isOld } from "./common";
import { AMOUNTS, RESOURCE_GROUPS } from "./resource-groups";

export const ONLY_WHEN_NEW = warningRule(
  "taken-only-when-new",
  "Only a new ClusterQueue takes this value. Kueue corrects it at creation, but the API server refuses it in every later update. Write a quantity with a fraction in quotes, and leave out a field that is empty.",
);

const FINALIZER = "kueue.x-k8s.io/resource-in-use";

/** Under v1beta1 the object is converted on its way to the webhook, which leaves these out if they are empty. */
const OMITTED_IF_EMPTY: Path[] = [
  ["spec", "cohort"],
  ["spec", "queueingStrategy"],
  ["spec", "flavorFungibility", "whenCanBorrow"],
  ["spec", "flavorFungibility", "whenCanPreempt"],
  ["spec", "preemption", "reclaimWithinCohort"],
  ["spec", "preemption", "withinClusterQueue"],
  ["spec", "preemption", "borrowWithinCohort", "policy"],
];

interface Rewrite {
  path: Path;
  /** Absent if the field is removed. */
  value?: string;
}

/** The text of a quantity that Go reads and the CRD refuses. */
function respelt(written: unknown): string | undefined {
  const isOddNumber = typeof written === "number" && !(Number.isInteger(written) && written <= INT64);
  const isPadded = typeof written === "string" && (written.startsWith(" ") || written.endsWith(" "));
  if (!isOddNumber && !isPadded) return undefined;

  const text = `${written}`.replace(/^ +| +$/g, "");
  return parseQuantity(text) === undefined ? undefined : text;
}

function respeltWeight(manifest: Fields): Rewrite[] {
  const path = ["spec", "fairSharing", "weight"];
  const value = respelt(dig(manifest, ...path));
  return value === undefined ? [] : [{ path, value }];
}

/** A cluster has thousands of quotas, so a path is made only for one that is rewritten. */
function respeltQuotas(manifest: Fields): Rewrite[] {
  const rewrites: Rewrite[] = [];
  listAt(manifest, ...RESOURCE_GROUPS).forEach((group, i) => {
    listAt(group, "flavors").forEach((flavor, j) => {
      listAt(flavor, "resources").forEach((quota, k) => {
        if (!isFields(quota)) return;
        for (const field of AMOUNTS) {
          const value = respelt(quota[field]);
          if (value === undefined) continue;
          rewrites.push({ path: [...RESOURCE_GROUPS, i, "flavors", j, "resources", k, field], value });
        }
      });
    });
  });
  return rewrites;
}

function omittedFields(manifest: Fields): Rewrite[] {
  return OMITTED_IF_EMPTY.filter((path) => dig(manifest, ...path) === "").map((path) => ({ path }));
}

export function mutateClusterQueue(manifest: Fields, version: string, report: Report): Fields {
  // With nothing to add, the webhook leaves the object as it is.
  if (listAt(manifest, "metadata", "finalizers").includes(FINALIZER)) return manifest;

  const omitted = isOld(version) ? omittedFields(manifest) : [];
  const rewrites = [...respeltWeight(manifest), ...respeltQuotas(manifest), ...omitted];
  if (rewrites.length === 0) return manifest;

  const mutated = compact(manifest);
  for (const { path, value } of rewrites) {
    setEntry(dig(mutated, ...path.slice(0, -1)) as Fields, `${path.at(-1)}`, value);
    const wayOut = value === undefined ? "Remove the empty field." : `Write ${quote(value)}, with the quotes.`;
    report.add(
      ONLY_WHEN_NEW,
      path,
      `Kueue corrects this when the ClusterQueue is created, but the API server refuses it in every later update. ${wayOut}`,
    );
  }
  return mutated;
}
