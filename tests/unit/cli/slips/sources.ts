/** Each kind of source: its sample, how that is saved, and the command lines that read it as FILE. */
import { yamlOf } from "../../../support/sources";
import { CLUSTER, EDITED, JOB_FILE, LARGE_POOLS, MANIFESTS, POOL, PREVIEW, PROGRAM, STACK, TYPES } from "./samples";

const json = (value) => `${JSON.stringify(value, null, 4)}\n`;
const yaml = (value) => yamlOf([value]);

/** The sound files that stand beside FILE. SOUND is the sample itself. */
export const OTHER_FILES = {
  OBJECTS: yamlOf(MANIFESTS),
  EDITED: yamlOf(EDITED),
  PREVIEW: json(PREVIEW),
  CLUSTER: json(CLUSTER),
  JOB: yamlOf(JOB_FILE),
  HISTORY: "name,namespace,queue,submit,duration,cpu\none,vision,ml,0,60,1\ntwo,speech,ml,5,60,2\n",
};

const ANSWERS = [
  "check FILE",
  "schedule FILE",
  "quota FILE",
  "capacity FILE",
  "explain FILE --job JOB",
  "simulate FILE --jobs HISTORY",
];
const REVIEWS = ["review SOUND FILE", "review FILE SOUND", "review SOUND FILE --live CLUSTER"];
const ON_OBJECTS = [...ANSWERS, ...REVIEWS, "render FILE", "import FILE", "import FILE --queues"];
const ON_CLUSTER = [
  "status --live FILE",
  "review PREVIEW --live FILE",
  "usage --live FILE",
  "check FILE",
  "import FILE --queues",
];
const ON_TYPES = [...ANSWERS, "review FILE EDITED", "status --live CLUSTER"].map(
  (line) => `${line.replace("FILE", "OBJECTS")} --instance-types FILE`,
);

const indexOf = (kind, objects) => objects.findIndex((object) => object.kind === kind);
const NO_TEXT = { toString: 1 };

/** Fields and values that are known to be hard, and that a short run would seldom draw. */
const KNOWN = {
  pool: [
    ["nodeClass.spec.tags.team", 1234],
    ["nodeClass.spec.kubelet.maxPods", "1k"],
  ],
  manifests: [
    [`${indexOf("LocalQueue", MANIFESTS)}.metadata.name`, null],
    [`${indexOf("LocalQueue", MANIFESTS)}.metadata.namespace`, NO_TEXT],
    [`${indexOf("PodDisruptionBudget", MANIFESTS)}.spec.minAvailable`, NO_TEXT],
  ],
  cluster: [
    [`items.${indexOf("Pod", CLUSTER.items)}.metadata.ownerReferences`, null],
    [`items.${indexOf("Workload", CLUSTER.items)}.spec.podSets`, "a"],
  ],
};

export const SOURCES = [
  { name: "a pool", sample: POOL, save: yaml, lines: ON_OBJECTS, known: KNOWN.pool },
  { name: "a pool with every subject", sample: LARGE_POOLS[0], save: yaml, lines: ON_OBJECTS },
  { name: "a pool with the other inputs", sample: LARGE_POOLS[1], save: yaml, lines: ON_OBJECTS },
  { name: "a pool with a reservation", sample: LARGE_POOLS[2], save: yaml, lines: ON_OBJECTS },
  { name: "manifests", sample: MANIFESTS, save: yamlOf, lines: ON_OBJECTS, known: KNOWN.manifests },
  { name: "a program", sample: PROGRAM, save: yaml, lines: ON_OBJECTS },
  {
    name: "a preview",
    sample: PREVIEW,
    save: json,
    lines: [...ON_OBJECTS, "review FILE", "review FILE --live CLUSTER"],
  },
  { name: "a stack export", sample: STACK, save: json, lines: ON_OBJECTS },
  { name: "a cluster in JSON", sample: CLUSTER, save: json, lines: ON_CLUSTER, known: KNOWN.cluster },
  { name: "a cluster in YAML", sample: CLUSTER, save: yaml, lines: ON_CLUSTER },
  { name: "instance types", sample: TYPES, save: yaml, lines: ON_TYPES },
  { name: "a job", sample: JOB_FILE, save: yamlOf, lines: ["explain OBJECTS --job FILE", "review SOUND FILE"] },
];
