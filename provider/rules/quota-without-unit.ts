/** Quota of memory or disk that lacks its unit. Kueue counts it in bytes (kubernetes-sigs/kueue: pkg/resources/requests.go). */
import { Report, warningRule } from "../core/findings";
import { plural } from "../core/words";
import { Quota, totalNominal } from "../model/quota";
import { MEBI, ONE, formatQuantity, isBytes, pageSizeOf } from "../units/quantity";
import type { SnapshotRule } from "./rule";

export const QUOTA_WITHOUT_UNIT: SnapshotRule = {
  ...warningRule(
    "quota-without-unit",
    'A quota of memory or disk is below 1Mi. There, and in a borrowing or lending limit, a bare number counts bytes. Add a unit, such as "Gi".',
  ),
  check(snapshot, report) {
    const quotas = snapshot.roots.flatMap(({ members }) => members).flatMap((holder) => holder.quotas);
    for (const quota of quotas.filter(({ resource }) => isBytes(resource))) {
      report.attempt(() => checkNominal(quota, report));
      report.attempt(() => checkLimit(quota, "borrowingLimit", report));
      report.attempt(() => checkLimit(quota, "lendingLimit", report));
    }
  },
};

/** From here on, a number was more likely meant as Mi than as Gi. */
const MANY = 10_000n;

/** Kueue cannot count a part of a byte, which `quota-fraction` tells. */
function isTiny(value: bigint): boolean {
  return value > 0n && value < MEBI && value % ONE === 0n;
}

function wording(value: bigint, resource: string): string {
  const count = value / ONE;
  const fault = `This is ${plural(Number(count), "byte")} of ${resource}, which no job fits in.`;

  const page = pageSizeOf(resource);
  if (page) return `${fault} For that many pages, write "${formatQuantity(count * page, resource)}".`;

  const unit = count < MANY ? "Gi" : "Mi";
  return `${fault} Add a unit, as in "${count}${unit}".`;
}

/** A Cohort may hold just what rounding has left of its queues' shares, so its quota is judged together with theirs. */
function checkNominal(quota: Quota, report: Report): void {
  const { holder, flavor, resource, nominal } = quota;
  if (!isTiny(nominal)) return;

  const total = totalNominal(holder.members.flatMap((member) => member.quotaOf(flavor, resource) ?? []));
  if (!isTiny(total)) return;

  // A pool's input is the total, of which its Cohort holds the rest.
  const message = { input: wording(total, resource), manifest: wording(nominal, resource) };
  report.about(quota.doc).add(QUOTA_WITHOUT_UNIT, [...quota.path, "nominalQuota"], message);
}

function checkLimit(quota: Quota, field: "borrowingLimit" | "lendingLimit", report: Report): void {
  const limit = quota[field] ?? 0n;
  if (isTiny(limit))
    report.about(quota.doc).add(QUOTA_WITHOUT_UNIT, [...quota.path, field], wording(limit, quota.resource));
}
