/** Patches and adoption. */
import { unknown } from "../../../support/rules";
import { ARCH, requiring } from "../inputs";

const LABEL = { metadata: { labels: { a: "b" } } };
const patch = (fields, rest) => ({ patches: [{ kind: "NodePool", merge: LABEL, ...fields }], ...rest });
const removing = (path, rest) => patch({ merge: undefined, remove: [path] }, rest);
const LEASE = { leases: [{ name: "a" }] };
const TEAMS = { teams: [{ name: "a" }, { name: "b" }] };
const AMD = requiring(ARCH, "In", ["amd64"]);
const ANY = requiring(ARCH, "In", ["amd64", "arm64"]);

export const errors = [
  {
    rule: "patch-no-match",
    inputs: patch({ kind: "Nodepool" }),
    path: "patches[0].kind",
    says: ["NodePool"],
    fixed: patch({ kind: "NodePool" }),
  },
  {
    rule: "patch-no-match",
    inputs: patch({ name: "pol" }),
    path: "patches[0].name",
    says: ['"pool"'],
    fixed: patch({ name: "pool" }),
  },
  {
    rule: "patch-no-match",
    inputs: patch({ kind: "LocalQueue", namespace: "defualt" }),
    path: "patches[0].namespace",
    says: ["default"],
    fixed: patch({ kind: "LocalQueue", namespace: "default" }),
  },
  { rule: "patch-no-match", inputs: patch({ namespace: "default" }), path: "patches[0].namespace", fixed: patch({}) },
  {
    rule: "patch-no-match",
    inputs: patch({ merge: undefined, remove: [] }),
    path: "patches[0]",
    fixed: patch({ remove: [] }),
  },
  {
    rule: "patch-no-match",
    inputs: removing("spec.wieght", { weight: 1 }),
    path: "patches[0].remove[0]",
    fixed: removing("spec.weight", { weight: 1 }),
  },
  {
    rule: "patch-path",
    inputs: removing("spec..weight", { weight: 1 }),
    path: "patches[0].remove[0]",
    fixed: removing("spec.weight", { weight: 1 }),
  },
  {
    rule: "patch-forbidden",
    inputs: patch({ merge: { metadata: { ...LABEL.metadata, name: "a" } } }),
    path: "patches[0]",
    says: ["metadata.name"],
    fixed: patch({}),
  },
  {
    rule: "patch-forbidden",
    inputs: patch({ merge: { ...LABEL, apiVersion: "karpenter.sh/v2" } }),
    path: "patches[0]",
    says: ["apiVersion"],
    fixed: patch({}),
  },
  {
    rule: "patch-forbidden",
    inputs: patch({ remove: ["metadata"] }),
    path: "patches[0]",
    fixed: patch({}),
    near: patch({ remove: ["metadata.labels"] }),
  },
  {
    rule: "patch-forbidden",
    inputs: patch({ kind: "Lease", merge: { ...LABEL, spec: { holderIdentity: "a" } } }, LEASE),
    path: "patches[0]",
    says: ["spec"],
    fixed: patch({ kind: "Lease" }, LEASE),
  },
  {
    rule: "patch-breaks-flavor",
    inputs: patch({ merge: { spec: { template: { spec: ANY } } } }, AMD),
    path: "patches",
    says: [ARCH],
    fixed: ANY,
    near: patch({ merge: { spec: { template: { spec: AMD } } } }, ANY),
  },
  {
    rule: "patch-breaks-flavor",
    inputs: removing("spec.template.spec.requirements[0]", AMD),
    path: "patches",
    fixed: { requirements: [] },
    near: patch({}, AMD),
  },
  {
    rule: "adopt-no-match",
    inputs: { adopt: ["NodePool/pol"] },
    path: "adopt[0]",
    says: ["NodePool/pool"],
    fixed: { adopt: ["NodePool/pool"] },
  },
  {
    rule: "adopt-no-match",
    inputs: { ...TEAMS, adopt: ["LocalQueue/pool"] },
    path: "adopt[0]",
    says: [2],
    fixed: { ...TEAMS, adopt: ["LocalQueue/a/pool"] },
    near: { adopt: ["LocalQueue/pool"] },
  },
  {
    rule: "adopt-no-match",
    inputs: { namespace: unknown(), adopt: ["LocalQueue/pool"] },
    path: "adopt[0]",
    fixed: { namespace: "a", adopt: ["LocalQueue/pool"] },
  },
];

const emptyCohort = (share) => ({
  limits: { "nvidia.com/gpu": "8" },
  queue: { sharing: "guaranteed" },
  teams: [{ name: "a", share }],
  patches: [{ kind: "Cohort", remove: ["spec.resourceGroups"] }],
});
const selecting = (matchLabels) => ({
  ...TEAMS,
  patches: [{ kind: "ClusterQueue", set: { "spec.namespaceSelector": { matchLabels } } }],
});

export const warnings = [
  {
    rule: "patch-undoes-input",
    inputs: emptyCohort(75),
    path: "patches[0].remove",
    says: [2],
    fixed: emptyCohort(100),
  },
  {
    rule: "patch-undoes-input",
    inputs: selecting({ "kubernetes.io/metadata.name": "a" }),
    path: "patches",
    says: ['"b"'],
    fixed: TEAMS,
    near: selecting({ tier: "batch" }),
  },
];
