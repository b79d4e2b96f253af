/** `--html FILE`: one page with no script, which loads nothing. */
import { statSync, writeFileSync } from "node:fs";
import { STEPS, seriesOf } from "../../simulate/series";
import { Unusable } from "../../sources/unusable";
import { momentText, waitText } from "./amounts";
import { withoutEmpty, type Block } from "./blocks";
import { teamCharts } from "./charts";
import { Markup, markup } from "./html";
import type { UsageReport } from "./report";

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 72rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere; }
h2 { border-top: 1px solid #8886; padding-top: 1rem; margin-bottom: 0; }
h3 { font-size: 1rem; margin: 1rem 0 0.25rem; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; white-space: nowrap; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.6rem; border-bottom: 1px solid #8884; text-align: right; }
.name { text-align: left; }
@media (max-width: 40rem) { table { white-space: normal; overflow-wrap: normal; font-size: 0.75rem; } th, td { padding: 0.2rem 0.25rem; } }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0.75rem 2rem; }
figure { margin: 0; color: inherit; }
svg { display: block; width: 100%; height: 7rem; overflow: visible; border: solid #8888; border-width: 0 0 1px 1px; }
.area { fill: #3b7dd8; }
.old .area { fill: #8a94a3; }
.guarantee { stroke: #d9730d; stroke-width: 2; stroke-dasharray: 6 4; vector-effect: non-scaling-stroke; }
.axis { display: flex; justify-content: space-between; font-size: 0.8rem; opacity: 0.75; }
`);

function blockMarkup(block: Block): Markup {
  if (Array.isArray(block)) return markup`${block.map((text) => markup`<p>${text}</p>\n`)}`;

  const [heading, ...rows] = block.rows;
  const kindAt = (column: number): string => (column < block.names ? "name" : "figure");
  const titles = heading.map((title, i) => markup`<th class="${kindAt(i)}">${title}</th>`);
  const cellsOf = (row: string[]): Markup[] => row.map((cell, i) => markup`<td class="${kindAt(i)}">${cell}</td>`);
  const body = rows.map((row) => markup`<tr>${cellsOf(row)}</tr>\n`);
  return markup`<div class="table"><table>\n<tr>${titles}</tr>\n${body}</table></div>\n`;
}

export interface Page {
  title: string;
  /** Above the charts. */
  summary: Block[];
  /** One report, or the old and the new. */
  reports: UsageReport[];
  /** Below them. */
  notes: Block[];
}

function chartsOf(reports: UsageReport[]): Markup {
  const [{ clock, teams, ledger }] = reports;
  const span = { from: ledger.span.from, to: Math.max(...reports.map((report) => report.ledger.span.to)) };
  const dates = [span.from, span.to].map((time) => momentText(time, clock));
  const axis = clock === "dates" ? dates : ["The first job", `${waitText(span.to - span.from)} later`];
  const titles = reports.length > 1 ? ["Old", "New"] : [""];
  const series = reports.map((report) => seriesOf(report.ledger, span));

  const sections = teams.map(({ team }) => {
    const sides = series.map((byTeam, i) => ({ title: titles[i], series: byTeam.get(team)! }));
    return teamCharts(team, sides, axis);
  });
  const step = waitText((span.to - span.from) / STEPS);
  return markup`<p>Each step of a chart of use is the mean of ${step}, and the dashed line is the team's quota.</p>\n${sections}`;
}

export function pageText({ title, summary, reports, notes }: Page): string {
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
${withoutEmpty(summary).map(blockMarkup)}${chartsOf(reports)}<h2>What the figures rest on</h2>
${withoutEmpty(notes).map(blockMarkup)}</html>
`.text;
}

/** Before any work is done. A page of an earlier run may be written over, and a history or a pool may not. */
export function checkPageFile(file: string | undefined): void {
  if (file === undefined || /\.html?$/i.test(file)) return;
  const isTaken = file === "-" || statSync(file, { throwIfNoEntry: false })?.isFile();
  if (isTaken) throw new Unusable(`--html would write over ${file}. Give a name that ends in ".html".`);
}

export function writePage(file: string, page: Page): void {
  const text = pageText(page);
  try {
    writeFileSync(file, text);
  } catch (error) {
    throw new Unusable(
      `${file}: it cannot be written (${(error as Error).message}). Give --html a file in a folder that exists.`,
    );
  }
}
