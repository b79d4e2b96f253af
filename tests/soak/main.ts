/** `npm run soak`: holds the commands' answers to the real Kueue and Karpenter. */
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { script } from "../../tools/project";
import { soakExplain } from "./explain";
import { soakKinds } from "./kinds/run";
import { soakOracle } from "./oracle";
import { soakReleases } from "./releases/run";
import { soakReview } from "./review/run";
import { soakVictims } from "./victims/run";

/** The options that each soak takes, besides --seed. */
const OPTIONS_OF = {
  explain: ["pools", "jobs"],
  review: ["edits", "stored", "resume"],
  releases: [],
  victims: ["cases", "stored"],
  oracle: [],
  kinds: ["jobs", "record"],
  pulumi: [],
};

function count(option: string, text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new Error(`--${option} takes a whole number above 0, but got "${text}".`);
}

function runTests(project: string): void {
  execFileSync("vitest", ["run", "--project", project], { stdio: "inherit" });
}

script(async () => {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const { values, positionals } = parseArgs({
    options: {
      seed: text,
      pools: text,
      jobs: text,
      edits: text,
      cases: text,
      stored: flag,
      resume: flag,
      record: flag,
    },
    allowPositionals: true,
  });
  const names = positionals.length > 0 ? positionals : Object.keys(OPTIONS_OF);
  const unknown = names.find((name) => !Object.hasOwn(OPTIONS_OF, name));
  if (unknown)
    throw new Error(
      `There is no soak "${unknown}". Name some of ${Object.keys(OPTIONS_OF).join(", ")}, or none to run all.`,
    );
  const taken = ["seed", ...names.flatMap((name) => OPTIONS_OF[name])];
  const stray = Object.keys(values).find((option) => !taken.includes(option));
  if (stray) throw new Error(`The soak of ${names[0]} takes no --${stray}.`);

  const { seed = "1", stored, resume, record } = values;
  const pools = count("pools", values.pools ?? "125");
  const jobs = count("jobs", values.jobs ?? "4");
  const edits = count("edits", values.edits ?? "303");
  const cases = count("cases", values.cases ?? "100");
  const soaks = {
    explain: () => soakExplain({ seed, pools, jobs }),
    review: () => soakReview({ seed, edits, stored, resume }),
    releases: soakReleases,
    victims: () => soakVictims({ seed, cases, stored }),
    oracle: async () => {
      runTests("older-oracle");
      await soakOracle(seed);
    },
    kinds: () => soakKinds({ seed, jobs, record }),
    pulumi: async () => runTests("soak"),
  };
  const failures: string[] = [];
  for (const name of names)
    await soaks[name]().catch(({ message }) => failures.push(`The soak of ${name} failed:\n${message}`));
  if (failures.length > 0) throw new Error(failures.join("\n"));
});
