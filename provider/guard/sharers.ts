/** The NodePools of the stack, outside a pool, that use one of its node classes. An edit to the class drifts their nodes too. */
import { canonical, dig, type Fields } from "../core/data";
import { AS_FOUND, TYPE } from "../core/package";
import { isNodeClassKind } from "../kinds/identity";
import { kindOfType, nameInUrn, typesInUrn } from "../sources/pulumi-state";
import { planIn, type StoredObject } from "./earlier";
import type { Pending } from "./pending";
import { nodeDifferences } from "./token";
import { inClear, normalized } from "./values";

/** All that the engine tells a pool of a resource outside it. */
export interface StackResource {
  urn: string;
  type: string;
  outputs: Fields;
}

interface StackObject {
  urn: string;
  /** Normalized. */
  manifest: Fields;
  /** The URN of its pool, if it has one. */
  pool?: string;
  /** The id of its pool's Kubernetes provider, if the pool has stored it. */
  provider?: string;
}

export interface Sharer extends StackObject {
  nodeClass: StoredObject;
  /** Whether it may mean a class of that name in another cluster. */
  mayBeElsewhere: boolean;
}

/** Stands for a NodePool or a node class. It may hold a secret. */
function keyOf(kind: unknown, name: unknown): string {
  return canonical(inClear([kind, name]));
}

function keyOfObject({ manifest }: { manifest: Fields }): string {
  return keyOf(manifest.kind, dig(manifest, "metadata", "name"));
}

function keyOfClassOf({ manifest }: StackObject): string {
  const reference = dig(manifest, "spec", "template", "spec", "nodeClassRef");
  return keyOf(dig(reference, "kind"), dig(reference, "name"));
}

/** The node classes whose settings the update changes, or that it deletes. */
export function changedClasses({ expected, leaving }: Pending): StoredObject[] {
  const isClass = ({ manifest }: { manifest: Fields }): boolean => isNodeClassKind(String(manifest.kind));
  const edited = expected
    .filter(isClass)
    .flatMap(({ stored, manifest }) => (stored && nodeDifferences(stored, manifest).length > 0 ? [stored] : []));
  const deleted = leaving.filter(isClass).filter(({ state }) => !state.retainOnDelete);
  return [...edited, ...deleted];
}

/** The engine tells no parent, but a child's URN has its pool's types, and its name starts with its pool's. */
function isChildOf(pool: string, child: string): boolean {
  const parentTypes = typesInUrn(child).slice(0, -1);
  const isUnderItsType = canonical(parentTypes) === canonical(typesInUrn(pool));
  return isUnderItsType && nameInUrn(child).startsWith(`${nameInUrn(pool)}/`);
}

/** The NodePools and node classes among the resources. */
function objectsIn(resources: StackResource[]): StackObject[] {
  const pools = resources.filter(({ type }) => type === TYPE);
  const written = resources.filter(({ urn }) => !urn.endsWith(AS_FOUND));
  return written.flatMap(({ urn, type, outputs }): StackObject[] => {
    const implied = kindOfType(type);
    if (!implied || (implied.kind !== "NodePool" && !isNodeClassKind(implied.kind))) return [];

    const metadata = { name: dig(normalized(outputs.metadata), "name") };
    const manifest = { ...implied, metadata, spec: normalized(outputs.spec) };
    const pool = pools.find((one) => isChildOf(one.urn, urn));
    return [{ urn, manifest, pool: pool?.urn, provider: planIn(pool?.outputs)?.provider }];
  });
}

function objectsBefore({ urn: pool, earlier, expected, leaving }: Pending): StackObject[] {
  const children = [...expected.flatMap(({ stored }) => stored ?? []), ...leaving];
  return children.map(({ state, manifest }) => ({ urn: state.urn, manifest, pool, provider: earlier.plan?.provider }));
}

/** The state has an object as soon as this update has written it. So a pool that has begun tells what it had before. */
function objectsOutside(pending: Pending, resources: StackResource[], begun: Pending[]): StackObject[] {
  const ofBegun = begun.flatMap(objectsBefore);
  const told = new Set([...begun, ...ofBegun].map(({ urn }) => urn));
  const ofState = objectsIn(resources).filter(({ urn, pool = urn }) => !told.has(urn) && !told.has(pool));
  return [...ofState, ...ofBegun].filter(({ pool }) => pool !== pending.urn);
}

function haveOneProvider(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a === b;
}

/** Two Kubernetes providers may be for one cluster. So only a second class of that name suggests another cluster. */
function sharersOfClass(nodeClass: StoredObject, outside: StackObject[], { earlier }: Pending): Sharer[] {
  const key = keyOfObject(nodeClass);
  const namesakes = outside.filter((object) => keyOfObject(object) === key);

  const users = outside.filter((object) => keyOfClassOf(object) === key);
  return users.flatMap((user): Sharer[] => {
    const isHere = namesakes.length === 0 || haveOneProvider(user.provider, earlier.plan?.provider);
    const isElsewhere = !isHere && namesakes.some(({ provider }) => haveOneProvider(user.provider, provider));
    return isElsewhere ? [] : [{ ...user, nodeClass, mayBeElsewhere: !isHere }];
  });
}

/** `resources` are those of the whole stack, and `begun` the updates that its pools have begun in this run. */
export function sharersOf(pending: Pending, resources: StackResource[], begun: Pending[]): Sharer[] {
  const outside = objectsOutside(pending, resources, begun);
  const users = changedClasses(pending).flatMap((nodeClass) => sharersOfClass(nodeClass, outside, pending));

  // The pool may adopt a NodePool that another resource has too.
  const own = new Set([...pending.expected, ...pending.leaving].map(keyOfObject));
  const sharers = users.filter((user) => !own.has(keyOfObject(user)));

  // Pools begin in any order, and a message is to be the same in each run.
  return sharers.toSorted((a, b) => a.urn.localeCompare(b.urn));
}
