import fc from "fast-check";
import { expect, test } from "vitest";
import { formatPath, parsePath } from "../../../provider/core/path";
import { hits, parseCron } from "../../../provider/units/cron";
import { formatDuration, parseDuration } from "../../../provider/units/duration";
import { ONE, formatQuantity, parseQuantity } from "../../../provider/units/quantity";
import { offsetsOf } from "../../../provider/units/zone";
import { SEED } from "../../support/arbitraries";

const seeded = { seed: SEED, numRuns: 2000 };

test.each([
  ["1", ONE],
  ["500m", ONE / 2n],
  ["1Ki", 1024n * ONE],
  ["1.5Gi", 1_610_612_736n * ONE],
  ["1e3", 1000n * ONE],
  ["1E", 10n ** 18n * ONE],
  ["-.5", -ONE / 2n],
  ["0.1n", 1n],
  ["1K", undefined],
  ["1GB", undefined],
  ["1e1.5", undefined],
  ["", undefined],
  ["Gi", undefined],
  ["1e999999999", undefined],
])("the quantity %j", (text, value) => expect(parseQuantity(text)).toBe(value));

test("a quantity and a duration read back as they were written", () => {
  fc.assert(
    fc.property(
      fc.bigInt(0n, 2n ** 60n),
      fc.constantFrom("cpu", "memory"),
      (milli, resource) => parseQuantity(formatQuantity(milli * 10n ** 6n, resource)) === milli * 10n ** 6n,
    ),
    seeded,
  );
  fc.assert(
    fc.property(fc.nat(), (seconds) => parseDuration(formatDuration(seconds)) === seconds),
    seeded,
  );
});

test("any text is parsed or refused, and never thrown at", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."0123456789*?/,- .+eEimhsGK@") }),
  );
  fc.assert(
    fc.property(text, (sample) => {
      expect(["string", "object"]).toContain(typeof parseCron(sample));
      expect(["undefined", "bigint"]).toContain(typeof parseQuantity(sample));
      expect(parseDuration(sample)).not.toBeNaN();
    }),
    seeded,
  );
});

test.each([
  ["0 0 13 * fri", [1, 8, 13, 15]],
  ["0 0 */1 * fri", [1, 8, 15]],
  ["0 0 */7 * sat", [1, 2, 8, 9, 15]],
])("%s hits on these days of January 2027", (text, days) => {
  const [from, to] = [1, 16].map((day) => Date.UTC(2027, 0, day) / 60_000);
  expect([...hits(parseCron(text), from, to)].map((minute) => new Date(minute * 60_000).getUTCDate())).toEqual(days);
});

test.each([
  ["Europe/Berlin", [60, 120]],
  ["Asia/Kathmandu", [345]],
  ["Australia/Lord_Howe", [630, 660]],
  ["Africa/Casablanca", [0, 60]],
  ["CET", []],
  ["Mars/Olympus", []],
])("the offsets of %s", (zone, offsets) => expect(offsetsOf(zone)).toEqual(offsets));

test("a path reads back as it was written", () => {
  const path = ["spec", "ports", 0, "example.com/tier", "a-b"];
  expect(formatPath(path)).toBe('spec.ports[0]["example.com/tier"].a-b');
  expect(parsePath(formatPath(path))).toEqual(path);
  for (const text of ["", ".a", "a..b", "a[", "a[b]", "a."]) expect(parsePath(text)).toBeUndefined();
});
