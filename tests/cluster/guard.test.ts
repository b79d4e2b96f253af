/** The guard on the real engine, Kueue and Karpenter. */
import { expect, test } from "vitest";
import { classSpec, guardWarnings, tokenIn } from "../support/guard";
import { ref } from "../support/kube";
import { KWOK, rendered } from "../support/pools";
import { HASTY, changesOf, newStack, pool } from "../support/stack";
import { claimsOf, fateOf, isDrifted, kube, namespace, readyClaims, submit } from "../support/workloads";

const IMAGE = "example.com/image";
const imageOf = async (name) => (await kube.get("NodePool", name)).spec.template.metadata.labels[IMAGE];
const withImage = (name, image) => ({
  ...ref("NodePool", name),
  spec: { template: { metadata: { labels: { [IMAGE]: image } } } },
});
const applyAs = (manager, manifest) =>
  kube.kubectl(["apply", "--server-side", `--field-manager=${manager}`, "-f", "-"], JSON.stringify(manifest));

test("with a job running, a template edit takes its token, which serves a retry and no second time", async () => {
  const home = await namespace("guarded");
  const inputs = (image, team = "first") => ({
    name: "guarded",
    namespace: home,
    nodeClass: KWOK,
    deletionPolicy: "delete",
    nodeLabels: { [IMAGE]: image },
    flavors: ["x", "y"].map((name) => ({ name, limits: { cpu: "8" } })),
    teams: [{ name: team, namespace: home }],
    leases: [{ name: "leader" }],
  });
  const stack = await newStack(kube);
  await stack.up(inputs("1"));
  const job = await submit(home, "training", { "kueue.x-k8s.io/queue-name": "guarded" }, { cpu: "1" });
  await expect.poll(() => fateOf(job)).toBe("running");
  const [node] = await readyClaims("guarded-x");
  await kube.patch(ref("Lease", "leader", home), { spec: { holderIdentity: "someone" } });

  const queueUid = async () => (await kube.get("LocalQueue", "guarded", home)).metadata.uid;
  const uid = await queueUid();
  await stack.declarePool(inputs("1", "second"));
  expect((await stack.must("up", "--yes", "--refresh")).all).not.toContain("workpool: ");
  expect(await queueUid()).toBe(uid);

  await stack.declarePool(inputs("2", "second"));
  const token = tokenIn(await stack.run("up", "--yes"));
  await stack.must("refresh", ...HASTY, "--run-program");
  for (const flags of [["--refresh"], ["--refresh", "--run-program"]])
    expect(tokenIn(await stack.run("up", ...HASTY, ...flags))).toBe(token);
  expect([await imageOf("guarded-x"), await imageOf("guarded-y")]).toEqual(["1", "1"]);
  expect((await claimsOf("guarded-x")).map((claim) => [claim.metadata.uid, isDrifted(claim)])).toEqual([
    [node.metadata.uid, false],
  ]);
  expect(await fateOf(job)).toBe("running");

  // Another manager of the label makes the write of one NodePool fail.
  await stack.must("config", "set", "workpool:accept", token);
  await applyAs("other", withImage("guarded-y", "1"));
  expect((await stack.run("up", ...HASTY, "--continue-on-error")).all).toContain('conflict with "other"');
  expect([await imageOf("guarded-x"), await imageOf("guarded-y")]).toEqual(["2", "1"]);
  await applyAs("other", ref("NodePool", "guarded-y"));
  await stack.must("up", "--yes", "--refresh");
  expect(await imageOf("guarded-y")).toBe("2");
  const isReplaced = (claims) => claims.every((claim) => claim.metadata.uid !== node.metadata.uid || isDrifted(claim));
  await expect.poll(async () => isReplaced(await claimsOf("guarded-x"))).toBe(true);

  await stack.declarePool(inputs("1", "second"));
  await stack.with({ WORKPOOL_ACCEPT: tokenIn(await stack.run("preview")) }).must("up", ...HASTY);
  await stack.declarePool(inputs("2", "second"));
  expect(tokenIn(await stack.run("up", ...HASTY))).not.toBe(token);

  await kube.remove(job);
  await stack.destroy();
});

test("an update that adopts a NodePool is reviewed, and so is one that would undo a hand edit", async () => {
  const inputs = (image, adopt) => ({
    name: "guarded-found",
    nodeClass: KWOK,
    queue: { enabled: false },
    deletionPolicy: "delete",
    limits: { cpu: "8" },
    nodeLabels: { [IMAGE]: "1", ...image },
    adopt,
  });
  const adopt = ["NodePool/guarded-found"];
  const [nodePool] = await rendered(inputs());
  await kube.kubectl(["apply", "-f", "-"], JSON.stringify(nodePool));
  const stack = await newStack(kube);

  // The API server would take a label that is only added.
  await stack.declarePool(inputs({ "example.com/cost": "a" }, adopt));
  const token = tokenIn(await stack.run("preview"));
  expect(tokenIn(await stack.run("up", ...HASTY))).toBe(token);
  expect((await kube.live(nodePool)).metadata.generation).toBe(1);
  expect((await stack.up(inputs({}, adopt))).all).not.toContain("workpool: ");
  await stack.must("preview", "--expect-no-changes");
  await stack.up(inputs());
  expect(changesOf(await stack.preview())).toEqual([]);

  await kube.kubectl([
    "patch",
    "nodepool",
    "guarded-found",
    "--type=merge",
    "-p",
    JSON.stringify(withImage("guarded-found", "hotfix")),
  ]);
  expect(guardWarnings(await stack.preview())).toEqual([]);
  const undoing = await stack.run("up", ...HASTY, "--refresh");
  tokenIn(undoing);
  expect(undoing.all).toContain('"hotfix" to "1"');
  expect(undoing.all).toMatch(/copy\s+it\s+into\s+the\s+inputs/);
  const kept = inputs({ [IMAGE]: "hotfix" });
  expect((await stack.up(kept)).all).not.toContain("workpool: ");

  // A field that was only added shows in no diff, and goes with any update of the NodePool.
  const never = { spec: { template: { spec: { expireAfter: "Never" } } } };
  await kube.kubectl(["patch", "nodepool", "guarded-found", "--type=merge", "-p", JSON.stringify(never)]);
  expect((await stack.must("up", ...HASTY, "--refresh")).all).not.toContain("workpool: ");
  await stack.declarePool({ ...kept, limits: { cpu: "16" } });
  await stack.with({ WORKPOOL_ACCEPT: tokenIn(await stack.run("preview")) }).must("up", ...HASTY);
  expect((await kube.live(nodePool)).spec.template.spec.expireAfter).toBe("720h");
  await stack.destroy();
});

test("the read of an adopted class leaves no secret in the state", async () => {
  const inputs = (userData, adopt) => ({
    name: "guarded-secret",
    nodeClass: { spec: classSpec({ userData }) },
    queue: { enabled: false },
    deletionPolicy: "delete",
    adopt,
  });
  const script = "#!/bin/sh\necho hunter2";
  const nodeClass = (await rendered(inputs(script))).find(({ kind }) => kind === "EC2NodeClass");
  await kube.kubectl(["apply", "-f", "-"], JSON.stringify(nodeClass));
  const stack = await newStack(kube);
  const { all } = await stack.up(inputs({ "fn::secret": script }, ["EC2NodeClass/guarded-secret"]));
  expect(all).not.toMatch(/workpool: |hunter2/);
  const read = (await stack.state()).deployment.resources.find(({ urn }) => urn.endsWith("(as found)"));
  expect(JSON.stringify(read)).not.toContain("hunter2");
  await stack.destroy();
});

test("a NodePool that shares the class counts as it was written on adoption, and its secret outlasts a refresh", async () => {
  const common = { queue: { enabled: false }, deletionPolicy: "delete" };
  const user = { ...common, name: "guarded-user", nodeClass: { name: "guarded-shared" } };
  const pools = (userData, rest) => ({
    owner: pool({
      ...common,
      name: "guarded-owner",
      nodeClass: { name: "guarded-shared", ec2: classSpec({ userData }) },
      disruption: { drift: "whenEmpty" },
    }),
    user: pool({ ...user, ...rest }, { dependsOn: ["${owner}"] }),
  });
  await kube.kubectl(["apply", "-f", "-"], JSON.stringify((await rendered(user))[0]));
  const stack = await newStack(kube);

  const adopting = { adopt: ["NodePool/guarded-user"], disruption: { drift: "whenEmpty" } };
  await stack.declare(pools("1", adopting));
  await stack.must("up", ...HASTY);
  await stack.declare(pools("2", adopting));
  expect((await stack.must("preview")).all).toContain("workpool: caution");

  const secretly = { disruption: { drift: "replace", budgets: [{ nodes: { "fn::secret": "37%" } }] } };
  await stack.declare(pools("1", secretly));
  await stack.must("up", ...HASTY);
  await stack.declare(pools("2", secretly));
  const refusal = await stack.run("up", ...HASTY, "--refresh");
  tokenIn(refusal);
  expect(refusal.all).toContain('"guarded-user"');
  expect(refusal.all).not.toContain("37%");
  await stack.destroy();
});
