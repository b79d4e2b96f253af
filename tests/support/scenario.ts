/** A short way to write Kueue's objects and the jobs that arrive at them, in the form of tests/cases/histories.jsonl. */
import Papa from "papaparse";

export const GPU = "nvidia.com/gpu";

export interface PodSet {
  pods: number;
  /** Those of one pod. */
  requests: Record<string, string>;
  minCount?: number;
}

/** A job has `podSets`, or else `pods` and `requests`. Times are in seconds. */
export interface Job extends Partial<PodSet> {
  name: string;
  namespace: string;
  queue: string;
  submit: number;
  duration: number;
  priority: number;
  podSets?: PodSet[];
}

export interface Scenario {
  name: string;
  objects: object[];
  jobs: Job[];
  /** For fair sharing, in place of Kueue's default ones. */
  preemptionStrategies?: string[];
}

interface ResourceQuota {
  nominalQuota: number;
  borrowingLimit?: number;
  lendingLimit?: number;
}

/** One resource group: the quota of each resource of each flavor. A number is a nominal quota of GPUs. */
export type Group = Record<string, number | Record<string, ResourceQuota>>;

/** The spec of a ClusterQueue or of a Cohort, with `groups` in place of `resourceGroups`. */
export type Spec = { groups?: Group[] } & Record<string, unknown>;

export interface Setup {
  /** Each team has a namespace, a LocalQueue and a ClusterQueue of its name. */
  teams: Record<string, Spec>;
  cohorts?: Record<string, Spec>;
}

function resourceGroupOf(group: Group) {
  const flavors = Object.entries(group).map(([name, quotas]) => {
    const byResource = typeof quotas === "number" ? { [GPU]: { nominalQuota: quotas } } : quotas;
    const resources = Object.entries(byResource).map(([resource, quota]: [string, ResourceQuota]) => ({
      name: resource,
      nominalQuota: String(quota.nominalQuota),
      borrowingLimit: quota.borrowingLimit?.toString(),
      lendingLimit: quota.lendingLimit?.toString(),
    }));
    return { name, resources };
  });
  return { coveredResources: flavors[0].resources.map(({ name }) => name), flavors };
}

function objectOf(kind: string, name: string, { groups, ...spec }: Spec, namespace?: string) {
  return {
    apiVersion: "kueue.x-k8s.io/v1beta2",
    kind,
    metadata: { name, namespace },
    spec: { ...spec, resourceGroups: groups?.map(resourceGroupOf) },
  };
}

export function scenario(name: string, { teams, cohorts = {} }: Setup, jobs: Job[]): Scenario {
  const groups = Object.values(teams).flatMap((team) => team.groups ?? []);
  const flavors = new Set(groups.flatMap((group) => Object.keys(group)));
  const objects = [
    ...[...flavors].map((flavor) => objectOf("ResourceFlavor", flavor, {})),
    ...Object.entries(cohorts).map(([cohort, spec]) => objectOf("Cohort", cohort, spec)),
    ...Object.entries(teams).flatMap(([team, spec]) => [
      objectOf("ClusterQueue", team, { namespaceSelector: {}, ...spec }),
      objectOf("LocalQueue", team, { clusterQueue: team }, team),
    ]),
  ];

  // As JSON, so that no field is there with the value undefined.
  return JSON.parse(JSON.stringify({ name, objects, jobs }));
}

/** A scenario's jobs as CSV. */
export function csvOf(jobs) {
  const rows = jobs.flatMap(({ podSets, pods, requests, minCount, ...job }) =>
    (podSets ?? [{ pods, requests, minCount }]).map((one, i) => ({
      ...job,
      podSet: `set-${i}`,
      pods: one.pods,
      ...one.requests,
      // The reader takes a small plain number of bytes for a slip.
      ...(/^\d+$/.test(one.requests.memory) && { memory: `${one.requests.memory}e0` }),
    })),
  );
  return Papa.unparse(rows, { columns: [...new Set(rows.flatMap(Object.keys))] });
}
