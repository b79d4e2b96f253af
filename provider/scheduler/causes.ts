/** Why a job goes where it goes, as data. `words/` puts it into sentences. An object is named as `Kind/name`. */
import type { Term } from "../clouds/selection";
import { Hidden, orHidden } from "../core/reading";
import type { Refusal } from "../kinds/jobs/layout";
import type { Taint } from "../kinds/taint";
import type { PodsReady, UnreadSettings } from "../model/manager";

/** Why Kueue passes over one flavor. */
export type FlavorCause =
  | { type: "flavor-taint"; taint: Taint }
  /** Without `value`, the flavor lacks a label that another flavor of its group has. */
  | { type: "flavor-label"; term: Term; value?: string }
  | { type: "quota"; resource: string; asked: bigint; most: bigint }
  | { type: "topology-only" }
  | { type: "no-topology" }
  | { type: "topology-level"; level: string; levels: string[] }
  | { type: "topology-grows"; nodePool: string }
  /** `bar` keeps the pods from every node. */
  | { type: "topology-room"; count: number; room: number; level?: string; bar?: NodeCause }
  /** It would do, but other jobs hold its quota. */
  | { type: "in-use" }
  /** It would do, but a later one needs less borrowing. */
  | { type: "would-borrow" }
  /** It would do, but the job's other pods would then get no flavor. */
  | { type: "other-pods" };

/** How pods break a LimitRange. Kueue then never admits them, or else the API server does not create them. */
export type RangeCause =
  | { type: "limit-range"; object: string; resource: string; bound: "min" | "max"; amount: bigint }
  | { type: "above-limit"; object: string; resource: string }
  | { type: "range-unstated"; object: string; resource: string; part: "request" | "limit" }
  | { type: "range-ratio"; object: string; resource: string; ratio: bigint };

/** Why a queue's MultiKueue check stops it. `other` is the queue's first such check. */
export type MultiKueueCause =
  | { type: "multikueue-flavors"; check: string }
  | { type: "multikueue-twice"; check: string; other: string }
  | { type: "multikueue-provisioning"; check: string; other: string };

/** Why Kueue makes no Workload of a job. If the job is suspended, nothing then starts it. */
export type Unmanaged =
  | { type: "no-queue" }
  | { type: "integration-off"; framework: string }
  | { type: "unmanaged-namespace"; namespace: string; term: Term };

/** Why Kueue never admits the job. */
export type QueueCause =
  | Unmanaged
  | { type: "queue-required" }
  | { type: "pod-sets"; count: number; most: number }
  | { type: "refused"; refusal: Refusal }
  | { type: "deactivated" }
  | { type: "no-local-queue"; name: string; namespace: string; others: { name: string; namespace: string }[] }
  | { type: "no-cluster-queue"; localQueue: string }
  | { type: "absent"; object: string }
  | { type: "stopped"; object: string; policy: string }
  | { type: "cohort-cycle"; cohort: string }
  | { type: "inactive-check"; check: string }
  | MultiKueueCause
  | { type: "provisioning-request"; check: string }
  /** Without `term`, the queue has no selector. */
  | { type: "namespace"; namespace: string; term?: Term }
  | { type: "replicas-wait"; admitted: number; asked: number }
  | { type: "uncovered"; resource: string }
  | { type: "no-flavor"; podSet: string };

/**
 * Why pods that are admitted get no node. `beside` has the DaemonSets, or `nodeOverhead`, whose part is taken off the nodes.
 * `podSet` is set if the job has several, and `runtimeClass` if that class adds what the pods select.
 */
export type NodeCause =
  | { type: "no-node-pool"; nodePool: string }
  | { type: "node-taint"; nodePool: string; taint: Taint }
  | { type: "node-label"; nodePool: string; term: Term; runtimeClass?: string }
  | { type: "pod-ignored"; nodePool: string; term: Term; runtimeClass?: string }
  | { type: "resource-claim"; nodePool: string }
  | { type: "pool-clash"; nodePool: string; term: Term }
  | { type: "no-type"; nodePool: string; terms: Term[]; runtimeClass?: string }
  /** Without `lack`, some type has enough of each resource, but none has enough of all. */
  | { type: "too-large"; nodePool: string; lack?: { resource: string; asked: bigint; most: bigint }; beside: string[] }
  | { type: "strange-resource"; nodePool: string; resource: string }
  | { type: "min-values"; nodePool: string; key: string; needed: number; found: number }
  | { type: "min-values-selected"; nodePool: string; key: string; needed: number; found: number }
  | { type: "no-reservation"; nodePool: string; object: string }
  | {
      type: "limits";
      nodePool: string;
      resource: string;
      limit: bigint;
      placed: number;
      count: number;
      podSet?: string;
      beside: string[];
    }
  | { type: "shared-nodes"; nodePool: string; podSets: string[]; resource: string; isStatic: boolean }
  | { type: "own-nodes"; nodePool: string; podSets: string[]; needed: number; most: number; isStatic: boolean }
  | {
      type: "replicas";
      nodePool: string;
      replicas: number;
      placed: number;
      count: number;
      podSet?: string;
      beside: string[];
    };

/** What one release of Kueue does with the job. */
export interface ReleaseOutcome {
  release: string;
  verdict: Verdict;
  flavors: string[];
  cause?: Cause;
  /** If no flavor takes the job, why the first does not. */
  firstRefusal?: { flavor: string; cause: FlavorCause };
}

/** How an object that is not followed bears on pods. */
export type Bearing = "quota" | "volume" | "namespace" | "admission" | "scheduling";

/** What a pod's own fields, or the objects beside its job, leave open. */
export type PodDoubt =
  | { type: "device-toleration"; taint: Taint }
  | { type: "claim-quota" }
  | { type: "unshared-claim"; object: string }
  | { type: "preference-order" }
  | { type: "unfollowed-object"; object: string; bearing: Bearing }
  | { type: "unmodelled"; field: string };

/** Why a node that Karpenter plans may not start, or may be of no use to the pods. */
export type LaunchDoubt =
  | { type: "min-values-cheapest"; nodePool: string; key: string; needed: number; found: number; types: number }
  | { type: "image-architecture"; nodePool: string; architecture: string }
  | { type: "image-driver"; nodePool: string; resource: string }
  | { type: "crowded-out"; nodePool: string; podSet: string }
  | { type: "port-taken"; nodePool: string; port: string; object: string }
  | { type: "gpus-renamed"; nodePool: string }
  | { type: "plugin-barred"; nodePool: string; resource: string; object: string; taint: Taint };

/** Why the objects do not tell. */
export type Doubt =
  | { type: "release-decides"; outcomes: ReleaseOutcome[] }
  | { type: "settings-unread"; unread: UnreadSettings }
  | { type: "feature-gate"; gate: string }
  | { type: "managed-labels"; namespace: string; key: string }
  | { type: "webhook-namespaces"; namespace: string }
  | { type: "parts-queued" }
  | { type: "pod-order" }
  | { type: "admission-gate"; gatedBy: string }
  | { type: "hidden"; object: string }
  | { type: "not-given"; object: string }
  | { type: "namespace-labels"; namespace: string; key: string }
  | { type: "admission-check"; check: string }
  | { type: "flavors-clash"; key: string }
  | { type: "other-nodes"; nearest?: NodeCause }
  /** Only nodes that Karpenter removes once they are empty take the pods. `cause` keeps them from new ones. */
  | { type: "passing-nodes"; nodes: string[]; cause: Cause }
  | { type: "no-catalogue"; nodePool: string }
  | { type: "cloud-label"; nodePool: string; key: string }
  | { type: "cloud-choice"; nodePool: string }
  /** Each pod set fits alone. Others start only once those of `first` have ended. */
  | { type: "pod-sets-in-turn"; nodePool: string; first: string[] }
  | { type: "pod-sets-packed"; nodePool: string }
  | { type: "class-disk"; nodePool: string; nodeClass: string }
  /** `cause` keeps some pods from a node of their own. */
  | { type: "sibling-nodes"; cause: NodeCause }
  | { type: "node-limit"; nodePool: string }
  | { type: "node-resource"; nodePool: string; resource: string }
  | { type: "topology-domains"; level: string }
  | LaunchDoubt
  | PodDoubt;

/** Why the API server does not create pods that name a RuntimeClass. */
export type RuntimeCause =
  { type: "no-runtime-class"; name: string } | { type: "runtime-clash"; name: string; key: string };

export type PodsRefused = { type: "pods-refused"; cause: RangeCause | RuntimeCause };

export type Cause = FlavorCause | RangeCause | RuntimeCause | QueueCause | PodsRefused | NodeCause | Doubt;

/** What the verdict takes for granted, or what else its reader should know. */
export type Note =
  | { type: "presumed"; object: string }
  /** Without `isSure`, no Configuration says whether Kueue holds such jobs. */
  | { type: "unqueued"; isSure: boolean }
  | { type: "unmanaged"; cause: Unmanaged }
  | { type: "pod-by-pod" }
  /** `isUnlisted` says that the stock settings of a release that may run leave the kind out. */
  | { type: "integration-assumed"; framework: string; isUnlisted: boolean }
  /** `release` is set unless all that may run do so. */
  | { type: "pods-ready"; podsReady: PodsReady; release?: string }
  | { type: "partial"; count: number; of: number }
  | { type: "other-lenders"; cohort: string }
  | { type: "if-admitted"; cause: Cause }
  | { type: "running-nodes"; nodes: string[] }
  | { type: "default-class"; nodePool: string }
  | { type: "little-room"; nodePool: string; resource: string; usual: bigint }
  | { type: "overlay"; object: string }
  | { type: "own-image"; nodePool: string; resource: string }
  | { type: "level-label"; level: string }
  | PodNote;

/** The same, of a pod's own fields and the objects beside its job. */
export type PodNote =
  | { type: "runtime-class"; name: string }
  | { type: "eks-toleration"; taint: Taint }
  | { type: "claim-unmapped" }
  | { type: "pod-security"; level: string }
  | { type: "unread-kinds"; kinds: string[] }
  | { type: "volumes" };

export type Verdict = "lands" | "never-admitted" | "no-node" | "unknown";

/** What a step gives in place of its result, when the job gets no further. */
export class Stop {
  constructor(
    readonly verdict: Exclude<Verdict, "lands">,
    readonly cause: Cause,
  ) {}
}

export function neverAdmitted(cause: QueueCause | RangeCause): Stop {
  return new Stop("never-admitted", cause);
}

export function noNode(cause: NodeCause | PodsRefused): Stop {
  return new Stop("no-node", cause);
}

export function inDoubt(cause: Doubt): Stop {
  return new Stop("unknown", cause);
}

export function isStop(result: unknown): result is Stop {
  return result instanceof Stop;
}

/** The step's result, unless it reads a value that is unknown or secret. So no secret reaches a cause. */
export function orUnknown<T>(step: () => T): T | Stop {
  const result = orHidden(step);
  return result instanceof Hidden ? inDoubt({ type: "hidden", object: result.object }) : result;
}

export function withoutStops<T>(results: (T | Stop)[]): T[] {
  return results.filter((result): result is T => !isStop(result));
}

/** All the results, or the first `Stop` among them. */
export function allOrStop<T>(results: (T | Stop)[]): T[] | Stop {
  return results.find(isStop) ?? withoutStops(results);
}
