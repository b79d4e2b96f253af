/** Edits that leave an object's text alone, and change whether, where or how it is applied. */
import { describe, expect, test } from "vitest";
import { warningsBetween, reviewOfPaths } from "../../support/folder-reviews";
import { folderOf, yamlOf } from "../../support/sources";
import { manifest, nodePool } from "../../support/verdicts";

const POOL = yamlOf([nodePool()]);
const DRIFTED = yamlOf([nodePool({ expireAfter: "1h" })]);
const WEB = yamlOf([manifest("apps/v1", "Deployment", "web", {})]);
const flux = (spec) => yamlOf([manifest("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "infra", spec)]);
const argo = (source) => yamlOf([manifest("argoproj.io/v1alpha1", "Application", "infra", { source })]);
const listing = (...entries) => `resources: [${entries}]`;
const MOVED = ["caution NodePool/gpu"];

describe("an object that moves", () => {
  test.each([
    ["a NodePool", POOL, MOVED],
    ["what deploys a folder", flux({ path: "./infra" }), ["caution Kustomization/infra"]],
    ["an app", WEB, []],
  ])("to another directory: %s", async (_, text, told) =>
    expect(await warningsBetween({ "prod/a.yaml": text }, { "dev/a.yaml": text })).toEqual(told),
  );

  test("is seen where another cluster has its namesake", async () => {
    const side = (name) => ({ "dev/a.yaml": flux({ path: "./a" }), [name]: flux({ path: "./b" }) });
    expect(await warningsBetween(side("prod/a.yaml"), side("test/a.yaml"))).toEqual(["caution Kustomization/infra"]);
  });

  test("is told with both places", async () => {
    const { changes } = await reviewOfPaths(folderOf({ "a.yaml": POOL }), folderOf({ "gpu/a.yaml": POOL }));
    expect(changes[0].reason).toContain('It moves from "." to "gpu"');
  });

  test("is paired with the namesake whose path is most like its own", async () => {
    const app = flux({ path: "./a" });
    const old = folderOf({ "old/a/x.yaml": app, "old/b/x.yaml": app, "old/c/x.yaml": app });
    const { changes } = await reviewOfPaths(old, folderOf({ "new/b/x.yaml": app, "new/c/x.yaml": app }));
    const moves = changes.flatMap(({ reason }) => reason.match(/from "\S+" to "\S+"/g) ?? []);
    expect(moves).toEqual(['from "old/b" to "new/b"', 'from "old/c" to "new/c"']);
  });

  test.each([
    ["nothing picks files by name", { "app.yaml": argo({ path: "prod" }) }, []],
    ["Argo CD does", { "app.yaml": argo({ path: "prod", directory: { include: "a.*" } }) }, MOVED],
    ["it does in another folder", { "app.yaml": argo({ path: "dev", directory: { include: "a.*" } }) }, []],
    ["Flux ignores some", { ".sourceignore": "b.yaml" }, MOVED],
  ])("to another name, where %s", async (_, more, told) => {
    const side = (name) => ({ ...more, "dev/web.yaml": WEB, [name]: POOL });
    expect(await warningsBetween(side("prod/a.yaml"), side("prod/b.yaml"))).toEqual(told);
  });

  test("is safe if the same kustomization lists it on both sides", async () => {
    const side = (name) => ({ "kustomization.yaml": listing(name), [name]: POOL });
    expect(await warningsBetween(side("a.yaml"), side("pools/b.yaml"))).toEqual([]);
  });

  test("to a shared base is compared with each cluster's own copy", async () => {
    const side = (entry, files) => ({
      "dev/kustomization.yaml": listing(entry),
      "prod/kustomization.yaml": listing(entry),
      ...files,
    });
    const shared = side("../base", { "base/kustomization.yaml": listing("a.yaml"), "base/a.yaml": POOL });
    const ofPools = async (prod, next = shared) => {
      const told = await warningsBetween(side("a.yaml", { "dev/a.yaml": POOL, "prod/a.yaml": prod }), next);
      return told.filter((line) => line.includes("NodePool"));
    };
    expect(await ofPools(POOL)).toEqual([]);
    expect(await ofPools(DRIFTED)).toEqual(["danger NodePool/gpu prod"]);
    expect(await ofPools(POOL, { ...shared, "prod/kustomization.yaml": listing() })).toEqual([
      "danger NodePool/gpu prod",
    ]);
  });

  test("may take a variable away", async () => {
    const vars = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: vars}\ndata: {age: 1h}";
    const side = (name) => ({ "a.yaml": yamlOf([nodePool({ expireAfter: "${age}" })]), [name]: vars });
    expect(await warningsBetween(side("prod/v.yaml"), side("dev/v.yaml"))).toContain("caution File/prod/v.yaml");
  });
});

describe("one file for each cluster", () => {
  const BOTH = { "dev.yaml": POOL, "prod.yaml": POOL };
  const APART = { "dev.yaml": DRIFTED, "prod.yaml": POOL };

  test.each([
    ["one loses the object", BOTH, { ...BOTH, "prod.yaml": WEB }, "caution"],
    ["one goes", BOTH, { "dev.yaml": POOL }, "caution"],
    ["they swap", APART, { "dev.yaml": POOL, "prod.yaml": DRIFTED }, "danger"],
    ["one follows another", { ...APART, "us.yaml": POOL }, { ...APART, "us.yaml": DRIFTED }, "danger"],
    ["neither changes", APART, { ...APART, "web.yaml": WEB }, "safe"],
  ])("%s", async (_, old, next, level) =>
    expect((await reviewOfPaths(folderOf(old), folderOf(next))).level).toBe(level),
  );

  test("is not what a folder has that one Application applies", async () => {
    const side = { "app.yaml": argo({ path: "prod" }), "prod/a.yaml": POOL };
    expect(await warningsBetween({ ...side, "prod/b.yaml": POOL }, side)).toEqual([]);
  });
});

describe("a harmless edit under a patch", () => {
  const labelled = (tier) => yamlOf([{ ...nodePool(), metadata: { name: "gpu", labels: { tier } } }]);
  const patches = (target) => [{ target, patch: "[]" }];
  const overlay = (target) => JSON.stringify({ resources: ["prod"], patches: patches(target) });
  const POOLS = patches({ kind: "NodePool" });

  test.each([
    ["a.yaml", flux({ path: "./prod", patches: POOLS }), true],
    ["a.yaml", flux({ path: "./dev", patches: POOLS }), false],
    ["a.yaml", flux({ path: "./not-checked-out", patches: POOLS }), true],
    ["a.yaml", flux({ patches: POOLS }), true],
    ["a.yaml", flux({ path: "./prod", patches: patches({ kind: "Deployment" }) }), false],
    ["a.yaml", flux({ path: "./prod", components: ["../spot"] }), true],
    ["a.yaml", argo({ path: "{{path}}", kustomize: { patches: POOLS } }), true],
    ["kustomization.yaml", overlay({ labelSelector: "tier=b" }), true],
    ["kustomization.yaml", overlay({ kind: "Node.*" }), true],
    ["kustomization.yaml", overlay({ name: "web" }), false],
  ])("%s with %j is caution: %s", async (name, text, isCaution) => {
    const side = (tier) => ({ [name]: text, "prod/pool.yaml": labelled(tier), "dev/web.yaml": WEB });
    expect(await warningsBetween(side("a"), side("b"))).toEqual(isCaution ? [`caution File/${name}`] : []);
  });
});

describe("what takes a file out of the build", () => {
  const SIDE = { "prod/pool.yaml": POOL, "prod/web.yaml": WEB, "apps/web.yaml": WEB.replace("web", "api") };

  test.each([
    ["prod/kustomization.yaml", listing("web.yaml"), true],
    ["apps/kustomization.yaml", listing("web.yaml"), false],
    [".sourceignore", "pool.yaml", true],
    ["apps/.sourceignore", "web.yaml", false],
    ["prod/.argocd-source-prod.yaml", "directory: {exclude: pool.yaml}", true],
    ["prod/pool.yaml", `# +argocd:skip-file-rendering\n${POOL}`, true],
    ["prod/web.yaml", `# +argocd:skip-file-rendering\n${WEB}`, false],
  ])("%s with %j is caution: %s", async (name, text, isCaution) =>
    expect(await warningsBetween(SIDE, { ...SIDE, [name]: text })).toEqual(isCaution ? [`caution File/${name}`] : []),
  );
});

test("a chart that kustomize renders is not read, so a new one and a new version are caution", async () => {
  const chart = (version) => ({
    "chart.yaml": yamlOf([
      {
        apiVersion: "builtin",
        kind: "HelmChartInflationGenerator",
        metadata: { name: "gpu-operator" },
        name: "gpu-operator",
        version,
      },
    ]),
  });
  const side = (files) => ({ "pool.yaml": POOL, ...files });
  const told = ["caution HelmChartInflationGenerator/gpu-operator"];
  expect(await warningsBetween(side({}), side(chart("1.0.0")))).toEqual(told);
  expect(await warningsBetween(side(chart("1.0.0")), side(chart("2.0.0")))).toEqual(told);
});

test("a NodePool that is copied to a second directory is new, and costs more, only if that is another cluster", async () => {
  const pool = yamlOf([nodePool({}, { limits: { cpu: "8" } })]);
  const one = { "a/pool.yaml": pool };
  const copied = await reviewOfPaths(folderOf(one), folderOf({ ...one, "b/pool.yaml": pool }));
  expect(copied.changes[0].reason).toContain("taken to be for another cluster");
  expect(copied.assumptions).toEqual([expect.stringContaining('counts "gpu" once for each directory')]);

  const moved = await reviewOfPaths(folderOf(one), folderOf({ "b/pool.yaml": pool }));
  expect(moved.assumptions).toBeUndefined();
});
