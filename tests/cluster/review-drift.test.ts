import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { EDITS } from "../support/edits";
import { inputsOfSpec } from "../support/pools";
import { newStack, pool } from "../support/stack";
import { claimsOf, isDrifted, kube, occupy, readyClaims } from "../support/workloads";

async function drifted() {
  const claims = await Promise.all(EDITS.map(({ name }) => claimsOf(name)));
  return Object.fromEntries(
    EDITS.map(({ name }, i) => [name, ["none", "some", "all"][claims[i].filter(isDrifted).length]]),
  );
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
  const { changes } = await stack.review();
  const verdicts = Object.fromEntries(changes.map(({ name, nodes }) => [name, nodes]));
  expect(verdicts).toEqual(Object.fromEntries(EDITS.map(({ name, nodes }) => [name, nodes])));

  await stack.up();
  await expect.poll(drifted).toEqual(verdicts);
  // A wrong "none" would show as a mark that comes late.
  await sleep(15_000);
  expect(await drifted()).toEqual(verdicts);

  for (const deployment of deployments) await kube.remove(deployment);
  await stack.destroy();
});
