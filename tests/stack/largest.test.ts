import { expect, test } from "vitest";
import { LARGEST } from "../../tools/bench/inputs";
import { newStack, pool } from "../support/stack";

test("the largest pool that is allowed previews", async () => {
  const stack = await newStack();
  // With a file backend, the CLI copies the whole state after each step, even in a preview.
  stack.env.PULUMI_SKIP_CHECKPOINTS = "true";
  await stack.declare({ pool: pool(LARGEST) });
  // Beside the objects: the stack, the provider, the pool, and the protections of the pool and its 16 NodePools.
  expect((await stack.must("preview")).stdout).toContain("+ 5020 to create");
});
