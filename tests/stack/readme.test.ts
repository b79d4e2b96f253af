/** The README's opening, and the manual's table of versions. install.test.ts and start.test.ts run the README's commands. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../tools/project";
import { blocksOf } from "../support/docs";
import { tokenIn } from "../support/guard";
import { runTypeScript, typescriptStack } from "../support/install";
import { manifestsOf } from "../support/stack";

const [PROGRAM, REFUSAL] = blocksOf("README.md").map(({ text }) => text);
const read = (file) => readFileSync(join(ROOT, file), "utf8");

/** Pulumi indents what a resource says. */
const unindented = (text) => text.replace(/^ +/gm, "");

test("the README's program gives the guarantees that it says, and its edit draws the refusal that it shows", async () => {
  const stack = await typescriptStack(PROGRAM);
  await runTypeScript(stack);
  const queues = manifestsOf((await stack.state()).deployment.resources).filter(({ kind }) => kind === "ClusterQueue");
  const gpusOf = ({ spec }) =>
    spec.resourceGroups[0].flavors[0].resources.find(({ name }) => name === "nvidia.com/gpu");
  expect(Object.fromEntries(queues.map((queue) => [queue.metadata.name, gpusOf(queue).nominalQuota]))).toEqual({
    "training-vision": "24",
    "training-speech": "8",
  });

  writeFileSync(join(stack.cwd, "index.ts"), PROGRAM.replace('"gpu"', '"gpu-v2"'));
  const alreadyInstalled = () => {};
  const refusal = await runTypeScript(stack, alreadyInstalled).catch((error) => error.message);
  const token = tokenIn({ code: 1, all: refusal });
  expect(unindented(refusal)).toContain(unindented(REFUSAL.replace("c0ffee1234", token)));
});

/** For each row of the table, the file of the test bed that pins its versions, and how it writes them. */
const PINS = {
  Pulumi: ["tools/testbed/pulumi.ts", /PULUMI_VERSION = "(.*)"/g],
  "Pulumi's Kubernetes provider": ["tools/testbed/pulumi.ts", /KUBERNETES_PLUGIN_VERSION = "(.*)"/g],
  "Node.js": ["tools/testbed/programs.ts", /"nodejs=([\d.]+)"/g],
  npm: ["tools/testbed/programs.ts", /NPM_VERSION = "(.*)"/g],
  Kubernetes: ["tools/testbed/programs.ts", /"kubernetes-server=(.*)"/g],
  Karpenter: ["tools/go/karpenter/go.mod", /sigs.k8s.io\/karpenter v(\S+)/g],
  Kueue: ["tools/testbed/kueue.ts", /"([\d.]+)": "[\w-]*kueue"/g],
  "Argo Rollouts": ["tools/go/argo/go.mod", /argo-rollouts v(\S+)/g],
  Traefik: ["tools/testbed/programs.ts", /"traefik=(.*)"/g],
};

test("the table of versions calls tested exactly those that the test bed pins", () => {
  const [table] = /^\| Program \|[^]*?\n\n/m.exec(read("docs/installation-configuration.md"));
  const rows = table.trim().split("\n").slice(2);
  const shown = rows.map((row) => {
    const [, program, , tested] = row.split("|");
    return [program.split(",")[0].trim(), tested.match(/\d+\.\d+\.\d+/g).sort()];
  });
  const pinned = Object.entries(PINS).map(([program, [file, pattern]]) => [
    program,
    [...read(file).matchAll(pattern)].map(([, version]) => version).sort(),
  ]);
  expect(shown).toEqual(pinned);
});
