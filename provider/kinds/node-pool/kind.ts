/** The NodePool kind, with the rules on the node class that it names. The other rules have a file for each subject. */
import { AUTO_MODE } from "../../clouds/aws/cloud";
import type { Cloud } from "../../clouds/clouds";
import { CLOUDS } from "../../clouds/index";
import { warningRule } from "../../core/findings";
import { closeTo, quote } from "../../core/words";
import { MAX_LABEL, subdomainProblem } from "../../units/names";
import { KARPENTER, type Kind } from "../kind";
import { checkNameOnNodes } from "../metadata";
import { checkBudgets } from "./budgets";
import { checkLifetime } from "./lifetime";
import { checkLimits } from "./limits";
import { checkNodeLabels, checkRequirements } from "./requirements";
import { cloudOfPool, nodePoolSchema, CLAIM, type NodePoolManifest, type NodePoolScope } from "./schema";
import { checkTaints } from "./taints";

export const NODE_CLASS_MISSPELT = warningRule(
  "node-class-misspelt",
  "The kind and group are close to a known pair, but not it, so no controller would adopt the NodePool. Correct them.",
);
export const BAD_NAME = warningRule(
  "node-class-name",
  "The node class's name is not usable, so no node starts. No class can have it, or it is too long for a node's label. Use a Kubernetes name of up to 63 characters.",
);

const REFERENCE = [...CLAIM, "nodeClassRef"];

/** Every cloud's kind ends in NodeClass, so where that is spelt right, only the rest tells a slip from another cloud. */
function isSlipOf(kind: string, known: string): boolean {
  const ending = /NodeClass$/i.test(kind) ? /NodeClass$/i : "";
  return closeTo(kind.replace(ending, ""), [known.replace(ending, "")]) !== undefined;
}

/** The known cloud that has this group, or else a kind that is spelt nearly so. */
export function meantCloud(kind: string, group: string | undefined): Cloud | undefined {
  return CLOUDS.find((known) => known.group === group) ?? CLOUDS.find((known) => isSlipOf(kind, known.kind));
}

export function cloudAdvice({ kind, group }: Cloud): string {
  return `Did you mean the kind ${quote(kind)} in the group ${quote(group)}?`;
}

/** A controller ignores a NodePool whose class is not its own (kubernetes-sigs/karpenter: pkg/utils/nodepool/nodepool.go, `IsManaged`). */
function checkClassReference({ spec, cloud, report }: NodePoolScope): void {
  const { group, kind, name } = spec.template.spec.nodeClassRef;
  report.check({ group, kind }, ({ group, kind }) => {
    const meant = meantCloud(kind, group);
    // Any cloud may call its kind NodeClass, so that name alone is no sign of Auto Mode.
    if (cloud || !meant || (meant === AUTO_MODE && !/\beks\b|amazon/.test(group))) return;
    report.add(
      NODE_CLASS_MISSPELT,
      [...REFERENCE, meant.group === group ? "kind" : "group"],
      `No known controller adopts ${quote(kind)} in ${quote(group)}. ${cloudAdvice(meant)}`,
    );
  });
  report.check(name, (name) => {
    const problem = subdomainProblem(name, MAX_LABEL);
    if (problem) report.add(BAD_NAME, [...REFERENCE, "name"], problem);
  });
}

const RULES = [
  checkClassReference,
  checkRequirements,
  checkNodeLabels,
  checkTaints,
  checkLimits,
  checkLifetime,
  checkBudgets,
];

export const NODE_POOL_KIND: Kind<NodePoolManifest> = {
  group: KARPENTER,
  name: "NodePool",
  versions: ["v1"],
  removedVersions: ["v1beta1"],
  schema: () => nodePoolSchema,
  check(body, scope) {
    checkNameOnNodes(body.metadata, scope.report);
    for (const rule of RULES) rule({ ...scope, spec: body.spec, cloud: cloudOfPool(body) });
  },
  immutable: ["spec.template.spec.nodeClassRef.group", "spec.template.spec.nodeClassRef.kind"],
};
