/** Kueue's own scheduler, run in virtual time. Its source is in tools/go/kueue/oracle. */
import { join } from "node:path";
import { KUEUE_VERSION, type TestedRelease } from "../../tools/testbed/kueue";
import { goProgram } from "../../tools/testbed/programs";
import { mustExec } from "./process";
import type { Scenario } from "./scenario";

/** The release that the tests ask. `npm run soak -- oracle` runs them again on the older one. */
export const ORACLE_RELEASE = (process.env.WORKPOOL_ORACLE_RELEASE ?? KUEUE_VERSION) as TestedRelease;

/** A job's last admission, all null if it had none, and how often the job was preempted. */
export interface Outcome {
  start: number | null;
  /** The flavor of the resource whose name sorts first. */
  flavor: string | null;
  /** The flavor of each resource. Where pod sets differ, the first one's. */
  flavors: Record<string, string> | null;
  /** Only for a job that lists its pod sets. */
  podSets?: { pods: number; flavors: Record<string, string> }[];
  preemptions: number;
}

export interface Answer {
  name: string;
  /** Each job's outcome under the timing of a real cluster. */
  observed: Record<string, Outcome>;
  cycles: number;
  /** Two arrivals or ends shared a second, so their order was a choice. */
  sameTime: boolean;
  /** Preemption did not end. */
  unsettled: boolean;
  /** The scheduler panicked, under one of the timings at least. */
  panicked: boolean;
  /** How many distinct outcomes the timings had. With `vary`, `observations` lists them, starting with `observed`. */
  outcomes: number;
  observations?: Record<string, Outcome>[];
}

/** One answer for each scenario. `fair` turns fair sharing on, and `vary` is a number of random timings to try as well. */
export async function askKueue(
  release: TestedRelease,
  scenarios: Scenario[],
  { fair = false, vary = 0 } = {},
): Promise<Answer[]> {
  const name = `kueue-oracle-${release}` as const;
  const program = join(await goProgram(name), name);
  const input = scenarios.map((scenario) => `${JSON.stringify(scenario)}\n`).join("");

  const { stdout } = await mustExec(program, [`-fair=${fair}`, `-vary=${vary}`], { input });
  const lines = stdout.split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}
