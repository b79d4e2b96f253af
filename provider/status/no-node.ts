/** Why a job's pod has no node: by the scheduler, by the state of its NodePools, and by what Karpenter says. */
import { NODE_POOL } from "../clouds/clouds";
import { entry, unique } from "../core/data";
import { ifKnown } from "../core/reading";
import { plural } from "../core/words";
import { namespaceOf } from "../kinds/identity";
import { assignedFlavors, jobsOf, ownerOf, type LiveJob } from "../live/jobs";
import { isEmptyNode, nodesOf, type LiveNode } from "../live/nodes";
import { isNoNode, launchBarOf } from "../live/placer";
import { exhaustedLimit, knownLimitsOf, limitsLeftOf, nodesWithRoom, suitedNodes } from "../live/room";
import { shapeOfPods } from "../live/shapes";
import type { View } from "../live/view";
import { spanText } from "../live/words";
import type { NodePool } from "../model/node-pool";
import { isStop, type Stop } from "../scheduler/causes";
import type { PodSet } from "../scheduler/job";
import { hasMachineWithin, type Launch } from "../scheduler/karpenter/launch";
import { nodesHolding } from "../scheduler/running-nodes";
import { comparedTexts, withResource } from "../scheduler/words/phrases";
import { tell } from "../scheduler/words/tell";
import { DEFAULT_SCHEDULER } from "../sources/jobs/pod-fields";
import { addressOf, conditionOf, type Event, type Pod } from "../sources/live/items";
import { mayStart, mayWaitForEver, quoted, waitsForEver, waitsItsTurn, type Answer } from "./answer";

interface PendingPod {
  job: LiveJob;
  /** The job's first that has no node. */
  pod: Pod;
  view: View;
}

/** Karpenter gives up on a node that has not joined after this long, but not on one that has joined and never gets ready. */
const REGISTRATION_SECONDS = 15 * 60;

const UNFINISHED_STEPS: Record<string, string> = {
  Launched: "the cloud has yet to launch it",
  Registered: "it has yet to join the cluster",
  Initialized: "it has joined the cluster, and is not ready for pods yet",
};

function selectedNodePool({ spec }: Pod): string | undefined {
  return entry(spec?.nodeSelector, NODE_POOL);
}

function isFromKarpenter({ source, reportingComponent }: Event): boolean {
  return (source?.component ?? reportingComponent ?? "").includes("karpenter");
}

/** Karpenter's part on a taint names no NodePool. */
function isOfOtherTaint(clause: string, own: NodePool | undefined): boolean {
  const key = /\(taint=([^=:)]*)/.exec(clause)?.[1];
  const taints = ifKnown(() => own?.taints);
  return key !== undefined && taints !== undefined && !taints.some((taint) => taint.key === key);
}

function isOfOtherNodePool(clause: string, own: string, view: View): boolean {
  if (isOfOtherTaint(clause, view.snapshot.nodePool(own))) return true;
  const named = /\(NodePool=([^)]*)\)/.exec(clause)?.[1] ?? own;
  return named !== own || clause.includes(`key ${NODE_POOL},`);
}

/** Karpenter gives a cause for each NodePool. Of a pod that selects one, those of the others are left out. */
function karpenterMessage({ pod, view }: PendingPod): string | undefined {
  const message = view.events("FailedScheduling", "Pod", addressOf(pod)).find(isFromKarpenter)?.message;
  const own = selectedNodePool(pod);
  if (message === undefined || own === undefined) return message;

  const clauses = message.split("; ").filter((clause) => !isOfOtherNodePool(clause, own, view));
  return clauses.join("; ") || message;
}

export function describeAdvice({ metadata }: Pod): string {
  return `See kubectl describe pod ${metadata.name} -n ${namespaceOf(metadata)}.`;
}

/** For a pod that no scheduler has looked at. */
function whyUntried(pod: Pod): Answer | undefined {
  const { schedulingGates = [], schedulerName = DEFAULT_SCHEDULER } = pod.spec ?? {};
  if (schedulingGates.length > 0) {
    return mayStart(
      `Its pods have the scheduling gate ${schedulingGates[0].name}, so they are not scheduled.`,
      "See whether the controller runs that removes the gate.",
    );
  }

  if (schedulerName === DEFAULT_SCHEDULER || conditionOf(pod, "PodScheduled")) return undefined;
  return mayStart(
    `They name the scheduler ${schedulerName}, which has not tried them. Karpenter starts no node until one has.`,
    "See whether that scheduler runs, or remove schedulerName.",
  );
}

/** For pods that no NodePool starts a node for. They may still get one that runs already. */
function whyNoLaunch(pods: PodSet | Stop, launch: Launch | Stop, view: View): Answer | undefined {
  const cause = launchBarOf(launch);
  if (!cause || isStop(pods)) return undefined;

  const { what, wayOut } = tell(cause);
  const isAboutCount = cause.type === "limits" || cause.type === "replicas";
  if (isAboutCount && !nodesHolding([pods], view.snapshot.nodes)) return waitsForEver(what, wayOut);
  if (suitedNodes(pods, view).length > 0) {
    return mayStart(`The nodes that suit its pods are full, and no more can start. ${what}`, wayOut);
  }

  // Pods that are tied to no NodePool may suit nodes that were not read.
  return mayWaitForEver(isNoNode(launch) || view.has("Node"), what, wayOut);
}

/** The NodePool that the pod selects, or else those that would start its node and those of its flavors. */
function nodePoolsFor({ job, pod, view }: PendingPod, launch: Launch | Stop): string[] {
  const selected = selectedNodePool(pod);
  if (selected !== undefined) return [selected];

  const launching = isStop(launch) ? [] : launch.nodes.map(({ nodePool }) => nodePool);
  const ofFlavors = assignedFlavors(job).flatMap((flavor) => view.snapshot.flavor(flavor)?.nodePools ?? []);
  return unique([...launching, ...ofFlavors.map(({ name }) => name)]);
}

/** The node that Karpenter has nominated for the pod, or else any of the NodePools that is starting. */
function startingNodeFor(nodePools: string[], { pod, view }: PendingPod): LiveNode | undefined {
  const starting = nodePools.flatMap((name) => nodesOf(name, view)).filter((node) => node.starting);
  const nomination = view.events("Nominated", "Pod", addressOf(pod))[0]?.message ?? "";
  return starting.find(({ claim }) => nomination.includes(`nodeclaim/${claim.metadata.name}`)) ?? starting[0];
}

function whileStarting(nodePools: string[], pending: PendingPod): Answer | undefined {
  const { job, view } = pending;
  const node = startingNodeFor(nodePools, pending);
  if (!node?.starting) return undefined;

  const { claim, starting: step } = node;
  const age = view.since(claim.metadata.creationTimestamp) ?? 0;
  const karpenterSays = quoted("Karpenter", step.message, job, view.items.EC2NodeClass);
  const reason = `Karpenter asked for a node of NodePool ${node.nodePool} ${spanText(age)} ago, and ${UNFINISHED_STEPS[step.type]}.${karpenterSays}`;

  const hasLaunchFailed = step.type === "Launched" && Boolean(step.reason) && step.reason !== "AwaitingReconciliation";
  return hasLaunchFailed || age > REGISTRATION_SECONDS
    ? mayStart(reason, `See kubectl describe nodeclaim ${claim.metadata.name}.`)
    : waitsItsTurn(reason, "Wait a few minutes.");
}

function whileNotReady(name: string, { job, view }: PendingPod): Answer | undefined {
  const item = view.item("NodePool", name);
  const ready = conditionOf(item, "Ready");
  if (!ready || ready.status === "True") return undefined;

  const cause = item?.status?.conditions?.find(({ type, status }) => type !== "Ready" && status === "False") ?? ready;
  const karpenterSays = quoted("Karpenter", cause.message, job, view.items.EC2NodeClass);
  return mayWaitForEver(
    ready.status === "False",
    `NodePool ${name} is not Ready, so Karpenter starts no node of it.${karpenterSays}`,
    "Correct the NodePool or its node class.",
  );
}

/** Why a NodePool can start no more nodes. */
interface Full {
  reason: string;
  /** What to raise for more. */
  setting: "replicas" | "the limit";
}

/** Whether none of the nodes that run could ever take the pod. */
function suitsNoNode({ pod, view }: PendingPod): boolean {
  const shape = shapeOfPods(pod, 1, view);
  return view.has("Node") && !isStop(shape) && suitedNodes(shape, view).length === 0;
}

function isFilledByServices({ name }: NodePool, view: View): boolean {
  const nodes = nodesOf(name, view);
  const hasOnlyServices = (node: LiveNode): boolean => !isEmptyNode(node) && jobsOf(node.pods, view).length === 0;
  return nodes.length > 0 && nodes.every(hasOnlyServices);
}

/** The job's turn comes when a node that suits it has room, or when Karpenter removes an empty one. */
function waitsForRoom({ reason, setting }: Full, nodePool: NodePool | undefined, pending: PendingPod): Answer {
  const keepsEmptyNodes = ifKnown(() => nodePool?.whyEmptyNodesStay) !== undefined;
  if (keepsEmptyNodes && suitsNoNode(pending)) {
    return waitsForEver(
      `${reason} Even when empty, each of them is too small, cordoned or otherwise unfit for the pod, and the NodePool keeps empty nodes.`,
      `Uncordon or delete one of those nodes, or raise ${setting}.`,
    );
  }

  if (nodePool && isFilledByServices(nodePool, pending.view)) {
    return mayStart(
      `${reason} The pods there belong to no job, so they may never end.`,
      `Raise ${setting}, or run fewer pods there.`,
    );
  }

  const remedy = pending.job.workload
    ? `the queue's quota is more than these nodes hold: lower it, or raise ${setting}`
    : `raise ${setting}`;
  return waitsItsTurn(reason, `Wait for other pods there to end. If that happens often, ${remedy}.`);
}

function fullByReplicas(nodePool: NodePool, nodes: LiveNode[]): Full | undefined {
  if (nodes.length < (ifKnown(() => nodePool.replicas) ?? 0)) return undefined;
  const reason = `NodePool ${nodePool.name} has a fixed size of ${plural(nodes.length, "node")}, and no room for the pod.`;
  return { reason, setting: "replicas" };
}

function fullByLimits(nodePool: NodePool, launch: Launch, view: View): Full | undefined {
  const left = limitsLeftOf(nodePool, view);
  const resource = exhaustedLimit(left, (limits) => hasMachineWithin(launch, limits));
  if (!resource) return undefined;

  const limits = knownLimitsOf(nodePool);
  const [limit, taken] = comparedTexts(limits[resource], limits[resource] - left[resource], resource);
  const reason = `NodePool ${nodePool.name} is limited to ${withResource(limit, resource)}, and its nodes take up ${taken}, which leaves no room for one that holds the pod.`;
  return { reason, setting: "the limit" };
}

/** Undefined if the NodePool can start another node. `launch` has the types that could take the pod, if those are known. */
function whileFull(name: string, launch: Launch | undefined, pending: PendingPod): Answer | undefined {
  const { view } = pending;
  const nodePool = view.snapshot.nodePool(name);
  const nodes = nodesOf(name, view);

  if (nodePool?.isStatic && launch && view.has("NodeClaim")) {
    const full = fullByReplicas(nodePool, nodes);
    return full && waitsForRoom(full, nodePool, pending);
  }

  const full = nodePool && launch && nodes.length > 0 && fullByLimits(nodePool, launch, view);
  if (full) return waitsForRoom(full, nodePool, pending);

  // The objects show no limit that is reached, but Karpenter may say that one is.
  if (!karpenterMessage(pending)?.includes(`exceed limits for nodepool (NodePool=${name})`)) return undefined;

  const reason = `The limits of NodePool ${name} leave no room for a node that holds the pod.`;
  if (nodes.length > 0) return waitsForRoom({ reason, setting: "the limit" }, nodePool, pending);
  if (view.has("NodeClaim")) return waitsForEver(reason, "Raise them.");

  // The pod fits within the limits if it has types, so nodes that were not read take them up.
  return launch ? waitsItsTurn(reason, "Raise them.") : mayStart(reason, "Raise them.");
}

function whileSoldOut(name: string, { job, view }: PendingPod): Answer | undefined {
  const [event] = view.events("InsufficientCapacityError", "NodeClaim", name);
  if (!event || (view.since(event.lastTimestamp) ?? 0) > REGISTRATION_SECONDS) return undefined;
  return mayStart(
    `The cloud has no capacity for a node of NodePool ${name}.${quoted("Karpenter", event.message, job)}`,
    "Karpenter goes on trying. More instance types or zones give it more to choose from.",
  );
}

/** The last resort, which is to quote Karpenter, or else the scheduler. */
function asReported(pending: PendingPod): Answer {
  const { job, pod } = pending;
  const quote =
    quoted("Karpenter", karpenterMessage(pending), job) ||
    quoted("The scheduler", conditionOf(pod, "PodScheduled")?.message, job);
  return mayStart(quote.trim(), describeAdvice(pod));
}

/** For a pod that some node has room for, so that neither limits nor other pods are the cause. */
function despiteRoom(pods: PodSet | Stop, { job, pod, view }: PendingPod): Answer | undefined {
  const message = conditionOf(pod, "PodScheduled")?.message;
  if (isStop(pods) || pods.onePerNode || message === undefined || !view.has("Pod")) return undefined;

  const [node] = nodesWithRoom(pods, view);
  if (!node) return undefined;
  return mayStart(
    `The node ${node.name} has room for such a pod, so something else keeps it off.${quoted("The scheduler", message, job)}`,
    describeAdvice(pod),
  );
}

/** The first of the answers, if each NodePool has one. Otherwise some NodePool may still start the node. */
function ifOfAll(nodePools: string[], answerOf: (name: string) => Answer | undefined): Answer | undefined {
  let first: Answer | undefined;
  for (const name of nodePools) {
    const answer = answerOf(name);
    if (!answer) return undefined;
    first ??= answer;
  }
  return first;
}

/** How many pods like this one are known to need a node at the same time. */
function countAtOnce({ job, pod }: PendingPod): number {
  if (job.workload) return job.workload.spec?.podSets?.length === 1 ? job.pods.length : 1;

  const { kind, name } = ownerOf(pod) ?? {};
  const isReplica = kind === "ReplicaSet" || kind === "StatefulSet";
  return isReplica ? job.pods.filter((other) => ownerOf(other)?.name === name).length : 1;
}

export function whyNoNode(pending: PendingPod): Answer {
  const { job, pod, view } = pending;
  const untried = whyUntried(pod);
  if (untried) return untried;

  const pods = shapeOfPods(pod, countAtOnce(pending), view);
  const launch = view.placer.launch(pods, assignedFlavors(job));
  const sureLaunch = isStop(launch) ? undefined : launch;
  const nodePools = nodePoolsFor(pending, launch);

  return (
    whyNoLaunch(pods, launch, view) ??
    whileStarting(nodePools, pending) ??
    despiteRoom(pods, pending) ??
    ifOfAll(nodePools, (name) => whileNotReady(name, pending)) ??
    ifOfAll(nodePools, (name) => whileFull(name, sureLaunch, pending)) ??
    nodePools.map((name) => whileSoldOut(name, pending)).find(Boolean) ??
    asReported(pending)
  );
}
