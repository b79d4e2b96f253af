/** A NodePool's budgets, written and generated, and the rules on freezes and windows. */
import { Release } from "../../clouds/release";
import { errorRule, type Report } from "../../core/findings";
import { assemble, derive, isUnknown, itemsOf, peek, type Val } from "../../core/held";
import { locate, pathOf } from "../../core/path";
import { series } from "../../core/words";
import { KARPENTER_DEFAULTS, MAX_BUDGETS, REPAIR, listsRepair } from "../../kinds/node-pool/disruption";
import { formatDuration } from "../../units/duration";
import { offsetsOf } from "../../units/zone";
import { checkDatedFreezes, datedBudget } from "./dated-freezes";
import type { BudgetInputs, Disruption } from "./disruption-inputs";
import type { NodePoolFlavor } from "./flavors";
import { blockedWeek, erasedWindows, reasonsOfSpans, spanBudgets, type Spans } from "./spans";

export const ERASED = errorRule(
  "window-erased",
  "The zone's clock shift erases the window. No part of it is open all year. Make it longer than the shift, or give it in UTC.",
);
export const NEVER_OPEN = errorRule(
  "never-open",
  'Freezes and windows leave no minute for a kind of disruption. Shorten them; to stop it for good, write a budget of "0".',
);
export const TOO_MANY_BUDGETS = errorRule(
  "too-many-budgets",
  "A NodePool takes 50 budgets at most. Written and generated ones come to more. Use the same times on more days, or fewer spans and dated freezes.",
);

function generatesBudgets({ freezes, windows, datedFreezes, drift }: Disruption): boolean {
  if (isUnknown(drift) || peek(drift) === "whenEmpty") return true;
  return [freezes, windows, datedFreezes].some((list) => isUnknown(list) || itemsOf<unknown>(list).length > 0);
}

/** Karpenter removes an empty node under the reason Empty, whether or not it has drifted. */
function driftBudgets({ drift }: Disruption): BudgetInputs[] {
  return peek(drift) === "whenEmpty" ? [{ nodes: derive(drift, () => "0"), reasons: ["Drifted"] }] : [];
}

/** A budget with no reasons caps all that the release has, so the release decides when spans must list theirs. */
export function underRelease(disruption: Disruption, version: Val<string> | undefined, report: Report): Disruption {
  const hasRepair = isUnknown(version) ? derive(version, () => false) : new Release(version, report).has(REPAIR.since);
  return { ...disruption, hasRepair };
}

/** The written budgets, then those of the weekly spans, then one for each dated freeze, then that of `drift`. */
export function budgetsOf(disruption: Disruption): Val<BudgetInputs[]> | undefined {
  const { budgets, freezes, windows, datedFreezes } = disruption;
  if (!generatesBudgets(disruption)) return budgets;

  // Any list replaces Karpenter's default budget, which would leave the open hours uncapped.
  const written = budgets ?? [{ nodes: KARPENTER_DEFAULTS.nodes }];
  const spans = [...itemsOf(freezes), ...itemsOf(windows)];
  const hasRepair = spans.some(({ reasons }) => reasons) ? disruption.hasRepair : false;
  const generated = derive({ freezes, windows, hasRepair }, spanBudgets);

  // A finding on a release that lacks repair points at the span that asks for it.
  const repairing = spans.find(listsRepair);
  return assemble([written, generated, datedFreezes, disruption.drift], ([own, , dated = []]) => {
    const weekly = itemsOf(generated).map((_, i) => derive(generated, (all) => all[i]) as BudgetInputs);
    if (repairing) for (const budget of weekly) locate(budget, pathOf(repairing));
    const byDate = dated.map((freeze) => locate(datedBudget(freeze), pathOf(freeze)));
    return [...own, ...weekly, ...byDate, ...driftBudgets(disruption)];
  });
}

function checkSpans(flavor: NodePoolFlavor, report: Report, spans: Spans): void {
  const erased = erasedWindows(spans.windows ?? []);
  spans.windows?.forEach((window, i) => {
    if (!erased.has(window)) return;
    const offsets = offsetsOf(window.timeZone);
    const shift = formatDuration((offsets[offsets.length - 1] - offsets[0]) * 60);
    const message = `Clocks in ${window.timeZone} shift by ${shift}, which leaves nothing of ${window.start} to ${window.end} open all year. Make it longer, or give it in UTC.`;
    report.add(ERASED, pathOf(itemsOf(flavor.disruption.windows)[i]), message);
  });

  const path = flavor.at("disruption", spans.freezes?.length ? "freezes" : "windows");
  const closed = reasonsOfSpans(spans).filter((reason) => !blockedWeek(spans, reason).includes(0));
  if (closed.length > 0 && erased.size === 0) {
    report.add(
      NEVER_OPEN,
      path,
      `No minute is left for ${series(closed, "and")} all year. Shorten the freezes or widen the windows; to stop disruption for good, write a budget of "0".`,
    );
  }
}

function checkCount(flavor: NodePoolFlavor, report: Report): void {
  const { disruption } = flavor;
  const count = peek(budgetsOf(disruption))?.length ?? 0;
  if (count <= MAX_BUDGETS) return;

  const tooMany = `These come to ${count} budgets, and a NodePool takes ${MAX_BUDGETS}.`;
  if (itemsOf(disruption.datedFreezes).length > 0) {
    const advice = "Each dated freeze is one, so remove those that are over, or join those that are close together.";
    report.add(TOO_MANY_BUDGETS, flavor.at("disruption", "datedFreezes"), `${tooMany} ${advice}`);
  } else if (itemsOf(disruption.freezes).length + itemsOf(disruption.windows).length === 0) {
    report.add(
      TOO_MANY_BUDGETS,
      flavor.at("disruption", "budgets"),
      `${tooMany} drift: whenEmpty is one, so write fewer.`,
    );
  } else {
    const path = flavor.at("disruption", itemsOf(disruption.freezes).length > 0 ? "freezes" : "windows");
    report.add(TOO_MANY_BUDGETS, path, `${tooMany} Use the same times on more days, or write fewer spans or budgets.`);
  }
}

export function checkFreezes(flavor: NodePoolFlavor, report: Report): void {
  const { freezes, windows } = flavor.disruption;
  checkDatedFreezes(flavor, report);
  if (!generatesBudgets(flavor.disruption)) return;
  report.check({ freezes, windows }, (spans) => {
    checkSpans(flavor, report, spans);
    checkCount(flavor, report);
  });
}
