/** The input `kueueVersion`. It decides no object. */
import type { Report } from "../core/findings";
import type { Val } from "../core/held";
import { held, optional } from "../core/schema";
import { KUEUE_VERSION_NEWER, NEWEST_LINE, OLDEST_LINE, kueueVersion, parseVersion } from "../kinds/kueue/version";

export const kueueVersionInputs = {
  kueueVersion: optional(
    held(kueueVersion),
    `The cluster's release of Kueue, such as \`"0.19.2"\`.\n\n\`"0.19"\` stands for the newest patch that workpool knows. It knows 0.${OLDEST_LINE} to 0.${NEWEST_LINE}. A secret counts as not given. Default: both 0.17.0 and 0.19.2 are checked.`,
    "Changing it changes no object, but is reviewed as an upgrade.",
  ),
};

export function checkKueueVersion(written: Val<string> | undefined, report: Report): void {
  report.check(written, (version = "") => {
    const minor = parseVersion(version)?.release.minor ?? 0;
    if (minor > NEWEST_LINE) report.add(KUEUE_VERSION_NEWER, ["kueueVersion"]);
  });
}
