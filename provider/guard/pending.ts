/** The update that a pool is about to make. */
import type { Val } from "../core/held";
import { providerOf, type Earlier, type Provider, type StoredObject } from "./earlier";
import type { Expected } from "./expected";
import type { Sharer } from "./sharers";

export interface Pending {
  /** The pool's Pulumi name. */
  pool: string;
  urn: string;
  earlier: Earlier;
  expected: Expected[];
  /** The children that leave the stack. */
  leaving: StoredObject[];
  /** The inputs of these names. */
  instanceTypes?: unknown;
  karpenterVersion?: Val<string>;
  kueueVersion?: Val<string>;
  provider: Provider;
  /** Looked for only if a node class changes. It is an error if the stack could not be read. */
  sharers?: Sharer[] | Error;
}

/** A transform may give the children another provider than the pool has, and then does so again. */
export function hasOtherProvider({ earlier, provider: { id } }: Pending): boolean {
  if (id !== undefined && id === earlier.plan?.provider) return false;
  return earlier.objects.some((stored) => providerOf(stored).id !== id);
}

/** Whether there is nothing to review. A pool that is new, and adopts nothing, takes nothing from anyone. */
export function isIdle(pending: Pending): boolean {
  const { expected, leaving } = pending;
  if (leaving.length > 0 || hasOtherProvider(pending)) return false;
  const isNew = expected.every(({ stored }) => !stored);
  return isNew || expected.every(({ stored, manifest }) => manifest === stored?.manifest);
}
