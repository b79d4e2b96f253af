/** Builds what a release needs, into release/ or the folder that is given. */
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { PACKAGE, ROOT, capture, run, script, withScratch } from "./project";
import { python } from "./testbed/programs";
import { PLUGIN } from "./testbed/pulumi";

const PLATFORMS = ["darwin", "linux", "windows"].flatMap((system) =>
  ["amd64", "arm64"].map((arch) => `${system}-${arch}`),
);

function pack(folder: string, out: string): void {
  run("npm", ["pack", "--silent", "--pack-destination", out], { cwd: folder });
}

/** The plugin is JavaScript, so every platform's archive is the same. */
function pluginArchives(out: string): void {
  const [first, ...others] = PLATFORMS.map((platform) =>
    join(out, `pulumi-resource-workpool-v${PACKAGE.version}-${platform}.tar.gz`),
  );
  run("tar", ["-czf", first, "-C", PLUGIN, ...readdirSync(PLUGIN)]);
  for (const other of others) copyFileSync(first, other);
}

/** Packs the files that are built already. npm would run `prepare` in the checkout, and build them again under any running test. */
function providerTarball(scratch: string, out: string): void {
  const manifest = {
    ...PACKAGE,
    scripts: undefined,
    devDependencies: undefined,
    overrides: undefined,
    prettier: undefined,
  };
  for (const path of [...PACKAGE.files, "README.md", "LICENSE"])
    cpSync(join(ROOT, path), join(scratch, path), { recursive: true });
  writeFileSync(join(scratch, "package.json"), JSON.stringify(manifest, null, 2));
  pack(scratch, out);
}

function nodeSdk(scratch: string, out: string): void {
  const source = join(ROOT, "sdk", "nodejs");
  const options = [
    "--module",
    "node16",
    "--moduleResolution",
    "node16",
    "--types",
    "node",
    "--skipLibCheck",
    "--sourceMap",
    "false",
  ];
  run(process.execPath, [require.resolve("typescript/bin/tsc"), "-p", source, "--outDir", scratch, ...options]);
  for (const file of [join(source, "package.json"), join(source, "README.md"), join(ROOT, "LICENSE")])
    copyFileSync(file, join(scratch, basename(file)));
  pack(scratch, out);
}

function pythonWheel(scratch: string, out: string): void {
  cpSync(join(ROOT, "sdk", "python"), scratch, { recursive: true });
  copyFileSync(join(ROOT, "LICENSE"), join(scratch, "LICENSE"));
  capture(python(), ["-m", "build", "--quiet", "--wheel", "--outdir", out, scratch]);
}

script(() => {
  const out = resolve(process.argv[2] ?? join(ROOT, "release"));
  mkdirSync(out, { recursive: true });
  if (readdirSync(out).length > 0)
    throw new Error(
      `${out} is not empty, and old files must not go into a release. Delete it, or name another folder.`,
    );
  pluginArchives(out);
  for (const build of [providerTarball, nodeSdk, pythonWheel]) {
    withScratch((scratch) => build(scratch, out));
  }
  copyFileSync(join(ROOT, "pool.schema.json"), join(out, "pool.schema.json"));
  const sums = readdirSync(out).map(
    (file) =>
      `${createHash("sha256")
        .update(readFileSync(join(out, file)))
        .digest("hex")}  ${file}\n`,
  );
  writeFileSync(join(out, "checksums.txt"), sums.join(""));
  console.log(`${out} holds:\n${readdirSync(out).join("\n")}`);
});
