/** The ledger of a real cluster, and what it may be missing. */
import { mapValues, unique } from "../core/data";
import { plural } from "../core/words";
import { namespaceOf } from "../kinds/identity";
import type { View } from "../live/view";
import { chargesHeldBy } from "../live/workloads";
import type { Snapshot } from "../model/snapshot";
import { formatQuantity } from "../units/quantity";
import { MAIN_POD_SET } from "./history/history";
import { Hostings } from "./hosting";
import { flavorsOfRun, type Entry, type Ledger, type Run } from "./ledger";
import { timeOfReading, type Sighted } from "./workloads";

/** Stands for the flavor of a job that was evicted and waits again, if it may have had several. No flavor has this name. */
const FORGOTTEN_FLAVOR = "(not recorded)";

type Admission = NonNullable<Sighted["admission"]>;

/** Kueue has forgotten where an evicted job ran, but its queue may have only one flavor. */
function presumedAdmission({ workload, podSets }: Sighted, snapshot: Snapshot): Admission {
  const local = snapshot.localQueue(namespaceOf(workload.metadata), workload.spec?.queueName ?? "");
  const flavorOf = (resource: string): string => {
    const group = local?.clusterQueue?.resourceGroups.find((one) => one.coveredResources.includes(resource));
    return group?.flavors.length === 1 ? group.flavors[0].name : FORGOTTEN_FLAVOR;
  };

  const podSetAssignments = podSets.map(({ name, count, requests }) => ({
    name,
    count,
    flavors: mapValues(requests, (_, resource) => flavorOf(resource)),
    resourceUsage: mapValues(requests, (each, resource) => formatQuantity(each * BigInt(count), resource)),
  }));
  return { clusterQueue: local?.clusterQueue?.name ?? "", podSetAssignments };
}

function heldBy(sighted: Sighted, snapshot: Snapshot, hostings: Hostings): Pick<Run, "queue" | "charges" | "prices"> {
  const { workload, podSets, admission = presumedAdmission(sighted, snapshot) } = sighted;
  const assigned = podSets.map(({ name, count }) => {
    const assignment = admission.podSetAssignments?.find((one) => (one.name ?? MAIN_POD_SET) === name);
    return { count: assignment?.count ?? count, flavors: unique(Object.values(assignment?.flavors ?? {})) };
  });
  return {
    queue: snapshot.clusterQueue(admission.clusterQueue),
    // With the pods that ended early, since Kueue does not say when they did.
    charges: chargesHeldBy({ ...workload, status: { admission } }, snapshot),
    prices: hostings.of(podSets, assigned).prices,
  };
}

function earlierRunsOf({ workload: { status = {} } }: Sighted): Pick<Run, "seconds" | "preemptions"> {
  const byPreemption = (status.schedulingStats?.evictions ?? []).filter(({ reason }) => reason === "Preempted");
  return {
    seconds: status.accumulatedPastExecutionTimeSeconds ?? status.accumulatedPastExexcutionTimeSeconds ?? 0,
    preemptions: byPreemption.reduce((total, { count = 0 }) => total + count, 0),
  };
}

function entryOf(sighted: Sighted, snapshot: Snapshot, hostings: Hostings): Entry {
  const { workload, submit, reservedAt, admittedAt, readyAt, finishedAt, seenAt } = sighted;
  const job = { namespace: namespaceOf(workload.metadata), name: workload.metadata.name, submit };
  const earlier = earlierRunsOf(sighted);
  const wasEvicted = earlier.seconds + earlier.preemptions > 0;
  if (reservedAt === undefined && !wasEvicted) return { job, runs: [] };

  const held = heldBy(sighted, snapshot, hostings);
  const lost: Run[] = wasEvicted ? [{ ...held, ...earlier, isLost: true }] : [];
  if (reservedAt === undefined) return { job, runs: lost };

  const seconds = Math.max(0, (finishedAt ?? seenAt) - reservedAt);
  return {
    job,
    runs: [...lost, { ...held, from: reservedAt, seconds, isLost: false, preemptions: 0 }],
    wait: Math.max(0, reservedAt - submit - earlier.seconds),
    nodeWait: readyAt === undefined ? undefined : readyAt - admittedAt!,
  };
}

/** The quota and the prices are those of the latest reading that has queues. `all` is not empty. */
export function usageLedger(all: Sighted[], views: View[]): Ledger {
  const latestFirst = views.map((view) => ({ view, time: view.index(timeOfReading) })).sort((a, b) => b.time - a.time);
  const { view } = latestFirst.find((one) => one.view.items.ClusterQueue.length > 0) ?? latestFirst[0];

  const { snapshot } = view;
  const hostings = new Hostings(snapshot);
  const entries = all.map((sighted) => entryOf(sighted, snapshot, hostings));
  return { snapshot, span: { from: all[0].submit, to: latestFirst[0].time }, entries };
}

const DELETED =
  "A Workload is deleted with its job, as by ttlSecondsAfterFinished, so jobs may be missing, and older ones most of all. " +
  "Save the cluster regularly, and give all the files.";

function countOf(all: Sighted[], counts: (sighted: Sighted) => boolean): number {
  return all.filter(counts).length;
}

function isRunning({ admittedAt, finishedAt }: Sighted): boolean {
  return admittedAt !== undefined && finishedAt === undefined;
}

function notesOnEndedPods(all: Sighted[]): string[] {
  const count = countOf(all, ({ workload }) => workload.status?.reclaimablePods?.some((pods) => pods.count) ?? false);
  if (count === 0) return [];
  return [
    `In ${plural(count, "job")}, some pods ended early and gave their quota back, at a time that Kueue does not record. They count until the job's end, so its hours are an upper bound.`,
  ];
}

/** What a history of these Workloads lacks. */
export function gapsInHistory(all: Sighted[]): string[] {
  const running = countOf(all, isRunning);
  const unadmitted = countOf(all, ({ admittedAt }) => admittedAt === undefined);

  const notes = [DELETED, ...notesOnEndedPods(all)];
  if (running > 0)
    notes.push(`The duration of ${plural(running, "job")} that had not ended is the time until last seen.`);
  if (unadmitted > 0)
    notes.push(`The history leaves out ${plural(unadmitted, "job")} with no admission, and so no duration.`);
  return notes;
}

/** What the figures of these Workloads lack. */
export function gapsInUsage(all: Sighted[], { snapshot, entries }: Ledger, views: View[]): string[] {
  const running = countOf(all, isRunning);
  const isUnpriced = (run: Run): boolean => flavorsOfRun(run).some((flavor) => !run.prices.has(flavor));
  const unpriced = entries.filter(({ runs }) => runs.some(isUnpriced)).length;
  const evicted = entries.filter(({ runs }) => runs[0]?.isLost).length;

  const notes = [DELETED, ...notesOnEndedPods(all)];
  if (views.every(({ isSaved }) => isSaved))
    notes.push("A file does not say when it was saved, so the span ends at its latest time.");
  if (running > 0) notes.push(`The hours of ${plural(running, "job")} that had not ended count until last seen.`);
  if (evicted > 0) {
    notes.push(
      `For ${plural(evicted, "evicted job")}, Kueue keeps only the total time of the earlier runs. That counts as lost on the last flavor, and not as borrowed.`,
    );
  }
  if (unpriced > 0) {
    notes.push(
      `The cost of ${plural(unpriced, "job")} is not known, since no NodePool that was read has a priced type for it.`,
    );
  }
  if (snapshot.clusterQueues.length === 0) notes.push("No ClusterQueue was read, so what was borrowed is not known.");
  else notes.push("What was borrowed is worked out from the latest quota, which may have been another at the time.");
  return notes;
}
