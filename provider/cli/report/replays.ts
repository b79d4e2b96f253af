/** What `simulate` reports of one replay, or of two side by side. */
import { someOf } from "../../clouds/wording";
import { unique, type Fields } from "../../core/data";
import { plural } from "../../core/words";
import { DRAWS, type FigureChange, type Side } from "../../simulate/comparison";
import { inClock, type Clock } from "../../simulate/history/history";
import { flavorsOfRun } from "../../simulate/ledger";
import type { ReplayedJob } from "../../simulate/replay/replay";
import { assumptionsOf, loopingIn, unfinishedIn, type Unfinished } from "../../simulate/replay/trouble";
import type { Block } from "./blocks";
import { HOW_COMPARED, conclusionOf, differenceTable } from "./differences";
import { reportFields, reportOn, withRoundedNumbers, type UsageReport } from "./report";
import { acceleratorWord, billTable, flavorTable, spanSentence, teamTable } from "./tables";

export interface ReplayReport extends UsageReport {
  ledger: Side["recorded"];
  kueueVersion: string;
  neverRun: Unfinished[];
  endless: string[];
}

export interface Comparison {
  old: ReplayReport;
  differences: FigureChange[];
}

/** The text has so many causes, and JSON all. */
const MOST_CAUSES = 10;

const ONE_REPLAY =
  "This is one replay, and a small change in the durations can move its waits many times over. To compare two setups, use --against.";

export function reportOnReplay({ setup, recorded }: Side): ReplayReport {
  return {
    ...reportOn(recorded, setup.history.clock, assumptionsOf(setup, recorded)),
    ledger: recorded,
    kueueVersion: String(setup.manager.release),
    neverRun: unfinishedIn(recorded),
    endless: loopingIn(recorded),
  };
}

function troubleTexts({ neverRun, endless }: ReplayReport, prefix: string = ""): string[] {
  const texts = neverRun.slice(0, MOST_CAUSES).map(({ jobs, reason }) => {
    const count = jobs.length === 1 ? "1 job never runs" : `${jobs.length} jobs never run`;
    return `${count}: ${someOf(jobs)}. ${reason}`;
  });
  const more = neverRun.length - MOST_CAUSES;
  if (more > 0) texts.push(`Jobs never run for ${plural(more, "more cause")}, which --json lists.`);
  if (endless.length > 0) {
    texts.push(
      `Preemption does not end by itself for ${someOf(endless)}. Kueue evicts and admits such a job in turn until another job arrives or ends, so the counts of preemptions are too low.`,
    );
  }
  return texts.map((text) => prefix + text);
}

export function summaryOf(report: ReplayReport, comparison?: Comparison): Block[] {
  if (!comparison) {
    return [
      [spanSentence(report)],
      teamTable(report),
      troubleTexts(report),
      flavorTable(report),
      billTable(report.ledger.bills),
    ];
  }
  const { old, differences } = comparison;
  return [
    [conclusionOf(differences)],
    differenceTable(differences, acceleratorWord(report)),
    [...troubleTexts(old, "Old: "), ...troubleTexts(report, "New: ")],
  ];
}

export function replayNotes({ notes }: ReplayReport, comparison?: Comparison): string[] {
  if (!comparison) return [ONE_REPLAY, ...notes];

  const oldNotes = comparison.old.notes;
  const ofOld = oldNotes.map((note) => (notes.includes(note) ? note : `Old: ${note}`));
  const ofNew = notes.map((note) => (oldNotes.includes(note) ? note : `New: ${note}`));
  return unique([HOW_COMPARED, ...ofOld, ...ofNew]);
}

function jobFields({ job, runs, wait }: ReplayedJob, clock: Clock): Fields {
  const last = runs.at(-1);
  return {
    namespace: job.namespace,
    name: job.name,
    start: last ? inClock(last.from!, clock) : null,
    end: wait === undefined ? null : inClock(last!.from! + last!.seconds, clock),
    flavors: last ? flavorsOfRun(last).sort() : [],
    preemptions: runs.reduce((total, { preemptions }) => total + preemptions, 0),
  };
}

export function replayFields(report: ReplayReport, comparison?: Comparison): Fields {
  const { ledger, clock, kueueVersion, neverRun, endless } = report;
  const against = comparison && {
    ...replayFields(comparison.old),
    draws: DRAWS,
    conclusion: conclusionOf(comparison.differences),
    differences: withRoundedNumbers(comparison.differences),
  };
  return {
    jobs: ledger.entries.map((entry) => jobFields(entry, clock)),
    ...reportFields(report),
    nodePools: withRoundedNumbers(ledger.bills),
    neverRun,
    endless,
    kueueVersion,
    against,
  };
}
