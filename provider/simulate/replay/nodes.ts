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

export interface Billing {
  bills: Bill[];
  /** When the last node went that ever does. */
  lastRemoval: number;
  /** The dollars that each hour after the span would add, for reservations and for the nodes that never go. */
  standingPrice: number;
}

export class SimulatedNodes {
  private readonly groups: Map<NodePool, NodeGroup>;
  /** Those with pending pods, in the order of their admission. */
  private readonly waiting = new Set<Tenant>();
  /** The pod sets for which there was no room, until some is freed. */
  private readonly refused = new Set<HostedPods>();
  private isBatchPlanned = false;
  private readonly suitedTypes = new Map<Candidate, Set<Machine>>();

  constructor(
    snapshot: Snapshot,
    private readonly agenda: Agenda,
    private readonly startDelay: number,
  ) {
    const onRemoval = (): void => {
      this.refused.clear();
      this.planBatch();
    };
    this.groups = new Map(snapshot.nodePools.map((pool) => [pool, new NodeGroup(pool, snapshot, agenda, onRemoval)]));
  }

  add(podSets: HostedPods[], onPlaced: Tenant["onPlaced"]): Tenant {
    const ordered = largestFirst(podSets.map((hosted) => ({ ...hosted.pods, hosted })));
    const tenant = { pending: new Map(ordered.map(({ hosted, count }) => [hosted, count])), placed: [], onPlaced };
    if (podSets.length === 0) onPlaced(this.agenda.now);
    else this.waiting.add(tenant);
    this.planBatch();
    return tenant;
  }

  remove(tenant: Tenant): void {
    this.waiting.delete(tenant);
    if (tenant.placed.length > 0) this.refused.clear();
    for (const { node, pods } of tenant.placed) this.change(node, pods, -1);
    this.planBatch();
  }

  /** For the end of a replay. */
  billing(span: Span): Billing {
    const groups = [...this.groups.values()];
    return {
      bills: groups.map((group) => group.bill(span)),
      lastRemoval: groups.reduce((last, group) => Math.max(last, group.lastRemoval), span.from),
      standingPrice: groups.reduce((total, group) => total + group.standingPrice, 0),
    };
  }

  /** Karpenter takes the pods of one moment together. */
  private planBatch(): void {
    if (this.isBatchPlanned || this.waiting.size === 0) return;
    this.isBatchPlanned = true;
    this.agenda.addLate(() => this.placePending());
  }

  /** A pod that gets a node keeps it, while the others of its job wait. */
  private placePending(): void {
    this.isBatchPlanned = false;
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

  private refuse(hosted: HostedPods, left: number, tenant: Tenant): void {
    tenant.pending.set(hosted, left);
    this.refused.add(hosted);
  }

  /** Gives how many of the pods are left without a node. */
  private place(hosted: HostedPods, count: number, tenant: Tenant): number {
    const { pods } = hosted;
    const open = new Set(hosted.candidates.flatMap((candidate) => this.nodesWithRoom(candidate)));

    for (let left = count; left > 0; left--) {
      const node = this.bestOf(open, hosted) ?? this.launch(hosted, left + this.pendingBeside(tenant, hosted));
      if (!node) return left;

      this.change(node, pods, 1);
      tenant.placed.push({ node, pods });
      if (fitsIn(node.free, pods)) open.add(node);
      else open.delete(node);
    }
    return 0;
  }

  /** How many like pods of other jobs wait too, so that a new node is chosen for all of them. */
  private pendingBeside(tenant: Tenant, hosted: HostedPods): number {
    let count = 0;
    for (const other of this.waiting) if (other !== tenant) count += other.pending.get(hosted) ?? 0;
    return count;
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
