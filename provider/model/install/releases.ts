/** Which releases Kueue may run as, by what the objects state. */
import { firstOfEach } from "../../core/data";
import type { Doc } from "../../kinds/doc";
import { KueueRelease } from "../../kinds/kueue/releases";
import { OLDEST_LINE, VERSION_FLAG, parseVersion, type Version } from "../../kinds/kueue/version";
import type { ObjectSet } from "../../kinds/set";
import { statementsIn } from "./statements";

export interface StatedRelease extends Version {
  doc: Doc;
}

/** The command line outranks the cluster, and that outranks the files. */
function rankOf({ id, provenance }: Doc): number {
  if (id.name === VERSION_FLAG) return 2;
  return provenance.isLive ? 1 : 0;
}

/** Those that nothing among them outranks. */
export function highestRanking<T extends { doc: Doc }>(items: T[]): T[] {
  const highest = items.reduce((rank, { doc }) => Math.max(rank, rankOf(doc)), 0);
  return items.filter(({ doc }) => rankOf(doc) === highest);
}

/** Each release that an object states in a way that can be read, whatever its rank. */
export function allStatedReleases(objects: ObjectSet): StatedRelease[] {
  return objects.index(statementsIn).flatMap(({ doc, version = "" }) => {
    const parsed = parseVersion(version);
    return parsed ? { ...parsed, doc } : [];
  });
}

/** The releases that count, the oldest first. There are several only where objects of one rank disagree. For `ObjectSet.index`. */
export function statedReleases(objects: ObjectSet): StatedRelease[] {
  const all = allStatedReleases(objects);

  // 0.19 agrees with 0.19.1, and leaves the patch to it.
  const exact = highestRanking(all).flatMap((stated) => {
    const ofLine = all.filter(({ release, hasPatch }) => hasPatch && release.minor === stated.release.minor);
    return stated.hasPatch || ofLine.length === 0 ? stated : highestRanking(ofLine);
  });
  const distinct = firstOfEach(exact, ({ release }) => String(release));
  return distinct.sort((a, b) => a.release.minor - b.release.minor || a.release.patch - b.release.patch);
}

/** A release before those that workpool knows is taken to work as the oldest does. */
export function nearestKnown(release: KueueRelease): KueueRelease {
  return release.minor < OLDEST_LINE ? new KueueRelease(OLDEST_LINE, 0) : release;
}
