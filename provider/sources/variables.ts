/** The `${variables}` that Flux or envsubst fills in after a manifest is read. */
import { isFields, mapValues, type Fields } from "../core/data";
import { Held, heldIn } from "../core/held";

/** Fields that hold scripts and files, where a `${...}` is meant for a shell, and those that the server writes. */
export const VERBATIM = new Set([
  "userData",
  "command",
  "args",
  "script",
  "data",
  "stringData",
  "openAPIV3Schema",
  "status",
  "managedFields",
  "kubectl.kubernetes.io/last-applied-configuration",
]);
/** `$${` is how templates write a `${` that is to stay. */
export const PLACEHOLDER = /(?<!\$)\$\{[^{}\n]{1,200}\}/;

/** A value with a variable in it. It is not known, but is the same wherever it is written alike. */
export class WithVariable extends Held<never> {
  constructor(readonly written: unknown) {
    super([], false, false);
  }
}

/** Whether two trees that are written like this one are sure to be equal. */
export function isSettledByText(tree: unknown): boolean {
  return heldIn(tree).every((part) => part instanceof WithVariable);
}

/** A quick test that spares most manifests the search for variables. */
export function mayHaveVariable(tree: unknown): boolean {
  if (typeof tree === "string") return tree.includes("${");
  if (Array.isArray(tree)) return tree.some(mayHaveVariable);
  return isFields(tree) && Object.keys(tree).some((key) => key.includes("${") || mayHaveVariable(tree[key]));
}

function opened(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(opened);
  if (!isFields(value)) return typeof value === "string" && PLACEHOLDER.test(value) ? new WithVariable(value) : value;

  const hasOpenKey = Object.keys(value).some((key) => PLACEHOLDER.test(key));
  return hasOpenKey ? new WithVariable(value) : openedFields(value);
}

function openedFields(fields: Fields): Fields {
  return mapValues(fields, (value, key) => (VERBATIM.has(key) ? value : opened(value)));
}

/** The manifest, with each value that has a variable in it as one that is not yet known. Its warning is all that can be said. */
export function withOpenVariables(manifest: Fields): Fields {
  return mayHaveVariable(manifest) ? openedFields(manifest) : manifest;
}

/** Those in scripts too, since Flux fills them in as well. */
export function variableNamesIn(tree: object): string[] {
  return Array.from(JSON.stringify(tree).matchAll(/(?<!\$)\$\{(\w+)/g), ([, name]) => name);
}

/** The text of a value that has a variable in it. */
export function textWithVariable(value: unknown): string | undefined {
  return value instanceof WithVariable && typeof value.written === "string" ? value.written : undefined;
}
