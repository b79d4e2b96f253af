/** Karpenter prefers reserved capacity, and then spot (aws/karpenter-provider-aws: pkg/providers/instance/instance.go). */
import { CAPACITY_TYPE } from "../clouds/clouds";
import { deviceOf } from "../clouds/devices";
import { amountOf } from "../clouds/machine";
import { isAccelerator } from "../clouds/resources";
import { Report, warningRule } from "../core/findings";
import { itemsOf, peek } from "../core/held";
import { REQUIREMENTS, listedTerms } from "../kinds/node-pool/terms";
import type { Fleet } from "../model/fleets";
import { NodePool } from "../model/node-pool";
import type { SnapshotRule } from "./rule";

export const ACCELERATOR_ON_SPOT: SnapshotRule = {
  ...warningRule(
    "accelerator-on-spot",
    "With no requirement on `karpenter.sh/capacity-type`, Karpenter buys spot nodes. AWS takes those back at two minutes' notice. Name the capacity types that you mean.",
  ),
  check(snapshot, report) {
    report.each(snapshot.nodePools, (nodePool) => checkNodePool(nodePool, report));
  },
};

/** Whether its requirements, its limits or its taints show that it is there for accelerators. */
function isForAccelerators({ doc }: NodePool, { terms, machines, limits }: Fleet): boolean {
  if (deviceOf(terms, [], machines)) return true;

  const limited = Object.keys(limits).filter((resource) => limits[resource] > 0n);
  const tainted = itemsOf(doc.body.spec.template.spec.taints).map(({ key }) => peek(key) ?? "");
  const named = [...limited, ...tainted].filter(isAccelerator);
  return named.some((resource) => machines.some(({ capacity }) => amountOf(capacity, resource) > 0n));
}

function checkNodePool(nodePool: NodePool, report: Report): void {
  const { doc, cloud, fleet, isRetired } = nodePool;
  if (!fleet || fleet.machines.length === 0 || isRetired || !cloud?.prefersSpot) return;

  const namesCapacityType = listedTerms(doc.body.spec, cloud).some(({ key }) => peek(key) === CAPACITY_TYPE);
  if (namesCapacityType || !isForAccelerators(nodePool, fleet)) return;

  const fault =
    "The nodes have accelerators and no capacity type, so Karpenter buys spot nodes, which AWS takes back at two minutes' notice.";
  const wayOut = "which replaces the spot nodes that run now, or list spot too if your jobs can be restarted.";
  report.about(doc).add(ACCELERATOR_ON_SPOT, REQUIREMENTS, {
    input: `${fault} Add {key: ${CAPACITY_TYPE}, values: [on-demand]}, ${wayOut}`,
    manifest: `${fault} Add {key: ${CAPACITY_TYPE}, operator: In, values: [on-demand]}, ${wayOut}`,
  });
}
