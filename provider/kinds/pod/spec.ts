/**
 * A pod's spec, as Kubernetes 1.34 has it (kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `ValidatePodSpec`).
 * The rules cover the mistakes that people make, and are not all that the API server has.
 */
import type { Report } from "../../core/findings";
import type { Path } from "../../core/path";
import { flag, integer, list, map, text, must } from "../../core/schema";
import { quote } from "../../core/words";
import { dnsLabel, labelValue, subdomain, NAME } from "../../units/names";
import { choiceOrEmpty, orEmpty, neededInCrd } from "../built-in";
import { anything, byVersion, fields, hintsFor, int32, int64, needed, oneOf, type Body, type TypeOf } from "../fields";
import { checkDistinctNames, placed, checkRepeats } from "../lists";
import { labelMap, looseMetadata } from "../metadata";
import { taintEffect, checkToleration } from "../taint";
import { affinity, checkAffinity, checkSpread, spreadConstraint } from "./affinity";
import { RESTART_POLICIES, checkContainer, container } from "./container";
import { checkInitProbes, checkSleeps } from "./probes";
import { checkResources, podQuantity, resourceRequirements } from "./resources";
import { checkVolumes, volume } from "./volumes";

/** The one API version that a pod has. */
export const CORE = "v1";

const OF_CONTAINER = ["image", "imagePullPolicy", "command", "args", "env", "envFrom", "ports", "volumeMounts"];
const AROUND_SPEC = ["apiVersion", "kind", "metadata", "spec", "template"];

/** kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `IsValidSysctlName`. */
function sysctlProblem(name: string): string | undefined {
  if (name.length <= 253 && name.split(/[./]/).every((part) => /^[a-z0-9]([-_a-z0-9]*[a-z0-9])?$/.test(part)))
    return undefined;
  return `${quote(name)} is no name of a kernel parameter. Write it like "net.core.somaxconn".`;
}

const podSecurity = byVersion((version) =>
  fields(
    {
      runAsUser: integer(0),
      runAsGroup: integer(0),
      runAsNonRoot: flag,
      fsGroup: integer(0),
      fsGroupChangePolicy: text(),
      supplementalGroups: list(integer(0)),
      supplementalGroupsPolicy: text(),
      sysctls: list(fields({ name: needed(text(must(NAME, sysctlProblem))), value: neededInCrd(version, text()) })),
      seLinuxChangePolicy: text(),
      seLinuxOptions: anything,
      seccompProfile: anything,
      appArmorProfile: anything,
      windowsOptions: anything,
    },
    hintsFor(
      ["privileged", "capabilities", "allowPrivilegeEscalation", "readOnlyRootFilesystem"],
      "It belongs in a container's securityContext. Move it there.",
    ),
  ),
);

export const podSpec = byVersion((version) => {
  const toleration = fields(
    {
      key: text(),
      operator: choiceOrEmpty("Equal", "Exists"),
      value: labelValue,
      effect: orEmpty(taintEffect),
      tolerationSeconds: int64,
    },
    { values: 'A toleration has one "value". Add a toleration for each.' },
  );
  return fields(
    {
      containers: needed(list(container(version), 1)),
      initContainers: list(container(version)),
      ephemeralContainers: anything,
      volumes: list(volume(version)),
      resources: resourceRequirements(version),
      overhead: map(podQuantity(version)),
      resourceClaims: anything,

      nodeSelector: labelMap,
      nodeName: orEmpty(subdomain),
      affinity: affinity(version),
      tolerations: list(toleration),
      topologySpreadConstraints: list(spreadConstraint(version)),
      schedulerName: text(),
      schedulingGates: list(fields({ name: needed(text()) })),
      priority: int32,
      priorityClassName: orEmpty(subdomain),
      preemptionPolicy: oneOf("PreemptLowerPriority", "Never"),
      runtimeClassName: subdomain,
      os: fields({ name: needed(oneOf("linux", "windows")) }),

      restartPolicy: choiceOrEmpty(...RESTART_POLICIES),
      terminationGracePeriodSeconds: int64,
      activeDeadlineSeconds: integer(1),
      readinessGates: anything,

      serviceAccountName: orEmpty(subdomain),
      serviceAccount: text(),
      automountServiceAccountToken: flag,
      imagePullSecrets: list(fields({ name: text() })),
      securityContext: podSecurity(version),
      hostNetwork: flag,
      hostPID: flag,
      hostIPC: flag,
      hostUsers: flag,
      shareProcessNamespace: flag,

      hostname: orEmpty(dnsLabel),
      hostnameOverride: text(),
      subdomain: orEmpty(dnsLabel),
      setHostnameAsFQDN: flag,
      hostAliases: anything,
      dnsPolicy: choiceOrEmpty("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"),
      dnsConfig: anything,
      enableServiceLinks: flag,
    },
    {
      ...hintsFor([...OF_CONTAINER, "livenessProbe", "readinessProbe"], "It belongs in a container. Move it there."),
      ...hintsFor(["requests", "limits"], "It belongs under a container's resources. Move it there."),
      ...hintsFor(AROUND_SPEC, 'This is the spec of a pod, with "containers" at its top. Give only that part.'),
      taints: 'Only nodes have them. Use "tolerations".',
    },
  );
});

export type PodSpec = TypeOf<typeof podSpec>;

export const podTemplate = byVersion((version) => fields({ metadata: looseMetadata, spec: needed(podSpec(version)) }));

export function checkPod(spec: Body<PodSpec>, at: Path, report: Report): void {
  const initContainers = placed(spec.initContainers, [...at, "initContainers"]);
  const containers = [...placed(spec.containers, [...at, "containers"]), ...initContainers];
  checkDistinctNames(containers, report);
  for (const { item, path } of containers) {
    checkContainer(item, spec.volumes, path, report);
    checkSleeps(item, spec.terminationGracePeriodSeconds, path, report);
  }
  for (const { item, path } of initContainers) checkInitProbes(item, path, report);
  checkVolumes(spec.volumes, [...at, "volumes"], report);
  checkResources(spec.resources, "pod", [...at, "resources"], report);
  for (const { item, path } of placed(spec.tolerations, [...at, "tolerations"]))
    report.check(item, (toleration) => checkToleration(toleration, path, report));
  checkRepeats(placed(spec.imagePullSecrets, [...at, "imagePullSecrets"]), ({ name }) => name, report);
  checkDistinctNames(placed(spec.securityContext?.sysctls, [...at, "securityContext", "sysctls"]), report);
  checkAffinity(spec.affinity, [...at, "affinity"], report);
  checkSpread(spec.topologySpreadConstraints, [...at, "topologySpreadConstraints"], report);
}
