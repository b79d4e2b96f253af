import { groupBy, remembered, unique } from "../core/data";
import { peek, type Val } from "../core/held";
import type { Doc } from "./doc";
import { kindKey } from "./identity";
import type { Kind } from "./kind";
import type { AnyObject } from "./metadata";

/** Objects from any sources. Every rule, answer and verdict is a function of such sets. */
export class ObjectSet {
  private readonly byKind: Map<string, Doc[]>;
  /** By kind, and then by name. Most kinds are never asked for one. */
  private readonly byName = new Map<object, Map<string, Doc[]>>();
  private readonly indexes = new Map<object, unknown>();

  constructor(readonly docs: readonly Doc[]) {
    this.byKind = groupBy(docs, ({ id }) => kindKey(id));
  }

  all<T extends AnyObject>(kind: Kind<T>): Doc<T>[] {
    return (this.byKind.get(kindKey({ group: kind.group, kind: kind.name })) ?? []) as unknown as Doc<T>[];
  }

  /** The object of a kind with no namespace. A name that is absent or unknown finds none. */
  find<T extends AnyObject>(kind: Kind<T>, name: Val<string> | undefined): Doc<T> | undefined {
    const known = peek(name);
    if (!known) return undefined;

    const named = remembered(this.byName, kind, () => groupBy(this.all(kind as Kind<AnyObject>), ({ id }) => id.name));
    return named.get(known)?.[0] as unknown as Doc<T> | undefined;
  }

  /** An index over the set, made once however many ask for it. */
  index<T>(make: (objects: ObjectSet) => T): T {
    return remembered(this.indexes, make, () => make(this)) as T;
  }

  /** A set for each cluster. An object that names none is in all of them. */
  clusters(): ObjectSet[] {
    const named = unique(this.docs.flatMap(({ id }) => id.cluster ?? []));
    if (named.length < 2) return [this];
    return named.map((cluster) => new ObjectSet(this.docs.filter(({ id }) => (id.cluster ?? cluster) === cluster)));
  }
}
