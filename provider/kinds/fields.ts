/** The words that kinds are defined in. A schema describes the plain object, as its CRD does. */
import * as z from "zod/mini";
import { remembered } from "../core/data";
import type { Rule } from "../core/findings";
import type { Val } from "../core/held";
import { must, noted, object, text, type Parsed, type Schema } from "../core/schema";
import { OUT_OF_RANGE } from "../core/shape-faults";
import { quote } from "../core/words";

/**
 * An object as rules read it. A leaf, a list or a map may be held. A group of fields never is: where it is unknown or
 * was refused, each of its fields is `REFUSED`.
 */
export type Body<T> = unknown extends T
  ? T
  : [T] extends [(infer Item)[]]
    ? Val<Body<Item>[]>
    : [T] extends [object]
      ? string extends keyof T
        ? Val<Record<string, Body<T[keyof T]>>>
        : { [K in keyof T]: Body<Exclude<T[K], undefined>> }
      : Val<T>;

/** An object as a pool writes it. Any part may be held, and an optional part may turn out to be absent. */
export type Written<T> = unknown extends T
  ? T
  : Val<([T] extends [(infer Item)[] | undefined] ? Written<Item>[] : WrittenFields<T>) | Extract<T, undefined>>;

export type WrittenFields<T> = T extends object ? { [K in keyof T]: Written<T[K]> } : T;

export type TextMap = Val<Record<string, Val<string>>>;

/** Labels and annotations. */
export interface Marks {
  labels?: TextMap;
  annotations?: TextMap;
}

/** A manifest as a pool makes it. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: Marks & { name: string; namespace?: Val<string> };
  [field: string]: unknown;
}

/** A manifest of a kind that has a type, so that a misspelt field does not compile. */
export type ManifestOf<T> = Pick<Manifest, "apiVersion" | "kind" | "metadata"> &
  WrittenFields<Omit<T, "apiVersion" | "kind" | "metadata">>;

type Needed<T> = Schema<T> & { needed: true };

type FieldsOf<S extends Record<string, Schema>> = {
  [K in keyof S as S[K] extends Needed<unknown> ? K : never]: Parsed<S[K]>;
} & {
  [K in keyof S as S[K] extends Needed<unknown> ? never : K]?: Parsed<S[K]>;
} extends infer Both
  ? { [K in keyof Both]: Both[K] }
  : never;

/** A group of fields, each optional unless it is `needed`. `hints` advises on names that people wrongly put here. */
export function fields<S extends Record<string, Schema>>(
  shape: S,
  hints?: Record<string, string>,
): Schema<FieldsOf<S>> {
  const present = Object.entries(shape).filter(([, schema]) => schema !== ABSENT);
  return object(Object.fromEntries(present), { hints }) as unknown as Schema<FieldsOf<S>>;
}

export function hintsFor(names: string[], hint: string): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, hint]));
}

export function needed<T>(schema: Schema<T>): Needed<T> {
  return z.nonoptional(schema) as unknown as Needed<T>;
}

const ABSENT = z.never();

/** A field that only some API versions have. The type has the fields of all of them. */
export function onlyIf<T>(has: boolean, schema: Schema<T>): Schema<T> {
  return has ? schema : ABSENT;
}

/** A part that workpool does not look into. */
export const anything: Schema = z.unknown();

export const int32: Schema<number> = z.int32();
export const int64: Schema<number> = z.int();

/** One of these texts. Unlike a `choice`, it is no type of the SDKs. */
export function oneOf<const T extends string>(...values: T[]): Schema<T> {
  return z.enum(values) as unknown as Schema<T>;
}

/** Text that may also be written as a whole number, as quantities and ports are. */
export function orInteger(schema: Schema<string>): Schema<string> {
  return noted(schema, { lenient: ["integer"] });
}

/** Text of a bounded length. */
export function boundedText(min: number, max: number): Schema<string> {
  return text(
    must(OUT_OF_RANGE, (value) => {
      const { length } = [...value];
      if (length < min) return "The text is empty. Give a value.";
      return length > max && `${quote(value)} has ${length} characters, and the most is ${max}. Shorten it.`;
    }),
  );
}

/** Text that has to pass a test. `expected` describes what does, with an example. */
export function such(rule: Rule, fits: (value: string) => boolean, expected: string): Schema<string> {
  return text(must(rule, (value) => !fits(value) && `${quote(value)} is refused. Give ${expected}.`));
}

/** The same, for a form that a CRD gives as a pattern. */
export function spelt(rule: Rule, form: RegExp, expected: string): Schema<string> {
  return such(rule, (value) => form.test(value), expected);
}

/** Builds a schema when its API version is first met, since a command meets few kinds. */
export function byVersion<T>(build: (version: string) => Schema<T>): (version: string) => Schema<T> {
  const built = new Map<string, Schema<T>>();
  return (version) => remembered(built, version, () => build(version));
}

export type TypeOf<F extends (version: string) => Schema> = Parsed<ReturnType<F>>;
