/** `--live FILE`: what one call of `kubectl get -A` printed, or several, as JSON or as YAML. */
import { lineAt } from "../../core/words";
import { objectLabel } from "../../kinds/identity";
import { PRIORITY_CLASS } from "../../kinds/kueue/priority-class";
import { MAX_YAML_MIB } from "../bounds";
import { DUPLICATE_KEY } from "../file-rules";
import { MEBIBYTE, readSource, type Source } from "../files";
import { Unusable } from "../unusable";
import { hasYamlManifest, readYaml, type YamlDocument } from "../yaml";
import { clusterOf, itemsIn, kindsFor, sortItems, liveKindOf, type Cluster } from "./cluster";
import { addressOf, misfitOfItem, type Item } from "./items";
import { MAX_LIVE_MIB, SAVE_COMMAND } from "./kinds";

/** What kubectl says beside its output, which `2>&1` puts into the file. */
const KUBECTL_LINE = /^(Warning: |Error from server|error: |No resources found|[IWE]\d{4} ).*/gm;
/** A list opens at the start of a line. Files that were joined with `cat` may each have a byte order mark. */
const JSON_START = /^(?=\uFEFF?\{\s*")/m;
/** The start of any list but the first, in a file with no such marks. It is five times as quick to find. */
const NEXT_LIST = /\n\{/g;

/** A parser's own message quotes the text, which may be a pod's environment. */
function refusal(place: string, cause: string = "it is empty, cut short, or neither JSON nor YAML."): Unusable {
  return new Unusable(`${place}: ${cause} Save the cluster with: ${SAVE_COMMAND}`);
}

function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function jsonLists({ name, text }: Source): unknown[] {
  const lists: unknown[] = [];
  let offset = 0;
  for (const part of text.split(JSON_START)) {
    const json = part.trim();
    const list = json === "" ? [] : jsonOrNothing(json);
    if (list === undefined)
      throw refusal(
        `${name}:${lineAt(text, offset)}`,
        "what starts here is cut short, or has lines that are not JSON. Keep only kubectl's output.",
      );
    lists.push(list);
    offset += part.length;
  }
  return lists;
}

function yamlOrNothing(source: Source): YamlDocument[] {
  try {
    return readYaml(source, () => "kubectl");
  } catch (error) {
    if (error instanceof Unusable) return [];
    throw error;
  }
}

function yamlLists(source: Source): unknown[] {
  if (source.bytes > MAX_YAML_MIB * MEBIBYTE)
    throw refusal(source.name, `it is not all JSON, and YAML is read only up to ${MAX_YAML_MIB} MiB.`);
  const documents = yamlOrNothing(source);
  if (documents.length === 0) throw refusal(source.name);
  const remarks = documents.flatMap(({ remarks }) => remarks);
  const repeat = remarks.find(({ rule, path }) => rule === DUPLICATE_KEY && path.length > 0);
  if (repeat)
    throw refusal(`${source.name}:${repeat.line}`, "this key is in its map already, so a part would be lost.");
  return documents.map(({ value }) => value);
}

/** The lists of a text that is JSON alone, from one call of kubectl or several. This parses a large one only once. */
function cleanLists(text: string): unknown[] | undefined {
  const starts = [0, ...Array.from(text.matchAll(NEXT_LIST), ({ index }) => index)];
  const lists = starts.map((start, i) => jsonOrNothing(text.slice(start, starts[i + 1])));
  if (!lists.includes(undefined)) return lists;

  // JSON that is not indented has such lines within a list too.
  const whole = lists.length > 1 ? jsonOrNothing(text) : undefined;
  return whole === undefined ? undefined : [whole];
}

function listsIn(source: Source): unknown[] {
  const clean = cleanLists(source.text);
  if (clean) return clean;

  const output = { ...source, text: source.text.replace(KUBECTL_LINE, "") };
  const isJson = JSON_START.test(output.text) && !hasYamlManifest(output.text);
  return isJson ? jsonLists(output) : yamlLists(output);
}

/** A saved cluster may have been edited since the API server checked it. `file` is what messages call it. */
function checkItems(items: Item[], file: string): void {
  for (const item of items) {
    const kind = liveKindOf(item);
    const misfit = kind && misfitOfItem(kind, item);
    if (!misfit) continue;

    const { namespace, name } = item.metadata;
    const object = objectLabel({ kind, namespace: typeof namespace === "string" ? namespace : undefined, name });
    throw new Unusable(`${file}: ${object}: ${misfit}. Correct it, or save the cluster again with: ${SAVE_COMMAND}`);
  }
}

function savedCluster(lists: unknown[], file: string): Cluster {
  const all = itemsIn(lists, file);
  checkItems(all, file);
  const items = sortItems(all);
  const lacking = kindsFor(items.NodePool).filter((kind) => items[kind].length === 0);
  const cluster = clusterOf(
    items,
    lacking.map((kind) => ({ kind, why: "not-saved" })),
    undefined,
    all.filter((item) => !liveKindOf(item)),
  );

  // A file with none may have been saved without them.
  return { ...cluster, hasPriorityClasses: cluster.docs.some((doc) => doc.is(PRIORITY_CLASS)) };
}

function readSavedText(file: string): Promise<Source> {
  return readSource(file, MAX_LIVE_MIB, "Leave the events out, or use --context, which reads that much of each kind.");
}

export async function readSaved(file: string): Promise<Cluster> {
  const source = await readSavedText(file);
  return savedCluster(listsIn(source), source.name);
}

/** For a file to which a cluster may have been saved again and again. A list that repeats an object starts the next reading. */
export async function readEachSaved(file: string): Promise<Cluster[]> {
  const source = await readSavedText(file);
  const readings: unknown[][] = [[]];
  const seen = new Set<string>();

  for (const list of listsIn(source)) {
    const keys = itemsIn([list], source.name).map((item) => `${item.kind} ${addressOf(item)}`);
    if (keys.some((key) => seen.has(key))) {
      readings.push([]);
      seen.clear();
    }
    readings.at(-1)!.push(list);
    for (const key of keys) seen.add(key);
  }
  return readings.map((lists) => savedCluster(lists, source.name));
}
