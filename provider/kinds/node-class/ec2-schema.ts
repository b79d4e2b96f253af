/** An EC2NodeClass (aws/karpenter-provider-aws: pkg/apis/crds/karpenter.k8s.aws_ec2nodeclasses.yaml). */
import * as z from "zod/mini";
import { FAMILY_NAMES, familyOf, type ImageFamily } from "../../clouds/aws/image-families";
import { errorRule } from "../../core/findings";
import { derive, type Val } from "../../core/held";
import { flag, integer, list, map, text, must, type Schema, type Parsed } from "../../core/schema";
import { series, quote } from "../../core/words";
import { GO_DURATION } from "../../units/duration";
import { nonEmptyText } from "../../units/names";
import { parseQuantity } from "../../units/quantity";
import {
  byVersion,
  fields,
  int64,
  needed,
  oneOf,
  spelt,
  such,
  anything,
  int32,
  type TypeOf,
  type Body,
} from "../fields";
import type { Scope } from "../kind";
import { ENVELOPE } from "../metadata";

export const CLASS = errorRule(
  "ec2-node-class",
  "The API server refuses this part of an EC2NodeClass. Correct it as the EC2NodeClass reference of Karpenter says.",
);
export const UNUSABLE = errorRule(
  "node-class-unusable",
  "Karpenter cannot use this part of an EC2NodeClass. The API server takes it, but Karpenter crashes on it, cannot decode it or rejects it, so no node starts. Correct it as the EC2NodeClass reference of Karpenter says.",
);

const SIGNALS = [
  "memory.available",
  "nodefs.available",
  "nodefs.inodesFree",
  "imagefs.available",
  "imagefs.inodesFree",
  "pid.available",
];

/** The other fields of a KubeletConfiguration, by type (k8s.io/kubelet v0.37.0, config/v1beta1/types.go). */
const PASSED_ON = {
  flag: `cgroupsPerQOS enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler enableDebuggingHandlers
    enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery failCgroupV1 failSwapOn
    kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains mergeDefaultEvictionSettings
    protectKernelDefaults registerNode rotateCertificates runOnce seccompDefault serializeImagePulls serverTLSBootstrap
    singleProcessOOMKill`,
  integer: `containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS healthzPort iptablesDropBit
    iptablesMasqueradeBit kubeAPIBurst kubeAPIQPS maxOpenFiles maxParallelImagePulls nodeLeaseDurationSeconds
    nodeStatusMaxImages oomScoreAdj podPidsLimit port readOnlyPort registryBurst registryPullQPS`,
  duration: `containerLogMonitorInterval cpuCFSQuotaPeriod cpuManagerReconcilePeriod evictionPressureTransitionPeriod
    fileCheckFrequency httpCheckFrequency imageMaximumGCAge imageMinimumGCAge nodeStatusReportFrequency
    nodeStatusUpdateFrequency runtimeRequestTimeout shutdownGracePeriod shutdownGracePeriodCriticalPods
    streamingConnectionIdleTimeout syncFrequency volumeStatsAggPeriod`,
  text: `address apiVersion cgroupDriver cgroupRoot clusterDomain configMapAndSecretChangeDetectionStrategy containerLogMaxSize
    containerRuntimeEndpoint contentType cpuManagerPolicy hairpinMode healthzBindAddress
    imagePullCredentialsVerificationPolicy imageServiceEndpoint kind kubeReservedCgroup kubeletCgroups memoryManagerPolicy
    memoryReservationPolicy podCIDR podLogsDir providerID reservedSystemCPUs resolvConf showHiddenMetricsForVersion
    staticPodPath staticPodURL systemCgroups systemReservedCgroup tlsCertFile tlsMinVersion tlsPrivateKeyFile
    topologyManagerPolicy topologyManagerScope volumePluginDir`,
  other: `allowedUnsafeSysctls authentication authorization cpuManagerPolicyOptions crashLoopBackOff defaultPodSysctls
    enforceNodeAllocatable evictionMinimumReclaim featureGates logging memorySwap memoryThrottlingFactor
    preloadedImagesVerificationAllowlist qosReserved reservedMemory shutdownGracePeriodByPodPriority staticPodURLHeader
    tlsCipherSuites tlsCurvePreferences topologyManagerPolicyOptions tracing userNamespaces`,
};

/** Whether Karpenter only hands the field to the kubelet, which it does from 1.15 on. */
export function isPassedOn(field: string): boolean {
  return Object.values(PASSED_ON).some((names) => names.split(/\s+/).includes(field));
}

/** Karpenter takes any text that is no quantity for a CEL expression. One with no variable or operator, such as "1GB", is a slip. */
export function isExpression(value: unknown): boolean {
  return (
    typeof value === "string" &&
    parseQuantity(value) === undefined &&
    /\b(vcpus|memory_mib|default_enis|ips_per_eni|max_pods|instance_type)\b|[\d)]\s*[-+*/%]\s*[\d(]|\w\(/.test(value)
  );
}

/** Before 1.15 the CRD takes any text for a grace period, and the controller then fails to decode the class (pkg/apis/v1/ec2nodeclass.go). */
function durationProblem(value: string): string | false {
  const example = /^\d+$/.test(value) ? `${value}s` : "1m30s";
  return (
    (!GO_DURATION.test(value) || value.startsWith("-")) &&
    `Karpenter cannot use ${quote(value)} as a duration, so no node would start. Write it like ${quote(example)}.`
  );
}

function isThreshold(value: string): boolean {
  return value === "" || (/^\d+(\.\d+)?%$/.test(value) ? parseFloat(value) <= 100 : parseQuantity(value) !== undefined);
}

/** `kubelet` as the newest release takes it (v1.15.3: pkg/apis/v1/kubeletconfiguration_validation.go). */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- `Kubelet` is inferred from it.
function kubeletSchema() {
  const duration = text(must(UNUSABLE, durationProblem));
  const reserved = map(
    such(
      CLASS,
      (value) => (parseQuantity(value) !== undefined || isExpression(value)) && !value.startsWith("-"),
      "a quantity of 0 or more",
    ),
    oneOf("cpu", "memory", "ephemeral-storage", "pid"),
  );
  const eviction = map(such(CLASS, isThreshold, "a percentage or a quantity"), oneOf(...SIGNALS));
  const types: Record<string, Schema> = { flag, integer: int64, duration, text: text(), other: anything };
  const passedOn: object = Object.fromEntries(
    Object.entries(PASSED_ON).flatMap(([type, names]) => names.split(/\s+/).map((name) => [name, types[type]])),
  );
  return fields(
    {
      clusterDNS: list(text()),
      cpuCFSQuota: flag,
      evictionHard: eviction,
      evictionSoft: eviction,
      evictionSoftGracePeriod: map(duration, oneOf(...SIGNALS)),
      evictionMaxPodGracePeriod: int32,
      imageGCHighThresholdPercent: integer(0, 100),
      imageGCLowThresholdPercent: integer(0, 100),
      kubeReserved: reserved,
      systemReserved: reserved,
      maxPods: countOrExpression(),
      podsPerCore: integer(0),
      ...passedOn,
    },
    { registerWithTaints: "Karpenter sets it from the NodePool's taints. Move them there." },
  );
}

/** Whatever is no text is refused as a count would be. */
function countOrExpression(): Schema<number | string> {
  const count = integer(0);
  return z.custom<number | string>().check((payload) => {
    if (typeof payload.value === "string") return;
    payload.issues.push(...((count.safeParse(payload.value).error?.issues ?? []) as z.core.$ZodRawIssue[]));
  });
}

export type Kubelet = Parsed<ReturnType<typeof kubeletSchema>>;

export const ALIAS_FAMILIES: string[] = FAMILY_NAMES.filter((family) => family !== "Custom").map((family) =>
  family.toLowerCase(),
);
const OWN_TAGS =
  /^(|eks:eks-cluster-name|kubernetes\.io\/cluster.*|karpenter\.sh\/node(pool|claim)|karpenter\.k8s\.aws\/ec2nodeclass)$/;
const MAX_VOLUME: Record<string, number> = { Gi: 59_000, G: 64_000, Ti: 58, T: 64 };
const LARGEST = Object.entries(MAX_VOLUME).map(([unit, count]) => `${count}${unit}`);
const VOLUME_SIZES = `a whole number with a unit, up to ${series(LARGEST)}. Karpenter takes no Ti from 18 to 49 that ends in 8 or 9, so write such a size in Gi`;

function aliasFits(alias: string): boolean {
  const [family, version] = alias.split("@");
  return (
    alias.length <= 30 &&
    ALIAS_FAMILIES.includes(family) &&
    /@./.test(alias) &&
    (!family.startsWith("windows") || version === "latest")
  );
}

/** The CRD's pattern for terabytes leaves out 18, 19, 28, 29 and so on, but only for Ti. */
function volumeFits(size: string): boolean {
  const [, count, unit] = /^([1-9]\d*)(Gi|G|Ti|T)$/.exec(size) ?? [];
  return Number(count) <= MAX_VOLUME[unit] && !(unit === "Ti" && /^[1-4][89]$/.test(count));
}

export const ec2Schema = byVersion(() => {
  const tags = map(nonEmptyText, nonEmptyText);
  const switched = oneOf("enabled", "disabled");
  const alias = such(
    CLASS,
    aliasFits,
    `family@version in 30 characters at most, where family is ${series(ALIAS_FAMILIES)}; Windows takes only "latest"`,
  );
  const spec = fields({
    amiFamily: oneOf(...FAMILY_NAMES),
    amiSelectorTerms: list(
      fields({
        alias,
        id: spelt(CLASS, /ami-[0-9a-z]+/, "an id like ami-0abc"),
        name: text(),
        owner: text(),
        ssmParameter: text(),
        tags,
      }),
      1,
      30,
    ),
    subnetSelectorTerms: list(fields({ id: spelt(CLASS, /subnet-[0-9a-z]+/, "an id like subnet-0abc"), tags }), 1, 30),
    securityGroupSelectorTerms: list(
      fields({ id: spelt(CLASS, /sg-[0-9a-z]+/, "an id like sg-0abc"), name: text(), tags }),
      1,
      30,
    ),
    capacityReservationSelectorTerms: list(
      fields({
        id: spelt(CLASS, /^cr-[0-9a-z]+$/, "an id like cr-0abc"),
        instanceMatchCriteria: oneOf("open", "targeted"),
        ownerID: spelt(CLASS, /^\d{12}$/, "twelve digits"),
        tags,
      }),
      0,
      30,
    ),
    role: nonEmptyText,
    instanceProfile: nonEmptyText,
    tags: map(
      text(),
      such(CLASS, (key) => !OWN_TAGS.test(key), "a tag that Karpenter and EKS do not set themselves"),
    ),
    userData: text(),
    context: text(),
    associatePublicIPAddress: flag,
    detailedMonitoring: flag,
    instanceStorePolicy: oneOf("RAID0"),
    ipPrefixCount: integer(0),
    blockDeviceMappings: list(
      fields({
        deviceName: text(),
        rootVolume: flag,
        ebs: fields({
          deleteOnTermination: flag,
          encrypted: flag,
          iops: int64,
          kmsKeyID: text(),
          snapshotID: text(),
          throughput: int64,
          volumeInitializationRate: integer(100, 300),
          volumeSize: such(CLASS, volumeFits, VOLUME_SIZES),
          volumeType: oneOf("standard", "io1", "io2", "gp2", "sc1", "st1", "gp3"),
        }),
      }),
      0,
      50,
    ),
    connectionTracking: fields({
      tcpEstablishedTimeout: integer(60, 432_000),
      udpStreamTimeout: integer(60, 180),
      udpTimeout: integer(30, 60),
    }),
    cpuOptions: fields({ nestedVirtualization: switched }),
    metadataOptions: fields({
      httpEndpoint: switched,
      httpProtocolIPv6: switched,
      httpPutResponseHopLimit: integer(1, 64),
      httpTokens: oneOf("required", "optional"),
    }),
    networkInterfaces: list(
      fields({
        deviceIndex: needed(integer(0)),
        networkCardIndex: needed(integer(0)),
        interfaceType: needed(oneOf("interface", "efa-only")),
      }),
      0,
      150,
    ),
    placementGroupSelector: fields({ id: spelt(CLASS, /^pg-[0-9a-z]+$/, "an id like pg-0abc"), name: nonEmptyText }),
    enclaveOptions: fields({ enabled: needed(flag) }),
    kubelet: kubeletSchema(),
  });
  return fields({ ...ENVELOPE, spec });
});

export type Ec2NodeClass = TypeOf<typeof ec2Schema>;
export type Ec2Spec = NonNullable<Ec2NodeClass["spec"]>;

/** What the CRD fills into `metadataOptions`. */
export const METADATA_DEFAULTS = {
  httpEndpoint: "enabled",
  httpProtocolIPv6: "disabled",
  httpPutResponseHopLimit: 1,
  httpTokens: "required",
};

/** What every rule on an EC2NodeClass looks at. */
export interface ClassScope extends Scope {
  spec: Body<Ec2Spec>;
  family: Val<ImageFamily | undefined>;
}

/** `amiFamily` settles it, even while the image's id is not yet known. */
export function familyOfClass({ amiFamily, amiSelectorTerms }: Body<Ec2Spec>): Val<ImageFamily | undefined> {
  return derive(amiFamily === undefined ? { amiSelectorTerms } : { amiFamily }, familyOf);
}
