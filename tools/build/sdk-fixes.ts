/** Faults of the provider's server in Pulumi's SDK, which the bundle mends. Drop each once upstream has mended it. */
import type { Edit } from "./changes";

const file = "@pulumi/pulumi/provider/server.js";

export const SDK_FIXES: Edit[] = [
  {
    fault: "A null that stands ahead of an Output in one input crashes the server (tests/stack/engine.test.ts).",
    file,
    text: 'else if (typeof input === "object") {',
    replacement: 'else if (typeof input === "object" && input !== null) {',
  },
  {
    fault:
      "The URN in deletedWith is read as a provider's reference, and loses its name (tests/stack/options.test.ts).",
    file,
    text: "createProviderResource(deletedWith)",
    replacement: "new resource.DependencyResource(deletedWith)",
  },
  {
    fault: "The delete timeout arrives as pb_delete, and three options are dropped (tests/stack/options.test.ts).",
    file,
    text: "customTimeouts: req.getCustomtimeouts()?.toObject(),",
    replacement: `
      customTimeouts: { ...req.getCustomtimeouts()?.toObject(), delete: req.getCustomtimeouts()?.getDelete() },
      additionalSecretOutputs: req.getAdditionalsecretoutputsList(),
      deleteBeforeReplace: req.getDeletebeforereplace(),
      replaceWith: req.getReplaceWithList().map((urn) => new resource.DependencyResource(urn)),`,
  },
];
