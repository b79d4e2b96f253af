/** Groups of fields that take exactly one of several, as a volume takes one source. */
import { isFields, type Fields } from "../../core/data";
import { errorRule, type Report } from "../../core/findings";
import { isUnknown } from "../../core/held";
import type { Path } from "../../core/path";
import { series } from "../../core/words";

export const ONE_OF = errorRule(
  "pod-one-of",
  "Exactly one source or action is allowed here. A volume or an environment variable takes one source, and a probe or a hook takes one action. Give exactly one.",
);

/** Whether a field is certainly there. Inside a group that is unknown or was refused, each field only seems to be. */
export function isWritten(value: unknown): boolean {
  if (value === undefined || isUnknown(value)) return false;
  const inner = isFields(value) ? Object.values(value) : [];
  return inner.length === 0 || inner.some(isWritten);
}

export function hasNone(group: Fields, names: readonly string[]): boolean {
  return names.every((name) => group[name] === undefined);
}

export function checkAtMostOne(group: Fields, names: readonly string[], path: Path, report: Report): void {
  const written = names.filter((name) => isWritten(group[name]));
  if (written.length > 1) report.add(ONE_OF, path, `It has ${series(written, "and")}, and takes only one. Keep one.`);
}

export function checkExactlyOne(group: Fields, names: readonly string[], path: Path, report: Report): void {
  if (hasNone(group, names)) report.add(ONE_OF, path, `It needs one of ${series(names)}. Add one.`);
  checkAtMostOne(group, names, path, report);
}
