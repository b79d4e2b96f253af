/** Each expected figure is worked out by hand. A node has 8 GPUs and costs $36 an hour, which is a cent a second. */
import { expect, test } from "vitest";
import { runOn, simulated } from "../../support/histories";
import { KWOK } from "../../support/pools";
import { GPU, csvOf } from "../../support/scenario";
import { yamlOf } from "../../support/sources";

const type = (name, gpus, hourlyPrice) => ({
  name,
  capacity: { cpu: "64", memory: "512Gi", [GPU]: gpus },
  hourlyPrice,
});

function pool(rest = {}) {
  const instanceTypes = [type("large", "8", 36)];
  return { name: "ml", namespace: "a", nodeClass: KWOK, instanceTypes, limits: { [GPU]: "24" }, ...rest };
}

function job(name, submit, duration, gpus = 8, rest = {}) {
  return { name, namespace: "a", queue: "ml", submit, duration, pods: 1, requests: { [GPU]: gpus }, ...rest };
}

const replay = (inputs, jobs) => simulated([pool(inputs)], jobs, "--start-delay 100s");
const endsIn = ({ jobs }) => jobs.map(({ end }) => end);
const after = (consolidateAfter, rest) => ({ disruption: { consolidateAfter, ...rest } });

test("a job holds quota while its node starts, and the node costs money until it goes", async () => {
  const { jobs, teams, nodePools } = await replay(after("5m"), [job("one", 0, 800, 4)]);
  expect(jobs).toMatchObject([{ start: 0, end: 900 }]);
  expect(teams).toMatchObject([{ acceleratorHours: 1, meanWait: 0, meanNodeWait: 100, cost: 4.5 }]);
  expect(nodePools).toMatchObject([{ mostNodes: 1, cost: (900 + 300 + 25) / 100 }]);
});

test("a node serves the next job until it has been empty for consolidateAfter", async () => {
  const jobs = [job("first", 0, 100), job("soon", 490, 10), job("late", 900, 10)];
  expect(endsIn(await replay(after("5m"), jobs))).toEqual([200, 500, 1010]);
  expect(endsIn(await replay(after("Never"), jobs))).toEqual([200, 500, 910]);
});

test("empty nodes go a round at a time, as many as the budget allows", async () => {
  const jobs = [job("wide", 0, 100, 8, { pods: 3 })];
  const costUnder = async (budgets) => (await replay(after("30s", { budgets }), jobs)).nodePools[0].cost;
  expect(await costUnder([{ nodes: "10%" }])).toBe((255 + 280 + 305) / 100);
  expect(await costUnder([{ nodes: "3" }])).toBe((3 * 255) / 100);
});

test("a freeze keeps an empty node until it is over", async () => {
  const budgets = [{ nodes: "0", schedule: "0 9 * * *", duration: "8h" }, { nodes: "10%" }];
  const { jobs, nodePools } = await replay(after("30s", { budgets }), [job("one", "2027-03-01T10:00:00Z", 100)]);
  expect(jobs).toMatchObject([{ start: "2027-03-01T10:00:00Z", end: "2027-03-01T10:03:20Z" }]);
  expect(nodePools[0].cost).toBe((7 * 3600 + 25) / 100);
});

test("static nodes are there at once, and cost money while idle", async () => {
  const { jobs, nodePools } = await replay({ limits: undefined, quotaFrom: "nodes", replicas: 2 }, [
    job("one", 0, 100),
    job("two", 900, 100),
  ]);
  expect(jobs.map(({ end }) => end)).toEqual([100, 1000]);
  expect(nodePools).toMatchObject([{ mostNodes: 2, cost: 20, emptyHours: 0.5 }]);
});

test("small pods are spread, so a large one waits for a node although it has quota", async () => {
  const jobs = [job("small", 0, 100, 1), job("other", 0, 200, 1), job("large", 10, 10)];
  const answer = await replay({ limits: undefined, quotaFrom: "nodes", replicas: 2 }, jobs);
  expect(answer.jobs[2]).toMatchObject({ start: 10, end: 110 });
});

test("an empty node of the wrong type takes up the limit until it goes", async () => {
  const instanceTypes = [type("small", "4", 18), type("large", "8", 36)];
  const inputs = { instanceTypes, limits: { [GPU]: "8" }, ...after("5m") };
  const answer = await replay(inputs, [job("small", 0, 100, 4), job("large", 250, 10)]);
  expect(answer.jobs[1]).toMatchObject({ start: 250, end: 200 + 325 + 100 + 10 });

  const stuck = await replay({ ...inputs, ...after("Never") }, [job("small", 0, 100, 4), job("large", 250, 10)]);
  expect(stuck.neverRun).toEqual([{ jobs: ["a/large"], reason: expect.stringContaining("at their limits") }]);
});

test("a pod that no node holds is named, and has no wait", async () => {
  const { neverRun, teams, jobs } = await replay({}, [job("huge", 0, 100, 16)]);
  expect(neverRun).toEqual([{ jobs: ["a/huge"], reason: expect.stringMatching(/gets quota and no nodes.*16/) }]);
  expect(teams).toMatchObject([{ jobs: 0, notRun: 1, meanWait: null, cost: 0 }]);
  expect(jobs[0].end).toBe(null);
});

test("a duration that includes the start of its nodes does not get it twice", async () => {
  const jobs = [job("cold", 0, 300, 8, { includesStartup: true }), job("warm", 310, 300, 8, { includesStartup: true })];
  expect(endsIn(await replay(after("5m"), jobs))).toEqual([300, 610]);
});

test("a reservation is paid for the whole span, used or not", async () => {
  const inputs = {
    name: "ml",
    namespace: "a",
    nodeClass: { ec2: { role: "nodes", amiSelectorTerms: [{ alias: "al2023@v20260101" }] } },
    flavors: [
      {
        name: "h100",
        requirements: [{ key: "node.kubernetes.io/instance-type", values: ["p5.48xlarge"] }],
        reservation: { id: "cr-0123456789abcdef0", nodes: 4, hourlyPrice: 30 },
      },
    ],
  };
  Object.assign(inputs.nodeClass.ec2, {
    subnetSelectorTerms: [{ id: "subnet-1" }],
    securityGroupSelectorTerms: [{ id: "sg-1" }],
  });
  const { teams, flavors, nodePools } = await simulated([inputs], [job("one", 0, 3600)], "--start-delay 0");
  expect(teams[0].cost).toBe(30);
  expect(flavors).toMatchObject([{ resource: GPU, quota: 32, inUse: 8, reservationCost: 120 }]);
  expect(nodePools[0].cost).toBe(120);

  delete inputs.flavors[0].reservation.hourlyPrice;
  const unpriced = await simulated([inputs], [job("one", 0, 3600)]);
  expect(unpriced.nodePools[0].cost).toBe(null);
  expect(unpriced.notes.join()).toContain("has no hourlyPrice");
});

test("a job tolerates the taint of its device, unless the history tells its tolerations", async () => {
  const inputs = { flavors: [{ name: "gpu", optInTaints: [{ key: GPU, effect: "NoSchedule" }] }] };
  expect((await replay(inputs, [job("one", 0, 10)])).neverRun).toEqual([]);

  const told = [job("one", 0, 10, 8, { tolerations: "" }), job("two", 0, 10, 8, { tolerations: `${GPU}:NoSchedule` })];
  expect((await replay(inputs, told)).neverRun).toMatchObject([{ jobs: ["a/one"] }]);
});

test("like jobs of one second share a new node", async () => {
  const instanceTypes = [type("small", "1", 5), type("large", "8", 36)];
  const sweep = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => job(`run-${number}`, 0, 100, 1));
  const answer = await replay({ instanceTypes, limits: { [GPU]: "8", nodes: "2" } }, sweep);
  expect(endsIn(answer)).toEqual(Array(8).fill(200));
  expect(answer.nodePools[0].mostNodes).toBe(1);
});

test("nodes that never go are not cheaper than those that go late", async () => {
  const files = { NEW: yamlOf([pool(after("Never"))]), OLD: yamlOf([pool(after("24h"))]) };
  const jobs = csvOf([job("one", 0, 100), job("two", 48 * 3600, 100)]);
  const { stdout } = await runOn({ ...files, JOBS: jobs }, "simulate NEW --jobs JOBS --against OLD --json");
  expect(JSON.parse(stdout).against.differences.at(-1)).toMatchObject({ figure: "nodeCost", verdict: "higher" });
});

test("a type with no price leaves the cost unknown, and is named", async () => {
  const { teams, nodePools, notes } = await replay({ instanceTypes: [type("large", "8")] }, [job("one", 0, 100)]);
  expect([teams[0].cost, nodePools[0].cost]).toEqual([null, null]);
  expect(notes.join()).toContain("large ran with no price");
});
