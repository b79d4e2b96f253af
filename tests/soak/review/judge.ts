/** What `workpool review` says of each edit, beside what the edit did. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../../provider/cli/commands";
import { groupBy } from "../../../provider/core/data";
import { previewBetween } from "../../../provider/review/between";
import { review } from "../../../provider/review/review";
import { readInstanceTypes } from "../../../provider/sources/instance-types";
import { HARMS, type Harm } from "./harms";
import type { Observed } from "./observe";
import type { Store } from "./store";
import type { Trial } from "./trials";

export interface Outcome {
  kinds: string[];
  folder: string;
  level: string;
  /** Whether a pool's guard would refuse it. */
  refused: boolean;
  harms: Harm[];
}

export interface Judgement {
  outcomes: Outcome[];
  /** Why the run fails. */
  faults: string[];
}

/** Each type of harm has to show in one of this many edits. */
const EDITS_A_SIGHTING = 100;
const AIM_PERCENT = 15;

/** What the edit did by itself, or else what went worse for the jobs than in the control. */
function harmsOf(observed: Observed, control: Observed): Harm[] {
  if (observed.harms.length > 0 || control.harms.length > 0) return observed.harms;
  // Of equal jobs Kueue may preempt either, so only the number counts.
  const preempted = observed.displaced.length > control.displaced.length ? observed.displaced : [];
  return [
    ...preempted.map((to): Harm => ({ type: "job preempted", to })),
    ...control.ran.filter((job) => !observed.ran.includes(job)).map((to): Harm => ({ type: "job stranded", to })),
  ];
}

const listed = (harms: Harm[]) => harms.map(({ type, to }) => `${type} (${to})`).join(", ");

/** Why the trial proves nothing, if it does not. */
function flawOf({ kinds }: Trial, { running, waiting, harms }: Observed, control: Observed): string | undefined {
  if (kinds.length === 0 && harms.length > 0) return `came to harm with no edit: ${listed(harms)}`;
  if (running.length === 0 || waiting.length === 0) return "did not have both running and waiting jobs";
  if (running.length !== control.running.length) return "did not start as its control did";
}

async function levelOf(store: Store, trial: Trial): Promise<string> {
  const { files, types } = store.write(trial);
  const flags = { json: true, "instance-types": types, "kueue-version": store.releaseOf(trial) };
  const { stdout } = await COMMANDS.review.run(files, flags);
  writeFileSync(join(store.folderOf(trial), "review.json"), stdout);
  const { level } = JSON.parse(stdout);
  if (!["safe", "caution", "danger"].includes(level))
    throw new Error(`${store.folderOf(trial)}: the review gave no level.`);
  return level;
}

/** An edit to manifests counts as if a pool had made them. */
async function isRefused(store: Store, trial: Trial): Promise<boolean> {
  const { files, types } = store.write(trial);
  const settings = { now: new Date(), allow: [], kueueVersion: store.releaseOf(trial) };
  const addedTypes = types && (await readInstanceTypes(types));
  const { changes } = review(await previewBetween(files[0], files[1], { addedTypes }), settings);
  return changes.some(({ isUnasked }) => isUnasked);
}

const isHarmless = ({ harms }: Outcome) => harms.length === 0;
const isWronglySafe = (outcome: Outcome) => outcome.level === "safe" && !isHarmless(outcome);
const isFalseAlarm = (outcome: Outcome) => outcome.level !== "safe" && isHarmless(outcome);
const showing = (outcomes: Outcome[], type: string) =>
  outcomes.filter(({ harms }) => harms.some((harm) => harm.type === type));
const titleOf = ({ folder, kinds }: Outcome) => `${folder} (${kinds.join(" + ")})`;

export async function judge(trials: Trial[], store: Store): Promise<Judgement> {
  const seen = new Map(trials.map((trial) => [trial.name, store.load(trial)]));
  const [outcomes, faults]: [Outcome[], string[]] = [[], []];
  for (const trial of trials) {
    const [observed, control, folder] = [seen.get(trial.name), seen.get(trial.control), store.folderOf(trial)];
    const flaw = flawOf(trial, observed, control);
    if (flaw) faults.push(`${folder} ${flaw}.`);
    if (trial.kinds.length > 0)
      outcomes.push({
        kinds: trial.kinds,
        folder,
        level: await levelOf(store, trial),
        refused: await isRefused(store, trial),
        harms: harmsOf(observed, control),
      });
  }
  for (const outcome of outcomes.filter(isWronglySafe))
    faults.push(`${titleOf(outcome)} is called safe: ${listed(outcome.harms)}.`);
  const least = Math.ceil(outcomes.length / EDITS_A_SIGHTING);
  for (const type of HARMS) {
    const { length } = showing(outcomes, type);
    if (length < least)
      faults.push(`"${type}" showed in ${length} of the edits. It takes ${least} to trust that it is seen.`);
  }
  return { outcomes, faults };
}

export function summaryOf(outcomes: Outcome[]): string {
  const byKind = groupBy(outcomes, ({ kinds }) => (kinds.length === 1 ? kinds[0] : "(several at once)"));
  const row = (kind: string, cells: unknown[]) =>
    kind.padEnd(50) + cells.map((cell) => `${cell}`.padStart(14)).join("");
  const counts = (some: Outcome[]) =>
    [() => true, (one) => !isHarmless(one), isWronglySafe, isHarmless, isFalseAlarm].map(
      (test) => some.filter(test).length,
    );
  const [edits, harmful, wronglySafe, harmless, alarms] = counts(outcomes);
  const harmfulKinds = outcomes
    .filter((one) => !isHarmless(one) && one.kinds.length === 1)
    .flatMap(({ kinds }) => kinds);
  const earned = outcomes.filter((one) => isFalseAlarm(one) && one.kinds.some((kind) => harmfulKinds.includes(kind)));
  const refused = outcomes.filter((outcome) => outcome.refused);
  return [
    row("Kind of edit", ["edits", "did harm", "of them safe", "harmless", "not safe"]),
    ...[...byKind.keys()].sort().map((kind) => row(kind, counts(byKind.get(kind)))),
    "",
    "Harmless, and not called safe:",
    ...outcomes.filter(isFalseAlarm).map((outcome) => `  ${outcome.level}: ${titleOf(outcome)}`),
    "",
    `Edits by harm: ${HARMS.map((type) => `${type} ${showing(outcomes, type).length}`).join(", ")}.`,
    `Of ${edits} edits, ${harmful} did harm, and ${wronglySafe} of those were called safe.`,
    `Of the ${harmless} harmless ones, ${alarms} (${((100 * alarms) / (harmless || 1)).toFixed(1)}%) were not called safe. The aim is under ${AIM_PERCENT}%.`,
    `Of those, ${earned.length} have a kind of edit that did harm by itself in another trial.`,
    `The guard would refuse ${refused.length} edits, of which ${refused.filter(isHarmless).length} did no harm.`,
    ...refused.filter(isHarmless).map((outcome) => `  ${titleOf(outcome)}`),
  ].join("\n");
}
