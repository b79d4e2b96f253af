/** The most that a NodePool's nodes can cost, at on-demand prices. */
import { derive, isUnknown, peek, type Val } from "../core/held";
import { OS } from "../machines/clouds";
import { limitsUnderAnyClass, mostNodes, mostOf } from "../machines/limits";
import type { Machine } from "../machines/machine";
import type { Doc } from "../objects/doc";
import type { NodePool } from "../objects/node-pool/schema";
import type { ObjectSet } from "../objects/set";
import { fleetOf, limitsOf, type Fleet } from "./fleets";

/** Prices are added up in millionths of a dollar. */
const SCALE = 1e6;

/** US dollars an hour, or why there is no figure and which types that is due to. */
export type Ceiling =
  | { hourly: number }
  | { hourly?: undefined; cause: "no-types" | "undescribed" | "unlimited" | "unpriced"; types: string[] };

function namesOf(machines: Machine[]): string[] {
  return machines.map(({ name }) => name);
}

/** The catalogue's prices are for Linux. */
function withSystem(machine: Machine): string {
  return machine.label(OS) === "windows" ? `${machine.name} with Windows` : machine.name;
}

/** The fleet with the limits that bound it whatever the files leave out. */
export function provable(fleet: Fleet): Fleet {
  return fleet.figures === "class" ? fleet : { ...fleet, limits: limitsUnderAnyClass(fleet.limits) };
}

function ceilingOfFleet(fleet: Fleet | undefined): Ceiling {
  if (!fleet || fleet.machines.length + fleet.strangers.length === 0) return { cause: "no-types", types: [] };
  const { machines, limits, strangers } = provable(fleet);
  if (strangers.length > 0) return { cause: "undescribed", types: strangers };
  const unlimited = machines.filter((machine) => mostNodes(machine, limits) === Infinity);
  if (unlimited.length > 0) return { cause: "unlimited", types: namesOf(unlimited) };
  const unpriced = machines.filter((machine) => machine.hourlyPrice === undefined && mostNodes(machine, limits) > 0);
  if (unpriced.length > 0) return { cause: "unpriced", types: unpriced.map(withSystem) };
  const most = mostOf(machines, limits, ({ hourlyPrice = 0 }) => BigInt(Math.round(hourlyPrice * SCALE)));
  return { hourly: Number(most!.total) / SCALE };
}

export function ceilingOf(nodePool: Doc<NodePool>, objects: ObjectSet): Val<Ceiling> {
  const limits = limitsOf(nodePool);
  const isPaused = !isUnknown(limits) && [peek(limits)!.nodes, peek(limits)!.cpu].includes(0n);
  return isPaused ? derive(limits, () => ({ hourly: 0 })) : derive(fleetOf(nodePool, objects), ceilingOfFleet);
}

/** Undefined if one is not known, or has no figure. */
export function totalCeiling(ceilings: readonly (Ceiling | undefined)[]): number | undefined {
  const figures = ceilings.map((ceiling) => ceiling?.hourly);
  if (!figures.every((hourly) => hourly !== undefined)) return undefined;
  return Math.round(figures.reduce((sum, hourly) => sum + hourly * SCALE, 0)) / SCALE;
}
