/** One sound sample of each kind of source. They describe one setup, so that a review of two of them has few changes. */
import { ec2 } from "../../rules/classes";
import { GPU, QUEUE_LABEL, affinity, container, job, wish } from "../../../support/jobs";
import { KEEP, ZONE, conditions, event, hoursAgo, node, pod, running, setup, workload } from "../../../support/live";
import { clusterQueue, kueueObject } from "../../../support/objects";
import { planned, readYamlFile } from "../../../support/pools";
import { edited, previewOf, stackOf, stepsBetween } from "../../../support/previews";

export const TYPES = [
  { name: "big", capacity: { cpu: "64", memory: "256Gi", [GPU]: "4" }, labels: { "kubernetes.io/arch": "amd64" } },
  { name: "m5.2xlarge", allocatable: { cpu: "7", memory: "28Gi", pods: "50" }, hourlyPrice: 0.4 },
];

const { nodeClass } = ec2({
  tags: { team: "ml" },
  userData: "#!/bin/bash\necho ready\n",
  instanceStorePolicy: "RAID0",
  metadataOptions: { httpTokens: "required", httpPutResponseHopLimit: 1 },
  blockDeviceMappings: [{ deviceName: "/dev/xvda", rootVolume: true, ebs: { volumeSize: "100Gi", volumeType: "gp3" } }],
  capacityReservationSelectorTerms: [{ id: "cr-0abc" }],
  kubelet: {
    maxPods: 50,
    podsPerCore: 10,
    kubeReserved: { cpu: "100m" },
    systemReserved: { memory: "1Gi" },
    evictionHard: { "memory.available": "5%" },
  },
});

export const POOL = {
  name: "ml",
  nodeClass,
  requirements: [{ key: "node.kubernetes.io/instance-type", operator: "In", values: ["m5.2xlarge"] }],
  limits: { cpu: "80" },
  nodeLabels: { "example.com/tier": "batch" },
  taints: [{ key: "example.com/batch", value: "yes", effect: "NoSchedule" }],
  disruption: { budgets: [{ nodes: "20%" }, { nodes: "0", schedule: "0 9 * * mon", duration: "8h" }] },
  queue: { sharing: "guaranteed", priorityClasses: [{ name: "urgent", value: 1000 }] },
  teams: [{ name: "default", share: 60 }, { name: "speech" }],
};

const LARGE = ["tests/cases/everything.yaml", "tests/cases/everything-else.yaml", "examples/platform/pool.yaml"];
export const LARGE_POOLS = LARGE.map(readYamlFile);

const core = (kind, name, rest) => ({ apiVersion: "v1", kind, metadata: { name, namespace: "default" }, ...rest });

const DISRUPTION_BUDGET = {
  ...core("PodDisruptionBudget", "guard"),
  apiVersion: "policy/v1",
  spec: {
    minAvailable: 1,
    unhealthyPodEvictionPolicy: "IfHealthyBudget",
    selector: { matchLabels: { job: "train" }, matchExpressions: [{ key: "job", operator: "In", values: ["train"] }] },
  },
};

const POD_SPEC = {
  nodeSelector: { "kubernetes.io/arch": "amd64" },
  tolerations: [{ key: "example.com/batch", operator: "Exists", effect: "NoSchedule" }],
  affinity: {
    nodeAffinity: {
      ...affinity([{ key: ZONE, operator: "In", values: ["a"] }]).nodeAffinity,
      ...wish({ key: ZONE, operator: "NotIn", values: ["b"] }).nodeAffinity,
    },
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [
        { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: { job: "train" } } },
      ],
    },
  },
  topologySpreadConstraints: [{ maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: "ScheduleAnyway" }],
  initContainers: [container({ cpu: "1" }, { name: "proxy", restartPolicy: "Always" })],
  containers: [container({ cpu: "2" }, { env: [{ name: "MODE", value: "thorough" }], ports: [{ containerPort: 80 }] })],
};

const JOB = job({}, { count: 2, metadata: { labels: { [QUEUE_LABEL]: "ml" } }, runtimeClassName: "fast", ...POD_SPEC });

export const JOB_FILE = [
  JOB,
  core("LimitRange", "defaults", { spec: { limits: [{ type: "Container", defaultRequest: { memory: "1Gi" } }] } }),
  { ...core("RuntimeClass", "fast", { overhead: { podFixed: { cpu: "100m" } } }), apiVersion: "node.k8s.io/v1" },
];

/** What the pool makes, and kinds that it does not. */
export const MANIFESTS = JSON.parse(
  JSON.stringify([
    ...(await planned(POOL)).manifests,
    kueueObject("Cohort", "company", { fairSharing: { weight: "1" } }),
    kueueObject("Cohort", "research", { parentName: "company" }),
    kueueObject("Topology", "racks", { levels: [{ nodeLabel: "kubernetes.io/hostname" }] }),
    kueueObject("ResourceFlavor", "owned", { nodeLabels: { "example.com/fleet": "owned" }, topologyName: "racks" }),
    kueueObject("AdmissionCheck", "budget", { controllerName: "example.com/budget" }),
    clusterQueue("old", { owned: { cpu: "8" } }, { cohortName: "research", stopPolicy: "None" }),
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "default", labels: { team: "ml" } } },
    DISRUPTION_BUDGET,
  ]),
);

/** The manifests after an edit that replaces every node, lowers a quota and loosens a PodDisruptionBudget. */
export const EDITED = edited(MANIFESTS, (objects) => {
  const specOf = (kind) => objects.find((object) => object.kind === kind).spec;
  specOf("NodePool").template.spec.expireAfter = "100h";
  specOf("EC2NodeClass").role = "other";
  specOf("ClusterQueue").resourceGroups[0].flavors[0].resources[0].nominalQuota = "1";
  specOf("PodDisruptionBudget").minAvailable = 0;
});

export const PROGRAM = {
  name: "pools",
  runtime: "yaml",
  resources: {
    cluster: { type: "pulumi:providers:kubernetes", defaultProvider: true },
    ml: { type: "workpool:index:WorkPool", properties: POOL, options: { providers: ["${cluster}"] } },
    cohort: {
      type: "kubernetes:apiextensions.k8s.io:CustomResource",
      properties: kueueObject("Cohort", "company", { parentName: "world" }),
      options: { parent: "${ml}" },
    },
    group: { type: "kubernetes:yaml/v2:ConfigGroup", properties: { objs: [DISRUPTION_BUDGET] } },
  },
};

export const PREVIEW = previewOf(stepsBetween(MANIFESTS, EDITED), {
  diagnostics: [{ severity: "warning", message: "A newer version is available." }],
});

export const STACK = stackOf(MANIFESTS);

const USE = [{ name: "ml", resources: [{ name: "cpu", total: "10", borrowed: "0" }] }];
const QUEUE_STATUS = { flavorsReservation: USE, pendingWorkloads: 2, conditions: conditions({ Active: "True" }) };
const STATUSES = {
  NodePool: { resources: { cpu: "24" }, conditions: conditions({ Ready: "True" }) },
  ClusterQueue: QUEUE_STATUS,
  LocalQueue: QUEUE_STATUS,
  PodDisruptionBudget: { disruptionsAllowed: 0, currentHealthy: 1, expectedPods: 1 },
};
const SHORT = "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor ml, 5 more needed";
const unpulled = [{ state: { waiting: { reason: "ImagePullBackOff" } } }];

/** It has a job in each state that `status` tells apart. */
const LIVE_ITEMS = [
  [...MANIFESTS, setup().at(-1), clusterQueue("ml", { ml: { cpu: "40" } }, { queueingStrategy: "StrictFIFO" })].map(
    (object) => ({ ...object, status: STATUSES[object.kind] }),
  ),
  node("drifted", {
    states: { Drifted: { status: "True", reason: "NodePoolDrifted" } },
    spec: { expireAfter: "720h", terminationGracePeriod: "1h", nodeClassRef: { kind: "EC2NodeClass", name: "ml" } },
    creationTimestamp: hoursAgo(200),
  }),
  edited(node("kept", { annotations: { [KEEP]: "true" } }), ([, kept]) => (kept.spec = { taints: POOL.taints })),
  node("new", { states: { Initialized: { status: "False", message: "It is not ready." } } }),
  running("train", "drifted", { annotations: { [KEEP]: "1h" }, spec: POD_SPEC }),
  running("unpulled", "kept", { status: { phase: "Pending", containerStatuses: unpulled } }),
  running("unplaced", undefined, { status: { conditions: conditions({ PodScheduled: "False" }) } }),
  pod("gated", undefined, { spec: { schedulingGates: [{ name: "example.com/gate" }], schedulerName: "other" } }),
  workload("podless", true),
  workload("short", SHORT, {
    pods: POD_SPEC,
    spec: { priority: 1, active: true },
    status: { resourceRequests: [{ name: "main", resources: { cpu: "3" } }] },
    creationTimestamp: hoursAgo(1),
  }),
  workload("huge", SHORT, { cpu: "500", status: { requeueState: { requeueAt: hoursAgo(1) } } }),
  workload("checked", "", {
    status: {
      conditions: conditions({ QuotaReserved: "True" }),
      admissionChecks: [{ name: "budget", state: "Pending", message: "It waits." }],
    },
  }),
  event("FailedScheduling", { kind: "Pod", namespace: "default", name: "unplaced-0" }, "No instance type fits."),
  event("FailedCreate", { kind: "Job", namespace: "default", name: "podless" }, "It is forbidden.", "job-controller"),
].flat();

export const CLUSTER = JSON.parse(JSON.stringify({ apiVersion: "v1", items: LIVE_ITEMS, kind: "List" }));
