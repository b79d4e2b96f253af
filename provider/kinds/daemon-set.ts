/** A DaemonSet, as far as its pods take a part of each node. workpool reads it, and has no rules on it. */
import { noted } from "../core/schema";
import { byVersion, fields, needed, type TypeOf } from "./fields";
import type { Kind } from "./kind";
import { ENVELOPE } from "./metadata";
import { CORE, podTemplate } from "./pod/spec";

const schema = byVersion(() => {
  const spec = noted(fields({ template: needed(podTemplate(CORE)) }), { others: "passed" });
  return fields({ ...ENVELOPE, spec: needed(spec) });
});

export type DaemonSetManifest = TypeOf<typeof schema>;

export const DAEMON_SET: Kind<DaemonSetManifest> = {
  group: "apps",
  name: "DaemonSet",
  namespaced: true,
  versions: [],
  onlyInPools: true,
  schema,
};
