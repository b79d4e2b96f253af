import { expect, test } from "vitest";
import { testFindings } from "../../../support/findings";
import { planned } from "../../../support/pools";

test("a patch merges, deletes with null, removes paths, and leaves alone objects that share a value", async () => {
  const { one } = await planned({
    nodeLabels: { a: "1", b: "2", "example.com/c": "3" },
    taints: [
      { key: "x", effect: "NoSchedule" },
      { key: "y", effect: "NoSchedule" },
    ],
    flavors: [{ name: "one" }, { name: "two" }],
    patches: [
      {
        kind: "NodePool",
        name: "pool-one",
        merge: { spec: { template: { metadata: { labels: { a: null, d: "4" } } } } },
        remove: ['spec.template.metadata.labels["example.com/c"]', "spec.template.spec.taints[0]"],
      },
      { kind: "NodePool", merge: { spec: { weight: 3 } } },
    ],
  });
  const view = ({ spec }) => [
    spec.template.metadata.labels,
    spec.template.spec.taints.map(({ key }) => key),
    spec.weight,
  ];
  expect(view(one("NodePool", "pool-one"))).toEqual([{ b: "2", d: "4" }, ["y"], 3]);
  expect(view(one("NodePool", "pool-two"))).toEqual([{ a: "1", b: "2", "example.com/c": "3" }, ["x", "y"], 3]);
});

test("adopt marks the objects that it lists", async () => {
  const { objects } = await planned({
    teams: [{ name: "a" }, { name: "b" }],
    adopt: ["NodePool/pool", "LocalQueue/b/pool"],
  });
  expect(
    objects.filter(({ adopt }) => adopt).map(({ manifest }) => [manifest.kind, manifest.metadata.namespace]),
  ).toEqual([
    ["NodePool", undefined],
    ["LocalQueue", "b"],
  ]);
});

const patch = (fields) => ({
  leases: [{ name: "l" }],
  requirements: [{ key: "kubernetes.io/arch", values: ["amd64"] }],
  patches: [{ kind: "NodePool", ...fields }],
});
const merge = { spec: { weight: 1 } };

testFindings([
  [patch({ kind: "Nodepool", merge }), "patch-no-match patches[0].kind", '"NodePool"'],
  [patch({ name: "poll", merge }), "patch-no-match patches[0].name", '"pool"'],
  [patch({}), "patch-no-match patches[0]"],
  [patch({ remove: ["spec.wieght"] }), "patch-no-match patches[0].remove[0]"],
  [patch({ remove: ["spec.template.spec.requirements.length"] }), "patch-no-match patches[0].remove[0]"],
  [patch({ remove: ["spec..weight"] }), "patch-path patches[0].remove[0]"],
  [patch({ merge: { metadata: { name: "other" } } }), "patch-forbidden patches[0]"],
  [patch({ merge: { metadata: null } }), "patch-forbidden patches[0]"],
  [patch({ remove: ["metadata"] }), "patch-forbidden patches[0]"],
  [patch({ kind: "Lease", merge: { spec: { leaseDurationSeconds: 5 } } }), "patch-forbidden patches[0]"],
  [patch({ kind: "Lease", remove: ["spec.holderIdentity"] }), "patch-forbidden patches[0]"],
  [patch({ kind: "Lease", merge: { metadata: { labels: { a: "b" } } } }), []],
  [patch({ merge: { spec: { template: { spec: { requirements: [] } } } } }), "patch-breaks-flavor patches"],
  [{ adopt: ["NodePool/poll"] }, "adopt-no-match adopt[0]", '"NodePool/pool"'],
  [{ teams: [{ name: "a" }, { name: "b" }], adopt: ["LocalQueue/pool"] }, "adopt-no-match adopt[0]", "names 2"],
]);

test("set and remove reach into lists by an item's name, wherever the item stands", async () => {
  const flavors = ["cpu", "gpu"].map((name) => ({ name, limits: { cpu: "10" } }));
  const group = "spec.resourceGroups[0]";
  const patch = {
    kind: "ClusterQueue",
    set: { [`${group}.flavors.pool-gpu.resources.cpu.borrowingLimit`]: "4", "spec.fairSharing.weight": "2" },
    remove: [`${group}.flavors.pool-cpu`, `${group}.coveredResources.pods`, `${group}.flavors[0].resources.pods`],
  };
  for (const order of [flavors, flavors.toReversed()]) {
    const queue = { cohort: "all", coveredResources: ["pods", "cpu"] };
    const { spec } = (await planned({ flavors: order, queue, patches: [patch] })).one("ClusterQueue");
    const resources = [{ name: "cpu", nominalQuota: "9", borrowingLimit: "4" }];
    expect(spec.resourceGroups).toEqual([{ coveredResources: ["cpu"], flavors: [{ name: "pool-gpu", resources }] }]);
    expect(spec.fairSharing).toEqual({ weight: "2" });
  }
});

test.each([
  ["spec.resourceGroups[0].flavors.other.name", "patch-no-match"],
  ["spec.resourceGroups[1]", "patch-no-match"],
  ["spec.namespaceSelector.matchExpressions[0].key.inner", "patch-no-match"],
  ["spec.resourceGroups[0].flavors.pool.resources.cpu.nominalQuota", "quantity-syntax"],
])("a fault in setting %s is told at that path", async (path, rule) => {
  const { errors } = await planned({ patches: [{ kind: "ClusterQueue", set: { [path]: "x" } }] });
  expect(errors).toEqual([`${rule} patches[0].set["${path}"]`]);
});

test("set may not touch an object's name", async () => {
  const { errors } = await planned({ patches: [{ kind: "NodePool", set: { "metadata.name": "other" } }] });
  expect(errors).toEqual(["patch-forbidden patches[0]"]);
});
