/** Label selectors (kubernetes/apimachinery: pkg/apis/meta/v1/validation/validation.go, `ValidateLabelSelector`). */
import { Report, errorRule, type Rule } from "../core/findings";
import { isUnknown, itemsOf } from "../core/held";
import type { Path } from "../core/path";
import { list, noted, type Parsed } from "../core/schema";
import { labelKey, labelValue } from "../units/names";
import { fields, needed, oneOf, type Body } from "./fields";
import { placed } from "./lists";
import { labelMap } from "./metadata";

export const SELECTOR_VALUES = errorRule(
  "selector-values",
  "A label selector's `values` do not suit its operator. `In` and `NotIn` take one or more values, and `Exists` and `DoesNotExist` take none. Correct `values`.",
);

const expression = fields({
  key: needed(labelKey),
  operator: needed(oneOf("In", "NotIn", "Exists", "DoesNotExist")),
  values: list(labelValue),
});

export const labelSelector = noted(fields({ matchLabels: labelMap, matchExpressions: list(expression) }), {
  others: "refused",
  // Removing it could leave an empty selector, which selects everything.
  strayAdvice: "To select by this label, move it under matchLabels.",
});

export type LabelSelector = Parsed<typeof labelSelector>;

function valuesProblem(operator: string, count: number): string | false {
  if (operator.endsWith("In")) return count === 0 && `${operator} takes one or more values. Add one.`;
  if (operator === "Gt" || operator === "Lt")
    return count !== 1 && `${operator} takes exactly one value, and has ${count}. Give one.`;
  return count > 0 && `${operator} takes no values. Remove them.`;
}

/** Whether each of the `matchExpressions` under `at` has as many values as its operator takes. */
export function checkExpressions(
  expressions: Body<{ operator: string; values?: string[] }[]> | undefined,
  rule: Rule,
  at: Path,
  report: Report,
): void {
  for (const { item, path } of placed(expressions, [...at, "matchExpressions"])) {
    if (isUnknown(item.values)) continue;
    report.check(item.operator, (operator) => {
      const problem = valuesProblem(operator, itemsOf(item.values).length);
      if (problem) report.add(rule, [...path, "values"], problem);
    });
  }
}

export function checkSelector({ matchExpressions }: Body<LabelSelector>, at: Path, report: Report): void {
  checkExpressions(matchExpressions, SELECTOR_VALUES, at, report);
}
