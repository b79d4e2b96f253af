/** A `maxPods` that the DaemonSets alone use up. */
import { amountOf, type Machine } from "../clouds/machine";
import { warningRule, type Report } from "../core/findings";
import { plural } from "../core/words";
import { isWhollyKnown } from "../model/fleets";
import type { NodePool } from "../model/node-pool";
import { ONE, largest } from "../units/quantity";
import type { SnapshotRule } from "./rule";

export const MAX_PODS_NO_ROOM: SnapshotRule = {
  ...warningRule(
    "max-pods-no-room",
    "The pods of DaemonSets fill the kubelet's `maxPods`. They leave no room for a job's pod, so no node starts. Raise it.",
  ),
  check(snapshot, report) {
    report.each(snapshot.nodePools, (nodePool) => checkNodePool(nodePool, report));
  },
};

/** aws-node and kube-proxy, or what takes their place. */
const ON_EVERY_EKS_NODE = 2n * ONE;

function checkNodePool(nodePool: NodePool, report: Report): void {
  const { ec2Class, isRetired } = nodePool;
  if (isRetired || ec2Class?.body.spec?.kubelet?.maxPods === undefined) return;

  const { fleet, overhead } = nodePool;
  if (!isWhollyKnown(fleet) || fleet.figures !== "class") return;

  const slotsOf = ({ allocatable }: Machine): bigint => amountOf(allocatable, "pods");
  const takenOf = (machine: Machine): bigint => largest([overhead!.takenOf(machine, "pods"), ON_EVERY_EKS_NODE]);
  const [machine] = fleet.machines;
  // No slot at all is told as that.
  if (slotsOf(machine) === 0n || fleet.machines.some((one) => slotsOf(one) > takenOf(one))) return;

  const slots = Number(slotsOf(machine) / ONE);
  const taken = Number(takenOf(machine) / ONE);
  const message = `A node takes ${plural(slots, "pod")}, and DaemonSets such as aws-node and kube-proxy use ${taken}, so no job's pod fits. Raise maxPods to ${taken + 1} or more, or leave it out.`;
  report.about(ec2Class).add(MAX_PODS_NO_ROOM, ["spec", "kubelet", "maxPods"], message);
}
