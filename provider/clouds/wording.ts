/** Amounts and lists of instance types, for people. */
import { series } from "../core/words";
import { MEBI, MILLI, ONE, formatQuantity, isBytes } from "../units/quantity";
import { isDevice } from "./devices";
import type { Machine } from "./machine";
import { acceleratorsOf, isAccelerator } from "./resources";

/** A quantity that is easy to read and to copy, and never more than the value. */
export function roundedDown(value: bigint, resource: string): string {
  if (!isBytes(resource)) return formatQuantity(value - (value % MILLI), resource);
  const step = value >= 10n * 1024n * MEBI ? 1024n * MEBI : MEBI;
  return formatQuantity(value - (value % step), resource);
}

const BYTE_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const SIGNIFICANT_DIGITS = 3;
const DECIMALS = `${ONE}`.length - 1;

export function withCommas(whole: string): string {
  return whole.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A number of billionths with all of its whole part, and only the decimals that three significant digits need. */
function decimalText(billionths: bigint): string {
  const dropped = Math.max(0, `${billionths}`.length - SIGNIFICANT_DIGITS);
  const fraction = `${billionths % ONE}`.padStart(DECIMALS, "0");
  const decimals = fraction.slice(0, Math.max(0, DECIMALS - dropped)).replace(/0+$/, "");

  const whole = withCommas(`${billionths / ONE}`);
  return decimals ? `${whole}.${decimals}` : whole;
}

/** An amount to take in at a glance and not to copy, such as 15.2Ti, 1,908 or 0.25. It is rounded towards 0, but never to 0. */
export function readable(value: bigint, resource: string): string {
  if (value < 0n) return `-${readable(-value, resource)}`;
  if (!isBytes(resource)) return decimalText(value);

  const unitOf = (power: number): bigint => 1024n ** BigInt(power);
  const largestFilled = BYTE_SUFFIXES.findLastIndex((_, power) => value >= unitOf(power) * ONE);
  const power = Math.max(0, largestFilled);
  return decimalText(value / unitOf(power)) + BYTE_SUFFIXES[power];
}

/** Accelerators, then other devices such as EFA, then the rest, each in the order given. */
export function acceleratorsFirst<T>(items: readonly T[], resourceOf: (item: T) => string): T[] {
  const rank = (item: T): number => {
    const resource = resourceOf(item);
    if (isAccelerator(resource)) return 0;
    return isDevice(resource) ? 1 : 2;
  };
  return items.toSorted((a, b) => rank(a) - rank(b));
}

/** Types of one size have the same text. */
export function sizeOf(machine: Machine): string {
  const resources = ["cpu", "memory", ...acceleratorsOf(machine)];
  return resources.map((name) => `${formatQuantity(machine.capacity[name], name)} ${name}`).join(", ");
}

/** "a, b, c and 4 more" */
export function someOf(names: readonly string[], most: number = 4): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return series(shown, "and");
}

export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 1 ? 4 : 2;
  return `$${amount.toFixed(digits).replace(/\d+(?=\.)/, withCommas)}`;
}
