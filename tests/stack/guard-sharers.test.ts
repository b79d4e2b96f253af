/** An edit to a node class that NodePools outside its pool use, on the real engine. */
import { expect, test } from "vitest";
import { classSpec, guardWarnings, tokenIn, written } from "../support/guard";
import { HASTY, handWritten, newStack, pool } from "../support/stack";

const image = (version) => ({ amiSelectorTerms: [{ alias: `al2023@v${version}` }] });
const rendered = (stack) => Object.values(written(stack)).join("\n");

function owner(version, drift = "whenEmpty", options = {}) {
  const nodeClass = { name: "shared", ec2: classSpec(image(version)) };
  return pool({ name: "owner", nodeClass, disruption: { drift } }, options);
}

function user(disruption = {}, options = {}) {
  return pool({ name: "training", nodeClass: { name: "shared" }, disruption }, options);
}

async function up(stack, resources) {
  await stack.declare(resources);
  return stack.run("up", ...HASTY);
}

function passed({ code, all }) {
  expect(all).not.toContain("The guard refuses");
  expect(code).toBe(0);
  return all;
}

test("the pool that comes first refuses for one that comes later, until that one keeps its nodes or lets them go", async () => {
  const later = { dependsOn: ["${owner}"] };
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1), training: user({}, later) }));

  const refusal = await up(stack, { owner: owner(2), training: user({}, later) });
  const token = tokenIn(refusal);
  expect(refusal.all).toContain('In "training":');
  expect(rendered(stack)).toContain("al2023@v1");
  passed(await stack.with({ WORKPOOL_ACCEPT: token }).run("up", ...HASTY));
  expect(rendered(stack)).toContain("al2023@v2");

  passed(await up(stack, { owner: owner(2), training: user({ drift: "whenEmpty" }, later) }));
  const kept = await up(stack, { owner: owner(3), training: user({ drift: "whenEmpty" }, later) });
  expect(passed(kept)).toContain("warning: workpool: caution");

  passed(await up(stack, { owner: owner(3), training: user({ drift: "replace" }, later) }));
  const asked = await up(stack, { owner: owner(4), training: user({ drift: "replace" }, later) });
  expect(passed(asked)).toContain("warning: workpool: danger");
});

/** With no cluster, the Kubernetes provider learns a kind's scope from this. */
const NODE_POOL_CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "nodepools.karpenter.sh" },
  spec: {
    group: "karpenter.sh",
    scope: "Cluster",
    names: { kind: "NodePool", plural: "nodepools" },
    versions: [{ name: "v1", served: true, storage: true }],
  },
};

test("a NodePool of no pool counts too, drift: replace does not speak for it, and its secrets are not shown", async () => {
  const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "shared" };
  const nodePool = {
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name: "by-hand" },
    spec: {
      template: { spec: { nodeClassRef, requirements: [] } },
      disruption: { consolidateAfter: "1h", budgets: [{ nodes: { "fn::secret": "37%" } }] },
    },
  };
  const byHand = handWritten([NODE_POOL_CRD, nodePool]);
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1, "replace"), byHand }));

  const refusal = await up(stack, { owner: owner(2, "replace"), byHand });
  tokenIn(refusal);
  expect(refusal.all).not.toContain("37%");
});

test("a secret of another pool is not shown", async () => {
  const training = user({ budgets: [{ nodes: { "fn::secret": "37%" } }] });
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1), training }));

  const refusal = await up(stack, { owner: owner(2), training });
  tokenIn(refusal);
  expect(refusal.all).toContain('"training"');
  expect(refusal.all).not.toContain("37%");
});

test("another provider counts as another cluster only if that has a class of the name too", async () => {
  const second = { type: "pulumi:providers:kubernetes", properties: { renderYamlToDirectory: "second" } };
  const there = { providers: ["${second}"] };
  const stack = await newStack();
  const elsewhere = { second, training: user({}, there) };
  passed(await up(stack, { owner: owner(1), ...elsewhere }));
  tokenIn(await up(stack, { owner: owner(2), ...elsewhere }));

  const twin = owner(1, "whenEmpty", there);
  passed(await up(stack, { owner: owner(1), twin, ...elsewhere }));
  passed(await up(stack, { owner: owner(2), twin, ...elsewhere }));
});

test("a pool that the same update creates has no nodes to lose", async () => {
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1) }));
  passed(await up(stack, { training: user(), owner: owner(2, "whenEmpty", { dependsOn: ["${training}"] }) }));
});

test("deleting the class warns that the other pool can start no node", async () => {
  const naming = (nodeClass) => pool({ name: "owner", deletionPolicy: "delete", nodeClass });
  const stack = await newStack();
  passed(await up(stack, { owner: naming({ name: "shared", ec2: classSpec() }), training: user() }));

  await stack.declare({ owner: naming({ name: "shared" }), training: user() });
  const warning = guardWarnings(await stack.preview()).join("\n");
  expect(warning).toMatch(/"training" still uses the class/);
});
