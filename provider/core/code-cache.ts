/**
 * Runs a bundle from the bytecode that an earlier run has left beside it, since compiling is much of a short run.
 * Node.js has such a cache of its own only from version 22 on.
 */
import {
  accessSync,
  constants,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";

const GROUP_WRITES = 0o020;
const OTHERS_WRITE = 0o002;

/** Windows has neither owners' ids nor modes. There a new file gets the rights of its folder, as the bundle did. */
const HAS_MODES = process.platform !== "win32";

/** The file that holds a bundle's bytecode. It belongs to the bundle's owner, who could change the program anyway. */
class CodeCache {
  private readonly installed: Stats;
  /** The file's first line. V8 refuses bytecode that was made under other flags, but of the source it checks only the length. */
  private readonly stamp: Buffer;

  constructor(
    bundle: string,
    private readonly file: string,
  ) {
    this.installed = statSync(bundle);
    const { size, mtimeMs, ctimeMs } = this.installed;
    this.stamp = Buffer.from(`${process.version} ${process.arch} ${size} ${mtimeMs} ${ctimeMs}\n`);
  }

  read(): Buffer | undefined {
    if (this.isInOpenFolder() || !this.isOwnersAlone()) return undefined;

    const stored = readFileSync(this.file);
    const isCurrent = this.stamp.equals(stored.subarray(0, this.stamp.length));
    return isCurrent ? stored.subarray(this.stamp.length) : undefined;
  }

  write(script: Script): void {
    const isOwner = !HAS_MODES || process.geteuid?.() === this.installed.uid;
    if (!isOwner || this.isInOpenFolder()) return;

    // This throws in a read-only install, before the work of making the bytecode.
    accessSync(dirname(this.file), constants.W_OK);
    const contents = Buffer.concat([this.stamp, script.createCachedData()]);

    // No run may read half a file, not even after a power cut. Runs in two containers can have one process id.
    const partial = `${this.file}${Math.random()}`;
    try {
      writeFileSync(partial, contents, { flag: "wx", mode: 0o644, flush: true });
      renameSync(partial, this.file);
    } finally {
      rmSync(partial, { force: true });
    }
  }

  private isInOpenFolder(): boolean {
    return HAS_MODES && (statSync(dirname(this.file)).mode & OTHERS_WRITE) !== 0;
  }

  private isOwnersAlone(): boolean {
    const found = lstatSync(this.file);
    const isShared = HAS_MODES && (found.mode & (GROUP_WRITES | OTHERS_WRITE)) !== 0;
    return found.isFile() && found.uid === this.installed.uid && !isShared;
  }
}

/** Without its cache the program is only slower. */
function unlessItFails<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/**
 * Runs a bundle that is written as a function of `require`.
 * What it returns stores the code that has run by then, unless that came from the cache.
 * Each `use` has a cache of its own, since loading all of the code would take back half of the gain.
 */
export function runCached(bundle: string, use: string): () => void {
  const cache = new CodeCache(bundle, `${bundle}.${use}.cache`);
  const cachedData = unlessItFails(() => cache.read());
  // A bundle is ASCII, and this way of reading it decodes nothing.
  const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
  const run = script.runInThisContext() as (load: NodeJS.Require) => void;
  run(require);

  const wasCached = cachedData !== undefined && !script.cachedDataRejected;
  return () => {
    if (!wasCached) unlessItFails(() => cache.write(script));
  };
}
