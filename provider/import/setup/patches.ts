/** The patch that makes a rendered object the same as its original, as the API server would store both, and why it is needed. */
import { compact, dig, firstOfEach, isFields, listAt, mapValues, nonEmpty, type Fields } from "../../core/data";
import { differences } from "../../core/differences";
import { merged } from "../../core/held";
import { formatPath, type Path } from "../../core/path";
import { CLUSTER_QUEUE } from "../../kinds/kueue/cluster-queue";
import { COHORT } from "../../kinds/kueue/cohort";
import { AMOUNTS, quotasIn, type WrittenGroup } from "../../kinds/kueue/resource-groups";
import { itemName } from "../../pool/patches/apply";
import { WAIT_FOR } from "../../pool/planned";
import { isOldWord } from "../../pool/queues/policies";
import { withServerDefaults } from "../../pool/server-defaults";
import { amount } from "../../units/quantity";
import { PATCH_FORCE } from "../fields";
import type { PlainManifest } from "./setup";

/** One field that a patch has to set or remove. */
export interface Correction {
  /** As a patch writes it, with an item's name in place of its position. */
  path: Path;
  /** Absent if the original lacks the field. */
  wanted?: unknown;
}

/** Pulumi's own annotations say how to apply an object, and are no part of it. */
function stored(object: PlainManifest): unknown {
  return merged(withServerDefaults(object), {
    apiVersion: null,
    metadata: { annotations: { [WAIT_FOR]: null, [PATCH_FORCE]: null } },
  });
}

function isInResourceGroups(path: Path): boolean {
  return path[1] === "resourceGroups";
}

/** The length of `spec.resourceGroups[i].flavors[j].resources[k].nominalQuota`. */
const QUOTA_DEPTH = 8;

function isQuantity(path: Path): boolean {
  const [top, holder, field] = path;
  if (top !== "spec") return false;
  if (isInResourceGroups(path)) return path.length === QUOTA_DEPTH && AMOUNTS.some((name) => name === path.at(-1));

  const isWeight = holder === "fairSharing" && field === "weight";
  return path.length === 3 && (holder === "limits" || isWeight);
}

/** A pool writes every quantity as text. */
function quantitiesAsText(tree: unknown, path: Path): unknown {
  if (Array.isArray(tree)) return tree.map((item, i) => quantitiesAsText(item, [...path, i]));
  if (isFields(tree)) return mapValues(tree, (value, key) => quantitiesAsText(value, [...path, key]));
  return tree !== undefined && isQuantity(path) ? String(tree) : tree;
}

/** The start of a difference's path that leads through maps which both sides have. A selector means something only as a whole. */
function throughMaps(rendered: unknown, wanted: unknown, path: Path): Path {
  const depth = path.findIndex((_, i) => {
    const start = path.slice(0, i);
    const areMaps = isFields(dig(rendered, ...start)) && isFields(dig(wanted, ...start));
    return !areMaps || start.join(".") === "spec.namespaceSelector";
  });
  return depth < 0 ? path : path.slice(0, depth);
}

/** The corrections within two maps that stand at `path`. */
function correctionsWithin(rendered: unknown, wanted: unknown, path: Path): Correction[] {
  const places = differences(rendered, wanted).map((difference) => throughMaps(rendered, wanted, difference.path));
  const distinct = firstOfEach(places, formatPath);
  return distinct.flatMap((place) => correctValue(dig(rendered, ...place), dig(wanted, ...place), [...path, ...place]));
}

/** A value is set whole, except for the lists of resource groups, whose items have names to find them by. */
function correctValue(rendered: unknown, wanted: unknown, path: Path): Correction[] {
  const areQuantities = isQuantity(path) && rendered !== undefined && wanted !== undefined;
  if (areQuantities && amount(String(rendered)) === amount(String(wanted))) return [];

  const areNamedLists = isInResourceGroups(path) && Array.isArray(rendered) && Array.isArray(wanted);
  const ofItems = areNamedLists ? correctItems(rendered, wanted, path) : undefined;
  return ofItems ?? [{ path, wanted: quantitiesAsText(wanted, path) }];
}

/** A resource group has no name, and is known by its flavors. */
function isSameItem(rendered: unknown, wanted: unknown): boolean {
  const flavors = listAt(rendered, "flavors").map(itemName);
  if (flavors.length > 0) return listAt(wanted, "flavors").some((flavor) => flavors.includes(itemName(flavor)));
  return itemName(rendered) === itemName(wanted);
}

/** Undefined unless the rendered list has all the wanted items, in their order. */
function correctItems(rendered: unknown[], wanted: unknown[], path: Path): Correction[] | undefined {
  const positions = wanted.map((item) => rendered.findIndex((other) => isSameItem(other, item)));
  const isInOrder = positions.every((position, i) => position > (positions[i - 1] ?? -1));
  if (!isInOrder) return undefined;

  const pathTo = (position: number): Path => [...path, (itemName(rendered[position]) as string) ?? position];
  const ofKept = positions.flatMap((position, i) => correctionsWithin(rendered[position], wanted[i], pathTo(position)));

  // Removals come last, and the last item's first, so that no position moves.
  const removed = [...rendered.keys()].filter((position) => !positions.includes(position));
  return [...ofKept, ...removed.toReversed().map((position) => ({ path: pathTo(position) }))];
}

export function corrections(rendered: PlainManifest, original: PlainManifest): Correction[] {
  return correctionsWithin(stored(rendered), stored(original), []).map(({ path, wanted }) => {
    // What the original leaves to a default is taken out, and not written out.
    const isDefault = !isInResourceGroups(path) && dig(original, ...path) === undefined;
    return isDefault ? { path } : { path, wanted };
  });
}

export function patchWith(needed: Correction[], { kind, metadata: { name, namespace } }: PlainManifest): Fields {
  const toSet = needed.filter(({ wanted }) => wanted !== undefined);
  const toRemove = needed.filter(({ wanted }) => wanted === undefined);
  const set = Object.fromEntries(toSet.map(({ path, wanted }) => [formatPath(path), wanted]));
  const remove = toRemove.map(({ path }) => formatPath(path));
  return compact({ kind, name, namespace, set: nonEmpty(set), remove: nonEmpty(remove) });
}

/** When a ClusterQueue is created, Kueue's webhook writes "1000" as "1k", so its file does not tell what is live. */
function hasQuantityToShorten({ kind, spec }: PlainManifest): boolean {
  if (kind !== CLUSTER_QUEUE.name) return false;

  const quotas = quotasIn(dig(spec, "resourceGroups") as WrittenGroup[] | undefined);
  const amounts = quotas.flatMap((quota) => AMOUNTS.map((field) => quota[field]));
  return [...amounts, dig(spec, "fairSharing", "weight")].some((text) => String(text).endsWith("000"));
}

/** That webhook also rewrites the words and the plain list of checks that only v1beta1 has. */
function hasOldSpelling({ spec }: PlainManifest): boolean {
  const words = Object.values(dig(spec, "flavorFungibility") ?? {});
  return dig(spec, "admissionChecks") !== undefined || words.some(isOldWord);
}

/**
 * Whether an object that needs no correction spells a value in another way than the cluster may. The API server takes
 * that for an edit to another manager's field.
 */
export function isRespelt(rendered: PlainManifest, original: PlainManifest): boolean {
  if (hasOldSpelling(rendered) || hasQuantityToShorten(rendered)) return true;
  return differences(stored(rendered), stored(original)).length > 0;
}

const EDIT_HERE = "The inputs no longer change this list, so edit it here.";
const FROM_TAINTS =
  "A pool derives a ResourceFlavor's tolerations and node taints from the flavor's taints, and this one has others.";

/** By the field below `spec`. */
const REASONS = new Map([
  [
    "nodeLabels",
    "A pool's ResourceFlavor selects on the name of its NodePool and on the well-known labels that the requirements fix. This one selects on other labels.",
  ],
  ["tolerations", FROM_TAINTS],
  ["nodeTaints", FROM_TAINTS],
  [
    "namespaceSelector",
    "A pool's queue admits the namespaces of its teams, by a list of their names, and this queue has another selector. If both admit the same namespaces, delete this patch after the adoption. While it is here, a new team's namespace has to match it.",
  ],
  [
    "admissionScope",
    "A pool turns on fair sharing among LocalQueues just when a team of a shared queue has a weight, and this queue differs.",
  ],
]);

const SAME_IN_ALL_QUEUES = [
  "queueingStrategy",
  "stopPolicy",
  "preemption",
  "flavorFungibility",
  "admissionChecksStrategy",
];

function quotaReason(kind: string, { path, wanted }: Correction): string {
  const removesAll = path.length === 2 && wanted === undefined;
  if (kind === COHORT.name && removesAll)
    return "Where a flavor has more quota than its teams together, a pool gives the rest to its Cohort. This Cohort lists no quota at all. To have such a rest, delete this patch.";
  if (wanted === undefined)
    return "A pool gives all its queues and its Cohort the same flavors and resources, and this one lists fewer. To give it quota of another, delete that line of the patch.";
  if (Array.isArray(wanted)) return `A pool lists these in another order. ${EDIT_HERE}`;
  if (path.at(-1) === "nominalQuota") return "The input quota does not take this amount, so edit it here.";
  return "Only a team under guaranteed has an input for a borrowing or lending limit.";
}

/** Why a pool needs the correction, in words for the comment above its patch. */
export function reasonFor(kind: string, correction: Correction): string {
  const { path, wanted } = correction;
  if (path.at(-1) === WAIT_FOR) return "The queue is not Active, so pulumi up would wait for it in vain.";
  if (path[0] === "metadata") return "There is no input for the labels and annotations of one object alone.";
  if (isInResourceGroups(path)) return quotaReason(kind, correction);

  const field = `${path[1]}`;
  if (SAME_IN_ALL_QUEUES.includes(field))
    return `The inputs give all queues of a pool the same ${field}, and this queue has its own. No input changes it while this patch is here.`;
  if (REASONS.has(field)) return REASONS.get(field)!;

  const noInput = `No input gives ${formatPath(path)} what it has here.`;
  return Array.isArray(wanted) ? `${noInput} ${EDIT_HERE}` : noInput;
}
