/** `npm run soak -- pulumi`: a pool on a release of Pulumi from before the guard. */
import { expect, test } from "vitest";
import { olderCli } from "../../tools/testbed/pulumi";
import { tokenIn, written } from "../support/guard";
import { HASTY, newStack } from "../support/stack";

const labelled = (image, more) => ({ nodeLabels: { image }, limits: { cpu: "10" }, ...more });

test("on an engine that gives no state, a pool works unguarded and says so", async () => {
  const stack = await newStack();
  stack.env.PATH = `${await olderCli()}:${stack.env.PATH}`;
  const team = (name, previousNames) => ({ teams: [{ name, namespace: "ml", previousNames }] });
  expect((await stack.up(labelled("1", team("a")))).all).toContain("[unguarded]");
  const { all } = await stack.up(labelled("2", team("b", ["a"])));
  expect(all).not.toMatch(/workpool: danger|deleted/);
  expect(Object.values(written(stack)).join()).toContain('image: "2"');
  expect((await stack.with({ WORKPOOL_GUARD: "off" }).must("preview")).all).not.toContain("[unguarded]");

  // The newer engine takes the stack over, and the older one takes it back.
  const newer = stack.with({ PATH: stack.env.PATH.replace(`${await olderCli()}:`, "") });
  await newer.must("up", ...HASTY, "--expect-no-changes");
  await stack.declarePool(labelled("3", team("b")));
  tokenIn(await newer.run("preview"));
  await stack.up();
});
