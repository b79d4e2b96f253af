/** What can be wrong with the shape of a value, in a pool's inputs or in a manifest. */
import type * as z from "zod/mini";
import { remembered } from "./data";
import { errorRule, type Message, type Report, type Rule } from "./findings";
import { Held, peek } from "./held";
import type { Path } from "./path";
import { defOf, notesOf, type Schema } from "./schema";
import { HIDDEN, isShowable, isSpeltAsName } from "./showable";
import { FEW, didYouMean, quote, series } from "./words";

export const WRONG_TYPE = errorRule(
  "wrong-type",
  "The value has the wrong type. Give the type that docs/inputs.md or pool.schema.json lists, and quote text that looks like a number or a boolean.",
);
export const UNKNOWN_FIELD = errorRule(
  "unknown-field",
  "No such field exists. Use a field that docs/inputs.md lists, or `patches` for what has no input.",
);
export const MISSING = errorRule("missing-field", "A required field is missing. Add it.");
export const CHOICE = errorRule(
  "unknown-choice",
  "The value is not one of the field's choices. Use one that docs/inputs.md or pool.schema.json lists, in the same letter case.",
);
export const OUT_OF_RANGE = errorRule(
  "out-of-range",
  "The number, or the length of the list, is out of range. Keep to the range that docs/inputs.md or pool.schema.json gives.",
);
export const NOT_KNOWN = errorRule(
  "must-be-known",
  "This must be known during a preview. It names an object or decides which objects exist. Give a plain value, not the output of a resource that is still to be made.",
);
export const MUST_NOT_BE_SECRET = errorRule(
  "must-not-be-secret",
  "This may not be secret. It names an object or decides which objects exist, so Pulumi would show it. Give a value that is not secret.",
);

export const TYPE_NAMES: Record<string, string> = {
  string: "text",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
};

function describe(value: unknown, mayShow: boolean): string {
  if (Array.isArray(value)) return "a list";
  if (value === null || value === undefined) return "an empty value";
  if (typeof value === "object") return "a map";
  if (typeof value === "string") return mayShow ? `the text ${quote(value)}` : "text";
  return mayShow ? `the ${typeof value} ${quote(value)}` : `a ${typeof value}`;
}

/** A rule on one value words its message without knowing in which field that stands. */
function withoutValue(message: Message, value: unknown): Message {
  const hide = (text: string): string => text.replaceAll(quote(value), HIDDEN);
  return typeof message === "string" ? hide(message) : { input: hide(message.input), manifest: hide(message.manifest) };
}

/** Quotes are no way out where the text would be refused too. */
function quotingAdvice(text: string, schema: Schema, mayShow: boolean): string {
  const issue = schema.safeParse(text).error?.issues[0];
  const message = issue && explain(issue, text, schema, mayShow)[1];
  if (!message) return "Put it in quotes, so that it stays as you typed it.";
  const problem = typeof message === "string" ? message : message.manifest;
  return `Quotes would not be enough: ${problem}`;
}

function choiceAdvice(written: string, choices: string[], schema: Schema): string {
  const advice = notesOf(schema).advice?.(written);
  return advice ? ` ${advice}` : didYouMean(written, choices);
}

function explain(issue: z.core.$ZodIssue, value: unknown, schema: Schema, mayShow: boolean): [Rule, Message] {
  switch (issue.code) {
    case "custom": {
      const { rule, message } = issue.params as { rule: Rule; message: Message };
      return [rule, mayShow ? message : withoutValue(message, value)];
    }
    case "invalid_value": {
      const choices = issue.values.map(String);
      const guess = typeof value === "string" ? choiceAdvice(value, choices, schema) : "";
      return [CHOICE, `Expected ${series(choices)}, but got ${describe(value, mayShow)}.${guess}`];
    }
    case "too_small":
      return [OUT_OF_RANGE, `${quote(value)} is too small. The least is ${issue.minimum}.`];
    case "too_big":
      return [OUT_OF_RANGE, `${quote(value)} is too large. The most is ${issue.maximum}.`];
    default: {
      const expected = issue.code === "invalid_type" ? issue.expected : "";
      const quotable = expected === "string" && typeof value !== "object";
      const advice = quotable ? ` ${quotingAdvice(String(value), schema, mayShow)}` : "";
      return [
        WRONG_TYPE,
        `Expected ${TYPE_NAMES[expected] ?? expected}, but got ${describe(value, mayShow)}.${advice}`,
      ];
    }
  }
}

/** Adds a finding whose message shows the value, unless that is secret. */
function tell(report: Report, input: unknown, rule: Rule, path: Path, message: Message): void {
  report.check(input instanceof Held ? input : undefined, () => report.add(rule, path, message));
}

/** For a value that should have been a list or a map. */
export function refuseType(expected: string, input: unknown, path: Path, report: Report): void {
  tell(report, input, WRONG_TYPE, path, `Expected ${expected}, but got ${describe(peek(input), isShowable(path))}.`);
}

export function refuseAbsence(path: Path, report: Report): void {
  report.add(MISSING, path, `${quote(path.at(-1))} is required. Add it.`);
}

/** Whether a stray key of the map at that path may be a piece of a secret, as where a comma has cut unquoted text. */
export function mayBePiece(key: string, value: unknown, path: Path): boolean {
  return !isShowable(path) && (value === null || !isSpeltAsName(key));
}

/** Said of such a key's map, since the key's own path would show it. */
export const HAS_PIECE =
  "A key here is no field. It may be a piece of a value, so it is not shown. Remove it, or put the text that it belongs to in quotes. Check the indentation too, and the space after each key's colon.";

/** The way out of an input that does not exist. */
export function fieldAdvice(name: string, names: string[]): string {
  const known = names.length <= FEW ? `The fields here are ${series(names, "and")}` : "docs/inputs.md lists the fields";
  return (
    didYouMean(name, names).trim() ||
    `Remove it. ${known}; to set a field of a Kubernetes object that has no input, use patches.`
  );
}

/** By schema, the values that it has taken. Thousands of objects repeat the same few. */
const taken = new WeakMap<Schema, Set<unknown>>();

/** Reports what Zod finds wrong with one value, and returns that. `input` is the value as it came, perhaps held. */
export function checkLeaf(
  schema: Schema,
  value: unknown,
  input: unknown,
  path: Path,
  report: Report,
): z.core.$ZodIssue | undefined {
  const known = remembered(taken, schema, () => new Set());
  if (known.has(value)) return undefined;
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) {
    // A key is in the finding's path anyway, and a number, a flag or a choice is no secret.
    const mayShow = isShowable(path) || value === path.at(-1) || defOf(schema).type !== "string";
    const [rule, message] = explain(issue, value, schema, mayShow);
    tell(report, input, rule, [...path], message);
  } else known.add(value);
  return issue;
}

/** Whether a list is within its bounds. If not, that is reported. */
export function checkLength({ checks = [] }: z.core.$ZodArrayDef, length: number, path: Path, report: Report): boolean {
  for (const check of checks) {
    const { minimum = 0, maximum = Infinity } = check._zod.def as { minimum?: number; maximum?: number };
    if (length >= minimum && length <= maximum) continue;
    const bound = length < minimum ? `at least ${minimum}. Add one` : `at most ${maximum}. Remove some`;
    report.add(OUT_OF_RANGE, path, `The list has ${length} items, and takes ${bound}.`);
    return false;
  }
  return true;
}
