import { NODE_SDK } from "../../provider/core/package";
import { PACKAGE } from "../project";
import { TAG, type Repository } from "../repository";

/** A name, and not an address: programs point it at a copy of the SDK with `replace`. */
export const GO_MODULE = "github.com/workpool/pulumi-workpool/sdk/go";

export const LANGUAGES: Record<string, { title: string; name: string; example: string; note?: string }> = {
  nodejs: {
    title: "Node.js",
    name: NODE_SDK,
    example: "typescript",
    note: "\nIt needs no build. To take it from a folder, run `npm install --install-links FOLDER`.\n",
  },
  python: { title: "Python", name: "pulumi_workpool", example: "python" },
  go: { title: "Go", name: `${GO_MODULE}/workpool`, example: "go" },
  dotnet: { title: ".NET", name: "Pulumi.Workpool", example: "csharp" },
  java: { title: "Java", name: "com.workpool:workpool", example: "java" },
};

export function sdkReadme(language: string, repository?: Repository): string {
  const { title, name, example, note = "" } = LANGUAGES[language];
  const page = (path: string): string =>
    repository ? `[${path}](${repository.url}/blob/${TAG}/${path})` : `\`${path}\``;
  return `# workpool for ${title}

${PACKAGE.description}

This is the SDK \`${name}\`, made by \`npm run generate\`. It needs Pulumi 3.221 or later, and Node.js 20 or later for the provider.
Do not download it by that name: workpool publishes nothing there, so what you would get is someone else's.

In workpool's repository, ${page("docs/installation-configuration.md")} says how to install it,
${page("docs/inputs.md")} lists the inputs, and ${page(`examples/${example}`)} is an example.
${note}`;
}
