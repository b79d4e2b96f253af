/** Changes to node classes. */
import { canonical, groupBy, unique } from "../../core/data";
import { say, shownFew } from "../../core/saying";
import type { Doc } from "../../kinds/doc";
import type { AnyObject } from "../../kinds/metadata";
import { EC2_NODE_CLASS } from "../../kinds/node-class/ec2";
import type { Ec2Spec } from "../../kinds/node-class/ec2-schema";
import { NODE_POOL_KIND } from "../../kinds/node-pool/kind";
import type { NodePoolManifest } from "../../kinds/node-pool/schema";
import type { ObjectSet } from "../../kinds/set";
import type { NodePool } from "../../model/node-pool";
import { isReservedOnly } from "../../model/reservations";
import type { Snapshot } from "../../model/snapshot";
import type { Edit } from "../edit";
import { combine, type Effect } from "../effect";
import { SHOW_SAMES, named, unreadAmong, type Judge, type Stack } from "../judge";
import { isOfPool, nameOf } from "../resource";
import { AKS_FIELDS, aksEffects } from "./aks-class";
import { widerChoice } from "./consolidation";
import { softened, withJobs, type Drifting } from "./drift";
import { EC2_FIELDS, ec2Effects } from "./ec2-class";
import { rivalEffects } from "./node-pool";

function nodePoolsByClass({ nodePools }: Snapshot): Map<string, NodePool[]> {
  return groupBy(nodePools, ({ classKind, className }) => canonical([classKind, className]));
}

/** The NodePools that are known to use the class. */
export function usersOf(nodeClass: Doc, snapshot: Snapshot): Doc<NodePoolManifest>[] {
  const users = snapshot.index(nodePoolsByClass).get(canonical([nodeClass.id.kind, nameOf(nodeClass)])) ?? [];
  return users.map(({ doc }) => doc);
}

/** The doubt that is left if the class of some NodePool cannot be read. For `ObjectSet.index`. */
function unreadUsers(objects: ObjectSet): Effect[] {
  return unreadAmong(objects.all(NODE_POOL_KIND), (pool) => {
    const reference = pool.at("spec").at("template").at("spec").at("nodeClassRef");
    return [reference.at("kind").plain, reference.at("name").plain];
  });
}

function unseenUsers({ complete }: Stack): string {
  return complete
    ? "No NodePool that was given uses the class. One in another stack or folder may, or one that a preview shows only with --show-sames."
    : `The preview does not show which NodePools use the class. ${SHOW_SAMES}`;
}

/** The NodePools that use the class after the update, and those that leave it only once it has been written. */
function driftingUnder(edit: Edit<AnyObject>, stack: Stack): Drifting[] {
  const earlier = new Map(usersOf(edit.before.doc, stack.snapshots.before).map((pool) => [nameOf(pool), pool]));
  const leaving = [...earlier.keys()].flatMap((name) => named(stack.after, NODE_POOL_KIND, name) ?? []);
  const pools = unique([...usersOf(edit.after.doc, stack.snapshots.after), ...leaving]);
  return pools.map((after) => ({ before: earlier.get(nameOf(after)), after, isOfClass: true }));
}

const ONLY_BASE =
  "No NodePool of this stack uses the class, since its pool's flavors have copies of their own. So this drifts nodes only if a NodePool elsewhere names it.";

/** Whether its pool has other classes, which its NodePools use instead. */
function isBase(nodeClass: Doc, { after, snapshots, complete }: Stack): boolean {
  if (!complete || !isOfPool(nodeClass)) return false;

  const isSibling = (other: Doc): boolean =>
    other.pool === nodeClass.pool && other.provenance.parent === nodeClass.provenance.parent;
  const classes = after.all(EC2_NODE_CLASS) as Doc[];
  return classes.some((other) => isSibling(other) && usersOf(other, snapshots.after).length > 0);
}

/** The effects of an edit to a class, with what they do to the jobs of the NodePools that use it. */
function withUsers(effects: Effect[], edit: Edit<AnyObject>, pools: Drifting[], stack: Stack): Effect[] {
  if (effects.every(({ harmless }) => harmless)) return effects;

  if (pools.length === 0 && isBase(edit.after.doc, stack))
    return [...effects.map(softened), { takes: "told", reason: ONLY_BASE }];

  const unseen: Effect = { jobs: "unknown", takes: "told", reason: unseenUsers(stack) };
  if (pools.length === 0) return [...effects.map((effect): Effect => ({ ...effect, nodes: "unknown" })), unseen];

  const users: Effect = { reason: say`The class is used by ${shownFew(pools.map(({ after }) => nameOf(after)))}.` };
  const judged = withJobs([...effects, users], pools, stack);
  if (combine(judged).jobs !== "none") return judged;

  // That no job is touched holds only for the NodePools that are seen.
  return [...judged, ...(stack.complete ? stack.after.index(unreadUsers) : [unseen])];
}

function ec2Edit(edit: Edit<AnyObject>, stack: Stack): Effect[] {
  const spec = edit.untyped("spec") as Edit<Ec2Spec>;
  const pools = driftingUnder(edit, stack);
  const needsReservation = pools.some(({ before, after }) => before && [before, after].some(isReservedOnly));
  const effects = [
    ...spec.inParts(() => ec2Effects(spec, needsReservation, stack)),
    ...pools.flatMap(({ after }) => rivalEffects(after, stack)),
  ];
  return withUsers(effects, edit, pools, stack);
}

function aksEdit(edit: Edit<AnyObject>, stack: Stack): Effect[] {
  const spec = edit.untyped("spec");
  const effects = spec.inParts(() => aksEffects(spec));
  return withUsers(effects, edit, driftingUnder(edit, stack), stack);
}

/** For a pool's class that goes in the update in which its NodePools move to another. */
function leftBehindEffects(nodeClass: Doc, { after, snapshots }: Stack): Effect[] {
  const moving = usersOf(nodeClass, snapshots.before).filter((pool) => named(after, NODE_POOL_KIND, nameOf(pool)));
  if (moving.length === 0 || !isOfPool(nodeClass)) return [];
  return [
    {
      level: "caution",
      reason: say`The update waits until the last old node of ${shownFew(moving.map(nameOf))} has gone, or fails if deletionPolicy protects the class.`,
      saferWay:
        "Keep the class: a flavor that loses its reservation or its own settings does so with nodeClass: {ec2: {}}. Or set deletionPolicy to retain on the flavor first, in an update of its own.",
    },
  ];
}

/** Of any other cloud, no field is known. */
export const nodeClass: Judge = {
  affects: "nodes",
  judged: [],
  created(doc, stack) {
    const pools = usersOf(doc, stack.snapshots.before);
    return pools.length > 0 ? [widerChoice(say`${shownFew(pools.map(nameOf))} can now start nodes`, stack)] : [];
  },
  deleted(before, stack) {
    const pools = usersOf(before, stack.snapshots.after);
    if (pools.length > 0) {
      const reason = say`The class is still used by ${shownFew(pools.map(nameOf))}, which can then start no node, and the deletion waits for the last one.`;
      return [
        {
          jobs: "stranded",
          reason,
          saferWay: "Move the NodePools to another class first, and delete this one when their nodes are replaced.",
        },
      ];
    }

    const effect: Effect = {
      reason: "Deleting a class removes no node itself; it waits for the last node that uses it.",
    };
    return [
      stack.complete ? effect : { ...effect, jobs: "unknown", reason: say`${effect.reason} ${unseenUsers(stack)}` },
      ...stack.after.index(unreadUsers),
      ...leftBehindEffects(before, stack),
    ];
  },
};

export const aksNodeClass: Judge = { ...nodeClass, judged: AKS_FIELDS, harmless: ["spec.tags"], edited: aksEdit };

export const ec2NodeClass: Judge = {
  ...nodeClass,
  judged: EC2_FIELDS,
  harmless: ["spec.ipPrefixCount"],
  edited: ec2Edit,
};
