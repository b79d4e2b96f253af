/** Runs the guard: gets from the engine what it needs, and logs or throws what it decides. */
import * as pulumi from "@pulumi/pulumi";
import type { Fields } from "../core/data";
import { errorRule, Report } from "../core/findings";
import { ACCEPTANCE, AS_FOUND } from "../core/package";
import { storedObject } from "../guard/earlier";
import type { Expected } from "../guard/expected";
import type { Match } from "../guard/matching";
import { isIdle, type Pending } from "../guard/pending";
import { settingsOf, type GuardSettings } from "../guard/settings";
import { changedClasses, sharersOf } from "../guard/sharers";
import { planToStore, type Outcome, type StoredPlan } from "../guard/stored-plan";
import { nodeFieldOf } from "../guard/token";
import { normalized } from "../guard/values";
import type { GuardVerdict } from "../guard/verdict";
import type { Planned } from "../pool/planned";
import { lastLine } from "../review/notices";
import { ChildResource, childName, liveId, typeToken } from "./children";
import { refusal, throwOnErrors } from "./errors";
import { settled } from "./outputs";
import { movesOf, constructedPools } from "./owners";
import { StateNote, type Registered, type WorkPool } from "./pool-resource";
import { readStackResources } from "./stack-resources";

export const MOVED = errorRule(
  "moved-between-pools",
  "An object leaves one pool and another pool of the stack declares it, so the update would delete it for both. Move it in two updates, as the message says.",
);

export function readSettings(report: Report): GuardSettings {
  const config = new pulumi.Config("workpool");
  const { WORKPOOL_GUARD, WORKPOOL_ACCEPT } = process.env;
  const ofStack = { "workpool:guard": config.get("guard"), "workpool:accept": config.get("accept") };
  return settingsOf({ ...ofStack, WORKPOOL_GUARD, WORKPOOL_ACCEPT }, report);
}

/**
 * The match, with the live object in place of a state if the update adopts one that can take nodes.
 * Pulumi lists the read as a child until the next update.
 */
export async function withLiveObject(pool: WorkPool, match: Match): Promise<Match> {
  const { manifest, adopt } = match.object;
  if (match.stored || !adopt || !nodeFieldOf(manifest.kind)) return match;

  const name = childName(pool.name, match.key + AS_FOUND);
  // The live object has in clear whatever the program keeps secret, and kubectl copies that into an annotation.
  const additionalSecretOutputs = ["metadata", "spec", "__inputs"];
  const live = new ChildResource(manifest, name, {}, { parent: pool, id: liveId(manifest), additionalSecretOutputs });
  const outputs = { metadata: await settled(live.metadata), spec: await settled(live.spec) };
  if (outputs.spec === undefined) return match;

  const state = {
    urn: (await settled(live.urn))!,
    type: typeToken(manifest.apiVersion, manifest.kind),
    outputs,
    external: true,
  };
  return { ...match, stored: storedObject({ key: match.key, state }) };
}

/** A variable that only lowers the mode for one preview is not to stop what the stack's own setting lets through. */
async function refuseMoves(pool: WorkPool, pending: Pending, { mode, stackMode }: GuardSettings): Promise<void> {
  const moves = movesOf(pending);
  if (moves.length === 0 || mode === "off" || (mode === "warn" && stackMode === "off")) return;

  const warning = `workpool: danger, an object is deleted that a pool still declares\n${lastLine({ is: "moved" })}`;
  await pulumi.log.warn(warning, pool);
  const report = new Report();
  for (const move of moves) report.add(MOVED, [], move);
  throwOnErrors(report.findings);
}

/** Reading the whole stack takes time, so only a change to a node class does it. */
async function withSharers(pending: Pending): Promise<Pending> {
  if (changedClasses(pending).length === 0) return pending;
  const resources = await readStackResources().catch((error: Error) => error);
  const sharers = resources instanceof Error ? resources : sharersOf(pending, resources, constructedPools());
  return { ...pending, sharers };
}

/** Throws if the update is refused. Undefined if there was nothing to review, or the guard is off. */
export async function guard(
  { pool }: Registered,
  pending: Pending,
  settings: GuardSettings,
): Promise<GuardVerdict | undefined> {
  await refuseMoves(pool, pending, settings);
  if (settings.mode === "off" || isIdle(pending)) return undefined;

  // A run in which nothing changes loads none of the review.
  const { guardVerdict } = await import("../guard/verdict");
  const { refusalOf, warningOf } = await import("../guard/warning");
  const update = await withSharers(pending);
  const verdict = guardVerdict(update, settings, new Date());

  const warning = warningOf(verdict, update, settings);
  if (warning) await pulumi.log.warn(warning, pool);
  if (settings.mode === "refuse" && verdict.ruling?.is === "refused") throw refusal(refusalOf(verdict, verdict.ruling));
  return verdict;
}

/**
 * The token of one change holds until that change is made. That of several has to be in the state before the first is.
 * The note then stays, so that no later preview shows it going.
 */
export async function noteAcceptance(registered: Registered, verdict: GuardVerdict | undefined): Promise<void> {
  const isNeeded = verdict?.acceptance !== undefined && verdict.acceptance.changes.length > 1;
  const acceptance = isNeeded ? verdict.acceptance : registered.earlier.acceptance;
  if (acceptance) await settled(new StateNote(registered, ACCEPTANCE, "accepted", { ...acceptance }).urn);
}

async function outcomeOf(expected: Expected, child: ChildResource): Promise<Outcome | undefined> {
  // Under --continue-on-error, the outputs of a child that failed are an error, which the engine has shown.
  const inputs = await settled(child.__inputs).catch(() => undefined);
  return inputs && { ...expected, inputs: normalized(inputs) as Fields };
}

/** The plan to store once every child's step is over. It is the earlier one if some step was left out or failed. */
export async function planAfter(
  { expected, earlier, provider }: Pending,
  verdict: GuardVerdict | undefined,
  children: Map<Planned, ChildResource>,
): Promise<StoredPlan | undefined> {
  const outcomes = await Promise.all(expected.map((one) => outcomeOf(one, children.get(one.object)!)));
  if (!outcomes.every((outcome) => outcome !== undefined)) return earlier.plan;
  return planToStore({ outcomes, verdict, provider: provider.id }, earlier);
}
