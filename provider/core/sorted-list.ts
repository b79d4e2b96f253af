/** A list that stays in order. Of items that compare as equal, the one that was added first comes first. */
export class SortedList<T> {
  private sorted: T[] = [];

  constructor(private readonly compare: (a: T, b: T) => number) {}

  get items(): readonly T[] {
    return this.sorted;
  }

  get first(): T | undefined {
    return this.sorted[0];
  }

  add(item: T): void {
    let low = 0;
    let high = this.sorted.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(this.sorted[middle], item) <= 0) low = middle + 1;
      else high = middle;
    }
    this.sorted.splice(low, 0, item);
  }

  addAll(items: readonly T[]): void {
    this.sorted = this.sorted.concat(items).sort(this.compare);
  }

  /** For an item that is in the list. */
  remove(item: T): void {
    if (item === this.sorted[0]) this.sorted.shift();
    else this.sorted.splice(this.sorted.indexOf(item), 1);
  }
}
