/** Rules on the keys of requirements and node labels. */
import { AUTO_MODE } from "../../clouds/aws/cloud";
import {
  CORE_KEYS,
  HOSTNAME,
  KEY_ALIASES,
  NODE_POOL,
  WINDOWS_BUILD,
  normalizeKey,
  wellKnownKeys,
  type Cloud,
} from "../../clouds/clouds";
import { CLOUDS } from "../../clouds/index";
import { entry } from "../../core/data";
import { errorRule, warningRule, type Message } from "../../core/findings";
import type { Path } from "../../core/path";
import { closeTo, offer, quote } from "../../core/words";
import { DO_NOT_DISRUPT } from "./disruption";
import type { NodePoolScope } from "./schema";

export const RESTRICTED = errorRule(
  "restricted-key",
  "Karpenter or the cloud keeps this key, or its domain, to itself. Use a well-known key, or one in a domain of your own.",
);
export const MISSPELT_KEY = warningRule(
  "misspelt-key",
  "The key is close to a well-known one. Karpenter takes it for a custom label, which restricts nothing. Use the well-known key.",
);
export const FOREIGN = warningRule(
  "foreign-key",
  "The key restricts nothing in this cloud. It belongs to another cloud than the node class, or is unsupported there. Use that cloud's own key.",
);

/** The release whose CRD first takes the key (aws/karpenter-provider-aws: pkg/apis/crds/karpenter.sh_nodepools.yaml at each tag). */
const SINCE: Record<string, number> = {
  "karpenter.k8s.aws/instance-cpu-sustained-clock-speed-mhz": 1,
  "karpenter.k8s.aws/capacity-reservation-id": 3,
  "karpenter.k8s.aws/capacity-reservation-type": 6,
  "karpenter.k8s.aws/instance-capability-flex": 7,
  "karpenter.k8s.aws/instance-tenancy": 9,
  "karpenter.k8s.aws/capacity-reservation-interruptible": 10,
  "karpenter.k8s.aws/placement-group-id": 11,
  "karpenter.k8s.aws/placement-group-partition": 11,
};

/** The subdomains of kubernetes.io and k8s.io that were open before 1.9. */
const ALWAYS_OPEN = ["node.kubernetes.io", "node-restriction.kubernetes.io", "kops.k8s.io"];

/** The CRDs test only how the text before the first slash ends, with no regard for dots. */
function inDomain(key: string, domains: string[]): boolean {
  return domains.some((domain) => key.split("/")[0].endsWith(domain));
}

function nameOf(key: string): string {
  return key.slice(key.indexOf("/") + 1);
}

/** A key on CPUs is one letter away from a key on GPUs, and is not meant as that. */
function closeKey(key: string, known: string[]): string | undefined {
  return closeTo(key, key.includes("cpu") ? known.filter((other) => !other.includes("gpu")) : known);
}

/** The well-known key of the same name in another domain, or else one that is close. */
function suggest(key: string, cloud: Cloud | undefined): string {
  const known = wellKnownKeys(cloud);
  return offer(known.find((other) => nameOf(other) === nameOf(key)) ?? closeKey(key, known));
}

/** Why the key may not be used, if it may not (kubernetes-sigs/karpenter: pkg/apis/v1/labels.go, and each provider's CRD). */
export function restriction(key: string, cloud: Cloud | undefined): Message | undefined {
  const restricted = (wayOut: string): string => `${quote(key)} is restricted. ${wayOut}`;
  if (key === NODE_POOL) return restricted("Karpenter sets it on every node itself. Remove it.");
  if (key === DO_NOT_DISRUPT) {
    return {
      input: restricted("It is an annotation. Move it to nodeAnnotations."),
      manifest: restricted("It is an annotation. Move it to spec.template.metadata.annotations."),
    };
  }
  if (key === HOSTNAME || cloud?.refusedKeys?.includes(key)) return restricted("Use a key in a domain of your own.");
  if (!inDomain(key, ["karpenter.sh", ...(cloud?.closedDomains ?? [])])) return undefined;
  return restricted(`Its domain takes only well-known keys.${suggest(key, cloud) || " Use a domain of your own."}`);
}

function isUnderKubernetes(key: string): boolean {
  return inDomain(key, ["kubernetes.io", "k8s.io"]);
}

/** The cloud in whose own domain the key is. */
export function cloudOwning(key: string): Cloud | undefined {
  return CLOUDS.find(({ group }) => key.startsWith(`${group}/`));
}

/** Whether the key has no domain, or one that nobody would choose for a label of their own. */
function looksWellKnown(key: string): boolean {
  return (
    !key.includes("/") ||
    key.startsWith("karpenter") ||
    cloudOwning(key) !== undefined ||
    isUnderKubernetes(key) ||
    inDomain(key, ["k8s.aws"])
  );
}

/** The well-known key with the same name in another domain. A cloud's one-word names, such as "mode", are too common to tell by. */
function sameNameElsewhere(key: string, known: string[]): string | undefined {
  const name = nameOf(key);
  return known.find((other) => nameOf(other) === name && (CORE_KEYS.includes(other) || name.includes("-")));
}

/** The well-known key that a custom key was meant to be. Only a requirement can be meant to restrict something. */
function meantKey(key: string, cloud: Cloud | undefined, use: KeyUse): string | undefined {
  const known = wellKnownKeys(cloud);
  const slip = closeKey(key, [...known, ...Object.keys(KEY_ALIASES)]);
  if (slip) return normalizeKey(slip, cloud);
  return use === "requirement" && looksWellKnown(key) ? sameNameElsewhere(key, known) : undefined;
}

/** A key that Karpenter takes for a label of the user's own, and so makes up a value for. */
function checkCustomKey({ cloud, report }: NodePoolScope, key: string, path: Path, use: KeyUse): void {
  const owner = cloudOwning(key);
  if (cloud && owner && owner !== cloud) {
    const wayOut = suggest(key, cloud) || " Remove it.";
    return report.add(
      FOREIGN,
      path,
      `${quote(key)} is a key of ${owner.title}, and the node class is of ${cloud.title}, so it restricts nothing.${wayOut}`,
    );
  }
  const meant = meantKey(key, cloud, use);
  const fault = `${quote(key)} is not well known, so it restricts nothing.`;
  if (meant) report.add(MISSPELT_KEY, path, fault + offer(meant));
  else if (cloud && owner === cloud)
    report.add(
      MISSPELT_KEY,
      path,
      fault + (suggest(key, cloud) || ` Use a key that ${cloud.title} documents, or a domain of your own.`),
    );
}

export type KeyUse = "requirement" | "label";

export function checkKey(scope: NodePoolScope, key: string, path: Path, use: KeyUse): void {
  const { cloud, release, report } = scope;
  if (cloud === AUTO_MODE && key === WINDOWS_BUILD) {
    return report.add(
      FOREIGN,
      path,
      `EKS Auto Mode does not support ${quote(key)}: its nodes are all Linux. Remove it.`,
    );
  }
  if (wellKnownKeys(cloud).includes(normalizeKey(key, cloud))) {
    return release.require(entry(SINCE, key) ?? 0, quote(key), path, "Remove it");
  }
  const restricted = restriction(key, cloud);
  if (restricted) return report.add(RESTRICTED, path, restricted);
  if (isUnderKubernetes(key) && !inDomain(key, ALWAYS_OPEN)) {
    release.require(9, `A key such as ${quote(key)} under kubernetes.io or k8s.io`, path, "Use a domain of your own");
  }
  checkCustomKey(scope, key, path, use);
}
