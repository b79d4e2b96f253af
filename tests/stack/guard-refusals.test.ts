/** What the guard refuses and how a token accepts it, on the real engine. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../tools/project";
import { breakWriteOf, classSpec, guardWarnings, tokenIn, written } from "../support/guard";
import { workpool } from "../support/pools";
import { edited } from "../support/previews";
import { HASTY, WARN, coreObject, newStack, pool } from "../support/stack";

const labelled = (image, more) => ({ nodeLabels: { image }, limits: { cpu: "10" }, ...more });
const accepting = (token) => ({ WORKPOOL_ACCEPT: token });
const reviewOf = async (preview, ...flags) => workpool(["review", "-", "--json", ...flags], preview);

test("a template edit is refused however Pulumi is run, before anything of the pool is written or deleted", async () => {
  const stack = await newStack();
  await stack.up(labelled("1", { leases: [{ name: "goes" }] }));
  const before = written(stack);
  await stack.declarePool(labelled("2", { limits: { cpu: "20" } }));

  const token = tokenIn(await stack.run("preview"));
  for (const flags of [
    ["--yes"],
    HASTY,
    [...HASTY, "--continue-on-error"],
    [...HASTY, "--target", "**NodePool::pool/pool"],
  ]) {
    expect(tokenIn(await stack.run("up", ...flags)), flags.join(" ")).toBe(token);
    expect(written(stack)).toEqual(before);
  }

  const [warning] = guardWarnings(JSON.parse((await stack.run("preview", "--json")).stdout));
  expect(warning).toMatch(/danger[^]*"1" to "2"[^]*Safer:[^]*WORKPOOL_GUARD=warn[^]*workpool:accept \w+\n$/);
  expect(warning.split("\n").length).toBeLessThan(25);
});

test("a token accepts its own edit, once", async () => {
  const stack = await newStack();
  await stack.up(labelled("1"));
  await stack.declarePool(labelled("2"));
  const token = tokenIn(await stack.run("preview"));
  await stack.must("config", "set", "workpool:accept", `0123456789, ${token}`);

  await stack.declarePool(labelled("3"));
  const other = await stack.run("preview");
  expect(tokenIn(other)).not.toBe(token);
  expect(other.all).toMatch(/list\s+both/);
  await stack.declarePool(labelled("2"));
  expect((await stack.with(accepting("abcdefabcd")).run("preview")).all).toMatch(/While\s+WORKPOOL_ACCEPT/);
  expect((await stack.must("up", "--yes")).all).toContain(`The token ${token} accepts this update.`);
  expect(Object.values(written(stack)).join()).toContain('image: "2"');

  await stack.declarePool(labelled("1"));
  await stack.with(accepting(tokenIn(await stack.run("preview")))).must("up", ...HASTY);
  await stack.declarePool(labelled("2"));
  expect(tokenIn(await stack.run("up", ...HASTY))).not.toBe(token);
});

test("after a failure the token holds for what is left, and going back needs one too", async () => {
  const flavors = [{ name: "x" }, { name: "y" }];
  const inputs = (image) => ({ nodeLabels: { image }, flavors });
  const stack = await newStack();
  await stack.up(inputs("1"));
  await stack.declarePool(inputs("2"));
  const token = tokenIn(await stack.run("preview"));

  const mend = breakWriteOf(stack, "nodepool-default-pool-y");
  const failed = await stack.with(accepting(token)).run("up", ...HASTY, "--continue-on-error");
  expect(failed).toMatchObject({ code: 1, all: expect.stringContaining("is a directory") });
  mend();
  expect(Object.values(written(stack)).filter((text) => text.includes('image: "2"'))).toHaveLength(1);

  expect((await stack.run("preview")).all).toContain("its change to NodePool/pool-y would");
  await stack.declarePool(inputs("1"));
  expect((await stack.with(accepting(token)).run("preview")).all).toContain("its change to NodePool/pool-x would");
  await stack.declarePool(inputs("2"));
  await stack.with(accepting(token)).must("up", ...HASTY);
  expect(Object.values(written(stack)).filter((text) => text.includes('image: "2"'))).toHaveLength(2);
  expect((await stack.must("preview", "--expect-no-changes")).all).not.toContain("workpool: ");
});

test("an edit that a run left out is still refused afterwards", async () => {
  const stack = await newStack();
  await stack.up({ nodeLabels: { image: "1" }, flavors: [{ name: "x" }, { name: "y" }] });
  await stack.declarePool({ nodeLabels: { image: "2" }, flavors: [{ name: "x" }, { name: "y" }] });
  const token = tokenIn(await stack.run("preview"));

  await stack.with(WARN).must("up", ...HASTY, "--target", "**ClusterQueue**");
  await stack.with({ WORKPOOL_GUARD: "off" }).must("up", ...HASTY, "--exclude", "**NodePool**");
  expect(tokenIn(await stack.run("up", ...HASTY))).toBe(token);

  for (const flags of [
    ["--target", "**ClusterQueue**"],
    ["--exclude", "**NodePool**"],
  ]) {
    await stack.with(accepting(token)).must("up", ...HASTY, ...flags);
    expect(tokenIn(await stack.run("preview"))).toBe(token);
  }

  await stack.with(accepting(token)).must("up", ...HASTY, "--target", "**NodePool::pool/pool-x");
  expect((await stack.run("up", ...HASTY)).all).toContain("its change to NodePool/pool-y would");
});

test.each(["0.1.0", "0.2.0"])("a stack of %s is guarded at its first preview", async (version) => {
  const folder = join(ROOT, "tests", "cases", "compatibility", version);
  const program = JSON.parse(readFileSync(join(folder, "program.json"), "utf8"));
  const stack = await (await newStack()).write(JSON.stringify(program));
  await stack.must("stack", "import", "--file", join(folder, "state.json"));
  expect(guardWarnings(await stack.preview())).toEqual([]);

  const edit = ({ resources }) => (resources.pool.properties.nodeLabels["example.com/cost"] = "a");
  await stack.write(JSON.stringify(edited(program, edit)));
  const refused = await stack.run("preview");
  tokenIn(refused);
  expect(refused.all).toContain("transforms");
});

test("a value that is unknown in the preview is judged in the update", async () => {
  const stack = await newStack();
  const declare = (name) =>
    stack.declare({
      role: coreObject("ConfigMap", name),
      pool: pool({ nodeClass: { spec: classSpec({ role: "${role.id}" }) } }),
    });
  await declare("first");
  await stack.up();
  await declare("second");
  const preview = await stack.must("preview");
  expect(preview.all).toContain("pulumi up may refuse");
  expect(preview.all).not.toContain("workpool:accept");
  expect((await workpool(["review", "-"], await stack.preview())).stdout).toContain("pulumi up may refuse");

  const token = tokenIn(await stack.run("up", "--yes"));
  expect(written(stack)["karpenter.k8s.aws_v1-ec2nodeclass-default-pool.yaml"]).toContain("first");
  await stack.with(accepting(token)).must("up", "--yes");
  expect(written(stack)["karpenter.k8s.aws_v1-ec2nodeclass-default-pool.yaml"]).toContain("second");
});

test("a new spelling in kubelet is refused if the pool names a Karpenter that hashes its text", async () => {
  const inputs = (clusterDNS, karpenterVersion) => ({
    karpenterVersion,
    nodeClass: { spec: classSpec({ kubelet: { clusterDNS } }) },
  });
  const stack = await newStack();
  await stack.up(inputs(["10.0.0.1", "10.0.0.2"]));
  await stack.declarePool(inputs(["10.0.0.2", "10.0.0.1"]));
  expect((await stack.must("preview")).all).toContain("caution: EC2NodeClass/pool");
  await stack.declarePool(inputs(["10.0.0.2", "10.0.0.1"], "1.15"));
  tokenIn(await stack.run("preview"));
});

test("a changed secret counts, an unchanged one does not, and none is shown", async () => {
  const stack = await newStack();
  const declare = (script, cpu) => {
    // Pulumi itself hides the text of a secret setting in what it prints, but not that of these.
    const secret = (text) => ({ "fn::secret": text });
    const nodeClass = { spec: classSpec({ userData: secret(`#!/bin/sh\n${script}`) }) };
    const requirements = [{ key: "node.kubernetes.io/instance-type", values: ["m7i.large"] }];
    return stack.declare({ pool: pool({ nodeClass, requirements, limits: { cpu: secret(cpu) } }) });
  };
  await declare("hunter1", "7000");
  await stack.up();
  expect(guardWarnings(await stack.preview())).toEqual([]);

  await declare("hunter2", "3000");
  const refused = await stack.run("preview");
  const token = tokenIn(refused);
  expect(refused.all).toContain('A secret changes in "userData"');
  expect(refused.all).not.toMatch(/hunter|\b(7000|3000|6300|2700)\b|\$\d/);
  expect(JSON.parse((await reviewOf(await stack.preview())).stdout)).toMatchObject({
    level: "danger",
    guard: [{ pool: "pool", token, accepted: false }],
  });
  await declare("hunter3", "3000");
  expect(tokenIn(await stack.run("preview"))).toBe(token);
});

test("the review of a preview tells what the guard will do", async () => {
  const stack = await newStack();
  await stack.up(labelled("1"));
  await stack.declarePool(labelled("2"));
  const token = tokenIn(await stack.run("preview"));
  const gate = ["--fail-on", "danger", "--allow", "NodePool/pool"];

  const { stdout } = await stack.run("preview", "--json", "--show-sames");
  expect(JSON.parse((await reviewOf(stdout)).stdout)).toMatchObject({ level: "danger", guard: [{ token }] });
  expect((await workpool(["review", "-", "--format", "text"], stdout)).stdout).toContain("WORKPOOL_GUARD=warn");
  expect((await reviewOf(await stack.preview(), ...gate)).code).toBe(1);

  await stack.must("config", "set", "workpool:accept", token);
  const accepted = await reviewOf(await stack.preview(), "--fail-on", "danger");
  expect(accepted.code).toBe(0);
  expect(JSON.parse(accepted.stdout)).toMatchObject({
    changes: [{ name: "pool", level: "danger", allowed: true }],
    guard: [{ pool: "pool", token, accepted: true }],
  });

  await stack.must("config", "rm", "workpool:accept");
  await stack.must("config", "set", "workpool:guard", "warn");
  const warned = await reviewOf(await stack.preview(), ...gate);
  expect([warned.code, JSON.parse(warned.stdout).guard]).toEqual([0, []]);
});

test("the variable wins over the stack's setting, and a slip in either is an error", async () => {
  const stack = await newStack();
  await stack.up(labelled("1"));
  await stack.declarePool(labelled("2"));
  await stack.must("config", "set", "workpool:guard", "off");
  expect((await stack.with({ WORKPOOL_GUARD: "" }).must("preview")).all).not.toContain("workpool: ");
  tokenIn(await stack.with({ WORKPOOL_GUARD: "refuse" }).run("preview"));
  expect(await stack.with({ WORKPOOL_GUARD: "false" }).run("preview")).toMatchObject({
    code: 1,
    all: expect.stringContaining('WORKPOOL_GUARD is "false". Set it to refuse, warn or off'),
  });
});
