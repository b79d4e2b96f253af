/** The npm packages whose files went into the bundles. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SemVer } from "semver";
import { ROOT } from "../project";

export interface InlinedPackage {
  folder: string;
  name: string;
  version: string;
  /** An SPDX expression. */
  license: string;
}

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function packageIn(folder: string): InlinedPackage {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as InlinedPackage;
  // kubernetesx calls itself v0.1.6. The registry and its advisories know it without the v.
  return { folder, name, version: new SemVer(version).version, license };
}

/** `inputs` are the files that esbuild read, relative to the checkout. */
export function inlinedPackages(inputs: string[]): InlinedPackage[] {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  return [...folders].sort().map((folder) => packageIn(join(ROOT, folder)));
}
