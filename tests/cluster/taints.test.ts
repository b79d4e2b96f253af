/** The warnings on taints that mark a passing state, against what Karpenter and Kubernetes do with them. */
import { expect, test } from "vitest";
import { wholeRound } from "../support/karpenter-rounds";
import { condition } from "../support/kube";
import { checked, nodePool } from "../support/objects";
import { KWOK } from "../support/pools";
import { claimsOf, kube, occupy } from "../support/workloads";

/** Keeps other tests' pods off these nodes. */
const FENCE = { key: "example.com/batch", effect: "NoSchedule" };

const KEYS = [
  ...["unregistered", "disrupted"].map((name) => `karpenter.sh/${name}`),
  ...["not-ready", "unreachable", "network-unavailable", "unschedulable"].map((name) => `node.kubernetes.io/${name}`),
];

test("a node finishes starting unless its startup taint draws a warning", async () => {
  const taints = KEYS.flatMap((key) => ["NoSchedule", "NoExecute"].map((effect) => ({ key, effect })));
  const pools = taints.map((taint, i) => {
    const pool = nodePool(`startup-${i}`, { taints: [FENCE], limits: { nodes: 1 } });
    Object.assign(pool.spec.template.spec, { nodeClassRef: { ...KWOK, name: "default" }, startupTaints: [taint] });
    return pool;
  });
  const made = [];
  for (const pool of pools) made.push(await kube.create(pool), await occupy(pool.metadata.name));

  const told = (fateOf) => Promise.all(pools.map(async (pool, i) => ({ ...taints[i], fate: await fateOf(pool) })));
  const expected = await told((pool) =>
    checked([pool]).some(({ rule }) => rule === "startup-taint-never-removed") ? "StartupTaintsExist" : "Initialized",
  );
  const observed = () =>
    told(async (pool) => condition((await claimsOf(pool.metadata.name))[0], "Initialized")?.reason);
  await expect.poll(observed).toEqual(expected);
  // Each round begins by taking stray taints off the nodes.
  await wholeRound(kube);
  expect(await observed()).toEqual(expected);
  for (const object of made.toReversed()) await kube.remove(object);
});
