/** Measures each speed target as a ratio in one run. Arguments name the parts to run; by default, all. */
import { buildSync } from "esbuild";
import { load } from "js-yaml";
import { chmodSync, mkdirSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { dig, type Fields } from "../../provider/core/data";
import { TYPE } from "../../provider/core/package";
import { script } from "../project";
import { goProgram } from "../testbed/programs";
import { PLUGIN, isolatedPulumi, linkPlugin, pinnedPulumi } from "../testbed/pulumi";
import { benchCluster, benchPool } from "./cluster";
import { growth, small } from "./growth";
import { COMMAND, EXAMPLE, FOLDER, LARGEST, objectsOf, poolOf, render, save } from "./inputs";
import { WITH_PEAK, compare, timed, untilPort, type Sample, type Trial } from "./measure";

const BASELINE = join(FOLDER, "pulumi-resource-baseline");

async function start(): Promise<void> {
  await compare(
    "provider start",
    15,
    { ms: 0.2, mb: 0.45 },
    () => untilPort(join(PLUGIN, "pulumi-resource-workpool")),
    () => untilPort(BASELINE),
  );
}

/** Makes a stack of one resource, and gives its preview. */
async function previewing(
  name: string,
  type: string,
  properties: Fields,
  more: NodeJS.ProcessEnv = {},
): Promise<Trial> {
  // With a file backend, the CLI copies the whole state after each step, which would drown both sides.
  const env = { ...isolatedPulumi(await pinnedPulumi(), FOLDER), PULUMI_SKIP_CHECKPOINTS: "true" };
  linkPlugin(env, "baseline", "0.0.1", FOLDER);
  const cwd = join(FOLDER, name);
  const cluster = { type: "pulumi:providers:kubernetes", properties: { renderYamlToDirectory: "manifests" } };
  mkdirSync(cwd);
  save(join(name, "Pulumi.yaml"), {
    name,
    runtime: "yaml",
    resources: { cluster, pool: { type, properties, options: { providers: ["${cluster}"] } } },
  });
  timed("pulumi", ["stack", "init", "bench"], { cwd, env });
  return () => timed("pulumi", ["preview", "--non-interactive"], { cwd, env: { ...env, ...more } });
}

/** The engine starts the provider more than once, and kills it. So each process writes down its peak as it goes. */
async function largest(): Promise<void> {
  const peaks = join(FOLDER, "peaks");
  mkdirSync(peaks);
  const note = `require("fs").writeFileSync(${JSON.stringify(peaks)} + "/" + process.pid, String(process.resourceUsage().maxRSS))`;
  const NODE_OPTIONS = `--require ${JSON.stringify(save("peak.cjs", `setInterval(() => ${note}, 100).unref();`))}`;
  const run = await previewing("largest", TYPE, LARGEST, { NODE_OPTIONS });
  const peak = (): number =>
    Math.max(...readdirSync(peaks).map((file) => Number(readFileSync(join(peaks, file), "utf8"))));
  const ours: Trial = async () => ({ ...(await run()), mb: peak() / 1024 });
  await compare("the provider on the largest pool, against 1.2 GB", 1, { mb: 1 }, ours, () => ({ mb: 1200 }));
}

async function preview(): Promise<void> {
  for (const teams of [10, 100, 1000]) {
    const file = save(`objects-${teams}.json`, objectsOf(poolOf(teams)));
    await compare(
      `preview, ${teams} teams`,
      teams < 1000 ? 7 : 3,
      { ms: 0.6 },
      await previewing(`ours-${teams}`, TYPE, poolOf(teams)),
      await previewing(`base-${teams}`, "baseline:index:Objects", { file }),
    );
  }
}

async function renderSpeed(): Promise<void> {
  await compare(
    "render, the example",
    31,
    { ms: 3 },
    () => timed(process.execPath, [COMMAND, "render", EXAMPLE]),
    () => timed(process.execPath, ["-e", "0"]),
  );
  for (const folder of [join(await goProgram("kueue"), "crds"), join(await goProgram("karpenter"), "crds")]) {
    for (const crd of readdirSync(folder).map((file) => load(readFileSync(join(folder, file), "utf8")))) {
      for (const version of dig(crd, "spec", "versions") as Fields[]) {
        save(
          `${String(dig(crd, "spec", "names", "singular"))}_${String(version.name)}.json`,
          dig(version, "schema", "openAPIV3Schema"),
        );
      }
    }
  }
  const [inputs, manifests] = [save("large.json", poolOf(1000)), save("large.yaml", render(poolOf(1000)))];
  const kubeconform = join(await goProgram("kubeconform"), "kubeconform");
  const schemas = join(FOLDER, "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json");
  const validate: Trial = () => timed(kubeconform, ["-schema-location", schemas, manifests]);
  for (const [command, file] of Object.entries({ render: inputs, check: manifests }))
    await compare(
      `${command}, 1000 teams`,
      7,
      { ms: 1 },
      () => timed(process.execPath, [COMMAND, command, file]),
      validate,
    );
}

/** The review is of an edit that drifts every node. */
async function live(): Promise<void> {
  const [tenth, whole] = [200, 2000].map((nodes) => {
    const inputs = benchPool(nodes);
    const file = save(`cluster-${nodes}.json`, JSON.stringify(benchCluster(nodes, objectsOf(inputs)), null, 4));
    const sides = [inputs, { ...inputs, nodeLabels: { image: "2" } }].map((one, i) => save(`${i}-${nodes}.json`, one));
    const run = (...args: string[]): Sample => timed(process.execPath, [WITH_PEAK, ...args]);
    return {
      parse: () => run("-e", 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', file),
      status: () => run(COMMAND, "status", "--live", file),
      review: () => run(COMMAND, "review", ...sides, "--live", file),
    };
  });
  for (const command of ["status", "review"] as const) {
    await compare(`${command}, 2000 nodes, against parsing`, 5, { ms: 2 }, whole[command], whole.parse);
    await compare(`${command}, 2000 against 200 nodes`, 3, { ms: 11, mb: 11 }, whole[command], tenth[command]);
    await compare(`${command}, 2000 nodes, against 2 GB`, 1, { mb: 1 }, whole[command], () => ({ mb: 2000 }));
  }
}

script(async () => {
  const parts = Object.entries({ start, preview, largest, render: renderSpeed, growth, small, live });
  const wanted = process.argv.slice(2);
  if (!wanted.every((name) => parts.some(([part]) => part === name)))
    throw new Error(`The parts are ${parts.map(([name]) => name).join(", ")}.`);
  // With this set, every Node.js process spends most of its start on certificates, which flatters each ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  rmSync(FOLDER, { recursive: true, force: true });
  buildSync({
    entryPoints: [join(__dirname, "baseline.ts")],
    outfile: BASELINE,
    format: "cjs",
    platform: "node",
    banner: { js: "#!/usr/bin/env node" },
  });
  chmodSync(BASELINE, 0o755);
  console.log("| Measure | workpool | Against | Ratio | Target | |\n|---|---|---|---|---|---|");
  for (const [name, part] of parts) if (wanted.length === 0 || wanted.includes(name)) await part();
});
