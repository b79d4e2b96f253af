/** A LocalQueue: where the jobs of one namespace are submitted. It has no webhook. */
import { warningRule } from "../../core/findings";
import { peek } from "../../core/held";
import { subdomain } from "../../units/names";
import { byVersion, fields, type TypeOf } from "../fields";
import type { Kind } from "../kind";
import { ENVELOPE, checkLabelName } from "../metadata";
import { KUEUE_KIND, checkWeight, fairSharing, stopPolicy } from "./common";

export const DEFAULT_QUEUE = warningRule(
  "default-local-queue",
  'A LocalQueue called "default" captures jobs that name no queue. That holds for its whole namespace. Name it otherwise, or ignore this rule.',
);
export const NO_TARGET = warningRule(
  "local-queue-without-target",
  "The LocalQueue names no ClusterQueue, so it admits no job. Add `clusterQueue`.",
);

const schema = byVersion(() =>
  fields({ ...ENVELOPE, spec: fields({ clusterQueue: subdomain, stopPolicy, fairSharing }) }),
);

export type LocalQueueManifest = TypeOf<typeof schema>;

export const LOCAL_QUEUE: Kind<LocalQueueManifest> = {
  ...KUEUE_KIND,
  name: "LocalQueue",
  namespaced: true,
  schema,
  check({ metadata, spec = {} }, { report }) {
    checkLabelName(metadata, "Jobs name their queue in a label, so none could use this one.", report);
    // kubernetes-sigs/kueue: pkg/controller/jobframework/defaults.go
    if (peek(metadata.name) === "default") report.add(DEFAULT_QUEUE, ["metadata", "name"]);
    if (spec.clusterQueue === undefined) report.add(NO_TARGET, ["spec", "clusterQueue"]);
    checkWeight(spec.fairSharing?.weight, false, report);
  },
  immutable: ["spec.clusterQueue"],
  replaceable: true,
};
