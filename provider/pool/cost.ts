/** A pool's cost ceiling, and the input that caps it. It is taken from the objects, so that patches count. */
import * as z from "zod/mini";
import { dollars, someOf } from "../clouds/wording";
import { errorRule, type Report } from "../core/findings";
import { derive, type Val } from "../core/held";
import { attempt } from "../core/reading";
import { held, optional } from "../core/schema";
import { quote } from "../core/words";
import type { ObjectSet } from "../kinds/set";
import { ceilingOf, totalCeiling, type Ceiling } from "../model/cost";
import { nodePoolsIn } from "../model/node-pool";

export const TOO_DEAR = errorRule(
  "cost-above-ceiling",
  "The pool's nodes can cost more than `maxHourlyCost`. Lower the limits, allow cheaper types, or raise it.",
);
export const COST_UNBOUNDED = errorRule(
  "cost-unbounded",
  "`maxHourlyCost` is set, and the cost of a NodePool has no known bound. Limit every type that it allows, and give the missing prices in `instanceTypes`.",
);

export const costInputs = {
  maxHourlyCost: optional(
    held(z.number().check(z.gte(0))),
    "Refuses limits that allow a higher cost, in US dollars an hour.\n\nIt counts on-demand prices and those of reservations. A cost that cannot be told is an error too. Default: no check.",
    "Changing it changes no object.",
  ),
};

export const costOutputs = {
  hourlyCostCeiling: optional(
    z.number(),
    "The most that the nodes can cost, in US dollars an hour, if that is known.\n\nIt counts whole nodes within the limits, at on-demand prices and those of reservations. It is absent if a NodePool is not limited, or a price is not known.",
  ),
};

function whyUnbounded({ cause, types }: Exclude<Ceiling, { hourly: number }>): string {
  if (cause === "no-types")
    return "workpool knows no instance type that meets its requirements. Describe its types in instanceTypes, each with an hourlyPrice.";
  if (cause === "undescribed")
    return `the catalogue has no ${someOf(types)}. Leave that out, or describe each such type in instanceTypes, with its whole name, its capacity and its hourlyPrice.`;
  if (cause === "unlimited")
    return `no limit counts nodes of ${someOf(types)}. Add a limit on cpu or on nodes, or leave those types out by a requirement.`;
  return `there is no price for ${someOf(types)}. Give each an hourlyPrice in instanceTypes, or leave them out by a requirement. \`workpool capacity\` lists them all.`;
}

function checkCeilings(allowed: number, names: string[], ceilings: Ceiling[], report: Report): void {
  ceilings.forEach((ceiling, i) => {
    if (ceiling.hourly === undefined)
      report.add(
        COST_UNBOUNDED,
        ["maxHourlyCost"],
        `The cost of the NodePool ${quote(names[i])} has no known bound, since ${whyUnbounded(ceiling)}`,
      );
  });
  const total = totalCeiling(ceilings);
  if (total === undefined || total <= allowed) return;
  const parts =
    names.length > 1 ? ` (${names.map((name, i) => `${name} ${dollars(ceilings[i].hourly!)}`).join(", ")})` : "";
  report.add(
    TOO_DEAR,
    ["maxHourlyCost"],
    `The pool's nodes can cost ${dollars(total)} an hour${parts}, and maxHourlyCost is ${dollars(allowed)}. Lower the limits, allow only cheaper types, or raise it to ${Math.ceil(total)}.`,
  );
}

/** Checks the cap, and gives the output. */
export function planCost(
  objects: ObjectSet,
  maxHourlyCost: Val<number> | undefined,
  report: Report,
): Val<number | undefined> {
  const nodePools = nodePoolsIn(objects);
  const ceilings = nodePools.map((nodePool) => attempt(() => ceilingOf(nodePool)));
  if (maxHourlyCost !== undefined)
    report.check([maxHourlyCost, ceilings], ([allowed, plain]) =>
      checkCeilings(
        allowed,
        nodePools.map(({ name }) => name),
        plain,
        report,
      ),
    );
  return derive(ceilings, totalCeiling);
}
