/** Whether a pool lets its update go ahead, and what it says. */
import { dig } from "../core/data";
import type { Ruling } from "../review/notices";
import type { Review } from "../review/review";
import type { Earlier, StoredObject } from "./earlier";
import type { Expected } from "./expected";
import type { Pending } from "./pending";
import { changeTo, reviewOf } from "./review";
import type { GuardSettings } from "./settings";
import { exposedSharers } from "./sharing";
import { wasRenewing } from "./stored-plan";
import { acceptanceOf, changeOf, nodeDifferences, nodeFieldOf, tokenOf, type Acceptance } from "./token";
import { hasUnknown } from "./values";

export interface GuardVerdict {
  review: Review;
  /** The objects whose change needs a token. */
  refused: StoredObject[];
  /** What `pulumi up` does under the mode `refuse`. Absent if it needs no token. */
  ruling?: Ruling;
  acceptance?: Acceptance;
}

/** Whether a value that decides a refusal is not known yet. Where no job can be touched, none does. */
function mayBeRefused({ stored, manifest }: Expected, review: Review, earlier: Earlier): boolean {
  if (!stored || manifest === stored.manifest || !nodeFieldOf(String(manifest.kind))) return false;
  if (changeTo(stored, review.changes)?.jobs === "none") return false;
  if (hasUnknown(nodeDifferences(stored, manifest))) return true;
  return wasRenewing(stored.manifest, earlier) && hasUnknown(dig(manifest, "spec", "disruption"));
}

function refusedIn(review: Review, { expected, leaving }: Pending): StoredObject[] {
  const unasked = review.changes.filter(({ isUnasked }) => isUnasked);
  const isRefused = (stored: StoredObject): boolean => changeTo(stored, unasked) !== undefined;
  return [...expected.flatMap(({ stored }) => stored ?? []), ...leaving].filter(isRefused);
}

export function guardVerdict(pending: Pending, { tokens }: GuardSettings, now: Date): GuardVerdict {
  const review = reviewOf(pending, now);
  const refused = refusedIn(review, pending);
  const isOpen = pending.expected.some((expected) => mayBeRefused(expected, review, pending.earlier));
  const verdict = { review, refused };
  if (isOpen) {
    // A token that is set may be the one that an earlier try of this update gave.
    const willBeRefused = refused.length > 0 && tokens.length === 0;
    return { ...verdict, ruling: { is: willBeRefused ? "refused-later" : "open" } };
  }
  if (refused.length === 0) return verdict;

  const changes = refused.map((child) => {
    const next = pending.expected.find(({ stored }) => stored === child);
    return changeOf(child, next?.manifest, exposedSharers(pending, [child]));
  });
  const acceptance = acceptanceOf(changes, tokens, pending.earlier.acceptance);
  if (acceptance) return { ...verdict, acceptance, ruling: { is: "accepted", token: acceptance.token } };
  return { ...verdict, ruling: { is: "refused", token: tokenOf(changes) } };
}
