/** What a `reservation` emits and costs. */
import { afterEach, describe, expect, test, vi } from "vitest";
import { Held } from "../../../../provider/core/held";
import { planned, workpool } from "../../../support/pools";
import { stackOf } from "../../../support/previews";
import { secret, unknown } from "../../../support/rules";
import { ec2 } from "../../rules/classes";
import { CAPACITY, GPU, TYPE, term } from "../../rules/inputs";

const { spec } = ec2().nodeClass;
const P5 = term(TYPE, "In", ["p5.48xlarge"]);
const TERMS = { capacityReservationSelectorTerms: [{ id: "cr-0a" }] };
const FALLBACK = [P5, term(CAPACITY, "In", ["reserved", "on-demand"])];
const ON_DEMAND_PRICE = 55.04;

function pool(flavor, reservation, rest) {
  const h100 = { name: "h100", requirements: [P5], reservation: { id: "cr-0a", nodes: 6, ...reservation }, ...flavor };
  return { name: "ml", nodeClass: { ec2: spec }, flavors: [h100], ...rest };
}

async function plan(inputs) {
  const result = await planned(inputs);
  expect(result.errors).toEqual([]);
  return result;
}

const classesOf = ({ all }) => Object.fromEntries(all("EC2NodeClass").map((one) => [one.metadata.name, one.spec]));
const classNames = ({ all }) => all("NodePool").map((one) => one.spec.template.spec.nodeClassRef.name);

afterEach(() => void vi.useRealTimers());

test("emits what a flavor does that has all of it written out, so one can replace the other in place", async () => {
  const writtenOut = {
    reservation: undefined,
    nodeClass: { spec: { ...spec, ...TERMS } },
    requirements: [P5, term(CAPACITY, "In", ["reserved"])],
    limits: { nodes: "6" },
    quotaFrom: "nodes",
  };
  const result = await plan(pool());
  expect(result.manifests).toEqual((await plan(pool(writtenOut))).manifests);
  expect(result.manifests).toEqual((await plan(pool({ nodeClass: { ec2: {} } }))).manifests);
  expect([result.warnings, result.outputs.quota.h100[GPU]]).toEqual([[], "48"]);
});

describe("its class", () => {
  test("has another name than the pool's", async () => {
    const result = await plan(pool({ name: "default" }));
    expect(classesOf(result)).toEqual({ ml: spec, "ml-reserved": { ...spec, ...TERMS } });
    expect(classNames(result)).toEqual(["ml-reserved"]);
  });

  test.each([
    ["gpu", "ml-h100"],
    ["ml-h100", "ml-h100-reserved"],
  ])("leaves the flavor's class %s, which others may name, with no reservation", async (name, reserved) => {
    const inputs = pool({ nodeClass: { name, ec2: { tags: { a: "b" } } } });
    inputs.flavors.push({ name: "other", nodeClass: { name } });
    const result = await plan(inputs);
    const own = { ...spec, tags: { a: "b" } };
    expect(classesOf(result)).toEqual({ ml: spec, [name]: own, [reserved]: { ...own, ...TERMS } });
    expect(classNames(result)).toEqual([reserved, name]);
  });
});

describe("its defaults", () => {
  test("win over the pool's fields", async () => {
    const shared = { requirements: [term(CAPACITY, "In", ["spot"])], quotaFrom: "limits", limits: { nodes: "9" } };
    const result = await plan(pool({}, {}, shared));
    const { template, limits } = result.one("NodePool").spec;
    expect(template.spec.requirements).toEqual([P5, term(CAPACITY, "In", ["reserved"])]);
    expect([limits, result.outputs.quota.h100[GPU]]).toEqual([{ nodes: "6" }, "48"]);
  });

  test("give way to the flavor's", async () => {
    const own = { requirements: FALLBACK, quotaFrom: "limits", limits: { nodes: "8", [GPU]: "64" } };
    const result = await plan(pool(own));
    const { template, limits } = result.one("NodePool").spec;
    expect([limits, template.spec.requirements]).toEqual([own.limits, FALLBACK]);
    expect(result.outputs.quota.h100).toMatchObject({ cpu: "10M", [GPU]: "64" });
  });

  test("set no limit beside replicas, and draw no warning with the queue off", async () => {
    expect((await plan(pool({ replicas: 6 }))).one("NodePool").spec.limits).toBeUndefined();
    expect((await plan(pool({}, {}, { queue: { enabled: false } }))).warnings).toEqual([]);
  });
});

describe("the ceiling", () => {
  test.each([
    ["counts its nodes at its price", {}, { hourlyPrice: 31.5 }, 189],
    ["counts them though the limits allow fewer", { limits: { nodes: "0" } }, { hourlyPrice: 31.5 }, 189],
    [
      "counts more nodes on demand",
      { requirements: FALLBACK, limits: { nodes: "8" } },
      { hourlyPrice: 31.5 },
      189 + 2 * ON_DEMAND_PRICE,
    ],
    ["does so for replicas", { requirements: FALLBACK, replicas: 7 }, { hourlyPrice: 31.5 }, 189 + ON_DEMAND_PRICE],
    ["takes the on-demand price where it has none", {}, {}, 6 * ON_DEMAND_PRICE],
    ["needs no on-demand price", { requirements: [term(TYPE, "In", ["p5e.48xlarge"])] }, { hourlyPrice: 40 }, 240],
  ])("%s", async (_, flavor, reservation, hourly) => {
    expect((await plan(pool(flavor, reservation))).outputs.hourlyCostCeiling).toBeCloseTo(hourly, 6);
  });

  test("is secret if the price is, and quota is not", async () => {
    const { outputs } = await plan(pool({}, { hourlyPrice: secret(31.5) }));
    expect([outputs.hourlyCostCeiling, outputs.quota.h100[GPU]]).toEqual([new Held([0], true, true, 189), "48"]);
  });

  test("of a pool with no reservation does not wait for unknown annotations", async () => {
    const inputs = { requirements: [P5], limits: { nodes: "1" }, metadata: { annotations: unknown() } };
    expect((await plan(inputs)).outputs.hourlyCostCeiling).toBe(ON_DEMAND_PRICE);
  });

  test("is the same in capacity for the inputs, their manifests and their stack", async () => {
    const inputs = pool({}, { hourlyPrice: 31.5 });
    const { manifests } = await plan(inputs);
    for (const source of [inputs, { apiVersion: "v1", kind: "List", items: manifests }, stackOf(manifests)]) {
      const { nodePools } = JSON.parse((await workpool(["capacity", "-", "--json"], source)).stdout);
      expect(nodePools).toMatchObject([{ maxHourlyCost: 189, instanceTypes: [{ hourlyPrice: 31.5, maxNodes: 6 }] }]);
    }
    expect((await workpool(["capacity", "-"], inputs)).stdout).toContain("Reserved: 6 nodes at $31.50 an hour each");
  });
});

test("no object depends on the clock", async () => {
  const inputs = pool({}, { starts: "2027-02-01T11:30:00Z", ends: "2027-03-01T11:30:00Z" });
  const seen = [];
  for (const day of ["2027-01-01", "2027-02-02", "2027-02-28", "2027-03-02"]) {
    vi.setSystemTime(day);
    seen.push(await plan(inputs));
  }
  expect(seen.map(({ warnings }) => warnings.join().split(" ")[0])).toEqual([
    "reservation-not-started",
    "",
    "reservation-ending",
    "reservation-ended",
  ]);
  for (const { manifests } of seen) expect(manifests).toEqual(seen[0].manifests);
});

test.each([
  "2027-03-01T11:30:00Z",
  "2027-03-01T11:30:00.000Z",
  "2027-03-01T11:30:00+00:00",
  "2027-03-01T12:30+01:00",
  "2027-03-01 11:30:00 +0000 UTC",
  "2027-03-01 06:30:00 -0500 -0500",
])("%s is one and the same end, also with no quotes in a file", async (ends) => {
  const text = `${JSON.stringify(pool({}, { ends: "END" }))}`.replace('"END"', ` ${ends} `);
  const { stdout, stderr } = await workpool(["render", "-"], `# YAML\n${text}`);
  expect(stdout, stderr).toMatch(/workpool\/reservation-ends: ['"]2027-03-01T11:30:00.000Z['"]/);
});
