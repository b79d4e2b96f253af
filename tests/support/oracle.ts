import { join } from "node:path";
import { goProgram } from "../../tools/testbed/programs";
import { mustExec } from "./process";

/** What the Go libraries of Karpenter and Kubernetes make of each text; null where they refuse it. */
export async function askGo(kind, texts) {
  return JSON.parse(
    (await mustExec(join(await goProgram("oracle"), "oracle"), [kind], { input: JSON.stringify(texts) })).stdout,
  );
}
