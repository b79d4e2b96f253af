/** Where two trees of plain data differ. */
import { dig, isFields, unique } from "./data";
import { isUnknown, peek } from "./held";
import type { Path } from "./path";

export interface Difference {
  path: Path;
  before: unknown;
  after: unknown;
}

/** The steps into two maps, or two lists of one length. An absent map counts as one with no keys. */
export function stepsInto(before: unknown, after: unknown): Path | undefined {
  if (Array.isArray(before) && Array.isArray(after))
    return before.length === after.length ? [...before.keys()] : undefined;
  const present = [before, after].filter((side) => side !== undefined);
  if (!present.every(isFields)) return undefined;
  const keys = unique(present.flatMap(Object.keys));
  // Karpenter tells an empty map from none.
  return keys.length > 0 || present.length !== 1 ? keys : undefined;
}

/** The deepest places at which they differ. A secret counts by its value, and an unknown value differs from any. */
export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  const steps = stepsInto(before, after);
  if (steps) return steps.flatMap((step) => differences(dig(before, step), dig(after, step), [...path, step]));
  const isEqual = !isUnknown(before) && !isUnknown(after) && peek(before) === peek(after);
  return isEqual ? [] : [{ path, before, after }];
}
