/** An AKSNodeClass (Azure/karpenter-provider-azure: pkg/apis/crds/karpenter.azure.com_aksnodeclasses.yaml). Both versions have one shape. */
import { errorRule } from "../../core/findings";
import { flag, integer, list, map, text } from "../../core/schema";
import { boundedText, byVersion, fields, int64, needed, oneOf, spelt, such, type TypeOf } from "../fields";
import { ENVELOPE } from "../metadata";

export const AKS_FIELD = errorRule(
  "aks-node-class",
  "The API server refuses this part of an AKSNodeClass. Correct it as Azure's reference of the AKSNodeClass says.",
);

const SUBNET =
  /^\/subscriptions\/[^/]+\/resourceGroups\/[\w\-().]{0,89}[\w\-()]\/providers\/Microsoft\.Network\/virtualNetworks\/[^/]+\/subnets\/[^/]+$/i;
const DNS_ZONE = /^(?=.{1,254}$)(\.|[a-z\d]([\w-]{0,61}[a-z\d])?(\.[a-z\d]([\w-]{0,61}[a-z\d])?)*\.?)$/i;

const PORT_RANGES = 'a first port from 1024 to 60999 and a last from 32768 to 65535, as in "32768 60999"';

function isPortRange(range: string): boolean {
  const [first, last] = range.split(" ").map(Number);
  return /^\d+ \d+$/.test(range) && first >= 1024 && first <= 60999 && last >= 32768 && last <= 65535 && first <= last;
}

const sysctls = byVersion(() =>
  fields({
    fsAioMaxNr: integer(65536, 6553500),
    fsFileMax: integer(8192, 12000500),
    fsInotifyMaxUserWatches: integer(781250, 2097152),
    fsNrOpen: integer(8192, 20000500),
    kernelThreadsMax: integer(20, 513785),
    netCoreNetdevMaxBacklog: integer(1000, 3240000),
    netCoreOptmemMax: integer(20480, 4194304),
    netCoreRmemDefault: integer(212992, 134217728),
    netCoreRmemMax: integer(212992, 134217728),
    netCoreSomaxconn: integer(4096, 3240000),
    netCoreWmemDefault: integer(212992, 134217728),
    netCoreWmemMax: integer(212992, 134217728),
    netIPv4IPLocalPortRange: such(AKS_FIELD, isPortRange, PORT_RANGES),
    netIPv4NeighDefaultGcThresh1: integer(128, 80000),
    netIPv4NeighDefaultGcThresh2: integer(512, 90000),
    netIPv4NeighDefaultGcThresh3: integer(1024, 100000),
    netIPv4TCPFinTimeout: integer(5, 120),
    netIPv4TCPKeepaliveIntvl: integer(10, 90),
    netIPv4TCPKeepaliveProbes: integer(1, 15),
    netIPv4TCPKeepaliveTime: integer(30, 432000),
    netIPv4TCPMaxSynBacklog: integer(128, 3240000),
    netIPv4TCPMaxTwBuckets: integer(8000, 1440000),
    netIPv4TCPTwReuse: flag,
    netNetfilterNfConntrackBuckets: integer(65536, 524288),
    netNetfilterNfConntrackMax: integer(131072, 2097152),
    vmMaxMapCount: integer(65530, 262144),
    vmSwappiness: integer(0, 100),
    vmVfsCachePressure: integer(0, 100),
  }),
);

const localDns = byVersion(() => {
  const duration = spelt(AKS_FIELD, /^(\d+[smh])+$/, 'a duration such as "1h30m"');
  const override = fields({
    zone: needed(spelt(AKS_FIELD, DNS_ZONE, 'a domain, or "." for all')),
    cacheDuration: needed(duration),
    forwardDestination: needed(oneOf("ClusterCoreDNS", "VnetDNS")),
    forwardPolicy: needed(oneOf("Sequential", "RoundRobin", "Random")),
    maxConcurrent: needed(integer(0)),
    protocol: needed(oneOf("PreferUDP", "ForceTCP")),
    queryLogging: needed(oneOf("Error", "Log")),
    serveStale: needed(oneOf("Verify", "Immediate", "Disable")),
    serveStaleDuration: needed(duration),
  });
  return fields({
    mode: needed(oneOf("Preferred", "Required", "Disabled")),
    kubeDNSOverrides: needed(list(override, 0, 100)),
    vnetDNSOverrides: needed(list(override, 0, 100)),
  });
});

export const aksNodeClassSchema = byVersion((version) => {
  const size = spelt(AKS_FIELD, /^\d+[EPTGMK]i?$/, 'a whole size with its unit, such as "50Mi"');
  const tagKey = spelt(AKS_FIELD, /^[^<>%&?\\]{0,512}$/u, "up to 512 characters, with none of < > % & ? \\");

  const spec = fields({
    imageFamily: oneOf("Ubuntu", "Ubuntu2204", "Ubuntu2404", "AzureLinux"),
    fipsMode: oneOf("FIPS", "Disabled"),
    osDiskSizeGB: integer(30, 2048),
    maxPods: integer(10, 250),
    vnetSubnetID: spelt(AKS_FIELD, SUBNET, "the whole resource ID of a subnet, from /subscriptions/ on"),
    tags: map(boundedText(0, 256), tagKey),
    artifactStreaming: fields({ enabled: flag }),
    gpu: fields({ mode: oneOf("Driver", "None") }),
    security: fields({ encryptionAtHost: flag, trustedLaunch: fields({ secureBoot: flag, vtpm: flag }) }),
    kubelet: fields({
      allowedUnsafeSysctls: list(text()),
      containerLogMaxFiles: integer(2),
      containerLogMaxSize: size,
      cpuCFSQuota: flag,
      cpuCFSQuotaPeriod: text(),
      cpuManagerPolicy: oneOf("none", "static"),
      failSwapOn: flag,
      imageGCHighThresholdPercent: integer(0, 100),
      imageGCLowThresholdPercent: integer(0, 100),
      podPidsLimit: int64,
      topologyManagerPolicy: oneOf("restricted", "best-effort", "none", "single-numa-node"),
    }),
    linuxOSConfig: fields({
      swapFileSize: size,
      sysctls: sysctls(version),
      transparentHugePageDefrag: oneOf("always", "defer", "defer+madvise", "madvise", "never"),
      transparentHugePageEnabled: oneOf("always", "madvise", "never"),
    }),
    localDNS: localDns(version),
  });
  return fields({ ...ENVELOPE, spec });
});

export type AksNodeClass = TypeOf<typeof aksNodeClassSchema>;
