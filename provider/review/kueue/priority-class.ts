/** Changes to WorkloadPriorityClasses. */
import type { PriorityClass } from "../../kinds/kueue/priority-class";
import { firstWith } from "../../kinds/kueue/releases";
import type { Manager } from "../../model/manager";
import { DEFAULT_PRIORITY_CLASS } from "../../scheduler/kueue/priority";
import { same } from "../edit";
import type { Effect } from "../effect";
import type { Judge } from "../judge";
import { nameOf } from "../resource";
import { preempts } from "./preemption";

const NEW_DEFAULT_CLASS: Effect = {
  jobs: "preempted",
  reason: `From Kueue ${firstWith("defaultPriorityClass")} on, or with its gate WorkloadPriorityClassDefaulting, a class of this name goes to every new job that names none. Those jobs may then preempt running ones, or be preempted themselves.`,
  saferWay: "Name it otherwise. If the cluster runs an earlier Kueue, say so in kueueVersion or --kueue-version.",
};

/** A release that is not stated may be newer than any that is tested, and gates that cannot be read may be on. */
function mayDefaultClass({ release, isReleaseStated, unread }: Manager): boolean {
  return !isReleaseStated || unread !== undefined || release.has("defaultPriorityClass");
}

export const priorityClass: Judge<PriorityClass> = {
  affects: "jobs",
  judged: ["value"],
  harmless: ["description"],
  created(doc, { snapshots }) {
    const isDefault = nameOf(doc) === DEFAULT_PRIORITY_CLASS && snapshots.after.managers.some(mayDefaultClass);
    return isDefault ? [NEW_DEFAULT_CLASS] : [];
  },
  edited: (edit) => edit.at("value").compare(same, preempts),
  deleted: () => [{ jobs: "held", reason: "Running jobs finish. New jobs that name it are not queued." }],
};
