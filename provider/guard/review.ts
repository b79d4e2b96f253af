/** Reviews a pool's plan against its earlier state. Secrets are compared in clear, and none is in what comes back. */
import type { AddedType } from "../clouds/machine";
import { canonical, dig, type Fields } from "../core/data";
import { differences } from "../core/differences";
import { AS_WRITTEN } from "../core/findings";
import { derive, unlessSecret, type Val } from "../core/held";
import { plainText, say, shownFew, type Words } from "../core/saying";
import { Doc, type Provenance } from "../kinds/doc";
import { identify } from "../kinds/identity";
import { fieldName } from "../review/difference";
import { review, type Change, type Review } from "../review/review";
import { updateOf, type Unseen, type Versions } from "../review/update";
import { nameInUrn } from "../sources/pulumi-state";
import type { Earlier, StoredObject } from "./earlier";
import { hasOtherProvider, type Pending } from "./pending";
import type { Sharer } from "./sharers";
import { doubtsOnSharers, driftingSharers } from "./sharing";
import { wasRenewing } from "./stored-plan";
import { hasSecret, inClear, masked, normalized } from "./values";

/** `inClear` or `masked` */
type Reading = <T>(tree: T) => T;

function typesIn(types: unknown, read: Reading): Val<AddedType[]> {
  return derive(read(normalized(types)), (plain) => (plain ?? []) as AddedType[]);
}

/** Only a NodePool is marked. Whether its flavor has quota is for the stored queues to tell, which `--target` may have left out. */
function wasRetired(manifest: Fields, { plan }: Earlier): boolean | undefined {
  return manifest.kind === "NodePool" ? plan?.retired.includes(String(dig(manifest, "metadata", "name"))) : undefined;
}

function versionsOf(pending: Pending, read: Reading): Versions[] {
  const { urn, earlier, expected, leaving, instanceTypes, karpenterVersion } = pending;
  const pool = { karpenterVersion, hears: () => true, failed: false };
  const shared: Provenance = { ...AS_WRITTEN, parent: urn, pool };

  // A state from before pools stored their types had, as far as can be told, those of today.
  const oldTypes = typesIn(earlier.instanceTypes ?? (earlier.plan ? [] : instanceTypes), read);
  const newTypes = typesIn(instanceTypes, read);
  const storedDoc = ({ manifest, state }: StoredObject): Doc =>
    new Doc(read(manifest), {
      ...shared,
      instanceTypes: oldTypes,
      retired: wasRetired(manifest, earlier),
      wasRenewing: wasRenewing(manifest, earlier),
      retained: state.retainOnDelete === true,
      protected: state.protect === true,
    });

  const staying = expected.map(({ object, stored, manifest }): Versions => {
    const before = stored && storedDoc(stored);
    const written = before && manifest === stored.manifest ? before.manifest : read(manifest);
    const { madeFor, mayEvict } = object;
    const after = new Doc(written, { ...shared, instanceTypes: newTypes, madeFor, mayEvict });
    // Of the objects to adopt, only those that can take nodes are read. The others are taken to be as planned.
    return { before: before ?? (object.adopt ? after : undefined), after, adopted: stored?.isLive };
  });
  return [...staying, ...leaving.map((stored) => ({ before: storedDoc(stored) }))];
}

/** Another pool's own guard reviews what the update does to its NodePool, so here that stays as it is. */
function versionsOfSharer({ manifest, pool }: Sharer, read: Reading): Versions {
  const doc = new Doc(read(manifest), { ...AS_WRITTEN, parent: pool });
  return { before: doc, after: doc };
}

function otherProvider(pending: Pending): Unseen[] {
  if (!hasOtherProvider(pending)) return [];
  const reason =
    "The pool's Kubernetes provider is another than before, or is not known yet. Unless it is for the same cluster, Pulumi replaces every object. It refuses to replace a NodePool that deletionPolicy protects.";
  return [{ kind: "Provider", name: nameInUrn(pending.provider.urn) || pending.provider.urn, reason }];
}

/** The fields of the change's object that have a secret, before or after, and that change. */
function changedSecrets({ kind, name }: Change, { expected }: Pending): string[] {
  const isSubject = (manifest: Fields): boolean => manifest.kind === kind && identify(manifest).name === name;
  return expected
    .flatMap(({ stored, manifest }) => (stored && isSubject(manifest) ? differences(stored.manifest, manifest) : []))
    .filter(hasSecret)
    .map(({ path }) => fieldName(path));
}

function secretReason(change: Change, pending: Pending): Words {
  const fields = changedSecrets(change, pending);
  if (fields.length === 0) return "More of the reason rests on a secret, so it is not shown.";
  return say`A secret changes in ${shownFew(fields)}. What follows from its value is not shown.`;
}

function subjectOf({ kind, namespace, name }: Change): string {
  return canonical([kind, namespace, name]);
}

function ifEqual<T>(clear: T, blind: T | undefined): T | undefined {
  return canonical(clear) === canonical(blind) ? clear : undefined;
}

/** Keeps the verdicts of `clear`, and of its words and figures only those that `blind` found without the secrets. */
function withoutSecrets(clear: Review, blind: Review, pending: Pending): Review {
  const twins = new Map(blind.changes.map((change) => [subjectOf(change), change]));
  const changes = clear.changes.map((change): Change => {
    const twin = twins.get(subjectOf(change));
    const open = new Set(twin?.reasons.map(plainText));
    const reasons = change.reasons.filter((reason) => open.has(plainText(reason)));
    if (reasons.length < change.reasons.length && change.level !== "safe") reasons.push(secretReason(change, pending));
    return { ...change, reasons, namespace: twin?.namespace, hourlyCost: ifEqual(change.hourlyCost, twin?.hourlyCost) };
  });
  return { ...clear, changes, hourlyCost: ifEqual(clear.hourlyCost, blind.hourlyCost) };
}

export function changeTo({ manifest }: StoredObject, changes: Change[]): Change | undefined {
  const { kind, name } = identify(manifest);
  return changes.find((change) => change.kind === kind && change.name === name);
}

export function reviewOf(pending: Pending, now: Date): Review {
  const { earlier, expected, instanceTypes } = pending;
  // The pool upgrades nothing, so its objects are judged under one release.
  const settings = { now, allow: [], kueueVersion: unlessSecret(pending.kueueVersion) };
  const reviewOfAll = (versions: Versions[], doubts: Unseen[] = []): Review =>
    review({ ...updateOf(versions), unseen: [...otherProvider(pending), ...doubts] }, settings);

  const sharers = driftingSharers(pending);
  const reviewBy = (read: Reading): Review => {
    const own = versionsOf(pending, read);
    const alone = reviewOfAll(own);
    const doubts = doubtsOnSharers(pending, (nodeClass) => changeTo(nodeClass, alone.changes)?.level === "safe");
    if (sharers.length + doubts.length === 0) return alone;

    const others = sharers.map((sharer) => versionsOfSharer(sharer, read));
    // The cost ceiling stays that of the pool.
    return { ...reviewOfAll([...own, ...others], doubts), hourlyCost: alone.hourlyCost };
  };

  const clear = reviewBy(inClear);
  const manifests = [...earlier.objects, ...expected, ...sharers].map(({ manifest }) => manifest);
  const mayShowAll = clear.level === "safe" || !hasSecret([manifests, instanceTypes, earlier.instanceTypes]);
  return mayShowAll ? clear : withoutSecrets(clear, reviewBy(masked), pending);
}
