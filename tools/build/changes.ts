/** Changes dependencies on their way into a bundle. The build fails unless every change found its place. */
import type { OnLoadResult, PartialMessage, Plugin } from "esbuild";
import { readFileSync } from "node:fs";
import { sep } from "node:path";

/** Where `file` requires a module, it gets the source text `stub` instead. */
interface Stub {
  file: string;
  requires: string;
  stub: string;
}

/** Replaces a text that stands exactly once in `file`. A file may have several edits, which are made in order. */
export interface Edit {
  file: string;
  text: string;
  replacement: string;
  /** What goes wrong without it, and the test that shows that. */
  fault: string;
}

/** Each `file` is a path beneath node_modules, such as "@pulumi/pulumi/index.js". */
export interface Changes {
  stubs: Stub[];
  edits: Edit[];
}

const WAY_OUT = 'Run `npm ci`. If that does not help, see "Upgrading Pulumi\'s SDK" in CONTRIBUTING.md.';

/** Compares only the end, since esbuild follows symbolic links and node_modules may then lie anywhere. */
function isFile(path: string, file: string): boolean {
  return path.split(sep).join("/").endsWith(`/${file}`);
}

function misplacedMessage({ file, text, fault }: Edit, count: number): string {
  return `${file} should hold \`${text}\` once, but holds it ${count} times. The edit mends this: ${fault} ${WAY_OUT}`;
}

/** Reports every edit that finds no place, so that one build shows all that an upgrade takes. */
function edited(path: string, edits: Edit[]): OnLoadResult {
  let contents = readFileSync(path, "utf8");
  const errors: PartialMessage[] = [];
  for (const edit of edits) {
    const parts = contents.split(edit.text);
    if (parts.length === 2) contents = parts.join(edit.replacement);
    else errors.push({ text: misplacedMessage(edit, parts.length - 1) });
  }
  return { contents, errors };
}

function unusedMessage(change: Stub | Edit): string {
  const what = "requires" in change ? `The stub for ${change.requires}` : `The edit of \`${change.text}\``;
  return `${what} in ${change.file} matched nothing in the bundle. ${WAY_OUT}`;
}

export function changing({ stubs, edits }: Changes): Plugin {
  return {
    name: "changes",
    setup(build): void {
      const unused = new Set([...stubs, ...edits]);

      build.onResolve({ filter: /./ }, ({ path, importer, resolveDir }) => {
        const found = stubs.find(({ file, requires }) => requires === path && isFile(importer, file));
        if (!found) return undefined;
        unused.delete(found);
        return { path: `${found.file}:${path}`, namespace: "stub", pluginData: { contents: found.stub, resolveDir } };
      });

      build.onLoad({ filter: /./, namespace: "stub" }, ({ pluginData }) => pluginData as { contents: string });

      build.onLoad({ filter: /\.js$/, namespace: "file" }, ({ path }) => {
        const found = edits.filter(({ file }) => isFile(path, file));
        if (found.length === 0) return undefined;
        for (const edit of found) unused.delete(edit);
        return edited(path, found);
      });

      build.onEnd(() => ({ errors: [...unused].map((change) => ({ text: unusedMessage(change) })) }));
    },
  };
}
