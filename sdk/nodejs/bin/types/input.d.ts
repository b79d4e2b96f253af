import * as pulumi from "@pulumi/pulumi";
import * as inputs from "../types/input";
import * as enums from "../types/enums";
/**
 * A test that a job has to pass once it has quota.
 */
export interface AdmissionCheckArgs {
    /**
     * The flavors whose jobs have to pass it. Default: all. Changing it may evict running jobs.
     *
     * A new check is put on those too, and evicts them if it answers Retry or Rejected. Removing one starts the jobs that it held.
     */
    flavors?: string[];
    /**
     * The name of an AdmissionCheck that exists. Required. Changing it may evict running jobs.
     *
     * A new check is put on those too, and evicts them if it answers Retry or Rejected. Removing one starts the jobs that it held.
     */
    name: pulumi.Input<string>;
}
/**
 * Preemption by a job that has to borrow.
 */
export interface BorrowWithinCohortArgs {
    /**
     * The highest priority that it may preempt. Default: any priority below its own. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     */
    maxPriorityThreshold?: pulumi.Input<number | undefined>;
    /**
     * Whether a job that borrows may preempt in other queues. Default: `Never`. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     */
    policy?: pulumi.Input<enums.BorrowWithinCohortPolicy | undefined>;
}
/**
 * A cap on disruption, whose `nodes` is a string. The lowest that applies wins; where none applies, there is no cap.
 *
 * See [Karpenter's page](https://karpenter.sh/docs/concepts/disruption/).
 */
export interface BudgetArgs {
    /**
     * How long the budget applies after each start, in hours and minutes. Default: no duration, which only a budget with no `schedule` may have. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    duration?: pulumi.Input<string | undefined>;
    /**
     * How many nodes may be going at once: a count, or a percentage that is rounded up. Default: `10%`. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    nodes?: pulumi.Input<string | undefined>;
    /**
     * The reasons that it caps.
     *
     * `Unhealthy` is node repair, and needs Karpenter 1.15. Default: all. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    reasons?: pulumi.Input<pulumi.Input<enums.DisruptionReason>[] | undefined>;
    /**
     * When the budget starts to apply: cron, in UTC. It needs `duration`. Default: it always applies. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    schedule?: pulumi.Input<string | undefined>;
}
/**
 * budgetArgsProvideDefaults sets the appropriate defaults for BudgetArgs
 */
export declare function budgetArgsProvideDefaults(val: BudgetArgs): BudgetArgs;
/**
 * How the client's IP address gets past the load balancer.
 */
export interface ClientAddressArgs {
    /**
     * Whether the address stays on the packets, or comes in a header.
     *
     * With `direct`, packets reach the ingress pods with the client's address on them. With `proxy-protocol`, the load balancer names the client in a header at the start of each connection, which also works through PrivateLink and for clients inside the cluster. Required. Changing it can break connections.
     *
     * It keeps the load balancer's address, and leaves batch nodes and jobs alone. When the proxy protocol goes on or off, the load balancer and the ingress pods do not switch at the same moment, and requests fail in between. With `instance` targets, going to or from `direct` replaces the target groups.
     */
    method: enums.ClientAddressMethod;
    /**
     * Who may send that header, and so claim to be any client.
     *
     * Give the load balancer's subnets, or with `instance` targets the nodes' subnets. Default: none, but `proxy-protocol` needs some. Changing it restarts the ingress pods.
     *
     * It leaves batch nodes and jobs alone.
     */
    trustedRanges?: pulumi.Input<pulumi.Input<string>[] | undefined>;
}
/**
 * A freeze of whole local days, shorter than a year. It comes back every year until you remove it.
 */
export interface DatedFreezeArgs {
    /**
     * Its first day, such as `2026-12-20`.
     *
     * It starts when that day starts. Required. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    firstDay: pulumi.Input<string>;
    /**
     * Its last day, which is frozen too. Required. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    lastDay: pulumi.Input<string>;
    /**
     * The reasons that it applies to.
     *
     * `Unhealthy` is node repair, and needs Karpenter 1.15. Default: all. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    reasons?: pulumi.Input<pulumi.Input<enums.DisruptionReason>[] | undefined>;
    /**
     * `UTC`, or Area/City. Default: `UTC`. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    timeZone?: pulumi.Input<string | undefined>;
}
/**
 * datedFreezeArgsProvideDefaults sets the appropriate defaults for DatedFreezeArgs
 */
export declare function datedFreezeArgsProvideDefaults(val: DatedFreezeArgs): DatedFreezeArgs;
/**
 * When Karpenter may remove or replace nodes.
 */
export interface DisruptionConfigArgs {
    /**
     * How many nodes may go at once. Default: 10%. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     *
     * Example, in TypeScript or YAML: `{ disruption: { budgets: [{ nodes: "2" }] } }`.
     *
     * See [Karpenter's page](https://karpenter.sh/docs/concepts/disruption/).
     */
    budgets?: pulumi.Input<inputs.BudgetArgs[] | undefined>;
    /**
     * How long a node must be left alone before it is consolidated, or `Never`. Default: `10m`. Changing it may consolidate more nodes.
     *
     * It drifts none.
     */
    consolidateAfter?: pulumi.Input<string | undefined>;
    /**
     * Which nodes Karpenter removes to save money. Any but `WhenEmpty` evicts running pods. Default: `WhenEmpty`. Changing it may consolidate more nodes.
     *
     * It drifts none.
     */
    consolidationPolicy?: pulumi.Input<enums.ConsolidationPolicy | undefined>;
    /**
     * Days on which no voluntary disruption starts.
     *
     * Karpenter's schedules have no year, so each comes back every year until you remove it. Default: none. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    datedFreezes?: pulumi.Input<inputs.DatedFreezeArgs[] | undefined>;
    /**
     * Whether a drifted node stays until it is empty, or its jobs may be evicted.
     *
     * A node has drifted when it differs from the settings, as after a new image. `whenEmpty` keeps it by a budget of 0 for `Drifted`. Otherwise it is replaced at the pace of the budgets. Default: jobs are evicted, but the guard refuses to drift every node. Changing it by dropping `whenEmpty` evicts jobs on the kept nodes.
     *
     * The guard refuses that unless you write `replace`. Changing it to `whenEmpty` is harmless.
     *
     * Example, in TypeScript or YAML: `{ disruption: { drift: "whenEmpty" } }`.
     *
     * See [Karpenter's page](https://karpenter.sh/docs/concepts/disruption/).
     */
    drift?: pulumi.Input<enums.Drift | undefined>;
    /**
     * How long a node may live, or `Never`. Expiry ignores budgets and freezes. Default: `720h`; `336h` under EKS Auto Mode. Changing it replaces every node, at the pace of the budgets.
     */
    expireAfter?: pulumi.Input<string | undefined>;
    /**
     * Local times at which no voluntary disruption starts. Default: none. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     *
     * Example, in TypeScript or YAML: `{ disruption: { expireAfter: "Never", freezes: [{ start: "08:00", end: "18:00" }] } }`.
     */
    freezes?: pulumi.Input<inputs.TimeSpanArgs[] | undefined>;
    /**
     * The only local times at which voluntary disruption starts. Freezes win over them. Default: any time. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    windows?: pulumi.Input<inputs.TimeSpanArgs[] | undefined>;
}
/**
 * disruptionConfigArgsProvideDefaults sets the appropriate defaults for DisruptionConfigArgs
 */
export declare function disruptionConfigArgsProvideDefaults(val: DisruptionConfigArgs): DisruptionConfigArgs;
/**
 * The `spec` of an EC2NodeClass.
 *
 * See [Karpenter's page](https://karpenter.sh/docs/concepts/nodeclasses/).
 */
export interface Ec2Args {
    /**
     * The images' operating system. Default: that of the `alias`. Changing it replaces every node, at the pace of the budgets.
     */
    amiFamily?: pulumi.Input<enums.Ec2ImageFamily | undefined>;
    /**
     * The images that nodes may boot. Default: none, and a class needs one. Changing it replaces the nodes that use what it no longer selects.
     */
    amiSelectorTerms?: pulumi.Input<inputs.Ec2ImageTermArgs[] | undefined>;
    /**
     * Whether a node gets a public address. Default: as its subnet is set. Changing it replaces every node, at the pace of the budgets.
     */
    associatePublicIPAddress?: pulumi.Input<boolean | undefined>;
    /**
     * The disks of a node. Default: those of the image family. Changing it replaces every node, at the pace of the budgets.
     */
    blockDeviceMappings?: pulumi.Input<inputs.Ec2DiskArgs[] | undefined>;
    /**
     * Reservations that nodes may use. For a single one, a flavor's `reservation` is shorter. Default: none is used. Changing it replaces the nodes that use what it no longer selects.
     */
    capacityReservationSelectorTerms?: pulumi.Input<inputs.Ec2ReservationTermArgs[] | undefined>;
    /**
     * How long security groups remember an idle connection. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    connectionTracking?: inputs.Ec2ConnectionTrackingArgs;
    /**
     * A value that AWS may give you, to pass on with each launch. Default: none is passed. Changing it replaces every node, at the pace of the budgets.
     */
    context?: pulumi.Input<string | undefined>;
    /**
     * Settings of the processor. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    cpuOptions?: inputs.Ec2CpuOptionsArgs;
    /**
     * Whether CloudWatch gets an instance's metrics every minute. Default: every five minutes. Changing it replaces every node, at the pace of the budgets.
     */
    detailedMonitoring?: pulumi.Input<boolean | undefined>;
    /**
     * The name of an instance profile that you manage. Default: Karpenter makes one for `role`. Changing it replaces every node, at the pace of the budgets.
     */
    instanceProfile?: pulumi.Input<string | undefined>;
    /**
     * Joins the instance's own disks for pods' files. Default: they stay unused. Changing it replaces every node, at the pace of the budgets.
     */
    instanceStorePolicy?: pulumi.Input<enums.Ec2InstanceStorePolicy | undefined>;
    /**
     * How many address prefixes a node's first interface starts with. Default: none. Changing it leaves running nodes and jobs alone.
     */
    ipPrefixCount?: pulumi.Input<number | undefined>;
    /**
     * Settings of the kubelet. Default: those of the image family. Changing it replaces every node, at the pace of the budgets.
     */
    kubelet?: inputs.Ec2KubeletArgs;
    /**
     * Access to the instance metadata service. Default: each field's own. Changing it replaces every node, at the pace of the budgets.
     */
    metadataOptions?: inputs.Ec2MetadataOptionsArgs;
    /**
     * The network interfaces of a node. Default: Karpenter chooses them. Changing it replaces every node, at the pace of the budgets.
     */
    networkInterfaces?: pulumi.Input<inputs.Ec2NetworkInterfaceArgs[] | undefined>;
    /**
     * A placement group to launch nodes in. Default: none. Changing it replaces every node, at the pace of the budgets.
     */
    placementGroupSelector?: inputs.Ec2PlacementGroupArgs;
    /**
     * The name of the nodes' IAM role. Default: `instanceProfile` has to be given. Changing it replaces every node, at the pace of the budgets.
     */
    role?: pulumi.Input<string | undefined>;
    /**
     * The security groups of every node. Default: none, and a class needs one. Changing it replaces every node, at the pace of the budgets.
     */
    securityGroupSelectorTerms?: pulumi.Input<inputs.Ec2SecurityGroupTermArgs[] | undefined>;
    /**
     * The subnets that nodes may be in. Default: none, and a class needs one. Changing it replaces the nodes that use what it no longer selects.
     */
    subnetSelectorTerms?: pulumi.Input<inputs.Ec2SubnetTermArgs[] | undefined>;
    /**
     * Tags of each instance and its volumes. Default: only Karpenter's own. Changing it replaces every node, at the pace of the budgets.
     */
    tags?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * A script or settings that nodes boot with, in the image family's format. Default: only Karpenter's own. Changing it replaces every node, at the pace of the budgets.
     */
    userData?: pulumi.Input<string | undefined>;
}
/**
 * How long security groups remember an idle connection.
 */
export interface Ec2ConnectionTrackingArgs {
    /**
     * Seconds for TCP. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    tcpEstablishedTimeout?: pulumi.Input<number | undefined>;
    /**
     * Seconds for UDP that has had an answer. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    udpStreamTimeout?: pulumi.Input<number | undefined>;
    /**
     * Seconds for other UDP. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    udpTimeout?: pulumi.Input<number | undefined>;
}
/**
 * Settings of the processor.
 */
export interface Ec2CpuOptionsArgs {
    /**
     * Whether a node can run virtual machines. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    nestedVirtualization?: pulumi.Input<enums.Ec2Switch | undefined>;
}
/**
 * The disks of a node.
 */
export interface Ec2DiskArgs {
    /**
     * The device, such as `/dev/xvda`. Default: none, which Karpenter cannot use. Changing it replaces every node, at the pace of the budgets.
     */
    deviceName?: pulumi.Input<string | undefined>;
    /**
     * The EBS volume. Default: none, which Karpenter cannot use. Changing it replaces every node, at the pace of the budgets.
     */
    ebs?: inputs.Ec2VolumeArgs;
    /**
     * Whether Karpenter counts this disk as the pods' space. It moves no file. Default: it counts the image family's own device. Changing it replaces every node, at the pace of the budgets.
     */
    rootVolume?: pulumi.Input<boolean | undefined>;
}
/**
 * The images that nodes may boot.
 */
export interface Ec2ImageTermArgs {
    /**
     * One of AWS's images as `family@version`, such as `al2023@v20260101`. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    alias?: pulumi.Input<string | undefined>;
    /**
     * The image's id. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    id?: pulumi.Input<string | undefined>;
    /**
     * The image's name, in which `*` matches any text. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The account that owns the image. Default: your own, or Amazon, for a term with `name`. Changing it replaces the nodes that use what it no longer selects.
     */
    owner?: pulumi.Input<string | undefined>;
    /**
     * A Systems Manager parameter that holds the image's id. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    ssmParameter?: pulumi.Input<string | undefined>;
    /**
     * Tags that it must all have. A value of `*` matches any. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    tags?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
}
/**
 * Settings of the kubelet.
 */
export interface Ec2KubeletArgs {
    /**
     * The addresses of the DNS servers that pods use. Default: the cluster's. Changing it replaces every node, at the pace of the budgets.
     */
    clusterDNS?: pulumi.Input<pulumi.Input<string>[] | undefined>;
    /**
     * Whether containers are throttled at their cpu limits. Default: the kubelet's own. Changing it replaces every node, at the pace of the budgets.
     */
    cpuCFSQuota?: pulumi.Input<boolean | undefined>;
    /**
     * By signal, such as `memory.available`, the level at which pods are evicted at once. Default: the kubelet's own. Changing it replaces every node, at the pace of the budgets.
     */
    evictionHard?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * The most seconds that a pod gets to stop in a soft eviction. Default: the kubelet's own. Changing it replaces every node, at the pace of the budgets.
     */
    evictionMaxPodGracePeriod?: pulumi.Input<number | undefined>;
    /**
     * By signal, the level at which pods are evicted after a grace period. Default: no such level. Changing it replaces every node, at the pace of the budgets.
     */
    evictionSoft?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * That grace period, for each signal of `evictionSoft`. Default: none. Changing it replaces every node, at the pace of the budgets.
     */
    evictionSoftGracePeriod?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * How full the disk is when the kubelet starts to remove unused images. Default: the kubelet's own. Changing it replaces every node, at the pace of the budgets.
     */
    imageGCHighThresholdPercent?: pulumi.Input<number | undefined>;
    /**
     * How full it is when the kubelet stops. Default: the kubelet's own. Changing it replaces every node, at the pace of the budgets.
     */
    imageGCLowThresholdPercent?: pulumi.Input<number | undefined>;
    /**
     * What is kept from pods for Kubernetes itself, by resource. Default: it grows with the node. Changing it replaces every node, at the pace of the budgets.
     */
    kubeReserved?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * The most pods on a node. Default: as many as its network interfaces have addresses for. Changing it replaces every node, at the pace of the budgets.
     */
    maxPods?: pulumi.Input<number | undefined>;
    /**
     * The most pods for each cpu. Default: no such limit. Changing it replaces every node, at the pace of the budgets.
     */
    podsPerCore?: pulumi.Input<number | undefined>;
    /**
     * What is kept from pods for the operating system, by resource. Default: nothing. Changing it replaces every node, at the pace of the budgets.
     */
    systemReserved?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
}
/**
 * Access to the instance metadata service.
 */
export interface Ec2MetadataOptionsArgs {
    /**
     * Whether the service answers. Default: `enabled`. Changing it replaces every node, at the pace of the budgets.
     */
    httpEndpoint?: pulumi.Input<enums.Ec2Switch | undefined>;
    /**
     * Whether it answers over IPv6. Default: `disabled`. Changing it replaces every node, at the pace of the budgets.
     */
    httpProtocolIPv6?: pulumi.Input<enums.Ec2Switch | undefined>;
    /**
     * How many hops its answers may make. Default: 1, which keeps most pods out. Changing it replaces every node, at the pace of the budgets.
     */
    httpPutResponseHopLimit?: pulumi.Input<number | undefined>;
    /**
     * Whether a request needs a token. Default: `required`. Changing it replaces every node, at the pace of the budgets.
     */
    httpTokens?: pulumi.Input<enums.Ec2HttpTokens | undefined>;
}
/**
 * The network interfaces of a node.
 */
export interface Ec2NetworkInterfaceArgs {
    /**
     * The device on that card, from 0. Required. Changing it replaces every node, at the pace of the budgets.
     */
    deviceIndex: pulumi.Input<number>;
    /**
     * An ordinary interface, or one for EFA alone. Required. Changing it replaces every node, at the pace of the budgets.
     */
    interfaceType: pulumi.Input<enums.Ec2InterfaceType>;
    /**
     * The network card, from 0. Required. Changing it replaces every node, at the pace of the budgets.
     */
    networkCardIndex: pulumi.Input<number>;
}
/**
 * A placement group to launch nodes in.
 */
export interface Ec2PlacementGroupArgs {
    /**
     * The group's id. Default: `name` has to be given. Changing it replaces every node, at the pace of the budgets.
     */
    id?: pulumi.Input<string | undefined>;
    /**
     * The group's name. Default: `id` has to be given. Changing it replaces every node, at the pace of the budgets.
     */
    name?: pulumi.Input<string | undefined>;
}
/**
 * Reservations that nodes may use. For a single one, a flavor's `reservation` is shorter.
 */
export interface Ec2ReservationTermArgs {
    /**
     * The reservation's id. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    id?: pulumi.Input<string | undefined>;
    /**
     * Whether any instance may use the reservation. Default: either. Changing it replaces the nodes that use what it no longer selects.
     */
    instanceMatchCriteria?: pulumi.Input<enums.Ec2MatchCriteria | undefined>;
    /**
     * The account that owns the reservation. Default: any. Changing it replaces the nodes that use what it no longer selects.
     */
    ownerID?: pulumi.Input<string | undefined>;
    /**
     * Tags that it must all have. A value of `*` matches any. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    tags?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
}
/**
 * The security groups of every node.
 */
export interface Ec2SecurityGroupTermArgs {
    /**
     * The group's id. Default: the term selects by its other fields. Changing it replaces every node, at the pace of the budgets.
     */
    id?: pulumi.Input<string | undefined>;
    /**
     * The group's name. Default: the term selects by its other fields. Changing it replaces every node, at the pace of the budgets.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * Tags that it must all have. A value of `*` matches any. Default: the term selects by its other fields. Changing it replaces every node, at the pace of the budgets.
     */
    tags?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
}
/**
 * The subnets that nodes may be in.
 */
export interface Ec2SubnetTermArgs {
    /**
     * The subnet's id. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    id?: pulumi.Input<string | undefined>;
    /**
     * Tags that it must all have. A value of `*` matches any. Default: the term selects by its other fields. Changing it replaces the nodes that use what it no longer selects.
     */
    tags?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
}
/**
 * The EBS volume.
 */
export interface Ec2VolumeArgs {
    /**
     * Whether it goes with its node. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    deleteOnTermination?: pulumi.Input<boolean | undefined>;
    /**
     * Whether it is encrypted. Default: as the account is set. Changing it replaces every node, at the pace of the budgets.
     */
    encrypted?: pulumi.Input<boolean | undefined>;
    /**
     * Its operations a second, for gp3, io1 and io2. Default: the least of its type. Changing it replaces every node, at the pace of the budgets.
     */
    iops?: pulumi.Input<number | undefined>;
    /**
     * The KMS key that encrypts it. Default: the account's. Changing it replaces every node, at the pace of the budgets.
     */
    kmsKeyID?: pulumi.Input<string | undefined>;
    /**
     * A snapshot to make it from. Default: it starts empty, or with the image. Changing it replaces every node, at the pace of the budgets.
     */
    snapshotID?: pulumi.Input<string | undefined>;
    /**
     * Its MiB a second, for gp3. Default: the least of its type. Changing it replaces every node, at the pace of the budgets.
     */
    throughput?: pulumi.Input<number | undefined>;
    /**
     * How many MiB a second are copied from the snapshot. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    volumeInitializationRate?: pulumi.Input<number | undefined>;
    /**
     * Its size, such as `200Gi`. Default: that of `snapshotID`. Changing it replaces every node, at the pace of the budgets.
     */
    volumeSize?: pulumi.Input<string | undefined>;
    /**
     * Its type. Default: EC2's own. Changing it replaces every node, at the pace of the budgets.
     */
    volumeType?: pulumi.Input<enums.Ec2VolumeType | undefined>;
}
/**
 * A trial of one pod on some flavors, run by Argo Rollouts.
 */
export interface ExperimentConfigArgs {
    /**
     * How long the pods run once all are up. Default: `5m`. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    duration?: pulumi.Input<string | undefined>;
    /**
     * The flavors to try. Default: all with a NodePool, unless retired. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    flavors?: string[];
    /**
     * An image that keeps running. Give this or `podSpec`. Default: none. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    image?: pulumi.Input<string | undefined>;
    /**
     * Its name.
     *
     * The Experiments are called `<pool>-<name>-<flavor>`, or `<pool>-<name>` side by side. Required. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    name: string;
    /**
     * A whole pod spec, whose containers keep running.
     *
     * The flavor's selector and tolerations are added, and the result is checked at preview. Default: one container of `image`. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    podSpec?: pulumi.Input<{
        [key: string]: any;
    } | undefined>;
    /**
     * How long to wait for a node and the image.
     *
     * The experiment then fails. Default: `15m`. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    progressDeadline?: pulumi.Input<string | undefined>;
    /**
     * How many pods to run on each flavor. Default: `1`. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    replicas?: pulumi.Input<number | undefined>;
    /**
     * Runs all flavors in one Experiment.
     *
     * They share one clock. One flavor that fails then stops the rest. Default: `false`. Changing it runs the experiment again, which may buy nodes.
     *
     * Batch jobs are left alone.
     */
    sideBySide?: boolean;
    /**
     * What `pulumi up` waits for.
     *
     * A failed experiment ends the wait too. Default: `none`. Changing it leaves running nodes and jobs alone.
     */
    wait?: enums.ExperimentWait;
}
/**
 * experimentConfigArgsProvideDefaults sets the appropriate defaults for ExperimentConfigArgs
 */
export declare function experimentConfigArgsProvideDefaults(val: ExperimentConfigArgs): ExperimentConfigArgs;
/**
 * One kind of node. It also takes the node fields.
 *
 * It becomes a ResourceFlavor and, unless it has `existingNodes` or is `external`, a NodePool. Its requirements, node labels, node annotations and taints replace the pool's of the same key, and its other fields replace the pool's whole.
 */
export interface FlavorArgs {
    /**
     * What happens to NodePools and created classes that leave the program. `delete` drains every node at once.
     *
     * `protect` makes Pulumi refuse, and `retain` leaves them in the cluster. Default: the pool's. Changing it leaves running nodes and jobs alone.
     */
    deletionPolicy?: enums.DeletionPolicy;
    /**
     * Laid over the pool's `disruption`, field by field. Default: the pool's. Changing it does what each field says.
     */
    disruption?: inputs.FlavorDisruptionConfigArgs;
    /**
     * Selects nodes that exist by their labels, in place of a NodePool. It needs `quota`.
     *
     * It takes eight labels at most, and `{}` is any node. The flavor gets a ResourceFlavor and no NodePool. Of the other node fields it takes only `taints` and `optInTaints`. Default: a NodePool. Changing it affects new jobs. Setting it deletes any NodePool, which drains every node.
     *
     * Example, in TypeScript or YAML: `{ flavors: [{ name: "owned", existingNodes: { fleet: "a" }, quota: { cpu: "64" } }] }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/resource_flavor/).
     */
    existingNodes?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Refers to another pool's ResourceFlavor, named by `resourceFlavorName`.
     *
     * Nothing is created for it. The queues list it with its `quota`, or else with 0, and so can borrow it through `queue.cohort`. Default: `false`. Changing it to true drains every node at once.
     *
     * That is because the flavor's NodePool is deleted.
     */
    external?: boolean;
    /**
     * The most that the nodes may add up to, by resource.
     *
     * Quota follows it. Default: the pool's, or else no limit. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    limits?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Its objects are called `<pool>-<name>`, or `<pool>` for the name `default`. Required. Changing it drains every node at once.
     *
     * That is because the NodePool is deleted.
     */
    name: string;
    /**
     * Annotations of every node. Default: the pool's, or else none. Changing it replaces every node, at the pace of the budgets.
     */
    nodeAnnotations?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * The node class to use, or to create. Default: the pool's, or else the EC2NodeClass `default`. Changing it does what each field says.
     */
    nodeClass?: inputs.NodeClassArgs;
    /**
     * Labels of every node. Default: the pool's, or else none. Changing it replaces every node, at the pace of the budgets.
     */
    nodeLabels?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * What DaemonSets take of each node.
     *
     * `quotaFrom: nodes` keeps it out of the quota, and `explain` takes what is written here off each node. Each key has its own default. Default: the pool's, or else cpu `500m`, memory `1Gi` and 8 pods. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    nodeOverhead?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * The NodePool's name. Default: see `name`. Changing it drains every node at once.
     *
     * That is because the NodePool is deleted.
     */
    nodePoolName?: string;
    /**
     * Taints that a job must tolerate itself to get the flavor.
     *
     * A common one is `nvidia.com/gpu`. Default: the pool's, or else none. Changing it replaces every node, at the pace of the budgets.
     */
    optInTaints?: pulumi.Input<inputs.TaintArgs[] | undefined>;
    /**
     * Kueue's quota, by resource. Default: the pool's, or else what `quotaFrom` gives. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    quota?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Whether quota follows the limits or whole nodes.
     *
     * It is for the resources that `quota` does not name. `limits` takes the limits, less the headroom. `nodes` takes what whole nodes have for jobs, and floors each team's share to whole nodes; it needs nodes of one size. Default: the pool's, or else `limits`. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    quotaFrom?: enums.QuotaFrom;
    /**
     * Keeps exactly this many nodes, whatever the load. Default: the pool's, or else nodes follow the load. Changing it to less removes nodes despite budgets. Setting or unsetting it fails.
     *
     * A live NodePool cannot gain or lose this field.
     */
    replicas?: pulumi.Input<number | undefined>;
    /**
     * Which nodes Karpenter may launch. Default: the pool's, or else any. Changing it replaces the nodes that no longer fit.
     *
     * Widening replaces none.
     */
    requirements?: pulumi.Input<inputs.RequirementArgs[] | undefined>;
    /**
     * Machines that AWS holds for you. It sets the flavor's class, capacity type and quota.
     *
     * The class is made from the flavor's `nodeClass` or the pool's. Unless the flavor itself says otherwise, its capacity type is `reserved`, `quotaFrom` is `nodes`, and without `replicas` its `limits.nodes` is the reservation's `nodes`. Default: none. Changing it by adding or removing it usually replaces every node.
     *
     * It replaces none if the flavor's class and capacity type stay as they are.
     */
    reservation?: inputs.ReservationArgs;
    /**
     * The ResourceFlavor's name.
     *
     * An `external` flavor needs it. Default: see `name`. Changing it stops counting running jobs.
     *
     * They finish.
     */
    resourceFlavorName?: string;
    /**
     * Puts the flavor in a separate resource group, as for licences.
     *
     * The flavor must have `existingNodes` or be `external`. The group covers just what its flavors' `quota` names. A job gets one flavor from each group that it asks something of. Default: the main group. Changing it may strand waiting jobs.
     *
     * Those are the ones that ask for a resource which no group covers any more. Running jobs finish.
     */
    resourceGroup?: string;
    /**
     * Sets the flavor's quota to 0, and keeps its NodePool. Do this before you remove it.
     *
     * The guard refuses the removal otherwise. Default: `false`. Changing it to true lets running jobs finish, and admits no more.
     */
    retired?: boolean;
    /**
     * Node labels by which a job can choose the flavor.
     *
     * The ResourceFlavor selects on the one value that `nodeLabels` or `requirements` give each of them. Default: the pool's, or else its NodePool's and well-known labels. Changing it affects only new jobs.
     *
     * They run only on nodes that have the labels.
     */
    selectOn?: pulumi.Input<pulumi.Input<string>[] | undefined>;
    /**
     * Taints that a DaemonSet removes from each new node. Default: the pool's, or else none. Changing it replaces every node, at the pace of the budgets.
     */
    startupTaints?: pulumi.Input<inputs.TaintArgs[] | undefined>;
    /**
     * Taints that admitted jobs tolerate without asking.
     *
     * They keep other pods off the nodes. Default: the pool's, or else none. Changing it replaces every node, at the pace of the budgets.
     */
    taints?: pulumi.Input<inputs.TaintArgs[] | undefined>;
    /**
     * The longest that a drain may take, despite `karpenter.sh/do-not-disrupt`.
     *
     * It overrides disruption budgets of pods too, and lets drift take nodes that have either. Default: the pool's, or else no limit. Changing it replaces every node, at the pace of the budgets.
     */
    terminationGracePeriod?: pulumi.Input<string | undefined>;
    /**
     * Node labels by which Kueue keeps a job's pods close, widest first. It needs `replicas` or `existingNodes`.
     *
     * They tell blocks, racks and nodes apart. Default: none. Changing it usually fails once it is set.
     *
     * It works if Kueue is 0.20 or later and the last level stays the hostname. Before Kueue 0.20, any edit to the ResourceFlavor's labels or to `taints` fails too: add a new flavor, and retire this one.
     *
     * Example, in TypeScript or YAML: `{ flavors: [{ name: "racks", existingNodes: { fleet: "a" }, quota: { cpu: "64" }, topology: ["example.com/rack"] }] }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/topology_aware_scheduling/).
     */
    topology?: pulumi.Input<pulumi.Input<string>[] | undefined>;
    /**
     * The Topology's name.
     *
     * Flavors with equal `topology` may share one, and a name alone refers to one that exists. Default: the ResourceFlavor's.
     *
     * Without `topology`, there is none. Changing it fails once it is set.
     *
     * Before Kueue 0.20, any edit to the ResourceFlavor's labels or to `taints` fails too: add a new flavor, and retire this one.
     */
    topologyName?: string;
    /**
     * Karpenter tries NodePools of higher weight first. Default: the pool's, or else tried last. Changing it leaves running nodes and jobs alone.
     */
    weight?: pulumi.Input<number | undefined>;
}
/**
 * flavorArgsProvideDefaults sets the appropriate defaults for FlavorArgs
 */
export declare function flavorArgsProvideDefaults(val: FlavorArgs): FlavorArgs;
/**
 * A flavor's own disruption settings. A field that is left out is the pool's.
 */
export interface FlavorDisruptionConfigArgs {
    /**
     * How many nodes may go at once. Default: the pool's, or else 10%. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    budgets?: pulumi.Input<inputs.BudgetArgs[] | undefined>;
    /**
     * How long a node must be left alone before it is consolidated, or `Never`. Default: the pool's. Changing it may consolidate more nodes.
     *
     * It drifts none.
     */
    consolidateAfter?: pulumi.Input<string | undefined>;
    /**
     * Which nodes Karpenter removes to save money. Any but `WhenEmpty` evicts running pods. Default: the pool's. Changing it may consolidate more nodes.
     *
     * It drifts none.
     */
    consolidationPolicy?: pulumi.Input<enums.ConsolidationPolicy | undefined>;
    /**
     * Days on which no voluntary disruption starts.
     *
     * Karpenter's schedules have no year, so each comes back every year until you remove it. Default: the pool's, or else none. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    datedFreezes?: pulumi.Input<inputs.DatedFreezeArgs[] | undefined>;
    /**
     * Whether a drifted node stays until it is empty, or its jobs may be evicted.
     *
     * A node has drifted when it differs from the settings, as after a new image. `whenEmpty` keeps it by a budget of 0 for `Drifted`. Otherwise it is replaced at the pace of the budgets. Default: the pool's, or else jobs are evicted, but the guard refuses to drift every node. Changing it by dropping `whenEmpty` evicts jobs on the kept nodes.
     *
     * The guard refuses that unless you write `replace`. Changing it to `whenEmpty` is harmless.
     */
    drift?: pulumi.Input<enums.Drift | undefined>;
    /**
     * How long a node may live, or `Never`. Expiry ignores budgets and freezes. Default: the pool's, or else `720h`; `336h` under EKS Auto Mode. Changing it replaces every node, at the pace of the budgets.
     */
    expireAfter?: pulumi.Input<string | undefined>;
    /**
     * Local times at which no voluntary disruption starts. Default: the pool's, or else none. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    freezes?: pulumi.Input<inputs.TimeSpanArgs[] | undefined>;
    /**
     * The only local times at which voluntary disruption starts. Freezes win over them. Default: the pool's, or else any time. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    windows?: pulumi.Input<inputs.TimeSpanArgs[] | undefined>;
}
/**
 * How Kueue chooses among flavors.
 *
 * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/cluster_queue/#flavorfungibility).
 */
export interface FlavorFungibilityArgs {
    /**
     * Which to take when no flavor fits as it is. Both other fields must be `TryNextFlavor`. Default: `BorrowingOverPreemption`. Changing it affects only waiting jobs.
     *
     * They are placed or ordered differently.
     */
    preference?: pulumi.Input<enums.FungibilityPreference | undefined>;
    /**
     * Whether to look at later flavors when this one fits by borrowing. Default: `MayStopSearch`. Changing it affects only waiting jobs.
     *
     * They are placed or ordered differently.
     */
    whenCanBorrow?: pulumi.Input<enums.FungibilityPolicy | undefined>;
    /**
     * Whether to look at later flavors when this one fits by preempting. Default: `TryNextFlavor`. Changing it affects only waiting jobs.
     *
     * They are placed or ordered differently.
     */
    whenCanPreempt?: pulumi.Input<enums.FungibilityPolicy | undefined>;
}
/**
 * An ingress controller for this pool, on nodes outside it.
 */
export interface IngressConfigArgs {
    /**
     * Settings, under the keys of ingress-nginx's ConfigMap.
     *
     * Traefik takes those that it has a flag for, and the others are refused. Default: none. Changing it restarts the ingress pods.
     *
     * It leaves batch nodes and jobs alone.
     */
    additionalConfig?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Lets anyone who can write an Ingress add raw configuration. Default: `false`. Changing it restarts the ingress pods.
     *
     * It leaves batch nodes and jobs alone.
     */
    allowSnippetAnnotations?: pulumi.Input<boolean | undefined>;
    /**
     * The IngressClass's name. Default: the pool's. Changing it stops serving the old class.
     */
    className?: string;
    /**
     * Shows each client's own address to allow lists, logs and backends. Default: hidden.
     *
     * They then see the address of the load balancer or of a node. Changing it can break connections.
     *
     * It keeps the load balancer's address, and leaves batch nodes and jobs alone. When the proxy protocol goes on or off, the load balancer and the ingress pods do not switch at the same moment, and requests fail in between. With `instance` targets, going to or from `direct` replaces the target groups.
     */
    clientAddress?: inputs.ClientAddressArgs;
    /**
     * Which controller to run. Upstream has retired ingress-nginx.
     *
     * Traefik reads nginx's annotations too. Default: `traefik`. Changing it restarts the ingress pods.
     *
     * It keeps the address.
     */
    controller?: enums.IngressController;
    /**
     * How many pods to run.
     *
     * Two or more get a disruption budget. Default: `1`. Changing it adds or removes ingress pods.
     */
    controllerReplicas?: pulumi.Input<number | undefined>;
    /**
     * Serves Prometheus metrics.
     *
     * They get a Service of their own. Default: `false`. Changing it restarts the ingress pods.
     *
     * It leaves batch nodes and jobs alone.
     */
    enableMetrics?: boolean;
    /**
     * Creates a ServiceMonitor. It needs `enableMetrics`. Default: `false`. Changing it leaves running nodes and jobs alone.
     */
    enableServiceMonitor?: boolean;
    /**
     * The controller's image. Default: Traefik v3.7.11, or ingress-nginx v1.15.1. Changing it restarts the ingress pods.
     *
     * It leaves batch nodes and jobs alone.
     */
    image?: pulumi.Input<string | undefined>;
    /**
     * Which controller makes the load balancer. Default: follows the node class.
     *
     * It is `eks.amazonaws.com/nlb` if the pool's node class is Auto Mode's, else `service.k8s.aws/nlb` if it is AWS's, else the cluster's own. Changing it makes a new load balancer, with a new address.
     */
    loadBalancerClass?: pulumi.Input<string | undefined>;
    /**
     * Where the controller runs. Default: the pool's. Changing it makes a new load balancer, with a new address.
     */
    namespace?: pulumi.Input<string | undefined>;
    /**
     * Whether AWS's load balancer targets pods or nodes. Default: `ip`. Changing it replaces the target groups.
     *
     * It keeps the address.
     */
    nlbTargetType?: pulumi.Input<enums.NlbTargetType | undefined>;
    /**
     * Who can reach the load balancer. Default: `internal`. Changing it makes a new load balancer, with a new address.
     */
    scheme?: pulumi.Input<enums.LoadBalancerScheme | undefined>;
    /**
     * More annotations for the load balancer's Service. Default: none. Changing it may change the address.
     *
     * Some annotations make a new load balancer. It leaves pods alone.
     */
    serviceAnnotations?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Where the ServiceMonitor goes. Default: the controller's. Changing it leaves running nodes and jobs alone.
     */
    serviceMonitorNamespace?: pulumi.Input<string | undefined>;
    /**
     * How long Traefik lets a request take to arrive.
     *
     * That includes the body. Give a duration such as `30m`, or `Never` or zero for no limit. It also raises the default of the setting `proxy-read-timeout` by as much. nginx has no such limit, and does not take this field. Default: 60 seconds. Changing it restarts the ingress pods.
     *
     * It leaves batch nodes and jobs alone.
     */
    uploadTimeout?: pulumi.Input<string | undefined>;
}
/**
 * ingressConfigArgsProvideDefaults sets the appropriate defaults for IngressConfigArgs
 */
export declare function ingressConfigArgsProvideDefaults(val: IngressConfigArgs): IngressConfigArgs;
/**
 * A type of node that the catalogue lacks, or your own figures for one that it has.
 */
export interface InstanceTypeArgs {
    /**
     * What one node leaves for pods, by resource. Default: derived from `capacity`.
     *
     * On AWS that is less what the kubelet reserves, and elsewhere it is all of it. Changing it may move quota.
     *
     * It does so under `quotaFrom: nodes`, and stops no node.
     */
    allocatable?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * What one node counts against limits, by resource. Default: the catalogue's.
     *
     * A type that is not in it needs `cpu` and `memory`. Changing it may move quota.
     *
     * It does so under `quotaFrom: nodes`, and stops no node.
     */
    capacity?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * US dollars an hour for one node. Default: the catalogue's.
     *
     * Outside it, the price is unknown. Changing it changes only the cost ceiling.
     */
    hourlyPrice?: pulumi.Input<number | undefined>;
    /**
     * The labels that requirements choose the type by. Default: the catalogue's.
     *
     * A new type on AWS has those that follow from its name and capacity, while any other may have any value. Changing it may move quota.
     *
     * It does so under `quotaFrom: nodes`, and stops no node.
     */
    labels?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Its name, as in `node.kubernetes.io/instance-type`. Required. Changing it may move quota.
     *
     * It does so under `quotaFrom: nodes`, and stops no node.
     */
    name: pulumi.Input<string>;
}
/**
 * A declared candidate. It cannot lead: only a running process that renews it can.
 *
 * See [Kubernetes' page](https://kubernetes.io/docs/reference/kubernetes-api/coordination/lease-candidate-v1beta1/).
 */
export interface LeaseCandidateConfigArgs {
    /**
     * Its version, as strict semver. Required. Changing it leaves running nodes and jobs alone.
     */
    binaryVersion: pulumi.Input<string>;
    /**
     * The version that it behaves as: at most `binaryVersion`, and required under `OldestEmulationVersion`. Default: the candidate states none. Changing it leaves running nodes and jobs alone.
     */
    emulationVersion?: pulumi.Input<string | undefined>;
    /**
     * The identity of the process. Required. Changing it leaves running nodes and jobs alone.
     */
    name: string;
    /**
     * How the leader is chosen. Default: `OldestEmulationVersion`. Changing it leaves running nodes and jobs alone.
     */
    strategy?: pulumi.Input<string | undefined>;
}
/**
 * leaseCandidateConfigArgsProvideDefaults sets the appropriate defaults for LeaseCandidateConfigArgs
 */
export declare function leaseCandidateConfigArgsProvideDefaults(val: LeaseCandidateConfigArgs): LeaseCandidateConfigArgs;
/**
 * A Lease for leader election, with the least RBAC that works.
 */
export interface LeaseConfigArgs {
    /**
     * Creates the candidates as objects too, under this API version. Default: not created. Changing it leaves running nodes and jobs alone.
     */
    candidateApiVersion?: enums.CandidateApiVersion;
    /**
     * Candidates to declare in the `leaseCandidates` output. Default: none. Changing it leaves running nodes and jobs alone.
     */
    candidates?: inputs.LeaseCandidateConfigArgs[];
    /**
     * Lets the electors register LeaseCandidates, for coordinated leader election. Default: `false`. Changing it to false stops coordinated electors.
     */
    coordinated?: boolean;
    /**
     * The Lease's name.
     *
     * The electors are told this name. Required. Changing it makes the leader exit.
     *
     * The Lease is deleted, and another is created.
     */
    name: string;
    /**
     * Its namespace. Default: the pool's. Changing it makes the leader exit.
     *
     * The Lease is deleted, and another is created.
     */
    namespace?: pulumi.Input<string | undefined>;
    /**
     * The electors' service accounts, as `name` or `namespace/name`. Default: none. Changing it unseats a leader that is left out.
     */
    serviceAccounts?: pulumi.Input<string>[];
}
/**
 * leaseConfigArgsProvideDefaults sets the appropriate defaults for LeaseConfigArgs
 */
export declare function leaseConfigArgsProvideDefaults(val: LeaseConfigArgs): LeaseConfigArgs;
/**
 * Labels and annotations of Kubernetes objects.
 *
 * See [Kubernetes' page](https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/).
 */
export interface MetadataArgs {
    /**
     * Annotations of the objects themselves, never of nodes. Default: no annotations are added. Changing it leaves running nodes and jobs alone.
     */
    annotations?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
    /**
     * Labels of the objects themselves, never of nodes. Default: no labels are added. Changing it leaves running nodes and jobs alone.
     */
    labels?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    } | undefined>;
}
/**
 * The cloud settings of the nodes: image, network and role.
 */
export interface NodeClassArgs {
    /**
     * Creates an EC2NodeClass. A flavor's is merged over the pool's.
     *
     * The pool's may be an `ec2` or a `spec`. Maps are merged key by key, while lists are replaced, and `role` and `instanceProfile` replace each other. Default: none. Changing it usually replaces every node.
     *
     * That holds for most fields, `tags` among them, and for every NodePool that uses the class.
     */
    ec2?: inputs.Ec2Args;
    /**
     * The class's API group. Default: a known kind's.
     *
     * The known kinds are `EC2NodeClass`, `AKSNodeClass` and Auto Mode's `NodeClass`. Changing it fails on a live NodePool.
     *
     * Add a flavor instead.
     */
    group?: string;
    /**
     * The class's kind. Default: `EC2NodeClass`. Changing it fails on a live NodePool.
     *
     * Add a flavor instead.
     */
    kind?: string;
    /**
     * The class's name. Default: `default`, or the pool's name if it creates the class.
     *
     * A flavor's own class is called after its NodePool. Changing it replaces every node, at the pace of the budgets.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * Creates a class for another cloud, or with fields that `ec2` lacks.
     *
     * A flavor's replaces the pool's whole. An EC2NodeClass is checked; other kinds are passed on as they are. With neither this nor `ec2`, the named class has to exist. Default: none. Changing it usually replaces every node.
     *
     * That holds for most fields, `tags` among them, and for every NodePool that uses the class.
     */
    spec?: pulumi.Input<{
        [key: string]: any;
    } | undefined>;
    /**
     * The API version of a created class. Default: a known kind's. Changing it leaves running nodes and jobs alone.
     */
    version?: string;
}
/**
 * An edit to emitted objects, for whatever has no input. It needs `merge`, `set` or `remove`.
 *
 * The edited objects go through the same rules as any other.
 */
export interface PatchArgs {
    /**
     * The kind of the objects to patch. Required. Changing it does what editing the patched fields does.
     *
     * `workpool review` tells what that is.
     */
    kind: string;
    /**
     * A JSON merge patch.
     *
     * Maps are merged, and anything else is replaced. Default: none. Changing it does what editing the patched fields does.
     *
     * `workpool review` tells what that is.
     */
    merge?: {
        [key: string]: any;
    };
    /**
     * Their name. Default: any. Changing it does what editing the patched fields does.
     *
     * `workpool review` tells what that is.
     */
    name?: string;
    /**
     * Their namespace. Default: any. Changing it does what editing the patched fields does.
     *
     * `workpool review` tells what that is.
     */
    namespace?: string;
    /**
     * Paths to remove, after `merge` and `set`. Default: none. Changing it does what editing the patched fields does.
     *
     * `workpool review` tells what that is.
     */
    remove?: string[];
    /**
     * Values to set after `merge`, by the path of their field.
     *
     * A path can lead into a list, by an item's position or its `name`, as in `spec.resourceGroups[0].flavors.gpu.resources.cpu.borrowingLimit`. Default: none. Changing it does what editing the patched fields does.
     *
     * `workpool review` tells what that is.
     */
    set?: {
        [key: string]: any;
    };
}
/**
 * Kueue's preemption policies. Each is `Never` by default, except that `reclaimWithinCohort` is `Any` under `guaranteed`.
 *
 * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/preemption/).
 */
export interface PreemptionArgs {
    /**
     * Preemption by a job that has to borrow. Default: such a job preempts nothing in other queues. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     */
    borrowWithinCohort?: inputs.BorrowWithinCohortArgs;
    /**
     * Which borrowers a queue may preempt to get its quota back. Default: `Any` under `guaranteed`, else `Never`. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     */
    reclaimWithinCohort?: pulumi.Input<enums.ReclaimWithinCohortPolicy | undefined>;
    /**
     * Which jobs of its own queue a waiting job may preempt. Default: `Never`. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     */
    withinClusterQueue?: pulumi.Input<enums.WithinClusterQueuePolicy | undefined>;
}
/**
 * A WorkloadPriorityClass.
 */
export interface PriorityClassArgs {
    /**
     * When to use it. Default: none. Changing it leaves running nodes and jobs alone.
     */
    description?: pulumi.Input<string | undefined>;
    /**
     * The name that jobs give in the label `kueue.x-k8s.io/priority-class`. Required. Changing it strands waiting jobs.
     *
     * They wait under the old value. Running jobs finish.
     */
    name: string;
    /**
     * Higher goes first. Required. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     */
    value: pulumi.Input<number>;
}
/**
 * How Kueue hands out the pool.
 */
export interface QueueConfigArgs {
    /**
     * Tests that a job must pass. A missing or inactive one stops the queue.
     *
     * Each is answered by a controller of its own, once the job has quota. Default: none. Changing it may evict running jobs.
     *
     * A new check is put on those too, and evicts them if it answers Retry or Rejected. Removing one starts the jobs that it held.
     *
     * Example, in TypeScript or YAML: `{ queue: { admissionChecks: [{ name: "budget" }] } }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/admission_check/).
     */
    admissionChecks?: inputs.AdmissionCheckArgs[];
    /**
     * Admits jobs from any namespace, not only the teams'. Default: `false`. Changing it to false strands waiting jobs.
     *
     * Those are the ones in other namespaces.
     */
    allNamespaces?: pulumi.Input<boolean | undefined>;
    /**
     * Kueue's API version.
     *
     * It serves `v1beta2` from 0.15 on, and `v1beta1` up to 0.19. Default: `v1beta2`. Changing it leaves running nodes and jobs alone.
     */
    apiVersion?: enums.KueueApiVersion;
    /**
     * A cohort to join.
     *
     * Its queues lend each other idle quota. A queue borrows only the flavors that it lists, so two pools in one cohort share nothing until one lists the other's flavor as `external`. Default: none. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     *
     * Example, in TypeScript or YAML: `{ queue: { cohort: "company" } }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/cohort/).
     */
    cohort?: pulumi.Input<string | undefined>;
    /**
     * The resources that have quota. A job that asks for another waits for ever.
     *
     * The list is that of the main resource group. The job does not wait if another group covers the resource, or Kueue's configuration excludes it. Default: cpu, memory, ephemeral-storage, pods, and those in `limits` and `quota`. Changing it may strand waiting jobs.
     *
     * Those are the ones that ask for a dropped resource. Running jobs finish.
     */
    coveredResources?: string[];
    /**
     * Under `guaranteed`, whether the pool creates the Cohort.
     *
     * Without one the teams still lend to each other, but quota that is guaranteed to no team goes unused. Turn it off if the Cohort is someone else's. Default: `true`. Changing it to false may preempt borrowers.
     *
     * It takes away the quota that is guaranteed to no team.
     */
    createCohort?: boolean;
    /**
     * Whether a pool with no teams gets a LocalQueue. Default: `true`. Changing it to false strands waiting jobs.
     *
     * Running ones finish.
     */
    createLocalQueue?: boolean;
    /**
     * Whether to emit any Kueue object. Default: `true`. Changing it to false strands waiting jobs.
     *
     * Running ones finish.
     */
    enabled?: boolean;
    /**
     * How Kueue chooses among flavors. Default: the first that fits without preempting.
     *
     * That holds even if the job has to borrow there. Changing it affects only waiting jobs.
     *
     * They are placed or ordered differently.
     */
    flavorFungibility?: inputs.FlavorFungibilityArgs;
    /**
     * How much of the cpu and memory limits stays out of quota.
     *
     * It is for what nodes reserve, DaemonSets and packing waste. Default: `10`. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    headroomPercent?: pulumi.Input<number | undefined>;
    /**
     * The ClusterQueue's name, or under `guaranteed` the Cohort's. Default: the pool's. Changing it makes the update wait for running jobs.
     *
     * That is because the LocalQueues are recreated.
     */
    name?: string;
    /**
     * When a waiting job may evict a running one. Default: only to take a guarantee back.
     *
     * So it never does unless the sharing is `guaranteed`. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     *
     * Example, in TypeScript or YAML: `{ queue: { preemption: { withinClusterQueue: "LowerPriority" } } }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/preemption/).
     */
    preemption?: inputs.PreemptionArgs;
    /**
     * WorkloadPriorityClasses to create. Default: none. Changing it does what each field says.
     *
     * Example, in TypeScript or YAML: `{ queue: { priorityClasses: [{ name: "urgent", value: 100 }] } }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/workload_priority_class/).
     */
    priorityClasses?: inputs.PriorityClassArgs[];
    /**
     * Whether teams share one ClusterQueue, have one each, or use someone else's.
     *
     * Under `guaranteed` their ClusterQueues form one Cohort. Under `external`, `name` is the other ClusterQueue. Default: `shared`. Changing it makes the update wait for running jobs.
     *
     * That is because the LocalQueues are recreated.
     *
     * Example, in TypeScript or YAML: `{ queue: { sharing: "guaranteed" }, teams: [{ name: "a", share: 75 }, { name: "b" }] }`.
     *
     * See [Kueue's page](https://kueue.sigs.k8s.io/docs/concepts/cohort/).
     */
    sharing?: enums.Sharing;
    /**
     * Stops the whole pool. Default: `None`. Changing it to `Hold` lets running jobs finish; `HoldAndDrain` evicts them at once.
     */
    stopPolicy?: pulumi.Input<enums.StopPolicy | undefined>;
    /**
     * Whether a job that does not fit blocks later ones. Default: `BestEffortFIFO`. Changing it affects only waiting jobs.
     *
     * They are placed or ordered differently.
     */
    strategy?: pulumi.Input<enums.QueueingStrategy | undefined>;
}
/**
 * queueConfigArgsProvideDefaults sets the appropriate defaults for QueueConfigArgs
 */
export declare function queueConfigArgsProvideDefaults(val: QueueConfigArgs): QueueConfigArgs;
/**
 * A condition on a node label. Its `operator` is `In` by default.
 *
 * See [Karpenter's page](https://karpenter.sh/docs/concepts/nodepools/).
 */
export interface RequirementArgs {
    /**
     * The node label to constrain, such as `kubernetes.io/arch`. Required. Changing it replaces the nodes that lack the new label.
     */
    key: pulumi.Input<string>;
    /**
     * How many different values of the key each launch must be able to choose from. Default: one is enough. Changing it leaves running nodes and jobs alone.
     */
    minValues?: pulumi.Input<number | undefined>;
    /**
     * How the label is compared with `values`. Default: `In`. Changing it replaces the nodes that no longer fit.
     *
     * Widening replaces none.
     */
    operator?: pulumi.Input<enums.RequirementOperator | undefined>;
    /**
     * One or more for `In`; exactly one whole number for `Gt`, `Lt`, `Gte` and `Lte`. Default: no values, which is what `Exists` and `DoesNotExist` take. Changing it replaces the nodes that no longer fit.
     *
     * Widening replaces none.
     */
    values?: pulumi.Input<pulumi.Input<string>[] | undefined>;
}
/**
 * requirementArgsProvideDefaults sets the appropriate defaults for RequirementArgs
 */
export declare function requirementArgsProvideDefaults(val: RequirementArgs): RequirementArgs;
/**
 * An on-demand capacity reservation or a Capacity Block of AWS.
 */
export interface ReservationArgs {
    /**
     * When it ends.
     *
     * Write it like `2027-03-01T11:30:00Z`. The pool warns from a week before. Default: never. Changing it leaves running nodes and jobs alone.
     */
    ends?: pulumi.Input<string | undefined>;
    /**
     * US dollars an hour for one node. Default: the on-demand price. Changing it changes only the cost ceiling.
     */
    hourlyPrice?: pulumi.Input<number | undefined>;
    /**
     * Its id, such as `cr-0123456789abcdef0`. Required. Changing it replaces the earlier reservation's nodes.
     *
     * Where `reserved` is the only capacity type that is every node, so the guard refuses it until the earlier `ends` has passed.
     */
    id: pulumi.Input<string>;
    /**
     * How many nodes it holds. Required. Changing it stops no node, but another team may reclaim lowered quota.
     *
     * Otherwise jobs above a lowered quota finish.
     */
    nodes: pulumi.Input<number>;
    /**
     * When it starts, such as `2027-02-01T11:30:00Z`.
     *
     * The pool warns until then. Default: already. Changing it changes no object.
     */
    starts?: pulumi.Input<string | undefined>;
}
/**
 * A taint on every node.
 *
 * See [Kubernetes' page](https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/).
 */
export interface TaintArgs {
    /**
     * What happens to a pod that does not tolerate it. Required. Changing it replaces every node, at the pace of the budgets.
     */
    effect: pulumi.Input<enums.TaintEffect>;
    /**
     * The taint's key. Required. Changing it replaces every node, at the pace of the budgets.
     */
    key: pulumi.Input<string>;
    /**
     * The taint's value. Default: the taint has only a key and an effect. Changing it replaces every node, at the pace of the budgets.
     */
    value?: pulumi.Input<string | undefined>;
}
/**
 * A group of users with a namespace and a LocalQueue. `clusterQueueName` and the fields after it need `sharing: guaranteed`.
 */
export interface TeamArgs {
    /**
     * The most that it may borrow, by flavor and resource.
     *
     * It needs `sharing: guaranteed`. Default: no limit. Changing it may strand waiting jobs.
     *
     * Running jobs finish.
     */
    borrowingLimit?: pulumi.Input<{
        [key: string]: pulumi.Input<{
            [key: string]: pulumi.Input<string>;
        }>;
    } | undefined>;
    /**
     * Its ClusterQueue's name.
     *
     * It needs `sharing: guaranteed`. Default: `<queue.name>-<team>`. Changing it makes the update wait for running jobs.
     *
     * That is because the LocalQueues are recreated.
     */
    clusterQueueName?: string;
    /**
     * Creates the namespace. It is never deleted. Default: `false`. Changing it leaves running nodes and jobs alone.
     */
    createNamespace?: boolean;
    /**
     * Its weight in fair sharing, if Kueue has that on. Default: 1. Changing it may preempt running jobs.
     *
     * That happens as soon as another waits.
     */
    fairShareWeight?: pulumi.Input<string | undefined>;
    /**
     * Its percentage, by flavor.
     *
     * It needs `sharing: guaranteed`. Default: `share`. Changing it may preempt running jobs.
     *
     * Those are the jobs of a team whose guarantee falls.
     */
    flavorShares?: pulumi.Input<{
        [key: string]: pulumi.Input<number>;
    } | undefined>;
    /**
     * Groups that may submit jobs in its namespace.
     *
     * They get Kueue's user role. Default: none. Changing it leaves running nodes and jobs alone.
     */
    groups?: pulumi.Input<string>[];
    /**
     * The most that it lends, by flavor and resource.
     *
     * It needs `sharing: guaranteed`. Default: its whole guarantee. Changing it may strand waiting jobs.
     *
     * Running jobs finish.
     */
    lendingLimit?: pulumi.Input<{
        [key: string]: pulumi.Input<{
            [key: string]: pulumi.Input<string>;
        }>;
    } | undefined>;
    /**
     * Added to the pool's, on the team's objects. Default: none. Changing it leaves running nodes and jobs alone.
     */
    metadata?: inputs.MetadataArgs;
    /**
     * The team's name. Required. Changing it moves the defaults of `namespace` and `clusterQueueName`.
     *
     * Write those out to keep them. A pool that warns that it is `unguarded` also needs the old name in `previousNames`, or it loses the LocalQueue.
     */
    name: string;
    /**
     * Where its jobs run. Default: its name. Changing it strands waiting jobs.
     *
     * They wait under the old value. Running jobs finish.
     */
    namespace?: pulumi.Input<string | undefined>;
    /**
     * Its whole nodes, by flavor. The flavor needs `quotaFrom: nodes`.
     *
     * It needs `sharing: guaranteed`. Default: its share. Changing it may preempt running jobs.
     *
     * Those are the jobs of a team whose guarantee falls.
     */
    nodes?: pulumi.Input<{
        [key: string]: pulumi.Input<number>;
    } | undefined>;
    /**
     * Its earlier names, oldest first. Only an `unguarded` pool needs them.
     *
     * By those, Pulumi knows the team's objects again after a rename. Default: none. Changing it does nothing by itself.
     *
     * A name can go once every stack has been updated.
     */
    previousNames?: string[];
    /**
     * What jobs give in the label `kueue.x-k8s.io/queue-name`.
     *
     * It is the name of the team's LocalQueue. Default: the pool's name. Changing it strands waiting jobs.
     *
     * They wait under the old value. Running jobs finish.
     */
    queueName?: string;
    /**
     * Its guarantee, by flavor and resource.
     *
     * It needs `sharing: guaranteed`. Where every node has an accelerator, an entry for that brings the same part of the flavor's other resources with it. Default: its `nodes`, or else its share. Changing it may preempt running jobs.
     *
     * Those are the jobs of a team whose guarantee falls.
     */
    quota?: pulumi.Input<{
        [key: string]: pulumi.Input<{
            [key: string]: pulumi.Input<string>;
        }>;
    } | undefined>;
    /**
     * Its percentage of each flavor.
     *
     * It needs `sharing: guaranteed`. Default: an equal part of the rest.
     *
     * That is the percent that no team claims, or what the others' guarantees leave, if that is less. Changing it may preempt running jobs.
     *
     * Those are the jobs of a team whose guarantee falls.
     */
    share?: pulumi.Input<number | undefined>;
    /**
     * Stops this team alone. Default: `None`. Changing it to `Hold` lets running jobs finish; `HoldAndDrain` evicts them at once.
     */
    stopPolicy?: pulumi.Input<enums.StopPolicy | undefined>;
}
/**
 * teamArgsProvideDefaults sets the appropriate defaults for TeamArgs
 */
export declare function teamArgsProvideDefaults(val: TeamArgs): TeamArgs;
/**
 * A stretch of local time that comes back every week.
 */
export interface TimeSpanArgs {
    /**
     * The local days on which it starts. Default: every day. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    days?: pulumi.Input<pulumi.Input<enums.Weekday>[] | undefined>;
    /**
     * The minute after its last, which may be the next day.
     *
     * One before `start` is on the next day, and an equal one means 24 hours. Required. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    end: pulumi.Input<string>;
    /**
     * The reasons that it applies to.
     *
     * `Unhealthy` is node repair, and needs Karpenter 1.15. Default: all. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    reasons?: pulumi.Input<pulumi.Input<enums.DisruptionReason>[] | undefined>;
    /**
     * Its first minute, as `HH:MM`. Required. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    start: pulumi.Input<string>;
    /**
     * `UTC`, or Area/City. Default: `UTC`. Changing it may let waiting disruption start.
     *
     * It replaces no node by itself.
     */
    timeZone?: pulumi.Input<string | undefined>;
}
/**
 * timeSpanArgsProvideDefaults sets the appropriate defaults for TimeSpanArgs
 */
export declare function timeSpanArgsProvideDefaults(val: TimeSpanArgs): TimeSpanArgs;
