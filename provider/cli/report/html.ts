/** HTML in which every value is text, unless it is itself made here. */

export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | Part[];

function written(part: Part): string {
  if (Array.isArray(part)) return part.map(written).join("");
  if (part instanceof Markup) return part.text;
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(texts: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: texts }, ...parts.map(written)));
}
