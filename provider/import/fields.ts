import { isFields, type Fields } from "../core/data";
import { formatPath, type Path } from "../core/path";

/** Tells the user about one object. `leftOut` is the field that the message is about, if no input takes it. */
export type Note = (message: string, leftOut?: Path) => void;

/** The listed fields of a map. Every other field is reported as left out, unless it is `ignored`. */
export function take<const K extends string>(
  value: unknown,
  path: Path,
  names: K[],
  note: Note,
  ignored: string[] = [],
): Partial<Record<K, unknown>> {
  if (value === undefined || value === null) return {};
  if (!isFields(value)) {
    note(`${formatPath(path)} is not a map, and is left out.`);
    return {};
  }
  const present = Object.entries(value).filter(([name, field]) => field !== null && !ignored.includes(name));
  for (const [name] of present.filter(([name]) => !names.includes(name as K)))
    note(`${formatPath([...path, name])} has no input, and is left out.`, [...path, name]);
  return Object.fromEntries(present.filter(([name]) => names.includes(name as K))) as Partial<Record<K, unknown>>;
}

/** `take` for each item of a list. Anything else is passed on, for the input check to refuse. */
export function takeEach(list: unknown, path: Path, names: string[], note: Note): unknown {
  return Array.isArray(list) ? list.map((item, i) => take(item, [...path, i], names, note)) : list;
}

/** Lets Pulumi overwrite a field that another manager wrote. */
export const PATCH_FORCE = "pulumi.com/patchForce";

const SERVER_FIELDS = [
  "name",
  "namespace",
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "managedFields",
  "selfLink",
  "finalizers",
];
const SERVER_ANNOTATIONS =
  /^kubectl\.kubernetes\.io\/last-applied-configuration$|^karpenter\.[^/]+\/\w+-hash(-version)?$/;
const OTHER_OWNERS =
  /^(meta\.helm\.sh|argocd\.argoproj\.io|kustomize\.toolkit\.fluxcd\.io|helm\.toolkit\.fluxcd\.io)\//;

/** The labels and annotations that someone wrote. */
export function writtenMetadata(object: Fields, note: Note): { labels?: Fields; annotations?: Fields } {
  const metadata = take(object.metadata, ["metadata"], ["labels", "annotations"], note, SERVER_FIELDS);
  const [labels, annotations] = [metadata.labels, metadata.annotations].map((map) => {
    const written = Object.entries(isFields(map) ? map : {}).filter(([key]) => !SERVER_ANNOTATIONS.test(key));
    return written.length > 0 ? Object.fromEntries(written) : undefined;
  });
  const owner = Object.keys({ ...labels, ...annotations }).find((key) => OTHER_OWNERS.test(key));
  if (owner)
    note(
      `${owner} shows that another tool manages it. Make that tool let go without deleting it, since deleting a NodePool drains every node.`,
    );
  return { labels, annotations };
}
