/** `--instance-types FILE`: a pool's `instanceTypes`, for the sources that cannot hold them. */
import type { AddedType } from "../clouds/machine";
import { dig } from "../core/data";
import { Report, hasErrors } from "../core/findings";
import { derive } from "../core/held";
import { parse } from "../core/shape";
import { Doc } from "../kinds/doc";
import { NODE_POOL_KIND } from "../kinds/node-pool/kind";
import { checkInstanceTypes, instanceTypes } from "../pool/nodes/instance-types";
import { MAX_YAML_MIB } from "./bounds";
import { readSource } from "./files";
import { formatFileFinding } from "./located";
import { Unusable } from "./unusable";
import { readYaml } from "./yaml";

/** The file holds the list, or a pool that has it. */
export async function readInstanceTypes(file: string): Promise<AddedType[]> {
  const source = await readSource(file, MAX_YAML_MIB);
  const documents = readYaml(source, () => "pulumi");
  const path = Array.isArray(documents[0]?.value) ? [] : ["instanceTypes"];
  const written = dig(documents[0]?.value, ...path);
  if (documents.length !== 1 || written === undefined)
    throw new Unusable(
      `${source.name}: --instance-types takes one list, such as [{name: big, capacity: {cpu: "8", memory: 30Gi}}], or one pool that has instanceTypes.`,
    );
  const report = new Report({
    origin: (field) => ({
      path: ["instanceTypes", ...field],
      isInput: true,
      file: source.name,
      ...documents[0].position([...path, ...field]),
    }),
  });
  const { value } = parse(instanceTypes, written, report);
  checkInstanceTypes(value, [], report);
  if (hasErrors(report.findings)) throw new Unusable(report.findings.map(formatFileFinding).join("\n"));
  return value as AddedType[];
}

/** An entry of the object's own pool wins over one of the same name. */
export function withInstanceTypes(docs: Doc[], added: AddedType[]): Doc[] {
  const joined = (own: AddedType[] = []): AddedType[] => [
    ...own,
    ...added.filter(({ name }) => !own.some((type) => type.name === name)),
  ];
  return docs.map((doc) =>
    doc.is(NODE_POOL_KIND)
      ? new Doc(doc.manifest, { ...doc.provenance, instanceTypes: derive(doc.provenance.instanceTypes, joined) })
      : doc,
  );
}
