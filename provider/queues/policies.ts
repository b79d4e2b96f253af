/** The policy fields of a ClusterQueue, in each API version's spelling, and the rules on them. */
import { nonEmpty, type Fields } from "../core/data";
import { errorRule, warningRule } from "../core/findings";
import { derive, type Val } from "../core/held";
import type { QueueInputs } from "./inputs";
import type { Queues } from "./teams";

const BORROW = errorRule(
  "borrow-needs-reclaim",
  "`borrowWithinCohort.policy: LowerPriority` needs a `reclaimWithinCohort` other than `Never`. Set one.",
);
const PREFERENCE = errorRule(
  "fungibility-preference",
  "`preference` needs both `whenCanBorrow` and `whenCanPreempt` to be `TryNextFlavor`. Set them, or remove it.",
);
const CYCLE = errorRule(
  "cohort-cycle",
  "The pool's Cohort would be its own parent, which blocks every job. Name another cohort, or remove `cohort`.",
);
const OLD_KUEUE = warningRule(
  "preference-needs-kueue-0-15",
  "Kueue has `preference` from 0.15 on, and those releases serve v1beta2. Use that API version, or remove the field.",
);
const WEAK = warningRule(
  "guarantee-not-reclaimed",
  "Unless `reclaimWithinCohort` is `Any`, a team may have to wait for borrowers to finish. Use `Any`, or set each team's `lendingLimit` to 0.",
);
const NO_COHORT = warningRule(
  "no-cohort",
  "The policy acts only inside a cohort, and the queue is in none. Set `queue.cohort`, or remove it.",
);

function reclaimPolicy({ sharing, preemption }: QueueInputs): Val<string> | undefined {
  return preemption?.reclaimWithinCohort ?? (sharing === "guaranteed" ? "Any" : undefined);
}

export function checkPolicies({ queue, report }: Queues): void {
  const reclaimPath = ["queue", "preemption", "reclaimWithinCohort"];
  report.check([reclaimPolicy(queue), queue.preemption?.borrowWithinCohort?.policy], ([reclaim = "Never", borrow]) => {
    if (borrow === "LowerPriority" && reclaim === "Never")
      report.add(BORROW, ["queue", "preemption", "borrowWithinCohort", "policy"]);
    if (queue.sharing === "guaranteed" && reclaim !== "Any") report.add(WEAK, reclaimPath);
    if (queue.sharing === "shared" && reclaim !== "Never" && queue.cohort === undefined)
      report.add(NO_COHORT, reclaimPath);
  });
  report.check(queue.flavorFungibility, (fungibility) => {
    const { whenCanBorrow, whenCanPreempt = "TryNextFlavor", preference } = fungibility ?? {};
    const path = ["queue", "flavorFungibility", "preference"];
    if (preference && (whenCanBorrow !== "TryNextFlavor" || whenCanPreempt !== "TryNextFlavor"))
      report.add(PREFERENCE, path);
    if (preference && queue.apiVersion === "v1beta1") report.add(OLD_KUEUE, path);
  });
  report.check(
    queue.cohort,
    (cohort) => queue.sharing === "guaranteed" && cohort === queue.name && report.add(CYCLE, ["queue", "cohort"]),
  );
}

export function policyFields(queue: QueueInputs, cohort: Val<string> | undefined): Fields {
  const old = queue.apiVersion === "v1beta1";
  const spell = (policy: Val<string> | undefined, oldWord: string): Val<string | undefined> =>
    derive(policy, (word) => (old && word === "MayStopSearch" ? oldWord : word));
  const fungibility = queue.flavorFungibility;
  return {
    [old ? "cohort" : "cohortName"]: cohort,
    queueingStrategy: queue.strategy,
    stopPolicy: queue.stopPolicy,
    preemption: nonEmpty({ ...queue.preemption, reclaimWithinCohort: reclaimPolicy(queue) }),
    flavorFungibility: nonEmpty({
      whenCanBorrow: spell(fungibility?.whenCanBorrow, "Borrow"),
      whenCanPreempt: spell(fungibility?.whenCanPreempt, "Preempt"),
      preference: fungibility?.preference,
    }),
  };
}
