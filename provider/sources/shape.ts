/**
 * Holds a value to a type, quickly enough for all the pods of a cluster: nothing is copied, and fields that the type
 * does not list are not looked at.
 */
import { isFields, type Fields } from "../core/data";
import type { Path } from "../core/path";

/** It never holds the value, which may be of a pod's environment. */
export interface Misfit {
  path: Path;
  expected: string;
}

export interface Shape<T> {
  /** The first part of the value that does not fit. */
  misfit(value: unknown): Misfit | undefined;
  isNeeded?: true;
  /** Never set. It ties the shape to its type. */
  type?: T;
}

type Needed<T> = Shape<T> & { isNeeded: true };

/** The fields that a type names, without the others that it allows. */
type Named<T> = { [K in keyof T as string extends K ? never : K]: T[K] };

/** The compiler demands a shape for each field of the type. */
export type ShapesOf<T> = {
  [K in keyof Required<Named<T>>]: undefined extends Named<T>[K] ? Shape<Named<T>[K]> : Needed<Named<T>[K]>;
};

function under(step: string | number, { path, expected }: Misfit): Misfit {
  return { path: [step, ...path], expected };
}

function leaf<T>(expected: string, fits: (value: unknown) => boolean): Shape<T> {
  return { misfit: (value) => (fits(value) ? undefined : { path: [], expected }) };
}

export const text = leaf<string>("text", (value) => typeof value === "string");
export const flag = leaf<boolean>("true or false", (value) => typeof value === "boolean");
export const integer = leaf<number>("a whole number", Number.isInteger);
export const textOrNumber = leaf<string | number>(
  "text or a number",
  (value) => typeof value === "string" || Number.isFinite(value),
);
export const anything: Shape<never> = { misfit: () => undefined };

export function needed<T>(shape: Shape<T>): Needed<T> {
  return { ...shape, isNeeded: true };
}

export function list<T>(item: Shape<T>): Shape<T[]> {
  return {
    misfit(value) {
      if (!Array.isArray(value)) return { path: [], expected: "a list" };
      for (let i = 0; i < value.length; i++) {
        const found = item.misfit(value[i]);
        if (found) return under(i, found);
      }
      return undefined;
    },
  };
}

/** A field that is null is removed, as the API server removes it. */
function misfitAt(parent: Fields, name: string, shape: Shape<unknown>): Misfit | undefined {
  const value = parent[name];
  if (value === null) delete parent[name];
  const isAbsent = value === null || value === undefined;
  const found = isAbsent && !shape.isNeeded ? undefined : shape.misfit(value);
  return found && under(name, found);
}

export function map<T>(entry: Shape<T>): Shape<Record<string, T>> {
  return {
    misfit(value) {
      if (!isFields(value)) return { path: [], expected: "a map" };
      for (const key in value) {
        const found = misfitAt(value, key, entry);
        if (found) return found;
      }
      return undefined;
    },
  };
}

export function fields<T>(shapes: NoInfer<ShapesOf<NonNullable<T>>>): Shape<T> {
  const all = Object.entries<Shape<unknown>>(shapes).map(([name, shape]) => ({ name, shape }));
  return {
    misfit(value) {
      if (!isFields(value)) return { path: [], expected: "a map" };
      for (const { name, shape } of all) {
        const found = misfitAt(value, name, shape);
        if (found) return found;
      }
      return undefined;
    },
  };
}
