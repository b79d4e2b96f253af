/** Kueue gives a job the first flavor that it fits and whose `nodeTaints` it tolerates (pkg/scheduler/flavorassigner/flavorassigner.go). */
import { Report, warningRule } from "../core/findings";
import { ifKnown } from "../core/reading";
import { Flavor, flavorOrders } from "../model/flavor";
import { devicesOf, hasKnownLimits, hasQuota, neverFills } from "./flavor-traits";
import type { SnapshotRule } from "./rule";

export const DEVICE_FLAVOR_OPEN: SnapshotRule = {
  ...warningRule(
    "device-flavor-open",
    "Jobs that need no device can fill this flavor's nodes. Add an `optInTaints` entry (in a manifest, a `nodeTaints` entry), and list the flavor last.",
  ),
  check(snapshot, report) {
    for (const order of snapshot.index(flavorOrders)) checkOrder(order, report);
  },
};

function hasDevice(flavor: Flavor): boolean {
  return devicesOf(flavor).length > 0;
}

/** Whether a job that needs only cpu can be given the flavor. */
function takesAnyJob(flavor: Flavor): boolean {
  const isUntainted = ifKnown(() => flavor.nodeTaints.length) === 0;
  return isUntainted && (flavor.quotas.size === 0 || hasQuota(flavor, "cpu"));
}

function checkOrder(order: Flavor[], report: Report): void {
  const flavors = order.filter(({ nodePools }) => nodePools.every(hasKnownLimits));
  if (flavors.every(hasDevice)) return;

  for (const flavor of flavors) {
    // No such job gets past this one.
    if (!hasDevice(flavor) && neverFills(flavor)) return;
    if (!flavor.doc || !hasDevice(flavor) || !takesAnyJob(flavor)) continue;

    const fault = "Jobs that need no device can be given this flavor and fill its nodes.";
    report.about(flavor.doc).add(DEVICE_FLAVOR_OPEN, ["spec", "nodeTaints"], {
      input: `${fault} Add an optInTaints entry, and list the flavor last.`,
      manifest: `${fault} Add a nodeTaints entry that only jobs with a device tolerate, and list the flavor last.`,
    });
  }
}
