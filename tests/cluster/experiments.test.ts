import { expect, test } from "vitest";
import { KWOK } from "../support/pools";
import { changesOf, newStack } from "../support/stack";
import { kube, namespace } from "../support/workloads";

test("Argo Rollouts runs experiments to Successful and to Failed, the outputs say which pods ran, and a changed spec runs again", async () => {
  const home = await namespace("trials");
  const inputs = (image) => ({
    name: "trials",
    namespace: home,
    nodeClass: KWOK,
    deletionPolicy: "delete",
    queue: { enabled: false },
    taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
    flavors: [
      { name: "fits", optInTaints: [{ key: "example.com/other", effect: "NoSchedule" }] },
      { name: "empty", limits: { cpu: "0" } },
      { name: "void", limits: { cpu: "0" } },
    ],
    experiments: [
      { name: "good", flavors: ["fits"], image, duration: "2s", wait: "finished" },
      {
        name: "long",
        flavors: ["fits"],
        podSpec: { containers: [{ name: "probe", image: "example.com/probe:1", env: [{ name: "A", value: "1" }] }] },
        duration: "1h",
        wait: "running",
      },
      {
        name: "bad",
        flavors: ["empty", "void"],
        sideBySide: true,
        image: "example.com/probe:1",
        progressDeadline: "5s",
        wait: "finished",
      },
    ],
  });
  const stack = await newStack(kube);
  await stack.up(inputs("example.com/probe:1"));
  const [good, long, bad] = (await stack.outputs()).experiments;

  const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
  const lastTransitionTime = expect.stringMatching(/^\d{4}-/);
  expect(good).toMatchObject({
    name: "trials-good-fits",
    phase: "Successful",
    availableAt: lastTransitionTime,
    templateStatuses: [{ name: "fits", status: "Successful", lastTransitionTime }],
  });
  expect(long).toMatchObject({ phase: "Running", templateStatuses: [{ status: "Running", ...counts }] });
  const [pod] = await kube.list("Pod", home, "app.kubernetes.io/instance=trials-long-fits");
  expect((await kube.get("Node", pod.spec.nodeName)).metadata.labels["karpenter.sh/nodepool"]).toBe("trials-fits");

  expect(bad.phase).toBe("Failed");
  expect(bad.availableAt).toBeUndefined();
  expect(bad.templateStatuses.map(({ name }) => name)).toEqual(["empty", "void"]);
  expect(bad.templateStatuses).toContainEqual(
    expect.objectContaining({ status: "Failed", message: expect.stringMatching(/deadline/i) }),
  );
  expect(bad.templateStatuses.map(({ status }) => status)).not.toContain("Successful");

  await stack.must("refresh", "--yes", "--skip-preview");
  expect(changesOf(await stack.preview())).toEqual([]);

  const uids = () =>
    Promise.all([good, long, bad].map(async ({ name }) => (await kube.get("Experiment", name, home)).metadata.uid));
  const before = await uids();
  await stack.up(inputs("example.com/probe:2"));
  expect((await uids()).map((uid, i) => uid === before[i])).toEqual([false, true, true]);
  const [again] = (await stack.outputs()).experiments;
  expect([again.phase, again.availableAt > good.availableAt]).toEqual(["Successful", true]);
  await stack.destroy();
});
