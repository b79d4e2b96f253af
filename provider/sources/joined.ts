/** Files that hold the output of several programs or calls, as `>>` and `cat` leave it. */
import type { Source } from "./files";
import { Unusable } from "./unusable";

const SEPARATOR_OR_KEY = /^(---|apiVersion|kind|metadata|items)(?=:?\s)/gm;

function isWhole(keys: Set<string>): boolean {
  return keys.has("kind") && (keys.has("metadata") || keys.has("items"));
}

/**
 * The offsets at which an object or a list follows another with no `---` between them. A key that is only written
 * twice starts none, since what stands on each side has to be whole.
 */
export function jointsIn(yaml: string): number[] {
  const joints: number[] = [];
  let keys = new Set<string>();
  let start: number | undefined;
  const endPart = (nextStart?: number): void => {
    if (start !== undefined && isWhole(keys)) joints.push(start);
    start = nextStart;
    keys = new Set();
  };
  for (const { 0: word, index } of yaml.matchAll(SEPARATOR_OR_KEY)) {
    const opensObject = word === "apiVersion" || word === "kind";
    if (word === "---") endPart();
    else if (opensObject && keys.has(word) && isWhole(keys)) endPart(index);
    keys.add(word);
  }
  endPart();
  return joints;
}

/** kubectl's JSON has its outer braces at the start of a line. */
const OUTER_BRACE = /^\{(?=\n {4}"apiVersion")|^\}/gm;

export function hasYamlManifest(text: string): boolean {
  return /^apiVersion: /m.test(text);
}

/** The offsets at which kubectl's JSON starts and ends, in a text that has its YAML too. */
export function jsonBoundsIn(text: string): number[] {
  const bounds: number[] = [];
  for (const { 0: brace, index } of hasYamlManifest(text) ? text.matchAll(OUTER_BRACE) : []) {
    const isInJson = bounds.length % 2 === 1;
    if (brace === "{" && !isInJson) bounds.push(index);
    if (brace === "}" && isInJson) bounds.push(index + 1);
  }
  return bounds;
}

/** Pulumi indents all but its outer braces, so this is no part of its JSON. Nor is it a line of a log. */
const OTHER_SOURCE = /^\uFEFF?((apiVersion|kind|name): |\{\s*"(apiVersion|kind)"|\{\r?\n\s*"name")/m;

/** For a file with a preview or a stack export, around which all other lines are taken for a log's. */
export function refuseOtherSources({ name, text }: Source): void {
  const offset = text.search(OTHER_SOURCE);
  if (offset < 0) return;
  throw new Unusable(
    `${name}:${lineAt(text, offset)}: a manifest or a pool stands here, beside Pulumi's JSON. Put each in a file of its own.`,
  );
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
