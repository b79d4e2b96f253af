/** A ResourceFlavor: one kind of node that queues have quota of (kubernetes-sigs/kueue: pkg/webhooks/resourceflavor_webhook.go). */
import { Report, errorRule, warningRule, type Rule } from "../../core/findings";
import { entriesOf, isSet, isUnknown, itemsOf } from "../../core/held";
import type { Path } from "../../core/path";
import { list, text } from "../../core/schema";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { labelValueProblem, subdomain } from "../../units/names";
import { byVersion, fields, int64, oneOf, type Body, type TypeOf } from "../fields";
import type { Kind } from "../kind";
import { placed } from "../lists";
import { ENVELOPE, labelMap } from "../metadata";
import { checkRepeatedTaints, taintEffect, taintWith, TOLERATION, checkToleration, type Toleration } from "../taint";
import { KUEUE_KIND } from "./common";

export const TOO_MANY_TAINTS = errorRule(
  "too-many-taints",
  "A ResourceFlavor takes 8 tolerations and 8 node taints at most. Those are a pool's `taints` and `optInTaints`. Remove some.",
);
export const OPT_IN_TAINT_VALUE = errorRule(
  "opt-in-taint-value",
  "Kueue takes only a label value as the value of an opt-in taint. Correct it.",
);
export const NO_GATE = warningRule(
  "opt-in-taint-no-gate",
  "Kueue ignores a `PreferNoSchedule` taint, so any job can get the flavor. Use `NoSchedule`.",
);
export const EMPTY_KEY = warningRule(
  "toleration-empty-key",
  "A pod takes no toleration with an empty key and `Equal`. A ResourceFlavor does, and Kueue copies it to pods. Add a key, or use `Exists` with no value.",
);
export const TOPOLOGY_NEEDS_LABEL = errorRule(
  "topology-needs-label",
  "A ResourceFlavor with a `topologyName` needs a node label. That tells Kueue whose nodes to count. Add one to `nodeLabels`.",
);

/** The most labels, taints or tolerations that a ResourceFlavor takes. */
export const MAX_ENTRIES = 8;

const schema = byVersion(() => {
  const toleration = fields({
    key: text(),
    operator: oneOf("Equal", "Exists"),
    value: text(),
    effect: taintEffect,
    tolerationSeconds: int64,
  });
  const spec = fields({
    nodeLabels: labelMap,
    nodeTaints: list(taintWith(text())),
    tolerations: list(toleration),
    topologyName: subdomain,
  });
  return fields({ ...ENVELOPE, spec });
});

export type FlavorManifest = TypeOf<typeof schema>;
type Spec = Body<NonNullable<FlavorManifest["spec"]>>;

function checkCounts({ nodeLabels, nodeTaints, tolerations }: Spec, report: Report): void {
  const counts: [Rule, string, number][] = [
    [OUT_OF_RANGE, "nodeLabels", entriesOf(nodeLabels).length],
    [TOO_MANY_TAINTS, "nodeTaints", itemsOf(nodeTaints).length],
    [TOO_MANY_TAINTS, "tolerations", itemsOf(tolerations).length],
  ];
  for (const [rule, field, count] of counts) {
    if (count <= MAX_ENTRIES) continue;
    report.add(
      rule,
      ["spec", field],
      `There are ${count}, and a ResourceFlavor takes ${MAX_ENTRIES}. Remove ${count - MAX_ENTRIES}.`,
    );
  }
}

/** Kueue gates on NoSchedule and NoExecute alone (pkg/scheduler/flavorassigner/flavorassigner.go). */
function checkNodeTaints({ nodeTaints }: Spec, report: Report): void {
  const taints = placed(nodeTaints, ["spec", "nodeTaints"]);
  for (const { item, path } of taints) {
    report.check(item.effect, (effect) => effect === "PreferNoSchedule" && report.add(NO_GATE, [...path, "effect"]));
    report.check(item.value, (value = "") => {
      const problem = labelValueProblem(value);
      if (problem) report.add(OPT_IN_TAINT_VALUE, [...path, "value"], problem);
    });
  }
  checkRepeatedTaints(taints, report);
}

/** The CRD's rules ask whether a field is there, so here an empty key or value counts as one. */
function checkFlavorToleration(toleration: Toleration, path: Path, report: Report): void {
  const failsOnlyInPods = toleration.key === "" && toleration.operator !== "Exists";
  if (failsOnlyInPods) report.add(EMPTY_KEY, [...path, "key"]);
  checkToleration(failsOnlyInPods ? { ...toleration, key: "any" } : toleration, path, report);
  if (toleration.operator === "Exists" && toleration.value === "")
    report.add(TOLERATION, [...path, "value"], "The operator Exists takes no value, not even an empty one. Remove it.");
}

export const RESOURCE_FLAVOR: Kind<FlavorManifest> = {
  ...KUEUE_KIND,
  name: "ResourceFlavor",
  schema,
  check({ spec = {} }, { report }) {
    checkCounts(spec, report);
    checkNodeTaints(spec, report);
    for (const { item, path } of placed(spec.tolerations, ["spec", "tolerations"]))
      report.check(item, (toleration) => checkFlavorToleration(toleration, path, report));
    if (isSet(spec.topologyName) && !isUnknown(spec.nodeLabels) && entriesOf(spec.nodeLabels).length === 0)
      report.add(TOPOLOGY_NEEDS_LABEL, ["spec", "topologyName"], {
        input:
          "A flavor with a topology needs a node label, which tells Kueue whose nodes to count. Add one to existingNodes.",
        manifest: TOPOLOGY_NEEDS_LABEL.summary,
      });
  },
};
