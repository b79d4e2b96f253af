/** The NodePools of the stack, outside a pool, that use one of its node classes. An edit to the class drifts their nodes too. */
import { canonical, dig, unique, type Fields } from "../core/data";
import { TYPE } from "../core/package";
import { isNodeClassKind } from "../kinds/identity";
import { kindOfType, nameInUrn, typesInUrn } from "../sources/pulumi-state";
import { planIn } from "./earlier";
import type { Pending } from "./pending";
import type { StoredPlan } from "./stored-plan";
import { nodeDifferences } from "./token";
import { inClear, normalized } from "./values";

/** All that the engine tells a pool of a resource outside it. */
export interface StackResource {
  urn: string;
  type: string;
  outputs: Fields;
}

export interface Sharer {
  /** Normalized. It is what the cluster had after the last update. */
  manifest: Fields;
  /** The URN of its pool, if it has one. */
  pool?: string;
  /** Whether its flavor had `drift: replace`. */
  mayEvict: boolean;
}

interface StackObject extends Omit<Sharer, "mayEvict"> {
  /** That of its pool. */
  plan?: StoredPlan;
}

/** Stands for a NodePool or a node class. It may hold a secret. */
function keyOf(kind: unknown, name: unknown): string {
  return canonical(inClear([kind, name]));
}

function keyOfObject(manifest: Fields): string {
  return keyOf(manifest.kind, dig(manifest, "metadata", "name"));
}

function keyOfClassOf(nodePool: Fields): string {
  const reference = dig(nodePool, "spec", "template", "spec", "nodeClassRef");
  return keyOf(dig(reference, "kind"), dig(reference, "name"));
}

/** The node classes whose settings the update changes, or that it deletes. */
export function changedClasses({ expected, leaving }: Pending): Fields[] {
  const isClass = ({ manifest }: { manifest: Fields }): boolean => isNodeClassKind(String(manifest.kind));
  const edited = expected
    .filter(isClass)
    .flatMap(({ stored, manifest }) => (stored && nodeDifferences(stored, manifest).length > 0 ? [stored] : []));
  return [...edited, ...leaving.filter(isClass)].map(({ manifest }) => manifest);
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
  return resources.flatMap(({ urn, type, outputs }): StackObject[] => {
    const implied = kindOfType(type);
    if (!implied || (implied.kind !== "NodePool" && !isNodeClassKind(implied.kind))) return [];

    const metadata = { name: dig(normalized(outputs.metadata), "name") };
    const manifest = { ...implied, metadata, spec: normalized(outputs.spec) };
    const pool = pools.find((one) => isChildOf(one.urn, urn));
    return [{ manifest, pool: pool?.urn, plan: planIn(pool?.outputs) }];
  });
}

/**
 * Two Kubernetes providers may be for one cluster. So a NodePool is taken to be in another only if its provider is
 * another, and the stack has a second class of that name.
 */
function isInOtherCluster(nodePool: StackObject, objects: StackObject[], { earlier }: Pending): boolean {
  const providers = [nodePool.plan?.provider, earlier.plan?.provider];
  if (providers.includes(undefined) || providers[0] === providers[1]) return false;

  const namesakes = objects.filter(({ manifest }) => keyOfObject(manifest) === keyOfClassOf(nodePool.manifest));
  return unique(namesakes.map(({ pool }) => pool)).length > 1;
}

/** The state has a NodePool as soon as this update has created it, but it has no node yet. */
function isJustCreated({ manifest, pool }: StackObject, updates: Pending[]): boolean {
  const created = updates.find(({ urn }) => urn === pool)?.expected.filter(({ stored }) => !stored) ?? [];
  return created.some((one) => keyOfObject(one.manifest) === keyOfObject(manifest));
}

function sharerOf({ manifest, pool, plan }: StackObject): Sharer {
  const name = String(dig(manifest, "metadata", "name"));
  return { manifest, pool, mayEvict: plan?.replacing?.includes(name) ?? false };
}

/** `resources` are those of the whole stack, and `updates` those that its pools have begun in this run. */
export function sharersOf(pending: Pending, resources: StackResource[], updates: Pending[]): Sharer[] {
  const classes = changedClasses(pending).map(keyOfObject);
  const own = new Set([...pending.expected, ...pending.leaving].map(({ manifest }) => keyOfObject(manifest)));

  const objects = objectsIn(resources);
  const users = objects
    .filter(({ manifest }) => classes.includes(keyOfClassOf(manifest)))
    .filter(({ manifest }) => !own.has(keyOfObject(manifest)))
    .filter((nodePool) => !isJustCreated(nodePool, updates))
    .filter((nodePool) => !isInOtherCluster(nodePool, objects, pending));

  // An adopted NodePool is there twice: as it was found, and then as it was written.
  const latest = new Map(users.map((nodePool) => [keyOfObject(nodePool.manifest), nodePool]));
  return [...latest.values()].map(sharerOf);
}
