/** A Topology: the node labels that tell racks and blocks apart, widest first. */
import { repeats } from "../../core/data";
import { errorRule } from "../../core/findings";
import type { Path } from "../../core/path";
import { list } from "../../core/schema";
import { quote } from "../../core/words";
import { HOSTNAME } from "../../machines/clouds";
import { byVersion, fields, needed, type TypeOf } from "../fields";
import type { Kind } from "../kind";
import { ENVELOPE } from "../metadata";
import { KUEUE_KIND, keyUpTo } from "./common";

const LEVELS = errorRule(
  "topology-levels",
  "A Topology names each node label once, widest first, so `kubernetes.io/hostname` can only be the last. Correct `levels`.",
);

const schema = byVersion(() =>
  fields({ ...ENVELOPE, spec: fields({ levels: needed(list(fields({ nodeLabel: needed(keyUpTo(316)) }), 1, 16)) }) }),
);

export type Topology = TypeOf<typeof schema>;

export const TOPOLOGY: Kind<Topology> = {
  ...KUEUE_KIND,
  name: "Topology",
  schema,
  check({ spec }, { report }) {
    const at = (i: number): Path => ["spec", "levels", i, "nodeLabel"];
    report.check(spec?.levels, (levels = []) => {
      const labels = levels.map(({ nodeLabel }) => nodeLabel);
      for (const [i] of repeats(labels))
        report.add(LEVELS, at(i), `${quote(labels[i])} is a level already. Remove one.`);
      if (labels.includes(HOSTNAME) && labels.at(-1) !== HOSTNAME)
        report.add(LEVELS, at(labels.indexOf(HOSTNAME)), `A node is the narrowest level. Move ${HOSTNAME} to the end.`);
    });
  },
  immutable: ["spec.levels"],
};
