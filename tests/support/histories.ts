/** Histories, and `workpool simulate` on them. */
import Papa from "papaparse";
import { join } from "node:path";
import { resultOf } from "../../provider/cli/dispatch";
import { folderOf, yamlOf } from "./sources";

/** A scenario's jobs as CSV. */
export function csvOf(jobs) {
  const rows = jobs.flatMap(({ podSets, pods, requests, minCount, ...job }) =>
    (podSets ?? [{ pods, requests, minCount }]).map((one, i) => ({
      ...job,
      podSet: `set-${i}`,
      pods: one.pods,
      ...one.requests,
      // The reader takes a small plain number of bytes for a slip.
      ...(/^\d+$/.test(one.requests.memory) && { memory: `${one.requests.memory}e0` }),
    })),
  );
  return Papa.unparse(rows, { columns: [...new Set(rows.flatMap(Object.keys))] });
}

/** Runs the command in this process. Each word that is the name of one of the files stands for its path. */
export async function runOn(files, line) {
  const folder = folderOf(files);
  const args = line.split(" ").map((word) => (word in files ? join(folder, word) : word));
  const { code, stdout = "", stderr = [] } = await resultOf(args);
  return { code, stdout, stderr: stderr.join("\n").replaceAll(`${folder}/`, "") };
}

/** The JSON for these pools or objects. The history is CSV, or a list of jobs. */
export async function simulated(documents, history, flags = "") {
  const files = { FILE: yamlOf(documents), "in.csv": typeof history === "string" ? history : csvOf(history) };
  const { code, stdout, stderr } = await runOn(files, `simulate FILE --jobs in.csv --json ${flags}`.trim());
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** In the form of `asReplayed`. */
export function outcomesIn({ jobs, endless }) {
  if (endless.length > 0) return "endless";
  return Object.fromEntries(
    jobs.map(({ name, start, flavors, preemptions }) => [name, { start, flavors, preemptions }]),
  );
}
