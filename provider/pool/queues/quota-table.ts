/** Each flavor's quota, and its division among teams. */
import { entry, unique } from "../../core/data";
import { lookUp, assemble, derive, peek, type Val } from "../../core/held";
import { STANDARD_RESOURCES } from "../../machines/resources";
import { unboundedText } from "../../objects/kueue/amounts";
import { amount, formatQuantity, sum } from "../../units/quantity";
import type { Flavor } from "../nodes/flavors";
import {
  UNBOUNDED,
  WHOLE,
  equalPart,
  fromLimit,
  hasHeadroom,
  hundredths,
  partLeft,
  portion,
  type Amount,
  type Fraction,
} from "./arithmetic";
import type { Queues, Team } from "./teams";

export type TeamField = "quota" | "borrowingLimit" | "lendingLimit";

export interface TeamQuota {
  team: Team;
  nominal: Val<Amount>;
  borrowingLimit?: Val<string>;
  lendingLimit?: Val<string>;
}

/** One resource of one flavor. */
export interface Cell {
  flavor: Flavor;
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

export function teamEntry(team: Team, field: TeamField, flavor: Flavor, resource: string): Val<string> | undefined {
  return lookUp<Val<string>>(
    lookUp(team[field], flavor.name) as Val<Record<string, Val<string>>> | undefined,
    resource,
  ) as Val<string> | undefined;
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

/** What one node has for jobs, if the quota of the resource comes from the flavor's nodes. */
export function perNode({ wholeNodes }: Queues, flavor: Flavor, resource: string): Val<bigint> | undefined {
  return entry(peek(wholeNodes.get(flavor))?.each, resource);
}

function flavorTotal(queues: Queues, flavor: Flavor, resource: string): Val<Amount> {
  if (flavor.retired) return 0n;
  const [quota, limit] = [flavor.quota, flavor.limits].map(
    (map) => lookUp<Val<string>>(map, resource) as Val<string> | undefined,
  );
  if (quota !== undefined) return derive(quota, amount);
  const each = perNode(queues, flavor, resource);
  if (each !== undefined)
    return derive([each, peek(queues.wholeNodes.get(flavor))!.count], ([each, count]) => each * BigInt(count));
  if (limit !== undefined)
    return derive([limit, hasHeadroom(resource) ? queues.queue.headroomPercent : 0], ([limit, percent]) =>
      fromLimit(limit, percent, resource),
    );
  return STANDARD_RESOURCES.includes(resource) && !flavor.external ? UNBOUNDED : 0n;
}

/** Its owner still has quota of a retired external flavor, so 0 alone would not keep jobs from borrowing it. */
export function borrowingBan({ retired, external }: Flavor): string | undefined {
  return retired && external ? "0" : undefined;
}

/** The team's percentage of the flavor. Without one it takes an equal part. */
export function shareOf(team: Team, flavor: Flavor): Val<number> | undefined {
  return (lookUp<Val<number>>(team.flavorShares, flavor.name) as Val<number> | undefined) ?? team.share;
}

/** Each team's guarantee: its `quota` entry, its share, or else an equal part. */
function guarantees(queues: Queues, flavor: Flavor, resource: string, total: Val<Amount>): Val<Amount>[] {
  const [{ teams }, each] = [queues, perNode(queues, flavor, resource)];
  const partOf = (fraction: Val<Fraction>): Val<Amount> =>
    total === UNBOUNDED || total === 0n
      ? total
      : derive([total, fraction, each], ([total, fraction, each]) =>
          portion(total as bigint, fraction, resource, each),
        );
  const shares = teams.map((team) => shareOf(team, flavor));
  const quotas = teams.map((team) => teamEntry(team, "quota", flavor, resource));
  const claims = quotas.map((quota, i): Val<Amount> | undefined => {
    const share = shares[i];
    if (quota !== undefined) return derive(quota, amount);
    return share === undefined
      ? undefined
      : partOf(derive(share, (percent) => ({ numerator: hundredths(percent), denominator: WHOLE })));
  });
  const equal = derive(shares, equalPart);
  // Shares alone always leave the equal parts.
  const fraction =
    total === UNBOUNDED || quotas.every((quota) => quota === undefined)
      ? equal
      : derive([equal, total, claims], ([equal, total, claims]) =>
          partLeft(equal, total as bigint, claims as (bigint | undefined)[]),
        );
  const unclaimed = partOf(fraction);
  return claims.map((claim) => claim ?? unclaimed);
}

function teamQuotas(queues: Queues, flavor: Flavor, resource: string, total: Val<Amount>): TeamQuota[] {
  const { teams } = queues;
  if (flavor.retired) return teams.map((team) => ({ team, nominal: 0n, borrowingLimit: borrowingBan(flavor) }));
  return guarantees(queues, flavor, resource, total).map((nominal, i) => ({
    team: teams[i],
    nominal,
    borrowingLimit: teamEntry(teams[i], "borrowingLimit", flavor, resource),
    lendingLimit: teamEntry(teams[i], "lendingLimit", flavor, resource),
  }));
}

function cellOf(queues: Queues, flavor: Flavor, resource: string): Cell {
  const total = flavorTotal(queues, flavor, resource);
  const parts = queues.queue.sharing === "guaranteed" ? teamQuotas(queues, flavor, resource, total) : [];
  const rest =
    total === UNBOUNDED
      ? total
      : derive(
          [total, ...parts.map((part) => part.nominal)],
          ([all, ...taken]) => (all as bigint) - sum(taken as bigint[]),
        );
  return { flavor, resource, total, teams: parts, rest };
}

export function quotaTable(queues: Queues): Val<QuotaTable> {
  const { flavors } = queues;
  // The maps' keys decide which resources are covered, so one unknown map leaves the whole table unknown.
  return assemble([...flavors.flatMap(({ limits, quota }) => [limits, quota]), ...queues.wholeNodes.values()], () => ({
    rows: flavors
      .map((flavor) => coveredResources(queues, flavor.resourceGroup).map((name) => cellOf(queues, flavor, name)))
      .filter((row) => row.length > 0),
  }));
}

export function quotaText(value: Val<Amount>, resource: string, holder: "team" | "pool"): Val<string> {
  return derive(value, (plain) =>
    plain === UNBOUNDED ? unboundedText(resource, holder) : formatQuantity(plain, resource),
  );
}
