/** The guard's rows on `drift` and on reservations, on the real engine. */
import { expect, test } from "vitest";
import { classSpec, tokenIn, written } from "../support/guard";
import { HASTY, newStack, pool } from "../support/stack";

const image = (version) => ({ amiSelectorTerms: [{ alias: `al2023@v${version}` }] });
const rendered = (stack) => Object.values(written(stack)).join("\n");

test("a new image needs whenEmpty in the state, or replace, and whenEmpty goes only for replace", async () => {
  const inputs = (version, drift) => ({ nodeClass: { ec2: classSpec(image(version)) }, disruption: { drift } });
  const stack = await newStack();
  await stack.up(inputs(1));

  await stack.declarePool(inputs(2, "whenEmpty"));
  const early = await stack.run("up", ...HASTY);
  tokenIn(early);
  expect(early.all).toMatch(/Safer: Set disruption.drift to whenEmpty first, in an update of its own/);

  expect((await stack.up(inputs(1, "whenEmpty"))).all).not.toContain("workpool: ");
  expect((await stack.up(inputs(2, "whenEmpty"))).all).toContain("warning: workpool: caution");
  expect(rendered(stack)).toContain("al2023@v2");

  await stack.declarePool(inputs(2));
  tokenIn(await stack.run("up", ...HASTY));
  for (const version of [2, 3])
    expect((await stack.up(inputs(version, "replace"))).all).toContain("warning: workpool: danger");
  expect(rendered(stack)).toContain("al2023@v3");
});

const block = (id, ends, ec2 = {}) => ({
  nodeClass: { ec2: classSpec(ec2) },
  flavors: [
    {
      name: "h100",
      requirements: [{ key: "node.kubernetes.io/instance-type", values: ["p5.48xlarge"] }],
      reservation: { id, nodes: 6, hourlyPrice: 31.5, ends },
    },
  ],
  queue: { sharing: "guaranteed" },
  teams: [4, 1, 1].map((count, i) => ({ name: `team${i}`, nodes: { h100: count } })),
});
const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

test("one block follows another in place, once the earlier has ended", async () => {
  const stack = await newStack();
  await stack.up(block("cr-0a", inDays(30)));
  const before = written(stack);

  await stack.declarePool(block("cr-0b", inDays(60)));
  tokenIn(await stack.run("up", ...HASTY));

  expect((await stack.up(block("cr-0a", inDays(-1)))).all).toContain("[reservation-ended]");
  expect((await stack.up(block("cr-0b", inDays(60)))).all).toContain("warning: workpool: caution");
  const changed = Object.entries(written(stack)).filter(([file, text]) => before[file] !== text);
  expect(changed.map(([, text]) => /^kind: (.*)/m.exec(text)[1]).sort()).toEqual(["EC2NodeClass", "NodePool"]);
});

test.each(["nodeClass.ec2", "nodeClass.spec"])("ignoring %s keeps the image, and not the reservation", async (path) => {
  const stack = await newStack();
  for (const inputs of [block("cr-0a", inDays(-1), image(1)), block("cr-0b", inDays(60), image(2))]) {
    await stack.declare({ pool: pool(inputs, { ignoreChanges: [path] }) });
    await stack.must("up", ...HASTY);
  }
  const reserved = Object.values(written(stack)).find((text) => text.includes("capacityReservationSelectorTerms"));
  expect(reserved).toMatch(/al2023@v1[^]*cr-0b/);
});

test("a budget of 0 for everything may take the place of whenEmpty, and then goes only as that does", async () => {
  const frozen = { budgets: [{ nodes: "0" }], expireAfter: "Never" };
  const stack = await newStack();
  for (const disruption of [
    frozen,
    { expireAfter: "Never" },
    { drift: "whenEmpty", expireAfter: "Never" },
    frozen,
    frozen,
  ])
    await stack.up({ disruption });

  await stack.declarePool({ disruption: { expireAfter: "Never" } });
  tokenIn(await stack.run("up", ...HASTY));
});
