/** One mistake gives one error, at the mistake. A finding elsewhere means that provider/pool/knock-ons.ts lacks a premise. */
import fc from "fast-check";
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { dig } from "../../../provider/core/data";
import { formatPath } from "../../../provider/core/path";
import { defOf } from "../../../provider/core/schema";
import { poolInputs } from "../../../provider/pool/inputs";
import { PREMISES } from "../../../provider/pool/knock-ons";
import { SEED, nodePoolSpec, queuedPool } from "../../support/arbitraries";
import { testFindings } from "../../support/findings";
import { mistakesIn } from "../../support/mistakes";
import { inputsOfSpec, planned, readYamlFile } from "../../support/pools";
import { severities } from "../../support/rules";
import { GPU, ON_DEMAND, named } from "../rules/inputs";

const FILES = import.meta.glob("../rules/cases/*.ts", { eager: true });
const isSmall = ({ inputs }) => JSON.stringify(inputs).length < 2000;
const rowsOf = ({ errors = [], warnings = [] }) => [...errors, ...warnings].filter(isSmall);

/** What is written in Kubernetes' own words is judged as the API server would judge it. */
const VERBATIM = /(\.merge|nodeClass\.spec|\.podSpec)[.[]/;

beforeAll(() => void vi.setSystemTime("2026-10-01T12:00:00Z"));
afterAll(() => void vi.useRealTimers());

const label = ({ rule, path }) => `${rule} ${formatPath(path)}`.trim();

/** Makes the chosen mistakes in a valid pool, one at a time, and returns how many of them were refused. */
async function expectNoKnockOns(pool, choose) {
  const valid = await planned(pool);
  // A spelling of v1beta1 is converted only while all of it can be read.
  if (valid.errors.length > 0 || valid.findings.some(({ rule }) => rule === "old-spelling")) return 0;
  let refused = 0;
  for (const { kind, path, tree } of choose(
    [...mistakesIn(pool)].filter(({ path }) => !VERBATIM.test(formatPath(path))),
  )) {
    const { findings } = await planned(tree);
    const isHere = (finding) => path.every((step, i) => finding.path[i] === step);
    const errors = findings.filter((finding) => finding.severity === "error" && isHere(finding));
    // Where any text or key will do, the result is just another pool.
    if (errors.length === 0) continue;
    refused++;
    const elsewhere = findings.filter((finding) => !isHere(finding) && !valid.warnings.includes(label(finding)));
    const story = `${kind} at ${formatPath(path)} of ${JSON.stringify(pool)}`;
    expect.soft([...errors.slice(1), ...elsewhere].map(label), story).toEqual([]);
  }
  return refused;
}

describe("one mistake gives one error", () => {
  test.each([
    ["a pool with queues", queuedPool],
    ["a NodePool", nodePoolSpec.map(inputsOfSpec)],
    ["a pool that has everything", fc.constant(readYamlFile("tests/cases/everything.yaml"))],
    ["a pool with a reservation", fc.constant(readYamlFile("examples/platform/pool.yaml"))],
  ])("in any field of %s", async (_, pools) => {
    let refused = 0;
    const property = fc.asyncProperty(pools, fc.nat(), async (pool, pick) => {
      refused += await expectNoKnockOns(pool, (all) => all.slice(pick % all.length).slice(0, 1));
    });
    await fc.assert(property, { seed: SEED, numRuns: 150 });
    expect(refused).toBeGreaterThan(20);
  });

  // What clears a rule is what the rule reasons from, so a mistake there is the likeliest to bring it back.
  test("in the field that keeps a rule from firing", async () => {
    let refused = 0;
    for (const { inputs, fixed, near } of Object.values(FILES).flatMap(rowsOf)) {
      for (const pool of near ? [fixed, near] : [fixed]) {
        const clears = ({ path }) => !isDeepStrictEqual(dig(pool, ...path), dig(inputs, ...path));
        refused += await expectNoKnockOns(pool, (all) => all.filter(clears));
      }
    }
    expect(refused).toBeGreaterThan(1000);
  });

  const guaranteed = { queue: { sharing: "guaranteed" }, limits: { [GPU]: 8 }, ...ON_DEMAND };
  testFindings([
    [{ queue: { sharing: "Guaranteed" }, teams: [{ name: "t", share: 50 }] }, "unknown-choice queue.sharing"],
    [{ queue: { shraing: "guaranteed" }, teams: [{ name: "t", share: 50 }] }, "unknown-field queue.shraing"],
    [{ sharing: "guaranteed", teams: [{ name: "t", share: 50 }] }, "unknown-field sharing"],
    [{ ...guaranteed, teams: named(1001, "t") }, "out-of-range teams"],
    [{ teams: [{ nmae: "t" }] }, "unknown-field teams[0].nmae"],
    [
      {
        ...guaranteed,
        teams: [
          { name: "a", quota: { default: { [GPU]: 6 } } },
          { name: "b", quota: { defualt: { [GPU]: 2 } } },
        ],
      },
      "not-in-pool teams[1].quota.defualt",
    ],
    [
      {
        ...guaranteed,
        teams: [
          { name: "a", quota: { defualt: { [GPU]: 6 } }, lendingLimit: { default: { [GPU]: 6 } } },
          { name: "b" },
        ],
      },
      "not-in-pool teams[0].quota.defualt",
    ],
  ]);
});

describe("mistakes that have nothing to do with each other come at once", () => {
  test("every rule fires beside a refused input", async () => {
    for (const { rule, path, inputs } of Object.values(FILES).flatMap(rowsOf)) {
      const { findings } = await planned({ ...inputs, deletionPolicy: "keep" });
      const expected = ["unknown-choice deletionPolicy", `${rule} ${path}`.trim()];
      expect.soft(findings.map(label)).toEqual(expect.arrayContaining(expected));
    }
  });

  test("a badly spelt name leaves its team in the sums", async () => {
    const teams = ["A", "b"].map((name) => ({ name, quota: { default: { cpu: 5 } } }));
    expect((await planned({ queue: { sharing: "guaranteed" }, quota: { cpu: 8 }, teams })).errors).toEqual([
      "name-syntax teams[0].name",
      "guarantees-exceed-quota teams[1].quota.default.cpu",
    ]);
  });

  test("a refused input holds back the rules of its own flavor alone", async () => {
    const flavors = [
      { name: "a", replicas: 1, retired: "yes" },
      { name: "b", replicas: 1 },
    ];
    expect((await planned({ flavors })).errors).toEqual([
      "wrong-type flavors[0].retired",
      "static-needs-quota flavors[1].replicas",
    ]);
  });
});

function hasInput(schema, steps) {
  const { innerType, element, shape } = defOf(schema);
  if (innerType) return hasInput(innerType, steps);
  if (steps.length === 0) return true;
  const inner = "*#".includes(steps[0]) ? element : shape?.[steps[0]];
  return inner !== undefined && hasInput(inner, steps.slice(1));
}

test("the premises name rules and inputs that exist", () => {
  const [rules, inputs] = [Object.keys(PREMISES), Object.values(PREMISES).flat()];
  expect(rules.filter((id) => !(id in severities()))).toEqual([]);
  expect(inputs.filter((input) => !hasInput(poolInputs, input.split(".")))).toEqual([]);
});
