/** Reads a manifest by its kind's schema, as the API server would, and keeps all that has the right shape. */
import { isFields, isSameTree, mapValues, entry, type Fields } from "../core/data";
import { warningRule, type Report } from "../core/findings";
import { isAbsent, Held, REFUSED, derive, isUnknown, peek } from "../core/held";
import { formatPath, type Path } from "../core/path";
import { defOf, notesOf, shapeOf, unwrapped, type Schema, type Def } from "../core/schema";
import { checkLeaf, HAS_PIECE, UNKNOWN_FIELD, mayBePiece } from "../core/shape-faults";
import { FAILED, SchemaWalk } from "../core/walk";
import { closeTo, quote } from "../core/words";
import type { Body } from "./fields";

export const NEWER_FIELD = warningRule(
  "newer-field",
  "workpool does not know the field, and passes it on unchecked. The API server refuses it unless the cluster runs a newer release that has it. Remove it, or ignore this rule.",
);

/** The groups below this one, outside lists, that have a field of that name. */
function homesBelow(schema: Schema, name: string): Path[] {
  return Object.entries(shapeOf(schema) ?? {}).flatMap(([step, field]) => {
    const inner = unwrapped(field);
    const homes = entry(shapeOf(inner), name) ? [[]] : homesBelow(inner, name);
    return homes.map((home) => [step, ...home]);
  });
}

/** One name holds the other whole, as `httpPutResponseHopLimit` holds `hopLimit`. */
function shortened(name: string, names: string[]): string | undefined {
  return names.find((known) => name.length > 3 && known.toLowerCase().includes(name.toLowerCase()));
}

/** The field of the group that the name is a slip for, if any. */
function fieldMeant(name: string, group: Schema): string | undefined {
  const names = Object.keys(shapeOf(group) ?? {});
  return closeTo(name, names) ?? shortened(name, names);
}

/** What its author must have meant, if that can be told. */
function mistake(name: string, groups: readonly Schema[]): string | undefined {
  const group = groups[groups.length - 1];
  const hint = entry(notesOf(group).hints, name);
  if (hint) return hint;

  const [below] = homesBelow(group, name);
  if (below) return `It belongs under ${formatPath(below)}. Move it there.`;

  const levels = groups.toReversed().findIndex((outer) => entry(shapeOf(outer), name));
  if (levels > 0) {
    const depth = levels === 1 ? "one level" : `${levels} levels`;
    return `It is ${depth} too deep, and belongs further out. Check its indentation.`;
  }

  const meant = fieldMeant(name, group);
  return meant && `Did you mean ${quote(meant)}?`;
}

/**
 * A field that the schema lacks is a mistake, or comes from a release that is newer than the schema.
 * `groups` are those that hold the field, outermost first, and `path` leads to the last of them.
 */
function reportStrayField(name: string, value: unknown, groups: readonly Schema[], path: Path, report: Report): void {
  const { others, strayAdvice = "Remove it." } = notesOf(groups[groups.length - 1]);
  const meant = mistake(name, groups);
  if (!meant && mayBePiece(name, value, path))
    return report.add(others === "refused" ? UNKNOWN_FIELD : NEWER_FIELD, path, HAS_PIECE);

  const advice = meant ?? (others === "refused" ? strayAdvice : undefined);
  if (advice) return report.add(UNKNOWN_FIELD, [...path, name], `There is no field ${quote(name)} here. ${advice}`);
  report.add(
    NEWER_FIELD,
    [...path, name],
    `workpool knows no field ${quote(name)} here. The API server refuses it, unless the cluster runs a newer release that has it. Remove it, or ignore this rule.`,
  );
}

const INT64_LIMIT = 2 ** 63;

/** A whole number as text, in a field that takes either. */
function asText(value: unknown, schema: Schema): unknown {
  const isWhole = typeof value === "number" && Number.isInteger(value) && Math.abs(value) < INT64_LIMIT;
  return isWhole && notesOf(schema).lenient?.includes("integer") ? BigInt(value).toString() : value;
}

/** A list or a map that is held as a whole, as one whose items are held. */
function withHeldItems(input: unknown): unknown {
  if (!(input instanceof Held)) return input;
  const hold = (item: unknown): unknown =>
    isUnknown(item)
      ? item
      : new Held(input.from, input.secret || (item instanceof Held && item.secret), true, peek(item));
  const value: unknown = input.value;
  if (Array.isArray(value)) return value.map(hold);
  return isFields(value) ? mapValues(value, hold) : input;
}

/** What Go makes of null. */
function zeroOf(schema: Schema): unknown {
  const zeros: Fields = { object: {}, record: {}, array: [], number: 0, boolean: false };
  return zeros[defOf(schema).type] ?? "";
}

/** Under this key a group of a body keeps the names of the fields that its schema lacks. A copy by `...` keeps it too. */
const STRAYS = Symbol("strays");

/** The fields that were written in this group of a body, and that workpool does not know. */
export function strayFieldsOf(group: object): string[] {
  return (group as { [STRAYS]?: string[] })[STRAYS] ?? [];
}

/** By a schema that `isOftenAlike`, the latest values that were read with no fault. */
const soundValues = new WeakMap<Schema, unknown[]>();
/** Teams come in a few sizes, or else all differ. */
const MOST_KEPT = 8;

class ManifestWalk extends SchemaWalk {
  constructor(
    report: Report,
    private readonly builtIn: boolean,
  ) {
    super(report);
  }

  override value(schema: Schema, input: unknown): unknown {
    if (!notesOf(schema).isOftenAlike) return super.value(schema, input);

    const sound = soundValues.get(schema) ?? [];
    const alike = sound.find((value) => isSameTree(value, input));
    if (alike) return alike;

    let read: unknown;
    const isSound = this.report.passes(() => (read = super.value(schema, input)));
    if (isSound) soundValues.set(schema, [read, ...sound].slice(0, MOST_KEPT));
    return read;
  }

  /** The API server drops a map's entry that is null. Go makes a zero of a list's item that is null, and a CRD refuses it. */
  protected override opened(def: Def, input: unknown): unknown {
    const whole = withHeldItems(input);
    if (def.type === "record" && isFields(whole))
      return mapValues(whole, (item) => (isAbsent(item) ? undefined : item));
    if (def.type === "array" && Array.isArray(whole) && this.builtIn)
      return whole.map((item: unknown) => (isAbsent(item) ? zeroOf(def.element as Schema) : item));
    return whole;
  }

  protected override group(schema: Schema, shape: Record<string, Schema>, input: unknown): unknown {
    const read = super.group(schema, shape, input);
    if (!isFields(read) || !isFields(input) || notesOf(schema).others === "passed") return read;

    const strays = Object.keys(input).filter((name) => !Object.hasOwn(shape, name) && !isAbsent(input[name]));
    return strays.length === 0 ? read : { ...read, [STRAYS]: strays };
  }

  /** A group is never held as a whole, so each of its fields is `REFUSED`. */
  protected unread(schema: Schema, input: unknown): unknown {
    const shape = shapeOf(schema);
    return shape ? mapValues(shape, (field) => this.unread(unwrapped(field), REFUSED)) : input;
  }

  protected strayField(name: string, value: unknown, group: Schema): string | undefined {
    if (peek(value) === undefined || notesOf(group).others === "passed") return undefined;
    reportStrayField(name, value, this.groups, [...this.path], this.report);
    return fieldMeant(name, group);
  }

  protected leaf(schema: Schema, input: unknown): unknown {
    const value = asText(peek(input), schema);
    if (checkLeaf(schema, value, input, this.path, this.report)) return FAILED;
    return input instanceof Held ? derive(input, () => value) : value;
  }
}

/**
 * The manifest in the shape of its type, whatever it holds. Each fault is reported, and leaves `REFUSED` in its place.
 * `builtIn` says that the server decodes it into Go's types, and not by a CRD.
 */
export function readBody<T>(schema: Schema<T>, manifest: Fields, report: Report, builtIn: boolean = false): Body<T> {
  return new ManifestWalk(report, builtIn).value(schema, manifest) as Body<T>;
}
