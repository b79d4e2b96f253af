/** The nodes of one NodePool over time: they start for pods, and go once they are empty. */
import { byPrice, minus, type Amounts, type Machine } from "../../clouds/machine";
import { Timeline, nextOpening } from "../../kinds/node-pool/allowance";
import { reservedPriceIn } from "../../model/cost";
import type { NodePool } from "../../model/node-pool";
import { countedReservations } from "../../model/reservations";
import type { Snapshot } from "../../model/snapshot";
import type { Candidate } from "../../scheduler/karpenter/candidates";
import { largestCharge, nextNode } from "../../scheduler/karpenter/packing";
import { HOUR, seconds } from "../../units/duration";
import { ONE } from "../../units/quantity";
import type { Span } from "../ledger";
import type { Agenda, Appointment } from "./agenda";

export interface SimulatedNode {
  group: NodeGroup;
  machine: Machine;
  free: Amounts;
  pods: number;
  /** The sum of its pods' shares of it. */
  load: number;
  launchedAt: number;
  readyAt: number;
  /** When its last pod left, or its first came. */
  since: number;
  /** Whether it is one of the reservation's, which are paid for whether or not they run. */
  isReserved: boolean;
}

/** What a NodePool's nodes came to. The cost is null if some type or the reservation has no price. */
export interface Bill {
  nodePool: string;
  mostNodes: number;
  nodeHours: number;
  /** Those in which a node had no pod. */
  emptyHours: number;
  cost: number | null;
  unpricedTypes: string[];
}

/** Karpenter looks for empty nodes every 10 seconds, and waits 15 more (kubernetes-sigs/karpenter: pkg/controllers/disruption). */
const ROUND_SECONDS = 25;

export function lacksReservedPrice(pool: NodePool, snapshot: Snapshot): boolean {
  return snapshot.index(countedReservations).has(pool) && !reservedPriceIn(pool);
}

export class NodeGroup {
  readonly nodes = new Set<SimulatedNode>();
  lastRemoval = -Infinity;
  /** The first has been empty for longest. */
  private readonly empty = new Set<SimulatedNode>();
  private readonly unpricedTypes = new Set<string>();
  private limitsLeft: Amounts;
  private reservedLeft: number;
  private nextRound?: Appointment;
  private readonly totals = { mostNodes: 0, nodeSeconds: 0, busySeconds: 0, dollarSeconds: 0 };

  /** `onRemoval` hears that the limits have room again. */
  constructor(
    private readonly pool: NodePool,
    private readonly snapshot: Snapshot,
    private readonly agenda: Agenda,
    private readonly onRemoval: () => void,
  ) {
    this.limitsLeft = pool.limits;
    this.reservedLeft = reservedPriceIn(pool)?.nodes ?? 0;

    const cheapest = pool.isStatic ? pool.fleetForJobs?.machines.toSorted(byPrice)[0] : undefined;
    for (let i = 0n; cheapest && i < pool.limits.nodes; i += ONE) this.add(cheapest, agenda.now);
  }

  /** A node for as many as it takes of `left` pods. Undefined if the limits allow none. */
  launch(candidate: Candidate, left: number, readyAt: number): SimulatedNode | undefined {
    const next = this.pool.isStatic ? undefined : nextNode(candidate, this.limitsLeft, candidate.pods, left);
    return next && this.add(next.machine, readyAt);
  }

  /** For a node that gets its first pod. */
  markBusy(node: SimulatedNode): void {
    this.empty.delete(node);
    node.since = this.agenda.now;
  }

  /** For a node that loses its last. */
  markEmpty(node: SimulatedNode): void {
    this.totals.busySeconds += this.agenda.now - node.since;
    node.since = this.agenda.now;
    this.empty.add(node);
    this.planRound(this.agenda.now);
  }

  /** In dollars an hour, of the reservation and of the other nodes that run now. */
  get standingPrice(): number {
    const others = [...this.nodes].filter(({ isReserved }) => !isReserved);
    return others.reduce((total, { machine }) => total + (machine.hourlyPrice ?? NaN), this.reservationPrice);
  }

  /** For the end of a replay. The nodes that never go are counted until the end of the span, as is the reservation. */
  bill(span: Span): Bill {
    for (const node of this.nodes) {
      if (node.pods > 0) this.totals.busySeconds += span.to - node.since;
      this.count(node, span.to);
    }
    const { mostNodes, nodeSeconds, busySeconds, dollarSeconds } = this.totals;
    const cost = (dollarSeconds + this.reservationPrice * (span.to - span.from)) / HOUR;
    const isKnown = !Number.isNaN(cost) && (this.pool.fleetForJobs?.machines.length ?? 0) > 0;
    return {
      nodePool: this.pool.name,
      mostNodes,
      nodeHours: nodeSeconds / HOUR,
      emptyHours: (nodeSeconds - busySeconds) / HOUR,
      cost: isKnown ? cost : null,
      unpricedTypes: [...this.unpricedTypes],
    };
  }

  private get reservationPrice(): number {
    if (lacksReservedPrice(this.pool, this.snapshot)) return NaN;
    const { nodes = 0, hourlyPrice = 0 } = reservedPriceIn(this.pool) ?? {};
    return nodes * hourlyPrice;
  }

  private add(machine: Machine, readyAt: number): SimulatedNode {
    const { now } = this.agenda;
    const isReserved = this.reservedLeft > 0;
    const node = {
      group: this,
      machine,
      free: machine.allocatable,
      pods: 0,
      load: 0,
      launchedAt: now,
      readyAt,
      since: now,
      isReserved,
    };
    this.nodes.add(node);
    this.charge(node, 1);
    this.totals.mostNodes = Math.max(this.totals.mostNodes, this.nodes.size);
    return node;
  }

  private remove(node: SimulatedNode): void {
    this.nodes.delete(node);
    this.empty.delete(node);
    this.charge(node, -1);
    this.count(node, this.agenda.now);
    this.lastRemoval = this.agenda.now;
  }

  private charge({ machine, isReserved }: SimulatedNode, times: 1 | -1): void {
    this.limitsLeft = minus(this.limitsLeft, largestCharge([machine], this.limitsLeft), times);
    if (isReserved) this.reservedLeft -= times;
  }

  private count({ machine, launchedAt, isReserved }: SimulatedNode, end: number): void {
    const lifetime = Math.max(0, end - launchedAt);
    this.totals.nodeSeconds += lifetime;
    if (isReserved) return;

    this.totals.dollarSeconds += lifetime * (machine.hourlyPrice ?? NaN);
    if (machine.hourlyPrice === undefined) this.unpricedTypes.add(machine.name);
  }

  /** When Karpenter begins the round in which the node may go. */
  private dueTimeOf({ since, readyAt }: SimulatedNode): number {
    return Math.max(since, readyAt) + seconds(this.pool.consolidateAfter);
  }

  private planRound(earliest: number): void {
    const [first] = this.empty;
    if (!first || this.nextRound || this.pool.whyEmptyNodesStay) return;

    const start = Math.max(earliest, this.dueTimeOf(first));
    this.nextRound = this.agenda.add(start + ROUND_SECONDS, "", () => this.finishRound(start));
  }

  /** Removes as many of the nodes that were due at its start as the budgets allow. */
  private finishRound(start: number): void {
    const { budgets } = this.pool;
    const minute = Math.floor(start / 60);
    const { count, percent } = new Timeline(budgets, "Empty", minute, 1).at(0);
    const allowed = Math.min(count, Math.ceil((this.nodes.size * percent) / 100));
    this.nextRound = undefined;

    if (allowed === 0) {
      const opening = nextOpening(budgets, "Empty", minute);
      if (opening) this.planRound(Math.max(this.agenda.now, (minute + opening.wait) * 60));
      return;
    }
    const due = [...this.empty].filter((node) => this.dueTimeOf(node) <= start);
    for (const node of due.slice(0, allowed)) this.remove(node);
    this.planRound(this.agenda.now);
    if (due.length > 0) this.onRemoval();
  }
}
