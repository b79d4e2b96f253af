/** The ways in which the package is installed, each from a clean folder outside the checkout. */
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../provider/cli/commands";
import { PACKAGE, ROOT } from "../../tools/project";
import { NEWER_NPM_VERSION, newerNode, newerNpm } from "../../tools/testbed/programs";
import { blocksOf, quotedIn, runBlock } from "../support/docs";
import { written } from "../support/guard";
import { freshRepository, released, shellEnv, withoutPlugin } from "../support/install";
import { exec, mustExec } from "../support/process";
import { HASTY, manifestsOf, newStack, pool } from "../support/stack";

async function cleanStack() {
  const stack = withoutPlugin(await newStack());
  const env = shellEnv(stack.env);
  for (const name of Object.keys(stack.env)) delete stack.env[name];
  Object.assign(stack.env, env);
  return { ...stack, npm: (args, cwd = stack.cwd) => mustExec("npm", args, { cwd, env: stack.env }) };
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
const HISTORY = join(EXAMPLES, "history");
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
  usage: [["--live", SAVED], "GPU hours"],
  simulate: [[join(HISTORY, "pool.yaml"), "--jobs", join(HISTORY, "history.csv")], "Mean wait"],
  capacity: [[POOL], "p4d.24xlarge"],
  import: [["--queues", SAVED], "ClusterQueue/"],
  review: [[BEFORE, AFTER, "--live", SAVED], "danger"],
};

async function expectEveryCommandRuns({ cwd, env }) {
  expect(Object.keys(CALLS)).toEqual(Object.keys(COMMANDS));
  for (const [command, [args, words]] of Object.entries(CALLS)) {
    const answer = await exec("node_modules/.bin/workpool", [command, ...args], { cwd, env });
    expect(answer, command).toMatchObject({ code: 0, stdout: expect.stringContaining(words) });
  }
}

const PAGE = "docs/installation-configuration.md";

/** A clean stack whose `node` and `npm` are the newest that are tested, with a repository in WORKPOOL. */
async function stackOnNewerNpm() {
  const stack = await cleanStack();
  const { cwd, env } = stack;
  env.PATH = [await newerNpm(), await newerNode(), env.PATH].join(":");
  env.WORKPOOL = `file://${await freshRepository()}`;
  expect((await stack.npm(["--version"])).stdout.trim()).toBe(NEWER_NPM_VERSION);
  return { ...stack, shell: (script) => mustExec("bash", ["-e", "-c", script], { cwd, env }) };
}

test("on npm 12, the README's commands, word for word in an empty folder, make a protected pool and destroy it", async () => {
  const stack = await stackOnNewerNpm();
  const [install, create, destroy] = blocksOf("README.md").filter(({ language }) => language === "sh");
  await stack.shell(install.text);
  expectLeanPackage(stack.cwd);
  await expectEveryCommandRuns(stack);

  await stack.shell(create.text);
  await expectPoolIsUp(stack);
  const manifests = written(stack);
  expect(await stack.run("destroy", ...HASTY)).toMatchObject({
    code: 1,
    all: expect.stringContaining("batch/deletionPolicy"),
  });
  expect(written(stack)).toEqual(manifests);

  await stack.shell(destroy.text);
  expect(written(stack)).toEqual({});
  expect(JSON.parse((await stack.must("stack", "ls", "--json")).stdout)).toEqual([]);

  await stack.shell(quotedIn(PAGE, "npm uninstall pulumi-workpool"));
  expect(existsSync(join(stack.cwd, "node_modules", PACKAGE.name))).toBe(false);
});

test("npm 12 refuses the git URL by default, and installs it with the manual's flag", async () => {
  const stack = await stackOnNewerNpm();
  const install = quotedIn(PAGE, 'npm install --prefix . --allow-git=root "git+$WORKPOOL"');
  await expect(stack.shell(install.replace("--allow-git=root ", ""))).rejects.toThrow("EALLOWGIT");
  await stack.shell(install);
  expectLeanPackage(stack.cwd);
  await upWithPlugin(stack, "node_modules/.bin");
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
  expect(await runBlock(quotedIn(PAGE, add), stack)).toMatchObject({ code: 0 });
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

test("the steps to uninstall can leave a pool's objects in place, and the stack then needs no plugin", async () => {
  const stack = await cleanStack();
  const archive = released("pulumi-resource-workpool-vVERSION-linux-amd64.tar.gz");
  await stack.must("plugin", "install", "resource", "workpool", PACKAGE.version, "--file", archive);
  const inputs = { teams: [{ name: "vision" }], leases: [{ name: "trainer" }] };
  await stack.up(inputs);
  const manifests = written(stack);

  await stack.declare({ pool: pool({ ...inputs, deletionPolicy: "retain" }, { retainOnDelete: true }) });
  await stack.up();
  await stack.declare({});
  await stack.up();
  await stack.must(...quotedIn(PAGE, "pulumi plugin rm resource workpool").split(" ").slice(1), "--yes");

  expect((await stack.must("plugin", "ls")).stdout).not.toMatch(/^workpool/m);
  await stack.must("up", ...HASTY, "--expect-no-changes");
  expect(manifestsOf((await stack.state()).deployment.resources)).toEqual([]);
  expect(written(stack)).toEqual(manifests);
});
