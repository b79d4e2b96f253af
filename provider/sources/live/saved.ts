/** `--live FILE`: what `kubectl get -A -o json` printed. */
import { readSource, type Source } from "../files";
import { Unusable } from "../unusable";
import { clusterOf, itemsIn, kindsFor, sortItems, type Cluster } from "./cluster";
import { checkItems } from "./item-shapes";
import { MAX_LIVE_MIB, SAVE_COMMAND } from "./kinds";

/** A file may hold the output of several calls, and kubectl's warnings. A list opens and closes at the start of a line. */
function listsIn(text: string): string[] {
  return text
    .split(/^(?=\{)/m)
    .filter((part) => part.startsWith("{"))
    .map((part) => part.slice(0, part.lastIndexOf("}") + 1));
}

function parsed({ name, text }: Source): unknown {
  for (const split of [(whole: string): string[] => [whole], listsIn]) {
    try {
      const lists = split(text).map((list): unknown => JSON.parse(list));
      if (lists.length > 0) return lists;
    } catch {
      // The parser's message quotes the text, which may be a pod's environment.
    }
  }
  throw new Unusable(`${name}: it is empty, cut short or not JSON. Save the cluster with: ${SAVE_COMMAND}`);
}

export async function readSaved(file: string): Promise<Cluster> {
  const source = await readSource(
    file,
    MAX_LIVE_MIB,
    "Leave the events out, or use --context, which reads that much of each kind.",
  );
  const all = itemsIn(parsed(source), source.name);
  checkItems(all, source.name);
  const items = sortItems(all);
  const lacking = kindsFor(items.NodePool).filter((kind) => items[kind].length === 0);
  return clusterOf(
    items,
    lacking.map((kind) => ({ kind, why: "not-saved" })),
  );
}
