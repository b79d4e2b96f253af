import { entry, isFields, mapLeaves, unique } from "./data";

/**
 * Stands in for a Pulumi Output while the plan is made, so that the plan stays plain functions over plain data.
 * `from` points into the table of Outputs of one construct call.
 */
export class Held<T> {
  constructor(
    readonly from: readonly number[],
    readonly secret: boolean,
    readonly known: boolean,
    readonly value?: T,
  ) {}
}

export type Val<T> = T | Held<T>;

/** A tree with every held leaf replaced by its value. */
export type Plain<T> =
  T extends Held<infer U>
    ? Plain<U>
    : T extends (...args: never) => unknown
      ? T
      : T extends object
        ? { [K in keyof T]: Plain<T[K]> }
        : T;

/** Takes the place of a value that was refused, so that later checks pass over it. */
export const REFUSED: Held<never> = new Held([], false, false);

/** The value, or undefined while it is unknown. It may be secret: use it to decide, never to emit or to show. */
export function peek<T>(value: Val<T>): T | undefined {
  return value instanceof Held ? value.value : value;
}

/** The value, unless it is unknown or secret. Unlike that of `peek`, it may be shown. */
export function unlessSecret<T>(value: Val<T>): T | undefined {
  return value instanceof Held && value.secret ? undefined : peek(value);
}

export function isHeld(value: unknown): value is Held<unknown> {
  return value instanceof Held;
}

export function isUnknown(value: unknown): value is Held<never> {
  return value instanceof Held && !value.known;
}

/** Null counts, since Pulumi and the API server both drop such a field. */
export function isAbsent(value: unknown): boolean {
  return !isUnknown(value) && (peek(value) ?? undefined) === undefined;
}

/** A map's entry, which is unknown if the map is. */
export function lookUp<T>(map: Val<Record<string, T>> | undefined, key: string): T | Held<never> | undefined {
  return isUnknown(map) ? map : entry(peek(map), key);
}

/** An object that is unknown or refused as a whole is read as one whose fields all are. */
function isUnread(value: unknown): boolean {
  const fields = isFields(value) ? Object.values(value) : [];
  return value === REFUSED || (fields.length > 0 && fields.every(isUnread));
}

/** Whether the field is there. One that was refused, or lies inside an object that is unknown, may not be. */
export function isSet<T>(value: T): value is Exclude<T, undefined> {
  return !isUnread(value) && (isUnknown(value) || peek(value) !== undefined);
}

/** The items of a list that may be absent or unknown as a whole. */
export function itemsOf<T>(list: Val<T[]> | undefined): T[] {
  return peek(list) ?? [];
}

export function entriesOf<T>(map: Val<Record<string, T>> | undefined): [string, T][] {
  return Object.entries(peek(map) ?? {});
}

function collect(tree: unknown, found: Held<unknown>[]): Held<unknown>[] {
  if (typeof tree !== "object") return found;
  if (tree instanceof Held) {
    found.push(tree);
    collect(tree.value, found);
  } else if (Array.isArray(tree) || isFields(tree)) {
    for (const child of Object.values(tree)) collect(child, found);
  }
  return found;
}

/** Every held part of a tree. */
export function heldIn(tree: unknown): Held<unknown>[] {
  return collect(tree, []);
}

function release(tree: unknown): unknown {
  return mapLeaves(tree, (leaf) => (leaf instanceof Held ? release(leaf.value) : leaf));
}

/** Computes from a tree of values. The result joins their sources and secrecy, and is unknown if any of them is. */
export function derive<const T, R>(tree: T, compute: (plain: Plain<T>) => R): Val<R> {
  const held = collect(tree, []);
  if (held.length === 0) return compute(tree as Plain<T>);
  const known = held.every((leaf) => leaf.known);
  return new Held(
    unique(held.flatMap((leaf) => leaf.from)),
    held.some((leaf) => leaf.secret),
    known,
    known ? compute(release(tree) as Plain<T>) : undefined,
  );
}

/** A part of what `derive` gave, with the sources and the secrecy of the whole. Unlike `derive`, it walks nothing. */
export function pick<T, R>(whole: Val<T>, part: (plain: T) => R): Val<R> {
  if (!(whole instanceof Held)) return part(whole);
  return new Held(whole.from, whole.secret, whole.known, whole.known ? part(whole.value as T) : undefined);
}

/** Builds from collections that may be unknown as a whole, and leaves the held leaves inside them as they are. */
export function assemble<const T extends readonly unknown[], R>(
  parts: T,
  build: (parts: { [K in keyof T]: Exclude<T[K], Held<unknown>> }) => R,
): Val<R> {
  return parts.some(isUnknown) ? (derive(parts, () => undefined) as Held<R>) : build(parts as never);
}

/** Two maps as one, the second winning. Absent only if both are. */
export function overlay<T>(
  under: Val<Record<string, T>> | undefined,
  over: Val<Record<string, T>> | undefined,
): Val<Record<string, T>> | undefined {
  return under && over ? assemble([under, over], ([a, b]) => ({ ...a, ...b })) : (over ?? under);
}

/** RFC 7386, over trees with held leaves. */
export function merged(target: unknown, patch: unknown): unknown {
  if (!isFields(patch)) return peek(patch) === null ? undefined : patch;
  if (isUnknown(target)) return target;
  const base = isFields(target) ? target : {};
  return {
    ...base,
    ...Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, merged(entry(base, key), value)])),
  };
}
