/** Taints, which NodePools and ResourceFlavors hold, and tolerations, which pods and ResourceFlavors hold. */
import { repeats } from "../core/data";
import { Report, errorRule } from "../core/findings";
import { peek } from "../core/held";
import type { Path } from "../core/path";
import { choice, must, text, type Parsed, type Schema } from "../core/schema";
import { quote } from "../core/words";
import { labelKey, LABEL_KEY, labelKeyProblem } from "../units/names";
import { fields, needed, type Body } from "./fields";
import type { Placed } from "./lists";

export const REPEATED_TAINT = errorRule(
  "repeated-taint",
  "Two taints have the same key and effect. A pair may appear once among the taints of a NodePool or of a ResourceFlavor, startup taints included. Remove one.",
);

export const TAINT_TIME = errorRule(
  "taint-time",
  'A taint\'s `timeAdded` is a time such as "2026-12-20T08:00:00Z", which Kubernetes sets itself. Remove it.',
);

/** Go's `time.RFC3339`. */
const TIME_FORM = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
const timestamp = text(must(TAINT_TIME, (time) => !TIME_FORM.test(time) && TAINT_TIME.summary));

export const taintEffect = choice("TaintEffect", ["NoSchedule", "PreferNoSchedule", "NoExecute"]);

export interface Taint {
  key: string;
  value?: string;
  effect: Parsed<typeof taintEffect>;
}

/** Each kind has its own rule on the value. */
export function taintWith(value: Schema<string>): Schema<Taint> {
  return fields(
    { key: needed(labelKey), value, effect: needed(taintEffect), timeAdded: timestamp },
    { operator: "Only tolerations have one. Remove it." },
  );
}

export function checkRepeatedTaints(taints: Placed<Body<Taint>>[], report: Report): void {
  for (const [i, first] of repeats(taints.map(({ item }) => `${peek(item.key)} ${peek(item.effect)}`))) {
    const { item, path } = taints[i];
    report.check([taints[first].item.key, item.key, item.effect], ([, key, effect]) =>
      report.add(
        REPEATED_TAINT,
        path,
        `${quote(key)} with ${effect} is at ${report.nameOf(taints[first].path)} too. Remove one.`,
      ),
    );
  }
}

export const TOLERATION = errorRule(
  "toleration",
  "The toleration's fields do not go together. One with no key needs the operator `Exists`, which takes no value, and `tolerationSeconds` needs the effect `NoExecute`. Correct it.",
);

export interface Toleration {
  key?: string;
  operator?: string;
  value?: string;
  effect?: string;
  tolerationSeconds?: number;
}

/** kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `ValidateTolerations`. */
export function checkToleration(toleration: Toleration, path: Path, report: Report): void {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  const refuse = (field: keyof Toleration, message: string): void => report.add(TOLERATION, [...path, field], message);
  const keyProblem = key ? labelKeyProblem(key) : undefined;
  if (keyProblem) report.add(LABEL_KEY, [...path, "key"], keyProblem);
  if (!key && operator !== "Exists")
    refuse("operator", "A toleration with no key needs the operator Exists. Set that, or add a key.");
  if (operator === "Exists" && value)
    refuse("value", "The operator Exists takes no value. Remove the value, or use Equal.");
  if (tolerationSeconds !== undefined && effect !== "NoExecute")
    refuse("tolerationSeconds", "It needs the effect NoExecute. Set that, or remove tolerationSeconds.");
}
