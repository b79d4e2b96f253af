/** The objects that `workpool import` is given, and what it tells the user about them. */
import { canonical, dig, groupBy, isFields, listAt, nonEmpty, type Fields } from "../core/data";
import type { Severity } from "../core/findings";
import { formatPath } from "../core/path";
import { UNKNOWN_FIELD } from "../core/shape-faults";
import { shellCommand } from "../core/shell";
import { quote, series } from "../core/words";
import { Doc } from "../kinds/doc";
import { identify, namespaceOf, objectKey, type Identity } from "../kinds/identity";
import { LOCAL_QUEUE } from "../kinds/kueue/local-queue";
import { isTakenOver } from "../kinds/managed-fields";
import type { Located } from "../sources/located";
import { objectName, openLists } from "../sources/manifests";
import type { Warn } from "./fields";

/** A file, or else the context of a cluster. */
export type ImportSource = Located | { context: string };

/** An object with the place that it was read from. A finding on it has the object's `key` as its `urn`. */
export class GivenDoc extends Doc {
  readonly key: string;
  /** What messages call its source. */
  readonly file: string;

  constructor(
    manifest: Fields,
    readonly source: ImportSource,
  ) {
    const key = keyOf(manifest);
    const file = "file" in source ? source.file : source.context;
    const position = "file" in source ? source.position : undefined;
    super(manifest, { origin: (path) => ({ path, isInput: false, file, ...position?.(path), urn: key }) });
    this.key = key;
    this.file = file;
  }

  get isNamed(): boolean {
    return this.id.kind !== "" && this.id.name !== "";
  }
}

/** The objects in some documents, with their lists opened. Anything but a map becomes an object with no name. */
export function givenDocs(documents: unknown[], source: ImportSource): GivenDoc[] {
  return openLists(documents).map(({ value }) => new GivenDoc(isFields(value) ? value : {}, source));
}

/** Of the kinds that are imported, only a LocalQueue has a namespace. */
export function importedNamespace(id: Identity): string | undefined {
  return id.kind === LOCAL_QUEUE.name ? namespaceOf(id) : undefined;
}

/** The key that an object shares with its copies, and with what a pool renders in its place. */
export function keyOf(manifest: Fields): string {
  const id = identify(manifest);
  return objectKey({ ...id, namespace: importedNamespace(id) });
}

export function copiesByKey(docs: GivenDoc[]): Map<string, GivenDoc[]> {
  return groupBy(docs, ({ key }) => key);
}

/** Whether an item of `managedFields` has a part of the object's spec, or a priority class's value. */
function managesContent(entry: unknown): boolean {
  const managesSpec = nonEmpty(dig(entry, "fieldsV1", "f:spec") ?? {}) !== undefined;
  const managesValue = dig(entry, "fieldsV1", "f:value") !== undefined;
  return !dig(entry, "subresource") && (managesSpec || managesValue);
}

/** What to do about the managers that would keep fields of an adopted object, if it has any. */
function handoverAdvice({ id, manifest, source }: GivenDoc): string | undefined {
  const others = listAt(manifest, "metadata", "managedFields").flatMap((entry, i) => {
    const manager = String(dig(entry, "manager"));
    const keepsFields = managesContent(entry) && !isTakenOver(manager);
    return keepsFields ? [{ manager, path: `/metadata/managedFields/${i}/manager` }] : [];
  });
  if (others.length === 0) return undefined;

  const patch = others.flatMap(({ manager, path }) => [
    { op: "test", path, value: manager },
    { op: "replace", path, value: `kubectl-${manager}` },
  ]);
  const namespace = dig(manifest, "metadata", "namespace");
  const command = ["kubectl"];
  if ("context" in source) command.push(`--context=${source.context}`);
  if (typeof namespace === "string") command.push(`--namespace=${namespace}`);
  command.push("patch", `${id.kind.toLowerCase()}.${id.group}/${id.name}`, "--type=json", "-p", JSON.stringify(patch));

  const managers = others.map(({ manager }) => quote(manager));
  return `Its fields belong to ${series(managers, "and")}, so Pulumi could not change or remove them. Once nothing else manages it, and before "pulumi up", hand them over:\n  ${shellCommand(command)}`;
}

export const LACKS_NAME = "A document that lacks kind or metadata.name is left out.";

/** Lines for standard error, each of them once. */
export class ImportNotes {
  readonly lines = new Set<string>();
  hasErrors = false;

  add(severity: Severity, { file, id, manifest }: GivenDoc, message: string): void {
    this.hasErrors ||= severity === "error";

    const name = objectName(manifest);
    const namespace = id.kind === LOCAL_QUEUE.name && id.namespace;
    const label = name && namespace ? `${name} in ${quote(namespace)}` : name;
    this.lines.add([file, severity, label, message].filter(Boolean).join(": "));
  }

  /** Of an object's copies the first is used, so one that differs from it is an error. */
  onCopies([first, ...copies]: GivenDoc[], contentOf: (manifest: Fields) => unknown): void {
    const message = `It is in ${first.file} too, with another spec, and that one is used. Remove the one that is not live.`;
    for (const copy of copies) {
      const differs = canonical(contentOf(copy.manifest)) !== canonical(contentOf(first.manifest));
      if (differs) this.add("error", copy, message);
    }
  }

  /** Warns if Pulumi would not get all fields of an object that it adopts. */
  onAdopted(doc: GivenDoc): void {
    const advice = handoverAdvice(doc);
    if (advice) this.add("warning", doc, advice);
  }

  /** Gives a function that warns about the object. A field that its kind does not have is told as the mistake that it is. */
  warningsOn(doc: GivenDoc): Warn {
    return (message, leftOut) => {
      const field = leftOut && formatPath(leftOut);
      const faults = field ? doc.faults : [];
      const fault = faults.find(({ rule, path }) => rule === UNKNOWN_FIELD.id && formatPath(path) === field);
      this.add("warning", doc, fault ? `${field} is left out. ${fault.message}` : message);
    };
  }
}
