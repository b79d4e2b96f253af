/** The resource options that Pulumi hands to a component and does not apply to its children. */
import type * as pulumi from "@pulumi/pulumi";
import type { Fields } from "../core/data";
import { warningRule, type Report } from "../core/findings";
import { chooseFrom, quote } from "../core/words";
import { DEFAULT_PROVIDER, type Provider } from "../guard/earlier";
import { UNKNOWN_MARK } from "../sources/pulumi-state";
import { settled } from "./outputs";

export const IDLE_OPTION = warningRule(
  "option-no-effect",
  "The resource option, or this entry, does nothing to the pool. Remove it; docs/options.md says what works.",
);

/** tools/build/sdk-fixes.ts makes the server pass on these two as well. */
export type PoolOptions = pulumi.ComponentResourceOptions &
  Pick<pulumi.CustomResourceOptions, "additionalSecretOutputs" | "deleteBeforeReplace">;

const NEVER_REPLACED =
  "It replaces none of the pool's objects, since replacing a NodePool would drain every node at once. Remove it; to replace the nodes at the pace of the budgets, change one of nodeAnnotations.";

export function warnOfIdleOptions(options: PoolOptions, outputs: Fields, report: Report): void {
  const { replaceOnChanges, replaceWith, replacementTrigger, deleteBeforeReplace, additionalSecretOutputs } = options;
  const warn = (path: (string | number)[], message: string): void =>
    report.add(IDLE_OPTION, ["options", ...path], message);

  if (replaceOnChanges?.length) warn(["replaceOnChanges"], NEVER_REPLACED);
  if (replaceWith?.length) warn(["replaceWith"], NEVER_REPLACED);
  if (replacementTrigger !== undefined && replacementTrigger !== null) warn(["replacementTrigger"], NEVER_REPLACED);
  if (deleteBeforeReplace)
    warn(["deleteBeforeReplace"], "An object that keeps its name is deleted first in any case. Remove it.");

  additionalSecretOutputs?.forEach((name, i) => {
    if (Object.hasOwn(outputs, name)) return;
    const guess = chooseFrom(name, Object.keys(outputs), "Use one that docs/outputs.md lists.");
    warn(["additionalSecretOutputs", i], `The pool has no output ${quote(name)}.${guess}`);
  });
}

/** The provider that the pool's objects get. */
export async function kubernetesProvider({ providers }: PoolOptions): Promise<Provider> {
  const provider = (providers as Record<string, pulumi.ProviderResource> | undefined)?.kubernetes;
  if (!provider) return DEFAULT_PROVIDER;
  const id = await settled(provider.id);
  return { urn: (await settled(provider.urn))!, id: id === UNKNOWN_MARK ? undefined : id };
}
