/** What each value of each enum means. Editors show this beside the value. */
import { namedTypes, type Type } from "./model";

/** By the enum's name in the SDKs, and then by value. */
export type Meanings = Record<string, Record<string, string>>;

const OF_NODES: Meanings = {
  RequirementOperator: {
    In: "The label has one of the values.",
    NotIn: "The label is absent, or has none of the values.",
    Exists: "The node has the label, with any value.",
    DoesNotExist: "The node does not have the label.",
    Gt: "The label is a number greater than the value.",
    Lt: "The label is a number less than the value.",
    Gte: "The label is a number greater than or equal to the value.",
    Lte: "The label is a number less than or equal to the value.",
  },
  QuotaFrom: {
    limits: "Quota is the limits, less the headroom.",
    nodes: "Quota is what whole nodes have for jobs. The flavor's nodes must all have one size.",
  },
  TaintEffect: {
    NoSchedule: "A pod that does not tolerate the taint is not placed on the node.",
    PreferNoSchedule: "A pod that does not tolerate the taint goes elsewhere if it can. Kueue ignores such a taint.",
    NoExecute: "A pod that does not tolerate the taint is not placed on the node, and is evicted if it runs there.",
  },
  ConsolidationPolicy: {
    WhenEmpty: "Karpenter removes only nodes on which no job runs.",
    WhenEmptyOrUnderutilized: "Karpenter also evicts running pods whenever fewer or cheaper nodes would hold them.",
    Balanced: "Karpenter also evicts running pods where the saving outweighs the disruption. It needs Karpenter 1.14.",
  },
  Drift: {
    whenEmpty: "A drifted node stays until no job runs on it.",
    replace: "Drifted nodes are replaced at the pace of the budgets, and the guard lets their jobs be evicted.",
  },
  DisruptionReason: {
    Drifted: "The node no longer matches its NodePool or its class.",
    Empty: "No job runs on the node.",
    Underutilized: "The node's pods would fit on other or cheaper nodes.",
    Unhealthy: "Node repair replaces the node. It needs Karpenter 1.15.",
  },
  Weekday: {
    sun: "Sunday.",
    mon: "Monday.",
    tue: "Tuesday.",
    wed: "Wednesday.",
    thu: "Thursday.",
    fri: "Friday.",
    sat: "Saturday.",
  },
  DeletionPolicy: {
    protect: "Pulumi refuses to delete the NodePools and the classes that the pool created.",
    retain: "Pulumi forgets them, and they stay in the cluster with their nodes.",
    delete: "Pulumi deletes them, which drains every node at once.",
  },
};

const OF_EC2: Meanings = {
  Ec2ImageFamily: {
    AL2: "Amazon Linux 2.",
    AL2023: "Amazon Linux 2023.",
    Bottlerocket: "Bottlerocket, whose user data is TOML.",
    Custom: "An image of your own. Your user data has to join the node to the cluster.",
    Windows2019: "Windows Server 2019.",
    Windows2022: "Windows Server 2022.",
    Windows2025: "Windows Server 2025.",
  },
  Ec2MatchCriteria: {
    open: "Any instance that matches the reservation may use it.",
    targeted: "Only an instance that names the reservation may use it.",
  },
  Ec2VolumeType: {
    standard: "A magnetic disk of the previous generation.",
    io1: "An SSD with provisioned IOPS, of the earlier generation.",
    io2: "An SSD with provisioned IOPS.",
    gp2: "A general-purpose SSD whose speed grows with its size.",
    sc1: "A hard disk for data that is seldom read.",
    st1: "A hard disk for large sequential reads and writes.",
    gp3: "A general-purpose SSD whose `iops` and `throughput` you can set.",
  },
  Ec2InstanceStorePolicy: {
    RAID0: "The instance's own disks become one striped volume, which holds the pods' files.",
  },
  Ec2InterfaceType: {
    interface: "An ordinary network interface, with IP addresses.",
    "efa-only": "An Elastic Fabric Adapter with no IP address.",
  },
  Ec2Switch: {
    enabled: "The feature is on.",
    disabled: "The feature is off.",
  },
  Ec2HttpTokens: {
    required: "Only requests with a token (IMDSv2) are answered.",
    optional: "Requests with no token (IMDSv1) are answered too.",
  },
};

const OF_QUEUES: Meanings = {
  KueueApiVersion: {
    v1beta2: "Kueue serves this version from 0.15 on.",
    v1beta1: "Kueue serves this version up to 0.19.",
  },
  Sharing: {
    shared: "All teams share one ClusterQueue, and none has a guarantee.",
    guaranteed: "Each team has a ClusterQueue with a guaranteed part of the quota, and lends what it does not use.",
    external: "The teams' LocalQueues lead to someone else's ClusterQueue, which `queue.name` names.",
  },
  QueueingStrategy: {
    BestEffortFIFO: "A later job that fits may pass an earlier one that does not.",
    StrictFIFO: "A job that does not fit blocks all jobs behind it.",
  },
  StopPolicy: {
    None: "The queue admits jobs.",
    Hold: "The queue admits no more jobs, and running ones finish.",
    HoldAndDrain: "The queue admits no more jobs, and running ones are evicted at once.",
  },
  WithinClusterQueuePolicy: {
    Never: "A waiting job preempts no job of its own queue.",
    LowerPriority: "A waiting job may preempt jobs of its own queue that have a lower priority.",
    LowerOrNewerEqualPriority: "It may preempt those of a lower priority, and newer ones of its own priority.",
  },
  ReclaimWithinCohortPolicy: {
    Never: "A queue waits until the jobs that borrowed its quota have finished.",
    LowerPriority: "A waiting job may preempt borrowers that have a lower priority.",
    Any: "A waiting job that fits its own queue's quota may preempt borrowers of any priority.",
  },
  BorrowWithinCohortPolicy: {
    Never: "A job that has to borrow preempts nothing in other queues.",
    LowerPriority: "A job that has to borrow may preempt other queues' borrowers that have a lower priority.",
  },
  FungibilityPolicy: {
    MayStopSearch: "Kueue may take this flavor without a look at later ones.",
    TryNextFlavor: "Kueue first looks for a later flavor in which the job fits better.",
  },
  FungibilityPreference: {
    BorrowingOverPreemption: "Kueue prefers a flavor in which the job borrows to one in which it preempts.",
    PreemptionOverBorrowing: "Kueue prefers a flavor in which the job preempts to one in which it borrows.",
  },
};

const OF_SERVICES: Meanings = {
  CandidateApiVersion: {
    v1alpha2: "The candidates are objects of `coordination.k8s.io/v1alpha2`.",
    v1beta1: "The candidates are objects of `coordination.k8s.io/v1beta1`.",
  },
  IngressController: {
    traefik: "Traefik, which reads most of ingress-nginx's annotations too.",
    nginx: "ingress-nginx, which upstream has retired. It gets no more security fixes.",
  },
  NlbTargetType: {
    ip: "The load balancer sends traffic straight to the ingress pods.",
    instance: "The load balancer sends traffic to a port on the nodes.",
  },
  LoadBalancerScheme: {
    internal: "The load balancer has only private addresses.",
    "internet-facing": "The load balancer has public addresses, so anyone can reach it.",
  },
  ClientAddressMethod: {
    direct: "Packets reach the ingress pods with the client's address on them.",
    "proxy-protocol": "The load balancer names the client in a header at the start of each connection.",
  },
  ExperimentWait: {
    none: "`pulumi up` does not wait for the experiment.",
    running: "`pulumi up` waits until all pods are up, or the experiment has ended.",
    finished: "`pulumi up` waits until the experiment has ended.",
  },
};

export const MEANINGS: Meanings = { ...OF_NODES, ...OF_EC2, ...OF_QUEUES, ...OF_SERVICES };

/** The values inside a type that have no meaning, as `Enum.value`. */
export function undescribedChoices(root: Type, meanings: Meanings = MEANINGS): string[] {
  return [...namedTypes(root)].flatMap(([title, { enum: values = [] }]) =>
    values.filter((value) => !meanings[title]?.[value]).map((value) => `${title}.${value}`),
  );
}
