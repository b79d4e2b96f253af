/**
 * From a job to the ClusterQueue that takes it, and all that keeps it out before any flavor is tried
 * (kubernetes-sigs/kueue: pkg/scheduler/scheduler.go, `nominate`).
 */
import type { Term } from "../../clouds/selection";
import { plain } from "../../core/reading";
import { objectLabel } from "../../kinds/identity";
import { kindOf } from "../../kinds/kinds";
import { CLUSTER_QUEUE } from "../../kinds/kueue/cluster-queue";
import { LOCAL_QUEUE } from "../../kinds/kueue/local-queue";
import { PRIORITY_CLASS } from "../../kinds/kueue/priority-class";
import { RESOURCE_FLAVOR } from "../../kinds/kueue/resource-flavor";
import { TOPOLOGY } from "../../kinds/kueue/topology";
import type { LabelSelector } from "../../kinds/label-selector";
import type { Flavor } from "../../model/flavor";
import type { ClusterQueue, LocalQueue } from "../../model/queues";
import { NAME_LABEL, firstUnmet, selectorTerms } from "../../model/selectors";
import type { Snapshot } from "../../model/snapshot";
import { inDoubt, neverAdmitted, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import type { Job } from "../job";

export const NAMESPACE = kindOf({ apiVersion: "v1", kind: "Namespace" });

/** A LocalQueue of this name takes a job that names none (pkg/controller/jobframework/defaults.go). */
export const DEFAULT_QUEUE_NAME = "default";

/** For `Snapshot.index`. */
function placedQueues({ localQueues }: Snapshot): { name: string; namespace: string }[] {
  return localQueues.filter(({ isPlaced }) => isPlaced).map(({ name, namespace }) => ({ name, namespace }));
}

function mayHaveHiddenQueue(name: string, { localQueues }: Snapshot): boolean {
  return localQueues.some((local) => !local.isPlaced && local.mayBeCalled(name));
}

/** Whether the job names a queue, or may get the one for jobs that name none. */
export function namesQueue({ queue, namespace }: Job, snapshot: Snapshot): boolean {
  if (queue !== undefined || snapshot.localQueue(namespace, DEFAULT_QUEUE_NAME)) return true;
  return mayHaveHiddenQueue(DEFAULT_QUEUE_NAME, snapshot);
}

/** For a job that Kueue manages. Undefined for pods that stand for no job, and that name no queue. */
export function localQueueOf(job: Job, snapshot: Snapshot): LocalQueue | Stop | undefined {
  const { queue, namespace, suspended, framework } = job;
  const name = queue ?? DEFAULT_QUEUE_NAME;
  const found = snapshot.localQueue(namespace, name);
  if (found) return found;

  const object = objectLabel({ kind: LOCAL_QUEUE.name, name });
  if (mayHaveHiddenQueue(name, snapshot)) return inDoubt({ type: "hidden", object });
  if (queue === undefined && suspended) return neverAdmitted({ type: "no-queue" });
  if (queue === undefined) return framework ? neverAdmitted({ type: "queue-required" }) : undefined;

  // Jobs enter a setup by its LocalQueues, so a snapshot that has some is taken to have all that lead into it.
  const others = snapshot.index(placedQueues);
  if (others.length === 0 && !snapshot.isAbsent(LOCAL_QUEUE.name, name)) return inDoubt({ type: "not-given", object });
  return neverAdmitted({ type: "no-local-queue", name, namespace, others });
}

function ifStopped({ stopPolicy, doc }: LocalQueue | ClusterQueue): Stop | undefined {
  return stopPolicy === "None" ? undefined : neverAdmitted({ type: "stopped", object: doc.label, policy: stopPolicy });
}

export function clusterQueueOf(local: LocalQueue, inquiry: Inquiry): ClusterQueue | Stop {
  const stopped = ifStopped(local);
  if (stopped) return stopped;

  const name = local.clusterQueueName;
  if (!name) return neverAdmitted({ type: "no-cluster-queue", localQueue: local.name });
  return local.clusterQueue ?? inquiry.missing(CLUSTER_QUEUE.name, name);
}

function ifPriorityClassIsAbsent({ priorityClass }: Job, inquiry: Inquiry): Stop | undefined {
  if (!priorityClass || inquiry.snapshot.objects.find(PRIORITY_CLASS, priorityClass)) return undefined;
  // Like a pool that names an object, the job has declared that it exists.
  return inquiry.presume(PRIORITY_CLASS.name, priorityClass, true);
}

function ifFlavorIsAbsent(flavor: Flavor, queue: ClusterQueue, inquiry: Inquiry): Stop | undefined {
  if (!flavor.doc) return inquiry.presume(RESOURCE_FLAVOR.name, flavor.name, queue.doc.pool !== undefined);

  const { topologyName } = flavor;
  if (!topologyName || inquiry.snapshot.objects.find(TOPOLOGY, topologyName)) return undefined;
  return inquiry.presume(TOPOLOGY.name, topologyName, flavor.doc.pool !== undefined);
}

/** One flavor or Topology that is missing stops the whole queue (pkg/cache/scheduler/clusterqueue.go). */
function ifAnyFlavorIsAbsent(queue: ClusterQueue, inquiry: Inquiry): Stop | undefined {
  for (const flavor of queue.flavors) {
    const stop = ifFlavorIsAbsent(flavor, queue, inquiry);
    if (stop) return stop;
  }
  return undefined;
}

function ifInCycle(queue: ClusterQueue): Stop | undefined {
  if (!queue.isCircular) return undefined;
  // Each name is read, since a cycle that runs through a secret is not to be told.
  const names = [...queue.ancestors, queue].map(({ parentName }) => parentName);
  return neverAdmitted({ type: "cohort-cycle", cohort: names.at(-1)! });
}

interface NamespaceMatch {
  unmet?: Term;
  /** Without the Namespace, only the terms on its name can be decided. This is the label of another. */
  openKey?: string;
}

export function matchNamespace(selector: LabelSelector, namespace: string, { objects }: Snapshot): NamespaceMatch {
  const doc = objects.find(NAMESPACE, namespace);
  const terms = selectorTerms(selector);
  const onOtherLabel = terms.find(({ key }) => key !== NAME_LABEL);
  const decided = terms.filter(({ key }) => doc || key === NAME_LABEL);

  const labels = onOtherLabel && plain(doc?.body.metadata.labels, doc);
  const unmet = firstUnmet(decided, { ...labels, [NAME_LABEL]: namespace });
  return { unmet, openKey: doc ? undefined : onOtherLabel?.key };
}

function ifNamespaceIsRefused(queue: ClusterQueue, namespace: string, inquiry: Inquiry): Stop | undefined {
  const selector = queue.namespaceSelector;
  if (!selector) return neverAdmitted({ type: "namespace", namespace });

  const { snapshot } = inquiry;
  const isAbsent = !snapshot.objects.find(NAMESPACE, namespace) && snapshot.isAbsent(NAMESPACE.name, namespace);
  if (isAbsent) return inquiry.missing(NAMESPACE.name, namespace);

  const { unmet, openKey } = matchNamespace(selector, namespace, snapshot);
  if (openKey) inquiry.admissionDoubts.push({ type: "namespace-labels", namespace, key: openKey });
  return unmet && neverAdmitted({ type: "namespace", namespace, term: unmet });
}

function ifOutOfRange({ podSets }: Job): Stop | undefined {
  const cause = podSets.find(({ outOfRange }) => outOfRange)?.outOfRange;
  return cause && neverAdmitted(cause);
}

/** What keeps the job out of the queue whatever its flavors and quota, apart from admission checks. */
export function refusalBy(queue: ClusterQueue, job: Job, inquiry: Inquiry): Stop | undefined {
  return (
    ifPriorityClassIsAbsent(job, inquiry) ??
    ifStopped(queue) ??
    ifAnyFlavorIsAbsent(queue, inquiry) ??
    ifInCycle(queue) ??
    ifNamespaceIsRefused(queue, job.namespace, inquiry) ??
    ifOutOfRange(job)
  );
}
