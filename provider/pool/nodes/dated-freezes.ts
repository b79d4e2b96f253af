/**
 * A freeze between two dates becomes one budget of 0, and the rules on such freezes.
 *
 * Karpenter applies a budget for `duration` after each hit of its schedule, in UTC (kubernetes-sigs/karpenter,
 * pkg/apis/v1/nodepool.go, `IsActive`). A schedule has no year, so the budget applies in other years too.
 * The warnings on that read the clock. The budget never does.
 */
import { unique } from "../../core/data";
import { errorRule, warningRule, type Report } from "../../core/findings";
import { derive, itemsOf, type Plain } from "../../core/held";
import { pathOf, type Path } from "../../core/path";
import { series } from "../../core/words";
import { reasonsFor } from "../../kinds/node-pool/disruption";
import { activeMinutes, caps, firstOpening, nextRun } from "../../kinds/node-pool/week";
import { DAY_MINUTES } from "../../units/cron";
import { dayOf, formatPeriod, minuteOf, startOfDay, type Period } from "../../units/date";
import { formatDuration } from "../../units/duration";
import type { BudgetInputs, DatedFreeze } from "./disruption-inputs";
import type { NodePoolFlavor } from "./flavors";

export const DATED_FREEZE_ORDER = errorRule(
  "dated-freeze-order",
  "A dated freeze's `lastDay` comes before its `firstDay`. Correct the dates; a freeze over New Year ends in the next year.",
);
export const ENDLESS = errorRule(
  "dated-freeze-endless",
  'A dated freeze comes back every year, so freezes that fill a year would never end. Shorten them; to stop disruption until further notice, write a budget of "0".',
);
export const OVER = warningRule(
  "dated-freeze-over",
  "The dated freeze is over, but Karpenter's schedules have no year, so it will come back. Remove it, or give it its next dates.",
);
export const DATED_FREEZE_EARLY = warningRule(
  "dated-freeze-early",
  "The dated freeze also applies in an earlier year. It is far ahead, and Karpenter's schedules have no year. Check the year, or add the freeze later.",
);

const YEAR_DAYS = 365;

type Days = Pick<Plain<DatedFreeze>, "firstDay" | "lastDay" | "timeZone">;

/** Both ends are instants, so a change of the clocks in between makes it longer or shorter, as it does the days. */
export function periodOf({ firstDay, lastDay, timeZone }: Days): Period {
  return { start: startOfDay(dayOf(firstDay), timeZone), end: startOfDay(dayOf(lastDay) + 1, timeZone) };
}

/** The weekday stays a star, because cron starts on a day that matches either the date or the weekday. */
function timesOf(days: Days): { schedule: string; duration: string } {
  const { start, end } = periodOf(days);
  const utc = new Date(start * 60_000);
  return {
    schedule: `${utc.getUTCMinutes()} ${utc.getUTCHours()} ${utc.getUTCDate()} ${utc.getUTCMonth() + 1} *`,
    duration: formatDuration((end - start) * 60),
  };
}

export function datedBudget({ reasons, ...days }: DatedFreeze): BudgetInputs {
  return {
    nodes: "0",
    schedule: derive(days, (plain) => timesOf(plain).schedule),
    duration: derive(days, (plain) => timesOf(plain).duration),
    reasons: derive(reasons, (listed) => listed && unique(listed)) as BudgetInputs["reasons"],
  };
}

function countDays({ firstDay, lastDay }: Days): number {
  return dayOf(lastDay) - dayOf(firstDay) + 1;
}

function checkFreeze(report: Report, days: Days, path: Path): void {
  const { firstDay, lastDay, timeZone } = days;
  const asked = periodOf(days);
  if (asked.end <= asked.start) {
    const message = `The last day, ${lastDay}, comes before the first, ${firstDay}. Correct the dates; a freeze over New Year ends in the next year.`;
    return report.add(DATED_FREEZE_ORDER, [...path, "lastDay"], message);
  }
  if (countDays(days) >= YEAR_DAYS) {
    const message = `The freeze lasts ${countDays(days)} days and comes back every year, so it would never end. Keep it under ${YEAR_DAYS} days; to stop disruption until further notice, write a budget of "0".`;
    return report.add(ENDLESS, [...path, "lastDay"], message);
  }

  const next = nextRun(timesOf(days), minuteOf(new Date()));
  if (!next || next.start === asked.start) return;
  const unasked = formatPeriod(next, timeZone);
  if (next.start > asked.start) {
    const message = `This freeze ended on ${lastDay}, but Karpenter's schedules have no year, so it applies again ${unasked}. Remove it, or give it its next dates.`;
    report.add(OVER, [...path, "lastDay"], message);
  } else {
    const message = `This freeze starts on ${firstDay}, but Karpenter's schedules have no year, so it also applies ${unasked}. Check the year, or add the freeze when that time has passed.`;
    report.add(DATED_FREEZE_EARLY, [...path, "firstDay"], message);
  }
}

/** Whether freezes that are each shorter than a year leave no minute of one open. */
function fillYear(freezes: Days[]): boolean {
  if (freezes.reduce((total, freeze) => total + countDays(freeze), 0) < YEAR_DAYS) return false;
  const { start } = periodOf(freezes[0]);
  return firstOpening(freezes.map((freeze) => activeMinutes(timesOf(freeze), start, YEAR_DAYS * DAY_MINUTES))) < 0;
}

export function checkDatedFreezes(flavor: NodePoolFlavor, report: Report): void {
  const { datedFreezes } = flavor.disruption;
  for (const freeze of itemsOf(datedFreezes)) {
    const { firstDay, lastDay, timeZone } = freeze;
    report.check({ firstDay, lastDay, timeZone }, (days) => checkFreeze(report, days, pathOf(freeze)));
  }

  report.check(datedFreezes, (freezes = []) => {
    const valid = freezes.filter((freeze) => countDays(freeze) > 0 && countDays(freeze) < YEAR_DAYS);
    const closed = reasonsFor(valid).filter((reason) => fillYear(valid.filter((freeze) => caps(freeze, reason))));
    if (closed.length === 0) return;
    report.add(
      ENDLESS,
      flavor.at("disruption", "datedFreezes"),
      `Each of these freezes comes back every year, and together they leave no day for ${series(closed, "and")}. Shorten them; to stop disruption until further notice, write a budget of "0".`,
    );
  });
}
