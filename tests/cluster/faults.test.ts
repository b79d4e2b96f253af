/** Most of these stop the API server or start with no CRDs, so they have a cluster of their own. */
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { goProgram } from "../../tools/testbed/programs";
import { startCluster } from "../support/cluster";
import { killUp, recover } from "../support/killed-up";
import { ref } from "../support/kube";
import { KWOK, rendered } from "../support/pools";
import { until } from "../support/process";
import { newStack } from "../support/stack";
import { kube as sharedKube } from "../support/workloads";

let cluster, kube;
beforeAll(async () => {
  cluster = await startCluster();
  kube = cluster.kube;
  await cluster.installCrds(join(await goProgram("karpenter"), "crds"));
});
afterAll(() => cluster.stop());

function poolOf(name, leases, release = "1") {
  return {
    name,
    metadata: { labels: { pool: name, release } },
    limits: { cpu: "10" },
    queue: { enabled: false },
    leases: Array.from({ length: leases }, (_, i) => ({ name: `${name}-${i}` })),
  };
}

/** Applies a pool, has its first Lease held, and returns a check that both that and the NodePool are still the same. */
async function established(inputs) {
  const stack = await newStack(kube);
  await stack.up(inputs);
  const lease = await kube.patch(ref("Lease", `${inputs.name}-0`, "default"), { spec: { holderIdentity: "leader" } });
  const nodePool = await kube.get("NodePool", inputs.name);
  async function expectWhole(final) {
    for (const object of await rendered(final))
      expect(await kube.live(object)).toMatchObject(object.kind === "Lease" ? { metadata: object.metadata } : object);
    expect(await kube.live(lease)).toMatchObject({
      metadata: { uid: lease.metadata.uid },
      spec: { holderIdentity: "leader" },
    });
    expect((await kube.live(nodePool)).metadata.uid).toBe(nodePool.metadata.uid);
  }
  return { stack, expectWhole };
}

const relabelled = async (name) => (await kube.list("Lease", "default", `pool=${name},release=2`)).length;

test("an up that is killed halfway names its lock, and the next one ends with the right objects", async () => {
  const { stack, expectWhole } = await established(poolOf("killed", 20));
  const next = poolOf("killed", 40, "2");
  await stack.declarePool(next);
  await killUp(stack, 1, () => relabelled("killed"));
  expect(await relabelled("killed")).toBeLessThan(40);

  await expect(stack.up()).rejects.toThrow(/locked[^]*pulumi cancel/);
  await recover(stack, kube);
  await expectWhole(next);
});

describe("a first up that is killed while it creates ClusterQueues", () => {
  const TEAMS = ["a", "b", "c"];
  const queuesOf = (name) => sharedKube.list("ClusterQueue", undefined, `pool=${name}`);
  const letFinish = (queue) => sharedKube.patch(queue, { metadata: { labels: { finish: "yes" } } });

  /** Pulumi goes on creating each ClusterQueue until the test labels it. */
  function queuedPool(name, cpusEach, labels = {}) {
    const annotations = { "pulumi.com/waitFor": "jsonpath={.metadata.labels.finish}" };
    return {
      name,
      nodeClass: KWOK,
      taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
      metadata: { labels: { pool: name, ...labels } },
      limits: { cpu: `${8 * cpusEach}` },
      quota: { cpu: `${4 * cpusEach}` },
      queue: { sharing: "guaranteed" },
      teams: TEAMS.map((team) => ({ name: team, share: 25, namespace: "default", queueName: `${name}-${team}` })),
      patches: [{ kind: "ClusterQueue", merge: { metadata: { annotations } } }],
    };
  }

  /** A stack whose state has none of the ClusterQueues that are in the cluster. */
  async function killedStack(inputs, env = {}) {
    const stack = await newStack(sharedKube);
    await stack.declarePool(inputs);
    const allExist = async () => (await queuesOf(inputs.name)).length === TEAMS.length;
    await killUp({ ...stack, env: { ...stack.env, ...env } }, 16, allExist);

    const { pending_operations: pending } = (await stack.state()).deployment;
    expect(pending.filter(({ resource }) => resource.inputs.kind === "ClusterQueue")).toHaveLength(TEAMS.length);
    for (const queue of await queuesOf(inputs.name)) await letFinish(queue);
    return stack;
  }

  /** Previews and applies lower limits with no label but the pool's, and returns the ClusterQueues. */
  async function expectToTakeEdit(stack, name) {
    await stack.declarePool(queuedPool(name, 200));
    await stack.must("up", "--yes");

    const queues = await queuesOf(name);
    const quotas = queues.map(({ spec }) => spec.resourceGroups[0].flavors[0].resources[0]);
    expect(quotas).toEqual(TEAMS.map(() => ({ name: "cpu", nominalQuota: "200" })));
    expect((await sharedKube.get("NodePool", name)).spec.limits).toEqual({ cpu: "1600" });
    expect((await stack.state()).deployment.pending_operations).toBeUndefined();
    return queues;
  }

  test.each([
    ["applied", {}],
    // As the Kubernetes provider does from 4.29 on.
    ["created", { PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY: "false" }],
  ])("takes edits after the manual's steps, if the provider had %s them", async (verb, env) => {
    const name = `killed-${verb}`;
    // Kueue stores 1000 as "1k", so even the same inputs conflict with the killed update.
    const stack = await killedStack(queuedPool(name, 1000, { release: "1" }), env);
    const [first, ...others] = await queuesOf(name);
    // As if the request had not reached the API server.
    await sharedKube.remove(first);
    await until("the ClusterQueue to go", async () => !(await sharedKube.live(first)));

    await Promise.all([recover(stack, sharedKube), until("the ClusterQueue to come back", () => letFinish(first))]);
    const queues = await expectToTakeEdit(stack, name);
    expect(queues.map(({ metadata }) => metadata.labels.release)).toEqual(TEAMS.map(() => undefined));
    expect(queues.slice(1).map(({ metadata }) => metadata.uid)).toEqual(others.map(({ metadata }) => metadata.uid));
  });

  test("refuses edits after a plain up, and takes them after the manual's steps", async () => {
    const name = "killed-plain";
    const stack = await killedStack(queuedPool(name, 100));
    await stack.must("cancel", "--yes");
    await stack.up();
    await stack.declarePool(queuedPool(name, 200));
    expect((await stack.run("preview")).all).toContain('conflict with "pulumi-kubernetes-');

    await recover(stack, sharedKube);
    await expectToTakeEdit(stack, name);
  });
});

test("an update that loses the API server fails, and the next one ends with the right objects", async () => {
  const { stack, expectWhole } = await established(poolOf("outage", 40));
  const next = poolOf("outage", 40, "2");
  await stack.declarePool(next);
  const update = stack.run("up", "--yes", "--skip-preview", "--parallel=1");
  await until("the update to begin", () => relabelled("outage"));
  await cluster.stopApiServer();
  const failed = await update.finally(cluster.startApiServer);
  expect(failed.code).not.toBe(0);
  expect(failed.all).toMatch(/connection refused|connection reset|unreachable|EOF|connection lost/);

  await stack.up();
  await expectWhole(next);
});

test("with a CRD missing, up names the kind, and goes through once the CRD is there", async () => {
  const inputs = poolOf("missing", 1);
  const { stack, expectWhole } = await established(inputs);
  const next = { ...inputs, experiments: [{ name: "smoke", image: "example.com/probe:1" }] };
  await expect(stack.up(next)).rejects.toThrow(/no matches for kind "Experiment"/);
  await expectWhole(inputs);

  await cluster.installCrds(join(await goProgram("argo"), "crds", "experiment-crd.yaml"));
  await stack.up();
  await expectWhole(next);
});

test("after a hand edit and a refresh, the preview names the field, and up puts the declared value back", async () => {
  const inputs = poolOf("edited", 1);
  const { stack, expectWhole } = await established(inputs);
  await kube.kubectl(["patch", "nodepool", "edited", "--type=merge", "-p", '{"spec":{"limits":{"cpu":"99"}}}']);
  await stack.must("refresh", "--yes", "--skip-preview");
  await expect(stack.must("preview")).rejects.toThrow(/conflict with "kubectl-patch"[^]*\.spec\.limits\.cpu/);
  await stack.up();
  await expectWhole(inputs);
});
