import type { Fields } from "../../core/data";
import { integer, list, object, optional, required, text, type Parsed } from "../../core/schema";

const templateStatus = object(
  {
    name: required(text(), "The flavor."),
    replicas: required(integer(0), "Its pods. The counts go back to 0 after the end."),
    updatedReplicas: required(integer(0), "The same as `replicas`."),
    readyReplicas: required(integer(0), "Pods that are ready."),
    availableReplicas: required(integer(0), "Pods that are available."),
    collisionCount: optional(integer(0), "Set after a clash of ReplicaSet names."),
    status: optional(
      text(),
      "`Progressing`, `Running`, `Successful`, `Failed`, `Error`, or `Inconclusive` where the experiment ended before all of its pods were up.",
    ),
    message: optional(text(), "Why it did not succeed."),
    lastTransitionTime: optional(text(), "When a count last changed."),
    serviceName: optional(text(), "Set while the template has a Service."),
    podTemplateHash: optional(text(), "Set while the template has a Service."),
  },
  { title: "TemplateStatus", description: "How one flavor fares in an experiment." },
);

const experiment = object(
  {
    name: required(text(), "The Experiment's name."),
    namespace: required(text(), "Its namespace."),
    flavors: required(list(text()), "The flavors that it tries."),
    phase: optional(
      text(),
      "`Pending`, `Running`, `Successful`, `Failed`, `Error` or `Inconclusive`.\n\nAbsent until Argo Rollouts has seen it.",
    ),
    availableAt: optional(text(), "When the pods of all flavors were up."),
    templateStatuses: required(list(templateStatus), "One for each flavor.\n\nEmpty until Argo Rollouts has seen it."),
  },
  { title: "Experiment", description: "An Experiment's status at the last update or refresh." },
);

export const experimentOutputs = {
  experiments: required(list(experiment), "One entry for each Experiment object."),
};

type Status = Pick<Parsed<typeof experiment>, "phase" | "availableAt" | "templateStatuses">;

const UNPROVEN = "The experiment ended before all of its pods were up, so nothing shows that these ran.";

/** Once one template fails, Argo marks the others Successful, whether or not they ran. Only `availableAt` proves a run. */
export function readExperimentStatus(live: Fields = {}): Status {
  const { phase, availableAt, templateStatuses } = live as Partial<Status>;
  const unproven = (verdict: string | undefined): boolean => verdict === "Successful" && !availableAt;
  return {
    phase: unproven(phase) ? "Inconclusive" : phase,
    availableAt,
    templateStatuses: (templateStatuses ?? []).map((template) =>
      unproven(template.status) ? { ...template, status: "Inconclusive", message: UNPROVEN } : template,
    ),
  };
}
