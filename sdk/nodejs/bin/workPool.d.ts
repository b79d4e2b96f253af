import * as pulumi from "@pulumi/pulumi";
import * as inputs from "./types/input";
import * as outputs from "./types/output";
import * as enums from "./types/enums";
/**
 * A pool of batch capacity: the Karpenter NodePools that buy the nodes, the Kueue queues that hand them out, and the Leases, ingress and experiments that go with them.
 *
 * ## Example Usage
 * ### Two teams share 32 GPUs
 *
 * ```typescript
 * import * as k8s from "@pulumi/kubernetes";
 * import * as workpool from "@workpool/workpool";
 *
 * const provider = new k8s.Provider("cluster", { kubeconfig: "", renderYamlToDirectory: "manifests" });
 *
 * new workpool.WorkPool(
 *   "training",
 *   {
 *     requirements: [{ key: "karpenter.sh/capacity-type", values: ["on-demand"] }],
 *     limits: { "nvidia.com/gpu": "32" },
 *     teams: [{ name: "vision" }, { name: "speech" }],
 *   },
 *   { provider },
 * );
 * ```
 */
export declare class WorkPool extends pulumi.ComponentResource {
    /**
     * Returns true if the given object is an instance of WorkPool.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is WorkPool;
    /**
     * The created ClusterQueues' names.
     */
    readonly clusterQueues: pulumi.Output<string[]>;
    /**
     * One entry for each Experiment object.
     */
    readonly experiments: pulumi.Output<outputs.Experiment[]>;
    /**
     * How a job reaches each flavor.
     *
     * That of an `external` flavor is among its owner's outputs.
     */
    readonly flavorSelectors: pulumi.Output<{
        [key: string]: outputs.FlavorSelector;
    }>;
    /**
     * The most that the nodes can cost, in US dollars an hour, if that is known.
     *
     * It counts whole nodes within the limits, at on-demand prices and those of reservations. It is absent if a NodePool is not limited, or a price is not known.
     */
    readonly hourlyCostCeiling: pulumi.Output<number | undefined>;
    /**
     * The ingress controller, if there is one.
     */
    readonly ingress: pulumi.Output<outputs.Ingress | undefined>;
    /**
     * The candidates that were declared, not those that are live.
     */
    readonly leaseCandidates: pulumi.Output<outputs.LeaseCandidateList>;
    /**
     * The Leases.
     */
    readonly leases: pulumi.Output<outputs.Lease[]>;
    /**
     * The LocalQueues, in the order of the teams.
     */
    readonly localQueues: pulumi.Output<outputs.LocalQueue[]>;
    /**
     * The NodePools' names, in the flavors' order.
     */
    readonly nodePools: pulumi.Output<string[]>;
    /**
     * The pool's whole quota, by flavor and resource.
     */
    readonly quota: pulumi.Output<{
        [key: string]: {
            [key: string]: string;
        };
    }>;
    /**
     * The created ResourceFlavors' names.
     */
    readonly resourceFlavors: pulumi.Output<string[]>;
    /**
     * Each team's queue and guarantees, by the team's name.
     */
    readonly teams: pulumi.Output<{
        [key: string]: outputs.TeamQueue;
    }>;
    /**
     * Create a WorkPool resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args?: WorkPoolArgs, opts?: pulumi.ComponentResourceOptions);
}
/**
 * The set of arguments for constructing a WorkPool resource.
 */
export interface WorkPoolArgs {
    /**
     * Existing objects to import, as `Kind/name` or `Kind/namespace/name`. Default: none. Changing it replaces no node if the inputs match the objects.
     *
     * `workpool import` writes such inputs.
     */
    adopt?: string[];
    /**
     * What happens to NodePools and created classes that leave the program. `delete` drains every node at once.
     *
     * `protect` makes Pulumi refuse, and `retain` leaves them in the cluster. Default: `protect`. Changing it leaves running nodes and jobs alone.
     */
    deletionPolicy?: enums.DeletionPolicy;
    /**
     * When Karpenter may remove or replace nodes. Default: each field's own.
     *
     * So a node goes once it has been empty for 10 minutes, and expires after 30 days. Changing it does what each field says.
     *
     * Example, in TypeScript or YAML: `{ disruption: { expireAfter: "Never" } }`.
     *
     * See [Karpenter's page](https://karpenter.sh/docs/concepts/disruption/).
     */
    disruption?: inputs.DisruptionConfigArgs;
    /**
     * Trials of whether a flavor can start a pod. Default: none. Changing it runs the new and changed ones.
     *
     * Batch jobs are left alone.
     *
     * See [Argo Rollouts' page](https://argo-rollouts.readthedocs.io/en/stable/features/experiment/).
     */
    experiments?: inputs.ExperimentConfigArgs[];
    /**
     * The kinds of node, in the order that quota is tried. Default: one flavor, `default`. Changing it by removing a flavor drains its nodes: retire it first.
     *
     * Adding or reordering leaves running nodes and jobs alone.
     *
     * Example, in TypeScript or YAML: `{ flavors: [{ name: "cpu", limits: { cpu: "400" } }] }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/resource_flavor/).
     */
    flavors?: inputs.FlavorArgs[];
    /**
     * The ids of warnings to silence. Default: none. Changing it leaves running nodes and jobs alone.
     */
    ignoreWarnings?: string[];
    /**
     * Runs an ingress controller, even if it is `{}`. Default: none. Changing it does what each field says.
     *
     * Example, in TypeScript or YAML: `{ ingressConfig: { enableMetrics: true } }`.
     */
    ingressConfig?: inputs.IngressConfigArgs;
    /**
     * Adds to the catalogue of AWS instance types, or corrects it.
     *
     * Only the given fields of a known type are overridden. Use it for new types, agreed prices and other clouds. Default: none. Changing it does what each field says.
     */
    instanceTypes?: pulumi.Input<inputs.InstanceTypeArgs[] | undefined>;
    /**
     * The cluster's release of Karpenter, such as `"1.9"`.
     *
     * The newest that workpool knows is 1.15. With none given, what needs a release after the default draws a warning. Default: 1.14. Changing it replaces no node. From 1.15 on, freezes and windows also cover node repair.
     */
    karpenterVersion?: pulumi.Input<string | undefined>;
    /**
     * The cluster's release of Kueue, such as `"0.19.2"`.
     *
     * `"0.19"` stands for the newest patch that workpool knows. It knows 0.17 to 0.20. A secret counts as not given. Default: both 0.17.0 and 0.19.2 are checked. Changing it changes no object, but is reviewed as an upgrade.
     */
    kueueVersion?: pulumi.Input<string | undefined>;
    /**
     * Leases for leader election. Default: none. Changing it by removing a Lease makes its leader exit.
     *
     * Adding or reordering disturbs no leader.
     *
     * Example, in TypeScript or YAML: `{ leases: [{ name: "trainer", serviceAccounts: ["trainer"] }] }`.
     *
     * See [Kubernetes' page](https://kubernetes.io/docs/concepts/architecture/leases/).
     */
    leases?: inputs.LeaseConfigArgs[];
    /**
     * The most that the nodes may add up to, by resource.
     *
     * Quota follows it. Default: no limit. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     *
     * Example, in TypeScript or YAML: `{ limits: { cpu: "400", memory: "1600Gi" } }`.
     *
     * See [Karpenter's page](https://karpenter.sh/docs/concepts/nodepools/).
     */
    limits?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Refuses limits that allow a higher cost, in US dollars an hour.
     *
     * It counts on-demand prices and those of reservations. A cost that cannot be told is an error too. Default: no check. Changing it changes no object.
     */
    maxHourlyCost?: pulumi.Input<number | undefined>;
    /**
     * Labels and annotations of every object, never of nodes. Default: none. Changing it leaves running nodes and jobs alone.
     */
    metadata?: inputs.MetadataArgs;
    /**
     * What the pool's objects are called after.
     *
     * It never gets a random suffix. Default: the resource's name. Changing it drains every node at once.
     */
    name?: string;
    /**
     * The home of leases, experiments and ingress.
     *
     * A pool with no teams has its LocalQueue there too. Default: `default`. Changing it moves only those objects.
     */
    namespace?: pulumi.Input<string | undefined>;
    /**
     * Annotations of every node. Default: none. Changing it replaces every node, at the pace of the budgets.
     */
    nodeAnnotations?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * The node class to use, or to create. Default: the EC2NodeClass `default`. Changing it does what each field says.
     *
     * Example, in TypeScript or YAML: `{ nodeClass: { name: "batch" } }`.
     *
     * See [Karpenter's page](https://karpenter.sh/docs/concepts/nodeclasses/).
     */
    nodeClass?: inputs.NodeClassArgs;
    /**
     * Labels of every node. Default: none. Changing it replaces every node, at the pace of the budgets.
     *
     * Example, in TypeScript or YAML: `{ nodeLabels: { "example.com/tier": "batch" } }`.
     *
     * See [Karpenter's page](https://karpenter.sh/docs/concepts/nodepools/).
     */
    nodeLabels?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * What DaemonSets take of each node.
     *
     * `quotaFrom: nodes` keeps it out of the quota, and `explain` takes what is written here off each node. Each key has its own default. Default: cpu `500m`, memory `1Gi` and 8 pods. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    nodeOverhead?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Taints that a job must tolerate itself to get the flavor.
     *
     * A common one is `nvidia.com/gpu`. Default: none. Changing it replaces every node, at the pace of the budgets.
     *
     * Example, in TypeScript or YAML: `{ optInTaints: [{ key: "example.com/costly", effect: "NoSchedule" }] }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/resource_flavor/#resourceflavor-taints-for-user-selective-scheduling).
     */
    optInTaints?: pulumi.Input<inputs.TaintArgs[] | undefined>;
    /**
     * Edits to the emitted objects, applied in order. Default: none. Changing it does what editing the patched fields does.
     *
     * `workpool review` tells what that is.
     *
     * Example, in TypeScript or YAML: `{ patches: [{ kind: "NodePool", set: { "metadata.labels.owner": "ml" } }] }`.
     */
    patches?: inputs.PatchArgs[];
    /**
     * How Kueue hands out the pool. Default: each field's own.
     *
     * So Kueue's objects are created, with one ClusterQueue that all teams share. Changing it does what each field says.
     *
     * Example, in TypeScript or YAML: `{ queue: { strategy: "StrictFIFO" } }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/cluster_queue/).
     */
    queue?: inputs.QueueConfigArgs;
    /**
     * Kueue's quota, by resource. Default: what `quotaFrom` gives. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     *
     * Example, in TypeScript or YAML: `{ quota: { cpu: "300" } }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/cluster_queue/#flavors-and-resources).
     */
    quota?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Whether quota follows the limits or whole nodes.
     *
     * It is for the resources that `quota` does not name. `limits` takes the limits, less the headroom. `nodes` takes what whole nodes have for jobs, and floors each team's share to whole nodes; it needs nodes of one size. Default: `limits`. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    quotaFrom?: enums.QuotaFrom;
    /**
     * Keeps exactly this many nodes, whatever the load. Default: nodes follow the load. Changing it to less removes nodes despite budgets. Setting or unsetting it fails.
     *
     * A live NodePool cannot gain or lose this field.
     */
    replicas?: pulumi.Input<number | undefined>;
    /**
     * Which nodes Karpenter may launch. Default: any. Changing it replaces the nodes that no longer fit.
     *
     * Widening replaces none.
     *
     * Example, in TypeScript or YAML: `{ requirements: [{ key: "kubernetes.io/arch", values: ["amd64"] }] }`.
     *
     * See [Karpenter's page](https://karpenter.sh/docs/concepts/nodepools/).
     */
    requirements?: pulumi.Input<inputs.RequirementArgs[] | undefined>;
    /**
     * Node labels by which a job can choose the flavor.
     *
     * The ResourceFlavor selects on the one value that `nodeLabels` or `requirements` give each of them. Default: its NodePool's and well-known labels. Changing it affects only new jobs.
     *
     * They run only on nodes that have the labels.
     */
    selectOn?: pulumi.Input<pulumi.Input<string>[] | undefined>;
    /**
     * Taints that a DaemonSet removes from each new node. Default: none. Changing it replaces every node, at the pace of the budgets.
     */
    startupTaints?: pulumi.Input<inputs.TaintArgs[] | undefined>;
    /**
     * Taints that admitted jobs tolerate without asking.
     *
     * They keep other pods off the nodes. Default: none. Changing it replaces every node, at the pace of the budgets.
     *
     * Example, in TypeScript or YAML: `{ taints: [{ key: "example.com/batch", effect: "NoSchedule" }] }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/resource_flavor/#resourceflavor-tolerations-for-automatic-scheduling).
     */
    taints?: pulumi.Input<inputs.TaintArgs[] | undefined>;
    /**
     * Who may submit jobs. Default: one LocalQueue in the pool's namespace. Changing it may shrink shares, or strand a removed team's jobs.
     *
     * That team's running jobs finish.
     *
     * Example, in TypeScript or YAML: `{ teams: [{ name: "vision" }, { name: "speech" }] }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/local_queue/).
     */
    teams?: inputs.TeamArgs[];
    /**
     * The longest that a drain may take, despite `karpenter.sh/do-not-disrupt`.
     *
     * It overrides disruption budgets of pods too, and lets drift take nodes that have either. Default: no limit. Changing it replaces every node, at the pace of the budgets.
     */
    terminationGracePeriod?: pulumi.Input<string | undefined>;
    /**
     * Karpenter tries NodePools of higher weight first. Default: tried last. Changing it leaves running nodes and jobs alone.
     */
    weight?: pulumi.Input<number | undefined>;
}
