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
/** The manual's dated freeze would draw a warning once its days have passed. */
const BEFORE_THE_FREEZE = clockAt("2026-10-01");

/** This file runs all examples in YAML and all console sessions. A picture is no example. */
const COVERED = ["yaml", "console", "mermaid"];

test("no example is of a kind that nothing runs", () => {
  const others = BLOCKS.filter(({ language }) => !COVERED.includes(language));
  expect(others.map(({ page, language }) => `${page} ${language}`)).toEqual([
    ...["typescript", "text"].map((language) => `README.md ${language}`), // readme.test.ts
    ...Array(3).fill("README.md sh"), // install.test.ts
    ...["typescript", "python", "go", "csharp", "java"].map((language) => `docs/_index.md ${language}`), // languages.test.ts
    "docs/adopting.md sh", // cluster/adopting.test.ts
    "docs/deleting.md sh", // cluster/faults.test.ts
    ...Array(4).fill("docs/first-pool.md sh"), // cluster/first-pool.test.ts
    "docs/review.md sh", // below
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

/** The inputs of the README's program. The refusal that the README shows holds the two together. */
const readmePool = (nodeClass) => ({
  name: "training",
  nodeClass: { name: nodeClass },
  requirements: [
    { key: "node.kubernetes.io/instance-type", values: ["p4d.24xlarge"] },
    { key: "karpenter.sh/capacity-type", values: ["on-demand"] },
  ],
  limits: { "nvidia.com/gpu": "32" },
  queue: { sharing: "guaranteed" },
  teams: [{ name: "vision", share: 75 }, { name: "speech" }],
});

test("the manual shows the real refusal and review of the README's edit, and the commands in docs/review.md fail on it", async () => {
  const stack = await newStack();
  await stack.up(readmePool("gpu"));
  const preview = await stack.preview(readmePool("gpu-v2"));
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

test("docs/ingress.md lists every setting that Traefik takes", () => {
  expect([...COMMON.keys()].filter((key) => !read("docs/ingress.md").includes(`\`${key}\``))).toEqual([]);
});
