/** What keeps Karpenter from draining a node. The paths in comments are those of kubernetes-sigs/karpenter. */
import { allowsOneNode } from "../clouds/limits";
import { amountOf, type Amounts } from "../clouds/machine";
import type { Term } from "../clouds/selection";
import { firstOfEach, groupBy, mapValues, remembered } from "../core/data";
import { ifKnown } from "../core/reading";
import { namespaceOf, objectLabel } from "../kinds/identity";
import { DO_NOT_DISRUPT } from "../kinds/node-pool/disruption";
import type { NodePool } from "../model/node-pool";
import { firstUnmet, selectorTerms, untolerated } from "../model/selectors";
import { isStop, type Cause } from "../scheduler/causes";
import type { PodSet } from "../scheduler/job";
import {
  addressOf,
  conditionOf,
  secondsIn,
  type DisruptionBudget,
  type NodeClaim,
  type Pod,
} from "../sources/live/items";
import { GO_DURATION, goSeconds } from "../units/duration";
import { ONE } from "../units/quantity";
import { ownerOf } from "./jobs";
import { isEmptyNode, nodesOf, reschedulablePods, type LiveNode } from "./nodes";
import { isNoNode, type Placer } from "./placer";
import { chargesOf, exhaustedLimit, fitsElsewhere, knownLimitsOf, limitsLeftBy } from "./room";
import { shapeOfPods } from "./shapes";
import type { View } from "./view";

/** A pod and a PodDisruptionBudget go by `namespace/name`, and a time by its minutes since 1970. */
export type DrainBlocker =
  | { type: "starting" }
  | { type: "node-annotation"; expires?: number }
  | { type: "pod-annotation"; pod: string; until?: number }
  | { type: "disruption-budget"; pod: string; budgets: string[] }
  | { type: "no-room"; pod: string; cause: Cause }
  | { type: "limit"; nodePool: string; resource: string }
  /** Without `until`, it does not end within a year. */
  | { type: "freeze"; until?: number }
  | { type: "broken-nodes"; count: number };

const DISRUPTED_TAINT = { key: "karpenter.sh/disrupted", effect: "NoSchedule" as const };

/** As Go reads a duration, which takes more than Karpenter's CRDs do. 0 for one below that, and for any other text. */
function secondsOf(text: string): number {
  return GO_DURATION.test(text) && !text.startsWith("-") ? goSeconds(text) : 0;
}

/** The annotation is "true", or a duration that counts from the pod's start (pkg/utils/pod/scheduling.go, `IsDoNotDisruptActive`). */
function annotationBlocker(pod: Pod, view: View): DrainBlocker | undefined {
  const value = pod.metadata.annotations?.[DO_NOT_DISRUPT];
  if (value === undefined) return undefined;

  const seconds = value === "true" ? Infinity : secondsOf(value);
  const age = view.since(pod.status?.startTime);
  if (seconds === 0 || seconds <= (age ?? 0)) return undefined;

  const hasEnd = age !== undefined && seconds < Infinity;
  return { type: "pod-annotation", pod: addressOf(pod), until: hasEnd ? view.minuteIn(seconds - age) : undefined };
}

/** Whether a drain evicts it, and waits for it. Any other pod ends with its node (pkg/utils/pod/scheduling.go, `IsDrainable`). */
export function isDrainable(pod: Pod): boolean {
  const isStatic = ownerOf(pod)?.kind === "Node";
  return !isStatic && untolerated([DISRUPTED_TAINT], pod.spec?.tolerations) !== undefined;
}

/** A PodDisruptionBudget with no selector selects no pod, and is left out. */
function budgetsByNamespace({ items }: View): Map<string, { budget: DisruptionBudget; terms: Term[] }[]> {
  const selecting = items.PodDisruptionBudget.flatMap((budget) => {
    const selector = budget.spec?.selector;
    return selector ? { budget, terms: selectorTerms(selector) } : [];
  });
  return groupBy(selecting, ({ budget }) => namespaceOf(budget.metadata));
}

function budgetsSelecting({ metadata }: Pod, view: View): DisruptionBudget[] {
  const inNamespace = view.index(budgetsByNamespace).get(namespaceOf(metadata)) ?? [];
  return inNamespace.filter(({ terms }) => !firstUnmet(terms, metadata.labels ?? {})).map(({ budget }) => budget);
}

function allowsEviction({ spec, status }: DisruptionBudget, pod: Pod): boolean {
  const isExempt = spec?.unhealthyPodEvictionPolicy === "AlwaysAllow" && conditionOf(pod, "Ready")?.status === "False";
  return isExempt || Boolean(status?.disruptionsAllowed);
}

/** Kubernetes evicts no pod that has more than one budget (pkg/utils/pdb/pdb.go, `isEvictable`). */
function budgetBlocker(pod: Pod, view: View): DrainBlocker | undefined {
  const budgets = budgetsSelecting(pod, view);
  if (budgets.length === 0 || !isDrainable(pod)) return undefined;
  if (budgets.length === 1 && allowsEviction(budgets[0], pod)) return undefined;
  return { type: "disruption-budget", pod: addressOf(pod), budgets: budgets.map(addressOf) };
}

/** What a node's pods put in the way of a drain (pkg/controllers/state/statenode.go, `ValidatePodsDisruptable`). */
export function podBlockers(pods: Pod[], view: View): DrainBlocker[] {
  return pods.flatMap((pod) => annotationBlocker(pod, view) ?? budgetBlocker(pod, view) ?? []);
}

function expiryMinuteOf({ metadata, spec }: NodeClaim): number | undefined {
  const created = secondsIn(metadata.creationTimestamp) ?? 0;
  const lifetime = secondsOf(spec?.expireAfter ?? "");
  return lifetime > 0 && created > 0 ? Math.floor((created + lifetime) / 60) : undefined;
}

/** These keep Karpenter from choosing the node, and do nothing once it is deleted. */
export function nodeBlockers({ node, claim, starting }: LiveNode): DrainBlocker[] {
  const blockers: DrainBlocker[] = [];
  if (starting) blockers.push({ type: "starting" });

  const isAnnotated = (node ?? claim).metadata.annotations?.[DO_NOT_DISRUPT] === "true";
  if (isAnnotated) blockers.push({ type: "node-annotation", expires: expiryMinuteOf(claim) });
  return blockers;
}

/** A pod that stands for all that are like it. */
interface SamplePod {
  pod: Pod;
  shape: PodSet;
}

/** The pods of one Job are alike. Any other pod stands for itself. */
function likenessKey(pod: Pod): string {
  const owner = ownerOf(pod);
  if (owner?.kind !== "Job") return addressOf(pod);
  return objectLabel({ kind: owner.kind, namespace: namespaceOf(pod.metadata), name: owner.name });
}

/** One of each sort of pod that needs another node when this one goes. */
export function samplePodsOn(node: LiveNode, view: View): SamplePod[] {
  return firstOfEach(reschedulablePods(node), likenessKey).flatMap((pod) => {
    const shape = shapeOfPods(pod, 1, view);
    return isStop(shape) ? [] : { pod, shape };
  });
}

/**
 * Karpenter drains a node that has drifted only once its pods have another (pkg/controllers/disruption/drift.go).
 * This tells whether they get one, for the nodes of one NodePool. What is in doubt blocks no node.
 */
export class ReplacementCheck {
  /** The other NodePools that may start a node. */
  private readonly others: NodePool[];
  private readonly limitsLeft = new Map<NodePool, Amounts>();

  /** `own` is of the placer's snapshot. */
  constructor(
    private readonly own: NodePool,
    private readonly placer: Placer,
    private readonly view: View,
  ) {
    // A static NodePool that has all its replicas starts no more.
    const mayGrow = (nodePool: NodePool): boolean =>
      nodesOf(nodePool.name, view).length < (ifKnown(() => nodePool.replicas) ?? Infinity);
    this.others = placer.snapshot.nodePools.filter((nodePool) => nodePool !== own && mayGrow(nodePool));
  }

  blockerOf(node: LiveNode): DrainBlocker | undefined {
    if (this.own.isStatic) return this.staticBlocker();

    for (const sample of samplePodsOn(node, this.view)) {
      const blocker = this.blockerOfPod(sample, node);
      if (blocker) return blocker;
    }
    return undefined;
  }

  /** A static NodePool starts the new node first, if its limit allows one more (pkg/controllers/disruption/staticdrift.go). */
  private staticBlocker(): DrainBlocker | undefined {
    const { own, view } = this;
    const limit = ifKnown(() => own.nodeLimit);
    const isFull = limit !== undefined && limit <= BigInt(nodesOf(own.name, view).length) * ONE;
    return isFull ? { type: "limit", nodePool: own.name, resource: "nodes" } : undefined;
  }

  /** Undefined if some NodePool may start a node for the pod, or a node that runs has room for it. */
  private blockerOfPod(sample: SamplePod, node: LiveNode): DrainBlocker | undefined {
    const ofOwn = this.whyNoNodeFrom(this.own, sample, chargesOf(node));
    if (!ofOwn) return undefined;

    const ofOthers = this.others.map((nodePool) => this.whyNoNodeFrom(nodePool, sample));
    if (ofOthers.includes(undefined) || fitsElsewhere(sample.shape, node, this.view)) return undefined;

    // A limit is what is easiest to mend.
    return [ofOwn, ...ofOthers].find((blocker) => blocker?.type === "limit") ?? ofOwn;
  }

  /** `freed` is what the node that goes gives back to the NodePool's limits. */
  private whyNoNodeFrom(nodePool: NodePool, { pod, shape }: SamplePod, freed: Amounts = {}): DrainBlocker | undefined {
    const candidate = this.placer.candidate(shape, nodePool);
    if (isNoNode(candidate)) return { type: "no-room", pod: addressOf(pod), cause: candidate.cause };
    if (isStop(candidate)) return undefined;

    const left = mapValues(this.limitsLeftIn(nodePool), (amount, limited) => amount + amountOf(freed, limited));
    const allowsNode = (limits: Amounts): boolean => candidate.machines.some((type) => allowsOneNode(type, limits));
    const resource = exhaustedLimit(left, allowsNode);
    return resource ? { type: "limit", nodePool: nodePool.name, resource } : undefined;
  }

  private limitsLeftIn(nodePool: NodePool): Amounts {
    return remembered(this.limitsLeft, nodePool, () => {
      // Of the NodePool that drifts, the empty nodes go first, and leave their part of the limits to the others.
      const stays = (node: LiveNode): boolean => nodePool !== this.own || !isEmptyNode(node);
      return limitsLeftBy(nodesOf(nodePool.name, this.view).filter(stays), knownLimitsOf(nodePool));
    });
  }
}
