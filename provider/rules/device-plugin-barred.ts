/** A NodePool of accelerators with a taint that their device plugin does not tolerate. */
import { acceleratorsOf } from "../clouds/resources";
import { warningRule, type Report } from "../core/findings";
import { quote } from "../core/words";
import { barredPlugin } from "../model/daemon-sets";
import { isWhollyKnown } from "../model/fleets";
import type { NodePool } from "../model/node-pool";
import type { SnapshotRule } from "./rule";

export const DEVICE_PLUGIN_BARRED: SnapshotRule = {
  ...warningRule(
    "device-plugin-barred",
    "The device plugin's DaemonSet does not tolerate a NodePool's taint, so those nodes never offer the device. Add the toleration to the DaemonSet.",
  ),
  check(snapshot, report) {
    report.each(snapshot.nodePools, (nodePool) => checkNodePool(nodePool, report));
  },
};

/** The accelerators that every one of its types has. A NodePool that merely allows some GPU types is not meant for them. */
function commonAccelerators({ fleet }: NodePool): string[] {
  if (!isWhollyKnown(fleet)) return [];
  const { machines } = fleet;
  return acceleratorsOf(machines[0]).filter((name) => machines.every((one) => acceleratorsOf(one).includes(name)));
}

function checkNodePool(nodePool: NodePool, report: Report): void {
  if (nodePool.isRetired || nodePool.daemonSets.length === 0) return;

  for (const resource of commonAccelerators(nodePool)) {
    const barred = barredPlugin(nodePool, resource);
    if (!barred) continue;

    const { plugin, taint } = barred;
    const message = `This device plugin does not tolerate the taint ${quote(taint.key)} of ${quote(nodePool.doc.label)}, so those nodes never offer ${resource}. Add {key: ${taint.key}, operator: Exists} to its tolerations.`;
    return report.about(plugin.doc).add(DEVICE_PLUGIN_BARRED, ["spec", "template", "spec", "tolerations"], message);
  }
}
