/** The way out of a stack in which two pools own one object, followed word for word. */
import { expect, test } from "vitest";
import { ref } from "../support/kube";
import { KWOK } from "../support/pools";
import { newStack, pool } from "../support/stack";
import { kube, namespace } from "../support/workloads";

/** Version 0.1.0 let both pools in. Its state lacks only what this version needs to let them in, and the protections. */
async function deployAsReleased(stack, inputs) {
  await stack.declare({ p: pool(inputs, { retainOnDelete: true }), q: pool(inputs, { retainOnDelete: true }) });
  await stack.up();
  const state = await stack.state();
  state.deployment.resources = state.deployment.resources
    .filter(({ type }) => type !== "workpool:index:Protection")
    .map((resource) => ({ ...resource, retainOnDelete: undefined }));
  await stack.importState(state);
}

test("a copied pool is told apart from the original, and no live object is lost on the way", async () => {
  const home = await namespace("copied");
  const inputs = {
    name: "copied",
    namespace: home,
    nodeClass: KWOK,
    queue: { enabled: false },
    limits: { cpu: "1" },
    leases: [{ name: "trainer", serviceAccounts: ["trainer"] }],
  };
  const shared = [
    ["NodePool", "copied"],
    ["Lease", "trainer", home],
    ["Role", "trainer-lease", home],
    ["RoleBinding", "trainer-lease", home],
  ];
  const uids = () => Promise.all(shared.map(async (object) => (await kube.get(...object)).metadata.uid));
  const stack = await newStack(kube);
  await deployAsReleased(stack, inputs);
  const created = await uids();

  await stack.declare({ p: pool(inputs), q: pool(inputs) });
  const refusal = await stack.run("up", "--yes");
  expect(refusal.code).not.toBe(0);
  expect(refusal.all).toMatch(
    /1\. Set the resource option retainOnDelete: true on both pools\. Also set deletionPolicy: retain/,
  );

  const retaining = (properties) => pool({ ...properties, deletionPolicy: "retain" }, { retainOnDelete: true });
  const apart = { ...inputs, name: "copied-too", leases: [] };
  await stack.declare({ p: retaining(inputs), q: retaining(inputs) });
  expect((await stack.must("up", "--yes")).all).toContain("[retained-by-two-pools]");
  await stack.declare({ p: retaining(inputs), q: retaining(apart) });
  await stack.must("up", "--yes");
  await stack.declare({ p: pool(inputs), q: pool(apart) });
  expect((await stack.must("up", "--yes")).all).not.toContain("two-pools");
  expect(await uids()).toEqual(created);

  // The API server still counts the other pool as a manager of the fields. docs/deleting.md says how to end that.
  const last = { deletionPolicy: "delete", limits: { cpu: "2" } };
  await stack.declare({ p: pool({ ...inputs, ...last }), q: pool({ ...apart, ...last }) });
  const [, manager] = /conflict with "(pulumi-kubernetes-\w+)"/.exec((await stack.run("preview")).all);
  await kube.kubectl(
    ["apply", "--server-side", `--field-manager=${manager}`, "-f", "-"],
    JSON.stringify(ref("NodePool", "copied")),
  );
  await stack.up();
  expect(await uids()).toEqual(created);
  expect((await kube.get("NodePool", "copied")).spec.limits.cpu).toBe("2");
  await stack.destroy();
  expect(await kube.get("Lease", "trainer", home)).toBeUndefined();
});

test("a lease moves from one pool to another in the steps of docs/deleting.md, and stays the same object", async () => {
  const home = await namespace("moved");
  const inputs = (name, rest) => ({
    name,
    namespace: home,
    nodeClass: KWOK,
    queue: { enabled: false },
    limits: { cpu: "1" },
    deletionPolicy: "delete",
    ...rest,
  });
  const leases = [{ name: "trainer" }];
  const uid = async () => (await kube.get("Lease", "trainer", home))?.metadata.uid;
  const stack = await newStack(kube);
  const update = async (from, to, options) => {
    await stack.declare({ p: pool(inputs("moved-from", from), options), q: pool(inputs("moved-to", to)) });
    await stack.must("up", "--yes");
    return uid();
  };
  const created = await update({ leases }, {}, { retainOnDelete: true });
  expect(created).toBeDefined();
  expect(await update({}, { leases, adopt: ["Lease/trainer"] }, { retainOnDelete: true })).toBe(created);
  expect(await update({}, { leases })).toBe(created);
  await stack.destroy();
  expect(await uid()).toBeUndefined();
});

test("a flavor moves to another pool by the manual's steps, with no token, and keeps its objects", async () => {
  const flavor = { name: "gpu", nodePoolName: "moving-gpu", resourceFlavorName: "moving-gpu" };
  const adopt = ["NodePool/moving-gpu", "ResourceFlavor/moving-gpu"];
  const home = await namespace("moving");
  const inputs = (name, flavors, rest) => ({
    name,
    namespace: home,
    nodeClass: KWOK,
    deletionPolicy: "delete",
    flavors: [{ name: "own" }, ...flavors].map((one) => ({ ...one, limits: { cpu: "8" } })),
    ...rest,
  });
  const uids = () => Promise.all(adopt.map(async (label) => (await kube.get(...label.split("/")))?.metadata.uid));
  const stack = await newStack(kube);
  const update = async (from, to, options, rest) => {
    await stack.declare({ p: pool(inputs("moving-from", from), options), q: pool(inputs("moving-to", to, rest)) });
    await stack.must("up", "--yes");
    return uids();
  };
  const created = await update([flavor], []);
  expect(created).toEqual([expect.any(String), expect.any(String)]);
  await expect(update([], [flavor])).rejects.toThrow(/moved-between-pools|The guard refuses/);

  const retaining = { retainOnDelete: true };
  expect(await update([{ ...flavor, deletionPolicy: "retain" }], [], retaining)).toEqual(created);
  expect(await update([], [flavor], retaining, { adopt })).toEqual(created);
  expect(await update([], [flavor])).toEqual(created);
  await stack.destroy();
});
