/** What `workpool explain` says of random jobs, beside what the real controllers do with them. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";
import { explain } from "../../provider/cli/explain";
import { checkedSources } from "../../provider/cli/findings";
import { Report } from "../../provider/core/findings";
import { ObjectSet } from "../../provider/kinds/set";
import { Snapshot } from "../../provider/model/snapshot";
import { place } from "../../provider/scheduler/place";
import { readInstanceTypes } from "../../provider/sources/instance-types";
import { jobOf } from "../../provider/sources/jobs/kinds";
import { readJobFile } from "../../provider/sources/jobs/read";
import { KUEUE_VERSION } from "../../tools/testbed/kueue";
import { MADE_UP, type Cloud } from "./clouds";
import { jobFor } from "./jobs";
import type { DrawnJob } from "./kinds/jobs";
import { observe, type Observed, type Trial } from "./observe";
import { setupOf, type Setup } from "./setups";

const MOST_UNKNOWN_PERCENT = 5;

export interface Prediction extends Trial {
  /** Holds pool.yaml and job.yaml, and types.yaml for made-up types. */
  folder: string;
  /** As `--json` prints it. */
  answer: { verdict: string; flavors: string[]; instanceTypes: string[]; reason: string; workloads?: { fit: number } };
  /** The types of the causes in the answer. */
  causes: string[];
}

export type Outcome = Prediction & { observed: Observed };

function write(folder: string, name: string, documents: unknown[]): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), documents.map((document) => dump(document, { noRefs: true })).join("---\n"));
  return join(folder, name);
}

/** The types of the causes in the answer, which `--json` has only as sentences. */
async function causesFor(file: string, jobFile: string, options: object): Promise<string[]> {
  const { objects } = await checkedSources([file], options);
  const { doc, siblings, others } = await readJobFile(jobFile);
  const all = new ObjectSet([...objects.docs, ...others]);
  const { cause, attempts } = place(new Snapshot(all), jobOf(doc, all, new Report(), { siblings }));
  return [cause, ...attempts.map((attempt) => attempt.cause)].flatMap((one) => one?.type ?? []);
}

/** The answer for one job. Its files go into `folder`. */
export async function predict(
  { cloud, documents, manifests }: Setup,
  job: DrawnJob,
  folder: string,
): Promise<Prediction> {
  const file = write(folder, "pool.yaml", documents);
  const jobFile = write(folder, "job.yaml", [...job.beside, ...job.manifests]);
  const { instanceTypes } = cloud.inputs;
  const options = {
    addedTypes: instanceTypes && (await readInstanceTypes(write(folder, "types.yaml", [instanceTypes]))),
    kueueVersion: KUEUE_VERSION,
  };

  const { stdout } = await explain([file], { ...options, job: jobFile, json: true });
  const { findings, ...answer } = JSON.parse(stdout);
  const error = findings.find(({ severity }) => severity === "error");
  if (error) throw new Error(`${error.file}: ${error.path}: ${error.message}`);
  return { cloud, manifests, job, folder, answer, causes: await causesFor(file, jobFile, options) };
}

export interface Draw {
  seed: string;
  pools: number;
  /** For each pool. */
  jobs: number;
  /** The pools are divided among these. Default: the made-up one. */
  clouds?: Cloud[];
  /** Whether there are other kinds than Jobs. */
  anyKind?: boolean;
}

/** Random jobs for random pools, with their files in folders under `root`. Those of one cloud are together. */
export async function draw({ seed, pools, jobs, clouds = [MADE_UP], anyKind = false }: Draw, root: string) {
  const predictions: Prediction[] = [];
  for (let pool = 0; pool < pools; pool++) {
    const cloud = clouds[Math.floor((pool * clouds.length) / pools)];
    for (let job = 0; job < jobs; job++) {
      const name = `p${pool}j${job}`;
      const setup = await setupOf(`${seed} ${pool}`, name, cloud);
      predictions.push(await predict(setup, jobFor(`${seed} ${pool} ${job}`, setup, anyKind), join(root, name)));
    }
  }
  return predictions;
}

/** Runs the jobs together, on one new cluster. */
export async function run(predictions: Prediction[]): Promise<Outcome[]> {
  const seen = await observe(predictions);
  return predictions.map((prediction, i) => ({ ...prediction, observed: seen[i] }));
}

export function isUnknown({ answer }: Prediction): boolean {
  return answer.verdict === "unknown";
}

/** How the answer differs from what happened, if it does. An unknown verdict claims nothing. */
export function disagreement(outcome: Outcome): string | undefined {
  const { folder, job, answer, observed } = outcome;

  // Of a job that runs in part, the cluster tells of the replicas that run, and the answer of all.
  const runsInPart = answer.verdict !== "lands" && answer.workloads?.fit > 0;
  const hasFlavors = (flavors) =>
    runsInPart
      ? flavors.every((flavor) => answer.flavors.includes(flavor))
      : flavors.join() === answer.flavors.toSorted().join();
  const agrees =
    (runsInPart ? "lands" : answer.verdict) === observed.verdict &&
    observed.flavors.some(hasFlavors) &&
    (answer.workloads?.fit ?? observed.running) === observed.running &&
    (answer.verdict !== "lands" || observed.instanceTypes.every((type) => answer.instanceTypes.includes(type)));
  // The pods of a group are themselves what is submitted.
  const isRefusedAsTold = observed.verdict === "refused" && outcome.causes[0] === "pods-refused";
  if (agrees || isRefusedAsTold || isUnknown(outcome)) return undefined;
  return `${folder} (${job.kind})\n  explain: ${answer.verdict} [${answer.flavors}] ${JSON.stringify(answer.workloads ?? "")} ${answer.reason}\n  cluster: ${JSON.stringify(observed)}`;
}

/** What is wrong with the answers for random jobs: each that disagrees, and too many that claim nothing. */
export function faultsOf(outcomes: Outcome[]): string[] {
  const faults = outcomes.flatMap((outcome) => disagreement(outcome) ?? []);
  const unknown = outcomes.filter(isUnknown).length;
  if (100 * unknown > MOST_UNKNOWN_PERCENT * outcomes.length)
    faults.push(`${unknown} of ${outcomes.length} answers are unknown, and at most ${MOST_UNKNOWN_PERCENT}% may be.`);
  return faults;
}
