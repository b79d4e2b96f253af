/** How far Kueue takes one job on an idle cluster: its queues, its flavors and its admission checks. */
import { unique } from "../core/data";
import { namespacedName } from "../kinds/identity";
import type { Manager } from "../model/manager";
import type { ClusterQueue } from "../model/queues";
import type { Snapshot } from "../model/snapshot";
import { allOrStop, inDoubt, isStop, neverAdmitted, orUnknown, type Stop } from "./causes";
import { asExisting, isMadeOfPods } from "./creation";
import { allPods, type Replicated } from "./fit";
import { Inquiry } from "./inquiry";
import type { Job, PodSet } from "./job";
import { type AdmittedPods, type Launch } from "./karpenter/launch";
import { stopAfterQuota, stopBeforeQuota } from "./kueue/admission-checks";
import { distinctAttempts, flavorsTaken } from "./kueue/assign";
import { asksForSlices, countedPodSet } from "./kueue/counting";
import type { Attempt } from "./kueue/flavors";
import { managedJob } from "./kueue/managed";
import { withFlavors } from "./kueue/mismatch";
import { clusterQueueOf, localQueueOf, refusalBy } from "./kueue/queues";
import { assignEach, orderMatters, type Batch } from "./kueue/replicas";
import { doubtPods, doubtResourceClaims } from "./pod-doubts";

/** How far the job gets. Each step fills in its part. */
export interface Progress extends Launch {
  /** `namespace/name` */
  localQueue?: string;
  clusterQueue?: ClusterQueue;
  /** As Kueue counts them, before it admits fewer pods. Empty unless the job gets as far as its ClusterQueue. */
  podSets: PodSet[];
  attempts: Attempt[];
  /** The ResourceFlavors whose quota it gets. */
  flavors: string[];
  /** For a job with a Workload for each replica: how many it asks for, and how many get quota. */
  workloads?: { asked: number; admitted: number };
}

/** One pod set as Kueue lets it go. `asked` is its count before admission. */
function admittedPods(pods: PodSet, asked: number, attempts: Attempt[], inquiry: Inquiry): AdmittedPods | Stop {
  const flavors = flavorsTaken(attempts, pods).map(({ flavor }) => inquiry.snapshot.flavor(flavor)!);
  if (pods.count < asked) inquiry.note({ type: "partial", count: pods.count, of: asked });
  if (pods.topology && !flavors.some(({ hasTopology }) => hasTopology)) {
    inquiry.admissionDoubts.push({ type: "unmodelled", field: "a topology for pods that ask for no node's resources" });
  }

  const changed = withFlavors(pods, flavors);
  return isStop(changed) ? changed : { ...changed, flavors: flavors.map(({ name }) => name) };
}

/** `asked` are the pod sets before admission. */
export function admittedBatch(
  { podSets, attempts, workloads }: Batch,
  asked: PodSet[],
  inquiry: Inquiry,
): Replicated[] | Stop {
  const batch = { workloads };
  const admitted = allOrStop(podSets.map((pods, i) => admittedPods(pods, asked[i].count, attempts, inquiry)));
  return isStop(admitted) ? admitted : admitted.map((pods) => ({ ...pods, batch }));
}

/** Those of the first batch, and of later ones the flavors that they add. */
function attemptsOf([first, ...later]: Batch[]): Attempt[] {
  const takenLater = later.flatMap(({ attempts }) => attempts.filter(({ cause }) => !cause));
  return distinctAttempts([...first.attempts, ...takenLater]);
}

/** A job that asks for no replica is answered for one. */
function workloadsToPlace({ workloads }: Job): number {
  return workloads || 1;
}

/** The pods of all its replicas, as they are before Kueue admits them, or if it leaves them alone. */
function withoutFlavors(job: Job): Replicated[] {
  const batch = { workloads: workloadsToPlace(job) };
  return job.podSets.map((pods) => ({ ...pods, flavors: [], batch }));
}

/** What leaves the job's fate open, in a release that reads it. */
function doubtNewerMarks({ gatedBy, podSets }: Job, inquiry: Inquiry): void {
  const { release } = inquiry.manager;
  if (gatedBy && release.has("admissionGate")) inquiry.admissionDoubts.push({ type: "admission-gate", gatedBy });
  if (podSets.some((pods) => asksForSlices(pods, release)))
    inquiry.nodeDoubts.push({ type: "unmodelled", field: "podset-slice-required-topology-constraints" });
}

/** Kueue's part. */
function admit(given: Job, progress: Progress, inquiry: Inquiry): Replicated[] | Stop {
  // 1. Find the job's queues.
  const job = managedJob(given, inquiry);
  if (isStop(job)) return job;
  const local = job && localQueueOf(job, inquiry.snapshot);
  if (isStop(local)) return local;
  if (!job || !local) {
    if (progress.workloads) progress.workloads.admitted = progress.workloads.asked;
    return withoutFlavors(given);
  }

  progress.localQueue = namespacedName(local);
  const queue = clusterQueueOf(local, inquiry);
  if (isStop(queue)) return queue;
  progress.clusterQueue = queue;
  const seen = isMadeOfPods(job) ? asExisting(job.podSets, inquiry.snapshot) : job.podSets;
  if (isStop(seen)) return seen;
  progress.podSets = seen.map((pods) => countedPodSet(pods, queue, inquiry.manager));
  doubtNewerMarks(job, inquiry);
  doubtResourceClaims(job, inquiry);

  // 2. See whether the ClusterQueue takes the job at all.
  const refusal = refusalBy(queue, { ...job, podSets: seen }, inquiry) ?? stopBeforeQuota(queue, inquiry);
  if (refusal) return refusal;

  // 3. Give each pod set its flavors and their quota.
  if (job.isUnordered && orderMatters(progress.podSets, queue, inquiry)) return inDoubt({ type: "pod-order" });
  const batches = assignEach(progress.podSets, workloadsToPlace(job), queue, inquiry);
  if (isStop(batches)) return batches;
  progress.attempts = attemptsOf(batches);
  if (batches[0].refusal) return neverAdmitted(batches[0].refusal);

  // 4. Tie the pods to the nodes of those flavors.
  const byBatch = allOrStop(batches.map((batch) => admittedBatch(batch, job.podSets, inquiry)));
  if (isStop(byBatch)) return byBatch;
  const admitted = byBatch.flat();

  // 5. Wait for the admission checks.
  const names = unique(admitted.flatMap((pods) => pods.flavors));
  const flavors = names.map((name) => inquiry.snapshot.flavor(name)!);
  const unanswered = stopAfterQuota(queue, batches[0].podSets, flavors, inquiry);
  if (unanswered) return unanswered;
  progress.flavors = names;
  if (progress.workloads) progress.workloads.admitted = batches.reduce((sum, batch) => sum + batch.workloads, 0);
  return admitted;
}

/** How far Kueue takes the job under one manager. */
export interface Admitting {
  inquiry: Inquiry;
  progress: Progress;
  admitted: Replicated[] | Stop;
}

export function admitUnder(snapshot: Snapshot, manager: Manager, job: Job | Stop): Admitting {
  const inquiry = new Inquiry(snapshot, manager);
  const progress: Progress = { podSets: [], attempts: [], flavors: [], nodes: [], candidates: [] };
  if (isStop(job)) return { inquiry, progress, admitted: job };

  if (job.workloads !== undefined) progress.workloads = { asked: job.workloads, admitted: 0 };
  doubtPods(allPods(withoutFlavors(job)), inquiry);
  return { inquiry, progress, admitted: orUnknown(() => admit(job, progress, inquiry)) };
}
