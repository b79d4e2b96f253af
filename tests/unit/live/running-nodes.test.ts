/** The nodes that a cluster shows count by their own sizes, and `status` tells of those that stand idle. */
import { expect, test } from "vitest";
import { jobOfWorkload } from "../../../provider/live/shapes";
import { place } from "../../../provider/scheduler/place";
import { statusOf } from "../../../provider/status/status";
import { deployment, pods } from "../../support/job-kinds";
import { affinity, readJobIn } from "../../support/jobs";
import { NODE_POOL, node, pod, replica, running, setup, viewOf, workload } from "../../support/live";
import { clusterQueue, kueueObject } from "../../support/objects";
import { workpool } from "../../support/pools";
import { edited } from "../../support/previews";

function placed(objects, live, size) {
  const view = viewOf([objects, live]);
  return view.placer.place(jobOfWorkload(workload("job", undefined, size), view));
}

const withLabels = (labels, one) =>
  edited(one, (items) => items.forEach(({ metadata }) => Object.assign(metadata.labels, labels)));
const ready = (name) => withLabels({ "karpenter.sh/initialized": "true" }, node(name));
const agent = (nodeName, cpu) => pod("agent", nodeName, { owner: "DaemonSet", cpu });

const NO_MORE = { limits: { cpu: "0" } };
const OWN_NODES = [
  kueueObject("ResourceFlavor", "ml", { nodeLabels: { rack: "own" } }),
  clusterQueue("ml", { ml: { cpu: "40" } }),
  kueueObject("LocalQueue", "main", { clusterQueue: "ml" }),
];
const ownNode = (name) => edited(node(name)[1], ({ metadata }) => (metadata.labels = { rack: "own" }));

test.each([
  ["they hold all pods", [ownNode("a"), ownNode("b")], "lands"],
  ["other jobs fill them for now", [ownNode("a"), ownNode("b"), running("other", "a")], "lands"],
  ["they are too few", [ownNode("a")], "unknown"],
  ["a DaemonSet takes too much of one", [ownNode("a"), ownNode("b"), agent("b", "3")], "unknown"],
  ["one is of another flavor", [ownNode("a"), node("b")], "unknown"],
])("a job for nodes that Karpenter does not manage, where %s", (_, live, verdict) => {
  expect(placed(OWN_NODES, live, { count: 2 }).verdict).toBe(verdict);
});

test.each([
  ["has no node", {}, [], "no-node"],
  ["removes its node once that is empty", {}, node("a"), "unknown"],
  ["keeps its node", { disruption: { consolidateAfter: "Never" } }, node("a"), "lands"],
])("a job for a NodePool with a limit of 0 that %s", (_, rest, live, verdict) => {
  expect(placed(setup({ limits: { cpu: "0" }, ...rest }), live).verdict).toBe(verdict);
});

test("a static NodePool's nodes count by their real room, once all of them run", () => {
  const objects = setup({ replicas: 2, limits: undefined });
  const crowded = [ready("a"), agent("a", "3")];
  expect(placed(objects, [ready("a"), ready("b")], { count: 2 }).verdict).toBe("lands");
  expect(placed(objects, crowded, { count: 2 }).verdict).toBe("lands");
  expect(placed(objects, [crowded, ready("b")], { count: 2 })).toMatchObject({
    verdict: "no-node",
    cause: { type: "replicas", placed: 1, count: 2 },
  });
});

test.each([
  [
    "a static NodePool has room on one of two nodes",
    { replicas: 2, limits: undefined },
    [ready("b"), agent("b", "3")],
    1,
  ],
  ["a NodePool with a limit of 0 keeps its node", { ...NO_MORE, disruption: { consolidateAfter: "Never" } }, [], 1],
  ["a NodePool with a limit of 0 removes its node once that is empty", NO_MORE, [], undefined],
])("the replicas that fit are counted on the nodes that run, where %s", (_, rest, live, fit) => {
  const { snapshot } = viewOf([setup(rest), ready("a"), live]);
  const job = readJobIn(snapshot.objects, deployment(2, pods({ cpu: "5" })));
  expect(place(snapshot, job)).toMatchObject({ verdict: "no-node", fit });
});

test("a job outside Kueue that no NodePool takes gets no node, once the cluster shows that no other node does", () => {
  const unqueued = { cpu: "9", spec: { queueName: undefined } };
  const placedOn = (live) => {
    const view = viewOf([setup(), live]);
    return view.placer.place({ ...jobOfWorkload(workload("job", undefined, unqueued), view), suspended: false });
  };
  expect(placedOn([]).verdict).toBe("unknown");
  expect(placedOn(ownNode("system"))).toMatchObject({ verdict: "no-node", cause: { type: "too-large" } });
});

test("a label that all running nodes have got since their start leaves it open for pods that rule it out", () => {
  const pods = { affinity: affinity([{ key: "example.com/product", operator: "NotIn", values: ["old"] }]) };
  const labelled = (name) => withLabels({ "example.com/product": "old" }, node(name));
  expect(placed(setup(), [labelled("a"), node("b")], { pods }).verdict).toBe("lands");
  expect(placed(setup(), [labelled("a"), labelled("b")], { pods }).cause).toMatchObject({ key: "example.com/product" });
});

test("replicas beyond what the limits ever hold wait for ever, and a job behind replicas may", () => {
  const objects = setup({ limits: { cpu: "8" } });
  const live = [node("a"), replica("web", 0, "a"), replica("web", 1), running("job")];
  expect(statusOf(viewOf([objects, live])).waiting).toMatchObject([
    { name: "web", forever: true, reason: expect.stringContaining("at most 1 of the 2 pods") },
    { name: "job", forever: null, reason: expect.stringContaining("belong to no job, so they may never end") },
  ]);
});

test("a Deployment's replicas with no node stand as one entry, with its kind", async () => {
  const nowhere = { spec: { nodeSelector: { [NODE_POOL]: "gone" } } };
  const items = [...setup(), ...[0, 1, 2].map((i) => replica("web", i, undefined, nowhere))];
  expect(statusOf(viewOf(items)).waiting).toMatchObject([{ kind: "Deployment", name: "web", forever: true }]);

  const { stdout } = await workpool(["status", "--live", "-"], { kind: "List", items });
  expect(stdout).toContain("  Deployment default/web\n    Never starts");
});

test("reserved nodes that run no job are idle, and others are not", async () => {
  const reserved = (name) => withLabels({ "karpenter.sh/capacity-type": "reserved" }, node(name));
  const objects = edited(setup(), ([pool]) => (pool.metadata.annotations = { "workpool/reserved-nodes": "5" }));
  const items = [objects, reserved("a"), agent("a", "1"), reserved("b"), running("job", "b"), node("c")].flat();
  expect(statusOf(viewOf(items)).nodePools).toMatchObject([{ idle: ["a"], unlaunched: 3 }]);
  expect(statusOf(viewOf(items, { forbidden: ["Pod"] })).nodePools[0].idle).toBeNull();

  const { stdout } = await workpool(["status", "--live", "-"], { kind: "List", items });
  expect(stdout).toContain("Idle, and paid for all the same: a.\n    Its reservation has room for 3 more nodes");
});
