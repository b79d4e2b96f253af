import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { differenceOf, durationsOf } from "../../../provider/simulate/comparison";
import { runOn, simulated } from "../../support/histories";
import { GPU, csvOf, scenario } from "../../support/scenario";
import { folderOf, yamlOf } from "../../support/sources";

const HOUR = 3600;

function split(ofA, ofB) {
  const team = (gpus) => ({ cohortName: "all", groups: [{ one: gpus }], preemption: { reclaimWithinCohort: "Any" } });
  return scenario("split", { teams: { a: team(ofA), b: team(ofB) } }, []).objects;
}

function job(name, team, submitHour, hours, gpus) {
  const times = { submit: submitHour * HOUR, duration: hours * HOUR };
  return { name, namespace: team, queue: team, ...times, pods: gpus, requests: { [GPU]: 1 } };
}

/** `wide` borrows 4 GPUs for an hour, is preempted, waits for two hours, and then runs for three. */
const JOBS = [job("wide", "a", 0, 3, 12), job("own", "b", 1, 2, 8)];

test("a preempted job starts again, and its first run is lost", async () => {
  const { teams, flavors, span } = await simulated(split(8, 8), JOBS);
  const ofA = { jobs: 1, acceleratorHours: 48, borrowedAcceleratorHours: 16, lostAcceleratorHours: 12, preemptions: 1 };
  expect(teams).toMatchObject([
    { team: "a", ...ofA, meanWait: 2 * HOUR, cost: null, flavors: [{ flavor: "one", ...ofA }] },
    { team: "b", acceleratorHours: 16, borrowedAcceleratorHours: 0, lostAcceleratorHours: 0, longestWait: 0 },
  ]);
  expect(span).toEqual({ from: 0, to: 6 * HOUR });
  expect(flavors).toMatchObject([{ quota: 16, hours: 64 }]);
});

test("a priority class has its value from the files, and is refused if they lack it", async () => {
  const high = {
    apiVersion: "kueue.x-k8s.io/v1beta2",
    kind: "WorkloadPriorityClass",
    metadata: { name: "high" },
    value: 9,
  };
  const jobs = [
    job("first", "a", 0, 1, 16),
    job("low", "a", 0.1, 1, 16),
    { ...job("urgent", "a", 0.2, 1, 16), priority: "high" },
  ];
  expect((await simulated([...split(8, 8), high], jobs)).jobs.map(({ start }) => start / HOUR)).toEqual([0, 2, 1]);
  await expect(simulated(split(8, 8), jobs)).rejects.toThrow(/row 4: The value of the priority class "high"/);
});

function compared(old, now, flags, jobs = JOBS) {
  const files = { NEW: yamlOf(now), OLD: yamlOf(old), JOBS: csvOf(jobs) };
  return runOn(files, `simulate NEW --jobs JOBS --against OLD ${flags}`.trim());
}

test("a comparison gives ranges, and jobs stays the replay as recorded", async () => {
  const { against, jobs } = JSON.parse((await compared(split(8, 8), split(12, 4), "--json")).stdout);
  const waitOf = (team) => against.differences.find((one) => one.team === team && one.figure === "meanWait");

  expect(jobs.map(({ start }) => start / HOUR)).toEqual([0, 3]);
  expect(against.jobs.map(({ start }) => start / HOUR)).toEqual([3, 1]);
  expect(waitOf("a")).toMatchObject({ verdict: "lower", new: { least: 0, most: 0 } });
  expect(waitOf("a").old.least).toBeLessThan(2 * HOUR);
  expect(waitOf("a").old.most).toBeGreaterThan(2 * HOUR);
  expect(waitOf("b").verdict).toBe("higher");
});

test("two setups that do the same cannot be told apart, and neither is called safe", async () => {
  const { stdout } = await compared(split(8, 8), split(8, 8), "");
  expect(stdout).toMatch(/^Old and new cannot be told apart/);
  expect(stdout.replace(/\s+/g, " ")).toContain("does not make a change safe");
});

test("a difference counts only if every draw has it", () => {
  expect(differenceOf([10, 500], [11, 501]).verdict).toBe("higher");
  expect(differenceOf([10, 500], [9, 900]).verdict).toBe("unclear");
  expect(differenceOf([10, 500], [10, 400]).verdict).toBe("unclear");
  expect(differenceOf([10, 500], [10, null]).verdict).toBe("unknown");
});

test("a draw moves each duration by at most 5%, and is the same each time", () => {
  const history = { jobs: Array(500).fill({ duration: 100 }) };
  const drawn = durationsOf(history, 1);
  expect([Math.min(...drawn), Math.max(...drawn)].map(Math.round)).toEqual([95, 105]);
  expect(durationsOf(history, 1)).toEqual(drawn);
  expect(durationsOf(history, 2)).not.toEqual(drawn);
});

test("the page has old beside new, loads nothing, and keeps names as text", async () => {
  const page = join(folderOf({}), "page.html");
  const odd = job("<b>", '<script src="//x">&', 0, 1, 1);
  expect((await compared(split(8, 8), split(12, 4), `--html ${page}`, [...JOBS, odd])).code).toBe(0);

  const text = readFileSync(page, "utf8");
  expect(text).toMatch(/<h2>a<\/h2>[^]*?Old<\/b> Guaranteed 8\.[^]*?New<\/b> Guaranteed 12\./);
  expect(text).toContain("<h2>&#60;script src=&#34;//x&#34;&#62;&#38;</h2>");
  expect(text).not.toMatch(/<script|<link|<img|url\(|NaN|undefined/);
});

test.each([
  ["--html JOBS", /would write over JOBS/],
  ["--html /no/such/folder/a.html", /cannot be written/],
  ["--start-delay soon", /--start-delay takes a duration/],
])("%s is refused", async (flags, message) => {
  expect(await compared(split(8, 8), split(8, 8), flags)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("a quota that a program computes is refused, and not taken for none", async () => {
  const properties = { name: "a", namespace: "a", limits: { [GPU]: "${gpus}" } };
  const program = { name: "p", runtime: "yaml", resources: { a: { type: "workpool:index:WorkPool", properties } } };
  await expect(simulated([program], JOBS)).rejects.toThrow(/needs a value of \S+ that is secret or not yet known/);
});
