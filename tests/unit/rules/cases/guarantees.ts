/** `teams[].nodes`, and guarantees that follow from accelerators. */
import { GPU, ON_DEMAND, TYPE, term } from "../inputs";

/** Six nodes of eight GPUs. The teams are called a, b and c. */
const six = (teams, flavor) => ({
  flavors: [
    {
      name: "h100",
      requirements: [term(TYPE, "In", ["p5.48xlarge"]), ...ON_DEMAND.requirements],
      limits: { [GPU]: "48" },
      quotaFrom: "nodes",
      ...flavor,
    },
  ],
  queue: { sharing: "guaranteed" },
  teams: teams.map((team, i) => ({ name: "abc"[i], ...team })),
});
const nodes = (count) => ({ nodes: { h100: count } });
const quota = (amounts, rest) => ({ quota: { h100: amounts }, ...rest });
const BY_LIMITS = { quotaFrom: "limits", limits: { [GPU]: "48", cpu: "1152" } };

const AMPLE = { quotaFrom: "limits", limits: { [GPU]: "48", cpu: "1300" } };
const EFA = "vpc.amazonaws.com/efa";
const EXISTING = {
  requirements: undefined,
  limits: undefined,
  quotaFrom: undefined,
  existingNodes: { fleet: "owned" },
  quota: { [GPU]: "64", cpu: "1500" },
};

export const errors = [
  {
    rule: "nodes-exceed-flavor",
    inputs: six([nodes(4), nodes(2), nodes(1)]),
    path: "teams[2].nodes.h100",
    says: ["7", "6 nodes"],
    fixed: six([nodes(4), nodes(1), nodes(1)]),
    near: six([nodes(4), nodes(2), nodes(1)], { retired: true }),
  },
  {
    rule: "nodes-exceed-flavor",
    inputs: six([nodes(4), { share: 50 }]),
    path: "teams[0].nodes.h100",
    says: ["4", "3"],
    fixed: six([nodes(3), { share: 50 }]),
    near: six([{ ...nodes(1), share: 90 }, { flavorShares: { h100: 50 } }]),
  },
  {
    rule: "nodes-not-counted",
    inputs: six([nodes(4)], BY_LIMITS),
    path: "teams[0].nodes.h100",
    says: ["quotaFrom"],
    fixed: six([nodes(4)]),
  },
  {
    rule: "not-in-pool",
    inputs: six([{ nodes: { h1000: 1 } }]),
    path: "teams[0].nodes.h1000",
    says: ["h100"],
    fixed: six([nodes(1)]),
  },
  {
    rule: "sharing-mode",
    inputs: { ...six([nodes(1)]), queue: {} },
    path: "teams[0].nodes",
    fixed: six([nodes(1)]),
  },
  {
    rule: "shares-over-100",
    inputs: six([{ share: 66.67 }, { share: 16.67 }, { share: 16.67 }]),
    path: "teams",
    says: ["nodes: {h100: 1}"],
    fixed: six([nodes(4), nodes(1), nodes(1)]),
  },
];

export const warnings = [
  {
    rule: "share-rounds-to-zero",
    inputs: six([{ share: 66.67 }, { share: 16.67 }, { share: 16.66 }]),
    path: "teams[2].share",
    says: ["6 nodes", "nodes: {h100: 1}"],
    fixed: six([{ share: 66.67 }, { share: 16.67 }, nodes(1)]),
    near: six([{ share: 66.67 }, { share: 16.67 }, nodes(0)]),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "32", cpu: "400" }), {}]),
    path: "teams[0].quota.h100.cpu",
    says: ["32", "400 cpu", "763 cpu", "4 nodes", "cpu: 763800m"],
    fixed: six([quota({ [GPU]: "32", cpu: "763800m" }), {}]),
    near: six([quota({ [GPU]: "32" }), {}]),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "32" }, { share: 10 }), {}], BY_LIMITS),
    path: "flavors[0].quotaFrom",
    says: ["4 nodes", "quotaFrom"],
    fixed: six([quota({ [GPU]: "32" }, { share: 10 }), {}]),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "32" }, { share: 10 }), {}], AMPLE),
    path: `teams[0].quota.h100["${GPU}"]`,
    says: ["cpu: 763800m"],
    fixed: six([quota({ [GPU]: "32", cpu: "763800m" }, { share: 10 }), {}], AMPLE),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "32", cpu: "763" }), {}]),
    path: "teams[0].quota.h100.cpu",
    says: ["only 763 cpu", "asks for 763800m cpu"],
    fixed: six([quota({ [GPU]: "32", cpu: "763800m" }), {}]),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([{ share: 50 }, { share: 50 }], { quota: { cpu: "300" } }),
    path: "flavors[0].quota.cpu",
    fixed: six([{ share: 50 }, { share: 50 }]),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "24", [EFA]: "192" }), {}], { quota: { [EFA]: "192" } }),
    path: "teams[1].name",
    says: [`0 ${EFA}`, `96 ${EFA}`],
    fixed: six([quota({ [GPU]: "24" }), {}], { quota: { [EFA]: "192" } }),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "56" }), {}, {}], EXISTING),
    path: `teams[0].quota.h100["${GPU}"]`,
    says: ["500 cpu", "cpu: 1312500m"],
    fixed: six([quota({ [GPU]: "56", cpu: "1312500m" }), {}, {}], EXISTING),
    near: six([quota({ [GPU]: "16" }), {}, {}], EXISTING),
  },
  {
    // Headroom keeps a tenth of the cpu out of every share.
    rule: "guarantee-hollow",
    inputs: six([{ share: 50 }, { share: 50 }], BY_LIMITS),
    path: "flavors[0].quotaFrom",
    says: ["24", "3 nodes", '"b"'],
    fixed: six([{ share: 50 }, { share: 50 }]),
    near: six([{ share: 50 }, { share: 50 }], { ...BY_LIMITS, quota: { cpu: "1100" } }),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "4" }), quota({ [GPU]: "0", cpu: "1140" })]),
    path: `teams[0].quota.h100["${GPU}"]`,
    says: ["4", "cpu"],
    fixed: six([quota({ [GPU]: "4" }), quota({ [GPU]: "0", cpu: "1000" })]),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "32" }, nodes(1)), {}]),
    path: "teams[0].nodes.h100",
    says: ["nodes to 4"],
    fixed: six([quota({ [GPU]: "32" }, nodes(4)), {}]),
  },
  {
    rule: "lending-limit-lowered",
    inputs: six([quota({ [GPU]: "8" }, { lendingLimit: { h100: { cpu: "300" } } }), {}]),
    path: "teams[0].lendingLimit.h100.cpu",
    says: ["300"],
    fixed: six([quota({ [GPU]: "8" }, { lendingLimit: { h100: { cpu: "190" } } }), {}]),
  },
];
