/**
 * An Experiment of Argo Rollouts. Its CRD takes nearly anything, and the controller then fails or hangs, so these are
 * the controller's rules (argoproj/argo-rollouts: utils/conditions/experiments.go) and those of the ReplicaSets that it makes.
 */
import { dig, type Fields } from "../core/data";
import { AS_WRITTEN, Report, errorRule, warningRule, type Finding, type Rule } from "../core/findings";
import type { Path } from "../core/path";
import { flag, integer, list, must, text } from "../core/schema";
import { CHOICE, MISSING, OUT_OF_RANGE, UNKNOWN_FIELD, WRONG_TYPE } from "../core/shape-faults";
import { quote } from "../core/words";
import { GO_DURATION } from "../units/duration";
import { EMPTY_TEXT, NAME, subdomainProblem } from "../units/names";
import { NEWER_FIELD, readBody } from "./body";
import { IN_CRD } from "./built-in";
import { anything, byVersion, fields, int32, needed, type Body, type TypeOf } from "./fields";
import type { Kind } from "./kind";
import { labelSelector } from "./label-selector";
import { checkDistinctNames, placed } from "./lists";
import { ENVELOPE, looseMetadata } from "./metadata";
import { KEEP_RUNNING, checkOwnSelector, checkReplicatedPod } from "./pod/replica-set";
import { podSpec } from "./pod/spec";

export const EXPERIMENT_POD = errorRule(
  "experiment-pod",
  "An experiment takes either `image` or a `podSpec`. Its containers need names, and must keep running. Correct it.",
);
export const NEVER_ENDS = warningRule(
  "experiment-never-ends",
  'Argo cannot read the duration, so the pods run, and keep their nodes, until the Experiment is deleted. Write it in hours, minutes and seconds, such as "24h".',
);
export const DROPPED_FIELD = warningRule(
  "experiment-dropped-field",
  "A volume has no such field. Argo drops it without a word, and the pods run without it. Correct or remove it.",
);

/** argoproj/argo-rollouts: utils/defaults/defaults.go */
const DEFAULT_DEADLINE = 600;

/** A ReplicaSet is called `<experiment>-<template>`. */
function templateNameProblem(name: string): string | undefined {
  return subdomainProblem(`a-${name}`) && subdomainProblem(name);
}

const schema = byVersion(() => {
  const template = fields({
    name: needed(text(must(NAME, templateNameProblem))),
    replicas: integer(0),
    minReadySeconds: integer(0),
    selector: needed(labelSelector),
    // `checkExperimentPod` reads the spec.
    template: needed(fields({ metadata: looseMetadata, spec: needed(anything) })),
    service: fields({ name: text() }),
  });
  const spec = fields({
    templates: needed(list(template)),
    duration: text(),
    progressDeadlineSeconds: int32,
    scaleDownDelaySeconds: int32,
    terminate: flag,
    analyses: anything,
    analysisRunMetadata: anything,
    dryRun: anything,
    measurementRetention: anything,
  });
  return fields({ ...ENVELOPE, spec: needed(spec) });
});

export type Experiment = TypeOf<typeof schema>;

/** The faults, and the fields, that have the id `experiment-pod` in an Experiment. Ids never change. */
const OWN_FAULTS = [WRONG_TYPE, MISSING, EMPTY_TEXT, CHOICE, OUT_OF_RANGE, NAME, KEEP_RUNNING].map(({ id }) => id);
const OWN_LISTS = /^((containers|initContainers)(\.\d+\.(env|ports|volumeMounts))?|volumes|tolerations)(\.\d+)?$/;
const OWN_FIELDS = /^((containers|initContainers)\.\d+\.(name|image)|restartPolicy|nodeSelector)$/;

/** A finding on a pod, as it stands when the pod is an Experiment's. */
function restated({ rule: id, severity, path, message }: Finding): [Rule, Path, string] {
  if (OWN_FAULTS.includes(id) && OWN_FIELDS.test(path.join("."))) return [EXPERIMENT_POD, path, message];
  if (OWN_FAULTS.includes(id) && OWN_LISTS.test(path.join("."))) {
    const item = path.at(-1);
    return typeof item === "number"
      ? [EXPERIMENT_POD, path.slice(0, -1), `Item ${item} is wrong. ${message}`]
      : [EXPERIMENT_POD, path, message];
  }
  // The CRD leaves volumes free-form (manifests/crds/experiment-crd.yaml).
  if (path[0] === "volumes" && path.length > 1) {
    if (id === UNKNOWN_FIELD.id) return [DROPPED_FIELD, path, `${message} As it stands, Argo drops it.`];
    if (id === NEWER_FIELD.id)
      return [
        DROPPED_FIELD,
        path,
        `workpool knows no field ${quote(path.at(-1))} here. Argo drops it, unless it is a newer release that has it. Remove it, or ignore this rule.`,
      ];
  }
  return [{ ...EXPERIMENT_POD, id, severity }, path, message];
}

function without(tree: unknown, [step, ...rest]: Path): unknown {
  if (step === undefined) return undefined;
  const child = without(dig(tree, step), rest);
  return Array.isArray(tree) ? tree.with(Number(step), child) : { ...(tree as Fields), [step]: child };
}

function findingsOn(spec: unknown): Finding[] {
  const report = new Report(AS_WRITTEN);
  checkReplicatedPod(readBody(podSpec(IN_CRD), spec as Fields, report), [], report);
  return report.findings;
}

/** A misspelt field is not told as missing too. It has to be where the slip is only a warning, or `experiment-pod` is due. */
function missingBehindSlips(spec: unknown, findings: Finding[]): Finding[] {
  const slips = findings.filter(({ rule }) => rule === UNKNOWN_FIELD.id).map(({ path }) => path);
  if (slips.length === 0) return [];
  return findingsOn(slips.reduce(without, spec)).filter(
    (found) => found.rule === MISSING.id && (found.path[0] === "volumes" || restated(found)[0] === EXPERIMENT_POD),
  );
}

/** `at` gives the path under which to report a field of the spec. */
export function checkExperimentPod(spec: unknown, at: (field: Path) => Path, report: Report): void {
  const findings = findingsOn(spec);
  for (const [rule, field, message] of [...findings, ...missingBehindSlips(spec, findings)].map(restated))
    report.add(rule, at(field), message);
}

function checkTemplates({ templates, progressDeadlineSeconds }: Body<Experiment["spec"]>, report: Report): void {
  const all = placed(templates, ["spec", "templates"]);
  checkDistinctNames(all, report);
  for (const { item, path } of all) {
    checkOwnSelector(item, path, report);
    checkExperimentPod(item.template.spec, (field) => [...path, "template", "spec", ...field], report);
    report.check([item.minReadySeconds, progressDeadlineSeconds], ([ready, deadline = DEFAULT_DEADLINE]) => {
      if (ready === undefined || ready <= deadline) return;
      report.add(
        OUT_OF_RANGE,
        [...path, "minReadySeconds"],
        `${ready} is above progressDeadlineSeconds, which is ${deadline}. Lower it, or raise the deadline.`,
      );
    });
  }
}

export const EXPERIMENT: Kind<Experiment> = {
  group: "argoproj.io",
  name: "Experiment",
  namespaced: true,
  versions: [],
  onlyInPools: true,
  schema,
  check({ spec }, { report }) {
    checkTemplates(spec, report);
    report.check(spec.duration, (duration) => {
      if (!duration || GO_DURATION.test(duration)) return;
      report.add(
        NEVER_ENDS,
        ["spec", "duration"],
        `Argo cannot read ${quote(duration)}, so the pods would run until the Experiment is deleted. Write it in hours, minutes and seconds, such as "24h".`,
      );
    });
  },
  readOnce: ["spec"],
};
