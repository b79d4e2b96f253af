/** The flavor that one pod set gets in one resource group (kubernetes-sigs/kueue: pkg/scheduler/flavorassigner/flavorassigner.go). */
import type { Amounts } from "../../clouds/machine";
import { acceleratorsFirst } from "../../clouds/wording";
import { remembered } from "../../core/data";
import { RESOURCE_FLAVOR } from "../../kinds/kueue/resource-flavor";
import type { Flavor } from "../../model/flavor";
import type { ClusterQueue, QuotaHolder } from "../../model/queues";
import { FlavorResource } from "../../model/quota";
import type { Snapshot } from "../../model/snapshot";
import type { Charges } from "../../model/usage";
import { inDoubt, isStop, type FlavorCause, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import { OWN_QUOTA, endsSearch, gradeOf, isBetter, mayPreemptFor, type Applicant, type Grade } from "./grade";
import { mismatchWith, type PodsInGroup } from "./mismatch";

/** A resource of which other jobs use too much. */
export interface Shortage {
  of: FlavorResource;
  /** How much more would have to be unused. */
  more: bigint;
}

/** One flavor that Kueue tries for one pod set. */
export interface Attempt {
  podSet: string;
  flavor: string;
  /** Absent for a flavor that it takes. */
  cause?: FlavorCause;
  /** The resources of which the job needs more than the queue's own quota. */
  borrowed?: string[];
  /** Accelerators first. An idle cluster has none. */
  shortages?: Shortage[];
}

/** What one pod set asks of one resource group. */
export interface FlavorRequest extends PodsInGroup, Applicant {
  /** Of all its pods together. */
  asked: Amounts;
  /** What the job's earlier pod sets have got. */
  assigned: Charges;
}

/** A flavor that will do, now or after a preemption. */
export interface Fit {
  /** That of its worst resource. */
  grade: Grade;
  /** The greatest of any resource. */
  height: number;
  /** What the job has of the flavor once it gets this request too. */
  charges: Charges;
  borrowed: string[];
  shortages: Shortage[];
}

/** A flavor that will not do. */
type Misfit = Pick<Attempt, "cause" | "shortages">;

/** For `Snapshot.index`. */
function firstUnplaced({ holders }: Snapshot): QuotaHolder | undefined {
  return holders.find(({ isPlaced }) => !isPlaced);
}

/** Why the queue can never have so much, even while all others are idle. */
function excessOf(
  of: FlavorResource,
  asked: bigint,
  queue: ClusterQueue,
  inquiry: Inquiry,
): FlavorCause | Stop | undefined {
  const { flavor, resource } = of;
  const own = queue.quotaOf(flavor, resource);
  if (!own) return inDoubt({ type: "hidden", object: queue.doc.label });
  if (asked <= own.nominal) return undefined;

  // Any holder that is not placed may be in the queue's cohort.
  const unplaced = queue.parentName === undefined ? undefined : queue.snapshot.index(firstUnplaced);
  if (unplaced) return inDoubt({ type: "hidden", object: unplaced.doc!.label });

  const most = of.potentialAvailable(queue);
  if (asked <= most) return undefined;

  const root = queue.ancestors.at(-1);
  const isAboveLimit = own.borrowingLimit !== undefined && asked > own.nominal + own.borrowingLimit;
  if (root && !isAboveLimit) {
    // A flavor's quota is written where the flavor is, so without it the lenders are missing too.
    if (!queue.snapshot.flavor(flavor)?.doc) return inquiry.missing(RESOURCE_FLAVOR.name, flavor);
    if (!root.doc?.pool) inquiry.note({ type: "other-lenders", cohort: root.name });
  }
  return { type: "quota", resource, asked, most };
}

/** A job that waits asks the same many times. */
const chargesByRequest = new WeakMap<Amounts, Map<Flavor, Charges>>();

/** A lack of accelerators says most, so those come first. */
function ownChargesOn({ name }: Flavor, { asked, queue }: FlavorRequest): Charges {
  const amounts = acceleratorsFirst(Object.entries(asked), ([resource]) => resource);
  return new Map(amounts.map(([resource, amount]) => [FlavorResource.of(queue.snapshot, name, resource), amount]));
}

/** With what the job's earlier pod sets have of the same. */
function chargesOn(flavor: Flavor, request: FlavorRequest): Charges {
  const { asked, assigned } = request;
  const byFlavor = remembered(chargesByRequest, asked, () => new Map<Flavor, Charges>());
  const own = remembered(byFlavor, flavor, () => ownChargesOn(flavor, request));
  if (assigned.size === 0) return own;
  return new Map([...own].map(([of, amount]) => [of, amount + (assigned.get(of) ?? 0n)]));
}

/** For charges that the queue can have. */
function fitOf(charges: Charges, applicant: Applicant): Fit | Misfit {
  const { queue, cache } = applicant;

  // On an idle cluster a queue's own quota is there, whatever is unknown of the other queues.
  const isContested = ([of, amount]: [FlavorResource, bigint]): boolean =>
    amount > queue.quotaOf(of.flavor, of.resource)!.nominal;
  const contested = cache.usage.isIdle ? [...charges].filter(isContested) : charges;

  const shortages: Shortage[] = [];
  for (const [of, amount] of contested) {
    const more = amount - cache.usage.available(queue, of);
    if (more > 0n) shortages.push({ of, more });
  }
  const mayPreempt = shortages.every(({ of }) => mayPreemptFor(of, charges.get(of)!, applicant));
  if (!mayPreempt) return { cause: { type: "in-use" }, shortages };

  const fit: Fit = { grade: OWN_QUOTA, height: 0, charges, borrowed: [], shortages };
  for (const [of, amount] of contested) {
    const grade = gradeOf(of, amount, applicant);
    if (isBetter(fit.grade, grade, applicant)) fit.grade = grade;
    if (grade.height > 0) fit.borrowed.push(of.resource);
    fit.height = Math.max(fit.height, grade.height);
  }
  return fit;
}

function tryFlavor(flavor: Flavor, request: FlavorRequest, inquiry: Inquiry): Fit | Misfit | Stop {
  const asMisfit = (cause: FlavorCause | Stop): Misfit | Stop => (isStop(cause) ? cause : { cause });
  const mismatch = mismatchWith(flavor, request, inquiry);
  if (mismatch) return asMisfit(mismatch);

  const charges = chargesOn(flavor, request);
  for (const [of, amount] of charges) {
    const excess = excessOf(of, amount, request.queue, inquiry);
    if (excess) return asMisfit(excess);
  }
  return flavor.doc ? fitOf(charges, request) : inquiry.missing(RESOURCE_FLAVOR.name, flavor.name);
}

export interface FlavorChoice {
  attempts: Attempt[];
  /** Absent if no flavor will do. */
  fit?: Fit;
}

/** Tries the flavors from position `first`. It takes the one that ends the search, or else the first of the best (`findFlavorForPodSets`). */
export function chooseFlavor(request: FlavorRequest, first: number, inquiry: Inquiry): FlavorChoice | Stop {
  const attempts: Attempt[] = [];
  let best: { attempt: Attempt; fit: Fit } | undefined;

  for (const flavor of request.group.flavors.slice(first)) {
    const fit = tryFlavor(flavor, request, inquiry);
    if (isStop(fit)) return fit;

    const attempt: Attempt = { podSet: request.pods.name, flavor: flavor.name };
    attempts.push(attempt);
    if (fit.shortages?.length) attempt.shortages = fit.shortages;
    if (!("grade" in fit)) {
      attempt.cause = fit.cause;
      continue;
    }

    attempt.cause = { type: attempt.shortages ? "in-use" : "would-borrow" };
    const isLast = endsSearch(fit.grade, request.queue);
    if (isLast || !best || isBetter(fit.grade, best.fit.grade, request)) best = { attempt, fit };
    if (isLast) break;
  }

  if (best) Object.assign(best.attempt, { cause: undefined, borrowed: best.fit.borrowed });
  return { attempts, fit: best?.fit };
}
