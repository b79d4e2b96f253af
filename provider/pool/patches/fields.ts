/** Finds, sets and removes one field of an object, by the path that a patch gives. */
import { dig, isFields, type Fields } from "../../core/data";
import { isUnknown, peek } from "../../core/held";
import type { Path } from "../../core/path";

/** What a path calls an item of a list: its `name`, or the item itself if it is text. */
export function itemName(item: unknown): unknown {
  return isFields(item) ? item.name : item;
}

/** The path with a position in place of each item's name. */
export function resolved(tree: unknown, path: Path): Path {
  const steps: (string | number)[] = [];
  for (const step of path) {
    const list = typeof step === "string" && dig(tree, ...steps);
    const position = Array.isArray(list) ? list.findIndex((item) => peek(itemName(item)) === step) : -1;
    steps.push(position < 0 ? step : position);
  }
  return steps;
}

/** Whether the path leads into a value that a preview cannot look inside. */
export function isHidden(tree: unknown, path: Path): boolean {
  return path.some((step, i) => {
    const holder = dig(tree, ...path.slice(0, i));
    return (
      isUnknown(holder) || (typeof step === "string" && Array.isArray(holder) && holder.map(itemName).some(isUnknown))
    );
  });
}

/** Maps are made on the way to a field, but items of lists are not. */
export function canSet(tree: unknown, path: Path): boolean {
  return path.every((step, i) => {
    const holder = dig(tree, ...path.slice(0, i));
    if (Array.isArray(holder)) return dig(holder, step) !== undefined;
    return typeof step === "string" && (holder === undefined || isFields(holder));
  });
}

/** A copy with the value at the path. No value removes the field or the item. */
export function withField(tree: unknown, [step, ...rest]: Path, value: unknown): unknown {
  const inner = rest.length === 0 ? value : withField(dig(tree, step), rest, value);
  if (!Array.isArray(tree)) return { ...(tree as Fields), [step]: inner };
  return inner === undefined ? tree.toSpliced(Number(step), 1) : tree.with(Number(step), inner);
}
