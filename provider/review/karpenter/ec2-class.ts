/** Which edits to an EC2NodeClass drift its nodes. */
import { minorOf } from "../../clouds/release";
import { dig, canonical, compact, isFields, mapValues } from "../../core/data";
import { orHidden } from "../../core/reading";
import { say, type Words } from "../../core/saying";
import { METADATA_DEFAULTS, type Ec2Spec } from "../../kinds/node-class/ec2-schema";
import { parseDuration } from "../../units/duration";
import { parseQuantity } from "../../units/quantity";
import { asSet, same, type Edit } from "../edit";
import type { Effect } from "../effect";
import type { Field } from "../field";
import type { Stack } from "../judge";
import { widerChoice } from "./consolidation";
import { driftsAll, NEW_FLAVOR } from "./drift";

export const SELECTORS = [
  "amiSelectorTerms",
  "subnetSelectorTerms",
  "securityGroupSelectorTerms",
  "capacityReservationSelectorTerms",
] as const;

type Selector = (typeof SELECTORS)[number];

/**
 * What a term selects, if no cloud is needed to tell it from another of its kind: an id, or a pinned version of an image
 * (aws/karpenter-provider-aws: pkg/cloudprovider/drift.go).
 */
function pinOf(term: unknown): string | undefined {
  const id = dig(term, "id");
  const alias = dig(term, "alias");
  if (typeof id === "string") return `id ${id}`;
  return typeof alias === "string" && !alias.endsWith("@latest") ? `alias ${alias}` : undefined;
}

/** What the rest of an edit to the class means for its selectors. */
interface SelectorContext {
  familyChanges: boolean;
  /** Whether some NodePool of the class has no node outside its reservations. */
  needsReservation: boolean;
  stack: Stack;
}

/** Undefined unless all terms of both sides are pinned, and all by id or all by alias. */
function pinnedEffects(
  field: Selector,
  old: unknown[],
  next: unknown[],
  edit: Words,
  needsReservation: boolean,
): Effect[] | undefined {
  const had = old.map(pinOf);
  const has = next.map(pinOf);
  const pinKinds = new Set([...had, ...has].map((pin) => pin?.split(" ")[0]));
  if (pinKinds.size !== 1 || pinKinds.has(undefined)) return undefined;

  const dropsAny = had.some((pin) => !has.includes(pin));
  const addsAny = has.some((pin) => !had.includes(pin));
  if (!dropsAny && !addsAny) return [];

  // A node has all of the groups, but one image and one subnet. It may have no reservation.
  const dropsAll = dropsAny && had.every((pin) => !has.includes(pin));
  const everyNodeHasOne = field !== "capacityReservationSelectorTerms" || needsReservation;
  if (field === "securityGroupSelectorTerms" || (dropsAll && everyNodeHasOne)) return [driftsAll(old, next, edit)];
  if (dropsAny) return [{ nodes: "some", reason: say`${edit}, so the nodes that use what is dropped drift.` }];
  return undefined;
}

function selectorEffects(terms: Edit<unknown[]>, field: Selector, context: SelectorContext): Effect[] {
  return terms.compare(asSet, (oldSet = [], nextSet = [], edit) => {
    if (field === "amiSelectorTerms" && context.familyChanges) return driftsAll(oldSet, nextSet, edit);

    const old = terms.before.plain ?? [];
    const next = terms.after.plain ?? [];
    const pinned = pinnedEffects(field, old, next, edit, context.needsReservation);
    if (pinned) return pinned.at(0);

    // More subnets or reservations to choose from leave the ones in use valid. More AMIs or groups may not.
    const isChoice = field === "subnetSelectorTerms" || field === "capacityReservationSelectorTerms";
    if (isChoice && oldSet.every((term) => nextSet.includes(term))) return widerChoice(edit, context.stack);
    return {
      nodes: "unknown",
      reason: say`${edit}. Nodes drift if that selects something else than they have, which only the cloud can tell.`,
    };
  });
}

/** The fields in which any change gives another hash. */
const HASHED = [
  "userData",
  "tags",
  "role",
  "instanceProfile",
  "blockDeviceMappings",
  "instanceStorePolicy",
  "detailedMonitoring",
  "associatePublicIPAddress",
  "networkInterfaces",
  "connectionTracking",
  "cpuOptions",
  "enclaveOptions",
  "placementGroupSelector",
  "context",
];

function amiFamily(spec: Field<Ec2Spec>): string | undefined {
  const family = spec.at("amiFamily").plain ?? spec.at("amiSelectorTerms").at(0).at("alias").plain;
  return family?.split("@")[0].toLowerCase();
}

/** The value as Karpenter hashes it: once Go has read it, and with lists as sets (pkg/apis/v1/ec2nodeclass.go, `Hash`). */
function asHashed(value: unknown, name: string = "", parent: string = ""): unknown {
  if (Array.isArray(value)) return asSet(value.map((item) => asHashed(item)));
  if (isFields(value)) return compact(mapValues(value, (child, key) => asHashed(child, key, name)));
  if (name === "rootVolume") return value || undefined;
  if (typeof value !== "string") return value;
  if (name === "volumeSize") return `${parseQuantity(value) ?? value}`;
  return parent === "evictionSoftGracePeriod" ? (parseDuration(value) ?? value) : value;
}

/**
 * `kubelet` as Karpenter hashes it from 1.15 on: as the JSON that the API server holds, with sorted keys
 * (pkg/apis/v1/kubeletconfiguration.go, `String`). The server drops a null only among its own fields.
 */
function asText({ doc, path }: Field<unknown>): string {
  const written = dig(doc.manifest, ...path) ?? {};
  return canonical(isFields(written) ? mapValues(written, (value) => value ?? undefined) : written);
}

/** Only a pool can tell a review which release the cluster runs. */
function driftsUnder(releases: string, edit: Words): Effect {
  return {
    nodes: "unknown",
    reason: say`${edit}. That drifts every node under Karpenter ${releases}, and none under other releases.`,
    saferWay: NEW_FLAVOR,
  };
}

function kubeletEffects(kubelet: Edit<unknown>): Effect[] {
  const oldText = asText(kubelet.before);
  const newText = asText(kubelet.after);
  const textChanges = oldText !== newText;
  const release = minorOf(kubelet.after.doc.pool?.karpenterVersion);
  const hashesValues = textChanges || (release !== undefined && release < 15);
  const effects = kubelet.compare(
    (value) => asHashed(value),
    (before, after, edit) => (hashesValues ? driftsAll(before, after, edit) : driftsUnder("before 1.15", edit)),
  );
  const isRespelt = textChanges && effects.length === 0;
  if (!isRespelt) return effects;

  const edit = "The same settings in kubelet are written differently";
  // A pool that names an earlier release may not have been told of an upgrade.
  const hashesText = (release ?? 0) >= 15;
  return [hashesText ? driftsAll(oldText, newText, edit) : driftsUnder("from 1.15 on", edit)];
}

export const EC2_FIELDS = [...HASHED, ...SELECTORS, "amiFamily", "kubelet", "metadataOptions"].map(
  (field) => `spec.${field}`,
);

type MetadataOptions = { httpPutResponseHopLimit?: unknown };

/** The hop limit may change though no file has it, since its default did. */
function metadataDrift(before: MetadataOptions, after: MetadataOptions, edit: Words): Effect {
  const effect = driftsAll(before, after, edit);
  const fallsToDefault = before.httpPutResponseHopLimit === 2 && after.httpPutResponseHopLimit === 1;
  if (!fallsToDefault) return effect;
  return {
    ...effect,
    reason: say`${effect.reason} The default of httpPutResponseHopLimit is 1, and was 2 under v1beta1.`,
  };
}

/** `needsReservation` says that some NodePool of the class has no node outside its reservations. */
export function ec2Effects(spec: Edit<Ec2Spec>, needsReservation: boolean, stack: Stack): Effect[] {
  // A family that cannot be read may be another.
  const familyChanges = orHidden(() => amiFamily(spec.before) === amiFamily(spec.after)) !== true;
  const context = { familyChanges, needsReservation, stack };
  return [
    ...spec.at("amiFamily").compare(same, (...args) => familyChanges && driftsAll(...args)),
    ...HASHED.flatMap((field) => spec.untyped(field).anyShape.compare((value) => asHashed(value), driftsAll)),
    ...kubeletEffects(spec.at("kubelet").anyShape),
    ...spec.at("metadataOptions").compare((options) => ({ ...METADATA_DEFAULTS, ...options }), metadataDrift),
    ...SELECTORS.flatMap((field) => selectorEffects(spec.untyped(field) as Edit<unknown[]>, field, context)),
  ];
}
