import {
  HARMLESS,
  choice,
  defaulted,
  flag,
  freeForm,
  held,
  integer,
  list,
  object,
  optional,
  required,
  text,
  type Parsed,
} from "../../core/schema";
import { duration } from "../../units/duration";
import { dnsLabel, nonEmptyText } from "../../units/names";

const RERUNS = "Changing it runs the experiment again, which may buy nodes.\n\nBatch jobs are left alone.";

const experiment = object(
  {
    name: required(
      dnsLabel,
      "Its name.\n\nThe Experiments are called `<pool>-<name>-<flavor>`, or `<pool>-<name>` side by side.",
      RERUNS,
    ),
    flavors: optional(list(text(), 1, 64), "The flavors to try. Default: all with a NodePool, unless retired.", RERUNS),
    image: optional(held(nonEmptyText), "An image that keeps running. Give this or `podSpec`. Default: none.", RERUNS),
    podSpec: optional(
      held(freeForm),
      "A whole pod spec, whose containers keep running.\n\nThe flavor's selector and tolerations are added, and the result is checked at preview. Default: one container of `image`.",
      RERUNS,
    ),
    replicas: defaulted(held(integer(1)), 1, "How many pods to run on each flavor.", RERUNS),
    duration: defaulted(held(duration), "5m", "How long the pods run once all are up.", RERUNS),
    progressDeadline: defaulted(
      held(duration),
      "15m",
      "How long to wait for a node and the image.\n\nThe experiment then fails.",
      RERUNS,
    ),
    sideBySide: defaulted(
      flag,
      false,
      "Runs all flavors in one Experiment.\n\nThey share one clock. One flavor that fails then stops the rest.",
      RERUNS,
    ),
    wait: defaulted(
      choice("ExperimentWait", ["none", "running", "finished"]),
      "none",
      "What `pulumi up` waits for.\n\nA failed experiment ends the wait too.",
      HARMLESS,
    ),
  },
  { title: "ExperimentConfig", description: "A trial of one pod on some flavors, run by Argo Rollouts." },
);

export const experimentInputs = {
  experiments: optional(
    list(experiment, 0, 100),
    "Trials of whether a flavor can start a pod. Default: none.",
    "Changing it runs the new and changed ones.\n\nBatch jobs are left alone.",
  ),
};

export type ExperimentInputs = Parsed<typeof experiment>;
