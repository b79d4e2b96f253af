/** No command may grow faster than its input, and no small input may take long. */
import type { Fields } from "../../provider/core/data";
import { COMMAND, EXAMPLE, objectsOf, poolOf, render, save } from "./inputs";
import { times } from "./listed";
import { WITH_USAGE, compare, timed, type Trial } from "./measure";

export function running(...args: string[]): Trial {
  return () => timed(process.execPath, [COMMAND, ...args]);
}

export function weighing(...args: string[]): Trial {
  return () => timed(process.execPath, [WITH_USAGE, COMMAND, ...args]);
}

function previewOf(teams: number): Fields {
  const pools = (cpu: string): Fields[] =>
    times(teams / 100, (i) =>
      objectsOf({ ...poolOf(100), name: `pool-${i}`, flavors: [{ name: "cpu", limits: { cpu } }] }),
    ).flat();
  const before = pools("1000");
  const after = pools("2000");
  const steps = before.map((inputs, i) => {
    const type = `kubernetes:${String(inputs.apiVersion)}:${String(inputs.kind)}`;
    return {
      op: "update",
      urn: `urn:pulumi:bench::bench::${type}::${i}`,
      oldState: { type, inputs },
      newState: { type, inputs: after[i] },
    };
  });
  return { steps };
}

const JOB = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "job", namespace: "team-0", labels: { "kueue.x-k8s.io/queue-name": "training" } },
  spec: { containers: [{ name: "main", image: "example.com/train", resources: { requests: { cpu: "1" } } }] },
};

export async function growth(): Promise<void> {
  const [nodePool] = objectsOf(poolOf(1));
  const nodePools = (count: number): Fields[] =>
    times(count, (i) => ({ ...nodePool, metadata: { name: `pool-${i}` } }));
  const manifests = (teams: number): string => render(poolOf(teams));
  const rows: [command: string[], unit: string, size: number, make: (size: number) => unknown][] = [
    [["render"], "teams", 100, poolOf],
    [["check"], "teams", 100, manifests],
    [["quota"], "teams", 100, poolOf],
    [["explain", "--job", save("job.json", JOB)], "teams", 100, poolOf],
    [["capacity"], "NodePools", 100, nodePools],
    [["schedule"], "NodePools", 100, nodePools],
    [["import"], "NodePools", 100, nodePools],
    [["import", "--queues"], "teams", 100, manifests],
    [["review"], "teams", 300, previewOf],
  ];
  for (const [command, unit, size, make] of rows) {
    const trialOf = (count: number): Trial => weighing(...command, save(`growth-${count}`, make(count)));
    const usual = trialOf(size);
    const large = trialOf(10 * size);
    await compare(
      `${command.slice(0, 2).join(" ")}, ${10 * size} against ${size} ${unit}`,
      3,
      { ms: 11, mb: 11 },
      large,
      usual,
    );
  }
}

/** 64 flavors with 50 budgets each, in 4 kB. */
function budgeted(budget: (i: number) => Fields, first: number): Fields {
  const budgets = times(50, (i) => ({ nodes: `${first + i}`, ...budget(i) }));
  return {
    name: "a",
    queue: { enabled: false },
    flavors: times(64, (i) => ({ name: `f${i}` })),
    disruption: { budgets },
  };
}

const BUDGETS: Record<string, (i: number) => Fields> = {
  "budgets that last for years": (i) => ({ schedule: "* * * * *", duration: `${40_000 + i}h` }),
  "budgets a minute apart": (i) => ({ schedule: `${i} 1 * * *`, duration: "20h" }),
  "budgets that switch every minute of some dates": (i) => ({
    schedule: `*/2 * 1-${1 + (i % 28)} * *`,
    duration: "1m",
  }),
};

export async function small(): Promise<void> {
  const example = running("render", EXAMPLE);
  for (const [title, budget] of Object.entries(BUDGETS)) {
    const file = save("budgets-2.json", budgeted(budget, 2));
    const tighter = save("budgets-1.json", budgeted(budget, 1));
    for (const command of [
      ["check", file],
      ["schedule", file],
      ["review", file, tighter],
    ])
      await compare(`${command[0]}, ${title}, against a small render`, 3, { ms: 10 }, running(...command), example);
  }
  const patches = times(1000, (i) => ({
    kind: "ClusterQueue",
    name: `training-team-${i}`,
    merge: { spec: { stopPolicy: "None" } },
  }));
  const patched = save("patched.json", { ...poolOf(1000), patches });
  const plain = save("plain.json", poolOf(1000));
  await compare(
    "render, 1000 patches, against none",
    5,
    { ms: 2 },
    running("render", patched),
    running("render", plain),
  );
}
