/** `teams[].nodes`, and guarantees that follow from accelerators. */
import { GPU, ON_DEMAND, TYPE, term } from "../inputs";

/** Six nodes of eight GPUs. The teams are called a, b and c. */
const six = (teams, flavor) => ({
  ...ON_DEMAND,
  flavors: [
    {
      name: "h100",
      requirements: [term(TYPE, "In", ["p5.48xlarge"])],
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
    says: ["32", "400 cpu", "763 cpu", "4 nodes", "nodes: {h100: 4}"],
    fixed: six([nodes(4), {}]),
    near: six([quota({ [GPU]: "32" }), {}]),
  },
  {
    rule: "guarantee-hollow",
    inputs: six([quota({ [GPU]: "32" }, { share: 10 }), {}], BY_LIMITS),
    path: `teams[0].quota.h100["${GPU}"]`,
    says: ["4 nodes", "quotaFrom"],
    fixed: six([nodes(4), {}]),
  },
  {
    // Headroom keeps a tenth of the cpu out of every share.
    rule: "guarantee-hollow",
    inputs: six([{ share: 50 }, { share: 50 }], BY_LIMITS),
    path: "flavors[0].quotaFrom",
    says: ["24", "3 nodes", '"b"'],
    fixed: six([nodes(3), nodes(3)]),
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
    rule: "lending-limit-lowered",
    inputs: six([quota({ [GPU]: "8" }, { lendingLimit: { h100: { cpu: "300" } } }), {}]),
    path: "teams[0].lendingLimit.h100.cpu",
    says: ["300"],
    fixed: six([quota({ [GPU]: "8" }, { lendingLimit: { h100: { cpu: "190" } } }), {}]),
  },
];
