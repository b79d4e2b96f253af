/** Moves what flavors share to the top of their pool, so that each still renders as it did. */
import { canonical, compact, groupBy, isFields, nonEmpty, type Fields } from "../../core/data";

/** The first of those that come most often. */
export function commonest<T>(values: T[]): T {
  return [...groupBy(values, canonical).values()].reduce((most, alike) =>
    alike.length > most.length ? alike : most,
  )[0];
}

/** The heirs override a value whole. One that lacks the field would inherit it, so all must have it. */
function liftValue(heirs: Fields[], field: string): unknown {
  const values = heirs.map((heir) => heir[field]);
  if (values.includes(undefined)) return undefined;
  const shared = commonest(values);
  const holders = heirs.filter((heir) => canonical(heir[field]) === canonical(shared));
  if (holders.length < Math.min(2, heirs.length)) return undefined;
  for (const heir of holders) delete heir[field];
  return shared;
}

function liftEntries(heirs: Fields[], field: string): unknown {
  if (!heirs.every((heir) => isFields(heir[field]))) return undefined;
  const maps = heirs.map((heir) => (heir[field] = { ...(heir[field] as Fields) }));
  const shared = nonEmpty(compact(Object.fromEntries(Object.keys(maps[0]).map((key) => [key, liftValue(maps, key)]))));
  if (shared) heirs.forEach((heir, i) => (heir[field] = nonEmpty(maps[i])));
  return shared;
}

/** A flavor's items follow the pool's, and replace those of the same key. So only a common start can move. */
function liftStart(heirs: Fields[], field: string): unknown {
  const lists = heirs.map((heir) => (heir[field] ?? []) as { key: string }[]);
  const isCommon = (length: number): boolean => {
    const start = lists[0].slice(0, length);
    return lists.every(
      (list) =>
        canonical(list.slice(0, length)) === canonical(start) &&
        !list.slice(length).some(({ key }) => start.some((item) => item.key === key)),
    );
  };
  const length = lists[0].findLastIndex((_, i) => isCommon(i + 1)) + 1;
  if (length === 0) return undefined;
  heirs.forEach((heir, i) => (heir[field] = nonEmpty(lists[i].slice(length))));
  return lists[0].slice(0, length);
}

/** Flavors that use one class differ only in that one of them creates it. */
function liftClass(heirs: Fields[]): unknown {
  const classes = heirs.map(({ nodeClass }) => nodeClass as Fields);
  const references = classes.map(({ name, kind, group }) => ({
    nodeClass: { name, kind, group } as Fields | undefined,
  }));
  if (!liftValue(references, "nodeClass")) return undefined;
  const users = classes.filter((_, i) => !references[i].nodeClass);
  for (const heir of heirs) if (users.includes(heir.nodeClass as Fields)) delete heir.nodeClass;
  return users.find(({ spec }) => spec) ?? users[0];
}

const LIFTS: Record<string, (heirs: Fields[], field: string) => unknown> = {
  nodeClass: liftClass,
  requirements: liftStart,
  nodeLabels: liftEntries,
  nodeAnnotations: liftEntries,
  taints: liftStart,
  optInTaints: liftStart,
  startupTaints: liftStart,
  selectOn: liftValue,
  terminationGracePeriod: liftValue,
  disruption: liftEntries,
  weight: liftValue,
};

/** What a flavor with `existingNodes` inherits. */
const OF_ANY_NODES = ["taints", "optInTaints"];
/** What one flavor of several cannot inherit. */
const CAPACITY = ["limits", "replicas", "quota"];

/** The pool's node fields, and `flavors` with what is left. */
export function lifted(written: Fields[]): Fields {
  const flavors = written.map((flavor) => compact(flavor));
  const buyers = flavors.filter(({ nodeClass }) => nodeClass);
  const owners = flavors.filter(({ external }) => !external);
  const top: Fields = {};
  for (const [field, lift] of buyers.length > 0 ? Object.entries(LIFTS) : [])
    top[field] = lift(OF_ANY_NODES.includes(field) ? owners : buyers, field);
  const { name, ...rest } = compact(flavors[0]);
  const isDefault =
    flavors.length === 1 && name === "default" && Object.keys(rest).every((field) => CAPACITY.includes(field));
  return compact(isDefault ? { ...top, ...rest } : { ...top, flavors });
}
