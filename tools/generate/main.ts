/** Makes every generated file. With --check it writes nothing, and fails if one is out of date. */
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { poolInputs } from "../../provider/pool/inputs";
import { poolOutputs } from "../../provider/pool/outputs";
import { ROOT, json, script, withScratch } from "../project";
import { undescribedChoices } from "./choices";
import { jsonSchema } from "./json-schema";
import { typeOf, unclearDefaults } from "./model";
import { overviewPage } from "./overview";
import { writePackage } from "./package";
import { inputsPage, outputsPage } from "./reference";
import { exportedRules, ruleIndex } from "./rules";
import { rulesPage } from "./rules-page";

type Files = Map<string, Buffer>;

/** What building an SDK in place leaves behind. The compiled Node.js SDK is generated, and so is none of that. */
const LEFTOVERS = /(^|\/)(node_modules|(?<!nodejs\/)bin|obj|build|__pycache__|[^/]*\.egg-info)\//;

/** schema.json and the SDKs, as they lie under `root`. */
function readPackage(root: string): Files {
  const folder = join(root, "sdk");
  const names = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join("sdk", name))
    : [];
  return new Map(
    ["schema.json", ...names]
      .filter((name) => !LEFTOVERS.test(name) && statSync(join(root, name)).isFile())
      .map((name) => [name, readFileSync(join(root, name))]),
  );
}

function refuse(faulty: string[], demand: string): void {
  if (faulty.length > 0) throw new Error(`${demand} Correct these:\n${faulty.join("\n")}`);
}

async function generated(): Promise<Files> {
  const inputs = typeOf(poolInputs);
  const outputs = typeOf(poolOutputs);
  refuse(
    unclearDefaults(inputs),
    `An optional input's description ends with "Default: " and what leaving it out means. A required input, or one with a default value, has no such sentence.`,
  );
  refuse(
    [inputs, outputs].flatMap((root) => undescribedChoices(root)),
    "Every value of an enum needs a description in tools/generate/choices.ts.",
  );

  const rules = await exportedRules();
  const texts = {
    "provider/rules/index.json": ruleIndex(rules),
    "pool.schema.json": json(jsonSchema(inputs)),
    "docs/_index.md": overviewPage(),
    "docs/inputs.md": inputsPage(inputs),
    "docs/outputs.md": outputsPage(outputs),
    "docs/rules.md": rulesPage(rules),
  };
  const packageFiles = await withScratch(async (scratch) => {
    await writePackage(scratch);
    return readPackage(scratch);
  });
  return new Map([...Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)] as const), ...packageFiles]);
}

script(async () => {
  const files = await generated();
  const stale = [...files].filter(
    ([name, content]) => !existsSync(join(ROOT, name)) || !content.equals(readFileSync(join(ROOT, name))),
  );
  const extra = [...readPackage(ROOT).keys()].filter((name) => !files.has(name));
  if (process.argv.includes("--check")) {
    const names = [...stale.map(([name]) => name), ...extra];
    if (names.length > 0) throw new Error(`These files are out of date. Run "npm run generate".\n${names.join("\n")}`);
    return console.log(`All ${files.size} generated files are up to date.`);
  }
  for (const name of extra) rmSync(join(ROOT, name));
  for (const [name, content] of stale) {
    mkdirSync(dirname(join(ROOT, name)), { recursive: true });
    writeFileSync(join(ROOT, name), content);
  }
  console.log(`Wrote ${stale.length} of ${files.size} generated files, and removed ${extra.length}.`);
});
