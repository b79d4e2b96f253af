/** The rules of an AKSNodeClass's CRD that look at several fields. */
import { AZURE } from "../../clouds/azure";
import type { Report } from "../../core/findings";
import type { Path } from "../../core/path";
import { quote } from "../../core/words";
import type { Body } from "../fields";
import type { Kind } from "../kind";
import { checkDistinct, placed } from "../lists";
import { checkNameOnNodes } from "../metadata";
import { AKS_FIELD, aksNodeClassSchema, type AksNodeClass } from "./aks-schema";

type Spec = NonNullable<AksNodeClass["spec"]>;
type Override = NonNullable<Spec["localDNS"]>["kubeDNSOverrides"][number];

const CLUSTER_ZONE = "cluster.local";

/** The first of each pair may not be above the second. */
const ORDERED_SYSCTLS = [
  ["netCoreRmemDefault", "netCoreRmemMax"],
  ["netCoreWmemDefault", "netCoreWmemMax"],
  ["netIPv4NeighDefaultGcThresh1", "netIPv4NeighDefaultGcThresh2"],
  ["netIPv4NeighDefaultGcThresh2", "netIPv4NeighDefaultGcThresh3"],
] as const;

function checkFips({ fipsMode, imageFamily, security }: Body<Spec>, report: Report): void {
  report.check([fipsMode, imageFamily, security?.trustedLaunch], ([mode, family, trustedLaunch]) => {
    if (mode !== "FIPS") return;

    const refuse = (message: string): void => report.add(AKS_FIELD, ["spec", "fipsMode"], message);
    const isTrusted = trustedLaunch?.vtpm || trustedLaunch?.secureBoot;
    if (family === "Ubuntu2404") refuse("Ubuntu2404 has no FIPS image. Choose another imageFamily.");
    if (family === "Ubuntu2204" && !isTrusted) refuse("FIPS on Ubuntu2204 needs security.trustedLaunch. Turn that on.");
    if (family === "AzureLinux" && isTrusted)
      refuse("FIPS on AzureLinux takes no security.trustedLaunch. Remove that.");
  });
}

function checkSystem({ kubelet, linuxOSConfig }: Body<Spec>, report: Report): void {
  report.check([kubelet?.imageGCLowThresholdPercent, kubelet?.imageGCHighThresholdPercent], ([low, high]) => {
    if (low === undefined || high === undefined || low < high) return;
    const message = `${low} is not below imageGCHighThresholdPercent, which is ${high}. Lower it.`;
    report.add(AKS_FIELD, ["spec", "kubelet", "imageGCLowThresholdPercent"], message);
  });

  report.check([linuxOSConfig?.swapFileSize, kubelet?.failSwapOn], ([size, failSwapOn]) => {
    if (size === undefined || failSwapOn === false) return;
    const message = "The kubelet does not start on a node with a swap file. Set kubelet.failSwapOn to false.";
    report.add(AKS_FIELD, ["spec", "linuxOSConfig", "swapFileSize"], message);
  });

  const sysctls = linuxOSConfig?.sysctls;
  for (const [lower, upper] of ORDERED_SYSCTLS) {
    report.check([sysctls?.[lower], sysctls?.[upper]], ([value = 0, most = Infinity]) => {
      if (value <= most) return;
      report.add(AKS_FIELD, ["spec", "linuxOSConfig", "sysctls", lower], `It is above ${upper}. Lower it.`);
    });
  }
}

function overrideProblem(override: Override, listName: string): string | undefined {
  const { zone, forwardDestination, serveStale, protocol } = override;
  const isOfCluster = zone.endsWith(CLUSTER_ZONE);
  if (isOfCluster && forwardDestination === "VnetDNS") return `Forward a zone of ${CLUSTER_ZONE} to ClusterCoreDNS.`;
  if (!isOfCluster && forwardDestination === "ClusterCoreDNS" && listName === "vnetDNSOverrides")
    return `Here only a zone of ${CLUSTER_ZONE} can go to ClusterCoreDNS. Forward this one to VnetDNS.`;
  if (serveStale === "Verify" && protocol === "ForceTCP")
    return "serveStale Verify does not go with the protocol ForceTCP. Change one of the two.";
  return undefined;
}

function checkLocalDns({ localDNS }: Body<Spec>, report: Report): void {
  if (!localDNS) return;

  for (const listName of ["kubeDNSOverrides", "vnetDNSOverrides"] as const) {
    const at: Path = ["spec", "localDNS", listName];
    const overrides = placed(localDNS[listName], at);
    const zones = overrides.map(({ item }) => item.zone);
    checkDistinct(zones, (i) => [...at, i, "zone"], report);

    report.check(localDNS[listName], (all) => {
      const missing = [".", CLUSTER_ZONE].find((wanted) => !all.some(({ zone }) => zone === wanted));
      if (missing) report.add(AKS_FIELD, at, `The list needs an item for the zone ${quote(missing)}. Add one.`);
    });
    for (const { item, path } of overrides) {
      report.check(item, (override) => {
        const problem = overrideProblem(override, listName);
        if (problem) report.add(AKS_FIELD, path, problem);
      });
    }
  }
}

export const AKS_NODE_CLASS: Kind<AksNodeClass> = {
  group: AZURE.group,
  name: AZURE.kind,
  versions: ["v1alpha2", "v1beta1"],
  schema: aksNodeClassSchema,
  check({ metadata, spec = {} }, { report }) {
    checkNameOnNodes(metadata, report);
    for (const rule of [checkFips, checkSystem, checkLocalDns]) rule(spec, report);
  },
};
