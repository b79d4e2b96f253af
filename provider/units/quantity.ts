/** Kubernetes quantities as exact integers. */
import { remembered } from "../core/data";
import { errorRule } from "../core/findings";
import { must, numeral, type Schema } from "../core/schema";
import { quote } from "../core/words";

/** Quantities are held in billionths, the finest step that Kubernetes keeps. */
export const ONE = 10n ** 9n;
export const MILLI = ONE / 1000n;
export const MEBI = 2n ** 20n * ONE;
export const INT64 = 2n ** 63n - 1n;

const QUANTITY = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const DECIMAL: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const BINARY = "KMGTPE";
/** Go takes longer numbers and larger exponents, and then spends minutes on them. */
const MAX_DIGITS = 100;

function parse(text: string): bigint | undefined {
  const match = text.length <= MAX_DIGITS && QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = "", binary, decimal, exponent = "0"] = match;
  if (Math.abs(Number(exponent)) > MAX_DIGITS) return undefined;
  const digits = BigInt(whole + fraction) * (binary ? 1024n ** BigInt(BINARY.indexOf(binary) + 1) : 1n);
  const shift = 9 + (decimal ? DECIMAL[decimal] : Number(exponent)) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const exact = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  const size = binary && exact > INT64 * ONE ? INT64 * ONE : exact;
  return sign === "-" ? -size : size;
}

/** Thousands of pods and queues write the same few quantities. */
const parsed = new Map<string, bigint | undefined>();

/** The value in billionths, rounded away from zero as Kubernetes does; undefined if the text is no quantity. */
export function parseQuantity(text: string): bigint | undefined {
  return remembered(parsed, text, () => parse(text));
}

/** The value of a text that the input check has passed. */
export function amount(text: string): bigint {
  return parseQuantity(text) ?? 0n;
}

export const HUGE_PAGES = "hugepages-";

export function isBytes(resource: string): boolean {
  return resource === "memory" || resource === "ephemeral-storage" || resource.startsWith(HUGE_PAGES);
}

/** The size of one page of a resource such as `hugepages-2Mi`. */
export function pageSizeOf(resource: string): bigint | undefined {
  return resource.startsWith(HUGE_PAGES) ? parseQuantity(resource.slice(HUGE_PAGES.length)) : undefined;
}

/** Writes a whole number of thousandths, with the largest binary suffix that is exact if it counts bytes. */
export function formatQuantity(value: bigint, resource: string): string {
  if (value % ONE !== 0n) return `${value / MILLI}m`;
  let count = value / ONE;
  let suffix = "";
  for (const letter of isBytes(resource) ? BINARY : "") {
    if (count === 0n || count % 1024n !== 0n) break;
    count /= 1024n;
    suffix = `${letter}i`;
  }
  return `${count}${suffix}`;
}

function quantityProblem(text: string): string | undefined {
  if (parseQuantity(text) !== undefined) return undefined;
  const [, number, letter] = /^([\d.]+) *([kmgtpe])(?:ib?|b)?$/i.exec(text) ?? [];
  const guess = number ? ` Did you mean "${number}${letter.toUpperCase()}i"?` : "";
  return `${quote(text)} is not a quantity. Write a number with an optional suffix, such as "64", "500m" or "512Gi".${guess}`;
}

export const QUANTITY_SYNTAX = errorRule(
  "quantity-syntax",
  'A quantity is a number with an optional suffix (m, k, M, G, T, Ki, Mi, Gi, Ti) or whole exponent. Write "512Gi", not "512GB".',
);
export const NEGATIVE = errorRule(
  "negative-quantity",
  "Kueue takes no negative quota, limit or weight. Give 0 or more.",
);

export const quantity: Schema<string> = numeral(must(QUANTITY_SYNTAX, quantityProblem));
export const nonNegativeQuantity: Schema<string> = numeral(
  must(QUANTITY_SYNTAX, quantityProblem),
  must(NEGATIVE, (text) => amount(text) < 0n && `${quote(text)} is negative. Give 0 or more.`),
);

export function sum(amounts: bigint[]): bigint {
  return amounts.reduce((total, part) => total + part, 0n);
}

/** Of one amount or more. */
export function largest(amounts: bigint[]): bigint {
  return amounts.reduce((a, b) => (a > b ? a : b));
}

export function atLeastZero(value: bigint): bigint {
  return value > 0n ? value : 0n;
}

export function totalOf(quantities: readonly string[]): bigint {
  return sum(quantities.map(amount));
}
