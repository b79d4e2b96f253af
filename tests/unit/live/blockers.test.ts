/** What holds a node, and the waves. tests/cluster/review-live.test.ts holds the commonest to the real Karpenter. */
import { expect, test } from "vitest";
import { KEEP, NODE_POOL, ZONE, conditions, node, pod, reviewedLive, running, setup } from "../../support/live";
import { edited } from "../../support/previews";

const relabel = ([{ spec }]) => (spec.template.metadata = { labels: { image: "2" } });
const budgets = (...list) => ({
  disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "1h", budgets: list },
});
const change = (live, rest, edit = relabel) =>
  reviewedLive(setup(rest), edited(setup(rest), edit), live)["NodePool/ml"];
const budget = (name, allowed, spec) => ({
  apiVersion: "policy/v1",
  kind: "PodDisruptionBudget",
  metadata: { name, namespace: "default" },
  spec: { selector: { matchLabels: { job: "train" } }, ...spec },
  status: { disruptionsAllowed: allowed },
});
const train = (rest, ...others) => [node("n"), running("train", "n", rest), others];
const marked = (value, rest) => train({ annotations: { [KEEP]: value }, ...rest });
const UNREADY = { status: { conditions: conditions({ Ready: "False" }) } };

test.each([
  [
    "the annotation on a pod",
    marked("true"),
    /the pod default\/train-0 has the annotation karpenter.sh\/do-not-disrupt$/,
  ],
  ["one on a DaemonSet's pod", marked("true", { owner: "DaemonSet" }), /annotation/],
  ["one with a time that is not over", marked("123.5h"), /counts until Mon 2027-01-04 10:00 UTC/],
  ["one on the Node", [node("n", { annotations: { [KEEP]: "true" } })], /the node has the annotation/],
  [
    "one on a Node that expires",
    [
      node("n", {
        annotations: { [KEEP]: "true" },
        creationTimestamp: "2027-01-04T09:00:00Z",
        spec: { expireAfter: "2h" },
      }),
    ],
    /until it expires on Mon 2027-01-04 11:00 UTC/,
  ],
  ["a PodDisruptionBudget with none to spare", train({}, budget("pdb", 0)), /default\/pdb allows no eviction/],
  ["one that selects every pod", train({}, budget("pdb", 0, { selector: {} })), /allows no eviction/],
  ["one over a pod that is not ready", train(UNREADY, budget("pdb", 0)), /allows no eviction/],
  ["two that have some to spare", train({}, budget("a", 1), budget("b", 1)), /default\/a, default\/b all select/],
  ["a start that is not finished", [node("n", { states: { Initialized: "Unknown" } })], /not finished starting/],
  ["a node that is not Ready and takes the only slot", [node("n", { ready: "False" })], /taken by 1 node/],
])("%s holds a node", (_, live, why) => {
  expect(change(live)).toMatchObject({ heldNodeNames: ["n"], nodeDetails: [{ holds: [expect.stringMatching(why)] }] });
});

test.each([
  ["an annotation whose time is over", marked("123h")],
  ["an annotation of another value", marked("True")],
  ["a duration in days, which Go does not read", marked("7d")],
  ["a duration below 0", marked("-200h")],
  ["a long text that is nearly a duration", marked(`${"11h".repeat(100)}x`)],
  ["the annotation on a pod that has ended", marked("true", { status: { phase: "Succeeded" } })],
  ["the annotation on a pod that is being deleted", marked("true", { deletionTimestamp: "2027-01-04T09:00:00Z" })],
  ["a PodDisruptionBudget with one to spare", train({}, budget("pdb", 1))],
  ["one with no selector", train({}, budget("pdb", 0, { selector: undefined }))],
  ["one of another namespace", train({}, { ...budget("pdb", 0), metadata: { name: "pdb", namespace: "other" } })],
  [
    "one over a pod that tolerates every taint",
    train({ spec: { tolerations: [{ operator: "Exists" }] } }, budget("pdb", 0)),
  ],
  ["one over a mirror pod", train({ owner: "Node" }, budget("pdb", 0))],
  ["one that lets unready pods go", train(UNREADY, budget("pdb", 0, { unhealthyPodEvictionPolicy: "AlwaysAllow" }))],
])("%s holds none", (_, live) => {
  expect(change(live)).toMatchObject({ nodeNames: ["n"], heldNodeNames: [], waves: 1 });
});

test("the grace period that counts is the NodeClaim's, and it overrides a pod but not the Node", () => {
  const [annotations, spec] = [{ [KEEP]: "true" }, { terminationGracePeriod: "48h" }];
  const live = [
    node("a", { spec }),
    running("one", "a", { annotations }),
    node("b", { spec, annotations }),
    node("c"),
    running("two", "c", { annotations }),
  ];
  const found = change(live, {}, ([pool]) => (pool.spec.template.spec.terminationGracePeriod = "1h"));
  expect(found.heldNodeNames).toEqual(["b", "c"]);
  expect(found.reason).toContain('Not held: "a". Its terminationGracePeriod ends the drain after "48h"');
  expect(found.jobDetails).toMatchObject([
    { name: "default/one", fate: "evicted" },
    { name: "default/two", fate: "held" },
  ]);
});

test("a pod that would get no new node holds its own, unless another node has room for it", () => {
  const pinned = { spec: { nodeSelector: { [NODE_POOL]: "ml", [ZONE]: "b" } } };
  const narrow = ([{ spec }]) => (spec.template.spec.requirements[1].values = ["a"]);
  const live = [node("n", { zone: "b" }), running("train", "n", pinned), node("spare", { zone: "b" })];
  expect(change(live, {}, narrow).heldNodeNames).toEqual([]);
  const found = change([live, pod("filler", "spare", { owner: "DaemonSet" })], {}, narrow);
  expect(found.heldNodeNames).toEqual(["n"]);
  expect(found.nodeDetails[0].holds[0]).toContain(`would get no other node. The pods select ${ZONE}=b`);
});

test("busy nodes are held above their limit, but not at it, and a static pool needs room for one more", () => {
  const live = ["a", "b"].map((name) => [node(name), running(name, name)]);
  const heldUnder = (rest) => change(live, rest).heldNodeNames;
  expect([heldUnder({ limits: { cpu: "16" } }), heldUnder({ limits: { cpu: "15" } })]).toEqual([[], ["a", "b"]]);
  expect([2, 3].map((nodes) => heldUnder({ replicas: 2, limits: { nodes: `${nodes}` } }))).toEqual([["a", "b"], []]);
});

test("a pod that is tied to no NodePool holds its node only if none of them has room for it", () => {
  const live = [node("n"), running("train", "n", { spec: { nodeSelector: { grp: "a" } } })];
  const labelled = (name, rest) =>
    edited(setup(rest)[0], (pool) => {
      pool.metadata.name = name;
      pool.spec.template.metadata = { labels: { grp: "a" } };
    });
  const holdsBeside = (...others) => change([live, others]).nodeDetails[0].holds.join();
  const fixed = edited(setup({ replicas: 1, limits: undefined })[0], ({ metadata }) => (metadata.name = "fixed"));
  expect(holdsBeside(labelled("spare"))).toBe("");
  expect(holdsBeside(fixed, node("f", { pool: "fixed" }))).toContain("would get no other node");
  const taken = [node("s", { pool: "spare" }), running("other", "s")];
  expect(holdsBeside(labelled("spare", { limits: { cpu: "8" } }), ...taken)).toContain("cpu of NodePool spare");
});

const eleven = Array.from({ length: 11 }, (_, i) => node(`n${i}`));

test.each([
  ["the default of 10%, rounded up", {}, [], 6],
  ["the lower of two budgets", budgets({ nodes: "50%" }, { nodes: "4" }), [], 3],
  ["a budget for another reason", budgets({ nodes: "1", reasons: ["Empty"] }), [], 1],
  [
    "a node that is going already takes a slot",
    budgets({ nodes: "4" }),
    node("x", { deletionTimestamp: "2027-01-04T09:00:00Z" }),
    4,
  ],
  ["a held node takes none", budgets({ nodes: "1" }), node("x", { annotations: { [KEEP]: "true" } }), 11],
  ["a budget of 0", budgets({ nodes: "0" }), [], null],
])("waves: %s", (_, rest, more, waves) => {
  expect(change([eleven, more], rest).waves).toBe(waves);
});

test("a freeze holds every node until it ends, and the waves are those of the budget then", () => {
  const found = change(eleven, budgets({ nodes: "5" }, { nodes: "0", schedule: "0 8 * * 1-5", duration: "10h" }));
  expect(found).toMatchObject({ heldNodeNames: found.nodeNames, waves: 3 });
  expect(found.reason).toContain("a freeze lets no node go until Mon 2027-01-04 18:00 UTC");
});
