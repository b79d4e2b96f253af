/** What the guard expects an update to write, given what a transform did before. */
import { expect, test } from "vitest";
import { differences } from "../../../provider/core/differences";
import { Held } from "../../../provider/core/held";
import { editOf, expectedOf } from "../../../provider/guard/expected";
import { settingsOf } from "../../../provider/guard/settings";
import { Report } from "../../../provider/core/findings";

const nodePool = (template) => ({ kind: "NodePool", metadata: { name: "ml" }, spec: { template } });
const labels = (map) => ({ metadata: { labels: map } });

/** `planned` was written as `written`. The state is now `stored`, and the plan `next`. */
function expectedTemplate({ planned, written, stored = written, next = planned, ignored = [] }) {
  const edits = differences(nodePool(planned), nodePool(written)).map((one) => editOf(nodePool(planned), one));
  const match = { object: { manifest: nodePool(next) }, stored: { manifest: nodePool(stored), state: {} } };
  return expectedOf(match, ignored, new Set(edits)).manifest.spec.template;
}

test.each([
  ["adds a map", { planned: { spec: {} }, written: { spec: {}, ...labels({ t: "1" }) } }],
  ["removes a map", { planned: { spec: {}, ...labels({ a: "1" }) }, written: { spec: {} } }],
  ["adds an empty list", { planned: { spec: {} }, written: { spec: { taints: [] } } }],
])("an unchanged plan is expected as it was written if a transform %s", (_, update) => {
  expect(expectedTemplate(update)).toEqual(update.written);
});

test("a transform's edit is kept beside the plan's own", () => {
  const update = { planned: labels({ a: "1" }), written: labels({ a: "1", t: "1" }), next: labels({ a: "2" }) };
  expect(expectedTemplate(update)).toEqual(labels({ a: "2", t: "1" }));
});

test("a field that a transform edited counts as changed once the plan or the state has another value", () => {
  const update = { planned: labels({ a: "1" }), written: labels({ a: "t" }) };
  expect(expectedTemplate({ ...update, next: labels({ a: "2" }) })).toEqual(labels({ a: "2" }));
  expect(expectedTemplate({ ...update, stored: labels({ a: "hotfix" }) })).toEqual(labels({ a: "1" }));
});

test("an ignored field has its stored value, even if the plan's is unknown", () => {
  const update = {
    planned: labels({ a: "1" }),
    written: labels({ a: "1" }),
    ignored: ["spec.template.metadata.labels.a"],
  };
  const next = labels({ a: new Held([], false, false), b: "1" });
  expect(expectedTemplate({ ...update, next })).toEqual(labels({ a: "1", b: "1" }));
});

test.each(["c0ffee1234,abcdef0123", " C0FFEE1234 , abcdef0123\n", '["c0ffee1234","abcdef0123"]'])(
  "the tokens %j are read as people write them",
  (text) => expect(settingsOf({ "workpool:accept": text }, new Report()).tokens).toEqual(["c0ffee1234", "abcdef0123"]),
);
