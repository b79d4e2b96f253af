/** A comparison of two setups, in words. */
import { DRAWS, NOISE, type FigureChange, type Extent } from "../../simulate/comparison";
import { NO_FIGURE, dollarsText, numberText, waitText } from "./amounts";
import type { Table } from "./tables";

type Figure = FigureChange["figure"];

const VERDICTS: Record<FigureChange["verdict"], string> = {
  same: "the same",
  lower: "lower",
  higher: "higher",
  unclear: "cannot be told apart",
  unknown: "not known",
};

export const HOW_COMPARED =
  `Each side was replayed ${DRAWS} times: with the durations as recorded, and with each up to ${NOISE * 100}% longer or shorter, ` +
  "alike on both sides. A figure is lower or higher only if it is so in every replay. That does not make a change safe; workpool review judges that.";

function titlesOf(accelerator: string): Record<Figure, string> {
  return {
    meanWait: "Mean wait",
    p95Wait: "p95 wait",
    meanNodeWait: "Node wait",
    notRun: "Jobs that never run",
    preemptions: "Preemptions",
    lostAcceleratorHours: `${accelerator} hours lost`,
    borrowedAcceleratorHours: `${accelerator} hours borrowed`,
    acceleratorHours: `${accelerator} hours`,
    lostCpuHours: "cpu hours lost",
    borrowedCpuHours: "cpu hours borrowed",
    cpuHours: "cpu hours",
    cost: "Cost",
    nodeCost: "Cost of all nodes",
  };
}

function rangeText(range: Extent | null, figure: Figure): string {
  if (!range) return NO_FIGURE;
  let text = numberText;
  if (figure.endsWith("Wait")) text = waitText;
  if (/cost$/i.test(figure)) text = dollarsText;

  const least = text(range.least);
  const most = text(range.most);
  return least === most ? least : `${least} to ${most}`;
}

function isNothing({ old, new: now }: FigureChange): boolean {
  return !old?.most && !now?.most;
}

/** A team's mean wait is always shown, and its cpu only if it has no accelerators. */
function shownOf(differences: FigureChange[]): FigureChange[] {
  const ofAccelerators = differences.filter((one) => one.figure === "acceleratorHours" && !isNothing(one));
  const withAccelerators = new Set(ofAccelerators.map(({ team }) => team));
  const isAside = ({ team, figure }: FigureChange): boolean => /cpu/i.test(figure) && withAccelerators.has(team);
  return differences.filter((one) => one.figure === "meanWait" || !(isNothing(one) || isAside(one)));
}

export function differenceTable(differences: FigureChange[], accelerator: string): Table {
  const titles = titlesOf(accelerator);
  const rows = shownOf(differences).map(({ team, figure, old, new: now, verdict }) => [
    team ?? "(all)",
    titles[figure],
    rangeText(old, figure),
    rangeText(now, figure),
    VERDICTS[verdict],
  ]);
  return { rows: [["Team", "Figure", "Old", "New", "The new one is"], ...rows], names: Infinity };
}

export function conclusionOf(differences: FigureChange[]): string {
  const verdicts = new Set(differences.map(({ verdict }) => verdict));
  if (verdicts.has("lower") || verdicts.has("higher")) return "Old and new differ on this history.";
  if (verdicts.has("unclear"))
    return "Old and new cannot be told apart on this history: no figure differs in the same way in every replay.";
  return "Old and new cannot be told apart on this history: every replay gives both the same figures.";
}
