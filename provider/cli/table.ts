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
