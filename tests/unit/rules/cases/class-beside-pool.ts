/** A NodePool and its EC2NodeClass that do not agree. */
import { clusterQueue, flavorOn, nodePool } from "../../../support/objects";
import { WINDOWS, ec2 } from "../classes";
import { CAPACITY, aws, requiring, term } from "../inputs";

const [OS, BUILD, EFA] = ["kubernetes.io/os", "node.kubernetes.io/windows-build", "vpc.amazonaws.com/efa"];
const RESERVING = { capacityReservationSelectorTerms: [{ id: "cr-0abc" }] };
const FABRIC = {
  networkInterfaces: ["interface", "efa-only", "efa-only"].map((interfaceType, networkCardIndex) => ({
    networkCardIndex,
    deviceIndex: 0,
    interfaceType,
  })),
};
const asking = (fields, key, ...values) => ({ ...ec2(fields), ...requiring(key, "In", values) });
const beside = (rule, inputs, fixed, says, near) => ({ rule, inputs, path: "requirements[0]", fixed, says, near });
const buying = (name, type) => ({ name, ...requiring(CAPACITY, "In", [type]) });

export const warnings = [
  beside(
    "os-not-in-family",
    asking({}, OS, "windows"),
    asking(WINDOWS, OS, "windows"),
    ["AL2023", "linux"],
    requiring(OS, "In", ["windows"]),
  ),
  beside("os-not-in-family", asking(WINDOWS, OS, "linux"), asking(WINDOWS, OS, "linux", "windows"), ["windows"]),
  beside("os-not-in-family", asking(WINDOWS, BUILD, "10.0.17763"), asking(WINDOWS, BUILD, "10.0.20348"), [
    "10.0.20348",
  ]),
  beside("os-not-in-family", asking({}, BUILD, "10.0.17763"), ec2(), [], {
    ...ec2(),
    ...requiring(BUILD, "DoesNotExist"),
  }),
  beside(
    "reservation-one-sided",
    asking({}, CAPACITY, "reserved"),
    asking(RESERVING, CAPACITY, "reserved"),
    ["no node starts"],
    requiring(CAPACITY, "In", ["reserved"]),
  ),
  beside(
    "reservation-one-sided",
    asking({}, CAPACITY, "reserved", "spot"),
    asking({}, CAPACITY, "spot"),
    ["none is used"],
    { ...ec2(), ...requiring(CAPACITY, "NotIn", ["spot"]) },
  ),
  beside(
    "reservation-one-sided",
    asking({}, aws("capacity-reservation-id"), "cr-0abc"),
    asking(RESERVING, aws("capacity-reservation-id"), "cr-0abc"),
    ["no node starts"],
  ),
  beside(
    "reservation-one-sided",
    asking(RESERVING, CAPACITY, "on-demand"),
    asking(RESERVING, CAPACITY, "on-demand", "reserved"),
    ['"reserved"'],
    { ...ec2(RESERVING), flavors: [buying("a", "spot"), buying("b", "reserved")] },
  ),
  {
    rule: "efa-without-quota",
    inputs: { ...ec2(FABRIC), limits: { cpu: 960 } },
    path: "limits",
    says: [2, EFA],
    fixed: { ...ec2(FABRIC), limits: { cpu: 960, [EFA]: 20 } },
    near: { ...ec2(FABRIC), limits: { cpu: 960 }, queue: { enabled: false } },
  },
  {
    rule: "efa-without-quota",
    inputs: { ...ec2(FABRIC), replicas: 2, quota: { cpu: 96 } },
    path: "limits",
    says: ["to quota"],
    fixed: { ...ec2(FABRIC), replicas: 2, quota: { cpu: 96, [EFA]: 4 } },
  },
];

const nodeClass = (fields, name = "default") => ({
  apiVersion: "karpenter.k8s.aws/v1",
  kind: "EC2NodeClass",
  metadata: { name },
  spec: ec2(fields).nodeClass.spec,
});
const queued = (fields, quotas) => [nodeClass(fields), nodePool("a"), flavorOn("a"), clusterQueue("q", { a: quotas })];
const FOR_WINDOWS = nodePool("a", { requirements: [term(OS, "In", ["windows"])] });

export const objectWarnings = [
  {
    rule: "os-not-in-family",
    objects: [nodeClass(), FOR_WINDOWS],
    object: "NodePool/a",
    path: "spec.template.spec.requirements[0]",
    fixed: [nodeClass(WINDOWS), FOR_WINDOWS],
    near: [[nodeClass({}, "other"), FOR_WINDOWS]],
  },
  {
    rule: "efa-without-quota",
    objects: queued(FABRIC, { cpu: 960 }),
    object: "ClusterQueue/q",
    path: "spec.resourceGroups[0].flavors[0].resources",
    fixed: queued(FABRIC, { cpu: 960, [EFA]: 20 }),
    near: [queued({}, { cpu: 960 })],
  },
];
