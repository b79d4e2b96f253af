/** A pool's earlier state, from the resources that the engine hands to it. They have the form of a stack export's. */
import { dig, unique, type Fields } from "../core/data";
import { ACCEPTANCE, INSTANCE_TYPES, NAMED_KUEUE, PROTECTION, STORED_PLAN } from "../core/package";
import { DEFAULT_CLUSTER } from "../kinds/doc";
import { clusterOfProvider, kindOfType, nameInUrn } from "../sources/pulumi-state";
import type { StoredPlan } from "./stored-plan";
import type { Acceptance } from "./token";
import { inClear, normalized } from "./values";

export interface ResourceState {
  urn: string;
  type: string;
  parent?: string;
  inputs?: Fields;
  outputs?: Fields;
  /** Its provider's URN, "::" and id. */
  provider?: string;
  protect?: boolean;
  retainOnDelete?: boolean;
  /** It was only read. */
  external?: boolean;
  importID?: string;
  hideDiff?: string[];
  modified?: string;
}

/** One of the pool's children, as the last update left it. */
interface StoredChild {
  state: ResourceState;
  /** Its Pulumi name after the pool's. */
  key: string;
}

export interface StoredObject extends StoredChild {
  /** Normalized. It is what was sent to the cluster, so after any transforms, or what a refresh has found since. */
  manifest: Fields;
  /** Whether `manifest` is the whole live object, which the pool has yet to write. */
  isLive: boolean;
}

export interface Earlier {
  objects: StoredObject[];
  /** The children that are no Kubernetes objects. */
  notes: StoredChild[];
  /** Absent until an update has stored one. */
  plan?: StoredPlan;
  /** Normalized. */
  instanceTypes?: unknown;
  acceptance?: Acceptance;
}

export const NO_STATE: Earlier = { objects: [], notes: [] };

const NOTES = [PROTECTION, INSTANCE_TYPES, NAMED_KUEUE, ACCEPTANCE];
const NOTE_NAME = /^(.*?)\/(?:deletionPolicy(?:\/[^/]+)?|instanceTypes|accepted)$/;

/** An update that renames the pool may stop before it has renamed the children. Its notes tell the name that they have. */
function prefixesOf(pool: ResourceState, children: ResourceState[]): string[] {
  const notes = children.filter(({ type }) => NOTES.includes(type));
  const names = [nameInUrn(pool.urn), ...notes.flatMap(({ urn }) => NOTE_NAME.exec(nameInUrn(urn))?.[1] ?? [])];
  return unique(names).map((name) => `${name}/`);
}

export function storedObject(child: StoredChild): StoredObject {
  const { type, inputs, outputs, importID, external } = child.state;
  // An import records no spec among the inputs.
  const isAdopted = importID !== undefined || external === true;
  const isLive = isAdopted && inputs?.spec === undefined && outputs?.spec !== undefined;
  const written = isLive ? { metadata: outputs.metadata, spec: outputs.spec } : inputs;
  return { ...child, isLive, manifest: { ...kindOfType(type), ...(normalized(written) as Fields) } };
}

/** The plan among a pool's outputs. */
export function planIn(outputs: Fields | undefined): StoredPlan | undefined {
  return (inClear(normalized(dig(outputs, STORED_PLAN))) || undefined) as StoredPlan | undefined;
}

/** `resources` are the pool and all below it. A program may give the pool children of its own, which are left out. */
export function earlierOf([pool, ...resources]: ResourceState[]): Earlier {
  const owned = resources.filter(({ parent, external }) => parent === pool.urn && !external);
  const prefixes = prefixesOf(pool, owned);
  const children = owned.flatMap((state): StoredChild[] => {
    const name = nameInUrn(state.urn);
    const prefix = prefixes.find((start) => name.startsWith(start));
    return prefix === undefined ? [] : [{ state, key: name.slice(prefix.length) }];
  });

  const notes = children.filter(({ state }) => NOTES.includes(state.type));
  const noted = (type: string): unknown => normalized(notes.find(({ state }) => state.type === type)?.state.inputs);
  return {
    objects: children.filter(({ state }) => kindOfType(state.type)).map(storedObject),
    notes,
    plan: planIn(pool.outputs),
    instanceTypes: dig(noted(INSTANCE_TYPES), "instanceTypes"),
    acceptance: noted(ACCEPTANCE) as Acceptance | undefined,
  };
}

/** A Kubernetes provider. Both fields of the default one are `DEFAULT_CLUSTER`, whatever the version of its plugin. */
export interface Provider {
  urn: string;
  /** Absent in a preview that creates or replaces it. */
  id?: string;
}

export const DEFAULT_PROVIDER: Provider = { urn: DEFAULT_CLUSTER, id: DEFAULT_CLUSTER };

export function providerOf({ state }: StoredObject): Provider {
  const { provider = "" } = state;
  if ((clusterOfProvider(provider) ?? DEFAULT_CLUSTER) === DEFAULT_CLUSTER) return DEFAULT_PROVIDER;
  const end = provider.lastIndexOf("::");
  return { urn: provider.slice(0, end), id: provider.slice(end + "::".length) };
}
