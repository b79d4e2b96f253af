/**
 * Makes and pushes the tags of a release. A runner takes an action's files from the tag that a workflow names, and the
 * Pulumi Registry reads schema.json there. So the version's tag marks a commit that adds to HEAD the action's built
 * script, and the schema with the repository's addresses. That commit is on no branch.
 */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { buildDist } from "./build/dist";
import { writeSchema } from "./generate/package";
import { ROOT, capture, script, withScratch } from "./project";
import { TAG, repositoryOf } from "./repository";

const BUILT = [
  "schema.json",
  "dist/action.js",
  "dist/package.json",
  "dist/plugin/THIRD-PARTY-NOTICES.txt",
  "dist/plugin/LICENSE",
];

function git(args: string[], env: NodeJS.ProcessEnv = {}): string {
  return capture("git", args, { cwd: ROOT, env: { ...process.env, ...env } });
}

/** It has the author and the date of HEAD, so a job that is run again makes the same commit, and can push it again. */
async function commitWithBuiltFiles(tree: string): Promise<string> {
  writeSchema(join(tree, "schema.json"), repositoryOf(process.env));
  await buildDist(tree);
  const [name, email, date] = git(["show", "--no-patch", "--format=%an%n%ae%n%cI", "HEAD"]).split("\n");
  const env: NodeJS.ProcessEnv = { GIT_INDEX_FILE: join(tree, "index") };
  for (const role of ["GIT_AUTHOR", "GIT_COMMITTER"])
    Object.assign(env, { [`${role}_NAME`]: name, [`${role}_EMAIL`]: email, [`${role}_DATE`]: date });
  git(["read-tree", "HEAD"], env);
  git(["--work-tree", tree, "add", "--force", ...BUILT], env);
  return git(
    ["commit-tree", "-p", "HEAD", "-m", `Add the built action and the schema to ${TAG}`, git(["write-tree"], env)],
    env,
  );
}

script(async () => {
  if (git(["status", "--porcelain"]))
    throw new Error("The checkout has changes, which would be built into the action. Commit or remove them.");
  const commit = await withScratch(commitWithBuiltFiles);
  // The second is for programs that `replace` the Go module with this repository. It holds no download address.
  git(["push", "--atomic", "origin", `${commit}:refs/tags/${TAG}`, `HEAD:refs/tags/sdk/go/${TAG}`]);
  if (process.env.GITHUB_OUTPUT) appendFileSync(process.env.GITHUB_OUTPUT, `tag=${TAG}\n`);
  console.log(`${TAG} is ${commit}.`);
});
