/** The inputs on nodes. The node fields stand at the top of a pool and on each flavor. */
import * as z from "zod/mini";
import { ASSUMED, NEWEST, karpenterRelease } from "../../clouds/release";
import { errorRule } from "../../core/findings";
import {
  held,
  integer,
  must,
  object,
  optional,
  required,
  text,
  HARMLESS,
  REPLACES_NODES,
  SEE_FIELDS,
  choice,
  defaulted,
  filled,
  flag,
  freeForm,
  late,
  list,
  map,
  type Parsed,
} from "../../core/schema";
import { quote } from "../../core/words";
import { hintsFor } from "../../kinds/fields";
import { classGroup, requirementOperator, taintValue } from "../../kinds/node-pool/schema";
import { taintEffect } from "../../kinds/taint";
import { time } from "../../units/date";
import { duration } from "../../units/duration";
import { dnsLabel, labelKey, labelValue, labels, nonEmptyText, shortName, subdomain } from "../../units/names";
import { nonNegativeQuantity, quantity } from "../../units/quantity";
import { flavorDisruption, poolDisruption } from "./disruption-inputs";
import { ec2Inputs } from "./ec2-inputs";
import { inherited } from "./inherited";

export const ID = errorRule(
  "reservation-id",
  'The id of a reservation or a Capacity Block is "cr-" and then digits and lower-case letters. Write it like "cr-0123456789abcdef0".',
);

function idProblem(id: string): string | false {
  if (/^cr-[0-9a-z]+$/.test(id)) return false;
  const inArn = /\/(cr-[0-9a-z]+)$/.exec(id)?.[1];
  const wayOut = inArn ? `Give only its last part, ${quote(inArn)}.` : 'Write it like "cr-0123456789abcdef0".';
  return `${quote(id)} is not the id of a reservation or a Capacity Block. ${wayOut}`;
}

const CAPACITY =
  "Changing it stops no node, but another team may reclaim lowered quota.\n\nOtherwise jobs above a lowered quota finish.";

const reservation = object(
  {
    id: required(
      held(text(must(ID, idProblem))),
      "Its id, such as `cr-0123456789abcdef0`.",
      "Changing it replaces the earlier reservation's nodes.\n\nWhere `reserved` is the only capacity type that is every node, so the guard refuses it until the earlier `ends` has passed.",
    ),
    nodes: required(held(integer(1)), "How many nodes it holds.", CAPACITY),
    hourlyPrice: optional(
      held(z.number().check(z.gte(0), z.lte(1e9))),
      "US dollars an hour for one node. Default: the on-demand price.",
      "Changing it changes only the cost ceiling.",
    ),
    starts: optional(
      held(time),
      "When it starts, such as `2027-02-01T11:30:00Z`.\n\nThe pool warns until then. Default: already.",
      "Changing it changes no object.",
    ),
    ends: optional(
      held(time),
      "When it ends.\n\nWrite it like `2027-03-01T11:30:00Z`. The pool warns from a week before. Default: never.",
      "Changing it leaves running nodes and jobs alone.",
    ),
  },
  {
    title: "Reservation",
    description: "An on-demand capacity reservation or a Capacity Block of AWS.",
    hints: { instanceCount: "Use nodes.", startDate: "Use starts.", endDate: "Use ends." },
  },
);

export type ReservationInputs = Parsed<typeof reservation>;

const NARROWING = "Changing it replaces the nodes that no longer fit.\n\nWidening replaces none.";
const IMMUTABLE = "Changing it fails on a live NodePool.\n\nAdd a flavor instead.";

const FROZEN =
  "Before Kueue 0.20, any edit to the ResourceFlavor's labels or to `taints` fails too: add a new flavor, and retire this one.";

const requirement = object(
  {
    key: required(
      held(labelKey),
      "The node label to constrain, such as `kubernetes.io/arch`.",
      "Changing it replaces the nodes that lack the new label.",
    ),
    operator: defaulted(held(requirementOperator), "In", "How the label is compared with `values`.", NARROWING),
    values: optional(
      held(list(held(labelValue))),
      "One or more for `In`; exactly one whole number for `Gt`, `Lt`, `Gte` and `Lte`. Default: no values, which is what `Exists` and `DoesNotExist` take.",
      NARROWING,
    ),
    minValues: optional(
      held(integer(1, 50)),
      "How many different values of the key each launch must be able to choose from. Default: one is enough.",
      HARMLESS,
    ),
  },
  { title: "Requirement", description: "A condition on a node label. Its `operator` is `In` by default." },
);

const taint = object(
  {
    key: required(held(labelKey), "The taint's key.", REPLACES_NODES),
    value: optional(
      held(taintValue),
      "The taint's value. Default: the taint has only a key and an effect.",
      REPLACES_NODES,
    ),
    effect: required(held(taintEffect), "What happens to a pod that does not tolerate it.", REPLACES_NODES),
  },
  {
    title: "Taint",
    description: "A taint on every node.",
    hints: { operator: "Only tolerations have one. Remove it.", timeAdded: "Kubernetes sets it. Remove it." },
  },
);

const EDITS_CLASS =
  "Changing it usually replaces every node.\n\nThat holds for most fields, `tags` among them, and for every NodePool that uses the class.";

const nodeClass = object(
  {
    name: optional(
      held(nonEmptyText),
      "The class's name. Default: `default`, or the pool's name if it creates the class.\n\nA flavor's own class is called after its NodePool.",
      REPLACES_NODES,
    ),
    kind: optional(nonEmptyText, "The class's kind. Default: `EC2NodeClass`.", IMMUTABLE),
    group: optional(
      classGroup,
      "The class's API group. Default: a known kind's.\n\nThe known kinds are `EC2NodeClass`, `AKSNodeClass` and Auto Mode's `NodeClass`.",
      IMMUTABLE,
    ),
    version: optional(dnsLabel, "The API version of a created class. Default: a known kind's.", HARMLESS),
    ec2: optional(
      ec2Inputs,
      "Creates an EC2NodeClass. A flavor's is merged over the pool's.\n\nThe pool's may be an `ec2` or a `spec`. Maps are merged key by key, while lists are replaced, and `role` and `instanceProfile` replace each other. Default: none.",
      EDITS_CLASS,
    ),
    spec: optional(
      held(freeForm),
      "Creates a class for another cloud, or with fields that `ec2` lacks.\n\nA flavor's replaces the pool's whole. An EC2NodeClass is checked; other kinds are passed on as they are. With neither this nor `ec2`, the named class has to exist. Default: none.",
      EDITS_CLASS,
    ),
  },
  { title: "NodeClass", description: "The cloud settings of the nodes: image, network and role." },
);

const nodeFields = {
  nodeClass: optional(
    nodeClass,
    "The node class to use, or to create. Default: the EC2NodeClass `default`.",
    SEE_FIELDS,
  ),
  requirements: optional(held(list(requirement, 0, 100)), "Which nodes Karpenter may launch. Default: any.", NARROWING),
  limits: optional(
    held(map(held(quantity))),
    "The most that the nodes may add up to, by resource.\n\nQuota follows it. Default: no limit.",
    CAPACITY,
  ),
  quota: optional(
    held(map(held(nonNegativeQuantity), labelKey)),
    "Kueue's quota, by resource. Default: what `quotaFrom` gives.",
    CAPACITY,
  ),
  quotaFrom: optional(
    choice("QuotaFrom", ["limits", "nodes"]),
    "Whether quota follows the limits or whole nodes.\n\nIt is for the resources that `quota` does not name. `limits` takes the limits, less the headroom. `nodes` takes what whole nodes have for jobs, and floors each team's share to whole nodes; it needs nodes of one size. Default: `limits`.",
    CAPACITY,
  ),
  nodeOverhead: optional(
    held(map(held(nonNegativeQuantity), labelKey)),
    "What DaemonSets take of each node.\n\n`quotaFrom: nodes` keeps it out of the quota, and `explain` takes what is written here off each node. Each key has its own default. Default: cpu `500m`, memory `1Gi` and 8 pods.",
    CAPACITY,
  ),
  nodeLabels: optional(labels, "Labels of every node. Default: none.", REPLACES_NODES),
  nodeAnnotations: optional(held(map(held(text()))), "Annotations of every node. Default: none.", REPLACES_NODES),
  taints: optional(
    held(list(taint)),
    "Taints that admitted jobs tolerate without asking.\n\nThey keep other pods off the nodes. Default: none.",
    REPLACES_NODES,
  ),
  optInTaints: optional(
    held(list(taint)),
    "Taints that a job must tolerate itself to get the flavor.\n\nA common one is `nvidia.com/gpu`. Default: none.",
    REPLACES_NODES,
  ),
  startupTaints: optional(
    held(list(taint)),
    "Taints that a DaemonSet removes from each new node. Default: none.",
    REPLACES_NODES,
  ),
  selectOn: optional(
    late(list(late(labelKey), 0, 7)),
    "Node labels by which a job can choose the flavor.\n\nThe ResourceFlavor selects on the one value that `nodeLabels` or `requirements` give each of them. Default: its NodePool's and well-known labels.",
    "Changing it affects only new jobs.\n\nThey run only on nodes that have the labels.",
  ),
  terminationGracePeriod: optional(
    held(duration),
    "The longest that a drain may take, despite `karpenter.sh/do-not-disrupt`.\n\nIt overrides disruption budgets of pods too, and lets drift take nodes that have either. Default: no limit.",
    REPLACES_NODES,
  ),
  weight: optional(
    held(integer(1, 100)),
    "Karpenter tries NodePools of higher weight first. Default: tried last.",
    HARMLESS,
  ),
  replicas: optional(
    held(integer(0)),
    "Keeps exactly this many nodes, whatever the load. Default: nodes follow the load.",
    "Changing it to less removes nodes despite budgets. Setting or unsetting it fails.\n\nA live NodePool cannot gain or lose this field.",
  ),
};

export const NODE_FIELDS = Object.keys(nodeFields) as (keyof typeof nodeFields)[];

const deletionPolicy = choice("DeletionPolicy", ["protect", "retain", "delete"]);
const DELETION =
  "What happens to NodePools and created classes that leave the program. `delete` drains every node at once.\n\n`protect` makes Pulumi refuse, and `retain` leaves them in the cluster.";
const RENAMING = "Changing it drains every node at once.\n\nThat is because the NodePool is deleted.";

export const NODE_HINTS: Record<string, string> = {
  kubelet:
    "Since Karpenter 1.0 it belongs to the node class: move it to nodeClass.ec2.kubelet, or to nodeClass.spec.kubelet.",
  labels: "Use nodeLabels for nodes, or metadata.labels for the objects.",
  annotations: "Use nodeAnnotations for nodes, or metadata.annotations for the objects.",
  nodeClassRef: "Use nodeClass.",
  ...hintsFor(
    ["expireAfter", "budgets", "consolidateAfter", "consolidationPolicy", "freezes", "datedFreezes", "windows"],
    "Move it under disruption.",
  ),
};

const flavor = object(
  {
    name: required(dnsLabel, "Its objects are called `<pool>-<name>`, or `<pool>` for the name `default`.", RENAMING),
    ...inherited(nodeFields),
    disruption: optional(
      flavorDisruption,
      "Laid over the pool's `disruption`, field by field. Default: the pool's.",
      SEE_FIELDS,
    ),
    reservation: optional(
      reservation,
      "Machines that AWS holds for you. It sets the flavor's class, capacity type and quota.\n\nThe class is made from the flavor's `nodeClass` or the pool's. Unless the flavor itself says otherwise, its capacity type is `reserved`, `quotaFrom` is `nodes`, and without `replicas` its `limits.nodes` is the reservation's `nodes`. Default: none.",
      "Changing it by adding or removing it usually replaces every node.\n\nIt replaces none if the flavor's class and capacity type stay as they are.",
    ),
    deletionPolicy: optional(deletionPolicy, `${DELETION} Default: the pool's.`, HARMLESS),
    nodePoolName: optional(shortName, "The NodePool's name. Default: see `name`.", RENAMING),
    resourceFlavorName: optional(
      subdomain,
      "The ResourceFlavor's name.\n\nAn `external` flavor needs it. Default: see `name`.",
      "Changing it stops counting running jobs.\n\nThey finish.",
    ),
    existingNodes: optional(
      labels,
      "Selects nodes that exist by their labels, in place of a NodePool. It needs `quota`.\n\nIt takes eight labels at most, and `{}` is any node. The flavor gets a ResourceFlavor and no NodePool. Of the other node fields it takes only `taints` and `optInTaints`. Default: a NodePool.",
      "Changing it affects new jobs. Setting it deletes any NodePool, which drains every node.",
    ),
    external: defaulted(
      flag,
      false,
      "Refers to another pool's ResourceFlavor, named by `resourceFlavorName`.\n\nNothing is created for it. The queues list it with its `quota`, or else with 0, and so can borrow it through `queue.cohort`.",
      "Changing it to true drains every node at once.\n\nThat is because the flavor's NodePool is deleted.",
    ),
    topology: optional(
      held(list(held(labelKey), 1, 16)),
      "Node labels by which Kueue keeps a job's pods close, widest first. It needs `replicas` or `existingNodes`.\n\nThey tell blocks, racks and nodes apart. Default: none.",
      `Changing it usually fails once it is set.\n\nIt works if Kueue is 0.20 or later and the last level stays the hostname. ${FROZEN}`,
    ),
    topologyName: optional(
      subdomain,
      "The Topology's name.\n\nFlavors with equal `topology` may share one, and a name alone refers to one that exists. Default: the ResourceFlavor's.\n\nWithout `topology`, there is none.",
      `Changing it fails once it is set.\n\n${FROZEN}`,
    ),
    resourceGroup: optional(
      dnsLabel,
      "Puts the flavor in a separate resource group, as for licences.\n\nThe flavor must have `existingNodes` or be `external`. The group covers just what its flavors' `quota` names. A job gets one flavor from each group that it asks something of. Default: the main group.",
      "Changing it may strand waiting jobs.\n\nThose are the ones that ask for a resource which no group covers any more. Running jobs finish.",
    ),
    retired: defaulted(
      flag,
      false,
      "Sets the flavor's quota to 0, and keeps its NodePool. Do this before you remove it.\n\nThe guard refuses the removal otherwise.",
      "Changing it to true lets running jobs finish, and admits no more.",
    ),
  },
  {
    title: "Flavor",
    description:
      "One kind of node. It also takes the node fields.\n\nIt becomes a ResourceFlavor and, unless it has `existingNodes` or is `external`, a NodePool. Its requirements, node labels, node annotations and taints replace the pool's of the same key, and its other fields replace the pool's whole.",
    hints: NODE_HINTS,
  },
);

export const MAX_FLAVORS = 64;

export const flavorInputs = {
  ...nodeFields,
  disruption: filled(
    poolDisruption,
    "When Karpenter may remove or replace nodes. Default: each field's own.\n\nSo a node goes once it has been empty for 10 minutes, and expires after 30 days.",
    SEE_FIELDS,
  ),
  deletionPolicy: defaulted(deletionPolicy, "protect", DELETION, HARMLESS),
  flavors: optional(
    list(flavor, 0, MAX_FLAVORS),
    "The kinds of node, in the order that quota is tried. Default: one flavor, `default`.",
    "Changing it by removing a flavor drains its nodes: retire it first.\n\nAdding or reordering leaves running nodes and jobs alone.",
  ),
};

export type SharedInputs = Parsed<ReturnType<typeof object<typeof flavorInputs>>>;
export type FlavorInputs = Parsed<typeof flavor>;
export type NodeClassInputs = Parsed<typeof nodeClass>;
export type RequirementInputs = Parsed<typeof requirement>;
export type TaintInputs = Parsed<typeof taint>;

export const versionInputs = {
  karpenterVersion: optional(
    held(karpenterRelease),
    `The cluster's release of Karpenter, such as \`"1.9"\`.\n\nThe newest that workpool knows is 1.${NEWEST}. With none given, what needs a release after the default draws a warning. Default: 1.${ASSUMED}.`,
    "Changing it replaces no node. From 1.15 on, freezes and windows also cover node repair.",
  ),
};
