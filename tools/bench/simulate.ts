/** `workpool simulate` against Kueue's own scheduler in virtual time, on the same histories, and as a history grows. */
import Papa from "papaparse";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Fields } from "../../provider/core/data";
import { Chance } from "../../provider/scheduler/chance";
import { KUEUE_VERSION } from "../testbed/kueue";
import { goProgram } from "../testbed/programs";
import { weighing } from "./growth";
import { objectsOf, save } from "./inputs";
import { GPU, times } from "./listed";
import { compare, timed, type Trial } from "./measure";

interface Row {
  name: string;
  namespace: string;
  queue: string;
  submit: number;
  duration: number;
  priority: number;
  pods: number;
  /** Of one pod. */
  gpus: number;
}

const TEAMS = 8;
const NODES_A_TEAM = 4;

/** Pods, and GPUs a pod. */
const SIZES = [
  [1, 1],
  [1, 1],
  [1, 2],
  [1, 4],
  [1, 8],
  [2, 8],
  [4, 8],
];

/** Each team is guaranteed so many nodes of eight GPUs. */
function gpuPool(nodesByTeam: Record<string, number>): Fields {
  const nodes = Object.values(nodesByTeam).reduce((sum, count) => sum + count, 0);
  return {
    name: "ml",
    kueueVersion: KUEUE_VERSION,
    nodeClass: { name: "gpu" },
    requirements: [
      { key: "node.kubernetes.io/instance-type", values: ["p4d.24xlarge"] },
      { key: "karpenter.sh/capacity-type", values: ["on-demand"] },
    ],
    limits: { [GPU]: `${8 * nodes}` },
    quotaFrom: "nodes",
    queue: { sharing: "guaranteed" },
    teams: Object.entries(nodesByTeam).map(([name, count]) => ({ name, nodes: { default: count } })),
  };
}

/** Jobs ask for half as much again as there is, so the backlog grows with the history. */
function backlogOf(count: number): Row[] {
  const chance = new Chance(1);
  const below = (bound: number): number => Math.floor(chance.draw() * bound);
  return times(count, (i) => {
    const [pods, gpus] = SIZES[below(SIZES.length)];
    const job = { name: `job-${i}`, namespace: `team-${below(TEAMS)}`, queue: "ml", priority: 100 * below(3) };
    return { ...job, submit: 90 * i + below(90), duration: 60 + below(7200), pods, gpus };
  });
}

function historyFile(name: string, rows: Row[]): string {
  return save(`${name}.csv`, Papa.unparse(rows.map(({ gpus, ...row }) => ({ ...row, [GPU]: gpus }))));
}

/** The oracle knows no nodes, so both sides get the queues alone. A second row gives workpool the nodes too. */
async function againstOracle(title: string, pool: Fields, rows: Row[], runs: number, ratio: number): Promise<void> {
  const objects = objectsOf(pool).filter(({ apiVersion }) => String(apiVersion).startsWith("kueue."));
  const jobs = rows.map(({ gpus, ...row }) => ({ ...row, requests: { [GPU]: `${gpus}` } }));
  const input = `${JSON.stringify({ name: title, objects, jobs })}\n`;

  const program = `kueue-oracle-${KUEUE_VERSION}` as const;
  const oracleFile = join(await goProgram(program), program);
  const oracle: Trial = () => timed(oracleFile, [], { input, stdio: ["pipe", "ignore", "pipe"] });

  const history = historyFile("history", rows);
  const queues = save("queues.json", { apiVersion: "v1", kind: "List", items: objects });
  const ours = (file: string): Trial => weighing("simulate", file, "--jobs", history, "--json");
  await compare(`simulate, ${title}`, runs, { ms: ratio }, ours(queues), oracle);
  await compare(`simulate, ${title}, with nodes`, runs, { ms: ratio }, ours(save("pool.json", pool)), oracle);
}

/** Two teams of the Helios trace, which is not ours to commit. See `WORKPOOL_REFERENCE` in CONTRIBUTING.md. */
async function onTrace(): Promise<void> {
  const file = join(process.env.WORKPOOL_REFERENCE ?? "", "traces", "helios-venus-2020-09.csv");
  if (!existsSync(file)) return console.log("| simulate, the trace | not run: WORKPOOL_REFERENCE has none | | | | |");

  const { data } = Papa.parse<Record<string, string>>(readFileSync(file, "utf8"), {
    header: true,
    skipEmptyLines: true,
  });
  const rows = data.map(({ name, team, submit, duration, gpus, nodes }) => ({
    ...{ name: `job-${name}`, namespace: team.toLowerCase(), queue: "ml", priority: 0 },
    ...{ submit: Number(submit), duration: Number(duration), pods: Number(nodes), gpus: Number(gpus) / Number(nodes) },
  }));
  await againstOracle("the trace", gpuPool({ vcvgl: 20, vcvly: 2 }), rows, 5, 1);
}

export async function simulations(): Promise<void> {
  const pool = gpuPool(Object.fromEntries(times(TEAMS, (i) => [`team-${i}`, NODES_A_TEAM])));
  await againstOracle("3,000 jobs with a backlog", pool, backlogOf(3000), 1, 0.1);
  await onTrace();

  const file = save("pool.json", pool);
  const replaying = (count: number): Trial =>
    weighing("simulate", file, "--jobs", historyFile(`jobs-${count}`, backlogOf(count)), "--json");
  await compare("simulate, 10,000 to 100,000 jobs", 1, { ms: 15, mb: 11 }, replaying(100_000), replaying(10_000));
}
