/** Teams with their defaults settled, and the rules on their names and on the fields that each sharing mode takes. */
import { groupBy } from "../../core/data";
import { warningRule, errorRule } from "../../core/findings";
import { peek, type Val } from "../../core/held";
import { pathOf, type Path } from "../../core/path";
import { quote, series, chooseFrom } from "../../core/words";
import { REPEATED_NAME } from "../../kinds/lists";
import type { Pool, PoolFlavor } from "../nodes/flavors";
import type { FlavorOffer } from "../nodes/offers";
import type { WholeNodes } from "../nodes/whole-nodes";
import { distinct } from "../planned";
import type { QueueInputs, TeamInputs } from "./inputs";

export const MOVES = warningRule(
  "rename-moves-team",
  "The team's namespace or ClusterQueue is called after the team, so it changes with the name. Set `namespace` and `clusterQueueName` to the old ones, or to the new ones if you mean that.",
);
export const MODE = errorRule(
  "sharing-mode",
  "The field has no effect under this `queue.sharing`. Remove it, or change the mode.",
);
export const NO_TEAMS = errorRule(
  "guaranteed-needs-teams",
  "`guaranteed` divides the pool among teams, and there are none. Add teams, or use `shared`.",
);
export const FENCE = warningRule(
  "guarantee-unfenced",
  "Only the namespace keeps one team from using another's guarantee. Give each team its own namespace, and leave `allNamespaces` off.",
);
export const HAS_TEAMS = warningRule(
  "local-queue-of-teams",
  "`createLocalQueue` is for a pool with no teams. Each team gets its LocalQueue in any case. Remove it.",
);
export const NOT_IN_POOL = errorRule(
  "not-in-pool",
  "The pool has no such flavor, or no quota of such a resource. Correct the name, or add it to a flavor's `limits`.",
);

export function teamQueueName(queueName: string, team: string): string {
  return `${queueName}-${team}`;
}

function checkMove({ report }: Pool, queue: QueueInputs & { name: string }, team: TeamInputs): void {
  const last = team.previousNames?.at(-1);
  if (last === undefined) return;
  const moves = [
    { field: "namespace", kept: last, harm: "jobs that wait in the old namespace are stranded" },
    { field: "clusterQueueName", kept: teamQueueName(queue.name, last), harm: "its queues are recreated" },
  ] as const;
  const made = moves.filter(
    ({ field }) => team[field] === undefined && (field === "namespace" || queue.sharing === "guaranteed"),
  );
  if (made.length === 0) return;

  const list = (word: (move: (typeof moves)[number]) => string): string => series(made.map(word), "and");
  report.add(
    MOVES,
    pathOf(team, "previousNames"),
    `The team's ${list(({ field }) => field)} would change with its name, so ${list(({ harm }) => harm)}. To keep what it has, set ${list(({ field, kept }) => `${field}: ${kept}`)}. If you mean to move it, write out the new value instead.`,
  );
}

/** Pulumi would give one old object to two teams if both claimed its name. */
function checkRenames(pool: Pool, queue: QueueInputs & { name: string }, teams: TeamInputs[]): void {
  const owners = new Map(teams.map(({ name }) => [name, "is the name of a team"]));
  for (const team of teams) {
    let isSound = true;
    for (const [i, name] of (team.previousNames ?? []).entries()) {
      const owner = owners.get(name);
      owners.set(name, owner ?? `is a previous name of ${quote(team.name)} already`);
      if (owner === undefined) continue;
      isSound = false;
      const message = `${quote(name)} ${owner}. Remove it here; a name can pass to another team only in a later update.`;
      pool.report.add(REPEATED_NAME, pathOf(team, "previousNames", i), message);
    }
    if (isSound) checkMove(pool, queue, team);
  }
}

export interface PoolTeam extends Omit<TeamInputs, "name"> {
  /** Absent for the stand-in that a pool with no teams has. */
  name?: string;
  namespace: Val<string>;
  queueName: string;
  clusterQueueName: string;
  path: Path;
}

export interface Queues extends Pool {
  queue: QueueInputs & { name: string };
  teams: PoolTeam[];
  /** For the flavors with `quotaFrom: nodes`. */
  wholeNodes: Map<PoolFlavor, Val<WholeNodes>>;
  /** Undefined for a flavor with no NodePool. */
  offerOf: (flavor: PoolFlavor) => FlavorOffer | undefined;
}

const GUARANTEED_ONLY = [
  "clusterQueueName",
  "share",
  "flavorShares",
  "nodes",
  "quota",
  "borrowingLimit",
  "lendingLimit",
] as const;
const OWN_QUEUE_ONLY = [
  "strategy",
  "preemption",
  "flavorFungibility",
  "cohort",
  "coveredResources",
  "admissionChecks",
] as const;

function checkTeam({ report }: Pool, queue: QueueInputs, team: TeamInputs): void {
  if (queue.sharing === "guaranteed") return;
  for (const field of GUARANTEED_ONLY) {
    if (team[field] !== undefined)
      report.add(
        MODE,
        pathOf(team, field),
        `It has no effect under ${queue.sharing}. Set queue.sharing to "guaranteed", or remove it.`,
      );
  }
}

/** Under `external`, the pool has no ClusterQueue for these inputs to go into. */
function checkExternal({ queue, flavors, report }: Queues): void {
  const written: string[] = OWN_QUEUE_ONLY.filter((field) => queue[field] !== undefined);
  if (peek(queue.allNamespaces)) written.push("allNamespaces");
  for (const field of written) {
    const message = "It belongs to the ClusterQueue, which under external is someone else's. Remove it.";
    report.add(MODE, ["queue", field], message);
  }

  for (const flavor of flavors.filter(({ resourceGroup }) => resourceGroup !== undefined)) {
    const message = "Resource groups belong to the ClusterQueue, which under external is someone else's. Remove it.";
    report.add(MODE, flavor.at("resourceGroup"), message);
  }

  // With no flavor of its own, a pool is LocalQueues alone, and needs an external one to keep the default away.
  if (flavors.every(({ external }) => external)) return;
  for (const flavor of flavors.filter(({ external }) => external)) {
    const message =
      "An external flavor is only an entry in the ClusterQueue, which under external is someone else's. Remove the flavor.";
    report.add(MODE, flavor.at("external"), message);
  }
}

function checkGuaranteed({ queue, teams, report }: Queues): void {
  if (!queue.createCohort && queue.cohort !== undefined) {
    const message =
      "Under guaranteed it is the parent of the pool's Cohort, and createCohort is false. Remove one of the two.";
    report.add(MODE, ["queue", "cohort"], message);
  }
  if (teams[0].name === undefined) report.add(NO_TEAMS, ["queue", "sharing"]);

  if (peek(queue.allNamespaces)) report.add(FENCE, ["queue", "allNamespaces"]);
  for (const [namespace, [first, second]] of groupBy(teams, (team) => peek(team.namespace) ?? "")) {
    if (!namespace || !second) continue;
    const message = `${quote(first.name)} is in ${quote(namespace)} too, so each can use the other's guarantee. Give each its own namespace.`;
    report.add(FENCE, [...second.path, "namespace"], message);
  }
}

function checkMode(queues: Queues): void {
  const { queue, teams, report } = queues;
  if (!queue.createLocalQueue && teams[0].name !== undefined) report.add(HAS_TEAMS, ["queue", "createLocalQueue"]);
  if (queue.sharing === "guaranteed") return checkGuaranteed(queues);

  if (queue.sharing === "external") checkExternal(queues);
  if (!queue.createCohort)
    report.add(MODE, ["queue", "createCohort"], `A pool has no Cohort under ${queue.sharing}. Remove it.`);
}

export function resolveQueues(
  pool: Pool,
  inputs: QueueInputs,
  written: TeamInputs[] | undefined,
  nodes: Pick<Queues, "wholeNodes" | "offerOf">,
): Queues {
  const queue = { ...inputs, name: inputs.name ?? pool.name };
  const named = distinct(written, pool.report);
  checkRenames(pool, queue, named);

  const teams = named.map((team): PoolTeam => {
    checkTeam(pool, inputs, team);
    return {
      ...team,
      namespace: team.namespace ?? team.name,
      queueName: team.queueName ?? pool.name,
      clusterQueueName:
        queue.sharing === "guaranteed" ? (team.clusterQueueName ?? teamQueueName(queue.name, team.name)) : queue.name,
      path: pathOf(team),
    };
  });
  if (teams.length === 0)
    teams.push({
      namespace: pool.namespace,
      queueName: pool.name,
      clusterQueueName: queue.name,
      createNamespace: false,
      path: [],
    });

  const queues = { ...pool, ...nodes, queue, teams };
  checkMode(queues);
  return queues;
}

/** Whether the pool has the flavor. */
export function checkFlavorName({ flavors, refuseStructure }: Queues, name: string, path: Path): boolean {
  const names = flavors.map((flavor) => flavor.name);
  if (names.includes(name)) return true;
  refuseStructure(
    NOT_IN_POOL,
    path,
    `The pool has no flavor ${quote(name)}.${chooseFrom(name, names, "Use a name from flavors.")}`,
  );
  return false;
}
