/** What a NodePool's class says of its machines, and only that: an unknown role or subnet leaves them known. */
import { AUTO_MODE } from "../clouds/aws/cloud";
import { IMAGE_FAMILIES, familyOf } from "../clouds/aws/image-families";
import type { ClassSettings } from "../clouds/aws/sizes";
import { OS, WINDOWS_BUILD } from "../clouds/clouds";
import { allows, intersectOn } from "../clouds/matching";
import type { Term } from "../clouds/selection";
import { dig } from "../core/data";
import { assemble, derive, isUnknown, itemsOf, peek, unlessSecret, type Val } from "../core/held";
import type { Doc } from "../kinds/doc";
import type { Body } from "../kinds/fields";
import { EC2_NODE_CLASS } from "../kinds/node-class/ec2";
import type { Ec2Spec } from "../kinds/node-class/ec2-schema";
import { AUTO_MODE_NODE_CLASS } from "../kinds/node-class/auto-mode";
import { cloudOfPool, type NodePoolManifest } from "../kinds/node-pool/schema";
import type { ObjectSet } from "../kinds/set";
import { parseQuantity } from "../units/quantity";

/**
 * Where the figures for allocatable come from: the class that is given, or the defaults in place of one that is not.
 * They are `unknown` if the class computes them on each node, by an expression.
 */
export type Figures = "class" | "defaults" | "unknown";

export interface Sizing {
  settings: ClassSettings;
  figures: Figures;
}

function isQuantity(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && parseQuantity(value) !== undefined);
}

function isCount(value: number | string): boolean {
  return /^\d{1,10}$/.test(`${value}`);
}

function sizingOfClass(spec: Body<Ec2Spec>): Val<Sizing> {
  const { amiFamily, instanceStorePolicy, networkInterfaces, kubelet = {} } = spec;
  const { maxPods, podsPerCore, kubeReserved, systemReserved, evictionHard } = kubelet;
  const parts = {
    amiFamily,
    amiSelectorTerms: assemble([amiFamily ? [] : (spec.amiSelectorTerms ?? [])], ([terms]) =>
      terms.map(({ alias }) => ({ alias })),
    ),
    // aws/karpenter-provider-aws: pkg/providers/amifamily/al2.go
    lacksArmGpuImage: itemsOf(spec.amiSelectorTerms).some(({ alias }) => unlessSecret(alias)?.startsWith("al2@")),
    blockDeviceMappings: assemble([spec.blockDeviceMappings ?? []], ([mappings]) =>
      mappings.map(({ deviceName, rootVolume, ebs }) => ({
        deviceName,
        rootVolume,
        ebs: { volumeSize: ebs?.volumeSize },
      })),
    ),
    instanceStorePolicy,
    networkInterfaces,
    nesting: spec.cpuOptions?.nestedVirtualization,
    kubelet: { maxPods, podsPerCore, kubeReserved, systemReserved, evictionHard },
  };
  return derive(parts, ({ amiFamily, amiSelectorTerms, nesting, kubelet, ...rest }): Sizing => {
    const amounts = [...Object.values({ ...kubelet.kubeReserved }), ...Object.values({ ...kubelet.systemReserved })];
    const isPlain = isCount(kubelet.maxPods ?? 0) && amounts.every(isQuantity);
    return {
      figures: isPlain ? "class" : "unknown",
      settings: {
        ...rest,
        family: familyOf({ amiFamily, amiSelectorTerms }) ?? IMAGE_FAMILIES.Custom,
        needsNitro: spec.connectionTracking !== undefined,
        needsNesting: nesting === "enabled",
        kubelet: isPlain
          ? { ...kubelet, maxPods: kubelet.maxPods === undefined ? undefined : Number(kubelet.maxPods) }
          : undefined,
      },
    };
  });
}

/**
 * Its nodes run Bottlerocket, with 110 pods at most. Pods get a disk of 80Gi by default, or the type's NVMe disks if those
 * are larger (the EKS user guide, "Create a Node Class" and "Learn about Amazon EKS Auto Mode Managed instances").
 */
function sizingOfAutoMode(size: unknown): Val<Sizing> {
  const family = IMAGE_FAMILIES.Bottlerocket;
  return derive(size, (size): Sizing => {
    const ebs = { volumeSize: typeof size === "string" && isQuantity(size) ? size : "80Gi" };
    return {
      figures: "defaults",
      settings: { family, podCeiling: 110, prefersLocalDisks: true, blockDeviceMappings: [{ rootVolume: true, ebs }] },
    };
  });
}

/** A class that is not given presumably has an image that the requirements allow. */
function presumedSizing(terms: readonly Term[]): Sizing {
  const { AL2023, Windows2019, Windows2022, Windows2025 } = IMAGE_FAMILIES;
  const systems = intersectOn(terms, OS);
  const builds = intersectOn(terms, WINDOWS_BUILD);
  const family = [AL2023, Windows2022, Windows2025, Windows2019].find(
    ({ os, windowsBuild }) => allows(systems, os) && allows(builds, windowsBuild),
  );
  return { figures: "defaults", settings: { family: family ?? AL2023 } };
}

/** For a NodePool on EC2. */
export function sizingOf({ body }: Doc<NodePoolManifest>, terms: Val<Term[]>, objects: ObjectSet): Val<Sizing> {
  const { name } = body.spec.template.spec.nodeClassRef;
  if (cloudOfPool(body) === AUTO_MODE) {
    const storage = dig(peek(objects.find(AUTO_MODE_NODE_CLASS, name)?.body.spec), "ephemeralStorage");
    return sizingOfAutoMode(dig(storage, "size"));
  }
  // A name that is not known yet may be that of a class that is given.
  if (isUnknown(name) && objects.all(EC2_NODE_CLASS).length > 0) return name;
  const spec = objects.find(EC2_NODE_CLASS, name)?.body.spec;
  return spec ? sizingOfClass(spec) : derive(terms, presumedSizing);
}

/** Without the settings that came after 0.2.0, so that a pool's inputs go on giving the quota that they gave. */
export function forQuota(settings: ClassSettings): ClassSettings {
  return { ...settings, lacksArmGpuImage: undefined, prefersLocalDisks: undefined };
}
