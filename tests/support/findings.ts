import { expect, test } from "vitest";
import { planned } from "./pools";

/** One test for each row of inputs, the only findings that they draw ("rule path"), and optionally words in the message. */
export function testFindings(rows, base = {}) {
  for (const [inputs, found, words] of rows) {
    test(`${`${found}` || "no finding"}: ${JSON.stringify(inputs).slice(0, 110)}`, async () => {
      const { errors, warnings, text } = await planned({ ...base, ...inputs });
      expect([...errors, ...warnings].sort()).toEqual([found].flat().sort());
      if (words) expect(text).toContain(words);
    });
  }
}
