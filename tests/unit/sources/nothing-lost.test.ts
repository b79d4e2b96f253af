/** All that a file holds is read or named, and nothing is taken for what it is not. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resultOf } from "../../../provider/cli/dispatch";
import { nodePool } from "../../support/objects";
import { planned } from "../../support/pools";
import { previewOf, stackOf, step } from "../../support/previews";
import { folderOf, readText, yamlOf } from "../../support/sources";

const { manifests: OBJECTS } = await planned({ limits: { cpu: "20" }, teams: [{ name: "vision" }] });
const [FIRST, REST] = [OBJECTS.slice(0, 1), OBJECTS.slice(1)];

const listOf = (items) => ({ apiVersion: "v1", items, kind: "List", metadata: { resourceVersion: "" } });
const yamlList = (items) => yamlOf([listOf(items)]);
const json = (value) => `${JSON.stringify(value, null, 4)}\n`;
const unseparated = (objects) => objects.map((object) => yamlOf([object])).join("");
const CLEAN = yamlOf(OBJECTS);

/** Each text among the arguments becomes a file. */
async function run(command, ...args) {
  const files = args.map((arg) => (arg.includes("\n") ? join(folderOf({ "in.yaml": arg }), "in.yaml") : arg));
  const { code, stdout, stderr = [] } = await resultOf([command, ...files]);
  return { code, stdout, stderr: stderr.join("\n") };
}

const reviewOf = async (old, next) => JSON.parse((await run("review", old, next, "--json")).stdout);

describe.each([
  ["two lists", yamlList(FIRST) + yamlList(REST)],
  ["an empty list between two others", yamlList(FIRST) + yamlList([]) + yamlList(REST)],
  ["single objects", unseparated(OBJECTS)],
  ["objects that start with their kind", unseparated(OBJECTS.map(({ kind, ...rest }) => ({ kind, ...rest })))],
  ["a list and then single objects", yamlList(FIRST) + unseparated(REST)],
  ["an object and then a list", unseparated(FIRST) + yamlList(REST)],
  ["JSON and then YAML", json(listOf(FIRST)) + yamlList(REST)],
  ["YAML and then JSON", yamlList(FIRST) + json(listOf(REST))],
  ["calls that overlap", yamlList(OBJECTS) + yamlList(REST) + yamlList(FIRST)],
  ["empty maps", `{}\n---\n${CLEAN}---\n{}\n`],
  ["the lines of helm template", `Pulled: example.com/chart:1.0\nDigest: sha256:abc\n---\n${CLEAN}`],
])("a file with %s", (_, text) => {
  test.each([["quota"], ["capacity"], ["schedule"], ["import", "--queues"]])(
    "gives %s the answer of a clean one",
    async (command, ...flags) => {
      const { stdout } = await run(command, CLEAN, ...flags);
      expect(await run(command, text, ...flags)).toMatchObject({ code: 0, stdout });
    },
  );

  test("is the same as a clean one to review", async () =>
    expect(await reviewOf(text, CLEAN)).toMatchObject({ level: "safe", changes: [] }));
});

test("an object with no --- ahead of it keeps its lines, and draws a warning", async () => {
  const object = (name) => `apiVersion: v1\nkind: Thing\nmetadata: {name: ${name}}\n`;
  const { documents, warned } = await readText(`${object("a")}---\n${object("b")}${object("c")}size: 010\n`);
  expect(documents.map(({ position }) => position(["metadata"]).line)).toEqual([3, 7, 10]);
  expect(warned.sort()).toEqual(["11 misread-value size", "8 duplicate-key"]);
});

test("a key that is only written twice starts no object", async () => {
  const { values, warned } = await readText("apiVersion: v1\nkind: A\nmetadata: {name: a}\nkind: B\n");
  expect([values.map(({ kind }) => kind), warned]).toEqual([["B"], ["4 duplicate-key kind"]]);
});

test("a review tells what kubectl would newly overwrite", async () => {
  const twice = CLEAN.replace("  limits:\n", "  limits: {cpu: 1}\n  limits:\n");
  for (const text of [unseparated(OBJECTS), twice]) {
    expect(await reviewOf(CLEAN, text)).toMatchObject({ level: "caution" });
    expect(await reviewOf(text, text)).toMatchObject({ level: "safe" });
  }
});

const cutShort = (list) => list.slice(0, list.indexOf("kind: List"));

test.each([
  ["that is cut short", cutShort(yamlList(OBJECTS))],
  ["that is cut short ahead of its first item", "apiVersion: v1\nitems:\n"],
  ["that is cut short, ahead of another", cutShort(yamlList(FIRST)) + yamlList(REST)],
  ["that is cut short, after another", yamlList(FIRST) + cutShort(yamlList(REST))],
  ["that is cut short, after an object", unseparated(FIRST) + cutShort(yamlList(REST))],
  ["whose kind is misspelt", yamlList(OBJECTS).replace("kind: List", "kind: list")],
  ["whose items are misspelt", yamlList(OBJECTS).replace("items:", "item:")],
])("a list %s is refused", (_, text) => expect(readText(text)).rejects.toThrow("this list is cut short or damaged"));

test.each([
  ["check", CLEAN + json(stackOf([]))],
  ["check", `${json(previewOf([]))}---\nname: a\n`],
  ["review", json(previewOf([])) + json(listOf(OBJECTS))],
])("%s does not take other sources for the log around Pulumi's JSON: %#", async (command, text) =>
  expect(await run(command, text)).toMatchObject({ code: 2, stderr: expect.stringContaining("a file of its own") }),
);

test.each([
  [{ steps: {} }, "steps has to be a list"],
  [{ steps: [{ newState: { type: "a" } }] }, "steps[0].newState.urn has to be text"],
  [{ steps: [], changeSummary: { same: { toString: 1 } } }, "changeSummary.same has to be a whole number"],
  [{ version: 3, deployment: { resources: [{ urn: "a", type: "b", inputs: [] }] } }, "inputs has to be a map"],
])("%j is refused, since resources would be lost", (value, words) =>
  expect(readText(json(value))).rejects.toThrow(words),
);

test.each(["resources: {cpu: 1}", "runtime: containerd", "kind: WorkPool"])(
  "a pool with the stray key %s is still a pool",
  async (stray) => {
    const { code, stdout } = await run("check", `name: a\nlimits: {cpu: 1}\n${stray}\n`);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/:3:1: error: .* There is no field/)]);
  },
);

test("a document among manifests that is none is not taken for a pool", async () => {
  const { code, stdout } = await run("check", `WARNING: the file is readable\n---\n${CLEAN}`);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/:1:1: warning: This document is no manifest and no pool/)]);
  expect((await run("check", `limits: {cpu: 1}\n---\n${CLEAN}`)).stdout).toContain("Add name.");
});

test("a patch of a NodePool in a stack or a preview is named", async () => {
  const patch = { ...nodePool("a"), kind: "NodePoolPatch" };
  for (const source of [stackOf([patch]), previewOf([step("create", undefined, patch)])])
    expect((await run("check", json(source))).stdout).toMatch(/NodePoolPatch" is not read.*\[not-read\]/);
});

test("render names a pool's misspelt properties", async () => {
  const program = "runtime: yaml\nresources:\n  a: {type: workpool:WorkPool, propertes: {}}\n";
  expect((await run("render", program)).stderr).toContain('Did you mean "properties"?');
});
