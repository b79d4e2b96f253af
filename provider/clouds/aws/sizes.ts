/** The capacity and the allocatable of an EC2 instance type (aws/karpenter-provider-aws: pkg/providers/instancetype/types.go). */
import { entry } from "../../core/data";
import { MEBI, MILLI, ONE, amount, atLeastZero } from "../../units/quantity";
import { DEFAULT_PODS, amountOf, amountsOf, type Amounts } from "../machine";
import { DISK, EFA } from "../resources";
import type { Ec2Type } from "./catalogue";
import { diskOf, type DeviceMapping, type ImageFamily } from "./image-families";

/** What a node class says that bears on which types it offers, and on their sizes. */
export interface ClassSettings {
  family: ImageFamily;
  blockDeviceMappings?: readonly DeviceMapping[];
  instanceStorePolicy?: string;
  networkInterfaces?: readonly { networkCardIndex: number; deviceIndex: number; interfaceType: string }[];
  needsNitro?: boolean;
  needsNesting?: boolean;
  kubelet?: {
    maxPods?: number;
    podsPerCore?: number;
    kubeReserved?: Record<string, string>;
    systemReserved?: Record<string, string>;
    evictionHard?: Record<string, string>;
  };
  /** The most pods that a node takes, whatever its size. */
  podCeiling?: number;
  /** Set if the class has no image for arm64 types with a GPU. */
  lacksArmGpuImage?: boolean;
  /** Set if pods get a type's NVMe disks in place of its EBS disk, where those are larger. */
  prefersLocalDisks?: boolean;
}

/** The default of the controller's --vm-memory-overhead-percent, which no manifest shows. */
const VM_OVERHEAD = 0.075;
/** By manufacturer. */
export const GPU_RESOURCES: Record<string, string> = {
  nvidia: "nvidia.com/gpu",
  amd: "amd.com/gpu",
  habana: "habana.ai/gaudi",
};

function whole(count: number): bigint {
  return BigInt(count) * ONE;
}

export function efaOnly({ networkInterfaces = [] }: ClassSettings): NonNullable<ClassSettings["networkInterfaces"]> {
  return networkInterfaces.filter(({ interfaceType }) => interfaceType === "efa-only");
}

function podsByInterfaces(type: Ec2Type, settings: ClassSettings): number {
  const usable = type.interfacesByCard[0] - efaOnly(settings).filter((item) => item.networkCardIndex === 0).length;
  return usable > 0 ? usable * (type.addressesByInterface - 1) + 2 : 0;
}

function podsOf(type: Ec2Type | undefined, cpus: number, settings: ClassSettings): number {
  const { family, kubelet: { maxPods, podsPerCore } = {}, podCeiling = Infinity } = settings;
  const pods = maxPods ?? (type && family.podsByInterfaces ? podsByInterfaces(type, settings) : DEFAULT_PODS);
  return Math.min(pods, podCeiling, podsPerCore && family.podsPerCore ? podsPerCore * cpus : Infinity);
}

function hardwareOf(type: Ec2Type, settings: ClassSettings): Record<string, bigint> {
  const { gpu, accelerator } = type;
  // Graviton sets 64 MiB aside.
  const memory = type.memoryMib - (type.arch === "arm64" ? 64 : 0);
  const amounts: Record<string, bigint> = {
    cpu: whole(type.cpus),
    memory: BigInt(memory - Math.ceil(memory * VM_OVERHEAD)) * MEBI,
  };
  const add = (resource: string | undefined, count: number): void => {
    if (resource && count > 0) amounts[resource] = whole(count);
  };
  if (gpu) add(entry(GPU_RESOURCES, gpu.maker), gpu.count);
  if (accelerator?.neuronCores) {
    add("aws.amazon.com/neuron", accelerator.count);
    add("aws.amazon.com/neuroncore", accelerator.count * accelerator.neuronCores);
  }
  add(EFA, settings.networkInterfaces ? efaOnly(settings).length : type.efas);
  add("vpc.amazonaws.com/pod-eni", type.podInterfaces);
  if (settings.family.os === "windows") add("vpc.amazonaws.com/PrivateIPv4Address", type.addressesByInterface - 1);
  return amounts;
}

/** 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest. */
function reservedCpu(cpu: bigint): bigint {
  const millis = Number(cpu / MILLI);
  const part = (from: number, to: number, share: number): number =>
    Math.floor(Math.max(0, Math.min(millis, to) - from) * share);
  const sum = part(0, 1000, 0.06) + part(1000, 2000, 0.01) + part(2000, 4000, 0.005) + part(4000, Infinity, 0.0025);
  return BigInt(sum) * MILLI;
}

/** What a threshold takes of a capacity. One of 100% turns eviction off. */
function threshold(text: string): (capacity: bigint) => bigint {
  if (text.endsWith("%"))
    return (capacity) => whole(Math.ceil((Number(capacity / ONE) / 100) * (parseFloat(text) % 100)));
  const fixed = amount(text);
  return () => fixed;
}

export interface Sizes {
  /** `given` is what the user says of the type. Without `type`, that holds its cpu and memory. */
  capacity(type: Ec2Type | undefined, given: Amounts): Amounts;
  allocatable(type: Ec2Type | undefined, capacity: Amounts): Record<string, bigint>;
}

export function sizesUnder(settings: ClassSettings): Sizes {
  const { family, kubelet = {}, instanceStorePolicy, prefersLocalDisks } = settings;
  const disk = amount(diskOf(family, settings.blockDeviceMappings).size);
  const kube = amountsOf(kubelet.kubeReserved);
  const system = amountsOf(kubelet.systemReserved);
  const memoryThreshold = threshold(kubelet.evictionHard?.["memory.available"] ?? "100Mi");
  const diskThreshold = threshold(kubelet.evictionHard?.["nodefs.available"] ?? "10%");
  return {
    capacity(type, given) {
      const all = Object.assign(type ? hardwareOf(type, settings) : {}, given) as Record<string, bigint>;
      const local = whole((type?.localDisksGb ?? 0) * 1e9);
      const isPreferred = prefersLocalDisks && type?.hasNvme && local > disk;
      const usesLocal = local > 0n && (instanceStorePolicy === "RAID0" || isPreferred);
      all[DISK] ??= usesLocal ? local : disk;
      all.pods ??= whole(podsOf(type, Number(all.cpu / ONE), settings));
      return all;
    },
    allocatable(type, capacity) {
      const pods = type && family.memoryByInterfaces ? BigInt(podsByInterfaces(type, settings)) : capacity.pods / ONE;
      const left = { ...capacity };
      left.cpu -= kube.cpu ?? reservedCpu(capacity.cpu);
      left.memory -= (kube.memory ?? (255n + 11n * pods) * MEBI) + memoryThreshold(capacity.memory);
      left[DISK] -= (kube[DISK] ?? 1024n * MEBI) + diskThreshold(capacity[DISK]);
      for (const resource of ["cpu", "memory", DISK]) {
        left[resource] = atLeastZero(left[resource] - amountOf(system, resource));
      }
      return left;
    },
  };
}
