/** A slip in `kind` or `apiVersion` would otherwise hide an object from every rule. */
import { entry } from "../core/data";
import { Report, errorRule } from "../core/findings";
import { isUnknown } from "../core/held";
import { closeTo, quote } from "../core/words";
import type { Doc } from "../kinds/doc";
import { kindKey } from "../kinds/identity";
import { KINDS } from "../kinds/kinds";

export const MISNAMED = errorRule(
  "unknown-kind",
  "The cluster refuses the object's `kind` or `apiVersion`. It is missing, is a slip for one that workpool knows, or is one that Karpenter 1 no longer has. Correct it.",
);

/** The kinds of Karpenter's alpha API, which release 0.33 removed, and what took their place. */
const REPLACED: Record<string, string> = {
  "karpenter.sh/Provisioner": "a NodePool",
  "karpenter.k8s.aws/AWSNodeTemplate": "an EC2NodeClass",
};
const KIND_FORM = /^[a-z][-a-z0-9]*$/i;

export function checkKindName({ id: { group, kind }, manifest }: Doc, report: Report): void {
  if (isUnknown(manifest.kind) || isUnknown(manifest.apiVersion)) return;
  const successor = entry(REPLACED, kindKey({ group, kind }));
  if (successor) return report.add(MISNAMED, ["kind"], `Karpenter 1 has no kind ${kind}. Rewrite it as ${successor}.`);
  const known = KINDS.filter(({ onlyInPools }) => !onlyInPools);
  const ofGroup = known.filter((other) => other.group === group).map(({ name }) => name);
  if (ofGroup.length > 0) {
    const meant = closeTo(kind, ofGroup);
    const wayOut = meant ? `Did you mean ${quote(meant)}?` : `Give one, such as ${ofGroup[0]}.`;
    if (meant || !KIND_FORM.test(kind))
      report.add(MISNAMED, ["kind"], `${group} has no kind ${quote(kind)}. ${wayOut}`);
  }
  // Other projects have kinds of these names too, in groups that are nothing like Karpenter's or Kueue's.
  const isMeant = (home: string): boolean =>
    group === "" || ofGroup.length > 0 || group.split(".")[0] === home.split(".")[0] || closeTo(group, [home]) === home;
  const home = known.find((other) => other.name === kind && isMeant(other.group));
  if (!home) return;
  const apiVersion = `${home.group}/${home.versions.at(-1) ?? "v1"}`;
  report.add(MISNAMED, ["apiVersion"], `A ${kind} belongs to the group ${home.group}. Write ${quote(apiVersion)}.`);
}
