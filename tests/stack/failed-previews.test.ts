/** Whenever `pulumi preview` fails, so does its review, however the failure is reported. */
import { expect, test } from "vitest";
import { workpool } from "../support/pools";
import { newStack, pool } from "../support/stack";

const HIDDEN = "hunter2";
const withSecret = (rest) => pool({ nodeAnnotations: { key: HIDDEN }, ...rest });

/** The JSON program is one line here, so any line that the host quotes holds the secret. */
async function previewed(stack, resources) {
  await stack.write(JSON.stringify({ name: "test", runtime: "yaml", resources }));
  const { code, stdout } = await stack.run("preview", "--json", "--show-sames");
  return { code, stdout, review: await workpool(["review", "-", "--json", "--fail-on", "caution"], stdout) };
}

test("each way in which the engine and the YAML host report a failure is one, and quotes no line", async () => {
  const stack = await newStack();
  const cluster = { type: "pulumi:providers:kubernetes", properties: { renderYamlToDirectory: "manifests" } };
  const failures = {
    "limitz does not exist": withSecret({ limitz: {} }),
    '"nothing" not found': withSecret({ name: "${nothing}" }),
    "error resolving type": { ...withSecret(), type: "workpool:index:Pool" },
    "Error reading file": withSecret({ name: { "fn::readFile": "missing" } }),
    "The pool has 1 error": withSecret({ name: "Capital" }),
  };
  for (const [words, resource] of Object.entries(failures)) {
    const { code, stdout, review } = await previewed(stack, { cluster, pool: resource });
    expect([code, review.code], words).toEqual([1, 1]);
    expect(JSON.parse(review.stdout).errors.join()).toContain(words);
    expect(review.all).not.toContain(HIDDEN);
    expect((await workpool(["check", "-"], stdout)).all).toContain("The preview failed");
  }

  const sound = await previewed(stack, { cluster, pool: withSecret() });
  expect(sound.code).toBe(0);
  expect(JSON.parse(sound.review.stdout).errors).toEqual([]);
});
