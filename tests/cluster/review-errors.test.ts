import { expect, test } from "vitest";
import { container, job } from "../support/jobs";
import { workpool } from "../support/pools";
import { handWritten, newStack } from "../support/stack";
import { kube } from "../support/workloads";

const SECRET = "hunter2-in-the-environment";

test.each([
  ["a variable that is a number", { name: "PIN", value: 73516200 }, "73516200"],
  ["a variable with its value in its name", { name: `TOKEN=${SECRET}` }, SECRET],
])("the API server's refusal of %s is repeated without the value", async (_, variable, value) => {
  const stack = await newStack(kube);
  const containers = [container({ cpu: "1" }, { env: [variable] })];
  const objs = [job({}, { containers, metadata: { name: "refused", labels: {} } })];
  await stack.declare({});
  await stack.up();
  await stack.declare({
    job: handWritten(objs),
  });

  const { stdout: preview } = await stack.run("preview", "--json", "--show-sames");
  expect(JSON.stringify(JSON.parse(preview).diagnostics)).toContain(value);
  const { stdout: review } = await workpool(["review", "-", "--json"], preview);
  expect(JSON.parse(review).errors.join()).toMatch(/env.*\[hidden\]/);
  expect(review).not.toContain(value);
});
