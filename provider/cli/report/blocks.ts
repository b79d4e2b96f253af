/** A report is a list of tables and paragraphs, which the terminal and the page each lay out in their own way. */
import { paragraph } from "../../core/words";
import { table, terminalWidth } from "../output";
import type { Table } from "./tables";

export type Block = Table | string[];

/** Without the tables that have only a heading, and the lists of no paragraph. */
export function withoutEmpty(blocks: Block[]): Block[] {
  return blocks.filter((block) => (Array.isArray(block) ? block.length > 0 : block.rows.length > 1));
}

export function noteBlock(notes: string[]): Block {
  return notes.map((note) => `Note: ${note}`);
}

function blockText(block: Block): string {
  if (!Array.isArray(block)) return table(block.rows, block.names);
  return block.map((text) => paragraph(text, terminalWidth()).trimStart()).join("");
}

export function blocksText(blocks: Block[]): string {
  return withoutEmpty(blocks).map(blockText).join("\n");
}
