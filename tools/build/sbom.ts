/**
 * The inlined packages as a CycloneDX bill of materials, for scanners that see no dependencies in package.json.
 * It has no time and no serial number, so that two builds of one commit are equal. See https://cyclonedx.org/docs/1.6/json/.
 */
import { PACKAGE, json } from "../project";
import { inlinedPackages, type InlinedPackage } from "./inlined";

/** The package URL, by which scanners look up advisories. */
function purlOf({ name, version }: InlinedPackage): string {
  return `pkg:npm/${name.replace("@", "%40")}@${version}`;
}

function componentOf(inlined: InlinedPackage): object {
  const { name, version, license } = inlined;
  const purl = purlOf(inlined);
  return { type: "library", "bom-ref": purl, name, version, licenses: [{ expression: license }], purl };
}

export function sbom(inputs: string[]): string {
  const { name, version, license } = PACKAGE;
  const packages = inlinedPackages(inputs);
  return json({
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    version: 1,
    metadata: {
      // workpool itself has no package URL, since that would point at a name in a registry where it publishes nothing.
      component: { type: "application", "bom-ref": name, name, version, licenses: [{ expression: license }] },
    },
    components: packages.map(componentOf),
    dependencies: [{ ref: name, dependsOn: packages.map(purlOf) }],
  });
}
