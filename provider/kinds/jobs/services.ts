/** The kinds whose pods keep running (kubernetes-sigs/kueue: pkg/controller/jobs/deployment, statefulset and leaderworkerset). */
import { derive, lookUp } from "../../core/held";
import { integer } from "../../core/schema";
import { DEPLOYMENT } from "../deployment";
import { fields, needed } from "../fields";
import { CORE, podTemplate } from "../pod/spec";
import { jobKind, objectWith, others, type Role } from "./layout";

const TEMPLATE = ["spec", "template"];

/** Each pod is a Workload. */
export const DEPLOYMENT_AS_JOB = jobKind({
  apiVersion: "apps/v1",
  name: "Deployment",
  framework: "deployment",
  schema: (version) => DEPLOYMENT.schema(version),
  countsPods: true,
  layout: ({ spec: { template, replicas = 1 } }) => ({
    roles: [{ name: "main", count: 1, template, at: TEMPLATE }],
    workloads: replicas,
  }),
});

export const STATEFUL_SET = jobKind({
  apiVersion: "apps/v1",
  name: "StatefulSet",
  framework: "statefulset",
  schema: () =>
    objectWith(
      fields({
        replicas: integer(0),
        template: needed(podTemplate(CORE)),
        ...others(`minReadySeconds ordinals persistentVolumeClaimRetentionPolicy podManagementPolicy
          revisionHistoryLimit selector serviceName updateStrategy volumeClaimTemplates`),
      }),
    ),
  addsVolumes: true,
  layout: ({ spec: { template, replicas = 1 } }) => ({
    roles: [{ name: "main", count: replicas, template, at: TEMPLATE }],
  }),
});

/** The operator then gives a group's pods an affinity to each other, and an anti-affinity to other groups. */
const EXCLUSIVE = [
  "leaderworkerset.sigs.k8s.io/exclusive-topology",
  "leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology",
];
const GROUP = ["spec", "leaderWorkerTemplate"];

/** Each replica, a group of pods, is a Workload. */
export const LEADER_WORKER_SET = jobKind({
  apiVersion: "leaderworkerset.x-k8s.io/v1",
  name: "LeaderWorkerSet",
  framework: "leaderworkerset.x-k8s.io/leaderworkerset",
  schema() {
    const group = fields({
      size: integer(1),
      leaderTemplate: podTemplate(CORE),
      workerTemplate: needed(podTemplate(CORE)),
      ...others("persistentVolumeClaimRetentionPolicy restartPolicy subGroupPolicy volumeClaimTemplates"),
    });
    const rest = others("networkConfig rolloutStrategy startupPolicy");
    return objectWith(fields({ replicas: integer(0), leaderWorkerTemplate: needed(group), ...rest }));
  },
  addsVolumes: true,
  layout({ spec: { leaderWorkerTemplate, replicas = 1 }, metadata }) {
    const { size = 1, leaderTemplate, workerTemplate } = leaderWorkerTemplate;
    const unmodelled = EXCLUSIVE.filter((key) => lookUp(metadata.annotations, key));
    const workers = { template: workerTemplate, at: [...GROUP, "workerTemplate"], unmodelled };
    if (!leaderTemplate) return { roles: [{ name: "main", count: size, ...workers }], workloads: replicas };

    const roles: Role[] = [
      { name: "leader", count: 1, template: leaderTemplate, at: [...GROUP, "leaderTemplate"] },
      { name: "worker", count: derive(size, (pods) => pods - 1), ...workers },
    ];
    return { roles, workloads: replicas };
  },
});
