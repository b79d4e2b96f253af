/** What Pulumi's Node.js generator leaves undone: it writes TypeScript, which Node.js cannot load. */
import { copyFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, json, run } from "../project";

const COMPILER_OPTIONS = ["--sourceMap", "false", "--declarationMap", "false"];

function compile(folder: string): void {
  const modules = join(folder, "node_modules");
  symlinkSync(join(ROOT, "node_modules"), modules);
  run(process.execPath, [require.resolve("typescript/bin/tsc"), "--project", folder, ...COMPILER_OPTIONS]);
  rmSync(modules);
}

/** Makes bin/ a whole package, which a release packs, and leads the folder's own manifest to it. */
export function completeNodejs(folder: string): void {
  compile(folder);
  for (const file of ["package.json", "README.md"]) copyFileSync(join(folder, file), join(folder, "bin", file));

  const manifest = join(folder, "package.json");
  const generated = JSON.parse(readFileSync(manifest, "utf8")) as object;
  writeFileSync(manifest, json({ ...generated, main: "bin/index.js", types: "bin/index.d.ts" }));
  // The generator's own would keep bin/ out of git, and out of what npm installs.
  writeFileSync(join(folder, ".gitignore"), "node_modules/\n");
}
