/** A Job, and the kinds that are made of Jobs (kubernetes-sigs/kueue: pkg/controller/jobs/job and jobset). */
import { derive, lookUp, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { known, plain } from "../../core/reading";
import { flag, integer, list, text } from "../../core/schema";
import { MISSING } from "../../core/shape-faults";
import { byVersion, fields, needed, type Body, type TypeOf } from "../fields";
import { looseMetadata, type Metadata } from "../metadata";
import { CORE, podTemplate } from "../pod/spec";
import { jobKind, objectWith, others, type Given, type Layout, type Role } from "./layout";
import { MIN_PARALLELISM, checkLeast, numberMarked } from "./marks";

const jobSpec = byVersion((version) =>
  fields({
    parallelism: integer(0),
    completions: integer(0),
    suspend: flag,
    template: needed(podTemplate(version)),
    ...others(`activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode managedBy manualSelector
      maxFailedIndexes podFailurePolicy podReplacementPolicy selector successPolicy ttlSecondsAfterFinished`),
  }),
);
const jobTemplate = byVersion((version) => fields({ metadata: looseMetadata, spec: needed(jobSpec(version)) }));

type JobSpec = TypeOf<typeof jobSpec>;

/** job_controller.go, `podsCount` */
function podsOf({ parallelism, completions }: Body<JobSpec>): Val<number> {
  return derive([parallelism, completions], ([atOnce = 1, inAll = Infinity]) => Math.min(atOnce, inAll));
}

/** `at` is the path of the Job, or of its template. The Jobs of a CronJob have no `jobName` yet. */
function layoutOfJob({ spec, metadata }: Given<JobSpec>, at: Path, jobName?: Val<string | undefined>): Layout {
  const counts = { count: podsOf(spec), minCount: numberMarked(metadata.annotations, MIN_PARALLELISM) };
  const labels = { "job-name": jobName, "batch.kubernetes.io/job-name": jobName };
  return {
    roles: [{ name: "main", ...counts, labels, template: spec.template, at: [...at, "spec", "template"] }],
    suspended: spec.suspend,
  };
}

function checkJobSpec({ spec, metadata, report }: Given<JobSpec>, at: Path): void {
  report.check(podsOf(spec), (pods) => checkLeast(metadata, pods, at, report));
  report.check(spec.template.spec.restartPolicy, (policy) => {
    if (policy === "Never" || policy === "OnFailure") return;
    const path = [...at, "spec", "template", "spec", "restartPolicy"];
    report.add(MISSING, path, 'A Job needs "Never" or "OnFailure" here.');
  });
}

export const JOB = jobKind({
  apiVersion: "batch/v1",
  name: "Job",
  framework: "batch/job",
  schema: () => objectWith(jobSpec(CORE)),
  layout: (job) => layoutOfJob(job, [], job.metadata.name),
  check: (job) => checkJobSpec(job, []),
});

const IN_CRON_JOB = ["spec", "jobTemplate"];

/** It stands for each Job that it makes. */
export const CRON_JOB = jobKind({
  apiVersion: "batch/v1",
  name: "CronJob",
  framework: "batch/job",
  schema: () =>
    objectWith(
      fields({
        jobTemplate: needed(jobTemplate(CORE)),
        ...others(`concurrencyPolicy failedJobsHistoryLimit schedule startingDeadlineSeconds
          successfulJobsHistoryLimit suspend timeZone`),
      }),
    ),
  jobTemplate: { at: IN_CRON_JOB, metadataOf: (spec) => spec.jobTemplate.metadata },
  layout: (job) => layoutOfJob({ ...job, spec: job.spec.jobTemplate.spec }, IN_CRON_JOB),
  check: (job) => checkJobSpec({ ...job, spec: job.spec.jobTemplate.spec }, IN_CRON_JOB),
});

export const jobSetSpec = byVersion((version) => {
  const replicatedJob = fields({
    name: needed(text()),
    replicas: integer(0),
    template: needed(jobTemplate(version)),
    dependsOn: list(fields({ name: text(), status: text() })),
    ...others("groupName"),
  });
  return fields({
    replicatedJobs: list(replicatedJob),
    suspend: flag,
    ...others(`coordinator failurePolicy managedBy network startupPolicy successPolicy ttlSecondsAfterFinished
      volumeClaimPolicies`),
  });
});

export type JobSetSpec = Body<TypeOf<typeof jobSetSpec>>;

/** The operator then gives the pods an affinity to each other, and an anti-affinity to those of other Jobs. */
const EXCLUSIVE = "alpha.jobset.sigs.k8s.io/exclusive-topology";

/** One for each of `replicatedJobs`. `at` is the path of the JobSet, or of its template. */
export function rolesOfJobSet(spec: JobSetSpec, metadata: Body<Metadata> | undefined, at: Path): Role[] {
  const jobs = known(spec.replicatedJobs) ?? [];
  const dependencies = jobs.flatMap(({ dependsOn }) => plain(dependsOn) ?? []);
  const endingFirst = dependencies.filter(({ status }) => status === "Complete").map(({ name }) => name);

  return jobs.map(({ name, replicas, template }, i) => {
    const isExclusive = [metadata, template.metadata].some((marks) => lookUp(marks?.annotations, EXCLUSIVE));
    return {
      name,
      count: derive([replicas, podsOf(template.spec)], ([jobCount = 1, pods]) => jobCount * pods),
      template: template.spec.template,
      at: [...at, "spec", "replicatedJobs", i, "template", "spec", "template"],
      labels: { "jobset.sigs.k8s.io/jobset-name": metadata?.name, "jobset.sigs.k8s.io/replicatedjob-name": name },
      endsFirst: endingFirst.includes(known(name)),
      unmodelled: isExclusive ? [EXCLUSIVE] : [],
    };
  });
}

export const JOB_SET = jobKind({
  apiVersion: "jobset.x-k8s.io/v1alpha2",
  name: "JobSet",
  framework: "jobset.x-k8s.io/jobset",
  schema: () => objectWith(jobSetSpec(CORE)),
  addsVolumes: true,
  layout: ({ spec, metadata }) => ({ roles: rolesOfJobSet(spec, metadata, []), suspended: spec.suspend }),
});
