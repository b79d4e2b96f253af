/** The files and folders that a kustomization names (kubernetes-sigs/kustomize: api/types/kustomization.go). */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { dig, isFields, listAt, type Fields } from "../core/data";
import { leavesOf } from "../core/showable";
import { isFolder } from "./folders";

export interface Kustomization {
  fields: Fields;
  /** By each entry of `resources`, `bases` and `components`, its file or folder. Undefined if that is not on the disk. */
  resources: Map<string, string | undefined>;
  /** The files that hold only parts of objects. */
  patches: string[];
  /** Its other files, such as those that a ConfigMap is made from. */
  inputs: string[];
}

export const RESOURCE_LISTS = ["resources", "bases", "components"];
export const PATCH_FIELDS = ["patches", "patchesStrategicMerge", "patchesJson6902"];
/** These may name folders too. */
const PLUGIN_FIELDS = ["generators", "transformers"];
const FILE_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** Flux has a Kustomization too, which is an ordinary object. kustomize's own needs no `kind`. */
export function isKustomization(value: unknown): value is Fields {
  if (!isFields(value)) return false;
  if (typeof value.apiVersion === "string") return value.apiVersion.startsWith("kustomize.config.k8s.io/");
  return value.kind === "Kustomization" || (!("name" in value) && Array.isArray(value.resources ?? value.bases));
}

export function isKustomizationName(name: string): boolean {
  return FILE_NAMES.includes(name);
}

/** The file of a folder's kustomization, if it has one. */
export function kustomizationIn(folder: string): string | undefined {
  return FILE_NAMES.map((name) => join(folder, name)).find(existsSync);
}

/** Whether a patch's target may select the object. Its fields are regular expressions, and labels may change. */
export function maySelect(target: Fields, manifest: unknown): boolean {
  const allows = (pattern: unknown, value: unknown): boolean =>
    typeof pattern !== "string" || !/^[\w-]+$/.test(pattern) || pattern === value;
  return allows(target.kind, dig(manifest, "kind")) && allows(target.name, dig(manifest, "metadata", "name"));
}

/** `fields` are those of a kustomization, or of Flux's or Argo CD's additions to one. */
export function targetsAny(fields: Fields, manifests: unknown[]): boolean {
  const targets = PATCH_FIELDS.flatMap((name) => listAt(fields, name)).map((patch) => dig(patch, "target"));
  return targets.filter(isFields).some((target) => manifests.some((manifest) => maySelect(target, manifest)));
}

function textsIn(tree: unknown): string[] {
  return leavesOf(tree).flatMap(({ value }) => (typeof value === "string" ? value : []));
}

function kustomizationOf(fields: Fields, file: string): Kustomization {
  const onDisk = (entry: string): string | undefined => [join(dirname(file), entry)].find(existsSync);
  const itemsOf = (names: string[]): unknown[] => names.flatMap((name) => listAt(fields, name));
  const filesOf = (entries: string[]): string[] =>
    entries.flatMap((entry) => onDisk(entry) ?? []).filter((path) => !isFolder(path));

  const resources = textsIn(itemsOf(RESOURCE_LISTS));
  const patches = textsIn(itemsOf(PATCH_FIELDS).map((patch) => (isFields(patch) ? dig(patch, "path") : patch)));

  // Many fields name files, so any text counts that is the path of one. A generator's may be written `key=path`.
  const others = Object.keys(fields).filter((name) => ![...RESOURCE_LISTS, ...PATCH_FIELDS].includes(name));
  const inputs = textsIn(others.map((name) => fields[name])).map((text) => text.replace(/^[^=]*=/, ""));
  const plugins = textsIn(itemsOf(PLUGIN_FIELDS));
  return {
    fields,
    resources: new Map(resources.map((entry) => [entry, onDisk(entry)])),
    patches: filesOf(patches),
    inputs: [...filesOf(inputs), ...plugins.flatMap((entry) => onDisk(entry) ?? [])],
  };
}

/** The kustomization among a file's documents. In a file that has the name of one, any map is. */
export function kustomizationAmong(values: unknown[], file: string): Kustomization | undefined {
  const fields = isKustomizationName(basename(file)) ? values.find(isFields) : values.find(isKustomization);
  return fields && kustomizationOf(fields, file);
}
