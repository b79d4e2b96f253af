/** The jobs that a replay never ran to their end, with the cause, and what it took for granted. */
import { someOf } from "../../clouds/wording";
import { groupBy, remembered, unique } from "../../core/data";
import { namespacedName } from "../../kinds/identity";
import { NAME_RELEASE, unreadSettingsText } from "../../model/install/assumptions";
import type { Placement } from "../../scheduler/place";
import { placementReason, waysOut } from "../../scheduler/words/story";
import { tell } from "../../scheduler/words/tell";
import { formatDuration } from "../../units/duration";
import { lacksReservedPrice } from "./node-group";
import { MOST_PARKED_ALONE, type Replayed, type ReplayedJob } from "./replay";
import type { ReplaySetup } from "./setup";

export interface Unfinished {
  reason: string;
  /** Each as `namespace/name`. */
  jobs: string[];
}

const LEFT_OUT =
  "A replay leaves out that people submit a job when their last one ends, failures and checkpoints, partial admission, " +
  "admission checks, the timeout of waitForPodsReady, the repacking, drift and expiry of nodes, zones, " +
  "spot prices and interruptions, and machines that the cloud has run out of.";

function refusalText(placement: Placement): string {
  return [placementReason(placement), ...waysOut(placement, undefined)].join(" ");
}

function whyUnfinished({ lacksNodes, isLooping, route }: ReplayedJob, refusals: Map<Placement, string>): string {
  if (lacksNodes === "limits") {
    return "The job gets quota, and then waits for nodes for ever, since its NodePools are at their limits. Raise those, or lower the quota.";
  }
  if (lacksNodes) {
    const { what, wayOut } = tell(lacksNodes.cause);
    return `The job gets quota and no nodes. ${what} ${wayOut ?? ""}`.trim();
  }
  if (isLooping) return "Kueue preempts the job and admits it again for ever.";

  const { placement } = route;
  if (placement.flavors.length === 0 && placement.cause)
    return remembered(refusals, placement, () => refusalText(placement));
  return "The job waits behind one that never starts or never ends.";
}

/** The largest group first. */
export function unfinishedIn({ entries }: Replayed): Unfinished[] {
  const refusals = new Map<Placement, string>();
  const unfinished = entries.filter(({ wait }) => wait === undefined);
  const groups = [...groupBy(unfinished, (entry) => whyUnfinished(entry, refusals))];
  return groups
    .map(([reason, same]) => ({ reason, jobs: same.map(({ job }) => namespacedName(job)) }))
    .sort((a, b) => b.jobs.length - a.jobs.length);
}

/** The jobs that were preempted again and again, until another job arrived or ended or else for ever. */
export function loopingIn({ entries }: Replayed): string[] {
  return entries.filter(({ isLooping }) => isLooping).map(({ job }) => namespacedName(job));
}

function notesOnKueue({ manager, snapshot, history }: ReplaySetup): string[] {
  const { release, isReleaseStated, unread, unfollowedGates, settings } = manager;
  const gates = [...unfollowedGates.ofAnyJob, ...unfollowedGates.ofBusyQueues];
  const isOfTwo = snapshot.managers.length > 1;

  const notes: string[] = [];
  if (!isReleaseStated || isOfTwo) notes.push(`Kueue's release is taken to be ${release}. ${NAME_RELEASE}`);
  if (unread) notes.push(`${unreadSettingsText(unread)} The replay has Kueue's stock settings.`);
  if (gates.length > 0) notes.push(`The replay does not follow the feature gates ${someOf(gates)}.`);
  if (settings.hasAdmissionFairSharing) notes.push("The replay does not follow admission fair sharing.");
  if (!release.has("likeJobsParked") && history.jobs.length > MOST_PARKED_ALONE) {
    notes.push(
      `While over ${MOST_PARKED_ALONE} jobs wait in a queue, like jobs are refused together, as from Kueue 0.18.`,
    );
  }
  return notes;
}

function notesOnNodes({ snapshot, hostings, history, startDelay }: ReplaySetup): string[] {
  const withoutNodes = snapshot.flavors.filter(({ nodePools }) => nodePools.length === 0).map(({ name }) => name);
  const doubts = hostings.all.flatMap(({ stop }) => (stop?.verdict === "unknown" ? tell(stop.cause).what : []));
  const unpriced = snapshot.nodePools.filter((pool) => lacksReservedPrice(pool, snapshot)).map(({ name }) => name);
  const hasSchedules = snapshot.nodePools.some(({ budgets }) => budgets.some(({ schedule }) => schedule));

  const notes = unique(doubts).map((doubt) => `Some jobs start with no nodes and no cost. ${doubt}`);
  if (withoutNodes.length > 0) {
    notes.push(
      `The files have no NodePool for ${someOf(withoutNodes)}, so jobs start there with no delay and no cost.`,
    );
  }
  if (unpriced.length > 0) {
    notes.push(`The reservation of ${someOf(unpriced)} has no hourlyPrice, so the cost of all nodes is not known.`);
  }
  if (snapshot.nodePools.length > 0) {
    notes.push(`A new node takes ${formatDuration(startDelay)} to run pods, which --start-delay sets.`);
  }
  if (hasSchedules && history.clock === "seconds") {
    notes.push("For the schedules of budgets, the history's seconds count from 1970-01-01 00:00 UTC, a Thursday.");
  }
  return notes;
}

function notesOnPrices({ bills }: Replayed): string[] {
  const types = unique(bills.flatMap(({ unpricedTypes }) => unpricedTypes));
  if (types.length === 0) return [];
  return [`Some costs are not known, since ${someOf(types)} ran with no price. Give an hourlyPrice in instanceTypes.`];
}

export function assumptionsOf(setup: ReplaySetup, replayed: Replayed): string[] {
  const admitted = setup.allRoutes.filter(({ demand, placement }) => demand && placement.verdict === "unknown");
  const doubts = unique(admitted.map(({ placement }) => tell(placement.cause!).what));
  const ofDoubts = doubts.map((doubt) => `The replay passes over this doubt about some jobs. ${doubt}`);
  return [
    ...setup.history.notes,
    ...notesOnKueue(setup),
    ...ofDoubts,
    ...notesOnNodes(setup),
    ...notesOnPrices(replayed),
    LEFT_OUT,
  ];
}
