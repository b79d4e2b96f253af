/** A Kubernetes object on one side of an update. */
import { canonical, dig, isFields, listAt, type Fields } from "../core/data";
import { heldIn, isHeld } from "../core/held";
import { TYPE } from "../core/package";
import { parsePath, type Path } from "../core/path";
import { Doc } from "../kinds/doc";
import { objectKey, type Identity } from "../kinds/identity";
import { KARPENTER } from "../kinds/kind";
import { VALUES_KIND } from "../model/install/helm";
import { CONFIGURATION_GROUP } from "../model/install/statement";
import {
  UNKNOWN,
  kindOfType,
  nameInUrn,
  namedVersionIn,
  provenanceOf,
  typesInUrn,
  withHeldLeaves,
  type StoredTypes,
} from "../sources/pulumi-state";
import { textWithVariable } from "../sources/variables";

export type Installed = Pick<Identity, "group" | "kind" | "name">;

export interface Resource {
  doc: Doc;
  /** As it was written, even for a kind that has none. */
  namespace?: string;
  /** `group/Kind/namespace/name`. While some of that is not known, it goes by where the object comes from. */
  identity: string;
  isIdentified: boolean;
  /** False where the preview leaves the object out. Its `spec` is then unknown. */
  isShown: boolean;
  inPool: boolean;
  /** Its resource option of that name. */
  ignoreChanges?: Path[];
  /** For a Helm release, its objects. */
  installs: Installed[];
}

/** The object's name, or its resource's while that is not known. */
export function nameOf(doc: Pick<Doc, "id" | "origin">): string {
  return doc.id.name || nameInUrn(doc.origin([]).urn ?? "");
}

/** The object's resource, or else its place in a file. */
export function placeOf(doc: Doc): string {
  const { urn, file, line } = doc.origin([]);
  if (urn !== undefined) return nameInUrn(urn);
  return file === undefined ? doc.label : `${file}:${line}`;
}

/** Pulumi names an object that has no name, and tells that name in the outputs. */
function withName(manifest: Fields, name: string | undefined): Fields {
  const metadata = manifest.metadata ?? {};
  return name !== undefined && isFields(metadata) ? { ...manifest, metadata: { ...metadata, name } } : manifest;
}

/** Whether Pulumi writes it. Unlike kubectl apply, Pulumi removes from an object the fields that were added with kubectl. */
export function isOfPulumi(doc: Pick<Doc, "id" | "pool" | "origin">): boolean {
  return doc.id.cluster !== undefined || doc.pool !== undefined || doc.origin([]).urn !== undefined;
}

function identityOf({ group, kind, name }: Identity, namespace: string | undefined): string {
  return objectKey({ group, kind, namespace: group === KARPENTER ? undefined : namespace, name });
}

function sourceOf(doc: Doc): string {
  const { urn, file, line } = doc.origin([]);
  return urn ?? canonical([file, line, doc.label, doc.provenance.madeFor]);
}

/** For an object of any source. */
export function resourceOfDoc(doc: Doc): Resource {
  // A name with a variable in it is the same name for as long as it is written alike.
  const metadata = (field: string): unknown => dig(doc.manifest, "metadata", field);
  const name = textWithVariable(metadata("name")) ?? doc.id.name;
  const namespace = textWithVariable(metadata("namespace")) ?? doc.id.namespace;

  // Kueue's Configuration and its chart's values have no name, since a cluster has only one of each.
  const hasName = name !== "" || doc.id.group === CONFIGURATION_GROUP || doc.id.kind === VALUES_KIND;
  const isIdentified = hasName && heldIn(metadata("namespace")).every(textWithVariable);
  return {
    doc,
    namespace,
    identity: isIdentified ? identityOf({ ...doc.id, name }, namespace) : sourceOf(doc),
    isIdentified,
    isShown: true,
    inPool: isOfPool(doc),
    installs: [],
  };
}

function pathsIn(entry: unknown): Path[] {
  const path = typeof entry === "string" ? parsePath(entry) : undefined;
  return path ? [path] : [];
}

/** The objects of a Helm release, from a map of "Kind.group/group/version" to names. */
function installsOf(resourceNames: unknown): Installed[] {
  return Object.entries(isFields(resourceNames) ? resourceNames : {}).flatMap(([type, names]) => {
    const [kind, ...group] = type.split("/")[0].split(".");
    return listAt(names).map((name) => ({ group: group.join("."), kind, name: typeof name === "string" ? name : "" }));
  });
}

/** A field of the object's metadata as it is written, or else as the resource's outputs tell it. */
function metadataField(field: string, manifest: Fields, state: Fields): string | undefined {
  const values = [dig(manifest, "metadata", field), withHeldLeaves(dig(state, "outputs", "metadata", field))];
  return values.find((value) => typeof value === "string");
}

/** Undefined for a resource that is no Kubernetes object. `from` says which part of its state holds the object. */
export function resourceOf(
  state: unknown,
  stepUrn: string,
  stored: StoredTypes,
  from: "inputs" | "outputs" = "inputs",
): Resource | undefined {
  if (!isFields(state)) return undefined;
  const urn = typeof state.urn === "string" ? state.urn : stepUrn;
  const namedVersion = namedVersionIn({ ...state, urn });
  if (namedVersion) return { ...resourceOfDoc(namedVersion), identity: urn };

  const types = typesInUrn(urn);
  const type = kindOfType(typeof state.type === "string" ? state.type : types.at(-1));
  if (!type) return undefined;

  const written = withHeldLeaves(state[from]);
  const isShown = isFields(written) && Object.keys(written).length > 0;
  const manifest = isShown ? written : { spec: UNKNOWN };
  const name = metadataField("name", manifest, state);
  const namespace = metadataField("namespace", manifest, state);
  const doc = new Doc({ ...withName(manifest, name), ...type }, provenanceOf({ ...state, urn }, stored));

  const mayHaveNamespace = isHeld(manifest.metadata) || (dig(manifest, "metadata", "namespace") ?? null) !== null;
  const isIdentified = name !== undefined && (namespace !== undefined || !mayHaveNamespace);
  return {
    doc,
    namespace,
    identity: isIdentified ? identityOf(doc.id, namespace) : urn,
    isIdentified,
    isShown,
    inPool: types.slice(0, -1).some((parent) => parent.endsWith(TYPE)),
    ignoreChanges: listAt(state, "ignoreChanges").flatMap(pathsIn),
    installs: [manifest.resourceNames, dig(state, "outputs", "resourceNames")].flatMap(installsOf),
  };
}

/** Whether a pool made the object, from its inputs or in a stack. */
export function isOfPool({ pool, provenance }: Pick<Doc, "pool" | "provenance">): boolean {
  return pool !== undefined || provenance.parent !== undefined;
}
