import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { goModule, goSource } from "../../tools/testbed/go";
import { ORACLE_RELEASE as release, askKueue } from "../support/kueue-oracle";
import { readLines } from "../support/pools";
import { GPU, scenario } from "../support/scenario";
import { randomScenarios } from "../support/scenarios";
import { WRITTEN_SCENARIOS } from "../support/written-scenarios";

const HISTORIES = readLines("tests/cases/histories.jsonl");
const MODULES = { "0.17.0": "older-kueue", "0.19.2": "kueue" };

function job(name, team, submit, size, priority = 0) {
  return { name, namespace: team, queue: team, submit, duration: 1000, priority, ...size };
}

const gpus = (pods) => ({ pods, requests: { [GPU]: "1" } });

test("the written scenarios are among those that were played on a real Kueue", () => {
  expect(HISTORIES.slice(0, WRITTEN_SCENARIOS.length)).toMatchObject(WRITTEN_SCENARIOS);
});

describe(`the oracle of Kueue ${release}`, () => {
  test("declares the private methods that it links as Kueue does", () => {
    const kueue = goSource(goModule(MODULES[release]), "sigs.k8s.io/kueue");
    const theirs = readFileSync(join(kueue, "pkg/scheduler/scheduler.go"), "utf8");
    const ours = readFileSync(join(goModule("kueue"), "oracle/manager.go"), "utf8");

    const linked = [...ours.matchAll(/^\/\/go:linkname .*\nfunc (\w+)\(s \*scheduler\.Scheduler, (.*)$/gm)];
    expect(linked).toHaveLength(2);
    for (const [, name, rest] of linked) expect(theirs).toContain(`func (s *Scheduler) ${name}(${rest} {`);
  });

  test("gives the outcomes that were observed on a real Kueue", async () => {
    const settled = HISTORIES.filter(({ observed }) => observed);
    const expected = settled.map(({ name, observed }) => ({ name, observed, unsettled: false, panicked: false }));

    expect(await askKueue(release, settled)).toMatchObject(expected);
  });

  test("does not settle where a real Kueue preempted for ever", async () => {
    const endless = HISTORIES.filter(({ observed }) => !observed);
    const answers = await askKueue(release, endless);

    expect(answers.map(({ unsettled }) => unsettled)).toEqual([true, true, true]);
  });

  test("tells the flavor of each resource, and how many pods of each pod set were admitted", async () => {
    const groups = [{ one: 2, two: 4 }, { near: { memory: { nominalQuota: 8 } } }];
    const podSets = [
      { pods: 2, requests: { [GPU]: "1", memory: "1" } },
      { ...gpus(6), minCount: 1 },
    ];
    const sized = scenario("sized", { teams: { a: { groups } } }, [job("wide", "a", 0, { podSets })]);
    const [{ observed }] = await askKueue(release, [sized]);

    const flavors = { [GPU]: "one", memory: "near" };
    expect(observed.wide).toEqual({
      start: 0,
      flavor: "near",
      flavors,
      podSets: [
        { pods: 2, flavors },
        { pods: 4, flavors: { [GPU]: "two" } },
      ],
      preemptions: 0,
    });
  });

  test("shares fairly by Kueue's default strategies, unless the scenario names others", async () => {
    const member = { cohortName: "all", groups: [{ one: 0 }], preemption: { reclaimWithinCohort: "Any" } };
    const setup = { teams: { a: member, b: member }, cohorts: { all: { groups: [{ one: 4 }] } } };
    const shared = scenario("shared", setup, [job("whole", "a", 0, gpus(4)), job("half", "b", 10, gpus(2))]);
    const cautious = { ...shared, preemptionStrategies: ["LessThanOrEqualToFinalShare"] };
    const answers = await askKueue(release, [shared, cautious], { fair: true });

    expect(answers.map(({ observed }) => observed.half.start)).toEqual([10, 1000]);
  });

  test("goes on after a scenario in which the scheduler panics, as only 0.17.0 does", async () => {
    const teams = { a: { groups: [{ one: 4 }], preemption: { withinClusterQueue: "LowerPriority" } } };
    const jobs = [job("low", "a", 0, gpus(1)), job("high", "a", 1, gpus(3), 20), job("middle", "a", 2, gpus(4), 10)];
    const answers = await askKueue(release, [scenario("alone", { teams }, jobs), HISTORIES[0]], { fair: true });

    expect(answers.map(({ panicked }) => panicked)).toEqual([release === "0.17.0", false]);
  });

  test("lists the distinct outcomes where timing decides", async () => {
    const lateRetry = HISTORIES.find(({ name }) => name === "late-retry-pool-66");
    const [sure, open] = await askKueue(release, [HISTORIES[0], lateRetry], { vary: 12 });

    expect(sure.observations).toEqual([sure.observed]);
    expect(open.outcomes).toBeGreaterThan(1);
    expect(new Set(open.observations.map((one) => JSON.stringify(one))).size).toBe(open.outcomes);
  });

  test.each(["pools", "random", "wide"] as const)("starts and preempts jobs in %s scenarios", async (kind) => {
    const answers = await askKueue(release, randomScenarios(kind, 1, 20));
    const outcomes = answers.flatMap(({ observed }) => Object.values(observed));

    expect(outcomes.filter(({ start }) => start !== null).length).toBeGreaterThan(outcomes.length / 2);
    expect(outcomes.some(({ preemptions }) => preemptions > 0)).toBe(true);
  });
});
