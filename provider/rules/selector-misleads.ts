/** Node labels that tell two flavors apart for Karpenter, but not for Kueue. */
import { ARCH, CAPACITY_TYPE, NODE_POOL, OS, REGION, ZONE, ZONE_ID } from "../clouds/clouds";
import { valuesAmong } from "../clouds/machine";
import { allows, intersect } from "../clouds/matching";
import { groupBy } from "../core/data";
import { Report, warningRule } from "../core/findings";
import { isHeld } from "../core/held";
import { ifKnown, known, once, plain } from "../core/reading";
import { quote } from "../core/words";
import { restriction } from "../kinds/node-pool/keys";
import { REQUIREMENTS, termsOf, type HeldTerm, type PlacedTerm } from "../kinds/node-pool/terms";
import { Flavor, flavorOrders } from "../model/flavor";
import { NodePool } from "../model/node-pool";
import type { Snapshot } from "../model/snapshot";
import { releasesWith } from "./by-release";
import { devicesOf, flavorTitle, gateOf, hasKnownLimits, neverFills, opensBoth, type Gate } from "./flavor-traits";
import type { SnapshotRule } from "./rule";

export const SELECTOR_MISLEADS: SnapshotRule = {
  ...warningRule(
    "selector-misleads",
    "A job that selects on this node label can be admitted to another flavor. Kueue does not know of the label, and the job then holds quota and gets no node. List the key in `selectOn` (in a manifest, in each ResourceFlavor's `nodeLabels`), or have jobs select on `karpenter.sh/nodepool` and ignore this rule.",
  ),
  check(snapshot, report) {
    const told = new Set<string>();
    for (const order of snapshot.index(flavorOrders)) checkOrder(order, snapshot, told, report);
  },
};

/** The well-known labels that jobs commonly select on. Nearly any two flavors differ in the others, which describe the instance type. */
const SELECTED_ON = [ARCH, OS, CAPACITY_TYPE, ZONE, ZONE_ID, REGION];

/** A flavor with one NodePool, and what jobs may select of its nodes. */
interface Side {
  flavor: Flavor;
  nodePool: NodePool;
  gate: Gate;
  /** By key. */
  terms: Map<string, PlacedTerm[]>;
  devices: string;
}

/** A job that is meant for the first flavor may be given the second. */
interface Pair {
  meant: Side;
  other: Side;
}

/** Whether the label is the user's own, and neither Karpenter's nor the cloud's. */
function isOwnKey(nodePool: NodePool, key: string): boolean {
  const isOfCloud = nodePool.isWellKnown(key) || key.startsWith(`${nodePool.classGroup}/`);
  return !isOfCloud && !restriction(key, nodePool.cloud);
}

/** Instance types of one architecture fix it as a requirement would. */
function impliedArch(nodePool: NodePool): PlacedTerm[] {
  const { machines = [], unknownTypes = [] } = ifKnown(() => nodePool.choice) ?? {};
  const isFixed = valuesAmong(machines, ARCH).length === 1 && unknownTypes.length === 0;
  if (!isFixed) return [];
  // The choice is read again, since the value is secret if that is.
  return [{ key: ARCH, operator: "In", values: valuesAmong(nodePool.choice!.machines, ARCH), path: REQUIREMENTS }];
}

function sideOf(flavor: Flavor): Side | undefined {
  const [nodePool] = flavor.nodePools;
  if (!hasKnownLimits(nodePool)) return undefined;

  const maySelect = ({ key }: HeldTerm): boolean => isHeld(key) || SELECTED_ON.includes(key) || isOwnKey(nodePool, key);
  const written = known(termsOf(nodePool.doc.body.spec, nodePool.cloud)).filter(maySelect);
  const terms = [...(plain(written) as PlacedTerm[]), ...impliedArch(nodePool)];
  return {
    flavor,
    nodePool,
    gate: gateOf(flavor),
    terms: groupBy(terms, ({ key }) => key),
    devices: devicesOf(flavor).sort().join(),
  };
}

/** Whether the ResourceFlavor has the label, so that Kueue knows of it. */
function isKnownToKueue({ gate, nodePool }: Side, key: string): boolean {
  return Object.keys(gate.labels).some((listed) => nodePool.normalized(listed) === key);
}

function valuesOn({ terms }: Side, key: string): string[] | undefined {
  return intersect(terms.get(key) ?? []).only;
}

/** A value of the label that the nodes of `meant` can have, and those of `other` cannot. */
function valueLacking({ meant, other }: Pair, key: string): string | undefined {
  const theirs = other.terms.get(key);
  const lacks = (value: string): boolean =>
    theirs ? !allows(intersect(theirs), value) : isOwnKey(other.nodePool, key);
  return valuesOn(meant, key)?.find(lacks);
}

/** How to give both ResourceFlavors the label. */
function listingText({ meant, other }: Pair, key: string): string {
  if (!other.flavor.doc?.pool) return `Add ${key} to the nodeLabels of both ResourceFlavors.`;

  // A pool lists a well-known label by itself, once a requirement fixes it.
  const isImplied = [meant, other].some(({ terms }) => terms.get(key)?.[0].path === REQUIREMENTS);
  if (isImplied) return `Give each flavor a requirement on ${key} with its one value, which replaces no node.`;
  return `Add ${key} to selectOn.`;
}

function wayOut(pair: Pair, key: string): string {
  const { meant, other } = pair;
  const otherwise = `Or have jobs select on ${NODE_POOL}, and then ignore this rule.`;

  const hasOneValue = [meant, other].every((side) => !side.terms.has(key) || valuesOn(side, key)?.length === 1);
  if (!hasOneValue) return `Make a flavor for each value, since Kueue knows one at most. ${otherwise}`;

  const steps = [listingText(pair, key), otherwise];
  if (!other.terms.has(key)) {
    steps.unshift(`Give the nodes of ${quote(flavorTitle(other.flavor))} another value of that label.`);
  }
  return steps.join(" ");
}

function warn(pair: Pair, key: string, value: string, report: Report): void {
  const { meant, other } = pair;
  const otherDoc = other.flavor.doc!;
  const areOfOnePool = otherDoc.pool !== undefined && otherDoc.pool === meant.flavor.doc?.pool;
  const title = ({ flavor }: Side): string => quote(areOfOnePool ? flavorTitle(flavor) : flavor.name);

  const message = `A job that selects ${key}: ${value} means the flavor ${title(meant)}, but Kueue can admit it to ${title(other)}, where it holds quota and never gets a node. ${wayOut(pair, key)}`;
  if (areOfOnePool) report.about(meant.nodePool.doc).add(SELECTOR_MISLEADS, meant.terms.get(key)![0].path, message);
  else report.about(otherDoc).add(SELECTOR_MISLEADS, ["spec", "nodeLabels"], message);
}

/** Before `ownLabels`, a job passes over a flavor that lacks a label which another of its group has (#12449). */
function isPassedOver({ meant }: Pair, key: string, snapshot: Snapshot): boolean {
  return isKnownToKueue(meant, key) && releasesWith("ownLabels", snapshot) === "none";
}

/** `told` has each flavor and key that a finding is about already. */
function checkPair(pair: Pair, snapshot: Snapshot, told: Set<string>, report: Report): void {
  const { meant, other } = pair;
  if (meant.devices !== other.devices || !opensBoth(meant.gate, other.gate)) return;

  for (const key of meant.terms.keys()) {
    const value = isKnownToKueue(other, key) ? undefined : valueLacking(pair, key);
    if (value === undefined || isPassedOver(pair, key, snapshot)) continue;

    const subjects = [meant, other].map(({ flavor }) => `${flavor.name} ${key}`);
    if (!subjects.some((subject) => told.has(subject))) warn(pair, key, value, report);
    for (const subject of subjects) told.add(subject);
  }
}

/** The positions of the flavor that a job means, and of one that it can get instead. */
function mixUps(flavors: Flavor[]): { meant: number; other: number }[] {
  const byOrder = flavors.flatMap((_, meant) => flavors.slice(0, meant).map((_, other) => ({ meant, other })));

  // A later flavor gets the job once the right one is full.
  const canFill = flavors.map((flavor) => devicesOf(flavor).length > 0 || !neverFills(flavor));
  const reversed = byOrder.map(({ meant, other }) => ({ meant: other, other: meant }));
  return [...byOrder, ...reversed.filter(({ meant }) => canFill[meant])];
}

function checkOrder(order: Flavor[], snapshot: Snapshot, told: Set<string>, report: Report): void {
  const flavors = order.filter(({ nodePools }) => nodePools.length === 1);
  const sides = flavors.map((flavor) => once(() => sideOf(flavor)));

  report.each(mixUps(flavors), (positions) => {
    const meant = sides[positions.meant]();
    const other = sides[positions.other]();
    if (meant && other) checkPair({ meant, other }, snapshot, told, report);
  });
}
