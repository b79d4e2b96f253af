/**
 * What an EC2NodeClass selects in the cloud. Its nodes drift when that changes, though the class does not
 * (aws/karpenter-provider-aws: pkg/cloudprovider/drift.go).
 */
import { canonical, dig, isFields, listAt, type Fields } from "../../core/data";
import { heldIn, isHeld } from "../../core/held";
import { say, shown, type Words } from "../../core/saying";
import type { Doc } from "../../kinds/doc";
import { KARPENTER } from "../../kinds/kind";
import { EC2_NODE_CLASS } from "../../kinds/node-class/ec2";
import type { ForeignResource } from "../../sources/pulumi-foreign";
import type { Effect } from "../effect";
import { SHOW_SAMES, type Stack } from "../judge";
import { widerChoice } from "../karpenter/consolidation";
import { withJobs } from "../karpenter/drift";
import { SELECTORS } from "../karpenter/ec2-class";
import { usersOf } from "../karpenter/node-class";
import { nameOf } from "../resource";
import type { ForeignStep } from "./steps";

type Match = "yes" | "no" | "maybe";

const GROUPS = "securityGroupSelectorTerms";
const SUBNETS = "subnetSelectorTerms";

export function ec2ClassesOf({ after }: Stack): Doc[] {
  return after.all(EC2_NODE_CLASS) as Doc[];
}

export function unknownNodes(reason: Words): Effect {
  return { nodes: "unknown", jobs: "unknown", reason };
}

/** The drift of a class's nodes, with what it does to their jobs. The class may be one that only other stacks use. */
function driftOf(nodeClass: Doc, nodes: "all" | "some", reason: Words, stack: Stack): Effect[] {
  const pools = usersOf(nodeClass, stack.snapshots.after).map((pool) => {
    const before = usersOf(nodeClass, stack.snapshots.before).find((old) => nameOf(old) === nameOf(pool));
    return { before, after: pool, isOfClass: true };
  });
  const hasNodes = pools.some(({ before }) => before);
  return hasNodes ? withJobs([{ nodes, reason }], pools, stack) : [unknownNodes(reason)];
}

/** With those that the provider adds. aws-native has a list where aws has a map. */
function tagsOf({ inputs }: ForeignResource): unknown {
  const written = isHeld(inputs) ? [inputs] : [dig(inputs, "tagsAll"), dig(inputs, "tags")];
  const maps = written.map((tags) => {
    if (!Array.isArray(tags)) return tags;
    const hasHeldKey = tags.some((tag) => isHeld(tag) || isHeld(dig(tag, "key")));
    return hasHeldKey ? heldIn(tags)[0] : Object.fromEntries(tags.map((tag) => [dig(tag, "key"), dig(tag, "value")]));
  });
  return maps.find(isHeld) ?? Object.assign({}, ...maps.filter(isFields));
}

/** EC2's filters take `*` and `?` for wildcards. */
function matchOfValue(wanted: unknown, value: unknown): Match {
  if (value === undefined) return "no";
  if (wanted === "*") return "yes";
  if (isHeld(wanted) || isHeld(value) || /[*?]/.test(String(wanted))) return "maybe";
  return String(wanted) === String(value) ? "yes" : "no";
}

function allOf(matches: Match[]): Match {
  if (matches.includes("no")) return "no";
  return matches.includes("maybe") ? "maybe" : "yes";
}

function anyOf(matches: Match[]): Match {
  if (matches.includes("yes")) return "yes";
  return matches.includes("maybe") ? "maybe" : "no";
}

function matchOfTerm(term: unknown, resource: ForeignResource): Match {
  if (!isFields(term)) return "maybe";
  const { id, name, tags: wanted } = term;
  const { ids } = resource;
  if (id !== undefined) return isHeld(id) || !ids ? "maybe" : anyOf(ids.map((own) => matchOfValue(id, own)));
  if (name !== undefined) {
    const names = [dig(resource.inputs, "name"), dig(resource.inputs, "groupName"), ...(ids ?? [])];
    // Only a pattern can match a name that is yet to be made up.
    if (names.every((own) => own === undefined)) return matchOfValue(name, "");
    return anyOf(names.map((own) => matchOfValue(name, own)));
  }

  const tags = tagsOf(resource);
  if (!isFields(wanted) || !isFields(tags)) return "maybe";
  return allOf(Object.entries(wanted).map(([key, value]) => matchOfValue(value, dig(tags, key))));
}

/** A class whose terms are unknown as a whole has one unknown term. */
function termsOf({ manifest: { spec } }: Doc, selector: string): unknown[] {
  const terms = isHeld(spec) ? spec : dig(spec, selector);
  return isHeld(terms) ? [terms] : listAt(terms);
}

function matchOfClass(nodeClass: Doc, selector: string, resource: ForeignResource | undefined): Match {
  return resource ? anyOf(termsOf(nodeClass, selector).map((term) => matchOfTerm(term, resource))) : "no";
}

/** Whether the step leaves alone all that a term can select by. */
function keepsMarks({ op, before, after }: ForeignStep): boolean {
  if (op !== "update" || !before || !after) return false;
  const marksOf = (side: ForeignResource): unknown[] => [tagsOf(side), dig(side.inputs, "name")];
  return heldIn(marksOf(after)).length === 0 && canonical(marksOf(before)) === canonical(marksOf(after));
}

function selectionEffects(step: ForeignStep, nodeClass: Doc, selector: string, stack: Stack): Effect[] {
  const was = matchOfClass(nodeClass, selector, step.before);
  const keepsIds = step.op === "update";
  const is = matchOfClass(nodeClass, selector, keepsIds ? { ...step.after!, ids: step.before?.ids } : step.after);
  if (was === "no" && is === "no") return [];

  const label = say`The EC2NodeClass ${shown(nameOf(nodeClass))}`;
  if (step.mayReplace && was === is)
    return [unknownNodes(say`${label} may select it. Its options may have Pulumi replace it, which drifts nodes.`)];

  const staysSelected = was === "yes" && is === "yes" && keepsIds;
  if (staysSelected || keepsMarks(step)) return [];
  if (was === "maybe" || is === "maybe")
    return [unknownNodes(say`${label} may start or stop selecting it, which drifts nodes.`)];

  const gains = was === "no";
  const edit = gains ? say`${label} now selects it` : say`${label} selects it, and loses it`;
  if (selector === GROUPS)
    return driftOf(nodeClass, "all", say`${edit}. A node must have just the selected groups, so all drift.`, stack);
  if (gains) return [widerChoice(edit, stack)];
  return driftOf(nodeClass, "some", say`${edit}, so the nodes in it drift.`, stack);
}

/** For tags that no class in view selects by. `keys` are those that may come, go or change. */
function unseenClassEffects(keys: string[], stack: Stack): Effect[] {
  if (keys.length === 0) return [];
  if (!stack.complete) return [unknownNodes(`A node class may select by its tags. ${SHOW_SAMES}`)];

  const isForDiscovery = keys.some(
    (key) => key.startsWith(`${KARPENTER}/`) || key.startsWith("kubernetes.io/cluster/"),
  );
  const isElsewhere = isForDiscovery && ec2ClassesOf(stack).length === 0;
  return isElsewhere ? [unknownNodes("A node class that is kept elsewhere may select by its tags.")] : [];
}

function changedTagKeys({ op, before, after }: ForeignStep): string[] {
  const old = before && tagsOf(before);
  const next = after && tagsOf(after);
  if (isHeld(old) || isHeld(next)) return [`${KARPENTER}/discovery`];

  const differs = (key: string): boolean => isHeld(dig(next, key)) || dig(old, key) !== dig(next, key);
  return Object.keys({ ...(old as Fields), ...(next as Fields) }).filter((key) => op === "replace" || differs(key));
}

/** Whether a class in view may select the resource, before the update. */
function mayBeSelected({ before }: ForeignStep, selector: string, stack: Stack): boolean {
  return ec2ClassesOf(stack).some((nodeClass) => matchOfClass(nodeClass, selector, before) !== "no");
}

/** `isRetagged` says that nothing changes in it but its tags. */
export function networkEffects(step: ForeignStep, isGroup: boolean, isRetagged: boolean, stack: Stack): Effect[] {
  const selector = isGroup ? GROUPS : SUBNETS;
  const effects = [
    ...ec2ClassesOf(stack).flatMap((nodeClass) => selectionEffects(step, nodeClass, selector, stack)),
    ...unseenClassEffects(changedTagKeys(step), stack),
  ];
  if (effects.length > 0 || isRetagged || !step.before) return effects;

  if (!stack.complete) return [{ jobs: "unknown", reason: `Nodes may use it. ${SHOW_SAMES}` }];
  const reason = "Nodes may use it, and workpool does not know what this edit does to their network.";
  return mayBeSelected(step, selector, stack) ? [{ jobs: "unknown", reason }] : [];
}

/** Whether a term of the class may ask for the tag that the resource sets. */
function asksForTag(nodeClass: Doc, { inputs }: ForeignResource): boolean {
  const key = dig(inputs, "key");
  const terms = SELECTORS.flatMap((selector) => termsOf(nodeClass, selector));
  return terms.some((term) => {
    const wanted = isHeld(term) ? term : dig(term, "tags");
    if (!isFields(wanted)) return isHeld(wanted);
    if (typeof key !== "string") return true;
    return dig(wanted, key) !== undefined && matchOfValue(dig(wanted, key), dig(inputs, "value") ?? "") !== "no";
  });
}

/** For a resource that sets one tag of another, whose other tags are not known. */
export function tagEffects({ before, after }: ForeignStep, stack: Stack): Effect[] {
  const sides = [before, after].filter((side) => side !== undefined);
  const asking = ec2ClassesOf(stack).filter((nodeClass) => sides.some((side) => asksForTag(nodeClass, side)));
  const effects = asking.map((nodeClass) =>
    unknownNodes(
      say`The EC2NodeClass ${shown(nameOf(nodeClass))} selects by this tag. Its nodes drift if it gains or loses a security group, or loses their subnet or image.`,
    ),
  );

  const keys = sides.map(({ inputs }) => String(dig(inputs, "key")));
  return [...effects, ...unseenClassEffects(keys, stack)];
}

/** An alias stands for another image under each version of Kubernetes (pkg/providers/amifamily/ami.go). */
export function upgradeEffects(edit: Words, stack: Stack): Effect[] {
  const hasAlias = (nodeClass: Doc): boolean =>
    termsOf(nodeClass, "amiSelectorTerms").some((term) => dig(term, "alias") !== undefined);

  return ec2ClassesOf(stack)
    .filter(hasAlias)
    .flatMap((nodeClass) => {
      const reason = say`${edit}. The alias in the EC2NodeClass ${shown(nameOf(nodeClass))} then stands for another image, so every node drifts.`;
      return driftOf(nodeClass, "all", reason, stack);
    });
}
