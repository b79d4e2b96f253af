/** The component on the real engine, with manifests rendered to a folder. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runTypeScript, typescriptStack } from "../support/install";
import { byIdentity, planned, readYamlFile, rendered, workpool } from "../support/pools";
import { UNKNOWN, WARN, changesOf, manifestsOf, newStack, pool } from "../support/stack";

const children = async (stack) =>
  (await stack.state()).deployment.resources.filter(({ urn }) => urn.includes("WorkPool$"));

test("bad input gets all its errors at once, each with its path, before any child and with no secret", async () => {
  const stack = await newStack();
  const inputs = {
    limits: { memory: "${token}" },
    disruption: { budgets: [{ schedule: "0 0 * * 7", duration: "1h" }] },
    teams: [{ name: "A" }],
  };
  await stack.declare({ pool: pool(inputs) }, { config: { token: { type: "string", secret: true, default: "" } } });
  await stack.must("config", "set", "--secret", "token", "hunter2");
  const { code, all } = await stack.run("up", "--yes", "--skip-preview");
  expect(code).not.toBe(0);
  for (const words of [
    "3 errors",
    "limits.memory: ",
    "disruption.budgets[0].schedule: ",
    "[cron-syntax]",
    "teams[0].name: ",
  ])
    expect(all).toContain(words);
  expect(all).not.toMatch(/hunter2|^\s+at /m);
  expect(await children(stack)).toEqual([]);
  expect(existsSync(join(stack.cwd, "manifests"))).toBe(false);
});

test("a null ahead of an Output in one input is an absent field", async () => {
  const stack = await newStack();
  await stack.declare({ pool: pool({ nodeClass: { group: null, name: "${cluster.id}" } }) });
  const [nodePool] = manifestsOf((await stack.preview()).steps.map(({ newState }) => newState));
  expect(nodePool.spec.template.spec.nodeClassRef).toEqual({
    group: "karpenter.k8s.aws",
    kind: "EC2NodeClass",
    name: UNKNOWN,
  });
});

test("an aliased rename of the resource changes no child, and a Lease that moves is another Lease", async () => {
  const inputs = { name: "kept", leases: [{ name: "l" }] };
  const stack = await newStack();
  await stack.declare({ old: pool(inputs) });
  await stack.up();
  await stack.declare({ renamed: pool(inputs, { aliases: ["urn:pulumi:test::test::workpool:index:WorkPool::old"] }) });
  expect(changesOf(await stack.preview())).toEqual([]);
  await stack.declare({ old: pool({ ...inputs, leases: [{ name: "l", namespace: "other" }] }) });
  expect(changesOf(await stack.preview()).filter((change) => change.includes("Lease"))).toEqual([
    "create Lease old/other/l",
    "delete Lease old/default/l",
  ]);
});

test("the review of a real preview tells a protected NodePool that leaves from a retained one", async () => {
  const flavors = [{ name: "stays" }, { name: "kept", deletionPolicy: "retain" }, { name: "guarded" }];
  const stack = await newStack();
  await stack.up({ queue: { enabled: false }, flavors });
  await stack.declarePool({ queue: { enabled: false }, flavors: flavors.slice(0, 1) });
  const { stdout } = await stack.with(WARN).run("preview", "--json", "--show-sames");
  const review = JSON.parse((await workpool(["review", "-", "--json"], stdout)).stdout);
  expect(review).toMatchObject({
    level: "danger",
    changes: [
      { name: "pool-guarded", nodes: "all" },
      { name: "pool-kept", nodes: "none" },
    ],
  });
  expect(review.errors.join()).toContain("protected");
});

test("a real preview without --show-sames is known to be incomplete", async () => {
  const stack = await newStack();
  await stack.up({ limits: { cpu: "10" }, quota: { cpu: "9" } });
  await stack.declarePool({ limits: { cpu: "10" }, quota: { cpu: "50" } });
  const { stdout } = await workpool(["review", "-"], (await stack.must("preview", "--json")).stdout);
  expect(stdout).toMatch(/caution[^]*--show-sames/);
});

test("Outputs at any depth, known or secret as a whole, give the same objects", async () => {
  const inputs = readYamlFile("tests/cases/everything.yaml");
  const stack = await typescriptStack(`
    import * as pulumi from "@pulumi/pulumi";
    import { WorkPool } from "@workpool/workpool";
    const inputs: any = ${JSON.stringify(inputs)};
    new WorkPool("pool", { ...inputs, flavors: pulumi.output(inputs.flavors), teams: inputs.teams.map(pulumi.output), nodeLabels: pulumi.secret(inputs.nodeLabels) });`);
  await runTypeScript(stack);
  const shown = JSON.parse((await stack.must("stack", "export", "--show-secrets")).stdout, (_, value) =>
    value?.plaintext ? JSON.parse(value.plaintext) : value,
  );
  expect(byIdentity(manifestsOf(shown.deployment.resources))).toEqual(byIdentity(await rendered(inputs)));
  expect(
    manifestsOf(await children(stack)).find(({ kind }) => kind === "NodePool").spec.template.metadata.labels[
      "example.com/tier"
    ],
  ).toHaveProperty("ciphertext");
});

test("the TypeScript program that import prints compiles, runs, and makes the NodePools that it read", async () => {
  const { all } = await planned(readYamlFile("tests/cases/everything.yaml"));
  const nodePools = all("NodePool");
  const { stdout } = await workpool(["import", "-", "--program", "typescript"], [...nodePools, ...all("EC2NodeClass")]);
  expect(stdout).toContain('"NodePool/everything-a100"');
  // There is no cluster here to adopt from.
  const stack = await typescriptStack(stdout.replace(/adopt: \[[^\]]*\],/g, ""));
  await runTypeScript(stack);
  expect(byIdentity(manifestsOf(await children(stack)))).toEqual(byIdentity([...nodePools, ...all("EC2NodeClass")]));
});

test("the TypeScript program of import --queues compiles with its patches and comments, and makes the same objects", async () => {
  const { manifests } = await planned({
    ...readYamlFile("tests/cases/everything-else.yaml"),
    ingressConfig: undefined,
  });
  manifests.find(({ kind }) => kind === "ClusterQueue").spec.namespaceSelector = { matchLabels: { team: "data" } };
  const { stdout } = await workpool(["import", "--queues", "-", "--program", "typescript"], manifests);
  expect(stdout).toMatch(/\/\/ .*\n +\{\n +kind: "ClusterQueue"[^]*"spec.namespaceSelector"/);
  // There is no cluster here to adopt from.
  const stack = await typescriptStack(stdout.replace(/adopt: \[[^\]]*\],?/g, ""));
  await runTypeScript(stack);
  const specs = (objects) =>
    byIdentity(
      objects.map(({ kind, metadata: { name, namespace }, spec }) => ({ kind, metadata: { name, namespace }, spec })),
    );
  expect(specs(manifestsOf(await children(stack)))).toEqual(specs(manifests));
});
