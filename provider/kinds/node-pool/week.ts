/** Sets of minutes in a week that starts on Sunday at 00:00, and when a budget applies. */
import { remembered } from "../../core/data";
import {
  DAY_MINUTES,
  WEEK_MINUTES,
  hitDays,
  hits,
  isWeekly,
  neverHits,
  parseCron,
  timesOfDay,
  type Cron,
} from "../../units/cron";
import type { Period } from "../../units/date";
import { seconds } from "../../units/duration";
import type { Budget, Reason } from "./disruption";

/** 1 for each minute that is in the set. */
export type Minutes = Uint8Array;

type Times = Pick<Budget, "schedule" | "duration">;

/** Any Sunday will do, in minutes since 1970. */
export const A_SUNDAY = Date.UTC(2027, 0, 3) / 60_000;
/** Every schedule that hits at all hits within this time. */
const LONGEST_GAP = 5 * 366 * DAY_MINUTES;

export function emptyWeek(): Minutes {
  return new Uint8Array(WEEK_MINUTES);
}

export function wrap(minute: number): number {
  return ((minute % WEEK_MINUTES) + WEEK_MINUTES) % WEEK_MINUTES;
}

export function union(weeks: Minutes[]): Minutes {
  if (weeks.length === 1) return weeks[0];
  const all = emptyWeek();
  for (const week of weeks) {
    if (!week.includes(0)) return week;
    for (const { start, length } of stretches(week))
      all.fill(1, start, start + length).fill(1, 0, Math.max(0, start + length - WEEK_MINUTES));
  }
  return all;
}

export function complement(week: Minutes): Minutes {
  const others = emptyWeek();
  for (let i = 0; i < WEEK_MINUTES; i++) others[i] = week[i] ^ 1;
  return others;
}

/** The same week on a clock that is `offset` minutes behind. */
export function shift(week: Minutes, offset: number): Minutes {
  const shifted = emptyWeek();
  shifted.set(week.subarray(wrap(offset)));
  shifted.set(week.subarray(0, wrap(offset)), WEEK_MINUTES - wrap(offset));
  return shifted;
}

/** The unbroken stretches of a week; none if it is full. One may run over the week's end. */
export function stretches(week: Minutes): { start: number; length: number }[] {
  const found: { start: number; length: number }[] = [];
  if (!week.includes(0)) return found;
  for (let start = week.indexOf(1, week.at(-1) ? week.indexOf(0) : 0); start >= 0;) {
    const end = week.indexOf(0, start);
    found.push({ start, length: (end < 0 ? WEEK_MINUTES + week.indexOf(0) : end) - start });
    start = end < 0 ? end : week.indexOf(1, end);
  }
  return found;
}

export function caps({ reasons }: { reasons?: readonly string[] }, reason: Reason): boolean {
  return reasons?.includes(reason) ?? true;
}

/** Text for a budget with no schedule, or with one that cannot be read. */
function cronOf(schedule: string | undefined): Cron | string {
  return schedule === undefined ? "always" : parseCron(schedule);
}

/** Adds a period that starts no earlier than the last one, which it lengthens if they meet. */
function extend(periods: Period[], start: number, end: number): void {
  const last = periods.at(-1);
  if (last && start <= last.end) last.end = Math.max(last.end, end);
  else periods.push({ start, end });
}

/**
 * Sets `value` at each minute in which a budget applies, as Karpenter decides it. The first of `minutes` is `from`,
 * in minutes since 1970.
 */
export function markActive(
  minutes: Uint8Array | Float64Array,
  value: number,
  { schedule, duration = "0s" }: Times,
  from: number,
): void {
  const cron = cronOf(schedule);
  const runLength = seconds(duration) / 60;
  if (typeof cron === "string" || neverHits(cron) || runLength >= LONGEST_GAP) return void minutes.fill(value);

  const daily: Period[] = [];
  for (const time of timesOfDay(cron)) extend(daily, time, time + runLength);

  // Long runs overlap those of later days, so each minute is set only once.
  let reached = 0;
  for (const day of hitDays(cron, from - runLength, from + minutes.length)) {
    for (const period of daily) {
      const start = Math.max(reached, day + period.start - from);
      const end = Math.min(minutes.length, day + period.end - from);
      if (start >= end) continue;
      minutes.fill(value, start, end);
      reached = end;
    }
    if (reached === minutes.length) break;
  }
}

export function activeMinutes(budget: Times, from: number, length: number): Minutes {
  const active = new Uint8Array(length);
  markActive(active, 1, budget, from);
  return active;
}

/** Whether a budget applies at the same times in every week. */
export function isSteady({ schedule }: Times): boolean {
  const cron = cronOf(schedule);
  return typeof cron === "string" || isWeekly(cron) || neverHits(cron);
}

/** Every flavor of a pool has the same budgets. */
const weeks = new Map<string, Minutes | undefined>();

/** When a budget applies in every week; undefined if that depends on the date. */
export function activeWeek(budget: Times): Minutes | undefined {
  return remembered(weeks, `${budget.schedule}\n${budget.duration}`, () =>
    isSteady(budget) ? activeMinutes(budget, A_SUNDAY, WEEK_MINUTES) : undefined,
  );
}

/** The run of a budget that covers the minute `now`, or else its next one; undefined if it has no runs. */
export function nextRun({ schedule, duration = "0s" }: Times, now: number): Period | undefined {
  const cron = cronOf(schedule);
  if (typeof cron === "string") return undefined;
  const minutes = seconds(duration) / 60;
  const [start] = hits(cron, now - minutes + 1, now + LONGEST_GAP);
  return start === undefined ? undefined : { start, end: start + minutes };
}

/** The first minute that is in none of the sets, or -1. */
export function firstOpening(blocking: Minutes[]): number {
  for (let open = 0; open >= 0;) {
    const block = blocking.find((minutes) => minutes[open]);
    if (!block) return open;
    open = block.indexOf(0, open);
  }
  return -1;
}
