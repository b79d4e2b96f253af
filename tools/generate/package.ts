/** schema.json and the SDKs. The committed ones name no repository, and those of a release name the one that it is made in. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { poolInputs } from "../../provider/pool/inputs";
import { poolOutputs } from "../../provider/pool/outputs";
import { ROOT, json, run } from "../project";
import type { Repository } from "../repository";
import { goProgram } from "../testbed/programs";
import { completeJava } from "./java";
import { typeOf } from "./model";
import { completeNodejs } from "./nodejs";
import { pulumiSchema } from "./pulumi-schema";
import { LANGUAGES, sdkReadme } from "./sdk-readme";

export function writeSchema(file: string, repository?: Repository): void {
  writeFileSync(file, json(pulumiSchema(typeOf(poolInputs), typeOf(poolOutputs), repository)));
}

/** Writes schema.json and sdk/ into an empty folder. */
export async function writePackage(folder: string, repository?: Repository): Promise<void> {
  const schema = join(folder, "schema.json");
  const sdk = join(folder, "sdk");
  writeSchema(schema, repository);
  run(join(await goProgram("sdkgen"), "sdkgen"), [schema, join(ROOT, "docs", "logo.png"), sdk]);
  for (const language of Object.keys(LANGUAGES))
    writeFileSync(join(sdk, language, "README.md"), sdkReadme(language, repository));
  completeNodejs(join(sdk, "nodejs"));
  completeJava(join(sdk, "java"));
}
