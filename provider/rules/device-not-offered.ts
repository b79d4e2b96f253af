/** A limit or quota of a device that none of the NodePool's types has. */
import { amountOf } from "../clouds/machine";
import { DEVICES, acceleratorsOf } from "../clouds/resources";
import { someOf } from "../clouds/wording";
import { unique } from "../core/data";
import { Report, warningRule } from "../core/findings";
import { series } from "../core/words";
import { resourcesOnNodes } from "../model/delivery";
import { Flavor, flavorsByNodePools } from "../model/flavor";
import { hasResource, isWhollyKnown, type Fleet } from "../model/fleets";
import { NodePool } from "../model/node-pool";
import { fleetsShortOf, placeOfQuota } from "./quota-above-nodes";
import type { SnapshotRule } from "./rule";

export const DEVICE_NOT_OFFERED: SnapshotRule = {
  ...warningRule(
    "device-not-offered",
    "No allowed instance type has the device, so jobs that ask for it get no node. Allow types that have it, or remove it.",
  ),
  check(snapshot, report) {
    report.each(snapshot.nodePools, (nodePool) => checkLimits(nodePool, report));

    for (const [flavor] of snapshot.index(flavorsByNodePools).values()) {
      const devices = resourcesOnNodes(flavor).filter((resource) => DEVICES.includes(resource));
      report.each(devices, (resource) => checkQuota(flavor, resource, report));
    }
  },
};

/** The types that have the device, whatever the requirements. Those of a catalogue go by their family. */
function typesWith(resource: string, { offer, cloud }: Fleet): string[] {
  const machines = offer.machines.filter(({ capacity }) => amountOf(capacity, resource) > 0n);
  return unique(machines.map(({ name }) => cloud?.catalogue?.familyOf(name) ?? name));
}

function message(fleets: Fleet[], resource: string, otherwise: string): string {
  const machines = fleets.flatMap((fleet) => fleet.machines);
  const lack =
    machines.length > 1
      ? `None of the ${machines.length} instance types that meet the requirements has ${resource}`
      : `${machines[0].name} has no ${resource}`;
  const sentences = [`${lack}, so jobs that ask for it get no node.`];

  const accelerators = unique(machines.flatMap(acceleratorsOf));
  if (accelerators.length > 0) sentences.push(`The accelerators there are ${series(accelerators, "and")}.`);

  const having = typesWith(resource, fleets[0]);
  if (having.length > 0) sentences.push(`Allow a type that has it (${someOf(having, 6)}), or ${otherwise}.`);
  else sentences.push(`No known type has it, so ${otherwise}.`);
  return sentences.join(" ");
}

function checkLimits({ doc, fleet, isRetired }: NodePool, report: Report): void {
  if (!isWhollyKnown(fleet) || isRetired) return;
  for (const resource of DEVICES) {
    if (amountOf(fleet.limits, resource) === 0n || hasResource(fleet, resource)) continue;
    report
      .about(doc)
      .add(DEVICE_NOT_OFFERED, ["spec", "limits", resource], message([fleet], resource, "remove the limit"));
  }
}

function checkQuota(flavor: Flavor, resource: string, report: Report): void {
  const fleets = fleetsShortOf(flavor, resource);
  if (!fleets || fleets.some((fleet) => hasResource(fleet, resource))) return;
  // It is told at the limit, if there is one.
  if (flavor.nodePools.some(({ limits }) => amountOf(limits, resource) > 0n)) return;

  const { doc, path } = placeOfQuota(flavor, resource);
  report.about(doc).add(DEVICE_NOT_OFFERED, path, message(fleets, resource, "set its quota to 0"));
}
