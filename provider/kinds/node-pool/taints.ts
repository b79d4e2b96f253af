/** Rules on a NodePool's taints and startup taints. */
import { entry } from "../../core/data";
import { warningRule, type Report } from "../../core/findings";
import type { Path } from "../../core/path";
import { quote, series } from "../../core/words";
import { placed } from "../lists";
import { checkRepeatedTaints, type Taint } from "../taint";
import { CLAIM, type NodePoolScope } from "./schema";

export const SLASH = warningRule(
  "taint-value-slash",
  'Karpenter takes a taint value with "/", but a Node does not, so no node joins. Remove the "/".',
);
export const STUCK = warningRule(
  "startup-taint-never-removed",
  "Nothing removes this startup taint, so nodes never finish starting. Karpenter or Kubernetes removes a taint of this key only if it has another effect. Remove it, or correct its `effect`.",
);
export const PASSING = warningRule(
  "taint-not-lasting",
  "The taint marks a passing state of a node. Under `taints` Karpenter starts nodes only for pods that tolerate it. Remove it, or move an agent's taint to `startupTaints`.",
);

const NODE = "node.kubernetes.io";
const CONDITIONS = ["memory-pressure", "disk-pressure", "pid-pressure", "network-unavailable", "unschedulable"];

/**
 * The taints that Karpenter and Kubernetes put on a node themselves, with the effects under which they take them off again
 * (kubernetes-sigs/karpenter: pkg/apis/v1/taints.go; kubernetes/kubernetes: pkg/controller/nodelifecycle/node_lifecycle_controller.go).
 */
const REMOVED_WITH: Record<string, Taint["effect"][]> = {
  "karpenter.sh/unregistered": ["NoExecute"],
  "karpenter.sh/disrupted": ["NoSchedule"],
  [`${NODE}/not-ready`]: ["NoSchedule", "NoExecute"],
  [`${NODE}/unreachable`]: ["NoSchedule", "NoExecute"],
  ...Object.fromEntries(CONDITIONS.map((condition) => [`${NODE}/${condition}`, ["NoSchedule"]])),
};

/**
 * What Cilium, AWS's storage drivers and the Node Readiness Controller take off a node once they are ready
 * (kubernetes-sigs/aws-efs-csi-driver: docs/install.md, and its like for the others; kubernetes-sigs/karpenter: pkg/scheduling/taints.go).
 */
const AGENTS = /^((node\.cilium\.io|(ebs|efs)\.csi\.aws\.com)\/agent-not-ready$|readiness\.k8s\.io\/)/;

/** A node is not initialized while it has a startup taint (pkg/controllers/nodeclaim/lifecycle/initialization.go). */
function checkStartupTaint({ key, effect }: Taint, path: Path, report: Report): void {
  const effects = entry(REMOVED_WITH, key);
  if (!effects || effects.includes(effect)) return;
  report.add(
    STUCK,
    [...path, "effect"],
    `${quote(key)} is taken off a node only if its effect is ${series(effects)}. With ${effect} it stays, so no node finishes starting. Remove the taint, which nodes get by themselves, or use ${effects[0]}.`,
  );
}

/** Karpenter takes each of `taints` to last, PreferNoSchedule aside (pkg/controllers/provisioning/scheduling/nodeclaim.go, `CanAdd`). */
function checkLastingTaint({ key, effect }: Taint, path: Path, report: Report): void {
  const isAgents = AGENTS.test(key);
  if (effect === "PreferNoSchedule" || !(isAgents || entry(REMOVED_WITH, key))) return;
  const wayOut = isAgents ? "Move it to startupTaints." : "Remove it, since nodes get it by themselves.";
  report.add(
    PASSING,
    [...path, "key"],
    `${quote(key)} marks a passing state of a node, but Karpenter takes it to last, and starts nodes only for pods that tolerate it. ${wayOut}`,
  );
}

const CHECKS = { taints: checkLastingTaint, startupTaints: checkStartupTaint };

export function checkTaints({ spec, report }: NodePoolScope): void {
  const taints = (["taints", "startupTaints"] as const).flatMap((field) =>
    placed(spec.template.spec[field], [...CLAIM, field]).map((taint) => ({ ...taint, field })),
  );
  for (const { item, path, field } of taints) {
    report.check({ key: item.key, effect: item.effect }, (taint) => CHECKS[field](taint, path, report));
    report.check(item.value, (value) => {
      if (!value?.includes("/")) return;
      report.add(
        SLASH,
        [...path, "value"],
        `Karpenter takes ${quote(value)}, but a Node does not, so no node joins. Remove the "/".`,
      );
    });
  }
  checkRepeatedTaints(taints, report);
}
