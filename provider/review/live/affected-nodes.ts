/** Which of the cluster's nodes a change takes, and which it may. */
import { groupBy, remembered, unique } from "../../core/data";
import type { Doc } from "../../kinds/doc";
import { isNodeClassKind, namespacedName } from "../../kinds/identity";
import { NODE_POOL_KIND } from "../../kinds/node-pool/kind";
import { samplePodsOn, type DrainBlocker } from "../../live/blockers";
import { driftedNodesOf, nodePoolsWithNodes, nodesOf, type LiveNode } from "../../live/nodes";
import { isNoNode } from "../../live/placer";
import { isBlocked, removalOf, rolloutOf, type Drain, type Rollout } from "../../live/rollout";
import type { Effect } from "../effect";
import { renewsWhenEmpty } from "../karpenter/renewal";
import { nodesFailingRequirements, nodesMatchingAgain } from "./drift";
import { isDisruptionBudget, type LiveUpdate } from "./live-update";

export interface AffectedNodes {
  /** One for each NodePool that loses nodes. */
  rollouts: Rollout[];
  /** Those that drift, and that a budget keeps until they are empty. */
  kept: LiveNode[];
  /** Those that may go too. */
  atRisk: LiveNode[];
  /** Those that have drifted, and match their NodePool again. */
  matchingAgain: LiveNode[];
  /** Whether every node of some NodePool goes. */
  takesWholeNodePool: boolean;
}

/** Whether it ends by itself, and so only puts the drain off. */
function isTemporary(blocker: DrainBlocker): boolean {
  return blocker.type === "starting" || ("until" in blocker && blocker.until !== undefined);
}

function isBlockedForGood({ blockers }: Drain): boolean {
  return !blockers.every(isTemporary);
}

/** The drains of one NodePool that are blocked today, and that the update lets go ahead, at once or in time. */
function unblockedIn(name: string, live: LiveUpdate): Drain[] {
  const { view, nextView, before, after } = live;
  if (!after.snapshot.nodePool(name)) return [];

  const matchingAgain = new Set(nodesMatchingAgain(name, live));
  const drifted = driftedNodesOf(name, view).filter((node) => !matchingAgain.has(node));
  const blocked = rolloutOf(drifted, before, view).drains.filter(isBlocked);

  const blockedNodes = blocked.map(({ node }) => node);
  const afterwards = rolloutOf(blockedNodes, after, nextView).drains;
  return blocked.filter((today, i) => {
    const next = afterwards[i];
    return !isBlocked(next) || (isBlockedForGood(today) && !isBlockedForGood(next));
  });
}

/** Whether the changed object may be what ends the drain's blockers. */
function mayUnblock(changed: Doc, { node, blockers }: Drain, { view, after }: LiveUpdate): boolean {
  const { id } = changed;
  if (isDisruptionBudget(changed)) {
    return blockers.some((blocker) => "budgets" in blocker && blocker.budgets.includes(namespacedName(id)));
  }

  const isNodePool = changed.is(NODE_POOL_KIND);
  if (isNodePool && id.name === node.nodePool) return true;

  // Any other object can help only by giving the node's pods somewhere to go.
  const lacksRoom = blockers.some(({ type }) => type === "no-room" || type === "limit");
  if (!lacksRoom) return false;
  if (!isNodePool) return isNodeClassKind(id.kind);

  const nodePool = after.snapshot.nodePool(id.name);
  if (!nodePool) return false;
  return samplePodsOn(node, view).some(({ shape }) => !isNoNode(after.candidate(shape, nodePool)));
}

const unblockedByUpdate = new WeakMap<LiveUpdate, Drain[]>();

/**
 * The nodes that have drifted already and that the change helps to let go, each with what blocks it today.
 * It may take edits to several objects, so which nodes go is worked out once, for the whole update.
 */
export function unblockedBy(changed: Doc, live: LiveUpdate): Drain[] {
  const unblocked = remembered(unblockedByUpdate, live, () =>
    nodePoolsWithNodes(live.view).flatMap((name) => unblockedIn(name, live)),
  );
  return unblocked.filter((drain) => mayUnblock(changed, drain, live));
}

/** By the NodePool as the update leaves it, or else by its NodeClaims. */
function usesClass(name: string, { id }: Doc, { view, after }: LiveUpdate): boolean {
  const nodePool = after.snapshot.nodePool(name);
  if (nodePool) return nodePool.classKind === id.kind && nodePool.className === id.name;

  const references = nodesOf(name, view).map(({ claim }) => claim.spec?.nodeClassRef);
  return references.some((reference) => reference?.kind === id.kind && reference.name === id.name);
}

/** The nodes that an effect of the changed object is about, whichever stack their NodePool is of. */
function nodesMeantBy({ nodePools }: Effect, changed: Doc, live: LiveUpdate): LiveNode[] {
  const all = nodePoolsWithNodes(live.view);
  const nodesIn = (names: string[]): LiveNode[] => names.flatMap((name) => nodesOf(name, live.view));
  if (nodePools) return nodesIn(nodePools === "all" ? all : nodePools);

  const { kind, name } = changed.id;
  if (kind === "NodePool") return nodesIn([name]);
  if (isNodeClassKind(kind)) return nodesIn(all.filter((nodePool) => usesClass(nodePool, changed, live)));
  if (kind === "NodeClaim") return nodesIn(all).filter(({ claim }) => claim.metadata.name === name);
  if (kind === "Node") return nodesIn(all).filter((node) => node.name === name);

  // Any other object may bear on every node.
  return nodesIn(all);
}

/** A NodeClaim that is not launched has no node that could drift. */
function isLaunched({ starting }: LiveNode): boolean {
  return starting?.type !== "Launched";
}

/** Whether the NodePool has a budget that keeps its drifted nodes until they are empty, by the time of the change. */
function keepsDriftedNodes(name: string, changed: Doc, { before, after }: LiveUpdate): boolean {
  // Any other object is written before the NodePool, so the budget has to be in the cluster already.
  const sides = changed.is(NODE_POOL_KIND) ? [after] : [before, after];
  return sides.every(({ snapshot }) => renewsWhenEmpty(snapshot.nodePool(name)?.doc));
}

/** Whether the effect drifts or deletes all the nodes that it is about. */
export function takesAllItsNodes({ takes }: Effect): boolean {
  return takes === "drift" || takes === "removal";
}

/** The nodes that the effects take in one way. With none, those that they may take. */
function nodesTaken(way: Effect["takes"], changed: Doc, effects: Effect[], live: LiveUpdate): LiveNode[] {
  const onNodes = effects.filter(({ takes, nodes = "none" }) => takes === way && nodes !== "none");
  return unique(onNodes.flatMap((effect) => nodesMeantBy(effect, changed, live)));
}

/** The nodes that the change drifts, and those that have drifted already and that it lets go. */
function nodesDrifting(changed: Doc, effects: Effect[], live: LiveUpdate): LiveNode[] {
  const needsTest = changed.is(NODE_POOL_KIND) && !effects.some(takesAllItsNodes);
  const nodes = [
    ...nodesTaken("drift", changed, effects, live),
    ...nodesTaken("due", changed, effects, live).filter(({ isDrifted }) => isDrifted),
    ...(needsTest ? nodesFailingRequirements(changed.id.name, live) : []),
    ...unblockedBy(changed, live).map(({ node }) => node),
  ];
  return unique(nodes).filter(isLaunched);
}

function nodePoolsOf(nodes: LiveNode[]): string[] {
  return unique(nodes.map(({ nodePool }) => nodePool));
}

/** Those of the nodes that are deleted, and then those of the nodes that drift. */
function rolloutsOf(removed: Set<LiveNode>, replaced: Set<LiveNode>, { view, nextView, after }: LiveUpdate): Rollout[] {
  const removedByNodePool = [...groupBy(removed, ({ nodePool }) => nodePool).values()];
  const replacedByNodePool = nodePoolsOf([...removed, ...replaced])
    .map((name) => nodesOf(name, view).filter((node) => replaced.has(node)))
    .filter((nodes) => nodes.length > 0);
  return [
    ...removedByNodePool.map((nodes) => removalOf(nodes, nextView)),
    ...replacedByNodePool.map((nodes) => rolloutOf(nodes, after, nextView)),
  ];
}

/** Turns the effects of one changed object into the nodes that they mean. */
export function affectedNodes(changed: Doc, effects: Effect[], live: LiveUpdate): AffectedNodes {
  const removed = new Set(nodesTaken("removal", changed, effects, live));
  const drifting = nodesDrifting(changed, effects, live).filter((node) => !removed.has(node));

  // A node that drifts is replaced, unless it matches its NodePool again, or a budget keeps it.
  const matchingAgain = new Set(changed.is(NODE_POOL_KIND) ? nodesMatchingAgain(changed.id.name, live) : []);
  const outdated = drifting.filter((node) => !matchingAgain.has(node));
  const keeping = nodePoolsOf(outdated).filter((name) => keepsDriftedNodes(name, changed, live));
  const kept = new Set(outdated.filter(({ nodePool }) => keeping.includes(nodePool)));
  const replaced = new Set(outdated.filter((node) => !kept.has(node)));

  const goes = (node: LiveNode): boolean => removed.has(node) || replaced.has(node);
  const losesAllNodes = (name: string): boolean => nodesOf(name, live.view).filter(isLaunched).every(goes);
  return {
    rollouts: rolloutsOf(removed, replaced, live),
    kept: [...kept],
    atRisk: nodesTaken(undefined, changed, effects, live).filter((node) => !goes(node) && !kept.has(node)),
    matchingAgain: drifting.filter((node) => matchingAgain.has(node)),
    takesWholeNodePool: nodePoolsOf([...removed, ...replaced]).some(losesAllNodes),
  };
}
