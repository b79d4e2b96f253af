/** The errors of a preview, as a review repeats them. Other programs wrote them, and quote whatever they refuse. */
import { parsePath } from "../core/path";
import { redactorOf } from "../core/redaction";
import { HIDDEN, isShowable } from "../core/showable";
import type { Update } from "./update";

/** The lines of a program that its language quotes. The first group of each says where the line stands. */
const SOURCE_LINES = [
  // Pulumi's YAML host numbers them.
  /^([ \t]*\d+: ).*/gm,
  // Python has each below its place in a traceback.
  /^([ \t]*File ".*", line \d+.*\n+[ \t]+)(?![ \t]|File ").*/gm,
  // Node.js has it between its place and a row of carets.
  /^(.*:\d+\n+).*(?=\n+[ \t]*\^+$)/gm,
];

/** kubernetes/apimachinery: pkg/util/validation/field/errors.go */
const FIELD_ERROR =
  /(?<=^|\s\[?)(\w\S*)(: (?:Invalid|Unsupported|Duplicate) value: )("(?:[^"\\]|\\.)*"|\[".*"\]|-?\d+)/g;
/** An object as Go or JSON prints it, up to the end of the line if it is cut short. */
const OBJECT_DUMP = /(\{|\bmap\[)[^:"}]*[:"](.*[}\]](?=[:'"\s]|$)|.*)/;
/** A pool's own finding, which shows no such value and may give an example in braces. */
const FINDING = /[.?] \[[a-z\d-]+\]\s*$/;

function withoutRefusedValue(whole: string, field: string, label: string): string {
  return isShowable(parsePath(field) ?? []) ? whole : field + label + HIDDEN;
}

/** An object that is refused may have no step in the preview, so what a line quotes is also told by its form. */
function withoutQuotations(line: string): string {
  return line.replace(OBJECT_DUMP, HIDDEN).replace(FIELD_ERROR, withoutRefusedValue);
}

function withoutSource(error: string): string {
  return SOURCE_LINES.reduce((text, pattern) => text.replace(pattern, `$1${HIDDEN}`), error);
}

export function errorsToRepeat({ errors, steps, isOfFiles }: Update): string[] {
  // Those of files are findings.
  if (isOfFiles || errors.length === 0) return errors;
  const redact = redactorOf(steps.flatMap(({ before, after }) => [before?.doc.manifest, after?.doc.manifest]));
  const redactLine = (line: string): string => (FINDING.test(line) ? line : redact(withoutQuotations(line)));
  return errors.map((error) => withoutSource(error).split("\n").map(redactLine).join("\n"));
}
