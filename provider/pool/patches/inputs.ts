import * as z from "zod/mini";
import { errorRule } from "../../core/findings";
import { parsePath } from "../../core/path";
import { freeForm, list, map, must, object, optional, required, text, type Parsed } from "../../core/schema";
import { quote } from "../../core/words";

const AS_FIELD = "Changing it does what editing the patched fields does.\n\n`workpool review` tells what that is.";
export const FIELD_PATH = errorRule(
  "patch-path",
  'A field path is written like `spec.limits.cpu`, `spec.ports[0]` or `metadata.labels["example.com/tier"]`. Correct it.',
);

const fieldPath = text(
  must(
    FIELD_PATH,
    (path) =>
      !parsePath(path) &&
      `${quote(path)} is no field path. Write it like spec.ports[0] or metadata.labels["example.com/tier"].`,
  ),
);

const patch = object(
  {
    kind: required(text(), "The kind of the objects to patch.", AS_FIELD),
    name: optional(text(), "Their name. Default: any.", AS_FIELD),
    namespace: optional(text(), "Their namespace. Default: any.", AS_FIELD),
    merge: optional(
      freeForm,
      "A JSON merge patch.\n\nMaps are merged, and anything else is replaced. Default: none.",
      AS_FIELD,
    ),
    set: optional(
      map(z.unknown(), fieldPath),
      "Values to set after `merge`, by the path of their field.\n\nA path can lead into a list, by an item's position or its `name`, as in `spec.resourceGroups[0].flavors.gpu.resources.cpu.borrowingLimit`. Default: none.",
      AS_FIELD,
    ),
    remove: optional(list(fieldPath), "Paths to remove, after `merge` and `set`. Default: none.", AS_FIELD),
  },
  {
    title: "Patch",
    description:
      "An edit to emitted objects, for whatever has no input. It needs `merge`, `set` or `remove`.\n\nThe edited objects go through the same rules as any other.",
  },
);

export const patchInputs = {
  patches: optional(list(patch), "Edits to the emitted objects, applied in order. Default: none.", AS_FIELD),
  adopt: optional(
    list(text()),
    "Existing objects to import, as `Kind/name` or `Kind/namespace/name`. Default: none.",
    "Changing it replaces no node if the inputs match the objects.\n\n`workpool import` writes such inputs.",
  ),
};

export type PatchInputs = Parsed<typeof patch>;
