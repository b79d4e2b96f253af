/** A Deployment (kubernetes/kubernetes: pkg/apis/apps/validation/validation.go, `ValidateDeploymentSpec`). */
import { errorRule, type Report } from "../core/findings";
import { peek } from "../core/held";
import { flag, integer, must, text } from "../core/schema";
import { OUT_OF_RANGE } from "../core/shape-faults";
import { quote } from "../core/words";
import { choiceOrEmpty, integerOrText } from "./built-in";
import { byVersion, fields, needed, type Body, type TypeOf } from "./fields";
import type { Kind } from "./kind";
import { labelSelector } from "./label-selector";
import { ENVELOPE } from "./metadata";
import { isWritten } from "./pod/alternatives";
import { checkOwnSelector, checkReplicatedPod } from "./pod/replica-set";
import { CORE, podTemplate } from "./pod/spec";

export const ROLLOUT = errorRule(
  "deployment-rollout",
  "The Deployment's rollout settings are not valid. `maxSurge` and `maxUnavailable` are numbers or percentages, are not both 0, and do not go with `Recreate`. `minReadySeconds` is below `progressDeadlineSeconds`. Correct it.",
);

/** pkg/apis/apps/v1/defaults.go */
const DEFAULT_DEADLINE = 600;

function percentProblem(value: string): string | undefined {
  if (/^\d+%$/.test(value)) return undefined;
  return `${quote(value)} is no percentage. Write one like "25%", or a number of pods without quotes.`;
}

const schema = byVersion(() => {
  const pods = integerOrText(integer(0), text(must(ROLLOUT, percentProblem)));
  const spec = fields({
    replicas: integer(0),
    selector: needed(labelSelector),
    template: needed(podTemplate(CORE)),
    strategy: fields({
      type: choiceOrEmpty("RollingUpdate", "Recreate"),
      rollingUpdate: fields({ maxSurge: pods, maxUnavailable: pods }),
    }),
    minReadySeconds: integer(0),
    progressDeadlineSeconds: integer(1),
    revisionHistoryLimit: integer(0),
    paused: flag,
  });
  return fields({ ...ENVELOPE, spec: needed(spec) });
});

export type Deployment = TypeOf<typeof schema>;

function checkRollout(spec: Body<Deployment["spec"]>, report: Report): void {
  const { type, rollingUpdate } = spec.strategy ?? {};
  const path = ["spec", "strategy", "rollingUpdate"];
  if (peek(type) === "Recreate" && isWritten(rollingUpdate))
    report.add(
      ROLLOUT,
      path,
      "Recreate replaces all pods at once, so it takes no rollingUpdate. Remove one of the two.",
    );
  if ([rollingUpdate?.maxSurge, rollingUpdate?.maxUnavailable].every((pods) => /^0+%?$/.test(`${peek(pods)}`)))
    report.add(ROLLOUT, path, "With maxSurge and maxUnavailable both 0, no pod could be replaced. Raise one.");
  report.check(rollingUpdate?.maxUnavailable, (pods) => {
    if (typeof pods === "string" && parseInt(pods) > 100)
      report.add(OUT_OF_RANGE, [...path, "maxUnavailable"], `${quote(pods)} is more than all pods. Give 100% or less.`);
  });
  report.check([spec.minReadySeconds, spec.progressDeadlineSeconds], ([ready = 0, deadline = DEFAULT_DEADLINE]) => {
    if (ready < deadline) return;
    report.add(
      ROLLOUT,
      ["spec", "minReadySeconds"],
      `${ready} is not below progressDeadlineSeconds, which is ${deadline}. Lower it, or raise the deadline.`,
    );
  });
}

export const DEPLOYMENT: Kind<Deployment> = {
  group: "apps",
  name: "Deployment",
  namespaced: true,
  versions: [],
  onlyInPools: true,
  schema,
  check({ spec }, { report }) {
    checkRollout(spec, report);
    checkOwnSelector(spec, ["spec"], report);
    checkReplicatedPod(spec.template.spec, ["spec", "template", "spec"], report);
  },
};
