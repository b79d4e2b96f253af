// Runs a compiled TypeScript program on the real engine with no language host: node inline.cjs PROGRAM
const { LocalWorkspace } = require("@pulumi/pulumi/automation");
const { resolve } = require("node:path");

const file = resolve(process.argv[2]);

async function program() {
  delete require.cache[file];
  return { ...require(file) };
}

LocalWorkspace.selectStack({ stackName: "test", projectName: "pool", program }, { workDir: "." }).then(async (stack) => {
  await stack.preview({ plan: "plan.json" });
  await stack.up();
});
