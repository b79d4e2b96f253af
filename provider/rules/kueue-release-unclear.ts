/** Objects that state releases of Kueue which disagree, or one that workpool does not know. */
import { warningRule } from "../core/findings";
import { isNamedVersion } from "../kinds/kueue/version";
import { disputeText, strangeReleaseText } from "../model/install/assumptions";
import { statedReleases } from "../model/install/releases";
import type { SnapshotRule } from "./rule";

export const KUEUE_RELEASE_UNCLEAR: SnapshotRule = {
  ...warningRule(
    "kueue-release-unclear",
    "The files name different releases of Kueue, or an unknown one. Make them agree, or name the release with `--kueue-version`.",
  ),
  check({ objects }, report) {
    const stated = objects.index(statedReleases);
    const dispute = disputeText(objects);
    if (dispute) report.about(stated[0].doc).add(KUEUE_RELEASE_UNCLEAR, [], `${dispute} Make them agree.`);

    // The user has been told of a release that an input or the command line names.
    for (const one of stated.filter(({ doc }) => !isNamedVersion(doc))) {
      const message = strangeReleaseText(one);
      if (message) report.about(one.doc).add(KUEUE_RELEASE_UNCLEAR, [], message);
    }
  },
};
