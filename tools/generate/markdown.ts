/** What the generated pages share. */

export const MADE = "<!-- Made by `npm run generate`. Do not edit. -->";

export function code(text: unknown): string {
  return `\`${text}\``;
}

export function sentences(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

export function paragraphs(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function page(title: string, parts: string[]): string {
  return `${paragraphs([MADE, `# ${title}`, ...parts])}\n`;
}

export function table(columns: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [line(columns), `|${"---|".repeat(columns.length)}`, ...rows.map(line)].join("\n");
}
