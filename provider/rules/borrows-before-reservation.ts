/** The search ends at the first flavor that fits (kubernetes-sigs/kueue: pkg/scheduler/flavorassigner/flavorassigner.go, `shouldTryNextFlavor`). */
import { isAccelerator } from "../clouds/resources";
import { groupBy } from "../core/data";
import { Report, warningRule } from "../core/findings";
import { ifKnown } from "../core/reading";
import { quote } from "../core/words";
import { Flavor } from "../model/flavor";
import { ClusterQueue, QuotaHolder } from "../model/queues";
import { Quota } from "../model/quota";
import { countedReservations, haveCommonType } from "../model/reservations";
import { devicesOf, flavorTitle, gateOf, isSurelySome, mayBeSome, opensBoth } from "./flavor-traits";
import type { SnapshotRule } from "./rule";

export const BORROWS_BEFORE_RESERVATION: SnapshotRule = {
  ...warningRule(
    "borrows-before-reservation",
    "A queue borrows while its own reserved nodes stand idle. Those are in a later flavor, and in the earlier one its jobs can be preempted. Set `flavorFungibility.whenCanBorrow` to `TryNextFlavor`.",
  ),
  check(snapshot, report) {
    const counted = snapshot.index(countedReservations);
    const reserved = snapshot.flavors.filter(({ nodePools }) => nodePools.some((nodePool) => counted.has(nodePool)));
    const told = new Set<unknown>();
    for (const flavor of reserved) checkReserved(flavor, snapshot.flavors, told, report);
  },
};

/** What tells how much of the flavor a queue has. */
function mainResource(flavor: Flavor): string {
  return devicesOf(flavor).find(isAccelerator) ?? "cpu";
}

/** Whether a job that is meant for the reserved flavor can get the same machines in the other. */
function takesItsJobs(other: Flavor, reserved: Flavor): boolean {
  if (other.isIdle || !ifKnown(() => opensBoth(gateOf(reserved), gateOf(other)))) return false;
  return other.nodePools.some((one) => reserved.nodePools.some((own) => haveCommonType(one, own)));
}

/** The queues that have quota of the flavor, and take the first flavor in which they can borrow. */
function eagerOwnersOf(flavor: Flavor, resource: string): ClusterQueue[] {
  const owned = flavor.quotasOf(resource).filter((quota) => isSurelySome(quota, "nominal"));
  const queues = owned.map(({ holder }) => holder).filter((holder) => holder instanceof ClusterQueue);
  return queues.filter((queue) => !ifKnown(() => queue.triesNextBeforeBorrowing));
}

/** Those who lend some of the resource in the flavor. */
function lendersOf(flavor: Flavor, resource: string): QuotaHolder[] {
  const isLent = (quota: Quota): boolean => isSurelySome(quota, "nominal") && mayBeSome(quota, "lendingLimit");
  const lent = flavor.quotasOf(resource).filter(isLent);
  return lent.map(({ holder }) => holder);
}

/** `lenders` are by the name of their tree's root. */
function canBorrow(queue: ClusterQueue, own: Quota | undefined, lenders: Map<string, QuotaHolder[]>): boolean {
  if (!own || !queue.parent || !mayBeSome(own, "borrowingLimit")) return false;
  const { root } = queue;
  return lenders.get(root.name)?.some((lender) => lender !== queue && lender.root === root) ?? false;
}

function comesBefore(queue: ClusterQueue, first: Flavor, second: Flavor): boolean {
  const groups = ifKnown(() => queue.resourceGroups) ?? [];
  return groups.some(({ flavors }) => flavors.includes(first) && flavors.indexOf(first) < flavors.indexOf(second));
}

function warn(queue: ClusterQueue, earlier: Flavor, reserved: Flavor, report: Report): void {
  if (queue.triesNextBeforeBorrowing) return;
  const fault = `Kueue takes the first flavor in which a job fits, even by borrowing. So a job borrows in ${quote(flavorTitle(earlier))}, where it can be preempted, while its own reserved nodes in ${quote(flavorTitle(reserved))} stand idle.`;
  report.about(queue.doc).add(BORROWS_BEFORE_RESERVATION, ["spec", "flavorFungibility", "whenCanBorrow"], {
    input: `${fault} Set queue.flavorFungibility.whenCanBorrow to TryNextFlavor.`,
    manifest: `${fault} Set whenCanBorrow to TryNextFlavor.`,
  });
}

/** One setting mends it for a queue, or for all queues of a pool, so each hears of it once. `told` has those that did. */
function checkReserved(reserved: Flavor, flavors: readonly Flavor[], told: Set<unknown>, report: Report): void {
  const resource = mainResource(reserved);
  const owners = eagerOwnersOf(reserved, resource);
  const isUntold = ({ doc }: ClusterQueue): boolean => !told.has(doc.pool ?? doc);

  for (const other of flavors) {
    if (other === reserved || !owners.some(isUntold) || !takesItsJobs(other, reserved)) continue;
    const lenders = groupBy(lendersOf(other, resource), ({ root }) => root.name);

    for (const queue of owners) {
      const borrowsThere = isUntold(queue) && canBorrow(queue, queue.quotaOf(other.name, resource), lenders);
      if (!borrowsThere || !comesBefore(queue, other, reserved)) continue;
      told.add(queue.doc.pool ?? queue.doc);
      report.attempt(() => warn(queue, other, reserved, report));
    }
  }
}
