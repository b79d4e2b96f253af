/**
 * What a ReplicaSet asks of its pods, and so whatever makes one
 * (kubernetes/kubernetes: pkg/apis/apps/validation/validation.go, `ValidatePodTemplateSpecForReplicaSet`).
 */
import { entry } from "../../core/data";
import { errorRule, type Report } from "../../core/findings";
import { entriesOf, isUnknown, itemsOf, peek } from "../../core/held";
import type { Path } from "../../core/path";
import { quote } from "../../core/words";
import type { Body } from "../fields";
import { checkSelector, type LabelSelector } from "../label-selector";
import type { Metadata } from "../metadata";
import { isWritten } from "./alternatives";
import { checkPod, type PodSpec } from "./spec";

export const KEEP_RUNNING = errorRule(
  "pod-must-keep-running",
  "The pods belong to a ReplicaSet, and must keep running. Remove `restartPolicy` and `activeDeadlineSeconds`.",
);
export const SELECTOR = errorRule(
  "pod-selector",
  "A ReplicaSet's selector may not be empty, and its pods' labels must meet it. Correct the labels or the selector.",
);

export function checkReplicatedPod(spec: Body<PodSpec>, at: Path, report: Report): void {
  checkPod(spec, at, report);
  const refuse = (field: keyof PodSpec): void =>
    report.add(KEEP_RUNNING, [...at, field], "The pods belong to a ReplicaSet, and must keep running. Remove it.");
  if ((peek(spec.restartPolicy) || "Always") !== "Always") refuse("restartPolicy");
  if (isWritten(spec.activeDeadlineSeconds)) refuse("activeDeadlineSeconds");
}

/** The fields of a ReplicaSet's spec that tie it to its pods. */
interface Selecting {
  selector: Body<LabelSelector>;
  template: { metadata?: Body<Metadata> };
}

export function checkOwnSelector({ selector, template }: Selecting, at: Path, report: Report): void {
  checkSelector(selector, [...at, "selector"], report);
  const { matchLabels, matchExpressions } = selector;
  const terms = [
    ...entriesOf(matchLabels).map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...itemsOf(matchExpressions),
  ];
  if (terms.length === 0 && ![matchLabels, matchExpressions].some(isUnknown))
    report.add(SELECTOR, [...at, "selector"], "The selector is empty. Give the labels of the pods as matchLabels.");
  const labels = template.metadata?.labels;
  if (isUnknown(labels)) return;
  for (const term of terms) {
    report.check([term, entry(peek(labels), peek(term.key) ?? "")], ([{ key, operator, values = [] }, value]) => {
      const matches = value !== undefined && (!operator.endsWith("In") || values.includes(value));
      if (matches === (operator === "In" || operator === "Exists")) return;
      const found = value === undefined ? `no label ${quote(key)}` : `the label ${quote(key)} as ${quote(value)}`;
      report.add(
        SELECTOR,
        [...at, "template", "metadata", "labels", key],
        `The pods have ${found}, so the selector would not find them. Make the labels and the selector agree.`,
      );
    });
  }
}
