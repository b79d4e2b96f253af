/** What the generated pages, the schema and the SDKs tell their readers. `npm run generate -- --check` holds the files to the generator. */
import { load } from "js-yaml";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { poolInputs } from "../../provider/pool/inputs";
import { poolOutputs } from "../../provider/pool/outputs";
import { RULES } from "../../provider/rules/index";
import schema from "../../schema.json";
import { EXAMPLES } from "../../tools/generate/examples";
import { namedTypes, typeOf } from "../../tools/generate/model";
import { FIELD_PAGES, MIRRORS } from "../../tools/generate/upstream";
import { PACKAGE, ROOT } from "../../tools/project";
import { blocksOf } from "../support/docs";
import { planned } from "../support/pools";
import { exec, scratch } from "../support/process";

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const RESOURCE = schema.resources["workpool:index:WorkPool"];

/** The schema's description of `Type.field`. */
function descriptionOf(input) {
  const [title, field] = input.split(".");
  const properties =
    title === "WorkPool" ? RESOURCE.inputProperties : schema.types[`workpool:index:${title}`].properties;
  return properties[field].description;
}

/** Runs Node.js in a folder that has this checkout's sdk/nodejs as its SDK, and its packages. */
function withNodeSdk(files, args) {
  const folder = scratch("sdk");
  onTestFinished(folder.remove);
  symlinkSync(join(ROOT, "sdk", "nodejs"), join(folder.path, "sdk"));
  symlinkSync(join(ROOT, "node_modules"), join(folder.path, "node_modules"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder.path, name), text);
  return exec(process.execPath, args, { cwd: folder.path });
}

test.each(Object.entries(EXAMPLES))(
  "the example of %s is in the schema, uses that input, and as YAML draws no finding",
  async (input, example) => {
    expect(descriptionOf(input)).toContain(example);
    expect(example).toContain(`${input.split(".")[1]}: `);
    expect((await planned(load(example))).findings).toEqual([]);
  },
);

test("the examples of the schema and of the reference compile as TypeScript, and a number for a quantity does not", async () => {
  const onPage = read("docs/inputs.md").match(/(?<=`)\{ .*? \}(?=`)/g);
  const pools = ["{ limits: { cpu: 400 } }", ...onPage, ...Object.values(EXAMPLES)];
  const source = `import type { WorkPoolArgs } from "./sdk";\nexport const pools: WorkPoolArgs[] = [${pools.join(",\n")}];`;
  const options = ["--noEmit", "--pretty", "false", "--strict", "--skipLibCheck", "--module", "node16"];
  const { stdout } = await withNodeSdk({ "pools.ts": source }, [
    join(ROOT, "node_modules/typescript/bin/tsc"),
    ...options,
    "pools.ts",
  ]);
  expect(stdout.match(/^.*error.*$/gm)).toEqual([expect.stringMatching(/^pools\.ts\(2,.*number/)]);
  expect(read("docs/inputs.md")).toContain("| `limits` | map of string |");
});

test("Node.js loads sdk/nodejs as it is", async () => {
  const program = `const { WorkPool, Sharing } = require("./sdk");
    console.log(WorkPool.name, Sharing.Guaranteed, require("./sdk/bin/utilities").getVersion());`;
  expect(await withNodeSdk({}, ["-e", program])).toMatchObject({ all: `WorkPool guaranteed ${PACKAGE.version}\n` });
});

test("each upstream page is linked from the input or the type that it is for", () => {
  for (const [input, { url }] of Object.entries(FIELD_PAGES)) expect(descriptionOf(input)).toContain(`(${url})`);
  for (const [title, { url }] of Object.entries(MIRRORS))
    expect(schema.types[`workpool:index:${title}`].description).toContain(`(${url})`);
});

test.each([
  ["docs/inputs.md", poolInputs],
  ["docs/outputs.md", poolOutputs],
])("%s names every field, and has no section twice", (page, definition) => {
  const root = typeOf(definition);
  const names = [root, ...namedTypes(root).values()].flatMap(({ fields = {} }) => Object.keys(fields));
  expect(names.filter((name) => !read(page).includes(`\`${name}\``))).toEqual([]);

  const headings = read(page).match(/^## .*/gm);
  expect(headings).toEqual([...new Set(headings)]);
});

test("a node field has one row, for the pool and its flavors", () => {
  for (const name of ["limits", "nodeLabels", "deletionPolicy", "expireAfter"])
    expect(read("docs/inputs.md").split(`\n| \`${name}\` `), name).toHaveLength(2);
});

test("each rule has an anchor, and under it the first sentence of its summary", () => {
  const entries = [...read("docs/rules.md").matchAll(/^### (.*)\n\n(.*)$/gm)];
  expect(entries.map(([, id]) => id).sort()).toEqual([...RULES.keys()].sort());
  for (const [, id, sentence] of entries) {
    expect(RULES.get(id).summary.startsWith(sentence), id).toBe(true);
    expect(sentence, id).not.toContain(". ");
  }
});

test("the first page and the schema show the example of each language", () => {
  const blocks = blocksOf("docs/_index.md");
  expect(blocks.map(({ language }) => language)).toEqual(["typescript", "python", "go", "csharp", "java", "yaml"]);
  for (const { language, text } of blocks) {
    expect(read("docs/_index.md")).toContain(`{{% choosable language ${language} %}}\n\n\`\`\`${language}\n`);
    expect(RESOURCE.description).toContain(text);
  }
  expect(blocks[0].text).toBe(read("examples/typescript/index.ts"));
  expect(load(blocks[5].text)).toEqual({ ...load(read("examples/yaml/Pulumi.yaml")), plugins: undefined });
});

test("the schema and the two pages have what the Pulumi Registry asks for", () => {
  const { displayName, description, publisher, keywords } = schema;
  expect(description).toContain(displayName);
  expect(publisher).toBeTruthy();
  expect(keywords).toEqual(expect.arrayContaining(["kind/component", "category/infrastructure"]));

  const titles = { _index: displayName, "installation-configuration": `${displayName} Installation & Configuration` };
  for (const [page, title] of Object.entries(titles)) {
    const [, frontMatter] = /^---\n(.*?)\n---\n/s.exec(read(`docs/${page}.md`));
    expect(load(frontMatter)).toEqual({ title, meta_desc: expect.stringContaining(displayName), layout: "package" });
  }
});
