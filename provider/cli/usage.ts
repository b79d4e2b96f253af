/** `workpool usage`: what each team has used of a real cluster. */
import type { AddedType } from "../clouds/machine";
import { someOf } from "../clouds/wording";
import { bareText } from "../core/saying";
import { plural, series } from "../core/words";
import type { View } from "../live/view";
import { unreadTexts } from "../live/words";
import { historyText } from "../simulate/history/write";
import { gapsInHistory, gapsInUsage, usageLedger } from "../simulate/usage";
import { mergedWorkloads, pastJobOf, type Sighted } from "../simulate/workloads";
import { nameOfFile } from "../sources/files";
import { SAVE_COMMAND } from "../sources/live/kinds";
import { readEachSaved } from "../sources/live/saved";
import { Unusable } from "../sources/unusable";
import { viewOf, viewOn } from "./cluster";
import { EXIT, type Result } from "./output";
import { blocksText, noteBlock } from "./report/blocks";
import { checkPageFile, writePage } from "./report/page";
import { reportFields, reportOn, type UsageReport } from "./report/report";
import { flavorTable, spanSentence, teamTable } from "./report/tables";

export interface UsageOptions {
  context?: string;
  json?: boolean;
  csv?: boolean;
  html?: string;
  addedTypes?: AddedType[];
}

async function readViews(files: string[], { context, addedTypes }: UsageOptions): Promise<View[]> {
  if (context === undefined && files.length === 0)
    throw new Unusable("workpool usage needs --context NAME or --live FILE.");

  const views: View[] = [];
  for (const file of files) {
    for (const cluster of await readEachSaved(file)) views.push(await viewOn(cluster, { addedTypes }));
  }

  const ofContext = await viewOf({ context, addedTypes });
  if (!ofContext) return views;
  if (ofContext.has("Workload")) return [...views, ofContext];

  const unread = ofContext.cluster.unread.filter(({ kind }) => kind === "Workload");
  throw new Unusable(unreadTexts(unread).map(bareText).join(" "));
}

function unadmittedTexts({ teams }: UsageReport): string[] {
  const counts = teams
    .filter(({ notRun }) => notRun > 0)
    .map(({ team, notRun }) => `${plural(notRun, "job")} of ${team}`);
  if (counts.length === 0) return [];
  return [`Not among the jobs and the waits: ${series(counts, "and")}, still waiting or ended with no quota.`];
}

function historyOf(workloads: Sighted[]): Result {
  const jobs = workloads.flatMap((workload) => pastJobOf(workload) ?? []);
  const notes = gapsInHistory(workloads).map((note) => `note: ${note}`);
  return { code: EXIT.fine, stdout: historyText(jobs), stderr: notes };
}

export async function usage(files: string[], options: UsageOptions): Promise<Result> {
  const { json, csv, html } = options;
  if (json && csv) throw new Unusable("Give --json or --csv, not both.");
  checkPageFile(html);

  const views = await readViews(files, options);
  const workloads = mergedWorkloads(views);
  if (workloads.length === 0) {
    const names = someOf([options.context ?? [], files.map(nameOfFile)].flat());
    throw new Unusable(
      `${names}: there is no Workload, so nothing tells what was used. While jobs exist, save them with: ${SAVE_COMMAND}`,
    );
  }

  if (csv && html === undefined) return historyOf(workloads);

  const ledger = usageLedger(workloads, views);
  const unread = views.flatMap(({ cluster }) =>
    cluster.unread.filter(({ why }) => why === "forbidden" || why === "failed"),
  );
  const report = reportOn(ledger, "dates", [
    ...unreadTexts(unread).map(bareText),
    ...gapsInUsage(workloads, ledger, views),
  ]);
  const summary = [[spanSentence(report)], teamTable(report), unadmittedTexts(report), flavorTable(report)];
  if (html !== undefined)
    writePage(html, { title: "What each team used", summary, reports: [report], notes: [report.notes] });

  if (csv) return historyOf(workloads);
  if (json) return { code: EXIT.fine, stdout: `${JSON.stringify(reportFields(report), null, 2)}\n` };
  return { code: EXIT.fine, stdout: blocksText([...summary, noteBlock(report.notes)]) };
}
