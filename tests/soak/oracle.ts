/** Holds workpool's scheduler to Kueue's own, in virtual time, over thousands of random setups. */
import { asHistories, compareWithOracle, mixedScenarios } from "../support/against-oracle";
import { Dice } from "../support/dice";
import { replayAsHistory } from "../support/replay";

const SETUPS = 5000;
const SETUPS_A_BATCH = 250;

/** Gives the names of the setups that are wrong. */
async function compareAll(first: number, release: string, fair: boolean): Promise<string[]> {
  const batches = [];
  for (let done = 0; done < SETUPS; done += SETUPS_A_BATCH) {
    const scenarios = mixedScenarios(first + done, SETUPS_A_BATCH);

    // Every other batch goes through the replay of `workpool simulate`.
    if (batches.length % 2 === 0) batches.push(await compareWithOracle(scenarios, release, fair));
    else batches.push(await compareWithOracle(asHistories(scenarios), release, fair, replayAsHistory));
  }

  const total = (field: string) => batches.reduce((sum, batch) => sum + batch[field], 0);
  const wrong = batches.flatMap((batch) => batch.wrong).map(({ scenario }) => scenario.name);
  const kueue = fair ? `${release} with fair sharing` : release;
  console.log(
    `${kueue}: ${total("same")} are the same, ${total("chance")} differ where chance decides, and ${wrong.length} are wrong.`,
    `Kueue preempts in ${total("preemptions")}, and panics on ${total("panicked")}.`,
  );
  return wrong.map((name) => `${name} is wrong on ${kueue}.`);
}

/** Throws if our admissions or victims are not the oracle's, where that has one outcome. */
export async function soakOracle(seed: string) {
  const first = new Dice(seed).int(1, 1_000_000_000);
  console.log(`Seed ${seed}: ${SETUPS} setups, numbered from ${first}.`);

  const faults: string[] = [];
  for (const release of ["0.17.0", "0.19.2"]) {
    for (const fair of [false, true]) faults.push(...(await compareAll(first, release, fair)));
  }
  if (faults.length > 0) throw new Error(faults.join("\n"));
}
