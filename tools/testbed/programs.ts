import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../project";
import { CACHE, cached, need } from "./cache";
import { goBuild, goModule, goSource } from "./go";

interface GoProgram {
  /** The folder of tools/go whose go.mod pins it. */
  module: string;
  pkg: string;
  /** Names both a build tag, and a file `NAME.mod` that takes the place of go.mod. */
  variant?: string;
  /** Folders to keep beside the program, from the Go module that holds them. */
  assets?: { from: string; folders: Record<string, string> };
}

const KUEUE = {
  pkg: "sigs.k8s.io/kueue/cmd/kueue",
  assets: {
    from: "sigs.k8s.io/kueue",
    folders: { crds: "config/components/crd/bases", config: "config" },
  },
};

const GO_PROGRAMS = {
  kueue: { module: "kueue", ...KUEUE },
  "older-kueue": { module: "older-kueue", ...KUEUE },
  "kueue-oracle-0.19.2": { module: "kueue", pkg: "./oracle" },
  "kueue-oracle-0.17.0": { module: "kueue", pkg: "./oracle", variant: "older" },
  karpenter: {
    module: "karpenter",
    pkg: "sigs.k8s.io/karpenter/kwok",
    assets: { from: "sigs.k8s.io/karpenter", folders: { crds: "pkg/apis/crds", "kwok-crds": "kwok/apis/crds" } },
  },
  kwok: {
    module: "kwok",
    pkg: "sigs.k8s.io/kwok/cmd/kwok",
    assets: { from: "sigs.k8s.io/kwok", folders: { stages: "kustomize/stage" } },
  },
  argo: {
    module: "argo",
    pkg: "github.com/argoproj/argo-rollouts/cmd/rollouts-controller",
    assets: { from: "github.com/argoproj/argo-rollouts", folders: { crds: "manifests/crds" } },
  },
  oracle: { module: "karpenter", pkg: "./oracle" },
  sdkgen: { module: "languages", pkg: "./sdkgen" },
  "pulumi-language-java": { module: "languages", pkg: "github.com/pulumi/pulumi-java/pkg/cmd/pulumi-language-java" },
  kubeconform: { module: "kubeconform", pkg: "github.com/yannh/kubeconform/cmd/kubeconform" },
} satisfies Record<string, GoProgram>;

export type GoProgramName = keyof typeof GO_PROGRAMS;

function digest(parts: (string | Buffer)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);
}

/** The folder that holds the program, under its own name, and its assets. */
export function goProgram(name: GoProgramName): Promise<string> {
  const { module, pkg, variant, assets }: GoProgram = GO_PROGRAMS[name];
  const cwd = goModule(module);
  const goMod = join(cwd, `${variant ?? "go"}.mod`);
  const ownFiles = pkg.startsWith(".") ? readdirSync(join(cwd, pkg)).map((file) => join(cwd, pkg, file)) : [];
  const key = digest([JSON.stringify(assets ?? ""), ...[goMod, ...ownFiles].map((file) => readFileSync(file))]);

  return cached(`${name}-${key}`, async (folder) => {
    const flags = variant ? [`-modfile=${goMod}`, `-tags=${variant}`] : [];
    await goBuild(cwd, pkg, join(folder, name), { flags });
    if (!assets) return;
    const upstream = goSource(cwd, assets.from);
    for (const [to, from] of Object.entries(assets.folders))
      cpSync(join(upstream, from), join(folder, to), { recursive: true });
    run("chmod", ["-R", "u+w", folder]);
  });
}

/** An environment of conda-forge packages. None of ours depends on where it was made. */
async function conda(name: string, packages: string[]): Promise<string> {
  const folder = await cached(`${name}-${digest(packages)}`, (scratch) => {
    need("micromamba", `${packages.join(", ")} come from conda-forge`);
    run("micromamba", [
      "create",
      "-q",
      "-y",
      "-p",
      join(scratch, "env"),
      "--override-channels",
      "-c",
      "conda-forge",
      ...packages,
    ]);
  });
  return join(folder, "env");
}

/** The folder that holds etcd, the Kubernetes servers, kubectl, jq, traefik and actionlint. */
export async function servers(): Promise<string> {
  return join(
    await conda("servers", [
      "etcd=3.4.16",
      "kubernetes-server=1.34.3",
      "kubernetes-client=1.34.3",
      "jq=1.8.2",
      "traefik=3.7.1",
      "actionlint=1.7.12",
    ]),
    "bin",
  );
}

/** The folder that holds helm. */
export async function helm(): Promise<string> {
  return join(await conda("helm", ["kubernetes-helm=4.2.0"]), "bin");
}

/** The folder that holds the newest Node.js that is tested. The tests themselves run on the oldest. */
export async function newerNode(): Promise<string> {
  return join(await conda("node", ["nodejs=24.16.0"]), "bin");
}

export const NEWER_NPM_VERSION = "12.2.3";

/** The folder that holds an npm which refuses git URLs and install scripts by default. It needs `newerNode`. */
export async function newerNpm(): Promise<string> {
  const folder = await cached(`npm-${NEWER_NPM_VERSION}`, (scratch) =>
    run("npm", ["install", "--loglevel=error", "--prefix", scratch, `npm@${NEWER_NPM_VERSION}`]),
  );
  return join(folder, "node_modules", ".bin");
}

/** The C# compiler, as a command. */
export async function csc(): Promise<string[]> {
  const root = join(await conda("dotnet", ["dotnet-sdk=10.0.401"]), "lib", "dotnet");
  return [join(root, "dotnet"), join(root, "sdk", readdirSync(join(root, "sdk"))[0], "Roslyn", "bincore", "csc.dll")];
}

/** A Python that has Pulumi, mypy and the wheel builder. A virtual environment cannot move, so a file marks it as whole. */
export function python(): string {
  const requirements = join(ROOT, "tools", "testbed", "requirements.txt");
  const folder = join(CACHE, `python-${digest([readFileSync(requirements)])}`);
  const program = join(folder, "bin", "python");
  if (!existsSync(join(folder, "ready"))) {
    need("python3", "the Python SDK is built and tested with it");
    console.error(`[testbed] installing Python packages into ${folder}`);
    run("python3", ["-m", "venv", "--clear", folder]);
    run(program, ["-m", "pip", "install", "--quiet", "-r", requirements]);
    writeFileSync(join(folder, "ready"), "");
  }
  return program;
}
