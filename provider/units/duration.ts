/** Durations, as Karpenter's CRDs and Go's decoder take them. */
import { errorRule } from "../core/findings";
import { must, numeral, type Schema } from "../core/schema";
import { offer, quote } from "../core/words";

export const HOUR = 3600;
export const DAY = 24 * HOUR;
const BELOW_A_SECOND = { ns: 1e-9, us: 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, ms: 1e-3 };
const SECONDS: Record<string, number> = { ...BELOW_A_SECOND, s: 1, m: 60, h: HOUR, d: DAY, w: 7 * DAY };
/** The most that Go's 64-bit count of nanoseconds holds. */
const MAX_SECONDS = 9_223_372_036;
/** Go's `time.ParseDuration`, which takes µs with a micro sign or a Greek mu. */
export const GO_DURATION = /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|[u\u00b5\u03bcm]?s|m|h))+)$/;

/** The seconds of a text that matches `GO_DURATION`, whatever its sign. It reads days and weeks too. */
export function goSeconds(text: string): number {
  return [...text.matchAll(/([\d.]+)([^\d.]+)/g)].reduce(
    (total, [, count, unit]) => total + Number(count) * SECONDS[unit],
    0,
  );
}

/** Seconds, with Infinity for `Never`; undefined for any other text. */
export function parseDuration(text: string): number | undefined {
  if (text === "Never") return Infinity;
  const seconds = /^(\d+[smh])+$/.test(text) ? goSeconds(text) : Infinity;
  return seconds <= MAX_SECONDS ? seconds : undefined;
}

/** The seconds of a text that the input check has passed. */
export function seconds(text: string): number {
  return parseDuration(text) ?? 0;
}

export function formatDuration(total: number): string {
  const parts = { h: Math.floor(total / HOUR), m: Math.floor((total % HOUR) / 60), s: total % 60 };
  return (
    Object.entries(parts)
      .map(([unit, count]) => (count ? `${count}${unit}` : ""))
      .join("") || "0s"
  );
}

export const DURATION_SYNTAX = errorRule(
  "duration-syntax",
  'A duration is whole hours, minutes and seconds. It looks like "1h30m", and goes up to 2562047h. A budget\'s takes no seconds. Write days as hours.',
);

/** The duration that a text with days, fractions, spaces or capitals stands for. */
function durationMeant(text: string): string | undefined {
  const tidy = text.toLowerCase().replaceAll(" ", "");
  if (tidy === "never") return "Never";
  return /^(0|(\d+(\.\d+)?[smhdw])+)$/.test(tidy) ? formatDuration(Math.round(goSeconds(tidy))) : undefined;
}

function problem(text: string, form: RegExp, expected: string): string | undefined {
  if (form.test(text)) {
    return parseDuration(text) === undefined
      ? `${quote(text)} is longer than the 2562047h that Karpenter can read. Shorten it.`
      : undefined;
  }

  const meant = durationMeant(text);
  const guess = meant !== undefined && form.test(meant) ? offer(meant) : "";
  return `${quote(text)} is not a duration. Write ${expected}.${guess}`;
}

function durationOf(form: RegExp, expected: string): Schema<string> {
  return numeral(must(DURATION_SYNTAX, (text) => problem(text, form, expected)));
}

const UNITS = 'whole numbers with the units h, m and s, such as "1h30m"';

export const duration: Schema<string> = durationOf(/^(\d+[smh])+$/, UNITS);
export const durationOrNever: Schema<string> = durationOf(/^((\d+[smh])+|Never)$/, `${UNITS}, or "Never"`);
export const budgetDuration: Schema<string> = durationOf(
  /^(\d+[hm]|\d+h\d+m)(0s)?$/,
  'whole hours, then minutes, such as "8h" or "1h30m"',
);
