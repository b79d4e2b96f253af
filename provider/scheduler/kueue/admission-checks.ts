/** What a queue's admission checks do to a job (kubernetes-sigs/kueue: pkg/cache/scheduler/clusterqueue.go, `updateQueueStatus`). */
import { isDeepStrictEqual } from "node:util";
import { ADMISSION_CHECK, MULTI_KUEUE, PROVISIONING_REQUEST } from "../../kinds/kueue/admission-checks";
import type { Flavor } from "../../model/flavor";
import type { AdmissionCheck, ClusterQueue } from "../../model/queues";
import { inDoubt, neverAdmitted, type MultiKueueCause, type Stop } from "../causes";
import type { Inquiry } from "../inquiry";
import type { PodSet } from "../job";

/** A check that Kueue does not take as the queue lists it. */
export interface MisusedCheck {
  check: AdmissionCheck;
  cause: MultiKueueCause;
}

function checksOf(controller: string, queue: ClusterQueue): AdmissionCheck[] {
  return queue.admissionChecks.filter(({ controllerName }) => controllerName === controller);
}

function isOnAllFlavors({ onFlavors }: AdmissionCheck, queue: ClusterQueue): boolean {
  if (onFlavors.length === 0) return true;

  const listed = queue.flavors.map(({ name }) => name);
  return isDeepStrictEqual(new Set(onFlavors), new Set(listed));
}

/** Every release takes one MultiKueue check, for all flavors, with no ProvisioningRequest check (`updateWithAdmissionChecks`). */
export function misusedMultiKueue(queue: ClusterQueue): MisusedCheck | undefined {
  const checks = checksOf(MULTI_KUEUE, queue);
  if (checks.length === 0) return undefined;

  const [first] = checks;
  const second = checks.find(({ name }) => name !== first.name);
  if (second) return { check: second, cause: { type: "multikueue-twice", check: second.name, other: first.name } };

  const [provisioning] = checksOf(PROVISIONING_REQUEST, queue);
  if (provisioning) {
    return {
      check: provisioning,
      cause: { type: "multikueue-provisioning", check: provisioning.name, other: first.name },
    };
  }

  if (isOnAllFlavors(first, queue)) return undefined;
  return { check: first, cause: { type: "multikueue-flavors", check: first.name } };
}

function ifInactive(check: AdmissionCheck, queue: ClusterQueue, inquiry: Inquiry): Stop | undefined {
  if (!check.doc) return inquiry.presume(ADMISSION_CHECK.name, check.name, queue.doc.pool !== undefined);

  const { isActive } = check;
  if (isActive === undefined) inquiry.note({ type: "presumed", object: check.doc.label });
  return isActive === false ? neverAdmitted({ type: "inactive-check", check: check.name }) : undefined;
}

/** A check that is missing, misused or not Active stops the whole queue, whatever its flavors. */
export function stopBeforeQuota(queue: ClusterQueue, inquiry: Inquiry): Stop | undefined {
  const misused = misusedMultiKueue(queue);
  if (misused) return neverAdmitted(misused.cause);

  for (const check of queue.admissionChecks) {
    const stop = ifInactive(check, queue, inquiry);
    if (stop) return stop;
  }

  // The job then runs in another cluster, whose nodes are not these.
  const [elsewhere] = checksOf(MULTI_KUEUE, queue);
  return elsewhere && inDoubt({ type: "admission-check", check: elsewhere.name });
}

/** The flavors for which the check waits for an answer to a ProvisioningRequest, which Karpenter never gives. */
export function unansweredFlavors(check: AdmissionCheck, flavors: Flavor[]): Flavor[] {
  if (check.controllerName !== PROVISIONING_REQUEST) return [];
  return flavors.filter((flavor) => check.appliesTo(flavor) && flavor.nodePools.length > 0);
}

/** Kueue makes no ProvisioningRequest for a job that asks for none of the `managedResources`, if there are any. */
function needsRequest(podSets: PodSet[], { managedResources }: AdmissionCheck): boolean {
  const asksForOne = ({ requests }: PodSet): boolean => managedResources.some((name) => Object.hasOwn(requests, name));
  return managedResources.length === 0 || podSets.some(asksForOne);
}

/** For a job that has got quota of these flavors. Only a check's controller knows its answer, so that is a doubt. */
export function stopAfterQuota(
  queue: ClusterQueue,
  podSets: PodSet[],
  flavors: Flavor[],
  inquiry: Inquiry,
): Stop | undefined {
  for (const check of queue.admissionChecks) {
    const isUnanswered = unansweredFlavors(check, flavors).length > 0 && needsRequest(podSets, check);
    if (isUnanswered) return neverAdmitted({ type: "provisioning-request", check: check.name });

    const applies = check.onFlavors.length === 0 || flavors.some((flavor) => check.appliesTo(flavor));
    if (applies) inquiry.admissionDoubts.push({ type: "admission-check", check: check.name });
  }
  return undefined;
}
