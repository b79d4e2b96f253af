/** The tutorial's own files and commands, on a cluster whose machines are kwok's. */
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PLUGIN } from "../../tools/testbed/pulumi";
import { blocksOf, runBlock } from "../support/docs";
import { withoutPlugin } from "../support/install";
import { KWOK } from "../support/pools";
import { HASTY, newStack } from "../support/stack";
import { startWatchedCluster } from "../support/watched-cluster";

let cluster;
beforeAll(async () => void (cluster = await startWatchedCluster()));
afterAll(() => cluster?.stop());

/** All that differs from AWS: the kind of the node class, a type with GPUs, and a name that kwok's node names have room for. */
const onKwok = (text) =>
  text
    .replace("nodeClass: { name: default }", `nodeClass: ${JSON.stringify({ ...KWOK, name: "default" })}`)
    .replace("ec2nodeclass", "kwoknodeclass")
    .replace("- name: a100", "- name: a100\n    nodePoolName: gpu")
    .replace("p4d.24xlarge", "g48");

test("docs/first-pool.md runs a job on a GPU node, and its last step destroys the pool, which is protected until then", async () => {
  const { kube } = cluster;
  const blocks = (wanted) =>
    blocksOf("docs/first-pool.md").flatMap(({ language, text }) => (language === wanted ? onKwok(text) : []));
  const stack = withoutPlugin(await newStack());
  await stack.useAsInManual(kube);
  mkdirSync(join(stack.cwd, "node_modules"));
  symlinkSync(PLUGIN, join(stack.cwd, "node_modules", ".bin"));
  ["pool.yaml", "job.yaml"].forEach((name, i) => writeFileSync(join(stack.cwd, name), blocks("yaml")[i]));

  const steps = blocks("sh");
  const lastStep = steps.pop();

  // kwok misses a pod that is bound before it knows the node, until the pod changes again.
  const touch = ["annotate", "--overwrite", "pods", "--all", "--namespace=vision"];
  const nudging = setInterval(() => kube.kubectl([...touch, `example.com/at=${Date.now()}`]).catch(() => {}), 5000);
  const { code, all } = await runBlock(steps.join(""), stack).finally(() => clearInterval(nudging));
  expect(code, all).toBe(0);
  expect(all).toMatch(/ADMITTED.*\njob-hello-\S+ +training +training +True/);
  const [node] = await cluster.nodesOf({ metadata: { name: "hello", namespace: "vision" } });
  expect(node.metadata.labels["karpenter.sh/nodepool"]).toBe("gpu");

  const kinds = "nodepools,nodeclaims,resourceflavors,clusterqueues,localqueues,workloads";
  const objects = async () => (await kube.kubectl(["get", kinds, "--all-namespaces", "--output=name"])).stdout;
  const before = await objects();
  expect(before).toContain("nodepool.karpenter.sh/gpu");
  expect(await stack.run("destroy", ...HASTY)).toMatchObject({
    code: 1,
    all: expect.stringContaining("training/deletionPolicy"),
  });
  expect(await objects()).toBe(before);

  const destroyed = await runBlock(lastStep, stack);
  expect(destroyed.code, destroyed.all).toBe(0);
  expect(await objects()).toBe("");
  const rest = await kube.kubectl(["get", "nodes,namespaces", "--output=name"]);
  expect(rest.stdout).not.toContain(node.metadata.name);
  expect(rest.stdout).toContain("namespace/vision");
});
