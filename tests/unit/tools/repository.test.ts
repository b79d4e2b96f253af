import { expect, test } from "vitest";
import { poolInputs } from "../../../provider/pool/inputs";
import { poolOutputs } from "../../../provider/pool/outputs";
import { typeOf } from "../../../tools/generate/model";
import { pulumiSchema } from "../../../tools/generate/pulumi-schema";
import { TAG, repositoryOf } from "../../../tools/repository";

const schemaIn = (env) => pulumiSchema(typeOf(poolInputs), typeOf(poolOutputs), repositoryOf(env));

test("a release on GitHub takes its addresses from its own repository, and keeps the Go module's name", () => {
  expect(schemaIn({ GITHUB_REPOSITORY: "example/pools", GITHUB_SERVER_URL: "https://github.com" })).toMatchObject({
    pluginDownloadURL: "github://api.github.com/example/pools",
    repository: "https://github.com/example/pools",
    logoUrl: `https://github.com/example/pools/raw/${TAG}/docs/logo.png`,
    language: { go: { modulePath: "github.com/workpool/pulumi-workpool/sdk/go" } },
  });
});

test("a release on another server never names the repository of the same name on github.com", () => {
  const schema = schemaIn({ GITHUB_REPOSITORY: "example/pools", GITHUB_SERVER_URL: "https://git.example.com" });
  expect(schema.pluginDownloadURL).toBe(`https://git.example.com/example/pools/releases/download/${TAG}`);
  expect(JSON.stringify(schema)).not.toContain("github.com/example");
});

test.each([{}, { GITHUB_REPOSITORY: "" }, { GITHUB_SERVER_URL: "https://github.com" }])(
  "with %j there is no repository, and the schema holds no address but those of upstream's manuals",
  (env) => {
    const hosts = JSON.stringify(schemaIn(env)).match(/(?<=:\/\/)[\w.-]+/g);
    expect(new Set(hosts)).toEqual(
      new Set(["karpenter.sh", "kueue.sigs.k8s.io", "kubernetes.io", "argo-rollouts.readthedocs.io"]),
    );
  },
);

test.each([
  ["GITHUB_REPOSITORY", "example"],
  ["GITHUB_REPOSITORY", "example/.."],
  ["GITHUB_REPOSITORY", "https://github.com/example/pools"],
  ["GITHUB_SERVER_URL", "github.com"],
  ["GITHUB_SERVER_URL", "http://git.example.com"],
  ["GITHUB_SERVER_URL", "https://github.com/example"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => repositoryOf({ GITHUB_REPOSITORY: "example/pools", [name]: value })).toThrow(name);
});
