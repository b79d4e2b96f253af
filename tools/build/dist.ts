/** What dist/ holds: the plugin as Pulumi installs it, the `workpool` command and the script of the GitHub Action. */
import { build, type BuildOptions, type Plugin } from "esbuild";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../project";
import { changing } from "./changes";
import { notices } from "./notices";
import { sbom } from "./sbom";
import { FOR_COMMANDS, FOR_PROVIDER } from "./slim";

const EXECUTABLE: BuildOptions = { banner: { js: "#!/usr/bin/env node" } };
/** As provider/core/code-cache.ts runs it. To wrap it at each start would copy the whole text. */
const CACHED: BuildOptions = { banner: { js: "(function (require) {" }, footer: { js: "})" } };

/** Returns the files that went into it. Names are kept, so that a stack trace still says where it comes from. */
async function bundle(entry: string, outfile: string, plugins: Plugin[], form = EXECUTABLE): Promise<string[]> {
  const { metafile, outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    legalComments: "none",
    ...form,
    metafile: true,
    plugins: [...plugins, DATA_AS_TEXT],
    // esbuild would write the bundle before the plugin has said whether all its changes were made.
    write: false,
  });
  for (const { path, contents } of outputFiles) writeFileSync(path, contents, { mode: 0o755 });
  return Object.keys(metafile.inputs);
}

/** V8 passes over a string more quickly than over an object literal, and every start passes over the whole bundle. */
const DATA_AS_TEXT: Plugin = {
  name: "data",
  setup: (build) =>
    build.onLoad({ filter: /[\\/](catalogue|schema)\.json$/ }, ({ path }) => ({
      contents: `module.exports = JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(readFileSync(path, "utf8"))))});`,
    })),
};

/** Has the plugin serve this file in place of the committed schema.json. */
function serving(schemaFile: string): Plugin {
  return {
    name: "schema",
    setup: (build) => build.onResolve({ filter: /^(\.\.\/)+schema\.json$/ }, () => ({ path: schemaFile })),
  };
}

/** Builds `tree`/dist from the checkout's source, and the schema.json that lies in `tree`. */
export async function buildDist(tree: string): Promise<void> {
  const dist = join(tree, "dist");
  const plugin = join(dist, "plugin");
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(plugin, { recursive: true });
  const inputs = await Promise.all([
    bundle("provider/pulumi/start.ts", join(plugin, "pulumi-resource-workpool"), []),
    bundle(
      "provider/pulumi/server.ts",
      join(plugin, "provider.js"),
      [changing(FOR_PROVIDER), serving(join(tree, "schema.json"))],
      CACHED,
    ),
    bundle("provider/cli/start.ts", join(dist, "workpool.js"), []),
    bundle("provider/cli/main.ts", join(dist, "commands.js"), [changing(FOR_COMMANDS)], CACHED),
    bundle("action/main.ts", join(dist, "action.js"), [changing(FOR_COMMANDS)]),
  ]);
  // Node.js takes a file's module format from the nearest package.json, which is otherwise that of wherever it is unpacked.
  for (const folder of [dist, plugin]) writeFileSync(join(folder, "package.json"), '{ "type": "commonjs" }\n');
  writeFileSync(join(plugin, "pulumi-resource-workpool.cmd"), '@node "%~dp0pulumi-resource-workpool" %*\r\n');
  writeFileSync(join(plugin, "THIRD-PARTY-NOTICES.txt"), notices(inputs.flat()));
  writeFileSync(join(plugin, "sbom.cdx.json"), sbom(inputs.flat()));
  copyFileSync(join(ROOT, "LICENSE"), join(plugin, "LICENSE"));
}
