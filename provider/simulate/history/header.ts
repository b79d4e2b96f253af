/** Which column of a history holds what. */
import { repeats } from "../../core/data";
import { closeTo, quote, series } from "../../core/words";
import { labelKeyProblem } from "../../units/names";
import { isBytes } from "../../units/quantity";
import { COLUMNS, NEEDED_COLUMNS, type Column } from "./history";

/** The message says what is wrong in one row, and the reader adds which. */
export class BadRow extends Error {}

export interface Header {
  width: number;
  positions: Partial<Record<Column, number>>;
  resources: Map<string, number>;
  /** The titles of the columns that are neither. */
  others: string[];
}

/** What other schedulers call a column. To pass over such a column would make each job smaller than it was. */
const OTHER_TITLES: [title: RegExp, ours: string][] = [
  [/^(num|n)?_?gpus?$/i, "nvidia.com/gpu"],
  [/^(num|n)?_?(cpus|cores)$/i, "cpu"],
  [/^(mem|ram)$/i, "memory"],
  [/^(pod|(num|n)?_?(nodes|replicas|workers)|parallelism)$/i, "pods"],
];

/** People write "Node selector" and "node_selector" for `nodeSelector`. */
function folded(title: string): string {
  return title.toLowerCase().replace(/[\s_-]/g, "");
}

function columnCalled(title: string): Column | undefined {
  return COLUMNS.find((column) => folded(column) === folded(title));
}

/** Capitals count only where a resource's name can have them: after its domain, and in the size of huge pages. */
function resourceCalled(title: string): string | undefined {
  const isAllCapitals = title === title.toUpperCase();
  const name = isAllCapitals ? title.toLowerCase() : title.replace(/^[^/\d]+/, (start) => start.toLowerCase());
  const hasDomain = /^[^/]+\.[^/]+\//.test(name) && !labelKeyProblem(name);
  return hasDomain || name === "cpu" || isBytes(name) ? name : undefined;
}

/** A title may stand above the header. */
export function isHeader(cells: string[]): boolean {
  return cells.filter((cell) => columnCalled(cell.trim())).length >= 2;
}

function refuseNearMiss(title: string, { positions, resources }: Header): void {
  const present = [...Object.keys(positions), ...resources.keys()];
  const known = OTHER_TITLES.find(([pattern]) => pattern.test(title))?.[1];
  const meant = known ?? closeTo(title, [...COLUMNS, "memory", "nvidia.com/gpu"]);
  if (meant === undefined || present.includes(meant)) return;

  const amount = known ? ", with each resource as one pod's request" : "";
  throw new BadRow(`The column ${quote(title)} would not be read. Call it ${quote(meant)}${amount}, or remove it.`);
}

export function headerOf(cells: string[]): Header {
  const titles = cells.map((cell) => cell.trim());
  const header: Header = { width: titles.length, positions: {}, resources: new Map(), others: [] };

  const [repeat] = repeats(titles.map((title) => columnCalled(title) ?? resourceCalled(title)));
  if (repeat) throw new BadRow(`The column ${quote(titles[repeat[0]])} is there twice. Remove one.`);

  for (const [i, title] of titles.entries()) {
    const column = columnCalled(title);
    const resource = resourceCalled(title);
    if (column) header.positions[column] = i;
    else if (resource) header.resources.set(resource, i);
    else if (title !== "") header.others.push(title);
  }

  const missing = NEEDED_COLUMNS.filter((column) => header.positions[column] === undefined);
  if (missing.length > 0) {
    throw new BadRow(
      `There is no column ${series(missing.map(quote))}. A history needs ${series(NEEDED_COLUMNS, "and")}.`,
    );
  }
  for (const title of header.others) refuseNearMiss(title, header);
  if (header.resources.size === 0) {
    throw new BadRow('No column has the name of a resource. Add one such as "cpu" or "nvidia.com/gpu".');
  }
  return header;
}
