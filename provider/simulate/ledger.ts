/** What became of each job, on a real cluster or in a replay. All figures are worked out from this. Times are in seconds. */
import { unique } from "../core/data";
import type { ClusterQueue } from "../model/queues";
import type { Snapshot } from "../model/snapshot";
import type { Charges } from "../model/usage";
import type { PastJob } from "./history/history";

/** US dollars an hour, by flavor. A flavor is absent if its price is not known. */
export type Prices = ReadonlyMap<string, number>;

/** A time for which a job held quota. */
export interface Run {
  /** Absent if its ClusterQueue is not known. */
  queue?: ClusterQueue;
  charges: Charges;
  prices: Prices;
  /** Absent for a Workload's earlier runs, of which Kueue keeps only the sum. */
  from?: number;
  seconds: number;
  /** Whether the job had to start again. */
  isLost: boolean;
  preemptions: number;
}

export interface Entry {
  job: Pick<PastJob, "namespace" | "name" | "submit">;
  runs: Run[];
  /** How long it was without quota in all. Absent for a job that did not get to run. */
  wait?: number;
  /** From its last admission until its pods ran, if that is known. */
  nodeWait?: number;
}

export interface Span {
  from: number;
  to: number;
}

export interface Ledger {
  snapshot: Snapshot;
  span: Span;
  entries: Entry[];
}

export function flavorsOfRun({ charges }: Pick<Run, "charges">): string[] {
  return unique([...charges.keys()].map(({ flavor }) => flavor));
}
