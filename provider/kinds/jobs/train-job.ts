/**
 * A TrainJob is the JobSet of its runtime, with changes (kubernetes-sigs/kueue: pkg/controller/jobs/trainjob, and
 * kubeflow/trainer: pkg/runtime/core/trainingruntime.go and pkg/runtime/framework/plugins).
 */
import { dig, unique } from "../../core/data";
import { warningRule } from "../../core/findings";
import { itemsOf, lookUp, merged } from "../../core/held";
import { known, plain } from "../../core/reading";
import { flag, integer, list, noted, shapeOf, text } from "../../core/schema";
import { series } from "../../core/words";
import { readBody } from "../body";
import { WITHOUT_IMAGE } from "../built-in";
import type { Doc } from "../doc";
import { anything, byVersion, fields, needed, oneOf, type Body, type TypeOf } from "../fields";
import { objectLabel } from "../identity";
import { kindOf } from "../kinds";
import { looseMetadata } from "../metadata";
import { resourceRequirements, type ResourceRequirements } from "../pod/resources";
import { CORE, podSpec } from "../pod/spec";
import { jobSetSpec, rolesOfJobSet } from "./batch";
import { jobKind, objectWith, others, type Given, type PodTemplate, type Role } from "./layout";

export const REQUESTS_DROPPED = warningRule(
  "trainer-requests-dropped",
  "A TrainJob's `resourcesPerNode` replaces all that its runtime gives the trainer's container, so the pods lose each resource that it does not name. Name those too.",
);

const API_VERSION = "trainer.kubeflow.org/v1alpha1";
const STEP = "trainer.kubeflow.org/trainjob-ancestor-step";
const STEPS = ["trainer", "dataset-initializer", "model-initializer"];
/** The name of the trainer's container, and under MPI that of the workers' Job. */
const NODE = "node";

const runtime = byVersion(() => {
  const mpi = noted(fields({ runLauncherAsNode: flag }), { others: "passed" });
  return objectWith(
    fields({
      mlPolicy: fields({ numNodes: integer(0), mpi, flux: anything, ...others("jax torch xgboost") }),
      template: needed(fields({ metadata: looseMetadata, spec: needed(jobSetSpec(WITHOUT_IMAGE)) })),
      ...others("podGroupPolicy"),
    }),
  );
});

const runtimePatch = byVersion(() => {
  const { nodeSelector, affinity, tolerations, schedulingGates, volumes } = shapeOf(podSpec(CORE))!;
  const spec = fields({
    nodeSelector,
    affinity,
    tolerations,
    schedulingGates,
    volumes,
    ...others("containers imagePullSecrets initContainers securityContext serviceAccountName"),
  });
  const pod = fields({ metadata: looseMetadata, spec });
  const job = fields({ metadata: looseMetadata, spec: fields({ template: pod }) });
  const replicatedJobs = list(fields({ name: needed(text()), template: job }));
  const jobSet = fields({ metadata: looseMetadata, spec: fields({ replicatedJobs }) });
  return fields({ trainingRuntimeSpec: fields({ template: jobSet }), ...others("manager time") });
});

const trainJobSpec = byVersion(() => {
  const kind = oneOf("ClusterTrainingRuntime", "TrainingRuntime");
  return fields({
    runtimeRef: needed(fields({ name: needed(text()), kind, ...others("apiGroup") })),
    trainer: fields({
      numNodes: integer(0),
      resourcesPerNode: resourceRequirements(CORE),
      ...others("args command env image numProcPerNode"),
    }),
    runtimePatches: list(runtimePatch(CORE)),
    podTemplateOverrides: anything,
    podSpecOverrides: anything,
    suspend: flag,
    ...others("activeDeadlineSeconds annotations initializer labels managedBy"),
  });
});

type TrainJob = Given<TypeOf<typeof trainJobSpec>>;

interface Runtime {
  doc: Doc;
  spec: Body<TypeOf<typeof runtime>>["spec"];
}

/** One of the runtime's `replicatedJobs`. */
interface Step {
  name: string;
  /** Its label `STEP`. */
  step?: string;
  replicas: number;
  parallelism: number;
  /** Whether `resourcesPerNode` holds for it. */
  isNode: boolean;
  role: Role;
}

/** The runtime, or its label if it is not given. */
function runtimeOf({ spec, objects, namespace, report }: TrainJob): Runtime | string {
  const { name, kind = "ClusterTrainingRuntime" } = plain(spec.runtimeRef);
  const isMeant = ({ id }: Doc): boolean =>
    id.name === name && (kind === "ClusterTrainingRuntime" || (id.namespace ?? namespace) === namespace);

  const doc = objects.all(kindOf({ apiVersion: API_VERSION, kind })).find(isMeant);
  if (!doc) return objectLabel({ kind, name });
  return { doc, spec: readBody(runtime(CORE), doc.manifest, report.about(doc)).spec };
}

function stepsOf({ spec: { template, mlPolicy } }: Runtime): Step[] {
  const roles = rolesOfJobSet(template.spec, template.metadata, ["spec", "template"]);
  return itemsOf(template.spec.replicatedJobs).map((job, i) => {
    const name = known(job.name);
    const step = plain(lookUp(job.template.metadata?.labels, STEP));
    const isNode = step === "trainer" || (name === NODE && known(mlPolicy?.mpi?.runLauncherAsNode) === true);
    const [replicas = 1, parallelism = 1] = plain([job.replicas, job.template.spec.parallelism]);
    return { name, step, replicas, parallelism, isNode, role: roles[i] };
  });
}

/** The pods of one Job. Under MPI the TrainJob's `numNodes` counts the workers, among which the launcher may be one. */
function podsOfStep({ name, step, parallelism }: Step, { spec: { mlPolicy } }: Runtime, { spec }: TrainJob): number {
  const asked = known(spec.trainer?.numNodes);
  const mpi = plain(mlPolicy?.mpi);
  if (asked !== undefined && mpi && name === NODE) return mpi.runLauncherAsNode ? Math.max(asked - 1, 1) : asked;
  if (asked !== undefined && !mpi && step === "trainer") return asked;

  const ofRuntime = step === "trainer" && mlPolicy ? (known(mlPolicy.numNodes) ?? 1) : parallelism;
  return Math.max(ofRuntime, 1);
}

/** A patch adds volumes and gates, and replaces any other list. What it can change in a container bears on no node. */
function patched(template: PodTemplate, patch: unknown): PodTemplate {
  const changed = merged(template, patch) as PodTemplate;
  const { containers, initContainers, volumes, schedulingGates } = template.spec;
  const spec = {
    ...changed.spec,
    containers,
    initContainers,
    volumes: unique([...itemsOf(volumes), ...itemsOf(changed.spec.volumes)]),
    schedulingGates: unique([...itemsOf(schedulingGates), ...itemsOf(changed.spec.schedulingGates)]),
  };
  return { ...changed, spec };
}

/** Undefined unless the TrainJob names some. */
function resourcesPerNode({ spec }: TrainJob): ResourceRequirements | undefined {
  const resources = plain(spec.trainer?.resourcesPerNode);
  return resources?.requests || resources?.limits ? resources : undefined;
}

function templateOfStep({ name, isNode, role }: Step, job: TrainJob): PodTemplate {
  const patches = (known(job.spec.runtimePatches) ?? [])
    .flatMap(({ trainingRuntimeSpec }) => known(trainingRuntimeSpec?.template?.spec?.replicatedJobs) ?? [])
    .filter((patch) => known(patch.name) === name)
    .map((patch) => dig(patch, "template", "spec", "template") ?? {});
  const template = patches.reduce<PodTemplate>(patched, role.template);

  const resources = isNode && resourcesPerNode(job);
  if (!resources) return template;
  const containers = known(template.spec.containers).map((container) =>
    known(container.name) === NODE ? { ...container, resources } : container,
  );
  return { ...template, spec: { ...template.spec, containers } };
}

/** Older releases of the trainer have the two overrides, and Flux adds containers. */
function unfollowedField({ spec }: TrainJob, { spec: { mlPolicy } }: Runtime): string | undefined {
  const { podTemplateOverrides, podSpecOverrides } = spec;
  const given = { podTemplateOverrides, podSpecOverrides, "mlPolicy.flux": mlPolicy?.flux };
  return Object.entries(given).find(([, value]) => value !== undefined)?.[0];
}

function resourcesIn(resources: ResourceRequirements | undefined): string[] {
  return Object.keys({ ...resources?.requests, ...resources?.limits });
}

export const TRAIN_JOB = jobKind({
  apiVersion: API_VERSION,
  name: "TrainJob",
  framework: "trainer.kubeflow.org/trainjob",
  schema: () => objectWith(trainJobSpec(CORE)),
  addsVolumes: true,
  layout(job) {
    const found = runtimeOf(job);
    if (typeof found === "string") return { roles: [], missing: found };

    const roles = stepsOf(found).map((step): Role => {
      const jobs = STEPS.includes(step.step ?? "") ? 1 : step.replicas;
      const count = jobs * podsOfStep(step, found, job);
      return { ...step.role, count, writtenIn: found.doc, asCreated: templateOfStep(step, job) };
    });
    return { roles, suspended: job.spec.suspend, unfollowed: unfollowedField(job, found) };
  },
  warn(job, report) {
    const found = runtimeOf(job);
    const kept = resourcesPerNode(job);
    if (typeof found === "string" || !kept) return;

    const ofRuntime = stepsOf(found)
      .filter(({ isNode }) => isNode)
      .flatMap(({ role }) => known(role.template.spec.containers))
      .filter(({ name }) => known(name) === NODE)
      .flatMap(({ resources }) => resourcesIn(plain(resources)));
    const dropped = unique(ofRuntime).filter((resource) => !resourcesIn(kept).includes(resource));
    if (dropped.length === 0) return;

    report.add(
      REQUESTS_DROPPED,
      ["spec", "trainer", "resourcesPerNode"],
      `This replaces all that ${found.doc.label} asks for, so the pods no longer ask for ${series(dropped, "and")}. Name that here too.`,
    );
  },
});
