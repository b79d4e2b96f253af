/** What is taken for granted about Kueue's release and settings, in words. */
import { series } from "../../core/words";
import type { Doc } from "../../kinds/doc";
import { TESTED_RELEASES } from "../../kinds/kueue/releases";
import { NEWEST_LINE, OLDEST_LINE, VERSION_FLAG, isNamedVersion } from "../../kinds/kueue/version";
import type { ObjectSet } from "../../kinds/set";
import type { UnreadSettings } from "../manager";
import { allStatedReleases, statedReleases, type StatedRelease } from "./releases";

export const NAME_RELEASE = `Name the cluster's release of Kueue with ${VERSION_FLAG}, or in a pool's kueueVersion.`;

export const NO_RELEASE = `Kueue's release is not known, so each answer has to hold on ${series(TESTED_RELEASES.map(String), "and")}.`;

/** What messages call an object that states a release. */
function sourceText(doc: Doc): string {
  if (!isNamedVersion(doc)) return doc.id.name ? doc.label : `a ${doc.id.kind}`;
  return doc.id.name === VERSION_FLAG ? VERSION_FLAG : `the kueueVersion of the pool ${doc.id.name}`;
}

function statedText({ release, hasPatch, doc }: StatedRelease): string {
  const version = hasPatch ? String(release) : `0.${release.minor}`;
  return `${version} in ${sourceText(doc)}`;
}

/** Undefined if workpool knows the release. */
export function strangeReleaseText(stated: StatedRelease): string | undefined {
  const { minor } = stated.release;
  if (minor >= OLDEST_LINE && minor <= NEWEST_LINE) return undefined;

  const nearest = minor < OLDEST_LINE ? `0.${OLDEST_LINE}.0` : `0.${NEWEST_LINE}`;
  return `workpool does not know Kueue ${statedText(stated)}, and takes it to work as ${nearest} does.`;
}

/** Undefined unless releases of one rank disagree. */
export function disputeText(objects: ObjectSet): string | undefined {
  const counted = objects.index(statedReleases);
  if (counted.length < 2) return undefined;
  return `Kueue's release is ${series(counted.map(statedText), "and")}, so each answer has to hold on all of them.`;
}

/** Undefined unless a release that is stated gives way to another line. */
function outrankedText(objects: ObjectSet): string | undefined {
  const counted = objects.index(statedReleases);
  const isOfOtherLine = ({ release }: StatedRelease): boolean =>
    counted.every((one) => one.release.minor !== release.minor);
  const other = allStatedReleases(objects).find(isOfOtherLine);
  return other && `Kueue's release is taken to be ${statedText(counted[0])}, and not ${statedText(other)}.`;
}

/** Nothing if the objects agree on a release that workpool knows, or state none. */
export function releaseAssumptions(objects: ObjectSet): string[] {
  const strange = objects.index(statedReleases).map(strangeReleaseText);
  return [disputeText(objects), outrankedText(objects), ...strange].filter((text) => text !== undefined);
}

export function unreadSettingsText({ object, why, detail }: UnreadSettings): string {
  switch (why) {
    case "hidden":
      return `Kueue's settings in ${object} are unknown or secret.`;
    case "elsewhere":
      return `${object} takes values from elsewhere, which may hold Kueue's settings.`;
    case "broken":
      return `Kueue's Configuration in ${object} cannot be read, since ${detail}.`;
    case "disputed":
      return `${object} and ${detail} give Kueue different settings.`;
  }
}

const GIVE_CONFIGURATION = "Give Kueue's Configuration too, by itself or in its ConfigMap.";

/** By why the settings cannot be read. */
export const WAYS_TO_SETTINGS: Record<UnreadSettings["why"], string> = {
  hidden: GIVE_CONFIGURATION,
  elsewhere: GIVE_CONFIGURATION,
  broken: "Correct it, since Kueue would not start with it.",
  disputed: "Give only the one that the cluster runs with.",
};
