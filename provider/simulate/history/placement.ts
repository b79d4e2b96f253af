/** The cells that say where pods may run, read and written. Items are parted by commas, and spelt as kubectl takes them. */
import type { Term } from "../../clouds/selection";
import { misfitOf } from "../../core/misfit";
import { list } from "../../core/schema";
import type { Toleration } from "../../kinds/taint";
import type { PodSet } from "../../scheduler/job";
import { writtenTerms } from "../../sources/live/items";
import { labelKeyProblem } from "../../units/names";
import { badCell } from "./cells";
import { ANYWHERE } from "./history";

/** In place of a key, for a toleration of every taint. */
const ANY_KEY = "*";
const PREFERRED = ":preferred";
const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];

function itemsIn(text: string): string[] {
  return text === "" ? [] : text.split(",").map((item) => item.trim());
}

export function nodeSelectorIn(text: string): PodSet["nodeSelector"] {
  const pairs = itemsIn(text).map((item) => item.split("=").map((part) => part.trim()));
  if (pairs.every((pair) => pair.length === 2 && !labelKeyProblem(pair[0]))) return Object.fromEntries(pairs);
  throw badCell("nodeSelector", text, 'Write labels as "key=value", with commas between them.');
}

export function nodeSelectorText({ nodeSelector = {} }: PodSet): string {
  return Object.entries(nodeSelector)
    .map(([key, value]) => `${key}=${value}`)
    .join(",");
}

export function tolerationsIn(text: string): Toleration[] {
  return itemsIn(text).map((item) => {
    const [, key, value, effect] =
      /^([^=:]+)(?:=([^:]*))?(?::(NoSchedule|PreferNoSchedule|NoExecute))?$/.exec(item) ?? [];
    if (key === undefined || (key !== ANY_KEY && labelKeyProblem(key))) {
      throw badCell("tolerations", text, 'Write each as "key" or "key=value:NoSchedule", with commas between them.');
    }
    return {
      key: key === ANY_KEY ? undefined : key,
      operator: value === undefined ? "Exists" : "Equal",
      value,
      effect,
    };
  });
}

export function tolerationsCell({ tolerations = [] }: PodSet): string {
  const written = tolerations.map(({ key, operator, value = "", effect }) => {
    const taint = operator === "Exists" ? key || ANY_KEY : `${key}=${value}`;
    return effect ? `${taint}:${effect}` : taint;
  });
  return written.join(",");
}

export function affinityIn(text: string): PodSet["affinity"] {
  if (text === "") return undefined;
  try {
    const terms = JSON.parse(text) as Term[][];
    const isSound =
      !misfitOf(list(writtenTerms), terms) && terms.flat().every(({ operator }) => OPERATORS.includes(operator));
    if (isSound) return terms;
  } catch {
    // The message below serves for what is no JSON too.
  }
  throw badCell(
    "affinity",
    text,
    'Write the matchExpressions of each term as JSON: [[{"key":"a","operator":"Exists"}]].',
  );
}

export function affinityText({ affinity }: PodSet): string {
  return affinity?.length ? JSON.stringify(affinity) : "";
}

export function topologyIn(text: string): PodSet["topology"] {
  if (text === "") return undefined;
  if (text === ANYWHERE) return {};

  const required = !text.endsWith(PREFERRED);
  const level = required ? text : text.slice(0, -PREFERRED.length);
  if (!labelKeyProblem(level)) return { level, required };
  throw badCell("topology", text, `Write "${ANYWHERE}", or the label of a level with or without "${PREFERRED}".`);
}

export function topologyText({ topology }: PodSet): string {
  if (!topology) return "";
  if (topology.level === undefined) return ANYWHERE;
  return topology.required ? topology.level : topology.level + PREFERRED;
}
