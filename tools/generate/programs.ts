/** The example program in each language, from the files that tests/stack/languages.test.ts runs. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../project";

export interface Program {
  /** The Pulumi Registry's name for it, which is also that of its folder in examples/. */
  language: string;
  /** A fenced block of Markdown. */
  block: string;
}

const FILES = {
  typescript: "index.ts",
  python: "__main__.py",
  go: "main.go",
  csharp: "Program.cs",
  java: "src/main/java/example/App.java",
  yaml: "Pulumi.yaml",
};

/** What points a project at the plugin of a clone. A reader has installed the plugin in another way. */
const LOCAL_PLUGIN = /^plugins:\n( .*\n)+/m;

export function examplePrograms(): Program[] {
  return Object.entries(FILES).map(([language, file]) => {
    const source = readFileSync(join(ROOT, "examples", language, file), "utf8").replace(LOCAL_PLUGIN, "");
    return { language, block: `\`\`\`${language}\n${source}\`\`\`` };
  });
}
