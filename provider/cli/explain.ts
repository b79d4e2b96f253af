/** `workpool explain`: where a job goes on an idle cluster, and what becomes of it on a busy one. */
import { someOf } from "../clouds/wording";
import { unique, type Fields } from "../core/data";
import { Report } from "../core/findings";
import { plainText } from "../core/saying";
import { plural, quote, series } from "../core/words";
import type { Doc } from "../kinds/doc";
import { clusterKeyOf } from "../kinds/identity";
import { ObjectSet } from "../kinds/set";
import { assumptionsAbout } from "../live/assumptions";
import type { View } from "../live/view";
import { unreadTexts } from "../live/words";
import { statementOf } from "../model/install/statements";
import { Snapshot } from "../model/snapshot";
import { checkJob } from "../rules/jobs";
import { isStop, type Verdict } from "../scheduler/causes";
import { detourFor } from "../scheduler/detour";
import { machinesFor } from "../scheduler/karpenter/launch";
import { place, type Placement } from "../scheduler/place";
import { attemptText, nodesText, placementReason, waysOut } from "../scheduler/words/story";
import { tell, tellNote } from "../scheduler/words/tell";
import { jobOf, outlineOf } from "../sources/jobs/kinds";
import { readJobFile, type JobFile } from "../sources/jobs/read";
import type { Outline } from "../sources/jobs/reading";
import { Unusable } from "../sources/unusable";
import { viewOf, type ClusterOptions } from "./cluster";
import { nowFields, nowOf, type Now } from "./explain-now";
import { checkedSources, jsonWith, reported } from "./findings";
import { EXIT, indented, type Result } from "./output";

export interface ExplainOptions extends ClusterOptions {
  job?: string;
  exclude?: string[];
  json?: boolean;
}

interface Answer {
  placement: Placement;
  outline?: Outline;
  advice: string[];
  cluster?: string;
  notes: string[];
  /** Set if a cluster was read. */
  now?: Now;
}

const HEADLINES: Record<Verdict, string> = {
  lands: "lands.",
  "never-admitted": "is never admitted.",
  "no-node": "does not get a node for every pod.",
  unknown: "may or may not run.",
};

/** The cluster's objects, with those of the files in place of their namesakes. */
function snapshotOver(view: View, docs: Doc[]): Snapshot {
  const given = new Set(docs.filter((doc) => !statementOf(doc)).map(clusterKeyOf));
  const live = view.cluster.docs.filter((doc) => !given.has(clusterKeyOf(doc)));
  return view.snapshotOf([...docs, ...live]);
}

function answerIn(cluster: ObjectSet, file: JobFile, report: Report, namespace?: string, view?: View): Answer {
  const docs = [...cluster.docs, ...file.others];
  const snapshot = view ? snapshotOver(view, docs) : new Snapshot(new ObjectSet(docs));
  const options = { namespace, siblings: file.siblings };
  const job = jobOf(file.doc, snapshot.objects, report, options);
  checkJob(file.doc, snapshot, report.about(file.doc));

  const placement = place(snapshot, job);
  const detour = isStuck(placement) && !isStop(job) ? detourFor(snapshot, job, placement) : undefined;
  return {
    placement,
    outline: outlineOf(file.doc, snapshot.objects, options),
    advice: waysOut(placement, detour),
    cluster: cluster.docs.find(({ id }) => id.cluster)?.id.cluster,
    now: view && nowOf(job, file.doc.id.name, placement, snapshot, view),
    notes: [...placement.notes.map(tellNote), ...(view ? liveNotesOn(view, snapshot) : [])],
  };
}

function liveNotesOn({ cluster }: View, snapshot: Snapshot): string[] {
  return [...unreadTexts(cluster.unread).map(plainText), ...assumptionsAbout(cluster, snapshot)];
}

function isStuck({ verdict }: Placement): boolean {
  return verdict === "never-admitted" || verdict === "no-node";
}

/** Of several clusters, the job means the one that has its LocalQueue. */
function answerMeant(answers: Answer[]): Answer {
  const queued = answers.filter(({ placement }) => placement.localQueue);
  if (queued.length === 1) return queued[0];

  const verdicts = unique(answers.map(({ placement }) => placement.verdict));
  if (queued.length === 0 && verdicts.length === 1) return answers[0];

  const names = (queued.length > 0 ? queued : answers).map(({ cluster }) => quote(cluster));
  throw new Unusable(
    `The job could be meant for the cluster of the provider ${series(names)}. Give the objects of one.`,
  );
}

function queueRows({ localQueue, clusterQueue }: Placement): string[][] {
  if (!localQueue) return [];
  if (!clusterQueue) return [["Queue", `LocalQueue ${localQueue}.`]];
  return [["Queue", `LocalQueue ${localQueue}, which leads to ClusterQueue ${clusterQueue.name}.`]];
}

function titleOf({ doc, siblings }: JobFile): string {
  if (siblings.length > 0) return "The group of pods";
  return doc.id.name ? doc.label : `The ${doc.id.kind}`;
}

function headlineOf({ verdict, workloads, fit }: Placement): string {
  const isPartial = workloads !== undefined && fit !== undefined && fit > 0 && fit < workloads.asked;
  return isPartial ? `runs only ${fit} of its ${workloads.asked} replicas.` : HEADLINES[verdict];
}

function podRows({ podSets, workloads }: Outline = { podSets: [] }): string[][] {
  const counted = podSets.map(({ name, count }) => `${count} × ${name}`);
  const pods = series(counted, "and");
  if (workloads === undefined) return podSets.length > 1 ? [["Pods", `${pods}.`]] : [];
  return [["Pods", `${pods} in each replica. The job has ${plural(workloads, "replica")}.`]];
}

function flavorRows({ attempts }: Placement): string[][] {
  const hasSeveralPodSets = unique(attempts.map(({ podSet }) => podSet)).length > 1;
  return attempts.map((attempt) => {
    const heading = attempt.cause ? "Passed over" : "Flavor";
    const subject = hasSeveralPodSets ? `${attempt.flavor}, for ${attempt.podSet}` : attempt.flavor;
    return [heading, `${subject}. ${attemptText(attempt)}`];
  });
}

function nodeRows(placement: Placement): string[][] {
  // The nodes were chosen without regard to that field.
  if (placement.cause?.type === "unmodelled") return [];

  const chosen = placement.nodes.map(({ machine }) => machine.name);
  const others = unique(machinesFor(placement).map(({ name }) => name)).filter((name) => !chosen.includes(name));

  const rows: string[][] = [];
  if (chosen.length > 0) rows.push(["Nodes", `${nodesText(placement)}.`]);
  if (others.length > 0) rows.push(["Other types", `${someOf(others)} can take a pod too.`]);
  return rows;
}

function asText(title: string, { placement, outline, advice, notes, now }: Answer): string {
  const { cause } = placement;
  const rows = [
    ...podRows(outline),
    ...queueRows(placement),
    ...flavorRows(placement),
    ...nodeRows(placement),
    ...(cause ? [["Why", tell(cause).what]] : []),
    ...advice.map((text, i) => [i === 0 ? "What to do" : "", text]),
    ...(now ? [["Now", now.sentences.join(" ")]] : []),
    ...notes.map((note) => ["Note", note]),
  ];
  return `${title} ${headlineOf(placement)}\n${indented(rows)}`;
}

function asJson({ placement, outline, advice, notes, now }: Answer): Fields {
  const { verdict, clusterQueue, flavors, attempts } = placement;
  return {
    verdict,
    podSets: outline?.podSets ?? [],
    ...(outline?.workloads !== undefined && { workloads: { asked: outline.workloads, fit: placement.fit ?? null } }),
    clusterQueue: clusterQueue?.name ?? null,
    flavors,
    instanceTypes: unique(machinesFor(placement).map(({ name }) => name)),
    reason: placementReason(placement),
    passedOver: attempts
      .filter(({ cause }) => cause)
      .map((attempt) => ({ podSet: attempt.podSet, flavor: attempt.flavor, reason: attemptText(attempt) })),
    advice,
    notes,
    ...(now && nowFields(now)),
  };
}

const NO_ANSWER: Fields = {
  verdict: "unknown",
  podSets: [],
  clusterQueue: null,
  flavors: [],
  instanceTypes: [],
  reason: "The files have errors.",
  passedOver: [],
  advice: [],
  notes: [],
};

const NO_SOURCES = { code: EXIT.fine, objects: new ObjectSet([]), findings: [] };

export async function explain(files: string[], options: ExplainOptions): Promise<Result> {
  const { job, namespace, json, addedTypes, kueueVersion } = options;
  if (job === undefined)
    throw new Unusable("workpool explain needs --job, with the file of one job, such as a Job or a RayJob.");

  const sources =
    files.length > 0 ? await checkedSources(files, { addedTypes, kueueVersion, exclude: options.exclude }) : NO_SOURCES;
  const jobFile = await readJobFile(job);
  const home = jobFile.doc.id.namespace ?? namespace ?? "default";
  const view = await viewOf({ ...options, namespace: home, isForNewJob: true });

  // Where the sources have errors, the job is still read for its own.
  const report = new Report();
  // The job's file may be among the others, and its findings are then told once.
  for (const finding of [...sources.findings, ...jobFile.findings]) report.include(finding);
  const clusters = sources.code === EXIT.fine ? sources.objects.clusters() : [new ObjectSet([])];
  const answers = clusters.map((cluster) => answerIn(cluster, jobFile, report, namespace, view));
  const { code, stderr, findings } = reported(report.findings);
  if (code !== EXIT.fine) return { code, stderr, stdout: json ? jsonWith(NO_ANSWER, findings) : "" };

  const answer = answerMeant(answers);
  return {
    code: isStuck(answer.placement) ? EXIT.found : EXIT.fine,
    stderr,
    stdout: json ? jsonWith(asJson(answer), findings) : asText(titleOf(jobFile), answer),
  };
}
