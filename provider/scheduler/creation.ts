/**
 * What the API server adds to a pod as it creates it. Kueue sees that only where it makes its Workload of the pod
 * itself, and not of a template.
 */
import { AUTO_MODE, AWS } from "../clouds/aws/cloud";
import { objectLabel } from "../kinds/identity";
import { isExtended } from "../kinds/pod/resources";
import type { Taint, Toleration } from "../kinds/taint";
import { untolerated } from "../model/selectors";
import type { Snapshot } from "../model/snapshot";
import { allOrStop, inDoubt, noNode, type Stop } from "./causes";
import type { Inquiry } from "./inquiry";
import { clashingKey, steered, type Job, type PodSet } from "./job";
import type { AdmittedPods, Launch } from "./karpenter/launch";

const RUNTIME_CLASS_KIND = "RuntimeClass";

/** Whether its Workload is made of pods that exist. */
export function isMadeOfPods({ framework }: Job): boolean {
  return framework === "pod" || framework === "deployment";
}

/** kubernetes/kubernetes: plugin/pkg/admission/runtimeclass/admission.go, `setScheduling`. */
function withRuntimeClass<T extends PodSet>(pods: T, snapshot: Snapshot): T | Stop {
  if (!pods.runtimeClass || pods.count === 0) return pods;

  const { name, isGiven, nodeSelector = {}, tolerations = [] } = pods.runtimeClass;
  if (!isGiven) {
    const isAbsent = snapshot.isAbsent(RUNTIME_CLASS_KIND, name);
    return isAbsent ? noNode({ type: "pods-refused", cause: { type: "no-runtime-class", name } }) : pods;
  }

  const key = clashingKey(pods, nodeSelector);
  if (key !== undefined) return noNode({ type: "pods-refused", cause: { type: "runtime-clash", name, key } });
  return steered(pods, nodeSelector, tolerations);
}

/** kubernetes/kubernetes: plugin/pkg/admission/extendedresourcetoleration/admission.go */
function withDeviceTolerations<T extends PodSet>(pods: T): T {
  const devices = Object.keys(pods.nodeRequests).filter(isExtended);
  if (devices.length === 0 || pods.deviceTolerations) return pods;

  const added = devices.map((key): Toleration => ({ key, operator: "Exists", effect: "NoSchedule" }));
  return { ...pods, tolerations: [...(pods.tolerations ?? []), ...added], deviceTolerations: added };
}

/** The pods as the API server stores them. `doubtAddedTolerations` tells where that is not sure. */
export function asCreated<T extends PodSet>(podSets: T[], snapshot: Snapshot): T[] | Stop {
  return allOrStop(podSets.map((pods) => withRuntimeClass(withDeviceTolerations(pods), snapshot)));
}

/** The pods as Kueue finds them once they exist. The API server has filled in their requests, which Kueue does otherwise for a template. */
export function asExisting(podSets: PodSet[], snapshot: Snapshot): PodSet[] | Stop {
  const withOwnRequests = (pods: PodSet): PodSet =>
    pods.refused ? pods : { ...pods, requests: pods.nodeRequests, withPodLimits: undefined, outOfRange: undefined };
  return asCreated(podSets.map(withOwnRequests), snapshot);
}

/** A taint is no sure bar to pods whose RuntimeClass is not given. */
export function unlessClassTolerates(stop: Stop, podSets: PodSet[]): Stop {
  const missing = podSets.find(({ runtimeClass }) => runtimeClass?.isGiven === false)?.runtimeClass;
  if (!missing || stop.cause.type !== "node-taint") return stop;
  return inDoubt({ type: "not-given", object: objectLabel({ kind: RUNTIME_CLASS_KIND, name: missing.name }) });
}

/** The first of the taints that the pods tolerate only through the toleration for a device. */
function toleratedByDevice(taints: Taint[], { tolerations = [], deviceTolerations = [] }: PodSet): Taint | undefined {
  const own = tolerations.filter((toleration) => !deviceTolerations.includes(toleration));
  return taints.find((taint) => untolerated([taint], own) && !untolerated([taint], deviceTolerations));
}

/** EKS runs the plugin that adds those tolerations, and a stock API server does not. */
export function doubtAddedTolerations(podSets: AdmittedPods[], { nodes }: Launch, inquiry: Inquiry): void {
  const { snapshot } = inquiry;
  for (const pods of podSets.filter(({ deviceTolerations, count }) => deviceTolerations && count > 0)) {
    const ofFlavors = pods.flavors.flatMap((name) => snapshot.flavor(name)?.nodeTaints ?? []);
    const ofNodes = nodes.flatMap(({ nodePool }) => snapshot.nodePool(nodePool)?.taints ?? []);
    const taint = toleratedByDevice([...ofFlavors, ...ofNodes], pods);
    if (!taint) continue;

    const isEks = snapshot.nodePools.some(({ cloud }) => cloud === AWS || cloud === AUTO_MODE);
    if (isEks) inquiry.note({ type: "eks-toleration", taint });
    else inquiry.nodeDoubts.push({ type: "device-toleration", taint });
  }
}
