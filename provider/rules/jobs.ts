/** The rules on a job that names a queue. Any other job is passed over, as is the shape of one: `explain` checks that. */
import { Report, errorRule, warningRule } from "../core/findings";
import { formatPath, type Path } from "../core/path";
import { known } from "../core/reading";
import { bareText } from "../core/saying";
import type { Doc } from "../kinds/doc";
import { namespaceOf } from "../kinds/identity";
import { jobKindOf, metadataPathOf, readJob } from "../kinds/jobs/job-kinds";
import type { JobKind, Layout } from "../kinds/jobs/layout";
import { queueMarksIn } from "../kinds/jobs/marks";
import { isSparkApplication, warnOfSpark } from "../kinds/jobs/spark";
import type { Snapshot } from "../model/snapshot";
import { holdsIn } from "../scheduler/kueue/managed";
import { REFUSALS } from "../scheduler/words/refusals";

export const JOB_REFUSED = errorRule(
  "job-refused",
  "The cluster refuses the job. Kueue's webhook or the job's operator does, or the API server refuses the Workload that Kueue makes of it. The message says what to change.",
);
export const QUEUE_LABEL_MISPLACED = warningRule(
  "queue-label-misplaced",
  "The queue's label is in the wrong place. Kueue reads `kueue.x-k8s.io/queue-name` among the labels of the job itself, or of a CronJob's `jobTemplate`. Anywhere else, the job runs with no quota, or its pods are queued one by one. Move it there.",
);
export const KIND_NOT_MANAGED = warningRule(
  "kind-not-managed",
  "The job names a queue, but Kueue's Configuration does not list its kind, so it runs with no quota. Add the kind to `integrations.frameworks`.",
);

/** Whether the object is a job in which a label or an annotation names a queue. */
export function isQueuedJob(doc: Doc): boolean {
  return (jobKindOf(doc) !== undefined || isSparkApplication(doc)) && queueMarksIn(doc.manifest).length > 0;
}

function isAmongLabels(mark: Path, metadata: Path): boolean {
  return formatPath(mark.slice(0, -1)) === formatPath([...metadata, "labels"]);
}

function warnOfPlace(mark: Path, kind: JobKind, report: Report): void {
  const isLabel = mark.at(-2) === "labels";
  const isOfTemplate = mark[0] === "spec";
  // A Deployment's pods are queued one by one in any case.
  if (isLabel && kind.name === "Deployment") return;

  const effect =
    isLabel && isOfTemplate
      ? "Here, Kueue queues each pod or Job of the template alone, so some can run while the others wait."
      : "Kueue does not read it here, so the job does not go to this queue.";
  report.add(QUEUE_LABEL_MISPLACED, mark, `${effect} Move it to ${formatPath([...metadataPathOf(kind), "labels"])}.`);
}

/** Only what every release that may run refuses. A job with no pods at all may be a patch for one that has them. */
function checkRefusals({ refusals = [] }: Layout, { managers }: Snapshot, report: Report): void {
  for (const refusal of refusals) {
    const holds = managers.every(({ release, unread }) => holdsIn(release, refusal) && !(refusal.unless && unread));
    if (!holds || refusal.reason === "no-pod-set") continue;

    const { what, wayOut } = REFUSALS[refusal.reason](refusal);
    report.add(JOB_REFUSED, refusal.at, `${bareText(what)} ${wayOut}`);
  }
}

/** `report` is about the job. */
export function checkJob(doc: Doc, snapshot: Snapshot, report: Report): void {
  if (!isQueuedJob(doc)) return;
  const kind = jobKindOf(doc);
  if (!kind) return warnOfSpark(doc, report);

  const marks = queueMarksIn(doc.manifest);
  const label = marks.find((mark) => isAmongLabels(mark, metadataPathOf(kind)));
  if (!label) return warnOfPlace(marks[0], kind, report);

  const { frameworks } = snapshot.managers[0].settings;
  // Kueue gives the label to the pods of a Deployment, and then manages those without `pod`.
  const isOwnedPod = kind.name === "Pod" && doc.body.metadata.ownerReferences !== undefined;
  if (frameworks && !frameworks.includes(kind.framework) && !isOwnedPod) {
    const message = `Kueue's Configuration does not list ${kind.framework}, so this label does nothing. Add that to integrations.frameworks.`;
    return report.add(KIND_NOT_MANAGED, label, message);
  }

  const { job, layout } = readJob(doc, { namespace: namespaceOf(doc.id), objects: snapshot.objects }, new Report());
  report.attempt(() => kind.warn?.(job, report));
  report.attempt(() => checkRefusals(known(layout), snapshot, report));
}
