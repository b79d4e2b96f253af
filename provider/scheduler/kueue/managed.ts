/** Whether Kueue takes a job in hand at all (kubernetes-sigs/kueue: pkg/controller/jobframework/reconciler.go, `ReconcileGenericJob`). */
import type { Term } from "../../clouds/selection";
import { KUBEFLOW_V1_KINDS } from "../../kinds/jobs/kubeflow";
import { isByOperator, type Refusal } from "../../kinds/jobs/layout";
import type { KueueRelease } from "../../kinds/kueue/releases";
import { inDoubt, neverAdmitted, type Stop, type Unmanaged } from "../causes";
import type { Inquiry } from "../inquiry";
import type { Job } from "../job";
import { matchNamespace, namesQueue } from "./queues";

/** apis/kueue/v1beta2/workload_types.go */
function mostPodSets(release: KueueRelease): number {
  if (release.has("eighteenPodSets")) return 18;
  return release.has("tenPodSets") ? 10 : 8;
}

/** Kubernetes' own kinds whose one template makes all their pods. */
const OF_ONE_TEMPLATE = ["batch/job", "deployment", "statefulset"];
/** The webhooks of these pass over the system's namespaces in every release. */
const ALWAYS_SKIPPED = ["deployment", "statefulset"];

export function holdsIn(release: KueueRelease, { unless }: Refusal): boolean {
  return !(unless && release.has(unless));
}

/** The term of `managedJobsNamespaceSelector` that the namespace does not meet. */
function unmetManagedTerm(namespace: string, inquiry: Inquiry): Term | undefined {
  const { managedJobsNamespaceSelector } = inquiry.manager.settings;
  const { unmet, openKey } = matchNamespace(managedJobsNamespaceSelector, namespace, inquiry.snapshot);
  if (openKey && !unmet) inquiry.admissionDoubts.push({ type: "managed-labels", namespace, key: openKey });
  return unmet;
}

/** Undefined if Kueue manages the job. */
function whyUnmanaged(job: Job, inquiry: Inquiry): Unmanaged | undefined {
  const { framework, namespace } = job;
  if (framework === undefined || framework === "workload") return undefined;

  const { frameworks, manageJobsWithoutQueueName } = inquiry.manager.settings;
  if (!manageJobsWithoutQueueName && !namesQueue(job, inquiry.snapshot)) return { type: "no-queue" };
  if (frameworks && !frameworks.includes(framework)) return { type: "integration-off", framework };

  const term = unmetManagedTerm(namespace, inquiry);
  return term && { type: "unmanaged-namespace", namespace, term };
}

/** The webhook suspends a job that names a queue, even where the manager then passes over it (jobframework/utils.go). */
function ifLeftSuspended(job: Job, why: Unmanaged, { manager }: Inquiry): Stop | undefined {
  if (job.suspended) return neverAdmitted(why);
  if (why.type !== "unmanaged-namespace" || job.framework === "pod" || job.queue === undefined) return undefined;

  const isSkipped = manager.settings.systemNamespaces.includes(job.namespace);
  if (isSkipped && ALWAYS_SKIPPED.includes(job.framework!)) return undefined;
  if (!manager.release.has("systemNamespacesSkipped")) return neverAdmitted(why);
  return isSkipped ? undefined : inDoubt({ type: "webhook-namespaces", namespace: job.namespace });
}

/** One pod of a job that Kueue leaves alone. Each is a job of its own to the integration `pod`. */
function onePodOf({ namespace, podSets, podQueueing, workloads }: Job): Job | undefined {
  const pods = podSets.find(({ count }) => count > 0);
  if (!podQueueing || !pods) return undefined;

  const pod = { ...pods, count: 1, minCount: undefined, requests: pods.nodeRequests, withPodLimits: undefined };
  return { ...podQueueing, namespace, framework: "pod", workloads, podSets: [pod] };
}

/** For a job that Kueue manages. */
function ifRefused({ framework, podSets, refusals }: Job, { manager: { release } }: Inquiry): Stop | undefined {
  const refusal = refusals?.find((one) => holdsIn(release, one));
  if (refusal) return neverAdmitted({ type: "refused", refusal });

  const most = mostPodSets(release);
  const isTooLarge = framework !== undefined && podSets.length > most;
  return isTooLarge ? neverAdmitted({ type: "pod-sets", count: podSets.length, most }) : undefined;
}

/** With no Configuration, any kind is taken to be managed. Only Jobs are so with no setting at all. */
function noteIntegration({ framework }: Job, inquiry: Inquiry): void {
  const isSure = framework === undefined || framework === "workload" || framework === "batch/job";
  if (isSure || inquiry.manager.settings.frameworks) return;

  const isOfKubeflowV1 = KUBEFLOW_V1_KINDS.some((kind) => kind.framework === framework);
  const mayBeUnlisted = inquiry.snapshot.managers.some(({ release }) => release.has("kubeflowV1Unlisted"));
  inquiry.note({ type: "integration-assumed", framework, isUnlisted: isOfKubeflowV1 && mayBeUnlisted });
}

/** What Kueue makes a Workload of: the job, or else each of its pods. Undefined if it leaves them all alone. */
export function managedJob(job: Job, inquiry: Inquiry): Job | Stop | undefined {
  const refusal = job.refusals?.find(isByOperator);
  if (refusal) return neverAdmitted({ type: "refused", refusal });

  const why = whyUnmanaged(job, inquiry);
  if (!why) {
    noteIntegration(job, inquiry);
    return ifRefused(job, inquiry) ?? job;
  }

  const suspended = ifLeftSuspended(job, why, inquiry);
  if (suspended) return suspended;

  const pod = onePodOf(job);
  if (pod && !whyUnmanaged(pod, inquiry)) {
    if (!OF_ONE_TEMPLATE.includes(job.framework!)) return inDoubt({ type: "parts-queued" });
    // A Deployment is queued pod by pod in any case.
    if (job.workloads === undefined) inquiry.note({ type: "pod-by-pod" });
    return pod;
  }

  if (why.type === "no-queue") inquiry.note({ type: "unqueued", isSure: inquiry.manager.isConfigured });
  else inquiry.note({ type: "unmanaged", cause: why });
  return undefined;
}
