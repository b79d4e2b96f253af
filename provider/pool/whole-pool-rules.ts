/** Rules on a pool as a whole: how large it is, and that its objects' names are short enough and differ. */
import { isFields, type Fields } from "../core/data";
import { errorRule, type Report } from "../core/findings";
import { peek, Held, isUnknown } from "../core/held";
import { formatPath, type Path } from "../core/path";
import { quote } from "../core/words";
import { MAX_ANNOTATION_BYTES, TOO_LARGE, annotationBytes } from "../kinds/metadata";
import { MAX_LABEL } from "../units/names";
import type { PoolInputs } from "./inputs";
import type { Pool } from "./nodes/flavors";
import { patchCopies } from "./patches/apply";
import { plannedLabel, childKey, type Planned } from "./planned";

export const LONG_NAME = errorRule(
  "name-too-long",
  "A generated name has more than 63 characters. Shorten the names that it is made of, or set its name yourself.",
);
export const SAME_IDENTITY = errorRule(
  "same-identity",
  "Two objects would have one kind, namespace and name. Rename one.",
);
export const TOO_MANY_OBJECTS = errorRule("too-many-objects", "A pool makes 5,000 objects at most. Split it.");
export const POOL_TOO_LARGE = errorRule(
  "pool-too-large",
  "A pool's inputs take 512 MiB at most once written out. So do its objects together. Shorten what goes into many objects, or split the pool.",
);

interface Size {
  /** Characters of keys, values and the marks between them. No JSON of the tree is shorter. */
  text: number;
  lines: number;
  /** Levels of indentation, over all lines. */
  indents: number;
}

/** To remember a smaller part takes longer than to measure it again. */
const MANY_LINES = 100;

/** Tells how large a tree is once written out, without writing it. A large part that is shared is measured once. */
export class Ruler {
  private readonly measured = new Map<object, Size>();

  /** Its characters as YAML, not counting quotes and escapes. */
  written(tree: unknown): number {
    const { text, indents } = this.measure(tree);
    return text + 2 * indents;
  }

  /** What is absent or unknown takes no room. */
  measure(tree: unknown): Size {
    const value = peek(tree);
    if (value === undefined) return { text: 0, lines: 0, indents: 0 };
    if (!isCollection(value)) return { text: String(value).length + 1, lines: 1, indents: 0 };

    const size = this.measured.get(value) ?? this.measureCollection(value);
    if (size.lines >= MANY_LINES) this.measured.set(value, size);
    return size;
  }

  private measureCollection(collection: object): Size {
    const size = { text: 0, lines: 0, indents: 0 };
    const keyed = !Array.isArray(collection);
    for (const key of Object.keys(collection)) {
      const child = (collection as Fields)[key];
      if (peek(child) === undefined) continue;
      const { text, lines, indents } = this.measure(child);
      // A collection starts on the line below its key, and a list's dash stands in the indentation.
      const below = keyed && isCollection(peek(child));
      size.text += text + (keyed ? key.length + 2 : 0);
      size.lines += lines + (below ? 1 : 0);
      size.indents += indents + (below || !keyed ? lines : 0);
    }
    return size;
  }
}

function isCollection(value: unknown): value is object {
  return Array.isArray(value) || isFields(value);
}

const MEBIBYTE = 2 ** 20;
const MAX_OBJECTS = 5000;
const MAX_BYTES = MEBIBYTE;
/** Just above the longest text that Node.js can hold, `buffer.constants.MAX_STRING_LENGTH`. */
const MAX_POOL_MIB = 512;

/** A part of a pool, and the number of places that it will be written to. */
export interface Copied {
  path: Path;
  tree: unknown;
  copies: number;
}

export function inputParts(written: unknown): Copied[] {
  return Object.entries(isFields(written) ? written : {}).map(([name, tree]) => ({ path: [name], tree, copies: 1 }));
}

/** The objects, and what is about to be copied into them. */
export function objectParts(objects: Planned[], { metadata, patches }: PoolInputs): Copied[] {
  return [
    ...objects.map(({ path, manifest }) => ({ path, tree: manifest, copies: 1 })),
    { path: ["metadata"], tree: metadata, copies: objects.length },
    ...patchCopies(objects, patches),
  ];
}

/** Whether the parts are within the limit on a whole pool. It copies nothing, so ask before making the copies. */
export function fitsInPool(parts: Copied[], report: Report): boolean {
  const ruler = new Ruler();
  const sized = parts.map((part) => ({ ...part, size: ruler.written(part.tree) * part.copies }));
  const total = sized.reduce((sum, { size }) => sum + size, 0);
  if (total <= MAX_POOL_MIB * MEBIBYTE) return true;

  const { path, copies, size } = sized.reduce((largest, part) => (part.size > largest.size ? part : largest));
  const mebibytes = (characters: number): string => `${Math.ceil(characters / MEBIBYTE)} MiB`;
  const cause = copies > 1 ? `since it goes into ${copies} objects` : "counting each repeat of a text in full";
  report.add(
    POOL_TOO_LARGE,
    path,
    `The pool would take ${mebibytes(total)} once written out, and the most is ${MAX_POOL_MIB} MiB. This is its largest part, with ${mebibytes(size)}, ${cause}. Shorten it, or split the pool.`,
  );
  return false;
}

function sizeOf(tree: unknown): number {
  return Buffer.byteLength(
    JSON.stringify(tree, (_, value: unknown) => (value instanceof Held ? (value.value as unknown) : value)),
  );
}

function checkSize(object: Planned, ruler: Ruler, report: Report): void {
  const { manifest, path } = object;
  const refuse = (size: string): void =>
    report.add(
      TOO_LARGE,
      path,
      `${quote(plannedLabel(object))} would take ${size}. The most is ${MAX_BYTES}, and ${MAX_ANNOTATION_BYTES} for annotations. Shorten it.`,
    );

  // The exact figure takes writing the object out.
  const least = ruler.measure(manifest).text;
  if (least > MAX_BYTES) return refuse(`at least ${least} bytes`);

  const bytes = sizeOf(manifest);
  const annotated = annotationBytes(manifest.metadata.annotations);
  if (bytes > MAX_BYTES || annotated > MAX_ANNOTATION_BYTES)
    refuse(`${bytes} bytes, ${annotated} of them in annotations`);
}

function checkNameLength({ manifest, path, userNamed }: Planned, report: Report): void {
  const { name } = manifest.metadata;
  if (name.length <= MAX_LABEL || userNamed) return;
  const message = `The name ${quote(name)} would have ${name.length} characters, and the most is ${MAX_LABEL}. Shorten the names that it is made of.`;
  report.add(LONG_NAME, path, message);
}

/** The objects so far, by what must tell them apart in the cluster and in the stack. */
interface Seen {
  byLabel: Map<string, Planned>;
  byChildKey: Map<string, Planned>;
}

function checkIdentity({ refuseStructure }: Pool, object: Planned, { byLabel, byChildKey }: Seen): void {
  const { manifest, path } = object;
  const label = plannedLabel(object);
  const key = `${manifest.kind} ${childKey(object)}`;
  const isLabelKnown = !isUnknown(manifest.metadata.namespace);

  const namesake = isLabelKnown ? byLabel.get(label) : undefined;
  const other = namesake ?? byChildKey.get(key);
  if (other) {
    const wayOut = (namesake && object.renaming) ?? "Rename one.";
    return refuseStructure(SAME_IDENTITY, path, `${quote(label)} also comes from ${formatPath(other.path)}. ${wayOut}`);
  }

  byChildKey.set(key, object);
  if (isLabelKnown) byLabel.set(label, object);
}

export function checkObjects(pool: Pool, objects: Planned[]): void {
  const { report } = pool;
  if (objects.length > MAX_OBJECTS) {
    const message = `The pool would make ${objects.length} objects, and the most is ${MAX_OBJECTS}. Split it.`;
    report.add(TOO_MANY_OBJECTS, [], message);
  }

  const ruler = new Ruler();
  const seen: Seen = { byLabel: new Map(), byChildKey: new Map() };
  for (const object of objects) {
    checkNameLength(object, report);
    checkIdentity(pool, object, seen);
    checkSize(object, ruler, report);
  }
}
