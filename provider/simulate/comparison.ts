/**
 * Two setups, replayed on the same draws of the durations. A little noise can move one replay's waits many times over,
 * so a difference counts only if every draw shows it.
 */
import { Chance } from "../scheduler/chance";
import { HOUR } from "../units/duration";
import { orNull, teamFigures, type TeamFigures } from "./figures";
import type { History } from "./history/history";
import type { Billing } from "./replay/nodes";
import { replayHistory, type Replayed } from "./replay/replay";
import type { ReplaySetup } from "./replay/setup";

/** Each duration of a draw is up to this fraction longer or shorter than was recorded. */
export const NOISE = 0.05;

/** If two setups are alike, chance puts all of this many draws on one side once in 512 times. */
export const DRAWS = 10;

export const COMPARED = [
  "meanWait",
  "p95Wait",
  "meanNodeWait",
  "notRun",
  "preemptions",
  "lostAcceleratorHours",
  "borrowedAcceleratorHours",
  "acceleratorHours",
  "lostCpuHours",
  "borrowedCpuHours",
  "cpuHours",
  "cost",
] as const satisfies (keyof TeamFigures)[];

export interface Extent {
  least: number;
  most: number;
}

export interface FigureChange {
  /** Null for the cost of all nodes. */
  team: string | null;
  figure: (typeof COMPARED)[number] | "nodeCost";
  /** Null if some draw has no such figure. */
  old: Extent | null;
  new: Extent | null;
  /** Of the new figure against the old, in every draw. `unclear` if the draws disagree. */
  verdict: "same" | "lower" | "higher" | "unclear" | "unknown";
}

/** What is kept of one replay. */
interface Draw {
  teams: TeamFigures[];
  billing: Billing;
  spanEnd: number;
}

/** The draw 0 has the durations as they were recorded. */
export function durationsOf({ jobs }: History, draw: number): number[] {
  if (draw === 0) return jobs.map(({ duration }) => duration);
  const chance = new Chance(draw);
  return jobs.map(({ duration }) => duration * (1 + NOISE * (2 * chance.draw() - 1)));
}

function drawOf(replayed: Replayed): Draw {
  const { bills, lastRemoval, standingPrice, span } = replayed;
  return { teams: teamFigures(replayed), billing: { bills, lastRemoval, standingPrice }, spanEnd: span.to };
}

/** Both sides are billed until the later of their ends. Nodes that never go would otherwise seem cheaper than those that go late. */
function nodeCostOf(own: Draw, other: Draw): number | null {
  const { bills, standingPrice } = own.billing;
  if (bills.length === 0) return null;

  const end = Math.max(...[own, other].flatMap(({ spanEnd, billing }) => [spanEnd, billing.lastRemoval]));
  const afterSpan = (standingPrice * (end - own.spanEnd)) / HOUR;
  return orNull(bills.reduce((total, { cost }) => total + (cost ?? NaN), afterSpan));
}

function rangeOf(values: (number | null)[]): Extent | null {
  if (!values.every((value) => value !== null)) return null;
  return { least: Math.min(...values), most: Math.max(...values) };
}

/** Sums of the same parts in another order differ in their last digits. */
function signOf(old: number, now: number): number {
  const isEqual = Math.abs(now - old) <= 1e-6 * Math.max(1, Math.abs(old));
  return isEqual ? 0 : Math.sign(now - old);
}

export function differenceOf(old: (number | null)[], now: (number | null)[]): Omit<FigureChange, "team" | "figure"> {
  const ranges = { old: rangeOf(old), new: rangeOf(now) };
  if (!ranges.old || !ranges.new) return { ...ranges, verdict: "unknown" };

  const [sign, ...others] = old.map((value, i) => signOf(value!, now[i]!));
  if (others.some((other) => other !== sign)) return { ...ranges, verdict: "unclear" };
  return { ...ranges, verdict: (["lower", "same", "higher"] as const)[sign + 1] };
}

/** One side of a comparison. */
export interface Side {
  setup: ReplaySetup;
  recorded: Replayed;
}

export function compareSides(old: Side, now: Side, onProgress?: (jobs: number) => void): FigureChange[] {
  const drawsOn = ({ setup, recorded }: Side): Draw[] =>
    Array.from({ length: DRAWS }, (_, draw) =>
      drawOf(draw === 0 ? recorded : replayHistory(setup, durationsOf(setup.history, draw), onProgress)),
    );
  const oldDraws = drawsOn(old);
  const newDraws = drawsOn(now);
  const across = (read: (draw: Draw) => number | null): ReturnType<typeof differenceOf> =>
    differenceOf(oldDraws.map(read), newDraws.map(read));

  const ofTeams = oldDraws[0].teams.flatMap(({ team }, i) =>
    COMPARED.map((figure) => ({ team, figure, ...across(({ teams }) => teams[i][figure]) })),
  );
  const ofNodes = differenceOf(
    oldDraws.map((draw, i) => nodeCostOf(draw, newDraws[i])),
    newDraws.map((draw, i) => nodeCostOf(draw, oldDraws[i])),
  );
  return [...ofTeams, { team: null, figure: "nodeCost", ...ofNodes }];
}
