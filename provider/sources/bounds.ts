/** The documented limits on one file of YAML, which keep a small file from taking much time or memory. */
import { Unusable } from "./unusable";

export const MAX_YAML_MIB = 16;
export const MAX_DEPTH = 64;
export const TOO_DEEP = `it nests more than ${MAX_DEPTH} deep. Flatten it.`;
const MAX_VALUES = 1_000_000;

/** No manifest has fewer than five values, so this refuses no file of objects that the limit on values lets through. */
const MAX_DOCUMENTS = MAX_VALUES / 5;

/** A document costs far more than a value. The items of a list count as documents. */
export function checkDocumentCount(name: string, count: number): void {
  if (count > MAX_DOCUMENTS) throw new Unusable(`${name}: it holds more than ${MAX_DOCUMENTS} documents. Split it.`);
}

export class Limits {
  private values = 0;
  private merged = 0;

  constructor(private readonly name: string) {}

  /** The parser keeps an event for each value before any can be counted. A value has about two of these marks at most. */
  checkMarks(text: string): void {
    const marks = /[,:?[{]|-\s/g;
    for (let count = 0; marks.test(text);) if (++count > 2 * MAX_VALUES) throw this.tooMany();
  }

  /** An alias is one shared value in memory, so the limits are checked on the tree as its readers will walk it. */
  checkExpanded(value: unknown, ancestors: object[] = []): void {
    if (++this.values > MAX_VALUES) throw this.tooMany();
    if (typeof value !== "object" || value === null) return;
    if (ancestors.includes(value))
      throw new Unusable(`${this.name}: an alias stands inside its own anchor, which makes a cycle. Remove the alias.`);
    if (ancestors.push(value) > MAX_DEPTH) throw new Unusable(`${this.name}: ${TOO_DEEP}`);
    for (const child of Object.values(value)) this.checkExpanded(child, ancestors);
    ancestors.pop();
  }

  /** Counts the keys that `<<` copies. */
  countMerged(keys: number): void {
    this.merged += keys;
    if (this.merged > MAX_VALUES) throw this.tooMany();
  }

  private tooMany(): Unusable {
    return new Unusable(
      `${this.name}: it holds more than ${MAX_VALUES} values once aliases are expanded. Split it, or use fewer aliases.`,
    );
  }
}
