/** `nodeClass.ec2` */
import { expect, test } from "vitest";
import { Held } from "../../../../provider/core/held";
import { KWOK, planned } from "../../../support/pools";
import { secret, unknown } from "../../../support/rules";
import { ec2 } from "../../rules/classes";

const BASE = ec2({
  tags: { team: "ml", tier: "batch" },
  kubelet: { maxPods: 50, kubeReserved: { cpu: "100m", memory: "1Gi" } },
  blockDeviceMappings: [{ deviceName: "/dev/xvda", ebs: { volumeSize: "100Gi", volumeType: "gp3" } }],
}).nodeClass.spec;

const withOwn = (shared, own) => ({ nodeClass: shared, flavors: [{ name: "a" }, { name: "b", nodeClass: own }] });

async function classes(inputs) {
  const plan = await planned(inputs);
  expect(plan.errors).toEqual([]);
  return Object.fromEntries(plan.all("EC2NodeClass").map(({ metadata, spec }) => [metadata.name, spec]));
}

test("emits the objects that spec does", async () => {
  const { manifests } = await planned({ nodeClass: { ec2: BASE } });
  expect(manifests).toEqual((await planned({ nodeClass: { spec: BASE } })).manifests);
  expect(manifests[0]).toMatchObject({ kind: "EC2NodeClass", spec: BASE });
});

test.each(["ec2", "spec"])("a flavor's is merged over the pool's %s by maps, and replaces its lists", async (form) => {
  const disks = [{ deviceName: "/dev/xvda", ebs: { volumeSize: "500Gi" } }];
  const own = { tags: { tier: "gpu" }, kubelet: { kubeReserved: { cpu: "1" } }, blockDeviceMappings: disks };
  expect(await classes(withOwn({ [form]: BASE }, { ec2: own }))).toEqual({
    pool: BASE,
    "pool-b": {
      ...BASE,
      tags: { team: "ml", tier: "gpu" },
      kubelet: { maxPods: 50, kubeReserved: { cpu: "1", memory: "1Gi" } },
      blockDeviceMappings: disks,
    },
  });
});

test("a flavor's instanceProfile displaces the pool's role, and the other way round", async () => {
  const profiled = { ...BASE, role: undefined, instanceProfile: "nodes" };
  expect((await classes(withOwn({ ec2: BASE }, { ec2: { instanceProfile: "nodes" } })))["pool-b"]).toEqual(profiled);
  expect((await classes(withOwn({ ec2: profiled }, { ec2: { role: "nodes" } })))["pool-b"]).toEqual(BASE);
});

test("a flavor's placement group displaces the pool's", async () => {
  const [named, byId] = [{ name: "near" }, { id: "pg-0a" }].map((placementGroupSelector) => ({
    placementGroupSelector,
  }));
  expect((await classes(withOwn({ ec2: { ...BASE, ...named } }, { ec2: byId })))["pool-b"]).toEqual({
    ...BASE,
    ...byId,
  });
});

test("a flavor's spec replaces the pool's whole, and its ec2 takes nothing from another cloud's", async () => {
  const { spec } = ec2().nodeClass;
  expect((await classes(withOwn({ ec2: BASE }, { spec })))["pool-b"]).toEqual(spec);
  const other = { ...KWOK, version: "v1alpha1", spec: { other: true } };
  expect(await classes(withOwn(other, { ec2: spec }))).toEqual({ "pool-b": spec });
});

test("a pool's ec2 may leave to its flavors what a class needs, unless one of them uses it as it is", async () => {
  const { amiSelectorTerms, ...common } = BASE;
  const inputs = withOwn({ ec2: common }, { ec2: { amiSelectorTerms } });
  expect(await classes({ ...inputs, flavors: inputs.flavors.slice(1) })).toEqual({ "pool-b": BASE });
  expect((await planned(inputs)).errors).toEqual(["ec2-node-class nodeClass.ec2.amiSelectorTerms"]);
});

test("a finding points at the input that has the field, once", async () => {
  const latest = { amiSelectorTerms: [{ alias: "al2023@latest" }] };
  const inherited = await planned(withOwn({ spec: { ...BASE, ...latest } }, { ec2: { tags: { a: "b" } } }));
  expect(inherited.warnings).toEqual(["ami-latest nodeClass.spec.amiSelectorTerms[0].alias"]);
  const own = await planned(withOwn({ ec2: BASE }, { ec2: { role: "arn:aws:iam::123456789012:role/nodes" } }));
  expect([...own.errors, ...own.warnings]).toEqual(["iam-name-not-bare flavors[1].nodeClass.ec2.role"]);
});

test("a misspelt field is an error, and a newer one is sent to spec", async () => {
  const misspelt = await planned({ nodeClass: { ec2: { ...BASE, userdata: "x" } } });
  expect([misspelt.errors, misspelt.text]).toEqual([
    ["unknown-field nodeClass.ec2.userdata"],
    expect.stringContaining('"userData"'),
  ]);
  const newer = await planned({ nodeClass: { ec2: { ...BASE, kubelet: { cpuManagerPolicy: "static" } } } });
  expect(newer.text).toContain("nodeClass.spec");
});

test("unknown and secret values stay single leaves through the merge", async () => {
  const shared = { ...BASE, role: unknown(), userData: secret("#!/bin/bash\necho") };
  const own = (await classes(withOwn({ ec2: shared }, { ec2: { tags: { tier: unknown() } } })))["pool-b"];
  expect(own).toEqual({ ...shared, tags: { team: "ml", tier: expect.any(Held) } });
});
