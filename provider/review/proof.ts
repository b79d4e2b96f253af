/** An edit is safe only if a judge has rated it, or if it is known to be harmless. Any other is caution, by name. */
import { unique } from "../core/data";
import { say } from "../core/saying";
import type { AnyObject } from "../kinds/metadata";
import { same, type Edit } from "./edit";
import type { Effect } from "./effect";
import { doubt, under, type Judge } from "./judge";

/** They name the object, or the API server sets them. Finalizers only put off a deletion. */
const OF_EVERY_KIND = [
  "apiVersion",
  "kind",
  "status",
  ...under("metadata", "name generateName namespace labels annotations finalizers uid resourceVersion generation"),
  ...under("metadata", "selfLink managedFields creationTimestamp deletionTimestamp deletionGracePeriodSeconds"),
];

/** The labels and annotations that Karpenter, Kueue and the API server act on, and those of the tools that apply objects. */
const HEEDED = [
  // Karpenter writes its hashes itself.
  /^([^/]+\.)?karpenter\.[^/]+\/(?!.*-hash(-version)?$)/,
  /^(kueue\.x-k8s\.io|scheduler\.alpha\.kubernetes\.io)\//,
  /^pod-security\.kubernetes\.io\/enforce/,
  /^([^/]+\.)?(fluxcd\.io|argocd\.argoproj\.io|helm\.sh|config\.(kubernetes|k8s)\.io)\//,
];

/** Those among them that only tell where an object comes from, order a sync, or keep the object from being deleted. */
const INERT = [
  /^(kustomize|helm)\.toolkit\.fluxcd\.io\/(name|namespace|prune)$/,
  /^argocd\.argoproj\.io\/(sync-wave|instance|tracking-id|installation-id)$/,
  /^(helm\.sh\/(chart|resource-policy)|meta\.helm\.sh\/.*)$/,
  /^config\.kubernetes\.io\/(origin|path|index)$/,
];
export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";
const INERT_SYNC_OPTION = /^((Prune|Delete|SkipDryRunOnMissingResource|Validate)=\w+)?$/;

export function isHeeded(key: string): boolean {
  const matches = (pattern: RegExp): boolean => pattern.test(key);
  return HEEDED.some(matches) && !INERT.some(matches);
}

function heededSyncOptions(list: unknown): string[] {
  const options = typeof list === "string" ? list.split(",").map((option) => option.trim()) : [];
  return options.filter((option) => !INERT_SYNC_OPTION.test(option)).sort();
}

/** The widest fields of which nothing is listed. `listed` has the steps from this field to each listed one. */
function unlisted(listed: string[][], edit: Edit<unknown>): Edit<unknown>[] {
  if (listed.length === 0) return [edit];

  return unique([...edit.before.steps, ...edit.after.steps]).flatMap((step) => {
    const below = listed.filter(([first]) => first === "*" || first === step).map((steps) => steps.slice(1));
    const isListed = below.some(({ length }) => length === 0);
    return isListed ? [] : unlisted(below, edit.untyped(step));
  });
}

/** Pulumi leaves alone the fields of an adopted object that the program does not set. */
export function unprovedEffects(judge: Judge, edit: Edit<AnyObject>, adopted: boolean = false): Effect[] {
  if (!judge.judged) return [];
  const marks = ["labels", "annotations"].flatMap((field) => {
    const all = edit.untyped("metadata", field);
    return all.keys.filter(isHeeded).map((key) => all.untyped(key));
  });
  const listed = [...OF_EVERY_KIND, ...judge.judged, ...(judge.harmless ?? [])].map((pattern) => pattern.split("."));
  return [...unlisted(listed, edit.untyped()), ...marks]
    .filter(({ after }) => !adopted || after.isPresent)
    .flatMap((field) => {
      const meaning = field.after.path.at(-1) === SYNC_OPTIONS ? heededSyncOptions : same;
      return field.anyShape.compare<unknown>(meaning, (_old, _next, words) =>
        doubt(judge, say`${words}, and workpool does not know what that does.`),
      );
    });
}
