/**
 * The nodes that Karpenter starts for pods that come at once. It puts as many on a node as any type holds, and starts
 * the cheapest type that holds them (kubernetes-sigs/karpenter: pkg/controllers/provisioning/scheduling/scheduler.go).
 */
import { chargeOf, mostNodes } from "../../clouds/limits";
import { byPrice, minus, type Amounts, type Machine } from "../../clouds/machine";
import { canonical, mapValues, unique } from "../../core/data";
import { affordable } from "../../model/fleets";
import { largest } from "../../units/quantity";
import type { PodSet } from "../job";
import type { Candidate } from "./candidates";
import { tooFewValues, typesOfLaunch } from "./min-values";
import { footprintOf, roomIn } from "./room";

/** Nodes that are alike. */
export interface NewNodes {
  nodePool: string;
  machine: Machine;
  count: number;
}

interface PackedNodes extends NewNodes {
  /** What each has left. */
  free: Amounts;
  /** Only pods that select the same are known to suit its zone and its other labels. */
  selection: string;
}

function selectionOf({ nodeSelector, affinity }: PodSet): string {
  return canonical([nodeSelector, affinity]);
}

interface NextNode {
  machine: Machine;
  /** How many pods it takes. */
  load: number;
  /** What Karpenter takes off the limits until the node is launched: the most of any type that holds one pod. */
  charge: Amounts;
}

/** The most that any of the types takes of each limit. */
export function largestCharge(machines: Machine[], limits: Amounts): Amounts {
  return mapValues(limits, (_, limited) => largest(machines.map((machine) => chargeOf(machine, limited))));
}

/** The types to reckon with. The cloud chooses those of a static pool, so it is the one that holds fewest. */
function machinesToTry({ fleet, machines, machinesByTerm }: Candidate, pods: PodSet): Machine[][] {
  if (fleet.replicas === undefined) return machinesByTerm;

  const mayGetUnsuitedType = machines.length < fleet.machines.length || fleet.unknownTypes.length > 0;
  if (mayGetUnsuitedType) return [];
  const [smallest] = machines.toSorted((a, b) => roomIn(a.allocatable, pods) - roomIn(b.allocatable, pods));
  return [[smallest]];
}

/** The next node for `left` pods, of the types that the limits leave. */
export function nextNode(candidate: Candidate, limits: Amounts, pods: PodSet, left: number): NextNode | undefined {
  const { nodePool, fleet } = candidate;
  for (const machines of machinesToTry(candidate, pods)) {
    const allowed = affordable({ machines, limits });
    const loads = allowed.map(({ allocatable }) => Math.min(left, roomIn(allocatable, pods)));

    // A node takes fewer pods if too few types hold more for `minValues`.
    for (const load of unique(loads).sort((a, b) => b - a)) {
      const largeEnough = allowed.filter((_, i) => loads[i] >= load);
      if (tooFewValues(nodePool, fleet, typesOfLaunch(fleet, largeEnough))) continue;
      const cheapest = largeEnough.reduce((a, b) => (byPrice(a, b) <= 0 ? a : b));
      return { machine: cheapest, load, charge: largestCharge(allowed, limits) };
    }
  }
  return undefined;
}

/** How often the charge fits within the limits. */
function timesWithin(limits: Amounts, charge: Amounts): number {
  const charged = Object.entries(charge).filter(([, each]) => each > 0n);
  return Math.min(...charged.map(([limited, each]) => Number(limits[limited] / each)));
}

/** Puts up to `left` pods on the nodes, and returns how many. */
function fill(nodes: PackedNodes, pods: PodSet, left: number): number {
  const onEach = Math.min(roomIn(nodes.free, pods), Math.ceil(left / nodes.count));
  nodes.free = minus(nodes.free, footprintOf(pods), onEach);
  return Math.min(left, onEach * nodes.count);
}

/** The nodes of one job, over all of its pod sets. */
export class Packing {
  readonly nodes: PackedNodes[] = [];

  /** Places up to `count` pods in one NodePool, and returns how many. */
  add(candidate: Candidate, pods: PodSet, count: number): number {
    let placed = this.fillExisting(candidate, pods, count);

    // Once nodes have launched, the limits count their real sizes, which may leave room for more.
    while (placed < count) {
      const added = this.planRound(candidate, pods, count - placed);
      if (added === 0) break;
      placed += added;
    }
    return placed;
  }

  /** How many of the pods alone would fit on the NodePool's planned nodes, and on those that its limits still allow. */
  placesFor(candidate: Candidate, pods: PodSet): number {
    const machines = machinesToTry(candidate, pods).flat();
    const suited = this.nodesOf(candidate).filter(({ machine }) => machines.includes(machine));
    const planned = suited.reduce((total, { machine, count }) => total + count * roomIn(machine.allocatable, pods), 0);

    const limits = this.limitsLeft(candidate);
    const further = machines.map((machine) => mostNodes(machine, limits) * roomIn(machine.allocatable, pods));
    return planned + Math.max(0, ...further);
  }

  private nodesOf({ nodePool }: Candidate): PackedNodes[] {
    return this.nodes.filter((nodes) => nodes.nodePool === nodePool);
  }

  /** Puts up to `count` pods on the nodes of earlier pod sets, and returns how many. */
  private fillExisting(candidate: Candidate, pods: PodSet, count: number): number {
    const existing = this.nodesOf(candidate);
    if (pods.onePerNode || existing.length === 0) return 0;

    const machines = machinesToTry(candidate, pods).flat();
    const selection = selectionOf(pods);

    let placed = 0;
    for (const nodes of existing) {
      const suits = nodes.selection === selection && machines.includes(nodes.machine);
      if (suits) placed += fill(nodes, pods, count - placed);
    }
    return placed;
  }

  private limitsLeft(candidate: Candidate): Amounts {
    let { limits } = candidate.fleet;
    for (const { machine, count } of this.nodesOf(candidate)) {
      limits = minus(limits, largestCharge([machine], limits), count);
    }
    return limits;
  }

  /** Plans nodes for up to `count` pods in one go, and returns how many pods they hold. */
  private planRound(candidate: Candidate, pods: PodSet, count: number): number {
    let limits = this.limitsLeft(candidate);
    let left = count;

    while (left > 0) {
      const next = nextNode(candidate, limits, pods, left);
      if (!next) break;

      const { machine, load, charge } = next;
      const nodes: PackedNodes = {
        nodePool: candidate.nodePool,
        machine,
        count: Math.min(Math.floor(left / load), timesWithin(limits, charge)),
        free: machine.allocatable,
        selection: selectionOf(pods),
      };
      this.nodes.push(nodes);
      left -= fill(nodes, pods, load * nodes.count);
      limits = minus(limits, charge, nodes.count);
    }
    return count - left;
  }
}
