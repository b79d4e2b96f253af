/** The Kubernetes objects in what `pulumi preview --json` and `pulumi stack export` print. */
import type { AddedType } from "../clouds/machine";
import { dig, isFields, listAt, setEntry, type Fields } from "../core/data";
import { Report, hasErrors } from "../core/findings";
import { Held, derive, type Val } from "../core/held";
import { INSTANCE_TYPES, NAMED_KUEUE, TYPE } from "../core/package";
import { parse } from "../core/shape";
import { DEFAULT_CLUSTER, Doc, type Provenance } from "../kinds/doc";
import { isNamedVersion, namedVersion } from "../kinds/kueue/version";
import { checkInstanceTypes, instanceTypes } from "../pool/nodes/instance-types";
import { MAX_DEPTH } from "./bounds";

/** How Pulumi writes what it does not show: pulumi/pulumi, sdk/go/common/resource/plugin/rpc.go and pkg/resource/stack/deployment.go */
export const UNKNOWN_MARK = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const SECRET_MARK = "[secret]";
export const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";

export const UNKNOWN = new Held<never>([], false, false);
export const SECRET = new Held([], true, false);

/**
 * A secret stays unread even under `--show-secrets`, so that no command can print it.
 * What nests deeper than any object does counts as unknown, so that no reader runs out of stack.
 */
export function withHeldLeaves(value: unknown, depth: number = 0): unknown {
  if (value === UNKNOWN_MARK) return UNKNOWN;
  if (value === SECRET_MARK) return SECRET;
  if (typeof value !== "object") return value;

  if (depth > MAX_DEPTH) return UNKNOWN;
  if (Array.isArray(value)) return value.map((item) => withHeldLeaves(item, depth + 1));
  if (!isFields(value)) return value;
  if (SIGNATURE_KEY in value) return SECRET;

  const copy: Fields = {};
  for (const key of Object.keys(value)) setEntry(copy, key, withHeldLeaves(value[key], depth + 1));
  return copy;
}

/** A reference to a provider is its URN, "::" and its id. The default one is named after the plugin's version. */
export function clusterOfProvider(provider: unknown): string | undefined {
  const name = typeof provider === "string" ? provider.split("::").slice(3, -1).join("::") : "";
  return name === "" ? undefined : name.replace(/^default_\d.*/, DEFAULT_CLUSTER);
}

/** The types of a resource's parents, the outermost first, and then its own. */
export function typesInUrn(urn: string): string[] {
  return (urn.split("::")[2] ?? "").split("$");
}

export function nameInUrn(urn: string): string {
  return urn.split("::").slice(3).join("::");
}

/** The Pulumi name of the pool that has this URN. Undefined for any other resource. */
export function poolNamedBy(urn: unknown): string | undefined {
  const isPool = typeof urn === "string" && typesInUrn(urn).at(-1)!.endsWith(TYPE);
  return isPool ? nameInUrn(urn) : undefined;
}

/** Each pool's `instanceTypes`, by its URN. */
export type StoredTypes = Map<unknown, Val<AddedType[]>>;

/** Unknown if a part is unknown or secret, or has been spoilt by hand. */
function typesIn(note: unknown): Val<AddedType[]> {
  const report = new Report();
  const { value } = parse(instanceTypes, withHeldLeaves(dig(note, "inputs", "instanceTypes")), report);
  checkInstanceTypes(value, [], report);
  return value && !hasErrors(report.findings) ? derive(value, (types) => types) : UNKNOWN;
}

/** A pool keeps them as the inputs of a child. `states` are those of a stack, or one side of a preview's steps. */
export function storedTypes(states: unknown[]): StoredTypes {
  const notes = states.filter((state) => dig(state, "type") === INSTANCE_TYPES);
  return new Map(notes.map((note) => [dig(note, "parent"), typesIn(note)]));
}

export function provenanceOf({ provider, urn, parent }: Fields, types: StoredTypes, file?: string): Provenance {
  return {
    origin: (path) => ({ path, isInput: false, file, urn: String(urn) }),
    cluster: clusterOfProvider(provider),
    parent: poolNamedBy(parent) === undefined ? undefined : String(parent),
    instanceTypes: types.get(parent),
  };
}

/** What a type such as `kubernetes:core/v1:Service` stands for. Undefined for a type of any other package. */
export function kindOfType(type: unknown): { apiVersion: string; kind: string } | undefined {
  if (typeof type !== "string") return undefined;
  const [pkg, module, kind] = type.split(":");
  return pkg === "kubernetes" && kind ? { apiVersion: module.replace(/^core\//, ""), kind } : undefined;
}

/** A pool keeps its `kueueVersion` as the input of a child. Undefined for any other resource. */
export function namedVersionIn(state: unknown, file?: string): Doc | undefined {
  if (!isFields(state) || state.type !== NAMED_KUEUE) return undefined;
  const version = withHeldLeaves(dig(state, "inputs", "kueueVersion"));
  return namedVersion(poolNamedBy(state.parent) ?? "", version, provenanceOf(state, new Map(), file));
}

/** A pool's child that is no Kubernetes object has no provider, so it is in the cluster of the pool's other children. */
export function inClusterOfPool(doc: Doc, all: readonly Doc[]): Doc {
  if (!isNamedVersion(doc)) return doc;
  const sibling = all.find(({ id, provenance }) => id.cluster && provenance.parent === doc.provenance.parent);
  return new Doc(doc.manifest, { ...doc.provenance, cluster: sibling?.id.cluster });
}

/** The object of a resource's state. None for any other resource, nor for one that only edits or reads an object. */
function docOfResource(state: unknown, types: StoredTypes, file: string): Doc | undefined {
  if (!isFields(state) || !isFields(state.inputs) || state.custom === false || state.external === true)
    return undefined;
  const implied = kindOfType(state.type);
  if (!implied || implied.kind.endsWith("Patch")) return undefined;
  return new Doc({ ...implied, ...(withHeldLeaves(state.inputs) as Fields) }, provenanceOf(state, types, file));
}

function docsOfStates(states: unknown[], file: string): Doc[] {
  const types = storedTypes(states);
  const docs = states.flatMap((state) => docOfResource(state, types, file) ?? namedVersionIn(state, file) ?? []);
  return docs.map((doc) => inClusterOfPool(doc, docs));
}

/** What the stack holds, less what a failed update left to be deleted. */
export function docsOfStack(stack: Fields, file: string): Doc[] {
  const live = listAt(stack, "deployment", "resources").filter((state) => dig(state, "delete") !== true);
  return docsOfStates(live, file);
}

/** What the stack will hold after the update. Pulumi tells a replacement in several steps of one URN. */
export function docsOfPreview(preview: Fields, file: string): Doc[] {
  const states = listAt(preview, "steps").flatMap((step) => dig(step, "newState") ?? []);
  const last = new Map(states.map((state) => [dig(state, "urn"), state]));
  return docsOfStates([...last.values()], file);
}
