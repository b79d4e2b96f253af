/** Sharing modes, policies, and how jobs find their flavor. */
import { AZURE, CAPACITY, GPU, NO_QUEUE, TYPE, aws, ignoring, letters, requiring, taint, times } from "../inputs";

const A = { name: "a" };
const guaranteed = (queue, teams = [A]) => ({ queue: { sharing: "guaranteed", ...queue }, teams });
const taints = (count) => times(count, (i) => taint(`t${i}`));
const borrowing = (reclaimWithinCohort) => ({
  preemption: { borrowWithinCohort: { policy: "LowerPriority" }, reclaimWithinCohort },
});
const reclaiming = (reclaimWithinCohort) => ({ preemption: { reclaimWithinCohort } });
const lending = (policy, team) => ({
  limits: { [GPU]: 8 },
  ...guaranteed(reclaiming(policy), [
    { ...A, ...team },
    { name: "b", ...team },
  ]),
});
const preferring = (fields, apiVersion) => ({
  queue: { apiVersion, flavorFungibility: { preference: "BorrowingOverPreemption", ...fields } },
});
const NEXT = { whenCanBorrow: "TryNextFlavor" };
const described = (length) => ({ queue: { priorityClasses: [{ name: "a", value: 1, description: letters(length) }] } });
const weighing = (fairShareWeight) => ({ teams: [{ ...A, fairShareWeight }] });
const stopped = (pool, team) => ({ queue: { stopPolicy: pool }, teams: [{ ...A, stopPolicy: team }] });
const bought = (name, types, rest) => ({ name, ...requiring(CAPACITY, "In", types), ...rest });
const CPUS = { name: "cpus", limits: { cpu: 100 } };
const GPUS = { name: "gpus", limits: { [GPU]: 8 } };
const PACKING = { consolidationPolicy: "WhenEmptyOrUnderutilized" };

export const errors = [
  ...Object.entries({ share: 50, clusterQueueName: "a", quota: {}, borrowingLimit: {}, lendingLimit: {} }).map(
    ([field, value]) => ({
      rule: "sharing-mode",
      inputs: { teams: [{ ...A, [field]: value }] },
      path: `teams[0].${field}`,
      fixed: guaranteed({}, [{ ...A, [field]: value }]),
    }),
  ),
  ...Object.entries({
    strategy: "StrictFIFO",
    preemption: {},
    flavorFungibility: {},
    cohort: "a",
    allNamespaces: true,
  }).map(([field, value]) => ({
    rule: "sharing-mode",
    inputs: { queue: { sharing: "external", [field]: value } },
    path: `queue.${field}`,
    fixed: { queue: { sharing: "external" } },
    near: { queue: { [field]: value } },
  })),
  { rule: "guaranteed-needs-teams", inputs: guaranteed({}, []), path: "queue.sharing", fixed: guaranteed({}, [A]) },
  {
    rule: "cohort-cycle",
    inputs: guaranteed({ cohort: "pool" }),
    path: "queue.cohort",
    fixed: guaranteed({ cohort: "company" }),
    near: { queue: { cohort: "pool" } },
  },
  {
    rule: "borrow-needs-reclaim",
    inputs: { queue: borrowing() },
    path: "queue.preemption.borrowWithinCohort.policy",
    fixed: { queue: borrowing("LowerPriority") },
    near: guaranteed(borrowing()),
  },
  {
    rule: "fungibility-preference",
    inputs: preferring({}),
    path: "queue.flavorFungibility.preference",
    fixed: preferring({ ...NEXT, whenCanPreempt: "TryNextFlavor" }),
    near: preferring(NEXT),
  },
  {
    rule: "fungibility-preference",
    inputs: preferring({ ...NEXT, whenCanPreempt: "MayStopSearch" }),
    path: "queue.flavorFungibility.preference",
    fixed: preferring({ ...NEXT, whenCanPreempt: "TryNextFlavor" }),
  },
  {
    rule: "fair-share-weight",
    inputs: weighing("1n"),
    path: "teams[0].fairShareWeight",
    fixed: weighing("2n"),
    near: weighing("0"),
  },
  {
    rule: "priority-class-description",
    inputs: described(2049),
    path: "queue.priorityClasses[0].description",
    says: [2048],
    fixed: described(2048),
  },
  ...["taints", "optInTaints"].map((field) => ({
    rule: "too-many-taints",
    inputs: { [field]: taints(9) },
    path: field,
    says: [9, 8],
    fixed: { [field]: taints(8) },
    near: { ...NO_QUEUE, [field]: taints(9) },
  })),
  {
    rule: "opt-in-taint-value",
    inputs: { optInTaints: [taint("a", "b/c")] },
    path: "optInTaints[0].value",
    fixed: { optInTaints: [taint("a", "b-c")] },
    near: { taints: [taint("a", "b/c")] },
  },
];

export const warnings = [
  ...[
    ["teams", { teams: [A] }],
    ["quota", { quota: { cpu: 8 } }],
  ].map(([path, inputs]) => ({
    rule: "queue-disabled",
    inputs: { ...NO_QUEUE, ...inputs },
    path,
    fixed: inputs,
    near: { ...NO_QUEUE, teams: [] },
  })),
  {
    rule: "queue-disabled",
    inputs: { queue: { ...described(1).queue, enabled: false } },
    path: "queue.priorityClasses",
    fixed: described(1),
  },
  {
    rule: "default-local-queue",
    inputs: { name: "default" },
    path: "name",
    fixed: { name: "batch" },
    near: { name: "default", teams: [{ ...A, queueName: "batch" }] },
  },
  {
    rule: "default-local-queue",
    inputs: { teams: [{ ...A, queueName: "default" }] },
    path: "teams[0].queueName",
    fixed: { teams: [{ ...A, queueName: "batch" }] },
  },
  {
    rule: "drain-misses-team",
    inputs: stopped("HoldAndDrain", "Hold"),
    path: "teams[0].stopPolicy",
    fixed: stopped("HoldAndDrain", "HoldAndDrain"),
    near: stopped("Hold", "Hold"),
  },
  {
    rule: "fair-sharing-config",
    inputs: weighing(2),
    path: "teams",
    says: ["admissionFairSharing"],
    fixed: ignoring("fair-sharing-config", weighing(2)),
    near: weighing("1000m"),
  },
  {
    rule: "fair-sharing-config",
    inputs: guaranteed({}, weighing(2).teams),
    path: "teams",
    says: ["fairSharing"],
    fixed: ignoring("fair-sharing-config", guaranteed({}, weighing(2).teams)),
  },
  {
    rule: "guarantee-unfenced",
    inputs: guaranteed({ allNamespaces: true }),
    path: "queue.allNamespaces",
    fixed: guaranteed({}),
    near: { queue: { allNamespaces: true } },
  },
  {
    rule: "guarantee-unfenced",
    inputs: guaranteed({}, [A, { name: "b", namespace: "a", queueName: "b" }]),
    path: "teams[1].namespace",
    fixed: guaranteed({}, [A, { name: "b", namespace: "b", queueName: "b" }]),
  },
  {
    rule: "guarantee-not-reclaimed",
    inputs: lending("LowerPriority"),
    path: "queue.preemption.reclaimWithinCohort",
    fixed: lending("Any"),
    near: lending("Never", { lendingLimit: { default: { [GPU]: 0 } } }),
  },
  {
    rule: "no-cohort",
    inputs: { queue: reclaiming("Any") },
    path: "queue.preemption.reclaimWithinCohort",
    fixed: { queue: { ...reclaiming("Any"), cohort: "company" } },
    near: { queue: reclaiming("Never") },
  },
  {
    rule: "preference-needs-kueue-0-15",
    inputs: preferring(NEXT, "v1beta1"),
    path: "queue.flavorFungibility.preference",
    fixed: preferring(NEXT, "v1beta2"),
    near: { queue: { apiVersion: "v1beta1", flavorFungibility: NEXT } },
  },
  {
    rule: "opt-in-taint-no-gate",
    inputs: { optInTaints: [taint("a", "b", "PreferNoSchedule")] },
    path: "optInTaints[0].effect",
    fixed: { optInTaints: [taint("a", "b", "NoSchedule")] },
    near: { optInTaints: [taint("a", "b", "NoExecute")] },
  },
  {
    rule: "consolidation-evicts-jobs",
    inputs: { disruption: PACKING },
    path: "disruption.consolidationPolicy",
    fixed: { disruption: { consolidationPolicy: "WhenEmpty" } },
    near: { disruption: { ...PACKING, consolidateAfter: "Never" } },
  },
  ...[
    [GPU, { optInTaints: [taint(GPU)] }, { optInTaints: [taint("example.com/gpu")] }],
    [GPU, requiring(aws("instance-gpu-count"), "Gt", ["0"]), requiring(aws("instance-gpu-count"), "Lt", ["1"])],
    [GPU, requiring(aws("instance-gpu-name"), "In", ["t4"]), requiring(aws("instance-gpu-name"), "NotIn", ["t4"])],
    [GPU, requiring(TYPE, "In", ["p5.48xlarge", "g5.xlarge"]), requiring(TYPE, "In", ["p5.48xlarge", "m5.xlarge"])],
    [
      GPU,
      { ...AZURE, ...requiring("karpenter.azure.com/sku-family", "In", ["N"]) },
      { ...AZURE, ...requiring("karpenter.azure.com/sku-family", "In", ["D"]) },
    ],
    [
      "aws.amazon.com/neuron",
      requiring(aws("instance-family"), "In", ["trn1", "inf2"]),
      requiring(aws("instance-family"), "In", ["trn1", "m5"]),
    ],
  ].map(([device, inputs, near]) => ({
    rule: "device-without-quota",
    inputs,
    path: "limits",
    says: [device],
    fixed: { ...inputs, limits: { [device]: 8 } },
    near,
  })),
  {
    rule: "device-flavor-open",
    inputs: { flavors: [CPUS, GPUS] },
    path: "flavors[1].optInTaints",
    fixed: { flavors: [CPUS, { ...GPUS, optInTaints: [taint(GPU)] }] },
    near: { flavors: [{ name: "cpus" }, GPUS] },
  },
  {
    rule: "device-flavor-open",
    inputs: { flavors: [GPUS, { name: "cpus" }] },
    path: "flavors[0].optInTaints",
    fixed: { flavors: [{ name: "cpus" }, { ...GPUS, optInTaints: [taint(GPU)] }] },
    near: { flavors: [GPUS, { ...CPUS, retired: true }] },
  },
  {
    rule: "capacity-type-fallback",
    inputs: { flavors: [bought("a", ["spot"]), bought("b", ["on-demand"])] },
    path: "flavors[1]",
    says: ["spot", "on-demand"],
    fixed: { flavors: [bought("a", ["spot", "on-demand"])] },
    near: { flavors: [bought("a", ["spot"]), bought("b", ["on-demand"], { nodeLabels: { a: "b" } })] },
  },
];
