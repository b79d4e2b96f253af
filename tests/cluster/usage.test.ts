/** `usage` on Jobs that the real Kueue has admitted, preempted and seen end, and `simulate` on their history. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { apply } from "../support/applied";
import { simulated } from "../support/histories";
import { QUEUE_LABEL } from "../support/jobs";
import { condition } from "../support/kube";
import { KWOK, workpool } from "../support/pools";
import { until } from "../support/process";
import { READER, rolesOn } from "../support/reader";
import { fateOf, kube, namespace, submit, workloadOf } from "../support/workloads";

const TEAMS = ["usage-a", "usage-b"];
const POOL = {
  name: "usage",
  nodeClass: KWOK,
  limits: { cpu: "32" },
  quota: { cpu: "4" },
  queue: { sharing: "guaranteed" },
  teams: TEAMS.map((name) => ({ name })),
};

const secondsOf = (time) => Date.parse(time) / 1000;

async function trueSince(job, type) {
  const found = condition(await workloadOf(job), type);
  return found?.status === "True" && secondsOf(found.lastTransitionTime);
}

/** Kubernetes keeps whole seconds, so each job gets one of its own. */
async function start(team, name, cpu, fate) {
  await sleep(1100);
  const job = await submit(team, name, { [QUEUE_LABEL]: "usage" }, { cpu });
  await expect.poll(() => fateOf(job)).toMatch(fate);
  return job;
}

/** Once its pod has run for so many seconds. */
async function finish(job, seconds) {
  const { name, namespace: team } = job.metadata;
  const readyAt = await until(`the pod of ${name}`, () => trueSince(job, "PodsReady"));
  await sleep(Math.max(1100, (readyAt + seconds) * 1000 - Date.now()));

  const pods = await kube.list("Pod", team, `job-name=${name}`);
  const pod = pods.find(({ metadata }) => !metadata.deletionTimestamp);
  await kube.patch({ apiVersion: "v1", kind: "Pod", ...pod }, { status: { phase: "Succeeded" } }, "/status");
  await until(`the end of ${name}`, () => trueSince(job, "Finished"));
}

test("usage counts what the jobs did, and their history replays to the same order of starts", async () => {
  await Promise.all(TEAMS.map(namespace));
  await apply(kube, POOL);
  const wide = await start("usage-a", "wide", "4", "running");
  const owed = await start("usage-b", "owed", "2", "running");
  const small = await start("usage-a", "small", "2", "running");
  const last = await start("usage-b", "last", "2", "waiting");

  // Each job runs for longer than it took to submit them all, so the time that nodes take cannot change the order.
  const seconds = secondsOf(last.metadata.creationTimestamp) - secondsOf(wide.metadata.creationTimestamp) + 2;
  for (const job of [owed, small, last, wide]) await finish(job, seconds);

  const env = await rolesOn(kube).holderOf({ ...READER, metadata: { name: "usage" } });
  const usage = async (flag) => (await workpool(["usage", "--context", "test", flag], "", { env })).stdout;
  const held = async (job) => (await trueSince(job, "Finished")) - (await trueSince(job, "Admitted"));
  const [ofA, ofB] = JSON.parse(await usage("--json")).teams.filter(({ team }) => TEAMS.includes(team));

  expect(ofA).toMatchObject({ jobs: 2, preemptions: 1 });
  expect(ofA.lostCpuHours).toBeGreaterThan(0);
  expect(ofA.borrowedCpuHours * 3600).toBeCloseTo(2 * (await held(wide)), 1);
  expect(ofB).toMatchObject({ jobs: 2, preemptions: 0, lostCpuHours: 0 });
  expect(ofB.cpuHours * 3600).toBeCloseTo(2 * (await held(owed)) + 2 * (await held(last)), 1);

  const history = (await usage("--csv")).split("\n").filter((row, i) => i === 0 || row.includes(",usage,"));
  const { jobs } = await simulated([POOL], history.join("\n"), "--start-delay 0");
  const replayed = jobs.toSorted((a, b) => secondsOf(a.start) - secondsOf(b.start));
  const real = await Promise.all(
    [wide, owed, small, last].map(async (job) => ({
      ...(await workloadOf(job)).metadata,
      at: await trueSince(job, "Admitted"),
    })),
  );
  expect(replayed.map(({ name }) => name)).toEqual(real.toSorted((a, b) => a.at - b.at).map(({ name }) => name));
  expect(replayed.map(({ preemptions }) => preemptions)).toEqual([0, 0, 0, 1]);
});
