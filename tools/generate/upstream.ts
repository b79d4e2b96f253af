/** The pages of Karpenter, Kueue and others that explain what an input becomes. */

export interface Page {
  /** Whose it is, as in "Kueue's page". */
  title: string;
  url: string;
}

function karpenter(path: string): Page {
  return { title: "Karpenter's page", url: `https://karpenter.sh/docs/${path}` };
}

function kueue(path: string): Page {
  return { title: "Kueue's page", url: `https://kueue.sigs.k8s.io/docs/${path}` };
}

function kubernetes(path: string): Page {
  return { title: "Kubernetes' page", url: `https://kubernetes.io/docs/${path}` };
}

const NODE_CLASSES = karpenter("concepts/nodeclasses/");
const NODE_POOLS = karpenter("concepts/nodepools/");
const DISRUPTION = karpenter("concepts/disruption/");
const FLAVORS = kueue("concepts/resource_flavor/");
const COHORTS = kueue("concepts/cohort/");
const PREEMPTION = kueue("concepts/preemption/");
const LEASE_CANDIDATES = kubernetes("reference/kubernetes-api/coordination/lease-candidate-v1beta1/");
const EXPERIMENTS: Page = {
  title: "Argo Rollouts' page",
  url: "https://argo-rollouts.readthedocs.io/en/stable/features/experiment/",
};

/** By type and field. */
export const FIELD_PAGES: Record<string, Page> = {
  "WorkPool.nodeClass": NODE_CLASSES,
  "WorkPool.requirements": NODE_POOLS,
  "WorkPool.limits": NODE_POOLS,
  "WorkPool.quota": kueue("concepts/cluster_queue/#flavors-and-resources"),
  "WorkPool.nodeLabels": NODE_POOLS,
  "WorkPool.taints": kueue("concepts/resource_flavor/#resourceflavor-tolerations-for-automatic-scheduling"),
  "WorkPool.optInTaints": kueue("concepts/resource_flavor/#resourceflavor-taints-for-user-selective-scheduling"),
  "WorkPool.disruption": DISRUPTION,
  "WorkPool.flavors": FLAVORS,
  "WorkPool.queue": kueue("concepts/cluster_queue/"),
  "WorkPool.teams": kueue("concepts/local_queue/"),
  "WorkPool.leases": kubernetes("concepts/architecture/leases/"),
  "WorkPool.experiments": EXPERIMENTS,
  "DisruptionConfig.budgets": DISRUPTION,
  "DisruptionConfig.drift": DISRUPTION,
  "Flavor.existingNodes": FLAVORS,
  "Flavor.topology": kueue("concepts/topology_aware_scheduling/"),
  "QueueConfig.sharing": COHORTS,
  "QueueConfig.preemption": PREEMPTION,
  "QueueConfig.cohort": COHORTS,
  "QueueConfig.admissionChecks": kueue("concepts/admission_check/"),
  "QueueConfig.priorityClasses": kueue("concepts/workload_priority_class/"),
};

/** The types that only mirror an upstream object. The reference names their fields, and the schema describes them. */
export const MIRRORS: Record<string, Page> = {
  Ec2: NODE_CLASSES,
  Requirement: NODE_POOLS,
  Taint: kubernetes("concepts/scheduling-eviction/taint-and-toleration/"),
  Budget: DISRUPTION,
  Metadata: kubernetes("concepts/overview/working-with-objects/labels/"),
  Preemption: PREEMPTION,
  FlavorFungibility: kueue("concepts/cluster_queue/#flavorfungibility"),
  LeaseCandidateConfig: LEASE_CANDIDATES,
  LeaseCandidateList: LEASE_CANDIDATES,
  LocalQueueStatus: kueue("reference/kueue.v1beta1/"),
  FlavorToleration: kubernetes("concepts/scheduling-eviction/taint-and-toleration/"),
  TemplateStatus: EXPERIMENTS,
};

export function linkTo({ title, url }: Page): string {
  return `[${title}](${url})`;
}

export function see(page: Page | undefined): string | undefined {
  return page && `See ${linkTo(page)}.`;
}
