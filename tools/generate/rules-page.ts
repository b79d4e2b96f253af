/** docs/rules.md */
import type { Rule } from "../../provider/core/findings";
import { page, paragraphs } from "./markdown";

function firstSentence({ summary }: Rule): string {
  return summary.split(/(?<=\.) (?=[A-Z`])/)[0];
}

/** Each id is a heading, and so an anchor. */
function entries(rules: Rule[]): string {
  return paragraphs(rules.map((rule) => `### ${rule.id}\n\n${firstSentence(rule)}`));
}

export function rulesPage(rules: Rule[]): string {
  const errors = rules.filter(({ severity }) => severity === "error");
  return page("Rules", [
    "Every finding ends with one of these ids. For a rule's full text and its way out, run `workpool rules ID`. A check that needs an unknown value runs at `pulumi up`.",
    "## Errors",
    "An error stops the preview, and makes `workpool check` exit with 1.",
    entries(errors.filter(({ stricter }) => !stricter)),
    "## Errors that can be warnings",
    "These also refuse some things that the cluster would take. On a manifest, a patch or a `podSpec`, those are only warnings.",
    entries(errors.filter(({ stricter }) => stricter)),
    "## Warnings",
    "A warning is about valid input that may surprise you. To silence it, list its id in a pool's `ignoreWarnings`, or in an object's annotation `workpool/ignore`.",
    entries(rules.filter(({ severity }) => severity === "warning")),
  ]);
}
