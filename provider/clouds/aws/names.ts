/** The names that AWS's instance types have. New ones come often, so one that is missing here only draws a warning. */
import { remembered, unique } from "../../core/data";
import { INSTANCE_TYPE } from "../clouds";
import { standsAlone, type AddedType } from "../machine";
import { catalogue } from "./catalogue";
import { AWS_GROUP, labelReaders } from "./labels";

const READERS = labelReaders(AWS_GROUP);
const VALUES = new Map<string, string[]>();

/** What the name of a type says of one label, under the domain `group`. */
export function labelOfName(name: string, key: string, group: string): string | undefined {
  return READERS.get(key.replace(`${group}/`, `${AWS_GROUP}/`))?.(name);
}

/** The values of a label such as "instance-family", or the types' names for "instance-type". */
export function valuesOf(label: string): string[] {
  return remembered(VALUES, label, () => {
    const { types, undescribed } = catalogue();
    const read = READERS.get(label === "instance-type" ? INSTANCE_TYPE : `${AWS_GROUP}/${label}`);
    const all = [...types.map((type) => read?.(type.name, type)), ...undescribed.map((name) => read?.(name))];
    return unique(all.filter((value) => value !== undefined)).sort();
  });
}

/** Whether there are figures for the type of that name, or for a type of the family of that name. */
export function isDescribed(name: string, added: readonly AddedType[]): boolean {
  const family = `${name}.`;
  const isMeant = (type: { name: string }): boolean => type.name === name || type.name.startsWith(family);
  return catalogue().types.some(isMeant) || added.filter(standsAlone).some(isMeant);
}
