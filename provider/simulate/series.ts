/** A team's use and waits over time, in steps that a picture can show. */
import { groupBy, remembered, unique } from "../core/data";
import { FlavorResource } from "../model/quota";
import type { Snapshot } from "../model/snapshot";
import { unitsOf } from "./figures";
import { telling, totalQuota } from "./flavors";
import type { Entry, Ledger, Span } from "./ledger";

export const STEPS = 120;

export interface UseSeries {
  flavor: string;
  resource: string;
  /** The mean of each step. */
  use: number[];
  /** The quota of the team's ClusterQueues, if that has a bound. */
  guarantee?: number;
  /** Whether other teams have those ClusterQueues too. */
  isShared: boolean;
}

export interface TeamSeries {
  uses: UseSeries[];
  /** The longest wait of the jobs that were submitted in each step. */
  waits: number[];
}

function emptySteps(): number[] {
  return Array<number>(STEPS).fill(0);
}

/** A moment, in steps from the start of the span. */
function positionOf(time: number, { from, to }: Span): number {
  return to > from ? Math.max(0, ((time - from) / (to - from)) * STEPS) : 0;
}

function usesOf(entries: Entry[], span: Span): Map<FlavorResource, number[]> {
  const uses = new Map<FlavorResource, number[]>();
  for (const { from, seconds, charges } of entries.flatMap(({ runs }) => runs)) {
    if (from === undefined) continue;
    const start = positionOf(from, span);
    const end = Math.min(STEPS, positionOf(from + seconds, span));

    for (const [of, amount] of charges) {
      const steps = remembered(uses, of, emptySteps);
      for (let step = Math.floor(start); step < end; step++) {
        steps[step] += unitsOf(amount) * (Math.min(end, step + 1) - Math.max(start, step));
      }
    }
  }
  return uses;
}

function waitsOf(entries: Entry[], span: Span): number[] {
  const steps = emptySteps();
  for (const { job, wait = 0 } of entries) {
    const step = Math.min(STEPS - 1, Math.floor(positionOf(job.submit, span)));
    steps[step] = Math.max(steps[step], wait);
  }
  return steps;
}

function guaranteeOf(
  team: string,
  of: FlavorResource,
  { localQueues }: Snapshot,
): Pick<UseSeries, "guarantee" | "isShared"> {
  const own = localQueues.filter(({ namespace }) => namespace === team);
  const queues = unique(own.flatMap(({ clusterQueue }) => clusterQueue ?? []));
  const quotas = queues.flatMap((queue) => queue.quotaOf(of.flavor, of.resource) ?? []);

  const others = localQueues.filter(({ namespace }) => namespace !== team);
  const isShared = others.some(({ clusterQueue }) => quotas.some(({ holder }) => holder === clusterQueue));
  return { guarantee: quotas.length > 0 ? totalQuota(quotas) : undefined, isShared };
}

/** Of each flavor that the team used, or of which it is guaranteed some. */
function seriesOfTeam(team: string, entries: Entry[], snapshot: Snapshot, span: Span): TeamSeries {
  const uses = usesOf(entries, span);
  const used = groupBy(uses.keys(), ({ flavor }) => flavor);

  const all = unique([...snapshot.flavors.map(({ name }) => name), ...used.keys()]).flatMap((flavor) => {
    const resources = (used.get(flavor) ?? []).map(({ resource }) => resource);
    return telling(snapshot.flavor(flavor), resources).map((resource) => {
      const of = FlavorResource.of(snapshot, flavor, resource);
      return { flavor, resource, use: uses.get(of) ?? emptySteps(), ...guaranteeOf(team, of, snapshot) };
    });
  });
  return {
    uses: all.filter(({ flavor, guarantee = 0 }) => used.has(flavor) || guarantee > 0),
    waits: waitsOf(entries, span),
  };
}

/** By team. `span` may be longer than the ledger's own, so that two pictures have one axis. */
export function seriesOf({ entries, snapshot }: Ledger, span: Span): Map<string, TeamSeries> {
  const byTeam = [...groupBy(entries, ({ job }) => job.namespace)];
  return new Map(byTeam.map(([team, own]) => [team, seriesOfTeam(team, own, snapshot, span)]));
}
