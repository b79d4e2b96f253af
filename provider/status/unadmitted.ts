/** Why Kueue has not admitted a job: by the scheduler, and by Kueue's own message where the scheduler cannot tell. */
import { someOf } from "../clouds/wording";
import { remembered } from "../core/data";
import { ifKnown } from "../core/reading";
import { bareText } from "../core/saying";
import { namespacedName } from "../kinds/identity";
import { Contenders } from "../live/contenders";
import { hasQuotaReservation, isDeactivated, requeueMinuteOf, type LiveJob, type QueuedJob } from "../live/jobs";
import { kueueMessageOn, type KueueMessage, type ToldShortage } from "../live/kueue-message";
import { jobsBlockingAdmission } from "../live/pods-ready";
import { jobOfWorkload } from "../live/shapes";
import { blockingHeadOf, type BlockingHead } from "../live/strict-fifo";
import { mayWaitBehindUnlisted } from "../live/unlisted";
import type { View } from "../live/view";
import type { Manager } from "../model/manager";
import type { ClusterQueue } from "../model/queues";
import type { Snapshot } from "../model/snapshot";
import type { Attempt } from "../scheduler/kueue/flavors";
import { barOf, type Placement } from "../scheduler/place";
import { placementReason, waysOut } from "../scheduler/words/story";
import { tell } from "../scheduler/words/tell";
import { conditionOf, isTrue } from "../sources/live/items";
import { formatTime } from "../units/date";
import { mayStart, mayWaitForEver, quoted, waitsForEver, waitsItsTurn, type Answer } from "./answer";
import { waitsForQuotaOf, whyNoQuota } from "./quota";

/** The causes for which Kueue passes over a flavor before it looks at the quota. */
const FLAVOR_MISMATCHES = ["flavor-taint", "flavor-label", "topology-only", "no-topology", "topology-level"];

/** Where the job would go if the cluster were idle. */
function placementOf({ workload }: QueuedJob, view: View): Placement {
  return view.placer.place(jobOfWorkload(workload, view));
}

function explain(job: QueuedJob, placement: Placement, view: View): Answer {
  const { verdict, notes } = placement;
  const detour = view.placer.detour(jobOfWorkload(job.workload, view));
  if (verdict === "never-admitted") return waitsForEver(placementReason(placement), ...waysOut(placement, detour));

  const cause = notes.find((note) => note.type === "if-admitted")?.cause ?? placement.cause!;
  const { what, wayOut } = tell(cause);
  const advice = verdict === "no-node" ? waysOut(placement, detour) : [wayOut];

  // On a busy cluster, Kueue may give it a later flavor by itself.
  const hasOtherFlavor = detour?.taints.length === 0 && !detour.asksTopology;
  return mayWaitForEver(!hasOtherFlavor, `It is not admitted yet, and would then get no node. ${what}`, ...advice);
}

function explanationCache(): Map<Placement, Answer> {
  return new Map();
}

/** Why the job does not land, in the words of `explain`. Jobs of one shape share the answer. */
function asExplained(job: QueuedJob, placement: Placement, view: View): Answer {
  return remembered(view.index(explanationCache), placement, () => explain(job, placement, view));
}

/** The job's turn comes only if that of the head does. */
function behindHead({ head, isStuck, reason }: BlockingHead, manager: Manager, view: View): Answer {
  const wayOut = "Correct or delete that job, or give this one a higher priority.";
  if (isStuck) return waitsForEver(bareText(reason), wayOut);

  const { forever = false } = whyNoQuota(head, manager, view) ?? {};
  if (forever === false) return waitsItsTurn(bareText(reason), "Wait, or give the job a higher priority.");
  return mayWaitForEver(
    forever === true,
    `${bareText(reason)} That one waits for quota that is never given back.`,
    wayOut,
  );
}

function activeConditionOf(queue: ClusterQueue | undefined, view: View): ReturnType<typeof conditionOf> {
  return conditionOf(view.item("ClusterQueue", queue?.name), "Active");
}

/**
 * Kueue's message, unless it is about a queue that has come up since. Kueue writes no new one to a job that it parks
 * with a like job, nor to one behind the head of a StrictFIFO queue.
 */
function currentMessageOn(job: QueuedJob, { clusterQueue }: Placement, view: View): KueueMessage | undefined {
  const message = kueueMessageOn(job);
  const isOutdated = message?.isQueueDown && activeConditionOf(clusterQueue, view)?.status === "True";
  return isOutdated ? undefined : message;
}

function refusedByQueue(job: QueuedJob, message: KueueMessage, queue: ClusterQueue | undefined, view: View): Answer {
  const active = activeConditionOf(queue, view);
  const queueSays = active?.status === "False" ? quoted("Its ClusterQueue", active.message, job) : "";
  const kueueSays = quoted("Kueue", message.text, job);
  return waitsForEver(`Kueue does not admit it.${kueueSays}${queueSays}`, "Correct what the message names.");
}

/** Whether all flavors of some resource group refuse the job. Where the queue is not known, Kueue's word is taken for it. */
function isRefusedByAllFlavors({ refusingFlavors }: KueueMessage, queue: ClusterQueue | undefined): boolean {
  if (refusingFlavors.length === 0) return false;

  const groups = ifKnown(() => queue?.resourceGroups) ?? [];
  if (groups.length === 0) return true;
  return groups.some(({ flavors }) => flavors.every(({ name }) => refusingFlavors.includes(name)));
}

function byMessage(job: QueuedJob, message: KueueMessage, placement: Placement, view: View): Answer {
  const { clusterQueue, flavors } = placement;
  if (message.isPreempting) {
    return waitsItsTurn("Kueue is preempting other jobs to make room for it.", "Wait for their pods to end.");
  }
  if (message.isRefusedByQueue) return refusedByQueue(job, message, clusterQueue, view);

  // The message may name only flavors that refuse the job, although an earlier one takes it when that is idle.
  const hasUnnamedFlavor = flavors.length > 0 && message.refusingFlavors.length > 0;
  if (message.shortages.length > 0 || hasUnnamedFlavor) return waitsForQuotaOf(clusterQueue, message.shortages);

  const kueueSays = quoted("Kueue", message.text, job);
  return isRefusedByAllFlavors(message, clusterQueue)
    ? waitsForEver(`No flavor takes the job.${kueueSays}`, "Change what the job asks for, or the queue's quota.")
    : mayStart(`Kueue has not admitted it.${kueueSays}`);
}

/** For a job that has its quota. */
function forAdmissionChecks(job: QueuedJob, placement: Placement, view: View): Answer {
  if (placement.cause?.type === "provisioning-request") return asExplained(job, placement, view);

  const check = job.workload.status?.admissionChecks?.find(({ state }) => state !== "Ready");
  if (!check) return mayStart("It has its quota, and Kueue has yet to admit it.");

  const { what } = tell({ type: "admission-check", check: check.name });
  return mayStart(
    `It has its quota, and waits for an admission check. ${what}${quoted("That", check.message, job)}`,
    "If that takes long, see whether that controller runs.",
  );
}

/**
 * Whether Kueue says that the job waits for quota of a flavor which, by the scheduler, could never take it. Where the
 * requests and the quota are both known, such a message is from before an edit, or about another pod set.
 */
function contradicts({ shortages }: KueueMessage, { attempts, verdict }: Placement, isQuotaKnown: boolean): boolean {
  const denies = ({ flavor, cause }: Attempt, short: ToldShortage): boolean => {
    if (flavor !== short.flavor || !cause) return false;
    if (cause.type !== "quota") return FLAVOR_MISMATCHES.includes(cause.type);
    return !isQuotaKnown && cause.resource === short.resource;
  };
  return verdict === "never-admitted" && shortages.some((short) => attempts.some((attempt) => denies(attempt, short)));
}

/** Whether the scheduler is sure that the job never runs, and Kueue has no earlier reason to give. */
function isExplained(placement: Placement, message: KueueMessage | undefined, view: View): boolean {
  // Cohorts that were not read may lend more, unless Kueue says that they do not.
  const areLendersKnown = view.has("Cohort") || message?.shortages.length === 0;
  if (!barOf(placement, areLendersKnown)) return false;
  return placement.verdict === "never-admitted" || !message?.isRefusedByQueue;
}

function whileBlockedBy(blockers: LiveJob[]): Answer {
  return mayStart(
    `Under blockAdmission, Kueue admits no job until the pods of ${someOf(blockers.map(namespacedName))} are ready, or it evicts them for being late.`,
    "Wait, or have that corrected or deleted.",
  );
}

function evictionQuote(job: QueuedJob): string {
  if (!isTrue(job.workload, "Evicted")) return "";
  return quoted("Kueue", conditionOf(job.workload, "Evicted")?.message, job);
}

/** Whether the message leaves room for quota as the cause. */
function mayBeAboutQuota({ isPreempting, isRefusedByQueue, shortages, refusingFlavors }: KueueMessage): boolean {
  return !isPreempting && !isRefusedByQueue && shortages.length + refusingFlavors.length > 0;
}

/** For a job that has no quota. `placement` is its own under that manager. */
function answerUnder(manager: Manager, placement: Placement, job: QueuedJob, view: View): Answer {
  const message = currentMessageOn(job, placement, view);
  if (isExplained(placement, message, view)) return asExplained(job, placement, view);

  const requeue = requeueMinuteOf(job, view);
  if (requeue) {
    const reason = `It was evicted, and Kueue tries it again at ${formatTime(requeue)}.${evictionQuote(job)}`;
    return waitsItsTurn(reason, "Wait.");
  }
  if (placement.cause?.type === "admission-gate") {
    const { what, wayOut } = tell(placement.cause);
    return mayStart(what, wayOut);
  }

  const isModelled = !placement.underEach && placement.verdict !== "never-admitted";
  const forQuota = isModelled && (!message || mayBeAboutQuota(message)) ? whyNoQuota(job, manager, view) : undefined;
  if (forQuota && forQuota.forever !== false) return forQuota;

  const head = blockingHeadOf(job, placement.clusterQueue, view.placer, view);
  if (head) return behindHead(head, manager, view);
  if (forQuota) return forQuota;

  const blockers = message?.isRefusedByQueue ? [] : jobsBlockingAdmission(view.snapshot, view);
  if (blockers.length > 0) return whileBlockedBy(blockers);
  if (
    !message &&
    placement.verdict !== "never-admitted" &&
    mayWaitBehindUnlisted(placement.clusterQueue, view.index(Contenders.of))
  ) {
    return mayStart(
      "Its ClusterQueue is StrictFIFO, so it admits jobs strictly in order, and it has waiting jobs that were not read.",
      "If it waits long, ask someone who can see all namespaces which job is first.",
    );
  }
  if (message) return byMessage(job, message, placement, view);

  // Kueue has said nothing, and lenders that were not read may yet let the job in.
  if (placement.verdict === "never-admitted") return { ...asExplained(job, placement, view), forever: null };
  return mayStart("Kueue has not tried it yet.", "If that lasts more than a minute, see whether Kueue runs.");
}

/** The job's placement under each manager that makes a difference to it. */
function underManagers(placement: Placement, { managers }: Snapshot): { manager: Manager; placement: Placement }[] {
  if (placement.cause?.type !== "release-decides") return [{ manager: managers.at(-1)!, placement }];
  return placement.underEach!.map((one, i) => ({ manager: managers[i], placement: one }));
}

export function whyUnadmitted(job: QueuedJob, view: View): Answer {
  if (isDeactivated(job)) {
    const { what, wayOut } = tell({ type: "deactivated" });
    return waitsForEver(`${what}${evictionQuote(job)}`, wayOut);
  }

  const placement = placementOf(job, view);
  if (hasQuotaReservation(job)) return forAdmissionChecks(job, placement, view);

  // What Kueue says rules out a release, or the scheduler's whole answer.
  const message = kueueMessageOn(job);
  const isQuotaKnown = view.has("Cohort") && job.workload.status?.resourceRequests !== undefined;
  const possible = underManagers(placement, view.snapshot).filter(
    (one) => !message || !contradicts(message, one.placement, isQuotaKnown),
  );
  if (possible.length === 0) return byMessage(job, message!, placement, view);

  const answers = possible.map((one) => answerUnder(one.manager, one.placement, job, view));
  if (answers.every(({ forever }) => forever === answers[0].forever)) return answers.at(-1)!;

  const { what, wayOut } = tell(placement.cause!);
  return mayStart(what, wayOut);
}
