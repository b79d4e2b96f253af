/** A NodePool (kubernetes-sigs/karpenter: pkg/apis/crds/karpenter.sh_nodepools.yaml, pkg/apis/v1/nodepool_validation.go). */
import type { Cloud } from "../../clouds/clouds";
import { cloudOf } from "../../clouds/index";
import { errorRule, type Message } from "../../core/findings";
import { peek } from "../../core/held";
import type { Path } from "../../core/path";
import { choice, integer, list, map, must, noted, text, type Parsed, type Schema } from "../../core/schema";
import { quote } from "../../core/words";
import { duration, durationOrNever } from "../../units/duration";
import { labelKey, labelKeyProblem, labelValue, nonEmptyText } from "../../units/names";
import { quantity } from "../../units/quantity";
import { fields, needed, orInteger, type Body } from "../fields";
import type { Scope } from "../kind";
import { ENVELOPE, labelMap } from "../metadata";
import { taintWith } from "../taint";
import { disruption } from "./disruption";

export const TAINT_VALUE = errorRule(
  "taint-value",
  "A taint's value has the syntax of a label key, and is never empty. Correct it, or leave it out.",
);
export const NODE_CLASS_GROUP = errorRule(
  "node-class-group",
  "A node class of an unknown kind needs its API group. That is written without a version. Set `nodeClass.group`, and `version` too if the pool creates the class.",
);

function groupProblem(group: string): Message | undefined {
  if (group === "")
    return {
      input: "The group is empty. Give it, or leave it out for a known kind.",
      manifest: "The group is empty. Give it.",
    };
  return group.includes("/") ? `${quote(group)} holds a version. Write ${quote(group.split("/")[0])}.` : undefined;
}

export const classGroup: Schema<string> = text(must(NODE_CLASS_GROUP, groupProblem));
export const requirementOperator = choice("RequirementOperator", [
  "In",
  "NotIn",
  "Exists",
  "DoesNotExist",
  "Gt",
  "Lt",
  "Gte",
  "Lte",
]);
export const taintValue: Schema<string> = text(
  must(TAINT_VALUE, (value) =>
    value === "" ? "The API server refuses an empty value. Leave the field out." : labelKeyProblem(value),
  ),
);

const requirement = fields({
  key: needed(labelKey),
  operator: needed(requirementOperator),
  values: list(labelValue),
  minValues: integer(1, 50),
});

const taints = list(taintWith(taintValue));

const IN_METADATA = "It belongs under template.metadata. Move it there.";
const OF_PROVISIONER = {
  ttlSecondsAfterEmpty: "Only a Provisioner had it. Write a duration in spec.disruption.consolidateAfter instead.",
  ttlSecondsUntilExpired: "Only a Provisioner had it. Write a duration in spec.template.spec.expireAfter instead.",
  consolidation: "Only a Provisioner had it. Set spec.disruption.consolidationPolicy instead.",
  providerRef: "Only a Provisioner had it. Set spec.template.spec.nodeClassRef instead.",
};

const claim = fields(
  {
    nodeClassRef: needed(
      fields(
        { group: needed(classGroup), kind: needed(nonEmptyText), name: needed(nonEmptyText) },
        { apiVersion: "Since Karpenter 1.0 it is group, without the version." },
      ),
    ),
    requirements: needed(list(requirement)),
    taints,
    startupTaints: taints,
    expireAfter: durationOrNever,
    terminationGracePeriod: duration,
  },
  {
    kubelet: "Since Karpenter 1.0 it belongs to the node class. Move it to spec.kubelet there.",
    labels: IN_METADATA,
    annotations: IN_METADATA,
    ...OF_PROVISIONER,
  },
);

const nodeMetadata = noted(fields({ labels: labelMap, annotations: map(text()) }), { others: "refused" });

export const nodePoolSchema = fields({
  ...ENVELOPE,
  spec: needed(
    fields(
      {
        template: needed(fields({ metadata: nodeMetadata, spec: needed(claim) })),
        disruption,
        limits: map(orInteger(quantity)),
        weight: integer(1, 100),
        replicas: integer(0),
      },
      OF_PROVISIONER,
    ),
  ),
});

export type NodePoolManifest = Parsed<typeof nodePoolSchema>;
export type Requirement = Parsed<typeof requirement>;

/** The fields that describe the nodes. */
export const CLAIM: Path = ["spec", "template", "spec"];
export const NODE_METADATA: Path = ["spec", "template", "metadata"];

/** The cloud of its node class, if workpool knows that. */
export function cloudOfPool({ spec }: Body<NodePoolManifest>): Cloud | undefined {
  const { group, kind } = spec.template.spec.nodeClassRef;
  const cloud = cloudOf(peek(kind) ?? "");
  return cloud?.group === peek(group) ? cloud : undefined;
}

/** What every rule on a NodePool looks at. Messages never name the NodePool, so that a fault that several inherit is told once. */
export interface NodePoolScope extends Scope {
  spec: Body<NodePoolManifest>["spec"];
  cloud?: Cloud;
}
