import { expect, test } from "vitest";
import { EDITS } from "../support/edits";
import { condition, ref } from "../support/kube";
import { inputsOfSpec } from "../support/pools";
import { until } from "../support/process";
import { HASTY, newStack, pool } from "../support/stack";
import { claimsOf, isDrifted, kube, occupy, readyClaims } from "../support/workloads";

const HASH = "karpenter.sh/nodepool-hash";

async function drifted() {
  const claims = await Promise.all(EDITS.map(({ name }) => claimsOf(name)));
  return Object.fromEntries(
    EDITS.map(({ name }, i) => [name, ["none", "some", "all"][claims[i].filter(isDrifted).length]]),
  );
}

/**
 * Waits until Karpenter has judged the NodePool's nodes by its present spec. It leaves no mark on one that has not
 * drifted, so each of the two controllers on the way is given something else to do in the same step.
 */
async function judged(name) {
  const nodePool = ref("NodePool", name);
  await kube.patch(nodePool, { metadata: { annotations: { [HASH]: null } } });
  await until(`a new hash of ${name}`, async () => (await kube.live(nodePool)).metadata.annotations[HASH]);

  await kube.patch(nodePool, { spec: { disruption: { consolidateAfter: "0s" } } });
  const isConsolidatable = (claim) => condition(claim, "Consolidatable")?.status === "True";
  await until(`a look at the nodes of ${name}`, async () => (await claimsOf(name)).every(isConsolidatable));
}

test(`for ${EDITS.length} edits, the review of a real preview agrees with the NodeClaims that Karpenter marks as drifted`, async () => {
  const stack = await newStack(kube);
  const declare = (side) =>
    stack.declare(
      Object.fromEntries(
        EDITS.map((edit) => [edit.name, pool({ ...inputsOfSpec(edit[side]), deletionPolicy: "delete" })]),
      ),
    );
  await declare("before");
  await stack.up();
  const deployments = [];
  for (const { name } of EDITS) {
    for (const zone of ["a", "b"])
      deployments.push(await occupy(name, `${name}-${zone}`, { "topology.kubernetes.io/zone": `test-zone-${zone}` }));
  }
  for (const { name } of EDITS) await readyClaims(name, 2);
  expect(new Set(Object.values(await drifted()))).toEqual(new Set(["none"]));

  await declare("after");
  const { changes, guard } = await stack.review();
  const verdicts = Object.fromEntries(changes.map(({ name, nodes }) => [name, nodes]));
  expect(verdicts).toEqual(Object.fromEntries(EDITS.map(({ name, nodes }) => [name, nodes])));
  const draining = EDITS.filter(({ nodes }) => nodes === "all").map(({ name }) => name);
  expect(guard.map((refusal) => refusal.pool).sort()).toEqual(draining.sort());

  await stack.with({ WORKPOOL_ACCEPT: guard.map(({ token }) => token).join() }).must("up", ...HASTY);
  await expect.poll(drifted).toEqual(verdicts);
  // A wrong "none" would show as a mark that comes late.
  await Promise.all(EDITS.filter(({ nodes }) => nodes !== "all").map(({ name }) => judged(name)));
  expect(await drifted()).toEqual(verdicts);

  for (const deployment of deployments) await kube.remove(deployment);
  await stack.destroy();
});
