/** What a review is of: objects before and after an update, wherever they come from. */
import { canonical, dig, unique } from "../core/data";
import type { Words } from "../core/saying";
import type { Doc } from "../kinds/doc";
import { replacingFields } from "../kinds/kind";
import { isSettledByText } from "../sources/variables";
import type { ForeignStep } from "./foreign/steps";
import { runsInEveryUpdate } from "./hooks";
import type { Notice } from "./notices";
import { isRenamed, isReplacedOnChange, optionDoubts } from "./options";
import { SYNC_OPTIONS } from "./proof";
import { resourceOfDoc, type Resource } from "./resource";

export interface Step {
  op: "same" | "create" | "update" | "replace" | "delete";
  before?: Resource;
  after?: Resource;
  adopted?: boolean;
  /** Pulumi forgets it, and leaves it in the cluster. */
  retained?: boolean;
  /** A deletion that an earlier update left undone. */
  pending?: boolean;
  /** Where in a folder its object is defined, if other directories define it too. */
  directory?: string;
  /** Why the name of its object, or its place in a folder, may do more than the step shows. */
  doubt?: Words;
}

/** A resource or a file that changes, and that may hold objects which the steps do not show. */
export interface Unseen {
  kind: string;
  name: string;
  reason: Words;
}

export function unseenFile(name: string, reason: Words): Unseen {
  return { kind: "File", name, reason };
}

export interface Update {
  steps: Step[];
  /** The steps by cluster, if a folder holds several. One step may be in more than one. */
  directories?: ClusterSteps[];
  /** Whether the unchanged resources are there too. */
  complete: boolean;
  errors: string[];
  /** The steps of the Pulumi resources that are not Kubernetes objects. */
  foreign?: ForeignStep[];
  unseen?: Unseen[];
  /** What its sources leave open, and how it is taken. */
  assumptions?: Words[];
  /** Set if it is the step between two sources, and not Pulumi's. */
  isOfFiles?: true;
  /** What the guards of its pools said. */
  guard?: Notice[];
}

/** One object before and after. It has no `before` if it is new, and no `after` if it goes. */
export interface Versions {
  before?: Doc;
  after?: Doc;
  /** Whether `before` is a live object, which the update takes over. */
  adopted?: boolean;
}

function annotationOf({ manifest }: Doc, key: string): string {
  const value = dig(manifest, "metadata", "annotations", key);
  return typeof value === "string" ? value : "";
}

/** Pulumi replaces some of a pool's objects, where kubectl would fail to edit them. Argo CD and Flux do when told to. */
function isReplaced({ doc: before }: Resource, { doc: after, inPool }: Resource): boolean {
  const { immutable = [] } = after.kind;
  const differs = (field: string): boolean => {
    const path = field.split(".");
    return canonical(dig(before.manifest, ...path)) !== canonical(dig(after.manifest, ...path));
  };

  if (runsInEveryUpdate(after) || isReplacedOnChange(before, after)) return true;
  if (annotationOf(after, SYNC_OPTIONS).includes("Force=true")) return ["metadata", "spec"].some(differs);
  if (annotationOf(after, "kustomize.toolkit.fluxcd.io/force").toLowerCase() === "enabled")
    return immutable.some(differs);
  return inPool && replacingFields(after.kind).some(differs);
}

function isRetained(doc: Doc): boolean {
  if (doc.provenance.declaration?.retainOnDelete && !doc.provenance.protected) return true;
  const isKept = annotationOf(doc, "kustomize.toolkit.fluxcd.io/prune").toLowerCase() === "disabled";
  return doc.provenance.retained ?? (isKept || annotationOf(doc, SYNC_OPTIONS).includes("Prune=false"));
}

function isSame({ manifest: before }: Doc, { manifest: after }: Doc): boolean {
  return before === after || (canonical(before) === canonical(after) && isSettledByText(after));
}

function keepsName(before: Doc, after: Doc): boolean {
  const nameIn = ({ manifest }: Doc): unknown[] => ["name", "namespace"].map((key) => dig(manifest, "metadata", key));
  return canonical(nameIn(before)) === canonical(nameIn(after)) && isSettledByText(nameIn(after));
}

const MAY_BE_ANOTHER =
  "Its name or its namespace is not known, and may change. The object is then deleted, and another is created.";

function stepOf({ adopted, ...docs }: Versions): Step {
  const before = docs.before && resourceOfDoc(docs.before);
  const after = docs.after && resourceOfDoc(docs.after);
  if (!before) return { op: "create", after };
  if (!after) return { op: "delete", before, retained: isRetained(before.doc) };
  if (adopted) return { op: "update", before, after, adopted };
  const changesOptions = optionDoubts(before.doc, after.doc).length > 0;
  if (isSame(before.doc, after.doc) && !changesOptions) return { op: "same", before, after };

  const op = isReplaced(before, after) ? "replace" : "update";
  if (!before.isIdentified && !after.isIdentified)
    return { op, before, after, doubt: keepsName(before.doc, after.doc) ? undefined : MAY_BE_ANOTHER };
  if (before.identity !== after.identity) return { op: "replace", before, after, retained: isRetained(before.doc) };
  return { op, before, after };
}

function stepsOf(versions: Versions): Step[] {
  const { before, after } = versions;
  const isAnother = isRenamed(before?.provenance.declaration, after?.provenance.declaration);
  return isAnother ? [stepOf({ after }), stepOf({ before })] : [stepOf(versions)];
}

/** The update that takes each object from one version to the other. `objects` include those that stay as they are. */
export function updateOf(objects: Versions[]): Update {
  return { steps: objects.flatMap(stepsOf), complete: true, errors: [] };
}

export interface ClusterSteps {
  /** Its Kubernetes provider or its directory, if there are several. */
  name?: string;
  isDirectory?: true;
  steps: Step[];
}

/** A name that is not known yet may well be the old one, so both sides of such a step count as one object. */
function settleIdentity(step: Step): Step {
  const { before, after } = step;
  if (!before || !after) return step;

  const isOneObject = step.op === "update" || !before.isIdentified || !after.isIdentified;
  return isOneObject ? { ...step, after: { ...after, identity: before.identity } } : step;
}

/** The part of a step that happens in one cluster. Only a replacement takes an object from one to another. */
function partIn(cluster: string, step: Step): Step[] {
  const isHere = (resource?: Resource): boolean => !!resource && (resource.doc.id.cluster ?? cluster) === cluster;
  const leaves = isHere(step.before);
  const arrives = isHere(step.after);
  if (step.op !== "replace") {
    const happensHere = step.after ? arrives : leaves;
    return happensHere ? [step] : [];
  }

  if (leaves && arrives) return [step];
  if (leaves) return [{ ...step, op: "delete", after: undefined }];
  return arrives ? [{ op: "create", after: step.after }] : [];
}

/** An object that names no provider is in every cluster. */
function byProvider(written: Step[]): ClusterSteps[] {
  const steps = written.map(settleIdentity);
  const sides = steps.flatMap(({ op, before, after }) => (op === "replace" ? [before, after] : [after ?? before]));
  const names = unique(sides.flatMap((resource) => resource?.doc.id.cluster ?? []));
  if (names.length < 2) return [{ steps }];
  return names.map((name) => ({ name, steps: steps.flatMap((step) => partIn(name, step)) }));
}

export function clustersOf({ steps, directories }: Pick<Update, "steps" | "directories">): ClusterSteps[] {
  if (!directories) return byProvider(steps);
  return directories.flatMap((directory) => {
    const providers = byProvider(directory.steps);
    return providers.length > 1 ? providers : { ...providers[0], name: directory.name, isDirectory: true };
  });
}
