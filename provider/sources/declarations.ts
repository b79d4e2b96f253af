/** The options of a resource in a Pulumi YAML program (pulumi/pulumi-yaml: pkg/pulumiyaml/run.go, `registerResource`). */
import { canonical, dig, isFields, listAt, type Fields } from "../core/data";
import { textAt } from "../kinds/identity";
import type { Declaration } from "../kinds/doc";
import { deepFingerprintOf, fingerprintOf, referredKey } from "./program-references";
import { nameInUrn, typesInUrn } from "./pulumi-state";

export function pulumiName(resources: Fields, key: string): string {
  return textAt(resources, key, "name") ?? key;
}

/** A program may shorten a type, but not its last part. */
function lastPartOf(type: string): string {
  return type.split(":").at(-1)!;
}

/** The types of a resource's parents, the outermost first, as its URN has them. */
function parentTypes(resources: Fields, parent: unknown): string[] {
  const keys = new Set<string>();
  for (let key = referredKey(parent); key !== undefined && !keys.has(key);) {
    keys.add(key);
    key = referredKey(dig(resources, key, "options", "parent"));
  }
  return [...keys].reverse().map((key) => lastPartOf(textAt(resources, key, "type") ?? ""));
}

function shortTypesIn(urn: string): string[] {
  const types = typesInUrn(urn);
  return types.filter((type) => type !== "" && type !== "pulumi:pulumi:Stack").map(lastPartOf);
}

/** An alias is a URN, or a map of what was otherwise. */
function idOfAlias(alias: unknown, name: string, parents: string[], resources: Fields): string {
  const urn = isFields(alias) ? alias.urn : alias;
  if (typeof urn === "string") return canonical([shortTypesIn(urn).slice(0, -1), nameInUrn(urn)]);

  const oldName = textAt(alias, "name") ?? name;
  const parentUrn = textAt(alias, "parentUrn");
  if (dig(alias, "noParent") === true) return canonical([[], oldName]);
  if (parentUrn !== undefined) return canonical([shortTypesIn(parentUrn), oldName]);

  const parent = dig(alias, "parent");
  return canonical([parent === undefined ? parents : parentTypes(resources, parent), oldName]);
}

const FOLLOWED_OPTIONS = "aliases parent provider providers ignoreChanges replaceOnChanges retainOnDelete";
/** None of these makes Pulumi edit, replace or delete a resource. */
const HARMLESS_OPTIONS =
  "additionalSecretOutputs customTimeouts deleteBeforeReplace deletedWith dependsOn hideDiffs pluginDownloadURL protect";
const KNOWN_OPTIONS = `${FOLLOWED_OPTIONS} ${HARMLESS_OPTIONS}`.split(" ");

/** Such as `replacementTrigger`, and `replaceWith`, which acts when another resource changes. */
function otherOptionsOf(options: unknown, project: Fields): Declaration["otherOptions"] {
  const others = Object.entries(isFields(options) ? options : {}).filter(([name]) => !KNOWN_OPTIONS.includes(name));
  return Object.fromEntries(others.map(([name, value]) => [name, deepFingerprintOf(value, project)]));
}

/** A fingerprint of the options whose change may have Pulumi replace a resource. Undefined if it has none. */
export function replacingOptionsOf(options: unknown, project: Fields): string | undefined {
  const followed = [dig(options, "provider"), dig(options, "ignoreChanges")];
  const others = otherOptionsOf(options, project);
  const hasNone = followed.every((option) => option === undefined) && Object.keys(others).length === 0;
  return hasNone ? undefined : fingerprintOf(followed, project) + canonical(others);
}

export function declarationOf(project: Fields, key: string): Declaration {
  const resources = project.resources as Fields;
  const options = dig(resources, key, "options");
  const name = pulumiName(resources, key);
  const parents = parentTypes(resources, dig(options, "parent"));
  return {
    id: canonical([parents, name]),
    aliases: listAt(options, "aliases").map((alias) => idOfAlias(alias, name, parents, resources)),
    ignoreChanges: listAt(options, "ignoreChanges").map(String),
    replaceOnChanges: listAt(options, "replaceOnChanges").map(String),
    retainOnDelete: dig(options, "retainOnDelete") === true,
    project: textAt(project, "name"),
    otherOptions: otherOptionsOf(options, project),
  };
}
