/** What an edit to a NodePool's requirements does: which nodes no longer fit, and whether others may take their place. */
import { ARCHITECTURES, ARCH, INSTANCE_TYPE, OS, CAPACITY_TYPE } from "../../clouds/clouds";
import { CLOUDS } from "../../clouds/index";
import { allows, intersect, isInside, type Allowed, type Constraint } from "../../clouds/matching";
import { canonical, unique } from "../../core/data";
import { ifKnown } from "../../core/reading";
import { say, shown, type Words } from "../../core/saying";
import type { Requirement } from "../../kinds/node-pool/schema";
import { CAPACITY_TYPES, type NodePool } from "../../model/node-pool";
import { unknownAt, unlessHidden, type Edit } from "../edit";
import type { Effect } from "../effect";
import type { Field } from "../field";
import { editedNodePool, type NodePoolSides, type Stack } from "../judge";
import { widerChoice } from "./consolidation";
import type { NodeTemplate } from "./template";

/** Which instance types a NodePool keeps, where the catalogue can tell that better than each requirement by itself. */
interface TypeChange {
  /** Whether a node's value of the label follows from its type. */
  decides(key: string): boolean;
  /** Whether all of the old types meet the new requirements. */
  keepsAll: boolean;
  keepsNone: boolean;
  gainsAny: boolean;
}

/** Undefined unless the old requirements name their types or families, since the catalogue may lack new ones. */
function typeChangeOf({ before, after }: NodePoolSides): TypeChange | undefined {
  const old = ifKnown(() => before.choice);
  const next = ifKnown(() => after.choice);
  if (!old?.cloud || !next || old.machines.length === 0 || old.unknownTypes.length > 0) return undefined;

  const naming = [INSTANCE_TYPE, `${old.cloud.group}/instance-family`];
  const namesTypes = old.terms.some(({ key, operator }) => operator === "In" && naming.includes(key));
  if (!namesTypes) return undefined;

  const decides = (key: string): boolean => {
    // The class gives the operating system.
    if (key === OS) return old.figures === "class";
    return key === ARCH || key === INSTANCE_TYPE || old.offer.describes(key);
  };
  const fitting = new Set(old.offer.matching(next.terms.filter(({ key }) => decides(key))));
  const kept = old.machines.filter((machine) => fitting.has(machine)).length;
  return {
    decides,
    keepsAll: kept === old.machines.length,
    keepsNone: kept === 0,
    gainsAny: fitting.size > kept || next.unknownTypes.length > 0,
  };
}

const NOT_IN = "NotIn in place of a new In spares the nodes that lack the label.";

/** What holds for every node, whatever its NodePool says. */
const GIVEN: Record<string, Constraint> = {
  [ARCH]: { operator: "In", values: ARCHITECTURES },
  [OS]: { operator: "In", values: ["linux", "windows"] },
  [CAPACITY_TYPE]: { operator: "In", values: CAPACITY_TYPES },
  [INSTANCE_TYPE]: { operator: "Exists" },
};

function disjoint(old: Allowed, next: Allowed): boolean {
  if (old.absent && next.absent) return false;
  const finite = old.only ?? next.only;
  if (finite) return !finite.some((value) => allows(old, value) && allows(next, value));
  const below = (a: Allowed, b: Allowed): boolean => a.max !== undefined && b.min !== undefined && a.max < b.min;
  return below(old, next) || below(next, old);
}

function spell(terms: Constraint[]): Words {
  return shown(terms.map(({ operator, values = [] }) => `${operator} ${values.join(", ")}`.trim()).join(" and "));
}

/** The requirements on one label, before and after an edit. */
interface KeyEdit {
  key: string;
  was: Constraint[];
  now: Constraint[];
}

/** The start of a sentence. */
function keyEditText({ key, was, now }: KeyEdit): Words {
  const subject = say`The requirement on ${shown(key)}`;
  if (now.length === 0) return say`${subject} goes`;
  if (was.length === 0) return say`${subject} is new: ${spell(now)}`;
  return say`${subject} goes from ${spell(was)} to ${spell(now)}`;
}

function noneFits(edit: Words): Effect {
  return {
    nodes: "all",
    takes: "drift",
    reason: say`${edit}, which no node fits, so all drift.`,
    saferWay: "Allow both values first, and drop the old one when its nodes are gone.",
  };
}

/** For `nodes` of which some are no longer `allowed`. `isUnlabelled` says that none of them has the label. */
function driftOf(edit: Words, nodes: Allowed, allowed: Allowed, was: Constraint[], isUnlabelled: boolean): Effect {
  if (!disjoint(nodes, allowed)) {
    const saferWay = was.length === 0 && !allowed.absent ? NOT_IN : undefined;
    return { nodes: "some", takes: "told", reason: say`${edit}, so the nodes that do not fit it drift.`, saferWay };
  }

  if (!isUnlabelled) return noneFits(edit);
  const reason = say`${edit}, and no node has that label, so all drift.`;
  return { nodes: "all", takes: "drift", reason, saferWay: NOT_IN };
}

/** Of a cloud that workpool does not know, any key under its own domain or under a known cloud's may be on its nodes. */
function cloudMaySet(key: string, nodePool: NodePool): boolean {
  if (nodePool.isWellKnown(key) || key.startsWith(`${nodePool.classGroup}/`)) return true;
  return !nodePool.cloud && CLOUDS.some(({ keys }) => keys.includes(key));
}

/** `nodePool` is the old one, and `label` is the value that its template gives the key. */
function keyEffects(keyEdit: KeyEdit, label: string | undefined, nodePool: NodePool, stack: Stack): Effect[] {
  const { key, was, now } = keyEdit;
  const facts: Constraint[] = [];
  if (label !== undefined) facts.push({ operator: "In", values: [label] });
  if (Object.hasOwn(GIVEN, key)) facts.push(GIVEN[key]);

  const isUnlabelled = (terms: Constraint[]): boolean =>
    terms.length + facts.length === 0 && !cloudMaySet(key, nodePool);
  const nodesUnder = (terms: Constraint[]): Allowed =>
    intersect(isUnlabelled(terms) ? [{ operator: "DoesNotExist" }] : [...terms, ...facts]);

  const edit = keyEditText(keyEdit);
  const nodes = nodesUnder(was);
  const allowed = intersect(now);
  if (now.length > 0 && !isInside(nodes, allowed)) return [driftOf(edit, nodes, allowed, was, isUnlabelled(was))];
  if (isUnlabelled(now) && !nodes.absent)
    return [{ jobs: "held", reason: say`${edit}, so new nodes lack that label, and pods that select it get none.` }];
  return isInside(nodesUnder(now), nodes) ? [] : [widerChoice(edit, stack)];
}

/** Undefined unless the types settle what the edit does. */
function typeEffects(keyEdit: KeyEdit, types: TypeChange | undefined, stack: Stack): Effect[] | undefined {
  if (!types?.decides(keyEdit.key)) return undefined;

  const edit = keyEditText(keyEdit);
  if (types.keepsAll) return types.gainsAny ? [widerChoice(edit, stack)] : [];
  return types.keepsNone && keyEdit.now.length > 0 ? [noneFits(edit)] : undefined;
}

/** How many values of a label a pod has to fit. */
interface Minimum {
  key: string | undefined;
  least: number;
}

function minimumsIn(list: Field<Requirement[]>): Minimum[] {
  return list.items().map((term) => ({ key: term.at("key").plain, least: term.at("minValues").plain ?? 1 }));
}

/** The minimums that ask for more than any of `others` on their key. */
function stricterThan(others: Minimum[], minimums: Minimum[]): Minimum[] {
  const isMatched = ({ key, least }: Minimum): boolean =>
    others.some((other) => other.key === key && other.least >= least);
  return minimums.filter((minimum) => minimum.least > 1 && !isMatched(minimum));
}

function minValuesEffects(lists: Edit<Requirement[]>, stack: Stack): Effect[] {
  const rise = ({ key, least }: Minimum): Effect => ({
    jobs: "held",
    reason: say`minValues of ${shown(key)} rises to ${shown(least)}. A pod that fits fewer values gets no new node.`,
  });
  const fall = ({ key }: Minimum): Effect => widerChoice(say`minValues of ${shown(key)} falls`, stack);
  return lists
    .affecting("jobs")
    .readBoth(minimumsIn, (old, next) => [...stricterThan(old, next).map(rise), ...stricterThan(next, old).map(fall)]);
}

function constraintsOf(terms: Field<Requirement>[]): Constraint[] {
  return terms.map((term) => ({ operator: term.at("operator").plain as string, values: term.at("values").plain }));
}

export function requirementEffects(template: Edit<NodeTemplate>, stack: Stack): Effect[] {
  const lists = template.at("spec").at("requirements");
  if (lists.isUntouched) return [];

  const nodePools = editedNodePool(template, stack);
  const types = typeChangeOf(nodePools);
  const keyOf = (term: Field<Requirement>): string => nodePools.before.normalized(term.at("key").plain as string);

  const judgeKey = (keyEdit: KeyEdit): Effect[] => {
    if (canonical(keyEdit.was) === canonical(keyEdit.now)) return [];

    const field = template.before.at("metadata").at("labels").at(keyEdit.key);
    return unlessHidden(unknownAt(field.path, "nodes"), () => {
      const label = field.plain;
      return typeEffects(keyEdit, types, stack) ?? keyEffects(keyEdit, label, nodePools.before, stack);
    });
  };

  // Each key is read by itself, so that an unknown value hides no edit to another.
  const effectsOn = (key: string): Effect[] =>
    lists.readBoth(
      (list) => constraintsOf(list.items().filter((term) => keyOf(term) === key)),
      (was, now) => judgeKey({ key, was, now }),
      unknownAt([...lists.after.path, key], "nodes"),
    );

  return lists.readBoth(
    (list) => list.items().map(keyOf),
    (old, next) => [...unique([...next, ...old]).flatMap(effectsOn), ...minValuesEffects(lists, stack)],
  );
}
