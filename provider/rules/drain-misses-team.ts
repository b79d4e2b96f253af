/** Kueue looks at the LocalQueue's policy first, and stops there (kubernetes-sigs/kueue: pkg/controller/core/workload_controller.go). */
import { warningRule } from "../core/findings";
import type { SnapshotRule } from "./rule";

export const DRAIN_MISSES_TEAM: SnapshotRule = {
  ...warningRule(
    "drain-misses-team",
    "`HoldAndDrain` misses a team whose LocalQueue is on `Hold`. That team's jobs run on while the pool or its ClusterQueue drains. Set that to `HoldAndDrain` too.",
  ),
  check(snapshot, report) {
    report.each(snapshot.localQueues, (local) => {
      if (local.stopPolicy !== "Hold" || local.clusterQueue?.stopPolicy !== "HoldAndDrain") return;
      report.about(local.doc).add(DRAIN_MISSES_TEAM, ["spec", "stopPolicy"], {
        input: "HoldAndDrain on the pool misses the jobs of a team that is on Hold. Set the team to HoldAndDrain too.",
        manifest:
          "Its ClusterQueue is on HoldAndDrain, which misses the jobs of a LocalQueue that is on Hold. Set this to HoldAndDrain too.",
      });
    });
  },
};
