/** No object that is still declared is deleted, on the real engine. */
import { expect, test } from "vitest";
import { tokenIn, written } from "../support/guard";
import { workpool } from "../support/pools";
import { HASTY, WARN, changesOf, coreObject, newStack, pool } from "../support/stack";

const teams = (namespaces) => ({ teams: Object.entries(namespaces).map(([name, namespace]) => ({ name, namespace })) });
const childrenOf = async (stack, kind) =>
  (await stack.state()).deployment.resources
    .filter(({ type }) => type.endsWith(`:${kind}`))
    .map(({ urn, id }) => `${urn.split("::").at(-1)} ${id}`)
    .sort();

test("a team keeps its LocalQueue under any new name, even another team's, and with the guard off", async () => {
  const stack = await newStack();
  await stack.up(teams({ a: "one", b: "two" }));
  const lost = async (inputs) =>
    changesOf(await stack.preview(inputs)).filter((change) => /delete|replace/.test(change));

  for (const namespaces of [
    { c: "one", b: "two" },
    { b: "one", c: "two" },
    { d: "one", c: "two", b: "three" },
  ]) {
    expect(await lost(teams(namespaces))).toEqual([]);
    await stack.with({ WORKPOOL_GUARD: "off" }).must("up", ...HASTY);
    expect(Object.keys(written(stack)).filter((file) => file.includes("localqueue"))).toHaveLength(
      Object.keys(namespaces).length,
    );
  }
  await stack.must("up", ...HASTY, "--expect-no-changes");
  expect(await childrenOf(stack, "LocalQueue")).toEqual(["pool/b three/pool", "pool/c two/pool", "pool/d one/pool"]);

  // Team d takes the name of team c, which goes.
  expect(await lost(teams({ c: "one", b: "three" }))).toEqual(["delete LocalQueue pool/c"]);
  await stack.up();
  expect(await childrenOf(stack, "LocalQueue")).toEqual(["pool/b three/pool", "pool/c~ one/pool"]);
});

test("a flavor and a lease keep their objects when only their Pulumi names change", async () => {
  const stack = await newStack();
  const home = coreObject("Namespace", "ml");
  const declare = (flavor, ...leases) => stack.declare({ home, pool: pool({ flavors: [flavor], leases }) });
  await declare({ name: "x" }, { name: "l", namespace: "${home.id}" });
  await stack.up();

  // A namespace that is an Output is no part of the child's name, so the first child is now that of another Lease.
  const flavor = { name: "y", nodePoolName: "pool-x", resourceFlavorName: "pool-x" };
  await declare(flavor, { name: "l", namespace: "other" }, { name: "l", namespace: "ml" });
  await stack.must("preview");
  const changes = changesOf(await stack.preview());
  expect(changes.filter((change) => !change.startsWith("create"))).toEqual([]);
  expect(changes).toContain("create Lease pool/other/l");
});

test("a pool that is renamed in a refused update keeps its children in the next", async () => {
  const inputs = (image) => ({
    name: "kept",
    nodeLabels: { image },
    instanceTypes: [{ name: "m7i.large", hourlyPrice: 1 }],
  });
  const aliases = ["urn:pulumi:test::test::workpool:index:WorkPool::pool"];
  const stack = await newStack();
  await stack.up(inputs("1"));
  await stack.declare({ renamed: pool(inputs("2"), { aliases }) });
  tokenIn(await stack.run("up", ...HASTY));
  await stack.declare({ renamed: pool(inputs("1"), { aliases }) });
  expect(changesOf(await stack.preview())).toEqual([]);
});

test("a second child that a failed rename has left is forgotten, and the object stays", async () => {
  const stack = await newStack();
  await stack.up(teams({ b: "one" }));
  const state = await stack.state();
  const queue = state.deployment.resources.find(({ type }) => type.endsWith(":LocalQueue"));
  state.deployment.resources.push({ ...queue, urn: queue.urn.replace(/b$/, "a") });
  await stack.importState(state);
  const before = written(stack);

  await stack.up();
  await stack.up();
  expect(written(stack)).toEqual(before);
  expect(await childrenOf(stack, "LocalQueue")).toEqual(["pool/b one/pool"]);
});

test.each([
  ["gives it up", { from: { dependsOn: ["${to}"] } }],
  ["takes it", { to: { dependsOn: ["${from}"] } }],
])("a move between pools is refused if the later pool %s, and no token accepts it", async (_, order) => {
  const stack = await newStack();
  const declare = (owners, options = {}) => {
    const one = (name) =>
      pool({ leases: owners.includes(name) ? [{ name: "l" }] : [] }, { ...order[name], ...options });
    return stack.declare({ from: one("from"), to: one("to") });
  };
  const hasLease = () => Object.keys(written(stack)).some((file) => file.includes("-lease-"));
  await declare(["from"]);
  await stack.up();

  await declare(["to"]);
  const refused = await stack.with(WARN).run("preview", "--json");
  expect(refused.stdout).toMatch(/Lease\/default\/l[^]*1\. Leave them in \\"from\\"[^]*moved-between-pools/);
  expect(JSON.parse((await workpool(["review", "-", "--json"], refused.stdout)).stdout)).toMatchObject({
    level: "danger",
    guard: [{ token: null, accepted: false }],
  });
  await stack.with({ WORKPOOL_GUARD: "off" }).must("preview");
  expect((await stack.run("up", ...HASTY, "--continue-on-error")).all).toContain("[moved-between-pools]");
  expect(hasLease()).toBe(true);

  // The pool that came first may have written the Lease. These steps serve then too.
  await declare(["from", "to"], { retainOnDelete: true });
  await stack.up();
  await declare(["to"], { retainOnDelete: true });
  await stack.up();
  expect(hasLease()).toBe(true);
});
