/** Changes to foreign resources. One is safe only if it is known to have no bearing on nodes or jobs. */
import { dig, isFields } from "../../core/data";
import { differences } from "../../core/differences";
import { heldIn } from "../../core/held";
import { say, shown } from "../../core/saying";
import { namesOurObjects } from "../../sources/programs";
import { isProvider, type ForeignResource } from "../../sources/pulumi-foreign";
import type { Effect } from "../effect";
import { SHOW_SAMES, type Stack } from "../judge";
import { networkEffects, tagEffects, unknownNodes, upgradeEffects } from "./selected";
import type { ForeignStep } from "./steps";
import { bearingOfType } from "./types";
import { mayBeUsed } from "./used";

const WHAT_HAPPENS = {
  same: "It stays",
  create: "It is new",
  update: "It changes",
  replace: "It is replaced",
  delete: "It is deleted",
};

function unknownEffect({ op, mayReplace }: ForeignStep, why: string): Effect {
  const what = mayReplace ? "Its options may have Pulumi replace it" : WHAT_HAPPENS[op];
  return unknownNodes(`${what}, and ${why}`);
}

function unknownType(step: ForeignStep): Effect {
  return unknownEffect(step, "workpool does not know what that does to nodes and jobs.");
}

const TAGS = ["tags", "tagsAll"];
/** aws-native has `logging` where aws has `enabledClusterLogTypes`. */
const HARMLESS_IN_CLUSTER = [...TAGS, "enabledClusterLogTypes", "logging", "deletionProtection"];

/** A secret may have changed, though it is written alike. */
function changesOnly(harmless: string[], { op, before, after, mayReplace }: ForeignStep): boolean {
  if (op !== "update" || mayReplace || !before || !after || !isFields(after.inputs)) return false;
  const hidden = Object.entries(after.inputs).filter(([, value]) => heldIn(value).length > 0);
  const differing = differences(before.inputs, after.inputs);

  const fields = [...hidden.map(([field]) => field), ...differing.map(({ path }) => String(path[0]))];
  return fields.length > 0 && fields.every((field) => harmless.includes(field));
}

function isRetagged(step: ForeignStep): boolean {
  return changesOnly(TAGS, step);
}

function usedEffects(step: ForeignStep, steps: ForeignStep[], stack: Stack): Effect[] {
  if (!step.before || isRetagged(step)) return [];

  const all = steps.flatMap(({ before }) => before ?? []);
  if (mayBeUsed(step.before, all, stack))
    return [unknownEffect(step, "the cluster, its nodes or an add-on may need it as it is.")];
  return stack.complete ? [] : [unknownEffect(step, `a node class may name it. ${SHOW_SAMES}`)];
}

const VERSION = /^\d+\.\d+$/;

function versionOf(cluster: ForeignResource | undefined): string | undefined {
  const version = String(dig(cluster?.inputs, "version"));
  return VERSION.test(version) ? version : undefined;
}

function clusterEffects(step: ForeignStep, stack: Stack): Effect[] {
  if (!step.before || changesOnly(HARMLESS_IN_CLUSTER, step)) return [];
  const old = versionOf(step.before);
  const next = versionOf(step.after);
  if (!old || !next || old === next) return [unknownType(step)];

  const edit = say`Kubernetes goes from ${shown(old)} to ${shown(next)}`;
  const effects = upgradeEffects(edit, stack);
  if (effects.length > 0) return effects;
  return [unknownNodes(say`${edit}, which drifts the nodes whose image follows it.`)];
}

function providerEffects(step: ForeignStep, { type }: ForeignResource): Effect[] {
  const pkg = type.split(":")[2];
  return bearingOfType(pkg) === "none"
    ? []
    : [unknownEffect(step, "Pulumi may replace each resource that it provides.")];
}

/** `steps` are all the foreign ones of the update. Empty if this one has no bearing. */
export function foreignEffects(step: ForeignStep, steps: ForeignStep[], stack: Stack): Effect[] {
  const { op, before, after } = step;
  const resource = (after ?? before)!;
  if (op === "same" || (op === "delete" && resource.isRetained)) return [];
  if (namesOurObjects([before?.inputs, after?.inputs]))
    return [unknownEffect(step, "it holds an object of Karpenter or Kueue, which is not read there.")];
  if (isProvider(resource)) return providerEffects(step, resource);

  const bearing = bearingOfType(resource.type);
  switch (bearing) {
    case "none":
      return [];
    case "once-there":
      return before && !isRetagged(step) ? [unknownType(step)] : [];
    case "if-used":
      return usedEffects(step, steps, stack);
    case "cluster":
      return clusterEffects(step, stack);
    case "security-group":
    case "subnet":
      return networkEffects(step, bearing === "security-group", isRetagged(step), stack);
    case "tag":
      return tagEffects(step, stack);
    case undefined:
      return [unknownType(step)];
  }
}
