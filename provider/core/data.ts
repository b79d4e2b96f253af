/** Helpers for trees of plain data, as JSON and YAML hold them. */

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function mapValues<T, U>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** A map's own entry. Users choose the keys, and `constructor` is a valid one. */
export function entry<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Sets a map's own entry. Assigning to `__proto__` would set its prototype instead. */
export function setEntry(map: Fields, key: string, value: unknown): void {
  if (key !== "__proto__") map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

function child(node: unknown, step: string | number): unknown {
  // JavaScript keeps `length` among a list's items.
  const searchable = Array.isArray(node) ? step !== "length" : isFields(node);
  return searchable ? entry(node as Fields, `${step}`) : undefined;
}

/** What stands at a path, or undefined. */
export function dig(tree: unknown, ...path: (string | number)[]): unknown {
  return path.reduce<unknown>(child, tree);
}

/** The list at a path. Empty if anything else is there. */
export function listAt(tree: unknown, ...path: (string | number)[]): unknown[] {
  const list = dig(tree, ...path);
  return Array.isArray(list) ? list : [];
}

/** A copy with each leaf changed. Fields whose leaf becomes undefined are left out. */
export function mapLeaves(tree: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(tree)) return tree.map((item) => mapLeaves(item, change));
  if (!isFields(tree)) return change(tree);
  const copy: Fields = {};
  for (const key of Object.keys(tree)) {
    const value = mapLeaves(tree[key], change);
    if (value !== undefined) setEntry(copy, key, value);
  }
  return copy;
}

/** A copy without undefined fields. */
export function compact<T>(tree: T): T {
  return mapLeaves(tree, (leaf) => leaf) as T;
}

/** Whether two trees have the same leaves in the same places. A field that is undefined counts as absent. */
export function isSameTree(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, i) => isSameTree(item, b[i]));
  if (!isFields(a) || !isFields(b)) return Object.is(a, b);

  for (const key in a) if (!isSameTree(a[key], entry(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

export function nonEmpty<T extends object>(collection: T): T | undefined {
  return Object.values(collection).some((value) => value !== undefined) ? collection : undefined;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function firstOfEach<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** Each position whose key came before, with the position where it first came. An undefined key equals none. */
export function repeats(keys: readonly unknown[]): [repeat: number, first: number][] {
  const firsts = new Map<unknown, number>();
  return keys.flatMap((key, i): [number, number][] => {
    const first = firsts.get(key);
    if (first === undefined && key !== undefined) firsts.set(key, i);
    return first === undefined ? [] : [[i, first]];
  });
}

/** JSON with sorted keys, so that equal data gives equal text. */
export function canonical(tree: unknown): string {
  const sorted = (_: string, value: unknown): unknown =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return JSON.stringify(tree, sorted) ?? "absent";
}

/** What `known` has under the key, which `make` gives the first time. */
export function remembered<K extends WeakKey | string, V>(
  known: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const found = known.get(key);
  if (found !== undefined || known.has(key)) return found as V;

  const made = make();
  known.set(key, made);
  return made;
}
