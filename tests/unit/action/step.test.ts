import { join } from "node:path";
import { expect, test } from "vitest";
import { runAction, withPrograms } from "../../support/action";
import { GITHUB_NOW, serveGitHub } from "../../support/github";
import { folderOf } from "../../support/sources";

const HOUR_LIMIT = {
  status: 403,
  headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": GITHUB_NOW + 1800 },
  times: Infinity,
};
const FORK = { repo: { id: 2 } };
const TYPE = "kubernetes:karpenter.sh/v1:NodePool";
const urn = `urn:pulumi:test::infra::${TYPE}::gpu`;
const inputs = { apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata: { name: "gpu" }, spec: {} };
const PULUMI = {
  safe: `console.log('{"steps": [], "changeSummary": {}}')`,
  danger: `console.log('${JSON.stringify({ steps: [{ op: "delete", urn, oldState: { urn, type: TYPE, inputs } }], changeSummary: { delete: 1 } })}')`,
  failing: "console.error('PULUMI_ACCESS_TOKEN must be set'); process.exit(1)",
};

/** The level alone never fails these runs. */
const run = (github, preview, head) =>
  runAction({ stack: "test", "fail-on": "never" }, github.job(withPrograms({ pulumi: PULUMI[preview] }), head));

test("the comment and the summary name the pull request's head, and not the trial merge", async () => {
  const github = await serveGitHub();
  const { summary } = await run(github, "safe");
  expect(summary).toContain(`Commit: ${github.head}\n`);
  expect(github.ours()).toEqual([expect.stringContaining(summary.trimEnd())]);
});

test("outside a pull request, the summary names the job's commit, and GitHub is not asked", async () => {
  const github = await serveGitHub();
  const { env } = github.job(withPrograms({ pulumi: PULUMI.safe }));
  expect((await runAction({ stack: "test" }, { env })).summary).toContain(`Commit: ${env.GITHUB_SHA}\n`);
  expect(github.requests).toEqual([]);
});

test("the step really waits for as long as retry-after says", async () => {
  const github = await serveGitHub();
  github.fail("POST", { status: 403, headers: { "retry-after": "3" } });
  const running = run(github, "danger");
  await expect.poll(() => github.requests.at(-1), { timeout: 30_000, interval: 20 }).toMatch(/^POST/);
  const refusedAt = Date.now();
  expect(await running).toMatchObject({ code: 0, stdout: expect.stringContaining("Trying again in 3 s") });
  expect(Date.now() - refusedAt).toBeGreaterThan(2000);
  expect(github.ours()).toHaveLength(1);
});

test.each([
  ["PATCH", "The comment on the pull request is out of date: the level is now danger."],
  ["GET", "If the pull request has a comment from an earlier run"],
])("a rate limit on %s that leaves a safe comment over a danger fails the step, by name", async (route, words) => {
  const github = await serveGitHub();
  await run(github, "safe");
  github.fail(route, HOUR_LIMIT);
  const { code, stdout, output } = await run(github, "danger");
  expect([code, output]).toEqual([1, "level=danger\n"]);
  expect(stdout).toMatch(/^::error::.*rate limit.*ends in 1801 s/);
  expect(stdout).toContain(words);
  expect(stdout).not.toContain("permission");
});

test("a stale comment over a safe change is only a warning", async () => {
  const github = await serveGitHub();
  await run(github, "danger");
  github.readOnly = true;
  expect(await run(github, "safe")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^::warning::.*out of date.*not accessible.*pull-requests: write/),
  });
});

test("a fork's pull request is told why it has no comment, and why its preview failed", async () => {
  const github = Object.assign(await serveGitHub(), { readOnly: true });
  const previewed = await run(github, "danger", FORK);
  expect(previewed).toMatchObject({ code: 0, stdout: expect.stringMatching(/^::warning::.*fork.*comments\.\n$/) });
  expect(await run(github, "failing", FORK)).toMatchObject({ code: 1, stdout: expect.stringContaining("no secrets") });
  expect((await run(github, "failing")).stdout).not.toContain("fork");
});

test("a crash replaces a safe comment too", async () => {
  const github = await serveGitHub();
  await run(github, "safe");
  const fault = `require("child_process").spawnSync = () => { throw new TypeError("A fault."); };`;
  const NODE_OPTIONS = `--require ${join(folderOf({ "fault.cjs": fault }), "fault.cjs")}`;
  const { code, stdout } = await runAction({ stack: "test" }, github.job({ ...withPrograms({}), NODE_OPTIONS }));
  expect([code, stdout]).toEqual([1, expect.stringContaining("workpool crashed")]);
  expect(github.ours()).toEqual([expect.stringContaining("workpool: caution")]);
});
