/**
 * Helm and Argo CD do not edit an object that is marked as a hook. They delete it and create it again each time that the
 * hook runs (helm/helm: pkg/action/hooks.go).
 */
import type { Doc } from "../kinds/doc";
import { textAt } from "../kinds/identity";
import { isOurKind } from "./around/installs";
import type { Effect } from "./effect";
import { isOfPulumi, nameOf } from "./resource";
import type { Step, Unseen } from "./update";

/** Pulumi takes a hook for an ordinary object. */
function hooksOf(doc: Doc): string {
  const keys = isOfPulumi(doc) ? [] : ["helm.sh/hook", "argocd.argoproj.io/hook"];
  return keys.map((key) => textAt(doc.manifest, "metadata", "annotations", key) ?? "").join(",");
}

export function runsInEveryUpdate(doc: Doc): boolean {
  return /-upgrade\b|\b(Pre|Post)?Sync\b/.test(hooksOf(doc));
}

/** Argo CD runs Helm's hooks for an install in every sync. */
function mayRunInUpdate(doc: Doc): boolean {
  return runsInEveryUpdate(doc) || /-install\b/.test(hooksOf(doc));
}

export const AS_HOOK: Effect = {
  reason: "It is a hook of Helm or Argo CD.",
  saferWay: "Deploy it as an ordinary object, and keep the live one while you make that change.",
};

/** The hooks among Karpenter's and Kueue's objects that a change to any other object may set off. */
export function hooksSetOff(steps: Step[]): Unseen[] {
  if (steps.every(({ op }) => op === "same")) return [];

  const staying = steps.flatMap(({ op, after }) => (after && (op === "same" || op === "update") ? after.doc : []));
  const ours = staying.filter(({ id }) => isOurKind(id));
  const reason = "It is a hook, so Helm or Argo CD may delete it and create it again in any update of its release.";
  return ours.filter(mayRunInUpdate).map((doc) => ({ kind: doc.id.kind, name: nameOf(doc), reason }));
}
