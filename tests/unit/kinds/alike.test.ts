/** Queues that are alike share one check and one piece of YAML. None of that may show. */
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { writeYaml } from "../../../provider/cli/yaml";
import { checked, kueueObject, setOf } from "../../support/objects";
import { secret } from "../../support/rules";

function queue(name, quota, spec = {}) {
  const flavors = [{ name: "a", resources: [{ name: "cpu", nominalQuota: "4", ...quota }] }];
  const resourceGroups = [{ coveredResources: ["cpu"], flavors }];
  const inCohort = { cohortName: "all", preemption: { reclaimWithinCohort: "Any" } };
  return kueueObject("ClusterQueue", name, { namespaceSelector: {}, ...inCohort, resourceGroups, ...spec });
}

function rulesOn(...queues) {
  return checked(queues).map(({ object, rule }) => `${object.replace("ClusterQueue/", "")} ${rule}`);
}

test.each([
  ["quantity-syntax", { nominalQuota: "four" }],
  ["newer-field", { priority: 1 }],
  ["lending-above-quota", { lendingLimit: "5" }],
])("%s is told for each queue that has it, beside one that does not", (rule, quota) => {
  expect(rulesOn(queue("a", {}), queue("b", quota), queue("c", quota))).toEqual([`b ${rule}`, `c ${rule}`]);
});

test("a warning that one queue ignores is told for the next", () => {
  const [ignoring, hearing] = ["a", "b"].map((name) => queue(name, { nominalQuota: "1500u" }));
  ignoring.metadata.annotations = { "workpool/ignore": "quota-fraction" };
  expect(rulesOn(ignoring, hearing)).toEqual(["b quota-fraction"]);
});

test("quota that is sound in a cohort is checked again in a queue that has none", () => {
  const quota = { borrowingLimit: "1" };
  const alone = queue("b", quota, { cohortName: undefined, preemption: undefined });
  expect(rulesOn(queue("a", quota), alone)).toEqual(["b limit-needs-cohort"]);
});

test("equal quota is shared, but never between a secret and a plain value", () => {
  const { docs } = setOf([
    queue("a", {}),
    queue("b", { lendingLimit: undefined }),
    queue("c", { nominalQuota: secret("4") }),
  ]);
  const [first, second, third] = docs.map(({ body }) => body.spec.resourceGroups);
  expect(second).toBe(first);
  expect(third[0].flavors[0].resources[0].nominalQuota.secret).toBe(true);
});

test.each([
  ["unequal quota", queue("b", { nominalQuota: "5" })],
  ["a field after it", queue("b", {}, { stopPolicy: "Hold" })],
  ["a text in it that ends in empty lines", queue("b", { note: "a\n\n" }, { stopPolicy: "Hold" })],
  ["such a text ahead of it", { note: "a\n\n", ...queue("b", {}) }],
  ["a field of its name elsewhere", { ...queue("b", {}), status: { resourceGroups: [] } }],
])("the YAML of a queue with %s is the library's", (_, other) => {
  const queues = [queue("a", {}), other, other];
  const whole = queues.map((one) => dump(one, { quoteStyle: "double" }));
  expect(writeYaml(queues)).toBe(whole.join("---\n"));
});
