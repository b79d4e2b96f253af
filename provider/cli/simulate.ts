/** `workpool simulate`: a history of jobs, replayed on pools. */
import { basename } from "node:path";
import { someOf } from "../clouds/wording";
import { errorsIn } from "../core/findings";
import { Hidden, orHidden } from "../core/reading";
import { quote } from "../core/words";
import { Snapshot } from "../model/snapshot";
import { DRAWS, compareSides, durationsOf, type Side } from "../simulate/comparison";
import type { History } from "../simulate/history/history";
import { readHistory } from "../simulate/history/read";
import { replayHistory } from "../simulate/replay/replay";
import { ReplaySetup } from "../simulate/replay/setup";
import { nameOfFile } from "../sources/files";
import type { Sources } from "../sources/objects";
import { Unusable } from "../sources/unusable";
import { parseDuration } from "../units/duration";
import { checkedSources, jsonWith, reported, type SourceOptions } from "./findings";
import { CLEAR_LINE, EXIT, type Result } from "./output";
import { blocksText, noteBlock } from "./report/blocks";
import { checkPageFile, writePage } from "./report/page";
import {
  replayNotes,
  replayFields,
  reportOnReplay,
  summaryOf,
  type Comparison,
  type ReplayReport,
} from "./report/replays";

export interface SimulateOptions extends SourceOptions {
  jobs?: string;
  against?: string;
  startDelay?: string;
  json?: boolean;
  html?: string;
}

function startDelayOf(text: string = "3m"): number {
  const seconds = parseDuration(/^\d+$/.test(text) ? `${text}s` : text);
  if (seconds !== undefined && seconds < Infinity) return seconds;
  throw new Unusable(`--start-delay takes a duration such as "90s" or "5m", but got ${quote(text)}.`);
}

function snapshotIn({ objects }: Sources, files: string[]): Snapshot {
  const names = someOf(files.map(nameOfFile));
  if (objects.clusters().length > 1) {
    throw new Unusable(`${names}: the objects are those of several clusters. Give those of the one that ran the jobs.`);
  }
  const snapshot = Snapshot.of(objects);
  if (snapshot.clusterQueues.length > 0) return snapshot;
  throw new Unusable(
    `${names}: there is no ClusterQueue, so no job could start. Give a pool that has a queue, or Kueue's objects.`,
  );
}

/** On a terminal, it shows how far the replays are, on one line that each call writes over. */
function progressOver(total: number): ((jobs: number) => void) | undefined {
  if (!process.stderr.isTTY) return undefined;
  let done = 0;
  return (jobs) => {
    done += jobs;
    process.stderr.write(done < total ? `${CLEAR_LINE}Replaying... ${Math.floor((100 * done) / total)}%` : CLEAR_LINE);
  };
}

interface Replays {
  report: ReplayReport;
  comparison?: Comparison;
}

function replayAll(history: History, startDelay: number, snapshot: Snapshot, oldSnapshot?: Snapshot): Replays {
  const onProgress = progressOver(history.jobs.length * (oldSnapshot ? 2 * DRAWS : 1));
  const sideOf = (given: Snapshot): Side => {
    const setup = new ReplaySetup(given, history, startDelay);
    return { setup, recorded: replayHistory(setup, durationsOf(history, 0), onProgress) };
  };

  const now = sideOf(snapshot);
  const report = reportOnReplay(now);
  if (!oldSnapshot) return { report };

  const old = sideOf(oldSnapshot);
  return { report, comparison: { old: reportOnReplay(old), differences: compareSides(old, now, onProgress) } };
}

export async function simulate(files: string[], options: SimulateOptions): Promise<Result> {
  const { jobs, against, json, html } = options;
  if (jobs === undefined) {
    throw new Unusable('workpool simulate needs --jobs, with a history as CSV. "workpool usage --csv" prints one.');
  }
  const startDelay = startDelayOf(options.startDelay);
  checkPageFile(html);

  const sources = await checkedSources(files, options);
  const oldSources = against === undefined ? undefined : await checkedSources([against], options);
  const oldErrors = errorsIn(oldSources?.findings ?? []);
  const { code, stderr, findings } = reported([...sources.findings, ...oldErrors]);
  if (code !== EXIT.fine)
    return { code, stderr, stdout: json ? jsonWith({ jobs: [], teams: [] }, findings) : undefined };

  const snapshot = snapshotIn(sources, files);
  const oldSnapshot = oldSources && snapshotIn(oldSources, [against!]);
  const history = await readHistory(jobs);
  const replays = orHidden(() => replayAll(history, startDelay, snapshot, oldSnapshot));
  if (replays instanceof Hidden) {
    const given = against === undefined ? files : [...files, against];
    throw new Unusable(
      `${someOf(given.map(nameOfFile))}: a replay needs a value of ${replays.object} that is secret or not yet known. Give files with plain values, such as the output of "pulumi stack export".`,
    );
  }

  const { report, comparison } = replays;
  const summary = summaryOf(report, comparison);
  const notes = replayNotes(report, comparison);
  if (html !== undefined) {
    const reports = comparison ? [comparison.old, report] : [report];
    writePage(html, { title: `A replay of ${basename(history.name)}`, summary, reports, notes: [notes] });
  }
  const stdout = json
    ? jsonWith(replayFields(report, comparison), findings)
    : blocksText([...summary, noteBlock(notes)]);
  return { code, stderr, stdout };
}
