/**
 * What workpool makes of each kind of object that stands beside a job. A review passes over a change to a kind only if
 * it is `harmless` here. tests/cluster/pod-fields.test.ts holds the list to the kinds that the API server has.
 */
import { amountOf, type Amounts } from "../../clouds/machine";
import { dig, entry, isFields, unique } from "../../core/data";
import { isAbsent, isHeld, unlessSecret } from "../../core/held";
import type { Doc } from "../../kinds/doc";
import { isNodeClassKind, kindKey, textAt, type Identity } from "../../kinds/identity";
import { KARPENTER, KUEUE } from "../../kinds/kind";
import type { ObjectSet } from "../../kinds/set";
import { statementOf } from "../../model/install/statements";
import type { Bearing, Doubt, Note } from "../../scheduler/causes";
import { NAMESPACE } from "../../scheduler/kueue/queues";
import { namesKindOfJob, policyMayApply, webhookMayApply, type Submission } from "./policies";
import { isAt } from "./template";

interface AskingSubmission extends Submission {
  requests: Amounts;
}

/** A kind that is not followed. An object of it leaves the answer open if it may apply to the job. */
export interface UnfollowedKind {
  bearing: Bearing;
  mayApply(doc: Doc, submission: AskingSubmission): boolean;
}

/**
 * An answer names the kinds that are `unread`, as it does those that are not listed.
 * One that is `indirect` changes no answer by itself, though a change to it may bear on jobs.
 */
export type KindTreatment = "followed" | "harmless" | "indirect" | "unread" | UnfollowedKind;

/** Each name is `group/Kind`, or a group for all of its kinds that are not listed by themselves. */
function all(treatment: KindTreatment, names: string): Record<string, KindTreatment> {
  return Object.fromEntries(names.split(" ").map((name) => [name, treatment]));
}

function inGroup(group: string, kinds: string): string {
  return kinds.replace(/\w+/g, (kind) => kindKey({ group, kind }));
}

/** A quota on cpu or memory also refuses the pods that state none (kubernetes/kubernetes: pkg/quota/v1/evaluator/core/pods.go). */
function boundsPods(quota: Doc, { requests }: AskingSubmission): boolean {
  const hard = dig(quota.manifest, "spec", "hard");
  if (!isFields(hard)) return isHeld(hard);

  const resources = Object.keys(hard).map((key) => key.replace(/^(requests\.|limits\.|count\/)/, ""));
  return resources.some(
    (resource) => ["pods", "cpu", "memory"].includes(resource) || amountOf(requests, resource) > 0n,
  );
}

/** Such a class serves an ordinary request through DRA, and Kueue counts that in its own way from 0.19. */
function servesRequest({ manifest }: Doc, { requests }: AskingSubmission): boolean {
  return amountOf(requests, textAt(manifest.spec, "extendedResourceName") ?? "") > 0n;
}

const OF_SCHEDULING: UnfollowedKind = { bearing: "scheduling", mayApply: () => true };
const ADMISSION = "admissionregistration.k8s.io";

const KINDS: Record<string, KindTreatment> = {
  ...all("followed", inGroup(KARPENTER, "NodePool NodeOverlay")),
  ...all("followed", "karpenter.k8s.aws/EC2NodeClass eks.amazonaws.com/NodeClass karpenter.azure.com/AKSNodeClass"),
  ...all("followed", inGroup(KUEUE, "ClusterQueue LocalQueue Cohort ResourceFlavor Topology WorkloadPriorityClass")),
  ...all("followed", inGroup(KUEUE, "AdmissionCheck ProvisioningRequestConfig MultiKueueConfig MultiKueueCluster")),
  ...all("followed", inGroup("", "Namespace LimitRange PersistentVolume PersistentVolumeClaim")),
  ...all("followed", "apps/DaemonSet node.k8s.io/RuntimeClass scheduling.k8s.io/PriorityClass"),
  ...all("followed", "storage.k8s.io/StorageClass"),
  ...all("followed", inGroup("trainer.kubeflow.org", "TrainingRuntime ClusterTrainingRuntime")),

  "/ResourceQuota": { bearing: "quota", mayApply: boundsPods },
  "resource.k8s.io/DeviceClass": { bearing: "scheduling", mayApply: servesRequest },
  ...all(
    { bearing: "admission", mayApply: webhookMayApply },
    inGroup(ADMISSION, "MutatingWebhookConfiguration ValidatingWebhookConfiguration"),
  ),
  ...all(
    { bearing: "admission", mayApply: policyMayApply },
    `${inGroup(ADMISSION, "MutatingAdmissionPolicy ValidatingAdmissionPolicy")} policies.kyverno.io`,
  ),
  ...all(
    { bearing: "admission", mayApply: namesKindOfJob },
    "kyverno.io mutations.gatekeeper.sh constraints.gatekeeper.sh",
  ),
  // Any other kind of these groups is there to change where pods go.
  ...all(OF_SCHEDULING, `${KARPENTER} ${KUEUE} node.k8s.io scheduling.k8s.io kubescheduler.config.k8s.io`),
  ...all(OF_SCHEDULING, "autoscaling.x-k8s.io/CapacityBuffer"),

  // The cluster is taken to be idle, so other jobs and their pods take nothing.
  ...all("harmless", `${inGroup("", "Pod PodTemplate ReplicationController")} ${KUEUE}/Workload batch`),
  ...all("harmless", inGroup("apps", "Deployment ReplicaSet StatefulSet ControllerRevision")),
  ...all("harmless", "jobset.x-k8s.io leaderworkerset.x-k8s.io ray.io kubeflow.org trainer.kubeflow.org/TrainJob"),
  ...all("harmless", "workload.codeflare.dev sparkoperator.k8s.io argoproj.io/Experiment argoproj.io/AnalysisTemplate"),
  ...all("unread", `/Node ${KARPENTER}/NodeClaim`),

  // These matter only through another object, or to a pod with a resource claim, which is never sure to land.
  ...all("indirect", inGroup(ADMISSION, "MutatingAdmissionPolicyBinding ValidatingAdmissionPolicyBinding")),
  ...all("indirect", "templates.gatekeeper.sh resource.k8s.io storage.k8s.io"),

  ...all("harmless", inGroup("", "ConfigMap Secret Service ServiceAccount Endpoints Event Binding ComponentStatus")),
  ...all("harmless", "rbac.authorization.k8s.io authentication.k8s.io authorization.k8s.io certificates.k8s.io"),
  ...all("harmless", "apiextensions.k8s.io apiregistration.k8s.io flowcontrol.apiserver.k8s.io events.k8s.io"),
  ...all("harmless", "networking.k8s.io discovery.k8s.io gateway.networking.k8s.io coordination.k8s.io"),
  ...all("harmless", "policy/PodDisruptionBudget autoscaling/HorizontalPodAutoscaler kustomize.config.k8s.io"),
  ...all("harmless", "monitoring.coreos.com cert-manager.io external-secrets.io traefik.io source.toolkit.fluxcd.io"),
  ...all("harmless", "notification.toolkit.fluxcd.io image.toolkit.fluxcd.io snapshot.storage.k8s.io keda.sh"),
  ...all("harmless", inGroup("argoproj.io", "AppProject Rollout ClusterAnalysisTemplate")),
  ...all("harmless", "bitnami.com/SealedSecret secrets-store.csi.x-k8s.io externaldns.k8s.io elbv2.k8s.aws"),
  ...all("harmless", "s3.services.k8s.aws s3.aws.upbound.io s3.aws.m.upbound.io route53.aws.upbound.io"),
  ...all("harmless", "networking.istio.io gateway.envoyproxy.io grafana.integreatly.org operator.victoriametrics.com"),
};

/** Undefined for a kind that workpool has never heard of. */
export function treatmentOfKind(id: Pick<Identity, "group" | "kind">): KindTreatment | undefined {
  // The class of another cloud gives a NodePool whose sizes are not known, and the answer says so.
  if (isNodeClassKind(id.kind)) return "followed";
  return entry(KINDS, kindKey(id)) ?? entry(KINDS, id.group);
}

interface Sorted {
  unfollowed: { doc: Doc; kind: UnfollowedKind }[];
  unreadKinds: string[];
}

/** For `ObjectSet.index`. */
function sorted({ docs }: ObjectSet): Sorted {
  const unfollowed: Sorted["unfollowed"] = [];
  const unreadKinds: string[] = [];
  for (const doc of docs) {
    const treatment = treatmentOfKind(doc.id) ?? (statementOf(doc) ? "followed" : "unread");
    if (treatment === "unread") unreadKinds.push(doc.id.kind);
    if (typeof treatment === "object") unfollowed.push({ doc, kind: treatment });
  }
  return { unfollowed, unreadKinds: unique(unreadKinds).filter(Boolean).sort() };
}

/** With these a namespace changes its pods, where the API server runs PodNodeSelector or PodTolerationRestriction. */
const NAMESPACE_ANNOTATIONS = ["node-selector", "defaultTolerations", "tolerationsWhitelist"].map(
  (name) => `scheduler.alpha.kubernetes.io/${name}`,
);

function ofNamespace({ namespace, objects }: Submission): { doubts: Doubt[]; notes: Note[] } {
  const doc = objects.find(NAMESPACE, namespace);
  if (!doc) return { doubts: [], notes: [] };

  const changesPods = NAMESPACE_ANNOTATIONS.some((key) => !isAbsent(dig(doc.manifest, "metadata", "annotations", key)));
  const level = unlessSecret(dig(doc.manifest, "metadata", "labels", "pod-security.kubernetes.io/enforce"));
  return {
    doubts: changesPods ? [{ type: "unfollowed-object", object: doc.label, bearing: "namespace" }] : [],
    notes: level === "baseline" || level === "restricted" ? [{ type: "pod-security", level }] : [],
  };
}

/** What the objects that are not followed leave open for these pods, and which were not read at all. */
export function besideJob(submission: AskingSubmission): { doubts: Doubt[]; notes: Note[] } {
  const { unfollowed, unreadKinds } = submission.objects.index(sorted);
  const { doubts, notes } = ofNamespace(submission);

  for (const { doc, kind } of unfollowed) {
    const applies = isAt(doc, submission) && kind.mayApply(doc, submission);
    if (applies) doubts.push({ type: "unfollowed-object", object: doc.label, bearing: kind.bearing });
  }
  if (unreadKinds.length > 0) notes.push({ type: "unread-kinds", kinds: unreadKinds });
  return { doubts, notes };
}
