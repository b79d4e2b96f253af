/** Rules on one hand-written object. `near` is a list of sets. */
import { clusterQueue, groupOf, kueueObject, nodePool } from "../../../support/objects";
import { letters } from "../inputs";

const HOST = "kubernetes.io/hostname";
const topology = (...labels) => [kueueObject("Topology", "t", { levels: labels.map((nodeLabel) => ({ nodeLabel })) })];
const worker = (clusterSource) => [kueueObject("MultiKueueCluster", "w", { clusterSource })];
const KUBE_CONFIG = { kubeConfig: { location: "secret" } };
const FLAVOR = kueueObject("ResourceFlavor", "f");
const described = (metadata) => [{ ...FLAVOR, metadata }];
const ones = (prefix, count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`${prefix}${i}`, 1]));
const grouped = (...groups) => [
  kueueObject("ClusterQueue", "q", { namespaceSelector: {}, resourceGroups: groups.map(groupOf) }),
];
const tolerating = (toleration) => [{ ...FLAVOR, spec: { tolerations: [toleration] } }];
const taintedAt = (timeAdded) => [{ ...FLAVOR, spec: { nodeTaints: [{ key: "a", effect: "NoExecute", timeAdded }] } }];
const oldQueue = (spec) => [kueueObject("ClusterQueue", "q", { namespaceSelector: {}, ...spec }, "v1beta1")];

export const objectErrors = [
  {
    rule: "taint-time",
    objects: taintedAt("2026-12-20"),
    object: "ResourceFlavor/f",
    path: "spec.nodeTaints[0].timeAdded",
    fixed: taintedAt(undefined),
    near: [taintedAt("2026-12-20T08:00:00Z"), taintedAt("2026-12-20T08:00:00.5+01:00")],
  },
  {
    rule: "unknown-field",
    objects: [kueueObject("Topology", "t", { level: [{ nodeLabel: "rack" }] })],
    object: "Topology/t",
    path: "spec.level",
    says: ["levels"],
    fixed: [kueueObject("Topology", "t", { levels: [{ nodeLabel: "rack" }] })],
  },
  {
    rule: "topology-levels",
    objects: topology(HOST, "rack"),
    object: "Topology/t",
    path: "spec.levels[0].nodeLabel",
    fixed: topology("rack", HOST),
  },
  {
    rule: "topology-levels",
    objects: topology("rack", "rack"),
    object: "Topology/t",
    path: "spec.levels[1].nodeLabel",
    fixed: topology("rack"),
  },
  {
    rule: "multikueue-cluster-source",
    objects: worker({ ...KUBE_CONFIG, clusterProfileRef: { name: "p" } }),
    object: "MultiKueueCluster/w",
    path: "spec.clusterSource",
    fixed: worker(KUBE_CONFIG),
  },
  {
    rule: "missing-field",
    objects: described({}),
    object: "ResourceFlavor/",
    path: "metadata.name",
    fixed: [FLAVOR],
    near: [described({ generateName: "f-" })],
  },
  {
    rule: "object-too-large",
    objects: described({ name: "f", annotations: { a: letters(2 ** 18) } }),
    object: "ResourceFlavor/f",
    path: "metadata.annotations",
    says: [2 ** 18 + 1],
    fixed: described({ name: "f", annotations: { a: letters(2 ** 18 - 1) } }),
  },
  ...[{ kind: "Nodepool" }, { kind: "NodePools" }, { kind: "ＮｏｄｅＰｏｏｌ" }, { kind: undefined }].map((slip) => ({
    rule: "unknown-kind",
    objects: [{ ...nodePool("a"), ...slip }],
    object: `${slip.kind ?? ""}/a`,
    path: "kind",
    says: ["NodePool"],
    fixed: [nodePool("a")],
    near: [[{ ...nodePool("a"), kind: "NodeClaim" }]],
  })),
  ...["karpenter.k8s.aws/v1", "karpenter.io/v1", "v1", undefined].map((apiVersion) => ({
    rule: "unknown-kind",
    objects: [{ ...nodePool("a"), apiVersion }],
    object: "NodePool/a",
    path: "apiVersion",
    says: ["karpenter.sh/v1"],
    fixed: [nodePool("a")],
    near: [[{ ...nodePool("a"), apiVersion: "hypershift.openshift.io/v1beta1" }]],
  })),
  {
    rule: "unknown-kind",
    objects: [{ apiVersion: "karpenter.sh/v1alpha5", kind: "Provisioner", metadata: { name: "a" } }],
    object: "Provisioner/a",
    path: "kind",
    says: ["NodePool"],
    fixed: [nodePool("a")],
  },
  {
    rule: "unknown-field",
    objects: [nodePool("a", { ttlSecondsAfterEmpty: 30 })],
    object: "NodePool/a",
    path: "spec.ttlSecondsAfterEmpty",
    says: ["consolidateAfter"],
    fixed: [nodePool("a")],
  },
  {
    rule: "unknown-field",
    objects: [clusterQueue("q", { a: { cpu: 1 } }, { namespaceSelector: { team: "a" } })],
    object: "ClusterQueue/q",
    path: "spec.namespaceSelector.team",
    says: ["matchLabels"],
    fixed: [clusterQueue("q", { a: { cpu: 1 } }, { namespaceSelector: { matchLabels: { team: "a" } } })],
  },
  {
    rule: "unknown-field",
    objects: [clusterQueue("q", { a: { cpu: { nominalQuota: 1, borrowingLimit: 1 } } }, { cohort: "org" })],
    object: "ClusterQueue/q",
    path: "spec.cohort",
    says: ["cohortName"],
    fixed: [clusterQueue("q", { a: { cpu: { nominalQuota: 1, borrowingLimit: 1 } } }, { cohortName: "org" })],
  },
];

export const objectWarnings = [
  {
    rule: "taken-only-when-new",
    objects: grouped({ a: { cpu: 0.5 } }),
    object: "ClusterQueue/q",
    path: "spec.resourceGroups[0].flavors[0].resources[0].nominalQuota",
    says: ["0.5"],
    fixed: grouped({ a: { cpu: "0.5" } }),
    near: [grouped({ a: { cpu: 5 } })],
  },
  {
    rule: "taken-only-when-new",
    objects: oldQueue({ cohort: "" }),
    object: "ClusterQueue/q",
    path: "spec.cohort",
    fixed: oldQueue({}),
  },
  {
    rule: "toleration-empty-key",
    objects: tolerating({ key: "", operator: "Equal", value: "a" }),
    object: "ResourceFlavor/f",
    path: "spec.tolerations[0].key",
    fixed: tolerating({ key: "", operator: "Exists" }),
  },
  {
    rule: "queue-too-large",
    objects: grouped({ a: ones("r", 17) }),
    object: "ClusterQueue/q",
    path: "spec.resourceGroups[0].coveredResources",
    says: [17],
    fixed: grouped({ a: ones("r", 16) }, { b: ones("s", 1) }),
  },
  {
    rule: "quota-overflow",
    objects: [clusterQueue("q", { a: { memory: "3Ei" }, b: { memory: "5Ei" } })],
    object: "ClusterQueue/q",
    path: "spec.resourceGroups[0].flavors[1].resources[0].nominalQuota",
    fixed: [clusterQueue("q", { a: { memory: "3Ei" }, b: { memory: "4Ei" } })],
  },
];
