/** The numbers and times in a history's cells. Each function throws a `BadRow` for a text that is none, or is ambiguous. */
import { quote } from "../../core/words";
import { parseTime } from "../../units/date";
import { subdomainProblem } from "../../units/names";
import { MEBI, isBytes, parseQuantity } from "../../units/quantity";
import { BadRow } from "./header";

/** A history of 3,000 years. A larger figure counts milliseconds. */
const MOST_SECONDS = 1e11;

/** Kubernetes keeps a priority and a count of pods in 32 bits. */
const INT32 = 2 ** 31 - 1;

export function badCell(column: string, text: string, wayOut: string): BadRow {
  const found = text === "" ? "is empty" : `holds ${quote(text)}`;
  return new BadRow(`The column ${quote(column)} ${found}. ${wayOut}`);
}

/** A spreadsheet that parts cells with semicolons writes 1,5 for 1.5, and 1.500 for 1500. */
export function withDecimalPoint(column: string, text: string, hasDecimalCommas: boolean): string {
  const isGrouped = hasDecimalCommas ? /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text) : /^-?[1-9]\d{0,2},\d{3}$/.test(text);
  if (isGrouped) {
    throw badCell(column, text, "That may have decimals or thousands. Save numbers with no mark between thousands.");
  }
  return /^-?\d+,\d+$/.test(text) ? text.replace(",", ".") : text;
}

function numberIn(text: string): number {
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

export function durationIn(text: string): number {
  const seconds = numberIn(text);
  if (seconds >= 0 && seconds < MOST_SECONDS) return seconds;
  throw badCell("duration", text, "Write how many seconds the job ran as a plain number, such as 5400.");
}

/** How a cell of the column `submit` tells its time. One history has to keep to one way. */
export type TimeForm = "seconds" | "a time with an offset from UTC" | "a time with no offset from UTC";

export function submitIn(text: string): { seconds: number; form: TimeForm } {
  const seconds = numberIn(text);
  if (seconds >= 0 && seconds < MOST_SECONDS) return { seconds, form: "seconds" };

  // PostgreSQL writes an offset with no minutes.
  const zoned = parseTime(text.replace(/(:[\d.]+ ?[+-]\d\d)$/, "$1:00"));
  const local = zoned ? undefined : parseTime(`${text.replace(/ UTC$/, "")}Z`);
  if (zoned) return { seconds: zoned.getTime() / 1000, form: "a time with an offset from UTC" };
  if (local) return { seconds: local.getTime() / 1000, form: "a time with no offset from UTC" };
  throw badCell(
    "submit",
    text,
    'Write seconds as a plain number, or a time with the year first: "2027-03-01 11:30:00".',
  );
}

export function countIn(text: string): number {
  const count = text === "" ? 1 : numberIn(text);
  if (Number.isInteger(count) && count >= 0 && count <= INT32) return count;
  throw badCell("pods", text, "Write a whole number, or nothing for one pod.");
}

export function priorityIn(text: string): number | string {
  const value = text === "" ? 0 : numberIn(text);
  if (Number.isInteger(value) && Math.abs(value) <= INT32) return value;
  if (Number.isNaN(value) && !subdomainProblem(text)) return text;
  throw badCell("priority", text, "Write a whole number, or the name of a priority class.");
}

export function flagIn(column: string, text: string): boolean {
  if (/^(true|yes|1)$/i.test(text)) return true;
  if (/^(false|no|0|)$/i.test(text)) return false;
  throw badCell(column, text, "Write true or false.");
}

export function requestIn(resource: string, text: string): bigint {
  const amount = parseQuantity(text);
  if (amount === undefined || amount < 0n) {
    throw badCell(resource, text, 'Write what one pod asks for, such as "8", "500m" or "64Gi", or nothing.');
  }
  if (isBytes(resource) && amount > 0n && amount < MEBI && !Number.isNaN(numberIn(text))) {
    throw badCell(resource, text, `That would be ${text} bytes. Add the unit, as in "${text}Gi".`);
  }
  return amount;
}
