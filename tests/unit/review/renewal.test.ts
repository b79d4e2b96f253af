/** Edits under `drift: whenEmpty`, and the step from one reservation to the next. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { previewBetween } from "../../../provider/review/between";
import { reasonOf } from "../../../provider/review/formats";
import { review } from "../../../provider/review/review";
import { node, reviewedLive, running, setup } from "../../support/live";
import { planned } from "../../support/pools";
import { edited, previewOf, reviewed, stepsBetween, withoutSames } from "../../support/previews";
import { unknown } from "../../support/rules";
import { folderOf } from "../../support/sources";
import { ALL_GO, SAFE, SOME_GO, UNKNOWN, nodePool, testVerdicts } from "../../support/verdicts";
import { ec2 } from "../rules/classes";
import { CAPACITY, TYPE, term } from "../rules/inputs";

const KEEP = { nodes: "0", reasons: ["Drifted"] };
const KEPT = "caution some none";
const RELEASED = "danger some evicted";

describe("drift: whenEmpty emits", () => {
  const budgets = async (disruption, rest) =>
    (await planned({ disruption, ...rest })).all("NodePool").map(({ spec }) => spec.disruption.budgets);

  test("a budget of 0 for Drifted, beside the default or the given ones", async () => {
    expect(await budgets({ drift: "whenEmpty" })).toEqual([[{ nodes: "10%" }, KEEP]]);
    expect(await budgets({ drift: "whenEmpty", budgets: [{ nodes: "2" }] })).toEqual([[{ nodes: "2" }, KEEP]]);
    expect((await planned({ disruption: { drift: "whenEmpty" } })).findings).toEqual([]);
  });

  test("nothing for a flavor that says replace", async () => {
    const flavors = [{ name: "a" }, { name: "b", disruption: { drift: "replace" } }];
    expect(await budgets({ drift: "whenEmpty" }, { flavors })).toEqual([[{ nodes: "10%" }, KEEP], undefined]);
    expect((await planned({ disruption: { drift: "replace" } })).manifests).toEqual((await planned({})).manifests);
  });

  test("unknown budgets while it is unknown", async () => {
    expect(await budgets({ drift: unknown() })).toMatchObject([{ known: false }]);
  });
});

describe("a hand-written NodePool", () => {
  const pool = (image, budgets, rest, disruption) =>
    nodePool(
      { labels: { image } },
      { disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "1m", budgets, ...disruption }, ...rest },
    );
  const held = [{ nodes: "10%" }, KEEP];
  const edit = (budgets, ...rest) => [pool("1", budgets, ...rest), pool("2", budgets, ...rest)];
  const byItself = "No old node goes by itself";
  testVerdicts([
    ["under the budget", ...edit(held), KEPT, { says: ["may still take new jobs", "720h"], omits: [byItself] }],
    ["under 0%", ...edit([{ nodes: "0%", reasons: ["Underutilized", "Drifted"] }]), KEPT],
    ["with replicas", ...edit(held, { replicas: 2 }), KEPT, { says: [byItself, "workpool status"] }],
    ["that keeps empty nodes", ...edit(held, {}, { consolidateAfter: "Never" }), KEPT, { says: [byItself] }],
    ["that gets the budget with the edit", pool("1"), pool("2", held), KEPT],
    ["with an unknown edit", pool("1", held), pool(UNKNOWN, held), "caution unknown none"],
    ["whose budgets become unknown", pool("1", held), pool("2", UNKNOWN), "caution unknown unknown"],
    ["whose budgets cannot be read on either side", ...edit(UNKNOWN), "caution unknown unknown"],
    ["under a budget with a schedule", ...edit([{ ...KEEP, schedule: "0 0 * * *", duration: "23h" }]), ALL_GO],
    ["under a budget for another reason", ...edit([{ ...KEEP, reasons: ["Underutilized"] }]), ALL_GO],
    ["that loses the budget with the edit", pool("1", held), pool("2"), ALL_GO],
    ["that gets the budget", pool("1"), pool("1", held), SAFE],
    ["that loses the budget", pool("1", held), pool("1"), RELEASED],
    ["that raises it", pool("1", held), pool("1", [{ ...KEEP, nodes: "1" }]), RELEASED],
    ["that puts a budget of 0 for everything in its place", pool("1", held), pool("1", [{ nodes: "0" }]), SAFE],
  ]);

  test("is told of the budget first", () => {
    const [{ saferWays }] = reviewed(stepsBetween([pool("1")], [pool("2")])).changes;
    expect(saferWays).toEqual([expect.stringContaining("reasons: [Drifted]"), expect.stringContaining("new flavor")]);
  });
});

/** Each change that is not safe, as "Kind verdict", with "refused" if the guard refuses it. */
async function between(before, after, now = new Date("2027-02-15")) {
  const files = [before, after].map((side) => join(folderOf({ "pool.yaml": JSON.stringify(side) }), "pool.yaml"));
  const { changes, errors } = review(await previewBetween(...files), { now, allow: [] });
  expect(errors).toEqual([]);
  const risky = changes.filter(({ level }) => level !== "safe");
  const verdicts = risky.map(
    (one) => `${one.kind} ${one.level} ${one.nodes} ${one.jobs}${one.isUnasked ? " refused" : ""}`,
  );
  return { verdicts, reason: risky.map(reasonOf).join(" "), ways: risky.flatMap(({ saferWays }) => saferWays) };
}

const { spec } = ec2().nodeClass;

describe("a new image in a pool's class", () => {
  const pool = (version, drift, rest) => ({
    name: "ml",
    nodeClass: { ec2: { ...spec, amiSelectorTerms: [{ alias: `al2023@v${version}` }] } },
    disruption: { drift },
    ...rest,
  });
  const twoFlavors = (drift) => ({ flavors: [{ name: "a" }, { name: "b", disruption: { drift } }] });

  test.each([
    ["under whenEmpty", pool(1, "whenEmpty"), pool(2, "whenEmpty"), [`EC2NodeClass ${KEPT}`]],
    ["with no drift", pool(1), pool(2), [`EC2NodeClass ${ALL_GO} refused`]],
    ["under replace", pool(1), pool(2, "replace"), [`EC2NodeClass ${ALL_GO}`]],
    ["with whenEmpty in the same update", pool(1), pool(2, "whenEmpty"), [`EC2NodeClass ${ALL_GO} refused`]],
    [
      "with one flavor kept and one that says replace",
      ...[1, 2].map((version) => pool(version, "whenEmpty", twoFlavors("replace"))),
      [`EC2NodeClass ${ALL_GO}`],
    ],
    [
      "with one flavor kept and one that says nothing",
      ...[1, 2].map((version) => pool(version, undefined, twoFlavors("whenEmpty"))),
      [`EC2NodeClass ${ALL_GO} refused`],
    ],
    [
      "with one flavor kept and a new one that says nothing",
      pool(1, undefined, { flavors: [{ name: "a", disruption: { drift: "whenEmpty" } }] }),
      pool(2, undefined, { flavors: [{ name: "a", disruption: { drift: "whenEmpty" } }, { name: "b" }] }),
      expect.arrayContaining([`EC2NodeClass ${KEPT}`]),
    ],
    ["after which whenEmpty goes", pool(2, "whenEmpty"), pool(2), [`NodePool ${RELEASED} refused`]],
    ["after which it becomes replace", pool(2, "whenEmpty"), pool(2, "replace"), [`NodePool ${RELEASED}`]],
  ])("%s", async (_, before, after, verdicts) => {
    expect((await between(before, after)).verdicts).toEqual(verdicts);
  });

  test("tells of the flavor that has not asked for evictions", async () => {
    const flavors = [{ name: "a", disruption: { drift: "replace" } }, { name: "b" }];
    const { reason } = await between(...[1, 2].map((version) => pool(version, undefined, { flavors })));
    expect(reason).toContain('In "ml-b":');
  });

  test("counts an empty kubelet as drift under a release that hashes it", async () => {
    const before = pool(1, undefined, { karpenterVersion: "1.14" });
    const after = edited(before, ({ nodeClass }) => (nodeClass.ec2.kubelet = {}));
    expect((await between(before, after)).verdicts).toEqual([`EC2NodeClass ${ALL_GO} refused`]);
  });

  test("is to follow whenEmpty in an update of its own", async () => {
    for (const drift of [undefined, "whenEmpty"])
      expect((await between(pool(1), pool(2, drift))).ways[0]).toMatch(
        /^Set disruption.drift to whenEmpty first, in an update of its own/,
      );
  });

  test("reaches a NodePool that leaves the class in the same update", async () => {
    const leaving = { flavors: [{ name: "a", disruption: { drift: "whenEmpty" }, nodeClass: { name: "other" } }] };
    const { verdicts } = await between(pool(1, undefined, { flavors: [{ name: "a" }] }), pool(2, undefined, leaving));
    expect(verdicts).toContain(`EC2NodeClass ${ALL_GO} refused`);
  });

  test("is not known to spare jobs where the preview leaves out some NodePools", async () => {
    const sides = [await planned(pool(1, "whenEmpty")), await planned(pool(2, "whenEmpty", { weight: 5 }))];
    const preview = previewOf(stepsBetween(...sides.map(({ manifests }) => manifests)));
    const ofClass = (shown) => reviewed(shown).changes.find(({ kind }) => kind === "EC2NodeClass").jobs;
    expect([ofClass(preview), ofClass(withoutSames(preview))]).toEqual(["none", "unknown"]);
  });
});

describe("the next reservation", () => {
  const P5 = term(TYPE, "In", ["p5.48xlarge"]);
  const zone = (name) => ({ requirements: [P5, term("topology.kubernetes.io/zone", "In", [name])] });
  const block = (id, ends, flavor) => ({
    name: "ml",
    nodeClass: { ec2: spec },
    flavors: [{ name: "h100", requirements: [P5], reservation: { id, nodes: 6, ends }, ...flavor }],
  });
  const [PAST, SOON, LATER] = ["02-14", "02-16", "04-01"].map((day) => `2027-${day}T11:30:00Z`);
  const FALLBACK = { requirements: [P5, term(CAPACITY, "In", ["reserved", "on-demand"])] };

  test.each([
    ["before the end", block("cr-a", SOON), block("cr-b", LATER), [`EC2NodeClass ${ALL_GO} refused`]],
    ["with no end", block("cr-a"), block("cr-b"), [`EC2NodeClass ${ALL_GO} refused`]],
    [
      "with an end that only the new inputs put in the past",
      block("cr-a", SOON),
      block("cr-b", PAST),
      [`EC2NodeClass ${ALL_GO} refused`],
    ],
    ["after the end", block("cr-a", PAST), block("cr-b", LATER), [`EC2NodeClass ${SOME_GO}`]],
    [
      "after the end, in another zone",
      block("cr-a", PAST, zone("a")),
      block("cr-b", LATER, zone("b")),
      [`EC2NodeClass ${SOME_GO}`, `NodePool ${SOME_GO}`, "ResourceFlavor caution none unknown"],
    ],
    [
      "beside on-demand nodes",
      block("cr-a", SOON, FALLBACK),
      block("cr-b", LATER, FALLBACK),
      [`EC2NodeClass ${SOME_GO}`],
    ],
    ["that only extends it", block("cr-a", SOON), block("cr-a", LATER), []],
  ])("%s", async (_, before, after, verdicts) => {
    expect((await between(before, after)).verdicts).toEqual(verdicts);
  });

  test("that also drops the fallback leaves no old node", async () => {
    const { verdicts } = await between(block("cr-a", SOON, FALLBACK), block("cr-b", LATER));
    expect(verdicts).toContain(`EC2NodeClass ${ALL_GO} refused`);
  });

  test("under whenEmpty evicts nothing, before the end or after it", async () => {
    const keeping = { disruption: { drift: "whenEmpty" } };
    for (const ends of [SOON, PAST]) {
      const { verdicts, reason } = await between(block("cr-a", ends, keeping), block("cr-b", LATER, keeping));
      expect(verdicts).toEqual([`EC2NodeClass ${KEPT}`]);
      expect(reason).not.toContain("jobs are evicted");
    }
  });

  test("in another zone tells of the jobs that keep the old one", async () => {
    const { reason, ways } = await between(block("cr-a", PAST, zone("a")), block("cr-b", LATER, zone("b")));
    expect([reason, ways.join()]).toEqual([
      expect.stringContaining("keeps the old labels"),
      expect.stringContaining("HoldAndDrain"),
    ]);
  });

  test("a new image touches no job in the pool's class either, which only the reservation's is made from", async () => {
    const before = block("cr-a", LATER, { disruption: { drift: "whenEmpty" } });
    const after = edited(before, ({ nodeClass }) => (nodeClass.ec2.amiSelectorTerms = [{ alias: "al2023@v2" }]));
    expect(await between(before, after)).toMatchObject({ verdicts: Array(2).fill(`EC2NodeClass ${KEPT}`), ways: [] });
  });

  test("taking the reservation away says how to keep its class, which works", async () => {
    const keeping = { disruption: { drift: "whenEmpty" } };
    const without = (rest) => block("cr-a", LATER, { ...keeping, reservation: undefined, ...rest });
    const before = block("cr-a", LATER, keeping);
    expect((await between(before, without())).ways.join()).toContain("nodeClass: {ec2: {}}");
    expect((await between(before, without({ nodeClass: { ec2: {} } }))).reason).not.toContain("Deleting a class");
  });

  test("an end that has passed excuses no other edit, since the block may have been extended", async () => {
    const { verdicts } = await between(block("cr-a", PAST), block("cr-a", PAST, { nodeLabels: { a: "b" } }));
    expect(verdicts).toEqual([`NodePool ${ALL_GO} refused`]);
  });

  test("a copy of the flavor on the same reservation is not safe", async () => {
    const terms = { ec2: { capacityReservationSelectorTerms: [{ tags: { use: "h100" } }] } };
    const before = block(undefined, undefined, {
      ...FALLBACK,
      reservation: undefined,
      nodeClass: terms,
      replicas: 8,
      quotaFrom: "nodes",
    });
    const after = edited(before, ({ flavors }) => flavors.push({ ...flavors[0], name: "next" }));
    const { verdicts, reason } = await between(before, after);
    expect(verdicts).toContain("NodePool caution none held");
    expect(reason).toContain('counts on the same reservation as "ml-h100"');
  });
});

describe("with the cluster in view", () => {
  const keeping = edited(setup(), ([{ spec }]) => (spec.disruption.budgets = [{ nodes: "10%" }, KEEP]));
  const withImage = (objects) => edited(objects, ([{ spec }]) => (spec.template.metadata = { labels: { image: "2" } }));

  test("the nodes that drift are named, and no job is", () => {
    const result = reviewedLive(keeping, withImage(keeping), [node("a"), node("b"), running("train", "a")]);
    expect(result["NodePool/ml"]).toMatchObject({
      level: "caution",
      jobs: "none",
      jobNames: [],
      nodeNames: [],
      keptNodeNames: ["a", "b"],
    });
  });

  test("taking the budget away names the jobs on the old nodes", () => {
    const live = [node("a", { states: { Drifted: "True" } }), node("b"), running("train", "a"), running("new", "b")];
    expect(reviewedLive(keeping, setup(), live)["NodePool/ml"]).toMatchObject({
      level: "danger",
      nodeNames: ["a"],
      jobNames: ["default/train"],
    });
  });
});
