/** What Kueue can count. No server refuses the rest, but it would not mean what it says. */
import { Report, errorRule, stricter } from "../../core/findings";
import type { Val } from "../../core/held";
import type { Path } from "../../core/path";
import { quote } from "../../core/words";
import { INT64, MILLI, ONE, amount, isBytes, totalOf } from "../../units/quantity";

export const NODES_QUOTA = stricter(
  errorRule("nodes-quota", "`nodes` is nothing that a pod asks for, so it cannot be quota. Move it to `limits`."),
);
export const FRACTION = stricter(
  errorRule("quota-fraction", "Kueue counts whole units, and thousandths of a cpu. Give a whole amount."),
);

/** The most flavors, and the most resources, that a LocalQueue's status holds before the change `wideStatus`. */
export const MAX_IN_STATUS = 16;
/** Room for every flavor of one queue, and as much again from its cohort. */
const MAX_UNITS = INT64 / BigInt(2 * MAX_IN_STATUS);

/** The smallest amount that Kueue counts (kubernetes-sigs/kueue: pkg/resources/requests.go). */
export function unitOf(resource: string): bigint {
  return resource === "cpu" ? MILLI : ONE;
}

/** For a pool's input, which keeps room for all the sums that its flavors and teams can make. */
export function overflows(text: string, resource: string): boolean {
  return amount(text) / unitOf(resource) > MAX_UNITS;
}

/** For amounts that Kueue adds up. */
export function overflowTogether(texts: string[], resource: string): boolean {
  return totalOf(texts) / unitOf(resource) > INT64;
}

function fractionAdvice(text: string, resource: string): string {
  const [, number, milli] = /^([\d.]+)(m?)$/.exec(text) ?? [];
  if (!number || !isBytes(resource)) return "Give a whole amount.";
  if (milli) return `It counts whole bytes, and "m" is a thousandth of one. Did you mean "${number}Mi"?`;
  return `It counts whole bytes. Did you mean "${number}Gi"?`;
}

export function checkWhole(report: Report, value: Val<string>, resource: string, path: Path): void {
  report.check(value, (text) => {
    if (amount(text) % unitOf(resource) === 0n) return;
    report.add(FRACTION, path, `Kueue cannot count ${quote(text)} of ${resource}. ${fractionAdvice(text, resource)}`);
  });
}

/** Kueue has no word for "no limit". It sums quota across teams and flavors in 64 bits, so these stand-ins stay small. */
export function unboundedText(resource: string, holder: "team" | "pool"): string {
  if (!isBytes(resource)) return "10M";
  return holder === "team" ? "256Ti" : "16Pi";
}

/** Whether the quota is so large that it stands for no limit. */
export function isBoundlessAmount(quota: bigint, resource: string): boolean {
  return quota >= amount(unboundedText(resource, "team"));
}
