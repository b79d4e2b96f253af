import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tools/project";
import { exec } from "./process";

/** The fenced blocks of a page, each with its language and the heading that it stands under. */
export function blocksOf(page) {
  let heading = "";
  return [...readFileSync(join(ROOT, page), "utf8").matchAll(/^#+ (.*)$|^```(.*)\n([^]*?)^```$/gm)].flatMap(
    ([, title, language, text]) => {
      heading = title ?? heading;
      return title ? [] : [{ page, heading, language, text }];
    },
  );
}

/** A command that a page gives in its running text. It fails once the page no longer says exactly this. */
export function quotedIn(page, command) {
  if (!readFileSync(join(ROOT, page), "utf8").includes(`\`${command}\``))
    throw new Error(`${page} does not give the command ${command}.`);
  return command;
}

/** Runs shell commands from the manual in a stack's folder, with the built `workpool` at hand. */
export function runBlock(text, { cwd, env }) {
  const prelude = `set -eo pipefail; workpool() { node "${join(ROOT, "dist", "workpool.js")}" "$@"; }`;
  return exec("bash", ["-c", `${prelude}\n${text}`], { cwd, env });
}
