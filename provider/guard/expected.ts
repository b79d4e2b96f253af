/** What the update will write for an object: its plan, less what is ignored, and with what transforms made of it before. */
import { isDeepStrictEqual } from "node:util";
import { compact, dig, isFields, type Fields } from "../core/data";
import { differences, stepsInto, type Difference } from "../core/differences";
import { parsePath, type Path } from "../core/path";
import type { Match } from "./matching";
import { digest, inClear, opened } from "./values";

export interface Expected extends Match {
  /** The opened plan, with the stored value of each field that is ignored. */
  planned: Fields;
  /** The same with the transforms' edits. It is the stored manifest itself if nothing changes. */
  manifest: Fields;
}

/** As the engine does for `ignoreChanges` (pulumi/pulumi: sdk/go/common/resource/properties_path.go, reset). */
function ignoring(planned: unknown, stored: unknown, [step, ...rest]: Path): unknown {
  if (step === undefined) return stored;
  if (step === "*" && Array.isArray(planned))
    return planned.map((item, i) => (dig(stored, i) === undefined ? item : ignoring(item, dig(stored, i), rest)));
  if (!isFields(planned) || (rest.length > 0 && !isFields(stored))) return planned;
  return compact({ ...planned, [step]: ignoring(dig(planned, step), dig(stored, step), rest) });
}

/** Stands for "where the plan had this, that was written". It may be of secrets, so it is stored as one. */
export function editOf(planned: Fields, { path, before, after }: Difference): string {
  const object = [planned.kind, dig(planned, "metadata", "namespace"), dig(planned, "metadata", "name")];
  return digest(inClear({ object, path, before, after }));
}

/** `planned` with the stored value wherever the two differ by a known edit. */
function withEdits(planned: unknown, stored: unknown, path: Path, isKnown: (one: Difference) => boolean): unknown {
  const known = differences(planned, stored, path).map(isKnown);
  if (!known.includes(false)) return stored;
  if (!known.includes(true)) return planned;
  const parts = stepsInto(planned, stored)!.map((step) => [
    step,
    withEdits(dig(planned, step), dig(stored, step), [...path, step], isKnown),
  ]);
  return Array.isArray(planned) ? parts.map(([, part]) => part) : compact(Object.fromEntries(parts));
}

/** `ignored` are the child's `ignoreChanges`, and `edits` those of the stored plan. */
export function expectedOf(match: Match, ignored: string[], edits: Set<string>): Expected {
  const plan = opened(match.object.manifest) as Fields;
  const stored = match.stored?.manifest;
  if (!stored) return { ...match, planned: plan, manifest: plan };
  if (isDeepStrictEqual(plan, stored)) return { ...match, planned: plan, manifest: stored };
  const planned = ignored.reduce<unknown>((tree, path) => ignoring(tree, stored, parsePath(path)!), plan) as Fields;
  const manifest = withEdits(planned, stored, [], (difference) => edits.has(editOf(planned, difference))) as Fields;
  return { ...match, planned, manifest };
}
