import * as z from "zod/mini";
import { errorRule } from "../../core/findings";
import {
  HARMLESS,
  INT32,
  SEE_FIELDS,
  choice,
  defaulted,
  filled,
  flag,
  held,
  integer,
  list,
  map,
  must,
  object,
  optional,
  required,
  type Parsed,
} from "../../core/schema";
import {
  queueingStrategy,
  FUNGIBILITY,
  borrowPolicy,
  fungibilityPreference,
  reclaimWithinCohort,
  withinClusterQueue,
} from "../../kinds/kueue/cluster-queue";
import { stopPolicy } from "../../kinds/kueue/common";
import { priorityDescription } from "../../kinds/kueue/priority-class";
import { dnsLabel, labelKey, namespaceName, nonEmptyText, shortName, subdomain } from "../../units/names";
import { nonNegativeQuantity } from "../../units/quantity";
import { metadata } from "../metadata-inputs";

const STOPPING = "Changing it to `Hold` lets running jobs finish; `HoldAndDrain` evicts them at once.";
const PREEMPTS = "Changing it may preempt running jobs.\n\nThat happens as soon as another waits.";
const ORDER = "Changing it affects only waiting jobs.\n\nThey are placed or ordered differently.";
const RENAMES = "Changing it makes the update wait for running jobs.\n\nThat is because the LocalQueues are recreated.";
const STRANDS = "Changing it strands waiting jobs.\n\nThey wait under the old value. Running jobs finish.";

const fungibilityPolicy = held(choice("FungibilityPolicy", FUNGIBILITY));
const priority = integer(-INT32 - 1);

const borrowWithinCohort = object(
  {
    policy: optional(
      held(borrowPolicy),
      "Whether a job that borrows may preempt in other queues. Default: `Never`.",
      PREEMPTS,
    ),
    maxPriorityThreshold: optional(
      held(priority),
      "The highest priority that it may preempt. Default: any priority below its own.",
      PREEMPTS,
    ),
  },
  { title: "BorrowWithinCohort", description: "Preemption by a job that has to borrow." },
);

const preemption = object(
  {
    withinClusterQueue: optional(
      held(withinClusterQueue),
      "Which jobs of its own queue a waiting job may preempt. Default: `Never`.",
      PREEMPTS,
    ),
    reclaimWithinCohort: optional(
      held(reclaimWithinCohort),
      "Which borrowers a queue may preempt to get its quota back. Default: `Any` under `guaranteed`, else `Never`.",
      PREEMPTS,
    ),
    borrowWithinCohort: optional(
      borrowWithinCohort,
      "Preemption by a job that has to borrow. Default: such a job preempts nothing in other queues.",
      PREEMPTS,
    ),
  },
  {
    title: "Preemption",
    description:
      "Kueue's preemption policies. Each is `Never` by default, except that `reclaimWithinCohort` is `Any` under `guaranteed`.",
  },
);

const flavorFungibility = object(
  {
    whenCanBorrow: optional(
      fungibilityPolicy,
      "Whether to look at later flavors when this one fits by borrowing. Default: `MayStopSearch`.",
      ORDER,
    ),
    whenCanPreempt: optional(
      fungibilityPolicy,
      "Whether to look at later flavors when this one fits by preempting. Default: `TryNextFlavor`.",
      ORDER,
    ),
    preference: optional(
      held(fungibilityPreference),
      "Which to take when no flavor fits as it is. Both other fields must be `TryNextFlavor`. Default: `BorrowingOverPreemption`.",
      ORDER,
    ),
  },
  { title: "FlavorFungibility", description: "How Kueue chooses among flavors." },
);

const priorityClass = object(
  {
    name: required(shortName, "The name that jobs give in the label `kueue.x-k8s.io/priority-class`.", STRANDS),
    value: required(held(priority), "Higher goes first.", PREEMPTS),
    description: optional(held(priorityDescription), "When to use it. Default: none.", HARMLESS),
  },
  { title: "PriorityClass", description: "A WorkloadPriorityClass." },
);

const CHECKS =
  "Changing it may evict running jobs.\n\nA new check is put on those too, and evicts them if it answers Retry or Rejected. Removing one starts the jobs that it held.";

const admissionCheck = object(
  {
    name: required(held(subdomain), "The name of an AdmissionCheck that exists.", CHECKS),
    flavors: optional(list(dnsLabel, 1, 64), "The flavors whose jobs have to pass it. Default: all.", CHECKS),
  },
  {
    title: "AdmissionCheck",
    description: "A test that a job has to pass once it has quota.",
    hints: { onFlavors: "Use flavors, with the names that they have in the pool." },
  },
);

export const HEADROOM_PERCENT = 10;

const queue = object(
  {
    enabled: defaulted(
      flag,
      true,
      "Whether to emit any Kueue object.",
      "Changing it to false strands waiting jobs.\n\nRunning ones finish.",
    ),
    apiVersion: defaulted(
      choice("KueueApiVersion", ["v1beta2", "v1beta1"]),
      "v1beta2",
      "Kueue's API version.\n\nIt serves `v1beta2` from 0.15 on, and `v1beta1` up to 0.19.",
      HARMLESS,
    ),
    sharing: defaulted(
      choice("Sharing", ["shared", "guaranteed", "external"]),
      "shared",
      "Whether teams share one ClusterQueue, have one each, or use someone else's.\n\nUnder `guaranteed` their ClusterQueues form one Cohort. Under `external`, `name` is the other ClusterQueue.",
      RENAMES,
    ),
    name: optional(
      subdomain,
      "The ClusterQueue's name, or under `guaranteed` the Cohort's. Default: the pool's.",
      RENAMES,
    ),
    headroomPercent: defaulted(
      held(integer(0, 99)),
      HEADROOM_PERCENT,
      "How much of the cpu and memory limits stays out of quota.\n\nIt is for what nodes reserve, DaemonSets and packing waste.",
      "Changing it stops no node, but another team may reclaim lowered quota.\n\nOtherwise jobs above a lowered quota finish.",
    ),
    strategy: optional(
      held(queueingStrategy),
      "Whether a job that does not fit blocks later ones. Default: `BestEffortFIFO`.",
      ORDER,
    ),
    stopPolicy: optional(held(stopPolicy), "Stops the whole pool. Default: `None`.", STOPPING),
    preemption: optional(
      preemption,
      "When a waiting job may evict a running one. Default: only to take a guarantee back.\n\nSo it never does unless the sharing is `guaranteed`.",
      PREEMPTS,
    ),
    flavorFungibility: optional(
      flavorFungibility,
      "How Kueue chooses among flavors. Default: the first that fits without preempting.\n\nThat holds even if the job has to borrow there.",
      ORDER,
    ),
    cohort: optional(
      held(subdomain),
      "A cohort to join.\n\nIts queues lend each other idle quota. A queue borrows only the flavors that it lists, so two pools in one cohort share nothing until one lists the other's flavor as `external`. Default: none.",
      PREEMPTS,
    ),
    coveredResources: optional(
      list(labelKey, 1),
      "The resources that have quota. A job that asks for another waits for ever.\n\nThe list is that of the main resource group. The job does not wait if another group covers the resource, or Kueue's configuration excludes it. Default: cpu, memory, ephemeral-storage, pods, and those in `limits` and `quota`.",
      "Changing it may strand waiting jobs.\n\nThose are the ones that ask for a dropped resource. Running jobs finish.",
    ),
    admissionChecks: optional(
      list(admissionCheck, 0, 64),
      "Tests that a job must pass. A missing or inactive one stops the queue.\n\nEach is answered by a controller of its own, once the job has quota. Default: none.",
      CHECKS,
    ),
    createCohort: defaulted(
      flag,
      true,
      "Under `guaranteed`, whether the pool creates the Cohort.\n\nWithout one the teams still lend to each other, but quota that is guaranteed to no team goes unused. Turn it off if the Cohort is someone else's.",
      "Changing it to false may preempt borrowers.\n\nIt takes away the quota that is guaranteed to no team.",
    ),
    createLocalQueue: defaulted(
      flag,
      true,
      "Whether a pool with no teams gets a LocalQueue.",
      "Changing it to false strands waiting jobs.\n\nRunning ones finish.",
    ),
    allNamespaces: defaulted(
      held(flag),
      false,
      "Admits jobs from any namespace, not only the teams'.",
      "Changing it to false strands waiting jobs.\n\nThose are the ones in other namespaces.",
    ),
    priorityClasses: optional(list(priorityClass), "WorkloadPriorityClasses to create. Default: none.", SEE_FIELDS),
  },
  {
    title: "QueueConfig",
    description: "How Kueue hands out the pool.",
    hints: {
      queueingStrategy: "Use strategy.",
      cohortName: "Use cohort.",
      admissionChecksStrategy: "Use admissionChecks.",
      resourceGroups: "They come from the flavors; see coveredResources, and a flavor's resourceGroup.",
      namespaceSelector: "It comes from teams and allNamespaces.",
    },
  },
);

export const SHARE = errorRule(
  "share-precision",
  "A share is a percentage with two decimals at most. Round it, or give the team whole `nodes`.",
);
const share = z.number().check(
  z.gte(0),
  z.lte(100),
  must(SHARE, (percent) => Number(percent.toFixed(2)) !== percent && SHARE.summary),
);
const amounts = held(map(held(map(held(nonNegativeQuantity), labelKey))));
const CUTS = "Changing it may preempt running jobs.\n\nThose are the jobs of a team whose guarantee falls.";
const LIMITS = "Changing it may strand waiting jobs.\n\nRunning jobs finish.";

const team = object(
  {
    name: required(
      dnsLabel,
      "The team's name.",
      "Changing it moves the defaults of `namespace` and `clusterQueueName`.\n\nWrite those out to keep them. A pool that warns that it is `unguarded` also needs the old name in `previousNames`, or it loses the LocalQueue.",
    ),
    previousNames: optional(
      list(dnsLabel, 0, 16),
      "Its earlier names, oldest first. Only an `unguarded` pool needs them.\n\nBy those, Pulumi knows the team's objects again after a rename. Default: none.",
      "Changing it does nothing by itself.\n\nA name can go once every stack has been updated.",
    ),
    namespace: optional(namespaceName, "Where its jobs run. Default: its name.", STRANDS),
    createNamespace: defaulted(flag, false, "Creates the namespace. It is never deleted.", HARMLESS),
    queueName: optional(
      shortName,
      "What jobs give in the label `kueue.x-k8s.io/queue-name`.\n\nIt is the name of the team's LocalQueue. Default: the pool's name.",
      STRANDS,
    ),
    stopPolicy: optional(held(stopPolicy), "Stops this team alone. Default: `None`.", STOPPING),
    metadata: optional(metadata, "Added to the pool's, on the team's objects. Default: none.", HARMLESS),
    fairShareWeight: optional(
      held(nonNegativeQuantity),
      "Its weight in fair sharing, if Kueue has that on. Default: 1.",
      PREEMPTS,
    ),
    groups: optional(
      list(held(nonEmptyText)),
      "Groups that may submit jobs in its namespace.\n\nThey get Kueue's user role. Default: none.",
      HARMLESS,
    ),
    clusterQueueName: optional(
      subdomain,
      "Its ClusterQueue's name.\n\nIt needs `sharing: guaranteed`. Default: `<queue.name>-<team>`.",
      RENAMES,
    ),
    share: optional(
      held(share),
      "Its percentage of each flavor.\n\nIt needs `sharing: guaranteed`. Default: an equal part of the rest.\n\nThat is the percent that no team claims, or what the others' guarantees leave, if that is less.",
      CUTS,
    ),
    flavorShares: optional(
      held(map(held(share))),
      "Its percentage, by flavor.\n\nIt needs `sharing: guaranteed`. Default: `share`.",
      CUTS,
    ),
    nodes: optional(
      held(map(held(integer(0)))),
      "Its whole nodes, by flavor. The flavor needs `quotaFrom: nodes`.\n\nIt needs `sharing: guaranteed`. Default: its share.",
      CUTS,
    ),
    quota: optional(
      amounts,
      "Its guarantee, by flavor and resource.\n\nIt needs `sharing: guaranteed`. Where every node has an accelerator, an entry for that brings the same part of the flavor's other resources with it. Default: its `nodes`, or else its share.",
      CUTS,
    ),
    borrowingLimit: optional(
      amounts,
      "The most that it may borrow, by flavor and resource.\n\nIt needs `sharing: guaranteed`. Default: no limit.",
      LIMITS,
    ),
    lendingLimit: optional(
      amounts,
      "The most that it lends, by flavor and resource.\n\nIt needs `sharing: guaranteed`. Default: its whole guarantee.",
      LIMITS,
    ),
  },
  {
    title: "Team",
    description:
      "A group of users with a namespace and a LocalQueue. `clusterQueueName` and the fields after it need `sharing: guaranteed`.",
  },
);

export const MAX_TEAMS = 1000;

export const queueInputs = {
  queue: filled(
    queue,
    "How Kueue hands out the pool. Default: each field's own.\n\nSo Kueue's objects are created, with one ClusterQueue that all teams share.",
    SEE_FIELDS,
  ),
  teams: optional(
    list(team, 0, MAX_TEAMS),
    "Who may submit jobs. Default: one LocalQueue in the pool's namespace.",
    "Changing it may shrink shares, or strand a removed team's jobs.\n\nThat team's running jobs finish.",
  ),
};

export type QueueInputs = Parsed<typeof queue>;
export type TeamInputs = Parsed<typeof team>;
