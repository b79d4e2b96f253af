/** What docs/flavors.md and docs/teams.md say of flavors and queues, on the real Kueue. */
import { afterAll, describe, test } from "vitest";
import { apply } from "../support/applied";
import { quotedIn } from "../support/docs";
import { GPU, QUEUE_LABEL, job } from "../support/jobs";
import { condition, ref } from "../support/kube";
import { KWOK, workpool } from "../support/pools";
import { newStack } from "../support/stack";
import { fateOf, kube, namespace, nodesOf, readyClaims, workloadOf } from "../support/workloads";

const NODE_POOL = "karpenter.sh/nodepool";
const FLEET = "example.com/fleet";
const RACK = "example.com/rack";
const SEAT = "example.com/seat";
const SIZE = "example.com/size";
const SMALL = { cpu: "100m" };
/** It keeps other tests' pods off the nodes. */
const TAINT = { key: "example.com/batch", effect: "NoSchedule" };
const GATE = { key: "example.com/gate", value: "shut", effect: "NoSchedule" };

/** Tests that run side by side each have their own `expect`. */
function waitsOf(expect) {
  const labelsOf = async (job, key) => (await nodesOf(job)).map(({ metadata }) => metadata.labels[key]);
  return {
    expectFate: (job, fate) => expect.poll(() => fateOf(job)).toMatch(fate),
    /** `values` are those of a label on the node of each pod. */
    expectNodes: (job, key, values) => expect.poll(() => labelsOf(job, key)).toEqual(values),
  };
}

const made = [];
afterAll(async () => {
  const list = JSON.stringify({ apiVersion: "v1", kind: "List", items: made.toReversed() });
  if (made.length > 0) await kube.kubectl(["delete", "--ignore-not-found", "--wait=false", "-f", "-"], list);
});

async function create(manifest) {
  made.push(manifest);
  return kube.create(manifest);
}

async function applied(inputs) {
  const plan = await apply(kube, inputs);
  made.push(...plan.manifests.filter(({ kind }) => kind !== "Namespace"));
  return plan;
}

/** A pool in a namespace of its name. */
async function poolOf(name, rest) {
  return {
    name,
    namespace: await namespace(name),
    nodeClass: KWOK,
    deletionPolicy: "delete",
    taints: [TAINT],
    ...rest,
  };
}

/** `to` is a pool, or the name and the namespace of a LocalQueue. */
function submit(to, name, requests = SMALL, pod = {}) {
  const metadata = { name, namespace: to.namespace, labels: { [QUEUE_LABEL]: to.name } };
  return create(job(requests, { metadata, ...pod }));
}

async function flavorsOf(job) {
  return (await workloadOf(job)).status.admission.podSetAssignments[0].flavors;
}

async function usageOf(clusterQueue, flavor, resource) {
  const { flavorsUsage } = (await kube.get("ClusterQueue", clusterQueue)).status;
  return flavorsUsage.find(({ name }) => name === flavor)?.resources.find(({ name }) => name === resource);
}

/** Plays the controller of an admission check. */
async function activeCheck(name) {
  const check = await create({ ...ref("AdmissionCheck", name), spec: { controllerName: "example.com/budget" } });
  const lastTransitionTime = check.metadata.creationTimestamp;
  const active = { type: "Active", status: "True", reason: "Active", message: "", lastTransitionTime };
  await kube.patch(check, { status: { conditions: [active] } }, "/status");
  const admissionChecks = [{ name, state: "Ready", message: "", lastTransitionTime }];
  return { pass: async (job) => kube.patch(await workloadOf(job), { status: { admissionChecks } }, "/status") };
}

describe.concurrent.each(["v1beta2", "v1beta1"])("under %s", (apiVersion) => {
  const named = (name) => `${name}-${apiVersion}`;

  test("a job borrows another pool's flavor, which a cohort alone does not allow, until the owner needs it", async ({
    expect,
  }) => {
    const { expectFate, expectNodes } = waitsOf(expect);
    const flavorFungibility = { whenCanBorrow: "Borrow", whenCanPreempt: "Preempt" };
    const preemption = { reclaimWithinCohort: "Any" };
    const queue = { apiVersion, cohort: named("company"), preemption, flavorFungibility };
    const owner = await poolOf(named("lender"), { quota: { cpu: "6" }, queue });
    const own = { name: "default", limits: { cpu: "2" } };
    const guest = await poolOf(named("visitor"), { flavors: [own], queue });
    await applied(owner);
    await applied(guest);
    const borrower = await submit(guest, "borrower", { cpu: "4" });
    await expectFate(borrower, /^waiting: .*insufficient quota for cpu/);

    await applied({ ...guest, flavors: [own, { name: "spare", external: true, resourceFlavorName: owner.name }] });
    await expectNodes(borrower, NODE_POOL, [owner.name]);
    await expect.poll(() => usageOf(guest.name, owner.name, "cpu")).toMatchObject({ total: "4", borrowed: "4" });

    await expectFate(await submit(owner, "owner", { cpu: "4" }), "running");
    expect(condition(await workloadOf(borrower), "Preempted").reason).toBe("InCohortReclamation");
  });

  test("a gang is placed in one rack of a static flavor", async ({ expect }) => {
    const { expectFate, expectNodes } = waitsOf(expect);
    const fixed = {
      name: "fixed",
      requirements: [{ key: "node.kubernetes.io/instance-type", values: ["c-2x-amd64-linux"] }],
      replicas: 3,
      quota: { cpu: "5" },
      topology: [RACK],
    };
    const pool = await poolOf(named("gang"), { flavors: [{ name: "elastic" }, fixed], queue: { apiVersion } });
    const { annotations, ...selector } = (await applied(pool)).outputs.flavorSelectors.fixed;
    // The test plays the cloud, which labels a node once it runs.
    for (const [i, { status }] of (await readyClaims(`${pool.name}-fixed`, 3)).entries())
      await kube.patch(ref("Node", status.nodeName), { metadata: { labels: { [RACK]: i === 0 ? "small" : "large" } } });

    // A node holds one such pod, and the quota has room for three.
    const large = { cpu: "1500m" };
    const inOneRack = { "kueue.x-k8s.io/podset-required-topology": RACK };
    const two = await submit(pool, "two", large, { annotations: inOneRack, count: 2 });
    await expectNodes(two, RACK, ["large", "large"]);
    await expectNodes(await submit(pool, "anywhere", large, { annotations, ...selector }), RACK, ["small"]);
    await expectFate(await submit(pool, "bare", SMALL, selector), /^waiting: .*supports only TopologyAwareScheduling/);
  });

  test("jobs reach nodes that exist already, by a Topology that someone else has made", async ({ expect }) => {
    const { expectFate, expectNodes } = waitsOf(expect);
    const name = named("servers");
    const capacity = { cpu: "8", memory: "32Gi", pods: "10", [GPU]: "4" };
    for (const rack of ["a", "b"])
      await create({
        ...ref("Node"),
        metadata: { name: `${name}-${rack}`, labels: { [FLEET]: name, [RACK]: rack } },
        spec: { taints: [TAINT] },
        status: { capacity, allocatable: capacity },
      });
    await create({ ...ref("Topology", name), spec: { levels: [{ nodeLabel: RACK }] } });
    const fleet = { name: "fleet", existingNodes: { [FLEET]: name }, quota: { [GPU]: "6" }, topologyName: name };
    const pool = await poolOf(name, { nodeClass: undefined, flavors: [fleet], queue: { apiVersion } });
    expect((await applied(pool)).manifests.map(({ kind }) => kind)).toEqual([
      "ResourceFlavor",
      "ClusterQueue",
      "LocalQueue",
    ]);

    const inOneRack = { annotations: { "kueue.x-k8s.io/podset-required-topology": RACK }, count: 2 };
    const gang = await submit(pool, "gang", { [GPU]: "3" }, inOneRack);
    await expectFate(gang, /^waiting: .*only 1 out of 2/);
    // Every flavor has a topology, so a job needs no annotation.
    await expectNodes(await submit(pool, "plain", { [GPU]: "4" }), FLEET, [name]);
    await expectFate(await submit(pool, "more", { [GPU]: "3" }), /^waiting: .*unused quota for nvidia.com\/gpu/);
  });

  test("a licence is rationed in a second group, across flavors, and what no group covers waits", async ({
    expect,
  }) => {
    const { expectFate } = waitsOf(expect);
    const name = named("seats");
    const pool = await poolOf(name, {
      flavors: [
        { name: "first", quota: { cpu: "1" } },
        { name: "second" },
        { name: "solver", existingNodes: {}, resourceGroup: "licences", quota: { [SEAT]: "2" } },
      ],
      queue: { apiVersion, coveredResources: ["cpu", "pods"] },
    });
    await applied(pool);
    const seated = [];
    for (const flavor of ["first", "second"]) {
      seated.push(await submit(pool, flavor, { cpu: "1", [SEAT]: "1" }));
      await expectFate(seated.at(-1), "running");
      const main = `${name}-${flavor}`;
      expect(await flavorsOf(seated.at(-1))).toEqual({ cpu: main, pods: main, [SEAT]: `${name}-solver` });
    }
    const third = await submit(pool, "third", { cpu: "1", [SEAT]: "1" });
    await expectFate(third, /^waiting: .*insufficient unused quota for example.com\/seat/);
    await expectFate(await submit(pool, "seatless"), "running");
    await expectFate(await submit(pool, "uncovered", { memory: "1Gi" }), /^waiting: .*memory unavailable/);
    await kube.remove(seated[0]);
    await expectFate(third, "running");
  });

  test("a job chooses a flavor by flavorSelectors, or by a label once that is in selectOn", async ({ expect }) => {
    const { expectFate, expectNodes } = waitsOf(expect);
    const name = named("choice");
    const flavors = ["small", "big", "gated"].map((size) => ({ name: size, nodeLabels: { [SIZE]: size } }));
    flavors[2].optInTaints = [GATE];
    const pool = await poolOf(name, { flavors, queue: { apiVersion } });
    const { flavorSelectors } = (await applied(pool)).outputs;
    const jobs = await Promise.all(flavors.map(({ name }) => submit(pool, name, SMALL, flavorSelectors[name])));
    for (const [i, job] of jobs.entries()) await expectNodes(job, SIZE, [flavors[i].name]);

    const byLabel = { nodeSelector: { [SIZE]: "big" } };
    const misled = await submit(pool, "misled", SMALL, byLabel);
    await expectFate(misled, "running");
    expect((await flavorsOf(misled)).cpu).toBe(`${name}-small`);

    const selecting = await poolOf(named("selecting"), { flavors, selectOn: [SIZE], queue: { apiVersion } });
    await applied(selecting);
    await expectNodes(await submit(selecting, "led", SMALL, byLabel), NODE_POOL, [`${selecting.name}-big`]);
  });

  test("a missing admission check stops the queue, and an active one holds the jobs of its flavors", async ({
    expect,
  }) => {
    const { expectFate } = waitsOf(expect);
    const name = named("checked");
    const pool = await poolOf(name, {
      flavors: [{ name: "small", quota: { cpu: "1" } }, { name: "large" }],
      queue: { apiVersion, admissionChecks: [{ name, flavors: ["large"] }] },
    });
    await applied(pool);
    const small = await submit(pool, "small");
    await expectFate(small, /^waiting: .*inactive/);
    const check = await activeCheck(name);
    await expectFate(small, "running");

    const large = await submit(pool, "large", { cpu: "2" });
    await expect
      .poll(async () => (await workloadOf(large))?.status)
      .toMatchObject({ admission: { clusterQueue: name }, admissionChecks: [{ name, state: "Pending" }] });
    expect(await fateOf(large)).not.toBe("running");
    await check.pass(large);
    await expectFate(large, "running");
  });

  test("with createLocalQueue off, jobs come through a LocalQueue of the user's own", async ({ expect }) => {
    const { expectFate } = waitsOf(expect);
    const queue = { apiVersion, createLocalQueue: false, allNamespaces: true };
    const pool = await poolOf(named("unlisted"), { queue });
    await applied(pool);
    expect(await kube.list("LocalQueue", pool.namespace)).toEqual([]);
    const own = { name: "own", namespace: await namespace(named("elsewhere")) };
    await create({ ...ref("LocalQueue", own.name, own.namespace), spec: { clusterQueue: pool.name } });
    await expectFate(await submit(own, "job"), "running");
  });

  test("flavorShares sets a team's guarantee in one flavor, and its share holds in the other", async ({ expect }) => {
    const { expectFate } = waitsOf(expect);
    const name = named("shares");
    const teams = [{ name: "a", share: 25, flavorShares: { second: 75 } }, { name: "b" }];
    const { outputs } = await applied(
      await poolOf(name, {
        flavors: ["first", "second"].map((name) => ({ name, quota: { cpu: "4" } })),
        queue: { apiVersion, sharing: "guaranteed" },
        teams: teams.map((team) => ({ ...team, namespace: `${name}-${team.name}`, createNamespace: true })),
      }),
    );
    const [a, b] = outputs.localQueues;
    for (const [team, flavor, borrowed] of [
      [a, "first", "3"],
      [a, "second", "1"],
      [b, "first", "1"],
      [b, "second", "3"],
    ]) {
      const whole = await submit(team, flavor, { cpu: "4" }, outputs.flavorSelectors[flavor]);
      await expectFate(whole, "running");
      await expect
        .poll(() => usageOf(team.clusterQueue, `${name}-${flavor}`, "cpu"))
        .toMatchObject({ total: "4", borrowed });
      await kube.remove(whole);
    }
  });
});

test("a patch binds groups to a user role that has another name", async ({ expect }) => {
  const { rules } = await kube.get("ClusterRole", "kueue-job-editor-role");
  await create({ ...ref("ClusterRole", "platform-user-role"), rules });
  const [, ...list] = quotedIn("docs/teams.md", "kubectl get clusterroles").split(" ");
  expect((await kube.kubectl(list)).stdout).toMatch(/^platform-user-role /m);
  const pool = await poolOf("bound", { teams: [{ name: "bound", groups: ["vision"] }] });
  const merge = { roleRef: { name: "platform-user-role" } };
  await applied({ ...pool, patches: [{ kind: "RoleBinding", name: "bound-bound-submit", merge }] });
  expect((await kube.get("RoleBinding", "bound-bound-submit", "bound")).roleRef).toMatchObject(merge.roleRef);
  const submitting = { namespace: "bound", verb: "create", group: "batch", resource: "jobs" };
  await expect.poll(() => kube.may("someone", ["vision"], submitting)).toBe(true);
});

describe("through Pulumi", () => {
  test("up warns of a queue that lacks its check, until a refresh; a frozen field is refused, as review says", async ({
    expect,
  }) => {
    const fleet = { name: "fleet", existingNodes: { [FLEET]: "none" }, quota: { cpu: "1" }, topology: [RACK] };
    const pool = await poolOf("racked", {
      nodeClass: undefined,
      flavors: [fleet],
      queue: { admissionChecks: [{ name: "racked" }] },
    });
    const stack = await newStack(kube);
    expect((await stack.up(pool)).all).toMatch(/kubectl describe clusterqueue racked.*\[queue-not-active\]/);
    expect((await stack.outputs()).flavorSelectors.fleet.nodeSelector).toEqual(fleet.existingNodes);
    expect((await kube.kubectl(["describe", "clusterqueue", "racked"])).stdout).toMatch(
      /missing AdmissionCheck.*racked/,
    );
    await activeCheck("racked");
    await expect
      .poll(async () => condition(await kube.get("LocalQueue", "racked", "racked"), "Active").status)
      .toBe("True");
    await stack.must("refresh", "--yes", "--skip-preview");
    expect((await stack.up()).all).not.toContain("[queue-not-active]");

    for (const [kind, edit] of [
      ["Topology", { topology: ["example.com/row"] }],
      ["ResourceFlavor", { taints: [GATE] }],
    ]) {
      const before = await kube.get(kind, "racked-fleet");
      await stack.declarePool({ ...pool, flavors: [{ ...fleet, ...edit }] });
      const preview = await stack.run("preview", "--json", "--show-sames");
      const { changes } = JSON.parse((await workpool(["review", "-", "--json"], preview.stdout)).stdout);
      expect(changes.find((change) => change.kind === kind).reason).toMatch(/will fail.*new flavor/);
      expect((await stack.run("up", "--yes", "--skip-preview")).all).toContain("immutable");
      expect(await kube.get(kind, "racked-fleet")).toEqual(before);
    }
    await stack.destroy();
  });

  test("a renamed team keeps its live queues, its jobs and its users, under either API version", async ({ expect }) => {
    const { expectFate } = waitsOf(expect);
    const pool = await poolOf("renamed", { quota: { cpu: "1" } });
    const withTeam = (apiVersion, team) => ({
      ...pool,
      queue: { apiVersion, sharing: "guaranteed" },
      teams: [{ namespace: "renamed", clusterQueueName: "renamed-audio", groups: ["talkers"], ...team }],
    });
    const stack = await newStack(kube);
    await stack.up(withTeam("v1beta1", { name: "audio" }));
    const queues = [ref("LocalQueue", "renamed", "renamed"), ref("ClusterQueue", "renamed-audio")];
    const uids = () => Promise.all(queues.map(async (queue) => (await kube.live(queue))?.metadata.uid));
    const before = await uids();
    const running = await submit(pool, "running", { cpu: "1" });
    await expectFate(running, "running");
    const waiting = await submit(pool, "waiting", { cpu: "1" });
    await expectFate(waiting, /^waiting/);

    const speech = withTeam("v1beta1", { name: "speech" });
    expect((await stack.review(speech)).level).toBe("safe");
    const voice = withTeam("v1beta2", { name: "voice", previousNames: ["audio", "speech"] });
    for (const inputs of [speech, voice]) {
      await stack.up(inputs);
      expect(await uids()).toEqual(before);
      expect(await kube.list("RoleBinding", "renamed")).toMatchObject([
        { metadata: { name: `renamed-${inputs.teams[0].name}-submit` }, subjects: [{ name: "talkers" }] },
      ]);
      expect(await fateOf(running)).toBe("running");
    }
    await kube.remove(running);
    await expectFate(waiting, "running");
    await kube.remove(waiting);

    // Without its old name written out, the ClusterQueue moves, as the warning says, and the LocalQueue follows it.
    const moved = { name: "sound", previousNames: ["voice"], clusterQueueName: undefined };
    expect((await stack.up(withTeam("v1beta2", moved))).all).toContain("[rename-moves-team]");
    expect((await kube.live(queues[0])).spec.clusterQueue).toBe("renamed-sound");
    expect(await kube.live(queues[1])).toBeUndefined();
    await stack.destroy();
  });
});
