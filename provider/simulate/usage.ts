/** The ledger of a real cluster, and what it may be missing. */
import { plural } from "../core/words";
import { namespaceOf } from "../kinds/identity";
import type { View } from "../live/view";
import { chargesHeldBy } from "../live/workloads";
import { FlavorResource } from "../model/quota";
import type { Snapshot } from "../model/snapshot";
import type { Charges } from "../model/usage";
import { Hostings } from "./hosting";
import type { Entry, Ledger, Run } from "./ledger";
import { assignmentsOf, timeOfReading, type Sighted } from "./workloads";

/** Stands for the flavor of a job that was evicted and waits again. Kueue has forgotten it, and no flavor has this name. */
export const FORGOTTEN_FLAVOR = "(not recorded)";

function chargesAsked({ podSets }: Sighted, snapshot: Snapshot): Charges {
  const charges = new Map<FlavorResource, bigint>();
  for (const { requests, count } of podSets) {
    for (const [resource, each] of Object.entries(requests)) {
      const of = FlavorResource.of(snapshot, FORGOTTEN_FLAVOR, resource);
      charges.set(of, (charges.get(of) ?? 0n) + each * BigInt(count));
    }
  }
  return charges;
}

function entryOf(sighted: Sighted, snapshot: Snapshot, hostings: Hostings): Entry {
  const { workload, podSets, submit, admittedAt, readyAt, finishedAt, seenAt } = sighted;
  const { admission, schedulingStats, ...status } = workload.status ?? {};

  // A job that has ended may list nearly all its pods as reclaimable, and Kueue does not say since when.
  const charges = admission
    ? chargesHeldBy({ ...workload, status: { admission } }, snapshot)
    : chargesAsked(sighted, snapshot);
  const { prices } = hostings.of(podSets, assignmentsOf(sighted));
  const held = { queue: snapshot.clusterQueue(admission?.clusterQueue ?? ""), charges, prices };

  const earlier = status.accumulatedPastExecutionTimeSeconds ?? status.accumulatedPastExexcutionTimeSeconds ?? 0;
  const byPreemption = (schedulingStats?.evictions ?? []).filter(({ reason }) => reason === "Preempted");
  const preemptions = byPreemption.reduce((total, { count = 0 }) => total + count, 0);
  const runs: Run[] = earlier + preemptions > 0 ? [{ ...held, seconds: earlier, isLost: true, preemptions }] : [];

  const job = { namespace: namespaceOf(workload.metadata), name: workload.metadata.name, submit };
  if (admittedAt === undefined) return { job, runs };

  const seconds = Math.max(0, (finishedAt ?? seenAt) - admittedAt);
  return {
    job,
    runs: [...runs, { ...held, from: admittedAt, seconds, isLost: false, preemptions: 0 }],
    wait: Math.max(0, admittedAt - submit - earlier),
    nodeWait: readyAt === undefined ? undefined : readyAt - admittedAt,
  };
}

/** The quota and the prices are those of the latest reading that has queues. `all` is not empty. */
export function usageLedger(all: Sighted[], views: View[]): Ledger {
  const latestFirst = views.map((view) => ({ view, time: timeOfReading(view) })).sort((a, b) => b.time - a.time);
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

/** What a history of these Workloads lacks. */
export function gapsInHistory(all: Sighted[]): string[] {
  const running = countOf(all, ({ admittedAt, finishedAt }) => admittedAt !== undefined && finishedAt === undefined);
  const unadmitted = countOf(all, ({ admittedAt }) => admittedAt === undefined);

  const notes = [DELETED];
  if (running > 0)
    notes.push(`The duration of ${plural(running, "job")} that had not ended is the time until last seen.`);
  if (unadmitted > 0)
    notes.push(`The history leaves out ${plural(unadmitted, "job")} with no admission, and so no duration.`);
  return notes;
}

/** What the figures of these Workloads lack. */
export function gapsInUsage(all: Sighted[], { snapshot, entries }: Ledger, views: View[]): string[] {
  const running = countOf(all, ({ admittedAt, finishedAt }) => admittedAt !== undefined && finishedAt === undefined);
  const evicted = entries.filter(({ runs }) => runs[0]?.isLost).length;

  const notes = [DELETED];
  if (views.every(({ isSaved }) => isSaved))
    notes.push("A file does not say when it was saved, so the span ends at its latest time.");
  if (running > 0) notes.push(`The hours of ${plural(running, "job")} that had not ended count until last seen.`);
  if (evicted > 0) {
    notes.push(
      `For ${plural(evicted, "evicted job")}, Kueue keeps only the total time of the earlier runs. That counts as lost on the last flavor, and not as borrowed.`,
    );
  }
  if (snapshot.clusterQueues.length === 0) notes.push("No ClusterQueue was read, so what was borrowed is not known.");
  else notes.push("What was borrowed is worked out from the latest quota, which may have been another at the time.");
  return notes;
}
