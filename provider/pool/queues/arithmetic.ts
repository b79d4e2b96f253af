/** Quota as exact integers, in billionths. */
import { unitOf } from "../../kinds/kueue/amounts";
import { MEBI, ONE, amount, isBytes, largest, pageSizeOf, sum } from "../../units/quantity";

/** A resource with no limit. */
export const UNBOUNDED = "unbounded";
export type Amount = bigint | typeof UNBOUNDED;

/** Shares are held in hundredths of a percent. */
export const WHOLE = 10_000n;

export interface Fraction {
  numerator: bigint;
  denominator: bigint;
}

/** The step that derived quota is floored to. */
function stepOf(resource: string): bigint {
  const page = pageSizeOf(resource);
  if (page !== undefined && page >= ONE) return page - (page % ONE);
  return isBytes(resource) ? MEBI : unitOf(resource);
}

/** A total that is a whole number of nodes is divided in whole nodes. */
export function portion(
  total: bigint,
  { numerator, denominator }: Fraction,
  resource: string,
  perNode?: bigint,
): bigint {
  const step = perNode && total % perNode === 0n ? perNode : stepOf(resource);
  return ((total * numerator) / (denominator * step)) * step;
}

/** As `portion`, but a part of a node is kept. Whole nodes stay exact, though their size is no multiple of the step. */
export function finePortion(total: bigint, fraction: Fraction, resource: string, perNode?: bigint): bigint {
  return largest([portion(total, fraction, resource), portion(total, fraction, resource, perNode)]);
}

export function largerFraction(a: Fraction, b: Fraction): Fraction {
  return a.numerator * b.denominator >= b.numerator * a.denominator ? a : b;
}

export function hasHeadroom(resource: string): boolean {
  return resource === "cpu" || resource === "memory";
}

export function fromLimit(limit: string, headroomPercent: number, resource: string): bigint {
  const capacity = amount(limit);
  return capacity > 0n
    ? portion(capacity, { numerator: BigInt(100 - headroomPercent), denominator: 100n }, resource)
    : 0n;
}

export function hundredths(percent: number): bigint {
  return BigInt(Math.round(percent * 100));
}

/** What each team without a share gets: an equal part of what the shares leave. */
export function equalPart(shares: (number | undefined)[]): Fraction {
  const left = WHOLE - sum(shares.map((share) => hundredths(share ?? 0)));
  const claimants = shares.filter((share) => share === undefined).length;
  return { numerator: left > 0n ? left : 0n, denominator: WHOLE * BigInt(claimants || 1) };
}

/** The equal part, or less if the claims leave less than that for each team that has none. */
export function partLeft(equal: Fraction, total: bigint, claims: (bigint | undefined)[]): Fraction {
  const left = total - sum(claims.map((claim) => claim ?? 0n));
  const claimants = BigInt(claims.filter((claim) => claim === undefined).length);
  const most = { numerator: left > 0n ? left : 0n, denominator: total * claimants };
  return most.numerator * equal.denominator < equal.numerator * most.denominator ? most : equal;
}
