/** Admission checks, LocalQueues, and the names that things had before. */
const checking = (...admissionChecks) => ({ flavors: [{ name: "spot" }], queue: { admissionChecks } });
const under = (queue, inputs) => ({ ...inputs, queue: { ...inputs.queue, ...queue } });

const renamed = (sharing, rest) => ({
  queue: { sharing },
  teams: [{ name: "speech", previousNames: ["voice", "audio"], ...rest }],
});

const COHORTLESS = { sharing: "guaranteed", createCohort: false };
const cohortless = (share, queue) => ({
  limits: { "nvidia.com/gpu": "8" },
  queue: { ...COHORTLESS, ...queue },
  teams: [{ name: "a", share }],
});

export const errors = [
  {
    rule: "sharing-mode",
    inputs: { queue: { createCohort: false } },
    path: "queue.createCohort",
    fixed: {},
  },
  {
    rule: "sharing-mode",
    inputs: cohortless(100, { cohort: "org" }),
    path: "queue.cohort",
    fixed: cohortless(100),
  },
  ...[{ name: "audio" }, { name: "other", namespace: "other", previousNames: ["audio"] }].map((first) => ({
    rule: "repeated-name",
    inputs: { teams: [first, { name: "speech", namespace: "speech", previousNames: ["audio"] }] },
    path: "teams[1].previousNames[0]",
    says: ["audio"],
    fixed: { teams: [first, { name: "speech", namespace: "speech" }] },
  })),
  {
    rule: "not-in-pool",
    inputs: checking({ name: "budget", flavors: ["pool-spot"] }),
    path: "queue.admissionChecks[0].flavors[0]",
    says: ["spot"],
    fixed: checking({ name: "budget", flavors: ["spot"] }),
  },
  ...["v1beta1", "v1beta2"].map((apiVersion) => ({
    rule: "repeated-name",
    inputs: under({ apiVersion }, checking({ name: "budget" }, { name: "budget" })),
    path: "queue.admissionChecks[1].name",
    fixed: under({ apiVersion }, checking({ name: "budget" })),
  })),
  {
    rule: "sharing-mode",
    inputs: under({ sharing: "external" }, checking({ name: "budget" })),
    path: "queue.admissionChecks",
    fixed: { queue: { sharing: "external" } },
  },
];

export const warnings = [
  {
    rule: "quota-without-cohort",
    inputs: cohortless(75),
    path: "queue.createCohort",
    says: [2],
    fixed: cohortless(75, { createCohort: true }),
    near: cohortless(100),
  },
  {
    rule: "rename-moves-team",
    inputs: renamed("shared"),
    path: "teams[0].previousNames",
    says: ["namespace: audio"],
    fixed: renamed("shared", { namespace: "audio" }),
    near: renamed("shared", { namespace: "speech" }),
  },
  {
    rule: "rename-moves-team",
    inputs: renamed("guaranteed", { namespace: "audio" }),
    path: "teams[0].previousNames",
    says: ["clusterQueueName: pool-audio"],
    fixed: renamed("guaranteed", { namespace: "audio", clusterQueueName: "pool-audio" }),
  },
  ...Object.entries({ whenCanBorrow: "Borrow", whenCanPreempt: "Preempt" }).map(([field, word]) => ({
    rule: "old-spelling",
    inputs: { queue: { flavorFungibility: { [field]: word } } },
    path: `queue.flavorFungibility.${field}`,
    says: [word, "MayStopSearch"],
    fixed: { queue: { flavorFungibility: { [field]: "MayStopSearch" } } },
  })),
  {
    rule: "local-queue-of-teams",
    inputs: { queue: { createLocalQueue: false }, teams: [{ name: "a" }] },
    path: "queue.createLocalQueue",
    fixed: { teams: [{ name: "a" }] },
    near: { queue: { createLocalQueue: false } },
  },
];
