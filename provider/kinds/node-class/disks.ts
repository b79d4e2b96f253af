/**
 * Rules on `blockDeviceMappings` that the API server does not state (aws/karpenter-provider-aws v1.14.1: `ephemeralStorage` in
 * pkg/providers/instancetype/types.go, and `blockDeviceMappings` in pkg/providers/launchtemplate/launchtemplate.go).
 */
import { IMAGE_FAMILIES, diskOf, type ImageFamily } from "../../clouds/aws/image-families";
import { repeats } from "../../core/data";
import { warningRule, type Report } from "../../core/findings";
import { derive, isUnknown, itemsOf, peek } from "../../core/held";
import { quote, series } from "../../core/words";
import { MEBI, amount } from "../../units/quantity";
import { placed } from "../lists";
import { UNUSABLE, type Ec2Spec, type ClassScope } from "./ec2-schema";
import { stockImage } from "./images";

export const WRONG_DISK = warningRule(
  "disk-not-for-pods",
  "Karpenter counts the wrong disk as the pods' space. Size the image family's own device, and set `rootVolume` only on the disk that holds pods' files.",
);
export const DISK_BELOW_IMAGE = warningRule(
  "disk-below-image",
  "The volume is smaller than the image that is copied to it, so EC2 starts no node. Make it at least as large as the image.",
);
export const REFUSED_BY_EC2 = warningRule(
  "disk-refused",
  "EC2 takes no such volume, so no node starts. Give each mapping a `deviceName` of its own, and only the settings that its `volumeType` has.",
);

type Mapping = NonNullable<Ec2Spec["blockDeviceMappings"]>[number];

const MAPPINGS = ["spec", "blockDeviceMappings"];
const GIBI = 1024n * MEBI;

/** The volume types that take a setting, as the CRD's descriptions give them. */
const TYPES_WITH = { iops: ["gp3", "io1", "io2"], throughput: ["gp3"] };

/** Karpenter rounds a size up to whole Gi. */
function gibibytes(size: string): number {
  return Number((amount(size) + GIBI - 1n) / GIBI);
}

/** Karpenter reads each name until it meets the family's device, unless a root volume has given it the size. */
function readsNameAt(family: ImageFamily, mappings: Mapping[], index: number): boolean {
  const hasRoot = mappings.find(({ rootVolume }) => rootVolume)?.ebs?.volumeSize !== undefined;
  const before = mappings.slice(0, index);
  return family.dataDevice !== undefined && !hasRoot && !before.some((it) => it.deviceName === family.dataDevice);
}

function checkNames(report: Report, family: ImageFamily, mappings: Mapping[]): void {
  mappings.forEach(({ deviceName }, i) => {
    if (deviceName !== undefined) return;
    const path = [...MAPPINGS, i, "deviceName"];
    const wayOut = family.dataDevice
      ? `Add one; ${family.name} keeps pods' files on ${quote(family.dataDevice)}.`
      : "Add one.";
    if (readsNameAt(family, mappings, i))
      report.add(UNUSABLE, path, `Karpenter crashes on a mapping with no deviceName. ${wayOut}`);
    else report.add(REFUSED_BY_EC2, path, `EC2 cannot attach a volume that has no deviceName. ${wayOut}`);
  });

  for (const [i] of repeats(mappings.map(({ deviceName }) => deviceName))) {
    const message = `${quote(mappings[i].deviceName)} is mapped twice, which EC2 refuses. Rename or remove one.`;
    report.add(REFUSED_BY_EC2, [...MAPPINGS, i, "deviceName"], message);
  }
}

function checkVolume(report: Report, ebs: NonNullable<Mapping["ebs"]>, index: number): void {
  const { volumeType: type } = ebs;
  if (type === undefined) return;
  for (const setting of ["iops", "throughput"] as const) {
    if (!ebs[setting] || TYPES_WITH[setting].includes(type)) continue;
    const message = `EC2 takes ${setting} only for ${series(TYPES_WITH[setting])}, not for ${type}, so no node starts. Remove it, or use gp3.`;
    report.add(REFUSED_BY_EC2, [...MAPPINGS, index, "ebs", setting], message);
  }
  if (type.startsWith("io") && !ebs.iops) {
    const message = `EC2 needs iops for a volume of ${type}, so no node starts. Add it, or use gp3.`;
    report.add(REFUSED_BY_EC2, [...MAPPINGS, index, "ebs", "volumeType"], message);
  }
}

function checkImageFits(report: Report, stock: ImageFamily, mappings: Mapping[]): void {
  const i = mappings.findIndex(({ deviceName }) => deviceName === stock.image?.device);
  const { volumeSize, snapshotID } = mappings[i]?.ebs ?? {};
  if (!stock.image || volumeSize === undefined || snapshotID || gibibytes(volumeSize) >= stock.image.leastGi) return;
  const message = `AWS's images of ${stock.name} take at least ${stock.image.leastGi}Gi on ${stock.image.device}, so EC2 refuses ${volumeSize} and no node starts. Write "${stock.image.defaultGi}Gi" or more.`;
  report.add(DISK_BELOW_IMAGE, [...MAPPINGS, i, "ebs", "volumeSize"], message);
}

/** `mayMount` is whether user data or someone's own image could put pods' files on another disk. */
function checkCounted(report: Report, family: ImageFamily, mappings: Mapping[], mayMount: boolean): void {
  const { dataDevice, name } = family;
  const counted = diskOf(family, mappings);
  const data = diskOf(
    family,
    mappings.map((mapping) => ({ ...mapping, rootVolume: false })),
  );
  const holdsOnlyTheOs = ({ deviceName }: Mapping): boolean =>
    family === IMAGE_FAMILIES.Bottlerocket && deviceName === family.image?.device;

  if (counted.mapping !== undefined && counted.mapping !== data.mapping) {
    const root = mappings[counted.mapping];
    if (gibibytes(counted.size) === gibibytes(data.size) || (mayMount && !holdsOnlyTheOs(root))) return;
    const message = `Karpenter counts this volume's ${counted.size} as the pods' space, but ${name} keeps their files on ${dataDevice}, which has ${data.size}. Remove rootVolume here, and give ${quote(dataDevice)} the size that pods need.`;
    return report.add(WRONG_DISK, [...MAPPINGS, counted.mapping, "rootVolume"], message);
  }

  // Beside a data disk that is sized, another disk may be there for some other use.
  const hasData = mappings.some(({ deviceName }) => deviceName === dataDevice);
  const i = mappings.findIndex(
    (it) => (!hasData || holdsOnlyTheOs(it)) && gibibytes(it.ebs?.volumeSize ?? "0") > gibibytes(data.size),
  );
  if (i < 0) return;

  const size = mappings[i].ebs?.volumeSize;
  const wayOut = holdsOnlyTheOs(mappings[i])
    ? `This one holds only the operating system, so give it ${family.image?.defaultGi}Gi and ${quote(dataDevice)} the ${size}`
    : `Write ${quote(dataDevice)}, or set rootVolume if the node does keep pods' files here`;
  const message = `Under ${name}, Karpenter counts the ${data.size} of ${dataDevice} as the pods' space, and not this volume's ${size}. ${wayOut}.`;
  report.add(WRONG_DISK, [...MAPPINGS, i, "deviceName"], message);
}

export function checkDisks({ spec, family, report }: ClassScope): void {
  const { blockDeviceMappings, amiSelectorTerms, instanceStorePolicy, userData } = spec;
  for (const { item, path } of placed(blockDeviceMappings, MAPPINGS)) {
    if (item.ebs === undefined)
      report.add(UNUSABLE, [...path, "ebs"], "Karpenter crashes on a mapping with no ebs. Add it, with a volumeSize.");
  }

  // A key's id is often unknown in a preview, and no rule here reads it.
  const read = itemsOf(blockDeviceMappings).map(({ ebs, ...rest }) => ({
    ...rest,
    ebs: ebs && { ...ebs, kmsKeyID: undefined },
  }));
  const stock = derive(amiSelectorTerms, stockImage);
  const mayMount = isUnknown(userData) || Boolean(peek(userData)) || !peek(stock);

  report.check([read, family], ([mappings, family]) => {
    mappings.forEach(({ ebs }, i) => ebs && checkVolume(report, ebs, i));
    report.check(stock, (stock) => stock && checkImageFits(report, stock, mappings));
    if (!family) return;
    checkNames(report, family, mappings);
    const isWhole = mappings.every(({ deviceName, ebs }) => deviceName !== undefined && ebs);
    const usesInstanceDisks = instanceStorePolicy !== undefined;
    const imageIsOfFamily = (peek(stock) ?? family) === family;
    if (family.dataDevice && isWhole && !usesInstanceDisks && imageIsOfFamily)
      checkCounted(report, family, mappings, mayMount);
  });
}
