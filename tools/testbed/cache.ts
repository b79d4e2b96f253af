import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const CACHE: string = resolve(
  process.env.WORKPOOL_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "workpool"),
);

/** The cache's folder of that name, filled first if it is missing. A fill that is cut short leaves no entry. */
export async function cached(name: string, fill: (folder: string) => Promise<void> | void): Promise<string> {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(`${folder}.partial-`);
  const start = Date.now();
  const progress = (state: string): void =>
    console.error(`[testbed] ${name}: ${state} (${Math.round((Date.now() - start) / 1000)} s)`);
  try {
    progress(`getting it into ${CACHE}`);
    await fill(scratch);
    if (!existsSync(folder)) renameSync(scratch, folder);
    progress("ready");
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return folder;
}

export function onPath(program: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((file) => existsSync(file));
}

const PREREQUISITES = {
  go: "Install Go 1.26 or later: https://go.dev/doc/install",
  micromamba: "Install micromamba: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
  python3: "Install Python 3.10 or later with its venv module: https://www.python.org/downloads/",
  mvn: "Install a JDK (17 or later) and Maven: https://maven.apache.org/install.html",
};

export function need(program: keyof typeof PREREQUISITES, purpose: string): void {
  if (!onPath(program)) throw new Error(`${program} is not on PATH, and ${purpose}. ${PREREQUISITES[program]}`);
}
