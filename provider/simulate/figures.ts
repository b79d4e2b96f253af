/** What each team used and how long it waited, in all and on each flavor. A team is a namespace. */
import { isAccelerator } from "../clouds/resources";
import { groupBy, remembered } from "../core/data";
import { HOUR } from "../units/duration";
import { ONE } from "../units/quantity";
import { Borrowing } from "./borrowing";
import { flavorsOfRun, type Entry, type Ledger, type Run } from "./ledger";

/** Waits are in seconds, and the cost is in US dollars. Null stands for what is not known. */
export interface UseFigures {
  /** Those that ran, or still run. The waits are theirs. */
  jobs: number;
  acceleratorHours: number;
  cpuHours: number;
  borrowedAcceleratorHours: number | null;
  borrowedCpuHours: number | null;
  meanWait: number | null;
  p95Wait: number | null;
  longestWait: number | null;
  meanNodeWait: number | null;
  preemptions: number;
  lostAcceleratorHours: number;
  lostCpuHours: number;
  cost: number | null;
}

export interface TeamFigures extends UseFigures {
  team: string;
  /** Its other jobs. */
  notRun: number;
  flavors: (UseFigures & { flavor: string })[];
}

/** The resources whose hours are counted. */
function measureOf(resource: string): "accelerator" | "cpu" | undefined {
  if (resource === "cpu") return "cpu";
  return isAccelerator(resource) ? "accelerator" : undefined;
}

export function unitsOf(amount: bigint): number {
  return Number(amount) / Number(ONE);
}

/** A sum becomes NaN with the first part that is not known. */
export function orNull(figure: number): number | null {
  return Number.isNaN(figure) ? null : figure;
}

function meanOf(values: ArrayLike<number> & Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total / values.length;
}

class Tally {
  readonly accelerator = { used: 0, borrowed: 0, lost: 0 };
  readonly cpu = { used: 0, borrowed: 0, lost: 0 };
  preemptions = 0;
  cost = 0;
  private readonly waits: number[] = [];
  private readonly nodeWaits: number[] = [];

  addWaits({ wait, nodeWait }: Entry): void {
    if (wait !== undefined) this.waits.push(wait);
    if (nodeWait !== undefined) this.nodeWaits.push(nodeWait);
  }

  /** The part of a run that is on one flavor. */
  addUse(run: Run, flavor: string, borrowing: Borrowing): void {
    for (const [of, amount] of run.charges) {
      const measure = of.flavor === flavor ? measureOf(of.resource) : undefined;
      if (!measure) continue;

      const hours = this[measure];
      const perSecond = unitsOf(amount) / HOUR;
      hours.used += perSecond * run.seconds;
      hours.borrowed += perSecond * borrowing.secondsOf(run, of);
      if (run.isLost) hours.lost += perSecond * run.seconds;
    }
    if (run.seconds > 0) this.cost += ((run.prices.get(flavor) ?? NaN) * run.seconds) / HOUR;
  }

  get figures(): UseFigures {
    const { accelerator, cpu } = this;
    const waits = Float64Array.from(this.waits).sort();
    return {
      jobs: waits.length,
      acceleratorHours: accelerator.used,
      cpuHours: cpu.used,
      borrowedAcceleratorHours: orNull(accelerator.borrowed),
      borrowedCpuHours: orNull(cpu.borrowed),
      meanWait: orNull(meanOf(waits)),
      p95Wait: waits[Math.ceil(waits.length * 0.95) - 1] ?? null,
      longestWait: waits.at(-1) ?? null,
      meanNodeWait: orNull(meanOf(this.nodeWaits)),
      preemptions: this.preemptions,
      lostAcceleratorHours: accelerator.lost,
      lostCpuHours: cpu.lost,
      cost: orNull(this.cost),
    };
  }
}

function figuresOfTeam(team: string, entries: Entry[], borrowing: Borrowing): TeamFigures {
  const whole = new Tally();
  const byFlavor = new Map<string, Tally>();

  for (const entry of entries) {
    whole.addWaits(entry);
    for (const run of entry.runs) {
      whole.preemptions += run.preemptions;
      for (const flavor of flavorsOfRun(run)) {
        const tally = remembered(byFlavor, flavor, () => new Tally());
        tally.preemptions += run.preemptions;
        tally.addUse(run, flavor, borrowing);
        whole.addUse(run, flavor, borrowing);
        if (run === entry.runs.at(-1)) tally.addWaits(entry);
      }
    }
  }

  const { figures } = whole;
  const flavors = [...byFlavor.keys()].sort().map((flavor) => ({ flavor, ...byFlavor.get(flavor)!.figures }));
  return { team, notRun: entries.length - figures.jobs, ...figures, flavors };
}

/** Of the teams that submitted a job, by name. */
export function teamFigures({ entries }: Ledger): TeamFigures[] {
  const borrowing = new Borrowing(entries.flatMap(({ runs }) => runs));
  const byTeam = groupBy(entries, ({ job }) => job.namespace);
  return [...byTeam.keys()].sort().map((team) => figuresOfTeam(team, byTeam.get(team)!, borrowing));
}
