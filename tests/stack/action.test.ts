import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../tools/project";
import { servers } from "../../tools/testbed/programs";
import { readYamlFile } from "../support/pools";
import { exec, mustExec, scratch } from "../support/process";
import { newStack } from "../support/stack";

/** A stand-in for GitHub's API, with more than a page of other people's comments on pull request 7. */
async function serveGitHub() {
  const github = {
    readOnly: false,
    comments: Array.from({ length: 120 }, (_, id) => ({
      id,
      body: "Looks good",
      user: { login: "someone", type: "User" },
    })),
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const answer = (status, body = {}) => response.writeHead(status).end(JSON.stringify(body));
    if (request.headers.authorization !== "Bearer token") return answer(401);
    if (pathname === "/user" || (github.readOnly && request.method !== "GET")) return answer(403);
    const route = `${request.method} ${pathname.replace("/repos/org/infra/issues", "")}`;
    const [size, page] = ["per_page", "page"].map((name) => Number(searchParams.get(name)));
    if (route === "GET /7/comments") return answer(200, github.comments.slice((page - 1) * size, page * size));
    if (route === "POST /7/comments")
      return answer(
        201,
        github.comments.push({
          id: github.comments.length,
          user: { login: "github-actions[bot]", type: "Bot" },
          ...(await json(request)),
        }),
      );
    if (route.startsWith("PATCH /comments/"))
      return answer(200, Object.assign(github.comments[route.split("/").at(-1)], await json(request)));
    return answer(404);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return Object.assign(github, { url: `http://127.0.0.1:${server.address().port}` });
}

test("the action previews, writes the summary, keeps one comment up to date, and fails at the chosen level", async () => {
  const [github, stack] = [await serveGitHub(), await newStack()];
  const file = (name) => join(stack.cwd, name);
  writeFileSync(file("event.json"), JSON.stringify({ pull_request: { number: 7 } }));
  const { inputs, runs } = readYamlFile("action/action.yml");

  /** Runs the step as the runner does, with the inputs that action.yml maps to its environment. */
  async function action(given = {}) {
    const values = { stack: "test", "working-directory": stack.cwd, token: "token", ...given };
    const mapped = Object.entries(runs.steps[1].env).map(([name, text]) => [
      name,
      text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, input) => values[input] ?? inputs[input].default),
    ]);
    for (const name of ["summary", "output"]) writeFileSync(file(name), "");
    const runner = {
      GITHUB_ACTION_PATH: join(ROOT, "action"),
      GITHUB_API_URL: github.url,
      GITHUB_REPOSITORY: "org/infra",
      GITHUB_EVENT_PATH: file("event.json"),
      GITHUB_STEP_SUMMARY: file("summary"),
      GITHUB_OUTPUT: file("output"),
    };
    const result = await exec("bash", ["-e", "-c", runs.steps[1].run], {
      env: { ...stack.env, ...runner, ...Object.fromEntries(mapped) },
    });
    return { ...result, summary: readFileSync(file("summary"), "utf8"), output: readFileSync(file("output"), "utf8") };
  }
  const ours = () => github.comments.filter(({ user }) => user.type === "Bot");

  await stack.up({ nodeLabels: { release: "1" } });
  expect(await action()).toMatchObject({
    code: 0,
    output: "level=safe\n",
    summary: expect.stringContaining("workpool: safe"),
  });
  const copied = Object.assign(github.comments[0], { body: ours()[0].body });

  await stack.declarePool({ nodeLabels: { release: "2" } });
  const failed = await action();
  expect(failed).toMatchObject({ code: 1, output: "level=danger\n", stdout: expect.stringContaining("::error::") });
  expect(ours()).toMatchObject([{ body: expect.stringContaining(failed.summary) }]);
  expect(copied.body).toContain("workpool: safe");
  expect((await action({ allow: "NodePool/pool" })).code).toBe(0);

  github.readOnly = true;
  expect(await action({ "fail-on": "never" })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("pull-requests: write"),
  });
  expect(await action({ stack: "absent", "fail-on": "never" })).toMatchObject({
    code: 1,
    output: "level=caution\n",
    summary: expect.stringContaining("the preview failed"),
  });
  expect((await action({ "fail-on": "high" })).code).toBe(2);
  expect(ours()).toHaveLength(1);
});

test("actionlint passes the workflows, and the copyable one against the action's own inputs", async () => {
  const folder = scratch("actionlint");
  onTestFinished(folder.remove);
  for (const path of [".github", "action"]) cpSync(join(ROOT, path), join(folder.path, path), { recursive: true });
  await mustExec("git", ["init", "-q"], { cwd: folder.path });
  const local = readFileSync(join(ROOT, "examples", "review-workflow.yml"), "utf8").replace(
    /\S+\/action@\S+/,
    "./action",
  );
  const lint = async (workflow) => {
    writeFileSync(join(folder.path, ".github/workflows/review.yml"), workflow);
    return exec(join(await servers(), "actionlint"), [], { cwd: folder.path });
  };
  expect(await lint(local)).toMatchObject({ code: 0, all: "" });
  expect((await lint(local.replace("fail-on:", "fail-at:"))).stdout).toContain('input "fail-at" is not defined');
});
