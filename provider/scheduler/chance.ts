/**
 * What a real cluster leaves to chance: ties, the order of Go's maps, and which of two events comes first.
 * A seed decides all of it, so that one input always gives one answer.
 */
import { remembered } from "../core/data";

/** With this seed nothing rare happens, and each tie stays in its order. */
export const USUAL_SEED = 0;

/** How often a rare thing happens. Seeds take turns, so that long runs of either kind are tried too. */
const ODDS = [0.5, 0.15, 0.85];

export class Chance {
  private state: number;
  private readonly ranks = new Map<string, number>();

  constructor(private readonly seed: number = USUAL_SEED) {
    this.state = seed;
  }

  /** Whether the rarer of two things happens this time. */
  happens(): boolean {
    return this.seed !== USUAL_SEED && this.draw() < ODDS[this.seed % ODDS.length];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const ranked = items.map((item) => ({ item, rank: this.draw() }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }

  /** A number below 1 that stays with the key. */
  rankOf(key: string): number {
    return remembered(this.ranks, key, () => this.draw());
  }

  /** A number below 1, from the generator SplitMix32. */
  draw(): number {
    if (this.seed === USUAL_SEED) return 0;
    this.state = (this.state + 0x9e3779b9) >>> 0;
    const once = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
  }
}
