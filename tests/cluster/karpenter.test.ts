import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { wholeRoundOverNewNodes } from "../support/karpenter-rounds";
import { condition } from "../support/kube";
import { KWOK, workpool } from "../support/pools";
import { newStack } from "../support/stack";
import { claimsOf, isDrifted, kube, namespace, occupy, readyClaims } from "../support/workloads";

const HASH = "karpenter.sh/nodepool-hash";

const names = (claims) => claims.map(({ metadata }) => metadata.name);

/** Waits until the controller has seen the NodePool's last edit, and returns the NodePool. */
async function observed(name) {
  await expect
    .poll(async () => {
      const pool = await kube.get("NodePool", name);
      return (
        condition(pool, "Ready")?.status === "True" &&
        condition(pool, "ValidationSucceeded").observedGeneration === pool.metadata.generation
      );
    })
    .toBe(true);
  return kube.get("NodePool", name);
}

test("a pod gets a node; limits, teams and metadata drift nothing; a drifted node stays in a freeze and goes after it", async () => {
  const clock = (hours) =>
    new Date(Date.now() + hours * 3_600_000).toLocaleTimeString("en-GB", {
      timeZone: "America/New_York",
      timeStyle: "short",
    });
  const freezes = [{ start: clock(-1), end: clock(2), timeZone: "America/New_York" }];
  const first = {
    name: "frozen",
    nodeClass: KWOK,
    deletionPolicy: "delete",
    limits: { cpu: "100" },
    nodeLabels: { "example.com/release": "1" },
    // Keeps other tests' pods, and their disruption budgets, off its node.
    taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
  };
  const stack = await newStack(kube);
  await stack.up(first);
  const hash = (await observed("frozen")).metadata.annotations[HASH];
  const deployment = await occupy("frozen");
  const [claim] = await readyClaims("frozen");
  await expect
    .poll(async () => (await kube.list("Pod", "default", "app=frozen"))[0].spec.nodeName)
    .toBe(claim.status.nodeName);

  const harmless = {
    ...first,
    limits: { cpu: "200", memory: "1Ti" },
    teams: [{ name: await namespace("frozen") }],
    metadata: { labels: { "example.com/owner": "ml" }, annotations: { note: "edited" } },
    disruption: { freezes },
  };
  await stack.up(harmless);
  expect((await observed("frozen")).metadata.annotations[HASH]).toBe(hash);
  expect((await claimsOf("frozen")).map(isDrifted)).toEqual([false]);

  const drifting = { ...harmless, nodeLabels: { "example.com/release": "2" } };
  await stack.upAnyway(drifting);
  await expect.poll(async () => (await claimsOf("frozen")).map(isDrifted)).toEqual([true]);
  await wholeRoundOverNewNodes(kube);
  expect(await claimsOf("frozen")).toMatchObject([{ metadata: { uid: claim.metadata.uid } }]);

  await stack.up({ ...drifting, disruption: {} });
  await expect.poll(async () => names(await claimsOf("frozen"))).not.toContain(claim.metadata.name);
  expect((await readyClaims("frozen"))[0].metadata.labels["example.com/release"]).toBe("2");

  await kube.remove(deployment);
  await stack.destroy();
  expect(await claimsOf("frozen")).toEqual([]);
});

test("a dated freeze that began today holds a drifted node, and one that ended yesterday lets it go", async () => {
  const timeZone = "Asia/Kolkata";
  const day = (fromToday) => new Date(Date.now() + fromToday * 86_400_000).toLocaleDateString("sv-SE", { timeZone });
  const flavor = (name, first, last) => ({
    name,
    disruption: { datedFreezes: [{ firstDay: day(first), lastDay: day(last), timeZone }] },
  });
  const first = {
    name: "dated",
    nodeClass: KWOK,
    deletionPolicy: "delete",
    queue: { enabled: false },
    taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
    flavors: [flavor("current", 0, 1), flavor("ended", -3, -1)],
  };
  const opening = `${first.flavors[0].disruption.datedFreezes[0].lastDay} 18:30 UTC`;
  const stack = await newStack(kube);
  expect((await stack.up(first)).all).toContain("dated-freeze-over");
  const deployments = [await occupy("dated-current"), await occupy("dated-ended")];
  const [[held], [freed]] = [await readyClaims("dated-current"), await readyClaims("dated-ended")];

  const { changes } = await stack.review({ ...first, nodeLabels: { "example.com/release": "2" } });
  expect(Object.fromEntries(changes.map(({ name, reason }) => [name, reason]))).toEqual({
    "dated-current": expect.stringContaining(opening),
    "dated-ended": expect.stringContaining("starting at once"),
  });
  await stack.upAnyway();
  await expect.poll(async () => (await claimsOf("dated-current")).map(isDrifted)).toEqual([true]);
  await Promise.all([
    expect.poll(async () => names(await claimsOf("dated-ended"))).not.toContain(freed.metadata.name),
    wholeRoundOverNewNodes(kube),
  ]);
  expect(names(await claimsOf("dated-current"))).toEqual([held.metadata.name]);

  for (const deployment of deployments) await kube.remove(deployment);
  await stack.destroy();
});

test.each([
  ["apply", "100"],
  ["create", 100],
])(
  "a NodePool from kubectl %s with the limit %j is imported, reviewed as safe, adopted and edited, and keeps its node",
  async (verb, cpu) => {
    const name = `adopted-${verb}`;
    const template = {
      metadata: {
        labels: { "example.com/tier": "batch" },
        annotations: { "example.com/note": "costs $5, or ${PRICE}$$" },
      },
      spec: {
        nodeClassRef: { ...KWOK, name: "default" },
        requirements: [{ key: "kubernetes.io/arch", operator: "In", values: ["amd64"] }],
        taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
      },
    };
    const disruption = { consolidationPolicy: "WhenEmpty", consolidateAfter: "1h" };
    await kube.kubectl(
      [verb, "-f", "-"],
      dump({
        apiVersion: "karpenter.sh/v1",
        kind: "NodePool",
        metadata: { name },
        spec: { template, disruption, limits: { cpu } },
      }),
    );
    await occupy(name);
    const claims = await readyClaims(name);
    const before = await observed(name);

    const exported = await kube.kubectl([
      "get",
      "nodepools",
      `--field-selector=metadata.name=${name}`,
      "-o",
      "yaml",
      "--show-managed-fields",
    ]);
    const program = await workpool(["import", "-", "--program", "yaml"], exported.stdout);
    expect(program.code).toBe(0);
    const stack = await newStack();
    await stack.useDefaultProvider(kube);
    await stack.write(program.stdout);
    expect(await stack.review()).toMatchObject({
      level: "safe",
      changes: [{ name, nodes: "none", reason: expect.stringContaining("live object") }],
    });
    await stack.up();

    await stack.write(program.stdout.replace('cpu: "100"', 'cpu: "200"'));
    expect((await stack.review()).level).toBe("safe");
    await stack.up();
    const after = await observed(name);
    expect(after.spec).toEqual({ ...before.spec, limits: { cpu: "200" } });
    expect(after.metadata).toMatchObject({
      uid: before.metadata.uid,
      annotations: { [HASH]: before.metadata.annotations[HASH] },
    });
    expect(names(await claimsOf(name))).toEqual(names(claims));
    expect((await claimsOf(name)).map(isDrifted)).toEqual([false]);
  },
);

test("adopting with inputs that leave out a live node label is reviewed as danger", async () => {
  const template = {
    metadata: { labels: { "example.com/tier": "batch" } },
    spec: { nodeClassRef: { ...KWOK, name: "default" }, requirements: [] },
  };
  await kube.kubectl(
    ["apply", "-f", "-"],
    dump({ apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata: { name: "careless" }, spec: { template } }),
  );
  const disruption = { consolidationPolicy: "WhenEmptyOrUnderutilized", consolidateAfter: "0s" };
  const stack = await newStack(kube);
  const review = await stack.review({
    name: "careless",
    nodeClass: KWOK,
    disruption,
    queue: { enabled: false },
    adopt: ["NodePool/careless"],
  });
  expect(review).toMatchObject({ level: "danger", changes: [{ nodes: "all" }] });
});
