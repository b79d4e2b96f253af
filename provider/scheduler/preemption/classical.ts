/** Whom a job preempts while fair sharing is off (kubernetes-sigs/kueue: pkg/scheduler/preemption/classical). */
import { ClusterQueue, type QuotaHolder } from "../../model/queues";
import type { Charges } from "../../model/usage";
import type { Admission } from "../kueue/cache";
import { Removal, candidatesIn, compareCandidates, isOverQuota, type Preemptor } from "./candidates";

/** The groups of candidates, in the order in which they go. */
const GROUPS = ["owed", "other", "own"] as const;

interface Candidate {
  admission: Admission;
  /** `owed`: it is outside a branch whose own quota holds the preemptor. `own`: it is in the preemptor's queue. */
  group: (typeof GROUPS)[number];
  /** Its queue, and the cohorts above that which the preemptor is not in. */
  branch: QuotaHolder[];
}

/** The candidates below a holder that is over its quota, as far as each holder on the way down is too. */
function candidatesBelow(above: QuotaHolder[], group: Candidate["group"], preemptor: Preemptor): Candidate[] {
  const holder = above[0];
  if (holder instanceof ClusterQueue) {
    return candidatesIn(holder, preemptor).map((admission) => ({ admission, group, branch: above }));
  }
  const borrowers = preemptor.cache.usage.borrowersFrom(holder, preemptor.short);
  return borrowers.flatMap((child) => candidatesBelow([child, ...above], group, preemptor));
}

function hasUsedItsQuota({ queue, short, cache }: Preemptor): boolean {
  return short.some((of) => cache.usage.of(queue, of) >= of.nodeOf(queue).subtreeQuota);
}

function wouldBorrow({ queue, charges, cache }: Preemptor): boolean {
  for (const [of, amount] of charges) if (cache.usage.isBorrowing(queue, of, amount)) return true;
  return false;
}

/** Whether a pass could succeed with a candidate of the group `other`. On a busy cluster few can, which saves listing those. */
function mayTakeOthers(own: Admission[], preemptor: Preemptor): boolean {
  if (preemptor.queue.borrowWithinCohort !== "Never") return true;
  return !hasUsedItsQuota(preemptor) && !preemptor.cache.without(own, () => wouldBorrow(preemptor));
}

/** Walks up the tree, and takes the candidates of each branch that joins (`collectCandidatesForHierarchicalReclaim`). */
function outsiders(ownCandidates: Admission[], preemptor: Preemptor): Candidate[] {
  const { queue, cache } = preemptor;
  if (queue.reclaimWithinCohort === "Never" || !cache.usage.isAnyBorrowed(preemptor.short)) return [];

  const found: Candidate[] = [];
  let charges: Charges = preemptor.charges;
  let isOwed = false;
  for (let own: QuotaHolder = queue; own.lender; own = own.lender) {
    const asked = [...charges];
    isOwed ||= asked.every(([of, amount]) => !cache.usage.isBorrowing(own, of, amount));
    charges = new Map(asked.map(([of, amount]) => [of, cache.usage.passedUp(own, of, amount)]));

    if (!isOwed && !mayTakeOthers(ownCandidates, preemptor)) continue;

    const siblings = cache.usage.borrowersFrom(own.lender, preemptor.short).filter((child) => child !== own);
    const group = isOwed ? "owed" : "other";
    for (const sibling of siblings) {
      for (const candidate of candidatesBelow([sibling], group, preemptor)) found.push(candidate);
    }
  }
  return found;
}

function inOrder(preemptor: Preemptor): Candidate[] {
  const own = candidatesIn(preemptor.queue, preemptor);
  const all = [
    ...outsiders(own, preemptor),
    ...own.map((admission): Candidate => ({ admission, group: "own", branch: [] })),
  ];
  return all.sort(
    (a, b) =>
      Number(b.admission.isEvicted) - Number(a.admission.isEvicted) ||
      GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) ||
      compareCandidates(a.admission, b.admission, preemptor),
  );
}

/** Whether the candidate may go for a job that then borrows. */
function yieldsToBorrower({ admission, group }: Candidate, { queue, workload }: Preemptor): boolean {
  if (group !== "other") return true;
  const { priority } = admission.workload;
  return queue.borrowWithinCohort !== "Never" && priority < workload.priority && priority <= queue.maxPriorityThreshold;
}

/** For each pass over the candidates, whether the job may end up borrowing. */
function passesOver(candidates: Candidate[], preemptor: Preemptor): boolean[] {
  if (candidates.every(({ group }) => group === "own")) return [true];
  if (preemptor.queue.borrowWithinCohort !== "Never") return [true, false];
  if (hasUsedItsQuota(preemptor)) return [true];
  return candidates.some(({ group }) => group === "owed") ? [true, false] : [false, true];
}

function victimsOfPass(candidates: Candidate[], mayBorrow: boolean, preemptor: Preemptor): Admission[] {
  const { queue, charges, cache } = preemptor;
  const removal = new Removal(cache, () => cache.usage.fits(queue, charges) && (mayBorrow || !wouldBorrow(preemptor)));

  for (const candidate of candidates) {
    if (mayBorrow && !yieldsToBorrower(candidate, preemptor)) continue;
    const isStillOverQuota = candidate.branch.every((holder) => isOverQuota(holder, preemptor));
    if (isStillOverQuota && removal.take(candidate.admission)) return removal.victims();
  }
  removal.giveUp();
  return [];
}

/** Empty if the job would not fit without them either (preemption.go, `classicalPreemptions`). */
export function classicalVictims(preemptor: Preemptor): Admission[] {
  const candidates = inOrder(preemptor);
  for (const mayBorrow of passesOver(candidates, preemptor)) {
    const victims = victimsOfPass(candidates, mayBorrow, preemptor);
    if (victims.length > 0) return victims;
  }
  return [];
}
