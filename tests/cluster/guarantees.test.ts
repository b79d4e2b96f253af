/** On the real Kueue and Karpenter, a team gets its whole nodes back from those who have borrowed the whole pool. */
import fc from "fast-check";
import { afterAll, beforeAll, test } from "vitest";
import { apply } from "../support/applied";
import { karpenterWith, startClusterWith, startKueue } from "../support/controllers";
import { GPU, QUEUE_LABEL, job } from "../support/jobs";
import { KWOK } from "../support/pools";
import { workloadsOn } from "../support/workloads";

const POOLS = Number(process.env.WORKPOOL_GUARANTEE_POOLS ?? 5);
const SEED = Number(process.env.WORKPOOL_SEED ?? 26);

/** kwok takes 100m and 10Mi off every type. */
const TYPE = {
  name: "accelerated",
  labels: {},
  capacity: { cpu: "32", memory: "128Gi", pods: "30", [GPU]: "8" },
  allocatable: { cpu: "31900m", memory: "131062Mi" },
};
/** All that the default `nodeOverhead` leaves of a node. */
const WHOLE = { cpu: "31400m", memory: "130038Mi", [GPU]: "8" };

/** The ways to write a guarantee of `own` of `all` nodes. */
const FORMS = {
  nodes: (own) => ({ nodes: { default: own } }),
  share: (own, all) => ({ share: Math.ceil((own * 100) / all) }),
  flavorShares: (own, all) => ({ flavorShares: { default: Math.ceil((own * 100) / all) } }),
  quota: (own) => ({ quota: { default: { [GPU]: own * 8 } } }),
  quotaBesideShare: (own) => ({ share: 1, quota: { default: { [GPU]: own * 8 } } }),
  equalPart: () => ({}),
};

const team = fc.record({ form: fc.constantFrom(...Object.keys(FORMS)), own: fc.integer({ min: 1, max: 3 }) });
const drawn = fc.record({
  teams: fc.array(team, { minLength: 2, maxLength: 3 }),
  spare: fc.integer({ min: 0, max: 1 }),
  isStatic: fc.boolean(),
});

/** Percentages that are rounded up may come to more than 100, which is an error. */
const fits = ({ teams, spare }) => spare > 0 || teams.some(({ form }) => !/^(share|flavor)/.test(form));
const SAMPLES = fc.sample(drawn.filter(fits), { seed: SEED, numRuns: POOLS, unbiased: true });

let cluster, kube, on;
beforeAll(async () => {
  cluster = await startClusterWith(karpenterWith([TYPE]), startKueue);
  kube = cluster.kube;
  on = workloadsOn(kube);
});
afterAll(() => cluster?.stop());

async function poolOf(name, written, size) {
  const teams = written.map((one, i) => ({ name: `${name}-${i}`, ...one }));
  for (const one of teams) await on.namespace(one.name);
  const { outputs, warnings } = await apply(kube, {
    name,
    nodeClass: KWOK,
    instanceTypes: [TYPE],
    requirements: [{ key: "node.kubernetes.io/instance-type", values: [TYPE.name] }],
    quotaFrom: "nodes",
    queue: { sharing: "guaranteed" },
    teams,
    ...size,
  });
  return { teams: Object.values(outputs.teams), isHollow: warnings.join().includes("guarantee-hollow") };
}

function submit({ namespace, localQueue }, count) {
  const metadata = { name: undefined, generateName: "job-", namespace, labels: { [QUEUE_LABEL]: localQueue } };
  return kube.create(job(WHOLE, { count, metadata, terminationGracePeriodSeconds: 0 }));
}

const nodesUnder = async (jobs) => (await Promise.all(jobs.map(on.nodesOf))).flat().length;

async function borrowAll(team, all, expect) {
  const jobs = await Promise.all(Array.from({ length: all }, () => submit(team, 1)));
  await expect.poll(() => nodesUnder(jobs)).toBe(all);
}

async function endJobs(teams, expect) {
  for (const { namespace } of teams) await kube.kubectl(["delete", "jobs", "--all", "--namespace", namespace]);
  const left = async (kind) => (await Promise.all(teams.map(({ namespace }) => kube.list(kind, namespace)))).flat();
  await expect.poll(async () => [...(await left("Pod")), ...(await left("Workload"))]).toEqual([]);
}

test.concurrent.for(SAMPLES.map((sample, i) => ({ ...sample, name: `drawn-${i}` })))(
  "$name: each team's job as large as its guarantee starts",
  async ({ name, teams: wanted, spare, isStatic }, { expect }) => {
    const all = wanted.reduce((sum, { own }) => sum + own, spare);
    const size = isStatic ? { replicas: all } : { limits: { nodes: `${all}` } };
    const written = wanted.map(({ form, own }) => FORMS[form](own, all));
    const { teams, isHollow } = await poolOf(name, written, size);
    expect(isHollow).toBe(false);

    for (const [i, owner] of teams.entries()) {
      const guaranteed = Math.floor(owner.guarantees.default[GPU] / 8);
      if (wanted[i].form !== "equalPart") expect(guaranteed).toBe(wanted[i].own);
      if (guaranteed === 0) continue;

      await borrowAll(teams[(i + 1) % teams.length], all, expect);
      const own = await submit(owner, guaranteed);
      await expect.poll(() => nodesUnder([own]), { message: JSON.stringify(written) }).toBe(guaranteed);
      await endJobs(teams, expect);
    }
  },
);

test.concurrent("a guarantee that the pool calls hollow does not hold", async ({ expect }) => {
  const short = { quota: { default: { [GPU]: "16", cpu: "32" } } };
  const { teams, isHollow } = await poolOf("hollow", [short, { nodes: { default: 1 } }], { limits: { nodes: "3" } });
  expect(isHollow).toBe(true);

  await borrowAll(teams[1], 3, expect);
  const own = await submit(teams[0], 2);
  await expect.poll(() => on.fateOf(own)).toMatch(/^waiting: (?!.*preemption).*insufficient unused quota for cpu/);
});
