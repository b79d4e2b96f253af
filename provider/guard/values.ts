/**
 * The guard compares a plan with a stack's state, which each have their own way to mark a secret. It first normalizes both:
 * in a normalized tree, the only held values are unknown ones and secret scalars.
 */
import { createHash } from "node:crypto";
import { canonical, isFields, mapLeaves, type Fields } from "../core/data";
import { Held, heldIn, isHeld, isUnknown } from "../core/held";
import { SECRET, SIGNATURE_KEY, UNKNOWN } from "../sources/pulumi-state";

/** The engine hands a pool its secrets decrypted, as JSON text. */
function isStoredSecret(value: unknown): value is { plaintext: string } {
  return isFields(value) && SIGNATURE_KEY in value && typeof value.plaintext === "string";
}

/** The result of a function has them as values. */
function isReturnedSecret(value: unknown): value is { value: unknown } {
  return isFields(value) && SIGNATURE_KEY in value && "value" in value;
}

export function normalized(tree: unknown, isSecret: boolean = false): unknown {
  // Pulumi drops a field that is null.
  if (tree === null || tree === undefined) return undefined;
  if (typeof tree !== "object") return isSecret ? new Held([], true, true, tree) : tree;
  if (isHeld(tree)) return tree.known ? normalized(tree.value, isSecret || tree.secret) : UNKNOWN;
  if (isStoredSecret(tree)) return normalized(JSON.parse(tree.plaintext), true);
  if (isReturnedSecret(tree)) return normalized(tree.value, true);
  if (Array.isArray(tree)) return tree.map((item) => normalized(item, isSecret));
  const fields = Object.entries(tree).map(([name, value]) => [name, normalized(value, isSecret)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Fields;
}

/** A normalized tree with the value of each secret. Decide by it, and show nothing that comes of it. */
export function inClear<T>(tree: T): T {
  return mapLeaves(tree, (leaf) => (isHeld(leaf) && leaf.known ? leaf.value : leaf)) as T;
}

/** A normalized tree without the value of any secret. */
export function masked<T>(tree: T): T {
  return mapLeaves(tree, (leaf) => (isHeld(leaf) && leaf.secret ? SECRET : leaf)) as T;
}

export function hasSecret(tree: unknown): boolean {
  return heldIn(tree).some(({ secret }) => secret);
}

export function hasUnknown(tree: unknown): boolean {
  return heldIn(tree).some(isUnknown);
}

/** Sixteen hex digits. */
export function digest(tree: unknown): string {
  return createHash("sha256").update(canonical(tree)).digest("hex").slice(0, 16);
}
