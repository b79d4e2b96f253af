/** Rules on limits and static pools. */
import { AUTO_MODE } from "../../clouds/aws/cloud";
import { DEVICES, STANDARD_RESOURCES } from "../../clouds/resources";
import { errorRule, warningRule } from "../../core/findings";
import { entriesOf, isSet } from "../../core/held";
import type { Path } from "../../core/path";
import { closeTo, offer, quote } from "../../core/words";
import { HUGE_PAGES, MEBI, ONE, amount, isBytes } from "../../units/quantity";
import type { NodePoolScope } from "./schema";

export const RESOURCE = warningRule(
  "unknown-resource",
  "No node has this resource, so the limit limits nothing. Use the resource's real name, such as `nvidia.com/gpu`.",
);
export const TINY = warningRule(
  "limit-too-small",
  "The limit is below what any node has, so no node starts. Check its sign and its unit.",
);
export const NODE_LIMIT = warningRule(
  "node-limit-ignored",
  "Before Karpenter 1.11, `limits.nodes` is not heeded when nodes are planned. Limit cpu or devices too, or upgrade.",
);
export const STATIC_FIELD = errorRule(
  "static-pool",
  "A pool with `replicas` takes no `weight`, and no limit but `nodes`. Remove them, or remove `replicas`.",
);
export const STATIC_GATE = warningRule(
  "static-pool-gate",
  "`replicas` needs Karpenter's StaticCapacity feature gate. That is off by default, and without it no nodes are made. Turn it on, then ignore this rule.",
);
export const STATIC_ROOM = warningRule(
  "static-pool-no-room",
  "A static pool starts a new node before it removes a drifted one. Raise `limits.nodes` above `replicas`.",
);

const KNOWN = [...STANDARD_RESOURCES, "nodes", ...DEVICES];
const REPLICAS = ["spec", "replicas"];

function gpuMeant(resource: string): string | undefined {
  if (!/gpu/i.test(resource)) return undefined;
  return /amd/i.test(resource) ? "amd.com/gpu" : "nvidia.com/gpu";
}

/** A name with a domain may be any device's, unless it is a slip away from a known one. */
function checkResourceName({ report }: NodePoolScope, resource: string, path: Path): void {
  if (KNOWN.includes(resource) || resource.startsWith(HUGE_PAGES)) return;
  const hasDomain = resource.includes("/");
  const meant = closeTo(resource, hasDomain ? DEVICES : KNOWN);
  if (hasDomain && !meant) return;

  const wayOut = offer(meant ?? gpuMeant(resource)) || " Use the name that kubectl describe node lists under Capacity.";
  report.add(RESOURCE, path, `No node has the resource ${quote(resource)}, so this limits nothing.${wayOut}`);
}

function leastOf(resource: string): bigint {
  if (resource === "memory") return 256n * MEBI;
  return isBytes(resource) ? MEBI : ONE;
}

/** Whether no cloud has a node within the limit. A device limit of 0 only keeps out the nodes that have the device. */
export function isTiny(resource: string, limit: bigint): boolean {
  return limit < leastOf(resource) && (limit !== 0n || ["cpu", "memory", "nodes"].includes(resource));
}

function checkSize({ retired, report }: NodePoolScope, resource: string, text: string, path: Path): void {
  const value = amount(text);
  const least = leastOf(resource);
  if (!isTiny(resource, value) || (retired && value === 0n)) return;
  const fault = `${quote(text)} is below what any node has, so no node starts.`;
  if (value <= 0n) return report.add(TINY, path, `${fault} Raise it, or ignore this rule to pause the pool.`);
  const advice = isBytes(resource)
    ? `Give ${least / MEBI}Mi or more, with a unit such as "Gi": a bare number counts bytes, and "m" thousandths of one.`
    : "Give 1 or more.";
  report.add(TINY, path, `${fault} ${advice}`);
}

/** A NodePool with `replicas` keeps that many nodes (kubernetes-sigs/karpenter: pkg/controllers/disruption/staticdrift.go). */
function checkStatic({ spec, cloud, release, report }: NodePoolScope): void {
  const limits = new Map(entriesOf(spec.limits));
  for (const resource of limits.keys()) {
    if (resource === "nodes") continue;
    report.add(STATIC_FIELD, ["spec", "limits", resource], {
      input: `A pool with replicas takes no limit but nodes. Move ${resource} to quota, or remove replicas.`,
      manifest: `A NodePool with replicas takes no limit but nodes. Remove the limit on ${resource}, or remove replicas.`,
    });
  }

  release.require(8, "replicas", REPLICAS, "Remove it");
  // AWS runs Auto Mode's Karpenter, with the gate on (the EKS user guide, "Static Capacity Node Pools in EKS Auto Mode").
  if (release.has(8) && cloud !== AUTO_MODE) report.add(STATIC_GATE, REPLICAS);
  if (isSet(spec.weight))
    report.add(STATIC_FIELD, ["spec", "weight"], "A pool with replicas takes no weight. Remove one of the two.");

  report.check([spec.replicas, limits.get("nodes")], ([replicas = 0, nodes]) => {
    if (nodes === undefined || replicas === 0 || amount(nodes) > BigInt(replicas) * ONE) return;
    const message = `With ${replicas} replicas and a limit of ${nodes} nodes, there is no room to replace a drifted node. Raise the limit to ${replicas + 1}.`;
    report.add(STATIC_ROOM, ["spec", "limits", "nodes"], message);
  });
}

export function checkLimits(scope: NodePoolScope): void {
  const { spec, release, report } = scope;
  for (const [resource, limit] of entriesOf(spec.limits)) {
    const path = ["spec", "limits", resource];
    checkResourceName(scope, resource, path);
    report.check(limit, (text) => checkSize(scope, resource, text, path));
    if (resource === "nodes" && spec.replicas === undefined && release.lacks(11)) report.add(NODE_LIMIT, path);
  }
  if (isSet(spec.replicas)) checkStatic(scope);
}
