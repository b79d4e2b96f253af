/** Gives each pod set a flavor in each group that it asks of (kubernetes-sigs/kueue: pkg/scheduler/scheduler.go, `getInitialAssignments`). */
import type { Amounts } from "../../clouds/machine";
import { canonical, groupBy, mapValues, remembered } from "../../core/data";
import { unitOf } from "../../kinds/kueue/amounts";
import type { ClusterQueue, ResourceGroup } from "../../model/queues";
import type { FlavorResource } from "../../model/quota";
import { ONE } from "../../units/quantity";
import { isStop, type QueueCause, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import type { PodSet } from "../job";
import { victimsOf } from "../preemption/victims";
import type { Admission } from "./cache";
import { covers } from "./counting";
import { chooseFlavor, type Attempt } from "./flavors";
import type { Applicant } from "./grade";
import { topologyShortage } from "./topology";

/** By pod set and group, the position of the flavor at which Kueue starts. */
export type Starts = Record<string, number>;

export interface Assignment {
  /** With the counts that are admitted. */
  podSets: PodSet[];
  attempts: Attempt[];
  refusal?: QueueCause;
}

/** One try at all pod sets. */
export interface Nomination extends Assignment {
  /** Where the following try starts: after the flavors that this one got to. */
  next: Starts;
  charges: Map<FlavorResource, bigint>;
  /** Those of the charges of which too little is unused. */
  short: FlavorResource[];
  /** Whether Kueue sees that it has to preempt. Under `PreemptionOverBorrowing`, a resource that borrows can hide one that is short. */
  mustPreempt: boolean;
  /** The jobs that have to go first. Empty too if there are not enough that may. */
  victims: Admission[];
  /** That of the highest cohort from which it borrows, or 0. */
  height: number;
}

/** Before any pod set has a flavor. */
export function emptyNomination(podSets: PodSet[]): Nomination {
  return { podSets, attempts: [], next: {}, charges: new Map(), short: [], mustPreempt: false, victims: [], height: 0 };
}

/** Whether the job gets its quota, now or once its victims have gone. */
export function isViable({ refusal, mustPreempt, victims }: Nomination): boolean {
  return !refusal && (!mustPreempt || victims.length > 0);
}

/** Kueue rounds each pod's request up to its unit, and charges `pods` only where they are covered. */
function totalRequests({ requests, count }: PodSet, queue: ClusterQueue): Amounts {
  const pods: Amounts = covers(queue, "pods") ? { pods: ONE } : {};
  return mapValues({ ...requests, ...pods }, (each, resource) => {
    const unit = unitOf(resource);
    const units = (each + unit - 1n) / unit;
    return units * unit * BigInt(count);
  });
}

/** What a pod set asks of one queue. */
interface Asks {
  /** A resource of which the queue has no quota. */
  uncovered?: string;
  /** For each resource group of which it asks something. `key` is the group's among the `Starts`. */
  ofGroups: { key: string; group: ResourceGroup; asked: Amounts }[];
}

/** A job that waits is tried many times. */
const asksByGroups = new WeakMap<ResourceGroup[], WeakMap<PodSet, Asks>>();

function findAsks(pods: PodSet, queue: ClusterQueue): Asks {
  const total = Object.entries(totalRequests(pods, queue));
  const ofGroups = queue.resourceGroups.flatMap((group, i) => {
    const asked = total.filter(([resource]) => group.coveredResources.includes(resource));
    return asked.length > 0 ? { key: `${pods.name} ${i}`, group, asked: Object.fromEntries(asked) } : [];
  });
  return { uncovered: total.find(([resource, asked]) => asked > 0n && !covers(queue, resource))?.[0], ofGroups };
}

function asksIn(queue: ClusterQueue, pods: PodSet): Asks {
  // Reading the groups each time keeps an answer as secret or as unknown as they are.
  const known = remembered(asksByGroups, queue.resourceGroups, () => new WeakMap<PodSet, Asks>());
  return remembered(known, pods, () => findAsks(pods, queue));
}

export function flavorsTaken(attempts: Attempt[], { name }: PodSet): Attempt[] {
  return attempts.filter(({ podSet, cause }) => podSet === name && !cause);
}

/** Adds one pod set to the try, or says why it gets no flavor. */
function addPodSet(
  result: Nomination,
  pods: PodSet,
  starts: Starts,
  applicant: Applicant,
  inquiry: Inquiry,
): QueueCause | Stop | undefined {
  const { workload, queue, cache } = applicant;
  const { uncovered, ofGroups } = asksIn(queue, pods);
  if (uncovered !== undefined) return { type: "uncovered", resource: uncovered };

  const next: Starts = {};
  for (const { key, group, asked } of ofGroups) {
    const first = starts[key] ?? 0;
    const request = { workload, queue, cache, pods, asked, group, assigned: result.charges };
    const choice = chooseFlavor(request, first, inquiry);
    if (isStop(choice)) return choice;
    const { attempts, fit } = choice;
    result.attempts.push(...attempts);
    if (!fit) return { type: "no-flavor", podSet: pods.name };

    for (const [of, amount] of fit.charges) result.charges.set(of, amount);
    result.short.push(...fit.shortages.map(({ of }) => of));
    result.mustPreempt ||= fit.grade.mode !== "fit";
    result.height = Math.max(result.height, fit.height);

    const firstUntried = first + attempts.length;
    if (firstUntried < group.flavors.length) next[key] = firstUntried;
  }

  Object.assign(result.next, next);
  return undefined;
}

function tryOnce(podSets: PodSet[], starts: Starts, applicant: Applicant, inquiry: Inquiry): Nomination | Stop {
  const result = emptyNomination(podSets);
  for (const pods of podSets) {
    const refusal = addPodSet(result, pods, starts, applicant, inquiry);
    if (isStop(refusal)) return refusal;
    if (refusal) return Object.assign(result, { refusal });
  }

  // Kueue looks at the nodes of a topology only once it has chosen.
  for (const [i, pods] of podSets.entries()) {
    for (const attempt of flavorsTaken(result.attempts, pods)) {
      const flavor = inquiry.snapshot.flavor(attempt.flavor)!;
      if (!flavor.hasTopology) continue;

      const isOnFlavor = (other: PodSet): boolean =>
        flavorsTaken(result.attempts, other).some((taken) => taken.flavor === flavor.name);
      const before = [...(applicant.podsOn?.(flavor.name) ?? []), ...podSets.slice(0, i).filter(isOnFlavor)];
      const shortage = topologyShortage(pods, before, flavor, inquiry);
      if (isStop(shortage)) return shortage;
      attempt.cause = shortage;
      if (shortage) return { ...result, refusal: { type: "no-flavor", podSet: pods.name } };
    }
  }

  const { workload, queue, cache } = applicant;
  const { charges, short, mustPreempt } = result;
  if (mustPreempt) result.victims = victimsOf({ workload, queue, cache, charges, short });
  return result;
}

/**
 * A job that takes fewer pods gets as many as fit, found by halving (flavorassigner/podset_reducer.go). The counts are
 * tried in Kueue's order, since fewer pods can lead to another flavor. If none fits, this is the try with the fewest.
 */
function tryFewer(podSets: PodSet[], tryWith: (podSets: PodSet[]) => Nomination | Stop): Nomination | Stop | undefined {
  const elastic = podSets.find(({ minCount, count }) => minCount !== undefined && minCount < count);
  if (!elastic) return undefined;

  const { count, minCount = 1 } = elastic;
  const mostDropped = count - minCount;
  const tryWithout = (dropped: number): Nomination | Stop =>
    tryWith(podSets.map((pods) => (pods === elastic ? { ...pods, count: count - dropped } : pods)));

  let low = 0;
  let high = mostDropped + 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const result = tryWithout(middle);
    if (isStop(result)) return result;
    if (!isViable(result)) low = middle + 1;
    else high = middle;
  }
  return tryWithout(Math.min(low, mostDropped));
}

/** What one cycle makes of the job: all its pods if they are viable, and else as many as are. */
export function nominate(podSets: PodSet[], starts: Starts, applicant: Applicant, inquiry: Inquiry): Nomination | Stop {
  const tryWith = (some: PodSet[]): Nomination | Stop => tryOnce(some, starts, applicant, inquiry);
  const whole = tryWith(podSets);
  if (isStop(whole) || isViable(whole)) return whole;

  const fewer = tryFewer(podSets, tryWith);
  if (!fewer) return whole;
  if (isStop(fewer) || isViable(fewer)) return fewer;

  // What stops the fewest pods tells best what the job lacks.
  return { ...whole, attempts: fewer.attempts, refusal: whole.refusal && (fewer.refusal ?? whole.refusal) };
}

/** For each pod set and flavor, the attempt that takes the flavor, or else the first. */
export function distinctAttempts(attempts: Attempt[]): Attempt[] {
  const alike = groupBy(attempts, ({ podSet, flavor }) => `${podSet} ${flavor}`);
  return [...alike.values()].map((same) => same.find(({ cause }) => !cause) ?? same[0]);
}

/** Of several tries, only the last takes any flavor, and only if it succeeded. */
function mergedAttempts(tries: Nomination[]): Attempt[] {
  const passedOver = (one: Attempt): Attempt => ({
    ...one,
    cause: one.cause ?? { type: one.shortages ? "in-use" : "other-pods" },
  });
  const attemptsOf = (one: Nomination): Attempt[] => (isViable(one) ? one.attempts : one.attempts.map(passedOver));
  return distinctAttempts(tries.flatMap(attemptsOf));
}

/**
 * A job that fails with flavors left untried is tried again from there (pkg/workload/workload.go, `PendingFlavors`).
 * This is the try that is viable, or else the first, with the attempts of all.
 */
export function assignBeside(podSets: PodSet[], applicant: Applicant, inquiry: Inquiry): Nomination | Stop {
  const tries: Nomination[] = [];
  const tried = new Set<string>();
  let starts: Starts = {};

  while (!tried.has(canonical(starts))) {
    tried.add(canonical(starts));
    const result = nominate(podSets, starts, applicant, inquiry);
    if (isStop(result)) return result;

    tries.push(result);
    if (isViable(result)) return { ...result, attempts: mergedAttempts(tries) };
    starts = result.next;
  }
  return { ...tries[0], attempts: mergedAttempts(tries) };
}
