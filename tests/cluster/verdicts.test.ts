/** What previews, applies: our verdicts against those of the API server, Karpenter and Kueue's webhooks. */
import fc from "fast-check";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { canonical, groupBy } from "../../provider/core/data";
import { KueueRelease } from "../../provider/kinds/kueue/releases";
import { ROOT } from "../../tools/project";
import { KUEUE_VERSION, kueueFiles } from "../../tools/testbed/kueue";
import { SEED, few, mapOf, mostly, nodePoolSpec, queuedPool, some } from "../support/arbitraries";
import { kueueWith, startClusterWith } from "../support/controllers";
import { condition, ref } from "../support/kube";
import { REFUSED_CONFIGURATIONS } from "../support/kueue-configurations";
import { kueueDeployment } from "../support/kueue-install";
import { REWRITABLE_SAMPLES, VALID, kueueSample } from "../support/kueue-samples";
import { checked, clusterQueue, groupOf, kueueObject } from "../support/objects";
import { askGo } from "../support/oracle";
import { inputsOfSpec, planned, readLines } from "../support/pools";
import { exec, until } from "../support/process";
import { folderOf } from "../support/sources";
import { kube } from "../support/workloads";

/** Why the server or the controller refuses the spec, or undefined. A bad cron shows only in a log, so its parser is asked. */
async function realRefusal(name, spec) {
  const manifest = { ...ref("NodePool", name), spec };
  const refusal = await kube.refusal(manifest);
  if (refusal) return refusal;
  const schedules = (spec.disruption?.budgets ?? []).flatMap(({ schedule }) => schedule ?? []);
  if (schedules.length > 0 && (await askGo("cron", schedules)).includes(null)) return "cron";
  await kube.create(manifest);
  const verdict = await until(`a verdict on ${name}`, async () => {
    const found = condition(await kube.live(manifest), "ValidationSucceeded");
    return found && found.status !== "Unknown" && found;
  });
  await kube.remove(manifest);
  return verdict.status === "True" ? undefined : verdict.message;
}

async function inBatches(items, judge) {
  const results = [];
  for (let i = 0; i < items.length; i += 20)
    results.push(...(await Promise.all(items.slice(i, i + 20).map((item, j) => judge(item, i + j)))));
  return results;
}

test("we refuse a NodePool exactly when the API server or Karpenter does", async () => {
  const results = await inBatches(fc.sample(nodePoolSpec, { seed: SEED, numRuns: 600 }), async (spec, i) => {
    const { errors, one } = await planned(inputsOfSpec(spec));
    return { spec, errors, refusal: await realRefusal(`sample-${i}`, errors.length > 0 ? spec : one("NodePool").spec) };
  });
  expect(results.filter(({ errors, refusal }) => errors.length > 0 !== (refusal !== undefined))).toEqual([]);
  const accepted = results.filter(({ errors }) => errors.length === 0).length;
  expect(Math.min(accepted, results.length - accepted)).toBeGreaterThan(100);
});

test.each([
  ["name-syntax", "a".repeat(64), {}],
  ["quantity-syntax", "stricter-exponent", { limits: { cpu: "1e101" } }],
  [
    "cron-syntax",
    "stricter-every",
    { disruption: { consolidateAfter: "1m", budgets: [{ schedule: "@every 1h        ", duration: "1h" }] } },
  ],
])("the rule %s is stricter than both, as docs/nodes.md says", async (rule, name, rest) => {
  const spec = {
    template: {
      spec: { nodeClassRef: { group: "karpenter.kwok.sh", kind: "KWOKNodeClass", name: "default" }, requirements: [] },
    },
    ...rest,
  };
  expect((await planned({ name, ...inputsOfSpec(spec) })).errors[0]).toContain(rule);
  expect(await realRefusal(name, spec)).toBeUndefined();
});

test("the API server and Kueue's webhooks accept every pool that we accept", async () => {
  const pools = await Promise.all(fc.sample(queuedPool, { seed: SEED, numRuns: 300 }).map(planned));
  const accepted = pools.filter(({ errors }) => errors.length === 0);
  expect(accepted.length).toBeGreaterThan(100);
  const refusals = await inBatches(
    accepted.flatMap(({ manifests }) => manifests),
    async (manifest) => ({ manifest, refusal: await kube.refusal(manifest) }),
  );
  expect(refusals.filter(({ refusal }) => refusal)).toEqual([]);
});

/** What the CRD forbids, but the server takes all the same. CONTRIBUTING.md tells why these stay errors. */
function slipsThrough({ object, rule, path, message }) {
  if (rule === "out-of-range") return message.endsWith("The most is 2147483647.");
  if (object !== "ClusterQueue/sample") return false;
  const isLeftOut = rule === "missing-field" || message.includes("but got an empty value");
  if (isLeftOut) return /\.(nominalQuota|admissionMode|(admissionChecks|values)\[\d+\](\.name)?)$/.test(path);
  return rule === "quantity-syntax" && /^"\D+" is not a quantity/.test(message);
}

/** Each object with our errors and the server's refusal. `manager` is the object that says which Kueue the server runs. */
function judged(objects, server = kube, manager = kueueDeployment(KUEUE_VERSION)) {
  return inBatches(objects, async (object) => ({
    object,
    // A field that we do not know is a warning, since a later Kueue may have it. This one does not.
    ours: checked([object, manager]).filter(({ severity, rule }) => severity === "error" || rule === "newer-field"),
    refusal: await server.refusal(object),
  }));
}

const differs = ({ ours, refusal }) => (refusal ? ours.length === 0 : !ours.every(slipsThrough));

test("check refuses a Kueue object exactly when the API server or the webhook does", async () => {
  const samples = fc.sample(kueueSample, { seed: SEED, numRuns: Number(process.env.WORKPOOL_FUZZ_RUNS ?? 5000) });
  const results = await judged([...VALID, ...samples]);
  expect(results.slice(0, VALID.length).filter(({ refusal }) => refusal)).toEqual([]);
  expect(results.filter(differs)).toEqual([]);
  const seen = results
    .slice(VALID.length)
    .map(({ object, refusal }) => [object.apiVersion, object.kind, refusal === undefined].join());
  expect(new Set(seen).size).toBe(2 * VALID.length);
});

test("check follows what the mutating webhooks rewrite, and warns just where an update is then refused", async () => {
  const results = await judged(REWRITABLE_SAMPLES);
  expect(results.filter(differs)).toEqual([]);

  const isWarned = (object) => checked([object]).some(({ rule }) => rule === "taken-only-when-new");
  const queues = results
    .filter(({ object, ours }) => object.kind === "ClusterQueue" && ours.length === 0)
    .map(({ object }) => object);
  // A concurrentAdmissionPolicy is immutable, so the live queue has to have the same one.
  const policyOf = ({ spec }) => ({ concurrentAdmissionPolicy: spec?.concurrentAdmissionPolicy });
  for (const alike of groupBy(queues, (queue) => canonical(policyOf(queue))).values()) {
    const live = await kube.create({ ...ref("ClusterQueue", "sample"), spec: policyOf(alike[0]) });
    const updates = await inBatches(alike, async (object) => ({ object, refusal: await kube.updateRefusal(object) }));
    await kube.remove(live);
    await until("the queue's deletion", async () => !(await kube.live(live)));
    expect(updates.filter(({ object, refusal }) => isWarned(object) !== (refusal !== undefined))).toEqual([]);
  }

  const warned = queues.filter(isWarned);
  expect(warned.length).toBeGreaterThan(50);
  const finalizers = ["kueue.x-k8s.io/resource-in-use"];
  const finalized = await judged(warned.map((object) => ({ ...object, metadata: { ...object.metadata, finalizers } })));
  expect(finalized.filter(differs)).toEqual([]);
});

test("with its gate on, check refuses a concurrentAdmissionPolicy exactly when the webhook does", async () => {
  const flavors = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, { cpu: 1 }]));
  const lastly = (lastAcceptableFlavorName) => ({ lastAcceptableFlavorName });
  const migration = fc.record({
    mode: fc.constantFrom("TryPreferredFlavors", "RetainFirstAdmission"),
    constraints: fc.constantFrom(undefined, {}, lastly("f1"), lastly("other")),
  });
  const spec = fc.record({
    queueingStrategy: mostly(["BestEffortFIFO"], ["StrictFIFO"], 3),
    resourceGroups: mostly(
      [[groupOf(flavors(2))], [groupOf(flavors(16))]],
      [[], [groupOf(flavors(17))], [groupOf(flavors(2)), groupOf({ other: { memory: 1 } })]],
      3,
    ),
    concurrentAdmissionPolicy: fc.record({ migration }),
  });
  const queues = fc.sample(spec, { seed: SEED, numRuns: 200 }).map((one) => kueueObject("ClusterQueue", "sample", one));

  const settings = { featureGates: { ConcurrentAdmission: true } };
  const gated = await startClusterWith(kueueWith({ settings }));
  onTestFinished(() => gated.stop());
  const manager = kueueDeployment(KUEUE_VERSION, ["--feature-gates=ConcurrentAdmission=true"]);
  const results = await judged(JSON.parse(JSON.stringify(queues)), gated.kube, manager);
  expect(results.filter(differs)).toEqual([]);
  expect(new Set(results.map(({ refusal }) => refusal === undefined)).size).toBe(2);
});

test("check warns of a queue's MultiKueue checks exactly when Kueue stops the queue for them", async () => {
  const check = (name, controller) =>
    kueueObject("AdmissionCheck", `verdict-${name}`, { controllerName: `kueue.x-k8s.io/${controller}` });
  const checks = [check("east", "multikueue"), check("west", "multikueue"), check("stock", "provisioning-request")];
  const [east, west, stock] = checks.map(({ metadata: { name } }) => ({ name }));
  const queues = [
    [east],
    [{ ...east, onFlavors: ["b", "a"] }],
    [{ ...stock, onFlavors: ["b"] }],
    [{ ...east, onFlavors: ["b"] }],
    [east, west],
    [east, stock],
  ].map((admissionChecks, i) =>
    clusterQueue(`verdict-${i}`, { a: { cpu: 1 }, b: { cpu: 1 } }, { admissionChecksStrategy: { admissionChecks } }),
  );
  for (const object of [...checks, ...queues]) await kube.create(object);
  onTestFinished(() => Promise.all([...queues, ...checks].map((object) => kube.remove(object))));

  // With no worker the checks are not Active, which shows that Kueue has seen them. It lists all its reasons.
  const isStopped = async (queue) => {
    const message = await until(`the status of ${queue.metadata.name}`, async () => {
      const said = condition(await kube.live(queue), "Active")?.message;
      return said?.includes("inactive AdmissionCheck") && !said.includes("missing AdmissionCheck") && said;
    });
    return message.includes("MultiKueue");
  };
  const isWarned = (queue) => checked([queue, ...checks]).some(({ rule }) => rule === "multikueue-stops-queue");
  expect(queues.map(isWarned)).toEqual([false, false, false, true, true, true]);
  expect(await Promise.all(queues.map(isStopped))).toEqual(queues.map(isWarned));
});

test("Kueue refuses each Configuration that check warns of, and takes it as the message corrects it", async () => {
  const { program } = await kueueFiles(KUEUE_VERSION);

  // The kubeconfig does not exist, so a manager that takes its Configuration stops there, and reaches no server.
  const outcome = async (configuration) => {
    const cwd = folderOf({ "config.yaml": JSON.stringify(configuration) });
    const { all } = await exec(program, ["--config=config.yaml", "--kubeconfig=absent"], { cwd });
    if (/Unable to (load|validate) the configuration/.test(all)) return "refused";
    return /unable to get kubeconfig/i.test(all) ? "taken" : all;
  };
  for (const { field, refused, fixed, only = KUEUE_VERSION } of REFUSED_CONFIGURATIONS) {
    expect(await outcome(refused), field).toBe(only === KUEUE_VERSION ? "refused" : "taken");
    if (only === KUEUE_VERSION) expect(await outcome(fixed), field).toBe("taken");
  }
});

test("the recorded verdicts on Kueue's objects are those of the API server with the webhooks on", async () => {
  const cases = readLines(join(ROOT, "tests", "cases", "queues.jsonl"));
  const release = KueueRelease.of(KUEUE_VERSION);
  const results = await inBatches(cases, async ({ id, object, server, webhook, refusedWith }) => ({
    id,
    isRefused: server === "reject" || webhook === "reject" || (refusedWith !== undefined && release.has(refusedWith)),
    refusal: await kube.refusal({
      ...object,
      metadata: { ...object.metadata, namespace: object.metadata.namespace && "default" },
    }),
  }));
  expect(results.filter(({ isRefused, refusal }) => isRefused !== (refusal !== undefined))).toEqual([]);
});

test("the webhooks are on: they refuse a lending limit above the quota", async () => {
  const { one } = await planned({ limits: { cpu: "10" }, queue: { sharing: "guaranteed" }, teams: [{ name: "a" }] });
  one("ClusterQueue").spec.resourceGroups[0].flavors[0].resources[0].lendingLimit = "10";
  expect(await kube.refusal(one("ClusterQueue"))).toMatch(/webhook.*lendingLimit/);
});

test("we refuse a LeaseCandidate exactly when the API server does", async () => {
  const version = mostly(
    ["1.2.3", "1.2.0", "1.2.0-rc.1", "1.2.3-rc.1+b5", "0.0.0", "2.0.0"],
    ["v1.2.3", "1.3", "01.2.3", "1.2.3-01", "1.2.3 ", "=1.2.3"],
    5,
  );
  const strategy = mostly(["OldestEmulationVersion", "example.com/newest"], ["Newest", "", "a/b/c"], 5);
  const candidate = some(
    {
      name: mostly(["Host_1.a", "b"], ["a b", "..a", "a:b"], 5),
      binaryVersion: version,
      emulationVersion: version,
      strategy,
    },
    "name",
    "binaryVersion",
    "strategy",
  );
  const results = await inBatches(fc.sample(candidate, { seed: SEED, numRuns: 200 }), async ({ name, ...spec }) => ({
    spec: { name, ...spec },
    ours: (await planned({ leases: [{ name: "lease", candidates: [{ name, ...spec }] }] })).errors.length > 0,
    real:
      (await kube.refusal({ ...ref("LeaseCandidate", name, "default"), spec: { leaseName: "lease", ...spec } })) !==
      undefined,
  }));
  expect(results.filter(({ ours, real }) => ours !== real)).toEqual([]);
  expect(new Set(results.map(({ real }) => real)).size).toBe(2);
});

test("we refuse an EC2NodeClass exactly when the API server does, or its controller would fail on it", async () => {
  const tags = mostly([{ team: "ml" }], [{ "": "x" }, { team: "" }]);
  const terms = (good, bad) => mostly(good.map((term) => [term]).concat([good]), [[], [{}], [bad], [bad, good[0]]], 8);
  const signals = mapOf(mostly(["memory.available"], ["memory"]), mostly(["5%", "1Gi"], ["101%"]), 1);
  const nic = some(
    { networkCardIndex: fc.nat(1), deviceIndex: fc.nat(1), interfaceType: fc.constantFrom("interface", "efa-only") },
    "networkCardIndex",
    "deviceIndex",
    "interfaceType",
  );
  const extra = {
    amiFamily: fc.constantFrom("AL2023", "Custom", "AL2", "Ubuntu"),
    instanceProfile: fc.constant("profile"),
    tags: mapOf(
      mostly(["team"], ["", "kubernetes.io/cluster/x", "karpenter.sh/nodepool", "eks:eks-cluster-name"], 3),
      fc.constant("x"),
    ),
    blockDeviceMappings: few(
      some({
        rootVolume: fc.boolean(),
        ebs: some({
          volumeSize: mostly(
            ["100Gi", "59000Gi", "58Ti", "64T", "17Ti"],
            ["100", "59001Gi", "18Ti", "59Ti", "1Mi", "0Gi"],
            2,
          ),
          snapshotID: fc.constant("snap-1"),
          volumeInitializationRate: mostly([undefined], [100, 99], 3),
        }),
      }),
    ),
    kubelet: some({
      evictionHard: signals,
      evictionSoft: signals,
      evictionSoftGracePeriod: signals,
      imageGCHighThresholdPercent: fc.nat(101),
      imageGCLowThresholdPercent: fc.nat(50),
      kubeReserved: mapOf(mostly(["cpu"], ["gpu"]), mostly(["1"], ["-1", "1GB"])),
    }),
    capacityReservationSelectorTerms: terms([{ id: "cr-1" }, { instanceMatchCriteria: "open" }], {
      id: "cr-1",
      ownerID: "123456789012",
    }),
    networkInterfaces: few(nic, 3),
    placementGroupSelector: some({ id: mostly(["pg-1"], ["1"]), name: fc.constant("near") }),
    connectionTracking: some({ udpTimeout: fc.integer({ min: 25, max: 65 }) }),
    metadataOptions: some({ httpTokens: mostly(["required"], ["yes"]), hopLimit: mostly([undefined], [1]) }),
  };
  const base = some(
    {
      role: mostly(["node"], ["", undefined]),
      amiSelectorTerms: mostly(
        [[{ alias: "al2023@v20260101" }], [{ alias: "windows2022@latest" }]],
        [
          [],
          [{ alias: "al2023" }],
          [{ alias: "windows2022@v1" }],
          [{ id: "ami-1" }],
          [{ id: "ami-1", name: "x" }],
          [{ alias: "al2@latest" }, { id: "ami-1" }],
          [{ owner: "self" }],
        ],
        5,
      ),
      subnetSelectorTerms: fc.oneof(
        terms([{ id: "subnet-1" }], { id: "subnet-1", tags: { a: "b" } }),
        tags.map((tags) => [{ tags }]),
      ),
      securityGroupSelectorTerms: terms([{ id: "sg-1" }, { name: "nodes" }], { name: "nodes", tags: { a: "b" } }),
    },
    "role",
    "amiSelectorTerms",
    "subnetSelectorTerms",
    "securityGroupSelectorTerms",
  );
  const specs = fc
    .tuple(base, fc.oneof(...Object.entries(extra).map(([name, values]) => values.map((value) => ({ [name]: value })))))
    .map(([a, b]) => ({ ...a, ...b }));
  const results = await inBatches(fc.sample(specs, { seed: SEED, numRuns: 600 }), async (spec) => ({
    spec,
    errors: (await planned({ nodeClass: { spec } })).errors,
    refusal: await kube.refusal({
      apiVersion: "karpenter.k8s.aws/v1",
      kind: "EC2NodeClass",
      metadata: { name: "sample" },
      spec,
    }),
  }));
  // The API server takes these, and AWS's controller then crashes on them or cannot decode them.
  const isUnusable = (error) => /^node-class-unusable .*(deviceName|ebs|evictionSoftGracePeriod.*)$/.test(error);
  expect(results.filter(({ errors, refusal }) => (refusal ? errors.length === 0 : !errors.every(isUnusable)))).toEqual(
    [],
  );
  expect(results.filter(({ refusal }) => !refusal).length).toBeGreaterThan(100);
});
