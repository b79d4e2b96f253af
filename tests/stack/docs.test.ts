/** Every example in the manual is run, here or by the test that is named for it. */
import { load } from "js-yaml";
import { readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { COMMON } from "../../provider/pool/ingress/config";
import { ROOT } from "../../tools/project";
import { clockAt } from "../support/clock";
import { blocksOf, runBlock } from "../support/docs";
import { guardWarnings, tokenIn } from "../support/guard";
import { planned, workpool } from "../support/pools";
import { manifestsOf, newStack } from "../support/stack";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];
const BLOCKS = PAGES.flatMap(blocksOf);
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const inLanguage = (wanted) => BLOCKS.filter(({ language }) => language === wanted);
const firstPool = (page) => inLanguage("yaml").find((block) => block.page === page).text;
/** The manual's dated freeze would draw a warning once its days have passed. */
const BEFORE_THE_FREEZE = clockAt("2026-10-01");

test("no example is of a kind that nothing runs", () => {
  expect(new Set(BLOCKS.map(({ language }) => language))).toEqual(
    new Set(["yaml", "console", "sh", "mermaid", "text"]),
  );
  expect(inLanguage("text").map(({ page }) => page)).toEqual(["README.md"]); // below
  expect(inLanguage("sh").map(({ page, heading }) => `${page}: ${heading}`)).toEqual([
    "README.md: Run it", // start.test.ts
    "README.md: Run it", // .ci/run
    "README.md: Install", // install.test.ts
    "docs/adopting.md: Adopting a running setup", // cluster/adopting.test.ts
    "docs/deleting.md: After a killed update", // cluster/faults.test.ts
    ...["3. Create the pool", "3. Create the pool", "4. Run the job"].map((step) => `docs/first-pool.md: ${step}`), // cluster/first-pool.test.ts
    "docs/review.md: Review", // below
  ]);
});

/** A page that shows manifests runs a command on them. */
const POOLS = inLanguage("yaml").filter(({ text }) => !text.startsWith("apiVersion"));

test.each(POOLS)("the pool in $page goes through pulumi up with no finding", async ({ text }) => {
  const [example, stack] = [load(text), await newStack()];
  if (text.includes("datedFreezes")) Object.assign(stack.env, BEFORE_THE_FREEZE);
  await (example.runtime ? stack.write(text) : stack.declarePool(example));
  expect((await stack.up()).all).not.toContain("warning");
  const { manifests } = await planned(example.resources?.training.properties ?? example);
  expect(manifestsOf((await stack.state()).deployment.resources)).toHaveLength(manifests.length);
});

test.each(inLanguage("console"))("the command in $page prints what is shown", async ({ page, text }) => {
  const [, command, shown] = /^\$ (.*)\n([^]*)$/.exec(text);
  const stack = await newStack();
  Object.assign(stack.env, BEFORE_THE_FREEZE);
  const files = inLanguage("yaml").filter((block) => block.page === page);
  symlinkSync(join(ROOT, "examples"), join(stack.cwd, "examples"));
  // A file is the block whose object has its name, or else the page's next.
  const blockOf = (file, i) =>
    files.find((block) => block.text.includes(`\n  name: ${basename(file, ".yaml")}\n`)) ?? files[i];
  command.match(/(?<= )\w+\.yaml/g)?.forEach((name, i) => writeFileSync(join(stack.cwd, name), blockOf(name, i).text));
  expect((await runBlock(command, stack)).all).toBe(shown);
});

test("the manual shows the real refusal and review of the README's edit, and the commands in docs/review.md fail on it", async () => {
  const stack = await newStack();
  await stack.up(load(firstPool("README.md")));
  const preview = await stack.preview(load(firstPool("README.md").replace("name: gpu }", "name: gpu-v2 }")));
  expect(preview.changeSummary.update).toBe(1);
  const token = tokenIn(await stack.run("preview"));
  const withToken = (text) => text.replace("c0ffee1234", token);
  const refused = JSON.parse((await stack.run("preview", "--json")).stdout);
  expect(guardWarnings(refused)).toEqual([withToken(inLanguage("text")[0].text)]);

  const quoted = read("docs/action.md").match(/^>.*\n/gm);
  const shown = withToken(quoted.map((line) => line.replace(/^> ?/, "")).join(""));
  expect((await workpool(["review", "-"], preview)).stdout).toBe(shown);
  expect(await runBlock(blocksOf("docs/review.md")[0].text, stack)).toMatchObject({ code: 1, stdout: shown });
});

test("the README's picture shows the objects of its pool", async () => {
  const { manifests } = await planned(load(firstPool("README.md")));
  const picture = inLanguage("mermaid").find(({ page }) => page === "README.md").text;
  const drawn = [...picture.matchAll(/\["(\w+) ([\w/-]+)/g)].map(([, kind, name]) => `${kind} ${name}`);
  const made = manifests.map(
    ({ kind, metadata: { namespace, name } }) => `${kind} ${namespace ? `${namespace}/` : ""}${name}`,
  );
  expect(drawn.sort()).toEqual(made.sort());
});

test("docs/ingress.md lists every setting that Traefik takes", () => {
  expect([...COMMON.keys()].filter((key) => !read("docs/ingress.md").includes(`\`${key}\``))).toEqual([]);
});
