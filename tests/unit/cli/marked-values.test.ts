/** No command prints the value of a field that takes free text, whatever is wrong around it. */
import fc from "fast-check";
import { dump } from "js-yaml";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../../provider/cli/commands";
import { runAction, withPrograms } from "../../support/action";
import { SEED } from "../../support/arbitraries";
import { markedCluster, markedJob, markedObjects, markedPool } from "../../support/marked";
import { markedPreview, markedProgram } from "../../support/marked";
import { stackOf } from "../../support/previews";
import { folderOf } from "../../support/sources";

const RUNS = Number(process.env.WORKPOOL_LEAK_RUNS ?? 3);

/** Digits, so that a number can carry it, even one in base 8. */
const MARK = "735162";

/** Each makes a value of a mark that no other value has. */
const TEXTS = [
  (mark) => `key-${mark}`,
  (mark) => `${mark}-secret-${mark}`,
  (mark) => `TOKEN=${mark}`,
  (mark) => `{"key":"${mark}"}`,
  (mark) => `#!/bin/bash\nset -e\nexport TOKEN=${mark}\n`,
  (mark) => `[settings.kubernetes]\nbootstrap-token = ${mark}x\n`,
  (mark) => `apiVersion: node.eks.aws/v1alpha1\nspec: [${mark}: ${mark}: a\n`,
  (mark) => `\${TOKEN:-${mark}}`,
  (mark) => `\${var.${mark}}`,
  (mark) => `${mark}x`.repeat(40),
];
const WRONG_TYPES = [Number, (mark) => [`key-${mark}`], (mark) => ({ name: `key-${mark}` })];

/** As they stand in the file, with no quotes. */
const UNQUOTED = [
  (mark) => `0${mark}`,
  (mark) => `${mark}.0`,
  (mark) => `--key=${mark}: a`,
  (mark) => `*${mark}`,
  (mark) => `!${mark}`,
  (mark) => `!${mark}!a`,
  (mark) => `!${mark}^ a`,
  (mark) => `@${mark}`,
  (mark) => `"${mark}`,
  (mark) => `"\\q${mark}"`,
  (mark) => `[${mark}`,
  (mark) => `{{ ${mark} }}`,
  (mark) => `a\nexport TOKEN=${mark}`,
  (mark) => `a\nexport TOKEN=${mark}: a`,
];

const STYLES = {
  block: (document) => dump(document),
  flow: (document) => dump(document, { flowLevel: 2 }),
  json: (document) => JSON.stringify(document, null, 2),
};

/** Gives the next field its value. The same `picks` give the same values. */
function filler(picks, forms) {
  let count = 0;
  return () => {
    const pick = picks[count++ % picks.length];
    return forms[pick % forms.length](`${MARK}${pick.toString(8)}`);
  };
}

/** By kind of source, its document. `old` is the filler of the side before the edit. */
const SOURCES = {
  pool: markedPool,
  manifests: (free, options) => ({ apiVersion: "v1", kind: "List", items: markedObjects(free, options) }),
  program: markedProgram,
  preview: (free, options, old) => markedPreview(markedObjects(old, {}), markedObjects(free, options), free),
  stack: (free, options) => stackOf(markedObjects(free, options)),
  cluster: markedCluster,
  job: markedJob,
};
const ONLY_JSON = ["preview", "stack", "cluster"];

function textOf(source, style, ...args) {
  const document = JSON.parse(JSON.stringify(SOURCES[source](...args)));
  return STYLES[ONLY_JSON.includes(source) ? "json" : style](document);
}

const EITHER = [{}, { json: true }];
const REVIEWS = [{ format: "text" }, { format: "markdown" }, { json: true }];

/** Each call that reads a source of that kind from `new`, as [command, files, options]. */
function callsOn(source, at) {
  const each = (command, files, formats, options = {}) =>
    formats.map((format) => [command, files.map(at), { ...options, ...format }]);
  const live = { live: at("new") };
  if (source === "cluster") {
    const usages = each("usage", ["new"], [...EITHER, { csv: true }]);
    return [...each("status", [], EITHER, live), ...each("review", ["a", "b"], REVIEWS, live), ...usages];
  }
  if (source === "job") return each("explain", ["a"], EITHER, { job: at("new") });
  return [
    ...["check", "render", "schedule", "quota", "capacity"].flatMap((command) => each(command, ["new"], EITHER)),
    ...each("check", ["new"], [{ format: "sarif" }]),
    ...each("explain", ["new"], EITHER, { job: at("job") }),
    ...each("simulate", ["new"], EITHER, { jobs: at("history") }),
    ...each("import", ["new"], [{}, { json: true, queues: true }]),
    ...each("review", ["old", "new"], REVIEWS),
    ...(source === "preview" ? each("review", ["new"], REVIEWS) : []),
  ];
}

/** What a call prints, but for the objects and inputs that it exists to print. */
async function messagesOf([command, files, options]) {
  const result = await COMMANDS[command].run(files, options).catch((error) => ({ stderr: [error.message] }));
  const { stdout = "", stderr = [] } = result;
  const findings = command === "render" && options.json && stdout ? JSON.parse(stdout).findings : [];
  return [["render", "import"].includes(command) ? JSON.stringify(findings) : stdout, ...stderr].join("\n");
}

const plain = () => filler([1], TEXTS);
const BESIDE = {
  a: textOf("manifests", "json", plain(), {}),
  b: textOf("manifests", "json", filler([2], TEXTS), {}),
  job: textOf("job", "json", plain(), {}),
  history: "name,namespace,queue,submit,duration,cpu\none,default,pool,0,60,1\n",
};

/** Returns all that was printed. */
async function expectNoMark(source, files, choose = (calls) => calls) {
  const folder = folderOf({ ...BESIDE, ...files });
  let all = "";
  for (const call of choose(callsOn(source, (name) => join(folder, name)))) {
    const printed = (await messagesOf(call)).replaceAll(folder, "");
    const leaks = printed.split("\n").filter((line) => line.includes(MARK));
    expect(leaks, `${call[0]} ${Object.keys(call[2])}`).toEqual([]);
    all += printed;
  }
  return all;
}

const picks = fc.array(fc.noBias(fc.nat(4095)), { minLength: 97, maxLength: 97 });
const style = fc.constantFrom(...Object.keys(STYLES));
const seeded = (numRuns) => ({ seed: SEED, numRuns, endOnFailure: true });

/** Shows that the source was read as far as its free text. */
const REACHED = {
  pool: /userData\S* changes/,
  manifests: /userData\S* changes/,
  program: /userData\S* changes/,
  preview: /denied the request/,
  stack: /userData\S* changes/,
  cluster: /Kueue says[^]*It says/,
  job: /Job\/train lands/,
};

test("the calls cover every command that reads something", () => {
  const called = Object.keys(SOURCES).flatMap((source) => callsOn(source, String).map(([command]) => command));
  expect(new Set([...called, "rules"])).toEqual(new Set(Object.keys(COMMANDS)));
});

describe.each(Object.keys(SOURCES))("no marked value of a %s is printed", (source) => {
  /** The edit changes the image, and every `step`th value. */
  function edit(forms, picks, step, style, hasSlips) {
    const old = () => filler(picks, TEXTS);
    const edited = picks.map((pick, i) => (i % step === 0 ? pick + 1 : pick));
    return {
      old: textOf(source, style, old(), {}, old()),
      new: textOf(source, style, filler(edited, forms), { image: "example.com/train:2", hasSlips }, old()),
    };
  }

  test("when it is edited", async () => {
    const script = () => filler([2], [TEXTS[4]]);
    const files = {
      old: textOf(source, "block", plain(), {}, plain()),
      new: textOf(source, "block", script(), {}, plain()),
    };
    expect(await expectNoMark(source, files)).toMatch(REACHED[source]);

    const steps = fc.constantFrom(1, 2, 7, 97);
    const check = (...args) => expectNoMark(source, edit(TEXTS, ...args)).then(() => true);
    await fc.assert(fc.asyncProperty(picks, steps, style, check), seeded(RUNS));
  });

  test("when it has the wrong type, or stands in the wrong place", async () => {
    const forms = [...TEXTS, ...WRONG_TYPES, ...WRONG_TYPES];
    const check = (picks, ...rest) => expectNoMark(source, edit(forms, picks, 1, ...rest)).then(() => true);
    await fc.assert(fc.asyncProperty(picks, style, fc.boolean(), check), seeded(RUNS));
  });

  test("when it lacks the quotes that it needs", async () => {
    // Most such files are refused, and all commands read by one reader, so one call of them is enough.
    const check = async (unquoted, [place, call], style) => {
      const text = textOf(source, style, () => "FREE", {}, plain());
      const fields = [...text.matchAll(/"FREE"|(?<![^\s[])FREE(?=[\n,\]}])/g)];
      const { index, 0: field } = fields[place % fields.length];
      const files = { old: text, new: text.slice(0, index) + unquoted(MARK) + text.slice(index + field.length) };
      await expectNoMark(source, files, (calls) => [calls[call % calls.length]]);
    };
    for (const [i, unquoted] of UNQUOTED.entries()) {
      const property = fc.asyncProperty(picks, style, (...args) => check(unquoted, ...args));
      await fc.assert(property, { ...seeded(RUNS), seed: SEED + i });
    }
  });
});

test.each([`{ name: A, value: a,b${MARK} }`, `{ name: A, value:${MARK} }`])(
  "no marked value is printed of the variable %s, in which a piece of it becomes a key",
  async (variable) => {
    const pool = `name: a\nexperiments: [{ name: a, podSpec: { containers: [{ name: a, image: a, env: [${variable}] }] } }]`;
    const printed = await expectNoMark("pool", { old: "name: a", new: pool });
    expect(printed).toContain("containers[0].env[0]: A key here is no field");
  },
);

test("no marked value is printed of a file that is no source at all", async () => {
  const files = { old: `TOKEN=${MARK}`, new: `TOKEN=${MARK}` };
  expect(await expectNoMark("pool", files)).toContain("Expected a map of fields");
});

test("the Action writes no marked value of a preview into its review or its log", async () => {
  const preview = textOf("preview", "json", filler([4, 5], TEXTS), {}, plain());
  const env = withPrograms({ pulumi: `console.log(${JSON.stringify(preview)}); process.exitCode = 1;` });
  const { all, summary } = await runAction({ stack: "dev" }, { env });
  expect(all).toContain("denied the request");
  expect(summary).toContain("userData");
  expect(all + summary).not.toContain(MARK);
});
