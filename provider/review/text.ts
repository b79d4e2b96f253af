/** A review as plain text, for a terminal. */
import { partsOf, plainText } from "../core/saying";
import { paragraph } from "../core/words";
import type { Review } from "./review";
import { failure, footnotes, headline, rowsOf, type Row } from "./rows";

export function blockOf({ level, allowed, objects, nodes, jobs, why, seen, saferWays }: Row, width: number): string {
  const names = partsOf(objects).map((part) => (typeof part === "string" ? part : part.value.replace(/\s/g, " ")));
  const paragraphs = [
    ...(nodes !== "none" || jobs !== "none" ? [`Nodes that go: ${nodes}. Jobs: ${jobs}.`] : []),
    plainText(why),
    ...seen.map(plainText),
    ...saferWays.map((way) => `Safer: ${way}`),
  ];
  return `${level}${allowed ? " (allowed)" : ""}: ${names.join("")}\n${paragraphs.map((text) => paragraph(text, width)).join("")}`;
}

export function headingOf(review: Review): string {
  return `workpool: ${headline(review)}\n`;
}

export function notesOf(review: Review, width: number): string[] {
  return footnotes(review).map((note) => paragraph(plainText(note), width, 0));
}

export function text(review: Review, width: number): string {
  const { errors, changes } = review;
  return [
    headingOf(review),
    ...(errors.length > 0 ? [`${failure(review)}\n${errors.map((error) => paragraph(error, width)).join("")}`] : []),
    ...rowsOf(changes).map((row) => blockOf(row, width)),
    ...notesOf(review, width),
  ].join("\n");
}
