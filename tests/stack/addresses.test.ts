/** Nothing may lead a user's machine to an address that the project does not own. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { GO_MODULE } from "../../tools/generate/sdk-readme";
import { ROOT } from "../../tools/project";
import { TAG } from "../../tools/repository";
import { allowDownloads, checkoutFiles, released } from "../support/install";
import { mustExec } from "../support/process";
import { changesOf, manifestsOf, newStack } from "../support/stack";

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const unpacked = async (name) => (await mustExec("tar", ["-xzOf", released(name)])).stdout;

/** The addresses in a text that lie under the project's name, and the commands that would get a package by that name. */
function unowned(text) {
  const patterns = [
    /:\/\/[^\s"']*\bworkpool\/\S*/g,
    /\bworkpool\/pulumi-workpool(?!\/sdk\/go)\S*/g,
    /\b(npx|npm (i|install)|pip install|go get|dotnet add package) (-\S+ )*(@|github\.com\/|pulumi[-_.])?workpool\b/gi,
  ];
  return patterns.flatMap((pattern) => text.match(pattern) ?? []);
}

test("after a release, no committed file and no bundle of the checkout holds an address of the project", async () => {
  const files = (await checkoutFiles()).filter((file) => !file.startsWith("tests/"));
  for (const file of [...files, "dist/plugin/provider.js"]) {
    expect(unowned(read(file)), file).toEqual([]);
    expect(read(file).includes(inject("repository")), file).toBe(false);
  }
  expect(JSON.parse(read("schema.json"))).not.toHaveProperty("pluginDownloadURL");
  // The same search does find what 0.1.0 had.
  expect(unowned(read("tests/cases/compatibility/0.1.0/contract.json"))).not.toEqual([]);
  expect(unowned("Run `npx workpool`.")).not.toEqual([]);
});

test("the Go example takes the SDK from the checkout, and not from where its name points", () => {
  expect(read("examples/go/go.mod")).toContain(`\nreplace ${GO_MODULE} => ../../sdk/go\n`);
});

test("the released plugin, SDKs and workflow name the repository of the release, and no other", async () => {
  const address = `${inject("repository")}/releases/download/${TAG}`;
  for (const name of [
    "pulumi-resource-workpool-vVERSION-darwin-arm64.tar.gz",
    "pulumi-workpool-VERSION.tgz",
    "workpool-workpool-VERSION.tgz",
    ...["go", "java", "dotnet"].map((language) => `workpool-sdk-${language}-vVERSION.tar.gz`),
  ]) {
    const text = await unpacked(name);
    expect(text.includes(`"${address}"`), name).toBe(true);
    expect(unowned(text), name).toEqual([]);
  }
  expect(readFileSync(released("review-workflow.yml"), "utf8")).toContain(`uses: example/pools/action@${TAG}\n`);
});

test("a stack that an SDK of 0.1.0 made keeps its objects, and asks the old address until its provider leaves the state", async () => {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());

  // The record is of a YAML program. An SDK adds the address and a version, here one that is not installed.
  const state = JSON.parse(read("tests/cases/compatibility/0.1.0/state.json"));
  const provider = state.deployment.resources.find(({ type }) => type === "pulumi:providers:workpool");
  provider.urn += "_0_1_0_github_/api.github.com/workpool/pulumi-workpool";
  provider.inputs = {
    version: "0.0.1",
    __internal: { pluginDownloadURL: `http://127.0.0.1:${server.address().port}` },
  };
  const stack = await allowDownloads(await newStack()).write(read("tests/cases/compatibility/0.1.0/program.json"));
  await stack.importState(state);
  const losses = async () => changesOf(await stack.preview()).filter((change) => /^\S*(delete|replace)/.test(change));

  expect(await losses()).toEqual([]);
  expect(requests[0]).toContain("pulumi-resource-workpool-v0.0.1");

  requests.length = 0;
  expect((await stack.must("stack", "--show-urns")).stdout).toContain(provider.urn);
  await stack.must("state", "delete", "--yes", provider.urn);
  expect(await losses()).toEqual([]);
  await stack.up();
  const after = (await stack.state()).deployment.resources;
  expect(manifestsOf(after)).toEqual(expect.arrayContaining(manifestsOf(state.deployment.resources)));
  expect(after.filter(({ type }) => type === provider.type)).toHaveLength(1);
  expect(JSON.stringify(after)).not.toContain("pluginDownloadURL");
  expect(requests).toEqual([]);
});
