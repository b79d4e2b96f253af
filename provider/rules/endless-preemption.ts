/** scheduler/cycle/loop.ts tells how it comes about. */
import { acceleratorsFirst, readable } from "../clouds/wording";
import { unique } from "../core/data";
import { warningRule } from "../core/findings";
import { loopsIn, type Loop, type LoopingJob } from "../scheduler/cycle/loop";
import type { SnapshotRule } from "./rule";

export const ENDLESS_PREEMPTION: SnapshotRule = {
  ...warningRule(
    "endless-preemption",
    "Kueue can preempt one job and admit it again for ever. That happens with `borrowWithinCohort` in a cohort that has a parent. Set its `policy` to `Never`.",
  ),
  check(snapshot, report) {
    const reported = new Set<string>();
    const cohorts = unique(snapshot.clusterQueues.flatMap(({ ancestors }) => ancestors));
    report.each(cohorts, (cohort) => {
      const [loop] = acceleratorsFirst(loopsIn(cohort), ({ of }) => of.resource);
      if (!loop || reported.has(loop.preemptor.queue.name)) return;

      const { name, doc } = loop.preemptor.queue;
      reported.add(name);
      report
        .about(doc)
        .add(ENDLESS_PREEMPTION, ["spec", "preemption", "borrowWithinCohort", "policy"], messageOn(loop));
    });
  },
};

function messageOn({ of: { flavor, resource }, preemptor, victim }: Loop): string {
  const jobText = ({ queue, amount }: LoopingJob): string =>
    `a job of ${readable(amount, resource)} ${resource} in ClusterQueue ${queue.name}`;
  return `With borrowWithinCohort, preemption may never end here. For example, on flavor ${flavor} ${jobText(preemptor)} preempts ${jobText(victim)} that has a lower priority. Kueue then admits that one again first, since it borrows from a nearer cohort, and so neither ever runs to its end. Set the policy to Never in each queue of the cohort.`;
}
