/** How much of each flavor's quota was in use, and what its reservation cost meanwhile. */
import { isAccelerator } from "../clouds/resources";
import { unique } from "../core/data";
import { ifPlain } from "../core/reading";
import { reservedPriceIn } from "../model/cost";
import type { Flavor } from "../model/flavor";
import { FlavorResource, totalNominal, type Quota } from "../model/quota";
import { HOUR } from "../units/duration";
import { unitsOf } from "./figures";
import type { Ledger } from "./ledger";

export interface FlavorFigures {
  flavor: string;
  resource: string;
  /** That of all queues and cohorts. Null if it has no bound, or is not known. */
  quota: number | null;
  hours: number;
  /** The mean over the span. */
  inUse: number;
  /** In US dollars, over the span. Null if the flavor has no reservation with a price. */
  reservationCost: number | null;
}

/** In units of the resource. Undefined if one has no bound, or is not known. */
export function totalQuota(quotas: Quota[]): number | undefined {
  return ifPlain(() => (quotas.some(({ isBoundless }) => isBoundless) ? undefined : unitsOf(totalNominal(quotas))));
}

/** The resources by which a flavor's use is told: its accelerators, or else cpu. `used` are those that jobs had of it. */
export function telling(flavor: Flavor | undefined, used: string[]): string[] {
  const offered = [...(flavor?.quotas ?? [])].filter(([, quotas]) => (totalQuota(quotas) ?? 0) > 0);
  const accelerators = unique([...offered.map(([resource]) => resource), ...used]).filter(isAccelerator);
  return accelerators.length > 0 ? accelerators : ["cpu"];
}

function hourlyReservation({ nodePools }: Flavor): number | undefined {
  const reserved = nodePools.flatMap((nodePool) => ifPlain(() => reservedPriceIn(nodePool)) ?? []);
  if (reserved.length === 0) return undefined;
  return reserved.reduce((total, { nodes, hourlyPrice }) => total + nodes * hourlyPrice, 0);
}

export function flavorFigures({ snapshot, span, entries }: Ledger): FlavorFigures[] {
  const hoursOf = new Map<FlavorResource, number>();
  for (const { charges, seconds } of entries.flatMap(({ runs }) => runs)) {
    for (const [of, amount] of charges) {
      if (amount > 0n) hoursOf.set(of, (hoursOf.get(of) ?? 0) + (unitsOf(amount) * seconds) / HOUR);
    }
  }

  const spanHours = (span.to - span.from) / HOUR;
  return snapshot.flavors.flatMap((flavor) => {
    const used = [...hoursOf.keys()].filter((of) => of.flavor === flavor.name).map(({ resource }) => resource);
    const reservation = hourlyReservation(flavor);
    return telling(flavor, used).map((resource) => {
      const quotas = flavor.quotasOf(resource);
      const hours = hoursOf.get(FlavorResource.of(snapshot, flavor.name, resource)) ?? 0;
      return {
        flavor: flavor.name,
        resource,
        quota: (quotas.length > 0 ? totalQuota(quotas) : undefined) ?? null,
        hours,
        inUse: hours > 0 && spanHours > 0 ? hours / spanHours : 0,
        reservationCost: reservation === undefined ? null : reservation * spanHours,
      };
    });
  });
}
