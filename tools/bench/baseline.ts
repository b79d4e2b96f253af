/** What workpool is measured against: an unbundled provider that checks nothing, and registers the objects of a JSON file. */
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { readFileSync } from "node:fs";

const TYPE = "baseline:index:Objects";
const resource = { isComponent: true, inputProperties: { file: { type: "string" } } };

void pulumi.provider.main(
  {
    version: "0.0.1",
    schema: JSON.stringify({ name: "baseline", version: "0.0.1", resources: { [TYPE]: resource } }),
    async construct(name, _type, inputs, options): Promise<pulumi.provider.ConstructResult> {
      const parent = new pulumi.ComponentResource(TYPE, name, {}, options);
      const objects = JSON.parse(readFileSync(inputs.file as string, "utf8")) as k8s.apiextensions.CustomResourceArgs[];
      objects.forEach((object, i) => new k8s.apiextensions.CustomResource(`${name}-${i}`, object, { parent }));
      return { urn: parent.urn, state: {} };
    },
  },
  process.argv.slice(2),
);
