/** The ways in which the package is installed, each from a clean folder outside the checkout. */
import { chmodSync, cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../provider/cli/commands";
import { PACKAGE, ROOT } from "../../tools/project";
import { blocksOf, quotedIn, runBlock } from "../support/docs";
import { freshRepository, released, shellEnv, withoutPlugin } from "../support/install";
import { exec, mustExec } from "../support/process";
import { manifestsOf, newStack, pool } from "../support/stack";

async function cleanStack() {
  const stack = withoutPlugin(await newStack());
  const env = shellEnv(stack.env);
  for (const name of Object.keys(stack.env)) delete stack.env[name];
  Object.assign(stack.env, env);
  return { ...stack, npm: (args, cwd = stack.cwd) => mustExec("npm", args, { cwd, env }) };
}

async function expectPoolIsUp(stack) {
  expect(manifestsOf((await stack.state()).deployment.resources).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["NodePool", "LocalQueue"]),
  );
}

/** A pool with ingress, so that the inlined kubernetesx runs too. */
async function upWithPlugin(stack, path) {
  await stack.declare({ pool: pool({ ingressConfig: {} }) }, { plugins: { providers: [{ name: "workpool", path }] } });
  await stack.up();
  await expectPoolIsUp(stack);
}

function expectLeanPackage(cwd) {
  expect(readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([PACKAGE.name]);
  const installed = join(cwd, "node_modules", PACKAGE.name);
  expect(readdirSync(installed, { recursive: true }).filter((file) => /node_modules|test|tools/.test(file))).toEqual(
    [],
  );
  const notices = readFileSync(join(installed, "dist", "plugin", "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["@pulumi/kubernetesx", "@pulumi/kubernetes", "@pulumi/pulumi", "@grpc/grpc-js", "zod", "js-yaml"])
    expect(notices).toContain(`\n${name} `);
}

const EXAMPLES = join(ROOT, "examples");
const [POOL, PLATFORM] = [join(EXAMPLES, "pool.yaml"), join(EXAMPLES, "platform")];
const [BEFORE, AFTER, SAVED] = ["pool.yaml", "edited.yaml", "saved.json"].map((file) =>
  join(EXAMPLES, "cluster", file),
);

/** For each command, its arguments and a piece of its answer. */
const CALLS = {
  check: [[POOL], "0 errors"],
  rules: [["quota-above-limit"], "workpool/ignore"],
  render: [[POOL], "kind: Deployment"],
  schedule: [[POOL], "Europe/Berlin"],
  quota: [[POOL], "FLAVOR"],
  explain: [[join(PLATFORM, "pool.yaml"), "--job", join(PLATFORM, "jobs", "finetune.yaml")], "lands"],
  status: [["--live", SAVED], "Waiting jobs"],
  capacity: [[POOL], "p4d.24xlarge"],
  import: [["--queues", SAVED], "ClusterQueue/"],
  review: [[BEFORE, AFTER, "--live", SAVED], "danger"],
};

async function expectEveryCommandRuns({ cwd }) {
  expect(Object.keys(CALLS)).toEqual(Object.keys(COMMANDS));
  for (const [command, [args, words]] of Object.entries(CALLS)) {
    const answer = await exec("node_modules/.bin/workpool", [command, ...args], { cwd });
    expect(answer, command).toMatchObject({ code: 0, stdout: expect.stringContaining(words) });
  }
}

test("the README's install section, word for word in an empty folder, ends in a pool that is up", async () => {
  const stack = await cleanStack();
  const script = blocksOf("README.md")
    .filter(({ heading }) => heading === "Install")
    .map(({ text }) => text)
    .join("\n");
  await mustExec("bash", ["-e", "-c", script], {
    cwd: stack.cwd,
    env: { ...stack.env, WORKPOOL: `file://${await freshRepository()}` },
  });
  await expectPoolIsUp(stack);
  expectLeanPackage(stack.cwd);
  await expectEveryCommandRuns(stack);
});

test("the tarball from npm pack, and the plugin folder of a clone, each run a pool", async () => {
  const [fromTarball, fromFolder, clone] = [await cleanStack(), await cleanStack(), await freshRepository()];
  // Pulumi's Node.js host runs npm install in the plugin's folder, and then this script of its SDK.
  await fromFolder.npm(["install"], join(clone, "provider"));
  const host = join(fromFolder.cwd, "host");
  mkdirSync(host);
  const runPlugin = join(clone, "node_modules/@pulumi/pulumi/cmd/run-plugin");
  writeFileSync(
    join(host, "pulumi-resource-workpool"),
    `#!/bin/sh\ncd "${clone}/provider" && exec node "${runPlugin}" "${clone}/provider" "$@"\n`,
  );
  chmodSync(join(host, "pulumi-resource-workpool"), 0o755);
  await upWithPlugin(fromFolder, host);

  await fromTarball.npm(["pack", "--pack-destination", fromTarball.cwd], clone);
  await fromTarball.npm(["install", "--prefix", ".", `./${PACKAGE.name}-${PACKAGE.version}.tgz`]);
  expectLeanPackage(fromTarball.cwd);
  await upWithPlugin(fromTarball, "node_modules/.bin");
});

test("the released tarball runs a pool and every command", async () => {
  const stack = await cleanStack();
  await stack.npm(["install", "--prefix", ".", released(`${PACKAGE.name}-VERSION.tgz`)]);
  expectLeanPackage(stack.cwd);
  await upWithPlugin(stack, "node_modules/.bin");
  await expectEveryCommandRuns(stack);
  expect((await mustExec("node_modules/.bin/workpool", ["--version"], { cwd: stack.cwd })).stdout.trim()).toBe(
    PACKAGE.version,
  );
});

test("pulumi package add takes the plugin from the npm package, and the pool then runs", async () => {
  const stack = await cleanStack();
  await stack.npm(["install", "--prefix", ".", released(`${PACKAGE.name}-VERSION.tgz`)]);
  await stack.declare(
    { pool: pool({}) },
    { plugins: { providers: [{ name: "workpool", path: "node_modules/.bin" }] } },
  );
  const add = "pulumi package add ./node_modules/.bin/pulumi-resource-workpool";
  expect(await runBlock(quotedIn("docs/installation-configuration.md", add), stack)).toMatchObject({ code: 0 });
  expect(readdirSync(join(stack.cwd, "sdks", "workpool"))).toEqual([`workpool-${PACKAGE.version}.yaml`]);
  await stack.up();
  await expectPoolIsUp(stack);
});

test('the plugin archive, the command and the action run beneath a package.json with "type": "module"', async () => {
  const stack = await cleanStack();
  writeFileSync(join(stack.cwd, "..", "package.json"), '{ "type": "module" }');
  const archive = released("pulumi-resource-workpool-vVERSION-linux-amd64.tar.gz");
  await stack.must("plugin", "install", "resource", "workpool", PACKAGE.version, "--file", archive);
  await stack.up({});
  await expectPoolIsUp(stack);

  cpSync(join(ROOT, "dist"), join(stack.cwd, "dist"), {
    recursive: true,
    filter: (path) => !/\.js\..*cache/.test(path),
  });
  const node = (...args) => exec(process.execPath, args, { cwd: stack.cwd, env: {} });
  expect(await node("dist/workpool.js", "--version")).toMatchObject({ code: 0, all: `${PACKAGE.version}\n` });
  expect((await node("dist/action.js")).all).toMatch(/^::error::/);
});
