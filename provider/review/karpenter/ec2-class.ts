/** Which edits to an EC2NodeClass drift its nodes. */
import { compact, isFields, mapValues } from "../../core/data";
import { isHeld, type Val } from "../../core/held";
import { METADATA_DEFAULTS, type Ec2Spec } from "../../objects/node-class/ec2-schema";
import { parseDuration } from "../../units/duration";
import { parseQuantity } from "../../units/quantity";
import { asSet, same, type Edit } from "../edit";
import type { Effect } from "../effect";
import type { Field } from "../field";
import type { Stack } from "../judge";
import { driftsAll } from "./drift";
import { SELECTORS, selectorEffects } from "./ec2-selectors";

const HASHED =
  "userData tags role instanceProfile kubelet blockDeviceMappings metadataOptions instanceStorePolicy detailedMonitoring associatePublicIPAddress networkInterfaces connectionTracking cpuOptions enclaveOptions placementGroupSelector context".split(
    " ",
  );

function amiFamily(spec: Field<Ec2Spec>): Val<string | undefined> {
  const family = spec.at("amiFamily").value ?? spec.at("amiSelectorTerms").at(0).at("alias").value;
  return isHeld(family) ? family : family?.split("@")[0].toLowerCase();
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

export const EC2_FIELDS = [...HASHED, ...SELECTORS, "amiFamily"].map((field) => `spec.${field}`);

export function ec2Effects(spec: Edit<Ec2Spec>, stack: Stack): Effect[] {
  const [oldFamily, newFamily] = spec.both(amiFamily);
  const familyChanges = oldFamily !== newFamily;
  return [
    ...spec.at("amiFamily").compare(same, (...args) => familyChanges && driftsAll(...args)),
    ...HASHED.flatMap((field) =>
      field === "metadataOptions"
        ? spec.at(field).compare((options) => ({ ...METADATA_DEFAULTS, ...options }), driftsAll)
        : spec.untyped(field).anyShape.compare((value) => asHashed(value), driftsAll),
    ),
    ...SELECTORS.flatMap((field) =>
      selectorEffects(spec.untyped(field) as Edit<unknown[]>, field, familyChanges, stack),
    ),
  ];
}
