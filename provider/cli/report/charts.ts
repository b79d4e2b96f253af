/** One team's charts. Their labels are HTML, so that they keep their size on a narrow screen. */
import { firstOfEach } from "../../core/data";
import { STEPS, type TeamSeries, type UseSeries } from "../../simulate/series";
import { numberText, waitText } from "./amounts";
import { markup, type Markup } from "./html";

/** One side of a comparison, or all that there is. */
export interface ChartSide {
  /** Empty if there is only one. */
  title: string;
  series: TeamSeries;
}

interface Chart {
  side: string;
  caption: string;
  values: number[];
  /** The value at the top edge. */
  top: number;
  topText: string;
  line?: number;
}

const HEIGHT = 100;

function chartOf({ side, caption, values, top, topText, line }: Chart, axis: string[]): Markup {
  const height = (value: number): string => (HEIGHT * (1 - value / (top || 1))).toFixed(1);
  const steps = values.map((value) => `V${height(value)}h1`).join("");
  const dashes = line === undefined ? "" : markup`<path class="guarantee" d="M0 ${height(line)}H${STEPS}"/>`;
  return markup`<figure class="${side.toLowerCase()}">
<figcaption><b>${side}</b> ${caption}</figcaption>
<div class="axis"><span>${topText}</span></div>
<svg viewBox="0 0 ${STEPS} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${caption}">
<path class="area" d="M0 ${HEIGHT}${steps}V${HEIGHT}z"/>${dashes}</svg>
<div class="axis">${axis.map((label) => markup`<span>${label}</span>`)}</div>
</figure>`;
}

function guaranteeText(series: UseSeries | undefined): string {
  if (series?.guarantee === undefined) return "No guarantee.";
  const amount = numberText(series.guarantee);
  return series.isShared ? `Shares a quota of ${amount} with other teams.` : `Guaranteed ${amount}.`;
}

function useCharts({ flavor, resource }: UseSeries, sides: ChartSide[], axis: string[]): Markup {
  const each = sides.map(({ series }) => series.uses.find((one) => one.flavor === flavor && one.resource === resource));
  const top = Math.max(...each.flatMap((one) => [one?.guarantee ?? 0, ...(one?.use ?? [])]));
  const charts = each.map((one, i) => {
    const values = one?.use ?? [];
    const chart = { side: sides[i].title, caption: guaranteeText(one), values, top, line: one?.guarantee };
    return chartOf({ ...chart, topText: numberText(top) }, axis);
  });
  return markup`<h3>${resource} in use on ${flavor}</h3>\n<div class="sides">${charts}</div>\n`;
}

function waitCharts(sides: ChartSide[], axis: string[]): Markup {
  const top = Math.max(...sides.flatMap(({ series }) => series.waits));
  if (top === 0) return markup`<p>No job that ran had to wait for quota.</p>\n`;

  const charts = sides.map(({ title, series: { waits } }) => {
    const caption = `Up to ${waitText(Math.max(...waits))}.`;
    return chartOf({ side: title, caption, values: waits, top, topText: waitText(top) }, axis);
  });
  return markup`<h3>Longest wait for quota, by time of submission</h3>\n<div class="sides">${charts}</div>\n`;
}

/** `axis` has the labels of the start and the end. The sides of one row have one scale. */
export function teamCharts(team: string, sides: ChartSide[], axis: string[]): Markup {
  const all = sides.flatMap(({ series }) => series.uses);
  const uses = firstOfEach(all, ({ flavor, resource }) => `${flavor} ${resource}`);
  return markup`<section>\n<h2>${team}</h2>\n${uses.map((use) => useCharts(use, sides, axis))}${waitCharts(sides, axis)}</section>\n`;
}
