import fc from "fast-check";
import { expect, test } from "vitest";
import { mapLeaves } from "../../../provider/core/data";
import { Held } from "../../../provider/core/held";
import { SEED } from "../../support/arbitraries";
import { planned, readYamlFile } from "../../support/pools";

const EVERYTHING = readYamlFile("tests/cases/everything.yaml");
const unknown = () => new Held([0], false, false);
const secret = (value) => new Held([0], true, true, value);

function paths(tree, path = []) {
  return [
    path,
    ...(typeof tree === "object" ? Object.keys(tree).flatMap((key) => paths(tree[key], [...path, key])) : []),
  ];
}

function replaced(tree, [step, ...rest], change) {
  return step === undefined
    ? change(tree)
    : Object.assign(Array.isArray(tree) ? [...tree] : { ...tree }, { [step]: replaced(tree[step], rest, change) });
}

const opened = (tree) =>
  mapLeaves(tree, (leaf) => (leaf instanceof Held ? (leaf.known ? opened(leaf.value) : expect.anything()) : leaf));
const inClear = (tree) =>
  JSON.stringify(mapLeaves(tree, (leaf) => (leaf instanceof Held ? (leaf.secret ? "[secret]" : leaf.value) : leaf)));
const ALL = paths(EVERYTHING).slice(1);
const LEAVES = ALL.filter((path) => typeof path.reduce((tree, step) => tree[step], EVERYTHING) !== "object");

test("an Output at every leaf gives the same objects as plain values", async () => {
  const { manifests } = await planned(mapLeaves(EVERYTHING, (leaf) => new Held([0], false, true, leaf)));
  expect(opened(manifests)).toEqual((await planned(EVERYTHING)).manifests);
});

test("any one input may be unknown: either every object is still planned, or the one error says that it must be known", async () => {
  const identities = ({ manifests }) => manifests.map(({ kind, metadata }) => `${kind}/${metadata.name}`);
  const whole = identities(await planned(EVERYTHING));
  let allowed = 0;
  for (const path of ALL) {
    const result = await planned(replaced(EVERYTHING, path, unknown));
    if (result.errors.length > 0) expect(result.errors.join(), path.join(".")).toContain("must-be-known");
    else expect(identities(result), path.join(".")).toEqual(whole);
    allowed += result.errors.length === 0;
  }
  expect(allowed).toBeGreaterThan(ALL.length / 2);
});

test("an unknown limit leaves unknown only itself and the quota that follows from it", async () => {
  const { manifests } = await planned(replaced(EVERYTHING, ["flavors", 0, "limits", "cpu"], unknown));
  expect(opened(manifests)).toEqual((await planned(EVERYTHING)).manifests);
  let count = 0;
  mapLeaves(manifests, (leaf) => (count += leaf instanceof Held));
  // The limit, two teams' quota and the Cohort's.
  expect(count).toBe(4);
});

test("an unknown namespace leaves the objects in it known", async () => {
  const { errors, one } = await planned({
    namespace: unknown(),
    leases: [{ name: "a", serviceAccounts: ["b"] }],
    ingressConfig: {},
  });
  expect(errors).toEqual([]);
  expect(one("Lease")).toMatchObject({
    metadata: { name: "a", namespace: { known: false } },
    spec: { holderIdentity: "" },
  });
  expect(one("Deployment").spec.template.spec.containers[0].args.filter((arg) => arg instanceof Held)).toHaveLength(1);
});

test.each([
  [{ name: secret("a") }, "must-not-be-secret name"],
  [{ namespace: secret("a") }, "must-not-be-secret namespace"],
  [{ teams: unknown() }, "must-be-known teams"],
  [{ flavors: [{ name: unknown() }] }, "must-be-known flavors[0].name"],
  [{ teams: [{ name: "a", namespace: unknown(), createNamespace: true }] }, "must-be-known teams[0].namespace"],
  [
    { nodeClass: { kind: "A", group: "a.com", version: "v1", name: secret("a"), spec: {} } },
    "must-not-be-secret nodeClass.name",
  ],
])("what names an object must be known and not secret: %#", async (inputs, error) => {
  expect((await planned(inputs)).errors).toEqual([error]);
});

test("a secret at any leaf, good or bad, is in no message and nowhere in clear in an object or output", async () => {
  const values = [
    "hush7",
    "Hush 7!",
    "0 0 * * hush7",
    "karpenter.sh/hush7",
    "hush7/a/b",
    7654321,
    -7654321,
    "7654321Gi",
    "7654321h",
  ];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...LEAVES), fc.constantFrom(...values), async (path, value) => {
      const { findings, manifests, outputs } = await planned(replaced(EVERYTHING, path, () => secret(value)));
      const shown = inClear([findings, manifests, mapLeaves(outputs, (leaf) => (leaf?.read ? undefined : leaf))]);
      expect(shown).not.toMatch(/hush ?7|7654321/i);
    }),
    { seed: SEED, numRuns: 400 },
  );
});

test("no value of any type at any place makes the plan throw", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...ALL),
      fc.oneof(fc.constantFrom(null, [], {}, "", 0, [[]], [null], [{}], "constructor"), fc.jsonValue({ maxDepth: 2 })),
      async (path, value) => {
        const { errors, manifests } = await planned(
          replaced(EVERYTHING, path, () => JSON.parse(JSON.stringify(value))),
        );
        expect(errors.length > 0).toBe(manifests.length === 0);
      },
    ),
    { seed: SEED, numRuns: 600 },
  );
});
