/** Amounts and lists of instance types, for people. */
import { series } from "../core/words";
import { MEBI, MILLI, formatQuantity, isBytes } from "../units/quantity";

/** A quantity that is easy to read and to copy, and never more than the value. */
export function roundedDown(value: bigint, resource: string): string {
  if (!isBytes(resource)) return formatQuantity(value - (value % MILLI), resource);
  const step = value >= 10n * 1024n * MEBI ? 1024n * MEBI : MEBI;
  return formatQuantity(value - (value % step), resource);
}

/** "a, b, c and 4 more" */
export function someOf(names: readonly string[], most: number = 4): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return series(shown, "and");
}

export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 1 ? 4 : 2;
  return `$${amount.toFixed(digits).replace(/\B(?=(\d{3})+\.)/g, ",")}`;
}
