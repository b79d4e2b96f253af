/** A `pulumi up` that is killed, and the manual's way back from it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "vitest";
import { blocksOf, runBlock } from "./docs";
import { exec, until } from "./process";

async function withDescendants(pid) {
  const children = (await exec("pgrep", ["-P", pid])).stdout.match(/\d+/g) ?? [];
  return [pid, ...(await Promise.all(children.map(withDescendants))).flat()];
}

/** Starts `pulumi up`, and kills it as soon as `isTime` says so. */
export async function killUp({ cwd, env }, parallel, isTime) {
  const args = ["up", "--yes", "--skip-preview", "--non-interactive", `--parallel=${parallel}`];
  const up = spawn("pulumi", args, { cwd, env, stdio: "ignore" });
  const closed = once(up, "close");
  try {
    await until("the time to kill the update", isTime);
  } finally {
    // Plugins outlive the CLI, and can be found only while it is their parent.
    const isRunning = up.kill("SIGSTOP");
    if (isRunning) await exec("kill", ["-KILL", ...(await withDescendants(`${up.pid}`))]);
    await closed;
  }
}

/** Runs the commands as a shell does when they are pasted into it, which goes on after one that fails. */
export async function recover(stack, kube) {
  await stack.useAsInManual(kube);
  const { text } = blocksOf("docs/deleting.md").find(({ language }) => language === "sh");
  const env = { ...stack.env, PULUMI_SKIP_CONFIRMATIONS: "true" };
  const { code, all } = await runBlock(`set +e\n${text}`, { ...stack, env });
  expect(code, all).toBe(0);
}
