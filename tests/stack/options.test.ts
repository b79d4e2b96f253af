/** Pulumi's resource options on a pool, on the real engine. */
import { expect, test } from "vitest";
import { classSpec, guardWarnings } from "../support/guard";
import { byIdentity, planned } from "../support/pools";
import { changesOf, coreObject, manifestsOf, newStack, pool } from "../support/stack";
import { readdirSync } from "node:fs";
import { join } from "node:path";

const resourcesOf = async (stack) => (await stack.state()).deployment.resources;
const taint = (key) => [{ key, effect: "NoSchedule" }];
const arch = (value) => [{ key: "kubernetes.io/arch", values: [value] }];
const EXPERIMENTS = [{ name: "smoke", image: "busybox", duration: "1m" }];

/** For each pool: what it ignores, its inputs before, and its inputs after. */
const IGNORED = {
  changed: [["nodeLabels"], { nodeLabels: { a: "1" } }, { nodeLabels: { a: "2", b: "1" } }],
  removed: [["nodeLabels"], { nodeLabels: { a: "1" } }, {}],
  added: [
    ['nodeLabels["example.com/a"]'],
    { nodeAnnotations: { n: "1" } },
    { nodeAnnotations: { n: "1" }, nodeLabels: { "example.com/a": "1" } },
  ],
  derived: [
    ["requirements", "taints"],
    { requirements: arch("amd64"), taints: taint("old"), experiments: EXPERIMENTS },
    { requirements: arch("arm64"), taints: taint("new"), optInTaints: taint("opt"), experiments: EXPERIMENTS },
  ],
  class: [
    ["nodeClass.spec.tags"],
    { nodeClass: { spec: classSpec({ tags: { a: "1" } }) } },
    { nodeClass: { spec: classSpec({ tags: { a: "2" } }) } },
  ],
  indexed: [
    ["nodeClass.spec.amiSelectorTerms[0].alias", "nodeClass.spec.subnetSelectorTerms[*]", 'nodeClass.spec.tags["*"]'],
    { nodeClass: { spec: classSpec({ tags: { a: "1", b: "1" } }) } },
    {
      nodeClass: {
        spec: classSpec({
          amiSelectorTerms: [{ alias: "al2023@v20260202" }],
          subnetSelectorTerms: [{ id: "subnet-0b" }],
          tags: { a: "2", c: "1" },
        }),
      },
    },
  ],
  rest: [
    [
      "nodeClass",
      "nodeAnnotations",
      "startupTaints",
      "terminationGracePeriod",
      "flavors[*].disruption",
      "weight",
      "limits",
    ],
    { queue: { enabled: false }, nodeAnnotations: { a: "1" }, limits: { cpu: "1" } },
    {
      queue: { enabled: false },
      nodeClass: { name: "other" },
      nodeAnnotations: { a: "2" },
      startupTaints: taint("new"),
      terminationGracePeriod: "1h",
      disruption: { expireAfter: "100h", consolidateAfter: "7m" },
      weight: 5,
      limits: { cpu: "2" },
    },
  ],
  static: [
    ["replicas", "disruption.expireAfter", "disruption.consolidateAfter", "disruption.consolidationPolicy"],
    { queue: { enabled: false }, replicas: 1 },
    {
      queue: { enabled: false },
      replicas: 2,
      disruption: { expireAfter: "100h", consolidateAfter: "7m", consolidationPolicy: "WhenEmpty" },
    },
  ],
};

test("ignoreChanges keeps the fields of an input and what derives from them, even if it comes with the edit", async () => {
  const pools = (make) => Object.fromEntries(Object.entries(IGNORED).map(([name, row]) => [name, make(...row)]));
  const stack = await newStack();
  await stack.declare(pools((_, before) => pool(before)));
  await stack.up();

  await stack.declare(pools((ignoreChanges, _, after) => pool(after, { ignoreChanges })));
  const preview = await stack.preview();
  expect(changesOf(preview)).toEqual([]);
  expect(JSON.stringify(preview.diagnostics ?? [])).not.toContain("option-no-effect");
  expect(guardWarnings(preview)).toEqual([]);

  await stack.declare(pools((_, __, after) => pool(after)));
  const edited = changesOf(await stack.preview()).map((change) => /(\w+)\/[^ ]*$/.exec(change)[1]);
  expect(new Set(edited)).toEqual(new Set(Object.keys(IGNORED)));
});

test("ignoreChanges leaves other keys, flavors and inputs to change", async () => {
  const inputs = (a, b, weight) => ({
    weight,
    flavors: [
      { name: "x", nodeLabels: { a, b } },
      { name: "y", nodeLabels: { a, b } },
    ],
  });
  const stack = await newStack();
  await stack.up(inputs("1", "1", 1));
  await stack.declare({ pool: pool(inputs("2", "2", 2), { ignoreChanges: ["flavors[0].nodeLabels.a"] }) });
  await stack.upAnyway();
  const expected = inputs("2", "2", 2);
  expected.flavors[0].nodeLabels.a = "1";
  expect(byIdentity(manifestsOf(await resourcesOf(stack)))).toEqual(byIdentity((await planned(expected)).manifests));
});

test("an option with no meaning for a pool gets a warning, which can be silenced", async () => {
  const options = {
    ignoreChanges: ["teams", "limits", "nodeClass", "flavors[3].weight", "requirements[0]"],
    replaceOnChanges: ["nodeLabels"],
    replaceWith: ["${cluster}"],
    replacementTrigger: "1",
    deleteBeforeReplace: true,
    additionalSecretOutputs: ["quotas"],
  };
  const stack = await newStack();
  await stack.declare({
    loud: pool({ limits: { cpu: "1" }, nodeClass: { spec: classSpec() } }, options),
    quiet: pool({ limits: { cpu: "1" }, ignoreWarnings: ["option-no-effect"] }, options),
    plain: pool({}),
  });
  const warnings = (await stack.preview()).diagnostics.filter(({ message }) => message.includes("[option-no-effect]"));
  expect(
    warnings.map(({ urn, message }) => `${urn.split("::").at(-1)} ${/options\.(\S+):/.exec(message)[1]}`).sort(),
  ).toEqual([
    "loud additionalSecretOutputs[0]",
    "loud deleteBeforeReplace",
    ...options.ignoreChanges.map((_, i) => `loud ignoreChanges[${i}]`),
    "loud replaceOnChanges",
    "loud replaceWith",
    "loud replacementTrigger",
  ]);
});

test("deletedWith, customTimeouts and additionalSecretOutputs reach the objects and outputs", async () => {
  const stack = await newStack();
  const anchor = coreObject("ConfigMap", "anchor");
  const options = {
    deletedWith: "${anchor}",
    customTimeouts: { create: "1m", update: "2m", delete: "3m" },
    additionalSecretOutputs: ["nodePools"],
  };
  await stack.declare(
    { anchor, pool: pool({ deletionPolicy: "delete" }, options) },
    { outputs: { hidden: "${pool.nodePools}", shown: "${pool.resourceFlavors}" } },
  );
  await stack.up();
  expect(await stack.outputs()).toEqual({ hidden: "[secret]", shown: ["pool"] });
  const objects = (await resourcesOf(stack)).filter(({ urn }) => urn.includes("WorkPool$kubernetes:"));
  expect(objects.map(({ customTimeouts }) => customTimeouts)).toEqual(
    Array(4).fill({ create: 60, update: 120, delete: 180 }),
  );

  // Pulumi deletes the ConfigMap alone, and takes the pool's four objects to have gone with it.
  await stack.destroy();
  const left = readdirSync(join(stack.cwd, "manifests", "1-manifest"));
  expect(left.filter((file) => !file.includes("pool."))).toEqual([]);
  expect(left).toHaveLength(4);
});
