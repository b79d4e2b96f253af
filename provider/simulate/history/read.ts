/** From a CSV file to a history. A row has the number that a spreadsheet shows for it. */
import Papa from "papaparse";
import { someOf } from "../../clouds/wording";
import { remembered } from "../../core/data";
import { quote, series } from "../../core/words";
import type { PodSet } from "../../scheduler/job";
import { readSource, type Source } from "../../sources/files";
import { Unusable } from "../../sources/unusable";
import { BadRow, headerOf, isHeader } from "./header";
import { MAX_HISTORY_MIB, MAX_JOBS, NEEDED_COLUMNS, type History, type PastJob } from "./history";
import { RowReader } from "./row";

/** What the rows of one job have to agree on, beside its namespace, name and time of submission. */
const OF_WHOLE_JOB = ["queue", "duration", "priority", "includesStartup"] as const;

const SHORTEN = "Replay a shorter span.";

/** Gathers the rows of each job. A name may come again at another time. */
class Jobs {
  readonly byKey = new Map<string, { job: PastJob; row: number }>();
  readonly classRows = new Map<string, number>();
  private readonly longerLists = new Map<PodSet[], Map<PodSet, PodSet[]>>();

  add(job: PastJob, row: number): void {
    const first = remembered(this.byKey, `${job.submit} ${job.namespace}/${job.name}`, () => ({ job, row }));
    if (this.byKey.size > MAX_JOBS) throw new BadRow(`A history has ${MAX_JOBS} jobs at most. ${SHORTEN}`);
    if (typeof job.priority === "string") remembered(this.classRows, job.priority, () => row);
    if (first.job === job) return;

    const [pods] = job.podSets;
    const same = `It has the namespace, name and time of row ${first.row}`;
    if (first.job.podSets.some(({ name }) => name === pods.name)) {
      throw new BadRow(`${same}. Remove it, rename the job, or tell the job's pod sets apart in a column "podSet".`);
    }
    const differing = OF_WHOLE_JOB.find((column) => job[column] !== first.job[column]);
    if (differing) throw new BadRow(`${same}, but another ${differing}. The rows of one job have to agree on that.`);

    const { podSets } = first.job;
    const lists = remembered(this.longerLists, podSets, () => new Map<PodSet, PodSet[]>());
    first.job.podSets = remembered(lists, pods, () => [...podSets, pods]);
  }
}

/** A spreadsheet counts days since 1900, so a date that has lost its format looks like a few hours' seconds. */
function areSerialDates(jobs: PastJob[]): boolean {
  const isOfThisCentury = ({ submit }: PastJob): boolean => submit >= 36_526 && submit < 73_051;
  return jobs.every(isOfThisCentury) && jobs.some(({ submit }) => !Number.isInteger(submit));
}

function notesOn({ header, timeForm }: RowReader): string[] {
  const notes: string[] = [];
  if (header.others.length > 0) notes.push(`These columns are not read: ${someOf(header.others.map(quote), 8)}.`);
  if (timeForm === "a time with no offset from UTC") notes.push("The history's times are taken to be in UTC.");
  return notes;
}

export function historyIn({ name, text, garbled }: Pick<Source, "name" | "text" | "garbled">): History {
  const jobs = new Jobs();
  let reader: RowReader | undefined;
  let row = 0;

  const step = ({ data: cells, errors, meta }: Papa.ParseStepResult<string[]>): void => {
    row++;
    if (errors.some(({ type }) => type === "Quotes")) {
      throw new BadRow(
        "A quote is not closed, or stands inside a cell. Put quotes around the cell, and double its own.",
      );
    }
    if (cells.every((cell) => cell.trim() === "")) return;

    // Histories that were joined each have a header. A job's row has a number.
    const mayBeHeader = !reader || !cells.some((cell) => /^\s*\d/.test(cell));
    if (mayBeHeader && isHeader(cells)) {
      reader = Object.assign(new RowReader(headerOf(cells), meta.delimiter === ";"), { timeForm: reader?.timeForm });
    } else if (reader) {
      const job = reader.read(cells);
      if (garbled && `${job.namespace}${job.name}${job.queue}`.includes("\uFFFD")) {
        throw new BadRow("A name in it is not UTF-8. Save the file as CSV in UTF-8.");
      }
      jobs.add(job, row);
    }
  };

  try {
    Papa.parse<string[]>(text.replace(/\r\n?/g, "\n"), { step });
  } catch (error) {
    throw error instanceof BadRow ? new Unusable(`${name}: row ${row}: ${error.message}`) : error;
  }

  if (!reader) {
    throw new Unusable(
      `${name}: it has no header. A history is CSV with the columns ${series(NEEDED_COLUMNS, "and")}.`,
    );
  }
  const all = [...jobs.byKey.values()].map(({ job }) => job);
  if (all.length === 0) throw new Unusable(`${name}: it has a header and no job. Add a row for each job.`);
  if (areSerialDates(all)) {
    throw new Unusable(
      `${name}: the column "submit" seems to hold a spreadsheet's dates as days, such as ${all[0].submit}. Format them like "2027-03-01 11:30:00", or give whole seconds.`,
    );
  }
  const clock = reader.timeForm === "seconds" ? "seconds" : "dates";
  return { name, jobs: all, clock, classRows: jobs.classRows, notes: notesOn(reader) };
}

export async function readHistory(file: string): Promise<History> {
  return historyIn(await readSource(file, MAX_HISTORY_MIB, SHORTEN));
}
