/** docs/_index.md, in the form that the Pulumi Registry asks for: see docs/overview-page.md in pulumi/registry. */
import { MADE } from "./markdown";
import { examplePrograms, type Program } from "./programs";
import { DISPLAY_NAME, SUMMARY } from "./pulumi-schema";

/** The Registry shows one language at a time. GitHub shows them all, each under a line that names it. */
function chooser(programs: Program[]): string {
  const languages = programs.map(({ language }) => language).join(",");
  const tabs = programs.map(
    ({ language, block }) => `{{% choosable language ${language} %}}\n\n${block}\n\n{{% /choosable %}}`,
  );
  return [`{{< chooser language "${languages}" >}}`, ...tabs, "{{< /chooser >}}"].join("\n\n");
}

export function overviewPage(): string {
  return `---
title: ${DISPLAY_NAME}
meta_desc: ${SUMMARY}
layout: package
---

${MADE}

\`WorkPool\` declares capacity for batch jobs on Kubernetes. It configures [Karpenter](https://karpenter.sh), which buys nodes, and [Kueue](https://kueue.sigs.k8s.io), which makes jobs wait their turn for them.
You state the limits once, and it derives the queues. It refuses bad input at preview, and stops an update that would replace every node until you accept it.

## Installation

Follow [Installation & Configuration](installation-configuration.md). The project publishes to no package registry, so never download workpool by name.

## Example Usage

Here two teams share up to 32 GPUs. The program writes manifests to a folder. For a real cluster, give the Kubernetes provider a \`context\` in place of its settings.

To try it in a clone, run \`npm ci\` and \`npm run build\`. Then run \`pulumi install\` and \`pulumi up\` in your language's folder under \`examples\`. The tests run each program but the C# one, which they only parse.

${chooser(examplePrograms())}

## Configuration

Both settings belong to [the guard](guard.md). Set one with \`pulumi config set workpool:guard warn\`, or with its variable, which wins.

- \`guard\` (optional, not secret) is \`refuse\`, the default, or \`warn\` or \`off\`. Its variable is \`WORKPOOL_GUARD\`.
- \`accept\` (optional, not secret) lists the tokens of refused updates that you accept, separated by commas. Its variable is \`WORKPOOL_ACCEPT\`.
`;
}
