/** What Pulumi's Java generator leaves undone. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE } from "../project";

const PACKAGE_FOLDER = "com/workpool/workpool";

function edit(file: string, text: RegExp, replacement: string): void {
  const source = readFileSync(file, "utf8");
  if (source.search(text) < 0) throw new Error(`${file} no longer holds ${text}. Update tools/generate/java.ts.`);
  writeFileSync(file, source.replace(text, replacement));
}

export function completeJava(folder: string): void {
  edit(join(folder, "build.gradle"), /\b(name|id) = ""/g, '$1 = "workpool"');
  // Pulumi's Java runtime drops a component's singular `provider`, which would send the pool to the default cluster.
  edit(
    join(folder, "src/main/java", PACKAGE_FOLDER, "WorkPool.java"),
    /^ *\.version\(Utilities\.getVersion\(\)\)\n/m,
    "$&            .providers(options == null ? null : options.getProvider().map(java.util.List::of).orElse(null))\n",
  );
  // The generator leaves this file to Gradle, which Maven users do not run.
  const resources = join(folder, "src/main/resources", PACKAGE_FOLDER);
  mkdirSync(resources, { recursive: true });
  writeFileSync(join(resources, "version.txt"), PACKAGE.version);
}
