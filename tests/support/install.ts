import { dump } from "js-yaml";
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { PACKAGE, ROOT } from "../../tools/project";
import { mustExec, scratch } from "./process";
import { newStack } from "./stack";

export const released = (name) => join(inject("release"), name.replace("VERSION", PACKAGE.version));

/** Takes away the plugin that the test bed links, so that only what the test installs can serve. */
export function withoutPlugin(stack) {
  rmSync(join(stack.env.PULUMI_HOME, "plugins", `resource-workpool-v${PACKAGE.version}`), { recursive: true });
  return stack;
}

/** Lets the engine download plugins, but from loopback only: the proxy for all other hosts does not exist. */
export function allowDownloads(stack) {
  delete stack.env.PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION;
  Object.assign(stack.env, { HTTPS_PROXY: "http://127.0.0.1:1", NO_PROXY: "127.0.0.1" });
  return stack;
}

/** Unpacks the released Node.js SDK into a program's folder, beside this checkout's Pulumi packages. */
async function addNodeSdk(cwd) {
  const sdk = join(cwd, "node_modules", "@workpool", "workpool");
  mkdirSync(sdk, { recursive: true });
  await mustExec("tar", ["-xzf", released("workpool-workpool-VERSION.tgz"), "-C", sdk, "--strip-components=1"]);
  for (const scope of ["@pulumi", "@types"])
    symlinkSync(join(ROOT, "node_modules", scope), join(cwd, "node_modules", scope));
}

export async function typescriptStack(source) {
  const stack = await newStack();
  await stack.useDefaultProvider();
  await stack.write(
    dump({ name: "pool", runtime: "nodejs", config: { "kubernetes:renderYamlToDirectory": { value: "manifests" } } }),
  );
  stack.env.PULUMI_EXPERIMENTAL = "true";
  writeFileSync(join(stack.cwd, "index.ts"), source);
  return stack;
}

/** Compiles index.ts strictly, and runs a preview and an update of it. `install` gets its packages. */
export async function runTypeScript({ cwd, env }, install = addNodeSdk) {
  await install(cwd);
  await mustExec(
    process.execPath,
    [
      join(ROOT, "node_modules/typescript/bin/tsc"),
      "--strict",
      "--skipLibCheck",
      "--module",
      "node16",
      "--types",
      "node",
      "index.ts",
    ],
    { cwd },
  );
  await mustExec(process.execPath, [join(ROOT, "tests/languages/inline.cjs"), "index.js"], { cwd, env });
}

/** The checkout's files as they are now, committed or not. */
export async function checkoutFiles() {
  const { stdout } = await mustExec("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
  });
  return stdout.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
}

/** A git repository that holds those files. */
export async function freshRepository() {
  const folder = scratch("repository");
  onTestFinished(folder.remove);
  for (const file of await checkoutFiles()) cpSync(join(ROOT, file), join(folder.path, file));
  const git = (...args) =>
    mustExec(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd: folder.path },
    );
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Snapshot"],
  ])
    await git(...args);
  return folder.path;
}

/** The environment of a user's shell: without what `npm test` adds to it. */
export function shellEnv(env) {
  const own = Object.entries(env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|execpath|config_local_prefix)|NODE_ENV|VITEST)/.test(name),
  );
  return {
    ...Object.fromEntries(own),
    PATH: env.PATH.split(":")
      .filter((folder) => !folder.includes("node_modules"))
      .join(":"),
    npm_config_prefer_offline: "true",
  };
}
