/**
 * A guarantee is hollow if a job that fills its nodes has to borrow some other resource. Such a job preempts nobody, so
 * it waits for as long as others use what they have borrowed
 * (kubernetes-sigs/kueue: pkg/scheduler/flavorassigner/flavorassigner.go, `fitsResourceQuota`).
 */
import { mostNodes } from "../../clouds/limits";
import { amountOf, type Amounts, type Machine } from "../../clouds/machine";
import { EFA, acceleratorsOf, isAccelerator } from "../../clouds/resources";
import { readable, someOf } from "../../clouds/wording";
import { canonical, entry, groupBy, mapValues } from "../../core/data";
import { warningRule } from "../../core/findings";
import { derive, entriesOf, peek, pick, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { plural, quote, series } from "../../core/words";
import { DEFAULT_OVERHEAD } from "../../model/overhead";
import { ONE, amount, formatQuantity } from "../../units/quantity";
import type { PoolFlavor } from "../nodes/flavors";
import type { FlavorOffer } from "../nodes/offers";
import { UNBOUNDED, portion, type Amount } from "./arithmetic";
import { teamShare, teamEntry, teamNodes } from "./guarantees";
import type { Cell } from "./quota-table";
import type { Queues, PoolTeam } from "./teams";

export const HOLLOW = warningRule(
  "guarantee-hollow",
  "A team's guarantee does not cover a job that fills its nodes. That job has to borrow one resource, so it preempts nobody and may wait for ever. Set `quotaFrom: nodes` and give the team whole `nodes`, or raise its `quota`.",
);

/** A flavor's quota, by resource. */
type Totals = Record<string, Amount>;

function totalsOf(row: Cell[]): Record<string, Val<Amount>> {
  return Object.fromEntries(row.map(({ resource, total }) => [resource, total]));
}

function forJobs(machine: Machine): Amounts {
  const left = (resource: string): [string, bigint] => [
    resource,
    amountOf(machine.allocatable, resource) - amount(entry(DEFAULT_OVERHEAD, resource) ?? "0"),
  ];
  return Object.fromEntries(["cpu", "memory", ...acceleratorsOf(machine)].map(left));
}

/** The distinct sizes of the types that have an accelerator. None if the types are not known. */
function acceleratedSizes({ choice, limits }: FlavorOffer): Val<Amounts[]> {
  const machines = pick(choice, (known) => {
    const isKnown = known && known.figures !== "unknown" && known.unknownTypes.length === 0;
    return isKnown ? known.machines.filter((machine) => acceleratorsOf(machine).length > 0) : [];
  });
  return derive([machines, limits], ([machines, limits]) => {
    const sizes = (machines as Machine[]).filter((machine) => mostNodes(machine, limits) > 0).map(forJobs);
    return [...groupBy(sizes, (size) => canonical(mapValues(size, String))).values()].map(([size]) => size);
  });
}

/** How many nodes of the size the flavor's quota of their accelerator stands for, or else its quota of cpu. */
function countOf(size: Amounts, totals: Totals): bigint {
  const lead = Object.keys(size).find((resource) => isAccelerator(resource) && entry(totals, resource)) ?? "cpu";
  const total = entry(totals, lead) ?? 0n;
  return total === UNBOUNDED || size[lead] <= 0n ? 0n : total / size[lead];
}

/**
 * Such a job has one pod on the node, and its part of the EFA interfaces. `stated` are the resources of which the
 * flavor's own `quota` says how much its nodes have for jobs, in place of the default overhead.
 */
function needsOf(size: Amounts, totals: Totals, stated: string[]): Amounts {
  const nodes = countOf(size, totals);
  const partOfOne = (resource: string): bigint | undefined => {
    const total = entry(totals, resource);
    if (nodes === 0n || total === undefined || total === UNBOUNDED) return undefined;
    return portion(total, { numerator: 1n, denominator: nodes }, resource);
  };
  const needOf = (resource: string): [string, bigint] => {
    const part = stated.includes(resource) ? partOfOne(resource) : undefined;
    return [resource, part !== undefined && part < size[resource] ? part : size[resource]];
  };
  const accelerators = Object.entries(size).filter(([resource]) => isAccelerator(resource));
  return {
    ...Object.fromEntries([...accelerators, needOf("cpu"), needOf("memory")]),
    pods: ONE,
    [EFA]: partOfOne(EFA) ?? 0n,
  };
}

/** One entry for each size that bears on the flavor's guarantees. `row` is the flavor's quota. */
function nodeNeeds({ wholeNodes, offerOf }: Queues, row: Cell[]): Val<Amounts[]> {
  const [{ flavor }] = row;
  const whole = peek(wholeNodes.get(flavor));
  if (whole) return derive([whole.each, totalsOf(row)], ([each, totals]) => [needsOf(each, totals, [])]);

  const hasAccelerators = row.some(({ resource, total }) => isAccelerator(resource) && peek(total) !== 0n);
  const offer = hasAccelerators ? offerOf(flavor) : undefined;
  if (!offer) return [];
  const stated = entriesOf(flavor.quota).map(([resource]) => resource);
  return derive([acceleratedSizes(offer), totalsOf(row)], ([sizes, totals]) =>
    sizes.map((size) => needsOf(size, totals, stated)),
  );
}

/** A team's quota of one resource. */
interface ResourceGuarantee {
  resource: string;
  nominal: Amount;
  /** What its `quota` of accelerators asks for. */
  asked?: bigint;
  /** Whether its own `quota` names the resource. */
  isNamed: boolean;
}

interface Lack extends ResourceGuarantee {
  needs: bigint;
}

interface Shortfall {
  /** The resource that the guarantee is of. */
  lead: ResourceGuarantee;
  lacking: Lack[];
  /** The nodes that the job fills. Absent if the need is that of the team's part of the accelerators. */
  fills?: { nodes: bigint; size: Amounts };
}

function lackOf(quotas: ResourceGuarantee[], needOf: (quota: ResourceGuarantee) => bigint): Lack[] {
  const short = quotas.filter((quota) => quota.nominal !== UNBOUNDED && quota.nominal < needOf(quota));
  return short.map((quota) => ({ ...quota, needs: needOf(quota) }));
}

/** Undefined if the guarantee comes to no whole node of this size. A job asks for one kind of accelerator. */
function byNodes(quotas: ResourceGuarantee[], size: Amounts): Shortfall | undefined {
  const accelerators = Object.keys(size).filter(isAccelerator);
  const leads = accelerators.length > 0 ? accelerators : ["cpu"];
  const nodesOf = ({ resource, nominal }: ResourceGuarantee): bigint =>
    nominal === UNBOUNDED || size[resource] <= 0n ? 0n : nominal / size[resource];
  const lead = quotas.find((quota) => leads.includes(quota.resource) && nodesOf(quota) > 0n);
  if (!lead) return undefined;

  const nodes = nodesOf(lead);
  const needOf = ({ resource }: ResourceGuarantee): bigint =>
    isAccelerator(resource) ? 0n : nodes * amountOf(size, resource);
  return { lead, fills: { nodes, size }, lacking: lackOf(quotas, needOf) };
}

/** Where no size of node is known, the flavor's own proportions stand in for one. */
function byProportion(quotas: ResourceGuarantee[], totals: Totals, hasSizes: boolean): Shortfall | undefined {
  const lead = quotas.find(({ resource, nominal, isNamed }) => isAccelerator(resource) && isNamed && nominal !== 0n);
  if (!lead) return undefined;

  const part = { numerator: lead.nominal as bigint, denominator: totals[lead.resource] as bigint };
  const needOf = ({ resource, asked, isNamed }: ResourceGuarantee): bigint => {
    const total = totals[resource];
    const isGuessed = !hasSizes && !isNamed && total !== UNBOUNDED && ["cpu", "memory"].includes(resource);
    return asked ?? (isGuessed ? portion(total, part, resource) : 0n);
  };
  const lacking = lackOf(quotas, needOf);
  return lacking.length > 0 ? { lead, lacking } : undefined;
}

/** Where the flavor has several sizes, the guarantee holds if it fills nodes of any of them. */
function shortfallOf(quotas: ResourceGuarantee[], sizes: Amounts[], totals: Totals): Shortfall | undefined {
  const fills = sizes.flatMap((size) => byNodes(quotas, size) ?? []);
  const fillsNone = fills.length > 0 && fills.every(({ lacking }) => lacking.length > 0);
  return fillsNone ? fills[0] : byProportion(quotas, totals, sizes.length > 0);
}

/** The input that causes the first lack, and what to do about it. */
function remedyOf(
  team: PoolTeam,
  flavor: PoolFlavor,
  { lead, lacking, fills }: Shortfall,
  totals: Totals,
): [Path, string] {
  const [{ resource, isNamed, asked }] = lacking;
  const ownEntry = (name: string): Path => [...team.path, "quota", flavor.name, name];
  const exact = lacking.map((lack) => `${lack.resource}: ${formatQuantity(lack.needs, lack.resource)}`).join(", ");
  const isInNodes = flavor.quotaFrom === "nodes";

  const isFlavorShort = fills && (totals[resource] as bigint) < countOf(fills.size, totals) * fills.size[resource];
  if (isFlavorShort && entry(peek(flavor.quota), resource) !== undefined)
    return [
      flavor.at("quota", resource),
      `The flavor's own quota of ${resource} is less than its nodes have, so raise or remove that.`,
    ];
  if (isFlavorShort)
    return [
      flavor.at("quotaFrom"),
      `The flavor's limits, less the headroom, leave less ${resource} than its nodes have. Allow one size of node, and set quotaFrom to nodes.`,
    ];

  if (isNamed) return [ownEntry(resource), `Write {${exact}} in its quota of the flavor.`];
  if (fills && lead.isNamed && teamNodes(team, flavor) !== undefined)
    return [[...team.path, "nodes", flavor.name], `Raise its nodes to ${fills.nodes}, or lower its quota.`];

  const place = lead.isNamed ? ownEntry(lead.resource) : [...team.path, "name"];
  const isLeftOver = asked !== undefined || (fills && (isInNodes || teamShare(team, flavor) === undefined));
  if (isLeftOver) return [place, `The other teams' entries and shares leave no more ${resource}, so lower those.`];
  return [place, `Add {${exact}} to its quota of the flavor.`];
}

function faultOf(team: PoolTeam, flavor: PoolFlavor, { lead, lacking, fills }: Shortfall): string {
  const text = (lack: Lack, value: bigint): string => {
    const looksEqual = readable(lack.nominal as bigint, lack.resource) === readable(lack.needs, lack.resource);
    const format = looksEqual ? formatQuantity : readable;
    return `${format(value, lack.resource)} ${lack.resource}`;
  };
  const list = (amountIn: (lack: Lack) => bigint): string =>
    series(
      lacking.map((lack) => text(lack, amountIn(lack))),
      "and",
    );
  const has = list((lack) => lack.nominal as bigint);
  const needs = list((lack) => lack.needs);

  const guarantee = `${readable(lead.nominal as bigint, lead.resource)} ${lead.resource} of ${quote(flavor.name)}`;
  const job = fills
    ? `A job that fills ${plural(Number(fills.nodes), "node")} asks for ${needs}, so it`
    : `The same part of the flavor is ${needs}, and a job that asks for that`;
  return `The team ${quote(team.name)} is guaranteed ${guarantee}, but only ${has}. ${job} has to borrow. A job that borrows preempts nobody, and waits while others use the nodes.`;
}

/** Warns once for a flavor, of the first such team. */
export function checkHollow(queues: Queues, row: Cell[]): void {
  const { teams, queue, report } = queues;
  const [{ flavor }] = row;
  const hasRivals = teams.length > 1 || queue.cohort !== undefined;
  const isOvercommitted = row.some(({ rest }) => typeof peek(rest) === "bigint" && (peek(rest) as bigint) < 0n);
  if (flavor.retired || flavor.external || !hasRivals || isOvercommitted) return;

  const hasLead = flavor.quotaFrom === "nodes" || row.some(({ resource }) => isAccelerator(resource));
  if (!hasLead) return;

  const quotas = teams.map((team, i) =>
    row.map(({ resource, teams: parts }) => {
      const isNamed = teamEntry(team, "quota", flavor, resource) !== undefined;
      return { resource, nominal: parts[i].nominal, asked: parts[i].asked, isNamed };
    }),
  );
  report.check([quotas, totalsOf(row), nodeNeeds(queues, row)], ([quotas, totals, sizes]) => {
    const hollow = teams.flatMap((team, i) => {
      const shortfall = shortfallOf(quotas[i], sizes, totals);
      return shortfall ? { team, shortfall } : [];
    });
    if (hollow.length === 0) return;

    const [{ team, shortfall }, ...others] = hollow;
    const names = others.map((other) => quote(other.team.name));
    const likewise = names.length > 0 ? ` The same goes for ${someOf(names)}.` : "";
    const [path, remedy] = remedyOf(team, flavor, shortfall, totals);
    report.add(HOLLOW, path, `${faultOf(team, flavor, shortfall)} ${remedy}${likewise}`);
  });
}
