/**
 * A refused input that may be unknown becomes `REFUSED`, and rules pass over it. Any other falls back to its default,
 * or drops out of its list, and a rule that reasons from it would report a mistake that nobody made: a knock-on.
 */
import { entry } from "../core/data";
import type { Finding } from "../core/findings";
import type { Path } from "../core/path";
import type { Gaps } from "../core/shape";

/** A node field, wherever it is written. */
function nodeField(field: string): string[] {
  return [field, `flavors.#.${field}`];
}

const CLOUD = [...nodeField("nodeClass.kind"), ...nodeField("nodeClass.group")];
const RELEASE = ["karpenterVersion"];
const FLAVORS = ["flavors.*.name"];
const SUPPLIER = ["flavors.#.external", "flavors.#.existingNodes"];
const SUPPLIERS = ["flavors.*.external", "flavors.*.existingNodes"];
const TEAMS = ["teams.*"];
const QUEUES = ["queue.enabled"];
const SHARING = [...QUEUES, "queue.sharing"];
const GROUPS = ["queue.coveredResources", "flavors.*.resourceGroup"];
const COVERAGE = [...SHARING, ...GROUPS, ...FLAVORS, ...SUPPLIERS];
const RESERVATION = ["flavors.#.reservation"];
const QUOTA = [...SHARING, ...nodeField("quotaFrom"), ...RESERVATION, ...GROUPS, "flavors.#.retired", ...SUPPLIER];
const GUARANTEES = [...QUOTA, ...TEAMS];
const MACHINES = [...CLOUD, "instanceTypes"];
const WHOLE_NODES = [...QUOTA, ...MACHINES];
const COST = [...MACHINES, ...SUPPLIERS, "patches", ...["limits", "replicas", "requirements"].flatMap(nodeField)];
const LIFETIME = nodeField("disruption.expireAfter");

/** What sets an object apart from others of its kind, where the defaults would not. */
const OWN_NAMES = [
  ...["nodePoolName", "resourceFlavorName", "topologyName"].map((field) => `flavors.*.${field}`),
  ...["name", "kind"].flatMap((field) => nodeField(`nodeClass.${field}`)),
  ...["namespace", "queueName", "clusterQueueName"].map((field) => `teams.*.${field}`),
  "leases.*.namespace",
];

/** What decides which objects there are, and what they are called. */
const OBJECTS = [
  ...OWN_NAMES,
  ...SHARING,
  ...FLAVORS,
  ...SUPPLIERS,
  ...nodeField("nodeClass.ec2"),
  ...nodeField("nodeClass.spec"),
  "flavors.*.topology",
  ...["name", "createNamespace", "groups"].map((field) => `teams.*.${field}`),
  ...[
    "name",
    "namespace",
    "queue.name",
    "queue.createCohort",
    "queue.createLocalQueue",
    "queue.priorityClasses.*.name",
    "leases",
    "ingressConfig",
    "experiments",
  ],
];

/**
 * By rule, the inputs that it reasons from, away from the place of its finding. `*` is any item of a list, and `#` is the
 * item that the finding is in, or any if it is in none. A premise takes in all that it holds, unless it ends in `*`:
 * then it is only that no item dropped out. tests/unit/pool/knock-ons.test.ts tells when a line is missing.
 */
export const PREMISES: Record<string, string[]> = {
  "accelerator-on-spot": [...MACHINES, "flavors.#.retired"],
  "adopt-no-match": OBJECTS,
  "auto-mode-expiry": [...CLOUD, ...LIFETIME],
  "auto-mode-lifetime": [...CLOUD, ...LIFETIME],
  "borrow-needs-reclaim": SHARING,
  "borrow-policy-with-weights": SHARING,
  "borrows-before-reservation": [...GUARANTEES, ...MACHINES, ...nodeField("optInTaints")],
  "cohort-shares-nothing": COVERAGE,
  "consolidation-evicts-jobs": [...QUEUES, ...nodeField("disruption.consolidationPolicy")],
  "cost-above-ceiling": COST,
  "cost-unbounded": COST,
  "covered-without-quota": [...COVERAGE, "limits", "quota", "flavors.*.limits", "flavors.*.quota"],
  "default-local-queue": [...QUEUES, "teams.#.queueName", "queue.createLocalQueue"],
  "device-flavor-open": [...SHARING, ...FLAVORS, "flavors.*.retired"],
  "device-not-offered": WHOLE_NODES,
  "device-without-quota": QUOTA,
  "disk-below-image": CLOUD,
  "disk-not-for-pods": CLOUD,
  "disk-refused": CLOUD,
  "ec2-node-class": CLOUD,
  "empty-resource-group": COVERAGE,
  "efa-without-quota": [...QUOTA, ...CLOUD],
  "experiment-flavor": [...FLAVORS, ...SUPPLIERS, "experiments.#.flavors"],
  "expiry-ignores-freeze": LIFETIME,
  "external-without-cohort": [...QUOTA, "queue.createCohort"],
  "flavor-field": [...FLAVORS, ...SUPPLIER],
  "foreign-key": CLOUD,
  "flavor-labels-clash": COVERAGE,
  "flavor-selects-no-node": [...MACHINES, ...nodeField("nodeLabels"), ...nodeField("requirements")],
  "flavor-unreachable": [
    ...COVERAGE,
    "queue.cohort",
    "flavors.*.retired",
    ...["limits", "quota", "optInTaints"].flatMap(nodeField),
  ],
  "guarantee-hollow": [...GUARANTEES, ...MACHINES],
  "guarantee-not-reclaimed": [...GUARANTEES, "teams.*.lendingLimit", "teams.*.borrowingLimit"],
  "guarantee-unfenced": [...QUEUES, ...TEAMS, "teams.*.namespace"],
  "guaranteed-needs-teams": [...QUEUES, ...TEAMS],
  "guarantees-exceed-quota": GUARANTEES,
  "iam-name-not-bare": [...RELEASE, ...CLOUD],
  "image-family-mismatch": CLOUD,
  "ingress-balancer-class": CLOUD,
  "ingress-client-address": ["ingressConfig.clientAddress"],
  "ingress-config-key": ["ingressConfig.controller"],
  "ingress-config-value": ["ingressConfig.controller"],
  "ingress-no-effect": ["ingressConfig.enableMetrics", "ingressConfig.enableServiceMonitor"],
  "ingress-upload-timeout": ["ingressConfig.controller"],
  "karpenter-version-unnamed": [...RELEASE, ...CLOUD],
  "kubelet-expression-gate": [...RELEASE, ...CLOUD],
  "kubelet-no-room": MACHINES,
  "kubelet-setting-dropped": [...RELEASE, ...CLOUD],
  "lending-above-quota": GUARANTEES,
  "lending-limit-lowered": [...GUARANTEES, ...MACHINES],
  "limit-below-one-node": [...MACHINES, "flavors.#.retired"],
  "limit-too-small": ["flavors.#.retired"],
  "local-queue-of-teams": QUEUES,
  "name-syntax": ["name"],
  "name-too-long": ["name", "queue.name", "flavors.#.nodePoolName", "teams.#.clusterQueueName"],
  "no-cohort": SHARING,
  "no-headroom": QUOTA,
  "no-instance-type": MACHINES,
  "no-known-value": [...RELEASE, ...CLOUD],
  "node-class-ec2": CLOUD,
  "node-class-group": CLOUD,
  "node-class-misspelt": CLOUD,
  "node-class-name": ["name", "flavors.#.name", "flavors.#.nodePoolName"],
  "node-class-unusable": [...RELEASE, ...CLOUD],
  "node-count-unbounded": WHOLE_NODES,
  "node-size-unknown": WHOLE_NODES,
  "node-sizes-differ": WHOLE_NODES,
  "nodes-exceed-flavor": [...GUARANTEES, ...MACHINES, ...nodeField("quotaFrom")],
  "nodes-not-counted": [...SHARING, ...FLAVORS, ...SUPPLIERS, ...nodeField("quotaFrom"), "flavors.*.retired"],
  "not-in-pool": [...FLAVORS, ...GROUPS],
  "old-api-version": RELEASE,
  "os-not-in-family": CLOUD,
  "overhead-fills-node": WHOLE_NODES,
  "overhead-without-effect": WHOLE_NODES,
  "patch-no-match": [...OBJECTS, "patches.#.merge", "patches.#.set", "patches.#.remove"],
  "patch-undoes-input": [...GUARANTEES, ...OBJECTS],
  "queue-too-large": [...QUEUES, ...GROUPS, "ignoreWarnings"],
  "quota-above-limit": QUOTA,
  "quota-above-nodes": [...WHOLE_NODES, ...TEAMS],
  "quota-not-covered": COVERAGE,
  "quota-overflow": QUOTA,
  "quota-without-cohort": GUARANTEES,
  "quota-without-unit": GUARANTEES,
  "rename-moves-team": [...SHARING, "teams.#.previousNames", "teams.#.namespace", "teams.#.clusterQueueName"],
  "repeated-reason": RELEASE,
  "reserve-in-user-data": CLOUD,
  "resource-groups": GROUPS,
  "resource-in-two-groups": COVERAGE,
  "reservation-class": [...CLOUD, ...nodeField("nodeClass")],
  "reservation-counted-twice": [...MACHINES, "flavors.*.retired"],
  "reservation-ended": ["flavors.#.retired"],
  "reservation-ending": ["flavors.#.retired"],
  "reservation-in-two-flavors": ["flavors.*.retired"],
  "reservation-not-started": ["flavors.#.retired"],
  "reservation-one-sided": [...CLOUD, ...FLAVORS, ...RESERVATION],
  "reservation-too-small": ["flavors.#.retired"],
  "restricted-key": CLOUD,
  "same-identity": [...SHARING, ...OWN_NAMES, ...SUPPLIERS],
  "select-on-no-value": [
    ...QUEUES,
    ...FLAVORS,
    ...SUPPLIER,
    ...CLOUD,
    ...["nodeLabels", "requirements", "selectOn"].flatMap(nodeField),
  ],
  "selector-misleads": [
    ...COVERAGE,
    ...CLOUD,
    ...["selectOn", "nodeLabels", "limits", "quota", "optInTaints"].flatMap(nodeField),
  ],
  "share-rounds-to-zero": GUARANTEES,
  "shared-capacity": SUPPLIERS,
  "sharing-mode": SHARING,
  "static-needs-quota": [...QUOTA, ...nodeField("quota")],
  "static-pool-gate": CLOUD,
  "too-many-taints": QUEUES,
  "topology-differs": [...QUEUES, "flavors.*.topologyName", "flavors.*.resourceFlavorName", ...SUPPLIERS],
  "topology-needs-nodes": [...QUEUES, ...SUPPLIER, ...nodeField("replicas")],
  "unknown-value": CLOUD,
  "user-data-format": CLOUD,
  "user-data-ignored": [...RELEASE, ...CLOUD],
};

/** Either may be what keeps a warning away. */
const OF_EVERY_WARNING = ["ignoreWarnings", "patches"];

/** The path and all that lead to it, in the notation of `PREMISES`. */
function leadingTo(path: Path): string[] {
  return path.map((_, i) => path.slice(0, i + 1).join("."));
}

/** Tells whether a finding may be there only because of a mistake that the shape check has reported. */
export function knockOns({ refused, strays }: Gaps): (finding: Finding) => boolean {
  const spellings = refused.flatMap((path) => [path, path.map((step) => (typeof step === "number" ? "*" : step))]);
  const gaps = new Set(spellings.map((path) => path.join(".")));
  const aroundGaps = new Set(spellings.flatMap(leadingTo));
  const misplaced = new Set<Path[number]>(strays);
  const isInGap = (path: Path): boolean => leadingTo(path).some((place) => gaps.has(place));
  const isInDoubt = (input: Path): boolean =>
    isInGap(input) ||
    (input.at(-1) !== "*" && aroundGaps.has(input.join("."))) ||
    misplaced.has(input[input.length - 1]);
  return ({ rule, severity, path }) => {
    const premises = [...(entry(PREMISES, rule) ?? []), ...(severity === "warning" ? OF_EVERY_WARNING : [])];
    const placed = (premise: string): Path =>
      premise.split(".").map((step, i, [list]) => (step !== "#" ? step : list === path[0] ? (path[i] ?? "*") : "*"));
    return isInGap(path) || premises.map(placed).some(isInDoubt);
  };
}
