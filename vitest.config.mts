import { defineConfig } from "vitest/config";

const MINUTE = 60_000;
const slow = { testTimeout: 10 * MINUTE, hookTimeout: 10 * MINUTE };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: "unit", include: ["tests/unit/**/*.test.ts"], testTimeout: MINUTE, isolate: false } },
      {
        test: {
          name: "stack",
          include: ["tests/stack/**/*.test.ts"],
          globalSetup: "tests/support/release.ts",
          ...slow,
        },
      },
      {
        test: {
          name: "cluster",
          include: ["tests/cluster/**/*.test.ts"],
          globalSetup: "tests/support/shared-cluster.ts",
          expect: { poll: { timeout: 4 * MINUTE, interval: 300 } },
          ...slow,
        },
      },
    ],
  },
});
