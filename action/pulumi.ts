/** Runs `pulumi preview`. Whatever goes wrong comes back as a preview that failed. */
import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { readPreview } from "../provider/review/preview";
import type { Update } from "../provider/review/update";
import { MEBIBYTE } from "../provider/sources/files";
import { isFolder } from "../provider/sources/folders";
import { MAX_PULUMI_JSON_MIB, NotAPreview } from "../provider/sources/pulumi-json";

/** Without the last, a deletion that a failed update left pending is not among the steps. */
const FLAGS = ["--json", "--non-interactive", "--show-sames", "--show-replacement-steps"];

export function failedPreview(error: string): Update {
  return { steps: [], complete: false, errors: [error] };
}

function failureOf({ error, signal, stderr, status }: SpawnSyncReturns<string>): string {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === "ENOBUFS")
    return `The preview is larger than the ${MAX_PULUMI_JSON_MIB} MiB that the action reads, so nothing was reviewed. Split the stack, or have its program print less.`;
  if (code === "ENOENT") return "pulumi is not on PATH. Install it in an earlier step.";
  if (error) return `pulumi did not start (${error.message}).`;
  if (signal) return `pulumi preview was stopped by the signal ${signal}. ${stderr}`.trim();
  if (stderr.trim()) return stderr.trim();
  if (status === 0) return "pulumi preview exited with 0, but printed no preview.";
  return `pulumi preview exited with ${status}.`;
}

export function previewStack(stack: string, folder: string, env: NodeJS.ProcessEnv): Update {
  if (!isFolder(folder))
    return failedPreview(`There is no folder ${folder}. Check out the repository first, or correct working-directory.`);
  const run = spawnSync("pulumi", ["preview", ...FLAGS, `--stack=${stack}`], {
    cwd: folder,
    // A guard that refuses ends the preview before it shows any deletion. One that warns still gives its token.
    env: { ...env, WORKPOOL_GUARD: env.WORKPOOL_GUARD === "off" ? "off" : "warn" },
    encoding: "utf8",
    maxBuffer: MAX_PULUMI_JSON_MIB * MEBIBYTE,
  });
  if (run.error) return failedPreview(failureOf(run));
  try {
    const read = readPreview(run.stdout);
    return run.status === 0 || read.errors.length > 0 ? read : { ...read, errors: [failureOf(run)] };
  } catch (problem) {
    if (!(problem instanceof NotAPreview)) throw problem;
    return failedPreview(failureOf(run));
  }
}
