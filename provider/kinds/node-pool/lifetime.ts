/** Rules on how long nodes live. */
import { AUTO_MODE } from "../../clouds/aws/cloud";
import { errorRule, warningRule } from "../../core/findings";
import { isSet, isUnknown, itemsOf, peek } from "../../core/held";
import { DAY, formatDuration, seconds } from "../../units/duration";
import type { Body } from "../fields";
import { KARPENTER_DEFAULTS, REASONS, type Budget } from "./disruption";
import { CLAIM, type NodePoolScope } from "./schema";
import { caps } from "./week";

export const IN_FREEZE = warningRule(
  "expiry-ignores-freeze",
  "Expiry ignores budgets, so a node can be drained inside a freeze. The same holds outside a window or under a budget of 0. Set `expireAfter: Never`, or ignore this rule.",
);
export const SHORT = warningRule(
  "expiry-too-short",
  "Nodes expire in under an hour, busy or not. Lengthen `expireAfter`, and use `consolidateAfter` to remove idle nodes.",
);
export const NO_GRACE = warningRule(
  "no-grace-period",
  "A `terminationGracePeriod` of 0 deletes a draining node's pods at once. Nothing can protect them. Lengthen it, or leave it out for no limit.",
);
export const AUTO_LIMIT = errorRule(
  "auto-mode-lifetime",
  "EKS Auto Mode lets a node live 21 days at most. That counts `expireAfter` and `terminationGracePeriod` (24h if unset) together. Shorten them.",
);
export const AUTO_UNSET = warningRule(
  "auto-mode-expiry",
  "Nodes could outlive EKS Auto Mode's 21 days. Its default `expireAfter` is 336h, and the `terminationGracePeriod` comes on top. Set a shorter `expireAfter`.",
);

const AUTO_MODE_MAX = 21 * DAY;
/** awsdocs/amazon-eks-user-guide: latest/ug/automode/create-node-pool.adoc */
const AUTO_MODE_EXPIRY = "336h";
const SHORTEST = "1h";

const EXPIRY = [...CLAIM, "expireAfter"];
const GRACE = [...CLAIM, "terminationGracePeriod"];

function defaultExpiry({ cloud }: NodePoolScope): string {
  return cloud === AUTO_MODE ? AUTO_MODE_EXPIRY : KARPENTER_DEFAULTS.expireAfter;
}

/** A node's age counts from its launch, whatever runs on it (kubernetes-sigs/karpenter: pkg/controllers/nodeclaim/expiration/controller.go). */
function checkShort(scope: NodePoolScope, written: string): void {
  if (seconds(written) >= seconds(SHORTEST)) return;
  scope.report.add(
    SHORT,
    EXPIRY,
    `Each node is drained ${written} after it starts, busy or not. Give ${SHORTEST} or more, such as the default of ${defaultExpiry(scope)}. To remove a node that has been idle for ${written}, set consolidateAfter to that.`,
  );
}

/** Whether the budgets leave no time and no reason for which a node may go. */
function stopAlways(stops: Body<Budget>[]): boolean {
  const standing = stops.filter(({ schedule }) => schedule === undefined);
  return REASONS.every((reason) =>
    standing.some(({ reasons }) => caps({ reasons: peek(reasons)?.map((item) => peek(item) ?? "") }, reason)),
  );
}

function isBudgetOfZero({ nodes, reasons }: Body<Budget>): boolean {
  const hasReason = !isUnknown(reasons) && peek(reasons)?.length !== 0;
  return hasReason && parseInt(peek(nodes) ?? "", 10) === 0;
}

/** Expiry heeds no budget (the same controller). */
function checkBudgetsOfZero(scope: NodePoolScope, written: string | undefined): void {
  const { spec, cloud, report } = scope;
  if (written === "Never") return;
  const stops = itemsOf(spec.disruption?.budgets).filter(isBudgetOfZero);

  const controller = cloud === AUTO_MODE ? "Auto Mode" : "Karpenter";
  const age = written ?? `${defaultExpiry(scope)} (${controller}'s default)`;
  const drained = `A node is drained ${age} after it starts`;
  // Auto Mode refuses "Never".
  const wayOut =
    cloud === AUTO_MODE ? "Auto Mode always expires nodes, so plan for that and" : 'Set expireAfter to "Never", or';

  if (stops.some(({ schedule }) => isSet(schedule))) {
    report.add(IN_FREEZE, EXPIRY, {
      input: `${drained}, even inside a freeze, outside a window or while a budget of 0 applies. ${wayOut} add this rule to ignoreWarnings.`,
      manifest: `${drained}, even while a scheduled budget of 0 applies. ${wayOut} ignore this rule.`,
    });
  } else if (written === undefined && stopAlways(stops)) {
    // Beside such budgets, an expiry that is written out is the way to replace nodes by age alone.
    const message = `${drained}, although a budget of 0 always applies. ${wayOut} write out an expireAfter of ${defaultExpiry(scope)} to accept it.`;
    report.add(IN_FREEZE, EXPIRY, message);
  }
}

/** Auto Mode's CRD is not public. The limit is in the EKS user guide, and its error in aws-controllers-k8s/test-infra#1000. */
function checkAutoMode({ report }: NodePoolScope, written: string | undefined, grace: string = "24h"): void {
  const room = AUTO_MODE_MAX - seconds(grace);
  if (room <= 0) return report.add(AUTO_LIMIT, GRACE);
  if (seconds(written ?? AUTO_MODE_EXPIRY) <= room) return;
  const tooLong = `and a grace period of ${grace} pass the 504h that EKS Auto Mode allows`;
  if (written === undefined)
    report.add(
      AUTO_UNSET,
      EXPIRY,
      `The default of ${AUTO_MODE_EXPIRY} ${tooLong}. Set expireAfter to ${formatDuration(room)} or less.`,
    );
  else report.add(AUTO_LIMIT, EXPIRY, `${written} ${tooLong}. Lower expireAfter to ${formatDuration(room)}.`);
}

export function checkLifetime(scope: NodePoolScope): void {
  const { spec, cloud, release, report } = scope;
  const { expireAfter, terminationGracePeriod } = spec.template.spec;
  report.check(spec.disruption?.consolidationPolicy, (policy) => {
    if (policy === "Balanced")
      release.require(14, "Balanced", ["spec", "disruption", "consolidationPolicy"], "Use WhenEmpty");
  });
  report.check(expireAfter, (written) => written !== undefined && checkShort(scope, written));
  report.check(expireAfter, (written) => checkBudgetsOfZero(scope, written));
  report.check(
    terminationGracePeriod,
    (grace) => grace !== undefined && seconds(grace) === 0 && report.add(NO_GRACE, GRACE),
  );
  if (cloud === AUTO_MODE)
    report.check([expireAfter, terminationGracePeriod], ([written, grace]) => checkAutoMode(scope, written, grace));
}
