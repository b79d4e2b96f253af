/** The whole text on a field or a type, as the two schemas have it and editors show it. */
import { EXAMPLES } from "./examples";
import { paragraphs } from "./markdown";
import { fullDescription, type Type } from "./model";
import { FIELD_PAGES, MIRRORS, see } from "./upstream";

export function describeField({ title, fields = {} }: Type, name: string): string {
  const key = `${title}.${name}`;
  const example = EXAMPLES[key] && `Example, in TypeScript or YAML: \`${EXAMPLES[key]}\`.`;
  return paragraphs([fullDescription(fields[name]), example, see(FIELD_PAGES[key])]);
}

export function describeType({ title = "", description }: Type): string {
  return paragraphs([description, see(MIRRORS[title])]);
}
