/** A job that is written beside the queues. */
import { ifPlain } from "../../core/reading";
import { leavesOf } from "../../core/showable";
import { isBuiltIn } from "../../kinds/built-in";
import type { Doc } from "../../kinds/doc";
import { namespaceOf, textAt } from "../../kinds/identity";
import { jobKindOf } from "../../kinds/jobs/job-kinds";
import { queueMarksIn } from "../../kinds/jobs/marks";
import { DO_NOT_DISRUPT } from "../../kinds/node-pool/disruption";
import { DEFAULT_QUEUE_NAME } from "../../scheduler/kueue/queues";
import type { Effect } from "../effect";
import type { Judge, Stack } from "../judge";
import { admitsMore } from "../kueue/preemption";

export function joinsQueue(doc: Doc, { snapshots }: Stack): boolean {
  if (queueMarksIn(doc.manifest).length > 0) return true;
  const namespace = namespaceOf(doc.id);
  return (
    !!jobKindOf(doc) &&
    [snapshots.before, snapshots.after].some((side) => side.localQueue(namespace, DEFAULT_QUEUE_NAME))
  );
}

/** Apps and chores are made of Kubernetes' own kinds too, so one of those counts only if it asks not to be disrupted. */
export function isLongRunning(doc: Doc): boolean {
  if (!jobKindOf(doc)) return false;
  const isProtected = leavesOf(doc.manifest).some(({ path }) => path.at(-1) === DO_NOT_DISRUPT);
  return isProtected || !isBuiltIn(doc.id.group);
}

function submissionEffects({ id, manifest }: Doc, stack: Stack): Effect[] {
  const marks = queueMarksIn(manifest);
  const names = marks.length > 0 ? marks.map((path) => textAt(manifest, ...path)) : [DEFAULT_QUEUE_NAME];

  return names.map((name) => {
    const local = stack.snapshots.after.localQueue(namespaceOf(id), name ?? "");
    const queue = ifPlain(() => local?.clusterQueue);
    return admitsMore("It joins a queue", queue, stack);
  });
}

export const unqueuedJob: Judge = {
  affects: "jobs",
  judged: [],
  deleted: () => [{ jobs: "unknown", reason: "It is deleted, which ends its pods." }],
};

export const queuedJob: Judge = { ...unqueuedJob, created: submissionEffects };
