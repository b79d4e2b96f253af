import { load } from "js-yaml";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { goProgram } from "../../tools/testbed/programs";
import { planned, readYamlFile } from "../support/pools";

const WAIVED = {
  "template.spec.taints[].timeAdded": "Kubernetes sets it",
  "template.spec.startupTaints[].timeAdded": "Kubernetes sets it",
};

function crdFields({ properties, items }, path) {
  if (items?.properties) return crdFields(items, `${path}[]`);
  return properties
    ? Object.entries(properties).flatMap(([name, schema]) => crdFields(schema, path ? `${path}.${name}` : name))
    : [path];
}

function has(value, [step, ...rest]) {
  if (step === undefined || value === undefined) return value !== undefined;
  return step.endsWith("[]")
    ? (value[step.slice(0, -2)] ?? []).some((item) => has(item, rest))
    : has(value[step], rest);
}

test("every field of the pinned NodePool CRD is set by some input, or is waived by name", async () => {
  const crd = load(readFileSync(join(await goProgram("karpenter"), "crds", "karpenter.sh_nodepools.yaml"), "utf8"));
  const fields = crdFields(crd.spec.versions[0].schema.openAPIV3Schema.properties.spec, "");
  const pools = [
    readYamlFile("tests/cases/everything.yaml"),
    { replicas: 1, quota: {}, startupTaints: [{ key: "a", value: "b", effect: "NoSchedule" }] },
  ];
  const specs = (await Promise.all(pools.map(planned))).flatMap(({ all }) => all("NodePool")).map(({ spec }) => spec);
  expect(fields.filter((field) => !specs.some((spec) => has(spec, field.split(".")))).sort()).toEqual(
    Object.keys(WAIVED).sort(),
  );
});
