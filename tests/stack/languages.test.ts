/**
 * In each language, two programs must make the same objects as they do in YAML. The example runs as it stands in a clone.
 * The thorough program of tests/languages runs on the SDK and the plugin of a release.
 */
import { cpSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE, ROOT } from "../../tools/project";
import { GO_ENV, GO_FLAGS } from "../../tools/testbed/go";
import { csc, goProgram, python } from "../../tools/testbed/programs";
import { linkPlugin, pinnedPulumi } from "../../tools/testbed/pulumi";
import { tokenIn } from "../support/guard";
import { allowDownloads, checkoutFiles, released, runTypeScript, shellEnv, withoutPlugin } from "../support/install";
import { byIdentity, readYamlFile, rendered } from "../support/pools";
import { exec, mustExec } from "../support/process";
import { UNKNOWN, manifestsOf, newStack } from "../support/stack";
import { IN_VAULT } from "../support/vault";

const HOOK = "https://example.com/hook/hunter2";
const driver = (name) => join(ROOT, "tests", "languages", name);
const PINNED = ["@pulumi/pulumi", "@pulumi/kubernetes", "@types/node"].map(
  (name) => `${name}@${PACKAGE.devDependencies[name]}`,
);

async function withHost(stack) {
  await stack.must("preview", "--save-plan=plan.json");
  await stack.up();
  return () => stack.run("up", "--yes");
}

async function addJavaHost({ env }) {
  env.PATH += `:${await goProgram("pulumi-language-java")}`;
  // Each run of Maven ends before the optimizing compiler has paid for itself.
  env.MAVEN_OPTS = `-XX:TieredStopAtLevel=1 ${env.MAVEN_OPTS ?? ""}`;
}

async function runGo({ cwd, env }) {
  cpSync(driver("inline.go"), join(cwd, "inline.go"));
  await mustExec("go", ["mod", "tidy"], { cwd, env: GO_ENV });
  await mustExec("go", ["build", ...GO_FLAGS, "-o", "pool", "."], { cwd, env: GO_ENV });
  await mustExec("./pool", [], { cwd, env });
  return () => exec("./pool", [], { cwd, env });
}

/** Puts a release's archive where the example looks for the SDK. */
async function unpackSdk(language, cwd) {
  const sdk = join(cwd, "../../sdk", language);
  mkdirSync(sdk, { recursive: true });
  await mustExec("tar", ["-xzf", released(`workpool-sdk-${language}-vVERSION.tar.gz`), "-C", sdk]);
}

/** How each language's thorough program is run: a preview that saves plan.json, then an update. Each gives a way to run it again. */
const RUNNERS = {
  yaml: withHost,
  async typescript(stack) {
    await runTypeScript(stack, (cwd) => {
      const sdk = released("workpool-workpool-VERSION.tgz");
      return mustExec("npm", ["install", sdk, ...PINNED], { cwd, env: shellEnv(process.env) });
    });
    return () => exec(process.execPath, [driver("inline.cjs"), "index.js"], { cwd: stack.cwd, env: stack.env });
  },
  async python({ cwd, env }) {
    await mustExec(
      python(),
      [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--target",
        "sdk",
        "--no-deps",
        released("pulumi_workpool-VERSION-py3-none-any.whl"),
      ],
      { cwd },
    );
    const options = { cwd, env: { ...env, PYTHONPATH: join(cwd, "sdk") } };
    const mypy = (...args) => exec(python(), ["-m", "mypy", ...args], options);
    expect(await mypy("__main__.py")).toMatchObject({ code: 0 });
    expect(
      (await mypy("-c", readFileSync(join(cwd, "__main__.py"), "utf8").replace('"share": 50', '"share": "50"'))).stdout,
    ).toContain("error:");
    // Pulumi's generator writes enum defaults as text, and lets `items` hide the method of dict.
    expect(
      await mypy(
        "-p",
        "pulumi_workpool",
        ...["assignment", "override", "return-value"].map((code) => `--disable-error-code=${code}`),
      ),
    ).toMatchObject({ code: 0 });
    await mustExec(python(), [driver("inline.py")], options);
    return () => exec(python(), [driver("inline.py")], options);
  },
  async go({ cwd, env }) {
    await unpackSdk("go", cwd);
    return runGo({ cwd, env });
  },
  async java(stack) {
    await unpackSdk("java", stack.cwd);
    await addJavaHost(stack);
    return withHost(stack);
  },
};

/** How each example gets what its own project files ask for, and is run. */
const EXAMPLE_RUNNERS = {
  yaml: (stack) => stack.up(),
  typescript: (stack) =>
    runTypeScript(stack, (cwd) => mustExec("npm", ["install", ...PINNED], { cwd, env: shellEnv(process.env) })),
  async python({ cwd, env }) {
    // The test bed's Python has the two packages of Pulumi already.
    await mustExec(python(), ["-m", "pip", "install", "--quiet", "--prefix", "site", "-r", "requirements.txt"], {
      cwd,
    });
    const [version] = readdirSync(join(cwd, "site", "lib"));
    const options = { cwd, env: { ...env, PYTHONPATH: join(cwd, "site", "lib", version, "site-packages") } };
    await mustExec(python(), [driver("inline.py")], options);
  },
  async go(stack) {
    // This fails if go.mod or go.sum lacks something.
    await mustExec("go", ["list", "-mod=readonly", "-deps", "."], { cwd: stack.cwd, env: GO_ENV });
    await runGo(stack);
  },
  async java(stack) {
    await addJavaHost(stack);
    await stack.up();
  },
};

/** A stack in a copy of an example's folder, with no workpool plugin installed. */
async function exampleStack(language) {
  const stack = withoutPlugin(await newStack(undefined, join("examples", language)));
  cpSync(join(ROOT, "examples", language), stack.cwd, { recursive: true });
  // Each language's Kubernetes SDK asks for the plugin by its own version.
  for (const version of ["4.0.0", "4.32.0", PACKAGE.devDependencies["@pulumi/kubernetes"]])
    linkPlugin(stack.env, "kubernetes", version, (await pinnedPulumi()).kubernetes);
  stack.env.PULUMI_EXPERIMENTAL = "true";
  return stack;
}

const isChild = ({ urn }) => urn.includes("WorkPool$kubernetes:");

test.each(Object.keys(EXAMPLE_RUNNERS))("the %s example runs as it stands in a built clone", async (language) => {
  const stack = await exampleStack(language);
  const clone = join(stack.cwd, "..", "..");
  const sdkFiles = (await checkoutFiles()).filter((file) => file.startsWith("sdk/"));
  for (const path of [...sdkFiles, "dist"]) cpSync(join(ROOT, path), join(clone, path), { recursive: true });
  await stack.must("stack", "init", "test", IN_VAULT);
  await EXAMPLE_RUNNERS[language](stack);

  const children = (await stack.state()).deployment.resources.filter(isChild);
  const { properties } = readYamlFile("examples/yaml/Pulumi.yaml").resources.training;
  expect(byIdentity(manifestsOf(children))).toEqual(byIdentity(await rendered({ name: "training", ...properties })));
  expect(readdirSync(join(stack.cwd, "manifests", "1-manifest"))).toHaveLength(children.length);
});

/** What the thorough program's inputs come to, with its two Outputs as the given values. */
async function expected(namespace, hook) {
  const text = JSON.stringify(readYamlFile("tests/languages/yaml/Pulumi.yaml").resources.training.properties);
  const objects = await rendered({
    name: "training",
    ...JSON.parse(text.replace("${vision.id}", "the-namespace").replace("${alertHook}", "the-hook")),
  });
  return byIdentity(
    JSON.parse(JSON.stringify(objects).replaceAll("the-namespace", namespace).replaceAll("the-hook", hook)),
  );
}

const masked = (manifests) =>
  byIdentity(
    JSON.parse(
      JSON.stringify(manifests, (_, value) => (value?.["4dabf18193072939515e22adb298388d"] ? "[secret]" : value)),
    ),
  );

test.each(Object.keys(RUNNERS))(
  "the thorough %s program makes the same objects, with one unknown and one secret leaf, and is guarded",
  async (language) => {
    const stack = await exampleStack(language);
    cpSync(driver(language), stack.cwd, { recursive: true });
    const archive = released("pulumi-resource-workpool-vVERSION-linux-amd64.tar.gz");
    // A released SDK gets the plugin itself.
    if (language === "yaml")
      await stack.must("plugin", "install", "resource", "workpool", PACKAGE.version, "--file", archive);
    else allowDownloads(stack);
    await stack.must("stack", "init", "test");
    await stack.must("config", "set", "--secret", "alertHook", HOOK);
    const runAgain = await RUNNERS[language](stack);

    const goals = Object.entries(JSON.parse(readFileSync(join(stack.cwd, "plan.json"), "utf8")).resourcePlans).filter(
      ([urn]) => urn.includes("WorkPool$kubernetes:"),
    );
    expect(masked(goals.map(([, { goal }]) => goal.inputDiff.adds))).toEqual(await expected(UNKNOWN, "[secret]"));

    const state = await stack.state();
    const children = state.deployment.resources.filter(isChild);
    expect(masked(manifestsOf(children))).toEqual(await expected("vision", "[secret]"));
    expect(children.filter(({ provider }) => !provider.includes("::cluster::"))).toEqual([]);
    expect(JSON.stringify(state)).not.toContain("hunter2");
    const folder = join(stack.cwd, "manifests", "1-manifest");
    expect(
      readFileSync(
        join(
          folder,
          readdirSync(folder).find((file) => file.includes("nodepool")),
        ),
        "utf8",
      ),
    ).toContain(HOOK);
    expect(await stack.outputs()).toEqual({
      admitted: 0,
      gpus: "24",
      ...(language === "python" && { candidates: expect.objectContaining({ items: [] }) }),
    });

    // As if the program had had a node label before.
    const nodePool = children.find(({ urn }) => urn.endsWith(":NodePool::training/training-cpu"));
    nodePool.inputs.spec.template.metadata = { labels: { "example.com/image": "1" } };
    await stack.importState(state);
    const refused = await runAgain();
    tokenIn(refused);
    expect(refused.all).not.toContain("hunter2");
  },
);

/** Pulumi's .NET package comes from NuGet alone, which the test bed does not use, so types cannot be checked. */
test.each(["examples/csharp", "tests/languages/csharp"])(
  "the .NET SDK and %s parse, and the program uses only names that the SDK has",
  async (folder) => {
    const sources = readdirSync(join(ROOT, "sdk", "dotnet"), { recursive: true })
      .filter((file) => file.endsWith(".cs"))
      .map((file) => join(ROOT, "sdk", "dotnet", file));
    const example = join(ROOT, folder, "Program.cs");
    const [dotnet, compiler] = await csc();
    // The compiler misses types (CS0246) only once every file has parsed.
    const parses = async (...files) =>
      (
        await exec(dotnet, [compiler, "-nologo", "-out:/dev/null", ...files], {
          env: { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" },
        })
      ).stdout.includes("error CS0246");
    expect(await parses(example, ...sources)).toBe(true);
    expect(await parses(example, ...sources, driver("inline.py"))).toBe(false);

    const sdk = sources.map((file) => readFileSync(file, "utf8")).join();
    const pool = readFileSync(example, "utf8").split("var pool = ")[1].split("}, new() { Provider")[0];
    const names = [...pool.matchAll(/new (\w+Args)|\b([A-Z]\w+) =/g)].map(([, type, property]) => type ?? property);
    expect(names).toEqual(expect.arrayContaining(["RequirementArgs", "Limits", "Teams"]));
    expect(names.filter((name) => !new RegExp(`public .*\\b${name}\\b`).test(sdk))).toEqual([]);
  },
);
