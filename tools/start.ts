/** Runs `pulumi up` on Pulumi.yaml, with no account and no cluster. With `--destroy`, it destroys what that made. */
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, capture, run, script } from "./project";
import { anyPulumi, isolatedPulumi } from "./testbed/pulumi";

const STACK = "local";
const RENDERED = join(".workpool", "manifests");
const MANIFESTS = join(RENDERED, "1-manifest");

function pulumi(env: NodeJS.ProcessEnv, ...args: string[]): void {
  run("pulumi", [...args, "--stack", STACK, "--non-interactive"], { cwd: ROOT, env, stdio: "inherit" });
}

function up(env: NodeJS.ProcessEnv): void {
  pulumi(env, "stack", "select", "--create");
  pulumi(env, "up", "--yes", "--skip-preview");
  console.log(`
${readdirSync(join(ROOT, MANIFESTS)).length} manifests are in ${MANIFESTS}. The pool is protected until you run "npm run destroy".
To aim at a cluster that has Karpenter and Kueue, put "context: NAME" in place of renderYamlToDirectory in Pulumi.yaml,
and run "pulumi up" yourself, on a stack of your own. "npm start" never reads your kubeconfig or your Pulumi login.`);
}

function hasStack(env: NodeJS.ProcessEnv): boolean {
  const stacks = JSON.parse(capture("pulumi", ["stack", "ls", "--json"], { cwd: ROOT, env })) as { name: string }[];
  return stacks.some(({ name }) => name === STACK);
}

/** It lifts the protection in the state, so that Pulumi.yaml stays as it is and the next pool is protected again. */
function destroy(env: NodeJS.ProcessEnv): void {
  if (!hasStack(env)) return console.log('There is no pool to destroy. "npm start" makes one.');
  pulumi(env, "state", "unprotect", "--all", "--yes");
  pulumi(env, "destroy", "--yes", "--skip-preview", "--remove");
  // A pool never deletes its namespaces, so their manifests are still there.
  rmSync(join(ROOT, RENDERED), { recursive: true, force: true });
}

script(async () => {
  // These manifests have no nodes to lose, and the user cannot reach this stack to give it a token.
  const env = { ...isolatedPulumi(await anyPulumi(), join(ROOT, ".workpool")), WORKPOOL_GUARD: "warn" };
  if (process.argv.includes("--destroy")) destroy(env);
  else up(env);
});
