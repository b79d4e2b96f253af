/**
 * What a pool stores of its plan when an update finishes. A transform edits an object after the pool has planned it,
 * so the state may differ from a plan that has not changed. The pool therefore stores how the two differed.
 */
import { dig, type Fields } from "../core/data";
import { differences } from "../core/differences";
import { editOf, type Expected } from "./expected";
import type { Verdict } from "./verdict";
import { opened } from "./values";

export interface StoredPlan {
  /** Each difference between the plan and what was written for it, as `editOf` gives it. */
  edits: string[];
  /** The names of the NodePools whose flavors are retired. */
  retired: string[];
  /** The id of the pool's Kubernetes provider. */
  provider?: string;
}

/** An object once its step is over. */
export interface Outcome extends Expected {
  /** The inputs that the Kubernetes provider has for it now. */
  inputs: Fields;
}

function isWritten({ stored, inputs }: Outcome): boolean {
  return !stored || differences(opened(dig(stored.state.outputs, "__inputs")), inputs).length > 0;
}

/**
 * An object that was not written may differ from its plan because of a transform, or because `--target` has left it
 * out, and the engine does not tell which. To take a pending edit for a transform's would let it pass unseen later.
 */
function trustIn(outcomes: Outcome[], verdict: Verdict, earlier: StoredPlan | undefined): (one: Outcome) => boolean {
  const isRefused = ({ stored }: Outcome): boolean => verdict.refused.some((child) => child === stored);
  // An update that was accepted, and then wrote none of what it was accepted for, had nothing to write.
  const wasNeedless = verdict.ruling?.is === "accepted" && !outcomes.filter(isRefused).some(isWritten);
  return (outcome) => isWritten(outcome) || (isRefused(outcome) ? wasNeedless : earlier === undefined);
}

export interface Finished {
  outcomes: Outcome[];
  /** Absent if nothing was reviewed. */
  verdict?: Verdict;
  provider?: string;
}

/** Undefined while the pool has none, and differences are left that no one has vouched for. */
export function planToStore(
  { outcomes, verdict, provider }: Finished,
  earlier: StoredPlan | undefined,
): StoredPlan | undefined {
  const known = new Set(earlier?.edits);
  const isTrusted = verdict ? trustIn(outcomes, verdict, earlier) : isWritten;
  const edits: string[] = [];
  for (const outcome of outcomes) {
    const found = differences(outcome.planned, outcome.inputs).map((one) => editOf(outcome.planned, one));
    const kept = found.length === 0 || isTrusted(outcome) ? found : found.filter((edit) => known.has(edit));
    if (!earlier && kept.length < found.length) return undefined;
    edits.push(...kept);
  }
  const retired = outcomes.filter(({ object }) => object.retired && object.manifest.kind === "NodePool");
  return { edits, retired: retired.map(({ object }) => object.manifest.metadata.name), provider };
}
