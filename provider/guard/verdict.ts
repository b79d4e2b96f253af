/** Whether a pool lets its update go ahead, and what it says. */
import { dig } from "../core/data";
import { peek } from "../core/held";
import type { Ruling } from "../review/notices";
import type { Review } from "../review/review";
import type { StoredObject } from "./earlier";
import type { Pending } from "./pending";
import { reviewOf } from "./review";
import type { Settings } from "./settings";
import { acceptanceOf, changeOf, nodeDifferences, tokenOf, type Acceptance } from "./token";
import { hasUnknown } from "./values";

export interface Verdict {
  review: Review;
  /** The objects whose change needs a token. */
  refused: StoredObject[];
  /** What `pulumi up` does under the mode `refuse`. Absent if it needs no token. */
  ruling?: Ruling;
  acceptance?: Acceptance;
}

function refusedIn(review: Review, { expected, leaving }: Pending): StoredObject[] {
  const labels = new Set(
    review.changes.filter(({ isUnasked }) => isUnasked).map(({ kind, name }) => `${kind}/${name}`),
  );
  const isRefused = ({ manifest }: StoredObject): boolean =>
    labels.has(`${String(manifest.kind)}/${String(peek(dig(manifest, "metadata", "name")))}`);
  return [...expected.flatMap(({ stored }) => stored ?? []), ...leaving].filter(isRefused);
}

export function verdictOn(pending: Pending, { tokens }: Settings, now: Date): Verdict {
  const review = reviewOf(pending, now);
  const refused = refusedIn(review, pending);
  const isOpen = pending.expected.some(
    ({ stored, manifest }) => stored && manifest !== stored.manifest && hasUnknown(nodeDifferences(stored, manifest)),
  );
  const verdict = { review, refused };
  // A token that is set may be the one that an earlier try of this update gave.
  if (isOpen)
    return { ...verdict, ruling: { is: refused.length > 0 && tokens.length === 0 ? "refused-later" : "open" } };
  if (refused.length === 0) return verdict;

  const changes = refused.map((child) =>
    changeOf(child, pending.expected.find(({ stored }) => stored === child)?.manifest),
  );
  const acceptance = acceptanceOf(changes, tokens, pending.earlier.acceptance);
  if (acceptance) return { ...verdict, acceptance, ruling: { is: "accepted", token: acceptance.token } };
  return { ...verdict, ruling: { is: "refused", token: tokenOf(changes) } };
}
