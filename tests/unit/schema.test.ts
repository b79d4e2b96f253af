import Ajv from "ajv";
import { expect, test } from "vitest";
import poolSchema from "../../pool.schema.json";
import { choice, defaulted, filled, list, object, optional, required, text } from "../../provider/core/schema";
import { poolInputs } from "../../provider/pool/inputs";
import schema from "../../schema.json";
import {
  disruptionConfigArgsProvideDefaults,
  ingressConfigArgsProvideDefaults,
  queueConfigArgsProvideDefaults,
} from "../../sdk/nodejs/types/input";
import { MEANINGS, undescribedChoices } from "../../tools/generate/choices";
import { fullDescription, typeOf, unclearDefaults } from "../../tools/generate/model";
import { planned, readYamlFile } from "../support/pools";

const { inputProperties } = schema.resources["workpool:index:WorkPool"];

/** Every input property, with the path that leads to it. */
function* inputs(properties, path = "") {
  for (const [name, property] of Object.entries(properties)) {
    const named = schema.types[(property.$ref ?? property.items?.$ref)?.replace("#/types/", "")];
    yield [path + name, property, named];
    if (named?.properties) yield* inputs(named.properties, `${path}${name}.`);
  }
}

test("every input says its default and what changing it does", () => {
  const lacking = [...inputs(inputProperties)].filter(
    ([, { description }]) => !/^\S.* (Default: |Required\.).* Changing it /s.test(description),
  );
  expect(lacking.map(([path]) => path)).toEqual([]);
});

test("every input's definition says what leaving it out means", () => {
  expect(unclearDefaults(typeOf(poolInputs))).toEqual([]);
});

test("the generator makes up no default, and names the inputs that state none or two", () => {
  const change = "Changing it does nothing.";
  const inner = object({ silent: optional(text(), "Text.", change) }, { title: "Inner" });
  const fields = {
    needed: required(text(), "Text.", change),
    valued: defaulted(text(), "a", "Text.", change),
    worded: optional(text(), "Text. Default: the pool's.", change),
    twice: defaulted(text(), "a", "Text. Default: `b`.", change),
    filled: filled(inner, "An object.", change),
  };
  const type = typeOf(object(fields, { title: "Outer" }));
  expect(unclearDefaults(type)).toEqual(["Outer.twice", "Outer.filled", "Inner.silent"]);
  expect(fullDescription(type.fields.filled)).toBe(`An object. ${change}`);
});

test("the schema describes every value of every enum, and no description is of a value that is gone", () => {
  const enums = Object.entries(schema.types).filter(([, type]) => type.enum);
  const described = enums.map(([token, type]) => [
    token.replace("workpool:index:", ""),
    Object.fromEntries(type.enum.map(({ value, description }) => [value, description])),
  ]);
  expect(Object.fromEntries(described)).toStrictEqual(MEANINGS);
});

test("the generator names each value of an enum that has no description", () => {
  const fields = {
    size: optional(choice("Size", ["small", "large"])),
    colours: optional(list(choice("Colour", ["red"]))),
  };
  const meanings = { Size: { small: "It is small." } };
  expect(undescribedChoices(typeOf(object(fields)), meanings)).toEqual(["Size.large", "Colour.red"]);
});

test("a field that a flavor inherits names the pool's value as its default, and the pool's own does not", () => {
  const pool = typeOf(poolInputs).fields;
  const flavor = pool.flavors.type.items.fields;
  for (const [own, shared] of [
    [flavor, pool],
    [flavor.disruption.type.fields, pool.disruption.type.fields],
  ]) {
    for (const name of Object.keys(own).filter((name) => name in shared && name !== "name")) {
      expect(fullDescription(own[name]), name).toMatch(/Default: the pool's.* Changing it /s);
      expect(fullDescription(shared[name]), name).not.toContain("Default: the pool's");
    }
  }
});

test("every object is plain, so that an SDK's defaults never blur it", () => {
  const blurred = [...inputs(inputProperties)].filter(
    ([, property, named]) => named?.properties && !(property.items ?? property).plain,
  );
  expect(blurred.map(([path]) => path)).toEqual([]);
});

test("the SDK's defaults are the provider's", async () => {
  const bySdk = {
    disruption: disruptionConfigArgsProvideDefaults({}),
    ingressConfig: ingressConfigArgsProvideDefaults({}),
    queue: queueConfigArgsProvideDefaults({}),
  };
  expect(bySdk).toMatchObject({
    disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "10m" },
    ingressConfig: { controllerReplicas: 1, nlbTargetType: "ip", enableMetrics: false },
  });
  expect((await planned({ limits: { cpu: "10" }, ...bySdk })).manifests).toEqual(
    (await planned({ limits: { cpu: "10" }, ingressConfig: {} })).manifests,
  );
});

test("the JSON Schema takes good pools and refuses bad ones", () => {
  const valid = new Ajv({ allowUnionTypes: true }).compile(poolSchema);
  for (const pool of [
    readYamlFile("examples/pool.yaml"),
    readYamlFile("tests/cases/everything.yaml"),
    { limits: { cpu: 4 } },
  ])
    expect(valid(pool)).toBe(true);
  for (const pool of [
    { flavours: [] },
    { teams: [{}] },
    { weight: 0 },
    { queue: { sharing: "all" } },
    { nodeLabels: { a: 1 } },
  ])
    expect(valid(pool)).toBe(false);
});
