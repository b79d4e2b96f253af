/** What `usage` and `simulate` both report of a ledger. */
import { mapLeaves, type Fields } from "../../core/data";
import { teamFigures, type TeamFigures } from "../../simulate/figures";
import { flavorFigures, type FlavorFigures } from "../../simulate/flavors";
import { inClock, type Clock } from "../../simulate/history/history";
import type { Ledger } from "../../simulate/ledger";

export interface UsageReport {
  ledger: Ledger;
  clock: Clock;
  teams: TeamFigures[];
  flavors: FlavorFigures[];
  notes: string[];
}

export function reportOn(ledger: Ledger, clock: Clock, notes: string[]): UsageReport {
  return { ledger, clock, teams: teamFigures(ledger), flavors: flavorFigures(ledger), notes };
}

/** Sums of fractions have a tail of digits that means nothing. */
export function withRoundedNumbers<T>(tree: T): T {
  return mapLeaves(tree, (leaf) => (typeof leaf === "number" ? Math.round(leaf * 1e6) / 1e6 : leaf)) as T;
}

export function reportFields({ ledger: { span }, clock, teams, flavors, notes }: UsageReport): Fields {
  const written = { from: inClock(span.from, clock), to: inClock(span.to, clock) };
  return withRoundedNumbers({ span: written, teams, flavors, notes });
}
