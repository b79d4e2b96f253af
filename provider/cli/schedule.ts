/** `workpool schedule`: each NodePool's week, as a grid of hours. */
import { groupBy, unique } from "../core/data";
import { itemsOf, type Plain } from "../core/held";
import { series } from "../core/words";
import { REASONS, type Budget as HeldBudget, type Reason } from "../flavors/disruption";
import { allowance, allowanceParts, readBudgets } from "../nodes/allowance";
import { activeWeek, caps, wrap, type Minutes } from "../nodes/week";
import { DAY_MINUTES, WEEKDAYS } from "../units/cron";
import { formatClock, offsetsOf, zoneProblem } from "../units/zone";
import { Unusable, type Result } from "./exit";
import { planFile } from "./pool";
import { table } from "./table";

type Budget = Plain<HeldBudget>;
type Weekly = Budget & { week: Minutes };

const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const LEGEND = `Each cell is how many nodes may be going at once in that hour. "." is none, "all" is no cap, and "3/10%" is the lower of the two.
"*" marks an hour in which that changes; the cell has its lowest. Expiry and interruptions heed no budget.\n`;

function cellText(budgets: Weekly[]): string {
  return allowanceParts(allowance(budgets)).join("/").replace(/^0$/, ".") || "all";
}

function grid(budgets: Weekly[], reason: Reason, offset: number): string {
  const capping = budgets.filter((budget) => caps(budget, reason));
  const rows = [1, 2, 3, 4, 5, 6, 0].map((day) => [
    WEEKDAYS[day],
    ...HOURS.map((hour) => {
      const minutes = Array.from({ length: 60 }, (_, minute) =>
        capping.filter(({ week }) => week[wrap(day * DAY_MINUTES + hour * 60 + minute - offset)]),
      );
      return cellText(unique(minutes.flat())) + (unique(minutes.map(cellText)).length > 1 ? "*" : "");
    }),
  ]);
  const width = Math.max(...rows.flatMap((row) => row.slice(1).map((cell) => cell.length)));
  return table([["", ...HOURS.map((hour) => `${hour}`.padStart(2, "0").padStart(width))], ...rows], 1, " ");
}

function draw(name: string, budgets: Budget[], zone: string): string {
  const weeks = budgets.map(activeWeek);
  const weekly = budgets.flatMap((budget, i) => (weeks[i] ? [{ ...budget, week: weeks[i] }] : []));
  const sections = offsetsOf(zone).flatMap((offset) => {
    const clock = zone === "UTC" ? zone : `${zone} at UTC${offset < 0 ? "-" : "+"}${formatClock(Math.abs(offset))}`;
    return [...groupBy(REASONS, (reason) => grid(weekly, reason, offset))].map(
      ([drawn, reasons]) => `NodePool ${name}, ${clock}: ${series(reasons, "and")}\n${drawn}\n`,
    );
  });
  const dated = budgets
    .filter((_, i) => !weeks[i])
    .map(({ nodes, schedule, duration, reasons = [...REASONS] }) => {
      return `Not drawn, since it depends on the date: ${nodes} for ${series(reasons, "and")}, for ${duration} from "${schedule}" in UTC.\n\n`;
    });
  return [...sections, ...dated].join("");
}

export async function schedule(file: string, timeZone: string | undefined): Promise<Result> {
  const problem = timeZone !== undefined && zoneProblem(timeZone);
  if (problem) throw new Unusable(`--time-zone: ${problem}`);
  const { code, stderr, objects, flavors } = await planFile(file);
  if (code !== 0) return { code, stderr };
  const drawings = objects
    .filter(({ manifest }) => manifest.kind === "NodePool")
    .map(({ manifest }, i) => {
      const { freezes, windows } = flavors[i].disruption;
      const zone = timeZone ?? ([...itemsOf(freezes), ...itemsOf(windows)][0]?.timeZone as string | undefined) ?? "UTC";
      // They are read from the object, since a patch may have changed them.
      const budgets = readBudgets(manifest.spec);
      return typeof budgets === "string"
        ? `NodePool ${manifest.metadata.name}: a patch broke its budgets. ${budgets}\n\n`
        : draw(manifest.metadata.name, budgets, zone);
    });
  return { code, stderr, stdout: drawings.join("") + LEGEND };
}
