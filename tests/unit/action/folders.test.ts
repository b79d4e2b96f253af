import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../tools/project";
import { runAction, temporary, withPrograms } from "../../support/action";
import { serveGitHub } from "../../support/github";
import { readYamlFile, workpool } from "../../support/pools";
import { mustExec } from "../../support/process";

const nodePool = (name, release) =>
  JSON.stringify({
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name },
    spec: {
      template: {
        metadata: { labels: { release } },
        spec: { requirements: [], nodeClassRef: { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "default" } },
      },
    },
  });

function folderWith(files, folder = temporary()) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

const THREE = { "a/p.yaml": nodePool("gpu", "1"), "b/p.yaml": nodePool("gpu", "1"), "c/p.yaml": nodePool("gpu", "2") };
const run = (github, inputs, cwd, head) => runAction(inputs, { ...github.job(withPrograms({}), head), cwd });

test("the example workflow gives a fork's pull request its review, with no Pulumi and without the base branch's own changes", async () => {
  const github = Object.assign(await serveGitHub(), { readOnly: true });
  const cwd = temporary();
  const git = (...args) =>
    mustExec("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false", ...args], {
      cwd,
    });
  async function commit(files) {
    folderWith(files, cwd);
    await git("add", "-A");
    await git("commit", "-m", "Change");
  }
  await git("init", "-b", "main");
  await commit({ "manifests/gpu.yaml": nodePool("gpu", "1"), "manifests/cpu.yaml": nodePool("cpu", "1") });
  await git("checkout", "-b", "change");
  await commit({ "manifests/gpu.yaml": nodePool("gpu", "2") });
  await git("checkout", "main");
  await commit({ "manifests/cpu.yaml": nodePool("cpu", "2") });
  await git("merge", "--no-edit", "change");

  const { steps } = readYamlFile("examples/review-folders-workflow.yml").jobs.review;
  for (const step of steps.filter((step) => step.run)) await mustExec("bash", ["-ec", step.run], { cwd });
  const { code, output, summary } = await run(github, steps.at(-1).with, cwd, { repo: { id: 2 } });
  expect([code, output, github.ours()]).toEqual([1, "level=danger\n", []]);
  expect(summary).toContain("NodePool/gpu");
  expect(summary).not.toContain("NodePool/cpu");
});

test("each pair of folders or files has its own comment, and paths start from working-directory", async () => {
  const [github, folder] = [await serveGitHub(), folderWith(THREE)];
  const compare = (old, next, rest) => run(github, { old, new: next, "working-directory": folder, ...rest });
  expect(await compare("a", "b")).toMatchObject({ code: 0, output: "level=safe\n" });
  expect(await compare("a/p.yaml", join(folder, "c/p.yaml"))).toMatchObject({ code: 1, output: "level=danger\n" });
  expect(await compare("a", "c", { allow: "NodePool/gpu" })).toMatchObject({ code: 0, output: "level=danger\n" });
  expect(github.ours()).toHaveLength(3);
  expect(github.ours()[0]).toContain(`From <code>a</code> to <code>b</code> · Commit: ${github.head}`);
});

test("two pool files get the review that the command gives, from a script of about its size", async () => {
  const old = join(ROOT, "tests/cases/everything.yaml");
  const folder = folderWith({
    "new.yaml": JSON.stringify({ ...readYamlFile("tests/cases/everything.yaml"), nodeLabels: { release: "2" } }),
  });
  const { stdout } = await workpool(["review", old, join(folder, "new.yaml")]);
  expect(stdout).toContain("workpool: danger");
  expect((await run(await serveGitHub(), { old, new: "new.yaml" }, folder)).summary).toContain(stdout);
  // Every release commits it, and all of Pulumi's SDK would make it ten times as large.
  const [action, command] = ["action.js", "commands.js"].map((file) => statSync(join(ROOT, "dist", file)).size);
  expect(action).toBeLessThan(2 * command);
});

test("a folder that cannot be read fails the step, and replaces a safe comment", async () => {
  const github = await serveGitHub();
  const inputs = { old: "a", new: "b", "fail-on": "never" };
  await run(github, inputs, folderWith(THREE));
  const { code, output, stdout } = await run(github, inputs, folderWith({ "a/p.yaml": THREE["a/p.yaml"] }));
  expect([code, output]).toEqual([1, "level=caution\n"]);
  expect(stdout).toMatch(/^::error::\S+\/b: it cannot be read/);
  expect(github.ours()).toEqual([expect.stringContaining("workpool: caution")]);
});

test.each([
  [{}, "Name the stack"],
  [{ stack: "test", new: "b" }, "Give either"],
  [{ old: "a" }, "The input new is empty"],
  [{ new: "b" }, "The input old is empty"],
  [{ old: "a", new: "./a/" }, "the same path"],
])("the inputs %j are refused", async (inputs, words) => {
  const refused = await run(await serveGitHub(), inputs, folderWith(THREE));
  expect(refused).toMatchObject({ code: 2, output: "", stdout: expect.stringContaining(words) });
});

test("docs/action.md names every input and output", () => {
  const { inputs, outputs } = readYamlFile("action/action.yml");
  const page = readFileSync(join(ROOT, "docs/action.md"), "utf8");
  expect(Object.keys({ ...inputs, ...outputs }).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test("exclude leaves files out of both folders", async () => {
  const github = await serveGitHub();
  const cwd = folderWith({
    ...THREE,
    "a/tests/p.yaml": nodePool("test", "1"),
    "b/tests/p.yaml": nodePool("test", "2"),
  });
  expect((await run(github, { old: "a", new: "b" }, cwd)).output).toBe("level=danger\n");
  expect((await run(github, { old: "a", new: "b", exclude: "docs\ntests\n" }, cwd)).output).toBe("level=safe\n");
});
