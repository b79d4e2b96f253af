/** What a cluster's Workloads tell of the past. Kueue keeps a job's last admission, and only sums of its earlier ones. */
import { amountsOf } from "../clouds/machine";
import { mapValues } from "../core/data";
import { namespaceOf } from "../kinds/identity";
import { jobOfWorkload } from "../live/shapes";
import type { View } from "../live/view";
import { isStop } from "../scheduler/causes";
import type { PodSet } from "../scheduler/job";
import { addressOf, conditionOf, secondsIn, type Item, type Workload } from "../sources/live/items";
import { MAIN_POD_SET, type PastJob } from "./history/history";

/** One Workload, as it was seen last. Times are in seconds since 1970. */
export interface Sighted {
  workload: Workload;
  /** As its pods ask, with all the pods that it would take. */
  podSets: PodSet[];
  submit: number;
  /** When the cluster was read. */
  seenAt: number;
  /** Its own, or for an evicted job that of an earlier reading. */
  admission?: NonNullable<Workload["status"]>["admission"];
  /** Absent unless it has its quota, or ended with it. Admission checks lie between this and the next. */
  reservedAt?: number;
  admittedAt?: number;
  readyAt?: number;
  finishedAt?: number;
}

/** When the condition became true, if it is. In a file that was cut down, the Workload's creation stands in. */
function trueSince(workload: Workload, type: string): number | undefined {
  const condition = conditionOf(workload, type);
  if (condition?.status !== "True") return undefined;
  return secondsIn(condition.lastTransitionTime ?? workload.metadata.creationTimestamp);
}

function latestTimeIn({ metadata, status }: Item): number {
  const times = [metadata.creationTimestamp, ...(status?.conditions ?? []).map((one) => one.lastTransitionTime)];
  return Math.max(0, ...times.map((time) => secondsIn(time) ?? 0));
}

/** A file does not say when it was saved, so the latest time in it stands in. For `View.index`. */
export function timeOfReading(view: View): number {
  if (!view.isSaved) return Math.floor(view.now.getTime() / 1000);
  const items: Item[] = Object.values(view.items).flat();
  return items.reduce((latest, item) => Math.max(latest, latestTimeIn(item)), 0);
}

/** As Kueue counted them, with nothing but their sizes. */
function podSetsByStatus({ spec, status }: Workload): PodSet[] {
  return (spec?.podSets ?? []).map(({ name = MAIN_POD_SET, count: asked = 1 }) => {
    const assignment = status?.admission?.podSetAssignments?.find((one) => one.name === name);
    const totals = assignment?.resourceUsage ?? status?.resourceRequests?.find((one) => one.name === name)?.resources;
    const count = assignment?.count ?? asked;
    const requests = mapValues(amountsOf(mapValues(totals ?? {}, String)), (total) => total / BigInt(count || 1));
    return { name, count, requests, nodeRequests: requests };
  });
}

function sightingOf(workload: Workload, view: View, seenAt: number, earlier?: Sighted): Sighted {
  // The status has the requests after the manager's settings, which a replay applies itself.
  const job = jobOfWorkload({ ...workload, status: undefined }, view);
  const admission = workload.status?.admission;
  const admittedAt = admission && trueSince(workload, "Admitted");
  const readyAt =
    conditionOf(workload, "PodsReady")?.reason === "Recovered" ? undefined : trueSince(workload, "PodsReady");
  return {
    workload,
    podSets: isStop(job) ? podSetsByStatus(workload) : job.podSets,
    submit: secondsIn(workload.metadata.creationTimestamp) ?? admittedAt ?? seenAt,
    seenAt,
    admission: admission ?? earlier?.admission,
    reservedAt: admission && (trueSince(workload, "QuotaReserved") ?? admittedAt),
    admittedAt,
    readyAt: admittedAt !== undefined && readyAt !== undefined && readyAt >= admittedAt ? readyAt : undefined,
    finishedAt: trueSince(workload, "Finished"),
  };
}

/** Within one second, the job that started first is taken to have come first. */
function byArrival(a: Sighted, b: Sighted): number {
  const startOf = ({ admittedAt }: Sighted): number => admittedAt ?? Number.MAX_SAFE_INTEGER;
  return a.submit - b.submit || startOf(a) - startOf(b);
}

/** Each Workload once, from the latest reading that has it, in the order of arrival. */
export function mergedWorkloads(views: View[]): Sighted[] {
  const readings = views
    .map((view) => ({ view, seenAt: view.index(timeOfReading) }))
    .sort((a, b) => a.seenAt - b.seenAt);
  const byUid = new Map<string, Sighted>();
  for (const { view, seenAt } of readings) {
    for (const workload of view.items.Workload) {
      const { uid = `${addressOf(workload)} ${workload.metadata.creationTimestamp}` } = workload.metadata;
      const earlier = byUid.get(uid);
      if (earlier?.finishedAt === undefined) byUid.set(uid, sightingOf(workload, view, seenAt, earlier));
    }
  }
  return [...byUid.values()].sort(byArrival);
}

/** With the pods that were admitted, and the cpu and memory that a LimitRange gave those that ask for none. */
function asAdmitted({ workload, podSets }: Sighted): PodSet[] {
  return podSetsByStatus(workload).map(({ count, requests: counted }, i) => {
    const defaults = Object.entries(counted).filter(([resource]) => resource === "cpu" || resource === "memory");
    return { ...podSets[i], count, requests: { ...Object.fromEntries(defaults), ...podSets[i].requests } };
  });
}

/** Undefined for a job with no admission, since nothing tells how long it would run. */
export function pastJobOf(sighted: Sighted): PastJob | undefined {
  const { workload, submit, admittedAt, readyAt, finishedAt, seenAt } = sighted;
  if (admittedAt === undefined) return undefined;

  return {
    namespace: namespaceOf(workload.metadata),
    name: workload.metadata.name,
    queue: workload.spec?.queueName ?? "",
    submit,
    duration: Math.max(0, (finishedAt ?? seenAt) - (readyAt ?? admittedAt)),
    includesStartup: readyAt === undefined,
    priority: workload.spec?.priority ?? 0,
    podSets: asAdmitted(sighted),
  };
}
