/** Rules on what the teams are guaranteed, by their `nodes`, shares and `quota`. */
import { isAccelerator } from "../../clouds/resources";
import { entry, unique } from "../../core/data";
import { errorRule, warningRule, type Report } from "../../core/findings";
import { entriesOf, peek, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { chooseFrom, plural, quote } from "../../core/words";
import { formatQuantity, sum } from "../../units/quantity";
import { hasNodePool, type PoolFlavor } from "../nodes/flavors";
import { checkAmount } from "./amount-rules";
import { UNBOUNDED, WHOLE, hundredths } from "./arithmetic";
import { resourcesOf } from "./groups";
import { perNode, teamShare, teamEntry, teamNodes, type TeamQuota } from "./guarantees";
import { checkHollow } from "./hollow";
import type { Cell, QuotaTable } from "./quota-table";
import { NOT_IN_POOL, checkFlavorName, type Queues, type PoolTeam } from "./teams";

export const NOT_COUNTED = errorRule(
  "nodes-not-counted",
  "A team's `nodes` needs a flavor whose quota is counted in whole nodes. Set `quotaFrom: nodes` on the flavor, or give the team a `quota` or a share.",
);
export const NODES_EXCEED_FLAVOR = errorRule(
  "nodes-exceed-flavor",
  "The teams' `nodes` and shares exceed the flavor's nodes. Lower some, or give the flavor more nodes.",
);
export const SHARES = errorRule(
  "shares-over-100",
  "The teams' shares add up to more than 100 percent. Lower some, or give the teams whole `nodes`.",
);
export const OVERCOMMITTED = errorRule(
  "guarantees-exceed-quota",
  "The teams' guarantees add up to more than the flavor has. Lower a guarantee, or raise the limit.",
);
export const ZERO = warningRule(
  "share-rounds-to-zero",
  "The team's share of this resource comes to 0, so it can only borrow. Raise its share, or give it whole `nodes`.",
);
export const UNHELD = warningRule(
  "quota-without-cohort",
  "Quota that is guaranteed to no team goes unused. The Cohort would hold it, and `queue.createCohort` is false. Give it to a team, or turn `createCohort` on.",
);
export const LOWERED = warningRule(
  "lending-limit-lowered",
  "The `lendingLimit` is above a guarantee that follows from a `quota` of accelerators, so it is lowered to that guarantee. Lower it yourself, or remove it.",
);

function refuseUncounted({ report }: Queues, flavor: PoolFlavor, owners: PoolTeam[]): void {
  const wayOut = hasNodePool(flavor)
    ? "Set quotaFrom to nodes on that flavor, or give the team a quota or a share."
    : "It has no NodePool, so the size of its nodes is not known. Give the team a quota or a share.";
  const message = `The quota of ${quote(flavor.name)} is not counted in whole nodes. ${wayOut}`;
  for (const team of owners) report.add(NOT_COUNTED, [...team.path, "nodes", flavor.name], message);
}

/** False if they are known to be too many. The shares of a team that has a `quota` are left to the rule on that. */
function checkSum({ teams, wholeNodes, report }: Queues, flavor: PoolFlavor, owners: PoolTeam[]): boolean {
  const count = peek(wholeNodes.get(flavor))?.count;
  if (count === undefined) return true;
  const nodes = owners.map((team) => teamNodes(team, flavor) ?? 0);
  const sharers = teams.filter((team) => teamNodes(team, flavor) === undefined && team.quota === undefined);
  const shares = sharers.map((team) => teamShare(team, flavor) ?? 0);

  let fits = true;
  report.check([count, nodes, shares], ([count, nodes, shares]) => {
    const stated = nodes.reduce((all, one) => all + one, 0);
    const byShares = shares.reduce((all, share) => all + Number((BigInt(count) * hundredths(share)) / WHOLE), 0);
    fits = stated + byShares <= count;
    if (fits) return;

    const others = byShares > 0 ? `, and the other teams' shares to ${byShares} more` : "";
    const lower = byShares > 0 ? "a team's nodes or share" : "a team's nodes";
    const message = `The teams' nodes of ${quote(flavor.name)} add up to ${stated}${others}, but the flavor has ${plural(count, "node")}. Lower ${lower}, or give the flavor more.`;
    report.add(NODES_EXCEED_FLAVOR, [...owners.at(-1)!.path, "nodes", flavor.name], message);
  });
  return fits;
}

/** The flavors whose `nodes` are sound. An entry under a wrong name may be meant for any flavor. */
function checkTeamNodes(queues: Queues): PoolFlavor[] {
  const { flavors, teams, wholeNodes } = queues;
  const named = teams.flatMap(({ nodes, path }) =>
    entriesOf(nodes).map(([name]) => checkFlavorName(queues, name, [...path, "nodes", name])),
  );
  const sound = flavors.filter((flavor) => {
    const owners = teams.filter(({ nodes }) => Object.hasOwn(peek(nodes) ?? {}, flavor.name));
    if (owners.length === 0 || flavor.retired) return true;
    if (wholeNodes.has(flavor)) return checkSum(queues, flavor, owners);
    refuseUncounted(queues, flavor, owners);
    return false;
  });
  return named.includes(false) ? [] : sound;
}

function hasOwnShare(team: PoolTeam, flavor: PoolFlavor): boolean {
  return entry(peek(team.flavorShares), flavor.name) !== undefined;
}

function sharePath(team: PoolTeam, flavor: PoolFlavor): Path {
  return [...team.path, ...(hasOwnShare(team, flavor) ? ["flavorShares", flavor.name] : ["share"])];
}

/** False if they are known to be too many. */
function checkShareSum(
  shares: (Val<number> | undefined)[],
  subject: string,
  path: Path,
  example: string,
  report: Report,
): boolean {
  let fits = true;
  report.check(shares, (shares) => {
    const total = sum(shares.map((share) => hundredths(share ?? 0)));
    fits = total <= WHOLE;
    if (!fits)
      report.add(
        SHARES,
        path,
        `${subject} add up to ${Number(total) / 100} percent. Lower them by ${Number(total - WHOLE) / 100}. Under quotaFrom: nodes, a team's nodes says it exactly, such as nodes: {${example}: 1}.`,
      );
  });
  return fits;
}

/** The flavors whose shares are sound. One under a wrong name may be meant for any flavor. */
function checkShares(queues: Queues): PoolFlavor[] {
  const { flavors, teams, report } = queues;
  const areNamesRight = teams.flatMap(({ flavorShares, path }) =>
    entriesOf(flavorShares).map(([name]) => checkFlavorName(queues, name, [...path, "flavorShares", name])),
  );
  const poolShares = teams.map(({ share }) => share);
  const fits = checkShareSum(poolShares, "Shares", ["teams"], flavors[0].name, report);
  if (!fits || areNamesRight.includes(false)) return [];

  return flavors.filter((flavor) => {
    const sharers = teams.filter((team) => teamNodes(team, flavor) === undefined);
    const last = sharers.findLast((team) => hasOwnShare(team, flavor));
    if (!last) return true;

    const shares = sharers.map((team) => teamShare(team, flavor));
    const subject = `Counting share where a team has no flavorShares entry, the shares of ${quote(flavor.name)}`;
    return checkShareSum(shares, subject, sharePath(last, flavor), flavor.name, report);
  });
}

/** Whether all of the team's `quota` is for flavors and resources that the pool has. */
function checkEntries(queues: Queues, team: PoolTeam, table: QuotaTable): boolean {
  const { flavors } = queues;
  const names = flavors.map((flavor) => flavor.name);
  const all = unique(table.rows.flatMap((row) => row.map(({ resource }) => resource)));
  const coveredFor = (name: string): string[] =>
    names.includes(name) ? resourcesOf(table, flavors[names.indexOf(name)]) : all;

  for (const field of ["quota", "borrowingLimit", "lendingLimit"] as const) {
    for (const [flavor, amounts] of entriesOf(team[field])) {
      const path = [...team.path, field, flavor];
      checkFlavorName(queues, flavor, path);
      const resources = coveredFor(flavor);
      for (const [resource, value] of entriesOf<Val<string>>(amounts)) {
        if (!resources.includes(resource))
          queues.refuseStructure(
            NOT_IN_POOL,
            [...path, resource],
            `The queues have no quota of ${quote(resource)} in this flavor.${chooseFrom(resource, resources, "Name a resource that its group covers.")}`,
          );
        checkAmount(queues, value, resource, [...path, resource]);
      }
    }
  }

  return entriesOf(team.quota).every(
    ([flavor, amounts]) =>
      names.includes(flavor) && entriesOf(amounts).every(([name]) => coveredFor(flavor).includes(name)),
  );
}

/** `hasEntries` says whether any team has a `quota` in the cell. */
function checkZero(
  queues: Queues,
  { flavor, resource, total }: Cell,
  { team, nominal, asked }: TeamQuota,
  hasEntries: boolean,
): void {
  if (peek(nominal) !== 0n || peek(total) === 0n) return;
  const hasEntry = (teamEntry(team, "quota", flavor, resource) ?? teamNodes(team, flavor) ?? peek(asked)) !== undefined;
  if (hasEntry || peek(teamShare(team, flavor)) === 0) return;

  queues.report.check([nominal, total, perNode(queues, flavor, resource)], ([, total, each]) => {
    const all = total as bigint;
    const isInNodes = each && all % each === 0n && (!hasEntries || isAccelerator(resource));
    const whole = isInNodes ? plural(Number(all / each), "node") : `${formatQuantity(all, resource)} ${resource}`;
    const instead = isInNodes ? `nodes: {${flavor.name}: 1}, or 0 if it is only to borrow` : "a quota";
    const message = `Its share of the ${whole} of ${quote(flavor.name)} comes to 0, so it can only borrow them. Raise its share, or give it ${instead}.`;
    queues.report.add(ZERO, sharePath(team, flavor), message);
  });
}

function checkLowered({ report }: Queues, { flavor, resource }: Cell, { team, lendingLimit }: TeamQuota): void {
  if (lendingLimit === undefined) return;
  report.check([teamEntry(team, "lendingLimit", flavor, resource), lendingLimit], ([written, emitted]) => {
    if (written === emitted) return;
    const message = `A team's quota of accelerators brings its part of the ${resource} with it, which leaves this team a guarantee of ${emitted}. Nobody can lend more than that, so ${written} is lowered to it. Write ${emitted} or less, or remove the entry.`;
    report.add(LOWERED, [...team.path, "lendingLimit", flavor.name, resource], message);
  });
}

function checkCell(queues: Queues, cell: Cell): void {
  const { flavor, resource, total, teams, rest } = cell;
  const { report } = queues;
  const text = (value: bigint): string => formatQuantity(value, resource);
  const explicit = teams.findLast(({ team }) => teamEntry(team, "quota", flavor, resource) !== undefined)?.team;
  report.check([total, rest], ([total, rest]) => {
    if (total === UNBOUNDED || rest === UNBOUNDED) return;
    if (rest > 0n && !queues.queue.createCohort) {
      const message = `No team is guaranteed ${text(rest)} ${resource} of ${quote(flavor.name)}, and with no Cohort to hold that, no job can use it. Add it to a team's quota, or turn createCohort on.`;
      report.add(UNHELD, ["queue", "createCohort"], message);
    }
    if (rest >= 0n) return;

    const message = `Guarantees add up to ${text(total - rest)} of ${resource}, and the flavor ${quote(flavor.name)} has ${text(total)}. Lower a quota or a share, or raise the limit.`;
    report.add(OVERCOMMITTED, explicit ? [...explicit.path, "quota", flavor.name, resource] : ["teams"], message);
  });

  for (const part of teams) {
    checkZero(queues, cell, part, explicit !== undefined);
    checkLowered(queues, cell, part);
  }
}

export function checkGuarantees(queues: Queues, table: QuotaTable): void {
  const { teams } = queues;
  const withSoundShares = checkShares(queues);
  const shared = checkTeamNodes(queues).filter((flavor) => withSoundShares.includes(flavor));
  const misnamed = teams.filter((team) => !checkEntries(queues, team, table));

  // An entry under a wrong name may be meant for any cell in which its team has none.
  const isSettled = ({ flavor, resource }: Cell): boolean =>
    shared.includes(flavor) && misnamed.every((team) => teamEntry(team, "quota", flavor, resource) !== undefined);
  for (const cell of table.rows.flat().filter(isSettled)) checkCell(queues, cell);
  for (const row of table.rows.filter((cells) => cells.every(isSettled))) checkHollow(queues, row);
}
