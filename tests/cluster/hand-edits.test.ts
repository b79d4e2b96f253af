/** With the cluster in view, a review names the hand edits that an update would undo, and nothing that the server wrote. */
import { expect, test } from "vitest";
import { KWOK, workpool } from "../support/pools";
import { newStack } from "../support/stack";
import { kube, namespace } from "../support/workloads";

test.each(["v1beta1", "v1beta2"])(
  "three hotfixes are named under %s, and the server's own edits are not",
  async (apiVersion) => {
    const name = `hotfixed-${apiVersion}`;
    const inputs = {
      name,
      namespace: await namespace(name),
      nodeClass: KWOK,
      deletionPolicy: "delete",
      limits: { cpu: "2000", memory: "2048Gi" },
      taints: [{ key: "example.com/batch", effect: "NoSchedule" }],
      queue: { apiVersion, sharing: "guaranteed" },
      teams: [{ name: "only", namespace: name, fairShareWeight: "0.50" }],
    };
    const stack = await newStack(kube);
    await stack.useAsInManual(kube);
    await stack.up(inputs);
    await stack.declarePool({ ...inputs, metadata: { labels: { "example.com/owner": "ml" } } });
    const preview = await stack.preview();
    const review = async () =>
      JSON.parse((await workpool(["review", "-", "--json", "--context", "test"], preview, { env: stack.env })).stdout);
    const untouched = await review();
    expect(untouched.changes.filter(({ level }) => level !== "safe")).toEqual([]);
    expect(untouched.notes).toEqual([]);

    const patch = (object, op, path, value) =>
      kube.kubectl(["patch", object, "--type=json", "-p", JSON.stringify([{ op, path, value }])]);
    await patch(`nodepool/${name}`, "replace", "/spec/limits/cpu", "3000");
    await patch(`nodepool/${name}`, "replace", "/spec/disruption/consolidateAfter", "Never");
    await patch(`clusterqueue/${name}-only`, "add", "/spec/resourceGroups/0/flavors/0/resources/0/borrowingLimit", "7");
    const { level, changes } = await review();
    expect(level).toBe("caution");
    expect(changes.flatMap(({ reason }) => reason.match(/(?<=with a conflict: ")[^"]+/g) ?? []).sort()).toEqual([
      "disruption.consolidateAfter",
      "limits.cpu",
      "resourceGroups[0].flavors[0].resources[0].borrowingLimit",
    ]);
    expect((await stack.run("preview")).all).toMatch(/conflicts? with "kubectl-patch"/);
    await stack.destroy();
  },
);
