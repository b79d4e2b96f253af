/** Tells manifests from other documents, opens lists of them, and finds what a template left in one. */
import { dig, isFields, listAt, type Fields } from "../core/data";
import type { Rule } from "../core/findings";
import type { Path } from "../core/path";
import { isShowable } from "../core/showable";
import { quote } from "../core/words";
import { kindOf } from "../kinds/kinds";
import { UNFILLED_VARIABLE, UNRENDERED_TEMPLATE } from "./file-rules";
import { findingAt, type FileFinding, type Located } from "./located";
import { TERRAFORM, TERRAFORM_EXPRESSION } from "./templates";
import { PLACEHOLDER, VERBATIM, mayHaveVariable } from "./variables";

/** A pool's inputs have a `name`, and may have an `apiVersion` that slipped out of `queue`. */
export function isManifest(value: unknown): value is Fields {
  return isFields(value) && ("kind" in value || ("apiVersion" in value && !("name" in value)));
}

/** Whether any rule looks into it: as a kind that `check` judges, or as a job with a label of Kueue. */
export function isOurManifest(manifest: Fields): boolean {
  const isJudged = !kindOf({ apiVersion: String(manifest.apiVersion), kind: String(manifest.kind) }).onlyInPools;
  return isJudged || /kueue\.x-k8s\.io\/(queue-name|v\d)/.test(JSON.stringify(manifest));
}

/** `Kind/name`, if the manifest has both. */
export function objectName(manifest: Fields): string | undefined {
  const parts = [manifest.kind, dig(manifest, "metadata", "name")];
  return parts.every((part) => typeof part === "string" && part) ? quote(parts.join("/")).slice(1, -1) : undefined;
}

export interface ListedValue {
  path: Path;
  value: unknown;
}

/**
 * What a document holds, once arrays and lists are opened. The API server leaves `kind` and `apiVersion` out of the
 * items of a typed list: kubernetes/apimachinery, pkg/apis/meta/v1/unstructured/helpers.go
 */
export function openLists(value: unknown, path: Path = []): ListedValue[] {
  if (value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, i) => openLists(item, [...path, i]));
  if (!isFields(value) || typeof value.kind !== "string" || !value.kind.endsWith("List")) return [{ path, value }];
  const { apiVersion, kind, items } = value;
  if (!Array.isArray(items)) return items === null ? [] : [{ path, value }];
  return items.flatMap((item: unknown, i) => {
    const untyped = isFields(item) && item.kind === undefined && item.apiVersion === undefined;
    const typed = untyped ? { apiVersion, kind: kind.slice(0, -"List".length), ...item } : item;
    return openLists(typed, [...path, "items", i]);
  });
}

/** For what `openLists` has left as it is: a list that lacks its `kind` or its `items`. */
export function isBrokenList(value: unknown): boolean {
  if (!isManifest(value)) return false;
  const lacksKind = value.kind === undefined && value.items !== undefined;
  return value.kind === "List" || lacksKind || listAt(value, "items").some(isManifest);
}

/** Other text in the braces, such as a default, may be a secret. */
const ONLY_NAME = /^\$\{[A-Z_][A-Z_\d]*\}$/;

function leftover(text: string, path: Path): [Rule, string] | undefined {
  if (!text.includes("{")) return undefined;
  const variable = PLACEHOLDER.exec(text)?.[0];
  const named = isShowable(path) || ONLY_NAME.test(variable ?? "") ? quote(variable) : "A ${...} in it";
  if (variable && TERRAFORM_EXPRESSION.test(variable))
    return [UNRENDERED_TEMPLATE, `${named} shows that this is a Terraform template. ${TERRAFORM}`];
  if (variable) {
    const message = `${named} was never filled in, and would be taken as it stands. Put in its value first, for example with envsubst.`;
    return [UNFILLED_VARIABLE, message];
  }
  return undefined;
}

/** Warnings on the variables and template expressions that are still in a manifest. */
export function leftovers(manifest: Fields, place: Located): FileFinding[] {
  const found: FileFinding[] = [];
  const path: (string | number)[] = [];
  const check = (text: string): void => {
    const [rule, message] = leftover(text, path) ?? [];
    if (rule && message) found.push({ ...findingAt(place, rule, [...path], message), object: objectName(manifest) });
  };
  const visit = (value: unknown): void => {
    if (typeof value === "string") check(value);
    if (typeof value !== "object" || value === null) return;
    for (const [key, child] of Object.entries(value)) {
      if (VERBATIM.has(key)) continue;
      path.push(Array.isArray(value) ? Number(key) : key);
      check(key);
      visit(child);
      path.pop();
    }
  };
  if (mayHaveVariable(manifest)) visit(manifest);
  return found;
}
