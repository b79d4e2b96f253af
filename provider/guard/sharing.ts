/** What the guard makes of the NodePools that share a node class with the pool. */
import { dig } from "../core/data";
import { AS_WRITTEN } from "../core/findings";
import { unlessSecret, type Val } from "../core/held";
import { say, shown } from "../core/saying";
import { Doc } from "../kinds/doc";
import { renewsWhenEmpty } from "../review/karpenter/renewal";
import type { Unseen } from "../review/update";
import type { StoredObject } from "./earlier";
import type { Pending } from "./pending";
import { changedClasses, type Sharer } from "./sharers";
import { inClear } from "./values";

function nameToShow({ manifest }: Sharer): string {
  return unlessSecret(dig(manifest, "metadata", "name") as Val<string>) ?? "[secret]";
}

/** Those that are sure to use a class that the update edits. */
export function driftingSharers({ sharers = [], leaving }: Pending): Sharer[] {
  if (sharers instanceof Error) return [];
  return sharers.filter(({ nodeClass, mayBeElsewhere }) => !mayBeElsewhere && !leaving.includes(nodeClass));
}

/** The names of those whose jobs an edit to one of these objects evicts. */
export function exposedSharers(pending: Pending, edited: StoredObject[]): string[] {
  return driftingSharers(pending)
    .filter(({ nodeClass }) => edited.includes(nodeClass))
    .filter(({ manifest }) => !renewsWhenEmpty(new Doc(inClear(manifest), AS_WRITTEN)))
    .map(nameToShow)
    .sort();
}

const ASK_REVIEW = "workpool review of the preview tells that.";
const OF_DELETION = `It names a node class that this update deletes, and can start no node without it. The guard does not see whether the update gives it another. ${ASK_REVIEW}`;
const OF_CLUSTER = `It names a node class that changes, and the stack has a second class of that name. The guard does not know which cluster it is in, and so whether its nodes drift. ${ASK_REVIEW}`;

function doubtOnStack({ message }: Error): Unseen {
  const reason = say`The stack's state could not be read (${shown(message)}). So it is not known whether a NodePool outside the pool uses the node class that changes, and loses its nodes. ${ASK_REVIEW}`;
  return { kind: "Stack", name: "state", reason };
}

/** `isSafe` says whether the edit to a class drifts no node, whoever uses it. */
export function doubtsOnSharers(pending: Pending, isSafe: (nodeClass: StoredObject) => boolean): Unseen[] {
  const { sharers = [], leaving } = pending;
  const matters = (nodeClass: StoredObject): boolean => leaving.includes(nodeClass) || !isSafe(nodeClass);
  if (sharers instanceof Error) return changedClasses(pending).some(matters) ? [doubtOnStack(sharers)] : [];

  const drifting = driftingSharers(pending);
  const doubted = sharers.filter((sharer) => !drifting.includes(sharer) && matters(sharer.nodeClass));
  return doubted.map((sharer) => ({
    kind: "NodePool",
    name: nameToShow(sharer),
    reason: leaving.includes(sharer.nodeClass) ? OF_DELETION : OF_CLUSTER,
  }));
}
