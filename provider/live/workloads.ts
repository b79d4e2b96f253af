/** What a Workload says of its place in Kueue's order, and of the quota that it holds. */
import { amountsOf } from "../clouds/machine";
import { entry, mapValues } from "../core/data";
import { PRIORITY_CLASS } from "../kinds/kueue/priority-class";
import { FlavorResource } from "../model/quota";
import type { Snapshot } from "../model/snapshot";
import type { Charges } from "../model/usage";
import { conditionOf, isTrue, secondsIn, type Workload } from "../sources/live/items";

/** Since 1970. A time that is absent counts as the latest. */
export function secondsOf(timestamp: string | undefined): number {
  return secondsIn(timestamp) ?? Number.MAX_SAFE_INTEGER;
}

/** The class from which it has its priority. `kind` tells a WorkloadPriorityClass from a pod's PriorityClass. */
export function priorityClassOf({ spec }: Workload): { kind?: string; name?: string } {
  if (spec?.priorityClassRef) return spec.priorityClassRef;
  const isOfKueue = spec?.priorityClassSource?.startsWith("kueue.");
  return { kind: isOfKueue ? PRIORITY_CLASS.name : "PriorityClass", name: spec?.priorityClassName };
}

/** These evictions send a job to the back of its queue (kubernetes-sigs/kueue: pkg/workload, `GetQueueOrderTimestamp`). */
const DEMOTING_REASONS = ["PodsReadyTimeout", "AdmissionCheck"];

export function queueOrderTimeOf(workload: Workload): number {
  const evicted = conditionOf(workload, "Evicted");
  const isDemoted = evicted?.status === "True" && DEMOTING_REASONS.includes(evicted.reason ?? "");
  return secondsOf(isDemoted ? evicted.lastTransitionTime : workload.metadata.creationTimestamp);
}

/** Whether some controller keeps it out of its queue for now (`IsAdmissible`). */
export function isOnHold(workload: Workload): boolean {
  return conditionOf(workload, "QuotaReserved")?.reason === "OnHold" || isTrue(workload, "WaitingForReplacementPods");
}

/** What its admission takes, less the part of the pods that have ended (`totalRequestsFromAdmission`). */
export function chargesHeldBy({ status }: Workload, snapshot: Snapshot): Charges {
  const charges = new Map<FlavorResource, bigint>();
  for (const { name, count = 0, flavors, resourceUsage } of status?.admission?.podSetAssignments ?? []) {
    const ended = status?.reclaimablePods?.find((pods) => pods.name === name)?.count ?? 0;

    for (const [resource, whole] of Object.entries(amountsOf(mapValues(resourceUsage ?? {}, String)))) {
      const flavor = entry(flavors, resource);
      if (flavor === undefined) continue;

      const of = FlavorResource.of(snapshot, flavor, resource);
      const amount = ended > 0 && count > 0 ? (whole / BigInt(count)) * BigInt(Math.max(count - ended, 0)) : whole;
      charges.set(of, (charges.get(of) ?? 0n) + amount);
    }
  }
  return charges;
}
