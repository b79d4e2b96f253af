/** The manual's length and its links. tests/stack/docs.test.ts runs its examples. */
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../tools/project";

const MOST_WORDS = 32_000;

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const exists = (path) => existsSync(join(ROOT, path));
const filesIn = (folder) => readdirSync(join(ROOT, folder)).map((file) => join(folder, file));
const pagesIn = (folder) => filesIn(folder).filter((file) => file.endsWith(".md"));

const DOCS = pagesIn("docs");
const EXAMPLES = filesIn("examples")
  .map((folder) => join(folder, "README.md"))
  .filter(exists);

/** A line of a program may look like a heading or a link. */
const proseOf = (page) => read(page).replace(/^```[^]*?^```$/gm, "");

function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([text, target, anchor]) => ({
    place: `${page} ${text}`,
    file: target ? join(dirname(page), target) : page,
    anchor,
  }));
}

/** As GitHub makes them of the headings. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

const LINKS = [...pagesIn("."), ...DOCS, ...EXAMPLES].flatMap(linksOf);

test(`the README and the docs have at most ${MOST_WORDS} words, as wc -w counts them`, () => {
  const words = ["README.md", ...DOCS].flatMap((page) => read(page).match(/\S+/g));
  expect(words.length).toBeLessThanOrEqual(MOST_WORDS);
});

test("every relative link leads to a file", () => {
  expect(LINKS.filter(({ file }) => !exists(file)).map(({ place }) => place)).toEqual([]);
});

test("every link to a heading finds it", () => {
  const toHeadings = LINKS.filter(({ file, anchor }) => anchor !== undefined && exists(file));
  const lost = toHeadings.filter(({ file, anchor }) => !anchorsOf(file).includes(anchor));
  expect(toHeadings).not.toEqual([]);
  expect(lost.map(({ place }) => place)).toEqual([]);
});

test("the README links every page but the registry's", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  const pages = ["CONTRIBUTING.md", ...DOCS].filter((page) => page !== "docs/_index.md");
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});
