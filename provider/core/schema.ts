/** The words that inputs and outputs are defined in: Zod schemas, with the notes that Pulumi's schema needs. */
import * as z from "zod/mini";
import { remembered } from "./data";
import type { Message, Rule } from "./findings";
import type { Val } from "./held";

export type Schema<T = unknown> = z.ZodMiniType<T>;
export type Parsed<S extends Schema> = z.output<S>;

export interface Notes {
  /** The name of the type in the SDKs. */
  title?: string;
  /** The reference prints its first paragraph and that of `change`. Editors show all. */
  description?: string;
  /** What an edit does to running nodes and jobs. */
  change?: string;
  /** Whether the value may be unknown and secret, or only unknown. Without this it may be neither. */
  held?: "any" | "unknown";
  /** Types besides text that are taken and written as text. */
  lenient?: ("number" | "integer" | "boolean")[];
  /** Advice on field names that people bring from elsewhere. */
  hints?: Record<string, string>;
  /** Advice on a text that is not among the choices, where the list of them is not enough. */
  advice?: (written: string) => string | undefined;
  /** What becomes of a manifest's fields that are not listed. Without this, they may be from a newer release. */
  others?: "refused" | "passed";
  /** The way out for such a field that is refused, where it is not to remove it. */
  strayAdvice?: string;
  /** Whether thousands of manifests may have the same value here. Their bodies then share one copy of it. */
  isOftenAlike?: true;
}

export type Def = z.core.$ZodTypes["_zod"]["def"];

export function defOf(schema: Schema): Def {
  return schema.def as Def;
}

/** The schema of a field, without the mark that it is required, is optional or has a default. */
export function unwrapped(field: Schema): Schema {
  const def = defOf(field);
  const isMarked = def.type === "nonoptional" || def.type === "optional" || def.type === "prefault";
  return isMarked ? (def.innerType as Schema) : field;
}

/** The fields of a group. Undefined for any other schema. */
export function shapeOf(schema: Schema): Record<string, Schema> | undefined {
  const def = defOf(schema);
  return def.type === "object" ? (def.shape as Record<string, Schema>) : undefined;
}

/** Zod merges the notes of a schema and of those that it was cloned from each time that it is asked. */
const mergedNotes = new WeakMap<Schema, Notes>();

export function notesOf(schema: Schema): Notes {
  return remembered(mergedNotes, schema, () => (z.globalRegistry.get(schema) ?? {}) as Notes);
}

function register<S extends Schema>(schema: S, notes: Notes): S {
  z.globalRegistry.add(schema, { ...notes });
  return schema;
}

export function noted<S extends Schema>(schema: S, notes: Notes): S {
  return register(z.clone(schema), notes);
}

/** A rule on one value. `problem` words what is wrong with it, or returns nothing. */
export function must<T>(rule: Rule, problem: (value: T) => Message | false | undefined): z.core.$ZodCheck<T> {
  return z.check<T>((payload) => {
    const message = problem(payload.value);
    if (message) payload.issues.push({ code: "custom", input: payload.value, params: { rule, message } });
  });
}

export function text(...checks: z.core.$ZodCheck<string>[]): Schema<string> {
  return z.string().check(...checks);
}

/** Text that YAML users also write as a number. */
export function numeral(...checks: z.core.$ZodCheck<string>[]): Schema<string> {
  return register(text(...checks), { lenient: ["number"] });
}

export const INT32 = 2 ** 31 - 1;

export function integer(min: number, max: number = INT32): Schema<number> {
  return z.int().check(z.gte(min), z.lte(max));
}

export const flag: Schema<boolean> = z.boolean();

export function choice<const T extends string>(title: string, values: readonly T[]): Schema<T> {
  return register(z.enum(values), { title }) as unknown as Schema<T>;
}

export function list<T>(item: Schema<T>, min: number = 0, max: number = Infinity): Schema<T[]> {
  const bounds = [...(min > 0 ? [z.minLength(min)] : []), ...(max < Infinity ? [z.maxLength(max)] : [])];
  return z.array(item).check(...bounds);
}

export function map<T>(value: Schema<T>, key: Schema<string> = z.string()): Schema<Record<string, T>> {
  return z.record(key as z.ZodMiniString<string>, value);
}

/** An object that is passed on as it is. */
export const freeForm: Schema<Record<string, unknown>> = map(z.unknown());

/** A group of fields. For inputs and outputs, mark each as `required`, `optional` or `defaulted`. */
export function object<S extends Record<string, Schema>>(
  shape: S,
  notes: Notes = {},
): z.ZodMiniObject<S, z.core.$strict> {
  return register(z.strictObject(shape), notes);
}

/** May be unknown in a preview, and may be secret. */
export function held<T>(schema: Schema<T>): Schema<Val<T>> {
  return noted(schema, { held: "any" });
}

/** May be unknown in a preview, but names something, so it may not be secret. */
export function late<T>(schema: Schema<T>): Schema<Val<T>> {
  return noted(schema, { held: "unknown" });
}

export function required<T>(schema: Schema<T>, description?: string, change?: string): Schema<T> {
  return register(z.nonoptional(schema), { description, change }) as Schema<T>;
}

export function optional<T>(schema: Schema<T>, description?: string, change?: string): z.ZodMiniOptional<Schema<T>> {
  return register(z.optional(schema), { description, change });
}

/** The default goes into every SDK and lives on in old ones: never use this for a value that is inherited or derived. */
export function defaulted<T>(schema: Schema<T>, value: NoInfer<T>, description: string, change: string): Schema<T> {
  return register(z.prefault(schema, value as never), { description, change }) as Schema<T>;
}

/** An object whose own defaults apply when it is left out. */
export function filled<T>(schema: Schema<T>, description: string, change: string): Schema<T> {
  return defaulted(schema, {} as T, description, change);
}

/** The effects that many inputs share. */
export const HARMLESS = "Changing it leaves running nodes and jobs alone.";
export const SEE_FIELDS = "Changing it does what each field says.";
export const REPLACES_NODES = "Changing it replaces every node, at the pace of the budgets.";
