/**
 * A guarantee is hollow if a job that fills its nodes has to borrow some other resource. Such a job preempts nobody, so
 * it waits for as long as others use what they have borrowed
 * (kubernetes-sigs/kueue: pkg/scheduler/flavorassigner/flavorassigner.go, `fitsResourceQuota`).
 */
import { canonical, entry, groupBy, mapValues } from "../../core/data";
import { warningRule } from "../../core/findings";
import { derive, entriesOf, peek, pick, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { plural, quote, series } from "../../core/words";
import { mostNodes } from "../../machines/limits";
import { amountOf, type Amounts, type Machine } from "../../machines/machine";
import { acceleratorsOf, isAccelerator } from "../../machines/resources";
import { readable, someOf } from "../../machines/wording";
import { ONE, amount } from "../../units/quantity";
import type { Flavor } from "../nodes/flavors";
import { DEFAULT_OVERHEAD } from "../nodes/whole-nodes";
import { UNBOUNDED, portion, type Amount } from "./arithmetic";
import { teamEntry } from "./guarantees";
import type { Cell } from "./quota-table";
import type { Queues, Team } from "./teams";

const HOLLOW = warningRule(
  "guarantee-hollow",
  "A team is guaranteed less of one resource than a job that fills its nodes asks for. That job has to borrow, so it preempts nobody and may wait for ever. Set `quotaFrom: nodes` and give the team whole `nodes`, or raise its `quota`.",
);

/** A team's quota of one resource. */
interface Has {
  resource: string;
  nominal: Amount;
  asked?: bigint;
}

interface Shortfall {
  /** The resource that the guarantee is of, and how much of it the team has. */
  lead: Has;
  lacking: { resource: string; has: bigint; needs: bigint }[];
  /** How many nodes the job fills. Absent if the need is that of the team's part of the accelerators. */
  nodes?: bigint;
}

function sizeOf(machine: Machine): Amounts {
  const forJobs = (resource: string): [string, bigint] => [
    resource,
    amountOf(machine.allocatable, resource) - amount(entry(DEFAULT_OVERHEAD, resource) ?? "0"),
  ];
  return Object.fromEntries(["cpu", "memory", ...acceleratorsOf(machine)].map(forJobs));
}

/** What one node has for jobs, for each size that bears on the flavor's guarantees. */
function nodeSizes({ wholeNodes, offerOf }: Queues, flavor: Flavor, row: Cell[]): Val<Amounts[]> {
  const whole = peek(wholeNodes.get(flavor));
  if (whole) return derive(whole.each, (each) => [each]);

  const hasAccelerators = row.some(({ resource, total }) => isAccelerator(resource) && peek(total) !== 0n);
  const offer = hasAccelerators ? offerOf(flavor) : undefined;
  if (!offer) return [];
  const machines = pick(offer.choice, (choice) => {
    const isKnown = choice && choice.figures !== "unknown" && choice.strangers.length === 0;
    return isKnown ? choice.machines.filter((machine) => acceleratorsOf(machine).length > 0) : [];
  });
  return derive([machines, offer.limits], ([machines, limits]) => {
    const sizes = (machines as Machine[]).filter((machine) => mostNodes(machine, limits) > 0).map(sizeOf);
    return [...groupBy(sizes, (size) => canonical(mapValues(size, String))).values()].map(([size]) => size);
  });
}

/** The flavor's own `quota` of a resource says how much its nodes have for jobs, in place of the default overhead. */
function withinQuota(size: Amounts, totals: Record<string, Amount>, written: string[]): Amounts {
  const accelerator = Object.keys(size).find((resource) => isAccelerator(resource) && entry(totals, resource));
  const nodes = accelerator ? (totals[accelerator] as bigint) / size[accelerator] : 0n;
  if (nodes === 0n) return size;
  return mapValues(size, (has, resource) => {
    if (isAccelerator(resource) || !written.includes(resource) || !(resource in totals)) return has;
    // Shares are rounded down to a step, so this is too.
    const each = portion(totals[resource] as bigint, { numerator: 1n, denominator: nodes }, resource);
    return each < has ? each : has;
  });
}

function lackOf(quotas: Has[], needOf: (quota: Has) => bigint): Shortfall["lacking"] {
  return quotas.flatMap((quota) => {
    const { resource, nominal } = quota;
    const needs = needOf(quota);
    return nominal !== UNBOUNDED && nominal < needs ? { resource, has: nominal, needs } : [];
  });
}

/** Undefined if the guarantee comes to no whole node of this size. A job asks for one accelerator, and has a pod a node. */
function fill(quotas: Has[], size: Amounts): Shortfall | undefined {
  const accelerators = Object.keys(size).filter(isAccelerator);
  const leads = quotas.filter(({ resource }) => (accelerators.length > 0 ? accelerators : ["cpu"]).includes(resource));
  const nodesOf = ({ resource, nominal }: Has): bigint =>
    nominal === UNBOUNDED || size[resource] <= 0n ? 0n : nominal / size[resource];
  const lead = leads.find((quota) => nodesOf(quota) > 0n);
  if (!lead) return undefined;

  const nodes = nodesOf(lead);
  const needOf = ({ resource }: Has): bigint => {
    if (resource === "pods") return nodes * ONE;
    return ["cpu", "memory"].includes(resource) ? nodes * size[resource] : 0n;
  };
  return { lead, nodes, lacking: lackOf(quotas, needOf) };
}

/** Where the flavor has several sizes, the guarantee holds if it fills nodes of any of them. */
function shortfallOf(quotas: Has[], sizes: Amounts[]): Shortfall | undefined {
  const fills = sizes.flatMap((size) => fill(quotas, size) ?? []);
  if (fills.length > 0 && fills.every(({ lacking }) => lacking.length > 0)) return fills[0];

  const lead = quotas.find(({ resource, nominal }) => isAccelerator(resource) && nominal !== 0n);
  const lacking = lackOf(quotas, ({ asked = 0n }) => asked);
  return lead && lacking.length > 0 ? { lead, lacking } : undefined;
}

function placeOf(team: Team, flavor: Flavor, { lead, lacking }: Shortfall): Path {
  const written = [...lacking, lead].find(({ resource }) => teamEntry(team, "quota", flavor, resource) !== undefined);
  return written ? [...team.path, "quota", flavor.name, written.resource] : flavor.at("quotaFrom");
}

function wayOut(flavor: Flavor, sizes: Amounts[], { nodes }: Shortfall): string {
  if (nodes === undefined) return "Lower the other teams' entries or shares, which leave no more.";
  const byNodes = `nodes: {${flavor.name}: ${nodes}}`;
  if (flavor.quotaFrom === "nodes") return `Give it ${byNodes} in place of its quota, and leave it that many.`;
  const narrow = sizes.length > 1 ? "allow one size of node, " : "";
  return `Raise its quota of those; or ${narrow}set quotaFrom to nodes, and give the team ${byNodes}.`;
}

function messageOf(team: Team, flavor: Flavor, { lead, lacking, nodes }: Shortfall): string {
  const amounts = (side: "has" | "needs"): string =>
    series(
      lacking.map((lack) => `${readable(lack[side], lack.resource)} ${lack.resource}`),
      "and",
    );
  const guarantee = `${readable(lead.nominal as bigint, lead.resource)} ${lead.resource} of ${quote(flavor.name)}`;
  const need =
    nodes === undefined
      ? `The same part of the flavor is ${amounts("needs")}, and a job that asks for that`
      : `A job that fills ${plural(Number(nodes), "node")} asks for ${amounts("needs")}, so it`;
  return `The team ${quote(team.name)} is guaranteed ${guarantee}, but only ${amounts("has")}. ${need} has to borrow. A job that borrows preempts nobody, and waits while others use the nodes.`;
}

/** Warns once for a flavor, of the first such team. */
export function checkHollow(queues: Queues, row: Cell[]): void {
  const { teams, queue, report } = queues;
  const [{ flavor }] = row;
  const hasRivals = teams.length > 1 || queue.cohort !== undefined;
  const isOvercommitted = row.some(({ rest }) => typeof peek(rest) === "bigint" && (peek(rest) as bigint) < 0n);
  if (flavor.retired || !hasRivals || isOvercommitted) return;

  const quotas = teams.map((_, i) =>
    row.map(({ resource, teams: parts }) => ({ resource, nominal: parts[i].nominal, asked: parts[i].asked })),
  );
  const totals = Object.fromEntries(row.map(({ resource, total }) => [resource, total]));
  const written = entriesOf(flavor.quota).map(([resource]) => resource);
  report.check([quotas, totals, nodeSizes(queues, flavor, row)], ([quotas, totals, ofNodes]) => {
    const sizes = flavor.quotaFrom === "nodes" ? ofNodes : ofNodes.map((size) => withinQuota(size, totals, written));
    const hollow = teams.flatMap((team, i) => {
      const shortfall = shortfallOf(quotas[i], sizes);
      return shortfall ? { team, shortfall } : [];
    });
    if (hollow.length === 0) return;

    const [{ team, shortfall }, ...others] = hollow;
    const likewise =
      others.length > 0 ? ` The same goes for ${someOf(others.map((other) => quote(other.team.name)))}.` : "";
    const message = `${messageOf(team, flavor, shortfall)} ${wayOut(flavor, sizes, shortfall)}${likewise}`;
    report.add(HOLLOW, placeOf(team, flavor, shortfall), message);
  });
}
