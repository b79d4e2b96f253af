/** A flavor's `reservation`, and hand-written objects that count on one. The clock stands at 2026-10-01 12:00 UTC. */
import { clusterQueue, flavorOn, nodePool } from "../../../support/objects";
import { KWOK } from "../../../support/pools";
import { ec2 } from "../classes";
import { CAPACITY, GPU, TYPE, term } from "../inputs";

const { spec } = ec2().nodeClass;
const P5 = term(TYPE, "In", ["p5.48xlarge"]);
const flavor = (name, reservation, rest) => ({
  name,
  requirements: [P5],
  reservation: { id: `cr-${name}`, nodes: 6, ...reservation },
  ...rest,
});
const pool = (...flavors) => ({ nodeClass: { ec2: spec }, flavors });
const one = (reservation, rest) => pool(flavor("a", reservation, rest));
const FALLBACK = { requirements: [P5, term(CAPACITY, "In", ["reserved", "on-demand"])] };
const RETIRED = { retired: true };
const TERMS = { capacityReservationSelectorTerms: [{ id: "cr-other" }] };

export const errors = [
  {
    rule: "reservation-id",
    inputs: one({ id: "arn:aws:ec2:us-east-1:123456789012:capacity-reservation/cr-0abc" }),
    path: "flavors[0].reservation.id",
    says: ['"cr-0abc"'],
    fixed: one({ id: "cr-0abc" }),
  },
  ...["2027-03-01", "2027-03-01T11:30:00", "2027-02-30T11:30:00Z", "2027-03-01T25:30:00Z"].map((ends) => ({
    rule: "time-syntax",
    inputs: one({ ends }),
    path: "flavors[0].reservation.ends",
    says: [ends],
    fixed: one({ ends: "2027-03-01T11:30:00Z" }),
  })),
  {
    rule: "reservation-order",
    inputs: one({ starts: "2027-03-01T11:30:00Z", ends: "2027-03-01T12:30:00+01:00" }),
    path: "flavors[0].reservation.ends",
    fixed: one({ starts: "2027-02-01T11:30:00Z", ends: "2027-03-01T12:30:00+01:00" }),
  },
  {
    rule: "reservation-class",
    inputs: { flavors: [flavor("a")] },
    path: "flavors[0].reservation",
    says: ["nodeClass.ec2"],
    fixed: one(),
    near: { flavors: [flavor("a", {}, { nodeClass: { spec } })] },
  },
  {
    rule: "reservation-class",
    inputs: { ...one(), nodeClass: { ec2: { ...spec, ...TERMS } } },
    path: "flavors[0].reservation",
    says: ["nodeClass.ec2.capacityReservationSelectorTerms"],
    fixed: one(),
  },
  {
    rule: "reservation-class",
    inputs: { flavors: [flavor("a", {}, { nodeClass: KWOK, quotaFrom: "limits" })] },
    path: "flavors[0].reservation",
    says: ["KWOKNodeClass"],
    fixed: one(),
  },
  {
    rule: "flavor-field",
    inputs: { flavors: [{ name: "a", existingNodes: {}, quota: { cpu: 1 }, reservation: { id: "cr-a", nodes: 1 } }] },
    path: "flavors[0].reservation",
    fixed: { flavors: [{ name: "a", existingNodes: {}, quota: { cpu: 1 } }] },
  },
  {
    rule: "reservation-in-two-flavors",
    inputs: pool(flavor("a"), flavor("b", { id: "cr-a" })),
    path: "flavors[1].reservation.id",
    says: ['"a"', "whenEmpty"],
    fixed: pool(flavor("a", {}, RETIRED), flavor("b", { id: "cr-a" })),
  },
  {
    rule: "node-size-unknown",
    inputs: one({}, { requirements: [term(TYPE, "In", ["p9.48xlarge"])] }),
    path: "flavors[0].reservation",
    fixed: one(),
  },
];

const divided = (rest) => ({
  ...pool(flavor("a"), flavor("b")),
  queue: { sharing: "guaranteed", ...rest },
  teams: [
    { name: "x", nodes: { a: 6, b: 0 } },
    { name: "y", nodes: { a: 0, b: 6 } },
  ],
});
const written = (name, rest) => ({
  name,
  ...FALLBACK,
  nodeClass: { ec2: { capacityReservationSelectorTerms: [{ tags: { use: "h100" } }] } },
  limits: { [GPU]: "64" },
  ...rest,
});

export const warnings = [
  {
    rule: "reservation-too-small",
    inputs: one({}, { replicas: 8 }),
    path: "flavors[0].replicas",
    says: ["8", "6 nodes"],
    fixed: one({}, { replicas: 6 }),
    near: one({}, { replicas: 8, ...FALLBACK }),
  },
  {
    rule: "reservation-too-small",
    inputs: one({}, { limits: { nodes: "7" } }),
    path: "flavors[0].limits.nodes",
    fixed: one({}, { limits: { nodes: "6" } }),
  },
  {
    rule: "reservation-not-started",
    inputs: one({ starts: "2026-10-01T12:01:00Z" }),
    path: "flavors[0].reservation.starts",
    says: ["2026-10-01 12:01 UTC"],
    fixed: one({ starts: "2026-10-01T12:01:00Z" }, RETIRED),
    near: one({ starts: "2026-10-01T12:00:00Z" }),
  },
  {
    rule: "reservation-ending",
    inputs: one({ ends: "2026-10-08T11:30:00Z" }),
    path: "flavors[0].reservation.ends",
    says: ["2026-10-08 11:30 UTC", "2026-10-08 10:50 UTC"],
    fixed: one({ ends: "2026-10-08T11:30:00Z" }, RETIRED),
    near: one({ ends: "2026-10-08T12:01:00Z" }),
  },
  {
    rule: "reservation-ended",
    inputs: one({ ends: "2026-10-01T11:30:00Z" }),
    path: "flavors[0].reservation.ends",
    fixed: one({ id: "cr-next", ends: "2026-11-01T11:30:00Z" }),
    near: one({ ends: "2026-10-01T12:01:00Z" }),
  },
  {
    rule: "borrows-before-reservation",
    inputs: divided(),
    path: "queue.flavorFungibility.whenCanBorrow",
    says: ['"a"', '"b"', "TryNextFlavor"],
    fixed: divided({ flavorFungibility: { whenCanBorrow: "TryNextFlavor" } }),
    near: { ...divided(), teams: [{ name: "x", nodes: { a: 6, b: 6 } }, { name: "y" }] },
  },
  {
    rule: "reservation-counted-twice",
    inputs: pool(written("old"), written("new")),
    path: "flavors[1].nodeClass",
    says: ["NodePool/pool-old", "whenEmpty"],
    fixed: pool(written("old", RETIRED), written("new")),
  },
];

const nodeClass = (name, id) => ({
  apiVersion: "karpenter.k8s.aws/v1",
  kind: "EC2NodeClass",
  metadata: { name },
  spec: { ...spec, capacityReservationSelectorTerms: [{ id }] },
});

function reserved(name, id, ...more) {
  const object = nodePool(name, { requirements: [term(CAPACITY, "In", ["reserved"]), ...more], limits: { [GPU]: 64 } });
  object.spec.template.spec.nodeClassRef.name = name;
  return [nodeClass(name, id), object];
}

const inZone = (zone) => term("topology.kubernetes.io/zone", "In", [zone]);
const TWO = [...reserved("a", "cr-a", P5), ...reserved("b", "cr-b", P5), flavorOn("a"), flavorOn("b")];
const queue = (name, a, b, rest) =>
  clusterQueue(
    name,
    { a: { [GPU]: a }, b: { [GPU]: b } },
    { cohortName: "all", preemption: { reclaimWithinCohort: "Any" }, ...rest },
  );

export const objectWarnings = [
  {
    rule: "reservation-counted-twice",
    objects: [...reserved("a", "cr-a", P5), ...reserved("b", "cr-a", P5)],
    object: "NodePool/b",
    path: "spec.template.spec.nodeClassRef",
    says: ["NodePool/a"],
    fixed: reserved("a", "cr-a", P5),
    near: [
      [...reserved("a", "cr-a", P5), ...reserved("b", "cr-b", P5)],
      [...reserved("a", "cr-a", P5), ...reserved("b", "cr-a", term(TYPE, "In", ["p4d.24xlarge"]))],
      [...reserved("a", "cr-a", P5, inZone("x")), ...reserved("b", "cr-a", P5, inZone("y"))],
    ],
  },
  {
    rule: "borrows-before-reservation",
    objects: [...TWO, queue("x", "64", "0"), queue("y", "0", "64")],
    object: "ClusterQueue/y",
    path: "spec.flavorFungibility.whenCanBorrow",
    fixed: [
      ...TWO,
      queue("x", "64", "0"),
      queue("y", "0", "64", { flavorFungibility: { whenCanBorrow: "TryNextFlavor" } }),
    ],
    near: [
      [...TWO, queue("x", "64", "0"), queue("y", { nominalQuota: "0", borrowingLimit: "0" }, "64")],
      [...TWO, queue("x", { nominalQuota: "64", lendingLimit: "0" }, "0"), queue("y", "0", "64")],
      [...TWO, queue("x", "64", "0"), queue("y", "0", "64", { cohortName: "other" })],
    ],
  },
];
