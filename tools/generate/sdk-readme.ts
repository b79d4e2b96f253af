import { NODE_SDK } from "../../provider/names";
import { PACKAGE } from "../project";

export const LANGUAGES: Record<string, { title: string; name: string; example: string }> = {
  nodejs: { title: "Node.js", name: NODE_SDK, example: "typescript" },
  python: { title: "Python", name: "pulumi_workpool", example: "python" },
  go: { title: "Go", name: `${PACKAGE.homepage.replace("https://", "")}/sdk/go/workpool`, example: "go" },
  dotnet: { title: ".NET", name: "Pulumi.Workpool", example: "csharp" },
  java: { title: "Java", name: "com.workpool:workpool", example: "java" },
};

export function sdkReadme(language: string): string {
  const { title, name, example } = LANGUAGES[language];
  const link = (path: string): string => `${PACKAGE.homepage}/blob/main/${path}`;
  return `# workpool for ${title}

${PACKAGE.description}

This is the SDK \`${name}\`, made by \`npm run generate\`. It needs Pulumi 3.221 or later, and Node.js 20 or later for the provider.
See [an example](${link(`examples/${example}`)}), [the inputs](${link("docs/inputs.md")}) and [how to install](${link("docs/installation-configuration.md")}).
`;
}
