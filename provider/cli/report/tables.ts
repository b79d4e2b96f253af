/** The tables of a report, for the terminal and for the page. */
import { isAccelerator } from "../../clouds/resources";
import { plural } from "../../core/words";
import type { UseFigures, TeamFigures } from "../../simulate/figures";
import type { Bill } from "../../simulate/replay/node-group";
import { NO_FIGURE, dollarsText, momentText, numberText, percentText, waitText } from "./amounts";
import type { UsageReport } from "./report";

export interface Table {
  /** The first is the heading. */
  rows: string[][];
  /** How many columns hold names, and not figures. */
  names: number;
}

/** What the titles call the accelerators that were used. */
export function acceleratorWord({ flavors }: UsageReport): string {
  const used = flavors.filter(({ resource, hours }) => isAccelerator(resource) && hours > 0);
  return used.every(({ resource }) => /gpu|^nvidia\.com\//.test(resource)) ? "GPU" : "Accelerator";
}

export function spanSentence({ ledger: { span, entries }, clock }: UsageReport): string {
  const ends = `from ${momentText(span.from, clock)} to ${momentText(span.to, clock)}`;
  return `${plural(entries.length, "job")} in ${waitText(span.to - span.from)}, ${ends}.`;
}

/** What was borrowed and lost is told of accelerators, and where there are none of cpu. */
function figureCells(figures: UseFigures): string[] {
  const { acceleratorHours, cpuHours } = figures;
  const hasAccelerators = acceleratorHours > 0;
  const borrowed = hasAccelerators ? figures.borrowedAcceleratorHours : figures.borrowedCpuHours;
  return [
    numberText(figures.jobs),
    numberText(acceleratorHours),
    numberText(cpuHours),
    percentText(borrowed, hasAccelerators ? acceleratorHours : cpuHours),
    waitText(figures.meanWait),
    waitText(figures.p95Wait),
    waitText(figures.meanNodeWait),
    numberText(figures.preemptions),
    numberText(hasAccelerators ? figures.lostAcceleratorHours : figures.lostCpuHours),
    dollarsText(figures.cost),
  ];
}

function teamRows(figures: TeamFigures): string[][] {
  const { team, flavors } = figures;
  const ofFlavors = flavors.map((one) => [team, one.flavor, ...figureCells(one)]);
  if (flavors.length === 1) return ofFlavors;
  return [...ofFlavors, [team, flavors.length > 0 ? "(all)" : NO_FIGURE, ...figureCells(figures)]];
}

export function teamTable(report: UsageReport): Table {
  const hours = [`${acceleratorWord(report)} hours`, "cpu hours", "Borrowed"];
  const waits = ["Mean wait", "p95 wait", "Node wait"];
  const heading = ["Team", "Flavor", "Jobs", ...hours, ...waits, "Preempted", "Lost hours", "Cost"];
  return { rows: [heading, ...report.teams.flatMap(teamRows)], names: 2 };
}

export function flavorTable({ flavors }: UsageReport): Table {
  const rows = flavors.map(({ flavor, resource, quota, inUse, reservationCost }) => [
    flavor,
    resource,
    numberText(quota),
    numberText(inUse),
    percentText(inUse, quota),
    dollarsText(reservationCost),
  ]);
  return { rows: [["Flavor", "Resource", "Quota", "Mean use", "Of quota", "Reservation"], ...rows], names: 2 };
}

export function billTable(bills: Bill[]): Table {
  const rows = bills.map(({ nodePool, mostNodes, nodeHours, emptyHours, cost }) => [
    nodePool,
    numberText(mostNodes),
    numberText(nodeHours),
    percentText(emptyHours, nodeHours),
    dollarsText(cost),
  ]);
  return { rows: [["NodePool", "Most nodes", "Node hours", "Empty", "Cost"], ...rows], names: 1 };
}
