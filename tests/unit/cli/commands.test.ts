import { YAML11_SCHEMA, loadAll } from "js-yaml";
import { expect, test } from "vitest";
import { PACKAGE } from "../../../tools/project";
import { planned, readYamlFile, workpool } from "../../support/pools";
import { previewOf, step } from "../../support/previews";

test("render prints what the plan holds, as YAML that an old reader takes the same way", async () => {
  const texts = ["no", "08:00", "1e3", "1.10", "0o7", "010", "~", "2027-01-01", "<<", "a: b\n# c", " x ", "="];
  const inputs = {
    ...readYamlFile("tests/cases/everything.yaml"),
    nodeAnnotations: Object.fromEntries(texts.map((text, i) => [`n${i}`, text])),
  };
  const { code, stdout, stderr } = await workpool(["render", "-"], inputs);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^note: Applying a Lease.*\n$/)]);
  for (const options of [{}, { schema: YAML11_SCHEMA }])
    expect(loadAll(stdout, options)).toEqual((await planned(inputs)).manifests);
});

test("findings have file, line and column, also through an alias, and --json has them on exit 1", async () => {
  const file =
    "name: a\nteams:\n  - &team\n    name: b\n    shar: 5\n  - {<<: *team, name: c}\n  - {}\nlimits: {gpu: 1}\n";
  const { code, stdout, stderr } = await workpool(["render", "-", "--json"], file);
  expect(
    stderr
      .trim()
      .split("\n")
      .map((line) => line.split(": ").slice(0, 3).join(": ")),
  ).toEqual([
    "<stdin>:5:5: error: teams[0].shar",
    "<stdin>:5:5: error: teams[1].shar",
    "<stdin>:6:6: warning: teams[1]",
    "<stdin>:7:5: error: teams[2].name",
  ]);
  const { objects, findings } = JSON.parse(stdout);
  expect([code, objects]).toEqual([1, []]);
  expect(findings[0]).toMatchObject({
    severity: "error",
    rule: "unknown-field",
    path: "teams[0].shar",
    message: expect.stringContaining('"share"'),
  });
});

test("schedule draws each reason's hours in the zone that is asked for", async () => {
  const disruption = {
    budgets: [{ nodes: "3" }, { nodes: "0", schedule: "0 0 1 * *", duration: "1h" }],
    freezes: [{ days: ["mon"], start: "08:00", end: "10:00", reasons: ["Drifted"] }],
  };
  const { stdout } = await workpool(["schedule", "-", "--time-zone", "Asia/Kolkata"], { name: "a", disruption });
  const mondays = stdout
    .split("\n")
    .filter((line) => line.startsWith("mon"))
    .map((line) => line.split(/ +/).slice(13, 18));
  expect(mondays).toEqual([
    ["3", ".*", ".", ".*", "3"],
    ["3", "3", "3", "3", "3"],
  ]);
  expect(stdout).toMatch(
    /Asia\/Kolkata at UTC\+05:30: Drifted\n[^]*: Empty and Underutilized\n[^]*Not drawn.*"0 0 1 \* \*"/,
  );
});

test("quota shows guarantees, and what borrowing and lending limits leave", async () => {
  const limit = (cpu) => ({ default: { cpu } });
  const teams = [
    { name: "a", share: 50, lendingLimit: limit("5") },
    { name: "b", share: 20 },
    { name: "c", share: 20, borrowingLimit: limit("1") },
  ];
  const { stdout } = await workpool(["quota", "-"], {
    name: "p",
    limits: { cpu: "100" },
    queue: { sharing: "guaranteed" },
    teams,
  });
  expect(
    stdout
      .split("\n")
      .slice(1, 8)
      .map((line) => line.split(/ +/).slice(1).join(" ")),
  ).toEqual([
    "a 45 45 cpu",
    "b 18 32 cpu",
    "c 18 1 cpu",
    "(rest) 9 -",
    "(total) 90 -",
    "(limit) 100 -",
    "(headroom) 10 -",
  ]);
});

test("review exits with 1 only at the level of --fail-on, less what is allowed", async () => {
  const preview = previewOf([step("delete", (await planned({})).one("NodePool"))]);
  const codes = await Promise.all(
    [[], ["--fail-on", "danger"], ["--fail-on=caution", "--allow", "NodePool/pool"]].map(
      async (flags) => (await workpool(["review", "-", ...flags], preview)).code,
    ),
  );
  expect(codes).toEqual([0, 1, 0]);
});

test.each([
  [[], "Usage"],
  [["rendr", "a"], '"render"'],
  [["render"], "one file"],
  [["review", "a", "b", "c"], "one file or two"],
  [["review", "-", "-"], "only once"],
  [["usage", "--live", "-", "--live", "-"], "only once"],
  [["simulate", "-", "--jobs", "-"], "only once"],
  [["check", "-", "--instance-types", "-"], "only once"],
  [["render", "-", "--yaml"], "--yaml"],
  [["render", "no-such-file"], "no-such-file"],
  [["schedule", "-", "--time-zone", "PST"], "Area/City"],
  [["import", "-", "--program", "go"], "yaml or typescript"],
  [["review", "-", "--fail-on", "high"], "caution or danger"],
])("the wrong call %j exits with 2", async (args, words) => {
  expect(await workpool(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(words) });
});

test("--version is the package's", async () =>
  expect((await workpool(["--version"])).stdout).toBe(`${PACKAGE.version}\n`));
