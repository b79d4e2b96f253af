/** docs/inputs.md and docs/outputs.md */
import { groupBy } from "../../provider/core/data";
import { HARMLESS, INT32, REPLACES_NODES, SEE_FIELDS } from "../../provider/core/schema";
import { series } from "../../provider/core/words";
import { code, page, paragraphs, sentences, table } from "./markdown";
import type { Field, Type } from "./model";
import { FIELD_PAGES, MIRRORS, linkTo, see, type Page } from "./upstream";

interface NamedField extends Field {
  name: string;
  upstream?: Page;
}

const EFFECT = "If you change it";

/** A type that gets no section, since it has the fields of another. */
const SAME_FIELDS: Record<string, string> = { FlavorDisruptionConfig: "DisruptionConfig" };

/** The first paragraph. Those after it are details, which only the schemas and so the editors have. */
function lead(text: string = ""): string {
  return text.split("\n\n")[0];
}

function fieldsOf({ title, fields = {} }: Type): NamedField[] {
  return Object.entries(fields).map(([name, field]) => ({ ...field, name, upstream: FIELD_PAGES[`${title}.${name}`] }));
}

/** What a list or a map holds, or else the type itself. */
function elementOf(type: Type): Type {
  return type.items ? elementOf(type.items) : type;
}

/** The types that get a section, each before those that it holds. A mirror's section covers those inside it. */
function sectionTypes(type: Type): Type[] {
  const { title = "", fields } = type;
  if (!fields || title in SAME_FIELDS) return [];
  if (title in MIRRORS) return [type];
  const inner = fieldsOf(type).flatMap((field) => sectionTypes(elementOf(field.type)));
  return [...groupBy([type, ...inner], ({ title = "" }) => title).values()].map(([first]) => first);
}

function lengthBounds({ minItems, maxItems }: Type): string | undefined {
  if (minItems && maxItems) return `${minItems} to ${maxItems}`;
  if (maxItems) return `at most ${maxItems}`;
  return minItems ? "not empty" : undefined;
}

function numberBounds({ minimum = -Infinity, maximum = Infinity }: Type): string | undefined {
  if (minimum < 0) return undefined;
  if (maximum < INT32) return `${minimum} to ${maximum}`;
  return minimum > 0 ? `from ${minimum}` : undefined;
}

/** The type as the SDKs have it, in TypeScript's notation. */
function notation(type: Type): string {
  if (type.fields) {
    const title = SAME_FIELDS[type.title!] ?? type.title!;
    return `[${type.title}](#${title.toLowerCase()})`;
  }
  if (type.enum) return type.enum.map(code).join(", ");
  if (!type.items) return type.type ?? "any";
  if (type.type === "object") return `map of ${notation(type.items)}`;
  return type.items.enum ? `list of ${notation(type.items)}` : `${notation(type.items)}[]`;
}

function typeCell({ type }: Field): string {
  const bounds = lengthBounds(type) ?? numberBounds(elementOf(type));
  return bounds ? `${notation(type)}, ${bounds}` : notation(type);
}

function capitalized(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const SHORT_EFFECTS = new Map([
  [HARMLESS, "Harmless"],
  [SEE_FIELDS, "See its fields"],
  [REPLACES_NODES, "**Replaces every node**"],
]);

/** The column's title stands for the start of the sentence, unless that goes on to name the new value. */
function effectCell({ change = "" }: Field): string {
  return SHORT_EFFECTS.get(change) ?? capitalized(lead(change).replace(/^Changing it (by |(?!to ))/, ""));
}

function nameCell({ name, type, change }: NamedField): string {
  const isInput = change !== undefined;
  const mustBeKnown = isInput && !type.held && !type.fields;
  return mustBeKnown ? `${code(name)} †` : code(name);
}

function defaultCell({ description = "", required, default: value }: Field): string {
  if (required) return "Required";
  return value === undefined ? capitalized(lead(description.split(" Default: ")[1])) : code(value);
}

function inputCells(field: NamedField): string[] {
  const [meaning] = field.description!.split(" Default: ");
  return [nameCell(field), typeCell(field), sentences([lead(meaning), see(field.upstream)]), defaultCell(field)];
}

/** A sentence on what an edit does, if that is the same for all of these fields. */
function sharedEffect(fields: Field[]): string | undefined {
  const [{ change }] = fields;
  const isShared = fields.every((field) => field.change === change);
  return isShared ? lead(change).replace("Changing it", "Changing any field") : undefined;
}

function inputTable(fields: NamedField[]): string {
  const columns = ["Field", "Type", "Meaning", "Default"];
  const shared = sharedEffect(fields);
  if (shared) return paragraphs([shared, table(columns, fields.map(inputCells))]);
  return table(
    [...columns, EFFECT],
    fields.map((field) => [...inputCells(field), effectCell(field)]),
  );
}

function names(fields: NamedField[]): string {
  return series(fields.map(nameCell), "and");
}

/** An item for each group of fields inside a type, under its path. */
function innerGroups(type: Type, path: string[] = []): string[] {
  return fieldsOf(type).flatMap((field) => {
    const inner = elementOf(field.type);
    if (!inner.fields) return [];
    const innerPath = [...path, field.name];
    return [`- ${code(innerPath.join("."))} has ${names(fieldsOf(inner))}.`, ...innerGroups(inner, innerPath)];
  });
}

function mirrorFields(type: Type): string {
  const fields = fieldsOf(type);
  const source = linkTo(MIRRORS[type.title!]);
  const byEffect = [...groupBy(fields, effectCell)];
  if (byEffect.length === 1) return sentences([`${source} explains ${names(fields)}.`, sharedEffect(fields)]);

  const rows = byEffect.map(([effect, alike]) => [names(alike), effect]);
  return paragraphs([`${source} explains the fields.`, table(["Fields", EFFECT], rows)]);
}

function section(type: Type, ownTable: (fields: NamedField[]) => string): string {
  const { title = "WorkPool", description } = type;
  const body = title in MIRRORS ? [mirrorFields(type), innerGroups(type).join("\n")] : [ownTable(fieldsOf(type))];
  return paragraphs([`## ${title}`, lead(description), ...body]);
}

export function inputsPage(pool: Type): string {
  const flavor = elementOf(pool.fields!.flavors.type);
  const isNodeField = ({ name }: NamedField): boolean =>
    name !== "name" && name in pool.fields! && name in flavor.fields!;
  const withoutNodeFields = (fields: NamedField[]): string => inputTable(fields.filter((field) => !isNodeField(field)));
  const [, ...types] = sectionTypes(pool);

  return page("Inputs", [
    `[Concepts](concepts.md) explains terms such as [flavor](concepts.md#flavor), [quota](concepts.md#quota), [drift](concepts.md#drift) and [cohort](concepts.md#cohort).
Your editor shows more on each field and value, with examples, from the SDK or from \`pool.schema.json\`.`,
    `The types are those of the SDKs. In TypeScript, \`Flavor\` is \`workpool.types.input.FlavorArgs\`, and so on. A quantity or a duration is a string, as in \`{ limits: { cpu: "400" } }\`; only YAML may leave out the quotes.
A field marked † must be known at preview, and not secret. A namespace may be unknown, but not secret. Any other value may be either.`,
    `The last column is about a running pool. *Harmless* leaves its nodes and jobs alone. *Replaces every node* evicts their jobs, as fast as the [budgets](concepts.md#budget) allow.
A *stranded* job waits and can no longer start. [\`workpool review\`](review.md) judges a whole edit.`,
    "## WorkPool",
    "A pool has these fields, and the [node fields](#node-fields).",
    withoutNodeFields(fieldsOf(pool)),
    "## Node fields",
    "Write these on the pool, or on a [flavor](#flavor). A flavor's requirements, node labels, node annotations and taints replace the pool's of the same key, and its `disruption` does so field by field. Any other field replaces the pool's whole.",
    inputTable(fieldsOf(pool).filter(isNodeField)),
    ...types.map((type) => section(type, type === flavor ? withoutNodeFields : inputTable)),
  ]);
}

function outputTable(fields: NamedField[]): string {
  return table(
    ["Field", "Type", "Meaning"],
    fields.map((field) => [nameCell(field), typeCell(field), lead(field.description)]),
  );
}

export function outputsPage(outputs: Type): string {
  return page("Outputs", [
    `Outputs are plain data. A status is that of the last update: to renew it, run \`pulumi refresh\` and then \`pulumi up\`.
An output that holds a secret anywhere is secret as a whole. Your editor describes every field.`,
    ...sectionTypes(outputs).map((type) => section(type, outputTable)),
  ]);
}
