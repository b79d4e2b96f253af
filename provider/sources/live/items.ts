/** The fields that are read of what an API server lists. It has checked their types, and leaves out what is empty. */
import type { Term } from "../../clouds/selection";
import { entry, type Fields } from "../../core/data";
import { misfitOf, textOrNumber } from "../../core/misfit";
import { flag, list, map, text as anyText, type Parsed, type Schema } from "../../core/schema";
import { anything, fields, int64, needed } from "../../kinds/fields";
import { namespacedName } from "../../kinds/identity";
import type { LabelSelector } from "../../kinds/label-selector";
import type { ResourceRequirements } from "../../kinds/pod/resources";
import type { Taint } from "../../kinds/taint";
import type { LiveKind } from "./kinds";

const text = anyText();
const neededText = needed(text);
const texts = map(text);

const condition = fields({
  type: neededText,
  status: neededText,
  reason: text,
  message: text,
  lastTransitionTime: text,
});
const conditions = list(condition);
const owner = fields({ kind: neededText, name: neededText, uid: text, controller: flag });

const ENVELOPE = {
  apiVersion: neededText,
  kind: neededText,
  metadata: needed(
    fields({
      name: neededText,
      namespace: text,
      uid: text,
      labels: texts,
      annotations: texts,
      ownerReferences: list(owner),
      creationTimestamp: text,
      deletionTimestamp: text,
    }),
  ),
};

const ANY_ITEM = { ...ENVELOPE, spec: anything, status: fields({ conditions }) };
const anyItem = fields(ANY_ITEM);

// Which words an operator or an effect takes is the server's business, so any text passes for one.
export const writtenTerms = list(fields({ key: neededText, operator: neededText, values: list(text) }));
const taint = fields({ key: neededText, value: text, effect: neededText }) as Schema<Taint>;
const selector = fields({ matchLabels: texts, matchExpressions: writtenTerms }) as Schema<LabelSelector>;

/** What a pod asks for goes through the reader of jobs, which takes any shape. */
const containers = list(
  fields({
    resources: anything as Schema<ResourceRequirements>,
    restartPolicy: text,
    ports: anything as Schema<Fields[]>,
  }),
);

const podSpec = fields({
  nodeName: text,
  schedulerName: text,
  nodeSelector: texts,
  tolerations: list(fields({ key: text, operator: text, value: text, effect: text, tolerationSeconds: int64 })),
  schedulingGates: list(fields({ name: neededText })),
  containers,
  initContainers: containers,
});

/** A pod has more fields than are listed, and the reader of jobs gets them all. */
export type LivePodSpec = Parsed<typeof podSpec> & Fields;

const wholePodSpec = podSpec as Schema<LivePodSpec>;
const template = fields({ metadata: fields({ labels: texts, annotations: texts }), spec: wholePodSpec });
const containerStatuses = list(fields({ state: fields({ waiting: fields({ reason: text }) }) }));

export const budgetSpec = fields({
  selector,
  unhealthyPodEvictionPolicy: text,
  minAvailable: textOrNumber,
  maxUnavailable: textOrNumber,
});

const flavorUses = list(
  fields({ name: neededText, resources: list(fields({ name: neededText, total: text, borrowed: text })) }),
);

const queue = fields({
  ...ENVELOPE,
  spec: fields({ clusterQueue: text, queueingStrategy: text }),
  status: fields({
    conditions,
    flavorsReservation: flavorUses,
    flavorsUsage: flavorUses,
    pendingWorkloads: int64,
    admittedWorkloads: int64,
  }),
});

const podSetAssignment = fields({ name: text, count: int64, flavors: texts, resourceUsage: map(textOrNumber) });

const SCHEMAS = {
  NodePool: fields({
    ...ENVELOPE,
    spec: fields({
      template: fields({
        spec: fields({ requirements: writtenTerms as Schema<Term[]>, nodeClassRef: fields({ kind: text }) }),
      }),
      limits: map(textOrNumber),
      replicas: int64,
    }),
    status: fields({ conditions, resources: texts }),
  }),
  NodeClaim: fields({
    ...ENVELOPE,
    spec: fields({ terminationGracePeriod: text, expireAfter: text, nodeClassRef: fields({ kind: text, name: text }) }),
    status: fields({ conditions, nodeName: text, capacity: texts }),
  }),
  Node: fields({
    ...ENVELOPE,
    spec: fields({ taints: list(taint), unschedulable: flag }),
    status: fields({ conditions, allocatable: texts }),
  }),
  Pod: fields({
    ...ENVELOPE,
    spec: wholePodSpec,
    status: fields({
      conditions,
      phase: text,
      startTime: text,
      containerStatuses,
      initContainerStatuses: containerStatuses,
    }),
  }),
  PodDisruptionBudget: fields({
    ...ENVELOPE,
    spec: budgetSpec,
    status: fields({ conditions, disruptionsAllowed: int64, currentHealthy: int64, expectedPods: int64 }),
  }),
  Event: fields({
    ...ANY_ITEM,
    involvedObject: fields({ kind: text, namespace: text, name: text }),
    reason: text,
    message: text,
    source: fields({ component: text }),
    reportingComponent: text,
    lastTimestamp: text,
  }),
  Workload: fields({
    ...ENVELOPE,
    spec: fields({
      queueName: text,
      active: flag,
      priority: int64,
      // v1beta1 has the last two in place of the first.
      priorityClassRef: fields({ kind: text, name: text }),
      priorityClassName: text,
      priorityClassSource: text,
      podSets: list(fields({ name: text, count: int64, template })),
    }),
    status: fields({
      conditions,
      admission: fields({ clusterQueue: neededText, podSetAssignments: list(podSetAssignment) }),
      reclaimablePods: list(fields({ name: neededText, count: int64 })),
      admissionChecks: list(fields({ name: neededText, state: neededText, message: text })),
      requeueState: fields({ requeueAt: text }),
      schedulingStats: fields({ evictions: list(fields({ reason: text, count: int64 })) }),
      // v1beta1 has the second spelling.
      accumulatedPastExecutionTimeSeconds: int64,
      accumulatedPastExexcutionTimeSeconds: int64,
      // What Kueue counts for each pod set in all, after the settings of its manager.
      resourceRequests: list(fields({ name: neededText, resources: texts })),
    }),
  }),
  ClusterQueue: queue,
  LocalQueue: queue,
};

export type ItemOf<K extends LiveKind> = K extends keyof typeof SCHEMAS ? Parsed<(typeof SCHEMAS)[K]> : Item;

export type Item = Parsed<typeof anyItem>;
export type Condition = Parsed<typeof condition>;
export type Owner = Parsed<typeof owner>;
export type LivePodTemplate = Parsed<typeof template>;
export type LiveQueue = Parsed<typeof queue>;
export type NodeClaim = ItemOf<"NodeClaim">;
export type Pod = ItemOf<"Pod">;
export type DisruptionBudget = ItemOf<"PodDisruptionBudget">;
export type Event = ItemOf<"Event">;
export type Workload = ItemOf<"Workload">;

/** Says which part of an item has the wrong type, if one has. Removes each field that is null. */
export function misfitOfItem(kind: LiveKind, item: Item): string | undefined {
  return misfitOf(entry<Schema>(SCHEMAS, kind) ?? anyItem, item);
}

export function conditionOf(item: Item | undefined, type: string): Condition | undefined {
  return item?.status?.conditions?.find((condition) => condition.type === type);
}

export function isTrue(item: Item | undefined, type: string): boolean {
  return conditionOf(item, type)?.status === "True";
}

export function hasEnded({ status }: Pod): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

/** Since 1970. Undefined if there is no timestamp. */
export function secondsIn(timestamp: string | undefined): number | undefined {
  const time = Date.parse(timestamp ?? "");
  return Number.isNaN(time) ? undefined : time / 1000;
}

/** `namespace/name` */
export function addressOf({ metadata }: Item): string {
  return namespacedName(metadata);
}
