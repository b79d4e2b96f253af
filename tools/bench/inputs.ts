/** What the benchmarks run on. */
import { load } from "js-yaml";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Fields } from "../../provider/core/data";
import { ROOT, capture } from "../project";
import { times } from "./listed";

/** Inside the checkout, so that the baseline finds its packages. */
export const FOLDER = join(ROOT, ".workpool", "bench");
export const COMMAND = join(ROOT, "dist", "workpool.js");
export const EXAMPLE = join(ROOT, "examples", "pool.yaml");

export function save(name: string, data: unknown): string {
  writeFileSync(join(FOLDER, name), typeof data === "string" ? data : JSON.stringify(data, null, 2));
  return join(FOLDER, name);
}

/** The example's flavors, shared among guaranteed teams. */
export function poolOf(teams: number): Fields {
  const example = load(readFileSync(EXAMPLE, "utf8")) as Fields;
  return {
    ...example,
    leases: undefined,
    ingressConfig: undefined,
    ignoreWarnings: ["share-rounds-to-zero"],
    teams: times(teams, (i) => ({ name: `team-${i}` })),
  };
}

/** The same, with another quota for each team, so that no two queues are alike. */
export function unequalPoolOf(teams: number): Fields {
  const team = (i: number): Fields => ({ name: `team-${i}`, quota: { cpu: { memory: `${100 + i}Mi` } } });
  return { ...poolOf(teams), teams: times(teams, team) };
}

export function render(inputs: Fields, ...flags: string[]): string {
  return capture(process.execPath, [COMMAND, "render", save("inputs.json", inputs), ...flags], { maxBuffer: Infinity });
}

export function objectsOf(inputs: Fields): Fields[] {
  return (JSON.parse(render(inputs, "--json")) as { objects: Fields[] }).objects;
}

/** The largest pool that is allowed: 1,000 teams × 16 flavors × 6 resources, and with the leases 5,000 objects. */
export const LARGEST: Fields = {
  queue: { sharing: "guaranteed", priorityClasses: [{ name: "only", value: 1 }] },
  flavors: times(16, (i) => ({
    name: `f${i}`,
    limits: { cpu: "10000", "example.com/a": "1000", "example.com/b": "1000" },
  })),
  teams: times(1000, (i) => ({ name: `t${i}`, createNamespace: true })),
  leases: times(983, (i) => ({ name: `l${i}` })),
};
