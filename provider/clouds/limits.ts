/**
 * What a NodePool's limits buy, in whole nodes. A type is a candidate only while its capacity fits what is left of
 * every limit (kubernetes-sigs/karpenter: pkg/controllers/provisioning/scheduling/scheduler.go).
 */
import { MEBI, ONE, largest, sum } from "../units/quantity";
import { amountOf, amountsWhere, type Amounts, type Machine } from "./machine";
import { wholeNumber } from "./matching";
import { DISK, EFA } from "./resources";

/** How much of a limit one node takes. */
export function chargeOf(machine: Machine, limited: string): bigint {
  return limited === "nodes" ? ONE : amountOf(machine.capacity, limited);
}

/**
 * How much of a limit to allow for one node. Its memory is an estimate until it runs, and may then be as much as the
 * type's nominal size (aws/karpenter-provider-aws: pkg/providers/instancetype/instancetype.go, `UpdateInstanceTypeCapacityFromNode`).
 */
export function roomFor(machine: Machine, limited: string): bigint {
  const nominal =
    limited === "memory" && Object.entries(machine.labels).find(([key]) => key.endsWith("/instance-memory"));
  const nominalSize = nominal ? (wholeNumber(nominal[1]) ?? 0n) * MEBI : 0n;
  return largest([nominalSize, chargeOf(machine, limited)]);
}

/** The limits that bound the NodePool. A static one has as many nodes as `replicas` and its limit allow. */
export function boundsOf(limits: Amounts, replicas: number | undefined): Amounts {
  if (replicas === undefined) return limits;
  const nodes = BigInt(replicas) * ONE;
  return { nodes: limits.nodes !== undefined && limits.nodes < nodes ? limits.nodes : nodes };
}

/** Without those that count what a node class decides, for when the class is not given. */
export function limitsUnderAnyClass(limits: Amounts): Amounts {
  const isOpen = (name: string): boolean => name === EFA || (["pods", DISK].includes(name) && limits[name] > 0n);
  return amountsWhere(limits, (name) => !isOpen(name));
}

/** Whether the limits allow one node of that type, which is quicker to tell than how many. */
export function allowsOneNode(machine: Machine, limits: Amounts): boolean {
  for (const limited in limits) if (chargeOf(machine, limited) > limits[limited]) return false;
  return true;
}

/** How many nodes of that type alone the limits allow. Infinity if none of them counts it. */
export function mostNodes(machine: Machine, limits: Amounts): number {
  let most = Infinity;
  for (const limited in limits) {
    const charge = chargeOf(machine, limited);
    const limit = limits[limited];
    if (charge > limit) return 0;
    if (charge > 0n) most = Math.min(most, Number(limit / charge));
  }
  return most;
}

function gcd(a: bigint, b: bigint): bigint {
  return b === 0n ? a : gcd(b, a % b);
}

export interface Most {
  total: bigint;
  /** The limits that it follows from. */
  limited: string[];
}

/**
 * The most of some worth, such as a price or a resource, that whole nodes within the limits can add up to: exact for one
 * type, and an upper bound for several. Undefined if a type that has some is not limited.
 */
export function mostOf(
  machines: readonly Machine[],
  limits: Amounts,
  worthOf: (machine: Machine) => bigint,
): Most | undefined {
  const candidates = machines.filter((machine) => worthOf(machine) > 0n && allowsOneNode(machine, limits));
  if (candidates.length === 0) return { total: 0n, limited: [] };
  if (candidates.some((machine) => mostNodes(machine, limits) === Infinity)) return undefined;
  const bounds = Object.entries(limits).flatMap(([limited, limit]) => {
    const counted = candidates.filter((machine) => chargeOf(machine, limited) > 0n);
    if (counted.length === 0) return [];
    // Nodes can fill only a multiple of what all their sizes have in common.
    const usable = limit - (limit % counted.reduce((step, machine) => gcd(chargeOf(machine, limited), step), 0n));
    const totals = counted.map((machine) => (usable * worthOf(machine)) / chargeOf(machine, limited));
    return {
      total: largest(totals),
      limited: [limited],
      countsAll: counted.length === candidates.length,
    };
  });
  // Where each limit counts only some types, as with two makes of GPU, they hold together.
  const together = {
    total: sum(bounds.map(({ total }) => total)),
    limited: bounds.flatMap(({ limited }) => limited),
  };
  const { total, limited } = bounds
    .filter(({ countsAll }) => countsAll)
    .reduce<Most>((a, b) => (a.total < b.total ? a : b), together);
  return { total, limited };
}
