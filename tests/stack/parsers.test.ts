/** Our parsers against the Go libraries that Karpenter and Kubernetes use, behind the patterns of the NodePool CRD. */
import fc from "fast-check";
import { load } from "js-yaml";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hits, neverHits, parseCron } from "../../provider/units/cron";
import { parseDuration } from "../../provider/units/duration";
import { parseQuantity } from "../../provider/units/quantity";
import { goProgram } from "../../tools/testbed/programs";
import { SEED, cronText } from "../support/arbitraries";
import { askGo } from "../support/oracle";

const numRuns = Number(process.env.WORKPOOL_FUZZ_RUNS ?? 5000);
const crd = load(readFileSync(join(await goProgram("karpenter"), "crds", "karpenter.sh_nodepools.yaml"), "utf8"));
const { disruption, limits } = crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties;
const soup = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength });

async function compare(kind, { pattern }, texts, ours) {
  const samples = fc.sample(texts, { seed: SEED, numRuns });
  const answers = (await askGo(kind, samples)).map((answer, i) =>
    new RegExp(pattern).test(samples[i]) ? answer : null,
  );
  const results = samples.map((text, i) => ({ text, ours: ours(text, answers[i]), go: answers[i] }));
  expect(results.filter(({ ours, go }) => JSON.stringify(ours) !== JSON.stringify(go)).slice(0, 10)).toEqual([]);
  const refused = answers.filter((answer) => answer === null).length;
  expect(Math.min(refused, numRuns - refused)).toBeGreaterThan(numRuns / 10);
}

test("cron schedules are refused alike, and hit at the same minutes", async () => {
  const field = soup([..."0112**?/,-+", "mon", "FEB"], 4);
  const mutated = fc
    .tuple(cronText, fc.nat(4), field)
    .map(([text, index, value]) => text.split(" ").with(index, value).join(" "));
  const start = Date.UTC(2027, 0) / 60_000 + 1;
  await compare(
    "cron",
    disruption.properties.budgets.items.properties.schedule,
    fc.oneof(cronText, mutated, fc.constantFrom("@weekly", "@yearly ", "@hourly")),
    (text, go) => {
      const cron = parseCron(text);
      if (typeof cron === "string") return null;
      const next = hits(cron, start, Infinity);
      return neverHits(cron) ? [] : Array.from({ length: go?.length || 1 }, () => next.next().value);
    },
  );
});

test("quantities are refused alike, and have the same value", async () => {
  const suffix = fc.constantFrom(
    "",
    "n",
    "u",
    "m",
    "k",
    "K",
    "M",
    "G",
    "T",
    "P",
    "E",
    "Ki",
    "Mi",
    "Gi",
    "Ti",
    "Pi",
    "Ei",
    "ki",
    "GB",
    "e3",
    "E-2",
    "e+18",
    "e-12",
    "e1.5",
    "e",
    " ",
  );
  const texts = fc
    .tuple(fc.constantFrom("", "", "+", "-", "--"), soup([..."0012599."], 12), suffix)
    .map((parts) => parts.join(""));
  await compare("quantity", limits.additionalProperties, texts, (text) => parseQuantity(text)?.toString() ?? null);
});

test("durations are refused alike, and have the same length", async () => {
  const part = fc
    .tuple(
      fc.oneof(fc.nat(100), fc.nat(3_000_000), fc.constantFrom("", "1.5", "-1", "007")),
      fc.constantFrom(..."hhmmssd", "ms", ""),
    )
    .map((parts) => parts.join(""));
  await compare(
    "duration",
    disruption.properties.consolidateAfter,
    fc.array(part, { maxLength: 3 }).map((parts) => parts.join("")),
    (text) => parseDuration(text) ?? null,
  );
});
