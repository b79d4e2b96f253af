/** A history: the jobs that were submitted, each with its size and how long it ran. */
import type { PodSet } from "../../scheduler/job";

export interface PastJob {
  namespace: string;
  name: string;
  /** Its LocalQueue. */
  queue: string;
  /** In seconds, as are all times and durations. */
  submit: number;
  duration: number;
  /** Whether the duration counts from the admission, so that the start of its nodes is in it. */
  includesStartup: boolean;
  /** A value, or the name of a class. */
  priority: number | string;
  /** Jobs of one shape have the same list. */
  podSets: PodSet[];
}

/** Whether times were written as seconds or as dates. Either counts from 1970. */
export type Clock = "seconds" | "dates";

export interface History {
  /** What messages call its file. */
  name: string;
  jobs: PastJob[];
  clock: Clock;
  /** The first row that names each priority class. */
  classRows: Map<string, number>;
  /** How the file was understood, in sentences. */
  notes: string[];
}

/** A replay of so many takes about 1 GB of memory. */
export const MAX_JOBS = 250_000;
export const MAX_HISTORY_MIB = 128;

export const NEEDED_COLUMNS = ["name", "namespace", "queue", "submit", "duration"] as const;

/** With the columns of resources, these describe one pod set. */
export const POD_COLUMNS = ["podSet", "pods", "nodeSelector", "affinity", "tolerations", "topology"] as const;

export const COLUMNS = [...NEEDED_COLUMNS, "priority", "includesStartup", ...POD_COLUMNS] as const;

export type Column = (typeof COLUMNS)[number];

/** The name of a job's pod set, unless a cell gives one. */
export const MAIN_POD_SET = "main";

/** In the column `topology`, for pods that may be anywhere in one. */
export const ANYWHERE = "unconstrained";

/** "2027-01-04T09:00:00Z" */
export function dateText(seconds: number): string {
  return new Date(seconds * 1000).toISOString().replace(".000Z", "Z");
}

/** A moment as the history writes it. */
export function inClock(seconds: number, clock: Clock): number | string {
  return clock === "dates" ? dateText(seconds) : seconds;
}
