/** Leaves out of the bundles the parts of Pulumi's SDK that a component never runs. */
import type { Changes } from "./changes";
import { SDK_FIXES } from "./sdk-fixes";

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
  edits: SDK_FIXES,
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
