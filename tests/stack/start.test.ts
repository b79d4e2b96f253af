import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { onPath } from "../../tools/testbed/cache";
import { isolatedPulumi, pinnedPulumi } from "../../tools/testbed/pulumi";
import { written } from "../support/guard";
import { freshRepository, shellEnv } from "../support/install";
import { readYamlFile, rendered } from "../support/pools";
import { exec, mustExec, scratch } from "../support/process";

/** Stands in for GitHub's release downloads, with the test bed's own programs packed as Pulumi packs them. */
async function serveReleases(folder) {
  const { cli, kubernetes } = await pinnedPulumi();
  const archives = {};
  for (const [name, ...contents] of [
    ["pulumi", dirname(cli), basename(cli)],
    ["pulumi-kubernetes", kubernetes, "."],
  ]) {
    await mustExec("tar", ["--use-compress-program=gzip -1", "-cf", join(folder, name), "-C", ...contents]);
    archives[name] = readFileSync(join(folder, name));
  }
  const releases = { corrupt: false };
  const used = new WeakSet();
  const server = createServer(({ url, socket }, response) => {
    // A real server closes a connection that is idle while an archive is unpacked.
    if (used.has(socket)) return socket.destroy();
    used.add(socket);

    const archive = archives[url.split("/")[2]];
    response.end(
      url.endsWith(".txt")
        ? createHash("sha256")
            .update(releases.corrupt ? "" : archive)
            .digest("hex")
        : archive,
    );
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return Object.assign(releases, { url: `http://127.0.0.1:${server.address().port}` });
}

test("npm ci && npm start works in a fresh clone with an empty cache and no Go, a second run changes nothing, and npm run destroy ends it", async () => {
  const [cwd, home] = [await freshRepository(), scratch("start")];
  onTestFinished(home.remove);
  await mustExec("npm", ["ci"], { cwd, env: shellEnv(process.env) });
  const releases = await serveReleases(home.path);
  const bin = join(home.path, "bin");
  mkdirSync(bin);
  for (const program of ["node", "npm", "sh", "tar", "gzip"]) symlinkSync(onPath(program), join(bin, program));
  const npm = (args, env) =>
    exec("npm", args, { cwd, env: { HOME: home.path, PATH: bin, WORKPOOL_RELEASES_URL: releases.url, ...env } });
  const start = (env) => npm(["start"], env);

  expect(await start({ WORKPOOL_RELEASES_URL: "http://127.0.0.1:1" })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/go is not on PATH.*Install Go/),
  });
  releases.corrupt = true;
  expect(await start()).toMatchObject({ code: 1, stderr: expect.stringContaining("does not match") });
  releases.corrupt = false;

  const count = (await rendered(readYamlFile("examples/pool.yaml"))).length;
  // The stack, the provider, the pool, and the protections of the pool and of its two NodePools.
  const resources = count + 6;
  expect(await start()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(new RegExp(`${resources} created[^]*${count} manifests are in .workpool`)),
  });
  expect(await start()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(new RegExp(`Resources:\\s+${resources} unchanged\\s+Duration`)),
  });
  expect(existsSync(join(home.path, ".pulumi"))).toBe(false);

  // With Pulumi and its plugin installed, nothing is downloaded or built.
  const { cli, kubernetes } = await pinnedPulumi();
  mkdirSync(join(home.path, ".pulumi", "plugins"), { recursive: true });
  symlinkSync(kubernetes, join(home.path, ".pulumi", "plugins", "resource-kubernetes-v4.25.0"));
  expect(
    (
      await start({
        PATH: `${bin}:${cli}`,
        WORKPOOL_CACHE: join(home.path, "unused"),
        WORKPOOL_RELEASES_URL: "http://127.0.0.1:1",
      })
    ).code,
  ).toBe(0);
  expect(readdirSync(home.path)).not.toContain("unused");

  const env = isolatedPulumi({ cli, kubernetes }, join(cwd, ".workpool"));
  const plainDestroy = await exec("pulumi", ["destroy", "--yes", "--non-interactive"], { cwd, env });
  expect(plainDestroy).toMatchObject({ code: 1, all: expect.stringContaining("training/deletionPolicy") });
  expect(Object.keys(written({ cwd: join(cwd, ".workpool") }))).toHaveLength(count);

  expect(await npm(["run", "destroy"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`${resources} deleted`),
  });
  expect(JSON.parse((await mustExec("pulumi", ["stack", "ls", "--json"], { cwd, env })).stdout)).toEqual([]);
  expect(existsSync(join(cwd, ".workpool", "manifests"))).toBe(false);
  expect(await npm(["run", "destroy"])).toMatchObject({ code: 0, stdout: expect.stringContaining("no pool") });
});
