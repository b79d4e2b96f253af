/**
 * Under `waitForPodsReady.blockAdmission`, Kueue's scheduler stands still while any job that holds quota has pods that
 * are not ready (kubernetes-sigs/kueue: pkg/cache/scheduler/cache.go, `PodsReadyForAllAdmittedWorkloads`).
 */
import type { Snapshot } from "../model/snapshot";
import { isTrue } from "../sources/live/items";
import { hasQuotaReservation, jobsIn, type LiveJob } from "./jobs";
import type { View } from "./view";

function unreadyJobsOf(view: View): LiveJob[] {
  return jobsIn(view).filter((job) => hasQuotaReservation(job) && !isTrue(job.workload, "PodsReady"));
}

export function mayBlockAdmission({ managers }: Snapshot): boolean {
  return managers.some(({ settings }) => settings.waitForPodsReady?.blockAdmission);
}

/** The jobs that keep Kueue from admitting any other, under the settings of that snapshot. */
export function jobsBlockingAdmission(snapshot: Snapshot, view: View): LiveJob[] {
  return mayBlockAdmission(snapshot) ? view.index(unreadyJobsOf) : [];
}
