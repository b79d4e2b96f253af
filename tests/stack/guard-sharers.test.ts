/** An edit to a node class that NodePools outside its pool use, on the real engine. */
import { expect, test } from "vitest";
import { classSpec, guardWarnings, tokenIn, written } from "../support/guard";
import { HASTY, handWritten, newStack, pool } from "../support/stack";

const image = (version) => ({ amiSelectorTerms: [{ alias: `al2023@v${version}` }] });
const KEEPING = { drift: "whenEmpty" };
const unwrapped = (text) => text.replace(/\s+/g, " ");
const rendered = (stack) => Object.values(written(stack)).join("\n");

function owner(version, drift = "whenEmpty", options = {}) {
  const nodeClass = { name: "shared", ec2: classSpec(image(version)) };
  return pool({ name: "owner", nodeClass, disruption: { drift } }, options);
}

function user(disruption = {}, options = {}, name = "training") {
  return pool({ name, nodeClass: { name: "shared" }, disruption }, options);
}

async function up(stack, resources) {
  await stack.declare(resources);
  return stack.run("up", ...HASTY);
}

function passed({ code, all }) {
  expect(all).not.toContain("The guard refuses");
  expect(code, all).toBe(0);
  return unwrapped(all);
}

test("the pool that comes first refuses for one that comes later, until that one keeps its nodes", async () => {
  const later = { dependsOn: ["${owner}"] };
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1), training: user({}, later) }));

  const refusal = await up(stack, { owner: owner(2), training: user({}, later) });
  const token = tokenIn(refusal);
  expect(refusal.all).toContain('In "training":');
  expect(rendered(stack)).toContain("al2023@v1");
  passed(await stack.with({ WORKPOOL_ACCEPT: token }).run("up", ...HASTY));
  expect(rendered(stack)).toContain("al2023@v2");

  passed(await up(stack, { owner: owner(2), training: user(KEEPING, later) }));
  const kept = await up(stack, { owner: owner(3), training: user(KEEPING, later) });
  expect(passed(kept)).toContain("warning: workpool: caution");
  expect(passed(kept)).toContain("The guard does not see what this update does to a NodePool outside the pool");
});

test("drift: replace speaks only for a pool's own edits, and the refusal names each NodePool that stands in the way", async () => {
  const others = {
    kept: user(KEEPING, {}, "kept"),
    idle: user({}, {}, "idle"),
    training: user({ drift: "replace" }),
  };
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1, "replace"), ...others }));

  const refusal = await up(stack, { owner: owner(2, "replace"), ...others });
  tokenIn(refusal);
  expect(refusal.all).not.toContain('In "owner"');
  expect(unwrapped(refusal.all)).toContain('until it is empty: "idle", "training".');
});

test("a token does not accept the eviction of a pool that came after it", async () => {
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1), ci: user({}, {}, "ci") }));
  const token = tokenIn(await up(stack, { owner: owner(2), ci: user({}, {}, "ci") }));

  const others = { ci: user(KEEPING, {}, "ci"), training: user() };
  passed(await up(stack, { owner: owner(1), ...others }));
  await stack.declare({ owner: owner(2), ...others });
  expect(tokenIn(await stack.with({ WORKPOOL_ACCEPT: token }).run("up", ...HASTY))).not.toBe(token);
});

test("up judges as its preview does, though another pool has been written by then", async () => {
  const later = { dependsOn: ["${training}"] };
  const stack = await newStack();
  passed(await up(stack, { training: user(), owner: owner(1, "whenEmpty", later) }));

  await stack.declare({ training: user(KEEPING), owner: owner(2, "whenEmpty", later) });
  const token = tokenIn(await stack.run("preview"));
  expect(tokenIn(await stack.run("up", ...HASTY))).toBe(token);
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

test("a NodePool of no pool counts too", async () => {
  const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "shared" };
  const nodePool = {
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name: "by-hand" },
    spec: {
      template: { spec: { nodeClassRef, requirements: [] } },
      disruption: { consolidateAfter: "1h" },
    },
  };
  const byHand = handWritten([NODE_POOL_CRD, nodePool]);
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1, "replace"), byHand }));

  const refusal = await up(stack, { owner: owner(2, "replace"), byHand });
  tokenIn(refusal);
  expect(unwrapped(refusal.all)).toMatch(/In "by-hand":.*Give the NodePool the budget/);
});

test.each([
  ["before", { dependsOn: ["${training}"] }, {}],
  ["after", {}, { dependsOn: ["${owner}"] }],
])("a secret of a pool that comes %s the class is not shown", async (_, ofOwner, ofUser) => {
  const training = user({ budgets: [{ nodes: { "fn::secret": "37%" } }] }, ofUser);
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1, "whenEmpty", ofOwner), training }));

  const refusal = await up(stack, { owner: owner(2, "whenEmpty", ofOwner), training });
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
  expect(passed(await up(stack, { owner: owner(2), twin, ...elsewhere }))).not.toContain("training");
});

test("with a class of the name in two clusters, a NodePool of a third provider may be in either", async () => {
  const provider = (folder) => ({ type: "pulumi:providers:kubernetes", properties: { renderYamlToDirectory: folder } });
  const others = {
    second: provider("second"),
    third: provider("third"),
    twin: owner(1, "whenEmpty", { providers: ["${second}"] }),
    training: user({}, { providers: ["${third}"] }),
  };
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1), ...others }));
  expect(passed(await up(stack, { owner: owner(2), ...others }))).toMatch(/NodePool\/training.*which cluster it is in/);

  const nodeClass = { name: "shared", ec2: classSpec({ ...image(2), ipPrefixCount: 1 }) };
  const harmless = pool({ name: "owner", nodeClass, disruption: KEEPING });
  expect(passed(await up(stack, { owner: harmless, ...others }))).not.toContain("workpool: caution");
});

test("a pool that the same update creates has no nodes to lose", async () => {
  const stack = await newStack();
  passed(await up(stack, { owner: owner(1) }));
  passed(await up(stack, { training: user(), owner: owner(2, "whenEmpty", { dependsOn: ["${training}"] }) }));
});

test("deleting the class warns that the other pool may be left without one", async () => {
  const naming = (nodeClass) => pool({ name: "owner", deletionPolicy: "delete", nodeClass });
  const stack = await newStack();
  passed(await up(stack, { owner: naming({ name: "shared", ec2: classSpec() }), training: user() }));

  await stack.declare({ owner: naming({ name: "shared" }), training: user() });
  const warning = guardWarnings(await stack.preview()).join("\n");
  expect(unwrapped(warning)).toMatch(/caution: NodePool\/training.*can start no node without it/);
});
