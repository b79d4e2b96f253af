/** Figures as people read them. */
import { withCommas } from "../../clouds/wording";
import { dateText, type Clock } from "../../simulate/history/history";
import { HOUR, formatDuration } from "../../units/duration";

export const NO_FIGURE = "-";

/** Whole from 100 on, and below that with at most three digits. */
export function numberText(value: number | null): string {
  if (value === null) return NO_FIGURE;
  const digits = value >= 10 ? 1 : 2;
  const rounded = value >= 100 ? Math.round(value) : Number(value.toFixed(digits));
  return withCommas(String(rounded));
}

export function dollarsText(dollars: number | null): string {
  if (dollars === null) return NO_FIGURE;
  return dollars > 0 && dollars < 100 ? `$${dollars.toFixed(2)}` : `$${numberText(dollars)}`;
}

/** From ten minutes on to the minute, and from ten hours on to the hour. */
export function waitText(seconds: number | null): string {
  if (seconds === null) return NO_FIGURE;
  const step = [HOUR, 60].find((unit) => seconds >= 10 * unit) ?? 1;
  return formatDuration(Math.round(seconds / step) * step);
}

export function percentText(part: number | null, whole: number | null): string {
  if (part === null || whole === null) return NO_FIGURE;
  const fraction = whole > 0 ? part / whole : 0;
  return `${Math.round(100 * fraction)}%`;
}

export function momentText(seconds: number, clock: Clock): string {
  if (clock === "seconds") return `second ${numberText(Math.round(seconds))}`;
  return `${dateText(seconds).slice(0, "2027-01-04T09:00".length).replace("T", " ")} UTC`;
}
