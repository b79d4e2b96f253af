/** Edits that were made in the cluster, and what an update does to them. */
import { expect, test } from "vitest";
import { node, reviewedLive, setup } from "../../support/live";
import { edited, step } from "../../support/previews";

const BEFORE = edited(setup(), ([pool]) => {
  pool.spec.limits = { cpu: "100" };
  pool.spec.disruption.budgets = [{ reasons: ["Empty"] }];
});
const quotaOf = (objects) => objects[2].spec.resourceGroups[0].flavors[0].resources[0];
const annotate = (objects) => objects.forEach(({ metadata }) => (metadata.annotations = { note: "new" }));

function verdict(hotfix, edit = annotate, before = BEFORE) {
  const { changes } = reviewedLive(before, edited(before, edit), node("n"), { cluster: edited(BEFORE, hotfix) });
  const risky = changes.filter(({ level }) => level !== "safe");
  return risky.map(({ reason }) => reason).join("\n");
}

test.each([
  ['"limits.cpu" goes from "200" to "100"', ([pool]) => (pool.spec.limits.cpu = "200")],
  ['"limits.cpu" goes from unset to "100"', ([pool]) => delete pool.spec.limits],
  ['"disruption.budgets" goes from', ([pool]) => pool.spec.disruption.budgets.push({ nodes: "0" })],
  ['nominalQuota" goes from "77"', (objects) => (quotaOf(objects).nominalQuota = "77")],
  ['borrowingLimit" goes from "1" to unset', (objects) => (quotaOf(objects).borrowingLimit = "1")],
  ['"stopPolicy" goes from "Hold" to "None"', (objects) => (objects[2].spec.stopPolicy = "Hold")],
  ['"limits.memory" goes from "1Ti" to unset', ([pool]) => (pool.spec.limits.memory = "1Ti")],
])("an update of the same object names a hotfix: %s", (words, hotfix) => {
  expect(verdict(hotfix)).toContain("undoes an edit that was made in the cluster");
  expect(verdict(hotfix)).toContain(words);
});

test("a field that the update starts to set collides with a hotfix, but not with the server's default", () => {
  const live = (stopPolicy) => (objects) => (objects[2].spec.stopPolicy = stopPolicy);
  expect(verdict(live("Hold"), live("None"))).toContain('"stopPolicy" goes from "Hold" to "None"');
  expect(verdict(live("None"), live("Hold"))).not.toContain("in the cluster");
});

test.each([
  ["a controller has added an annotation", ([pool]) => (pool.metadata.annotations = { hash: "1" }), annotate],
  ["the update leaves the object alone", ([pool]) => (pool.spec.limits.cpu = "200"), (all) => annotate(all.slice(1))],
  ["the update writes the same value", ...Array(2).fill(([pool]) => (pool.spec.limits.cpu = "200"))],
  ["the server has only spelt it otherwise", ([pool]) => (pool.spec.limits.cpu = "100000m"), annotate],
  ["the server has filled in a default", ([pool]) => (pool.spec.disruption.budgets[0].nodes = "10%"), annotate],
])("nothing is said if %s", (_, hotfix, edit) => expect(verdict(hotfix, edit)).toBe(""));

test("nothing is said of a field that the resource ignores", () => {
  const [pool] = BEFORE;
  const steps = [step("update", pool, edited([pool], annotate)[0], { ignoreChanges: ["spec.limits"] })];
  const cluster = edited(BEFORE, ([{ spec }]) => (spec.limits.cpu = "200"));
  expect(reviewedLive(BEFORE, BEFORE, node("n"), { cluster, steps }).level).toBe("safe");
});

test("nothing is said of a queue that is written under v1beta1 and listed under v1beta2", () => {
  const old = edited(BEFORE, ([, , queue]) => {
    queue.apiVersion = "kueue.x-k8s.io/v1beta1";
    Object.assign(queue.spec, { cohort: "all", flavorFungibility: { whenCanPreempt: "Preempt" } });
  });
  const listed = (cohortName) => (objects) =>
    Object.assign(objects[2].spec, { cohortName, flavorFungibility: { whenCanPreempt: "MayStopSearch" } });
  expect(verdict(listed("all"), annotate, old)).toBe("");
  expect(verdict(listed("other"), annotate, old)).toContain('"cohortName" goes from "other" to "all"');
});
