/** These stop the API server and start with no CRDs, so they have a cluster of their own. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { goProgram } from "../../tools/testbed/programs";
import { startCluster } from "../support/cluster";
import { ref } from "../support/kube";
import { rendered } from "../support/pools";
import { exec, until } from "../support/process";
import { newStack } from "../support/stack";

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

function startUp({ cwd, env }) {
  return spawn("pulumi", ["up", "--yes", "--skip-preview", "--non-interactive", "--parallel=1"], {
    cwd,
    env,
    detached: true,
    stdio: "ignore",
  });
}

const relabelled = async (name) => (await kube.list("Lease", "default", `pool=${name},release=2`)).length;

test("an up that is killed halfway names its lock, and the next one ends with the right objects", async () => {
  const { stack, expectWhole } = await established(poolOf("killed", 20));
  const next = poolOf("killed", 40, "2");
  await stack.declarePool(next);
  const up = startUp(stack);
  await until("the update to begin", () => relabelled("killed"));
  process.kill(-up.pid, "SIGKILL");
  await once(up, "close");
  // Plugins have process groups of their own, and outlive the CLI.
  await exec("pkill", ["-KILL", "-f", stack.env.PULUMI_HOME]);
  expect(await relabelled("killed")).toBeLessThan(40);

  await expect(stack.up()).rejects.toThrow(/locked[^]*pulumi cancel/);
  await stack.must("cancel", "--yes");
  await stack.up();
  await expectWhole(next);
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
