/** A LeaseCandidate (kubernetes/kubernetes: pkg/apis/coordination/validation/validation.go). */
import compareVersions from "semver/functions/compare";
import parseVersion from "semver/functions/parse";
import { errorRule, type Report } from "../core/findings";
import type { Path } from "../core/path";
import { must, text, type Schema } from "../core/schema";
import { quote } from "../core/words";
import { NAME, nonEmptyText } from "../units/names";
import { isConfigKey, orEmpty } from "./built-in";
import { byVersion, fields, needed, type Body, type TypeOf } from "./fields";
import type { Kind } from "./kind";
import { COORDINATION, OLDEST, WITHOUT_STATUS, strategy } from "./lease";
import { looseMetadata } from "./metadata";

export const VERSION = errorRule(
  "candidate-version",
  'A candidate\'s versions are strict semantic versions. They have three parts and no "v", such as "1.2.3". Correct it.',
);
export const EMULATION = errorRule(
  "candidate-emulation",
  "`emulationVersion` may not be above `binaryVersion`, and `OldestEmulationVersion` needs one above 0.0.0. Correct it.",
);

function versionProblem(version: string): string | undefined {
  if (/^\d\S*$/.test(version) && parseVersion(version)) return undefined;
  return `${quote(version)} is no strict semantic version. Write it like "1.2.3", with no "v".`;
}

function candidateNameProblem(name: string): string | undefined {
  if (isConfigKey(name)) return undefined;
  return `${quote(name)} is no candidate name. Use up to 253 letters, digits, "-", "_" and ".".`;
}

export const candidateName: Schema<string> = text(must(NAME, candidateNameProblem));
export const candidateVersion: Schema<string> = text(must(VERSION, versionProblem));

const schema = byVersion(() => {
  const spec = fields({
    leaseName: needed(nonEmptyText),
    binaryVersion: needed(candidateVersion),
    emulationVersion: orEmpty(candidateVersion),
    strategy: needed(strategy),
    pingTime: text(),
    renewTime: text(),
  });
  return fields({ ...WITHOUT_STATUS, metadata: needed(looseMetadata), spec: needed(spec) });
});

export type LeaseCandidate = TypeOf<typeof schema>;

export function checkEmulation(
  candidate: Omit<Body<LeaseCandidate["spec"]>, "leaseName">,
  at: Path,
  report: Report,
): void {
  const path = [...at, "emulationVersion"];
  report.check([candidate.emulationVersion, candidate.strategy], ([emulation, strategy]) => {
    if (strategy !== OLDEST || (emulation && compareVersions(emulation, "0.0.0") !== 0)) return;
    report.add(
      EMULATION,
      path,
      `${OLDEST} needs an emulationVersion above 0.0.0. Give one; usually it is binaryVersion.`,
    );
  });
  report.check([candidate.emulationVersion, candidate.binaryVersion], ([emulation, binary]) => {
    if (emulation && compareVersions(emulation, binary) > 0)
      report.add(
        EMULATION,
        path,
        `${emulation} is above the binaryVersion, ${binary}. Lower it, or raise binaryVersion.`,
      );
  });
}

export const LEASE_CANDIDATE: Kind<LeaseCandidate> = {
  group: COORDINATION,
  name: "LeaseCandidate",
  namespaced: true,
  versions: [],
  onlyInPools: true,
  schema,
  check: ({ spec }, { report }) => checkEmulation(spec, ["spec"], report),
  immutable: ["spec.leaseName"],
  replaceable: true,
};
