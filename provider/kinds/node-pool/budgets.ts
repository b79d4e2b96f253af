/** Rules on budgets. Where none applies, there is no cap (kubernetes-sigs/karpenter: pkg/apis/v1/nodepool.go, `GetAllowedDisruptionsByReason`). */
import { remembered, unique } from "../../core/data";
import { Report, errorRule, warningRule } from "../../core/findings";
import { isUnknown } from "../../core/held";
import type { Path } from "../../core/path";
import { INT32 } from "../../core/schema";
import { MISSING } from "../../core/shape-faults";
import { quote, series } from "../../core/words";
import { neverHits, parseCron } from "../../units/cron";
import { formatDuration, seconds } from "../../units/duration";
import type { Body } from "../fields";
import { placed } from "../lists";
import { KARPENTER_DEFAULTS, REASONS, REPAIR, listsRepair, type Budget } from "./disruption";
import type { NodePoolScope } from "./schema";
import { activeWeek, caps, union } from "./week";

export const PAIR = errorRule(
  "budget-schedule-duration",
  "A budget has both `schedule` and `duration`, or neither. Add the missing one, or remove the other.",
);
export const REPEATED_REASON = errorRule(
  "repeated-reason",
  "From Karpenter 1.13 on, a budget lists each reason once. Remove the repeat.",
);
export const IDLE = warningRule(
  "budget-never-applies",
  "The budget does not do what it says. It has no reason, a duration of 0 or a count that overflows. Correct or remove it.",
);
export const ALWAYS = warningRule(
  "budget-always-applies",
  "The budget applies all the time. Its date never comes, or its duration covers every gap. Correct the schedule or the duration.",
);
export const EITHER_DAY = warningRule(
  "cron-day-or-weekday",
  "The schedule names both a day of the month and a weekday, so it starts on either, not only where both match. Make one of them `*`.",
);
export const UNCAPPED = warningRule(
  "budget-uncapped",
  "At some times no budget applies, and then every node may go at once. Add a budget with no schedule; to allow disruption only at certain times, use `windows`.",
);

const BUDGETS = ["spec", "disruption", "budgets"];

function checkBudget({ release, report }: NodePoolScope, budget: Body<Budget>, path: Path): void {
  const has = budget.schedule === undefined ? "duration" : "schedule";
  const lacks = has === "duration" ? "schedule" : "duration";
  if (budget[has] !== undefined && !isUnknown(budget[has]) && budget[lacks] === undefined) {
    report.add(PAIR, [...path, has], `A budget with a ${has} needs a ${lacks}. Add one, or remove the ${has}.`);
  }

  report.check(budget.reasons, (reasons) => {
    if (listsRepair({ reasons }))
      release.require(REPAIR.since, `The reason ${REPAIR.reason}`, [...path, "reasons"], "Remove it");
    if (reasons?.length === 0)
      report.add(IDLE, [...path, "reasons"], "An empty list matches no reason. Leave it out to match all.");
    if (reasons && unique(reasons).length < reasons.length && release.has(13))
      report.add(REPEATED_REASON, [...path, "reasons"]);
  });
  report.check(budget.nodes, (nodes) => {
    if (Number(nodes) > INT32)
      report.add(IDLE, [...path, "nodes"], `${quote(nodes)} overflows Karpenter's 32 bits. Write "100%".`);
  });
  report.check(budget.duration, (duration) => {
    if (duration !== undefined && seconds(duration) === 0)
      report.add(IDLE, [...path, "duration"], "A budget that lasts no time never applies. Lengthen or remove it.");
  });
  report.check({ schedule: budget.schedule, duration: budget.duration }, (times) =>
    checkSchedule(report, times, [...path, "schedule"]),
  );
}

function checkSchedule(
  report: Report,
  { schedule, duration }: { schedule?: string; duration?: string },
  path: Path,
): void {
  const cron = schedule === undefined ? "none" : parseCron(schedule);
  if (typeof cron === "string") return;
  if (neverHits(cron)) {
    report.add(
      ALWAYS,
      path,
      `${quote(schedule)} never comes, and Karpenter then applies the budget all the time. Correct the date.`,
    );
  } else if (activeWeek({ schedule, duration })?.includes(0) === false) {
    report.add(
      ALWAYS,
      path,
      `${quote(schedule)} comes again before ${duration} is over, so the budget applies all the time. Shorten the duration, or remove both.`,
    );
  }
  if (!cron.day.star && !cron.weekday.star) report.add(EITHER_DAY, path);
}

/** Every flavor of a pool has the same budgets. */
const uncapped = new Map<string, number>();

/** How many minutes of a week none of the budgets applies. One that depends on the date does not count. */
function uncappedMinutes(budgets: Budget[]): number {
  const key = JSON.stringify(budgets.map(({ schedule, duration }) => [schedule, duration]));
  return remembered(uncapped, key, () => {
    const capped = union(budgets.map(activeWeek).filter((week) => week !== undefined));
    return capped.filter((minute) => !minute).length;
  });
}

/** Repair is left out, since it stops of itself once a fifth of the nodes are unhealthy. */
function checkCapped(report: Report, budgets: Budget[]): void {
  const open = REASONS.filter(
    (reason) => !budgets.some((budget) => budget.schedule === undefined && caps(budget, reason)),
  );
  const gaps = open
    .map((reason) => ({ reason, minutes: uncappedMinutes(budgets.filter((budget) => caps(budget, reason))) }))
    .filter(({ minutes }) => minutes > 0);
  if (gaps.length === 0) return;

  const time = formatDuration(Math.max(...gaps.map(({ minutes }) => minutes)) * 60);
  const reasons = series(
    gaps.map(({ reason }) => reason),
    "and",
  );
  const fault = `For up to ${time} a week no budget applies to ${reasons}, so every node may go at once. Add a budget with no schedule, such as {nodes: "10%"}`;
  report.add(UNCAPPED, BUDGETS, {
    input: `${fault}; to allow disruption only at certain times, use disruption.windows.`,
    manifest: `${fault}; to allow disruption only at certain times, add budgets of "0" for all other times.`,
  });
}

/** Writing the field suits every release, so leaving it out is an error even when no release is named. */
function checkDelayGiven({ spec, release, report }: NodePoolScope): void {
  if (!spec.disruption || spec.disruption.consolidateAfter !== undefined || !release.lacks(15)) return;
  report.add(
    MISSING,
    ["spec", "disruption", "consolidateAfter"],
    `"consolidateAfter" is required before Karpenter 1.15. Add it; that release's default is ${quote(KARPENTER_DEFAULTS.consolidateAfter)}.`,
  );
}

export function checkBudgets(scope: NodePoolScope): void {
  const { spec, report } = scope;
  checkDelayGiven(scope);
  for (const { item, path } of placed(spec.disruption?.budgets, BUDGETS)) checkBudget(scope, item, path);
  report.check(spec.disruption?.budgets, (budgets) => budgets && checkCapped(report, budgets));
}
