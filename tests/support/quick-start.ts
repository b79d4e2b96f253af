/** Starts the built plugin and command with less processor time. The tests of installing run them as users do. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PLUGIN } from "../../tools/testbed/pulumi";

/** A short run ends before optimized code, or a heap that starts small, has paid for itself. */
const FOR_SHORT_RUNS = ["--no-opt", "--min-semi-space-size=16"];

/** The arguments with which Node.js runs an executable of dist/. A soak, whose runs are long, gives it no flags. */
export function quickly(executable: string): string[] {
  return process.env.VITEST ? [...FOR_SHORT_RUNS, executable] : [executable];
}

/** Makes a folder that holds the plugin, and returns it. The plugin reaches no other host, so it needs no certificates. */
export function quickPlugin(folder: string): string {
  const name = "pulumi-resource-workpool";
  const words = quickly(join(PLUGIN, name)).map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const script = `#!/bin/sh\nunset NODE_EXTRA_CA_CERTS\nexec node ${words.join(" ")} "$@"\n`;
  mkdirSync(folder);
  writeFileSync(join(folder, name), script, { mode: 0o755 });
  return folder;
}
