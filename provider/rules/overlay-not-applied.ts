/** A NodeOverlay that the API server takes, and that Karpenter then rejects. */
import { warningRule, type Report } from "../core/findings";
import { quote } from "../core/words";
import { overlaysIn } from "../model/node-pool";
import type { Overlay } from "../model/overlays";
import type { SnapshotRule } from "./rule";

export const OVERLAY_NOT_APPLIED: SnapshotRule = {
  ...warningRule(
    "overlay-not-applied",
    "Karpenter applies no part of this NodeOverlay. It sets what another of the same `weight` sets on one type, or a resource that AWS keeps to itself. Change the weight, or remove the resource.",
  ),
  check({ objects }, report) {
    for (const overlay of overlaysIn(objects)) checkOverlay(overlay, report.about(overlay.doc));
  },
};

function checkOverlay({ rejection }: Overlay, report: Report): void {
  const harm = "so it applies no part of this overlay";
  if (rejection?.type === "kept-resource") {
    const { resource } = rejection;
    const message = `Karpenter on AWS lets no overlay set ${resource}, ${harm}. Remove that resource.`;
    report.add(OVERLAY_NOT_APPLIED, ["spec", "capacity", resource], message);
  }
  if (rejection?.type === "conflict") {
    const { other, field } = rejection;
    const message = `The NodeOverlay ${quote(other)} has the same weight, and sets ${field} on some of the same instance types. Karpenter takes that for a conflict, ${harm}. Give the one that is to win a higher weight.`;
    report.add(OVERLAY_NOT_APPLIED, ["spec", "weight"], message);
  }
}
