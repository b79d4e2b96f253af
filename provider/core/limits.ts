/** Rules on the planned objects as a whole. */
import { errorRule, type Report } from "./findings";
import { Held, entriesOf, isUnknown, peek } from "./held";
import { identityOf, keyOf, type Planned } from "./object";
import { formatPath } from "./path";
import { quote } from "./words";

const LONG_NAME = errorRule(
  "name-too-long",
  "A generated name has more than 63 characters. Shorten the names that it is made of, or set its name yourself.",
);
const TWICE = errorRule("same-identity", "Two objects would have one kind, namespace and name. Rename one.");
const TOO_MANY = errorRule("too-many-objects", "A pool makes 5,000 objects at most. Split it.");
const TOO_LARGE = errorRule(
  "object-too-large",
  "An object takes 1 MiB, and its annotations 256 KiB. Shorten what goes into it.",
);

const MAX_NAME = 63;
const MAX_OBJECTS = 5000;
const MAX_BYTES = 2 ** 20;
const MAX_ANNOTATION_BYTES = 2 ** 18;

function sizeOf(tree: unknown): number {
  return Buffer.byteLength(
    JSON.stringify(tree, (_, value: unknown) => (value instanceof Held ? (value.value as unknown) : value)),
  );
}

export function checkObjects(objects: Planned[], report: Report): void {
  if (objects.length > MAX_OBJECTS)
    report.add(
      TOO_MANY,
      [],
      `The pool would make ${objects.length} objects, and the most is ${MAX_OBJECTS}. Split it.`,
    );
  const seen = new Map<string, Planned>();
  for (const object of objects) {
    const { manifest, path } = object;
    const { name, namespace, annotations } = manifest.metadata;
    if (name.length > MAX_NAME && !object.userNamed) {
      report.add(
        LONG_NAME,
        path,
        `The name ${quote(name)} would have ${name.length} characters, and the most is ${MAX_NAME}. Shorten the names that it is made of.`,
      );
    }
    for (const identity of [
      `key ${manifest.kind} ${keyOf(object)}`,
      ...(isUnknown(namespace) ? [] : [identityOf(manifest)]),
    ]) {
      const other = seen.get(identity);
      if (other)
        report.add(
          TWICE,
          path,
          `${quote(identityOf(manifest))} also comes from ${formatPath(other.path)}. Rename one.`,
        );
      seen.set(identity, object);
    }
    const bytes = sizeOf(manifest);
    const annotated = entriesOf(annotations).reduce(
      (total, [key, value]) => total + Buffer.byteLength(key + String(peek(value))),
      0,
    );
    if (bytes > MAX_BYTES || annotated > MAX_ANNOTATION_BYTES) {
      report.add(
        TOO_LARGE,
        path,
        `${quote(identityOf(manifest))} would take ${bytes} bytes, ${annotated} of them in annotations. The most is ${MAX_BYTES}, and ${MAX_ANNOTATION_BYTES} for annotations. Shorten it.`,
      );
    }
  }
}
