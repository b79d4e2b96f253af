/** What a team is guaranteed by `nodes`, and by a `quota` of accelerators. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Held } from "../../../../provider/core/held";
import { amount } from "../../../../provider/units/quantity";
import { KWOK, planned } from "../../../support/pools";
import { secret, unknown } from "../../../support/rules";
import { GPU, TYPE, term } from "../../rules/inputs";

/** With no overhead, a node has 8 GPUs, 100 cpu and 1000Gi for jobs. */
const BIG = { name: "big", capacity: { cpu: "100", memory: "1000Gi", pods: "10", [GPU]: "8" } };
const PLAIN = { name: "plain", capacity: { cpu: "100", memory: "1000Gi", pods: "10" } };
const WHOLE = { replicas: 6, quotaFrom: "nodes", nodeOverhead: { cpu: "0", memory: "0", pods: "0" } };
const LIMITED = { limits: { cpu: "600", [GPU]: "48" } };

function pool(teams, flavor = WHOLE, types = [BIG]) {
  const names = types.map(({ name }) => name);
  return {
    nodeClass: KWOK,
    instanceTypes: types,
    flavors: [{ name: "f", requirements: [term(TYPE, "In", names)], ...flavor }],
    queue: { sharing: "guaranteed", headroomPercent: 0 },
    teams: teams.map((team, i) => ({ name: `t${i}`, ...team })),
  };
}

const nodes = (count, rest) => ({ nodes: { f: count }, ...rest });
const gpus = (count, rest) => ({ quota: { f: { [GPU]: count } }, ...rest });

/** Each team's quota of the resource, as its ClusterQueue has it. */
async function quotas(inputs, resource, field = "nominalQuota") {
  const plan = await planned(inputs);
  expect(plan.errors).toEqual([]);
  return plan.all("ClusterQueue").map(({ spec }) => {
    const [{ resources }] = spec.resourceGroups[0].flavors;
    return resources.find(({ name }) => name === resource)[field];
  });
}

describe("nodes", () => {
  test("splits six nodes into 4, 1 and 1 in every resource", async () => {
    const inputs = pool([nodes(4), nodes(1), nodes(1)]);
    expect(await quotas(inputs, GPU)).toEqual(["32", "8", "8"]);
    expect(await quotas(inputs, "cpu")).toEqual(["400", "100", "100"]);
    expect(await quotas(inputs, "memory")).toEqual(["4000Gi", "1000Gi", "1000Gi"]);
    expect(await quotas(inputs, "pods")).toEqual(["40", "10", "10"]);
  });

  test("comes after quota and before the shares", async () => {
    const inputs = pool([nodes(2, { flavorShares: { f: 50 }, quota: { f: { [GPU]: "12" } } }), { share: 50 }]);
    expect(await quotas(inputs, GPU)).toEqual(["12", "24"]);
    expect(await quotas(inputs, "cpu")).toEqual(["200", "300"]);
  });

  test("divides a resource that only the flavor's quota has as it does the nodes", async () => {
    const inputs = pool([nodes(4), {}], { ...WHOLE, quota: { "vpc.amazonaws.com/efa": "24" } });
    expect(await quotas(inputs, "vpc.amazonaws.com/efa")).toEqual(["16", "8"]);
  });

  test("counts as 0 on a retired flavor", async () => {
    expect(await quotas(pool([nodes(4), nodes(9)], { ...WHOLE, retired: true }), GPU)).toEqual(["0", "0"]);
  });

  test("of one team may be unknown or secret, and leaves another's entry plain", async () => {
    const [open, plain] = await quotas(pool([nodes(unknown()), nodes(1)]), GPU);
    expect([open.known, plain]).toEqual([false, "8"]);
    const [hidden, rest] = await quotas(pool([nodes(secret(4)), {}]), GPU);
    expect([hidden, rest]).toEqual([new Held([0], true, true, "32"), new Held([0], true, true, "16")]);
  });
});

describe("a quota of accelerators", () => {
  test.each([
    ["replaces the equal part", [gpus(32), {}, {}], WHOLE, ["400", "100", "100"]],
    ["replaces the share under quotaFrom: nodes", [gpus(32, { share: 10 }), { share: 20 }], WHOLE, ["400", "100"]],
    ["leaves the share under quotaFrom: limits", [gpus(32, { share: 10 }), {}], LIMITED, ["60", "540"]],
    ["replaces the equal part under quotaFrom: limits", [gpus(32), {}], LIMITED, ["400", "200"]],
    ["may be a part of a node", [gpus(4), gpus(44)], WHOLE, ["50", "550"]],
    ["of 0 leaves the equal part", [gpus(0), {}], WHOLE, ["300", "300"]],
    ["of 0 takes nothing that others' accelerators need", [gpus(32), gpus(0), {}], WHOLE, ["400", "0", "200"]],
    [
      "gets what others' entries leave, and several are cut alike",
      [gpus(32), gpus(16), { quota: { f: { cpu: "300", [GPU]: "0" } } }],
      WHOLE,
      ["200", "100", "300"],
    ],
    ["leaves a resource that is named", [{ quota: { f: { [GPU]: "32", cpu: "7" } } }, {}], WHOLE, ["7", "300"]],
  ])("%s", async (_, teams, flavor, cpu) => {
    expect(await quotas(pool(teams, flavor), "cpu")).toEqual(cpu);
  });

  test("brings nothing where some nodes have no accelerator", async () => {
    expect(await quotas(pool([gpus(32), {}], LIMITED, [BIG, PLAIN]), "cpu")).toEqual(["300", "300"]);
  });

  test("counts by the largest part where there are several", async () => {
    const both = { ...BIG, capacity: { ...BIG.capacity, "example.com/tpu": "2" } };
    const team = { quota: { f: { [GPU]: "8", "example.com/tpu": "8" } } };
    expect(await quotas(pool([team, gpus(0)], WHOLE, [both]), "cpu")).toEqual(["400", "200"]);
  });

  test("keeps whole nodes exact though their memory is no multiple of 1Mi", async () => {
    const odd = { ...BIG, capacity: { ...BIG.capacity, memory: "1000001Ki" } };
    const inputs = pool([gpus(32), {}], WHOLE, [odd]);
    expect(await quotas(inputs, "memory")).toEqual(["4000004Ki", "2000002Ki"]);
  });

  test("lowers a lendingLimit that Kueue would refuse, of any team that it leaves less", async () => {
    const lending = { lendingLimit: { f: { cpu: "300" } } };
    expect(await quotas(pool([gpus(32, lending), lending]), "cpu", "lendingLimit")).toEqual(["300", "200"]);
  });
});

test("however teams mix shares, nodes and GPUs, each has all that its whole nodes need, and no more is given out than there is", async () => {
  const team = fc.oneof(
    fc.constant({}),
    fc.integer({ min: 0, max: 50 }).map((share) => ({ share })),
    fc.integer({ min: 0, max: 3 }).map((count) => nodes(count)),
    fc.integer({ min: 0, max: 28 }).map((count) => gpus(count)),
    fc.tuple(fc.integer({ min: 1, max: 28 }), fc.integer({ min: 0, max: 30 })).map(([n, share]) => gpus(n, { share })),
  );
  let taken = 0;
  const holds = async (teams) => {
    const plan = await planned(pool(teams));
    if (plan.errors.length > 0) return;
    taken++;
    const own = Object.values(plan.outputs.teams).map(({ guarantees }) => guarantees.f);
    for (const resource of ["cpu", "memory", "pods", GPU]) {
      const each = amount(BIG.capacity[resource]);
      for (const has of own) expect(amount(has[resource]) / each).toBeGreaterThanOrEqual(Math.floor(has[GPU] / 8));
      expect(own.reduce((all, has) => all + amount(has[resource]), 0n)).toBeLessThanOrEqual(6n * each);
    }
    expect(plan.warnings.join()).not.toContain("guarantee-hollow");
  };
  await fc.assert(fc.asyncProperty(fc.array(team, { minLength: 2, maxLength: 5 }), holds), { seed: 26, numRuns: 400 });
  expect(taken).toBeGreaterThan(200);
});

describe("the output teams", () => {
  test("gives each team's queue and guarantees by its name", async () => {
    const { outputs } = await planned(pool([nodes(4, { namespace: "vision", queueName: "train" }), {}]));
    expect(outputs.teams.t0).toEqual({
      namespace: "vision",
      localQueue: "train",
      clusterQueue: "pool-t0",
      guarantees: { f: { cpu: "400", memory: "4000Gi", "ephemeral-storage": "256Ti", pods: "40", [GPU]: "32" } },
    });
    expect(outputs.teams.t1.guarantees.f[GPU]).toBe("16");
  });

  test("has no guarantees where teams share a queue, and no entry where there is no team", async () => {
    const { outputs } = await planned({ teams: [{ name: "a" }] });
    expect(outputs.teams).toEqual({ a: { namespace: "a", localQueue: "pool", clusterQueue: "pool", guarantees: {} } });
    expect((await planned({})).outputs.teams).toEqual({});
    expect((await planned({ queue: { enabled: false } })).outputs.teams).toEqual({});
  });
});
