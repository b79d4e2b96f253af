// Runs a compiled TypeScript program on the real engine with no language host: node inline.cjs PROGRAM
const { createRequire } = require("node:module");
const { resolve } = require("node:path");

const file = resolve(process.argv[2]);
const { LocalWorkspace } = createRequire(file)("@pulumi/pulumi/automation");

async function program() {
  delete require.cache[file];
  return { ...require(file) };
}

async function main() {
  const stack = await LocalWorkspace.selectStack({ stackName: "test", projectName: "pool", program }, { workDir: "." });
  await stack.preview({ plan: "plan.json" });
  await stack.up();
}

// Pulumi's runtime swallows unhandled rejections.
main().catch((error) => {
  process.stderr.write(`${error.stack}\n`);
  process.exit(1);
});
