import { load, loadAll } from "js-yaml";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mapValues } from "../../provider/core/data";
import { ec2Inputs } from "../../provider/pool/nodes/ec2-inputs";
import { typeOf } from "../../tools/generate/model";
import { otherCrds } from "../../tools/testbed/crds";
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

test("nodeClass.ec2 has the fields, the types and the choices of the pinned EC2NodeClass CRD", () => {
  const ofCrd = ({ type, enum: choices, properties, items, additionalProperties: values }) => ({
    type,
    choices: choices?.toSorted(),
    fields: properties && mapValues(properties, ofCrd),
    items: (items ?? values) && ofCrd(items ?? values),
  });
  const ofInput = ({ type, enum: choices, fields, items }) => ({
    type,
    choices: choices?.toSorted(),
    fields: fields && mapValues(fields, (field) => ofInput(field.type)),
    items: items && ofInput(items),
  });
  const crds = otherCrds().flatMap((file) => loadAll(readFileSync(file, "utf8")));
  const { versions } = crds.find((crd) => crd?.spec.names.kind === "EC2NodeClass").spec;
  expect(ofInput(typeOf(ec2Inputs))).toEqual(ofCrd(versions[0].schema.openAPIV3Schema.properties.spec));
});
