/** Measures each speed target as a ratio in one run. Arguments name the parts to run; by default, all. */
import { buildSync } from "esbuild";
import { load } from "js-yaml";
import { chmodSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { dig, type Fields } from "../../provider/core/data";
import { script } from "../project";
import { goProgram } from "../testbed/programs";
import { PLUGIN } from "../testbed/pulumi";
import { growth, running, small } from "./growth";
import { EXAMPLE, FOLDER, poolOf, render, save, unequalPoolOf } from "./inputs";
import { cluster, nodes, sizes } from "./live";
import { compare, timed, untilPort, type Trial } from "./measure";
import { guard, largest, preview } from "./previews";
import { reviews } from "./review";
import { simulations } from "./simulate";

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

async function renderSpeed(): Promise<void> {
  await compare("render, the example", 31, { ms: 5 }, running("render", EXAMPLE), () =>
    timed(process.execPath, ["-e", "0"]),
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
  const kubeconform = join(await goProgram("kubeconform"), "kubeconform");
  const schemas = join(FOLDER, "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json");
  for (const [teams, pool] of Object.entries({
    "1000 teams": poolOf(1000),
    "1000 unequal teams": unequalPoolOf(1000),
  })) {
    const inputs = save("large.json", pool);
    const manifests = save("large.yaml", render(pool));
    const validate: Trial = () => timed(kubeconform, ["-schema-location", schemas, manifests]);
    await compare(`render, ${teams}`, 11, { ms: 1.5 }, running("render", inputs), validate);
    await compare(`check, ${teams}`, 11, { ms: 1 }, running("check", manifests), validate);
  }
}

script(async () => {
  const parts = Object.entries({
    start,
    preview,
    guard,
    largest,
    render: renderSpeed,
    growth,
    small,
    reviews,
    cluster,
    nodes,
    sizes,
    simulate: simulations,
  });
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
