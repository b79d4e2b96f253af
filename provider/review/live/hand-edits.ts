/** Fields that someone has edited in the cluster, and that the update writes too. */
import { compact, dig, isFields, mapValues, type Fields } from "../../core/data";
import { differences, type Difference } from "../../core/differences";
import { heldIn, merged } from "../../core/held";
import { startsWith, type Path } from "../../core/path";
import { say } from "../../core/saying";
import type { Doc } from "../../kinds/doc";
import { isNodeClassKind } from "../../kinds/identity";
import { KUEUE } from "../../kinds/kind";
import type { View } from "../../live/view";
import { inNewWords } from "../../pool/queues/policies";
import { withServerDefaults } from "../../pool/server-defaults";
import { parseDuration } from "../../units/duration";
import { parseQuantity } from "../../units/quantity";
import { describeDifference } from "../difference";
import type { Effect } from "../effect";
import { isOfPulumi, type Resource } from "../resource";
import type { Step } from "../update";
import { liveVersionOf } from "./live-update";

const KEEP_IT = "To keep an edit that was made in the cluster, write it into the program first.";

/** The server lists Kueue's objects under v1beta2, however they were written. */
function inKueueV1beta2(manifest: Fields): Fields {
  const { apiVersion, spec } = manifest;
  if (apiVersion !== `${KUEUE}/v1beta1` || !isFields(spec)) return manifest;

  const { cohort, parent, admissionChecks, flavorFungibility, ...rest } = spec;
  const renamed = {
    cohortName: cohort,
    parentName: parent,
    flavorFungibility: isFields(flavorFungibility) ? inNewWords(flavorFungibility) : flavorFungibility,
    admissionChecksStrategy: Array.isArray(admissionChecks)
      ? { admissionChecks: admissionChecks.map((name: unknown) => ({ name })) }
      : undefined,
  };
  return { ...manifest, apiVersion: `${KUEUE}/v1beta2`, spec: merged(compact(renamed), rest) };
}

/** The tree as Go writes it, which leaves out what is empty. */
function withoutEmpty(tree: unknown): unknown {
  if (Array.isArray(tree)) return tree.length > 0 ? tree.map(withoutEmpty) : undefined;
  if (!isFields(tree)) return tree === "" || tree === null ? undefined : tree;

  const fields = Object.entries(mapValues(tree, withoutEmpty)).filter(([, value]) => value !== undefined);
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

/** The parts that people write. */
function contentOf(manifest: Fields): unknown {
  const labels = dig(manifest, "metadata", "labels");
  const annotations = dig(manifest, "metadata", "annotations");
  return withoutEmpty({ metadata: { labels, annotations }, spec: manifest.spec });
}

/** The same as the server would store them. */
function storedContentOf(manifest: Fields): unknown {
  return contentOf(withServerDefaults(manifest));
}

/** Whether both sides mean the same. Kueue writes 1024Gi as 1Ti, and Karpenter may write 720h as 720h0m0s. */
function isRespelt({ path, before, after }: Difference): boolean {
  const isText = path.some((step) => /^(labels|nodeLabels|annotations|tags|values?)$/.test(`${step}`));
  if (isText || typeof before === "object" || typeof after === "object") return false;

  return [parseQuantity, parseDuration].some((parse) => {
    const meaning = parse(String(before));
    return meaning !== undefined && meaning === parse(String(after));
  });
}

/** Without those of spelling alone, and those in values that cannot be read. */
function realDifferences(before: unknown, after: unknown, path: Path = []): Difference[] {
  return differences(before, after, path).filter((one) => heldIn(one).length === 0 && !isRespelt(one));
}

/** Whether the update writes the field. A list is written as a whole. Of a map, an update writes only the keys that it sets or has set. */
function isWrittenBy(sides: unknown[], path: Path): boolean {
  const inList = path.findIndex((step) => typeof step === "number");
  const field = inList < 0 ? path : path.slice(0, inList);
  return sides.some((side) => dig(side, ...field) !== undefined);
}

/** The kinds of which we know what the server fills in, so that any other field was added by someone. */
const WITH_KNOWN_DEFAULTS = ["NodePool", "EC2NodeClass", "ClusterQueue", "Cohort", "LocalQueue", "ResourceFlavor"];

/**
 * Whether the update removes a field that someone has added. A listing does not say who added it, so that is taken to be
 * kubectl. Labels and annotations are left out, since controllers add those too.
 */
function isRemovedWith(doc: Doc, [part]: Path): boolean {
  return part === "spec" && WITH_KNOWN_DEFAULTS.includes(doc.id.kind) && isOfPulumi(doc);
}

/** Whether undoing the edit may drift nodes. That of a NodePool is left out, since drift.ts tells for sure. */
function mayDrift({ id }: Doc, [part]: Path): boolean {
  return part === "spec" && isNodeClassKind(id.kind);
}

interface UndoneEdit {
  path: Path;
  liveValue: unknown;
  nextValue: unknown;
}

/** The differences between the object as the stack knows it, and as the cluster has it, that the update does not keep. */
function undoneEdits(before: Doc, live: Doc, after: Resource): UndoneEdit[] {
  const old = inKueueV1beta2(before.manifest);
  const next = inKueueV1beta2(after.doc.manifest);
  const written = [contentOf(old), contentOf(next)];

  const isIgnored = (path: Path): boolean => after.ignoreChanges?.some((ignored) => startsWith(path, ignored)) ?? false;
  const isOverwritten = (path: Path): boolean => isWrittenBy(written, path) || isRemovedWith(after.doc, path);

  const handEdits = realDifferences(storedContentOf(old), storedContentOf(inKueueV1beta2(live.manifest)));
  const nextContent = storedContentOf(next);
  return handEdits
    .filter(({ path }) => isOverwritten(path) && !isIgnored(path))
    .map(({ path, after: liveValue }) => ({ path, liveValue, nextValue: dig(nextContent, ...path) }))
    .filter(({ path, liveValue, nextValue }) => realDifferences(liveValue, nextValue, path).length > 0);
}

/** An effect for each such field. A step that changes nothing writes nothing, and so leaves every edit as it is. */
export function handEditEffects({ op, before, after, adopted }: Step, view: View): Effect[] {
  if (op === "same" || adopted || !before?.isShown || !after?.isShown) return [];

  const live = liveVersionOf(after.doc, view);
  if (!live) return [];

  return undoneEdits(before.doc, live, after).map(({ path, liveValue, nextValue }) => ({
    level: "caution",
    nodes: mayDrift(live, path) ? "unknown" : undefined,
    reason: say`The update undoes an edit that was made in the cluster, or fails on it with a conflict: ${describeDifference(path, liveValue, nextValue)}.`,
    saferWay: KEEP_IT,
  }));
}
