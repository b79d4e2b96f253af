/** Slips that a hand or a script makes in a file: in its data, and in its text. */
import fc from "fast-check";
import { dig, groupBy, remembered, setEntry, unique } from "../../../../provider/core/data";
import { UNKNOWN } from "../../../support/stack";

const SCALARS = [null, true, false, 0, -1, 1.5, 1234, 2 ** 31, 1e21];
const TEXTS = [
  "",
  " ",
  "0",
  "-1",
  "1k",
  "0.5",
  "1e99",
  "5%",
  "1h",
  "Never",
  "a/b",
  "a.b",
  "A b",
  "*",
  "(",
  "constructor",
];
const HIDDEN = ["${a}", { "fn::secret": "a" }, "[secret]", UNKNOWN];
const COLLECTIONS = [[], [null], [1], ["a"], [{}], [[]], {}, { a: null }, { a: 1 }, { toString: 1, length: 1 }];

const isCollection = (value) => typeof value === "object" && value !== null;

/** Each field and item of the tree. */
function placesIn(tree, above = []) {
  return Object.entries(isCollection(tree) ? tree : {}).flatMap(([key, value]) => {
    const path = [...above, key];
    return [{ path, value }, ...placesIn(value, path)];
  });
}

/** What a field is, whichever item of a list it stands in. */
const fieldOf = ({ path }) => path.filter((step) => !/^\d+$/.test(step)).join(".");

function remove(parent, key) {
  if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
}

const EDITS = {
  set: (parent, key, value) => setEntry(parent, key, value),
  remove,
  wrap: (parent, key) => setEntry(parent, key, [parent[key]]),
  rename(parent, key, name) {
    setEntry(parent, name, parent[key]);
    remove(parent, key);
  },
  repeat: (parent, key) => parent.push(structuredClone(parent[key])),
};

function editsAt({ path, value }, places) {
  const key = path.at(-1);
  const edit = (how, values) => fc.constantFrom(...values).map((to) => ({ how, path, to }));
  // A value from a field of the same sort passes the checks on shape, and so reaches the code behind them.
  const isAlike = (other) => other.path.at(-1) === key || (/name$/i.test(key) && /name$/i.test(other.path.at(-1)));
  const alike = unique(places.filter(isAlike).map((other) => other.value));
  const isItem = /^\d+$/.test(key);
  return fc.oneof(
    edit("set", SCALARS),
    edit("set", TEXTS),
    edit("set", isCollection(value) ? [null, ...COLLECTIONS] : COLLECTIONS),
    edit("set", HIDDEN),
    edit("set", alike),
    fc.constantFrom({ how: "remove", path }, { how: "remove", path }, { how: "wrap", path }),
    isItem ? fc.constant({ how: "repeat", path }) : edit("rename", [key.slice(1), `${key}s`, "__proto__"]),
  );
}

/** Up to three edits. Most places lie in long lists, so a field is drawn first. */
export function dataSlips(tree) {
  const places = placesIn(tree);
  const fields = [...groupBy(places, fieldOf).values()];
  const known = new Map();
  const edit = fc
    .constantFrom(...fields)
    .chain((same) => fc.constantFrom(...same))
    .chain((place) => remembered(known, place, () => editsAt(place, places)));
  return fc.array(edit, { minLength: 1, maxLength: 3 });
}

/** An edit whose place an earlier one has taken away is left out. */
export function withDataSlips(tree, slips) {
  const copy = JSON.parse(JSON.stringify(tree));
  for (const { how, path, to } of slips) {
    const [parent, key] = [dig(copy, ...path.slice(0, -1)), path.at(-1)];
    const fits = how !== "repeat" || Array.isArray(parent);
    if (fits && dig(parent, key) !== undefined) EDITS[how](parent, key, structuredClone(to));
  }
  return copy;
}

const LINE_EDITS = {
  drop: (lines, i) => lines.toSpliced(i, 1),
  repeat: (lines, i) => lines.toSpliced(i, 0, lines[i]),
  indent: (lines, i) => lines.with(i, `  ${lines[i]}`),
  outdent: (lines, i) => lines.with(i, lines[i].replace(/^ {2}/, "")),
  separate: (lines, i) => lines.toSpliced(i, 0, "---"),
  cut: (lines, i) => lines.slice(0, i),
  append: (lines, i) => [...lines, ...lines.slice(0, i)],
};

export const textSlips = fc.record({ how: fc.constantFrom(...Object.keys(LINE_EDITS)), line: fc.nat() });

export function withTextSlip(text, { how, line }) {
  const lines = text.split("\n");
  return LINE_EDITS[how](lines, line % lines.length).join("\n");
}
