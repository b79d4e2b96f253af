/** The table of commands. Each loads its own code, so that none pays for another's. */
import type { AddedType } from "../clouds/machine";
import { quote, series } from "../core/words";
import { SAVE_COMMAND, SAVE_MANAGER_COMMAND } from "../sources/live/kinds";
import { Unusable } from "../sources/unusable";
import type { Result } from "./output";

export interface Option {
  /** What the help calls its value. An option without one is a switch. */
  value?: string;
  /** Whether it may be given several times. */
  multiple?: true;
  /** Whether it names something to read, which a second value must not silently take the place of. */
  isSource?: true;
  help: string;
}

type ValueOf<O> = O extends { multiple: true } ? string[] : O extends { value: string } ? string : boolean;

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  /** What the help calls its files, how many it takes, and the options that it can take in their place. */
  files: { usage: string; most: number; unless?: string[]; isOptional?: true };
  /** One line, for the list of commands. */
  summary: string;
  /** What it reads and prints, for its own help. */
  details: string;
  options: Options;
  example: string;
  run(files: string[], options: { [Name in keyof Options]?: ValueOf<Options[Name]> }): Promise<Result>;
}

/** Gives `run` the types of the command's own options. */
function command<const Options extends Record<string, Option>>(definition: Command<Options>): Command {
  return definition as Command;
}

function oneOf<const T extends string>(option: string, value: string | undefined, choices: T[]): T | undefined {
  if (value === undefined || choices.includes(value as T)) return value as T | undefined;
  throw new Unusable(`--${option} takes ${series(choices)}, but got ${quote(value)}.`);
}

function formatOf<const T extends string>(
  { json, format }: { json?: boolean; format?: string },
  choices: T[],
): T | "json" | undefined {
  if (json && format) throw new Unusable("Give --json or --format, not both.");
  return json ? "json" : oneOf("format", format, choices);
}

const MANY_FILES = { usage: "FILE...", most: Infinity };

const ANY_SOURCE = `FILE holds manifests, the inputs of pools, a Pulumi YAML program, the output of "pulumi preview --json --show-sames"
or of "pulumi stack export", or is a folder of such files.`;

const INSTANCE_TYPES = {
  "instance-types": {
    value: "FILE",
    isSource: true,
    help: "Add these instance types to the catalogue: a list like a pool's instanceTypes",
  },
} as const;

const EXCLUDE = {
  exclude: {
    value: "GLOB",
    multiple: true,
    help: "Leave out the files of a folder that match, such as 'tests' or '*.tpl'. May be given several times",
  },
} as const;

const KUEUE_VERSION = {
  "kueue-version": {
    value: "0.N[.P]",
    isSource: true,
    help: "The release of Kueue that the cluster runs. Default: that of its image, or of a pool's kueueVersion",
  },
} as const;

async function checkedKueueVersion(version: string | undefined): Promise<string | undefined> {
  if (version === undefined) return undefined;
  const { kueueVersionProblem } = await import("../kinds/kueue/version");
  const problem = kueueVersionProblem(version);
  if (problem) throw new Unusable(`--kueue-version: ${problem}`);
  return version;
}

/** A command may add them to several sources, and a pipe can be read only once. */
async function typesOfFile(file: string | undefined): Promise<AddedType[] | undefined> {
  return file === undefined ? undefined : (await import("../sources/instance-types")).readInstanceTypes(file);
}

/** The options as the commands take them, with `--kueue-version` checked and `--instance-types` read. */
async function resolved<T extends { "kueue-version"?: string; "instance-types"?: string }>(
  options: T,
): Promise<T & { kueueVersion?: string; addedTypes?: AddedType[] }> {
  const kueueVersion = await checkedKueueVersion(options["kueue-version"]);
  const addedTypes = await typesOfFile(options["instance-types"]);
  return { ...options, kueueVersion, addedTypes };
}

const CLUSTER = {
  context: {
    value: "NAME",
    isSource: true,
    help: "Read the cluster of this context, with your kubectl. It only reads objects",
  },
  live: { value: "FILE", isSource: true, help: "Read a cluster that was saved as JSON or YAML" },
} as const;

const HOW_TO_SAVE = `To save a cluster for --live, run this. Leave out any kind that the cluster lacks, and on AWS add ec2nodeclasses:
  ${SAVE_COMMAND}
Then add Kueue's settings and release:
  ${SAVE_MANAGER_COMMAND}`;

const HTML = {
  html: { value: "FILE", help: "Also write a page that draws each team's use and waits over time" },
} as const;

export const COMMANDS: Record<string, Command> = {
  check: command({
    files: MANY_FILES,
    summary: "Find mistakes in Karpenter's and Kueue's objects, whoever wrote them",
    details: `${ANY_SOURCE}
An error is something that the cluster would refuse, and makes the exit code 1. A warning is something that it would take, but that does harm.`,
    options: {
      json: { help: 'Print {"findings"} as JSON' },
      format: {
        value: "text|github|sarif",
        help: "github annotates a pull request, and sarif is for code scanning. Default: text",
      },
      "fail-on": { value: "error|warning", help: "Exit with 1 if a finding is at least this. Default: error" },
      "karpenter-version": {
        value: "1.N",
        help: "Check against this release, unless a pool names its own. Default: 1.14",
      },
      ...KUEUE_VERSION,
      ignore: { value: "RULE", multiple: true, help: "Leave out this rule's warnings. May be given several times" },
      ...INSTANCE_TYPES,
      ...EXCLUDE,
    },
    example: "workpool check manifests/ --karpenter-version 1.9",
    run: async (files, options) =>
      (await import("./check")).checkFiles(files, {
        ...(await resolved(options)),
        format: formatOf(options, ["text", "github", "sarif"]),
        failOn: oneOf("fail-on", options["fail-on"], ["error", "warning"]),
        karpenterVersion: options["karpenter-version"],
      }),
  }),
  rules: command({
    files: { usage: "[ID]", most: 1, isOptional: true },
    summary: "List the rules of check, or explain one",
    details: "ID is what a finding ends with, in square brackets.",
    options: { json: { help: 'Print {"rules"} as JSON' } },
    example: "workpool rules quota-above-limit",
    run: async ([id], { json = false }) => (await import("./rules")).showRules(id, json),
  }),
  render: command({
    files: MANY_FILES,
    summary: "Print the objects that pulumi up would create from a pool's inputs",
    details: `FILE holds the inputs of one pool or of several, or is a Pulumi YAML program, or a folder of such files.
A value that a program computes when it runs is printed as "[unknown]". If any pool has an error, no object is printed.`,
    options: { json: { help: 'Print {"objects", "findings"} as JSON, also when there are errors' }, ...EXCLUDE },
    example: "workpool render pool.yaml",
    run: async (files, { json = false, exclude }) => (await import("./render")).render(files, json, exclude),
  }),
  schedule: command({
    files: MANY_FILES,
    summary: "Draw how many nodes may be disrupted in each hour of the week",
    details: `${ANY_SOURCE}
To disrupt a node is to drain it and remove or replace it, which Karpenter does by itself.`,
    options: {
      json: { help: 'Print {"nodePools", "findings"} as JSON' },
      "time-zone": {
        value: "ZONE",
        help: "Draw in this zone. Default: that of a pool's first freeze or window, or UTC",
      },
      ...INSTANCE_TYPES,
      ...EXCLUDE,
    },
    example: "workpool schedule pool.yaml --time-zone Europe/Berlin",
    run: async (files, { json = false, "time-zone": zone, ...options }) =>
      (await import("./schedule")).drawSchedules(files, json, zone, await resolved(options)),
  }),
  quota: command({
    files: MANY_FILES,
    summary: "Print each flavor's quota, by team",
    details: `${ANY_SOURCE}
A flavor is one kind of node, and its quota is how much of it running jobs may hold at once.`,
    options: { json: { help: 'Print {"quota", "findings"} as JSON' }, ...INSTANCE_TYPES, ...EXCLUDE },
    example: "pulumi stack export | workpool quota -",
    run: async (files, { json = false, ...options }) =>
      (await import("./quota")).quota(files, json, await resolved(options)),
  }),
  explain: command({
    files: { usage: "FILE... | --context NAME | --live FILE", most: Infinity, unless: ["context", "live"] },
    summary: "Say where a job goes or why it never runs, and with a cluster whether it starts now",
    details: `${ANY_SOURCE}
The verdict is lands, never-admitted (Kueue holds it for ever), no-node (some pods get no node) or unknown.
The two in the middle make the exit code 1.
With a cluster, it also says whether the job starts now and whom it preempts. Any FILE then takes the place of the same objects there.`,
    options: {
      job: {
        value: "JOB",
        isSource: true,
        help: "The file of one job, such as a Job, a RayJob or a Workload. Required",
      },
      namespace: { value: "NAME", help: "The job's namespace, unless it names one. Default: default" },
      ...CLUSTER,
      json: { help: 'Print {"verdict", "clusterQueue", "flavors", "instanceTypes", "reason"} and more as JSON' },
      ...KUEUE_VERSION,
      ...INSTANCE_TYPES,
      ...EXCLUDE,
    },
    example: "workpool explain pool.yaml --job job.yaml",
    run: async (files, options) => (await import("./explain")).explain(files, await resolved(options)),
  }),
  status: command({
    files: { usage: "--context NAME | --live FILE", most: 0 },
    summary: "Show a cluster's quota and nodes in use, and say why each job waits",
    details: `For each job that waits, it gives the cause, whether the job will ever start, and what to do.
${HOW_TO_SAVE}`,
    options: {
      ...CLUSTER,
      namespace: { value: "NAME", help: "Show only the jobs of this namespace, and its queues" },
      json: { help: 'Print {"queues", "nodePools", "waiting", "unread", "assumptions"} as JSON' },
      ...KUEUE_VERSION,
      ...INSTANCE_TYPES,
    },
    example: "workpool status --context production --namespace vision",
    run: async (_, options) => (await import("./status")).status(await resolved(options)),
  }),
  usage: command({
    files: { usage: "--context NAME | --live FILE...", most: Infinity, isOptional: true },
    summary: "Say what each team has used of a cluster, and how long it waited",
    details: `The figures come from the cluster's Workloads, each of which is deleted with its job. Several saved files are merged.
${HOW_TO_SAVE}`,
    options: {
      context: CLUSTER.context,
      live: {
        value: "FILE...",
        multiple: true,
        isSource: true,
        help: "Read a cluster that was saved as JSON or YAML, once or many times",
      },
      json: { help: 'Print {"span", "teams", "flavors", "notes"} as JSON' },
      csv: { help: "Print the jobs as a history for simulate, in place of the figures" },
      ...HTML,
      ...INSTANCE_TYPES,
    },
    example: "workpool usage --live monday.json tuesday.json --csv > history.csv",
    run: async (files, { live = [], ...options }) =>
      (await import("./usage")).usage([...live, ...files], await resolved(options)),
  }),
  simulate: command({
    files: { usage: "FILE... --jobs HISTORY", most: Infinity },
    summary: "Replay a history of jobs on pools, or compare two versions of them",
    details: `${ANY_SOURCE}
HISTORY is CSV with the columns name, namespace, queue, submit (seconds, or a time) and duration (seconds), and a column for each
resource that one pod asks for, such as nvidia.com/gpu. It may have pods and priority too. "workpool usage --csv" prints one.
A job that never runs in the replay is named, and does not change the exit code.`,
    options: {
      jobs: { value: "HISTORY", isSource: true, help: "The history to replay. Required" },
      against: { value: "OLD", isSource: true, help: "Compare with the pools of this file or folder" },
      "start-delay": { value: "DURATION", help: "How long a new node takes until it runs pods. Default: 3m" },
      json: { help: 'Print {"jobs", "teams", "flavors", "nodePools", "against"} and more as JSON' },
      ...HTML,
      ...KUEUE_VERSION,
      ...INSTANCE_TYPES,
      ...EXCLUDE,
    },
    example: "workpool simulate edited.yaml --jobs history.csv --against pool.yaml --html report.html",
    run: async (files, { "start-delay": startDelay, ...options }) =>
      (await import("./simulate")).simulate(files, { ...(await resolved(options)), startDelay }),
  }),
  capacity: command({
    files: MANY_FILES,
    summary: "Print the instance types that each NodePool can buy, and the most that it can cost",
    details: `${ANY_SOURCE}
The figures come from a dated catalogue of AWS instance types. A long table shows its smallest and largest types, and --json lists all.`,
    options: { json: { help: 'Print {"nodePools", "findings"} as JSON' }, ...INSTANCE_TYPES, ...EXCLUDE },
    example: "workpool capacity pool.yaml",
    run: async (files, { json = false, ...options }) =>
      (await import("./capacity")).capacity(files, json, await resolved(options)),
  }),
  import: command({
    files: { usage: "FILE... | --context NAME", most: Infinity, unless: ["context"] },
    summary: "Turn existing manifests, or a cluster's objects, into inputs",
    details: `FILE holds manifests, or is a folder of such files. Each NodePool becomes the inputs of one pool that adopts it.
With --queues, the NodePools and Kueue's objects together become the fewest pools that render them again.
Whatever is left out is named on standard error.`,
    options: {
      queues: { help: "Import the whole setup: flavors, queues, cohorts, topologies and priority classes too" },
      context: CLUSTER.context,
      json: { help: "Print the inputs as a JSON array, and not as YAML documents" },
      program: { value: "yaml|typescript", help: "Print a whole Pulumi program in that language" },
      ...EXCLUDE,
    },
    example: "workpool import --queues --context production --program yaml > Pulumi.yaml",
    run: async (files, { json, program, queues = false, context, exclude }) => {
      if (json && program) throw new Unusable("Give --json or --program, not both.");
      if (context !== undefined && files.length > 0) throw new Unusable("Give files or --context, not both.");
      const format = json ? "json" : oneOf("program", program, ["yaml", "typescript"]);
      return (await import("./import")).importFiles(files, { format, queues, context, exclude });
    },
  }),
  review: command({
    files: { usage: "PREVIEW | OLD NEW", most: 2 },
    summary: "Say what an update does to nodes and jobs",
    details: `PREVIEW is the output of "pulumi preview --json --show-sames --show-replacement-steps".
Run that with WORKPOOL_GUARD=warn, so that no pool's guard ends the preview early.
OLD and NEW are each a file or a folder of manifests, of pools' inputs or of a Pulumi YAML program, or a preview or a stack export.
Each change is rated safe, caution or danger. With --context or --live, the review names the nodes and the jobs.
${HOW_TO_SAVE}`,
    options: {
      json: { help: "Print the review as JSON" },
      format: { value: "text|markdown", help: "Default: text on a terminal, and Markdown anywhere else" },
      "fail-on": { value: "caution|danger", help: "Exit with 1 if a change reaches this level" },
      allow: {
        value: "Kind/name",
        multiple: true,
        help: "Do not fail on this object. A final * stands for any ending. May be given several times",
      },
      ...CLUSTER,
      provider: {
        value: "NAME",
        help: "The Pulumi name of that cluster's Kubernetes provider, if the stack has several",
      },
      ...KUEUE_VERSION,
      ...INSTANCE_TYPES,
      ...EXCLUDE,
    },
    example: "workpool review main/pools branch/pools --fail-on danger",
    run: async (files, { json, format, "fail-on": level, ...options }) => {
      return (await import("./review")).reviewFiles(files, {
        format: formatOf({ json, format }, ["text", "markdown"]),
        failOn: oneOf("fail-on", level, ["safe", "caution", "danger"]),
        ...(await resolved(options)),
      });
    },
  }),
};
