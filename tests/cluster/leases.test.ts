import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ref } from "../support/kube";
import { KWOK } from "../support/pools";
import { daemon } from "../support/process";
import { changesOf, newStack } from "../support/stack";
import { kube, namespace } from "../support/workloads";

const BASE = { nodeClass: KWOK, deletionPolicy: "delete", queue: { enabled: false } };

/** kube-controller-manager with no controllers is a real client-go elector. */
function elector(client, id, ...flags) {
  const { bin, folder, kubeconfig } = client.access;
  const args = [
    `--kubeconfig=${kubeconfig}`,
    "--secure-port=0",
    "--controllers=",
    "--leader-elect-lease-duration=10s",
    "--leader-elect-renew-deadline=8s",
    "--leader-elect-retry-period=1s",
  ];
  const started = daemon(join(bin, "kube-controller-manager"), [...args, ...flags], join(folder, `elector-${id}.log`));
  onTestFinished(started.stop);
  return started;
}

async function account(name, namespace) {
  await kube.create(ref("ServiceAccount", name, namespace));
  return kube.as(name, namespace);
}

const leads = (process) => /successfully acquired lease/i.test(process.log());

test("two electors with only the emitted Role contend; an update leaves the leader alone, and the other takes over when it dies", async () => {
  const home = await namespace("election");
  const inputs = {
    ...BASE,
    name: "election",
    namespace: home,
    leases: [{ name: "trainer", serviceAccounts: ["trainer"] }, { name: "unheld" }],
  };
  const stack = await newStack(kube);
  await stack.up(inputs);
  const client = await account("trainer", home);
  const electors = ["a", "b"].map((id) =>
    elector(client, id, `--leader-elect-resource-namespace=${home}`, "--leader-elect-resource-name=trainer"),
  );
  await expect.poll(() => electors.filter(leads).length).toBe(1);
  const [leader, standby] = electors.toSorted((a, b) => leads(b) - leads(a));
  const before = await kube.get("Lease", "trainer", home);

  for (const release of ["1", "2"]) {
    await stack.up({ ...inputs, metadata: { labels: { release } } });
    const { holderIdentity, acquireTime, leaseTransitions } = before.spec;
    expect(await kube.get("Lease", "trainer", home)).toMatchObject({
      metadata: { uid: before.metadata.uid, labels: { release } },
      spec: { holderIdentity, acquireTime, leaseTransitions },
    });
    expect((await kube.get("Lease", "unheld", home)).spec).toEqual({ holderIdentity: "" });
    await stack.must("refresh", "--yes", "--skip-preview");
    expect(changesOf(await stack.preview())).toEqual([]);
  }
  expect([leader.running(), leads(standby)]).toEqual([true, false]);

  const unheld = await kube.get("Lease", "unheld", home);
  const path = `/apis/coordination.k8s.io/v1/namespaces/${home}/leases`;
  for (const [method, target, body] of [
    ["GET", "/unheld"],
    ["PUT", "/unheld", unheld],
    ["POST", "", ref("Lease", "new")],
    ["GET", ""],
    ["DELETE", "/trainer"],
  ]) {
    expect((await client.send(method, path + target, body)).status).toBe(403);
  }

  await leader.stop();
  await expect.poll(() => leads(standby)).toBe(true);
  expect((await kube.get("Lease", "trainer", home)).spec.holderIdentity).not.toBe(before.spec.holderIdentity);
  await stack.destroy();
});

test("a coordinated elector registers itself and leads, with only the emitted RBAC", async () => {
  // This elector's Lease and namespace are fixed.
  const lease = {
    name: "kube-controller-manager",
    namespace: "kube-system",
    serviceAccounts: ["default/coordinated"],
    coordinated: true,
  };
  const stack = await newStack(kube);
  await stack.up({ ...BASE, name: "coordinated", leases: [lease] });
  const process = elector(
    await account("coordinated", "default"),
    "coordinated",
    "--feature-gates=CoordinatedLeaderElection=true",
  );
  await expect.poll(() => leads(process)).toBe(true);
  const [candidate] = await kube.list("LeaseCandidate", "kube-system");
  expect((await kube.get("Lease", lease.name, lease.namespace)).spec.holderIdentity).toBe(candidate.metadata.name);
});

test("candidates apply under both API versions, carry no time, and leave the Lease unheld", async () => {
  const candidates = [{ name: "Host_1", binaryVersion: "1.2.3", emulationVersion: "1.2.0" }];
  const home = await namespace("candidates");
  const stack = await newStack(kube);
  const uids = new Set();
  for (const candidateApiVersion of ["v1alpha2", "v1beta1"]) {
    await stack.up({
      ...BASE,
      name: "candidates",
      namespace: home,
      leases: [{ name: "declared", candidates, candidateApiVersion }],
    });
    const { leaseCandidates } = await stack.outputs();
    expect(leaseCandidates).toMatchObject({
      apiVersion: `coordination.k8s.io/${candidateApiVersion}`,
      kind: "LeaseCandidateList",
      metadata: {},
      items: [{}],
    });
    const live = await kube.live(leaseCandidates.items[0]);
    expect(live.spec).toEqual({
      leaseName: "declared",
      binaryVersion: "1.2.3",
      emulationVersion: "1.2.0",
      strategy: "OldestEmulationVersion",
    });
    uids.add(live.metadata.uid);
    expect((await kube.get("Lease", "declared", home)).spec.holderIdentity).toBe("");
  }
  expect(uids.size).toBe(1);
  await stack.destroy();
});

test("a Lease that an elector made and holds is adopted and relabelled, and keeps its holder", async () => {
  const home = await namespace("inherited");
  const { metadata, spec } = await kube.create({
    ...ref("Lease", "held", home),
    spec: { holderIdentity: "leader", leaseDurationSeconds: 15 },
  });
  const inputs = {
    ...BASE,
    name: "inherited",
    namespace: home,
    leases: [{ name: "held" }],
    adopt: [`Lease/${home}/held`],
  };
  const stack = await newStack(kube);
  expect((await stack.review(inputs)).level).toBe("safe");
  for (const next of [inputs, { ...inputs, adopt: [], metadata: { labels: { release: "2" } } }]) {
    await stack.up(next);
    expect(await kube.get("Lease", "held", home)).toMatchObject({
      metadata: { uid: metadata.uid, ...next.metadata },
      spec,
    });
  }
});
