export declare const BorrowWithinCohortPolicy: {
    /**
     * A job that has to borrow preempts nothing in other queues.
     */
    readonly Never: "Never";
    /**
     * A job that has to borrow may preempt other queues' borrowers that have a lower priority.
     */
    readonly LowerPriority: "LowerPriority";
};
export type BorrowWithinCohortPolicy = (typeof BorrowWithinCohortPolicy)[keyof typeof BorrowWithinCohortPolicy];
export declare const CandidateApiVersion: {
    /**
     * The candidates are objects of `coordination.k8s.io/v1alpha2`.
     */
    readonly V1alpha2: "v1alpha2";
    /**
     * The candidates are objects of `coordination.k8s.io/v1beta1`.
     */
    readonly V1beta1: "v1beta1";
};
export type CandidateApiVersion = (typeof CandidateApiVersion)[keyof typeof CandidateApiVersion];
export declare const ClientAddressMethod: {
    /**
     * Packets reach the ingress pods with the client's address on them.
     */
    readonly Direct: "direct";
    /**
     * The load balancer names the client in a header at the start of each connection.
     */
    readonly ProxyProtocol: "proxy-protocol";
};
export type ClientAddressMethod = (typeof ClientAddressMethod)[keyof typeof ClientAddressMethod];
export declare const ConsolidationPolicy: {
    /**
     * Karpenter removes only nodes on which no job runs.
     */
    readonly WhenEmpty: "WhenEmpty";
    /**
     * Karpenter also evicts running pods whenever fewer or cheaper nodes would hold them.
     */
    readonly WhenEmptyOrUnderutilized: "WhenEmptyOrUnderutilized";
    /**
     * Karpenter also evicts running pods where the saving outweighs the disruption. It needs Karpenter 1.14.
     */
    readonly Balanced: "Balanced";
};
export type ConsolidationPolicy = (typeof ConsolidationPolicy)[keyof typeof ConsolidationPolicy];
export declare const DeletionPolicy: {
    /**
     * Pulumi refuses to delete the NodePools and the classes that the pool created.
     */
    readonly Protect: "protect";
    /**
     * Pulumi forgets them, and they stay in the cluster with their nodes.
     */
    readonly Retain: "retain";
    /**
     * Pulumi deletes them, which drains every node at once.
     */
    readonly Delete: "delete";
};
export type DeletionPolicy = (typeof DeletionPolicy)[keyof typeof DeletionPolicy];
export declare const DisruptionReason: {
    /**
     * The node no longer matches its NodePool or its class.
     */
    readonly Drifted: "Drifted";
    /**
     * No job runs on the node.
     */
    readonly Empty: "Empty";
    /**
     * The node's pods would fit on other or cheaper nodes.
     */
    readonly Underutilized: "Underutilized";
    /**
     * Node repair replaces the node. It needs Karpenter 1.15.
     */
    readonly Unhealthy: "Unhealthy";
};
export type DisruptionReason = (typeof DisruptionReason)[keyof typeof DisruptionReason];
export declare const Drift: {
    /**
     * A drifted node stays until no job runs on it.
     */
    readonly WhenEmpty: "whenEmpty";
    /**
     * Drifted nodes are replaced at the pace of the budgets, and the guard lets their jobs be evicted.
     */
    readonly Replace: "replace";
};
export type Drift = (typeof Drift)[keyof typeof Drift];
export declare const Ec2HttpTokens: {
    /**
     * Only requests with a token (IMDSv2) are answered.
     */
    readonly Required: "required";
    /**
     * Requests with no token (IMDSv1) are answered too.
     */
    readonly Optional: "optional";
};
export type Ec2HttpTokens = (typeof Ec2HttpTokens)[keyof typeof Ec2HttpTokens];
export declare const Ec2ImageFamily: {
    /**
     * Amazon Linux 2.
     */
    readonly AL2: "AL2";
    /**
     * Amazon Linux 2023.
     */
    readonly AL2023: "AL2023";
    /**
     * Bottlerocket, whose user data is TOML.
     */
    readonly Bottlerocket: "Bottlerocket";
    /**
     * An image of your own. Your user data has to join the node to the cluster.
     */
    readonly Custom: "Custom";
    /**
     * Windows Server 2019.
     */
    readonly Windows2019: "Windows2019";
    /**
     * Windows Server 2022.
     */
    readonly Windows2022: "Windows2022";
    /**
     * Windows Server 2025.
     */
    readonly Windows2025: "Windows2025";
};
export type Ec2ImageFamily = (typeof Ec2ImageFamily)[keyof typeof Ec2ImageFamily];
export declare const Ec2InstanceStorePolicy: {
    /**
     * The instance's own disks become one striped volume, which holds the pods' files.
     */
    readonly RAID0: "RAID0";
};
export type Ec2InstanceStorePolicy = (typeof Ec2InstanceStorePolicy)[keyof typeof Ec2InstanceStorePolicy];
export declare const Ec2InterfaceType: {
    /**
     * An ordinary network interface, with IP addresses.
     */
    readonly Interface: "interface";
    /**
     * An Elastic Fabric Adapter with no IP address.
     */
    readonly EfaOnly: "efa-only";
};
export type Ec2InterfaceType = (typeof Ec2InterfaceType)[keyof typeof Ec2InterfaceType];
export declare const Ec2MatchCriteria: {
    /**
     * Any instance that matches the reservation may use it.
     */
    readonly Open: "open";
    /**
     * Only an instance that names the reservation may use it.
     */
    readonly Targeted: "targeted";
};
export type Ec2MatchCriteria = (typeof Ec2MatchCriteria)[keyof typeof Ec2MatchCriteria];
export declare const Ec2Switch: {
    /**
     * The feature is on.
     */
    readonly Enabled: "enabled";
    /**
     * The feature is off.
     */
    readonly Disabled: "disabled";
};
export type Ec2Switch = (typeof Ec2Switch)[keyof typeof Ec2Switch];
export declare const Ec2VolumeType: {
    /**
     * A magnetic disk of the previous generation.
     */
    readonly Standard: "standard";
    /**
     * An SSD with provisioned IOPS, of the earlier generation.
     */
    readonly Io1: "io1";
    /**
     * An SSD with provisioned IOPS.
     */
    readonly Io2: "io2";
    /**
     * A general-purpose SSD whose speed grows with its size.
     */
    readonly Gp2: "gp2";
    /**
     * A hard disk for data that is seldom read.
     */
    readonly Sc1: "sc1";
    /**
     * A hard disk for large sequential reads and writes.
     */
    readonly St1: "st1";
    /**
     * A general-purpose SSD whose `iops` and `throughput` you can set.
     */
    readonly Gp3: "gp3";
};
export type Ec2VolumeType = (typeof Ec2VolumeType)[keyof typeof Ec2VolumeType];
export declare const ExperimentWait: {
    /**
     * `pulumi up` does not wait for the experiment.
     */
    readonly None: "none";
    /**
     * `pulumi up` waits until all pods are up, or the experiment has ended.
     */
    readonly Running: "running";
    /**
     * `pulumi up` waits until the experiment has ended.
     */
    readonly Finished: "finished";
};
export type ExperimentWait = (typeof ExperimentWait)[keyof typeof ExperimentWait];
export declare const FungibilityPolicy: {
    /**
     * Kueue may take this flavor without a look at later ones.
     */
    readonly MayStopSearch: "MayStopSearch";
    /**
     * Kueue first looks for a later flavor in which the job fits better.
     */
    readonly TryNextFlavor: "TryNextFlavor";
};
export type FungibilityPolicy = (typeof FungibilityPolicy)[keyof typeof FungibilityPolicy];
export declare const FungibilityPreference: {
    /**
     * Kueue prefers a flavor in which the job borrows to one in which it preempts.
     */
    readonly BorrowingOverPreemption: "BorrowingOverPreemption";
    /**
     * Kueue prefers a flavor in which the job preempts to one in which it borrows.
     */
    readonly PreemptionOverBorrowing: "PreemptionOverBorrowing";
};
export type FungibilityPreference = (typeof FungibilityPreference)[keyof typeof FungibilityPreference];
export declare const IngressController: {
    /**
     * Traefik, which reads most of ingress-nginx's annotations too.
     */
    readonly Traefik: "traefik";
    /**
     * ingress-nginx, which upstream has retired. It gets no more security fixes.
     */
    readonly Nginx: "nginx";
};
export type IngressController = (typeof IngressController)[keyof typeof IngressController];
export declare const KueueApiVersion: {
    /**
     * Kueue serves this version from 0.15 on.
     */
    readonly V1beta2: "v1beta2";
    /**
     * Kueue serves this version up to 0.19.
     */
    readonly V1beta1: "v1beta1";
};
export type KueueApiVersion = (typeof KueueApiVersion)[keyof typeof KueueApiVersion];
export declare const LoadBalancerScheme: {
    /**
     * The load balancer has only private addresses.
     */
    readonly Internal: "internal";
    /**
     * The load balancer has public addresses, so anyone can reach it.
     */
    readonly InternetFacing: "internet-facing";
};
export type LoadBalancerScheme = (typeof LoadBalancerScheme)[keyof typeof LoadBalancerScheme];
export declare const NlbTargetType: {
    /**
     * The load balancer sends traffic straight to the ingress pods.
     */
    readonly Ip: "ip";
    /**
     * The load balancer sends traffic to a port on the nodes.
     */
    readonly Instance: "instance";
};
export type NlbTargetType = (typeof NlbTargetType)[keyof typeof NlbTargetType];
export declare const QueueingStrategy: {
    /**
     * A later job that fits may pass an earlier one that does not.
     */
    readonly BestEffortFIFO: "BestEffortFIFO";
    /**
     * A job that does not fit blocks all jobs behind it.
     */
    readonly StrictFIFO: "StrictFIFO";
};
export type QueueingStrategy = (typeof QueueingStrategy)[keyof typeof QueueingStrategy];
export declare const QuotaFrom: {
    /**
     * Quota is the limits, less the headroom.
     */
    readonly Limits: "limits";
    /**
     * Quota is what whole nodes have for jobs. The flavor's nodes must all have one size.
     */
    readonly Nodes: "nodes";
};
export type QuotaFrom = (typeof QuotaFrom)[keyof typeof QuotaFrom];
export declare const ReclaimWithinCohortPolicy: {
    /**
     * A queue waits until the jobs that borrowed its quota have finished.
     */
    readonly Never: "Never";
    /**
     * A waiting job may preempt borrowers that have a lower priority.
     */
    readonly LowerPriority: "LowerPriority";
    /**
     * A waiting job that fits its own queue's quota may preempt borrowers of any priority.
     */
    readonly Any: "Any";
};
export type ReclaimWithinCohortPolicy = (typeof ReclaimWithinCohortPolicy)[keyof typeof ReclaimWithinCohortPolicy];
export declare const RequirementOperator: {
    /**
     * The label has one of the values.
     */
    readonly In: "In";
    /**
     * The label is absent, or has none of the values.
     */
    readonly NotIn: "NotIn";
    /**
     * The node has the label, with any value.
     */
    readonly Exists: "Exists";
    /**
     * The node does not have the label.
     */
    readonly DoesNotExist: "DoesNotExist";
    /**
     * The label is a number greater than the value.
     */
    readonly Gt: "Gt";
    /**
     * The label is a number less than the value.
     */
    readonly Lt: "Lt";
    /**
     * The label is a number greater than or equal to the value.
     */
    readonly Gte: "Gte";
    /**
     * The label is a number less than or equal to the value.
     */
    readonly Lte: "Lte";
};
export type RequirementOperator = (typeof RequirementOperator)[keyof typeof RequirementOperator];
export declare const Sharing: {
    /**
     * All teams share one ClusterQueue, and none has a guarantee.
     */
    readonly Shared: "shared";
    /**
     * Each team has a ClusterQueue with a guaranteed part of the quota, and lends what it does not use.
     */
    readonly Guaranteed: "guaranteed";
    /**
     * The teams' LocalQueues lead to someone else's ClusterQueue, which `queue.name` names.
     */
    readonly External: "external";
};
export type Sharing = (typeof Sharing)[keyof typeof Sharing];
export declare const StopPolicy: {
    /**
     * The queue admits jobs.
     */
    readonly None: "None";
    /**
     * The queue admits no more jobs, and running ones finish.
     */
    readonly Hold: "Hold";
    /**
     * The queue admits no more jobs, and running ones are evicted at once.
     */
    readonly HoldAndDrain: "HoldAndDrain";
};
export type StopPolicy = (typeof StopPolicy)[keyof typeof StopPolicy];
export declare const TaintEffect: {
    /**
     * A pod that does not tolerate the taint is not placed on the node.
     */
    readonly NoSchedule: "NoSchedule";
    /**
     * A pod that does not tolerate the taint goes elsewhere if it can. Kueue ignores such a taint.
     */
    readonly PreferNoSchedule: "PreferNoSchedule";
    /**
     * A pod that does not tolerate the taint is not placed on the node, and is evicted if it runs there.
     */
    readonly NoExecute: "NoExecute";
};
export type TaintEffect = (typeof TaintEffect)[keyof typeof TaintEffect];
export declare const Weekday: {
    /**
     * Sunday.
     */
    readonly Sun: "sun";
    /**
     * Monday.
     */
    readonly Mon: "mon";
    /**
     * Tuesday.
     */
    readonly Tue: "tue";
    /**
     * Wednesday.
     */
    readonly Wed: "wed";
    /**
     * Thursday.
     */
    readonly Thu: "thu";
    /**
     * Friday.
     */
    readonly Fri: "fri";
    /**
     * Saturday.
     */
    readonly Sat: "sat";
};
export type Weekday = (typeof Weekday)[keyof typeof Weekday];
export declare const WithinClusterQueuePolicy: {
    /**
     * A waiting job preempts no job of its own queue.
     */
    readonly Never: "Never";
    /**
     * A waiting job may preempt jobs of its own queue that have a lower priority.
     */
    readonly LowerPriority: "LowerPriority";
    /**
     * It may preempt those of a lower priority, and newer ones of its own priority.
     */
    readonly LowerOrNewerEqualPriority: "LowerOrNewerEqualPriority";
};
export type WithinClusterQueuePolicy = (typeof WithinClusterQueuePolicy)[keyof typeof WithinClusterQueuePolicy];
