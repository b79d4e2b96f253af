/** schema.json */
import { mapValues, nonEmpty, type Fields } from "../../provider/core/data";
import { NODE_SDK, TYPE } from "../../provider/core/package";
import { PACKAGE } from "../project";
import { TAG, type Repository } from "../repository";
import { MEANINGS } from "./choices";
import { describeField, describeType } from "./descriptions";
import { namedTypes, type Type } from "./model";
import { examplePrograms } from "./programs";
import { GO_MODULE, sdkReadme } from "./sdk-readme";

export const DISPLAY_NAME = "WorkPool";
/** The Pulumi Registry asks for one sentence that names the package. */
export const SUMMARY = `${DISPLAY_NAME} declares a pool of batch capacity on Kubernetes, with its Karpenter NodePools, Kueue queues and Leases.`;

const PULUMI_SDK = { node: "^3.221.0", python: ">=3.221.0,<4.0.0", java: "1.36.1", dotnet: "[3.100.0,4)" };

function token(name: string): string {
  return `workpool:index:${name}`;
}

/**
 * In inputs, all that is not held is plain. Objects always are: an SDK fills the defaults of any other object
 * inside an `apply`, which turns one unknown or secret leaf into an unknown or secret whole.
 */
function reference(type: Type, isInput: boolean): Fields {
  const plain = (isInput && type.type !== undefined && !type.held) || undefined;
  if (type.title) return { $ref: `#/types/${token(type.title)}`, plain };
  if (!type.type) return { $ref: "pulumi.json#/Any" };
  const items = type.items && reference(type.items, isInput);
  return { type: type.type, [type.type === "array" ? "items" : "additionalProperties"]: items, plain };
}

function properties(owner: Type, isInput: boolean): Fields {
  return mapValues(owner.fields ?? {}, (field, name) => ({
    ...reference(field.type, isInput),
    description: describeField(owner, name),
    default: field.default,
  }));
}

function requiredOf({ fields = {} }: Type): string[] | undefined {
  return nonEmpty(Object.keys(fields).filter((name) => fields[name].required));
}

/** A name that is valid in every language: `internet-facing` is InternetFacing. */
function memberName(value: string): string {
  return value.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function member(title: string, value: string): Fields {
  return { name: memberName(value), value, description: MEANINGS[title][value] };
}

function definition(title: string, type: Type, isInput: boolean): Fields {
  if (type.enum) return { type: "string", enum: type.enum.map((value) => member(title, value)) };
  return {
    type: "object",
    description: describeType(type),
    properties: properties(type, isInput),
    required: requiredOf(type),
  };
}

function definitions(root: Type, isInput: boolean): Fields {
  const named = [...namedTypes(root)].filter(([, type]) => type !== root);
  return Object.fromEntries(named.map(([title, type]) => [token(title), definition(title, type, isInput)]));
}

/** Pulumi's generators keep only an SDK's own language of a section that is marked like this. */
function exampleUsage(): string {
  const blocks = examplePrograms().map(({ block }) => block);
  return `{{% examples %}}
## Example Usage
{{% example %}}
### Two teams share 32 GPUs

${blocks.join("\n")}
{{% /example %}}
{{% /examples %}}`;
}

export function pulumiSchema(inputs: Type, outputs: Type, repository?: Repository): Fields {
  return {
    name: "workpool",
    version: PACKAGE.version,
    displayName: DISPLAY_NAME,
    description: SUMMARY,
    keywords: ["pulumi", "kubernetes", "karpenter", "kueue", "kind/component", "category/infrastructure"],
    publisher: "workpool",
    license: PACKAGE.license,
    homepage: repository?.url,
    repository: repository?.url,
    logoUrl: repository && `${repository.url}/raw/${TAG}/docs/logo.png`,
    // Without one, Pulumi asks only its own hosts: see fallbackSource in pulumi/pulumi, sdk/go/common/workspace/plugins.go.
    pluginDownloadURL: repository?.pluginDownloadURL,
    meta: { supportPack: true },
    language: {
      nodejs: {
        packageName: NODE_SDK,
        packageDescription: PACKAGE.description,
        readme: sdkReadme("nodejs", repository),
        respectSchemaVersion: true,
        dependencies: { "@pulumi/pulumi": PULUMI_SDK.node },
      },
      python: {
        readme: sdkReadme("python", repository),
        respectSchemaVersion: true,
        pyproject: { enabled: true },
        inputTypes: "classes-and-dicts",
        requires: { pulumi: PULUMI_SDK.python },
      },
      go: {
        importBasePath: `${GO_MODULE}/workpool`,
        modulePath: GO_MODULE,
        respectSchemaVersion: true,
      },
      csharp: { respectSchemaVersion: true, packageReferences: { Pulumi: PULUMI_SDK.dotnet } },
      java: {
        basePackage: "com.workpool",
        buildFiles: "gradle",
        dependencies: { "com.pulumi:pulumi": PULUMI_SDK.java },
      },
    },
    types: { ...definitions(inputs, true), ...definitions(outputs, false) },
    resources: {
      [TYPE]: {
        isComponent: true,
        description: `${inputs.description}\n\n${exampleUsage()}`,
        inputProperties: properties(inputs, true),
        properties: properties(outputs, false),
        required: requiredOf(outputs),
      },
    },
  };
}
