/**
 * Rules on a NodePool's requirements and node labels, each alone and then what they allow together
 * (kubernetes-sigs/karpenter: pkg/apis/v1/nodeclaim_validation.go, pkg/scheduling/requirement.go).
 */
import { isOnEveryNode, normalizeKey, wellKnownKeys } from "../../clouds/clouds";
import { BOUND_OPERATORS, wholeNumber, intersect, isContradictory } from "../../clouds/matching";
import { groupBy } from "../../core/data";
import { errorRule, warningRule } from "../../core/findings";
import { entriesOf, peek } from "../../core/held";
import type { Path } from "../../core/path";
import { quote, series } from "../../core/words";
import { annotationKeyProblem } from "../../units/names";
import { INT64 } from "../../units/quantity";
import type { Scope } from "../kind";
import { placed } from "../lists";
import { checkKey } from "./keys";
import { NODE_METADATA, type Requirement, type NodePoolScope } from "./schema";
import { LABELS, REQUIREMENTS, listedTerms, type PlacedTerm } from "./terms";
import { checkEnforced, checkValue } from "./values";

export const REQUIREMENT_VALUES = errorRule(
  "requirement-values",
  "The requirement's `values` do not suit its operator. `In` takes one or more values; `Gt`, `Lt`, `Gte` and `Lte` take exactly one whole number, 0 or more. Correct `values`.",
);
export const VALUES_IGNORED = warningRule(
  "values-ignored",
  "`Exists` and `DoesNotExist` ignore their values. Remove them, or use `In` or `NotIn`.",
);
export const EXCLUDES_NOTHING = warningRule(
  "not-in-nothing",
  "`NotIn` with no values excludes nothing, and Karpenter reads it as `Exists`. Add values, or remove the requirement.",
);
export const NOT_NUMERIC = warningRule(
  "bound-on-text",
  "The key's values are not numbers, so no node meets a bound on it. Use `In` or `NotIn`.",
);
export const MIN_VALUES = errorRule(
  "min-values",
  "`minValues` is more than the `In` list holds. Add values, or lower it.",
);
export const MIN_UNMET = warningRule(
  "min-values-unmet",
  "No launch can span `minValues` different values of the key, so no node starts. Allow more values, or lower it.",
);
export const EXCLUSIVE = warningRule(
  "requirements-exclusive",
  "Requirements and node labels exclude each other, so no node fits. Remove or widen one of them.",
);
export const TOO_MANY_LABELS = errorRule(
  "too-many-labels",
  "A NodePool takes 100 requirements and 100 node labels at most. Remove some.",
);
export const CROWDED = warningRule(
  "node-claim-full",
  "A NodeClaim would have over 100 requirements, so no node starts. It gets the requirements, the node labels and four more. Remove some.",
);
export const NODE_ANNOTATION_KEY = warningRule(
  "node-annotation-key",
  "The NodePool is accepted with this annotation key, but its NodeClaims are refused, so no node starts. Correct the key.",
);

export const NUMERIC_KEY = /(generation|cpu|mhz|memory|nvme|bandwidth|count|version|maxsize|partition)$/;

function checkBound({ release, report }: Scope, { operator, values = [] }: Omit<Requirement, "key">, path: Path): void {
  const bound = values.length === 1 ? wholeNumber(values[0]) : undefined;
  if (bound === undefined || bound > INT64) {
    const range = bound === undefined ? "0 or more" : `${INT64} at most`;
    return report.add(
      REQUIREMENT_VALUES,
      [...path, "values"],
      `${operator} takes exactly one whole number, ${range}, but got ${quote(values)}. Write it like ["8"]; memory is in MiB.`,
    );
  }
  if (operator === "Gte")
    release.require(9, "Gte", [...path, "operator"], bound > 0n ? `Write Gt ${bound - 1n}` : "Write Exists");
  if (operator === "Lte") release.require(9, "Lte", [...path, "operator"], `Write Lt ${bound + 1n}`);
}

/** What the operator demands of `values` and `minValues`, whatever the key. */
export function checkOperands(scope: Scope, requirement: Omit<Requirement, "key">, path: Path): void {
  const { report } = scope;
  const { operator, values = [], minValues = 0 } = requirement;
  if (BOUND_OPERATORS.includes(operator)) return checkBound(scope, requirement, path);
  if ((operator === "Exists" || operator === "DoesNotExist") && values.length > 0) {
    report.add(
      VALUES_IGNORED,
      [...path, "values"],
      `${operator} ignores ${quote(values)}. Remove them, or use In or NotIn.`,
    );
  }
  if (operator !== "In") return;
  if (values.length === 0)
    report.add(REQUIREMENT_VALUES, [...path, "values"], "In takes one or more values. Add one, or use Exists.");
  else if (values.length < minValues) {
    report.add(
      MIN_VALUES,
      [...path, "minValues"],
      `minValues is ${minValues}, and the list holds ${values.length}. Add values, or lower it to ${values.length}.`,
    );
  }
}

/** Whether nodes can meet the requirement, given what is known of its key. */
function checkMeaning(scope: NodePoolScope, requirement: Requirement, path: Path): void {
  const { report, cloud } = scope;
  const { operator, values = [], minValues = 1 } = requirement;
  const key = normalizeKey(requirement.key, cloud);
  const wellKnown = wellKnownKeys(cloud).includes(key);
  const valuesPath = [...path, "values"];

  if (BOUND_OPERATORS.includes(operator) && wellKnown && !NUMERIC_KEY.test(key)) {
    report.add(
      NOT_NUMERIC,
      [...path, "operator"],
      `The values of ${key} are not numbers, so no node meets ${operator}. Use In or NotIn.`,
    );
  }
  if (operator === "NotIn" && values.length === 0) report.add(EXCLUDES_NOTHING, valuesPath);
  if (operator === "DoesNotExist" && isOnEveryNode(key)) {
    report.add(EXCLUSIVE, path, `Every node has ${key}, so none meets DoesNotExist. Remove it, or use NotIn.`);
  }
  if (minValues > 1 && cloud && !wellKnown) {
    report.add(
      MIN_UNMET,
      [...path, "minValues"],
      `Instance types have no value for the custom key ${quote(key)}, so minValues is never met. Remove it.`,
    );
  }

  if (operator === "NotIn" || (operator === "In" && checkEnforced(scope, key, values, minValues, valuesPath))) {
    values.forEach((value, i) => checkValue(scope, key, value, [...valuesPath, i]));
  }
}

export function checkRequirements(scope: NodePoolScope): void {
  const { spec, report } = scope;
  for (const { item, path } of placed(spec.template.spec.requirements, REQUIREMENTS)) {
    const { key, ...operands } = item;
    report.check(key, (key) => checkKey(scope, key, [...path, "key"], "requirement"));
    report.check(operands, (plain) => checkOperands(scope, plain, path));
    report.check(item, (plain) => checkMeaning(scope, plain, path));
  }
}

const MAX = 100;
/** The NodePool, the class, the instance type and the capacity type (kubernetes-sigs/karpenter: pkg/controllers/provisioning/scheduling/nodeclaimtemplate.go). */
const ADDED_BY_KARPENTER = 4;

/** Whether `checkOperands` has reported values that leave the term without a meaning. */
function hasRefusedValues({ operator, values = [] }: PlacedTerm): boolean {
  if (operator === "In") return values.length === 0;
  return BOUND_OPERATORS.includes(operator) && wholeNumber(values[0]) === undefined;
}

function checkOneKey({ report }: NodePoolScope, key: string, terms: PlacedTerm[]): void {
  if (terms.some(hasRefusedValues)) return;

  const allowed = intersect(terms);
  if (isContradictory(allowed)) {
    const sides = terms.slice(-4).map(({ operator, values, path }) => {
      const condition = values ? `${operator} ${quote(values)}` : operator;
      return `${condition} at ${report.nameOf(path)}`;
    });
    const last = terms[terms.length - 1];
    return report.add(EXCLUSIVE, last.path, `No value of ${key} meets ${series(sides, "and")}. Remove or widen one.`);
  }

  const { only } = allowed;
  for (const { minValues = 0, operator, values = [], path } of terms) {
    const isReported = operator === "In" && values.length < minValues;
    if (!only || only.length >= minValues || isReported) continue;
    report.add(
      MIN_UNMET,
      [...path, "minValues"],
      `minValues is ${minValues}, and ${key} has only ${only.length} different values left. Allow more, or lower it.`,
    );
  }
}

function checkCount({ report }: NodePoolScope, labels: number, requirements: number, keys: number): void {
  const count = Math.max(labels, requirements);
  const path = labels > requirements ? LABELS : REQUIREMENTS;
  if (count > MAX)
    report.add(TOO_MANY_LABELS, path, `There are ${count}, and a NodePool takes ${MAX}. Remove ${count - MAX}.`);
  else if (keys + ADDED_BY_KARPENTER > MAX) {
    report.add(
      CROWDED,
      path,
      `Requirements and node labels have ${keys} keys, and a NodeClaim has room for ${MAX - ADDED_BY_KARPENTER}, so no node starts. Remove some.`,
    );
  }
}

export function checkNodeLabels(scope: NodePoolScope): void {
  const { spec, cloud, report } = scope;
  const labels = entriesOf(spec.template.metadata?.labels);
  for (const [key, value] of labels) {
    checkKey(scope, key, [...LABELS, key], "label");
    report.check(value, (value) => checkValue(scope, normalizeKey(key, cloud), value, [...LABELS, key]));
  }
  for (const [key] of entriesOf(spec.template.metadata?.annotations)) {
    const problem = annotationKeyProblem(key);
    if (problem)
      report.add(NODE_ANNOTATION_KEY, [...NODE_METADATA, "annotations", key], `No node would start. ${problem}`);
  }

  const terms = listedTerms(spec, cloud);
  const byKey = groupBy(terms, ({ key }) => peek(key) ?? "");
  for (const [key, group] of byKey) report.check(group, (plain) => checkOneKey(scope, key, plain));
  checkCount(scope, labels.length, terms.length - labels.length, byKey.size);
}
