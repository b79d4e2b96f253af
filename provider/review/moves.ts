/** Where an object is written decides what applies it, and to which cluster. So a move may be a deletion. */
import { dig, groupBy, unique } from "../core/data";
import { say, shownFew, type Words } from "../core/saying";
import { isNodeClassKind } from "../kinds/identity";
import { contentOf } from "../sources/objects";
import { buildsOf, type Copy, type Slot } from "./copies";

const ONE_EACH = "If the files are for different clusters, give each a directory of its own.";
const MIXED = `Several files of its directory define one object in different ways, and were read as one cluster. ${ONE_EACH}`;

/** A file with a NodePool whose class only the other file has is applied along with that one. */
function leansOn(copy: Copy, other: Copy, directory: Copy[]): boolean {
  const name = dig(copy.doc.manifest, "spec", "template", "spec", "nodeClassRef", "name");
  const classes = directory.filter(({ doc }) => isNodeClassKind(doc.id.kind) && doc.id.name === name);
  return classes.length > 0 && classes.every(({ path }) => path === other.path);
}

/** Whether two copies of one object may be meant for two clusters. */
function mayBeApart(one: Copy, other: Copy, directory: Copy[]): boolean {
  if (one.path === other.path || leansOn(one, other, directory) || leansOn(other, one, directory)) return false;
  return !(one.source && one.repository.isDeployed(one.source));
}

export class Moves {
  /** The directories that may have a file for each cluster, as rendered manifests often do. */
  private readonly split = new Set<string>();
  /** Those of them in which the clusters differ. */
  private readonly mixed = new Set<string>();

  constructor(sides: Copy[][]) {
    const directories = sides.flatMap((side) => [...groupBy(side, ({ directory }) => directory)]);
    for (const [directory, copies] of directories) {
      const ours = copies.filter(({ isOurs }) => isOurs);
      for (const [first, ...others] of groupBy(ours, ({ key }) => key).values()) {
        const apart = others.filter((other) => mayBeApart(first, other, ours));
        if (apart.length > 0) this.split.add(directory);
        if (apart.some(({ doc }) => contentOf(doc) !== contentOf(first.doc))) this.mixed.add(directory);
      }
    }
  }

  /** What a deployer may name in order to apply the copy: a kustomization, its file or its directory. */
  private placesOf(copy: Copy): string[] {
    const builds = buildsOf(copy);
    if (builds.length > 0) return builds;

    const { source, repository, path, directory } = copy;
    const isNamed = this.split.has(directory) || (source && repository.isPickedByName(source));
    return [isNamed ? path : directory || "."];
  }

  private whyMoved({ before, after }: Slot): Words | undefined {
    const pathsOf = (copies: Copy[]): string => copies.map(({ path }) => path).join("\0");
    if (before.length === 0 || after.length === 0 || pathsOf(before) === pathsOf(after)) return undefined;

    const old = unique(before.flatMap((copy) => this.placesOf(copy)));
    const next = unique(after.flatMap((copy) => this.placesOf(copy)));
    const left = old.filter((place) => !next.includes(place));
    const joined = next.filter((place) => !old.includes(place));
    if (left.length > 0 && joined.length > 0)
      return say`It moves from ${shownFew(left)} to ${shownFew(joined)}, and nothing shows that the same thing applies both. If not, it is deleted from the cluster that has it now.`;
    if (left.length > 0)
      return say`It leaves ${shownFew(left)} and stays in ${shownFew(next)}. Unless one cluster gets both, it is deleted from one. ${ONE_EACH}`;

    const isCopied = joined.length > 0 && after.length > before.length;
    return isCopied ? say`It is now in ${shownFew(joined)} too, so it may be new to a cluster. ${ONE_EACH}` : undefined;
  }

  /** Why a comparison of the object's two versions may not tell what happens to it. */
  doubtAbout(slot: Slot, isEdited: boolean): Words | undefined {
    const isMixed = isEdited && slot.isOurs && this.mixed.has(slot.directory);
    return this.whyMoved(slot) ?? (isMixed ? MIXED : undefined);
  }
}
