import * as outputs from "../types/output";
/**
 * A queue's past use.
 */
export interface AdmissionFairSharingStatus {
    /**
     * Past use, decayed.
     */
    consumedResources: {
        [key: string]: string;
    };
    /**
     * When it was worked out.
     */
    lastUpdate: string;
}
/**
 * A condition of a LocalQueue.
 */
export interface Condition {
    /**
     * When the status last changed.
     */
    lastTransitionTime?: string;
    /**
     * The reason in words.
     */
    message?: string;
    /**
     * The generation that it speaks of.
     */
    observedGeneration?: number;
    /**
     * `Ready`, `Stopped`, `ClusterQueueIsInactive` or `ClusterQueueDoesNotExist`.
     */
    reason?: string;
    /**
     * `True`, `False` or `Unknown`.
     */
    status: string;
    /**
     * `Active` is the only one.
     */
    type: string;
}
/**
 * An Experiment's status at the last update or refresh.
 */
export interface Experiment {
    /**
     * When the pods of all flavors were up.
     */
    availableAt?: string;
    /**
     * The flavors that it tries.
     */
    flavors: string[];
    /**
     * The Experiment's name.
     */
    name: string;
    /**
     * Its namespace.
     */
    namespace: string;
    /**
     * `Pending`, `Running`, `Successful`, `Failed`, `Error` or `Inconclusive`.
     *
     * Absent until Argo Rollouts has seen it.
     */
    phase?: string;
    /**
     * One for each flavor.
     *
     * Empty until Argo Rollouts has seen it.
     */
    templateStatuses: outputs.TemplateStatus[];
}
/**
 * A queue's standing in fair sharing.
 */
export interface FairSharingStatus {
    /**
     * Its past use.
     */
    admissionFairSharingStatus?: outputs.AdmissionFairSharingStatus;
    /**
     * Kueue's measure of the queue's use.
     */
    weightedShare: number;
}
/**
 * What a job's pod template needs to be given one flavor.
 */
export interface FlavorSelector {
    /**
     * For a flavor with a topology, the annotation that accepts any placement.
     *
     * Leave it out if the pod names a level.
     */
    annotations: {
        [key: string]: string;
    };
    /**
     * The label of its NodePool, or those of `existingNodes`.
     */
    nodeSelector: {
        [key: string]: string;
    };
    /**
     * One for each of its `optInTaints`.
     *
     * Kueue adds those for `taints`.
     */
    tolerations: outputs.FlavorToleration[];
}
/**
 * A flavor that the queue offers.
 */
export interface FlavorStatus {
    /**
     * The ResourceFlavor.
     */
    name: string;
    /**
     * The labels that admitted pods select on; none for an `external` flavor.
     */
    nodeLabels: {
        [key: string]: string;
    };
    /**
     * The taints that a job must tolerate; none for an `external` flavor.
     */
    nodeTaints: outputs.FlavorTaint[];
    /**
     * The resources that the flavor's resource group covers; none under `external`.
     */
    resources: string[];
    /**
     * Set if the flavor has `topology` or `topologyName`.
     */
    topology?: outputs.FlavorTopology;
}
/**
 * A taint that a job must tolerate to be given a flavor.
 */
export interface FlavorTaint {
    /**
     * The effect.
     */
    effect: string;
    /**
     * The key.
     */
    key: string;
    /**
     * The value.
     */
    value?: string;
}
/**
 * A toleration of one of a flavor's `optInTaints`.
 *
 * See [Kubernetes' page](https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/).
 */
export interface FlavorToleration {
    /**
     * The taint's effect.
     */
    effect: string;
    /**
     * The taint's key.
     */
    key: string;
    /**
     * `Equal`, or `Exists` for a taint with no value.
     */
    operator: string;
    /**
     * The taint's value.
     */
    value?: string;
}
/**
 * A flavor's topology.
 */
export interface FlavorTopology {
    /**
     * Its node labels; none unless the pool creates it.
     */
    levels: string[];
    /**
     * The Topology.
     */
    name: string;
}
/**
 * The use of one flavor.
 */
export interface FlavorUsage {
    /**
     * The ResourceFlavor.
     */
    name: string;
    /**
     * Its resources.
     */
    resources: outputs.ResourceUsage[];
}
/**
 * The ingress controller.
 */
export interface Ingress {
    /**
     * What an Ingress gives as `ingressClassName`.
     */
    className: string;
    /**
     * The load balancer's name or address, at the last update or refresh.
     */
    hostname?: string;
}
/**
 * A Lease of the pool.
 */
export interface Lease {
    /**
     * Its name.
     */
    name: string;
    /**
     * Its namespace.
     */
    namespace: string;
    /**
     * The Role that an elector needs.
     */
    role: string;
}
/**
 * A declared candidate.
 */
export interface LeaseCandidate {
    /**
     * That of the list.
     */
    apiVersion: string;
    /**
     * `LeaseCandidate`.
     */
    kind: string;
    /**
     * Its identity.
     */
    metadata: outputs.LeaseCandidateMetadata;
    /**
     * What it declares.
     */
    spec: outputs.LeaseCandidateSpec;
}
/**
 * The candidates that were declared, not those that are live.
 *
 * See [Kubernetes' page](https://kubernetes.io/docs/reference/kubernetes-api/coordination/lease-candidate-v1beta1/).
 */
export interface LeaseCandidateList {
    /**
     * `coordination.k8s.io/` and the first `candidateApiVersion`, or `v1alpha2`.
     */
    apiVersion: string;
    /**
     * The candidates.
     */
    items: outputs.LeaseCandidate[];
    /**
     * `LeaseCandidateList`.
     */
    kind: string;
    /**
     * Empty.
     */
    metadata: outputs.ListMetadata;
}
/**
 * A candidate's identity.
 */
export interface LeaseCandidateMetadata {
    /**
     * Its name.
     */
    name: string;
    /**
     * Its namespace.
     */
    namespace: string;
}
/**
 * What a candidate declares. It never holds a time.
 */
export interface LeaseCandidateSpec {
    /**
     * Its version.
     */
    binaryVersion: string;
    /**
     * The version that it behaves as.
     */
    emulationVersion?: string;
    /**
     * The Lease that it stands for.
     */
    leaseName: string;
    /**
     * How the leader is chosen.
     */
    strategy: string;
}
/**
 * A list's metadata.
 */
export interface ListMetadata {
    /**
     * Never set, since the list is not read from a cluster.
     */
    resourceVersion?: string;
}
/**
 * Where a team submits jobs.
 */
export interface LocalQueue {
    /**
     * The ClusterQueue behind it.
     */
    clusterQueue: string;
    /**
     * The label that a job needs to be queued here.
     */
    labels: {
        [key: string]: string;
    };
    /**
     * Its name.
     */
    name: string;
    /**
     * Its namespace.
     */
    namespace: string;
    /**
     * Its status at the last update or refresh.
     */
    status: outputs.LocalQueueStatus;
    /**
     * Its team, if the pool has teams.
     */
    team?: string;
}
/**
 * A LocalQueue's status at the last update or refresh, in v1beta1's words under both API versions.
 *
 * See [Kueue's page](https://kueue.sigs.k8s.io/docs/reference/kueue.v1beta1/).
 */
export interface LocalQueueStatus {
    /**
     * Workloads that hold quota and have passed their checks. Their pods may still be pending.
     */
    admittedWorkloads: number;
    /**
     * Empty until Kueue has seen the queue.
     */
    conditions: outputs.Condition[];
    /**
     * Set where Kueue's fair sharing is on.
     */
    fairSharing?: outputs.FairSharingStatus;
    /**
     * What admitted workloads use.
     */
    flavorUsage: outputs.FlavorUsage[];
    /**
     * The pool's flavors. Kueue no longer fills this, so it comes from the inputs.
     */
    flavors: outputs.FlavorStatus[];
    /**
     * What reserving workloads hold.
     */
    flavorsReservation: outputs.FlavorUsage[];
    /**
     * Workloads that wait. A stopped queue reports 0.
     */
    pendingWorkloads: number;
    /**
     * Workloads that hold quota.
     */
    reservingWorkloads: number;
}
/**
 * The use of one resource.
 */
export interface ResourceUsage {
    /**
     * The resource.
     */
    name: string;
    /**
     * The quantity in use.
     */
    total: string;
}
/**
 * Where a team submits jobs, and what it is guaranteed.
 */
export interface TeamQueue {
    /**
     * The ClusterQueue behind that.
     */
    clusterQueue: string;
    /**
     * Its quota by flavor and resource. Empty unless the sharing is `guaranteed`.
     */
    guarantees: {
        [key: string]: {
            [key: string]: string;
        };
    };
    /**
     * Its LocalQueue, which jobs name in the label `kueue.x-k8s.io/queue-name`.
     */
    localQueue: string;
    /**
     * Where its jobs run.
     */
    namespace: string;
}
/**
 * How one flavor fares in an experiment.
 *
 * See [Argo Rollouts' page](https://argo-rollouts.readthedocs.io/en/stable/features/experiment/).
 */
export interface TemplateStatus {
    /**
     * Pods that are available.
     */
    availableReplicas: number;
    /**
     * Set after a clash of ReplicaSet names.
     */
    collisionCount?: number;
    /**
     * When a count last changed.
     */
    lastTransitionTime?: string;
    /**
     * Why it did not succeed.
     */
    message?: string;
    /**
     * The flavor.
     */
    name: string;
    /**
     * Set while the template has a Service.
     */
    podTemplateHash?: string;
    /**
     * Pods that are ready.
     */
    readyReplicas: number;
    /**
     * Its pods. The counts go back to 0 after the end.
     */
    replicas: number;
    /**
     * Set while the template has a Service.
     */
    serviceName?: string;
    /**
     * `Progressing`, `Running`, `Successful`, `Failed`, `Error`, or `Inconclusive` where the experiment ended before all of its pods were up.
     */
    status?: string;
    /**
     * The same as `replicas`.
     */
    updatedReplicas: number;
}
