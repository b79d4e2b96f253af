/** The list of inlined packages, as a release ships it. */
import { Spec, Validation } from "@cyclonedx/cyclonedx-library";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PACKAGE, ROOT } from "../../tools/project";
import { released } from "../support/install";
import { mustExec, scratch } from "../support/process";

const LOCKED = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")).packages;

/** Each archive, and the folder of the plugin in it. */
const ARCHIVES = [
  [`${PACKAGE.name}-VERSION.tgz`, "package/dist/plugin"],
  ["pulumi-resource-workpool-vVERSION-linux-amd64.tar.gz", "."],
];

/** The text of each file in one folder of an archive, by its name. */
async function filesOf(archive, folder) {
  const { path, remove } = scratch("sbom");
  onTestFinished(remove);
  await mustExec("tar", ["-xzf", released(archive), "-C", path]);
  const names = readdirSync(join(path, folder));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(path, folder, name), "utf8")]));
}

test.each(ARCHIVES)("%s holds a valid CycloneDX document", async (archive, folder) => {
  const text = (await filesOf(archive, folder))["sbom.cdx.json"];
  const validator = new Validation.JsonStrictValidator(Spec.Version.v1dot6);
  expect(await validator.validate(text)).toBeNull();
  expect(await validator.validate(text.replace('"library"', '"bundle"'))).not.toBeNull();
  expect(JSON.parse(text).metadata.component).toMatchObject({ name: PACKAGE.name, version: PACKAGE.version });
});

test("it lists what the bundles hold, in the locked versions, and nothing that the build leaves out", async () => {
  const files = await filesOf(...ARCHIVES[0]);
  const { components } = JSON.parse(files["sbom.cdx.json"]);
  const names = components.map(({ name }) => name);

  // esbuild leaves the path of each CommonJS file in a bundle, but not always that of an ES module.
  const plugin = Object.values(files).join("\n");
  const paths = plugin.matchAll(/node_modules\/((?:@[\w-]+\/)?[\w.-]+)\/[\w./-]+"\(/g);
  const inProvider = [...new Set([...paths].map(([, name]) => name))];
  expect(inProvider).toContain("google-protobuf");
  expect(names).toEqual(expect.arrayContaining([...inProvider, "zod", "js-yaml", "minimatch"]));
  for (const name of ["@grpc/proto-loader", "source-map-support", "esbuild"]) expect(names).not.toContain(name);

  for (const { name, version, purl, licenses } of components) {
    const locked = LOCKED[`node_modules/${name}`];
    expect({ version, licenses }, name).toEqual({
      version: locked.version,
      licenses: [{ expression: locked.license }],
    });
    expect(purl).toBe(`pkg:npm/${name.split("/").map(encodeURIComponent).join("/")}@${locked.version}`);
  }
});
