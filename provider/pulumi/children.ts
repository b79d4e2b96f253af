/** Registers planned objects as Pulumi resources. */
import * as pulumi from "@pulumi/pulumi";
import { getVersion } from "@pulumi/kubernetes/utilities";
import { unique, type Fields } from "../core/data";
import { peek } from "../core/held";
import type { Match } from "../guard/matching";
import type { Manifest } from "../kinds/fields";
import { groupOf } from "../kinds/identity";
import { replacingFields } from "../kinds/kind";
import { kindOf } from "../kinds/kinds";
import type { Planned } from "../pool/planned";

export function typeToken(apiVersion: string, kind: string): string {
  const groupAndVersion = groupOf(apiVersion) ? apiVersion : `core/${apiVersion}`;
  return `kubernetes:${groupAndVersion}:${kind}`;
}

/** A resource of the Kubernetes provider, of any kind. */
export class ChildResource extends pulumi.CustomResource {
  declare readonly metadata: pulumi.Output<Fields | undefined>;
  declare readonly spec: pulumi.Output<Fields | undefined>;
  declare readonly status: pulumi.Output<Fields | undefined>;
  /** The inputs that the provider got last, after any transforms. */
  declare readonly __inputs: pulumi.Output<Fields | undefined>;

  constructor({ apiVersion, kind }: Manifest, name: string, args: Fields, options: pulumi.CustomResourceOptions) {
    // A resource has outputs only for the keys of its arguments.
    const outputs = { metadata: undefined, spec: undefined, status: undefined, __inputs: undefined };
    super(typeToken(apiVersion, kind), name, { ...outputs, ...args }, { ...options, version: getVersion() });
  }
}

/** A URN holds its parent's type and not its name, so the pool's name comes first. No key starts with a slash. */
export function childName(pool: string, key: string): string {
  return `${pool}/${key}`;
}

/** By which the Kubernetes provider finds the live object. */
export function liveId({ metadata }: Manifest): string {
  return [peek(metadata.namespace), metadata.name].filter(Boolean).join("/");
}

/** The URN of the object's earlier child, if that is not the one that it has now. */
export function knownAliases(poolUrn: string, name: string, { object, stored }: Match): string[] {
  const [stack, project, poolType] = poolUrn.split("::");
  const type = typeToken(object.manifest.apiVersion, object.manifest.kind);
  const urn = [stack, project, `${poolType}$${type}`, name].join("::");
  return stored && stored.state.urn !== urn ? [stored.state.urn] : [];
}

/** For a pool that cannot see its state: every name and type that the object has under other inputs. */
export function likelyAliases(pool: string, { object, key }: Match): pulumi.Alias[] {
  const { apiVersion, kind } = object.manifest;
  const others = kindOf(object.manifest).versions.map((version) => `${groupOf(apiVersion)}/${version}`);
  const types = unique([apiVersion, ...others]).map((version) => typeToken(version, kind));
  const names = [key, ...(object.otherKeys ?? [])].map((one) => childName(pool, one));
  const [, ...aliases] = names.flatMap((name) => types.map((type) => ({ name, type })));
  return aliases;
}

/** `ignored` are the paths that come of the pool's own `ignoreChanges`. */
export function ignoredIn(object: Planned, ignored: string[] = []): string[] {
  return [...(kindOf(object.manifest).controllerOwned ?? []), ...ignored];
}

/** The options that follow from the object. */
export function optionsOf(object: Planned): pulumi.CustomResourceOptions {
  const replaceOnChanges = replacingFields(kindOf(object.manifest));
  return {
    // Names are fixed, so a replacement cannot exist beside the object that it replaces.
    ...(replaceOnChanges.length > 0 && { replaceOnChanges, deleteBeforeReplace: true }),
    // Left unset otherwise, so that the component's own options are inherited.
    ...(object.deletionPolicy === "protect" && { protect: true }),
    ...(object.deletionPolicy === "retain" && { retainOnDelete: true }),
    ...(object.adopt && { import: liveId(object.manifest) }),
  };
}
