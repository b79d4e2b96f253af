import { createHash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../project";

export const PLATFORM: string = process.platform === "win32" ? "windows" : process.platform;

export const PROCESSOR: string = process.arch === "x64" ? "amd64" : process.arch;

export interface Release {
  repository: string;
  version: string;
  archive: string;
  checksums: string;
  /** Leading folders to drop from the archive's paths. */
  strip: number;
}

async function get(release: Release, file: string): Promise<Buffer> {
  const base = process.env.WORKPOOL_RELEASES_URL || "https://github.com";
  const url = `${base}/${release.repository}/releases/download/v${release.version}/${file}`;

  // The server may close a kept connection while an archive is unpacked, and the next download would then fail.
  const response = await fetch(url, { headers: { connection: "close" } });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** Unpacks a published release into the folder. False when it cannot be downloaded. */
export async function download(release: Release, folder: string): Promise<boolean> {
  let checksums: Buffer, archive: Buffer;
  try {
    checksums = await get(release, release.checksums);
    archive = await get(release, release.archive);
  } catch (error) {
    console.error(`[testbed] cannot download ${release.archive} (${(error as Error).message}); building it instead`);
    return false;
  }
  if (!checksums.includes(createHash("sha256").update(archive).digest("hex"))) {
    throw new Error(
      `${release.archive} does not match ${release.checksums}. Try again, or check WORKPOOL_RELEASES_URL.`,
    );
  }
  const file = join(folder, release.archive);
  writeFileSync(file, archive);
  run("tar", ["-xzf", file, "-C", folder, `--strip-components=${release.strip}`]);
  rmSync(file);
  return true;
}
