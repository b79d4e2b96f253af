/** A ClusterQueue: quota, who may use it, and how it preempts (kubernetes-sigs/kueue: pkg/webhooks/clusterqueue_webhook.go). */
import { Report, errorRule, warningRule } from "../../core/findings";
import { itemsOf, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { choice, list, text, type Parsed, type Schema } from "../../core/schema";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { subdomain } from "../../units/names";
import { amount } from "../../units/quantity";
import { byVersion, fields, needed, oneOf, onlyIf, boundedText, int32, type Body, type TypeOf } from "../fields";
import type { Kind } from "../kind";
import { checkSelector, labelSelector } from "../label-selector";
import { checkDistinct, checkDistinctNames, placed } from "../lists";
import { ENVELOPE } from "../metadata";
import { KUEUE_KIND, ONLY_IN_V1BETA2, checkWeight, fairSharing, isOld, stopPolicy } from "./common";
import { mutateClusterQueue } from "./mutating-webhook";
import {
  RESOURCE_GROUPS,
  checkResourceGroups,
  coveredIn,
  flavorsIn,
  quotasIn,
  resourceGroups,
} from "./resource-groups";

export const LENDING = errorRule(
  "lending-above-quota",
  "A queue cannot lend more than its own quota. In a pool, that is the team's guarantee. Lower `lendingLimit`.",
);
export const NO_NAMESPACES = warningRule(
  "no-namespace-selector",
  "A ClusterQueue with no `namespaceSelector` admits jobs from no namespace, though it reports that it is Active. Select the teams' namespaces, or write `{}` for all.",
);

export const BORROW = errorRule(
  "borrow-needs-reclaim",
  "`borrowWithinCohort.policy: LowerPriority` needs a `reclaimWithinCohort` other than `Never`. Set one.",
);
export const PREFERENCE = errorRule(
  "fungibility-preference",
  "`preference` needs both `whenCanBorrow` and `whenCanPreempt` to be `TryNextFlavor`. Set them, or remove it.",
);
export const OLD_KUEUE = warningRule(
  "preference-needs-kueue-0-15",
  "Kueue has `preference` from 0.15 on, and those releases serve v1beta2. Use that API version, or remove the field.",
);
export const NO_COHORT = warningRule(
  "no-cohort",
  "The policy acts only inside a cohort, and the queue is in none. Name a cohort, or remove the policy.",
);

export const withinClusterQueue = choice("WithinClusterQueuePolicy", [
  "Never",
  "LowerPriority",
  "LowerOrNewerEqualPriority",
]);
export const reclaimWithinCohort = choice("ReclaimWithinCohortPolicy", ["Never", "LowerPriority", "Any"]);
export const borrowPolicy = choice("BorrowWithinCohortPolicy", ["Never", "LowerPriority"]);
export const fungibilityPreference = choice("FungibilityPreference", [
  "BorrowingOverPreemption",
  "PreemptionOverBorrowing",
]);
export const FUNGIBILITY = ["MayStopSearch", "TryNextFlavor"] as const;

const preemptionSchema = fields({
  withinClusterQueue,
  reclaimWithinCohort,
  borrowWithinCohort: fields({ policy: borrowPolicy, maxPriorityThreshold: int32 }),
});

/** v1beta1 also takes the words that `MayStopSearch` replaced. */
const fungibilitySchema = byVersion((version) => {
  const policy = (oldWord: string): Schema<string> =>
    isOld(version) ? oneOf(...FUNGIBILITY, oldWord) : oneOf(...FUNGIBILITY);
  return fields({
    whenCanBorrow: policy("Borrow"),
    whenCanPreempt: policy("Preempt"),
    preference: fungibilityPreference,
  });
});

export const queueingStrategy = choice("QueueingStrategy", ["BestEffortFIFO", "StrictFIFO"]);

const migration = fields({
  mode: needed(oneOf("TryPreferredFlavors", "RetainFirstAdmission")),
  constraints: fields({ lastAcceptableFlavorName: subdomain }),
});

const schema = byVersion((version) => {
  const old = isOld(version);
  // The webhook takes an object of v1beta1 as it is. The bounds on these lists came with v1beta2.
  const least = old ? 0 : 1;
  const most = old ? Infinity : 64;
  const checks = list(
    fields({ name: needed(boundedText(least, 316)), onFlavors: list(subdomain, 0, most) }),
    least,
    most,
  );
  const admissionMode = old ? text() : oneOf<string>("UsageBasedAdmissionFairSharing", "NoAdmissionFairSharing");
  const spec = fields(
    {
      cohort: onlyIf(old, subdomain),
      cohortName: onlyIf(!old, subdomain),
      namespaceSelector: labelSelector,
      queueingStrategy,
      stopPolicy,
      preemption: preemptionSchema,
      flavorFungibility: fungibilitySchema(version),
      fairSharing,
      admissionScope: fields({ admissionMode: needed(admissionMode) }),
      admissionChecks: onlyIf(old, list(boundedText(0, 316))),
      admissionChecksStrategy: fields({ admissionChecks: old ? checks : needed(checks) }),
      concurrentAdmissionPolicy: onlyIf(!old, fields({ migration: needed(migration) })),
      resourceGroups,
    },
    {
      cohort: "Under v1beta2 it is cohortName.",
      cohortName: "Under v1beta1 it is cohort.",
      concurrentAdmissionPolicy: ONLY_IN_V1BETA2,
      admissionChecks: "Under v1beta2, list them in admissionChecksStrategy.admissionChecks, each as {name: ...}.",
    },
  );
  return fields({ ...ENVELOPE, spec });
});

export type ClusterQueueManifest = TypeOf<typeof schema>;
type Spec = Body<NonNullable<ClusterQueueManifest["spec"]>>;

export function cohortOf<Name extends Val<string>>({
  spec,
}: {
  spec?: { cohortName?: Name; cohort?: Name };
}): Name | undefined {
  return spec?.cohortName ?? spec?.cohort;
}

const MAX_TOTAL = 256;
const MAX_PAIRS = 512;

function checkSize({ resourceGroups: groups }: Spec, report: Report): void {
  const counts = { flavors: flavorsIn(groups).length, resources: coveredIn(groups).length };
  for (const [what, count] of Object.entries(counts)) {
    if (count > MAX_TOTAL)
      report.add(
        OUT_OF_RANGE,
        RESOURCE_GROUPS,
        `The groups have ${count} ${what} in all, and a ClusterQueue takes ${MAX_TOTAL}. Split it.`,
      );
  }
}

function checkPairs({ resourceGroups: groups }: Spec, report: Report): void {
  for (const { item, path } of placed(groups, RESOURCE_GROUPS)) {
    const flavors = itemsOf(item.flavors);
    const pairs = flavors.flatMap(({ resources }) => itemsOf(resources)).length;
    if (pairs <= MAX_PAIRS) continue;

    const size = `${flavors.length} flavors × ${itemsOf(item.coveredResources).length} resources`;
    report.add(OUT_OF_RANGE, path, {
      input: `One resource group has ${size}, which is ${pairs}, and Kueue takes ${MAX_PAIRS}. Remove flavors or resources, give some flavors a resourceGroup of their own, or split the pool.`,
      manifest: `Its flavors × resources come to ${pairs}, and a group takes ${MAX_PAIRS}. Split it.`,
    });
  }
}

function checkLending({ resourceGroups: groups }: Spec, report: Report): void {
  for (const { lendingLimit, nominalQuota, path } of quotasIn(groups)) {
    if (lendingLimit === undefined) continue;
    report.check([lendingLimit, nominalQuota], ([limit, nominal]) => {
      if (amount(limit) <= amount(nominal)) return;
      report.add(LENDING, [...path, "lendingLimit"], {
        input: `${limit} is more than the team's guarantee of ${nominal}. Lower it.`,
        manifest: `${limit} is more than the nominalQuota of ${nominal}. Lower it.`,
      });
    });
  }
}

/** Queues that are alike share one list of groups. One that passes in any queue passes in each that has a cohort. */
const soundGroups = new WeakSet<object>();

function checkQuota(spec: Spec, cohort: Val<string> | undefined, version: string, report: Report): void {
  const groups = spec.resourceGroups ?? [];
  const hasCohort = cohort !== undefined;
  if (hasCohort && soundGroups.has(groups)) return;

  const isSound = report.passes(() => {
    checkResourceGroups(groups, cohort, isOld(version) ? "cohort" : "cohortName", report);
    checkSize(spec, report);
    checkPairs(spec, report);
    checkLending(spec, report);
  });
  if (isSound) soundGroups.add(groups);
}

function checkPreemption(
  preemption: Body<Parsed<typeof preemptionSchema>>,
  cohort: Val<string> | undefined,
  report: Report,
): void {
  const path = ["spec", "preemption"];
  report.check(
    [preemption.reclaimWithinCohort, preemption.borrowWithinCohort?.policy],
    ([reclaim = "Never", borrow]) => {
      if (borrow === "LowerPriority" && reclaim === "Never")
        report.add(BORROW, [...path, "borrowWithinCohort", "policy"]);
      if (reclaim === "Never" || cohort !== undefined) return;
      const fault =
        "The policy acts only inside a cohort, which is a group of queues that lend to each other, and this queue is in none.";
      report.add(NO_COHORT, [...path, "reclaimWithinCohort"], {
        input: `${fault} Set queue.cohort, or remove it.`,
        manifest: `${fault} Name a cohort, or remove it.`,
      });
    },
  );
}

function checkFungibility(fungibility: Body<TypeOf<typeof fungibilitySchema>>, version: string, report: Report): void {
  report.check(fungibility, ({ whenCanBorrow, whenCanPreempt = "TryNextFlavor", preference }) => {
    if (!preference) return;
    const path = ["spec", "flavorFungibility", "preference"];
    if (whenCanBorrow !== "TryNextFlavor" || whenCanPreempt !== "TryNextFlavor") report.add(PREFERENCE, path);
    if (isOld(version)) report.add(OLD_KUEUE, path);
  });
}

export const ADMISSION_CHECKS: Path = ["spec", "admissionChecksStrategy", "admissionChecks"];

function checkAdmissionChecks({ admissionChecksStrategy }: Spec, report: Report): void {
  const checks = placed(admissionChecksStrategy?.admissionChecks, ADMISSION_CHECKS);
  checkDistinctNames(checks, report);
  for (const { item, path } of checks) checkDistinct(itemsOf(item.onFlavors), (i) => [...path, "onFlavors", i], report);
}

export const CLUSTER_QUEUE: Kind<ClusterQueueManifest> = {
  ...KUEUE_KIND,
  name: "ClusterQueue",
  schema,
  mutate: mutateClusterQueue,
  check(body, { version, report }) {
    const { spec = {} } = body;
    checkQuota(spec, cohortOf(body), version, report);
    checkPreemption(spec.preemption ?? {}, cohortOf(body), report);
    checkFungibility(spec.flavorFungibility ?? {}, version, report);
    checkWeight(spec.fairSharing?.weight, true, report);
    if (!isOld(version)) checkAdmissionChecks(spec, report);
    if (spec.namespaceSelector) checkSelector(spec.namespaceSelector, ["spec", "namespaceSelector"], report);
    else report.add(NO_NAMESPACES, ["spec", "namespaceSelector"]);
  },
  immutable: ["spec.concurrentAdmissionPolicy"],
};
