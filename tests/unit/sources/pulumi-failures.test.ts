import { expect, test } from "vitest";
import { previewOf, reviewed } from "../../support/previews";

const levelWith = (severity, message) => reviewed(previewOf([], { diagnostics: [{ severity, message }] })).level;

test.each([
  ["info#err", "We failed to locate the entry point for your program: /app\n\n"],
  ["info#err", "exit status 2\n\n"],
  ["warning", "warning: preview has awaiting resources\n"],
  ["error", "error: preview canceled\n"],
])("a preview with %s %j failed", (severity, message) => expect(levelWith(severity, message)).toBe("caution"));

test.each([
  ["info#err", "(node:7) [DEP0040] DeprecationWarning: The `punycode` module is deprecated.\n\n"],
  ["info#err", "\u001b[33mWarning\u001b[0m: Root-level `configuration` field is deprecated\n\n"],
  ["info#err", "Error: the cache is cold, so this takes longer\n\n"],
  ["info", "exit status 2\n\n"],
])("a preview with %s %j did not", (severity, message) => expect(levelWith(severity, message)).toBe("safe"));
