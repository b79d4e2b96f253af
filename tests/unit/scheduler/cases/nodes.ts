/** What DaemonSets, NodeOverlays and node classes do to a launch: a name, the objects, the job, and its outline with its notes. */
import { GPU, affinity, container } from "../../../support/jobs";
import { daemonSet, nodeOverlay, nodePool } from "../../../support/objects";
import { FOUR_CPUS, of, pods } from "./launch";

const TYPE = "node.kubernetes.io/instance-type";
const ZONE = "topology.kubernetes.io/zone";
const CAPACITY = "karpenter.sh/capacity-type";
const NODE_POOL = "karpenter.sh/nodepool";
const MIG = "nvidia.com/mig-1g.5gb";
const isIn = (key, ...values) => ({ key, operator: "In", values });

export function ec2Class(spec = {}) {
  const selectors = { subnetSelectorTerms: [{ id: "subnet-1" }], securityGroupSelectorTerms: [{ id: "sg-1" }] };
  return {
    apiVersion: "karpenter.k8s.aws/v1",
    kind: "EC2NodeClass",
    metadata: { name: "default" },
    spec: { role: "nodes", amiSelectorTerms: [{ alias: "al2023@v20260101" }], ...selectors, ...spec },
  };
}

function onAutoMode(spec) {
  const pool = nodePool("a", spec);
  pool.spec.template.spec.nodeClassRef = { group: "eks.amazonaws.com", kind: "NodeClass", name: "default" };
  const nodeClass = { apiVersion: "eks.amazonaws.com/v1", kind: "NodeClass", metadata: { name: "default" }, spec: {} };
  return [pool, nodeClass];
}

const onPool = (spec, ...others) => [nodePool("a", spec), ec2Class(), ...others];
const onClass = (spec, classSpec, ...others) => [nodePool("a", spec), ec2Class(classSpec), ...others];

/** An m5.xlarge has 3920m for pods. */
const LARGE = pods({ cpu: "3" });
const ONE_GPU = pods({ [GPU]: "1" });
const G5 = of("g5.xlarge");
const TAINTS = [{ key: "x", effect: "NoSchedule" }];
const TOLERANT = { tolerations: [{ key: "x", operator: "Exists" }] };
const agent = (spec) => daemonSet("agent", { cpu: "1" }, spec);
const besideAgent = (spec, pool = {}) => onPool({ ...FOUR_CPUS, ...pool }, agent(spec));
const plugin = (spec) => daemonSet("plugin", {}, { image: "nvcr.io/nvidia/k8s-device-plugin:v0.17.0", ...spec });
const sidecar = container({ cpu: "1" }, { name: "sidecar", restartPolicy: "Always" });
const onOneKey = (key, operator, ...values) => ({ affinity: affinity([{ key, operator, values }]) });
const onPort = (containerPort, hostPort?) => ({
  containers: [container({}, { ports: [{ containerPort, hostPort }] })],
});
const NOT_ON_AUTO_MODE = onOneKey("eks.amazonaws.com/compute-type", "NotIn", "auto");

const DAEMON_SETS = [
  ["a DaemonSet", besideAgent(), LARGE, "no-node too-large"],
  ["all that it leaves", besideAgent(), pods({ cpu: "2920m" }), "lands"],
  ["two that add up", [...besideAgent(), daemonSet("b", { cpu: "1" })], pods({ cpu: "2" }), "no-node too-large"],
  ["its sidecar", besideAgent({ initContainers: [sidecar] }), pods({ cpu: "2" }), "no-node too-large"],
  [
    "its limit, with no request",
    besideAgent({ containers: [container({}, { resources: { limits: { cpu: "1" } } })] }),
    LARGE,
    "no-node too-large",
  ],
  [
    "its part of each node",
    besideAgent({}, { limits: { cpu: 8 } }),
    pods({ cpu: "1" }, { count: 5 }),
    "no-node limits",
  ],
  ["that on nodes that run", besideAgent({}, { replicas: 1 }), pods({ cpu: "1" }, { count: 3 }), "no-node replicas"],
  ["its pod's slot", onClass(FOUR_CPUS, { kubelet: { maxPods: 1 } }, agent()), pods({}), "no-node too-large"],
  [
    "a port that it has",
    besideAgent({ ...onPort(9100), hostNetwork: true }),
    pods({}, onPort(9100, 9100)),
    "unknown port-taken",
  ],
  ["another port", besideAgent(onPort(9100, 9100)), pods({}, onPort(9100, 9101)), "lands"],
  ["a taint against it", besideAgent({ tolerations: [] }, { taints: TAINTS }), pods({ cpu: "3" }, TOLERANT), "lands"],
  ["one on another NodePool", besideAgent({ nodeSelector: { [NODE_POOL]: "b" } }), LARGE, "lands"],
  ["one on a label that nothing gives", besideAgent({ nodeSelector: { size: "big" } }), LARGE, "lands"],
  ["one that rules that label out", besideAgent(onOneKey("size", "NotIn", "big")), LARGE, "no-node too-large"],
  ["one on Windows", besideAgent({ nodeSelector: { "kubernetes.io/os": "windows" } }), LARGE, "lands"],
  ["one in a zone that a node may get", besideAgent({ nodeSelector: { [ZONE]: "x" } }), LARGE, "no-node too-large"],
  [
    "one on only some types",
    besideAgent(onOneKey(TYPE, "In", "m5.xlarge"), of("m5.xlarge", "c5.xlarge")),
    LARGE,
    "lands",
  ],
  [
    "that under a limit, since a node in another zone has more room",
    besideAgent({ nodeSelector: { [ZONE]: "x" } }, { limits: { cpu: 4 } }),
    pods({ cpu: "1" }, { count: 3 }),
    "unknown cloud-choice",
  ],
  [
    "that on nodes that run",
    besideAgent({ nodeSelector: { [ZONE]: "x" } }, { replicas: 1 }),
    LARGE,
    "unknown cloud-choice",
  ],
  ["one that keeps off Auto Mode", [...onAutoMode(FOUR_CPUS), agent(NOT_ON_AUTO_MODE)], LARGE, "lands default-class"],
  ["none, and little room for one", onPool(FOUR_CPUS), pods({ cpu: "3421m" }), "lands little-room"],
  ["none, and the usual room", onPool(FOUR_CPUS), pods({ cpu: "3420m" }), "lands"],
  ["none, and a larger type", onPool(of("m5.xlarge", "m5.2xlarge")), pods({ cpu: "3900m" }), "lands"],
];

const barred = (classSpec, ...plugins) => onClass({ ...G5, taints: TAINTS }, classSpec, ...plugins);
const TOLERANT_GPU = pods({ [GPU]: "1" }, TOLERANT);
const INTOLERANT = plugin({ tolerations: [] });
const BOTTLEROCKET = { amiSelectorTerms: [{ alias: "bottlerocket@v1.50.0" }] };
const sharing = (more) => ({ ...BOTTLEROCKET, userData: `device-sharing-strategy = "time-slicing"\n${more}` });
const image = (term) => ({ amiFamily: "AL2023", amiSelectorTerms: [term] });
const stock = (variant) => image({ name: `amazon-eks-node-al2023-${variant}-1.33-*` });
const AL2 = { amiSelectorTerms: [{ alias: "al2@v20250101" }] };

const SOFTWARE = [
  ["a device plugin that a taint keeps off", barred({}, INTOLERANT), TOLERANT_GPU, "unknown plugin-barred"],
  ["that beside one that runs", barred({}, INTOLERANT, plugin()), TOLERANT_GPU, "lands"],
  ["that on an image with its own", barred(BOTTLEROCKET, INTOLERANT), TOLERANT_GPU, "lands"],
  ["that for pods with no device", barred({}, INTOLERANT), pods({}, TOLERANT), "lands"],
  ["GPUs that Bottlerocket shares", onClass(G5, sharing("")), ONE_GPU, "unknown gpus-renamed"],
  ["those under their own name", onClass(G5, sharing("rename-by-default = false")), ONE_GPU, "lands"],
  ["an image with no driver", onClass(G5, stock("x86_64-standard")), ONE_GPU, "unknown image-driver"],
  ["that for pods that need none", onClass(G5, stock("x86_64-standard")), pods({}), "lands"],
  ["an image with the driver", onClass(G5, stock("x86_64-nvidia")), ONE_GPU, "lands"],
  ["an image for arm64", onClass(G5, stock("arm64-nvidia")), ONE_GPU, "unknown image-architecture"],
  ["an image by its id", onClass(G5, image({ id: "ami-0123" })), ONE_GPU, "lands own-image"],
  ["AL2 for a GPU on arm64", onClass(of("g5g.xlarge"), AL2), ONE_GPU, "no-node no-type"],
  ["AL2 for one on amd64", onClass(G5, AL2), ONE_GPU, "lands"],
  ["Auto Mode's NVMe disks", onAutoMode(G5), pods({ "ephemeral-storage": "200Gi" }), "lands default-class"],
  ["more than those", onAutoMode(G5), pods({ "ephemeral-storage": "250Gi" }), "no-node too-large default-class"],
];

const slices = (count, spec, name = "slices") => nodeOverlay(name, { capacity: { [GPU]: count }, ...spec });
const FOUR_GPUS = pods({ [GPU]: "4" });
const selecting = (...requirements) => onPool(G5, slices(4, { requirements }));
const reported = (status) => ({ ...slices(4), status: { conditions: [{ type: "Ready", status }] } });

const OVERLAYS = [
  ["time slices", onPool(G5, slices(4)), FOUR_GPUS, "lands overlay"],
  ["a limit that counts them", onPool({ ...G5, limits: { [GPU]: 2 } }, slices(4)), ONE_GPU, "no-node limits"],
  ["a MIG resource", onPool(G5, nodeOverlay("mig", { capacity: { [MIG]: 7 } })), pods({ [MIG]: "7" }), "lands overlay"],
  ["an overlay for this NodePool", selecting(isIn(NODE_POOL, "a")), FOUR_GPUS, "lands overlay"],
  ["one for another", selecting(isIn(NODE_POOL, "b")), FOUR_GPUS, "no-node too-large"],
  ["one for another type", selecting(isIn(TYPE, "g6.xlarge")), FOUR_GPUS, "no-node too-large"],
  ["one for spot, which holds for all", selecting(isIn(CAPACITY, "spot")), FOUR_GPUS, "lands overlay"],
  [
    "one on a node label",
    onPool({ ...G5, metadata: { labels: { size: "big" } } }, slices(4, { requirements: [isIn("size", "big")] })),
    FOUR_GPUS,
    "lands overlay",
  ],
  [
    "one on a requirement, which it does not see",
    onPool(
      { requirements: [...G5.requirements, isIn("size", "big")] },
      slices(4, { requirements: [isIn("size", "big")] }),
    ),
    FOUR_GPUS,
    "no-node too-large",
  ],
  ["a heavier one", onPool(G5, slices(4), slices(2, { weight: 1 }, "heavy")), FOUR_GPUS, "no-node too-large"],
  [
    "one that loses a conflict, with all that it sets",
    onPool(G5, slices(4), nodeOverlay("mig", { capacity: { [GPU]: 1, [MIG]: 7 } })),
    pods({ [MIG]: "1" }),
    "no-node strange-resource",
  ],
  [
    "one that AWS rejects",
    onPool(G5, nodeOverlay("efa", { capacity: { [GPU]: 4, "vpc.amazonaws.com/efa": 1 } })),
    FOUR_GPUS,
    "no-node too-large",
  ],
  ["one that is ready", onPool(G5, reported("True")), FOUR_GPUS, "lands"],
  ["one that is not", onPool(G5, reported("False")), FOUR_GPUS, "no-node too-large"],
  [
    "huge pages, which come out of the memory",
    onPool(FOUR_CPUS, nodeOverlay("pages", { capacity: { "hugepages-2Mi": "8Gi" } })),
    pods({ memory: "8Gi" }),
    "no-node too-large",
  ],
];

const needing = (requirement) => onPool({ requirements: [...FOUR_CPUS.requirements, requirement] });
const TWO_ZONES = needing({ ...isIn(ZONE, "x", "y"), minValues: 2 });
const cpuCounts = (minValues) =>
  onPool({ requirements: [{ key: "karpenter.k8s.aws/instance-cpu", operator: "Exists", minValues }] });
const staticCpuCounts = (minValues, ...others) =>
  onPool({
    replicas: 1,
    requirements: [{ key: "karpenter.k8s.aws/instance-cpu", operator: "Gt", values: ["1"], minValues }, ...others],
  });
const ofTypes = (...types) => isIn("node.kubernetes.io/instance-type", ...types);
const RESERVED_ONLY = { requirements: [isIn(CAPACITY, "reserved")] };
const RESERVING = { capacityReservationSelectorTerms: [{ id: "cr-0123" }] };

const REQUIREMENTS = [
  ["minValues of zones", TWO_ZONES, pods({}), "lands"],
  ["that for pods in one zone", TWO_ZONES, pods({}, { nodeSelector: { [ZONE]: "x" } }), "no-node min-values-selected"],
  ["minValues of a custom label", needing({ ...isIn("lane", "x", "y"), minValues: 2 }), pods({}), "no-node min-values"],
  ["minValues that the cheapest types meet", cpuCounts(2), pods({}), "lands"],
  ["minValues that only dearer ones meet", cpuCounts(10), pods({}), "unknown min-values-cheapest"],
  ["minValues that all together miss", cpuCounts(50), pods({}), "no-node min-values"],
  ["minValues that a static pool meets", staticCpuCounts(2, ofTypes("m5.large", "m5.xlarge")), pods({}), "lands"],
  ["minValues that it misses", staticCpuCounts(2, ofTypes("m5.large", "c5.large")), pods({}), "unknown cloud-choice"],
  ["minValues that only its dearer types meet", staticCpuCounts(10), pods({}), "unknown min-values-cheapest"],
  ["reserved nodes, and no reservation", onPool(RESERVED_ONLY), pods({}), "no-node no-reservation"],
  ["reserved nodes, and one", onClass(RESERVED_ONLY, RESERVING), pods({}), "lands"],
  [
    "the label of the node class",
    onPool({}),
    pods({}, { nodeSelector: { "karpenter.k8s.aws/ec2nodeclass": "default" } }),
    "no-node pod-ignored",
  ],
];

/** A leader, and four workers of one cpu. */
function leading(cpu, leaderSpec = {}) {
  const jobOf = (name, requests, rest) => ({ name, template: { spec: pods(requests, rest).spec } });
  const replicatedJobs = [jobOf("leader", { cpu }, leaderSpec), jobOf("workers", { cpu: "1" }, { count: 4 })];
  return {
    apiVersion: "jobset.x-k8s.io/v1alpha2",
    kind: "JobSet",
    metadata: { name: "train" },
    spec: { replicatedJobs },
  };
}
const upTo = (nodes) => onPool({ ...FOUR_CPUS, limits: { cpu: 4 * nodes } });

const IGNORED = { affinity: affinity([{ key: "kubernetes.io/hostname", operator: "NotIn", values: ["broken"] }]) };

const ORDERS = [
  ["small pods that may take a part of every node", upTo(3), leading("3"), "unknown crowded-out"],
  ["those with a node to spare for each", upTo(5), leading("3"), "lands"],
  ["a pod that Karpenter ignores, beside others", upTo(5), leading("1", IGNORED), "unknown sibling-nodes"],
  ["one that is too large for what they leave", upTo(5), leading("3500m", IGNORED), "no-node pod-ignored"],
  ["pods of one size", upTo(2), leading("1"), "lands"],
];

export const ON_NODES = [...ORDERS, ...DAEMON_SETS, ...SOFTWARE, ...OVERLAYS, ...REQUIREMENTS];
