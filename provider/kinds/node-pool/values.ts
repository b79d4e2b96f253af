/** Rules on the values of well-known keys. */
import { AWS } from "../../clouds/aws/cloud";
import { labelOfName } from "../../clouds/aws/names";
import {
  ARCHITECTURES,
  RESERVED,
  SYSTEMS,
  ARCH,
  CAPACITY_TYPE,
  INSTANCE_TYPE,
  OS,
  type Vocabulary,
} from "../../clouds/clouds";
import { entry } from "../../core/data";
import { errorRule, warningRule } from "../../core/findings";
import { isUnknown, itemsOf } from "../../core/held";
import type { Path } from "../../core/path";
import { chooseFrom, offer, quote } from "../../core/words";
import type { NodePoolScope } from "./schema";

export const NO_KNOWN_VALUE = errorRule(
  "no-known-value",
  "Karpenter knows too few of these values. It refuses a NodePool whose `In` on this key has no value that it knows, or fewer than `minValues`. Use the known values.",
);
export const UNKNOWN_VALUE = warningRule(
  "unknown-value",
  "No node that workpool knows of has this value for the key. Correct it, or describe a new type in `instanceTypes`.",
);

/** What other tools call the same thing. */
const SYNONYMS: Record<string, string> = {
  x86_64: "amd64",
  x86: "amd64",
  x64: "amd64",
  aarch64: "arm64",
  arm: "arm64",
  regular: "on-demand",
};

function vocabularyOf({ cloud, release }: NodePoolScope, key: string): Vocabulary | undefined {
  if (key === ARCH) return { values: ARCHITECTURES };
  if (key === OS) return { values: SYSTEMS };
  if (key !== CAPACITY_TYPE) return cloud?.vocabularyOf(key);

  const hasReserved = (cloud?.hasReservations ?? true) && !release.lacks(3);
  return { values: hasReserved ? ["on-demand", "spot", RESERVED] : ["on-demand", "spot"], enforced: true };
}

function advice(value: string, { values, advice }: Vocabulary): string {
  const synonym = entry(SYNONYMS, value.toLowerCase());
  if (synonym && values.includes(synonym)) return offer(synonym);
  return advice?.(value) ?? chooseFrom(value, values, "Correct it.");
}

/** Whether one of the user's own instance types has the value, or may have it. */
function isAdded({ instanceTypes, cloud }: NodePoolScope, key: string, value: string): boolean {
  return (
    isUnknown(instanceTypes) ||
    itemsOf(instanceTypes).some(
      ({ name, labels }) => (entry(labels, key) ?? labelOfName(name, key, cloud?.group ?? AWS.group)) === value,
    )
  );
}

/** Checks one value of a requirement or of a label. */
export function checkValue(scope: NodePoolScope, key: string, value: string, path: Path): void {
  if (isAdded(scope, key, value)) return;
  const vocabulary = vocabularyOf(scope, key);
  if (!vocabulary || vocabulary.values.includes(value)) return;

  const fault =
    key === INSTANCE_TYPE
      ? `${quote(value)} is no instance type that workpool knows.`
      : `${quote(value)} is no known value of ${key}.`;
  scope.report.add(UNKNOWN_VALUE, path, fault + advice(value, vocabulary));
}

/** Whether the controller takes an `In` with these values. If not, that is reported. */
export function checkEnforced(
  scope: NodePoolScope,
  key: string,
  values: string[],
  minValues: number,
  path: Path,
): boolean {
  const vocabulary = vocabularyOf(scope, key);
  if (!vocabulary?.enforced || !scope.release.has(5)) return true;
  const unknownValues = values.filter((value) => !vocabulary.values.includes(value));
  const count = values.length - unknownValues.length;
  if (count >= minValues || unknownValues.length === 0) return true;
  const message = `Karpenter knows ${count} of these values of ${key}, and needs ${minValues}; it does not know ${quote(unknownValues[0])}.`;
  scope.report.add(NO_KNOWN_VALUE, path, message + advice(unknownValues[0], vocabulary));
  return false;
}
