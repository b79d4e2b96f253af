/** `workpool simulate` and `workpool usage`, on files that a test writes. */
import { join } from "node:path";
import { resultOf } from "../../provider/cli/dispatch";
import { csvOf } from "./scenario";
import { folderOf, yamlOf } from "./sources";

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
