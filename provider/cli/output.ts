/** What a command hands back: an exit code, and text that fits the terminal and cannot steer it. */

export const EXIT = { fine: 0, found: 1, unusable: 2 } as const;

export interface Result {
  code: number;
  stdout?: string;
  stderr?: string[];
}

/** Lets a line of progress on a terminal be written over. */
export const CLEAR_LINE = "\r\x1b[K";

const NARROWEST = 40;
const WIDEST = 120;

/** Standard output or standard error, as far as it bears on the layout. */
export type Stream = Pick<NodeJS.WriteStream, "isTTY" | "columns">;

export function terminalWidth({ columns }: Stream = process.stdout): number {
  return Math.max(NARROWEST, Math.min(columns || WIDEST, WIDEST));
}

/** Control characters other than tab and line feed, and those that break a line or turn its direction. */
// eslint-disable-next-line no-control-regex
export const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/;

/** Each becomes an escape that JSON, TypeScript and double-quoted YAML read back as the same character. */
export function printable(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(new RegExp(UNPRINTABLE, "g"), escape);
}

/** Rows as columns of text. The first `left` columns are aligned to the left, and the others to the right. */
export function table(rows: string[][], left: number, gap: string = "  "): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0));
  const line = (row: string[]): string =>
    row
      .map((cell, i) => (i < left ? cell.padEnd(widths[i]) : cell.padStart(widths[i])))
      .join(gap)
      .trimEnd();
  return rows.map((row) => `${line(row)}\n`).join("");
}

/** A table that is aligned to the left, and indented by `depth` gaps. No rows give no text. */
export function indented(rows: string[][], depth: number = 1): string {
  const shifted = rows.map((row) => [...Array<string>(depth).fill(""), ...row]);
  return rows.length > 0 ? table(shifted, Infinity) : "";
}
