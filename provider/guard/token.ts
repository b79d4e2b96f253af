/** The token that accepts a pool's refused changes. */
import { dig, type Fields } from "../core/data";
import { differences, type Difference } from "../core/differences";
import type { Path } from "../core/path";
import { isNodeClassKind } from "../kinds/identity";
import type { StoredObject } from "./earlier";
import { digest, masked } from "./values";

/** What a pool notes before it writes several accepted changes, so that the token holds for those that a failure leaves. */
export interface Acceptance {
  token: string;
  /** As `changeOf` gives them. */
  changes: string[];
}

/** The field that Karpenter compares its nodes with. Undefined for a kind that has none. */
export function nodeFieldOf(kind: string): Path | undefined {
  if (kind === "NodePool") return ["spec", "template"];
  return isNodeClassKind(kind) ? ["spec"] : undefined;
}

/** The differences in that field. `manifest` is absent if the object goes. */
export function nodeDifferences(stored: StoredObject, manifest: Fields | undefined): Difference[] {
  const field = nodeFieldOf(String(stored.manifest.kind));
  if (!field) return [];
  const overlaps = ({ path }: Difference): boolean => field.every((step, i) => (path[i] ?? step) === step);
  return differences(stored.manifest, manifest).filter(overlaps);
}

/** It changes with every write of the spec, so the same edit made a second time is another change. */
function versionOf({ state }: StoredObject): unknown {
  const uid = dig(state.outputs, "metadata", "uid");
  const generation = dig(state.outputs, "metadata", "generation");
  // An object that is rendered to a folder has neither.
  return uid === undefined ? state.modified : [uid, generation];
}

/**
 * Stands for one refused change. A secret counts by its path alone, so that a token gives none away.
 * `exposed` are the NodePools outside the pool that lose their nodes by it.
 */
export function changeOf(stored: StoredObject, manifest: Fields | undefined, exposed: string[]): string {
  const object = [stored.manifest.kind, dig(stored.manifest, "metadata", "name"), versionOf(stored)];
  if (!manifest) return digest([object, "deleted"]);
  const edits = nodeDifferences(stored, manifest).map(({ path, after }) => digest([path, masked(after)]));
  return digest([object, edits.sort(), ...exposed]);
}

/** Ten hex digits. The first is a letter, so that YAML takes no token for a number. */
export function tokenOf(changes: string[]): string {
  const digits = digest(changes.toSorted());
  return "abcdef"[parseInt(digits[0], 16) % 6] + digits.slice(1, 10);
}

/** Undefined unless one of the tokens accepts all of the changes. */
export function acceptanceOf(changes: string[], tokens: string[], earlier?: Acceptance): Acceptance | undefined {
  const whole = { token: tokenOf(changes), changes };
  return [whole, earlier].find(
    (one) => one && tokens.includes(one.token) && changes.every((change) => one.changes.includes(change)),
  );
}
