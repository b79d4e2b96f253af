/** A job, as far as it bears on where it goes. */
import type { Amounts } from "../clouds/machine";
import type { Term } from "../clouds/selection";
import { entry } from "../core/data";
import type { Refusal } from "../kinds/jobs/layout";
import type { KueueRelease } from "../kinds/kueue/releases";
import type { Toleration } from "../kinds/taint";
import type { ResourceSettings } from "../model/settings";
import type { Doubt, Note, RangeCause } from "./causes";

/** Pods that are alike. Kueue never splits them between flavors. */
export interface PodSet {
  name: string;
  count: number;
  /** The fewest pods that the job would start with, if it takes fewer than `count`. */
  minCount?: number;
  /** How many pods its operator starts once the job is admitted, if that is not `count`. */
  started?: number;
  /** Whether other pods of the job start only once these have ended. */
  endsFirst?: boolean;
  /** What Kueue counts for one pod. Those of a `Job` are before its manager's settings, and those of a `Placement` after them. */
  requests: Amounts;
  /** The same for a release that takes the limits of the pod as a whole for requests. Absent if it has no such limits. */
  withPodLimits?: Amounts;
  /** Those two under one release, for pods that releases count differently. */
  countedBy?: (release: KueueRelease) => Pick<PodSet, "requests" | "withPodLimits">;
  /** Set if a running Kueue has counted `requests` already: from what, and under which settings as far as they are known. */
  counted?: { from: Amounts; under: ResourceSettings };
  /** What one pod takes of its node. Only defaults make the two differ. */
  nodeRequests: Amounts;
  nodeSelector?: Record<string, string>;
  /** The required node affinity. A node has to meet all terms of any one item. */
  affinity?: Term[][];
  /** The terms of the preferred node affinity that weighs most. */
  preferred?: Term[];
  /** Whether they have a preferred affinity of any kind, or a topology spread. */
  hasPreferences?: boolean;
  /** Absent if one of them is unknown or secret. */
  labels?: Record<string, string>;
  /** The selectors of the pods with which they share no node. Each selects these pods too. */
  avoids?: Term[][];
  tolerations?: Toleration[];
  /** Those of `tolerations` that they have only if the API server adds one for each device that they ask for. */
  deviceTolerations?: Toleration[];
  /** The one that they name, with what the API server adds from it to each pod. The requests have its overhead. */
  runtimeClass?: { name: string; isGiven: boolean; nodeSelector?: Record<string, string>; tolerations?: Toleration[] };
  /** Whether they ask for a device through DRA. */
  hasResourceClaim?: boolean;
  /** A claim of theirs whose volume only one node can mount, as `Kind/name`. */
  unsharedClaim?: string;
  /** Set if the pods ask to be placed by topology: close together within `level`, or with no level, anywhere. */
  topology?: { level?: string; required?: boolean };
  /** Whether the pods ask for slices on several levels of a topology, which older releases pass over. */
  hasSliceConstraints?: boolean;
  /** The PriorityClass that the pods name. */
  priorityClass?: string;
  /** Whether no two of the pods can share a node, as with a host port. */
  onePerNode?: boolean;
  /** Each like "9100/TCP". */
  hostPorts?: string[];
  /** Fields that can keep the pods from a node, and that the model does not follow. */
  unmodelled?: string[];
  /** The same of the objects beside the job. */
  doubts?: Doubt[];
  /** How the pods break a LimitRange, as Kueue sees it. */
  outOfRange?: RangeCause;
  /** The same as the API server sees it, which also looks at what they leave out. */
  refused?: RangeCause;
  notes?: Note[];
}

/** The first key of the labels for which the pods select another value. */
export function clashingKey({ nodeSelector }: PodSet, labels: Record<string, string>): string | undefined {
  return Object.keys(labels).find((key) => (entry(nodeSelector, key) ?? labels[key]) !== labels[key]);
}

/** The pods, once they also select these labels and have these tolerations. */
export function steered<T extends PodSet>(pods: T, labels: Record<string, string>, tolerations: Toleration[]): T {
  return {
    ...pods,
    nodeSelector: { ...pods.nodeSelector, ...labels },
    tolerations: [...(pods.tolerations ?? []), ...tolerations],
  };
}

export interface Job {
  namespace: string;
  /** Kueue's name for its kind, such as `batch/job` or `pod`. `workload` for a new Workload, and absent for one that exists. */
  framework?: string;
  /** The LocalQueue that it names. */
  queue?: string;
  /** Whether it waits for Kueue to start it. Without a queue, nothing then does. */
  suspended?: boolean;
  /** The WorkloadPriorityClass that it names. Kueue does nothing for the job until that exists. */
  priorityClass?: string;
  /** A Workload's `spec.priority`. */
  priority?: number;
  /** The controllers that its annotation `admission-gated-by` names. */
  gatedBy?: string;
  /** What its templates name, which counts if Kueue leaves the job itself alone. */
  podQueueing?: Pick<Job, "queue" | "priorityClass" | "gatedBy">;
  /** Why its operator refuses the job, or Kueue does if it manages it. */
  refusals?: Refusal[];
  /** How many Workloads it asks for, if its kind makes one for each replica. */
  workloads?: number;
  /** Those of one Workload. */
  podSets: PodSet[];
  /** Set if Kueue takes the pod sets in an order that is not known. */
  isUnordered?: boolean;
}
