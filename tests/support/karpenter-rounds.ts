/** Evidence that Karpenter has looked at the nodes, for a test that expects it to leave them alone. */
import { until } from "./process";

const METRIC = "karpenter_voluntary_disruption";

/** How many rounds of disruption have reached their last method, and how often Karpenter has picked nodes. */
export async function disruptions(kube) {
  const lines = (await (await fetch(kube.access.karpenterMetrics)).text()).split("\n");
  const sum = (name: string, label = "") =>
    lines
      .filter((line) => line.startsWith(`${METRIC}_${name}`) && line.includes(label))
      .reduce((total, line) => total + Number(line.split(" ").at(-1)), 0);
  return {
    rounds: sum("decision_evaluation_duration_seconds_count", 'consolidation_type="single"'),
    picks: sum("decisions_total") + sum("failed_validations_total"),
  };
}

async function untilRoundsEnd(kube, count: number) {
  const { rounds } = await disruptions(kube);
  await until(`${count} rounds of Karpenter`, async () => (await disruptions(kube)).rounds >= rounds + count);
}

/** Waits until Karpenter has been through a whole round of disruption. The first to end may have begun already. */
export function wholeRound(kube) {
  return untilRoundsEnd(kube, 2);
}

/** The same for nodes that have just got their pods, which it spares for as long as two of its pauses between rounds. */
export function wholeRoundOverNewNodes(kube) {
  return untilRoundsEnd(kube, 3);
}
