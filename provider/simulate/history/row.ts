/** One row of a history, which is one pod set of a job. */
import { isDevice } from "../../clouds/devices";
import { remembered } from "../../core/data";
import type { PodSet } from "../../scheduler/job";
import {
  badCell,
  countIn,
  durationIn,
  flagIn,
  priorityIn,
  requestIn,
  submitIn,
  withDecimalPoint,
  type TimeForm,
} from "./cells";
import { BadRow, type Header } from "./header";
import { MAIN_POD_SET, POD_COLUMNS, type Column, type PastJob } from "./history";
import { affinityIn, nodeSelectorIn, tolerationsIn, topologyIn } from "./placement";

/** The mark by which a spreadsheet takes a cell for text. */
const TEXT_MARK = /^'(?=[-=+@])/;

export class RowReader {
  /** That of the first row. */
  timeForm?: TimeForm;
  private cells: string[] = [];
  private readonly shapePositions: number[];
  /** That of the last column that is read. */
  private readonly lastPosition: number;
  private readonly shapes = new Map<string, PodSet[]>();

  constructor(
    readonly header: Header,
    private readonly hasDecimalCommas: boolean,
  ) {
    const ofPods = POD_COLUMNS.flatMap((column) => header.positions[column] ?? []);
    this.shapePositions = [...ofPods, ...header.resources.values()];
    this.lastPosition = Math.max(...Object.values(header.positions), ...header.resources.values());
  }

  /** The job as far as this row tells it. */
  read(cells: string[]): PastJob {
    this.cells = cells;
    this.checkWidth();

    const shape = this.shapePositions.map((position) => cells[position]).join("\n");
    return {
      // A spreadsheet adds capitals, which no namespace or LocalQueue has.
      namespace: this.needed("namespace", "Write the namespace of the job's team.").toLowerCase(),
      name: this.needed("name", "Give each job a name."),
      queue: this.needed("queue", "Write the name of the job's LocalQueue.").toLowerCase(),
      submit: this.submit(),
      duration: durationIn(this.numeral("duration")),
      includesStartup: flagIn("includesStartup", this.text("includesStartup")),
      priority: priorityIn(this.numeral("priority")),
      podSets: remembered(this.shapes, shape, () => [this.podSet()]),
    };
  }

  private checkWidth(): void {
    const { cells } = this;
    const { width } = this.header;
    if (cells.length === width) return;

    const counts = `It has ${cells.length} cells, and the header ${width}.`;
    if (cells.length <= this.lastPosition) throw new BadRow(`${counts} If it is not cut short, add the empty cells.`);
    if (cells.slice(width).some((cell) => cell.trim() !== "")) {
      throw new BadRow(`${counts} Put quotes around a cell with a comma.`);
    }
  }

  private textAt(position: number | undefined): string {
    const cell = position === undefined ? undefined : this.cells[position];
    return cell?.trim().replace(TEXT_MARK, "") ?? "";
  }

  private text(column: Column): string {
    return this.textAt(this.header.positions[column]);
  }

  private numeral(column: Column): string {
    return withDecimalPoint(column, this.text(column), this.hasDecimalCommas);
  }

  private needed(column: Column, wayOut: string): string {
    const text = this.text(column);
    if (text === "") throw badCell(column, text, wayOut);
    return text;
  }

  private submit(): number {
    const text = this.numeral("submit");
    const { seconds, form } = submitIn(text);
    this.timeForm ??= form;
    if (form === this.timeForm) return seconds;
    throw badCell("submit", text, `The rows above have ${this.timeForm} there. Write all alike.`);
  }

  private podSet(): PodSet {
    const requests: Record<string, bigint> = {};
    for (const [resource, position] of this.header.resources) {
      const text = withDecimalPoint(resource, this.textAt(position), this.hasDecimalCommas);
      const amount = text === "" ? 0n : requestIn(resource, text);
      if (amount > 0n) requests[resource] = amount;
    }

    // Only one pod set among several may be empty.
    const count = countIn(this.numeral("pods"));
    if (count === 0 && this.text("podSet") === "") throw badCell("pods", "0", "Remove the row, or give the job a pod.");

    // A history from another scheduler knows of no taints, and its jobs did get their devices.
    const ofDevices = Object.keys(requests).filter(isDevice).join(",");
    const tellsTolerations = this.header.positions.tolerations !== undefined;

    return {
      name: this.text("podSet") || MAIN_POD_SET,
      count,
      requests,
      nodeRequests: requests,
      nodeSelector: nodeSelectorIn(this.text("nodeSelector")),
      affinity: affinityIn(this.text("affinity")),
      tolerations: tolerationsIn(tellsTolerations ? this.text("tolerations") : ofDevices),
      topology: topologyIn(this.text("topology")),
    };
  }
}
