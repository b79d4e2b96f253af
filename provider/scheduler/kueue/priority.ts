/** A job's priority (kubernetes-sigs/kueue: pkg/controller/jobframework/reconciler.go, `ExtractPriority`). */
import { ifPlain, plain } from "../../core/reading";
import { HIDDEN } from "../../core/showable";
import type { Doc } from "../../kinds/doc";
import { objectLabel } from "../../kinds/identity";
import { kindOf } from "../../kinds/kinds";
import { PRIORITY_CLASS } from "../../kinds/kueue/priority-class";
import type { ObjectSet } from "../../kinds/set";
import type { Manager } from "../../model/manager";
import type { Snapshot } from "../../model/snapshot";
import type { Inquiry } from "../inquiry";
import type { Job, PodSet } from "../job";

const POD_PRIORITY_CLASS = kindOf({ apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass" });

/** The API server makes these itself. */
const BUILT_IN_CLASSES = ["system-cluster-critical", "system-node-critical"];

/** Where a release has that, the WorkloadPriorityClass of this name goes to each job that names none. */
export const DEFAULT_PRIORITY_CLASS = "default";

/** Undefined if the class is absent, or its value is unknown or secret. */
export function priorityValueOf(priorityClass: Pick<Doc, "manifest"> | undefined): number | undefined {
  const value = ifPlain(() => plain(priorityClass?.manifest.value));
  return typeof value === "number" ? value : undefined;
}

/** That of a pod which names no class. Of several global defaults, Kueue takes the lowest. */
function defaultPodPriority(objects: ObjectSet): number | undefined {
  const defaults = objects.all(POD_PRIORITY_CLASS).filter(({ manifest }) => manifest.globalDefault);
  const values = defaults.map(priorityValueOf);
  if (values.includes(undefined)) return undefined;
  return values.length === 0 ? 0 : Math.min(...(values as number[]));
}

/** Undefined if the class that decides is not given, or its value is unknown or secret. */
export function priorityOfJob(job: Job, { objects }: Snapshot, { release }: Manager): number | undefined {
  if (job.priority !== undefined) return job.priority;
  if (job.priorityClass) return priorityValueOf(objects.find(PRIORITY_CLASS, job.priorityClass));

  // Kueue gives a class only to the Workloads that it makes.
  if (job.framework === undefined || job.framework === "workload") return 0;

  const defaultClass = release.has("defaultPriorityClass") && objects.find(PRIORITY_CLASS, DEFAULT_PRIORITY_CLASS);
  if (defaultClass) return priorityValueOf(defaultClass);

  const ofPods = job.podSets.find(({ priorityClass }) => priorityClass)?.priorityClass;
  return ofPods ? priorityValueOf(objects.find(POD_PRIORITY_CLASS, ofPods)) : defaultPodPriority(objects);
}

/** While the PriorityClass of the pods is missing, Kueue makes no Workload of them, and the API server refuses them. */
export function notePodPriorityClass({ priorityClass: name }: PodSet, inquiry: Inquiry): void {
  if (!name || name === HIDDEN || BUILT_IN_CLASSES.includes(name)) return;
  if (inquiry.snapshot.objects.find(POD_PRIORITY_CLASS, name)) return;
  inquiry.note({ type: "presumed", object: objectLabel({ kind: POD_PRIORITY_CLASS.name, name }) });
}

/** That of the WorkloadPriorityClass of this name, or else of the pods' PriorityClass. */
export function valueOfPriorityClass(name: string, { objects }: Snapshot): number | undefined {
  return priorityValueOf(objects.find(PRIORITY_CLASS, name) ?? objects.find(POD_PRIORITY_CLASS, name));
}
