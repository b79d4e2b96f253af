import { expect, test } from "vitest";
import { runOn, simulated } from "../../support/histories";
import { GPU, scenario } from "../../support/scenario";

const HOUR = 3600;
const at = (hour) => new Date(Date.UTC(2027, 2, 1, hour)).toISOString().replace(".000", "");

const team = { cohortName: "all", groups: [{ one: 8 }], preemption: { reclaimWithinCohort: "Any" } };
const QUEUES = scenario("two", { teams: { a: team, b: team } }, []).objects;

/** `times` has the hour at which each condition became true. */
function workload(name, namespace, gpus, submit, times, status = {}) {
  const container = { name: "main", resources: { requests: { [GPU]: "1" }, limits: { [GPU]: "1" } } };
  const assignment = { name: "main", count: gpus, flavors: { [GPU]: "one" }, resourceUsage: { [GPU]: `${gpus}` } };
  return {
    apiVersion: "kueue.x-k8s.io/v1beta2",
    kind: "Workload",
    metadata: { name, namespace, uid: `${name}-${submit}`, creationTimestamp: at(submit) },
    spec: {
      queueName: namespace,
      podSets: [{ name: "main", count: gpus, template: { spec: { containers: [container] } } }],
    },
    status: {
      admission: "Admitted" in times ? { clusterQueue: namespace, podSetAssignments: [assignment] } : undefined,
      conditions: Object.entries(times).map(([type, hour]) => ({ type, status: "True", lastTransitionTime: at(hour) })),
      ...status,
    },
  };
}

const PREEMPTED = {
  schedulingStats: {
    evictions: [
      { reason: "Preempted", count: 1 },
      { reason: "PodsReadyTimeout", count: 4 },
    ],
  },
  accumulatedPastExecutionTimeSeconds: HOUR,
};
const WIDE = workload(
  "wide",
  "a",
  12,
  0,
  { Admitted: 3, Finished: 6 },
  { ...PREEMPTED, reclaimablePods: [{ name: "main", count: 11 }] },
);
const OWN = workload("own", "b", 8, 1, { Admitted: 1, PodsReady: 2, Finished: 3 });

function usage(lists, flags = "") {
  const files = Object.fromEntries(
    lists.map((items, i) => [`${i}.json`, JSON.stringify({ apiVersion: "v1", kind: "List", items })]),
  );
  return runOn(files, `usage --live ${Object.keys(files).join(" ")} ${flags}`.trim());
}

const figuresOf = async (...lists) => JSON.parse((await usage(lists, "--json")).stdout);

test("hours, borrowing, waits and lost work come from the Workloads", async () => {
  const { span, teams } = await figuresOf([...QUEUES, WIDE, OWN]);
  expect(span).toEqual({ from: at(0), to: at(6) });
  expect(teams).toMatchObject([
    {
      team: "a",
      acceleratorHours: 48,
      borrowedAcceleratorHours: 12,
      lostAcceleratorHours: 12,
      preemptions: 1,
      meanWait: 2 * HOUR,
    },
    { team: "b", acceleratorHours: 16, borrowedAcceleratorHours: 0, meanWait: 0, meanNodeWait: HOUR },
  ]);
});

test("an evicted job that waits again has lost its hours, on the flavor that an earlier file or its queue tells", async () => {
  const inBeta1 = { schedulingStats: PREEMPTED.schedulingStats, accumulatedPastExexcutionTimeSeconds: HOUR };
  const evicted = workload("wide", "a", 12, 0, { Evicted: 1 }, inBeta1);
  const lostOn = (flavor) => [{ jobs: 0, notRun: 1, lostAcceleratorHours: 12, flavors: [{ flavor }] }];

  expect((await figuresOf([evicted])).teams).toMatchObject(lostOn("(not recorded)"));
  expect((await figuresOf([...QUEUES, evicted])).teams).toMatchObject(lostOn("one"));
  expect((await figuresOf([evicted], [workload("wide", "a", 12, 0, { Admitted: 0 })])).teams).toMatchObject(
    lostOn("one"),
  );
});

test("a job holds quota while its admission checks run", async () => {
  const checked = workload("checked", "a", 8, 0, { QuotaReserved: 1, Admitted: 3, Finished: 5 });
  expect((await figuresOf([...QUEUES, checked])).teams).toMatchObject([{ acceleratorHours: 32, meanWait: HOUR }]);
});

test("files merge in any order, and a job that was deleted counts until it was last seen", async () => {
  const running = workload("own", "b", 8, 1, { Admitted: 1, PodsReady: 2 });
  const early = [...QUEUES, running, workload("gone", "b", 1, 0, { Admitted: 0 })];
  const late = [WIDE, OWN];
  const latest = [workload("own", "b", 2, 7, { Admitted: 7, Finished: 8 })];

  const merged = await figuresOf(early, late, latest);
  expect(merged.teams[1]).toMatchObject({ jobs: 3, acceleratorHours: 16 + 2 + 2 });
  expect(await figuresOf(latest, late, early, late)).toEqual(merged);

  const appended = [latest, early, late].map((items) => JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  const { stdout } = await runOn({ ALL: appended.join("\n") }, "usage --live ALL --json");
  expect(JSON.parse(stdout)).toEqual(merged);
});

test("with no queues in the file, what was borrowed is not known", async () => {
  const { teams, notes } = await figuresOf([WIDE]);
  expect(teams).toMatchObject([{ acceleratorHours: 48, borrowedAcceleratorHours: null, cost: null }]);
  expect(notes.join(" ")).toMatch(/ttlSecondsAfterFinished.*upper bound.*No ClusterQueue was read/);
});

test("the history leaves out the start of nodes where that is known, and replays", async () => {
  const { stdout, stderr } = await usage([[...QUEUES, WIDE, OWN, workload("waits", "a", 99, 2, {})]], "--csv");
  expect(stdout.trimEnd().split("\n").slice(1)).toEqual([
    `wide,a,a,${at(0)},10800,0,true,main,12,,,,,,1`,
    `own,b,b,${at(1)},3600,0,false,main,8,,,,,,1`,
  ]);
  expect(stderr).toContain("leaves out 1 job with no admission");
  expect((await simulated(QUEUES, stdout)).jobs).toMatchObject([{ start: at(2), preemptions: 1 }, { start: at(1) }]);
});

test("a file with no Workload is refused", async () => {
  expect(await usage([QUEUES])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^0.json: there is no Workload/),
  });
});
