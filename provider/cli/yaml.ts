/** Writes YAML that kubectl, Pulumi and readers of YAML 1.1 and 1.2 all take the same way. */
import { DEFAULT_SCALAR_STYLE_RULES, DUMP_SCHEMA, SCALAR_STYLE, dump, type ScalarLayout } from "js-yaml";
import { listAt, remembered, type Fields } from "../core/data";
import { resolveScalar } from "../sources/scalars";
import { UNPRINTABLE } from "./output";

/** Go's parsers take a date with one-digit parts too. */
const DATE = /^\d{4}-\d\d?-\d\d?($|[Tt ])/;

function isNumberForGo(text: string): boolean {
  return resolveScalar(text, "pulumi") !== text || resolveScalar(text, "kubectl") !== text;
}

/** The library quotes what a standard would read as something else. Go's parsers know more ways to spell a number. */
function quoteForGo(layout: ScalarLayout): void {
  const { tag, value } = layout.node;
  if (tag !== DUMP_SCHEMA.defaultScalarTag.tagName) return;

  const misread = /^[-+.\d]/.test(value) && (DATE.test(value) || isNumberForGo(value));
  if (misread || UNPRINTABLE.test(value)) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
}

const scalarStyleRules = [quoteForGo, ...Object.values(DEFAULT_SCALAR_STYLE_RULES)];

function write(document: unknown): string {
  return dump(document, { noRefs: true, lineWidth: -1, quoteStyle: "double", scalarStyleRules });
}

const NO_GROUPS = "\n  resourceGroups: []\n";
/** The library closes a document with this if its last text ends in empty lines. */
const END_MARK = "\n...\n";

/** Most of a large pool is its queues' quota, so that is written once for all that have the same. `written` has it by its JSON. */
function writeWithGroups(queue: Fields, written: Map<string, string>): string {
  const spec = queue.spec as Fields;
  const { resourceGroups } = spec;
  const groups = remembered(written, JSON.stringify(resourceGroups), () =>
    write({ spec: { resourceGroups } }).slice("spec:".length),
  );
  const around = write({ ...queue, spec: { ...spec, resourceGroups: [] } }).split(NO_GROUPS);

  const fitsIn = around.length === 2 && !groups.endsWith(END_MARK);
  return fitsIn ? around.join(groups) : write(queue);
}

export function writeYaml(documents: unknown[]): string {
  const written = new Map<string, string>();
  const hasGroups = (document: unknown): document is Fields => listAt(document, "spec", "resourceGroups").length > 0;
  return documents
    .map((document) => (hasGroups(document) ? writeWithGroups(document, written) : write(document)))
    .join("---\n");
}
