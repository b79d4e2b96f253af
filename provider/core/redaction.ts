/** Takes out of another program's message the values that it quotes from fields which may hold a secret. */
import { unique } from "./data";
import { HIDDEN, isShowable, leavesOf } from "./showable";

/** A shorter text is more likely a word or a figure of the message. */
const SHORTEST = 6;
/** The same, for a text that stands in quotes or after "=". */
const SHORTEST_SET_APART = 4;
/** A message may cut a text short, so the text is found by this much of its start. */
const HEAD = 12;
/** However a message quotes a value, the parts between these stay as they are. */
const MAY_BE_ESCAPED = /[^ -~]|["'\\<>&]/;

/** The names of managers and a copy of the object, whose parts would hide every field's name in a message on a conflict. */
const OF_KUBECTL = ["managedFields", "kubectl.kubernetes.io/last-applied-configuration"];

type Range = [start: number, end: number];

/** What also stands in a showable field, as the name of a namespace may, is no secret. */
function unshowableValues(objects: unknown[]): string[] {
  const showable = new Set<string>();
  const others = new Set<string>();
  for (const { path, value } of leavesOf(objects)) {
    if (typeof value !== "string" && typeof value !== "number") continue;
    if (path.some((step) => OF_KUBECTL.includes(`${step}`))) continue;
    (isShowable(path) ? showable : others).add(String(value));
  }
  return [...others].filter((value) => !showable.has(value));
}

/** The value as it is, and its parts for a message that has escaped it. */
function textsOf(value: string): string[] {
  const parts = value.split(MAY_BE_ESCAPED).map((part) => part.trim());
  return [value, ...parts.filter(({ length }) => length >= SHORTEST)];
}

function isSetApart([start, end]: Range, message: string): boolean {
  return /["'=]/.test(message.charAt(start - 1)) && !/\w/.test(message.charAt(end));
}

function rangesOf(text: string, message: string): Range[] {
  const head = text.slice(0, HEAD);
  const ranges: Range[] = [];
  for (let start = message.indexOf(head); start >= 0; start = message.indexOf(head, start + 1)) {
    let length = head.length;
    while (length < text.length && text[length] === message[start + length]) length++;
    ranges.push([start, start + length]);
  }
  return text.length < SHORTEST ? ranges.filter((range) => isSetApart(range, message)) : ranges;
}

/** Ranges that overlap are hidden as one, so nothing is left of a value of which another is a part. */
function withoutRanges(ranges: Range[], message: string): string {
  let text = "";
  let done = 0;
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    if (start > done || text === "") text += message.slice(done, start) + HIDDEN;
    done = Math.max(done, end);
  }
  return text + message.slice(done);
}

/** Returns a function that hides the values of these objects in a message. */
export function redactorOf(objects: unknown[]): (message: string) => string {
  const values = unshowableValues(objects).filter(({ length }) => length >= SHORTEST_SET_APART);
  const texts = unique(values.flatMap(textsOf));
  return (message) => {
    const ranges = texts.flatMap((text) => rangesOf(text, message));
    return withoutRanges(ranges, message);
  };
}
