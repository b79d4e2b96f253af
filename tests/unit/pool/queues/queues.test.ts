import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseQuantity } from "../../../../provider/units/quantity";
import { SEED, queuedPool } from "../../../support/arbitraries";
import { testFindings } from "../../../support/findings";
import { planned } from "../../../support/pools";
import { ON_DEMAND } from "../../rules/inputs";

const GPU = "nvidia.com/gpu";
const GUARANTEED = { queue: { sharing: "guaranteed" } };
const gate = [{ key: GPU, effect: "NoSchedule" }];
const quotaOf = ({ spec }, index = 0) =>
  Object.fromEntries(
    spec.resourceGroups[0].flavors[index].resources.map(({ name, nominalQuota }) => [name, nominalQuota]),
  );

test("a shared queue has the limits less headroom, 0 of other flavors' devices, and stand-ins where there is no limit", async () => {
  const { one, outputs } = await planned({
    flavors: [
      { name: "cpu", limits: { cpu: "10", memory: "1G", "hugepages-1Gi": "2500Mi", nodes: "5" } },
      { name: "gpu", limits: { [GPU]: "8", cpu: "100" }, quota: { cpu: "96" }, optInTaints: gate },
      { name: "old", limits: { cpu: "10" }, retired: true },
    ],
  });
  const open = { "ephemeral-storage": "16Pi", pods: "10M" };
  expect(quotaOf(one("ClusterQueue"))).toEqual({
    cpu: "9",
    memory: "858Mi",
    ...open,
    "hugepages-1Gi": "2Gi",
    [GPU]: "0",
  });
  expect(quotaOf(one("ClusterQueue"), 1)).toEqual({
    cpu: "96",
    memory: "16Pi",
    ...open,
    "hugepages-1Gi": "0",
    [GPU]: "8",
  });
  expect(new Set(Object.values(quotaOf(one("ClusterQueue"), 2)))).toEqual(new Set(["0"]));
  expect(outputs.quota.gpu).toEqual(quotaOf(one("ClusterQueue"), 1));
});

test("guaranteed teams get their quota, their share or an equal part, and the Cohort the rest", async () => {
  const { one } = await planned({
    limits: { cpu: "10", [GPU]: "10" },
    queue: { sharing: "guaranteed", name: "q", cohort: "org", headroomPercent: 0 },
    teams: [
      { name: "a", share: 25, quota: { default: { [GPU]: "1" } }, lendingLimit: { default: { cpu: "1" } } },
      { name: "b", clusterQueueName: "named", queueName: "own" },
      { name: "c" },
    ],
  });
  const open = { memory: "256Ti", "ephemeral-storage": "256Ti", pods: "10M" };
  expect(quotaOf(one("ClusterQueue", "q-a"))).toEqual({ cpu: "2500m", [GPU]: "1", ...open });
  expect(quotaOf(one("ClusterQueue", "named"))).toEqual({ cpu: "3750m", [GPU]: "3", ...open });
  expect(quotaOf(one("Cohort", "q"))).toMatchObject({ cpu: "0", [GPU]: "3", memory: "16Pi" });
  expect(one("Cohort").spec.parentName).toBe("org");
  expect(one("ClusterQueue", "q-a").spec).toMatchObject({
    cohortName: "q",
    preemption: { reclaimWithinCohort: "Any" },
    namespaceSelector: { matchExpressions: [{ values: ["a"] }] },
  });
  expect(one("ClusterQueue", "q-a").spec.resourceGroups[0].flavors[0].resources[0].lendingLimit).toBe("1");
  expect(one("LocalQueue", "own")).toMatchObject({ metadata: { namespace: "b" }, spec: { clusterQueue: "named" } });
});

test("teams and Cohort add up exactly to the flavor, and quota from a limit never passes it", async () => {
  let sums = 0;
  for (const inputs of fc.sample(queuedPool, { seed: SEED, numRuns: 400 })) {
    const { errors, all, outputs } = await planned(inputs);
    if (errors.length > 0) continue;
    inputs.flavors.forEach(({ name, limits, quota = {} }, i) => {
      for (const resource of Object.keys({ ...limits, ...quota }).filter((resource) => resource !== "nodes")) {
        const total = parseQuantity(outputs.quota[name][resource]);
        const parts = [...all("ClusterQueue"), ...all("Cohort")].map((holder) =>
          parseQuantity(quotaOf(holder, i)[resource]),
        );
        expect(parts.reduce((a, b) => a + b)).toBe(total);
        expect(parts.filter((part) => part < 0n)).toEqual([]);
        if (!(resource in quota)) expect(total).toBeLessThanOrEqual(parseQuantity(limits[resource]));
        sums += parts.length > 1;
      }
    });
  }
  expect(sums).toBeGreaterThan(200);
});

test("a flavor selects on its NodePool and on fixed keys that nodes have in any case, tolerates taints and gates on opt-in ones", async () => {
  const { one } = await planned({
    requirements: [
      { key: "beta.kubernetes.io/arch", values: ["amd64", "arm64"] },
      { key: "kubernetes.io/arch", operator: "NotIn", values: ["arm64"] },
      { key: "karpenter.sh/capacity-type", values: ["spot", "on-demand"] },
      { key: "karpenter.k8s.aws/instance-family", values: ["m7i"] },
      { key: "example.com/added-later", values: ["yes"] },
    ],
    nodeLabels: { "example.com/tier": "batch" },
    taints: [{ key: "a", value: "b", effect: "NoExecute" }],
    optInTaints: [{ key: "c", effect: "NoSchedule" }],
  });
  expect(one("ResourceFlavor").spec).toEqual({
    nodeLabels: {
      "karpenter.sh/nodepool": "pool",
      "kubernetes.io/arch": "amd64",
      "karpenter.k8s.aws/instance-family": "m7i",
    },
    tolerations: [{ key: "a", operator: "Equal", value: "b", effect: "NoExecute" }],
    nodeTaints: [{ key: "c", effect: "NoSchedule" }],
  });
});

test("a flavor keeps to 8 labels", async () => {
  const keys = [
    "cpu",
    "memory",
    "generation",
    "local-nvme",
    "ebs-bandwidth",
    "network-bandwidth",
    "gpu-count",
    "gpu-memory",
  ].map((name) => `karpenter.k8s.aws/instance-${name}`);
  const { nodeLabels } = (
    await planned({
      requirements: [...keys.map((key) => ({ key, values: ["4"] })), { key: "kubernetes.io/arch", values: ["arm64"] }],
    })
  ).one("ResourceFlavor").spec;
  expect([Object.keys(nodeLabels).length, nodeLabels["kubernetes.io/arch"]]).toEqual([8, "arm64"]);
});

test("each API version gets its own spelling", async () => {
  const specOf = async (apiVersion) =>
    (
      await planned({
        queue: {
          apiVersion,
          cohort: "org",
          flavorFungibility: { whenCanBorrow: "MayStopSearch", whenCanPreempt: "MayStopSearch" },
        },
      })
    ).one("ClusterQueue").spec;
  expect(await specOf("v1beta1")).toMatchObject({
    cohort: "org",
    flavorFungibility: { whenCanBorrow: "Borrow", whenCanPreempt: "Preempt" },
  });
  expect(await specOf("v1beta2")).toMatchObject({
    cohortName: "org",
    flavorFungibility: { whenCanBorrow: "MayStopSearch", whenCanPreempt: "MayStopSearch" },
  });
});

test("reordering teams changes no object, and a shared namespace is created once", async () => {
  const teams = [
    { name: "b", namespace: "both", queueName: "b", createNamespace: true },
    { name: "a", namespace: "both", createNamespace: true },
    { name: "c" },
  ];
  const [first, second] = [await planned({ teams }), await planned({ teams: teams.toReversed() })];
  expect(new Set(second.manifests)).toEqual(new Set(first.manifests));
  expect(first.one("ClusterQueue").spec.namespaceSelector.matchExpressions[0].values).toEqual(["both", "c"]);
  expect(first.all("Namespace")).toHaveLength(1);
});

describe("rules", () => {
  const team = (fields, ...others) => ({
    ...GUARANTEED,
    ...ON_DEMAND,
    limits: { [GPU]: 8 },
    teams: [{ name: "a", ...fields }, ...others],
  });
  const gpus = (count) => ({ default: { [GPU]: count } });
  const entry = (field) => `teams[0].${field}.default["${GPU}"]`;
  const capacity = (name, type) => ({ name, requirements: [{ key: "karpenter.sh/capacity-type", values: [type] }] });
  testFindings([
    [GUARANTEED, "guaranteed-needs-teams queue.sharing"],
    [{ teams: [{ name: "a", share: 5 }] }, "sharing-mode teams[0].share"],
    [{ queue: { sharing: "external", strategy: "StrictFIFO" } }, "sharing-mode queue.strategy"],
    [team({ share: 60 }, { name: "b", share: 50 }), "shares-over-100 teams", "110"],
    [team({ share: 1.234 }), "share-precision teams[0].share"],
    [team({ quota: gpus(6) }, { name: "b", share: 50 }), `guarantees-exceed-quota ${entry("quota")}`, "add up to 10"],
    [team({ share: 10 }), "share-rounds-to-zero teams[0].share"],
    [team({ share: 50, lendingLimit: gpus(5) }), `lending-above-quota ${entry("lendingLimit")}`, "guarantee of 4"],
    [team({ borrowingLimit: gpus(-1) }), `negative-quantity ${entry("borrowingLimit")}`],
    [team({ quota: gpus(0.5) }), `quota-fraction ${entry("quota")}`],
    [team({ quota: { defualt: {} } }), "not-in-pool teams[0].quota.defualt", '"default"'],
    [team({ quota: { default: { gpu: 1 } } }), "not-in-pool teams[0].quota.default.gpu"],
    [team({}, { name: "b", namespace: "a", queueName: "b" }), "guarantee-unfenced teams[1].namespace"],
    [{ ...team({}), queue: { sharing: "guaranteed", cohort: "pool" } }, "cohort-cycle queue.cohort"],
    [
      { ...team({}, { name: "b" }), queue: { sharing: "guaranteed", preemption: { reclaimWithinCohort: "Never" } } },
      "guarantee-not-reclaimed queue.preemption.reclaimWithinCohort",
    ],
    [
      { queue: { preemption: { borrowWithinCohort: { policy: "LowerPriority" } } } },
      "borrow-needs-reclaim queue.preemption.borrowWithinCohort.policy",
    ],
    [{ queue: { preemption: { reclaimWithinCohort: "Any" } } }, "no-cohort queue.preemption.reclaimWithinCohort"],
    [
      { queue: { flavorFungibility: { preference: "BorrowingOverPreemption" } } },
      "fungibility-preference queue.flavorFungibility.preference",
    ],
    [{ teams: [{ name: "a", fairShareWeight: 2 }] }, "fair-sharing-config teams", "admissionFairSharing"],
    [{ name: "default" }, "default-local-queue name"],
    [
      { queue: { stopPolicy: "HoldAndDrain" }, teams: [{ name: "a", stopPolicy: "Hold" }] },
      "drain-misses-team teams[0].stopPolicy",
    ],
    [{ queue: { enabled: false }, teams: [{ name: "a" }] }, "queue-disabled teams"],
    [{ replicas: 2, ignoreWarnings: ["static-pool-gate"] }, "static-needs-quota replicas"],
    [{ quota: { nodes: 1 } }, "nodes-quota quota.nodes"],
    [{ limits: { cpu: "1E" } }, "quota-overflow limits.cpu"],
    [{ limits: { cpu: 1 }, quota: { cpu: 2 } }, "quota-above-limit quota.cpu"],
    [
      { limits: { cpu: 100 }, queue: { headroomPercent: 0 } },
      ["no-headroom queue.headroomPercent", "quota-above-nodes limits.cpu"],
    ],
    [{ limits: { "a/b/c": 1 } }, 'key-syntax limits["a/b/c"]'],
    [
      { taints: Array.from({ length: 9 }, (_, i) => ({ key: `t${i}`, effect: "NoSchedule" })) },
      "too-many-taints taints",
    ],
    [{ optInTaints: [{ key: "a", effect: "PreferNoSchedule" }] }, "opt-in-taint-no-gate optInTaints[0].effect"],
    [{ optInTaints: gate, ...ON_DEMAND }, "device-without-quota limits", GPU],
    [
      { requirements: [{ key: "karpenter.k8s.aws/instance-family", values: ["trn1"] }, ...ON_DEMAND.requirements] },
      "device-without-quota limits",
      "neuron",
    ],
    [{ requirements: [{ key: "karpenter.k8s.aws/instance-gpu-count", operator: "DoesNotExist" }] }, []],
    [
      { flavors: [{ name: "gpu", limits: { [GPU]: 8 } }, { name: "cpu" }], ...ON_DEMAND },
      "device-flavor-open flavors[0].optInTaints",
    ],
    [
      { flavors: [capacity("a", "spot"), capacity("b", "on-demand")] },
      "capacity-type-fallback flavors[1]",
      "values: [spot, on-demand]",
    ],
    [{ disruption: { consolidationPolicy: "Balanced" } }, "consolidation-evicts-jobs disruption.consolidationPolicy"],
  ]);
});

test("a share of huge pages is a whole number of pages", async () => {
  const teams = [{ name: "a", share: 50 }, { name: "b" }];
  const { one } = await planned({ limits: { "hugepages-1Gi": "5Gi" }, queue: { sharing: "guaranteed" }, teams });
  const { resources } = one("ClusterQueue", "pool-a").spec.resourceGroups[0].flavors[0];
  expect(resources.find(({ name }) => name === "hugepages-1Gi").nominalQuota).toBe("2Gi");
});

test("a team's quota under a wrong name is one error, and hides no guarantee that is too high elsewhere", async () => {
  const errorsOf = async (quota) => {
    const teams = [
      { name: "a", quota },
      { name: "b", quota: { default: { cpu: "80" } } },
    ];
    return (await planned({ limits: { cpu: "100" }, queue: { sharing: "guaranteed" }, teams })).errors.map(
      (error) => error.split(" ")[0],
    );
  };
  expect(await errorsOf({ defualt: { cpu: "10" } })).toEqual(["not-in-pool"]);
  expect(await errorsOf({ default: { cpus: "10" } })).toEqual(["not-in-pool"]);
  expect(await errorsOf({ default: { cpu: "11", cpus: "1" } })).toEqual(["not-in-pool", "guarantees-exceed-quota"]);
});

test("with createCohort off, the teams' queues are the same and there is no Cohort", async () => {
  const inputs = (createCohort) => ({ queue: { sharing: "guaranteed", createCohort }, teams: [{ name: "a" }] });
  const [withOne, without] = [await planned(inputs(true)), await planned(inputs(false))];
  expect(without.manifests).toEqual(withOne.manifests.filter(({ kind }) => kind !== "Cohort"));
  expect(withOne.all("Cohort")).toHaveLength(1);
});

test("a pool can be LocalQueues alone", async () => {
  const flavors = [{ name: "theirs", external: true, resourceFlavorName: "theirs" }];
  const { manifests, findings } = await planned({ queue: { sharing: "external" }, flavors, teams: [{ name: "a" }] });
  expect([manifests.map(({ kind }) => kind), findings]).toEqual([["LocalQueue"], []]);
});

test("ignoring queue-too-large raises the limit on flavors and resources to Kueue's own 64", async () => {
  const flavors = (count) => Array.from({ length: count }, (_, i) => ({ name: `f${i}` }));
  const covering = (count) => ({ queue: { coveredResources: flavors(count).map(({ name }) => name) } });
  const ignoreWarnings = ["queue-too-large", "covered-without-quota"];
  for (const inputs of [{ flavors: flavors(64) }, covering(64)])
    expect((await planned({ ...inputs, ignoreWarnings })).errors).toEqual([]);
  const { errors, text } = await planned({ ...covering(65), ignoreWarnings });
  expect([errors, text]).toEqual([["queue-too-large queue.coveredResources"], expect.stringContaining("64")]);
});

test.each(["shared", "guaranteed"])(
  "with %s quota, over 512 flavors × resources is one error, at flavors",
  async (sharing) => {
    const named = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);
    const poolOf = (flavors) => ({
      flavors: named("f", flavors).map((name) => ({ name })),
      queue: { sharing, coveredResources: named("example.com/d", 16) },
      teams: [{ name: "a" }, { name: "b" }],
      ignoreWarnings: ["queue-too-large"],
    });
    expect((await planned(poolOf(32))).errors).toEqual([]);
    const { errors, text } = await planned(poolOf(33));
    expect(errors).toEqual(["out-of-range flavors"]);
    expect(text).toMatch(/33 flavors.*16 resources.*528.*512.*resourceGroup/);
  },
);
