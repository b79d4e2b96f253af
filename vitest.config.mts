import { basename } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const MINUTE = 60_000;

/** On a new machine, the test of the Go example takes seven minutes beside the other tests. */
const slow = { testTimeout: 20 * MINUTE, hookTimeout: 20 * MINUTE };

/** The files that take longest. One that started late would end alone, with the processors idle. */
const LONGEST = [
  "review-soak",
  "karpenter",
  "faults",
  "lifecycle",
  "review-live",
  "kueue",
  "renewal",
  "review-release",
  "placement",
  "verdicts",
  "review-drift",
  "matching",
  "guarantees",
];

/** Starts those files first, in that order. Vitest's own order knows how long a file takes only after a first run. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rankOf = ({ project, moduleId }: TestSpecification): number => {
      const rank = project.name === "cluster" ? LONGEST.indexOf(basename(moduleId, ".test.ts")) : -1;
      return rank === -1 ? LONGEST.length : rank;
    };
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        test: {
          name: "unit",
          include: ["tests/unit/**/*.test.ts"],
          // Beside the cluster tests, a unit test can take three times as long as alone.
          testTimeout: 3 * MINUTE,
          isolate: false,
          // Each command that a test starts would read these certificates first.
          env: { NODE_EXTRA_CA_CERTS: "" },
        },
      },
      {
        test: {
          name: "stack",
          include: ["tests/stack/**/*.test.ts"],
          globalSetup: "tests/support/release.ts",
          ...slow,
        },
      },
      { test: { name: "soak", include: ["tests/soak/*.test.ts"], ...slow } },
      {
        test: {
          name: "older-oracle",
          include: ["tests/stack/scheduler.test.ts", "tests/stack/kueue-oracle.test.ts"],
          env: { WORKPOOL_ORACLE_RELEASE: "0.17.0" },
          ...slow,
        },
      },
      {
        test: {
          name: "cluster",
          include: ["tests/cluster/**/*.test.ts"],
          globalSetup: "tests/support/shared-cluster.ts",
          // These tests often wait for a controller. Vitest gives another number of workers only to another group.
          maxWorkers: 4,
          sequence: { groupOrder: 1 },
          expect: { poll: { timeout: 4 * MINUTE, interval: 300 } },
          ...slow,
        },
      },
    ],
  },
});
