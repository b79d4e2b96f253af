/** Limits within which no node of the NodePool fits. */
import { chargeOf, roomFor } from "../clouds/limits";
import type { Amounts, Machine } from "../clouds/machine";
import { Report, warningRule } from "../core/findings";
import { isTiny } from "../kinds/node-pool/limits";
import { affordable, isWhollyKnown, provable, type Fleet } from "../model/fleets";
import { formatQuantity } from "../units/quantity";
import type { SnapshotRule } from "./rule";

export const LIMIT_BELOW_ONE_NODE: SnapshotRule = {
  ...warningRule(
    "limit-below-one-node",
    "No instance type fits within the limits. Karpenter starts a node only if all of it fits. Raise the limit, or allow smaller types.",
  ),
  check(snapshot, report) {
    report.each(snapshot.nodePools, ({ doc, fleet, isRetired }) => {
      if (!isRetired && isWhollyKnown(fleet)) checkFleet(provable(fleet), report.about(doc));
    });
  },
};

/** The limits that one node of the type is above. */
function exceeded(machine: Machine, limits: Amounts): string[] {
  return Object.keys(limits).filter((resource) => chargeOf(machine, resource) > limits[resource]);
}

/** The type that is least far above the limits. */
function smallestOf({ machines, limits }: Fleet): Machine {
  const excess = (machine: Machine): number => {
    const ratios = exceeded(machine, limits).map((name) => Number(chargeOf(machine, name)) / Number(limits[name] + 1n));
    return ratios.reduce((total, ratio) => total + ratio, 0);
  };
  return machines.reduce((a, b) => (excess(b) < excess(a) ? b : a));
}

function checkFleet(fleet: Fleet, report: Report): void {
  const { machines, limits, replicas } = fleet;
  if (replicas !== undefined || affordable(fleet).length > 0) return;
  // A limit that lacks its unit has a rule of its own.
  if (Object.entries(limits).some(([resource, limit]) => isTiny(resource, limit))) return;

  const smallest = smallestOf(fleet);
  const which =
    machines.length > 1 ? `The smallest type that meets the requirements, ${smallest.name},` : `One ${smallest.name}`;
  for (const resource of exceeded(smallest, limits)) {
    const needed = formatQuantity(chargeOf(smallest, resource), resource);
    const limit = formatQuantity(limits[resource], resource);
    const enough = formatQuantity(roomFor(smallest, resource), resource);
    const message = `${which} has ${needed} of ${resource}, and the limit is ${limit}. Karpenter starts only whole nodes within the limits, so none starts. Raise it to ${enough} or more, or allow smaller types.`;
    report.add(LIMIT_BELOW_ONE_NODE, ["spec", "limits", resource], message);
  }
}
