import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../tools/project";

/** A bundle is read as one byte a character. esbuild escapes all but those in a regular expression. */
test.each(["commands.js", "action.js", "plugin/provider.js"])("dist/%s is ASCII", (file) => {
  expect(readFileSync(join(ROOT, "dist", file), "utf8").match(/.{0,20}\P{ASCII}.{0,20}/gu)).toBeNull();
});
