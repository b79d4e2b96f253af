/**
 * How much of a run was borrowed. A ClusterQueue borrows what it uses beyond its own quota, and no one job is to
 * blame for that, so each job that runs at the time has borrowed the same fraction.
 */
import { remembered } from "../core/data";
import { ifPlain } from "../core/reading";
import type { ClusterQueue } from "../model/queues";
import type { FlavorResource } from "../model/quota";
import type { Run } from "./ledger";

/** By each moment at which a run starts or ends: the borrowed fraction, summed over all seconds until then. */
type Sums = Map<number, number>;

function sumsOf(runs: Run[], of: FlavorResource, nominal: bigint): Sums {
  const changes = new Map<number, bigint>();
  const change = (time: number, by: bigint): unknown => changes.set(time, (changes.get(time) ?? 0n) + by);
  for (const { charges, from, seconds } of runs) {
    const amount = charges.get(of);
    if (amount === undefined) continue;
    change(from!, amount);
    change(from! + seconds, -amount);
  }

  const sums: Sums = new Map();
  let used = 0n;
  let sum = 0;
  let before = 0;
  for (const time of Float64Array.from(changes.keys()).sort()) {
    if (used > nominal) sum += ((time - before) * Number(used - nominal)) / Number(used);
    sums.set(time, sum);
    used += changes.get(time)!;
    before = time;
  }
  return sums;
}

export class Borrowing {
  private readonly runsIn = new Map<ClusterQueue, Run[]>();
  private readonly sumsIn = new Map<ClusterQueue, Map<FlavorResource, Sums | undefined>>();

  constructor(runs: Run[]) {
    for (const run of runs) {
      if (run.queue && run.from !== undefined) remembered(this.runsIn, run.queue, () => []).push(run);
    }
  }

  /** The run's seconds, each counted by the fraction that was borrowed then. NaN if its queue's quota is not known. */
  secondsOf({ queue, from, seconds }: Run, of: FlavorResource): number {
    if (from === undefined) return 0;
    if (!queue) return NaN;

    const ofQueue = remembered(this.sumsIn, queue, () => new Map<FlavorResource, Sums | undefined>());
    const sums = remembered(ofQueue, of, () => {
      const nominal = ifPlain(() => queue.quotaOf(of.flavor, of.resource)?.nominal);
      if (nominal === undefined) return undefined;
      return queue.lender ? sumsOf(this.runsIn.get(queue)!, of, nominal) : new Map();
    });
    if (!sums) return NaN;
    return (sums.get(from + seconds) ?? 0) - (sums.get(from) ?? 0);
  }
}
