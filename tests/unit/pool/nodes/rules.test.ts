import { describe, expect, test } from "vitest";
import { testFindings } from "../../../support/findings";
import { planned } from "../../../support/pools";

const NO_QUEUE = { queue: { enabled: false } };
const needs = (key, operator, ...values) => ({ requirements: [{ key, operator, values }] });
const both = (...inputs) => ({ requirements: inputs.flatMap(({ requirements }) => requirements) });
const budgets = (...list) => ({ disruption: { budgets: [{ nodes: "1" }, ...list] } });
const aws = (name) => `karpenter.k8s.aws/${name}`;
const [ARCH, CAPACITY] = ["kubernetes.io/arch", "karpenter.sh/capacity-type"];
const [AZURE, AUTO] = [
  { nodeClass: { kind: "AKSNodeClass" } },
  { nodeClass: { kind: "NodeClass" }, disruption: { expireAfter: "336h" } },
];
const labels = (count) => ({
  nodeLabels: Object.fromEntries(Array.from({ length: count }, (_, i) => [`example.com/l${i}`, "x"])),
});
const CLASS = {
  role: "r",
  amiSelectorTerms: [{ alias: "al2023@v1" }],
  subnetSelectorTerms: [{ id: "subnet-1" }],
  securityGroupSelectorTerms: [{ id: "sg-1" }],
};

describe("keys and values", () =>
  testFindings(
    [
      [needs("karpenter.sh/capacity_type", "In", "spot"), "restricted-key requirements[0].key", `"${CAPACITY}"`],
      [
        needs(aws("instance-type"), "In", "m7i.large"),
        "restricted-key requirements[0].key",
        '"node.kubernetes.io/instance-type"',
      ],
      [needs("kubernetes.io/arhc", "In", "amd64"), "misspelt-key requirements[0].key", `"${ARCH}"`],
      [needs("karpenter.aws/instance-family", "In", "m7i"), "misspelt-key requirements[0].key"],
      [needs("kubernetes.io/instance-type", "In", "m7i.large"), "misspelt-key requirements[0].key"],
      [
        needs("eks.amazonaws.com/instance-family", "In", "m7i"),
        "foreign-key requirements[0].key",
        aws("instance-family"),
      ],
      [needs("topology.ebs.csi.aws.com/zone", "In", "us-east-1a"), []],
      [needs(ARCH, "In", "x86_64"), "unknown-value requirements[0].values[0]", 'Did you mean "amd64"'],
      [needs(aws("instance-family"), "NotIn", "p4dd"), "unknown-value requirements[0].values[0]", 'Did you mean "p4d'],
      [
        needs("node.kubernetes.io/instance-type", "In", "m7i.lrage"),
        "unknown-value requirements[0].values[0]",
        '"m7i.large"',
      ],
      [needs(CAPACITY, "In", "ON_DEMAND"), "no-known-value requirements[0].values", 'Did you mean "on-demand"'],
      [needs(CAPACITY, "In", "spot", "ondemand"), "unknown-value requirements[0].values[1]"],
      [needs(aws("instance-tenancy"), "In", "host"), "no-known-value requirements[0].values"],
      [needs(ARCH, "Gt", "1"), ["bound-on-text requirements[0].operator"]],
      [needs(aws("instance-cpu"), "Lt", "0"), "requirements-exclusive requirements[0]"],
      [
        both(needs(aws("instance-cpu"), "Gt", "8"), needs(aws("instance-cpu"), "Lt", "9")),
        "requirements-exclusive requirements[1]",
        'Gt ["8"] at requirements[0]',
      ],
      [
        both(needs(ARCH, "In", "arm64"), needs("beta.kubernetes.io/arch", "NotIn", "arm64")),
        "requirements-exclusive requirements[1]",
      ],
      [{ ...needs("tier", "In", "a"), nodeLabels: { tier: "b" } }, "requirements-exclusive nodeLabels.tier"],
      [
        both(needs(ARCH, "In", "arm64"), needs(aws("instance-family"), "In", "p4d", "m7i")),
        "requirements-exclusive requirements[1]",
        ARCH,
      ],
      [both(needs(ARCH, "In", "arm64"), needs(aws("instance-family"), "In", "p4d", "m7g")), []],
      [
        { requirements: [{ key: "tier", operator: "Exists", minValues: 2 }] },
        "min-values-unmet requirements[0].minValues",
      ],
      [{ nodeAnnotations: { "a b": "c" } }, 'node-annotation-key nodeAnnotations["a b"]'],
      [needs("tier", "NotIn"), "not-in-nothing requirements[0].values"],
      [needs(ARCH, "DoesNotExist"), "requirements-exclusive requirements[0]"],
      [labels(96), []],
      [labels(97), "node-claim-full nodeLabels"],
      [labels(101), "too-many-labels nodeLabels"],
    ],
    NO_QUEUE,
  ));

describe("clouds", () =>
  testFindings(
    [
      [{ ...AZURE, ...needs("karpenter.azure.com/sku-family", "In", "D") }, []],
      [
        { ...AZURE, ...needs("karpenter.azure.com/sku-famly", "In", "D") },
        "restricted-key requirements[0].key",
        "sku-family",
      ],
      [{ ...AZURE, nodeLabels: { agentpool: "a" } }, "restricted-key nodeLabels.agentpool"],
      [{ ...AZURE, ...needs(CAPACITY, "In", "reserved") }, "no-known-value requirements[0].values"],
      [{ ...AZURE, ...needs("kubernetes.azure.com/mode", "In", "System") }, "no-known-value requirements[0].values"],
      [{ ...AZURE, ...needs(aws("instance-family"), "In", "m7i") }, "foreign-key requirements[0].key"],
      [{ ...AUTO, ...needs("eks.amazonaws.com/instance-category", "In", "c") }, []],
      [{ ...AUTO, ...needs("kubernetes.io/os", "In", "linux") }, []],
      [{ ...AUTO, ...needs("kubernetes.io/os", "In", "windows") }, "no-instance-type requirements[0]", "only Linux"],
      [{ ...AUTO, replicas: 2 }, []],
      [{ ...AUTO, disruption: { expireAfter: "480h" } }, []],
      [{ ...AUTO, disruption: { expireAfter: "481h" } }, "auto-mode-lifetime disruption.expireAfter", "480h"],
      [{ ...AUTO, terminationGracePeriod: "200h" }, "auto-mode-lifetime disruption.expireAfter", "304h"],
      [{ ...AUTO, disruption: {} }, []],
      [
        { ...AUTO, disruption: { freezes: [{ start: "08:00", end: "09:00" }] } },
        "expiry-ignores-freeze disruption.expireAfter",
        "336h",
      ],
      [{ nodeClass: { kind: "EC2Nodeclass" } }, "node-class-group nodeClass.group", '"EC2NodeClass"'],
      [{ nodeClass: { kind: "EC2Nodeclass", group: "karpenter.k8s.aws" } }, "node-class-misspelt nodeClass.kind"],
      [{ nodeClass: { group: "karpenter.aws" } }, "node-class-misspelt nodeClass.group"],
      [{ nodeClass: { name: "c".repeat(64) } }, "node-class-name nodeClass.name"],
      [{ nodeClass: { kind: "Metal", group: "example.com", spec: {} } }, "node-class-group nodeClass.version"],
      [{ nodeClass: { spec: CLASS } }, []],
      [{ nodeClass: { spec: { ...CLASS, instanceProfile: "p" } } }, "ec2-node-class nodeClass.spec.role"],
      [{ nodeClass: { spec: { ...CLASS, userdata: "x" } } }, "unknown-field nodeClass.spec.userdata", '"userData"'],
      [
        { nodeClass: { spec: { ...CLASS, amiSelectorTerms: [{ alias: "al2023@latest" }] } } },
        "ami-latest nodeClass.spec.amiSelectorTerms[0].alias",
      ],
    ],
    NO_QUEUE,
  ));

describe("versions", () => {
  const rows = [
    [9, needs(aws("instance-cpu"), "Gte", "4"), "needs-newer-karpenter requirements[0].operator", "Write Gt 3"],
    [
      9,
      { nodeLabels: { "app.kubernetes.io/name": "a" } },
      'needs-newer-karpenter nodeLabels["app.kubernetes.io/name"]',
    ],
    [9, needs(aws("instance-tenancy"), "In", "default"), "needs-newer-karpenter requirements[0].key"],
    [3, needs(CAPACITY, "In", "reserved"), "unknown-value requirements[0].values[0]"],
    [8, { replicas: 1, ignoreWarnings: ["static-pool-gate"] }, "needs-newer-karpenter replicas"],
    [11, { limits: { nodes: 5 } }, "node-limit-ignored limits.nodes"],
    [14, { disruption: { consolidationPolicy: "Balanced" } }, "needs-newer-karpenter disruption.consolidationPolicy"],
  ];
  const twice = budgets({ reasons: ["Empty", "Empty"] });
  testFindings(
    [
      ...rows.flatMap(([minor, inputs, ...found]) => [
        [{ karpenterVersion: `1.${minor - 1}`, ...inputs }, ...found],
        [{ karpenterVersion: `1.${minor}`, ...inputs }, []],
      ]),
      [{ karpenterVersion: "1.12", ...twice }, []],
      [{ karpenterVersion: "v1.13.2", ...twice }, "repeated-reason disruption.budgets[1].reasons"],
      [{ karpenterVersion: "1.4", ...needs(CAPACITY, "In", "cheap") }, "unknown-value requirements[0].values[0]"],
      [{ karpenterVersion: "1.0", nodeLabels: { "node-restriction.kubernetes.io/team": "a" } }, []],
      [{ karpenterVersion: "1.99" }, "karpenter-version-newer karpenterVersion"],
      [{ karpenterVersion: "0.37" }, "karpenter-version karpenterVersion"],
      [{ karpenterVersion: 1.1 }, "wrong-type karpenterVersion", "in quotes"],
    ],
    NO_QUEUE,
  );
});

describe("limits, lifetimes and budgets", () => {
  const freeze = { start: "08:00", end: "18:00" };
  const spans = (disruption) => ({ disruption: { expireAfter: "Never", ...disruption } });
  testFindings(
    [
      [{ limits: { gpu: 8 } }, "unknown-resource limits.gpu", '"nvidia.com/gpu"'],
      [{ limits: { "nvidia.com/gpus": 8 } }, 'unknown-resource limits["nvidia.com/gpus"]'],
      [{ limits: { memory: 512 } }, "limit-too-small limits.memory", "Gi"],
      [{ limits: { memory: "512GB" } }, "quantity-syntax limits.memory", '"512Gi"'],
      [{ disruption: { expireAfter: "30d" } }, "duration-syntax disruption.expireAfter", '"720h"'],
      [{ disruption: { expireAfter: "never" } }, "duration-syntax disruption.expireAfter", 'mean "Never"'],
      [{ disruption: { expireAfter: "0s" } }, "expiry-too-short disruption.expireAfter"],
      [{ disruption: { freezes: [freeze] } }, "expiry-ignores-freeze disruption.expireAfter", "720h"],
      [
        budgets({ schedule: "CRON_TZ=UTC 0 9 * * *", duration: "1h" }),
        "cron-syntax disruption.budgets[1].schedule",
        "freezes",
      ],
      [budgets({ schedule: "0 9 * * *\n", duration: "1h" }), "cron-syntax disruption.budgets[1].schedule"],
      [budgets({ schedule: "0 0 31 4 *", duration: "1h" }), "budget-always-applies disruption.budgets[1].schedule"],
      [budgets({ schedule: "0 0 29 2 *", duration: "1h" }), []],
      [budgets({ schedule: "@daily", duration: "0m" }), "budget-never-applies disruption.budgets[1].duration"],
      [
        { disruption: { budgets: [{ nodes: "20%", schedule: "0 1 * * mon", duration: "4h" }] } },
        "budget-uncapped disruption.budgets",
        "164h",
      ],
      [{ disruption: { budgets: ["0 0 * * *", "0 12 * * *"].map((schedule) => ({ schedule, duration: "12h" })) } }, []],
      [
        budgets({ nodes: "0", schedule: "@daily", duration: "24h" }),
        ["budget-always-applies disruption.budgets[1].schedule", "expiry-ignores-freeze disruption.expireAfter"],
      ],
      [budgets({ schedule: "0 0 1-7 * mon", duration: "1h" }), "cron-day-or-weekday disruption.budgets[1].schedule"],
      [{ terminationGracePeriod: "0s" }, "no-grace-period terminationGracePeriod"],
      [{ limits: { cpu: 0, "nvidia.com/gpu": 0 } }, "limit-too-small limits.cpu", "pause"],
      [
        { disruption: { budgets: [{ reasons: ["Empty"] }] } },
        "budget-uncapped disruption.budgets",
        "Drifted and Underutilized",
      ],
      [spans({ freezes: [{ ...freeze, timeZone: "CET" }] }), "time-zone disruption.freezes[0].timeZone"],
      [
        spans({ freezes: [{ ...freeze, timeZone: "Berlin" }] }),
        "time-zone disruption.freezes[0].timeZone",
        'mean "Europe/Berlin"',
      ],
      [spans({ freezes: [{ ...freeze, start: "24:00" }] }), "time-of-day disruption.freezes[0].start"],
      [spans({ freezes: [{ ...freeze, days: [] }] }), "out-of-range disruption.freezes[0].days"],
      [spans({ freezes: [{ start: "00:00", end: "24:00" }] }), "never-open disruption.freezes"],
      [
        spans({ freezes: [freeze], windows: [{ ...freeze, reasons: ["Empty"] }] }),
        "never-open disruption.freezes",
        "for Empty",
      ],
      [
        spans({ windows: [{ start: "02:00", end: "03:00", timeZone: "Europe/Berlin" }] }),
        "window-erased disruption.windows[0]",
        "1h",
      ],
      [
        spans({
          freezes: Array.from({ length: 50 }, (_, i) => ({
            start: `${i % 24}:${10 + 10 * Math.floor(i / 24)}`,
            end: `${i % 24}:${15 + 10 * Math.floor(i / 24)}`,
          })),
        }),
        "too-many-budgets disruption.freezes",
        "51",
      ],
    ],
    NO_QUEUE,
  );
});

test("the spellings of v1beta1 are converted, each with a warning", async () => {
  const { one, warnings } = await planned({
    ...NO_QUEUE,
    ignoreWarnings: ["ami-latest"],
    nodeClass: {
      apiVersion: "karpenter.k8s.aws/v1beta1",
      spec: { ...CLASS, amiSelectorTerms: undefined, amiFamily: "AL2" },
    },
    kubelet: { maxPods: 50 },
    flavors: [
      {
        name: "default",
        disruption: { consolidationPolicy: "WhenUnderutilized" },
        nodeAnnotations: { "karpenter.sh/do-not-consolidate": "true" },
      },
    ],
  });
  expect(warnings).toEqual(
    [
      "nodeClass.apiVersion",
      "kubelet",
      "nodeClass.spec.amiFamily",
      "flavors[0].disruption.consolidationPolicy",
      'flavors[0].nodeAnnotations["karpenter.sh/do-not-consolidate"]',
    ].map((path) => `old-spelling ${path}`),
  );
  expect(one("EC2NodeClass")).toMatchObject({
    apiVersion: "karpenter.k8s.aws/v1",
    spec: { kubelet: { maxPods: 50 }, amiSelectorTerms: [{ alias: "al2@latest" }] },
  });
  expect(one("NodePool").spec.disruption.consolidationPolicy).toBe("WhenEmptyOrUnderutilized");
  expect(one("NodePool").spec.template.metadata).toEqual({ annotations: { "karpenter.sh/do-not-disrupt": "true" } });
});
