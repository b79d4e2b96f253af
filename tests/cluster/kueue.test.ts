import { expect, test } from "vitest";
import { condition, ref } from "../support/kube";
import { KWOK, rendered } from "../support/pools";
import { newStack } from "../support/stack";
import { fateOf, kube, namespace, submit, workloadOf } from "../support/workloads";

const GPU = "nvidia.com/gpu";
const OPT_IN = [{ key: GPU, operator: "Exists" }];

function poolOf(name, rest = {}) {
  return {
    name,
    nodeClass: KWOK,
    deletionPolicy: "delete",
    requirements: [{ key: "kubernetes.io/arch", values: ["amd64"] }],
    taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
    flavors: [
      { name: "cpu", limits: { cpu: "10", memory: "100Gi" } },
      { name: "gpu", limits: { [GPU]: "8" }, optInTaints: [{ key: GPU, effect: "NoSchedule" }] },
    ],
    teams: ["a", "b"].map((team) => ({ name: team, namespace: `${name}-${team}`, createNamespace: true })),
    ...rest,
  };
}

const expectFate = (job, fate) => expect.poll(() => fateOf(job)).toMatch(fate);
const podSpecOf = async (job) => (await kube.live(job)).spec.template.spec;

async function finish(...jobs) {
  for (const job of jobs) await kube.remove(job);
}

test("ordinary jobs are admitted and land on the pool, others wait, and the outputs show them under both API versions", async () => {
  const inputs = poolOf("admit");
  inputs.teams[0].groups = ["vision"];
  const stack = await newStack(kube);
  await stack.up(inputs);
  const [{ namespace: home, labels, status }] = (await stack.outputs()).localQueues;
  expect(status.conditions).toMatchObject([{ type: "Active", status: "True" }]);

  const ordinary = [
    await submit(home, "plain", labels, { cpu: "1", memory: "1Gi" }),
    await submit(home, "disk", labels, { "ephemeral-storage": "1Gi" }),
    await submit(home, "nothing", labels),
  ];
  for (const job of ordinary) {
    await expectFate(job, "running");
    expect(await podSpecOf(job)).toMatchObject({
      nodeSelector: { "karpenter.sh/nodepool": "admit-cpu", "kubernetes.io/arch": "amd64" },
      tolerations: [{ key: "example.com/batch", operator: "Exists", effect: "NoSchedule" }],
    });
  }
  const nodePoolOf = async () =>
    (await kube.get("Node", (await kube.list("Pod", home, "job-name=plain"))[0].spec.nodeName ?? "none"))?.metadata
      .labels["karpenter.sh/nodepool"];
  await expect.poll(nodePoolOf).toBe("admit-cpu");

  const gpu = await submit(home, "gpu", labels, { cpu: "1", [GPU]: "2" }, OPT_IN);
  await expectFate(gpu, "running");
  expect((await podSpecOf(gpu)).nodeSelector["karpenter.sh/nodepool"]).toBe("admit-gpu");

  // The GPU flavor has room for both of these, and neither has opted in.
  const tooBig = await submit(home, "too-big", labels, { cpu: "9" });
  await expectFate(tooBig, /^waiting: (?=.*insufficient unused quota for cpu)(?=.*untolerated taint)/);
  const untolerating = await submit(home, "untolerating", labels, { [GPU]: "1" });
  await expectFate(
    untolerating,
    /^waiting: (?=.*quota for nvidia.com\/gpu in flavor admit-cpu)(?=.*untolerated taint)/,
  );

  const arm = await kube.create({
    ...ref("Job"),
    metadata: { name: "arm", namespace: "admit-b", labels },
    spec: {
      suspend: true,
      template: {
        spec: {
          restartPolicy: "Never",
          nodeSelector: { "kubernetes.io/arch": "arm64" },
          containers: [{ name: "main", image: "example.com/train" }],
        },
      },
    },
  });
  await expectFate(arm, /^waiting: .*doesn't match node affinity/);

  await kube.create({
    ...ref("LocalQueue", "admit", await namespace("admit-stranger")),
    spec: { clusterQueue: "admit" },
  });
  const stranger = await submit("admit-stranger", "stranger", labels, { cpu: "1" });
  await expectFate(stranger, /^waiting: .*namespace doesn't match/i);

  const jobsIn = (namespace) => ({ namespace, verb: "create", group: "batch", resource: "jobs" });
  expect(await kube.may("someone", ["vision"], jobsIn(home))).toBe(true);
  expect(await kube.may("someone", ["vision"], jobsIn("admit-b"))).toBe(false);

  await expect
    .poll(async () => (await kube.get("LocalQueue", "admit", home)).status)
    .toMatchObject({ admittedWorkloads: 4, pendingWorkloads: 2 });
  const statuses = [];
  for (const apiVersion of ["v1beta2", "v1beta1"]) {
    await stack.up({ ...inputs, queue: { apiVersion } });
    await stack.must("refresh", "--yes", "--skip-preview");
    await stack.up();
    statuses.push((await stack.outputs()).localQueues[0].status);
  }
  const usage = [
    {
      name: "admit-cpu",
      resources: expect.arrayContaining([
        { name: "cpu", total: "1" },
        { name: "pods", total: "3" },
      ]),
    },
    { name: "admit-gpu", resources: expect.arrayContaining([{ name: GPU, total: "2" }]) },
  ];
  expect(statuses[0]).toMatchObject({
    admittedWorkloads: 4,
    reservingWorkloads: 4,
    pendingWorkloads: 2,
    flavorUsage: usage,
    flavorsReservation: usage,
    flavors: [
      { name: "admit-cpu", nodeTaints: [] },
      { name: "admit-gpu", nodeTaints: [{ key: GPU }], resources: expect.arrayContaining([GPU]) },
    ],
  });
  expect(statuses[1]).toEqual(statuses[0]);

  await finish(stranger, arm, untolerating, tooBig, gpu, ...ordinary);
  await stack.destroy();
});

test("a team borrows idle GPUs and is preempted by their owner; Hold lets jobs finish and HoldAndDrain evicts them", async () => {
  const inputs = poolOf("borrow", { queue: { sharing: "guaranteed" } });
  const labels = { "kueue.x-k8s.io/queue-name": "borrow" };
  const stack = await newStack(kube);
  await stack.up(inputs);
  const borrower = await submit("borrow-a", "borrower", labels, { [GPU]: "8" }, OPT_IN);
  await expectFate(borrower, "running");
  const owner = await submit("borrow-b", "owner", labels, { [GPU]: "4" }, OPT_IN);
  await expectFate(owner, "running");
  await expectFate(borrower, "evicted");
  expect(condition(await workloadOf(borrower), "Preempted").reason).toBe("InCohortReclamation");
  await finish(borrower);

  const withTeam = (stopPolicy) => ({ ...inputs, teams: [inputs.teams[0], { ...inputs.teams[1], stopPolicy }] });
  await stack.up(withTeam("Hold"));
  const [late, other] = [await submit("borrow-b", "late", labels), await submit("borrow-a", "other", labels)];
  await expectFate(late, /^waiting: LocalQueue borrow is inactive/);
  await expectFate(other, "running");
  expect(await fateOf(owner)).toBe("running");

  await stack.up(withTeam("HoldAndDrain"));
  await expectFate(owner, "evicted");
  await stack.up(inputs);
  for (const job of [owner, late]) await expectFate(job, "running");

  await stack.up({ ...inputs, queue: { ...inputs.queue, stopPolicy: "HoldAndDrain" } });
  for (const job of [owner, late, other]) await expectFate(job, "evicted");
  await finish(owner, late, other);
  await stack.destroy();
});

test("shared to guaranteed, removing a team, retiring and removing a flavor, and destroy all finish and leave nothing stuck", async () => {
  const shared = poolOf("shift");
  const labels = { "kueue.x-k8s.io/queue-name": "shift" };
  const stack = await newStack(kube);
  const seen = [];
  async function expectOnly(inputs) {
    const wanted = inputs ? await rendered(inputs) : [];
    seen.push(...wanted);
    for (const object of seen) {
      const stays =
        object.kind === "Namespace" ||
        wanted.some(
          ({ kind, metadata }) =>
            kind === object.kind &&
            metadata.name === object.metadata.name &&
            metadata.namespace === object.metadata.namespace,
        );
      const live = await kube.live(object);
      expect([object.kind, object.metadata.name, live !== undefined, live?.metadata.deletionTimestamp]).toEqual([
        object.kind,
        object.metadata.name,
        stays,
        undefined,
      ]);
    }
  }
  await stack.up(shared);
  await expectOnly(shared);

  // The old ClusterQueue goes only when its last job has ended.
  const old = await submit("shift-a", "old", labels, { cpu: "1" });
  await expectFate(old, "running");
  const guaranteed = { ...shared, queue: { sharing: "guaranteed" } };
  const update = stack.up(guaranteed);
  await expect.poll(async () => (await kube.get("ClusterQueue", "shift")).metadata.deletionTimestamp).toBeDefined();
  expect(await fateOf(old)).toBe("running");
  await finish(old);
  await update;
  await expectOnly(guaranteed);

  const oneTeam = { ...guaranteed, teams: shared.teams.slice(0, 1) };
  await stack.up(oneTeam);
  await expectOnly(oneTeam);

  const running = await submit("shift-a", "running", labels, { [GPU]: "1" }, OPT_IN);
  await expectFate(running, "running");
  const retired = { ...oneTeam, flavors: [shared.flavors[0], { ...shared.flavors[1], retired: true }] };
  await stack.up(retired);
  const refused = await submit("shift-a", "refused", labels, { [GPU]: "1" }, OPT_IN);
  await expectFate(refused, /^waiting/);
  expect(await fateOf(running)).toBe("running");
  await finish(refused, running);

  const removed = { ...oneTeam, flavors: shared.flavors.slice(0, 1) };
  await stack.up(removed);
  await expectOnly(removed);
  await stack.destroy();
  await expectOnly();
});

test("under external, up does not wait for someone else's ClusterQueue, and jobs run once that is there", async () => {
  const stack = await newStack(kube);
  await stack.up(poolOf("guest", { queue: { sharing: "external", name: "host" } }));
  const [{ labels, status, clusterQueue }] = (await stack.outputs()).localQueues;
  expect([clusterQueue, status.conditions[0].reason]).toEqual(["host", "ClusterQueueDoesNotExist"]);
  const resourceGroups = [
    { coveredResources: ["cpu"], flavors: [{ name: "guest-cpu", resources: [{ name: "cpu", nominalQuota: "4" }] }] },
  ];
  const host = await kube.create({ ...ref("ClusterQueue", "host"), spec: { namespaceSelector: {}, resourceGroups } });
  const job = await submit("guest-a", "job", labels, { cpu: "1" });
  await expectFate(job, "running");
  await finish(job, host);
  await stack.destroy();
});

test("live queues are adopted as safe, and keep their UIDs", async () => {
  const inputs = {
    name: "taken",
    namespace: await namespace("taken"),
    nodeClass: KWOK,
    deletionPolicy: "delete",
    limits: { cpu: "10" },
  };
  const queues = (await rendered(inputs)).filter(({ kind }) => kind !== "NodePool");
  await kube.kubectl(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items: queues }));
  const uids = () => Promise.all(queues.map(async (queue) => (await kube.live(queue)).metadata.uid));
  const before = await uids();
  const stack = await newStack(kube);
  expect((await stack.review({ ...inputs, adopt: queues.map(({ kind }) => `${kind}/taken`) })).level).toBe("safe");
  await stack.up();
  expect(await uids()).toEqual(before);
  await stack.destroy();
});
