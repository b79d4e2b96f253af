import * as z from "zod/mini";
import type { Fields } from "../../core/data";
import { integer, list, map, object, optional, required, text, type Parsed } from "../../core/schema";

const condition = object(
  {
    type: required(text(), "`Active` is the only one."),
    status: required(text(), "`True`, `False` or `Unknown`."),
    reason: optional(text(), "`Ready`, `Stopped`, `ClusterQueueIsInactive` or `ClusterQueueDoesNotExist`."),
    message: optional(text(), "The reason in words."),
    lastTransitionTime: optional(text(), "When the status last changed."),
    observedGeneration: optional(integer(0), "The generation that it speaks of."),
  },
  { title: "Condition", description: "A condition of a LocalQueue." },
);

const resourceUsage = object(
  { name: required(text(), "The resource."), total: required(text(), "The quantity in use.") },
  { title: "ResourceUsage", description: "The use of one resource." },
);

const flavorUsage = object(
  { name: required(text(), "The ResourceFlavor."), resources: required(list(resourceUsage), "Its resources.") },
  { title: "FlavorUsage", description: "The use of one flavor." },
);

const flavorTaint = object(
  { key: required(text(), "The key."), value: optional(text(), "The value."), effect: required(text(), "The effect.") },
  { title: "FlavorTaint", description: "A taint that a job must tolerate to be given a flavor." },
);

const topology = object(
  {
    name: required(text(), "The Topology."),
    levels: required(list(text()), "Its node labels; none unless the pool creates it."),
  },
  { title: "FlavorTopology", description: "A flavor's topology." },
);

const flavorStatus = object(
  {
    name: required(text(), "The ResourceFlavor."),
    resources: required(list(text()), "The resources that the flavor's resource group covers; none under `external`."),
    nodeLabels: required(map(text()), "The labels that admitted pods select on; none for an `external` flavor."),
    nodeTaints: required(list(flavorTaint), "The taints that a job must tolerate; none for an `external` flavor."),
    topology: optional(topology, "Set if the flavor has `topology` or `topologyName`."),
  },
  { title: "FlavorStatus", description: "A flavor that the queue offers." },
);

const fairSharing = object(
  {
    weightedShare: required(z.number(), "Kueue's measure of the queue's use."),
    admissionFairSharingStatus: optional(
      object(
        {
          consumedResources: required(map(text()), "Past use, decayed."),
          lastUpdate: required(text(), "When it was worked out."),
        },
        { title: "AdmissionFairSharingStatus", description: "A queue's past use." },
      ),
      "Its past use.",
    ),
  },
  { title: "FairSharingStatus", description: "A queue's standing in fair sharing." },
);

const status = object(
  {
    admittedWorkloads: required(
      integer(0),
      "Workloads that hold quota and have passed their checks. Their pods may still be pending.",
    ),
    pendingWorkloads: required(integer(0), "Workloads that wait. A stopped queue reports 0."),
    reservingWorkloads: required(integer(0), "Workloads that hold quota."),
    conditions: required(list(condition), "Empty until Kueue has seen the queue."),
    flavorUsage: required(list(flavorUsage), "What admitted workloads use."),
    flavorsReservation: required(list(flavorUsage), "What reserving workloads hold."),
    flavors: required(
      list(flavorStatus),
      "The pool's flavors. Kueue no longer fills this, so it comes from the inputs.",
    ),
    fairSharing: optional(fairSharing, "Set where Kueue's fair sharing is on."),
  },
  {
    title: "LocalQueueStatus",
    description: "A LocalQueue's status at the last update or refresh, in v1beta1's words under both API versions.",
  },
);

const localQueue = object(
  {
    team: optional(text(), "Its team, if the pool has teams."),
    name: required(text(), "Its name."),
    namespace: required(text(), "Its namespace."),
    clusterQueue: required(text(), "The ClusterQueue behind it."),
    labels: required(map(text()), "The label that a job needs to be queued here."),
    status: required(status, "Its status at the last update or refresh."),
  },
  { title: "LocalQueue", description: "Where a team submits jobs." },
);

const toleration = object(
  {
    key: required(text(), "The taint's key."),
    operator: required(text(), "`Equal`, or `Exists` for a taint with no value."),
    value: optional(text(), "The taint's value."),
    effect: required(text(), "The taint's effect."),
  },
  { title: "FlavorToleration", description: "A toleration of one of a flavor's `optInTaints`." },
);

const flavorSelector = object(
  {
    nodeSelector: required(map(text()), "The label of its NodePool, or those of `existingNodes`."),
    tolerations: required(list(toleration), "One for each of its `optInTaints`.\n\nKueue adds those for `taints`."),
    annotations: required(
      map(text()),
      "For a flavor with a topology, the annotation that accepts any placement.\n\nLeave it out if the pod names a level.",
    ),
  },
  { title: "FlavorSelector", description: "What a job's pod template needs to be given one flavor." },
);

const teamQueue = object(
  {
    namespace: required(text(), "Where its jobs run."),
    localQueue: required(text(), "Its LocalQueue, which jobs name in the label `kueue.x-k8s.io/queue-name`."),
    clusterQueue: required(text(), "The ClusterQueue behind that."),
    guarantees: required(
      map(map(text())),
      "Its quota by flavor and resource. Empty unless the sharing is `guaranteed`.",
    ),
  },
  { title: "TeamQueue", description: "Where a team submits jobs, and what it is guaranteed." },
);

export const queueOutputs = {
  resourceFlavors: required(list(text()), "The created ResourceFlavors' names."),
  clusterQueues: required(list(text()), "The created ClusterQueues' names."),
  quota: required(map(map(text())), "The pool's whole quota, by flavor and resource."),
  flavorSelectors: required(
    map(flavorSelector),
    "How a job reaches each flavor.\n\nThat of an `external` flavor is among its owner's outputs.",
  ),
  localQueues: required(list(localQueue), "The LocalQueues, in the order of the teams."),
  teams: required(map(teamQueue), "Each team's queue and guarantees, by the team's name."),
};

export const QUEUE_LABEL = "kueue.x-k8s.io/queue-name";

/** Everything in `LocalQueueStatus` that comes from the cluster. */
export function readQueueStatus(live: Fields = {}): Omit<Parsed<typeof status>, "flavors"> {
  const usage = (flavors: unknown): Parsed<typeof flavorUsage>[] =>
    ((flavors ?? []) as Parsed<typeof flavorUsage>[]).map(({ name, resources }) => ({
      name,
      resources: resources.map(({ name, total }) => ({ name, total: String(total ?? 0) })),
    }));
  return {
    admittedWorkloads: Number(live.admittedWorkloads ?? 0),
    pendingWorkloads: Number(live.pendingWorkloads ?? 0),
    reservingWorkloads: Number(live.reservingWorkloads ?? 0),
    conditions: (live.conditions ?? []) as Parsed<typeof condition>[],
    flavorUsage: usage(live.flavorsUsage ?? live.flavorUsage),
    flavorsReservation: usage(live.flavorsReservation),
    fairSharing: live.fairSharing as Parsed<typeof fairSharing> | undefined,
  };
}
