/** The benchmarks that run `pulumi preview`. */
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Fields } from "../../provider/core/data";
import { TYPE } from "../../provider/core/package";
import { PACKAGE } from "../project";
import { PLUGIN, isolatedPulumi, linkPlugin, pinnedPulumi } from "../testbed/pulumi";
import { FOLDER, LARGEST, objectsOf, poolOf, save } from "./inputs";
import { compare, timed, type Sample, type Trial } from "./measure";

/** Runs Pulumi on one stack, with more variables if any are given. */
type Run = (args: string[], more?: NodeJS.ProcessEnv) => Sample;

/** Makes a stack of one resource. */
async function stackOf(name: string, type: string, properties: Fields): Promise<Run> {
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
  const run: Run = (args, more) => timed("pulumi", [...args, "--non-interactive"], { cwd, env: { ...env, ...more } });
  run(["stack", "init", "bench"]);
  return run;
}

async function previewing(name: string, type: string, properties: Fields, more?: NodeJS.ProcessEnv): Promise<Trial> {
  const run = await stackOf(name, type, properties);
  return () => run(["preview"], more);
}

/** The engine starts the provider more than once, and kills it. So each process writes down its peak as it goes. */
export async function largest(): Promise<void> {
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

export async function preview(): Promise<void> {
  for (const teams of [10, 100, 1000]) {
    const file = save(`objects-${teams}.json`, objectsOf(poolOf(teams)));
    await compare(
      `preview, ${teams} teams`,
      teams < 1000 ? 7 : 3,
      { ms: 0.7 },
      await previewing(`ours-${teams}`, TYPE, poolOf(teams)),
      await previewing(`base-${teams}`, "baseline:index:Objects", { file }),
    );
  }
}

/** A Pulumi home whose plugin takes the engine for one that gives no state. Even a guard that is off gets the state. */
async function homeWithoutGuard(): Promise<string> {
  const folder = join(FOLDER, "unguarded");
  const env = isolatedPulumi(await pinnedPulumi(), folder);
  const bundle = readFileSync(join(PLUGIN, "provider.js"), "utf8");
  const parts = bundle.split(/supportsStateMigrations\s*=\s*features\./);
  if (parts.length !== 2)
    throw new Error("The SDK asks for state migrations in another way now. Update this benchmark.");
  cpSync(PLUGIN, folder, { recursive: true });
  writeFileSync(join(folder, "provider.js"), parts.join("supportsStateMigrations=false&&features."));
  linkPlugin(env, "workpool", PACKAGE.version, folder);
  return env.PULUMI_HOME;
}

export async function guard(): Promise<void> {
  const unguarded = { PULUMI_HOME: await homeWithoutGuard(), WORKPOOL_GUARD: "off" };
  for (const teams of [10, 1000]) {
    const run = await stackOf(`guarded-${teams}`, TYPE, poolOf(teams));
    run(["up", "--yes", "--skip-preview"]);
    const unchanged = ["preview", "--stack=bench", "--expect-no-changes"];
    await compare(
      `the guard, ${teams} teams and no change`,
      teams < 1000 ? 15 : 11,
      { ms: 1.05 },
      () => run(unchanged),
      () => run(unchanged, unguarded),
    );
  }
}
