/** Flavors that no job can use. */
import { NODE_POOL } from "../clouds/clouds";
import { entry, unique } from "../core/data";
import { Report, warningRule } from "../core/findings";
import { ifKnown } from "../core/reading";
import { quote } from "../core/words";
import { firstWith } from "../kinds/kueue/releases";
import { Flavor, flavorOrders } from "../model/flavor";
import { ClusterQueue } from "../model/queues";
import { Quota } from "../model/quota";
import type { Snapshot } from "../model/snapshot";
import { releasesWith } from "./by-release";
import { pairingsIn, type Pairing } from "./flavor-labels-clash";
import { gateOf, isSurelyBoundless, mayBeSome, opensBoth } from "./flavor-traits";
import type { SnapshotRule } from "./rule";

export const FLAVOR_UNREACHABLE: SnapshotRule = {
  ...warningRule(
    "flavor-unreachable",
    "No job is ever given this flavor. It has no quota and cannot borrow, an earlier flavor takes every job, or a topology in another resource group rules it out. Correct that, or remove the flavor.",
  ),
  check(snapshot, report) {
    report.each(snapshot.flavors, (flavor) => {
      checkQuota(flavor, report);
      checkOrders(flavor, snapshot, report);
    });
    report.each(snapshot.clusterQueues, (queue) => {
      report.each(pairingsIn(queue), (pairing) => checkTopology(pairing, report));
    });
  },
};

/** Whether its queue has none of the resource, and can borrow none. */
function isNone(quota: Quota): boolean {
  const { holder } = quota;
  const mayBorrow = holder.writtenParent !== undefined && mayBeSome(quota, "borrowingLimit");
  return holder instanceof ClusterQueue && !mayBeSome(quota, "nominal") && !mayBorrow;
}

function checkQuota(flavor: Flavor, report: Report): void {
  const all = [...flavor.quotas.values()].flat().filter(({ holder }) => holder instanceof ClusterQueue);
  const lacksAll = all.every(isNone);

  // Every pod counts against `pods`, where a queue covers that.
  const pods = all.filter(({ resource }) => resource === "pods");
  const lacksPods = pods.every(isNone) && pods.length === unique(all.map(({ holder }) => holder)).length;
  if (!lacksAll && !lacksPods) return;

  const [first] = lacksAll ? all : pods;
  if (!first || !all.every(({ holder }) => holder.isListed)) return;
  // A pool says itself that it has retired a flavor, or that it cannot borrow another's.
  if (first.doc.pool && (flavor.doc?.pool !== first.doc.pool || flavor.isRetired)) return;

  const lack = lacksAll ? "no quota" : "no quota of pods";
  const fault = `No job is ever given ${quote(flavor.name)}, since it has ${lack} and cannot borrow any.`;
  // The finding tells that the quota is 0, so it counts as a read of that.
  report.check(first.written.nominalQuota, () =>
    report.about(first.doc).add(FLAVOR_UNREACHABLE, [...first.path, "nominalQuota"], {
      input: `${fault} Give it some, or set retired to true if you mean that.`,
      manifest: `${fault} Give it some, or remove it from the queue.`,
    }),
  );
}

/** Whether the earlier flavor has no bound on any resource that the later one offers. */
function hasRoomForAll(earlier: Flavor, later: Flavor): boolean {
  const hasRoomFor = (resource: string): boolean => {
    const isBoundless = earlier.quotas.get(resource)?.every(isSurelyBoundless) ?? false;
    return isBoundless || later.quotasOf(resource).every(isNone);
  };
  return later.quotas.size > 0 && [...later.quotas.keys()].every(hasRoomFor);
}

/** No selector or toleration can take a job past a flavor whose labels and taints the later one has too. */
function cannotBePassed(earlier: Flavor, later: Flavor): boolean {
  const first = gateOf(earlier);
  const second = gateOf(later);
  // Two flavors of a pool that name one NodePool are an error already.
  if (later.doc?.pool && earlier.doc?.pool && NODE_POOL in first.labels) return false;

  const isWider = Object.entries(first.labels).every(([key, value]) => entry(second.labels, key) === value);
  return isWider && !first.hasTopology && opensBoth(second, first);
}

/** An earlier flavor in the order that takes all of this one's jobs. */
function blockerIn(order: Flavor[], flavor: Flavor): Flavor | undefined {
  const takesAll = (earlier: Flavor): boolean | undefined =>
    earlier.doc && hasRoomForAll(earlier, flavor) && ifKnown(() => cannotBePassed(earlier, flavor));
  return order.slice(0, order.indexOf(flavor)).find(takesAll);
}

function checkOrders(flavor: Flavor, snapshot: Snapshot, report: Report): void {
  const orders = snapshot.index(flavorOrders);
  const blockers = orders.filter((order) => order.includes(flavor)).map((order) => blockerIn(order, flavor));
  const [first] = blockers;
  if (!flavor.doc || !first || blockers.includes(undefined)) return;

  // Before `ownLabels`, a job passes over a flavor that lacks a label which it selects.
  const hasMoreLabels = flavor.labelKeys.length > first.labelKeys.length;
  const having = hasMoreLabels ? releasesWith("ownLabels", snapshot) : "all";
  if (having === "none") return;

  const noJob = having === "all" ? "No job" : `From Kueue ${firstWith("ownLabels")} on, no job`;
  const fault = `${noJob} is ever given ${quote(flavor.name)}: ${quote(first.name)} comes before it, never fills, and has no label or taint by which a job could pass it over.`;
  report.about(flavor.doc).add(FLAVOR_UNREACHABLE, ["spec", "nodeLabels"], {
    input: `${fault} List this flavor first, or give that one a quota or optInTaints.`,
    manifest: `${fault} List this flavor first, or give that one less quota or nodeTaints.`,
  });
}

/** A job gets only flavors with a topology, or only ones without (pkg/scheduler/flavorassigner/tas_flavorassigner.go). */
function checkTopology({ flavor, partners }: Pairing, report: Report): void {
  if (partners.length === 0 || partners.some(({ doc }) => !doc)) return;
  const { hasTopology } = gateOf(flavor);
  if (partners.map(gateOf).some((gate) => gate.hasTopology === hasTopology)) return;

  const clash = hasTopology
    ? "It has a topology, no flavor of the group that covers cpu has one"
    : "It has no topology, every flavor of the group that covers cpu has one";
  const message = `No job that asks for cpu is ever given ${quote(flavor.name)}. ${clash}, and Kueue gives a job only flavors that agree in that. Cover its resources in that group instead, or do without the topology.`;
  report.about(flavor.doc!).add(FLAVOR_UNREACHABLE, ["spec", "nodeLabels"], message);
}
