/** What is said of a stack or a cluster is data until it is printed, so that a printer can tell our words from its values. */

/** Text that comes from the stack. */
export interface Value {
  readonly value: string;
  /** Set for what each team has its own of, in which rows may differ and still say the same. */
  readonly varies?: true;
}

/** A string is our own words. Whatever comes from the stack goes in through `shown`. */
export type Words = string | Value | readonly Words[];

/** A template whose parts stay apart. */
export function say(texts: TemplateStringsArray, ...parts: Words[]): Words {
  return texts.map((text, i) => [text, parts[i] ?? ""]);
}

export function joined(items: readonly Words[], separator: string): Words {
  return items.map((item, i) => (i === 0 ? item : [separator, item]));
}

export function shown(value: unknown, max: number = 100): Words {
  if (value === undefined) return "unset";
  const text = typeof value === "string" ? value : JSON.stringify(value).replaceAll('"', "");
  return { value: text.length > max ? `${text.slice(0, max)}...` : text };
}

export function figure(text: string): Words {
  return { value: text, varies: true };
}

/** A sentence that was written outside the review. Whatever in it is no plain word may come from the stack. */
export function told(sentence: string): Words {
  return sentence.split(/([.,:;?]?(?:\s+|$))/).map((word, i) => {
    if (i % 2 === 1) return word.replace(/\s+/, " ");
    return /^([a-z\d]+('s)?)?$/i.test(word) ? word : shown(word);
  });
}

/** A few of the items, and how many more there are. */
export function fewOf<T>(items: T[], most: number, word: (item: T) => Words): Words {
  const few = items.slice(0, most).map((item) => word(item));
  return [joined(few, ", "), items.length > most ? ` and ${items.length - most} more` : ""];
}

export function shownFew(values: unknown[], most: number = 3): Words {
  return fewOf(values, most, shown);
}

export function partsOf(words: Words): (string | Value)[] {
  return typeof words === "string" || "value" in words ? [words] : words.flatMap(partsOf);
}

/** With each value in quotes. */
export function plainText(words: Words): string {
  return partsOf(words)
    .map((part) => (typeof part === "string" ? part : part.varies ? part.value : JSON.stringify(part.value)))
    .join("");
}

/** With each value as it is. */
export function bareText(words: Words): string {
  return partsOf(words)
    .map((part) => (typeof part === "string" ? part : part.value))
    .join("");
}
