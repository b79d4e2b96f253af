/** Runs `pulumi up` on Pulumi.yaml, with no account and no cluster. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run, script } from "./project";
import { anyPulumi, isolatedPulumi } from "./testbed/pulumi";

const MANIFESTS = join(".workpool", "manifests", "1-manifest");

script(async () => {
  // These manifests have no nodes to lose, and the user cannot reach this stack to give it a token.
  const env = { ...isolatedPulumi(await anyPulumi(), join(ROOT, ".workpool")), WORKPOOL_GUARD: "warn" };
  run("pulumi", ["stack", "select", "--create", "--non-interactive", "local"], { cwd: ROOT, env });
  run("pulumi", ["up", "--yes", "--skip-preview", "--non-interactive"], { cwd: ROOT, env, stdio: "inherit" });
  console.log(`
${readdirSync(join(ROOT, MANIFESTS)).length} manifests are in ${MANIFESTS}. To start afresh, delete .workpool.
To aim at a cluster that has Karpenter and Kueue, put "context: NAME" in place of renderYamlToDirectory in Pulumi.yaml,
and run "pulumi up" yourself, on a stack of your own. "npm start" never reads your kubeconfig or your Pulumi login.`);
});
