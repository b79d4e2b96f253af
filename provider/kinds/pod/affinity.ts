/** Which nodes a pod goes to (kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `validateAffinity` and `validateTopologySpreadConstraints`). */
import { errorRule, type Report } from "../../core/findings";
import { derive, itemsOf, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { integer, list, text, type Schema } from "../../core/schema";
import { dnsLabel, labelKey, labelValue, nonEmptyText, subdomain } from "../../units/names";
import { neededInCrd } from "../built-in";
import { byVersion, fields, needed, oneOf, type Body, type TypeOf } from "../fields";
import { checkExpressions, checkSelector, labelSelector } from "../label-selector";
import { checkDistinct, placed } from "../lists";

export const POD_AFFINITY_VALUES = errorRule(
  "pod-affinity-values",
  "A node affinity's `values` do not suit its operator. `In` and `NotIn` take one or more values, `Gt` and `Lt` take one, and `Exists` and `DoesNotExist` take none. Correct `values`.",
);

export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
export const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"] as const;

export interface NodeRequirement {
  key: string;
  operator: (typeof OPERATORS)[number];
  values?: string[];
}

/** A node has to meet all of one term, and any one of the terms. */
export interface NodeSelectorTerm {
  matchExpressions?: NodeRequirement[];
  matchFields?: NodeRequirement[];
}

function nodeTerm(value: Schema<string>): Schema<NodeSelectorTerm> {
  const expression = fields({
    key: needed(labelKey),
    operator: needed(oneOf(...OPERATORS)),
    values: list(value),
  });
  const field = fields({
    key: needed(oneOf("metadata.name")),
    operator: needed(oneOf("In", "NotIn")),
    values: needed(list(subdomain, 1, 1)),
  });
  return fields(
    { matchExpressions: list(expression), matchFields: list(field) },
    { matchLabels: 'A node affinity has none. Use "matchExpressions", or the pod\'s "nodeSelector".' },
  );
}

export const affinity = byVersion((version) => {
  const weight = needed(integer(1, 100));
  const podTerm = fields({
    topologyKey: needed(labelKey),
    labelSelector,
    namespaceSelector: labelSelector,
    namespaces: list(dnsLabel),
    matchLabelKeys: list(labelKey),
    mismatchLabelKeys: list(labelKey),
  });
  const toPods = fields({
    [REQUIRED]: list(podTerm),
    [PREFERRED]: list(fields({ weight, podAffinityTerm: needed(podTerm) })),
  });
  const nodeAffinity = fields({
    [REQUIRED]: fields({ nodeSelectorTerms: needed(list(nodeTerm(labelValue), 1)) }),
    // The API server holds only a required term to the syntax of label values.
    [PREFERRED]: list(fields({ weight, preference: neededInCrd(version, nodeTerm(text())) })),
  });
  return fields({ nodeAffinity, podAffinity: toPods, podAntiAffinity: toPods });
});

export const spreadConstraint = byVersion(() => {
  const policy = oneOf("Honor", "Ignore");
  return fields({
    maxSkew: needed(integer(1)),
    topologyKey: needed(nonEmptyText),
    whenUnsatisfiable: needed(oneOf("DoNotSchedule", "ScheduleAnyway")),
    labelSelector,
    matchLabelKeys: list(text()),
    minDomains: integer(1),
    nodeAffinityPolicy: policy,
    nodeTaintsPolicy: policy,
  });
});

export type Affinity = TypeOf<typeof affinity>;
export type SpreadConstraint = TypeOf<typeof spreadConstraint>;

export function checkAffinity(written: Body<Affinity> = {}, at: Path, report: Report): void {
  const nodes = written.nodeAffinity;
  const terms = placed(nodes?.[REQUIRED]?.nodeSelectorTerms, [...at, "nodeAffinity", REQUIRED, "nodeSelectorTerms"]);
  for (const { item, path } of terms) checkExpressions(item.matchExpressions, POD_AFFINITY_VALUES, path, report);
  for (const { item, path } of placed(nodes?.[PREFERRED], [...at, "nodeAffinity", PREFERRED]))
    checkExpressions(item.preference?.matchExpressions, POD_AFFINITY_VALUES, [...path, "preference"], report);

  for (const side of ["podAffinity", "podAntiAffinity"] as const) {
    const preferred = placed(written[side]?.[PREFERRED], [...at, side, PREFERRED]).map(({ item, path }) => ({
      item: item.podAffinityTerm,
      path: [...path, "podAffinityTerm"],
    }));
    for (const { item, path } of [...placed(written[side]?.[REQUIRED], [...at, side, REQUIRED]), ...preferred]) {
      for (const name of ["labelSelector", "namespaceSelector"] as const)
        checkSelector(item[name] ?? {}, [...path, name], report);
    }
  }
}

export function checkSpread(constraints: Val<Body<SpreadConstraint>[]> | undefined, at: Path, report: Report): void {
  for (const { item, path } of placed(constraints, at))
    checkSelector(item.labelSelector ?? {}, [...path, "labelSelector"], report);
  checkDistinct(
    itemsOf(constraints).map((item) => derive([item.topologyKey, item.whenUnsatisfiable], (pair) => pair.join(", "))),
    (i) => [...at, i],
    report,
  );
}
