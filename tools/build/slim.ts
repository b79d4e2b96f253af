/** Leaves out of the bundles the parts of Pulumi's SDK that a component never runs. They are most of its start-up time. */
import type { Plugin } from "esbuild";
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { ROOT } from "../project";

const PULUMI = join(ROOT, "node_modules", "@pulumi", "pulumi");

/** kubernetesx extends Kubernetes classes as it loads. We use only its PodBuilder, which needs none. */
const NO_CLASSES =
  "module.exports = new Proxy(class {}, { get: (target, name) => (name in target ? target[name] : module.exports) });";

function replacing(name: string, replacement: (path: string, importer: string) => string | undefined): Plugin {
  return {
    name,
    setup(build): void {
      build.onResolve({ filter: /./ }, ({ path, importer }) => {
        const contents = replacement(path, importer.split(sep).join("/"));
        return contents === undefined ? undefined : { path: `${name}:${path}`, namespace: name, pluginData: contents };
      });
      build.onLoad({ filter: /./, namespace: name }, ({ pluginData }) => ({
        contents: pluginData as string,
        resolveDir: ROOT,
      }));
    },
  };
}

/** File, text and its replacement. The build fails if the text is gone, so that an upgrade cannot drop one unseen. */
const EDITS: [string, string, string][] = [
  // The server crashes on a null that stands ahead of an Output in one input.
  [
    "provider/server.js",
    'else if (typeof input === "object") {',
    'else if (typeof input === "object" && input !== null) {',
  ],
  // These two format a stack for every promise and every child, to say where in this bundle it was made. Errors keep theirs.
  ["runtime/debuggable.js", "value: new Error().stack", 'value: ""'],
  ["resource.js", "Resource.stackTrace(4)", "[]"],
];

const edits: Plugin = {
  name: "edits",
  setup(build): void {
    build.onLoad({ filter: /@pulumi[\\/]pulumi[\\/].*\.js$/ }, ({ path }) => {
      const [file, text, replacement] = EDITS.find(([file]) => join(PULUMI, file) === path) ?? [];
      if (!text || !replacement) return undefined;
      const source = readFileSync(path, "utf8");
      if (!source.includes(text))
        throw new Error(`@pulumi/pulumi/${file} no longer holds ${text}. Update tools/build/slim.ts.`);
      return { contents: source.replace(text, replacement) };
    });
  },
};

export const FOR_PROVIDER: Plugin[] = [
  replacing("provider", (path, importer) => {
    if (importer.includes("/kubernetesx/")) return path === "@pulumi/kubernetes" ? NO_CLASSES : undefined;
    if (!importer.includes("/@pulumi/pulumi/")) return undefined;
    if (path === "source-map-support") return "exports.install = () => {};";
    return /^\.\/(automation|dynamic|mocks|closure\/\w+)$/.test(path) ? "module.exports = {};" : undefined;
  }),
  edits,
];

/** The commands talk to no engine: the PodBuilder gets Pulumi's Output class, and nothing else of it. */
export const FOR_COMMANDS: Plugin[] = [
  replacing("commands", (path, importer) => {
    if (importer.endsWith("/@pulumi/pulumi/output.js") && path === "./resource")
      return "exports.Resource = { isInstance: () => false };";
    if (!importer.includes("/kubernetesx/")) return undefined;
    return {
      "@pulumi/kubernetes": NO_CLASSES,
      "@pulumi/pulumi": 'module.exports = { ...require("@pulumi/pulumi/output"), ComponentResource: class {} };',
    }[path];
  }),
];
