/** Finds the objects that two pools of a stack both declare, and those that one would delete while another declares them. */
import type * as pulumi from "@pulumi/pulumi";
import { groupBy } from "../core/data";
import { warningRule, errorRule, type Report } from "../core/findings";
import { isUnknown } from "../core/held";
import { plural, quote, series } from "../core/words";
import { providerOf, type Provider, type StoredObject } from "../guard/earlier";
import type { Expected } from "../guard/expected";
import { knownObjectKey } from "../guard/matching";
import type { Pending } from "../guard/pending";
import { masked } from "../guard/values";
import { identify, objectKey, objectLabel } from "../kinds/identity";
import type { Planned } from "../pool/planned";

export const OWNED_TWICE = errorRule(
  "owned-by-two-pools",
  "Two pools with one Kubernetes provider declare one object, so either would delete it for both. Rename or remove it in one; if both are deployed already, first follow docs/deleting.md.",
);
export const RETAINED_TWICE = warningRule(
  "retained-by-two-pools",
  "Two pools declare one object. Neither would delete it, but each writes to it. Rename or remove it in one, once `pulumi up` has recorded that both retain it.",
);

interface Claim {
  pool: string;
  object: Planned;
  retained: boolean;
  protected: boolean;
}

interface Clash {
  earlier: Claim;
  later: Claim;
}

/** Pulumi starts one process for each run, and every pool of that run is constructed in it. */
const claims = new Map<string, Claim[]>();

const MOST_LISTED = 10;

/** Namespaces are never deleted, and hold nothing of a pool's. An unknown namespace is compared at `pulumi up`. */
function needsOneOwner({ manifest }: Planned): boolean {
  return manifest.kind !== "Namespace" && !isUnknown(manifest.metadata.namespace);
}

/** The first few by name, without a namespace that is secret, and how many more there are. */
function listed(objects: Planned[]): string[] {
  const names = objects.slice(0, MOST_LISTED).map(({ manifest }) => objectLabel(identify(masked(manifest))));
  const rest = objects.length - names.length;
  return rest > 0 ? [...names, plural(rest, "other object")] : names;
}

function describeClashes(clashes: Clash[]): string {
  const pools = [clashes[0].earlier.pool, clashes[0].later.pool].sort().map(quote);
  const names = listed(clashes.map(({ later }) => later.object));
  return `The pools ${series(pools, "and")} both declare ${series(names, "and")}.`;
}

/**
 * Pulumi deletes whatever leaves a pool, unless the last update recorded it as retained. `pulumi state delete` is no
 * way out, since it takes along all that depends on the object, in the pool and outside it.
 */
function wayOut(clashes: Clash[]): string {
  const unprotect = clashes.some(({ earlier, later }) => earlier.protected || later.protected)
    ? " Also set deletionPolicy: retain on both and on any flavor that has its own, and leave out the option protect."
    : "";
  return [
    "Each of these must belong to one pool, since a pool that gives one up deletes it for both.",
    "  If only previews have run with both, rename or remove them in one pool.",
    "  If an update has, even one that failed, do NOT do that yet, since it would delete the live objects.",
    "  Take these steps, each in a pulumi up of its own. Steps 1 and 2 in one update would delete them too.",
    `  1. Set the resource option retainOnDelete: true on both pools.${unprotect}`,
    "  2. Rename or remove what is shared in one pool. Pulumi now leaves the live objects to the other.",
    "  3. Undo step 1. If a later edit reports a field conflict, see docs/deleting.md.",
  ].join("\n");
}

function reportClashes(clashes: Clash[], report: Report): void {
  const deletable = clashes.filter(({ earlier, later }) => !earlier.retained || !later.retained);
  if (deletable.length > 0)
    return report.add(OWNED_TWICE, deletable[0].later.object.path, `${describeClashes(clashes)} ${wayOut(clashes)}`);
  report.add(
    RETAINED_TWICE,
    clashes[0].later.object.path,
    `${describeClashes(clashes)} Neither would delete them, but each writes to them. Once pulumi up has run with these settings, rename or remove them in one pool.`,
  );
}

/** Records the pool as the owner of its objects, and reports each pool that came before it with some of the same. */
export function claimObjects(
  pool: string,
  objects: Planned[],
  provider: Provider,
  options: pulumi.ComponentResourceOptions,
  report: Report,
): void {
  const clashes: Clash[] = [];
  for (const object of objects.filter(needsOneOwner)) {
    const later = {
      pool,
      object,
      retained: options.retainOnDelete === true || object.deletionPolicy === "retain",
      protected: options.protect === true || object.deletionPolicy === "protect",
    };
    const key = JSON.stringify([provider.urn, objectKey(identify(object.manifest))]);
    const others = claims.get(key) ?? [];
    clashes.push(...others.map((earlier) => ({ earlier, later })));
    claims.set(key, [...others, later]);
  }
  for (const withOnePool of groupBy(clashes, ({ earlier }) => earlier.pool).values())
    reportClashes(withOnePool, report);
}

interface Move {
  from: Pending;
  to: Pending;
  objects: Expected[];
}

/** Pulumi deletes only once every pool has been constructed, so whichever of two comes later can stop it. */
const constructed: Pending[] = [];

export function constructedPools(): Pending[] {
  return constructed;
}

/** An object that keeps its child and gets another name or namespace is deleted under the old one. */
function deletedBy({ expected, leaving }: Pending): StoredObject[] {
  const replaced = expected.flatMap(({ stored, manifest }) => {
    if (!stored || manifest === stored.manifest) return [];
    const key = knownObjectKey(manifest);
    return key !== undefined && key !== knownObjectKey(stored.manifest) ? [stored] : [];
  });
  return [...leaving, ...replaced].filter(({ state }) => !state.retainOnDelete);
}

function moveBetween(from: Pending, to: Pending): Move[] {
  const deleted = deletedBy(from).filter((child) => providerOf(child).urn === to.provider.urn);
  if (deleted.length === 0) return [];
  const keys = new Set(deleted.map(({ manifest }) => knownObjectKey(manifest)));
  const objects = to.expected.filter(({ manifest }) => keys.has(knownObjectKey(manifest)));
  return objects.length > 0 ? [{ from, to, objects }] : [];
}

/** Pulumi deletes by the options of the update before, so no single update can do it. */
function stepsOf({ from, to, objects }: Move): string[] {
  const hasPolicy = objects.some(({ object }) => object.deletionPolicy !== undefined);
  const policy = hasPolicy ? ", and deletionPolicy: retain on the flavor" : "";

  // Under --skip-preview, the pool that came first has written the object before the other refused.
  const isStoredTwice = objects.some(
    ({ stored, manifest }) => stored && knownObjectKey(stored.manifest) === knownObjectKey(manifest),
  );
  if (isStoredTwice)
    return [
      `1. Declare them in both pools, since the state has them in both. Set the resource option retainOnDelete: true on both${policy}.`,
      "2. Remove them from the pool that is to give them up.",
    ];
  return [
    `1. Leave them in ${quote(from.pool)}, and set the resource option retainOnDelete: true on that pool${policy}.`,
    `2. Move them, and list them in the input adopt of ${quote(to.pool)}. Remove nothing else, since it would stay in the cluster.`,
  ];
}

function describeMove(move: Move): string {
  const { from, to, objects } = move;
  const names = listed(objects.map(({ object }) => object));
  return [
    `The pool ${quote(from.pool)} would delete ${plural(objects.length, "object")} that ${quote(to.pool)} declares: ${series(names, "and")}.`,
    "To move objects between pools, take these steps, each in a pulumi up of its own.",
    ...stepsOf(move),
    "Then take out what you added for the move, in any later update.",
  ].join("\n  ");
}

/** Notes the pool's update, and describes each move between it and a pool that came before it. */
export function movesOf(pending: Pending): string[] {
  const moves = constructed.flatMap((other) => [...moveBetween(other, pending), ...moveBetween(pending, other)]);
  constructed.push(pending);
  return moves.map(describeMove);
}
