/** A saved cluster whose fields are not as the API server wrote them. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSaved } from "../../../provider/sources/live/saved";
import { event, pod, workload } from "../../support/live";
import { folderOf } from "../../support/sources";

function read(...items) {
  const folder = folderOf({ "cluster.json": JSON.stringify({ apiVersion: "v1", kind: "List", items }) });
  return readSaved(join(folder, "cluster.json"));
}

test("a field that is null counts as absent", async () => {
  const failed = event("FailedCreate", { kind: "Job", name: "a" }, "No.");
  const withNulls = await read(pod("a", "n", { ownerReferences: null, labels: { job: "a", tier: null } }), {
    ...failed,
    lastTimestamp: null,
  });
  const without = await read(pod("a", "n", { ownerReferences: undefined }), { ...failed, lastTimestamp: undefined });
  expect(withNulls).toStrictEqual(without);
});

test.each([
  [pod("a", "n", { ownerReferences: {} }), "Pod/default/a-0: metadata.ownerReferences has to be a list"],
  [pod("a", "n", { spec: { tolerations: [null] } }), "Pod/default/a-0: spec.tolerations[0] has to be a map"],
  [pod("a", "n", { spec: { schedulingGates: [{}] } }), "spec.schedulingGates[0].name has to be text"],
  [pod("a", "n", { spec: { nodeSelector: { rack: 271828 } } }), "spec.nodeSelector.rack has to be text"],
  [workload("a", true, { spec: { priority: "271828" } }), "Workload/default/job-a: spec.priority has to be a whole"],
])("a field of the wrong type is named, without its value: %#", async (item, words) => {
  const { message } = await read(item).catch((error) => error);
  expect(message).toContain(words);
  expect(message).not.toContain("271828");
});

test("a kind that is not read may have any shape", async () => {
  const other = { apiVersion: "example.com/v1", kind: "Workload", metadata: { name: "a" }, spec: { podSets: 1 } };
  expect((await read(other)).items.Workload).toEqual([]);
});
