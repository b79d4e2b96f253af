/** New settings reach the nodes of a pool under running jobs, on the real engine, Kueue and Karpenter. */
import { expect, test } from "vitest";
import { tokenIn } from "../support/guard";
import { QUEUE_LABEL, job } from "../support/jobs";
import { wholeRoundOverNewNodes } from "../support/karpenter-rounds";
import { KWOK, workpool } from "../support/pools";
import { mustExec } from "../support/process";
import { HASTY, newStack } from "../support/stack";
import { claimsOf, isDrifted, kube, namespace, nodesOf, readyClaims } from "../support/workloads";

/** kwok's classes have no image, so a node label stands for it. */
const IMAGE = "example.com/image";
const [GROWS, FIXED] = ["renewed-grows", "renewed-fixed"];

const inputs = (image, drift) => ({
  name: "renewed",
  namespace: "renewed",
  nodeClass: KWOK,
  deletionPolicy: "delete",
  requirements: [{ key: "node.kubernetes.io/instance-type", values: ["c-4x-amd64-linux"] }],
  nodeLabels: { [IMAGE]: image },
  disruption: { drift, consolidateAfter: "1s" },
  flavors: [
    { name: "grows", limits: { cpu: "16" } },
    { name: "fixed", replicas: 2, quota: { cpu: "2" } },
  ],
});

function start(name, nodePool) {
  const metadata = { name, namespace: "renewed", labels: { [QUEUE_LABEL]: "renewed" } };
  const nodeSelector = { "karpenter.sh/nodepool": nodePool };
  return kube.create(job({ cpu: "500m" }, { metadata, nodeSelector, terminationGracePeriodSeconds: 0 }));
}

const end = ({ metadata }) => kube.kubectl(["delete", "job", metadata.name, "--namespace", metadata.namespace]);
const imagesUnder = async (one) => (await nodesOf(one)).map(({ metadata }) => metadata.labels[IMAGE]);
const imagesOf = async (nodePool) => (await claimsOf(nodePool)).map(({ metadata }) => metadata.labels[IMAGE]).sort();
const pods = async () =>
  (await kube.list("Pod", "renewed")).map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]);

const env = { PATH: kube.access.bin, HOME: kube.access.folder, KUBECONFIG: kube.access.kubeconfig };

async function renewalOf(nodePool) {
  const { stdout } = await workpool(["status", "--context", "test", "--json"], "", { env });
  return JSON.parse(stdout).nodePools.find(({ name }) => name === nodePool).renewal;
}

/** Runs the command that `status` gives. */
async function renewIdle(nodePool) {
  await expect.poll(async () => (await renewalOf(nodePool))?.idle).toHaveLength(1);
  await mustExec("/bin/sh", ["-c", (await renewalOf(nodePool)).command], { env });
}

test("one edit renews a flavor that grows and a static one, with no token and no eviction", async () => {
  await namespace("renewed");
  const stack = await newStack(kube);
  await stack.up(inputs("1"));
  await readyClaims(FIXED, 2);
  const jobs = [await start("on-grows", GROWS), await start("on-fixed", FIXED)];
  await expect.poll(() => Promise.all(jobs.map(imagesUnder))).toEqual([["1"], ["1"]]);
  const before = await pods();

  await stack.declarePool(inputs("2"));
  const refused = await stack.run("preview");
  tokenIn(refused);
  expect(refused.all).toMatch(/Safer: Set disruption.drift to whenEmpty/);

  expect((await stack.up(inputs("2", "whenEmpty"))).all).toContain("warning: workpool: caution");
  const claims = async () => [...(await claimsOf(GROWS)), ...(await claimsOf(FIXED))];
  await expect.poll(async () => (await claims()).map(isDrifted)).toEqual([true, true, true]);
  await wholeRoundOverNewNodes(kube);
  expect(await pods()).toEqual(before);
  expect(await renewalOf(FIXED)).toMatchObject({ renewed: 0, total: 2 });

  await stack.declarePool(inputs("2"));
  tokenIn(await stack.run("up", ...HASTY));

  await renewIdle(FIXED);
  await expect.poll(() => imagesOf(FIXED)).toEqual(["1", "2"]);
  expect(await pods()).toEqual(before);

  for (const one of jobs) await end(one);
  await expect.poll(() => imagesOf(GROWS)).toEqual([]);
  await renewIdle(FIXED);
  await expect.poll(() => imagesOf(FIXED)).toEqual(["2", "2"]);
  const next = [await start("next-on-grows", GROWS), await start("next-on-fixed", FIXED)];
  await expect.poll(() => Promise.all(next.map(imagesUnder))).toEqual([["2"], ["2"]]);

  for (const one of next) await end(one);
  await stack.destroy();
});
