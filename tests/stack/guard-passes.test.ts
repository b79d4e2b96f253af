/** What the guard lets through with no token, on the real engine. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../tools/project";
import { guardWarnings, tokenIn, written } from "../support/guard";
import { runTypeScript, typescriptStack } from "../support/install";
import { readYamlFile } from "../support/pools";
import { exec } from "../support/process";
import { HASTY, newStack, pool } from "../support/stack";

test("an unchanged program draws no word, and an update keeps to its saved plan", async () => {
  const stack = await newStack();
  stack.env.PULUMI_EXPERIMENTAL = "true";
  await stack.declarePool(readYamlFile("tests/cases/everything.yaml"));
  for (const round of ["first", "second"]) {
    expect((await stack.must("preview", "--save-plan=plan.json")).all, round).not.toContain("workpool: ");
    await stack.must("up", ...HASTY, "--plan=plan.json");
  }
  expect((await stack.must("preview", "--expect-no-changes")).all).not.toContain("workpool: ");
});

test("what an input asks for is only a warning, and so are the manual's steps to remove a flavor", async () => {
  const fixed = (replicas) => ({ name: "fixed", replicas, quota: { cpu: "4" } });
  const old = { name: "old", limits: { cpu: "10" } };
  const stack = await newStack();
  await stack.up({ flavors: [fixed(2), old] });

  await stack.declarePool({ flavors: [fixed(2)] });
  const sudden = await stack.run("up", ...HASTY);
  tokenIn(sudden);
  expect(sudden.all).toMatch(/Even\s+with\s+a\s+token/);
  await stack.up({ flavors: [fixed(2), { ...old, deletionPolicy: "delete" }] });
  await stack.declarePool({ flavors: [fixed(2), { ...old, deletionPolicy: "delete", retired: true }] });
  await stack.must("up", ...HASTY, "--target", "**ResourceFlavor**");
  await stack.declarePool({ flavors: [fixed(2)] });
  tokenIn(await stack.run("up", ...HASTY));

  for (const inputs of [
    { flavors: [fixed(2), { ...old, deletionPolicy: "delete", retired: true }] },
    { flavors: [fixed(2)] },
    { flavors: [fixed(0)] },
    { flavors: [fixed(0)], queue: { stopPolicy: "HoldAndDrain" } },
  ])
    expect((await stack.up(inputs)).all).toContain("warning: workpool: danger");

  await stack.up({ flavors: [fixed(0)], deletionPolicy: "delete" });
  await stack.declarePool({ flavors: [fixed(0)], deletionPolicy: "delete", nodeLabels: { pending: "edit" } });
  await stack.must("destroy", ...HASTY, "--run-program");
  expect(written(stack)).toEqual({});
});

test("a retired flavor of a pool with no queues is removed with no token", async () => {
  const inputs = (...flavors) => ({ queue: { enabled: false }, deletionPolicy: "delete", flavors });
  const stack = await newStack();
  expect((await stack.up(inputs({ name: "new" }, { name: "old", retired: true }))).all).not.toContain("queue-disabled");
  await stack.up(inputs({ name: "new" }));
  expect(Object.keys(written(stack))).toEqual([expect.stringContaining("pool-new")]);
});

test("another provider is a warning", async () => {
  const stack = await newStack();
  await stack.up({ deletionPolicy: "delete" });
  await stack.declare({
    other: { type: "pulumi:providers:kubernetes", properties: { renderYamlToDirectory: "other" } },
    pool: pool({ deletionPolicy: "delete" }, { providers: ["${other}"] }),
  });
  expect((await stack.must("preview")).all).toMatch(/caution: Provider\/other/);
  expect((await stack.up()).all).toMatch(/caution: Provider\/other/);
  expect(guardWarnings(await stack.preview())).toEqual([]);
});

test("a transform's own edit is not refused, and hides none of the program's", async () => {
  const stack = await typescriptStack(`
    import * as pulumi from "@pulumi/pulumi";
    import { WorkPool } from "@workpool/workpool";
    const { IMAGE = "1", CPU = "10", CENTRE = "a" } = process.env;
    const transform: pulumi.ResourceTransform = ({ type, props, opts }) => {
      if (!type.endsWith(":NodePool")) return undefined;
      props.spec.template.metadata.labels.centre = CENTRE;
      props.spec.template.spec.taints = [{ key: "added", effect: "PreferNoSchedule" }];
      return { props, opts };
    };
    new WorkPool("pool", { nodeLabels: { image: IMAGE }, limits: { cpu: CPU } }, { transforms: [transform] });`);
  await runTypeScript(stack);
  const run = (command, options, variables) => {
    const args = [join(ROOT, "tests/languages/inline.cjs"), "index.js", command, JSON.stringify(options)];
    return exec(process.execPath, args, { cwd: stack.cwd, env: { ...stack.env, ...variables } });
  };
  const quiet = { code: 0, all: expect.not.stringContaining("workpool: ") };
  expect(Object.values(written(stack)).join()).toContain("centre: a");
  expect(await run("up", {})).toMatchObject(quiet);
  const changed = { CPU: "20", CENTRE: "b" };
  expect(await run("up", {}, changed)).toMatchObject(quiet);

  const refused = await run("preview", {}, { ...changed, IMAGE: "2" });
  tokenIn(refused);
  expect(refused.all).not.toMatch(/centre|taints|transforms/);
  expect(await run("preview", {}, changed)).toMatchObject(quiet);

  // This is how 0.2.0 left the stack.
  const state = await stack.state();
  delete state.deployment.resources.find(({ type }) => type.endsWith(":WorkPool")).outputs;
  await stack.importState(state);
  const doubted = await run("preview", {}, changed);
  expect(doubted.all).toContain("transforms");
  expect((await run("up", {}, { ...changed, WORKPOOL_ACCEPT: tokenIn(doubted) })).code).toBe(0);
  expect(await run("preview", {}, changed)).toMatchObject(quiet);
});
