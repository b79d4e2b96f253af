/** KubeRay's kinds (kubernetes-sigs/kueue: pkg/controller/jobs/raycluster/common.go, and rayjob and rayservice beside it). */
import { warningRule, type Report } from "../../core/findings";
import { derive, lookUp, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { known, plain } from "../../core/reading";
import { INT32, flag, integer, list, map, text } from "../../core/schema";
import { plural } from "../../core/words";
import { anything, byVersion, fields, needed, oneOf, type Body, type TypeOf } from "../fields";
import type { KueueRelease } from "../kueue/releases";
import { placed } from "../lists";
import type { Container } from "../pod/container";
import { podAmount, resourceRequirements } from "../pod/resources";
import { CORE, podTemplate } from "../pod/spec";
import { jobKind, objectWith, others } from "./layout";
import type { Given, Layout, PodTemplate, Refusal, Role } from "./layout";
import { markIn } from "./marks";

export const RAY_REPLICAS = warningRule(
  "ray-replicas",
  "Kueue counts a Ray worker group by its `replicas` alone. That is 0 if it is left out. KubeRay keeps the group within `minReplicas` and `maxReplicas`, so its pods and its quota can differ. Set `replicas` within those two.",
);
export const ON_OTHER_CLUSTER = warningRule(
  "ray-cluster-selected",
  "Kueue leaves a RayJob with `clusterSelector` alone, so its queue's label does nothing. Put the label on the RayCluster, or give the job a `rayClusterSpec` instead.",
);

const workerGroup = byVersion(() =>
  fields({
    groupName: needed(text()),
    replicas: integer(0),
    minReplicas: integer(0),
    maxReplicas: integer(0),
    numOfHosts: integer(0),
    suspend: flag,
    template: needed(podTemplate(CORE)),
    rayStartParams: anything,
    ...others("idleTimeoutSeconds labels resources scaleStrategy"),
  }),
);

const clusterSpec = byVersion(() => {
  const ofHead = others("enableIngress headService labels resources serviceType");
  const ofAutoscaler = others(`env envFrom idleTimeoutSeconds image imagePullPolicy securityContext upscalingMode
    version volumeMounts`);
  return fields({
    headGroupSpec: needed(fields({ template: needed(podTemplate(CORE)), rayStartParams: anything, ...ofHead })),
    workerGroupSpecs: list(workerGroup(CORE)),
    enableInTreeAutoscaling: flag,
    autoscalerOptions: fields({ resources: resourceRequirements(CORE), ...ofAutoscaler }),
    gcsFaultToleranceOptions: anything,
    suspend: flag,
    ...others("authOptions headServiceAnnotations managedBy rayVersion upgradeStrategy"),
  });
});

type WorkerGroup = Body<TypeOf<typeof workerGroup>>;
type RayContainer = Body<Container>;

/** A cluster's spec within a job of any of the three kinds. */
interface Cluster {
  spec: Body<TypeOf<typeof clusterSpec>>;
  at: Path;
  job: Pick<Given<unknown>, "metadata">;
  /** Absent if the operator makes one up. */
  name?: Val<string | undefined>;
  /** Whether the container that submits the job runs in the head's pod. */
  hasSubmitter?: boolean;
}

const SUBMITTER: RayContainer = {
  name: "ray-job-submitter",
  image: "ray",
  resources: { requests: { cpu: "500m", memory: "200Mi" }, limits: { cpu: "1", memory: "1Gi" } },
};
const STOCK_SUBMITTER: PodTemplate = { spec: { containers: [SUBMITTER] } };
const AUTOSCALER_SIZE = { cpu: "500m", memory: "512Mi" };
const REDIS_CLEANUP = { cpu: "200m", memory: "256Mi" };

function isFaultTolerant({ spec, job }: Cluster): boolean {
  const annotation = plain(lookUp(job.metadata.annotations, "ray.io/ft-enabled"));
  return spec.gcsFaultToleranceOptions !== undefined || annotation?.toLowerCase() === "true";
}

/** Kueue raises the requests before it fills them in from the limits, so a head with only limits counts for less. */
function withRedisCleanup(container: RayContainer): RayContainer {
  const requests = { ...plain(container.resources?.requests) };
  for (const [resource, least] of Object.entries(REDIS_CLEANUP)) {
    if (podAmount(requests[resource] ?? 0) < podAmount(least)) requests[resource] = least;
  }
  return { ...container, resources: { ...container.resources, requests } };
}

/** The raised request is then above its limit, and Kueue never admits the job. No real head is that small. */
function isTooSmallForCleanup(cluster: Cluster): boolean {
  const [head] = known(cluster.spec.headGroupSpec.template.spec.containers);
  const limits = plain(head.resources?.limits) ?? {};
  const isBelow = ([resource, least]: [string, string]): boolean =>
    podAmount(limits[resource] ?? least) < podAmount(least);
  return isFaultTolerant(cluster) && Object.entries(REDIS_CLEANUP).some(isBelow);
}

/** The head's template with the containers that KubeRay adds. With a release, it is as Kueue counts it. */
function headOf(cluster: Cluster, release?: KueueRelease): PodTemplate {
  const { headGroupSpec, enableInTreeAutoscaling, autoscalerOptions } = cluster.spec;
  const { template } = headGroupSpec;
  const containers = [...known(template.spec.containers)];

  if (release?.has("rayRedisCounted") && isFaultTolerant(cluster)) containers[0] = withRedisCleanup(containers[0]);
  if (known(enableInTreeAutoscaling) && (release?.has("rayAutoscalerCounted") ?? true)) {
    const resources = autoscalerOptions?.resources ?? { requests: AUTOSCALER_SIZE, limits: AUTOSCALER_SIZE };
    containers.push({ name: "autoscaler", image: "ray", resources });
  }
  if (cluster.hasSubmitter && (release?.has("raySubmitterCounted") ?? true)) containers.push(SUBMITTER);
  return { ...template, spec: { ...template.spec, containers } };
}

/** `effectiveWorkerCount`. The CRD's default of `replicas` is 0. */
function countedWorkers({ replicas, numOfHosts }: WorkerGroup): Val<number> {
  return derive([replicas, numOfHosts], ([count = 0, hosts = 1]) => count * Math.max(hosts, 1));
}

/** ray-project/kuberay: ray-operator/controllers/ray/utils/util.go, `GetWorkerGroupDesiredReplicas` */
function startedWorkers({ replicas, minReplicas, maxReplicas, numOfHosts, suspend }: WorkerGroup): Val<number> {
  const values = [replicas, minReplicas, maxReplicas, numOfHosts, suspend] as const;
  return derive(values, ([count = 0, least = 0, most = INT32, hosts = 1, isSuspended]) =>
    isSuspended ? 0 : Math.min(Math.max(count, least), most) * hosts,
  );
}

function refusalsOfAutoscaling({ spec, at, job }: Cluster): Refusal[] {
  if (!known(spec.enableInTreeAutoscaling)) return [];
  const isElastic = plain(markIn(job.metadata.annotations, "elastic-job")) === "true";
  const unless = isElastic ? "elasticJobs" : undefined;
  return [{ reason: "autoscaling", at: [...at, "enableInTreeAutoscaling"], unless }];
}

/** Kueue's webhook writes null for a map that is left out, and the CRD refuses that. */
function refusalsOfStartParams({ spec, at }: Cluster): Refusal[] {
  const head = { item: spec.headGroupSpec, path: [...at, "headGroupSpec"] };
  const groups = [head, ...placed(spec.workerGroupSpecs, [...at, "workerGroupSpecs"])];
  const lacking = groups.filter(({ item }) => item.rayStartParams === undefined);
  return lacking.map(({ path }) => ({ reason: "no-start-params", at: [...path, "rayStartParams"] }));
}

/** ray-project/kuberay: ray-operator/controllers/ray/common/pod.go, `labelPod` */
function labelsOf({ name }: Cluster, nodeType: string, group: Val<string>): Role["labels"] {
  return { "ray.io/is-ray-node": "yes", "ray.io/cluster": name, "ray.io/node-type": nodeType, "ray.io/group": group };
}

function layoutOfCluster(cluster: Cluster): Layout & { refusals: Refusal[] } {
  const { spec, at } = cluster;
  const head: Role = {
    name: "head",
    count: 1,
    template: spec.headGroupSpec.template,
    at: [...at, "headGroupSpec", "template"],
    labels: labelsOf(cluster, "head", "headgroup"),
    asCreated: headOf(cluster),
    asCounted: (release) => headOf(cluster, release),
  };
  const workers = (known(spec.workerGroupSpecs) ?? []).map((group, i): Role => ({
    name: group.groupName,
    count: countedWorkers(group),
    started: startedWorkers(group),
    template: group.template,
    labels: labelsOf(cluster, "worker", group.groupName),
    at: [...at, "workerGroupSpecs", i, "template"],
  }));
  const refusals = [...refusalsOfAutoscaling(cluster), ...refusalsOfStartParams(cluster)];
  const unfollowed = isTooSmallForCleanup(cluster)
    ? "GCS fault tolerance on a head of less than 200m or 256Mi"
    : undefined;
  return { roles: [head, ...workers], suspended: spec.suspend, refusals, unfollowed };
}

function warnOfReplicas(spec: Cluster["spec"], at: Path, report: Report): void {
  report.each((known(spec.workerGroupSpecs) ?? []).entries(), ([i, group]) => {
    if (known(group.suspend)) return;
    const path = [...at, "workerGroupSpecs", i, "replicas"];
    const counted = known(countedWorkers(group));
    const started = known(startedWorkers(group));

    if (counted !== started) {
      const message = `Kueue takes quota for ${plural(counted, "pod")} of this group, and KubeRay starts ${started}. Set replicas within minReplicas and maxReplicas.`;
      report.add(RAY_REPLICAS, path, message);
    } else if (group.replicas === undefined && !known(spec.enableInTreeAutoscaling)) {
      report.add(RAY_REPLICAS, path, "Without replicas, this group gets no quota and no pods. Set replicas.");
    }
  });
}

const RAY = { apiVersion: "ray.io/v1", addsVolumes: true };

export const RAY_CLUSTER = jobKind({
  ...RAY,
  name: "RayCluster",
  framework: "ray.io/raycluster",
  schema: () => objectWith(clusterSpec(CORE)),
  layout: (job) => layoutOfCluster({ spec: job.spec, at: ["spec"], job, name: job.metadata.name }),
  warn: ({ spec }, report) => warnOfReplicas(spec, ["spec"], report),
});

const IN_SERVICE = ["spec", "rayClusterConfig"];

export const RAY_SERVICE = jobKind({
  ...RAY,
  name: "RayService",
  framework: "ray.io/rayservice",
  schema: () =>
    objectWith(
      fields({
        rayClusterConfig: needed(clusterSpec(CORE)),
        ...others(`deploymentUnhealthySecondThreshold excludeHeadPodFromServeSvc managedBy serveConfigV2 serveService
          rayClusterDeletionDelaySeconds serviceUnhealthySecondThreshold upgradeStrategy`),
      }),
    ),
  layout: (job) => layoutOfCluster({ spec: job.spec.rayClusterConfig, at: IN_SERVICE, job }),
  warn: ({ spec }, report) => warnOfReplicas(spec.rayClusterConfig, IN_SERVICE, report),
});

const IN_JOB = ["spec", "rayClusterSpec"];
const LABEL_DOES_NOTHING =
  "Kueue leaves a job that runs on an existing cluster alone, so the queue's label does nothing. Move the label to that RayCluster.";

function selectsCluster({ clusterSelector }: { clusterSelector?: Val<object> }): boolean {
  return Object.keys(known(clusterSelector) ?? {}).length > 0;
}

export const RAY_JOB = jobKind({
  ...RAY,
  name: "RayJob",
  framework: "ray.io/rayjob",
  schema: () =>
    objectWith(
      fields({
        rayClusterSpec: clusterSpec(CORE),
        clusterSelector: map(text()),
        submissionMode: oneOf("K8sJobMode", "HTTPMode", "InteractiveMode", "SidecarMode"),
        submitterPodTemplate: podTemplate(CORE),
        shutdownAfterJobFinishes: flag,
        suspend: flag,
        ...others(`activeDeadlineSeconds backoffLimit deletionStrategy entrypoint entrypointNumCpus entrypointNumGpus
          entrypointResources jobId managedBy metadata preRunningDeadlineSeconds runtimeEnvYAML submitterConfig
          ttlSecondsAfterFinished`),
      }),
    ),
  layout(job) {
    const { rayClusterSpec, submissionMode, submitterPodTemplate, suspend } = job.spec;
    if (!rayClusterSpec) return { roles: [], unfollowed: selectsCluster(job.spec) ? "clusterSelector" : undefined };

    const mode = known(submissionMode) ?? "K8sJobMode";
    const hasSubmitter = mode === "SidecarMode";
    const { roles, refusals, unfollowed } = layoutOfCluster({ spec: rayClusterSpec, at: IN_JOB, job, hasSubmitter });
    if (mode === "K8sJobMode") {
      const template = submitterPodTemplate ?? STOCK_SUBMITTER;
      roles.push({ name: "submitter", count: 1, template, at: ["spec", "submitterPodTemplate"] });
    }

    if (selectsCluster(job.spec)) refusals.push({ reason: "cluster-selected", at: ["spec", "clusterSelector"] });
    if (!known(job.spec.shutdownAfterJobFinishes))
      refusals.push({ reason: "cluster-kept", at: ["spec", "shutdownAfterJobFinishes"] });
    return { roles, refusals, unfollowed, suspended: suspend };
  },
  warn({ spec }, report) {
    if (spec.rayClusterSpec) warnOfReplicas(spec.rayClusterSpec, IN_JOB, report);
    else if (selectsCluster(spec)) report.add(ON_OTHER_CLUSTER, ["spec", "clusterSelector"], LABEL_DOES_NOTHING);
  },
});
