/** The action as a runner gets it: the files of one ref, with no git and no node_modules. */
import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../tools/project";
import { TAG } from "../../tools/repository";
import { runAction, temporary, withPrograms } from "../support/action";
import { freshRepository, shellEnv } from "../support/install";
import { readYamlFile } from "../support/pools";
import { exec, mustExec } from "../support/process";

const pulumi = `console.log('{"steps": [], "changeSummary": {}}')`;
const git = async (cwd, ...args) => (await mustExec("git", args, { cwd })).stdout.trim();

async function download(repository, ref) {
  const folder = temporary();
  await mustExec("bash", ["-o", "pipefail", "-c", `git archive ${ref} | tar -xC ${folder}`], { cwd: repository });
  return folder;
}

test("the release's tag holds an action that runs without npm and the schema for the Registry, and no branch holds either", async () => {
  const [cwd, origin, output] = [await freshRepository(), temporary(), join(temporary(), "output")];
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  appendFileSync(join(cwd, ".git/info/exclude"), "node_modules\n");
  await git(origin, "init", "--bare");
  await git(cwd, "remote", "add", "origin", origin);
  const head = await git(cwd, "rev-parse", "HEAD");
  const { run } = readYamlFile(".github/workflows/release.yml").jobs.release.steps.find(({ id }) => id === "tag");
  const env = { ...shellEnv(process.env), GITHUB_OUTPUT: output, GITHUB_REPOSITORY: "example/pools" };
  const tag = () => exec("bash", ["-ec", run], { cwd, env });

  expect(await tag()).toMatchObject({ code: 0 });
  expect(readFileSync(output, "utf8")).toBe(`tag=${TAG}\n`);
  expect(await git(origin, "rev-parse", `${TAG}^`, `sdk/go/${TAG}`)).toBe(`${head}\n${head}`);
  expect(await git(origin, "diff", "--name-status", head, TAG)).toMatch(/^(A\tdist\/\S+\n)+M\tschema.json$/);
  expect(JSON.parse(await git(origin, "show", `${TAG}:schema.json`))).toMatchObject({
    pluginDownloadURL: "github://api.github.com/example/pools",
    logoUrl: `https://github.com/example/pools/raw/${TAG}/docs/logo.png`,
  });
  expect(await git(origin, "cat-file", "-t", `${TAG}:docs/logo.png`)).toBe("blob");
  expect([await git(origin, "branch"), await git(cwd, "rev-parse", "HEAD")]).toEqual(["", head]);
  expect((await exec("git", ["grep", "-l", "example/pools", TAG, "--", "dist"], { cwd: origin })).code).toBe(1);

  const checkout = await download(origin, TAG);
  const job = { env: withPrograms({ pulumi, npm: "process.exit(9)" }), checkout };
  expect(await runAction({ stack: "test" }, job)).toMatchObject({ code: 0, all: "", output: "level=safe\n" });

  // A job may be run again, but a version's tag never moves.
  const released = await git(origin, "rev-parse", TAG);
  expect(await tag()).toMatchObject({ code: 0 });
  appendFileSync(join(cwd, "README.md"), "More.\n");
  expect(await tag()).toMatchObject({ code: 1, stderr: expect.stringContaining("The checkout has changes") });
  await git(cwd, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-am", "More");
  expect(await tag()).toMatchObject({ code: 1, stderr: expect.stringContaining("already exists") });
  expect(await git(origin, "rev-parse", TAG)).toBe(released);
});

test("the action of a branch builds itself, and says how to skip that", async () => {
  const checkout = await download(await freshRepository(), "HEAD");
  expect(existsSync(join(checkout, "dist"))).toBe(false);
  const env = { ...shellEnv(process.env), ...withPrograms({ pulumi }) };
  expect(await runAction({ stack: "test" }, { env, checkout })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Use a release's tag"),
    output: "level=safe\n",
  });
});
