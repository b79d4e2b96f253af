/** Why a pool needs a patch, in words for the comment above it. */
import { formatPath } from "../../core/path";
import { WAIT_FOR } from "../../pool/live";
import type { Difference } from "./differences";

const EDIT_HERE = "The inputs no longer change this list, so edit it here.";
const ONE_POLICY = "The inputs give all queues of a pool the same policies, and this queue has one of its own.";
const FROM_TAINTS =
  "A pool derives a ResourceFlavor's tolerations and node taints from the flavor's taints, and this one has others.";

function quotaReason(kind: string, { path, wanted }: Difference): string {
  if (kind === "Cohort" && path.length === 2 && wanted === undefined)
    return "A pool gives its Cohort the quota that is guaranteed to no team, and this Cohort has none. Remove this patch before you leave any.";
  if (wanted === undefined)
    return "All queues of a pool list the same flavors and resources, and this one lists fewer. While it does, its quota of the others has no effect.";
  if (Array.isArray(wanted)) return `A pool lists these in another order. ${EDIT_HERE}`;
  return path.at(-1) === "nominalQuota"
    ? "The input quota does not take this amount, so edit it here."
    : "Only a team under guaranteed has an input for a borrowing or lending limit.";
}

/** By the field below `spec`. */
const REASONS = new Map([
  [
    "nodeLabels",
    "A pool's ResourceFlavor selects on the name of its NodePool and on the well-known labels that the requirements fix. This one selects on other labels.",
  ],
  ["tolerations", FROM_TAINTS],
  ["nodeTaints", FROM_TAINTS],
  [
    "namespaceSelector",
    "A pool's queue selects the namespaces of its teams from a list, and this one does not. A change of the teams no longer changes whose jobs it admits.",
  ],
  [
    "admissionScope",
    "A pool turns on fair sharing among LocalQueues just when a team of a shared queue has a weight, and this queue differs.",
  ],
  ...["queueingStrategy", "stopPolicy", "preemption", "flavorFungibility", "admissionChecksStrategy"].map(
    (field) => [field, ONE_POLICY] as const,
  ),
]);

export function reasonFor(kind: string, difference: Difference): string {
  const { path, wanted } = difference;
  if (path.at(-1) === WAIT_FOR) return "The queue is not Active, so pulumi up would wait for it in vain.";
  if (path[0] === "metadata") return "There is no input for the labels and annotations of one object alone.";
  if (path[1] === "resourceGroups") return quotaReason(kind, difference);
  return (
    REASONS.get(`${path[1]}`) ??
    `No input gives ${formatPath(path)} what it has here.${Array.isArray(wanted) ? ` ${EDIT_HERE}` : ""}`
  );
}
