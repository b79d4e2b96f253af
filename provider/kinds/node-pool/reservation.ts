/**
 * What a NodePool's own annotations say of its reservation. No controller reads them, and no node gets them.
 * They carry a flavor's `reservation` into a stack's state, a preview and a folder of manifests.
 */
import { derive, lookUp, type Val } from "../../core/held";
import { parseTime } from "../../units/date";
import type { Doc } from "../doc";
import type { NodePoolManifest } from "./schema";

export const RESERVED_NODES = "workpool/reserved-nodes";
export const RESERVED_PRICE = "workpool/reserved-hourly-price";
export const RESERVATION_ENDS = "workpool/reservation-ends";

export interface ReservedPrice {
  nodes: number;
  /** Of one node, in US dollars. */
  hourlyPrice: number;
}

function annotation({ body }: Doc<NodePoolManifest>, key: string): Val<string> | undefined {
  return lookUp(body.metadata?.annotations, key);
}

/** Undefined unless both annotations hold a number. */
export function reservedPriceOf(nodePool: Doc<NodePoolManifest>): Val<ReservedPrice | undefined> {
  const written = [RESERVED_NODES, RESERVED_PRICE].map((key) => annotation(nodePool, key));
  return derive(written, (texts) => {
    const [nodes, hourlyPrice] = texts.map((text) => Number(text || NaN));
    const isSound = Number.isSafeInteger(nodes) && nodes > 0 && Number.isFinite(hourlyPrice) && hourlyPrice >= 0;
    return isSound ? { nodes, hourlyPrice } : undefined;
  });
}

export function reservationEndOf(nodePool: Doc<NodePoolManifest>): Val<Date | undefined> {
  return derive(annotation(nodePool, RESERVATION_ENDS), (text = "") => parseTime(text));
}
