/** What can be told beside jobs that were not listed. A queue's status counts them, and the quota that they hold. */
import { ifPlain } from "../core/reading";
import type { ClusterQueue } from "../model/queues";
import type { Forecast } from "../scheduler/cycle/forecast";
import type { LiveQueue } from "../sources/live/items";
import type { Contenders, LiveContender } from "./contenders";
import { mayBlockAdmission } from "./pods-ready";
import type { View } from "./view";

function statusOfQueue({ name }: ClusterQueue, view: View): LiveQueue["status"] {
  return view.item("ClusterQueue", name)?.status;
}

/** Whether the queue admits strictly in order, and counts more waiting jobs than the context was allowed to list. */
export function mayWaitBehindUnlisted(queue: ClusterQueue | undefined, contenders: Contenders): boolean {
  const { view } = contenders;
  if (!queue || !view.wasDenied("Workload") || ifPlain(() => queue.queueingStrategy) === "BestEffortFIFO") return false;

  const listed = contenders.waitingIn(queue.root).filter((job) => contenders.queueOf(job) === queue);
  return (statusOfQueue(queue, view)?.pendingWorkloads ?? 0) > listed.length;
}

function neverPreempts(queue: ClusterQueue): boolean {
  return ifPlain(() => queue.withinClusterQueue === "Never" && queue.reclaimWithinCohort === "Never") ?? false;
}

/** Whether the new job starts, and no job that does has met a flavor that was full. */
function findsRoom({ started, preempted }: Forecast<LiveContender>): boolean {
  const isNewcomerAmong = started.some(({ job }) => job.job === undefined);
  const attempts = started.flatMap(({ nomination }) => nomination.attempts);
  return isNewcomerAmong && preempted.length === 0 && !attempts.some(({ shortages }) => shortages?.length);
}

/**
 * Whether the jobs that a context may not list bear on a new job in this queue only by the quota that they hold.
 * Otherwise one of them may be ahead of it, or be preempted for it. `forecast` has that quota.
 */
export function onlyUsageCounts(
  queue: ClusterQueue,
  forecast: Forecast<LiveContender>,
  contenders: Contenders,
): boolean {
  const { view, snapshot } = contenders;
  const isUsageKnown = view.has("ClusterQueue") && queue.root.clusterQueues.every((one) => statusOfQueue(one, view));
  if (!view.wasDenied("Workload") || !isUsageKnown || mayBlockAdmission(snapshot)) return false;
  if (mayWaitBehindUnlisted(queue, contenders)) return false;

  const hasUnlistedHolders = contenders.holdingsIn(queue.root).unlisted.size > 0;
  return !hasUnlistedHolders || neverPreempts(queue) || findsRoom(forecast);
}
