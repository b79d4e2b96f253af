/** How many of a job's admitted Workloads get their nodes together. */
import { unique } from "../core/data";
import { isStop, type Stop } from "./causes";
import type { AdmittedPods, Launch } from "./karpenter/launch";

/** The pods of one Workload, and how many such Workloads there are. Pod sets of the same Workloads share a `batch`. */
export type Replicated = AdmittedPods & { batch?: { workloads: number } };

function times(pods: Replicated, workloads: number): AdmittedPods {
  return { ...pods, count: (pods.started ?? pods.count) * workloads };
}

/** The pods that start once the Workloads are admitted. */
export function allPods(podSets: Replicated[]): AdmittedPods[] {
  return podSets.map((pods) => times(pods, pods.batch?.workloads ?? 1));
}

/** For Workloads that do not all get their nodes. Undefined if it is open how many do. */
export function workloadsWithNodes(
  podSets: Replicated[],
  nodesFor: (podSets: AdmittedPods[]) => Launch | Stop | undefined,
): number | undefined {
  let placed: AdmittedPods[] = [];
  let fit = 0;

  for (const batch of unique(podSets.map((pods) => pods.batch))) {
    const own = podSets.filter((pods) => pods.batch === batch);
    const beside = (workloads: number): AdmittedPods[] => [...placed, ...own.map((pods) => times(pods, workloads))];

    // `low` Workloads of the batch fit, and `high` do not.
    let low = 0;
    let high = (batch?.workloads ?? 1) + 1;
    let bar: Stop | undefined;
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      const launched = nodesFor(beside(middle));
      if (isStop(launched)) {
        high = middle;
        bar = launched;
      } else low = middle;
    }
    if (bar?.verdict === "unknown") return undefined;

    placed = beside(low);
    fit += low;
  }
  return fit;
}
