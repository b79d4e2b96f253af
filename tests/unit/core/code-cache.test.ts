import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../../tools/project";
import { exec, mustExec, scratch } from "../../support/process";

/** The built executable, beside a bundle that prints one letter. All such bundles have one length, so V8 takes them for the same. */
function install() {
  const { path: folder, remove } = scratch("install");
  onTestFinished(remove);
  const executable = join(folder, "workpool.js");
  fs.copyFileSync(join(ROOT, "dist", "workpool.js"), executable);

  const build = (letter) => {
    const body = `console.log("${letter}"); if (process.argv[2] === "chek") process.exitCode = 2;`;
    fs.writeFileSync(join(folder, "commands.js"), `(function (require) { ${body} })`);
  };
  build("a");

  /** Gives all that it prints. `before` is a script that runs first. */
  const run = async ({ args = ["check"], flags = [], before = "" } = {}) => {
    const prelude = `data:text/javascript,import fs from "node:fs"; ${before}`;
    const { all } = await exec(process.execPath, [...flags, "--import", prelude, executable, ...args]);
    return all.trim();
  };
  const caches = () => fs.readdirSync(folder).filter((name) => name.includes(".cache"));
  return { folder, build, run, caches, cache: join(folder, "commands.js.check.cache") };
}

function partsOf(cache) {
  const contents = fs.readFileSync(cache);
  const end = contents.indexOf("\n") + 1;
  return { stamp: contents.subarray(0, end), bytecode: contents.subarray(end) };
}

/** An install that prints "a" if it runs from its cache, and "b" if it runs from its source. */
async function telltale() {
  const installed = install();
  await installed.run();
  const { bytecode } = partsOf(installed.cache);
  installed.build("b");
  await installed.run();
  fs.writeFileSync(installed.cache, Buffer.concat([partsOf(installed.cache).stamp, bytecode]));
  return installed;
}

test("a later run starts from the cache, and leaves it as it is", async () => {
  const { run, cache } = await telltale();
  const { ino } = fs.statSync(cache);
  expect(await run()).toBe("a");
  expect(fs.statSync(cache).ino).toBe(ino);
});

test("another build of the same length and the same date does not get the cache", async () => {
  const { folder, build, run } = install();
  // Every file of an npm tarball has one date.
  const backdate = () => fs.utimesSync(join(folder, "commands.js"), 0, 0);
  backdate();
  expect(await run()).toBe("a");
  build("b");
  backdate();
  expect(await run()).toBe("b");
});

const OF_ANOTHER_USER = `
  const { lstatSync } = fs;
  fs.lstatSync = (file) => Object.assign(lstatSync(file), { uid: 54321 });`;

test.each([
  ["under other flags", { flags: ["--no-opt"] }],
  ["by another version of Node.js", { before: 'Object.defineProperty(process, "version", { value: "v1.0.0" });' }],
  ["if another user has made it", { before: OF_ANOTHER_USER }],
])("the cache is not used %s", async (_, options) => {
  const { run } = await telltale();
  expect(await run(options)).toBe("b");
});

test.each([
  ["its group can write it", ({ cache }) => fs.chmodSync(cache, 0o664)],
  ["anyone can write it", ({ cache }) => fs.chmodSync(cache, 0o646)],
  ["anyone can write its folder", ({ folder }) => fs.chmodSync(folder, 0o1777)],
  ["it is cut short", ({ cache }) => fs.truncateSync(cache, fs.statSync(cache).size - 16)],
  [
    "it is a link",
    ({ cache }) => {
      fs.renameSync(cache, `${cache}-moved`);
      fs.symlinkSync(`${cache}-moved`, cache);
    },
  ],
])("the cache is not used if %s", async (_, spoil) => {
  const installed = await telltale();
  spoil(installed);
  expect(await installed.run()).toBe("b");
});

test("a cache that V8 refuses is made again", async () => {
  const { run, cache } = await telltale();
  const { ino } = fs.statSync(cache);
  await run({ flags: ["--no-opt"] });
  expect(fs.statSync(cache).ino).not.toBe(ino);
});

test.each([
  ["the install is another user's", { before: "process.geteuid = () => 54321;" }],
  ["the folder is read-only", { before: 'fs.accessSync = () => { throw new Error("EROFS"); };' }],
  ["the last step fails", { before: 'fs.renameSync = () => { throw new Error("EIO"); };' }],
  ["the call is wrong", { args: ["chek"] }],
])("nothing is stored or said if %s", async (_, options) => {
  const { run, caches } = install();
  expect(await run(options)).toBe("a");
  expect(caches()).toEqual([]);
});

test("first runs side by side leave one cache for each command, and one for help", async () => {
  const { run, caches } = install();
  const calls = [["check"], ["check"], ["check"], ["render"], ["quota", "--help"], ["../x"]];
  expect(await Promise.all(calls.map((args) => run({ args })))).toEqual(calls.map(() => "a"));
  expect(caches().sort()).toEqual(["check", "help", "render"].map((use) => `commands.js.${use}.cache`));
});

test("the npm package has the bundles, and no cache", async () => {
  const { folder } = install();
  const { name, version, files } = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
  fs.writeFileSync(join(folder, "package.json"), JSON.stringify({ name, version, files }));
  fs.mkdirSync(join(folder, "dist", "plugin"), { recursive: true });
  for (const file of ["commands.js", "commands.js.check.cache", "plugin/provider.js", "plugin/provider.js.start.cache"])
    fs.writeFileSync(join(folder, "dist", file), "");

  const { stdout } = await mustExec("npm", ["pack", "--dry-run", "--json"], { cwd: folder });
  const packed = JSON.parse(stdout)[0].files.map(({ path }) => path);
  expect(packed).toEqual(["dist/commands.js", "dist/plugin/provider.js", "package.json"]);
});
