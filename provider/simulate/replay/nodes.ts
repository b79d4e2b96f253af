/** Gives the pods of admitted jobs their nodes, as kube-scheduler and Karpenter would. */
import { minus, type Machine } from "../../clouds/machine";
import { remembered } from "../../core/data";
import type { NodePool } from "../../model/node-pool";
import type { Snapshot } from "../../model/snapshot";
import type { PodSet } from "../../scheduler/job";
import type { Candidate } from "../../scheduler/karpenter/candidates";
import { fitsIn, footprintOf, largestFirst } from "../../scheduler/karpenter/room";
import { shareOfNode, type HostedPods } from "../hosting";
import type { Span } from "../ledger";
import type { Agenda } from "./agenda";
import { NodeGroup, type Bill, type SimulatedNode } from "./node-group";

/** The pods of one admission. */
export interface Tenant {
  /** The pod sets that still lack nodes, with how many of their pods do. */
  pending: Map<HostedPods, number>;
  placed: { node: SimulatedNode; pods: PodSet }[];
  /** Hears when the last of its nodes is ready, as soon as each pod has one. */
  onPlaced(readyAt: number): void;
}

export class Nodes {
  private readonly groups: Map<NodePool, NodeGroup>;
  /** Those with pending pods, in the order of their admission. */
  private readonly waiting = new Set<Tenant>();
  /** The pod sets for which there was no room, until some is freed. */
  private readonly refused = new Set<HostedPods>();
  private readonly suitedTypes = new Map<Candidate, Set<Machine>>();

  constructor(
    { nodePools }: Snapshot,
    private readonly agenda: Agenda,
    private readonly startDelay: number,
  ) {
    const onRemoval = (): void => {
      this.refused.clear();
      this.placePending();
    };
    this.groups = new Map(nodePools.map((pool) => [pool, new NodeGroup(pool, agenda, onRemoval)]));
  }

  /** Its pods are pending until `placePending`. */
  add(podSets: HostedPods[], onPlaced: Tenant["onPlaced"]): Tenant {
    const ordered = largestFirst(podSets.map((hosted) => ({ ...hosted.pods, hosted })));
    const tenant = { pending: new Map(ordered.map(({ hosted, count }) => [hosted, count])), placed: [], onPlaced };
    this.waiting.add(tenant);
    return tenant;
  }

  remove(tenant: Tenant): void {
    this.waiting.delete(tenant);
    if (tenant.placed.length > 0) this.refused.clear();
    for (const { node, pods } of tenant.placed) this.change(node, pods, -1);
  }

  /** A pod that gets a node keeps it, while the others of its job wait. */
  placePending(): void {
    for (const tenant of this.waiting) {
      for (const [hosted, count] of tenant.pending) {
        const left = this.refused.has(hosted) ? count : this.place(hosted, count, tenant);
        if (left === 0) tenant.pending.delete(hosted);
        else this.refuse(hosted, left, tenant);
      }
      if (tenant.pending.size > 0) continue;

      this.waiting.delete(tenant);
      tenant.onPlaced(tenant.placed.reduce((last, { node }) => Math.max(last, node.readyAt), this.agenda.now));
    }
  }

  bills(span: Span): Bill[] {
    return [...this.groups.values()].map((group) => group.bill(span));
  }

  private refuse(hosted: HostedPods, left: number, tenant: Tenant): void {
    tenant.pending.set(hosted, left);
    this.refused.add(hosted);
  }

  /** Gives how many of the pods are left without a node. */
  private place(hosted: HostedPods, count: number, tenant: Tenant): number {
    const { pods } = hosted;
    const open = new Set(hosted.candidates.flatMap((candidate) => this.nodesWithRoom(candidate)));

    for (let left = count; left > 0; left--) {
      const node = this.bestOf(open, hosted) ?? this.launch(hosted, left);
      if (!node) return left;

      this.change(node, pods, 1);
      tenant.placed.push({ node, pods });
      if (fitsIn(node.free, pods)) open.add(node);
      else open.delete(node);
    }
    return 0;
  }

  private nodesWithRoom(candidate: Candidate): SimulatedNode[] {
    const suited = remembered(this.suitedTypes, candidate, () => new Set(candidate.machines));
    const { nodes } = this.groups.get(candidate.pool)!;
    return [...nodes].filter(({ machine, free }) => suited.has(machine) && fitsIn(free, candidate.pods));
  }

  /** A node that runs comes before one that starts. kube-scheduler takes the emptiest, and Kueue in a topology the fullest. */
  private bestOf(nodes: Set<SimulatedNode>, { isPacked }: HostedPods): SimulatedNode | undefined {
    const { now } = this.agenda;
    const compare = (a: SimulatedNode, b: SimulatedNode): number =>
      Number(a.readyAt > now) - Number(b.readyAt > now) || (isPacked ? b.load - a.load : a.load - b.load);

    let best: SimulatedNode | undefined;
    for (const node of nodes) if (!best || compare(node, best) < 0) best = node;
    return best;
  }

  private launch({ candidates }: HostedPods, left: number): SimulatedNode | undefined {
    for (const candidate of candidates) {
      const node = this.groups.get(candidate.pool)!.launch(candidate, left, this.agenda.now + this.startDelay);
      if (node) return node;
    }
    return undefined;
  }

  /** Puts one pod on the node, or takes one off. */
  private change(node: SimulatedNode, pods: PodSet, count: 1 | -1): void {
    if (node.pods === 0) node.group.markBusy(node);
    node.free = minus(node.free, footprintOf(pods), count);
    node.pods += count;
    node.load = node.pods === 0 ? 0 : node.load + count * shareOfNode(pods, node.machine);
    if (node.pods === 0) node.group.markEmpty(node);
  }
}
