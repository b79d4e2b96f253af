/** Reads what `pulumi preview --json` and `pulumi stack export` print, which may be too large for the YAML parser. */
import { isFields, type Fields } from "../core/data";
import type { Source } from "./files";
import { Unusable } from "./unusable";

export const MAX_PULUMI_JSON_MIB = 256;

export class NotAPreview extends Error {}

export const HOW_TO_PREVIEW = 'Give the output of "pulumi preview --json --show-sames".';
/** One of these is in every preview. `config` may come ahead of them. */
export const PREVIEW_FIELDS = ["steps", "diagnostics", "duration", "changeSummary", "maybeCorrupt"];

const FIRST_KEY = `\\{\\s*"(${["config", ...PREVIEW_FIELDS].join("|")}|deployment|version"\\s*:\\s*\\d+,\\s*"(deployment|features))"`;
const OPENING = new RegExp(`^[ \\t]*${FIRST_KEY}`, "m");
/** An indented line may be text within a manifest. */
const UNINDENTED_OPENING = new RegExp(`(^\\s*|\\n)${FIRST_KEY}`);

/** CI logs and shells put lines of their own around the JSON. Pulumi ends it with a brace at the start of a line. */
function withoutLogLines(text: string): string {
  const rest = text.slice(Math.max(0, text.search(OPENING)));
  const indented = /^\s*\{\s*\n/.test(rest);
  const length = indented ? rest.indexOf("\n}") + 2 : rest.indexOf("\n");
  if (length < 2) return rest;
  if (OPENING.test(rest.slice(length))) throw new NotAPreview(`it holds more than one preview. ${HOW_TO_PREVIEW}`);
  return rest.slice(0, length);
}

/** The JSON in a text that may have log lines around it. */
export function parsePulumiJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const json = withoutLogLines(text);
    if (json !== text) return parsePulumiJson(json);
    // The parser's message quotes the text, which may be a pod's environment.
    throw new NotAPreview(`it is empty, cut short or not JSON. ${HOW_TO_PREVIEW}`);
  }
}

function pulumiTypeOf(value: unknown): "preview" | "stack" | undefined {
  if (!isFields(value) || "kind" in value || "name" in value) return undefined;
  if (isFields(value.deployment) && "version" in value) return "stack";
  return PREVIEW_FIELDS.some((field) => field in value) ? "preview" : undefined;
}

/** Undefined if the file is neither a preview nor a stack export. */
export function readPulumiJson({ name, text }: Source): { type: "preview" | "stack"; value: Fields } | undefined {
  if (!UNINDENTED_OPENING.test(text)) return undefined;
  try {
    const value = parsePulumiJson(text);
    const type = pulumiTypeOf(value);
    return type && { type, value: value as Fields };
  } catch (error) {
    throw error instanceof NotAPreview ? new Unusable(`${name}: ${error.message}`) : error;
  }
}
