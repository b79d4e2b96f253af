/** What NodePools and node classes have in common: edits that drift nodes, and what that does to their jobs. */
import { canonical, groupBy } from "../../core/data";
import { peek } from "../../core/held";
import { ifKnown } from "../../core/reading";
import { plainText, say, shown, shownFew, type Words } from "../../core/saying";
import type { Doc } from "../../kinds/doc";
import { NODE_POOL_KIND } from "../../kinds/node-pool/kind";
import { reservationEndOf } from "../../kinds/node-pool/reservation";
import type { NodePoolManifest } from "../../kinds/node-pool/schema";
import { isReservedOnly, reservationTermsOf } from "../../model/reservations";
import { formatTime, minuteOf } from "../../units/date";
import type { Nodes, Effect } from "../effect";
import { named, type Stack } from "../judge";
import { nameOf } from "../resource";
import { budgetsIn, pace } from "./budgets";
import { renewalText, renewsWhenEmpty, wayToRenewal } from "./renewal";

export const NEW_FLAVOR =
  "Put the new settings in a new flavor or NodePool, move the teams' entries to it, and retire this one in the same update. That takes room for both sets of nodes, which one reservation does not have. A freeze only puts the drift off.";

export function driftsAll(_before: unknown, _after: unknown, edit: Words): Effect {
  return { nodes: "all", takes: "drift", reason: say`${edit}, so every node drifts.`, saferWay: NEW_FLAVOR };
}

/** A NodePool whose nodes an edit may drift. */
export interface Drifting {
  /** Absent if it gets the edited class only with this update. */
  before?: Doc<NodePoolManifest>;
  after: Doc<NodePoolManifest>;
  /** Whether the edit is one to its class, which is written before it. */
  isOfClass?: boolean;
}

/**
 * What becomes of the jobs on its drifted nodes.
 * - `kept`: they run on, by a budget. `unknown`: that budget may stay or go.
 * - `new`: it has none, since the update creates it.
 * - `ended`: the nodes were those of a reservation that has ended, and the update names the next.
 */
type Fate = "kept" | "unknown" | "new" | "ended" | "evicted";

/** Only beside another reservation is the end trusted. By itself it may be out of date, as after an extension. */
function endOfReplaced({ before, after }: Drifting, stack: Stack): Date | undefined {
  const end = before && peek(reservationEndOf(before));
  if (!end || end > stack.now || !isReservedOnly(before)) return undefined;

  const { snapshots } = stack;
  const old = ifKnown(() => reservationTermsOf(snapshots.before.nodePoolOf(before)));
  const next = ifKnown(() => reservationTermsOf(snapshots.after.nodePoolOf(after)));
  return canonical(old) === canonical(next) ? undefined : end;
}

function fateOf(pool: Drifting, stack: Stack): Fate {
  const { before, after, isOfClass } = pool;
  if (!before && !named(stack.before, NODE_POOL_KIND, nameOf(after))) return "new";

  const wasKept = renewsWhenEmpty(before);
  const isInTime = wasKept || !before || !isOfClass;
  if (isInTime && renewsWhenEmpty(after)) return "kept";
  if (endOfReplaced(pool, stack)) return "ended";

  const mayHaveBeenKept = wasKept || (before !== undefined && budgetsIn(before) === "unknown");
  return mayHaveBeenKept && !Array.isArray(budgetsIn(after)) ? "unknown" : "evicted";
}

/** An effect that tells of jobs already is no drift. */
function isDrift({ nodes = "none", jobs }: Effect): boolean {
  return nodes !== "none" && !jobs;
}

/** The drift, where it does not take all nodes at the pace of the budgets. */
export function softened(effect: Effect): Effect {
  if (!isDrift(effect)) return effect;
  return { ...effect, nodes: effect.nodes === "all" ? "some" : effect.nodes, saferWay: undefined };
}

/** For a NodePool whose drift is not known to evict its jobs. */
function sparedEffect(pool: Drifting, fate: Fate, stack: Stack): Effect {
  if (fate === "new") return { takes: "told", reason: "The NodePool is new, so it has no node to lose." };

  const { before, after } = pool;
  const end = endOfReplaced(pool, stack);
  const ended =
    end && `The earlier reservation ended at ${formatTime(minuteOf(end))}, so a Capacity Block has no node left.`;

  if (fate === "kept") {
    const renewal = renewalText(before ?? after, stack.snapshots.after.nodePoolOf(after));
    const left = "Nodes of an on-demand reservation run on at the on-demand price, and count towards the limits.";
    return { takes: "told", reason: ended ? say`${ended} ${left} ${renewal}` : renewal };
  }

  const reason = ended
    ? `${ended} Any node that is left of an on-demand reservation is replaced now, and its jobs are evicted.`
    : "The budgets are unknown or secret, so it is not known whether they keep the old nodes until they are empty.";
  return { jobs: "unknown", takes: "told", reason };
}

const TOO_LATE =
  "The budget of 0 for Drifted comes too late, and Karpenter may start to replace nodes before it is written.";

/** `exposed` are the NodePools whose jobs the drift evicts. `isOneOfMany` says that the one which it tells of has to be named. */
function withEvictions(effects: Effect[], exposed: Drifting[], isOneOfMany: boolean, now: Date): Effect[] {
  const drifts = (nodes: Nodes): boolean => effects.some((effect) => isDrift(effect) && effect.nodes === nodes);
  if (!drifts("all") && !drifts("some")) return effects.map((effect) => ({ ...effect, jobs: "unknown" }));

  const unasked = exposed.filter((pool) => !pool.after.provenance.mayEvict);
  const { after, isOfClass = false } = unasked[0] ?? exposed[0];
  const ownSpeed = renewsWhenEmpty(after) ? TOO_LATE : pace(after, now);
  const speed = isOneOfMany ? say`In ${shown(nameOf(after))}: ${ownSpeed}` : ownSpeed;
  const ofJobs: Effect = drifts("all")
    ? {
        jobs: "evicted",
        takes: "told",
        reason: say`${speed} Their running jobs are evicted, unless karpenter.sh/do-not-disrupt or a PodDisruptionBudget holds them.`,
      }
    : { jobs: "unknown", takes: "told", reason: say`${speed} Any jobs on them are evicted.` };

  const renewal = wayToRenewal(after, isOfClass);
  const saferWay = isOneOfMany ? `${renewal} Every NodePool that uses the class needs that setting.` : renewal;
  const firstAdvice: Effect = { reason: "", saferWay };
  const asked = unasked.length === 0;
  return [firstAdvice, ...effects, ofJobs].map((effect) => ({ ...effect, asked }));
}

/** The effects of an edit, with what their drift does to the jobs of these NodePools. */
export function withJobs(effects: Effect[], pools: Drifting[], stack: Stack): Effect[] {
  if (!effects.some(isDrift)) return effects;
  const fates = new Map(pools.map((pool) => [pool, fateOf(pool, stack)]));

  const exposed = pools.filter((pool) => fates.get(pool) === "evicted");
  if (exposed.length > 0) return withEvictions(effects, exposed, pools.length > 1, stack.now);

  const all = pools.map((pool) => ({ pool, effect: sparedEffect(pool, fates.get(pool)!, stack) }));
  const alike = [...groupBy(all, ({ effect }) => plainText(effect.reason)).values()];
  const spared = alike.map((group) => {
    const names = shownFew(group.map(({ pool }) => nameOf(pool.after)));
    const { effect } = group[0];
    return alike.length > 1 ? { ...effect, reason: say`In ${names}: ${effect.reason}` } : effect;
  });
  return [...effects.map(softened), ...spared];
}
