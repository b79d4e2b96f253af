import Ajv from "ajv";
import { expect, test } from "vitest";
import poolSchema from "../../pool.schema.json";
import schema from "../../schema.json";
import {
  disruptionConfigArgsProvideDefaults,
  ingressConfigArgsProvideDefaults,
  queueConfigArgsProvideDefaults,
} from "../../sdk/nodejs/types/input";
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
    ([, { description }]) => !/^\S.* (Default: |Required\.).* Changing it /.test(description),
  );
  expect(lacking.map(([path]) => path)).toEqual([]);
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
