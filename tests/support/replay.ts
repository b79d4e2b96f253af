/** Plays a scenario on workpool's scheduler, as the oracle plays it on Kueue's. */
import { replayFields, reportOnReplay } from "../../provider/cli/report/replays";
import { amountsOf } from "../../provider/clouds/machine";
import { flaggedVersion } from "../../provider/kinds/kueue/version";
import { ObjectSet } from "../../provider/kinds/set";
import { Snapshot } from "../../provider/model/snapshot";
import { Chance } from "../../provider/scheduler/chance";
import { Scheduler } from "../../provider/scheduler/cycle/scheduler";
import { durationsOf } from "../../provider/simulate/comparison";
import { historyIn } from "../../provider/simulate/history/read";
import { replayHistory } from "../../provider/simulate/replay/replay";
import { ReplaySetup } from "../../provider/simulate/replay/setup";
import { setOf } from "./objects";
import { csvOf, type Scenario } from "./scenario";

export interface Conditions {
  release: string;
  fair?: boolean;
  /** Of chance. */
  seed?: number;
}

function objectsOf({ objects, preemptionStrategies }: Scenario, { fair }: Conditions) {
  const strategies = preemptionStrategies ?? ["LessThanOrEqualToFinalShare", "LessThanInitialShare"];
  const configuration = {
    apiVersion: "config.kueue.x-k8s.io/v1beta2",
    kind: "Configuration",
    fairSharing: { preemptionStrategies: strategies },
  };
  return setOf(fair ? [...objects, configuration] : objects);
}

function contenderOf(job, position, snapshot) {
  const podSets = (job.podSets ?? [job]).map(({ pods, requests, minCount }, i) => {
    const amounts = amountsOf(requests);
    return { name: `set-${i}`, count: pods, minCount, requests: amounts, nodeRequests: amounts };
  });
  const demand = { queue: snapshot.localQueue(job.namespace, job.queue).clusterQueue, podSets };
  return {
    ...job,
    uid: String(position).padStart(9, "0"),
    timestamp: job.submit,
    localQueue: `${job.namespace}/${job.queue}`,
    demand: () => demand,
  };
}

/** Each job's last admission, with the flavors that it uses in the order of their names, and how often it was preempted. */
export function replay(scenario: Scenario, conditions: Conditions) {
  const snapshot = new Snapshot(objectsOf(scenario, conditions), () => true);
  const manager = snapshot.managers.find(({ release }) => String(release) === conditions.release);
  const arrivals = scenario.jobs.toSorted((a, b) => a.submit - b.submit).map((job, i) => contenderOf(job, i, snapshot));
  const outcomes = Object.fromEntries(arrivals.map(({ name }) => [name, { start: null, flavors: [], preemptions: 0 }]));

  let now = 0;
  const ends = new Map();
  const scheduler = new Scheduler(manager, new Chance(conditions.seed), {
    onAdmission(admission) {
      const flavors = new Set([...admission.charges.keys()].map(({ flavor }) => flavor));
      Object.assign(outcomes[admission.workload.name], { start: now, flavors: [...flavors].sort() });
      ends.set(admission, now + admission.workload.duration);
    },
    onPreemption(victim) {
      outcomes[victim.workload.name].preemptions++;
      ends.delete(victim);
    },
  });

  while (arrivals.length > 0 || ends.size > 0) {
    const byEnd = [...ends].sort(([a, endOfA], [b, endOfB]) => endOfA - endOfB || byName(a.workload, b.workload));
    const [ending, end = Infinity] = byEnd[0] ?? [];
    now = Math.min(end, arrivals[0]?.submit ?? Infinity);

    if (now === end) {
      ends.delete(ending);
      scheduler.release(ending);
    } else {
      scheduler.addWaiting(arrivals.shift());
    }
    if (scheduler.settle(now).length > 0) return "endless";
  }
  return outcomes;
}

/** The same through the reader of histories and the replay of `workpool simulate`. */
export function replayAsHistory(scenario: Scenario, conditions: Conditions) {
  const history = historyIn({ name: scenario.name, text: csvOf(scenario.jobs), garbled: false });
  const docs = [...objectsOf(scenario, conditions).docs, ...flaggedVersion(conditions.release)];
  const setup = new ReplaySetup(Snapshot.of(new ObjectSet(docs)), history, 0);
  const recorded = replayHistory(setup, durationsOf(history, 0));
  return outcomesIn(replayFields(reportOnReplay({ setup, recorded })));
}

function byName(a, b) {
  return a.name < b.name ? -1 : 1;
}

/** The oracle's outcomes, or those of a recorded history, in the same form. */
export function asReplayed(observed) {
  const flavorsOf = ({ podSets, flavors, flavor }) => {
    const used = (podSets ?? [{ flavors }]).flatMap((pods) => Object.values(pods.flavors ?? (flavor ? [flavor] : [])));
    return [...new Set(used)].sort();
  };
  const entries = Object.entries(observed).map(([name, outcome]) => [
    name,
    { start: outcome.start, flavors: flavorsOf(outcome), preemptions: outcome.preemptions },
  ]);
  return Object.fromEntries(entries);
}

/** The JSON of `workpool simulate`, in the same form. */
export function outcomesIn({ jobs, endless }) {
  if (endless.length > 0) return "endless";
  return Object.fromEntries(
    jobs.map(({ name, start, flavors, preemptions }) => [name, { start, flavors, preemptions }]),
  );
}
