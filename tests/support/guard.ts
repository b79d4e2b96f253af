/** What the guard's tests ask of a stack. */
import { mkdirSync, readFileSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

const folderOf = (stack) => join(stack.cwd, "manifests", "1-manifest");

/** The text of each object that the Kubernetes provider has rendered, by its file. */
export function written(stack) {
  const files = readdirSync(folderOf(stack));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folderOf(stack), file), "utf8")]));
}

/** Makes the write of one rendered object fail, until the function that it returns is called. */
export function breakWriteOf(stack, ending) {
  const file = join(
    folderOf(stack),
    readdirSync(folderOf(stack)).find((name) => name.endsWith(`${ending}.yaml`)),
  );
  const aside = join(stack.cwd, "aside.yaml");
  renameSync(file, aside);
  mkdirSync(file);
  return () => {
    rmdirSync(file);
    renameSync(aside, file);
  };
}

/** Holds that the guard refused the run, and returns the token that it gave. */
export function tokenIn({ code, all }) {
  expect(all).toContain("The guard refuses this update");
  expect(all).not.toMatch(/^\s+at \S+ \(\/.*provider\.js/m);
  expect(code).not.toBe(0);
  return /pulumi config set workpool:accept ([a-f][\da-f]{9})$/m.exec(all)[1];
}

/** What the pools' guards said in a preview. */
export function guardWarnings({ diagnostics = [] }) {
  return diagnostics.map(({ message }) => message).filter((message) => message.startsWith("warning: workpool: "));
}

export function classSpec(more = {}) {
  return {
    role: "nodes",
    amiSelectorTerms: [{ alias: "al2023@v20260101" }],
    subnetSelectorTerms: [{ id: "subnet-0a" }],
    securityGroupSelectorTerms: [{ id: "sg-0a" }],
    ...more,
  };
}
