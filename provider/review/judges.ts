/** Which judge takes which object, and the judges of the kinds around a pool. */
import { Doc } from "../kinds/doc";
import { isNodeClassKind } from "../kinds/identity";
import { KUEUE, type Kind } from "../kinds/kind";
import { CLUSTER_QUEUE } from "../kinds/kueue/cluster-queue";
import { COHORT } from "../kinds/kueue/cohort";
import { LOCAL_QUEUE } from "../kinds/kueue/local-queue";
import { PRIORITY_CLASS } from "../kinds/kueue/priority-class";
import { RESOURCE_FLAVOR } from "../kinds/kueue/resource-flavor";
import { TOPOLOGY } from "../kinds/kueue/topology";
import { COORDINATION } from "../kinds/lease";
import type { AnyObject } from "../kinds/metadata";
import { AKS_NODE_CLASS } from "../kinds/node-class/aks";
import { EC2_NODE_CLASS } from "../kinds/node-class/ec2";
import { NODE_POOL_KIND } from "../kinds/node-pool/kind";
import { crdJudge, indirect, isInstaller, releaseJudge } from "./around/installs";
import { nginxSettingEffects, loadBalancer, mayBeLoadBalancer } from "./around/load-balancer";
import { namespace } from "./around/namespace";
import { watchedJudge } from "./around/watched";
import type { Effect } from "./effect";
import type { Judge, Stack } from "./judge";
import { aksNodeClass, ec2NodeClass, nodeClass } from "./karpenter/node-class";
import { nodePool } from "./karpenter/node-pool";
import { STOPS_ITS_QUEUES } from "./kueue/admission";
import { priorityClass } from "./kueue/priority-class";
import { clusterQueue, cohort, localQueue } from "./kueue/queues";
import { resourceFlavor } from "./kueue/resource-flavor";
import { topology } from "./kueue/topology";
import { managerJudge } from "./manager/judge";
import { nameOf, type Resource } from "./resource";

/** Admission checks and the like: queues depend on them in ways that a preview does not show. */
const otherKueueKind: Judge = {
  affects: "jobs",
  judged: [],
  deleted: () => [STOPS_ITS_QUEUES],
};

function onDeletion(effects: Effect[]): Judge {
  return { affects: "neither", deleted: () => effects };
}

const lease = onDeletion([{ level: "caution", reason: "The Lease is deleted, so its leader exits." }]);
const bystander = onDeletion([]);
const nginxSettings: Judge = { ...bystander, edited: nginxSettingEffects };

/** Holds that a judge reads the type of its kind. */
function judging<T extends AnyObject>(kind: Kind<T>, judge: Judge<T>): [unknown, Judge] {
  return [kind, judge as unknown as Judge];
}

const BY_KIND = new Map([
  judging(NODE_POOL_KIND, nodePool),
  judging(CLUSTER_QUEUE, clusterQueue),
  judging(COHORT, cohort),
  judging(LOCAL_QUEUE, localQueue),
  judging(RESOURCE_FLAVOR, resourceFlavor),
  judging(PRIORITY_CLASS, priorityClass),
  judging(TOPOLOGY, topology),
  [EC2_NODE_CLASS, ec2NodeClass],
  [AKS_NODE_CLASS, aksNodeClass],
]);

function judgeOfOne({ doc, inPool }: Pick<Resource, "doc" | "inPool">, stack: Stack): Judge | undefined {
  const { group, kind } = doc.id;
  if (BY_KIND.has(doc.kind)) return BY_KIND.get(doc.kind);
  if (kind.endsWith("Patch")) {
    const target = new Doc({ ...doc.manifest, kind: kind.slice(0, -"Patch".length) }, doc.provenance);
    const hasBearing = isInstaller(target) || judgeOfOne({ doc: target, inPool }, stack)?.judged !== undefined;
    return hasBearing ? indirect : undefined;
  }
  if (isNodeClassKind(kind)) return nodeClass;
  if (group === KUEUE) return otherKueueKind;
  if (kind === "CustomResourceDefinition") return crdJudge(nameOf(doc));
  if (group === COORDINATION && kind === "Lease") return lease;
  if (group === "" && kind === "Namespace") return namespace;
  if (group === "" && kind === "Service" && mayBeLoadBalancer(doc)) return loadBalancer;
  if (inPool) return group === "" && kind === "ConfigMap" ? nginxSettings : bystander;
  return watchedJudge(doc, stack);
}

/** `sides` are one object before and after the update. Undefined if it has no bearing on nodes, jobs or a pool. */
export function judgeOf(sides: Resource[], stack: Stack): Judge | undefined {
  const general = releaseJudge(sides, stack) ?? sides.map((side) => judgeOfOne(side, stack)).find(Boolean);
  return managerJudge(sides, general) ?? general;
}
