/** Records what this version makes of pools with every subject, for tests/stack/compatibility.test.ts to hold later ones to. */
import { load } from "js-yaml";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mapValues } from "../provider/core/data";
import { TYPE } from "../provider/core/package";
import { plan } from "../provider/pool/plan";
import { RULES } from "../provider/rules/index";
import { PACKAGE, ROOT, capture, script, withScratch } from "./project";
import { isolatedPulumi, pinnedPulumi } from "./testbed/pulumi";

/** Prose, and the places in this machine's files that Pulumi notes for each resource. */
const LEFT_OUT = ["readme", "sourcePosition", "stackTrace"];

function trimmed(data: unknown, prose: boolean = false): string {
  const kept = (key: string, value: unknown): unknown =>
    LEFT_OUT.includes(key) || (prose && key === "description" && typeof value === "string") ? undefined : value;
  return `${JSON.stringify(data, kept, 1)}\n`;
}

script(async () => {
  const folder = join(ROOT, "tests", "cases", "compatibility", PACKAGE.version);
  if (existsSync(folder))
    throw new Error(
      `${PACKAGE.version} is recorded already, and a record never changes. Raise the version in package.json first.`,
    );
  const read = (path: string): unknown => load(readFileSync(join(ROOT, path), "utf8"));
  const inputs = {
    pool: read("tests/cases/everything.yaml"),
    other: read("tests/cases/everything-else.yaml"),
    platform: read("examples/platform/pool.yaml"),
    training: read("examples/history/pool.yaml"),
  };
  const pools = mapValues(inputs, (properties) => ({ type: TYPE, properties, options: { providers: ["${cluster}"] } }));
  const cluster = { type: "pulumi:providers:kubernetes", properties: { renderYamlToDirectory: "manifests" } };
  const program = {
    name: "test",
    runtime: "yaml",
    resources: { cluster, ...pools },
  };

  const tools = await pinnedPulumi();
  const state = await withScratch((cwd): unknown => {
    const env = isolatedPulumi(tools, cwd);
    const pulumi = (...args: string[]): string => capture("pulumi", [...args, "--non-interactive"], { cwd, env });
    writeFileSync(join(cwd, "Pulumi.yaml"), trimmed(program));
    pulumi("stack", "init", "test");
    pulumi("up", "--yes", "--skip-preview");
    return JSON.parse(pulumi("stack", "export"));
  });

  const rules = Object.fromEntries([...RULES].map(([id, { severity }]) => [id, severity]));
  const plans = await Promise.all(Object.values(inputs).map((properties) => plan(properties)));
  const files = {
    "program.json": trimmed(program),
    "state.json": trimmed(state),
    "objects.json": trimmed(plans.flatMap(({ objects }) => objects.map(({ manifest }) => manifest))),
    "contract.json": trimmed({ rules, schema: read("schema.json"), poolSchema: read("pool.schema.json") }, true),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  console.log(`Recorded ${PACKAGE.version}.`);
});
