/** The commands on what the real Pulumi, Helm and Kustomize print, since workpool runs no program and no template. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { helm, servers } from "../../tools/testbed/programs";
import { quotedIn, runBlock } from "../support/docs";
import { rendered, workpool } from "../support/pools";
import { newStack, pool } from "../support/stack";

const answer = async (command, file, input) => JSON.parse((await workpool([command, file, "--json"], input)).stdout);

test("a program, its preview, its stack export and its rendered manifests give the same answers", async () => {
  const stack = await newStack();
  const inputs = {
    limits: { cpu: "100" },
    patches: [{ kind: "NodePool", merge: { spec: { limits: { cpu: "10" } } } }],
    nodeLabels: { "example.com/owner": { "fn::secret": "hunter2" } },
    disruption: { expireAfter: "Never", freezes: [{ days: ["mon"], start: "08:00", end: "10:00" }] },
  };
  await stack.declare({ batch: pool(inputs) });
  await stack.up();
  const sources = [
    [join(stack.cwd, "Pulumi.yaml")],
    ["-", await stack.preview()],
    ["-", await stack.state()],
    [join(stack.cwd, "manifests")],
  ];
  for (const source of sources) {
    expect((await answer("check", ...source)).findings).toMatchObject([
      { rule: "quota-above-limit", message: expect.stringMatching(/\b90\b.*\b10\b/) },
    ]);
    const { quota } = await answer("quota", ...source);
    expect(quota.filter(({ resource }) => resource === "cpu").map((row) => `${row.quota} of ${row.limit}`)).toEqual([
      "90 of 10",
    ]);
    const { nodePools } = await answer("schedule", ...source);
    expect(nodePools.map(({ weeks }) => weeks[0].days.mon.slice(7, 11))).toEqual([["10%", ".", ".", "10%"]]);
  }

  const check = quotedIn("docs/check.md", "WORKPOOL_GUARD=warn pulumi preview --json --show-sames | workpool check -");
  expect(await runBlock(check, stack)).toMatchObject({ code: 0, stdout: expect.stringContaining("quota-above-limit") });
  const quota = quotedIn("docs/commands.md", "pulumi stack export | workpool quota -");
  expect(await runBlock(quota, stack)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/\(all\) +90\n.*\(limit\) +10\n.*\(headroom\) +-80/),
  });
});

/** For each tool, the files with which it sets a label on the nodes of these objects. */
const TEMPLATES = {
  "helm template": (objects, image) => ({
    "Chart.yaml": "{ apiVersion: v2, name: pools, version: 1.0.0 }",
    "values.yaml": `image: ${image}`,
    "templates/pool.yaml": objects.replace("placeholder", "{{ .Values.image }}"),
  }),
  "kubectl kustomize": (objects, image) => ({
    "kustomization.yaml": JSON.stringify({
      resources: ["pool.yaml"],
      patches: [
        {
          target: { kind: "NodePool" },
          patch: JSON.stringify([{ op: "replace", path: "/spec/template/metadata/labels/image", value: image }]),
        },
      ],
    }),
    "pool.yaml": objects,
  }),
};

test.each(Object.keys(TEMPLATES))("the output of %s is checked, and its edit is reviewed", async (tool) => {
  const { cwd, env } = await newStack();
  Object.assign(env, { PATH: `${await helm()}:${await servers()}:${env.PATH}`, HOME: cwd });
  const inputs = { name: "batch", limits: { cpu: "100" }, nodeLabels: { image: "placeholder" } };
  const objects = (await workpool(["render", "-"], inputs)).stdout;
  for (const side of ["old", "new"]) {
    for (const [name, text] of Object.entries(TEMPLATES[tool](objects, side))) {
      mkdirSync(dirname(join(cwd, side, name)), { recursive: true });
      writeFileSync(join(cwd, side, name), text);
    }
  }
  const [checked, reviewed] = ["docs/commands.md", "docs/review.md"].map((page) => quotedIn(page, tool));
  const run = (command) => runBlock(command, { cwd, env });

  expect((await run("workpool check new")).all).toContain(`"${tool}`);
  expect(await run(`${checked} new | workpool check -`)).toMatchObject({
    code: 0,
    all: `Checked ${(await rendered(inputs)).length} objects: 0 errors and 0 warnings.\n`,
  });
  const { stdout } = await run(`workpool review --json <(${reviewed} old) <(${reviewed} new)`);
  expect(JSON.parse(stdout).changes).toMatchObject([{ kind: "NodePool", name: "batch", nodes: "all" }]);
});
