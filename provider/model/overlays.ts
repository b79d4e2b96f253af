/** Which NodeOverlays Karpenter applies, and to which types (kubernetes-sigs/karpenter: pkg/controllers/nodeoverlay/controller.go). */
import { AWS } from "../clouds/aws/cloud";
import { CAPACITY_TYPE, NODE_POOL } from "../clouds/clouds";
import { amountOf, amountsOf, type Amounts, type Machine } from "../clouds/machine";
import { allows, intersectOn, isContradictory } from "../clouds/matching";
import type { Resizing } from "../clouds/resized";
import { EFA } from "../clouds/resources";
import type { Term } from "../clouds/selection";
import { dig, entry, listAt, remembered } from "../core/data";
import { known, once, plain } from "../core/reading";
import type { Doc } from "../kinds/doc";
import { NODE_OVERLAY, type NodeOverlayManifest } from "../kinds/node-overlay";
import type { ObjectSet } from "../kinds/set";
import { HUGE_PAGES, atLeastZero, sum } from "../units/quantity";
import type { NodePool } from "./node-pool";

/** Karpenter on AWS rejects an overlay that sets one of these (aws/karpenter-provider-aws: pkg/apis/v1/labels.go). */
const KEPT_BY_AWS = [
  "vpc.amazonaws.com/pod-eni",
  "aws.amazon.com/neuron",
  "aws.amazon.com/neuroncore",
  "habana.ai/gaudi",
  EFA,
];

/** Why Karpenter applies no part of an overlay. */
export type Rejection =
  | { type: "not-ready" }
  | { type: "kept-resource"; resource: string }
  /** `field` is a resource, or "price". */
  | { type: "conflict"; other: string; field: string };

export class Overlay {
  readonly name: string;
  readonly weight: number;
  readonly capacity: Amounts;
  /** Its `price`, or its `priceAdjustment`, which has a sign. */
  readonly price?: string;
  rejection?: Rejection;

  private readonly requirements: Term[];
  private readonly selections = new Map<NodePool, Set<Machine>>();

  constructor(readonly doc: Doc<NodeOverlayManifest>) {
    const { requirements, weight = 0, capacity, price, priceAdjustment } = plain(doc.body.spec, doc);
    this.name = doc.id.name;
    this.weight = weight;
    this.capacity = amountsOf(capacity);
    this.price = price ?? priceAdjustment;
    this.requirements = requirements;
  }

  /** Undefined unless it comes from a cluster whose Karpenter has reported on it. */
  get isReady(): boolean | undefined {
    const ready = listAt(this.doc.manifest, "status", "conditions").find((one) => dig(one, "type") === "Ready");
    const status = dig(ready, "status");
    return status === "True" || status === "False" ? status === "True" : undefined;
  }

  /** The types of the NodePool's class that it selects, whatever the NodePool's requirements. */
  typesIn(nodePool: NodePool): Set<Machine> {
    return remembered(this.selections, nodePool, () => new Set(this.select(nodePool)));
  }

  /** Whether some offering of a type, which is a zone and a capacity type, can meet the requirements of both. */
  sharesOffering(other: Overlay): boolean {
    const terms = [...this.requirements, ...other.requirements];
    return !terms.some(({ key }) => isContradictory(intersectOn(terms, key)));
  }

  /** Types are compared by their prices on demand. */
  get pricesOnDemand(): boolean {
    return this.price !== undefined && allows(intersectOn(this.requirements, CAPACITY_TYPE), "on-demand");
  }

  /** It sees the NodePool's name and labels. A term on a zone or a capacity type selects the type in all of them. */
  private select(nodePool: NodePool): Machine[] {
    const offer = nodePool.choiceBeforeOverlays?.offer;
    if (!offer) return [];

    const { doc, name } = nodePool;
    const labels = known(doc.body.spec.template.metadata?.labels, doc);
    const terms = this.requirements.map((term) => ({ ...term, key: nodePool.normalized(term.key) }));
    const isMet = (key: string): boolean => {
      const value = key === NODE_POOL ? name : known(entry(labels, key), doc);
      const isLeftToType = value === undefined && (offer.describes(key) || nodePool.isWellKnown(key));
      return isLeftToType || allows(intersectOn(terms, key), value);
    };
    return terms.every(({ key }) => isMet(key)) ? offer.matching(terms) : [];
  }
}

/** What both overlays set on one type with one weight, if anything. */
function conflictOf(one: Overlay, other: Overlay, nodePools: NodePool[]): string | undefined {
  if (one.weight !== other.weight) return undefined;

  const resource = Object.keys(one.capacity).find((name) => Object.hasOwn(other.capacity, name));
  const bothPrice = one.price !== undefined && other.price !== undefined && one.sharesOffering(other);
  if (!resource && !bothPrice) return undefined;

  const shareType = (pool: NodePool): boolean => [...one.typesIn(pool)].some((type) => other.typesIn(pool).has(type));
  return nodePools.some(shareType) ? (resource ?? "price") : undefined;
}

function rejectionOf(overlay: Overlay, applied: Overlay[], nodePools: NodePool[]): Rejection | undefined {
  const resource = KEPT_BY_AWS.find((name) => Object.hasOwn(overlay.capacity, name));
  if (resource && nodePools.some(({ cloud }) => cloud === AWS)) return { type: "kept-resource", resource };

  for (const other of applied) {
    const field = conflictOf(overlay, other, nodePools);
    if (field) return { type: "conflict", other: other.name, field };
  }
  return overlay.isReady === false ? { type: "not-ready" } : undefined;
}

/** Reads all overlays, once, in Karpenter's order: by weight, and then the name that sorts last. */
export function overlayReader(objects: ObjectSet, nodePools: NodePool[]): () => Overlay[] {
  return once(() => {
    const overlays = objects.all(NODE_OVERLAY).map((doc) => new Overlay(doc));
    overlays.sort((a, b) => b.weight - a.weight || (a.name > b.name ? -1 : 1));

    const applied: Overlay[] = [];
    for (const overlay of overlays) {
      overlay.rejection = rejectionOf(overlay, applied, nodePools);
      if (!overlay.rejection) applied.push(overlay);
    }
    return overlays;
  });
}

/** kubernetes-sigs/karpenter: pkg/cloudprovider/types.go, `AdjustedPrice`. */
function adjusted(listed: number | undefined, change: string): number | undefined {
  const figure = parseFloat(change);
  if (!/^[+-]/.test(change)) return figure;
  if (listed === undefined) return undefined;
  return Math.max(0, change.endsWith("%") ? listed * (1 + figure / 100) : listed + figure);
}

/** What the overlays make of the NodePool's types. Of two that set one figure, the first wins. */
export function overlaidBy(overlays: Overlay[], nodePool: NodePool): Resizing {
  const overlaysOn = (machine: Machine): Overlay[] => overlays.filter((one) => one.typesIn(nodePool).has(machine));
  const setOn = (machine: Machine): Amounts =>
    overlaysOn(machine).reduce((set, { capacity }) => ({ ...capacity, ...set }), {});

  return {
    capacity: (machine) => ({ ...machine.capacity, ...setOn(machine) }),
    allocatable(machine) {
      const set = setOn(machine);
      // Huge pages are taken out of the memory.
      const pageSizes = Object.keys(set).filter((resource) => resource.startsWith(HUGE_PAGES));
      const inPages = sum(pageSizes.map((resource) => set[resource]));
      return { ...machine.allocatable, ...set, memory: atLeastZero(amountOf(machine.allocatable, "memory") - inPages) };
    },
    overlaidPrice(machine) {
      const change = overlaysOn(machine).find(({ pricesOnDemand }) => pricesOnDemand)?.price;
      return change === undefined ? undefined : adjusted(machine.hourlyPrice, change);
    },
  };
}
