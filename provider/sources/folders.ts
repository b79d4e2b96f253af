/** A folder may hold any YAML. These tell what in it is none of our business. */
import { dirname, resolve } from "node:path";
import { dig, isFields, type Fields } from "../core/data";

/** The API groups that rules look into, a WorkPool in a program, and the one input that every pool file has. */
const OURS = /karpenter\.|kueue\.|eks\.amazonaws\.com\/v|workpool:|^(name|[ \t{]*"name") *:/m;

/** For a file that cannot be parsed. UTF-16 without a byte order mark has a zero byte beside each letter. */
export function mayBeOurs(text: string): boolean {
  return OURS.test(text.replaceAll("\0", ""));
}

/** Inputs whose names the values of a Helm chart often have too. */
const COMMON = ["name", "namespace", "metadata", "replicas"];

function hasName(value: unknown): value is Fields {
  return isFields(value) && "name" in value;
}

async function inputsIn(value: Fields): Promise<string[]> {
  const { poolInputs } = await import("../pool/inputs");
  return Object.keys(value).filter((key) => Object.hasOwn(poolInputs.shape, key));
}

async function hasOwnInput(value: Fields): Promise<boolean> {
  return (await inputsIn(value)).some((key) => !COMMON.includes(key));
}

/** Whether it has a name or an input that only a pool has. */
export async function mayBePool(value: unknown): Promise<boolean> {
  return hasName(value) || (isFields(value) && (await hasOwnInput(value)));
}

/** Whether it has both. The name comes first, so that manifests need none of the pool's code. */
export async function isSurelyPool(value: unknown): Promise<boolean> {
  return hasName(value) && (await hasOwnInput(value));
}

/** A misspelt field or two do not make a pool something else. */
export async function looksLikePool(value: unknown): Promise<boolean> {
  if (!hasName(value)) return false;
  const keys = Object.keys(value).filter((key) => key !== "$schema");
  const isMostlyInputs = 2 * (await inputsIn(value)).length > keys.length;
  return isMostlyInputs && (keys.length === 1 || (await hasOwnInput(value)));
}

/** The files of a kustomization that hold only parts of objects (kubernetes-sigs/kustomize: api/types/kustomization.go). */
export function patchFiles(kustomization: unknown, file: string): string[] {
  return ["patches", "patchesStrategicMerge", "patchesJson6902"]
    .flatMap((field) => dig(kustomization, field))
    .map((patch) => dig(patch, "path") ?? patch)
    .flatMap((path) => (typeof path === "string" ? resolve(dirname(file), path) : []));
}
