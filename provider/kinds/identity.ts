/** What tells one Kubernetes object from another, and the ways to write that down. */
import { dig, type Fields } from "../core/data";
import { peek } from "../core/held";
import type { Path } from "../core/path";

/** Where kubectl and Pulumi put an object that names no namespace. */
export const DEFAULT_NAMESPACE = "default";

export interface Identity {
  group: string;
  kind: string;
  /** Absent if there is none, and while it is unknown. */
  namespace?: string;
  /** Empty while it is unknown. */
  name: string;
}

/** The API group of an `apiVersion`. That of the core API is empty. */
export function groupOf(apiVersion: string): string {
  return apiVersion.includes("/") ? apiVersion.split("/")[0] : "";
}

/** The text at a path, unless it is empty or unknown. */
export function textAt(manifest: unknown, ...path: Path): string | undefined {
  const value = peek(dig(manifest, ...path));
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Reads the identity that a manifest of any shape states. It sees through secrets, so mask one that is to be shown. */
export function identify(manifest: Fields): Identity {
  return {
    group: groupOf(textAt(manifest, "apiVersion") ?? ""),
    kind: textAt(manifest, "kind") ?? "",
    namespace: textAt(manifest, "metadata", "namespace"),
    name: textAt(manifest, "metadata", "name") ?? "",
  };
}

/** Each cloud has its own kind of node class, and all of their names end alike. */
export function isNodeClassKind(kind: string): boolean {
  return kind.endsWith("NodeClass");
}

/** `group/Kind`: the key of a kind in a map. */
export function kindKey({ group, kind }: Pick<Identity, "group" | "kind">): string {
  return `${group}/${kind}`;
}

/** `group/Kind/namespace/name`: the key of an object in a map. It is the same under every API version. */
export function objectKey({ group, kind, namespace = "", name }: Identity): string {
  return `${group}/${kind}/${namespace}/${name}`;
}

/** `Kind/name`, or `Kind/namespace/name` if a namespace is given: how messages and inputs name an object. */
export function objectLabel({ kind, namespace, name }: Omit<Identity, "group">): string {
  return namespace === undefined ? `${kind}/${name}` : `${kind}/${namespace}/${name}`;
}

/** The namespace that an object of a namespaced kind is in. */
export function namespaceOf({ namespace }: Pick<Identity, "namespace">): string {
  return namespace ?? DEFAULT_NAMESPACE;
}

/** `namespace/name`, as Kubernetes' `NamespacedName` is written. */
export function namespacedName(object: Pick<Identity, "namespace" | "name">): string {
  return `${namespaceOf(object)}/${object.name}`;
}

/** The key within one cluster, where an object that names no namespace is the same as one in the default namespace. */
export function clusterKeyOf({ id }: { id: Identity }): string {
  return objectKey({ group: id.group, kind: id.kind, name: id.name, namespace: namespaceOf(id) });
}
