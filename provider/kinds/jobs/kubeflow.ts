/** Kubeflow's v1 kinds and MPIJob, whose specs map roles to pods (kubernetes-sigs/kueue: pkg/controller/jobs/kubeflow and mpijob). */
import { entry } from "../../core/data";
import { warningRule, type Report } from "../../core/findings";
import { known, plain } from "../../core/reading";
import { flag, integer, map, noted, text, type Parsed } from "../../core/schema";
import { closeTo, plural, quote, series } from "../../core/words";
import { byVersion, fields, needed, type Body, type TypeOf } from "../fields";
import { CORE, podTemplate } from "../pod/spec";
import { operatorRefusals, type Demands } from "./kubeflow-refusals";
import { jobKind, objectWith, others, type JobKind } from "./layout";

export const ROLE_NOT_COUNTED = warningRule(
  "role-not-counted",
  "Kueue does not count this role of a Kubeflow job. It counts only the roles that it knows, spelt with their capitals, such as `Worker`. The operator may also take `worker`, and then starts those pods with no quota. Correct the role's name.",
);
export const ELASTIC_POLICY = warningRule(
  "elastic-policy-ignored",
  "Kueue does not read `elasticPolicy`. The job waits until there is quota for all `replicas` of its workers, and gets none for more. Set `replicas` and both bounds to the number of workers that the job is to have.",
);

const JOB_NAME = "training.kubeflow.org/job-name";
const REPLICA_TYPE = "training.kubeflow.org/replica-type";

const replicaSpec = byVersion(() =>
  fields({ replicas: integer(0), template: needed(podTemplate(CORE)), ...others("restartPolicy") }),
);
const elasticPolicy = noted(fields({ minReplicas: integer(0), maxReplicas: integer(0) }), { others: "passed" });
const runPolicy = fields({
  suspend: flag,
  schedulingPolicy: noted(fields({ priorityClass: text() }), { others: "passed" }),
  ...others("activeDeadlineSeconds backoffLimit cleanPodPolicy managedBy ttlSecondsAfterFinished"),
});

type ReplicaSpec = TypeOf<typeof replicaSpec>;
type ReplicaSpecs = Record<string, Body<ReplicaSpec>>;

interface Facts {
  name: string;
  apiVersion?: string;
  /** The field of the spec that holds the roles. */
  field: string;
  /** In Kueue's order. */
  roles: string[];
  /** The fields of the spec that only this kind has. */
  own?: string;
  /** Those of its operator. */
  demands: Demands;
  /** The label in which the operator gives each pod its role. */
  roleLabel?: string;
}

function replicaSpecsIn(spec: object, { field }: Facts): ReplicaSpecs {
  return known((spec as Record<string, Body<Record<string, ReplicaSpec>>>)[field]);
}

function warnOfRoles(written: ReplicaSpecs, { field, roles }: Facts, report: Report): void {
  for (const role of Object.keys(written).filter((name) => !roles.includes(name))) {
    const meant = closeTo(role, roles);
    const wayOut = meant ? `Write ${quote(meant)}.` : `It knows ${series(roles, "and")}. Use one of those.`;
    const message = `Kueue does not count the role ${quote(role)}, so its pods get neither quota nor a flavor. ${wayOut}`;
    report.add(ROLE_NOT_COUNTED, ["spec", field, role], message);
  }
}

function warnOfElasticPolicy(policy: Body<Parsed<typeof elasticPolicy>>, written: ReplicaSpecs, report: Report): void {
  if (!written.Worker) return;
  const workers = known(written.Worker.replicas) ?? 1;
  const { minReplicas = workers, maxReplicas = workers } = plain(policy);
  if (minReplicas === workers && maxReplicas === workers) return;

  report.add(
    ELASTIC_POLICY,
    ["spec", "elasticPolicy"],
    `Kueue does not read this. The job waits for the quota of exactly ${plural(workers, "worker")}, and not of ${minReplicas} to ${maxReplicas}. Set replicas and both bounds to the number that the job is to have.`,
  );
}

function kindWithRoles(facts: Facts): JobKind {
  const { name, apiVersion = "kubeflow.org/v1", field, roles, own, demands, roleLabel = REPLICA_TYPE } = facts;
  return jobKind({
    apiVersion,
    name,
    framework: `kubeflow.org/${name.toLowerCase()}`,
    addsVolumes: true,
    schema() {
      const ofThisKind: object = { [field]: needed(map(replicaSpec(CORE))), ...(own && others(own)) };
      return objectWith(fields({ runPolicy, elasticPolicy, ...ofThisKind }));
    },
    layout({ spec, metadata }) {
      const written = replicaSpecsIn(spec, facts);
      const present = roles.filter((role) => entry(written, role));
      return {
        roles: present.map((role) => ({
          name: role,
          count: written[role].replicas ?? 1,
          template: written[role].template,
          at: ["spec", field, role, "template"],
          labels: { [JOB_NAME]: metadata.name, [roleLabel]: role.toLowerCase() },
        })),
        refusals: operatorRefusals(written, present, demands, ["spec", field]),
        suspended: spec.runPolicy?.suspend,
        podPriorityClass: spec.runPolicy?.schedulingPolicy?.priorityClass,
      };
    },
    warn({ spec }, report) {
      const written = replicaSpecsIn(spec, facts);
      warnOfRoles(written, facts, report);
      if (spec.elasticPolicy) warnOfElasticPolicy(spec.elasticPolicy, written, report);
    },
  });
}

export const KUBEFLOW_V1_KINDS: JobKind[] = [
  {
    name: "PyTorchJob",
    field: "pytorchReplicaSpecs",
    roles: ["Master", "Worker"],
    own: "nprocPerNode",
    demands: { container: "pytorch", single: "Master", nonEmpty: "Worker" },
  },
  {
    name: "XGBoostJob",
    field: "xgbReplicaSpecs",
    roles: ["Master", "Worker"],
    demands: { container: "xgboost", needed: "Master", single: "Master" },
  },
  { name: "PaddleJob", field: "paddleReplicaSpecs", roles: ["Master", "Worker"], demands: { container: "paddle" } },
  { name: "JAXJob", field: "jaxReplicaSpecs", roles: ["Worker"], demands: { container: "jax" } },
  {
    name: "TFJob",
    field: "tfReplicaSpecs",
    roles: ["Chief", "Master", "PS", "Worker", "Evaluator"],
    own: "enableDynamicWorker successPolicy",
    demands: { container: "tensorflow", chiefs: ["Chief", "Master"] },
  },
].map(kindWithRoles);

export const MPI_JOB = kindWithRoles({
  name: "MPIJob",
  apiVersion: "kubeflow.org/v2beta1",
  field: "mpiReplicaSpecs",
  roles: ["Launcher", "Worker"],
  own: "launcherCreationPolicy mpiImplementation runLauncherAsWorker slotsPerWorker sshAuthMountPath",
  roleLabel: "training.kubeflow.org/job-role",
  demands: { needed: "Launcher", single: "Launcher", nonEmpty: "Worker" },
});
