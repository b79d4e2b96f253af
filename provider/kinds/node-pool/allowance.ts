/** How many nodes a set of budgets lets go at once. */
import { canonical, dig, remembered } from "../../core/data";
import { Report } from "../../core/findings";
import { list } from "../../core/schema";
import { DAY_MINUTES, WEEK_MINUTES } from "../../units/cron";
import { readBody } from "../body";
import { fields } from "../fields";
import { KARPENTER_DEFAULTS, budget, type Budget, type Reason } from "./disruption";
import { caps, isSteady, markActive } from "./week";

export type SettledBudget = Budget & { nodes: string };

/** Budgets with the API server's defaults. */
export function settledBudgets(budgets: Budget[] = [{}]): SettledBudget[] {
  return budgets.map((budget) => ({ nodes: KARPENTER_DEFAULTS.nodes, ...budget }));
}

/** The budgets of any NodePool's spec with the server's defaults, or a sentence on what is wrong with them. */
export function readBudgets(spec: unknown): SettledBudget[] | string {
  const report = new Report();
  const { budgets } = readBody(
    fields({ budgets: list(budget) }),
    { budgets: dig(spec, "disruption", "budgets") },
    report,
  );
  return report.findings[0]?.message ?? settledBudgets(budgets as Budget[] | undefined);
}

export interface Allowance {
  count: number;
  percent: number;
}

/** Percentages and counts cannot be compared without the number of nodes, so the least of each is kept. */
function settled(count: number, percent: number): Allowance {
  return count === 0 || percent === 0 ? { count: 0, percent: Infinity } : { count, percent };
}

/** The budgets that give a count, or those that give a percentage, with the least last. */
function falling<T extends { nodes: string }>(budgets: T[], unit: keyof Allowance): (T & { cap: number })[] {
  return budgets
    .filter(({ nodes }) => nodes.endsWith("%") === (unit === "percent"))
    .map((budget) => ({ ...budget, cap: parseInt(budget.nodes, 10) }))
    .sort((a, b) => b.cap - a.cap);
}

function allowance(budgets: { nodes: string }[]): Allowance {
  const least = (unit: keyof Allowance): number => falling(budgets, unit).at(-1)?.cap ?? Infinity;
  return settled(least("count"), least("percent"));
}

/** Whether a budget of 0 with no schedule keeps every node from going for this reason. */
export function isAlwaysBlocked(budgets: SettledBudget[], reason: Reason): boolean {
  return allowance(budgets.filter((budget) => !budget.schedule && caps(budget, reason))).count === 0;
}

/**
 * Whether a drifted node stays for as long as it is busy, as under `drift: whenEmpty`. A budget of 0 that names no reason
 * does not count: it stops everything until someone lifts it, and so only puts the drift off.
 */
export function keepsUntilEmpty(budgets: SettledBudget[]): boolean {
  const byReason = budgets.filter(({ reasons }) => reasons !== undefined);
  return isAlwaysBlocked(byReason, "Drifted");
}

/** The allowance for one reason in each of `length` minutes from `from` (minutes since 1970). */
export class Timeline {
  private readonly counts: Float64Array;
  private readonly percents: Float64Array;

  constructor(all: SettledBudget[], reason: Reason, from: number, length: number) {
    const budgets = all.filter((budget) => caps(budget, reason));
    const leastByMinute = (unit: keyof Allowance): Float64Array => {
      const least = new Float64Array(length).fill(Infinity);
      for (const budget of falling(budgets, unit)) markActive(least, budget.cap, budget, from);
      return least;
    };
    this.counts = leastByMinute("count");
    this.percents = leastByMinute("percent");
  }

  at(minute: number): Allowance {
    return settled(this.counts[minute], this.percents[minute]);
  }

  /** The lowest of any of the minutes. */
  over(minutes: number[]): Allowance {
    const count = Math.min(...minutes.map((minute) => this.counts[minute]));
    const percent = Math.min(...minutes.map((minute) => this.percents[minute]));
    return settled(count, percent);
  }
}

/** How far to look ahead: a week, unless some budget depends on the date. */
export function horizonOf(budgets: Budget[], days: number): number {
  return budgets.every(isSteady) ? WEEK_MINUTES : days * DAY_MINUTES;
}

/** "3", "10%", both, or nothing where there is no cap. */
export function allowanceParts({ count, percent }: Allowance): string[] {
  return [...(count < Infinity ? [`${count}`] : []), ...(percent < Infinity ? [`${percent}%`] : [])];
}

export interface Opening {
  /** How many minutes from now. */
  wait: number;
  allowance: Allowance;
}

/** Every flavor of a pool has the same budgets. */
const openings = new Map<string, Opening | undefined>();

/** When the budgets next let a node go for this reason. `now` is in minutes since 1970. Undefined if that is not within a year. */
export function nextOpening(all: SettledBudget[], reason: Reason, now: number): Opening | undefined {
  return remembered(openings, canonical([all, reason, now]), () => {
    const length = horizonOf(all, 367);
    const timeline = new Timeline(all, reason, now, length);
    for (let wait = 0; wait < length; wait++)
      if (timeline.at(wait).count > 0) return { wait, allowance: timeline.at(wait) };
    return undefined;
  });
}
