/**
 * How far a NodePool has come in renewing its nodes, under a standing budget of 0 for drift. Karpenter then drains no
 * node for having drifted, so an old node goes only in some other way, such as the kubectl commands that are advised here.
 */
import { ifPlain } from "../core/reading";
import { shellCommand } from "../core/shell";
import { isAlwaysBlocked } from "../kinds/node-pool/allowance";
import { nodeBlockers, podBlockers, type DrainBlocker } from "../live/blockers";
import { driftedNodesOf, isEmptyNode, isReschedulable, nodesOf, type LiveNode } from "../live/nodes";
import type { View } from "../live/view";
import type { NodePool, WhyEmptyNodesStay } from "../model/node-pool";

/** The NodePool's settings that decide how its old nodes go. */
interface Settings {
  whyEmptyNodesStay?: WhyEmptyNodesStay;
  consolidateAfter: string;
  /** Whether Karpenter drains nodes that are not empty, to save cost. */
  consolidatesBusy: boolean;
}

export interface Renewal extends Settings {
  /** Without the nodes that are being drained. */
  total: number;
  old: LiveNode[];
  /** The old nodes that would stay even if they were empty. */
  blocked: { node: LiveNode; blockers: DrainBlocker[] }[];
  busy: LiveNode[];
  /** Those that are empty, and that nothing blocks. Null if the pods were not read. */
  idle: LiveNode[] | null;
  /** What renews the idle nodes. Null if there is none, or if they go by themselves. */
  command: string | null;
}

function kubectl(args: string[], { cluster: { context } }: View): string {
  const contextFlag = context === undefined ? [] : ["--context", context];
  return shellCommand(["kubectl", ...args, ...contextFlag]);
}

export function cordonCommand(nodes: LiveNode[], view: View): string {
  return kubectl(["cordon", ...nodes.map(({ name }) => name)], view);
}

function deleteCommand(nodes: LiveNode[], view: View): string {
  return kubectl(["delete", "nodeclaim", ...nodes.map(({ claim }) => claim.metadata.name)], view);
}

/** kubernetes-sigs/karpenter: pkg/controllers/disruption/consolidation.go */
function consolidatesBusyNodes(nodePool: NodePool): boolean {
  if (nodePool.isStatic || nodePool.consolidateAfter === "Never") return false;
  return nodePool.consolidationPolicy !== "WhenEmpty" && !isAlwaysBlocked(nodePool.budgets, "Underutilized");
}

/** Undefined if the NodePool's budgets let drift drain a node at some time. */
function settingsOf(nodePool: NodePool): Settings | undefined {
  if (!isAlwaysBlocked(nodePool.budgets, "Drifted")) return undefined;

  const { whyEmptyNodesStay, consolidateAfter } = nodePool;
  return { whyEmptyNodesStay, consolidateAfter, consolidatesBusy: consolidatesBusyNodes(nodePool) };
}

/** What would still block the node after its jobs have ended. */
function blockersWhenEmpty(node: LiveNode, view: View): DrainBlocker[] {
  const staying = node.pods.filter((pod) => !isReschedulable(pod));
  return [...nodeBlockers(node), ...podBlockers(staying, view)];
}

function findRenewal(nodePool: NodePool, view: View): Renewal | undefined {
  const old = driftedNodesOf(nodePool.name, view);
  const settings = ifPlain(() => settingsOf(nodePool));
  if (old.length === 0 || !settings) return undefined;

  const withBlockers = old.map((node) => ({ node, blockers: blockersWhenEmpty(node, view) }));
  const unblocked = withBlockers.filter(({ blockers }) => blockers.length === 0).map(({ node }) => node);
  const idle = view.has("Pod") ? unblocked.filter(isEmptyNode) : null;
  return {
    ...settings,
    total: nodesOf(nodePool.name, view).length,
    old,
    blocked: withBlockers.filter(({ blockers }) => blockers.length > 0),
    busy: old.filter((node) => !isEmptyNode(node)),
    idle,
    command: settings.whyEmptyNodesStay && idle?.length ? deleteCommand(idle, view) : null,
  };
}

function renewalsByNodePool(view: View): Map<string, Renewal | undefined> {
  return new Map(view.snapshot.nodePools.map((nodePool) => [nodePool.name, findRenewal(nodePool, view)]));
}

/** Undefined unless the NodePool is known to have such a budget, and has a node that has drifted. */
export function renewalOf(nodePool: string, view: View): Renewal | undefined {
  return view.index(renewalsByNodePool).get(nodePool);
}
