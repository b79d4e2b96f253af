/** Leaves out of the bundles the parts of Pulumi's SDK that a component never runs, and mends its faults. */
import type { Changes } from "./changes";

/** kubernetesx extends Kubernetes classes as it loads. We use only its PodBuilder, which needs none. */
const NO_CLASSES =
  "module.exports = new Proxy(class {}, { get: (target, name) => (name in target ? target[name] : module.exports) });";

const NOTHING = "module.exports = {};";

export const FOR_PROVIDER: Changes = {
  stubs: [
    { file: "@pulumi/kubernetesx/kx.js", requires: "@pulumi/kubernetes", stub: NO_CLASSES },
    { file: "@pulumi/pulumi/index.js", requires: "./automation", stub: NOTHING },
    { file: "@pulumi/pulumi/index.js", requires: "./dynamic", stub: NOTHING },
    { file: "@pulumi/pulumi/runtime/index.js", requires: "./closure/codePaths", stub: NOTHING },
    { file: "@pulumi/pulumi/runtime/index.js", requires: "./closure/serializeClosure", stub: NOTHING },
    { file: "@pulumi/pulumi/runtime/index.js", requires: "./mocks", stub: NOTHING },
    { file: "@pulumi/pulumi/provider/server.js", requires: "source-map-support", stub: "exports.install = () => {};" },
    // gRPC reads .proto files only for its own diagnostics and load reports, which Pulumi does not use.
    { file: "@grpc/grpc-js/build/src/channelz.js", requires: "@grpc/proto-loader", stub: NOTHING },
    { file: "@grpc/grpc-js/build/src/orca.js", requires: "@grpc/proto-loader", stub: NOTHING },
  ],
  edits: [
    // The server crashes on a null that stands ahead of an Output in one input.
    {
      file: "@pulumi/pulumi/provider/server.js",
      text: 'else if (typeof input === "object") {',
      replacement: 'else if (typeof input === "object" && input !== null) {',
    },
    // The server reads this URN as a provider's reference, and so cuts the name off it.
    {
      file: "@pulumi/pulumi/provider/server.js",
      text: "createProviderResource(deletedWith)",
      replacement: "new resource.DependencyResource(deletedWith)",
    },
    // It passes the delete timeout as `pb_delete`, and drops three options that the engine sends.
    {
      file: "@pulumi/pulumi/provider/server.js",
      text: "customTimeouts: req.getCustomtimeouts()?.toObject(),",
      replacement: `
        customTimeouts: { ...req.getCustomtimeouts()?.toObject(), delete: req.getCustomtimeouts()?.getDelete() },
        additionalSecretOutputs: req.getAdditionalsecretoutputsList(),
        deleteBeforeReplace: req.getDeletebeforereplace(),
        replaceWith: req.getReplaceWithList().map((urn) => new resource.DependencyResource(urn)),`,
    },
    // It sends the engine three lines of its own log for every child, one call after the other.
    {
      file: "@pulumi/pulumi/log/index.js",
      text: "function debug(msg, resource, streamId, ephemeral) {",
      replacement: "function debug(msg, resource, streamId, ephemeral) { return Promise.resolve();",
    },
    // These format a stack for every promise and every child, to say where in this bundle it was made. Errors keep theirs.
    { file: "@pulumi/pulumi/runtime/debuggable.js", text: "value: new Error().stack", replacement: 'value: ""' },
    { file: "@pulumi/pulumi/resource.js", text: "Resource.stackTrace(4)", replacement: "[]" },
  ],
};

/** The commands talk to no engine: the PodBuilder gets Pulumi's Output class, and nothing else of it. */
export const FOR_COMMANDS: Changes = {
  stubs: [
    { file: "@pulumi/kubernetesx/kx.js", requires: "@pulumi/kubernetes", stub: NO_CLASSES },
    {
      file: "@pulumi/kubernetesx/kx.js",
      requires: "@pulumi/pulumi",
      stub: 'module.exports = { ...require("@pulumi/pulumi/output"), ComponentResource: class {} };',
    },
    {
      file: "@pulumi/pulumi/output.js",
      requires: "./resource",
      stub: "exports.Resource = { isInstance: () => false };",
    },
  ],
  edits: [],
};
