/** The days of a freeze or a window. */
import { unique } from "../../core/data";
import { choice, noted, type Schema } from "../../core/schema";
import { WEEKDAYS } from "../../units/cron";

type Weekday = (typeof WEEKDAYS)[number];

const NAMES = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const RUNS: [RegExp, string][] = [
  [/^(week|work|business) ?days?$/, "mon-fri"],
  [/^weekends?$/, "sat-sun"],
  [/^(\*|all|daily|every ?day)$/, "mon-sun"],
];

/** The days of "fri" or of "fri-mon"; none if it is neither. */
function daysOfRange(range: string): Weekday[] {
  const ends = range.split("-").map((end) => NAMES.findIndex((name) => end.length > 1 && name.startsWith(end)));
  if (ends.length > 2 || ends.includes(-1)) return [];
  const [first, last = first] = ends;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, i) => WEEKDAYS[(first + i) % 7]);
}

/** How to write days that are given as in cron or in speech. */
function advice(written: string): string | undefined {
  const text = written.toLowerCase().trim();
  const ranges = RUNS.find(([words]) => words.test(text))?.[1] ?? text.replace(/ ?(-|\u2013|\.\.| to ) ?/g, "-");
  const parts = ranges.split(/[, ]+/).map(daysOfRange);
  if (parts.some((days) => days.length === 0)) return undefined;
  const days = unique(parts.flat());
  return days.length > 1 ? `Each day is an item of its own: write [${days.join(", ")}].` : `Write "${days[0]}".`;
}

export const weekday: Schema<Weekday> = noted(choice("Weekday", WEEKDAYS), { advice });
