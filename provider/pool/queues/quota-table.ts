/** Each flavor's quota, and its division among teams. */
import { STANDARD_RESOURCES } from "../../clouds/resources";
import { unique } from "../../core/data";
import { lookUp, assemble, derive, peek, type Val } from "../../core/held";
import { unboundedText } from "../../kinds/kueue/amounts";
import { amount, formatQuantity, sum } from "../../units/quantity";
import type { PoolFlavor } from "../nodes/flavors";
import { UNBOUNDED, fromLimit, hasHeadroom, type Amount } from "./arithmetic";
import { guaranteesOf, perNode, type TeamQuota } from "./guarantees";
import type { Queues } from "./teams";

/** One resource of one flavor. */
export interface Cell {
  flavor: PoolFlavor;
  resource: string;
  total: Val<Amount>;
  /** Empty unless the sharing is `guaranteed`. */
  teams: TeamQuota[];
  /** What no team is guaranteed. */
  rest: Val<Amount>;
}

export interface QuotaTable {
  /** A row for each flavor, with a cell for each resource that its group covers. No row is empty. */
  rows: Cell[][];
}

/** What a resource group covers. The main group has no name. */
export function coveredResources({ flavors, queue, wholeNodes }: Queues, group: string | undefined): string[] {
  if (group === undefined && queue.coveredResources) return unique(queue.coveredResources);
  const named = flavors
    .filter(({ resourceGroup }) => resourceGroup === group)
    .flatMap((flavor) => [flavor.limits, flavor.quota, peek(wholeNodes.get(flavor))?.each])
    .flatMap((amounts) => Object.keys(peek<object | undefined>(amounts) ?? {}));
  return coveredFor(named, group === undefined);
}

/** What a group covers by default, given the resources that its flavors name. */
export function coveredFor(named: string[], isMain: boolean): string[] {
  return unique([...(isMain ? STANDARD_RESOURCES : []), ...named.filter((resource) => resource !== "nodes").sort()]);
}

function flavorTotal(queues: Queues, flavor: PoolFlavor, resource: string): Val<Amount> {
  if (flavor.retired) return 0n;

  const quota = lookUp(flavor.quota, resource);
  if (quota !== undefined) return derive(quota, amount);

  const each = perNode(queues, flavor, resource);
  if (each !== undefined) {
    const { count } = peek(queues.wholeNodes.get(flavor))!;
    return derive([each, count], ([each, count]) => each * BigInt(count));
  }

  const limit = lookUp(flavor.limits, resource);
  if (limit !== undefined) {
    const headroom = hasHeadroom(resource) ? queues.queue.headroomPercent : 0;
    return derive([limit, headroom], ([limit, percent]) => fromLimit(limit, percent, resource));
  }

  return STANDARD_RESOURCES.includes(resource) && !flavor.external ? UNBOUNDED : 0n;
}

/** Its owner still has quota of a retired external flavor, so 0 alone would not keep jobs from borrowing it. */
export function borrowingBan({ retired, external }: PoolFlavor): string | undefined {
  return retired && external ? "0" : undefined;
}

function teamQuotasOf(queues: Queues, flavor: PoolFlavor): (resource: string) => TeamQuota[] {
  if (queues.queue.sharing !== "guaranteed") return () => [];
  if (flavor.retired)
    return () => queues.teams.map((team) => ({ team, nominal: 0n, borrowingLimit: borrowingBan(flavor) }));
  return guaranteesOf(queues, flavor, (resource) => flavorTotal(queues, flavor, resource));
}

function restOf(total: Val<Amount>, teams: TeamQuota[]): Val<Amount> {
  if (total === UNBOUNDED) return total;
  const taken = teams.map(({ nominal }) => nominal);
  return derive([total, taken], ([total, taken]) => (total as bigint) - sum(taken as bigint[]));
}

function rowOf(queues: Queues, flavor: PoolFlavor): Cell[] {
  const teamQuotas = teamQuotasOf(queues, flavor);
  return coveredResources(queues, flavor.resourceGroup).map((resource) => {
    const total = flavorTotal(queues, flavor, resource);
    const teams = teamQuotas(resource);
    return { flavor, resource, total, teams, rest: restOf(total, teams) };
  });
}

export function quotaTable(queues: Queues): Val<QuotaTable> {
  const { flavors } = queues;
  // The maps' keys decide which resources are covered, so one unknown map leaves the whole table unknown.
  return assemble([...flavors.flatMap(({ limits, quota }) => [limits, quota]), ...queues.wholeNodes.values()], () => ({
    rows: flavors.map((flavor) => rowOf(queues, flavor)).filter((row) => row.length > 0),
  }));
}

export function quotaText(value: Val<Amount>, resource: string, holder: "team" | "pool"): Val<string> {
  return derive(value, (plain) =>
    plain === UNBOUNDED ? unboundedText(resource, holder) : formatQuantity(plain, resource),
  );
}
