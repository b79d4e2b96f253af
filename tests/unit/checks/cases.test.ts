/** The verdicts on manifests, against those that were recorded from the API server, Kueue's webhooks and Karpenter. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../tools/project";
import { checked, clusterQueue, kueueObject, nodePool } from "../../support/objects";
import { isSuspect, readLines } from "../../support/pools";
import { needReference } from "../../support/reference";

const cases = (name) => readLines(join(ROOT, "tests", "cases", name));
const errorsOf = (objects) => checked(objects).filter(({ severity }) => severity === "error");

test.each(cases("nodepools.jsonl"))("$id: $about", ({ about, spec, server, controller }) => {
  const objects = [{ ...nodePool("a"), spec }];
  expect(errorsOf(objects).length > 0).toBe(server === "reject" || controller === "reject");
  if (isSuspect(about)) expect(checked(objects)).not.toEqual([]);
});

test.each(cases("queues.jsonl"))("$id: $about", ({ object, server, webhook, slipsThrough = false }) => {
  expect(errorsOf([object]).length > 0).toBe(server === "reject" || webhook === "reject" || slipsThrough);
});

test("of real-world objects, exactly those have errors that the server refused", (context) => {
  for (const { objects, rejected = [] } of readLines(needReference(context, "cases/real-world.jsonl")))
    expect(errorsOf(objects).map(({ object }) => object)).toEqual(rejected.map(({ kind, name }) => `${kind}/${name}`));
});

test("every rule takes Kueue objects that have no spec, beside some that have one", () => {
  const bare = ["Cohort", "ClusterQueue", "LocalQueue", "ResourceFlavor"].map((kind) => kueueObject(kind, "bare"));
  const member = clusterQueue("member", { bare: { cpu: 1 } }, { cohortName: "bare" });
  const local = kueueObject("LocalQueue", "local", { clusterQueue: "bare" });
  expect(checked([...bare, member, local]).map(({ rule }) => rule)).toEqual([
    "no-namespace-selector",
    "local-queue-without-target",
  ]);
});
