/** A Workload: Kueue's record of a job of any kind. */
import type { Report } from "../../core/findings";
import { itemsOf } from "../../core/held";
import { known, plain } from "../../core/reading";
import { flag, integer, list, text } from "../../core/schema";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { readBody } from "../../kinds/body";
import { WITHOUT_IMAGE } from "../../kinds/built-in";
import type { Doc } from "../../kinds/doc";
import { byVersion, fields, int32, needed } from "../../kinds/fields";
import { objectWith, others } from "../../kinds/jobs/layout";
import { KUEUE } from "../../kinds/kind";
import { podTemplate } from "../../kinds/pod/spec";
import { inDoubt, neverAdmitted } from "../../scheduler/causes";
import type { PodSet } from "../../scheduler/job";
import { markOf, podSetOf } from "./pod-set";
import { checkOpenPod, type JobReading } from "./reading";
import { topologyRequest, withTopologyRequest } from "./topology-request";

/** What the newest release takes. The scheduler knows the bound of each. */
const MOST_POD_SETS = 18;

const schema = byVersion((version) => {
  const template = needed(podTemplate(version));
  const podSet = fields({ name: text(), count: integer(0), minCount: integer(1), template, topologyRequest });
  return objectWith(
    fields({
      queueName: text(),
      active: flag,
      podSets: needed(list(podSet, 1, MOST_POD_SETS)),
      maximumExecutionTimeSeconds: integer(1),
      priority: int32,
      ...others("preemptionGates priorityClassName priorityClassSource priorityClassRef"),
    }),
  );
});

export function isWorkload({ id }: Doc): boolean {
  return id.group === KUEUE && id.kind === "Workload";
}

export function readWorkload(doc: Doc, report: Report): JobReading {
  const { spec } = readBody(schema(WITHOUT_IMAGE), doc.manifest, report);
  for (const [i, { template }] of itemsOf(spec.podSets).entries())
    checkOpenPod(template.spec, ["spec", "podSets", i, "template", "spec"], report);
  if (itemsOf(spec.podSets).filter(({ minCount }) => minCount !== undefined).length > 1)
    report.add(OUT_OF_RANGE, ["spec", "podSets"], "Kueue takes minCount on one pod set at most. Remove the others.");

  return {
    outline: () => ({ podSets: known(spec.podSets).map(({ name = "main", count = 1 }) => plain({ name, count })) }),
    job(home) {
      if (plain(spec.active, doc) === false) return neverAdmitted({ type: "deactivated" });
      const written = known(spec.podSets, doc);
      const isGrouped = written.some(({ topologyRequest }) => known(topologyRequest?.podSetGroupName, doc));
      if (isGrouped) return inDoubt({ type: "unmodelled", field: "podSetGroupName" });

      const podSets = written.map(({ template: pod, topologyRequest: request, ...rest }): PodSet => {
        const { name = "main", count = 1, minCount } = plain(rest, doc);
        return withTopologyRequest({ name, count, minCount, ...podSetOf(pod, home) }, request, doc);
      });
      const [queue, priority] = plain([spec.queueName, spec.priority], doc);
      const gatedBy = markOf(doc.body.metadata.annotations, "admission-gated-by", doc) || undefined;
      return { queue, priority, gatedBy, framework: "workload", suspended: true, podSets };
    },
  };
}
