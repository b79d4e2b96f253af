/** Changes to ClusterQueues, Cohorts and LocalQueues. */
import { canonical } from "../../core/data";
import { Hidden, orHidden } from "../../core/reading";
import { say, shown, figure } from "../../core/saying";
import type { Doc } from "../../kinds/doc";
import type { ClusterQueueManifest } from "../../kinds/kueue/cluster-queue";
import type { CohortManifest } from "../../kinds/kueue/cohort";
import type { LocalQueueManifest } from "../../kinds/kueue/local-queue";
import type { QuotaHolder } from "../../model/queues";
import { DEFAULT_QUEUE_NAME } from "../../scheduler/kueue/queues";
import { unknownAt, unlessHidden, type Edit } from "../edit";
import type { Effect } from "../effect";
import { Field } from "../field";
import { localQueuesOf, under, type Stack, type Judge } from "../judge";
import { nameOf } from "../resource";
import { RUN_EMPTY, admissionCheckEffects, namespaceEffects, orderEffects, stopEffects } from "./admission";
import { rootNames, holderOf, type HolderManifest } from "./holders";
import { fungibilityEffects, preemptionEffects, weightEffects } from "./preemption";
import { newQuotaEffects, quotaEffects } from "./quota-edits";

const UNKNOWN_PARENT = unknownAt(["spec", "cohortName"], "jobs");

/** The cohort of a ClusterQueue, or the parent of a Cohort, as any API version spells it. v1alpha1 had `parent`. */
function writtenParent(holder: Field<HolderManifest>): unknown {
  const spellings = ["cohortName", "cohort", "parentName", "parent"].map((name) => holder.untyped("spec", name));
  return spellings.find((field) => field.plain)?.plain;
}

function moveEffects(old: unknown, next: unknown, holder: QuotaHolder): Effect[] {
  if (canonical(old) === canonical(next)) return [];
  if (holder.isCircular)
    return [{ jobs: "stranded", reason: "Its cohorts form a cycle, which blocks every job in them." }];

  const reason = say`Its cohort goes from ${shown(old)} to ${shown(next)}. Jobs that borrow may be preempted, and those that need to borrow may wait for ever.`;
  return [{ jobs: "preempted", reason }];
}

function parentEffects(edit: Edit<HolderManifest>, holder: QuotaHolder): Effect[] {
  return edit.readBoth(writtenParent, (old, next) => moveEffects(old, next, holder), UNKNOWN_PARENT);
}

/** A cohort exists as soon as something names it, so a new Cohort object may move one that has jobs. */
function newParentEffects(doc: Doc<HolderManifest>, { snapshots, complete }: Stack): Effect[] {
  const showsAllCohorts = complete && !(snapshots.before.index(rootNames) instanceof Hidden);
  const mayHaveExisted = !showsAllCohorts || snapshots.before.cohort(nameOf(doc)) !== undefined;
  if (!mayHaveExisted) return [];

  const holder = holderOf(doc, snapshots.after);
  return unlessHidden(UNKNOWN_PARENT, () => moveEffects(undefined, writtenParent(Field.of(doc)), holder));
}

const OF_HOLDER = [
  "spec.fairSharing.weight",
  ...under("spec.resourceGroups.*", "coveredResources flavors.*.name"),
  ...under("spec.resourceGroups.*.flavors.*.resources.*", "name nominalQuota borrowingLimit lendingLimit"),
];

function queueDeletion(queue: Doc<ClusterQueueManifest>, { snapshots, complete }: Stack): Effect {
  const hadLocalQueues = localQueuesOf(queue, snapshots.before).length > 0;
  const hasLocalQueues = localQueuesOf(queue, snapshots.after).length > 0;
  if (complete && hadLocalQueues && !hasLocalQueues)
    return {
      jobs: "held",
      reason:
        "No LocalQueue leads to it any more. Its running jobs finish, and the deletion waits for them; until then, newer jobs may wait for their nodes.",
    };
  return {
    jobs: "stranded",
    reason:
      "Running jobs finish, and the deletion waits for them. Waiting jobs wait for ever, unless their LocalQueue gets another ClusterQueue.",
    saferWay: RUN_EMPTY,
  };
}

export const clusterQueue: Judge<ClusterQueueManifest> = {
  affects: "jobs",
  judged: [
    ...OF_HOLDER,
    ...under("spec", "cohort cohortName stopPolicy queueingStrategy admissionScope.admissionMode"),
    ...under("spec", "admissionChecks admissionChecksStrategy.admissionChecks concurrentAdmissionPolicy"),
    "spec.namespaceSelector.matchLabels",
    ...under("spec.namespaceSelector.matchExpressions.*", "key operator values"),
    ...under("spec.preemption", "withinClusterQueue reclaimWithinCohort"),
    ...under("spec.preemption.borrowWithinCohort", "policy maxPriorityThreshold"),
    ...under("spec.flavorFungibility", "whenCanBorrow whenCanPreempt preference"),
  ],
  created: newQuotaEffects,
  edited(edit, stack) {
    const queue = holderOf(edit.after.doc, stack.snapshots.after);
    const spec = edit.at("spec");
    return [
      ...stopEffects(spec.at("stopPolicy"), queue, stack),
      ...namespaceEffects(spec.at("namespaceSelector"), queue, stack),
      ...orderEffects(spec, queue, stack),
      ...weightEffects(edit, queue),
      ...preemptionEffects(spec, queue),
      ...fungibilityEffects(spec, queue, stack),
      ...parentEffects(edit, queue),
      ...admissionCheckEffects(spec),
      ...quotaEffects(edit, queue, stack),
    ];
  },
  deleted: (queue, stack) => [queueDeletion(queue, stack)],
};

export const cohort: Judge<CohortManifest> = {
  affects: "jobs",
  judged: [...OF_HOLDER, ...under("spec", "parent parentName")],
  created: (doc, stack) => [...newParentEffects(doc, stack), ...newQuotaEffects(doc, stack)],
  edited(edit, stack) {
    const holder = holderOf(edit.after.doc, stack.snapshots.after);
    return [...weightEffects(edit, holder), ...parentEffects(edit, holder), ...quotaEffects(edit, holder, stack)];
  },
  deleted: () => [
    {
      jobs: "preempted",
      reason:
        "Its quota and its parent go. Jobs that borrow may be preempted, and those that need to borrow may wait for ever.",
    },
  ],
};

function localStopEffects(queue: Edit<LocalQueueManifest>, stack: Stack): Effect[] {
  const spec = queue.at("spec");
  const target = stack.snapshots.after.clusterQueue(spec.after.at("clusterQueue").ifPlain ?? "");
  return stopEffects(spec.at("stopPolicy"), target, stack);
}

const NEW_DEFAULT_QUEUE: Effect = {
  jobs: "unknown",
  reason:
    "Under this name it takes every new job of its namespace that names no queue, and holds those that its ClusterQueue does not admit.",
};

export const localQueue: Judge<LocalQueueManifest> = {
  affects: "jobs",
  judged: under("spec", "clusterQueue stopPolicy"),
  // It decides whose job is tried next, but takes no quota from any.
  harmless: ["spec.fairSharing.weight"],
  created: (queue) => (nameOf(queue) === DEFAULT_QUEUE_NAME ? [NEW_DEFAULT_QUEUE] : []),
  edited: localStopEffects,
  deleted: () => [
    {
      jobs: "stranded",
      reason: "Running jobs finish. Waiting jobs wait until a LocalQueue of this name is back.",
      saferWay: RUN_EMPTY,
    },
  ],
  recreated(queue, stack) {
    const name = orHidden(() => queue.after.at("spec").at("clusterQueue").plain ?? "");
    const target = name instanceof Hidden ? "a ClusterQueue whose name cannot be read" : figure(name);
    const reason = say`It is deleted and created again, for ${target}. Running jobs finish on the old quota; waiting ones move.`;
    return [{ jobs: "held", reason }, ...localStopEffects(queue, stack)];
  },
};
