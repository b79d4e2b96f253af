import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tools/project";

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
