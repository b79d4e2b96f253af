/** Cron schedules. This refuses what Karpenter's parser (robfig/cron v3) or its CRD refuses, and reads the rest alike. */
import { entry, remembered, unique } from "../core/data";
import { quote } from "../core/words";

export const DAY_MINUTES = 24 * 60;
export const WEEK_MINUTES = 7 * DAY_MINUTES;
export const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"] as const;

interface Field {
  values: number[];
  /** Written with a plain star. If the day or the weekday is, both must match; otherwise either may. */
  star: boolean;
}

export type Cron = Record<"minute" | "hour" | "day" | "month" | "weekday", Field>;

interface Bounds {
  name: keyof Cron;
  min: number;
  max: number;
  words?: readonly string[];
}

const BOUNDS: Bounds[] = [
  { name: "minute", min: 0, max: 59 },
  { name: "hour", min: 0, max: 23 },
  { name: "day", min: 1, max: 31 },
  { name: "month", min: 1, max: 12, words: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { name: "weekday", min: 0, max: 6, words: WEEKDAYS },
];

const MACROS: Record<string, string> = {
  "@yearly": "0 0 1 1 *",
  "@annually": "0 0 1 1 *",
  "@monthly": "0 0 1 * *",
  "@weekly": "0 0 * * 0",
  "@daily": "0 0 * * *",
  "@midnight": "0 0 * * *",
  "@hourly": "0 * * * *",
};

class CronError extends Error {}

function whole(text: string): number {
  return /^\+?\d+$/.test(text) && BigInt(text) < 2n ** 63n ? Number(text) : NaN;
}

function parseValue(text: string, { name, min, max, words }: Bounds): number {
  const word = words?.indexOf(text.toLowerCase()) ?? -1;
  const value = word >= 0 ? word + min : whole(text);
  if (value >= min && value <= max) return value;
  const names = words ? ` or ${words[0]} to ${words.at(-1)}` : "";
  const hint = name === "weekday" ? "; Sunday is 0" : "";
  throw new CronError(`${quote(text)} is no ${name}. Use ${min} to ${max}${names}${hint}.`);
}

function parseRange(text: string, bounds: Bounds): Field {
  const [range, stepText, ...moreSteps] = text.split("/");
  const [low, high, ...moreEnds] = range.split("-");
  const star = low === "*" || low === "?";
  if (moreSteps.length > 0 || (!star && moreEnds.length > 0))
    throw new CronError(`${quote(text)} is no range. Write a-b or a-b/step.`);
  const step = stepText === undefined ? 1 : whole(stepText);
  if (!(step > 0)) throw new CronError(`The step of ${quote(text)} must be a whole number above 0.`);
  const start = star ? bounds.min : parseValue(low, bounds);
  const open = star || (high === undefined && stepText !== undefined);
  const end = open ? bounds.max : parseValue(high ?? low, bounds);
  if (start > end)
    throw new CronError(`The range ${quote(text)} wraps round. List its parts instead, as in "sat,sun".`);
  return {
    values: Array.from({ length: Math.floor((end - start) / step) + 1 }, (_, i) => start + i * step),
    star: star && step === 1,
  };
}

function parseField(text: string, bounds: Bounds): Field {
  const ranges = text
    .split(",")
    .filter(Boolean)
    .map((range) => parseRange(range, bounds));
  return {
    values: unique(ranges.flatMap((range) => range.values)).sort((a, b) => a - b),
    star: ranges.some((range) => range.star),
  };
}

function parseFields(text: string): Cron {
  const parts = text.split(/[ \t]+/).filter(Boolean);
  if (parts[0]?.startsWith("@")) {
    const macro = parts.length === 1 && text.startsWith("@") && entry(MACROS, parts[0]);
    if (macro) return parseFields(macro);
    throw new CronError(`A macro stands alone, and is one of ${Object.keys(MACROS).join(", ")}.`);
  }
  if (/^(CRON_)?TZ=/.test(parts[0])) throw new CronError("Schedules are in UTC.");
  if (parts.length !== 5)
    throw new CronError(`It has ${parts.length} fields. Give five: minute, hour, day, month and weekday.`);
  return Object.fromEntries(BOUNDS.map((bounds, i) => [bounds.name, parseField(parts[i], bounds)])) as Cron;
}

/** Every flavor of a pool has the same schedules. */
const parsed = new Map<string, Cron | string>();

/** The schedule, or a sentence on why it is refused. */
export function parseCron(text: string): Cron | string {
  return remembered(parsed, text, () => {
    try {
      return parseFields(text);
    } catch (error) {
      if (error instanceof CronError) return error.message;
      throw error;
    }
  });
}

function onDay({ day, month, weekday }: Cron, date: Date): boolean {
  const matches = [day.values.includes(date.getUTCDate()), weekday.values.includes(date.getUTCDay())];
  return (
    month.values.includes(date.getUTCMonth() + 1) &&
    (day.star || weekday.star ? matches.every(Boolean) : matches.some(Boolean))
  );
}

/** The minutes of a day at which it hits, if it hits on that day. */
export function timesOfDay({ hour, minute }: Cron): number[] {
  return hour.values.flatMap((hours) => minute.values.map((minutes) => hours * 60 + minutes));
}

/** The first minute of each day on which it hits, of the days that reach into [from, to). All are minutes since 1970. */
export function* hitDays(cron: Cron, from: number, to: number): Generator<number> {
  for (let day = Math.floor(from / DAY_MINUTES) * DAY_MINUTES; day < to; day += DAY_MINUTES)
    if (onDay(cron, new Date(day * 60_000))) yield day;
}

/** The hits in [from, to). */
export function* hits(cron: Cron, from: number, to: number): Generator<number> {
  const times = timesOfDay(cron);
  for (const day of hitDays(cron, from, to))
    for (const time of times) if (day + time >= from && day + time < to) yield day + time;
}

/** Whether no date ever matches, as with 31 April. A leap year holds every date. */
export function neverHits(cron: Cron): boolean {
  const isEmpty = cron.hour.values.length === 0 || cron.minute.values.length === 0;
  return isEmpty || hitDays(cron, Date.UTC(2028, 0) / 60_000, Date.UTC(2029, 0) / 60_000).next().done === true;
}

/** Whether every week is the same. */
export function isWeekly({ day, month }: Cron): boolean {
  return day.values.length === 31 && month.values.length === 12;
}
