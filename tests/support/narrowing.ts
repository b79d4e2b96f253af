/** Lists what a Pulumi schema drops, narrows or changes from an earlier one. */
export function breaks(old, now) {
  const found = [];
  const shape = ({ type, $ref, items, additionalProperties, plain }) => ({
    type,
    $ref,
    plain,
    items: items && shape(items),
    values: additionalProperties && shape(additionalProperties),
  });
  function compare(owner, before = {}, after = {}, requiredBefore = [], requiredAfter = []) {
    for (const [name, property] of Object.entries(before)) {
      if (!after[name]) found.push(`${owner}.${name} is gone`);
      else if (JSON.stringify(shape(property)) !== JSON.stringify(shape(after[name])))
        found.push(`${owner}.${name} has another type`);
      else if (property.default !== after[name].default) found.push(`${owner}.${name} has another default`);
      else if (requiredBefore.includes(name) !== requiredAfter.includes(name))
        found.push(`${owner}.${name} changes whether it is required`);
    }
    if (inputTypes.has(owner))
      found.push(
        ...requiredAfter.filter((name) => !before[name]).map((name) => `${owner}.${name} is new and required`),
      );
  }
  const inputTypes = new Set(Object.keys(old.resources).map((token) => `${token} inputs`));
  for (
    const pending = Object.values(old.resources).map(({ inputProperties }) => inputProperties);
    pending.length > 0;
  ) {
    for (const [, token] of JSON.stringify(pending.pop()).matchAll(/#\/types\/([^"]+)/g))
      if (!inputTypes.has(token) && inputTypes.add(token)) pending.push(old.types[token]);
  }
  for (const [token, before] of [...Object.entries(old.resources), ...Object.entries(old.types)]) {
    const after = now.resources[token] ?? now.types[token] ?? {};
    compare(token, before.properties, after.properties, before.required, after.required);
    compare(
      `${token} inputs`,
      before.inputProperties,
      after.inputProperties,
      before.requiredInputs,
      after.requiredInputs,
    );
    for (const { name, value } of before.enum ?? []) {
      if (!after.enum?.some((member) => member.name === name && member.value === value))
        found.push(`${token}.${name} is gone`);
    }
  }
  return found;
}

/** Lists the bounds and lenient types of a JSON Schema that a later one tightens. */
export function tightened(old, now, path = "") {
  if (typeof old !== "object" || typeof now !== "object") return [];
  const raised = ["minimum", "minItems"].filter((bound) => now[bound] > (old[bound] ?? -Infinity));
  const lowered = ["maximum", "maxItems"].filter((bound) => now[bound] < (old[bound] ?? Infinity));
  const lost = Array.isArray(old.type) && old.type.some((type) => ![now.type].flat().includes(type)) ? ["type"] : [];
  return [
    ...[...raised, ...lowered, ...lost].map((key) => `${path}/${key}`),
    ...Object.keys(old).flatMap((key) => tightened(old[key], now[key], `${path}/${key}`)),
  ];
}
