import { expect, test } from "vitest";
import { KWOK, byIdentity, rendered } from "../support/pools";
import { UNKNOWN, changesOf, coreObject, newStack, pool } from "../support/stack";
import { giveAddress, kube, namespace } from "../support/workloads";

async function uids(objects) {
  return Object.fromEntries(
    await Promise.all(
      Object.entries(byIdentity(objects)).map(async ([key, object]) => [key, (await kube.live(object))?.metadata.uid]),
    ),
  );
}

async function expectLive(inputs) {
  const objects = await rendered(inputs);
  for (const object of objects) expect(await kube.live(object)).toMatchObject(object);
  return objects;
}

test("a pool with every subject goes through preview, up, no change, an edit, and a destroy that protect refuses", async () => {
  const inputs = {
    name: "whole",
    namespace: await namespace("whole"),
    metadata: { labels: { "example.com/owner": "ml" } },
    nodeClass: KWOK,
    taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
    disruption: { expireAfter: "Never", freezes: [{ start: "08:00", end: "18:00", timeZone: "Europe/Berlin" }] },
    flavors: [
      { name: "cpu", limits: { cpu: "400", memory: "1600Gi" } },
      {
        name: "gpu",
        limits: { "nvidia.com/gpu": "32" },
        optInTaints: [{ key: "nvidia.com/gpu", effect: "NoSchedule" }],
      },
    ],
    queue: { sharing: "guaranteed", priorityClasses: [{ name: "whole-urgent", value: 100 }] },
    teams: [
      { name: "whole-a", share: 50, createNamespace: true, groups: ["vision"] },
      { name: "whole-b", createNamespace: true },
    ],
    leases: [{ name: "trainer", serviceAccounts: ["trainer"], coordinated: true }],
    ingressConfig: {
      controllerReplicas: 2,
      enableMetrics: true,
      enableServiceMonitor: true,
    },
    experiments: [{ name: "smoke", flavors: ["cpu"], image: "example.com/probe:1", duration: "1s" }],
    patches: [{ kind: "NodePool", name: "whole-gpu", merge: { spec: { weight: 7 } } }],
  };
  const stack = await newStack(kube);
  const objects = await rendered(inputs);

  expect((await stack.preview(inputs)).changeSummary).toEqual({ create: objects.length + 6 });
  expect(Object.values(await uids(objects)).filter(Boolean)).toEqual([]);

  await Promise.all([stack.up(), giveAddress("whole-ingress", "whole", "lb.example.com")]);
  await expectLive(inputs);
  const created = await uids(objects);
  expect(await stack.outputs()).toMatchObject({
    nodePools: ["whole-cpu", "whole-gpu"],
    resourceFlavors: ["whole-cpu", "whole-gpu"],
    clusterQueues: ["whole-whole-a", "whole-whole-b"],
    quota: { cpu: { cpu: "360", memory: "1440Gi", "nvidia.com/gpu": "0" }, gpu: { "nvidia.com/gpu": "32" } },
    leases: [{ name: "trainer", namespace: "whole" }],
    ingress: { className: "whole", hostname: "lb.example.com" },
    experiments: [{ name: "whole-smoke-cpu" }],
  });
  expect(changesOf(await stack.preview())).toEqual([]);
  await stack.must("refresh", "--yes", "--skip-preview");
  expect(changesOf(await stack.preview())).toEqual([]);

  inputs.flavors[0].limits.cpu = "800";
  await stack.up(inputs);
  await expectLive(inputs);

  const refusal = /deletionPolicy[^]*protected/;
  await expect(stack.must("destroy", "--yes")).rejects.toThrow(refusal);
  expect(await uids(objects)).toEqual(created);

  await stack.up({ ...inputs, deletionPolicy: "delete" });
  await stack.destroy();
  const left = Object.entries(await uids(objects)).filter(([, uid]) => uid);
  expect(left.map(([key]) => key)).toEqual(["Namespace/whole-a", "Namespace/whole-b"]);
});

test.each(["shared", "guaranteed"])(
  "under %s, reordering, adding and switching the API version keep every UID",
  async (sharing) => {
    const team = (name) => ({ name: `${sharing}-${name}`, createNamespace: true });
    const flavors = [
      { name: "default", limits: { cpu: "10" } },
      { name: "big", limits: { cpu: "100" } },
    ];
    const queue = { sharing, cohort: `${sharing}-org`, priorityClasses: [{ name: `${sharing}-low`, value: -1 }] };
    const first = {
      name: `uid-${sharing}`,
      nodeClass: KWOK,
      deletionPolicy: "delete",
      flavors,
      queue,
      teams: [team("a"), team("b")],
    };
    const reordered = { ...first, flavors: flavors.toReversed(), teams: first.teams.toReversed() };
    const grown = {
      ...reordered,
      flavors: [{ name: "added", limits: { cpu: "1" } }, ...reordered.flavors],
      teams: [team("c"), ...reordered.teams],
    };
    const stack = await newStack(kube);
    await stack.up(first);
    const objects = await rendered(first);
    const before = await uids(objects);

    for (const inputs of [reordered, grown, { ...grown, queue: { ...queue, apiVersion: "v1beta1" } }, grown]) {
      await stack.up(inputs);
      await expectLive(inputs);
      expect(await uids(objects)).toEqual(before);
    }
    await stack.destroy();
  },
);

test("the first team takes over the LocalQueue of a pool that had none", async () => {
  const inputs = {
    name: "takeover",
    namespace: await namespace("takeover"),
    nodeClass: KWOK,
    deletionPolicy: "delete",
  };
  const stack = await newStack(kube);
  await stack.up(inputs);
  const objects = await rendered(inputs);
  const before = await uids(objects);
  await stack.up({ ...inputs, teams: [{ name: "takeover" }] });
  expect(await uids(objects)).toEqual(before);
  await stack.destroy();
});

test("two pools with the same flavors and teams live in one stack, and retain leaves a NodePool", async () => {
  const common = { nodeClass: KWOK, flavors: [{ name: "cpu" }], teams: [{ name: await namespace("twins") }] };
  const inputs = {
    "twin-a": { ...common, deletionPolicy: "delete" },
    "twin-b": { ...common, deletionPolicy: "retain" },
  };
  const stack = await newStack(kube);
  await stack.declare({ "twin-a": pool(inputs["twin-a"]), "twin-b": pool(inputs["twin-b"]) });
  await stack.up();
  for (const [name, own] of Object.entries(inputs)) await expectLive({ name, ...own });

  const { resources } = (await stack.state()).deployment;
  const children = resources.filter(({ type }) => type.startsWith("kubernetes:"));
  expect(children).toHaveLength(8);
  for (const child of children) expect(child.provider).toContain("::pulumi:providers:kubernetes::cluster::");

  await stack.destroy();
  expect(await kube.get("NodePool", "twin-a-cpu")).toBeUndefined();
  expect(await kube.get("NodePool", "twin-b-cpu")).toBeDefined();
});

test("with --skip-preview, protect still keeps every object", async () => {
  const inputs = { name: "hasty", nodeClass: KWOK };
  const stack = await newStack(kube);
  await stack.up(inputs);
  const objects = await rendered(inputs);
  const created = await uids(objects);
  await expect(stack.destroy()).rejects.toThrow(/protected/);
  await expectLive(inputs);
  expect(await uids(objects)).toEqual(created);
});

test("an edit to an immutable field fails, and the NodePool stays", async () => {
  const inputs = { name: "immutable", nodeClass: KWOK, deletionPolicy: "delete", queue: { enabled: false } };
  const stack = await newStack(kube);
  await stack.up(inputs);
  const { uid } = (await kube.get("NodePool", "immutable")).metadata;
  await expect(stack.up({ ...inputs, nodeClass: { kind: "EC2NodeClass" } })).rejects.toThrow(/immutable/);
  expect((await kube.get("NodePool", "immutable")).metadata.uid).toBe(uid);
});

test("with one unknown limit the preview shows all else, and a secret stays out of messages and state", async () => {
  const SECRET = "hunter2-in-the-pool";
  const inputs = (cpu, secret) => ({
    name: "held",
    namespace: "default",
    nodeClass: KWOK,
    deletionPolicy: "delete",
    limits: { cpu, memory: "100Gi" },
    nodeLabels: { "kubernetes.io/arch": secret, "example.com/open": "yes" },
  });
  const stack = await newStack(kube);
  // A namespace's id is its name, and is not known until it exists.
  const source = coreObject("Namespace", "64");
  await stack.declare(
    { source, pool: pool(inputs("${source.id}", "${token}")) },
    { config: { token: { type: "string", secret: true, default: "unset" } } },
  );
  await stack.must("config", "set", "--secret", "token", SECRET);

  const preview = await stack.preview();
  const children = preview.steps
    .filter(({ urn }) => urn.includes("WorkPool$kubernetes:"))
    .map(({ newState }) => newState.inputs);
  const expected = JSON.stringify(await rendered(inputs("1000", "SECRET")))
    .replace(/"(1000|900)"/g, `"${UNKNOWN}"`)
    .replaceAll('"SECRET"', '"[secret]"');
  expect(byIdentity(children)).toEqual(byIdentity(JSON.parse(expected)));
  expect(preview.diagnostics.map(({ message }) => message).join()).toMatch(/\[secret\].*unknown-value/);

  const up = await stack.up();
  await expectLive(inputs("64", SECRET));
  for (const text of [JSON.stringify(preview), up.all, JSON.stringify(await stack.state())])
    expect(text).not.toContain(SECRET);
  await stack.destroy();
});
