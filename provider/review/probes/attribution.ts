/** Which changed object it is due to that a job fares otherwise after an update. */
import { canonical } from "../../core/data";
import { peek } from "../../core/held";
import { DAEMON_SET } from "../../kinds/daemon-set";
import type { Doc } from "../../kinds/doc";
import { isNodeClassKind, namespaceOf, objectLabel } from "../../kinds/identity";
import { KARPENTER, KUEUE } from "../../kinds/kind";
import { NODE_OVERLAY } from "../../kinds/node-overlay";
import { statementOf } from "../../model/install/statements";
import type { Snapshot } from "../../model/snapshot";
import type { Cause } from "../../scheduler/causes";
import type { Job } from "../../scheduler/job";
import type { Placement } from "../../scheduler/place";
import type { Resource } from "../resource";
import type { Step } from "../update";

/** One job, placed on each side of an update. */
export interface JobComparison {
  job: Job;
  before: Placement;
  after: Placement;
}

/** By `Kind/name`, or for a LocalQueue `Kind/namespace/name`. */
export type ChangedObjects = Map<string, Resource>;

/** The part of an object that the scheduler reads, as text. It is the same for an absent object as for a kind that it ignores. */
function scheduledPartOf(resource: Resource | undefined): string | undefined {
  if (!resource) return undefined;

  const statement = statementOf(resource.doc);
  if (statement) return canonical({ ...statement, doc: undefined });

  const { doc } = resource;
  const { id, manifest } = doc;
  if (id.kind === "Namespace") return canonical(peek(manifest.metadata));

  const isRead = id.group === KARPENTER || id.group === KUEUE || isNodeClassKind(id.kind) || doc.is(DAEMON_SET);
  return isRead ? canonical(manifest.spec) : undefined;
}

function keyOf({ id, label }: Doc): string {
  return id.kind === "LocalQueue" ? objectLabel({ ...id, namespace: namespaceOf(id) }) : label;
}

/** The objects that change in a part which the scheduler reads. */
export function changedObjectsIn(steps: Step[]): ChangedObjects {
  const changed: ChangedObjects = new Map();
  for (const { op, before, after } of steps) {
    if (op === "same" || scheduledPartOf(before) === scheduledPartOf(after)) continue;

    if (before) changed.set(keyOf(before.doc), before);
    if (after) changed.set(keyOf(after.doc), after);
  }
  return changed;
}

function nodePoolIn(cause: Cause | undefined): string | undefined {
  return cause && "nodePool" in cause ? cause.nodePool : undefined;
}

/** The objects that the cause names. With a NodePool come its node class and what else sizes its nodes. */
function objectsOfCause(cause: Cause | undefined, job: Job, changed: ChangedObjects, snapshot: Snapshot): string[] {
  const named = cause && "object" in cause ? [cause.object] : [];
  if (cause?.type === "namespace") return [`Namespace/${job.namespace}`];

  const name = nodePoolIn(cause);
  if (!name) return named;

  const nodePool = snapshot.nodePool(name);
  const nodeClass = nodePool ? [`${nodePool.classKind}/${nodePool.className}`] : [];
  const takers = cause && "beside" in cause ? cause.beside : [];
  const overlays = [...changed.values()].filter(({ doc }) => doc.is(NODE_OVERLAY)).map(({ doc }) => doc.label);
  return [...named, `NodePool/${name}`, ...nodeClass, ...takers, ...overlays];
}

/** The job's LocalQueue, its ClusterQueues and their cohorts. */
function queuesOf({ job, before, after }: JobComparison): string[] {
  const clusterQueues = [after, before].flatMap(({ clusterQueue }) => clusterQueue ?? []);
  const cohorts = clusterQueues.flatMap(({ ancestors }) => ancestors);
  return [
    `LocalQueue/${job.namespace}/${job.queue}`,
    ...clusterQueues.map(({ doc }) => doc.label),
    ...cohorts.map(({ name }) => `Cohort/${name}`),
  ];
}

/** The flavors that the job gets, had, or is tried on. */
function flavorsOf({ before, after }: JobComparison): string[] {
  const tried = after.attempts.map(({ flavor }) => flavor);
  return [...after.flavors, ...before.flavors, ...tried].map((name) => `ResourceFlavor/${name}`);
}

/** Whether the job keeps its flavors, or loses one for a reason other than quota. Its queues then have less to do with its fate. */
function pointsToFlavors({ before, after }: JobComparison): boolean {
  const keepsFlavors = after.flavors.length > 0 && canonical(after.flavors) === canonical(before.flavors);
  const ofOldFlavors = after.attempts.filter(({ flavor }) => before.flavors.includes(flavor));
  return keepsFlavors || ofOldFlavors.some(({ cause }) => cause && cause.type !== "quota");
}

/** The flavors that the job gets, and did not. */
export function flavorsGained({ before, after }: JobComparison): string[] {
  return after.flavors.filter((flavor) => !before.flavors.includes(flavor));
}

/** The first changed object on the job's path, starting where `cause` stops it. `snapshot` is that after the update. */
export function responsibleObject(
  comparison: JobComparison,
  cause: Cause | undefined,
  changed: ChangedObjects,
  snapshot: Snapshot,
): Resource {
  const queues = queuesOf(comparison);
  const flavors = flavorsOf(comparison);
  const passed = pointsToFlavors(comparison) ? [...flavors, ...queues] : [...queues, ...flavors];
  const path = [...objectsOfCause(cause, comparison.job, changed, snapshot), ...passed];

  const onPath = path.find((key) => changed.has(key));
  if (onPath) return changed.get(onPath)!;

  // Nothing on its path has changed, so it is some other NodePool, some other member of its cohort, or Kueue itself.
  const likelyKind = nodePoolIn(cause) ? "NodePool" : "ClusterQueue";
  const all = [...changed.values()];
  const ofKind = all.find(({ doc }) => doc.id.kind === likelyKind);
  const ofKueue = all.find(({ doc }) => statementOf(doc));
  return ofKind ?? ofKueue ?? all[0];
}
