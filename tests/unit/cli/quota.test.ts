/** The text of `workpool quota`. answers.test.ts has its JSON. */
import { expect, test } from "vitest";
import { clusterQueue, flavorOn, groupOf, nodePool } from "../../support/objects";
import { planned, workpool } from "../../support/pools";
import { previewOf, stackOf, step } from "../../support/previews";
import { yamlOf } from "../../support/sources";

const GPU = "nvidia.com/gpu";
const ofTypes = (...values) => [{ key: "node.kubernetes.io/instance-type", operator: "In", values }];
const flavor = (name, type, nodes, rest) => ({
  name,
  requirements: ofTypes(type),
  limits: { nodes: `${nodes}` },
  quotaFrom: "nodes",
  ...rest,
});
const POOL = {
  name: "p",
  flavors: [flavor("cpu", "m7i.8xlarge", 20), flavor("h100", "p5.48xlarge", 6)],
  queue: { sharing: "guaranteed" },
  teams: [
    { name: "a", share: 50 },
    { name: "b", share: 25 },
  ],
};

async function text(input) {
  const { code, stdout, stderr } = await workpool(["quota", "-"], input);
  expect(code, stderr).toBe(0);
  return stdout;
}

/** The cells of one column, through all tables that have it. */
async function column(title, input) {
  const tables = (await text(input)).replace(/^(Cohort|ClusterQueue) .*\n/gm, "").split("\n\n");
  return tables.flatMap((table) => {
    const [header, ...rows] = table.split("\n").map((line) => line.split(/ {2,}/));
    return header.includes(title) ? rows.map((row) => row[header.indexOf(title)]) : [];
  });
}

test("a team has one row for each flavor, with accelerators and nodes first and rounded sizes", async () => {
  expect(await text(POOL)).toBe(`FLAVOR  TEAM     nvidia.com/gpu  NODES    cpu  memory  pods         MAY BORROW
h100    a                    24      3    572  5.54Ti   276  24 nvidia.com/gpu
h100    b                     8      1    190  1.84Ti    92  40 nvidia.com/gpu
h100    (rest)               16      2    381  3.69Ti   184                  -
h100    (total)              48      6  1,145    11Ti   552                  -

FLAVOR  TEAM     NODES  cpu  memory   pods  MAY BORROW
cpu     a           10  313  1.11Ti  2,260     313 cpu
cpu     b            5  156   572Gi  1,130     470 cpu
cpu     (rest)       5  156   572Gi  1,130           -
cpu     (total)     20  627  2.23Ti  4,520           -

The flavor h100 has no limit on ephemeral-storage.
The flavor cpu has no limit on ephemeral-storage.
A team's row is its guarantee, rounded down. MAY BORROW is the most while the others are idle, within this pool.
(rest) is no team's, and any may borrow it.
`);
});

const { manifests } = await planned(POOL);

test.each([
  ["manifests", yamlOf(manifests)],
  ["a preview", previewOf(manifests.map((object) => step("create", undefined, object)))],
  ["a stack export", stackOf(manifests)],
])("%s gives the nodes of the pool itself", async (_, input) => {
  expect(await column("NODES", input)).toEqual(["3", "1", "2", "6", "10", "5", "5", "20"]);
});

test("a node counts for what its overhead leaves", async () => {
  const flavors = [flavor("cpu", "m7i.8xlarge", 20, { nodeOverhead: { cpu: "4", memory: "16Gi" } })];
  expect(await column("NODES", { ...POOL, flavors })).toEqual(["10", "5", "5", "20"]);
});

test("GPUs that come with too little cpu cover only the nodes that the cpu does", async () => {
  const teams = [{ name: "a", quota: { h100: { [GPU]: "32", cpu: "400", memory: "8Ti", pods: "40" } } }];
  const [own] = await column("NODES", { ...POOL, teams });
  expect(own).toBe("2");
});

const handWritten = (types, limits, quota) =>
  yamlOf([nodePool("a", { requirements: ofTypes(...types), limits }), flavorOn("a"), clusterQueue("q", { a: quota })]);
const P5 = ["p5.48xlarge"];
const M7 = ["m7i.8xlarge"];

test.each([
  ["GPUs for some of the nodes", P5, { nodes: 6 }, { [GPU]: 20 }, ["2"]],
  ["GPUs, and no limit on the nodes", P5, undefined, { [GPU]: 16, cpu: 400 }, ["2"]],
  ["cpu that may or may not be enough for the GPUs", P5, { nodes: 2 }, { [GPU]: 16, cpu: 380 }, []],
  ["more GPUs than the nodes have", P5, { nodes: 2 }, { [GPU]: 64 }, []],
  ["nodes of two sizes", [...P5, "g6.12xlarge"], { nodes: 2 }, { [GPU]: 8 }, []],
  ["a type that is not known", [...P5, "p99.large"], { nodes: 2 }, { [GPU]: 8 }, []],
  ["nearly all of each node", M7, { nodes: 10 }, { cpu: 300, memory: "1100Gi", pods: 1000 }, ["10"]],
  ["half of the nodes' cpu", M7, { nodes: 10 }, { cpu: 150, memory: "1100Gi", pods: 1000 }, []],
  ["a limit less its headroom", M7, { cpu: 320 }, { cpu: 288, memory: "1100Gi" }, []],
])("nodes are shown only where they are sure: %s", async (_, types, limits, quota, nodes) => {
  const cells = await column("NODES", handWritten(types, limits, quota));
  expect(cells.filter((cell) => cell !== "-")).toEqual(nodes);
});

test("queues that cannot lend each other anything still divide the same nodes", async () => {
  const part = (nodes) => ({ a: { cpu: 30 * nodes, memory: `${110 * nodes}Gi`, pods: 100 * nodes } });
  const pool = nodePool("a", { requirements: ofTypes(...M7), limits: { nodes: 10 } });
  const objects = [pool, flavorOn("a"), clusterQueue("large", part(9)), clusterQueue("small", part(1))];
  expect(await column("NODES", yamlOf(objects))).toEqual(["9", "1"]);
});

test("a limit on borrowing is named, whichever resource it is on", async () => {
  const teams = [
    { name: "a", share: 50, borrowingLimit: { h100: { memory: "1Ti" } } },
    { name: "b", share: 50, borrowingLimit: { h100: { [GPU]: "8" } } },
  ];
  const [a, b] = await column("MAY BORROW", { ...POOL, teams });
  expect([a, b]).toEqual([`24 ${GPU}, 1Ti of memory`, `8 ${GPU}`]);
});

test("a shared queue has one row, above its limits and their headroom", async () => {
  expect(await text({ name: "p", limits: { cpu: "2000", [GPU]: "16" } }))
    .toBe(`FLAVOR   TEAM        nvidia.com/gpu    cpu
default  (all)                   16  1,800
default  (limit)                 16  2,000
default  (headroom)               0    200

The flavor default has no limit on memory, ephemeral-storage or pods.
The teams share one queue with no guarantee: any of them may take all of it.
`);
});

test("a flavor with nothing to divide has a sentence instead of rows", async () => {
  const flavors = [{ name: "old", limits: { [GPU]: "8" }, retired: true }, { name: "any" }];
  expect(await text({ ...POOL, flavors })).toBe(`The flavor old is retired, and has no quota.
The flavor any has no limit on cpu, memory, ephemeral-storage or pods.
`);
});

test("a value that the program computes is unknown, and so are the nodes", async () => {
  const teams = [{ name: "a", share: "${share}" }];
  const resources = { p: { type: "workpool:index:WorkPool", properties: { ...POOL, teams } } };
  const program = { name: "x", runtime: "yaml", resources };

  expect(await column(GPU, program)).toEqual(["unknown", "unknown", "unknown"]);
  expect(await column("NODES", program)).toEqual([]);
  expect(await column("MAY BORROW", program)).toEqual([`unknown ${GPU}`, "-", "-", "unknown cpu", "-", "-"]);
});

test("each resource group has its table, and a queue has no row for a flavor that it does not list", async () => {
  const resourceGroups = [groupOf({ a: { cpu: 10 } }), groupOf({ seats: { "example.com/licence": 3 } })];
  const objects = [
    clusterQueue("both", { a: {} }, { cohortName: "all", resourceGroups }),
    clusterQueue("one", { a: { cpu: "500m" } }, { cohortName: "all" }),
  ];
  expect(await text(yamlOf(objects))).toBe(`Cohort all
FLAVOR  TEAM     example.com/licence             MAY BORROW
seats   both                       3  0 example.com/licence
seats   (total)                    3                      -

FLAVOR  TEAM      cpu  MAY BORROW
a       both       10     0.5 cpu
a       one       0.5      10 cpu
a       (total)  10.5           -

A team's row is its guarantee, rounded down. MAY BORROW is the most while the others are idle, among these queues.
`);
});
