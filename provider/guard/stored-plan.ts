/**
 * What a pool stores of its plan when an update finishes. A transform edits an object after the pool has planned it,
 * so the state may differ from a plan that has not changed. The pool therefore stores how the two differed.
 *
 * An object that was not written may also differ from its plan because `--target` or `--exclude` has left it out, and
 * the engine does not tell a pool of that. To take such a pending edit for a transform's would let it pass unseen later.
 */
import { dig, type Fields } from "../core/data";
import { differences } from "../core/differences";
import { isAlwaysBlocked, keepsUntilEmpty, readBudgets, type SettledBudget } from "../kinds/node-pool/allowance";
import type { Earlier } from "./earlier";
import { editOf, type Expected } from "./expected";
import { inClear, normalized } from "./values";
import type { GuardVerdict } from "./verdict";

export interface StoredPlan {
  /** Each difference between the plan and what was written for it, as `editOf` gives it. */
  edits: string[];
  /** The differences that a token accepted, and that were left afterwards. They are edits if the child has the stamp. */
  accepted: { key: string; stamp: string; edits: string[] }[];
  /** The names of the NodePools whose flavors are retired. */
  retired: string[];
  /** The names of the NodePools that had `drift: whenEmpty`, and where a budget of 0 has kept the old nodes ever since. */
  renewing?: string[];
  /** The id of the pool's Kubernetes provider. */
  provider?: string;
}

/**
 * For the option `hideDiffs` of an object whose change is accepted, in which it names no field. A child that is left
 * out keeps its old options, so the next run sees by this whether its step was taken.
 */
export function stampOf({ stored }: Expected, verdict: GuardVerdict | undefined): string | undefined {
  const isAccepted = verdict?.acceptance !== undefined && verdict.refused.some((child) => child === stored);
  return isAccepted ? `accepted_${verdict.acceptance!.token}` : undefined;
}

/** The edits that are known to be a transform's. */
export function knownEdits({ plan, objects }: Earlier): Set<string> {
  const proved = plan?.accepted.filter(({ key, stamp }) =>
    objects.some((child) => child.key === key && child.state.hideDiff?.includes(stamp)),
  );
  return new Set([...(plan?.edits ?? []), ...(proved ?? []).flatMap(({ edits }) => edits)]);
}

/** An object once its step is over. */
export interface Outcome extends Expected {
  /** The inputs that the Kubernetes provider has for it now. */
  inputs: Fields;
}

function isWritten({ stored, inputs }: Outcome): boolean {
  return !stored || differences(normalized(dig(stored.state.outputs, "__inputs")), inputs).length > 0;
}

/** Whether the stored NodePool keeps drifted nodes, which the guard has let pass for that reason. */
export function wasRenewing(manifest: Fields, { plan }: Earlier): boolean {
  if (manifest.kind !== "NodePool") return false;
  const isListed = plan?.renewing?.includes(String(dig(manifest, "metadata", "name"))) ?? false;
  return isListed || keepsUntilEmpty(budgetsOf(manifest));
}

function budgetsOf(manifest: Fields): SettledBudget[] {
  const budgets = readBudgets(inClear(manifest.spec));
  return typeof budgets === "string" ? [] : budgets;
}

function isStillRenewing({ stored, inputs }: Outcome, earlier: Earlier): boolean {
  return stored !== undefined && wasRenewing(stored.manifest, earlier) && isAlwaysBlocked(budgetsOf(inputs), "Drifted");
}

interface Finished {
  outcomes: Outcome[];
  /** Absent if nothing was reviewed. */
  verdict?: GuardVerdict;
  provider?: string;
}

/** Undefined while the pool has none, and differences are left that could take nodes. */
export function planToStore({ outcomes, verdict, provider }: Finished, earlier: Earlier): StoredPlan | undefined {
  const known = knownEdits(earlier);
  const retired = outcomes.filter(({ object }) => object.retired && object.manifest.kind === "NodePool");
  const renewing = outcomes.filter((outcome) => isStillRenewing(outcome, earlier));
  const plan: StoredPlan = {
    edits: [],
    accepted: [],
    retired: retired.map(({ object }) => object.manifest.metadata.name),
    renewing: renewing.map(({ object }) => object.manifest.metadata.name),
    provider,
  };

  for (const outcome of outcomes) {
    const edits = differences(outcome.planned, outcome.inputs).map((one) => editOf(outcome.planned, one));
    if (edits.length === 0) continue;

    const stamp = stampOf(outcome, verdict);
    // With no earlier plan, the least harm is to trust what the guard would let pass in any case.
    const isTrusted = !earlier.plan && verdict?.refused.every((child) => child !== outcome.stored);
    const wasWritten = isWritten(outcome);
    if (wasWritten || isTrusted) plan.edits.push(...edits);
    else if (!earlier.plan && !stamp) return undefined;
    else plan.edits.push(...edits.filter((edit) => known.has(edit)));
    if (stamp && !wasWritten) plan.accepted.push({ key: outcome.key, stamp, edits });
  }
  return plan;
}
