/** The objects that make up what nodes and jobs rely on: Karpenter, Kueue, drivers, the network, and the operators of jobs. */
import { dig } from "../../core/data";
import { leavesOf } from "../../core/showable";
import { DAEMON_SET } from "../../kinds/daemon-set";
import type { Doc } from "../../kinds/doc";
import { clusterKeyOf, textAt } from "../../kinds/identity";
import { queueMarksIn } from "../../kinds/jobs/marks";
import type { ObjectSet } from "../../kinds/set";
import { nameOf } from "../resource";
import { secretsMadeFrom } from "./feeds";

const NAMES = [
  "karpenter kueue cluster-autoscaler descheduler termination-handler volcano kyverno gatekeeper aws-auth",
  "device-plugin gpu-operator network-operator nvidia-driver dra-driver node-feature-discovery neuron efa",
  "aws-node vpc-cni cilium calico tigera coredns kube-proxy csi",
  "jobset lws kuberay training-operator kubeflow-trainer mpi-operator",
].flatMap((line) => line.split(" "));
const ADD_ON = new RegExp(`\\b(${NAMES.join("|")})\\b`, "i");

/** The two controllers that workpool makes objects for. */
export const OUR_NAMES = /karpenter|kueue/i;

export function namesAddOn(text: string): boolean {
  return ADD_ON.test(text) && !text.includes("dashboard");
}

/** The groups of the kinds that a controller is made of. Its alerts and its routes are no part of it. */
const PARTS = /^(|apps|cert-manager\.io|(rbac\.authorization|admissionregistration|apiregistration)\.k8s\.io)$/;

/** As its name or its chart's label tells. */
export function isPartOfAddOn(doc: Doc): boolean {
  const mayBePart = PARTS.test(doc.id.group) || doc.id.kind === "CronJob";
  const app = textAt(doc.manifest, "metadata", "labels", "app.kubernetes.io/name");
  return mayBePart && namesAddOn(`${nameOf(doc)} ${app ?? ""}`);
}

/** By the end of the path at which a pod names an object, the kind of that object. */
const POD_REFERENCES = new Map([
  ["configMap.name", "ConfigMap"],
  ["configMapRef.name", "ConfigMap"],
  ["configMapKeyRef.name", "ConfigMap"],
  ["secret.secretName", "Secret"],
  ["secret.name", "Secret"],
  ["secretRef.name", "Secret"],
  ["secretKeyRef.name", "Secret"],
  ["spec.serviceAccountName", "ServiceAccount"],
]);

function keysNamedBy({ id: { namespace }, manifest }: Doc): string[] {
  return leavesOf(dig(manifest, "spec")).flatMap(({ path, value: name }) => {
    const kind = POD_REFERENCES.get(["spec", ...path].slice(-2).join("."));
    return kind && typeof name === "string" ? clusterKeyOf({ id: { group: "", kind, namespace, name } }) : [];
  });
}

/** The keys of the objects that the pods of add-ons, DaemonSets and queued jobs read. For `ObjectSet.index`. */
function readByPods({ docs }: ObjectSet): Set<string> {
  const hasBearing = (doc: Doc): boolean =>
    isPartOfAddOn(doc) || queueMarksIn(doc.manifest).length > 0 || doc.is(DAEMON_SET);
  return new Set(docs.filter(hasBearing).flatMap(keysNamedBy));
}

/** Whether such pods read the object, or a Secret that is made from it. */
export function isReadByPods(doc: Doc, objects: ObjectSet): boolean {
  const { namespace } = doc.id;
  const secrets = secretsMadeFrom(doc).map((name) => ({ id: { group: "", kind: "Secret", namespace, name } }));
  return [doc, ...secrets].some((one) => one.id.group === "" && objects.index(readByPods).has(clusterKeyOf(one)));
}
