/** Names for pools, flavors and teams, which are no object's own and so have to be made up. */
import { MAX_LABEL } from "../../units/names";

/** Gives out names, each once. */
export class Names {
  private readonly taken = new Set<string>();

  /** `spelt` makes a wish a valid name. */
  constructor(private readonly spelt: (wish: string) => string = (wish) => wish.replaceAll(".", "-")) {}

  take(wish: string): string {
    for (let count = 1; ; count++) {
      const ending = count > 1 ? `-${count}` : "";
      const name =
        this.spelt(wish)
          .slice(0, MAX_LABEL - ending.length)
          .replace(/[-.]+$/, "") + ending;
      if (!this.taken.has(name) && this.taken.add(name)) return name;
    }
  }
}

/** What an object's name has after `owner-`, if it starts so. */
export function after(owner: string, name: string): string | undefined {
  return name.startsWith(`${owner}-`) && /^[a-z\d]/.test(name.slice(owner.length + 1))
    ? name.slice(owner.length + 1)
    : undefined;
}

/** An input is left out where its default is right. */
export function unless<T>(standard: T, value: T): T | undefined {
  return value === standard ? undefined : value;
}
