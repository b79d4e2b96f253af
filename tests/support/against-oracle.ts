/** Holds workpool's scheduler to Kueue's own. */
import { isDeepStrictEqual } from "node:util";
import { askKueue } from "./kueue-oracle";
import { asReplayed, replay } from "./replay";
import { randomScenarios } from "./scenarios";

/** How many random timings show that the oracle has several outcomes, where ours is not its first. */
const TIMINGS = 60;

/** So many scenarios from the seed `first` on: a fifth with a pool's defaults, and the rest with any policies. */
export function mixedScenarios(first: number, count: number) {
  return [
    ...randomScenarios("pools", first, count / 5),
    ...randomScenarios("random", first, (count * 2) / 5),
    ...randomScenarios("wide", first, (count * 2) / 5),
  ];
}

function agrees(ours, { unsettled, observed }) {
  return isDeepStrictEqual(ours, unsettled ? "endless" : asReplayed(observed));
}

/** A history cannot say that a job takes fewer pods. */
export function asHistories(scenarios) {
  return JSON.parse(JSON.stringify(scenarios, (key, value) => (key === "minCount" ? undefined : value)));
}

/**
 * Sorts scenarios by how our admissions and victims stand to the oracle's: the `same`, different where `chance` gives
 * the oracle several outcomes, or `wrong`. Kueue `panicked` on the rest.
 */
export async function compareWithOracle(scenarios, release, fair: boolean, play = replay) {
  const answers = await askKueue(release, scenarios, { fair });
  const all = scenarios.map((scenario, i) => ({
    scenario,
    answer: answers[i],
    ours: play(scenario, { release, fair }),
  }));
  const answered = all.filter(({ answer }) => !answer.panicked);
  const differing = answered.filter(({ ours, answer }) => !agrees(ours, answer));

  const again = differing.map(({ scenario }) => scenario);
  const varied = await askKueue(release, again, { fair, vary: TIMINGS });
  const wrong = differing.filter((_, i) => varied[i].outcomes === 1);
  return {
    same: answered.length - differing.length,
    chance: differing.length - wrong.length,
    panicked: all.length - answered.length,
    preemptions: answered.filter(({ answer }) => Object.values(answer.observed).some((job) => job.preemptions)).length,
    wrong,
  };
}
