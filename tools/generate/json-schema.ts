/** pool.schema.json, with which editors complete and check a pool file. */
import { mapValues, nonEmpty, type Fields } from "../../provider/core/data";
import { describeField, describeType } from "./descriptions";
import { namedTypes, type Type } from "./model";

function objectSchema(owner: Type): Fields {
  const { fields = {} } = owner;
  return {
    type: "object",
    description: describeType(owner),
    properties: mapValues(fields, (field, name) => ({
      ...reference(field.type),
      description: describeField(owner, name),
      default: field.default,
    })),
    required: nonEmpty(Object.keys(fields).filter((name) => fields[name].required)),
    additionalProperties: false,
  };
}

function reference({
  type,
  title,
  fields,
  items,
  lenient,
  enum: choices,
  minimum,
  maximum,
  minItems,
  maxItems,
}: Type): Fields {
  // Draft 7 ignores whatever stands beside a $ref.
  if (fields) return { allOf: [{ $ref: `#/definitions/${title}` }] };
  const inner = { [type === "array" ? "items" : "additionalProperties"]: items && reference(items) };
  return { type: lenient ? [type, ...lenient] : type, enum: choices, minimum, maximum, minItems, maxItems, ...inner };
}

export function jsonSchema(inputs: Type): Fields {
  const objects = [...namedTypes(inputs)].filter(([, type]) => type.fields && type !== inputs);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    $comment: "Made by `npm run generate`. Do not edit.",
    title: inputs.title,
    ...objectSchema(inputs),
    definitions: Object.fromEntries(objects.map(([name, type]) => [name, objectSchema(type)])),
  };
}
