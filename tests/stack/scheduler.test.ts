/** `npm run soak -- oracle` makes the same comparison on thousands of scenarios. */
import { expect, test } from "vitest";
import { Snapshot } from "../../provider/model/snapshot";
import { loopsIn } from "../../provider/scheduler/cycle/loop";
import { formatQuantity } from "../../provider/units/quantity";
import { asHistories, compareWithOracle, mixedScenarios } from "../support/against-oracle";
import { ORACLE_RELEASE as release, askKueue } from "../support/kueue-oracle";
import { setOf } from "../support/objects";
import { replayAsHistory } from "../support/replay";

const COUNT = 75;

test.each([
  [false, 201],
  [true, 301],
])("admissions and victims are those of Kueue, with fair sharing %s", async (fair, firstSeed) => {
  const { wrong, same, preemptions } = await compareWithOracle(mixedScenarios(firstSeed, COUNT), release, fair);

  expect(wrong.map(({ scenario }) => scenario.name)).toEqual([]);
  expect(same).toBeGreaterThan(COUNT * 0.8);
  expect(preemptions).toBeGreaterThan(COUNT / 3);
});

test.each([
  [false, 501],
  [true, 601],
])("simulate starts and preempts as Kueue does, with fair sharing %s", async (fair, firstSeed) => {
  const histories = asHistories(mixedScenarios(firstSeed, COUNT));
  const { wrong, same, preemptions } = await compareWithOracle(histories, release, fair, replayAsHistory);

  expect(wrong.map(({ scenario }) => scenario.name)).toEqual([]);
  expect(same).toBeGreaterThan(COUNT * 0.8);
  expect(preemptions).toBeGreaterThan(COUNT / 3);
});

/** Each loop that the rule `endless-preemption` finds among the queues of a scenario with one flavor, as a scenario of its own. */
function loopsOf({ name, objects }) {
  const snapshot = new Snapshot(setOf(objects));
  if (snapshot.flavors.length > 1) return [];

  const cohorts = new Set(snapshot.clusterQueues.flatMap(({ ancestors }) => ancestors));
  return [...cohorts].flatMap(loopsIn).map(({ of: { resource }, victim, preemptor }) => {
    const lowPriority = Math.min(0, preemptor.queue.maxPriorityThreshold);
    const jobs = [victim, preemptor].map(({ queue, amount }, i) => ({
      ...{ name: `job-${i}`, namespace: queue.name, queue: queue.name, submit: 10 + 10 * i, duration: 1000 },
      ...{ priority: lowPriority + i, pods: 1, requests: { [resource]: formatQuantity(amount, resource) } },
    }));
    return { name, objects, jobs };
  });
}

test("each loop that check warns of is endless on Kueue", async () => {
  const loops = mixedScenarios(1, 600).flatMap(loopsOf).slice(0, 12);
  const answers = await askKueue(release, loops);

  expect(loops).toHaveLength(12);
  expect(answers.filter(({ unsettled }) => !unsettled).map(({ name }) => name)).toEqual([]);
});
