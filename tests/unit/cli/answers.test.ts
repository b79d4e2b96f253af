/** `quota` and `schedule` on sources that are no pool's inputs. */
import { expect, test } from "vitest";
import { clusterQueue, flavorOn, groupOf, kueueObject, nodePool } from "../../support/objects";
import { planned, workpool } from "../../support/pools";
import { previewOf, stackOf, step } from "../../support/previews";
import { yamlOf } from "../../support/sources";

const answer = async (command, input, ...flags) =>
  JSON.parse((await workpool([command, "-", "--json", ...flags], input)).stdout);
const POOL = {
  name: "p",
  limits: { cpu: "100" },
  queue: { sharing: "guaranteed" },
  teams: [
    { name: "a", share: 50, lendingLimit: { default: { cpu: "5" } } },
    { name: "b", share: 20 },
  ],
  disruption: { expireAfter: "Never", freezes: [{ days: ["mon"], start: "08:00", end: "10:00" }] },
};
const { manifests } = await planned(POOL);
const program = (properties) => ({
  name: "x",
  runtime: "yaml",
  resources: { p: { type: "workpool:index:WorkPool", properties } },
});

test.each([
  ["a program", program(POOL)],
  ["its manifests", yamlOf(manifests)],
  ["a preview", previewOf(manifests.map((object) => step("create", undefined, object)))],
  ["a stack export", stackOf(manifests)],
])("%s gives the figures and the week of the pool itself", async (_, input) => {
  const figures = async (source) =>
    (await answer("quota", source)).quota
      .filter(({ resource }) => resource === "cpu")
      .map(({ limit, headroom, quota, rest, queues }) => [
        limit,
        headroom,
        quota,
        rest,
        ...queues.map(({ guarantee, mayBorrow }) => [guarantee, mayBorrow]),
      ]);
  expect(await figures(input)).toEqual([["100", "10", "90", "27", ["45", "45"], ["18", "32"]]]);
  const { nodePools } = await answer("schedule", input);
  expect(nodePools[0].weeks[0].days.mon.slice(7, 11)).toEqual(["10%", ".", ".", "10%"]);
  expect(nodePools).toEqual((await answer("schedule", POOL)).nodePools);
});

const queue = (name, cohortName, cpu) => clusterQueue(name, { a: { cpu } }, { cohortName });
const cohort = (name, parentName, cpu) =>
  kueueObject("Cohort", name, { parentName, resourceGroups: [groupOf({ a: { cpu } })] });

test("in a tree of cohorts, the limits of every level bound what a queue may borrow", async () => {
  const objects = [
    cohort("org", undefined, 100),
    cohort("research", "org", { nominalQuota: 10, borrowingLimit: 30, lendingLimit: 4 }),
    queue("vision", "research", { nominalQuota: 8, lendingLimit: 3 }),
    queue("speech", "research", 2),
    queue("web", "org", 1),
    queue("batch", "org", { nominalQuota: 0, borrowingLimit: 7 }),
    queue("alone", undefined, 5),
  ];
  const { quota } = await answer("quota", yamlOf(objects));
  expect(
    quota.map(({ cohort, quota, rest, queues }) => [
      cohort,
      quota,
      rest,
      Object.fromEntries(queues.map(({ clusterQueue, mayBorrow }) => [clusterQueue, mayBorrow])),
    ]),
  ).toEqual([
    ["org", "121", "110", { vision: "42", speech: "43", web: "104", batch: "7" }],
    [null, "5", "0", { alone: "0" }],
  ]);
  expect((await workpool(["quota", "-"], yamlOf(objects))).stdout).toMatch(/^Cohort org\n[^]*\nClusterQueue alone\n/);
});

test("a value that the program computes is unknown, and is never taken for none", async () => {
  const open = program({ name: "p", limits: { cpu: "${cpus}" }, disruption: { budgets: [{ nodes: "${pace}" }] } });
  expect((await answer("quota", open)).quota.find(({ resource }) => resource === "cpu")).toMatchObject({
    limit: "unknown",
    quota: "unknown",
  });
  expect((await answer("schedule", open)).nodePools).toMatchObject([{ name: "p", weeks: null }]);
});

test("a NodePool with no budgets has Karpenter's 10%, and a budget by date has its next run", async () => {
  const dated = { nodes: "0", schedule: "0 0 1 1 *", duration: "24h" };
  const objects = [
    nodePool("a"),
    nodePool("b", { disruption: { consolidateAfter: "1m", budgets: [{ nodes: "2" }, dated] } }),
  ];
  const [a, b] = (await answer("schedule", yamlOf(objects))).nodePools;
  expect([a, b].map(({ weeks }) => [...new Set(Object.values(weeks[0].days).flat())])).toEqual([["10%"], ["2"]]);
  expect(b.dated).toMatchObject([
    { ...dated, start: expect.stringContaining("-01-01T00:00"), end: expect.stringContaining("-01-02T00:00") },
  ]);
});

test.each([
  ["quota", "quota", "no quota"],
  ["schedule", "nodePools", "no NodePool"],
])(
  "%s answers nothing from objects with errors, and says when it has nothing to show",
  async (command, field, words) => {
    const broken = yamlOf([nodePool("a", { weight: 101 }), queue("q", undefined, 1)]);
    expect(await workpool([command, "-"], broken)).toMatchObject({ code: 1, stdout: "" });
    expect(await answer(command, broken)).toMatchObject({ [field]: [], findings: [{ severity: "error" }] });
    expect(await workpool([command, "-"], flavorOn("a"))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(words),
    });
  },
);

test("flavors on one NodePool share its headroom", async () => {
  const twin = { ...flavorOn("a"), metadata: { name: "b" } };
  const objects = [
    nodePool("a", { limits: { cpu: 50 } }),
    flavorOn("a"),
    twin,
    clusterQueue("q", { a: { cpu: 20 }, b: { cpu: 25 } }),
  ];
  expect((await answer("quota", yamlOf(objects))).quota.map(({ headroom }) => headroom)).toEqual(["5", "5"]);
});

test("finite quotas that add up to a great deal are not taken for no limit", async () => {
  const teams = ["a", "b", "c"].map((name) => ({ name }));
  const { quota } = await answer("quota", { ...POOL, teams, limits: { "ephemeral-storage": "600Ti" } });
  const disk = quota.find(({ resource }) => resource === "ephemeral-storage");
  expect(disk.queues.map(({ mayBorrow }) => mayBorrow)).toEqual(["400Ti", "400Ti", "400Ti"]);
});

test("one team with no Cohort still has its guarantee", async () => {
  const inputs = { ...POOL, queue: { sharing: "guaranteed", createCohort: false }, teams: [{ name: "only" }] };
  expect((await workpool(["quota", "-"], inputs)).stdout).toMatch(/^default +only +90 /m);
});
