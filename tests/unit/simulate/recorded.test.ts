/** Histories that were played on the real Kueue 0.17. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../tools/project";
import { simulated } from "../../support/histories";
import { readLines } from "../../support/pools";
import { asReplayed, outcomesIn } from "../../support/replay";

const HISTORIES = readLines(join(ROOT, "tests/cases/histories.jsonl"));

test.each(HISTORIES)("$name is replayed exactly", async ({ objects, jobs, observed }) => {
  const answer = await simulated(objects, jobs, "--kueue-version 0.17.0");
  expect(outcomesIn(answer)).toEqual(observed ? asReplayed(observed) : "endless");
});

test("with no release the newest is taken, and named", async () => {
  const [{ objects, jobs, observed }] = HISTORIES;
  const answer = await simulated(objects, jobs);
  expect(outcomesIn(answer)).toEqual(asReplayed(observed));
  expect(answer.kueueVersion).toBe("0.19.2");
  expect(answer.notes.join()).toContain("taken to be 0.19.2");
  expect(answer.neverRun).toEqual([{ jobs: ["a/too-big"], reason: expect.stringMatching(/9 nvidia.com\/gpu.*8/) }]);
});

test("preemption without end holds up no other queue", async () => {
  const { objects, jobs } = HISTORIES.find(({ observed }) => !observed);
  const [first] = HISTORIES;
  const renamed = JSON.parse(JSON.stringify(first).replaceAll('"a"', '"apart"').replaceAll('"one"', '"own"'));

  const { jobs: replayed, endless } = await simulated([...objects, ...renamed.objects], [...jobs, ...renamed.jobs]);
  expect(endless).not.toEqual([]);
  const apart = replayed.filter(({ namespace }) => namespace === "apart");
  expect(outcomesIn({ jobs: apart, endless: [] })).toEqual(asReplayed(renamed.observed));
});
