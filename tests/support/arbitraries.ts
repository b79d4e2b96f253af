/** Generators for property tests. Most values are valid, so that a sample's verdict turns on one or two of them. */
import fc from "fast-check";

export const SEED = 20_261_225;

export function mostly(good, bad, odds = 14) {
  return fc.oneof(
    { weight: odds, arbitrary: fc.constantFrom(...good) },
    { weight: 1, arbitrary: fc.constantFrom(...bad) },
  );
}

/** Plain objects, whose fields are all optional but the listed ones. */
export function some(fields, ...requiredKeys) {
  return fc.record(fields, { requiredKeys, noNullPrototype: true });
}

export function few(item, maxLength = 2) {
  return fc.array(item, { maxLength });
}

export function mapOf(key, value, maxKeys = 2) {
  return fc.dictionary(key, value, { maxKeys, noNullPrototype: true });
}

const key = mostly(
  [
    "kubernetes.io/arch",
    "karpenter.sh/capacity-type",
    "topology.kubernetes.io/zone",
    "beta.kubernetes.io/os",
    "example.com/tier",
    "tier",
    "app.kubernetes.io/name",
    "A_b.c",
    `example.com/${"k".repeat(63)}`,
  ],
  [
    "kubernetes.io/hostname",
    "karpenter.sh/nodepool",
    "karpenter.sh/tier",
    "mykarpenter.sh/tier",
    "x.karpenter.sh/tier",
    "karpenter.sh",
    "Example.com/tier",
    "a/b/c",
    "cost center",
    "/a",
    "k".repeat(64),
  ],
);
const value = mostly(
  ["amd64", "spot", "on-demand", "reserved", "4", "064", "a-B_c.d", ""],
  ["m7i.*", "a,b", "-1", "+4", "v".repeat(64), "9223372036854775808", "a/b"],
  25,
);
const duration = mostly(
  ["1h", "90m", "0s", "1h30m", "30s1h", "168h0m0s", "2562047h"],
  ["Never", "never", "30d", "0", "1.5h", "500ms", ""],
);

const requirement = fc.oneof(
  {
    weight: 3,
    arbitrary: some(
      {
        key,
        operator: mostly(["In", "In", "NotIn", "Exists", "DoesNotExist"], ["Equal", "in", "Gt"]),
        values: fc.array(value, { minLength: 1, maxLength: 3 }),
        minValues: mostly([1, 1, 2], [0, 3, 50, 51]),
      },
      "key",
      "operator",
      "values",
    ),
  },
  {
    weight: 1,
    arbitrary: some(
      {
        key,
        operator: fc.constantFrom("Gt", "Lt", "Gte", "Lte", "NotIn", "In"),
        values: mostly(
          [["0"], ["8"], ["064"], ["9223372036854775807"]],
          [[], ["1", "2"], ["-1"], ["1.5"], ["9223372036854775808"]],
          5,
        ),
      },
      "key",
      "operator",
      "values",
    ),
  },
);

const taint = some(
  {
    key,
    value: mostly(["yes", "a/b", "4"], ["", "a b", "v".repeat(64)]),
    effect: mostly(["NoSchedule", "NoExecute", "PreferNoSchedule"], ["NO_SCHEDULE", ""]),
  },
  "key",
  "effect",
);

export const cronText = fc
  .tuple(
    mostly(
      ["0", "*/15", "5-10,30", "59", "?", "1/7", "+5", "*-3", "0,"],
      ["60", "*/0", "5-1", "a", "1-2-3", "1/2/3", "-1"],
    ),
    mostly(["*", "9", "8-18/2", "23"], ["24", "9:00", "L"]),
    mostly(["*", "*", "1", "31", "30", "*/2", "?", "*/1"], ["0", "32", "15W"]),
    mostly(["*", "*", "2", "JAN-mar", "4,6"], ["0", "13", "january"]),
    mostly(["*", "mon-fri", "0", "6", "SUN", "1-5/2"], ["7", "sat-sun", "1#2", "mon-"]),
  )
  .map((fields) => fields.join(" "));

const schedule = fc.oneof(
  cronText,
  cronText,
  mostly(
    ["@daily", "@hourly", "@weekly ", " 0  9 * * 0 "],
    ["@every 1h", "@Daily", " @daily", "@daily 09:00", "0 0 9 * * *", "TZ=UTC 0 9 * * *", "0 9 * *"],
    3,
  ),
);
const nodes = mostly(["0", "10%", "100%", "250", "05%"], ["101%", "2.5%", "-1", ""]);
const reasons = few(mostly(["Empty", "Drifted", "Underutilized"], ["Expired", "empty"]));
const budgetDuration = mostly(["8h", "1h30m", "8h0m0s", "0m", "45m"], ["3600s", "30m1h", "1d"]);
const budget = fc.oneof(
  { weight: 5, arbitrary: some({ nodes, reasons }) },
  { weight: 8, arbitrary: some({ nodes, reasons, schedule, duration: budgetDuration }, "schedule", "duration") },
  { weight: 1, arbitrary: some({ schedule, duration: budgetDuration }) },
);

/** NodePool specs, valid and not. None has a value that Go cannot decode: one such pool stops the whole controller. */
export const nodePoolSpec = fc
  .tuple(
    some(
      {
        requirements: few(requirement, 3),
        taints: few(taint),
        startupTaints: few(taint, 1),
        expireAfter: duration,
        terminationGracePeriod: duration,
      },
      "requirements",
    ),
    some({ labels: mapOf(key, value), annotations: mapOf(key, value) }),
    some(
      {
        consolidationPolicy: mostly(["WhenEmpty", "WhenEmptyOrUnderutilized", "Balanced"], ["Never"]),
        consolidateAfter: duration,
        budgets: few(budget),
      },
      "consolidateAfter",
    ),
    fc.oneof(
      {
        weight: 6,
        arbitrary: some({
          weight: mostly([1, 100], [0, 101]),
          limits: mapOf(
            fc.constantFrom("cpu", "memory", "nodes", "gpu"),
            mostly(["1000", "64.5", "1e12", "512Gi", "-1", ".5", "5.", "+1k"], ["512GB", "1K", "", "1 Gi"]),
          ),
        }),
      },
      {
        weight: 1,
        arbitrary: some(
          {
            replicas: mostly([0], [-1]),
            weight: fc.constant(1),
            limits: mapOf(fc.constantFrom("nodes", "nodes", "cpu"), fc.constant("3")),
          },
          "replicas",
        ),
      },
    ),
  )
  .map(([claim, metadata, disruption, rest]) => ({
    template: {
      metadata,
      spec: { nodeClassRef: { group: "karpenter.kwok.sh", kind: "KWOKNodeClass", name: "default" }, ...claim },
    },
    disruption,
    ...rest,
  }));

const amounts = (flavors, values) =>
  mapOf(
    fc.constantFrom(...flavors),
    mapOf(fc.constantFrom("cpu", "memory", "pods"), mostly(values, ["-1", "1500m", "1Pi", "1e30"], 30)),
    1,
  );

/** Pools with queues, most of them valid. */
export const queuedPool = fc
  .uniqueArray(fc.constantFrom("default", "cpu", "gpu"), { minLength: 1 })
  .chain((flavorNames) => {
    const limits = some({
      cpu: fc.oneof(
        fc.nat(5000).map(String),
        fc.nat(99_999).map((milli) => `${milli}m`),
      ),
      memory: fc.tuple(fc.nat(9999), fc.constantFrom("Gi", "G", "Mi", "")).map((parts) => parts.join("")),
      "nvidia.com/gpu": fc.nat(64).map(String),
      "hugepages-2Mi": fc.nat(99).map((count) => `${count}Mi`),
      nodes: fc.constant("10"),
    });
    const queueTaints = (prefix) =>
      fc.uniqueArray(
        some(
          {
            key: fc.constantFrom(`${prefix}/a`, `${prefix}/b`),
            value: mostly(["yes"], ["a/b"]),
            effect: fc.constantFrom("NoSchedule", "NoExecute", "PreferNoSchedule"),
          },
          "key",
          "effect",
        ),
        { selector: ({ key }) => key },
      );
    const requirements = few(
      some(
        {
          key: fc.constantFrom("kubernetes.io/arch", "karpenter.k8s.aws/instance-hypervisor", "example.com/tier"),
          values: fc.constantFrom(["amd64"], [""], ["a", "b"]),
        },
        "key",
        "values",
      ),
    );
    const flavor = (name) =>
      some(
        {
          name: fc.constant(name),
          limits,
          quota: some({ memory: fc.constantFrom("1G", "10Gi") }),
          retired: mostly([false], [true], 5),
          requirements,
          taints: queueTaints("one.example.com"),
          optInTaints: queueTaints("two.example.com"),
        },
        "name",
        "limits",
      );
    const stopPolicy = fc.constantFrom("None", "Hold", "HoldAndDrain");
    const fungibility = fc.constantFrom("MayStopSearch", "TryNextFlavor");
    const common = { stopPolicy, fairShareWeight: mostly(["0", "2", "0.5", "2n"], ["1n", "-1"]) };
    const guaranteed = {
      share: mostly([0, 10, 12.5, 33.33], [100]),
      quota: amounts(flavorNames, ["0", "1"]),
      borrowingLimit: amounts(flavorNames, ["0", "5"]),
      lendingLimit: amounts(flavorNames, ["0", "0", "1"]),
    };
    return fc.constantFrom("shared", "guaranteed", "guaranteed").chain((sharing) =>
      some(
        {
          flavors: fc.tuple(...flavorNames.map(flavor)),
          queue: some(
            {
              sharing: fc.constant(sharing),
              apiVersion: fc.constantFrom("v1beta1", "v1beta2"),
              headroomPercent: fc.nat(99),
              strategy: fc.constantFrom("BestEffortFIFO", "StrictFIFO"),
              stopPolicy,
              cohort: mostly(["org"], ["Org", ""]),
              allNamespaces: fc.boolean(),
              priorityClasses: fc.constant([{ name: "low", value: -5, description: "Runs last." }]),
              preemption: some({
                withinClusterQueue: fc.constantFrom("Never", "LowerPriority", "LowerOrNewerEqualPriority"),
                reclaimWithinCohort: fc.constantFrom("Never", "LowerPriority", "Any"),
                borrowWithinCohort: some({
                  policy: fc.constantFrom("Never", "LowerPriority"),
                  maxPriorityThreshold: fc.integer(),
                }),
              }),
              flavorFungibility: some({
                whenCanBorrow: fungibility,
                whenCanPreempt: fungibility,
                preference: mostly([undefined], ["BorrowingOverPreemption"], 2),
              }),
            },
            "sharing",
          ),
          teams: fc
            .array(some({ ...common, ...(sharing === "guaranteed" && guaranteed) }), { minLength: 1, maxLength: 4 })
            .map((teams) =>
              teams.map((team, i) => ({ ...team, name: `t${i}`, namespace: "default", queueName: `q${i}` })),
            ),
        },
        "flavors",
        "queue",
        "teams",
      ),
    );
  });
