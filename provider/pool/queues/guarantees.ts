/** What each team is guaranteed of a flavor, by its `quota`, its `nodes` and its share. */
import { isAccelerator } from "../../clouds/resources";
import { entry } from "../../core/data";
import { derive, entriesOf, lookUp, peek, pick, type Val } from "../../core/held";
import { sum, amount, formatQuantity } from "../../units/quantity";
import type { PoolFlavor } from "../nodes/flavors";
import { acceleratorsOn } from "../nodes/offers";
import {
  finePortion,
  partLeft,
  portion,
  UNBOUNDED,
  WHOLE,
  equalPart,
  hundredths,
  largerFraction,
  type Fraction,
  type Amount,
} from "./arithmetic";
import type { Queues, PoolTeam } from "./teams";

/** The flavor's quota of the resource. */
interface Whole {
  resource: string;
  total: bigint;
  /** What one node has of it, under `quotaFrom: nodes`. */
  perNode?: bigint;
}

/** What a team's inputs ask of the resource. With none of these, it takes an equal part. */
interface Claim {
  /** What it gets whatever the others claim. */
  fixed?: bigint;
  /** Its `quota` of the flavor's accelerators, as a part of all. Above 0, it asks for that part of this resource too. */
  accelerators?: Fraction;
  /** What its share gives, unless its accelerators ask for something. */
  byShare?: bigint;
}

interface Division {
  /** In the order of the claims. */
  amounts: bigint[];
  /** What each team's accelerators ask for. Its amount is less if the others leave less. */
  asked: (bigint | undefined)[];
  /** Whether any team's accelerators ask for something. */
  followsAccelerators: boolean;
}

/** `equal` is the most that a team with no claim gets. */
function divide({ resource, total, perNode }: Whole, claims: Claim[], equal: Fraction): Division {
  // 1. Entries and shares.
  const asked = claims.map(({ accelerators }) =>
    accelerators?.numerator ? finePortion(total, accelerators, resource, perNode) : undefined,
  );
  const settled = claims.map(({ fixed, byShare }, i) => fixed ?? (asked[i] === undefined ? byShare : undefined));
  const followsAccelerators = asked.some((amount) => amount !== undefined);

  // 2. What goes with accelerators. If too little is left, all are cut alike.
  const unsettled = total - sum(settled.map((amount) => amount ?? 0n));
  const left = unsettled > 0n ? unsettled : 0n;
  const allAsked = sum(asked.map((amount) => amount ?? 0n));
  const cut = (amount: bigint): bigint =>
    allAsked <= left ? amount : portion(left, { numerator: amount, denominator: allAsked }, resource);
  const taken = asked.map((amount, i) => (amount === undefined ? settled[i] : cut(amount)));

  // 3. Equal parts. A team with no accelerator must not take what the accelerators of the others need, so it comes last.
  const comesLast = claims.map(({ accelerators }) => followsAccelerators && accelerators?.numerator === 0n);
  const equalPartBeside = (amounts: (bigint | undefined)[]): bigint =>
    portion(total, partLeft(equal, total, amounts), resource, perNode);
  const first = equalPartBeside(taken.map((amount, i) => amount ?? (comesLast[i] ? 0n : undefined)));
  const beforeLast = taken.map((amount, i) => amount ?? (comesLast[i] ? undefined : first));
  const last = equalPartBeside(beforeLast);

  return { amounts: beforeLast.map((amount) => amount ?? last), asked, followsAccelerators };
}

type TeamField = "quota" | "borrowingLimit" | "lendingLimit";

export interface TeamQuota {
  team: PoolTeam;
  nominal: Val<Amount>;
  /** What the team's `quota` of accelerators asks for, if this amount follows from that. */
  asked?: Val<bigint | undefined>;
  borrowingLimit?: Val<string>;
  lendingLimit?: Val<string>;
}

/** A flavor's quota of a resource. */
type TotalOf = (resource: string) => Val<Amount>;

/** A team's `quota` of a flavor's accelerators, as a part of all. Undefined if it has none. */
type AcceleratorPart = Val<Fraction | undefined>;

/** A `Claim` whose values may be held. */
interface HeldClaim {
  fixed?: Val<bigint>;
  accelerators?: AcceleratorPart;
  byShare?: Val<bigint>;
}

/** One resource of one flavor, with a bound. */
interface Bounded {
  flavor: PoolFlavor;
  resource: string;
  total: Val<bigint>;
}

function teamEntries(
  team: PoolTeam,
  field: TeamField,
  flavor: PoolFlavor,
): Val<Record<string, Val<string>>> | undefined {
  return lookUp(team[field], flavor.name);
}

export function teamEntry(
  team: PoolTeam,
  field: TeamField,
  flavor: PoolFlavor,
  resource: string,
): Val<string> | undefined {
  return lookUp(teamEntries(team, field, flavor), resource);
}

export function teamNodes(team: PoolTeam, flavor: PoolFlavor): Val<number> | undefined {
  return lookUp(team.nodes, flavor.name);
}

/** The team's percentage of the flavor. Without one it takes an equal part. */
export function teamShare(team: PoolTeam, flavor: PoolFlavor): Val<number> | undefined {
  return lookUp(team.flavorShares, flavor.name) ?? team.share;
}

/** What one node has for jobs, if the quota of the resource comes from the flavor's nodes. */
export function perNode({ wholeNodes }: Queues, flavor: PoolFlavor, resource: string): Val<bigint> | undefined {
  return entry(peek(wholeNodes.get(flavor))?.each, resource);
}

/** For each team, the largest part that its `quota` has of one of the flavor's accelerators. */
function acceleratorParts({ teams, offerOf }: Queues, flavor: PoolFlavor, totalOf: TotalOf): AcceleratorPart[] {
  const named = teams.map((team) =>
    entriesOf(teamEntries(team, "quota", flavor)).filter(([resource]) => isAccelerator(resource)),
  );
  const offer = named.some((entries) => entries.length > 0) ? offerOf(flavor) : undefined;
  const accelerators = offer ? acceleratorsOn(offer) : [];

  return named.map((entries) => {
    if (entries.length === 0) return undefined;
    const amounts = entries.map(([resource, quota]) => ({ resource, quota, total: totalOf(resource) }));
    return derive([amounts, accelerators], ([amounts, accelerators]) => {
      const parts = amounts
        .filter(({ resource, total }) => accelerators.includes(resource) && total !== 0n)
        .map(({ quota, total }) => ({ numerator: amount(quota), denominator: total as bigint }));
      return parts.length > 0 ? parts.reduce(largerFraction) : undefined;
    });
  });
}

/** A resource whose quota is not worked out from the nodes is divided as the nodes are. */
function byNodes(queues: Queues, { flavor, resource, total }: Bounded, nodes: Val<number>): Val<bigint> {
  const count = peek(queues.wholeNodes.get(flavor))?.count ?? 0;
  return derive([nodes, perNode(queues, flavor, resource), total, count], ([nodes, each, total, count]) => {
    if (each) return each * BigInt(nodes);
    return count === 0 ? 0n : portion(total, { numerator: BigInt(nodes), denominator: BigInt(count) }, resource);
  });
}

function claimOf(queues: Queues, cell: Bounded, team: PoolTeam, accelerators: AcceleratorPart): HeldClaim {
  const { flavor, resource, total } = cell;
  const quota = teamEntry(team, "quota", flavor, resource);
  if (quota !== undefined) return { fixed: derive(quota, amount) };

  const nodes = queues.wholeNodes.has(flavor) ? teamNodes(team, flavor) : undefined;
  if (nodes !== undefined) return { fixed: byNodes(queues, cell, nodes) };

  const share = teamShare(team, flavor);
  if (share === undefined) return { accelerators };

  const byShare = derive([total, share, perNode(queues, flavor, resource)], ([total, percent, each]) =>
    portion(total, { numerator: hundredths(percent), denominator: WHOLE }, resource, each),
  );
  const givesWay = accelerators !== undefined && queues.wholeNodes.has(flavor);
  return givesWay ? { accelerators, byShare } : { fixed: byShare };
}

/** Kueue refuses a `lendingLimit` above the guarantee. */
function lowered(limit: Val<string>, nominal: Val<bigint>, mayLower: Val<boolean>, resource: string): Val<string> {
  if (mayLower === false) return limit;
  return derive([limit, nominal, mayLower], ([limit, nominal, mayLower]) =>
    mayLower && amount(limit) > nominal ? formatQuantity(nominal, resource) : limit,
  );
}

function limitsOf(
  team: PoolTeam,
  flavor: PoolFlavor,
  resource: string,
): Pick<TeamQuota, "borrowingLimit" | "lendingLimit"> {
  return {
    borrowingLimit: teamEntry(team, "borrowingLimit", flavor, resource),
    lendingLimit: teamEntry(team, "lendingLimit", flavor, resource),
  };
}

function divided(queues: Queues, cell: Bounded, parts: AcceleratorPart[]): TeamQuota[] {
  const { teams } = queues;
  const { flavor, resource, total } = cell;
  const claims = teams.map((team, i) => claimOf(queues, cell, team, parts[i]));
  const shares = teams.map((team) => teamShare(team, flavor));
  const whole = { resource, total, perNode: perNode(queues, flavor, resource) };
  const division = derive([whole, claims, shares], ([whole, claims, shares]) =>
    divide(whole, claims, equalPart(shares)),
  );
  const hasAccelerators = claims.some(({ accelerators }) => accelerators !== undefined);
  const mayLower = hasAccelerators && pick(division, ({ followsAccelerators }) => followsAccelerators);

  return teams.map((team, i) => {
    const { fixed, accelerators } = claims[i];
    const { borrowingLimit, lendingLimit } = limitsOf(team, flavor, resource);
    if (fixed !== undefined) return { team, nominal: fixed, borrowingLimit, lendingLimit };

    const nominal = pick(division, ({ amounts }) => amounts[i]);
    return {
      team,
      nominal,
      asked: accelerators && pick(division, ({ asked }) => asked[i]),
      borrowingLimit,
      lendingLimit: lendingLimit && lowered(lendingLimit, nominal, mayLower, resource),
    };
  });
}

/** Gives each team's quota of a resource of the flavor. */
export function guaranteesOf(queues: Queues, flavor: PoolFlavor, totalOf: TotalOf): (resource: string) => TeamQuota[] {
  const parts = acceleratorParts(queues, flavor, totalOf);
  return (resource) => {
    const total = totalOf(resource);
    if (total !== UNBOUNDED && peek(total) !== 0n)
      return divided(queues, { flavor, resource, total: total as Val<bigint> }, parts);

    // There is nothing to divide.
    return queues.teams.map((team) => {
      const quota = teamEntry(team, "quota", flavor, resource);
      const nominal = quota === undefined ? total : derive(quota, amount);
      return { team, nominal, ...limitsOf(team, flavor, resource) };
    });
  };
}
