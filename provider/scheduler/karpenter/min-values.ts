/** Whether a launch spans as many values as `minValues` asks (kubernetes-sigs/karpenter: pkg/cloudprovider/types.go, `SatisfiesMinValues`). */
import { AWS } from "../../clouds/aws/cloud";
import { byPrice, valuesAmong, type Machine } from "../../clouds/machine";
import { intersectOn } from "../../clouds/matching";
import type { Term } from "../../clouds/selection";
import { affordable, type Fleet } from "../../model/fleets";
import type { NodePool } from "../../model/node-pool";
import type { Doubt, NodeCause } from "../causes";
import { isOfUnknownCloud } from "./labels";

type TooFewValues = Extract<NodeCause, { type: "min-values" }>;

/** AWS's provider asks EC2 for no more types than this (aws/karpenter-provider-aws: pkg/providers/instance/instance.go). */
const MOST_TYPES_OF_LAUNCH = 60;

/** A static NodePool starts its nodes whatever `minValues` says of the pods' types. */
export function hasMinValues({ replicas, terms }: Fleet): boolean {
  return replicas === undefined && terms.some(({ minValues }) => minValues);
}

/** The types among which a launch chooses: those that hold the pods, or all of a static NodePool's. */
export function typesOfLaunch(fleet: Fleet, holding: Machine[]): Machine[] {
  return fleet.replicas === undefined ? holding : fleet.machines;
}

/** The first requirement whose `minValues` the types do not reach. */
export function tooFewValues(nodePool: string, fleet: Fleet, machines: Machine[]): TooFewValues | undefined {
  for (const { key, minValues: needed = 0 } of fleet.terms) {
    if (needed === 0 || !fleet.offer.describes(key)) continue;
    const found = valuesAmong(machines, key).length;
    if (found < needed) return { type: "min-values", nodePool, key, needed, found };
  }
  return undefined;
}

/**
 * The same for a label that no type fixes. Types have no value of a custom label. Of a well-known one, such as the zone,
 * the NodeClaim lists what the NodePool and the pods both allow, and the API server refuses a list that is too short.
 */
export function tooFewLabels(pool: NodePool, fleet: Fleet, podTerms: Term[]): NodeCause | undefined {
  if (!hasMinValues(fleet)) return undefined;

  const nodePool = pool.name;
  for (const { key, minValues: needed = 0 } of fleet.terms) {
    if (needed === 0 || fleet.offer.describes(key)) continue;

    const mayBeOfCloud = pool.isWellKnown(key) || isOfUnknownCloud(pool, key);
    if (!mayBeOfCloud) return { type: "min-values", nodePool, key, needed, found: 0 };

    const found = intersectOn([...pool.termsOn(key), ...podTerms], key).only?.length ?? Infinity;
    if (found < needed) return { type: "min-values-selected", nodePool, key, needed, found };
  }
  return undefined;
}

/** Which types are the cheapest differs by region and from day to day, so this is never sure. */
export function doubtOnCheapest(nodePool: string, fleet: Fleet, holding: () => Machine[]): Doubt | undefined {
  if (fleet.cloud !== AWS || !fleet.terms.some(({ minValues }) => minValues)) return undefined;

  const allowed = affordable({ machines: typesOfLaunch(fleet, holding()), limits: fleet.limits });
  if (tooFewValues(nodePool, fleet, allowed)) return undefined;

  const cheapest = allowed.toSorted(byPrice).slice(0, MOST_TYPES_OF_LAUNCH);
  const tooFew = tooFewValues(nodePool, fleet, cheapest);
  return tooFew && { ...tooFew, type: "min-values-cheapest", types: MOST_TYPES_OF_LAUNCH };
}
