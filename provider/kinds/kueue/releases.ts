/** The differences between Kueue's releases, as one table. Paths are in kubernetes-sigs/kueue. */

/** For each change, the first release of each line that has it. All lines after the last one have it too. */
const KUEUE_CHANGES = {
  /** A job may start with fewer pods than it asks for. Only its gate turns that off. */
  partialAdmission: ["0.5.0"],
  /** `onFlavors` has to name flavors of the queue (pkg/webhooks/clusterqueue_webhook.go). */
  onFlavorsChecked: ["0.17.1"],
  /** A LocalQueue's status holds 64 flavors of 64 resources, not 16 of 16 (#12079). */
  wideStatus: ["0.17.5", "0.18.1"],
  /** A job's selector is compared with the flavor's own labels, not with its group's (flavorassigner.go, `flavorSelector`). */
  ownLabels: ["0.17.6", "0.18.2"],
  /** A Ray head with GCS fault tolerance counts for at least the job that cleans up its Redis (jobs/raycluster/common.go). */
  rayRedisCounted: ["0.17.6", "0.18.2"],
  /** A RayJob's head counts with the submitter's container under `SidecarMode` (jobs/rayjob/rayjob_controller.go). */
  raySubmitterCounted: ["0.17.7", "0.18.3"],
  /** A pod's own limits count as its requests (pkg/workload/resources.go). */
  podLevelLimits: ["0.17.7", "0.18.3"],
  /** A transformation multiplies a fraction as it is, and no longer rounds it up first (#12953). */
  exactTransformations: ["0.17.7", "0.18.3"],
  /** A job like one that did not fit is parked with it, and gets no condition (`SchedulingEquivalenceHashing`). */
  likeJobsParked: ["0.18.0"],
  /** A resource claim needs quota, and its device class a name in `deviceClassMappings` (pkg/dra/claims.go). */
  claimsNeedQuota: ["0.18.0"],
  /** A Workload takes 10 pod sets, not 8. */
  tenPodSets: ["0.18.0"],
  /** A job with the annotation `elastic-job` may change its size, so a Ray cluster may autoscale. */
  elasticJobs: ["0.18.0"],
  /** The webhooks pass over jobs in kube-system and in Kueue's namespace. */
  systemNamespacesSkipped: ["0.18.0"],
  /** A ClusterQueue has `concurrentAdmissionPolicy`, under v1beta2. */
  concurrentAdmission: ["0.18.0"],
  /** A MultiKueueConfig has `quotaManagement`, under v1beta2. */
  quotaManagement: ["0.18.0"],
  /** The Configuration has `quotaCheckStrategy`, behind a gate. */
  quotaCheckStrategyField: ["0.18.0"],
  /** Sums of quota saturate, and no longer overflow (pkg/resources/amount.go). */
  saturatingSums: ["0.18.0"],
  /** Fair sharing no longer panics on a queue with no cohort (#10891). */
  fairSharingWithoutCohort: ["0.18.0"],
  /** A transformation with `Retain` keeps the plain input, not the multiplied one. */
  retainsPlainInput: ["0.18.5", "0.19.1"],
  /** `waitForPodsReady` is on unless it is turned off (apis/config/v1beta2/defaults.go). */
  podsReadyByDefault: ["0.19.0"],
  /** The annotation `admission-gated-by` holds a job (pkg/workload/workload.go, `HasAdmissionGate`). */
  admissionGate: ["0.19.0"],
  /** The annotation `podset-slice-required-topology-constraints` asks for a topology. */
  sliceConstraints: ["0.19.0"],
  /** `quotaCheckStrategy` needs no gate. */
  quotaCheckStrategy: ["0.19.0"],
  /** A Workload takes 18 pod sets. */
  eighteenPodSets: ["0.19.0"],
  /** A Ray head counts with its autoscaler's container (jobs/raycluster/common.go). */
  rayAutoscalerCounted: ["0.19.0"],
  /** The stock Configuration no longer lists Kubeflow's v1 kinds, such as PyTorchJob. */
  kubeflowV1Unlisted: ["0.19.0"],
  /** A job that is skipped in a cycle keeps its place among the flavors (`FlavorFungibilityPreserveScanProgress`). */
  flavorScanKept: ["0.19.1"],
  /** A flavor in which a job can preempt nobody never goes before one that it can use (#13896). */
  usableFlavorFirst: ["0.19.1"],
  /** A WorkloadPriorityClass named `default` goes to each job that names none (jobframework/defaults.go). */
  defaultPriorityClass: ["0.20.0"],
  /** A flavor with a topology may change its labels and tolerations, and a Topology some of its levels. */
  topologyEdits: ["0.20.0"],
} as const satisfies Record<string, string[]>;

export type KueueChange = keyof typeof KUEUE_CHANGES;

/** The feature gate that turns a change on or off, whatever the release's default (pkg/features/kube_features.go). */
const GATES: Partial<Record<KueueChange, string>> = {
  likeJobsParked: "SchedulingEquivalenceHashing",
  elasticJobs: "ElasticJobsViaWorkloadSlices",
  admissionGate: "AdmissionGatedBy",
  sliceConstraints: "TASMultiLayerTopology",
  quotaCheckStrategy: "QuotaCheckStrategy",
  defaultPriorityClass: "WorkloadPriorityClassDefaulting",
  partialAdmission: "PartialAdmission",
};

/** One release 0.N.P. */
export class KueueRelease {
  constructor(
    readonly minor: number,
    readonly patch: number,
    private readonly gates: Record<string, boolean> = {},
  ) {}

  /** `version` has to be 0.N.P. */
  static of(version: string): KueueRelease {
    const [, minor, patch] = version.split(".").map(Number);
    return new KueueRelease(minor, patch);
  }

  /** The same release, run with these feature gates. */
  withGates(gates: Record<string, boolean>): KueueRelease {
    return new KueueRelease(this.minor, this.patch, gates);
  }

  has(change: KueueChange): boolean {
    const gate = GATES[change];
    if (gate !== undefined && gate in this.gates) return this.gates[gate];

    const firsts = FIRST_RELEASES.get(change)!;
    const ofThisLine = firsts.find(({ minor }) => minor === this.minor);
    return ofThisLine ? this.patch >= ofThisLine.patch : this.minor > firsts.at(-1)!.minor;
  }

  toString(): string {
    return `0.${this.minor}.${this.patch}`;
  }
}

const FIRST_RELEASES = new Map(
  Object.entries(KUEUE_CHANGES).map(([change, versions]) => [change, versions.map((one) => KueueRelease.of(one))]),
);

/** The releases that brought the change, for a message: "0.17.6 and 0.18.2", or "0.18". */
export function firstWith(change: KueueChange): string {
  return KUEUE_CHANGES[change].map((version) => version.replace(/\.0$/, "")).join(" and ");
}

/** The oldest and the newest release that the tests run. With no release known, an answer has to hold on both. */
export const TESTED_RELEASES: readonly KueueRelease[] = [KueueRelease.of("0.17.0"), KueueRelease.of("0.19.2")];
