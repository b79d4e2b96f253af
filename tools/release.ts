/**
 * Builds what a release needs, into release/ or the folder that is given. The schema, the SDKs and the bundles are made
 * afresh in a temporary tree, with the address of the repository that this runs in, so the checkout stays as it is.
 */
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildDist } from "./build/dist";
import { writePackage } from "./generate/package";
import { PACKAGE, ROOT, capture, json, run, script, withScratch } from "./project";
import { TAG, repositoryOf, type Repository } from "./repository";
import { python } from "./testbed/programs";

const PLATFORMS = ["darwin", "linux", "windows"].flatMap((system) =>
  ["amd64", "arm64"].map((arch) => `${system}-${arch}`),
);

function pack(folder: string, out: string): void {
  run("npm", ["pack", "--silent", "--pack-destination", out], { cwd: folder });
}

function archive(folder: string, file: string): void {
  run("tar", ["-czf", file, "-C", folder, ...readdirSync(folder)]);
}

/** The plugin is JavaScript, so every platform's archive is the same. */
function pluginArchives(tree: string, out: string): void {
  const [first, ...others] = PLATFORMS.map((platform) =>
    join(out, `pulumi-resource-workpool-${TAG}-${platform}.tar.gz`),
  );
  archive(join(tree, "dist", "plugin"), first);
  for (const other of others) copyFileSync(first, other);
}

/** The manifest loses its scripts, since npm would run `prepare` and build the bundles again with no address. */
function providerTarball(tree: string, out: string, repository?: Repository): void {
  const manifest = {
    ...PACKAGE,
    homepage: repository?.url,
    scripts: undefined,
    devDependencies: undefined,
    overrides: undefined,
    prettier: undefined,
  };
  for (const path of ["provider/index.js", "pool.schema.json", "README.md", "LICENSE"])
    cpSync(join(ROOT, path), join(tree, path));
  writeFileSync(join(tree, "package.json"), json(manifest));
  pack(tree, out);
}

function nodeSdk(tree: string, out: string): void {
  const compiled = join(tree, "sdk", "nodejs", "bin");
  copyFileSync(join(ROOT, "LICENSE"), join(compiled, "LICENSE"));
  pack(compiled, out);
}

function sdks(tree: string, out: string): void {
  const sdk = (language: string): string => join(tree, "sdk", language);
  for (const language of readdirSync(join(tree, "sdk")))
    copyFileSync(join(ROOT, "LICENSE"), join(sdk(language), "LICENSE"));
  nodeSdk(tree, out);
  capture(python(), ["-m", "build", "--quiet", "--wheel", "--outdir", out, sdk("python")]);
  // Programs use these as source.
  for (const language of ["go", "java", "dotnet"])
    archive(sdk(language), join(out, `workpool-sdk-${language}-${TAG}.tar.gz`));
}

function withAddresses(example: string, { name, url }: Repository): string {
  const tarball = `${url}/releases/download/${TAG}/${PACKAGE.name}-${PACKAGE.version}.tgz`;
  return example.replace("<repository>", name).replace("<tag>", TAG).replace("<package>", tarball);
}

function workflows(out: string, repository?: Repository): void {
  for (const file of ["review-workflow.yml", "review-folders-workflow.yml", "check-workflow.yml", "gitlab-ci.yml"]) {
    const example = readFileSync(join(ROOT, "examples", file), "utf8");
    const filled = repository ? withAddresses(example, repository) : example;
    writeFileSync(join(out, file), filled);
  }
}

function checksums(out: string): void {
  const sha256 = (file: string): string =>
    createHash("sha256")
      .update(readFileSync(join(out, file)))
      .digest("hex");
  const lines = readdirSync(out).map((file) => `${sha256(file)}  ${file}\n`);
  writeFileSync(join(out, "checksums.txt"), lines.join(""));
}

script(async () => {
  const repository = repositoryOf(process.env);
  const out = resolve(process.argv[2] ?? join(ROOT, "release"));
  mkdirSync(out, { recursive: true });
  if (readdirSync(out).length > 0)
    throw new Error(
      `${out} is not empty, and old files must not go into a release. Delete it, or name another folder.`,
    );
  await withScratch(async (tree) => {
    await writePackage(tree, repository);
    await buildDist(tree);
    pluginArchives(tree, out);
    providerTarball(tree, out, repository);
    sdks(tree, out);
  });
  copyFileSync(join(ROOT, "pool.schema.json"), join(out, "pool.schema.json"));
  workflows(out, repository);
  checksums(out);
  console.log(`${out} holds:\n${readdirSync(out).join("\n")}\n`);
  console.log(
    repository
      ? `Its SDKs download the plugin from ${repository.pluginDownloadURL}.`
      : "GITHUB_REPOSITORY is not set, so these files carry no download address, and their users install the plugin by hand.",
  );
});
