/** What the guard says where the engine gives it less than it asks for. */
import { expect, test } from "vitest";
import { guardVerdict } from "../../../provider/guard/verdict";
import { warningOf } from "../../../provider/guard/warning";

const SETTINGS = { mode: "refuse", stackMode: "refuse", tokens: [] };

const manifest = { apiVersion: "karpenter.k8s.aws/v1", kind: "EC2NodeClass", metadata: { name: "gpu" } };

function warningOn(sharers) {
  const leaving = [{ manifest, state: {} }];
  const pending = { earlier: { objects: [] }, expected: [], leaving, provider: {}, sharers };
  return warningOf(guardVerdict(pending, SETTINGS, new Date(0)), pending, SETTINGS);
}

test("the deletion of a class is not called safe if the stack could not be searched for NodePools that share it", () => {
  expect(warningOn([])).toBeUndefined();
  expect(warningOn(new Error("access denied"))).toMatch(/caution.*state could not be read \("access denied"\)/s);
});
