/** Applies `patches` to the planned objects. */
import { dig, isFields, entry, groupBy, type Fields } from "../../core/data";
import { errorRule, type Report } from "../../core/findings";
import { isUnknown, peek, merged } from "../../core/held";
import { parsePath, pathOf, type Path } from "../../core/path";
import { chooseFrom, quote } from "../../core/words";
import type { Manifest } from "../../kinds/fields";
import { objectLabel } from "../../kinds/identity";
import { byKindAndName, type Planned } from "../planned";
import type { Copied } from "../whole-pool-rules";
import type { PatchInputs } from "./inputs";

export const PATCH_NO_MATCH = errorRule(
  "patch-no-match",
  "The patch matches no object, or has nothing to do. Correct it; `workpool render` lists the objects.",
);
export const FORBIDDEN = errorRule(
  "patch-forbidden",
  "No patch may touch this field. That goes for an object's identity, a Lease's spec and a candidate's times. Use the inputs that name the object.",
);

/** What a path calls an item of a list: its `name`, or the item itself if it is text. */
export function itemName(item: unknown): unknown {
  return isFields(item) ? item.name : item;
}

/** The path with a position in place of each item's name. */
export function resolved(tree: unknown, path: Path): Path {
  const steps: (string | number)[] = [];
  for (const step of path) {
    const list = typeof step === "string" && dig(tree, ...steps);
    const position = Array.isArray(list) ? list.findIndex((item) => peek(itemName(item)) === step) : -1;
    steps.push(position < 0 ? step : position);
  }
  return steps;
}

/** Whether the path leads into a value that a preview cannot look inside. */
function isHidden(tree: unknown, path: Path): boolean {
  return path.some((step, i) => {
    const holder = dig(tree, ...path.slice(0, i));
    return (
      isUnknown(holder) || (typeof step === "string" && Array.isArray(holder) && holder.map(itemName).some(isUnknown))
    );
  });
}

/** Maps are made on the way to a field, but items of lists are not. */
function canSet(tree: unknown, path: Path): boolean {
  return path.every((step, i) => {
    const holder = dig(tree, ...path.slice(0, i));
    if (Array.isArray(holder)) return dig(holder, step) !== undefined;
    return typeof step === "string" && (holder === undefined || isFields(holder));
  });
}

/** A copy with the value at the path. No value removes the field or the item. */
export function withField(tree: unknown, [step, ...rest]: Path, value: unknown): unknown {
  const inner = rest.length === 0 ? value : withField(dig(tree, step), rest, value);
  if (!Array.isArray(tree)) return { ...(tree as Fields), [step]: inner };
  return inner === undefined ? tree.toSpliced(Number(step), 1) : tree.with(Number(step), inner);
}

const IDENTITY: Path[] = [
  ["apiVersion"],
  ["kind"],
  ["metadata", "name"],
  ["metadata", "namespace"],
  ["metadata", "generateName"],
];
const FIXED: Record<string, Path[]> = {
  Lease: [["spec"]],
  LeaseCandidate: [
    ["spec", "renewTime"],
    ["spec", "pingTime"],
  ],
};

function pathsIn({ set = {}, remove = [] }: PatchInputs): string[] {
  return [...Object.keys(set), ...remove];
}

function touches(patch: PatchInputs, fixed: Path): boolean {
  const related = (path: Path): boolean => path.slice(0, fixed.length).every((step, i) => step === fixed[i]);
  const merges = fixed.some((_, i) => {
    const value = dig(patch.merge, ...fixed.slice(0, i + 1));
    return value !== undefined && (i === fixed.length - 1 || !isFields(value));
  });
  return merges || pathsIn(patch).some((text) => related(parsePath(text) ?? [""]));
}

/** The objects by what patches name of them, which no patch can change. */
class Targets {
  readonly byKind: Map<string, Planned[]>;
  readonly byName: Map<string, Planned[]>;

  constructor(objects: Planned[]) {
    this.byKind = groupBy(objects, ({ manifest }) => manifest.kind);
    this.byName = byKindAndName(objects);
  }
}

function isInNamespace({ manifest: { metadata } }: Planned, namespace: string | undefined): boolean {
  return namespace === undefined || isUnknown(metadata.namespace) || peek(metadata.namespace) === namespace;
}

function namedBy({ byKind, byName }: Targets, { kind, name }: PatchInputs): Planned[] {
  return (name === undefined ? byKind.get(kind) : byName.get(objectLabel({ kind, name }))) ?? [];
}

function matching(targets: Targets, patch: PatchInputs): Planned[] {
  return namedBy(targets, patch).filter((object) => isInNamespace(object, patch.namespace));
}

/** Reports the first of the patch's kind, name and namespace that no object has. */
function refuseUnmatched(targets: Targets, patch: PatchInputs, report: Report): void {
  const refuse = (field: "kind" | "name" | "namespace", candidates: string[]): void => {
    const otherwise = "Correct it, or remove the patch; workpool render lists the objects.";
    const wayOut = chooseFrom(patch[field] ?? "", candidates, otherwise);
    const message = `No object of the pool matches the ${field} ${quote(patch[field])}.${wayOut}`;
    report.add(PATCH_NO_MATCH, pathOf(patch, field), message);
  };

  const names = targets.byKind.get(patch.kind)?.map(({ manifest }) => manifest.metadata.name);
  if (!names) return refuse("kind", [...targets.byKind.keys()]);

  const named = namedBy(targets, patch);
  if (named.length === 0) return refuse("name", names);

  const namespaces = named.flatMap(({ manifest }) => peek(manifest.metadata.namespace) ?? []);
  if (namespaces.length > 0) return refuse("namespace", namespaces);
  report.add(PATCH_NO_MATCH, pathOf(patch, "namespace"), `No ${patch.kind} is in a namespace. Remove namespace.`);
}

/** Sets the field, or removes it if there is no value. False if the object is known to have no such field, or no place for it. */
function editField(object: Planned, written: Path, value: unknown): boolean {
  const path = resolved(object.manifest, written);
  const fits = value === undefined ? dig(object.manifest, ...path) !== undefined : canSet(object.manifest, path);
  if (fits) object.manifest = withField(object.manifest, path, value) as Manifest;
  return fits || isHidden(object.manifest, path);
}

function applyPatch(targets: Targets, patch: PatchInputs, report: Report): void {
  const matched = matching(targets, patch);
  if (matched.length === 0) refuseUnmatched(targets, patch, report);
  if (patch.merge === undefined && pathsIn(patch).length === 0)
    return report.add(PATCH_NO_MATCH, pathOf(patch), "The patch has nothing to do. Give merge, set or remove.");

  const fixed = [...IDENTITY, ...(entry(FIXED, patch.kind) ?? [])].find((path) => touches(patch, path));
  if (fixed)
    return report.add(
      FORBIDDEN,
      pathOf(patch),
      `A patch may not touch ${fixed.join(".")} of a ${patch.kind}. Remove that part.`,
    );

  for (const object of matched) {
    object.patched ??= { before: object.manifest, patches: [] };
    object.patched.patches.push(patch);
    object.manifest = merged(object.manifest, patch.merge ?? {}) as Manifest;
  }

  const edit = (text: string, value: unknown, place: Path): void => {
    const path = parsePath(text);
    if (!path || matched.length === 0) return;
    const edited = matched.filter((object) => editField(object, path, value));
    if (edited.length > 0) return;

    const fault = value === undefined ? "has the field" : "has a place for";
    report.add(
      PATCH_NO_MATCH,
      pathOf(patch, ...place),
      `No matching object ${fault} ${quote(text)}. Correct the path, or remove it.`,
    );
  };
  for (const [text, value] of Object.entries(patch.set ?? {})) if (value !== null) edit(text, value, ["set", text]);
  patch.remove?.forEach((text, i) => edit(text, undefined, ["remove", i]));
}

export function applyPatches(objects: Planned[], patches: PatchInputs[], report: Report): void {
  const targets = new Targets(objects);
  for (const patch of patches) applyPatch(targets, patch, report);
}

/** What `applyPatches` would add. */
export function patchCopies(objects: Planned[], patches: PatchInputs[] = []): Copied[] {
  if (patches.length === 0) return [];
  const targets = new Targets(objects);
  return patches.flatMap((patch) => {
    const copies = matching(targets, patch).length;
    return (["merge", "set"] as const).map((field) => ({ path: pathOf(patch, field), tree: patch[field], copies }));
  });
}
