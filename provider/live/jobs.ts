/** The jobs of a cluster: each Workload with its pods, and the jobs that Kueue does not manage. */
import { unique } from "../core/data";
import { namespaceOf, objectLabel } from "../kinds/identity";
import { KUEUE } from "../kinds/kind";
import { conditionOf, hasEnded, isTrue, type Item, type Owner, type Pod, type Workload } from "../sources/live/items";
import type { View } from "./view";

export interface LiveJob {
  namespace: string;
  /** That of the Job or the like, or else the Workload's. */
  name: string;
  workload?: Workload;
  /** The Job or the like. */
  owner?: Owner;
  /** Those that have not ended. */
  pods: Pod[];
}

/** A job that Kueue manages. */
export type QueuedJob = LiveJob & { workload: Workload };

/** The pods of these owners serve, and are no work that an eviction loses. */
const SERVING_KINDS = ["DaemonSet", "Node", "ReplicaSet", "ReplicationController", "StatefulSet"];

/** Whether the pod has neither ended nor been deleted. */
export function isActive(pod: Pod): boolean {
  return !pod.metadata.deletionTimestamp && !hasEnded(pod);
}

/** The only owner, or else the controller. A Workload that a group of pods owns together has neither. */
export function ownerOf({ metadata: { ownerReferences = [] } }: Item): Owner | undefined {
  return ownerReferences.length === 1 ? ownerReferences[0] : ownerReferences.find(({ controller }) => controller);
}

/** Links each pod to its job. */
class JobIndex {
  readonly all: LiveJob[] = [];
  readonly byPod = new Map<Pod, LiveJob>();
  /** By `Kind/namespace/name` of the job's Workload, and of each of its owners. */
  private readonly byObject = new Map<string, LiveJob>();
  private readonly byOwnerUid = new Map<string, LiveJob>();

  addWorkload(workload: Workload): void {
    const { name, labels, ownerReferences = [] } = workload.metadata;
    const namespace = namespaceOf(workload.metadata);
    const owner = ownerOf(workload);
    const job = { namespace, name: owner?.name ?? name, workload, owner, pods: [] };
    this.add(job, [{ kind: "Workload", name }, ...ownerReferences]);

    const uid = labels?.[`${KUEUE}/job-uid`];
    if (uid) this.byOwnerUid.set(uid, job);
  }

  addPod(pod: Pod): void {
    const job = this.knownJobOf(pod) ?? this.addUnqueuedJob(pod);
    if (!job) return;

    job.pods.push(pod);
    this.byPod.set(pod, job);
  }

  private add(job: LiveJob, objects: Pick<Owner, "kind" | "name">[]): void {
    this.all.push(job);
    for (const { kind, name } of objects) this.byObject.set(objectLabel({ kind, namespace: job.namespace, name }), job);
  }

  private knownJobOf(pod: Pod): LiveJob | undefined {
    const { labels, annotations } = pod.metadata;
    const namespace = namespaceOf(pod.metadata);
    const owner = ownerOf(pod);
    const find = (kind: string, name: string | undefined): LiveJob | undefined =>
      name === undefined ? undefined : this.byObject.get(objectLabel({ kind, namespace, name }));

    return (
      find("Workload", annotations?.[`${KUEUE}/workload`]) ??
      find("JobSet", labels?.["jobset.sigs.k8s.io/jobset-name"]) ??
      (owner && find(owner.kind, owner.name)) ??
      this.byOwnerUid.get(owner?.uid ?? "") ??
      find("Pod", pod.metadata.name)
    );
  }

  /** The pod's owner is a job that Kueue does not manage, unless it serves. */
  private addUnqueuedJob(pod: Pod): LiveJob | undefined {
    const owner = ownerOf(pod);
    if (!owner || SERVING_KINDS.includes(owner.kind)) return undefined;

    const job = { namespace: namespaceOf(pod.metadata), name: owner.name, owner, pods: [] };
    this.add(job, [owner]);
    return job;
  }
}

function indexJobs({ items }: View): JobIndex {
  const index = new JobIndex();
  for (const workload of items.Workload) if (!isTrue(workload, "Finished")) index.addWorkload(workload);
  for (const pod of items.Pod) if (isActive(pod)) index.addPod(pod);
  return index;
}

/** All that have not finished. */
export function jobsIn(view: View): LiveJob[] {
  return view.index(indexJobs).all;
}

/** The jobs that these pods belong to. */
export function jobsOf(pods: Pod[], view: View): LiveJob[] {
  const { byPod } = view.index(indexJobs);
  return unique(pods.flatMap((pod) => byPod.get(pod) ?? []));
}

/** Those of the pods that belong to no job. */
export function podsOfNoJob(pods: Pod[], view: View): Pod[] {
  const { byPod } = view.index(indexJobs);
  return pods.filter((pod) => !byPod.has(pod));
}

export function isQueued(job: LiveJob): job is QueuedJob {
  return job.workload !== undefined;
}

export function isDeactivated({ workload }: LiveJob): boolean {
  return workload?.spec?.active === false;
}

export function hasQuotaReservation({ workload }: LiveJob): boolean {
  return isTrue(workload, "QuotaReserved") || isTrue(workload, "Admitted");
}

export function waitsForQuota(job: LiveJob): boolean {
  return isQueued(job) && !isDeactivated(job) && !hasQuotaReservation(job);
}

/** The name of the ClusterQueue in which it has reserved quota. */
export function reservingQueueOf({ workload }: LiveJob): string | undefined {
  return workload?.status?.admission?.clusterQueue;
}

/** The flavors that Kueue gave it. */
export function assignedFlavors({ workload }: LiveJob): string[] {
  const assignments = workload?.status?.admission?.podSetAssignments ?? [];
  return unique(assignments.flatMap(({ flavors = {} }) => Object.values(flavors)));
}

export function unscheduledPods({ pods }: LiveJob): Pod[] {
  return pods.filter(({ spec }) => !spec?.nodeName);
}

/** When its oldest pod started, or else when it was admitted. */
export function startTimeOf({ pods, workload }: LiveJob): string | undefined {
  const starts = pods.flatMap(({ status }) => status?.startTime ?? []);
  if (starts.length > 0) return starts.reduce((a, b) => (a < b ? a : b));
  return isTrue(workload, "Admitted") ? conditionOf(workload, "Admitted")?.lastTransitionTime : undefined;
}

/** The minute since 1970 at which Kueue tries it again, if it was evicted and that is still ahead. */
export function requeueMinuteOf({ workload }: LiveJob, view: View): number | undefined {
  const since = view.since(workload?.status?.requeueState?.requeueAt);
  return since !== undefined && since < 0 ? view.minuteIn(-since) : undefined;
}
