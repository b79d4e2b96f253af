/** The objects of a setup that a pool can adopt: linked in a snapshot, and each as someone wrote it. */
import { compact, dig, listAt, mapLeaves, remembered, type Fields } from "../../core/data";
import { errorsIn, type Finding } from "../../core/findings";
import type { Doc } from "../../kinds/doc";
import { isNodeClassKind } from "../../kinds/identity";
import { KUEUE } from "../../kinds/kind";
import type { AnyObject } from "../../kinds/metadata";
import { ObjectSet } from "../../kinds/set";
import { Snapshot } from "../../model/snapshot";
import { check, hasKnownVersion } from "../../rules/check";
import { SILENTLY, writtenMetadata, type WrittenMetadata } from "../fields";
import { copiesByKey, importedNamespace, keyOf, type GivenDoc, type ImportNotes } from "../given";

/** A manifest that has no error, and no value that is unknown or secret. */
export interface PlainManifest {
  apiVersion: string;
  kind: string;
  metadata: WrittenMetadata & { name: string; namespace?: string };
  [field: string]: unknown;
}

/** One of a known kind. It may have fields that are newer than its type, and a number for a quantity. */
type Original<T> = PlainManifest & Omit<T, "metadata">;

/** A manifest less its metadata and its status. The API server drops a field that is null. */
function contentOf(manifest: Fields): Fields {
  return mapLeaves({ ...manifest, metadata: undefined, status: undefined }, (leaf) => leaf ?? undefined) as Fields;
}

const originals = new WeakMap<object, PlainManifest>();

/**
 * What a pool has to render for an object of a setup: all that was written, in the same spelling and order, with no
 * default filled in. Values that become inputs are copied from here.
 */
export function originalOf<T extends AnyObject>(doc: Doc<T>): Original<T> {
  return remembered(originals, doc, () => {
    const { id, mutated } = doc;
    const metadata = { name: id.name, namespace: importedNamespace(id), ...writtenMetadata(doc as Doc, SILENTLY) };
    return { apiVersion: "", ...contentOf(mutated), kind: id.kind, metadata: compact(metadata) };
  }) as Original<T>;
}

function isSetupKind({ id }: Doc): boolean {
  return id.group === KUEUE || id.kind === "NodePool" || isNodeClassKind(id.kind);
}

/** Why Pulumi cannot take the object over, whatever its spec. */
function whyNotTakenOver({ manifest: { metadata } }: Doc): string | undefined {
  if (dig(metadata, "deletionTimestamp")) return "it is being deleted";
  if (dig(metadata, "labels", "app.kubernetes.io/managed-by") === "eks") return "EKS manages it";
  if (listAt(metadata, "ownerReferences").length > 0)
    return "another object owns it, whose controller would undo an edit";
  return undefined;
}

export class Setup {
  /** The first copy of every object, of whatever kind. */
  readonly docs: GivenDoc[];
  /** What `check` says of them. */
  readonly findings: Finding[];
  /** By key, why no pool can adopt an object. */
  readonly refusals = new Map<string, string>();
  /** The objects that a pool can adopt. None has an error or a held value, so no getter of the model ends early. */
  readonly snapshot: Snapshot;
  private readonly adoptable = new Map<string, Doc>();

  constructor(given: GivenDoc[], notes: ImportNotes) {
    const allCopies = [...copiesByKey(given).values()];
    for (const copies of allCopies) {
      if (isSetupKind(copies[0])) notes.onCopies(copies, contentOf);
    }
    this.docs = allCopies.map(([first]) => first);

    const named = this.docs.filter(({ isNamed }) => isNamed);
    this.findings = check(new ObjectSet(named));
    for (const { urn = "" } of errorsIn(this.findings)) this.refusals.set(urn, "it has an error");

    for (const doc of named.filter(isSetupKind)) this.adoptOrRefuse(doc, notes);
    this.snapshot = new Snapshot(new ObjectSet([...this.adoptable.values()]));
  }

  /** The object that a rendered one stands for. */
  docFor(rendered: PlainManifest): Doc | undefined {
    return this.adoptable.get(keyOf(rendered));
  }

  originalFor(rendered: PlainManifest): PlainManifest | undefined {
    const doc = this.docFor(rendered);
    return doc && originalOf(doc);
  }

  private adoptOrRefuse(doc: GivenDoc, notes: ImportNotes): void {
    const refusal = whyNotTakenOver(doc);
    if (refusal) this.refusals.set(doc.key, refusal);
    if (this.refusals.has(doc.key)) return;

    if (importedNamespace(doc.id) && !doc.id.namespace)
      notes.add("warning", doc, 'It names no namespace, so it is taken to be in "default".');
    writtenMetadata(doc, notes.warningsOn(doc));

    if (hasKnownVersion(doc)) this.adoptable.set(doc.key, doc);
    else this.refusals.set(doc.key, "workpool does not know its API version");
  }
}
