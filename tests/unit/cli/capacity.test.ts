import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { job } from "../../support/jobs";
import { KWOK, rendered, workpool } from "../../support/pools";
import { folderOf, yamlOf } from "../../support/sources";
import { CAPACITY, GPU, TYPE, term } from "../rules/inputs";

const folder = mkdtempSync(join(tmpdir(), "workpool-capacity-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const of = (types, rest) => ({
  name: "p",
  requirements: [term(TYPE, "In", types), term(CAPACITY, "In", ["on-demand"])],
  ...rest,
});
const answer = async (source, ...options) =>
  JSON.parse((await workpool(["capacity", "-", "--json", ...options], source)).stdout).nodePools;
const H100 = of(["p5.48xlarge"], { limits: { [GPU]: "130" }, quotaFrom: "nodes" });

test("one type has an exact ceiling, from a pool and from its manifests alike", async () => {
  const nodePools = await answer(H100);
  expect(nodePools).toMatchObject([
    {
      name: "p",
      maxHourlyCost: 880.64,
      instanceTypes: [
        { name: "p5.48xlarge", allocatable: { cpu: "191450m", [GPU]: "8" }, maxNodes: 16, hourlyPrice: 55.04 },
      ],
    },
  ]);
  expect(await answer(await rendered(H100))).toEqual(nodePools);
});

test("the text gives the largest pod, the most nodes, the ceiling and where the prices are from", async () => {
  const { stdout, code } = await workpool(["capacity", "-"], H100);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^p5\.48xlarge +8 nvidia.com\/gpu +191450m .* 16 +\$55\.04$/m);
  expect(stdout).toMatch(/^Largest pod: 191450m cpu, .* on p5\.48xlarge\.$/m);
  expect(stdout).toContain("$880.64 an hour, or $642,867.20 a month");
  expect(stdout).toMatch(/us-east-1 on \d{4}-\d\d-\d\d/);
});

test("a long table is cut, and the JSON is not", async () => {
  const pool = { name: "p", limits: { cpu: "1000" } };
  expect((await workpool(["capacity", "-"], pool)).stdout.split("\n").length).toBeLessThan(20);
  expect((await answer(pool))[0].instanceTypes).toHaveLength(1425);
});

test.each([
  ["no limit", of(["m5.large"]), { maxNodes: null, hourlyPrice: 0.096 }],
  ["no price", of(["p5e.48xlarge"], { limits: { nodes: "2" } }), { maxNodes: 2, hourlyPrice: null }],
])("with %s, the ceiling is null", async (_, pool, type) => {
  expect(await answer(pool)).toMatchObject([{ maxHourlyCost: null, instanceTypes: [type] }]);
});

test("a pool that is above its maxHourlyCost is still shown", async () => {
  const { code, stdout, stderr } = await workpool(["capacity", "-"], { ...H100, maxHourlyCost: 1 });
  expect([code, stdout, stderr]).toEqual([
    1,
    expect.stringContaining("$880.64"),
    expect.stringContaining("cost-above-ceiling"),
  ]);
});

describe("--instance-types", () => {
  const LIST = "- {name: big, capacity: {cpu: 8, memory: 30Gi}, hourlyPrice: 2}\n";
  const pool = { name: "p", nodeClass: KWOK, limits: { cpu: "20" } };

  test("without it, another cloud is unknown and draws no warning", async () => {
    const { stdout, stderr } = await workpool(["capacity", "-"], await rendered(pool));
    expect([stdout, stderr]).toEqual([expect.stringContaining("unknown"), ""]);
    expect(await answer(pool)).toMatchObject([{ maxHourlyCost: null, instanceTypes: [] }]);
  });

  test.each([
    ["a list", LIST],
    ["a pool", `name: other\ninstanceTypes:\n${LIST}`],
    ["a list saved on Windows", `\uFEFF${LIST.replace("\n", "\r\n")}`],
  ])("takes %s", async (name, text) => {
    expect(await answer(await rendered(pool), "--instance-types", saved(name, text))).toMatchObject([
      { maxHourlyCost: 4, instanceTypes: [{ name: "big", maxNodes: 2 }] },
    ]);
  });

  test.each([
    "simulate pool.yaml --jobs history.csv --against pool.yaml",
    "review pool.yaml pool.yaml",
    "explain pool.yaml --job job.yaml --live saved.yaml",
    "usage --live saved.yaml saved.yaml",
  ])("may be standard input where several sources need it: %s", async (line) => {
    const workload = {
      apiVersion: "kueue.x-k8s.io/v1beta2",
      kind: "Workload",
      metadata: { name: "w", namespace: "default", creationTimestamp: "2027-03-01T00:00:00Z" },
      spec: { queueName: "p", podSets: [{ name: "main", count: 1, template: job({ cpu: "1" }).spec.template }] },
    };
    const cwd = folderOf({
      "pool.yaml": yamlOf([pool]),
      "job.yaml": yamlOf([job({ cpu: "1" })]),
      "saved.yaml": yamlOf([{ apiVersion: "v1", kind: "List", items: [...(await rendered(pool)), workload] }]),
      "history.csv": "name,namespace,queue,submit,duration,cpu\nw,default,p,0,60,1\n",
      "types.yaml": LIST,
    });
    const call = (file) => workpool([...line.split(" "), "--instance-types", file], LIST, { cwd });

    const [piped, ofFile] = await Promise.all([call("-"), call("types.yaml")]);
    expect(ofFile.code).not.toBe(2);
    expect([piped.code, piped.stdout]).toEqual([ofFile.code, ofFile.stdout]);
  });

  test("feeds the rules of check", async () => {
    const { stdout } = await workpool(["check", "-", "--instance-types", saved("types.yaml", LIST)], pool);
    expect(stdout).toContain("[quota-above-nodes]");
  });

  test("yields to the pool's own entry", async () => {
    const instanceTypes = [{ name: "big", capacity: { cpu: "10", memory: "30Gi" }, hourlyPrice: 5 }];
    const [{ maxHourlyCost }] = await answer({ ...pool, instanceTypes }, "--instance-types", saved("types.yaml", LIST));
    expect(maxHourlyCost).toBe(10);
  });

  test.each([
    ["", "takes one list"],
    ["name: big\n", "takes one list"],
    ["- name: m5.large\n  hourlyPrise: 2\n", /bad\.yaml:2:3: .*hourlyPrice/],
    ["- name: big\n", "instance-type-incomplete"],
  ])("refuses %j", async (text, says) => {
    const { code, stderr } = await workpool(["capacity", "-", "--instance-types", saved("bad.yaml", text)], pool);
    expect([code, stderr]).toEqual([2, expect.stringMatching(says)]);
  });
});

test.each([
  ["gpu-manufacturer", "In", ["nvidia"], true],
  ["gpu-manufacturer", "In", ["amd"], false],
  ["gpu-count", "Gt", ["8"], false],
  ["gpu-name", "In", ["h100"], true],
  ["memory", "Gt", ["1000"], true],
  ["accelerator-name", "Exists", undefined, false],
])("a type of one's own, under %s %s %s, may be bought: %s", async (key, operator, values, isBought) => {
  const instanceTypes = [{ name: "p9.large", capacity: { cpu: "8", memory: "30Gi", [GPU]: "8" }, hourlyPrice: 140 }];
  const pool = of(["p9.large"], { instanceTypes, limits: { nodes: "2" } });
  pool.requirements.push(term(`karpenter.k8s.aws/instance-${key}`, operator, values));
  expect((await answer(pool))[0].maxHourlyCost).toBe(isBought ? 280 : null);
});

test("a limit on what the node class decides proves nothing while the class is not given", async () => {
  const { findings, nodePools } = JSON.parse(
    (
      await workpool(
        ["capacity", "-", "--json"],
        of(["p5.48xlarge"], { limits: { [GPU]: "32", "vpc.amazonaws.com/efa": "16" } }),
      )
    ).stdout,
  );
  expect([findings, nodePools[0].maxHourlyCost]).toEqual([[], 220.16]);
  expect((await answer(of(["m5.24xlarge"], { limits: { pods: "500" } })))[0].maxHourlyCost).toBe(null);
});

test.each([
  [of(["p3.2xlarge", "g5.xlarge"]), /catalogue has no p3\.2xlarge.*capacity/],
  [
    { name: "p", requirements: [term(TYPE, "In", ["m5.large"]), term("kubernetes.io/os", "In", ["windows"])] },
    /m5\.large with Windows/,
  ],
])("a ceiling that is not known is told with its cause", async (pool, words) => {
  expect((await workpool(["check", "-"], { ...pool, limits: { cpu: "64" }, maxHourlyCost: 40 })).stdout).toMatch(words);
});

test("the advice to make room for a quota clears the warning at once", async () => {
  const check = async (rest) => (await workpool(["check", "-"], of(["c5.large"], rest))).stdout;
  const [, quota, limit] = /set it to \{memory: (\w+)\} and .* limit of (\w+) memory/.exec(
    await check({ limits: { memory: "40Gi" } }),
  );
  // Twelve nodes at their nominal size, since they may turn out to have more than Karpenter first assumes.
  expect(limit).toBe("48Gi");
  expect(await check({ limits: { memory: limit }, quota: { memory: quota } })).toContain("0 warnings");
  expect(await check({ limits: { cpu: "4" }, quota: { memory: "9Gi" }, quotaFrom: "nodes" })).toContain(
    "Remove this entry",
  );
});
