/** Submits jobs to the real Kueue and Karpenter, and reads what becomes of them. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { canonical, groupBy, unique } from "../../provider/core/data";
import { karpenterWith, startClusterWith, startKueue } from "../support/controllers";
import { job } from "../support/jobs";
import { condition, ref } from "../support/kube";
import { clusterQueue, flavorOn, kueueObject, nodePool } from "../support/objects";
import { KWOK } from "../support/pools";
import { until } from "../support/process";
import { NODE_POOL, TYPE, TYPES, correctNodes } from "./machines";

/** A job with objects of its own, in namespaces of its own, so that it finds the cluster idle. */
export interface Trial {
  manifests: object[];
  job: object;
}

export interface Observed {
  /** `held` has its quota, and waits for an admission check. */
  verdict: "lands" | "never-admitted" | "no-node" | "held";
  flavors: string[];
  instanceTypes: string[];
  /** What Kueue or the scheduler says of it. */
  says?: string;
}

/** How many canaries in a row have to see no change. Each takes a round of every controller. */
const QUIET_ROUNDS = 3;
const MOST_ROUNDS = 40;
const LOG_CHARACTERS = 3000;

function canaryQueue() {
  const pool = nodePool("canary", { disruption: { consolidateAfter: "Never" } });
  pool.spec.template.spec.nodeClassRef = { ...KWOK, name: "default" };
  const local = kueueObject("LocalQueue", "main", { clusterQueue: "canary" });
  return [pool, flavorOn("canary"), clusterQueue("canary", { canary: { cpu: "1000" } }), local];
}

/** Waits for a job that needs a new node. By then each controller has had a turn at all that came before it. */
async function canary(kube) {
  const manifest = job({ cpu: "3" }, { metadata: { name: undefined, generateName: "canary-" } });
  const { name } = (await kube.create(manifest)).metadata;
  await until(
    `a node for ${name}`,
    async () => (await kube.list("Pod", "default", `job-name=${name}`))[0].spec.nodeName,
  );
}

/** Creates the objects, a few at a time. */
async function create(kube, manifests: object[]) {
  const rest = manifests.values();
  const worker = async () => {
    for (const { status, ...manifest } of rest) {
      await kube.create(manifest);
      if (status) await kube.patch(manifest, { status }, "/status");
    }
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}

/** Waits until the objects of a kind meet `test`. Long lists are costly, so it asks seldom. */
function untilAll(kube, kind: string, test: (objects: object[]) => boolean) {
  return until(`each ${kind}`, async () => test(await kube.list(kind)) || sleep(1500));
}

const isTrue = (type: string) => (object) => condition(object, type)?.status === "True";
const isStatic = ({ spec }) => spec.replicas !== undefined;

/** Creates NodePools, and waits until Karpenter can use them and the static ones have their nodes. */
async function addNodePools(kube, pools: object[]) {
  await create(kube, pools);
  await untilAll(kube, "NodePool", (all) => all.every(isTrue("Ready")));
  await untilAll(kube, "NodeClaim", (claims) => {
    const ready = groupBy(claims.filter(isTrue("Initialized")), ({ metadata }) => metadata.labels[NODE_POOL]);
    return pools.filter(isStatic).every(({ metadata, spec }) => ready.get(metadata.name)?.length === spec.replicas);
  });
}

function mayChoose(selector: Record<string, string> | undefined, { metadata }): boolean {
  return (selector?.[NODE_POOL] ?? metadata.name) === metadata.name;
}

/** What a trial has on the cluster before its job. Of nodes, Kueue looks only at those of a flavor with a topology. */
function groundOf({ manifests, job }: Trial): object[] {
  const topologies = manifests.filter(({ kind, spec }) => kind === "ResourceFlavor" && spec?.topologyName);
  return manifests.filter((manifest) => {
    const { kind, metadata } = manifest;
    if (kind === "NodePool")
      return isStatic(manifest) && topologies.some(({ spec }) => mayChoose(spec.nodeLabels, manifest));
    return [undefined, job.metadata.namespace].includes(kind === "Namespace" ? metadata.name : metadata.namespace);
  });
}

interface Live {
  job: object;
  workload?: object;
  pods: object[];
}

async function read(kube, trials: Trial[]): Promise<Live[]> {
  const byNamespace = async (kind) => groupBy(await kube.list(kind), ({ metadata }) => metadata.namespace);
  const [jobs, workloads, pods] = await Promise.all(["Job", "Workload", "Pod"].map(byNamespace));
  return trials.map(
    ({
      job: {
        metadata: { namespace },
      },
    }) => ({
      job: jobs.get(namespace)[0],
      workload: workloads.get(namespace)?.[0],
      pods: pods.get(namespace) ?? [],
    }),
  );
}

function podCount({ spec }): number {
  return Math.min(spec.parallelism, spec.completions ?? Infinity);
}

/**
 * A NodePool is created only when all pods of its job exist and some wait for it, the static ones first. That spares
 * most of them. And Karpenter then sees the pods at once, as on an idle cluster, however busy the other trials keep it.
 */
function wanted({ job, pods }: Live, pools: object[]): object[] {
  const waiting = pods.filter(({ spec }) => !spec.nodeName);
  const isRefused = (pod) => condition(pod, "PodScheduled")?.reason === "Unschedulable";
  if (pods.length < podCount(job) || waiting.length === 0 || !waiting.every(isRefused)) return [];
  const chosen = pools.filter((pool) => mayChoose(waiting[0].spec.nodeSelector, pool));
  return chosen.some(isStatic) ? chosen.filter(isStatic) : chosen;
}

function observed({ job, workload, pods }: Live, types: Map<string, string>): Observed {
  const [assigned] = workload?.status?.admission?.podSetAssignments ?? [];
  const flavors = unique<string>(Object.values(assigned?.flavors ?? {})).sort();
  const bound = pods.filter(({ spec }) => spec.nodeName);
  const found = { flavors, instanceTypes: unique(bound.map(({ spec }) => types.get(spec.nodeName))).sort() };
  if (assigned && !isTrue("Admitted")(workload)) return { ...found, verdict: "held" };
  if (job.spec.suspend)
    return { ...found, verdict: "never-admitted", says: condition(workload, "QuotaReserved")?.message };
  const says = `${bound.length} of ${podCount(job)} pods have a node, and ${pods.length} exist`;
  return { ...found, verdict: bound.length === podCount(job) ? "lands" : "no-node", says };
}

/** Goes on until no NodePool is wanted, no node is on its way, and no job has moved for several canaries. */
async function settle(kube, trials: Trial[], created: Set<object>): Promise<Observed[]> {
  let [last, quiet] = ["", 0];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    await canary(kube);
    const live = await read(kube, trials);
    const claims = await kube.list("NodeClaim", undefined, `${NODE_POOL}!=canary`);
    const types = new Map(claims.map(({ metadata, status }) => [status?.nodeName, metadata.labels[TYPE]]));
    const seen = live.map((one) => observed(one, types));
    const pools = trials.flatMap(({ manifests }, i) =>
      wanted(
        live[i],
        manifests.filter((manifest) => manifest.kind === "NodePool" && !created.has(manifest)),
      ),
    );
    // Kueue words its reason anew as it goes round the flavors.
    const state = canonical([
      claims.length,
      seen.map(({ verdict, says }) => [verdict, verdict !== "never-admitted" && says]),
    ]);
    quiet = state === last && pools.length === 0 && claims.every(isTrue("Initialized")) ? quiet + 1 : 0;
    if (quiet === QUIET_ROUNDS) return seen;
    last = state;
    for (const pool of pools) created.add(pool);
    if (pools.length > 0) await addNodePools(kube, pools);
  }
  throw new Error(`The cluster still changes after ${MOST_ROUNDS} rounds.`);
}

/** Runs the trials together, on one new cluster. */
export async function observe(trials: Trial[]): Promise<Observed[]> {
  const ground = [...canaryQueue(), ...trials.flatMap(groundOf)];
  const stages = groupBy(ground, ({ kind }) => (["Namespace", "NodePool", "Cohort"].includes(kind) ? kind : "others"));
  const { kube, stop, file } = await startClusterWith(karpenterWith(TYPES), startKueue, correctNodes);
  try {
    await create(kube, stages.get("Namespace"));
    await Promise.all([create(kube, stages.get("others")), addNodePools(kube, stages.get("NodePool"))]);
    for (const { metadata } of stages.get("Namespace"))
      await until(`the service account of ${metadata.name}`, () =>
        kube.live(ref("ServiceAccount", "default", metadata.name)),
      );
    await untilAll(kube, "LocalQueue", (all) => all.every((queue) => condition(queue, "Active")));
    // Kueue fails to take in a queue whose cohort has a cycle already.
    await create(kube, stages.get("Cohort") ?? []);
    await canary(kube);
    await create(
      kube,
      trials.map(({ job }) => job),
    );
    return await settle(kube, trials, new Set(ground));
  } catch (error) {
    const logs = ["Kueue", "Karpenter"].map((name) => {
      const log = readFileSync(file(`${name.toLowerCase()}.log`), "utf8");
      const end = Math.max(log.search(/^(panic|fatal error):/m), 0) || log.length - LOG_CHARACTERS;
      return `${name}'s log ends:\n${log.slice(end, end + LOG_CHARACTERS)}`;
    });
    throw new Error([error.message, ...logs].join("\n"), { cause: error });
  } finally {
    await stop();
  }
}
