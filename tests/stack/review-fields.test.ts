/** Every field of the pinned CRDs is judged or known to be harmless, and a field that they lack is never safe. */
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { loadAll } from "js-yaml";
import { describe, expect, test } from "vitest";
import { ObjectSet } from "../../provider/kinds/set";
import { judgeOf } from "../../provider/review/judges";
import { resourceOfDoc } from "../../provider/review/resource";
import { otherCrds } from "../../tools/testbed/crds";
import { goProgram } from "../../tools/testbed/programs";
import { setOf } from "../support/objects";
import { reviewed, step } from "../support/previews";
import { UNKNOWN } from "../support/stack";

const FOLDERS = [await goProgram("karpenter"), await goProgram("kueue")];
const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const CRDS = [...FOLDERS.flatMap((folder) => filesIn(join(folder, "crds"))), ...otherCrds()]
  .flatMap((file) => loadAll(readFileSync(file, "utf8")))
  .filter((crd) => crd && crd.spec.names.kind !== "ServiceMonitor");
const VERSIONS = CRDS.flatMap(({ spec: { group, names, versions } }) =>
  versions.map(({ name, schema }) => ({
    apiVersion: `${group}/${name}`,
    kind: names.kind,
    schema: schema.openAPIV3Schema,
  })),
);

/** Of these, only some edits are safe. Of the other kinds, no edit to the spec is. */
const DETAILED =
  "NodePool EC2NodeClass ClusterQueue Cohort LocalQueue ResourceFlavor Topology WorkloadPriorityClass".split(" ");

/** The path of each leaf, and of each object that has named fields. */
function fieldsOf({ properties, items }, path = []) {
  if (items) return fieldsOf(items, [...path, 0]);
  if (!properties) return [{ path }];
  const own = Object.entries(properties).filter(
    ([name]) => path.length > 0 || !["apiVersion", "kind", "metadata", "status"].includes(name),
  );
  return [{ path, isObject: true }, ...own.flatMap(([name, child]) => fieldsOf(child, [...path, name]))];
}

/** Whether one of a judge's patterns is the field, or lies above it. */
function isListed(path, patterns = []) {
  return patterns.some((pattern) =>
    pattern.split(".").every((name, i) => i < path.length && (name === "*" || name === path[i])),
  );
}

function treeWith([first, ...rest], value) {
  if (first === undefined) return value;
  return first === 0 ? [treeWith(rest, value)] : { [first]: treeWith(rest, value) };
}

test("the CRDs are those of both controllers and of AWS", () =>
  expect(VERSIONS.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining([...DETAILED, "NodeClaim", "NodeOverlay", "AdmissionCheck"]),
  ));

describe.each(VERSIONS)("$kind under $apiVersion", ({ apiVersion, kind, schema }) => {
  const objectWith = (path, value) => ({ apiVersion, kind, metadata: { name: "a" }, ...treeWith(path, value) });
  const isSafe = (path, before, after) =>
    reviewed([step("update", objectWith(path, before), objectWith(path, after))]).level === "safe";
  const judge = judgeOf([resourceOfDoc(setOf([objectWith([], {})]).docs[0])], {
    before: new ObjectSet([]),
    after: new ObjectSet([]),
  });
  // A Workload's pods go deeper than anything that is told apart.
  const fields = fieldsOf(schema).filter(({ path }) => DETAILED.includes(kind) || path.length <= 4);
  const leaves = fields.filter(({ isObject }) => !isObject).map(({ path }) => path);
  const isJudged = (path) => isListed(path, judge.judged);
  const isHarmless = (path) => !isJudged(path) && isListed(path, judge.harmless);
  const named = (paths) => paths.map((path) => path.join("."));

  if (DETAILED.includes(kind))
    test("each field is judged or harmless", () =>
      expect(named(leaves.filter((path) => !isJudged(path) && !isHarmless(path)))).toEqual([]));

  test("each field that is not harmless is read", () => {
    const heeded = leaves.filter((path) => !isHarmless(path));
    expect(heeded).not.toEqual([]);
    expect(named(heeded.filter((path) => isSafe(path, undefined, UNKNOWN)))).toEqual([]);
  });

  test("a field of a later release is never safe", () => {
    const later = fields.filter(({ isObject }) => isObject).map(({ path }) => [...path, "later"]);
    expect(named(later.filter((path) => isSafe(path, "a", "b")))).toEqual([]);
  });
});
