/** Builds one release for all stack tests, which install it as users would. */
import { join } from "node:path";
import { ROOT } from "../../tools/project";
import { mustExec, scratch } from "./process";

export default async function setup({ provide }) {
  const folder = scratch("release");
  await mustExec(join(ROOT, "node_modules", ".bin", "tsx"), ["tools/release.ts", folder.path], { cwd: ROOT });
  provide("release", folder.path);
  return folder.remove;
}
