import { build } from "esbuild";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { afterAll, beforeAll, expect, test } from "vitest";
import { changing } from "../../../tools/build/changes";

const folder = mkdtempSync(join(tmpdir(), "workpool-"));
const file = "library/index.js";

beforeAll(() => {
  mkdirSync(join(folder, "store/library"), { recursive: true });
  writeFileSync(join(folder, "store", file), 'module.exports = ["one", "two", "two", "three", require("./heavy")];');
  writeFileSync(join(folder, "store/library/heavy.js"), 'module.exports = "heavy";');
  symlinkSync(join(folder, "store"), join(folder, "node_modules"));
});
afterAll(() => rmSync(folder, { recursive: true }));

async function bundled(changes) {
  const { outputFiles } = await build({
    stdin: { contents: 'globalThis.words = require("library").join(" ");', resolveDir: folder },
    bundle: true,
    write: false,
    logLevel: "silent",
    plugins: [changing({ stubs: [], edits: [], ...changes })],
  });
  return runInNewContext(`${outputFiles[0].text}; words`);
}

test("a stub and several edits of one file are all made behind a linked node_modules", async () => {
  const words = await bundled({
    stubs: [{ file, requires: "./heavy", stub: 'module.exports = "light";' }],
    edits: [
      { file, text: "one", replacement: "$&" },
      { file, text: "three", replacement: "3" },
    ],
  });
  expect(words).toBe("$& two two 3 light");
});

test.each([
  ["an edit's file has moved", { edits: [{ file: "library/old.js", text: "one" }] }, "library/old.js matched nothing"],
  ["an edit's text is gone", { edits: [{ file, text: "four" }] }, "holds it 0 times"],
  ["an edit's text stands twice", { edits: [{ file, text: "two" }] }, "holds it 2 times"],
  ["a stub's module is not required", { stubs: [{ file, requires: "./gone" }] }, "The stub for ./gone"],
  ["a stub's file has moved", { stubs: [{ file: "library/old.js", requires: "./heavy" }] }, "The stub for ./heavy"],
])("the build fails when %s", async (_, changes, message) => {
  await expect(bundled(changes)).rejects.toThrow(message);
});

test("one build names every edit that has lost its place, with the fault that it mends", async () => {
  const edits = ["four", "five"].map((text) => ({ file, text, fault: `It loses ${text}.` }));
  await expect(bundled({ edits })).rejects.toThrow(/It loses five[^]*It loses four|It loses four[^]*It loses five/);
});
