/** Flavors with no NodePool, and the inputs that shape a flavor's place in the queues. */
import { describe, expect, test } from "vitest";
import { Report } from "../../../../provider/core/findings";
import { plan } from "../../../../provider/pool/plan";
import { ignoredFields } from "../../../../provider/pulumi/ignore-changes";
import { planned, workpool } from "../../../support/pools";
import { secret, unknown } from "../../../support/rules";
import { GPU, taint } from "../../rules/inputs";

const OWN = { name: "own", limits: { cpu: 10 } };
const FLEET = { name: "fleet", existingNodes: { "example.com/fleet": "a" }, quota: { [GPU]: 64 } };
const SPARE = { name: "spare", external: true, resourceFlavorName: "theirs" };

const names = (manifests) => manifests.map(({ metadata }) => metadata.name);
const entriesOf = ({ spec }, flavor, field = "nominalQuota") =>
  Object.fromEntries(
    spec.resourceGroups
      .flatMap(({ flavors }) => flavors)
      .find(({ name }) => name === flavor)
      .resources.map((resource) => [resource.name, resource[field]]),
  );

async function sound(inputs) {
  const result = await planned(inputs);
  expect(result.errors).toEqual([]);
  return result;
}

describe.each(["v1beta1", "v1beta2"])("under %s", (apiVersion) => {
  const queue = { apiVersion, cohort: "org" };

  test("existing nodes get a ResourceFlavor with the pool's taints, and another pool's flavor gets nothing", async () => {
    const { all, one, outputs } = await sound({
      requirements: [{ key: "kubernetes.io/arch", values: ["arm64"] }],
      taints: [taint("batch")],
      flavors: [SPARE, { ...FLEET, optInTaints: [taint(GPU)] }, OWN],
      queue,
      experiments: [{ name: "e", image: "i" }],
    });
    expect([names(all("NodePool")), outputs.nodePools]).toEqual([["pool-own"], ["pool-own"]]);
    expect(names(all("ResourceFlavor"))).toEqual(["pool-fleet", "pool-own"]);
    expect(outputs.resourceFlavors).toEqual(["pool-fleet", "pool-own"]);
    expect(names(all("Experiment"))).toEqual(["pool-e-own"]);
    expect(one("ResourceFlavor", "pool-fleet").spec).toEqual({
      nodeLabels: FLEET.existingNodes,
      nodeTaints: [taint(GPU)],
      tolerations: [{ key: "batch", operator: "Exists", effect: "NoSchedule" }],
    });
    const offered = outputs.localQueues[0].status.flavors.map(({ name }) => name);
    expect(offered).toEqual(["theirs", "pool-fleet", "pool-own"]);
    expect(one("ClusterQueue").spec.resourceGroups[0].flavors.map(({ name }) => name)).toEqual(offered);
    expect(entriesOf(one("ClusterQueue"), "pool-fleet")).toMatchObject({ cpu: "10M", [GPU]: "64" });
    expect(Object.values(entriesOf(one("ClusterQueue"), "theirs"))).toEqual(Array(5).fill("0"));
  });

  test("each resource group has its own flavors and resources, in an order that no flavor's place changes", async () => {
    const apart = (name, resourceGroup, quota) => ({ name, existingNodes: {}, resourceGroup, quota });
    const flavors = [
      apart("solver", "licences", { "example.com/solver": 4 }),
      OWN,
      apart("credits", "budget", { "example.com/credit": 100 }),
      { ...SPARE, resourceGroup: "licences", quota: { "example.com/mesher": 0 } },
    ];
    const teams = [{ name: "a", share: 25 }];
    const { one, outputs } = await sound({ flavors, teams, queue: { ...queue, sharing: "guaranteed" } });
    for (const { spec } of [one("ClusterQueue"), one("Cohort")])
      expect(
        spec.resourceGroups.map((group) => [group.coveredResources, group.flavors.map(({ name }) => name)]),
      ).toEqual([
        [["cpu", "memory", "ephemeral-storage", "pods"], ["pool-own"]],
        [["example.com/credit"], ["pool-credits"]],
        [
          ["example.com/mesher", "example.com/solver"],
          ["pool-solver", "theirs"],
        ],
      ]);
    expect(entriesOf(one("ClusterQueue"), "pool-solver")).toEqual({
      "example.com/mesher": "0",
      "example.com/solver": "1",
    });
    expect(outputs.quota.credits).toEqual({ "example.com/credit": "100" });
    expect(outputs.localQueues[0].status.flavors[2].resources).toEqual(["example.com/credit"]);
  });

  test("coveredResources is all that the main group covers, in its order, and the NodePool keeps its limits", async () => {
    const limits = { cpu: "10", [GPU]: "8" };
    const { one } = await sound({ limits, queue: { ...queue, coveredResources: ["memory", "cpu"] } });
    expect(Object.entries(entriesOf(one("ClusterQueue"), "pool"))).toEqual([
      ["memory", "16Pi"],
      ["cpu", "9"],
    ]);
    expect(one("NodePool").spec.limits).toEqual(limits);
  });

  test.each(["shared", "guaranteed"])("a %s queue may not borrow a retired external flavor", async (sharing) => {
    const limitsOf = async (retired) => {
      const flavors = [{ ...SPARE, retired }];
      const { one } = await sound({ flavors, queue: { ...queue, sharing }, teams: [{ name: "a" }] });
      return Object.values(entriesOf(one("ClusterQueue"), "theirs", "borrowingLimit"));
    };
    expect([await limitsOf(true), await limitsOf(false)]).toEqual([Array(4).fill("0"), Array(4).fill(undefined)]);
  });
});

test("an external flavor inherits no quota, and its own is divided among the teams", async () => {
  const { one, outputs } = await sound({
    quota: { cpu: 100 },
    flavors: [{ name: "default" }, { ...SPARE, quota: { [GPU]: 8 } }, { ...SPARE, name: "b", resourceFlavorName: "b" }],
    queue: { sharing: "guaranteed", cohort: "org" },
    teams: [{ name: "a", share: 25 }],
  });
  expect([outputs.quota.default.cpu, outputs.quota.b.cpu]).toEqual(["100", "0"]);
  expect([one("ClusterQueue"), one("Cohort")].map((holder) => entriesOf(holder, "theirs")[GPU])).toEqual(["2", "6"]);
});

test("existingNodes may be empty, unknown, or hold a secret", async () => {
  const specOf = async (existingNodes) => {
    const { one, all } = await sound({ flavors: [{ ...FLEET, existingNodes }] });
    expect(all("NodePool")).toEqual([]);
    return one("ResourceFlavor").spec;
  };
  expect(await specOf({})).toEqual({});
  expect(await specOf(unknown())).toMatchObject({ nodeLabels: { known: false } });
  expect(await specOf({ a: secret("b"), c: "d" })).toEqual({ nodeLabels: { a: secret("b"), c: "d" } });
});

test("the ingress keeps off the NodePools that there are", async () => {
  const affinityOf = async (...flavors) =>
    (await sound({ flavors, ingressConfig: {} })).one("Deployment").spec.template.spec.affinity;
  expect(await affinityOf(FLEET, OWN)).toEqual(await affinityOf(OWN));
  expect(await affinityOf(FLEET)).toBeUndefined();
});

test("the commands take a pool with no NodePool", async () => {
  const run = async (command) => {
    const { code, stdout, stderr } = await workpool([command, "-"], { name: "ml", flavors: [FLEET] });
    expect([code, stderr]).toEqual([0, ""]);
    return stdout;
  };
  expect(await run("quota")).toMatch(/^fleet +\(all\) +64$/m);
  expect(await run("schedule")).toBe("There is no NodePool to draw.\n");
  expect((await run("render")).match(/(?<=^kind: ).*/gm)).toEqual(["ResourceFlavor", "ClusterQueue", "LocalQueue"]);
});

/** The paths that the option keeps on each ResourceFlavor, and its warnings. */
async function ignoring(entries, inputs) {
  const [{ flavors, objects }, report] = [await plan(inputs, "pool"), new Report()];
  const kept = [...ignoredFields(entries, flavors, objects, report)]
    .filter(([{ manifest }]) => manifest.kind === "ResourceFlavor")
    .map(([{ manifest }, paths]) => [manifest.metadata.name, paths]);
  return { kept: Object.fromEntries(kept), warned: report.findings.map(({ path }) => entries[path.at(-1)]) };
}

test("ignoring requirements does not freeze the labels of existing nodes", async () => {
  const entries = ["requirements", "flavors[0].taints", "flavors[0].weight"];
  expect(await ignoring(entries, { flavors: [FLEET, OWN] })).toEqual({
    kept: { "pool-own": ["spec.nodeLabels"], "pool-fleet": ["spec.nodeTaints", "spec.tolerations"] },
    warned: ["flavors[0].weight"],
  });
});

test("node labels that a ResourceFlavor selects on cannot be ignored apart from it", async () => {
  const flavors = [
    { name: "a", nodeLabels: { tier: "a" } },
    { name: "b", nodeLabels: { other: "b" }, requirements: [{ key: "tier", values: ["b"] }] },
  ];
  const entries = [0, 1].flatMap((i) => [`flavors[${i}].nodeLabels`, `flavors[${i}].requirements`]);
  expect(await ignoring(entries, { selectOn: ["tier"], flavors })).toEqual({
    kept: { "pool-b": ["spec.nodeLabels"] },
    warned: entries.slice(0, 2),
  });
});
