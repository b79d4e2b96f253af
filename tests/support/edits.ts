/** Edits to a NodePool's spec that span Karpenter's kinds of drift, with the nodes that a review must say go. */
const ARCH = "kubernetes.io/arch";
const ZONE = "topology.kubernetes.io/zone";
const BATCH = { key: "example.com/batch", effect: "NoSchedule" };
const OTHER = { key: "example.com/other", value: "yes", effect: "NoSchedule" };

const requirement = (key, operator, ...values) => ({ key, operator, ...(values.length > 0 && { values }) });

/** Its two nodes are amd64, in the zones a and b. A budget of 0 keeps drifted ones in place. */
function baseSpec() {
  return {
    template: {
      metadata: { labels: { "example.com/tier": "batch" } },
      spec: {
        nodeClassRef: { group: "karpenter.kwok.sh", kind: "KWOKNodeClass", name: "default" },
        requirements: [
          requirement(ARCH, "In", "amd64"),
          requirement(ZONE, "In", "test-zone-a", "test-zone-b"),
          requirement("example.com/rack", "In", "r1"),
        ],
        taints: [{ ...BATCH }, { ...OTHER }],
      },
    },
    disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "1h", budgets: [{ nodes: "0" }] },
    limits: { cpu: "100" },
  };
}

const claim = (change) => (spec) => change(spec.template.spec);
const set = (fields) => claim((spec) => Object.assign(spec, fields));
const add = (...terms) => claim((spec) => spec.requirements.push(requirement(...terms)));
const replace = (index, ...terms) =>
  claim((spec) => (spec.requirements[index] = requirement(spec.requirements[index].key, ...terms)));

/** Name, verdict, the edit, and what to do to the base spec first. */
export const EDITS = [
  ["label-added", "all", (spec) => (spec.template.metadata.labels["example.com/new"] = "1")],
  ["label-changed", "all", (spec) => (spec.template.metadata.labels["example.com/tier"] = "train")],
  ["labels-removed", "all", (spec) => delete spec.template.metadata],
  ["annotation-added", "all", (spec) => (spec.template.metadata.annotations = { note: "1" })],
  ["annotations-empty", "all", (spec) => (spec.template.metadata.annotations = {})],
  ["taint-removed", "all", set({ taints: [BATCH] })],
  ["taint-value", "all", set({ taints: [BATCH, { ...OTHER, value: "no" }] })],
  ["startup-taint", "all", set({ startupTaints: [{ key: "example.com/warming", effect: "NoSchedule" }] })],
  ["startup-taints-empty", "all", set({ startupTaints: [] })],
  ["empty-to-absent", "all", claim((spec) => delete spec.startupTaints), set({ startupTaints: [] })],
  ["class-name", "all", claim((spec) => (spec.nodeClassRef.name = "other"))],
  ["expiry", "all", set({ expireAfter: "168h" })],
  ["expiry-never", "all", set({ expireAfter: "Never" })],
  ["grace-period", "all", set({ terminationGracePeriod: "1h" })],
  ["custom-in", "all", add("example.com/new", "In", "1")],
  ["custom-exists", "all", add("example.com/new", "Exists")],
  ["custom-not-in-nothing", "all", add("example.com/new", "NotIn")],
  ["custom-bound", "all", add("example.com/new", "Gt", "1")],
  ["custom-changed", "all", replace(2, "In", "r2")],
  ["arch-swapped", "all", replace(0, "In", "arm64")],
  ["zone-narrowed", "some", replace(1, "In", "test-zone-a")],
  ["zone-excluded", "some", add(ZONE, "NotIn", "test-zone-b")],
  ["zone-shifted", "some", replace(1, "In", "test-zone-b", "test-zone-c")],
  ["taints-reordered", "none", claim((spec) => spec.taints.reverse())],
  ["expiry-written-out", "none", set({ expireAfter: "720h" })],
  ["expiry-respelt", "none", set({ expireAfter: "6000m" }), set({ expireAfter: "100h" })],
  ["grace-respelt", "none", set({ terminationGracePeriod: "60m" }), set({ terminationGracePeriod: "1h" })],
  ["widened", "none", replace(0, "In", "amd64", "arm64")],
  ["widened-to-exists", "none", replace(2, "Exists")],
  ["requirement-removed", "none", claim((spec) => spec.requirements.pop())],
  ["requirements-reordered", "none", claim((spec) => spec.requirements.reverse())],
  ["min-values", "none", claim((spec) => (spec.requirements[0].minValues = 1))],
  ["custom-not-in", "none", add("example.com/new", "NotIn", "1")],
  ["custom-does-not-exist", "none", add("example.com/new", "DoesNotExist")],
  ["label-required", "none", add("example.com/tier", "In", "batch")],
  ["key-alias", "none", claim((spec) => (spec.requirements[0].key = "beta.kubernetes.io/arch"))],
  ["consolidate-later", "none", (spec) => (spec.disruption.consolidateAfter = "2h")],
  ["budgets", "none", (spec) => spec.disruption.budgets.push({ nodes: "5" })],
  ["limits", "none", (spec) => (spec.limits.cpu = "50")],
  ["weight", "none", (spec) => (spec.weight = 10)],
].map(([name, nodes, edit, prepare = () => {}]) => {
  const before = baseSpec();
  prepare(before);
  const after = structuredClone(before);
  edit(after);
  return { name: `edit-${name}`, nodes, before, after };
});
