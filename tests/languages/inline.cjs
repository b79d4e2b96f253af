// Runs a compiled TypeScript program on the real engine with no language host: node inline.cjs PROGRAM [COMMAND OPTIONS]
// With no command, it runs a preview that saves a plan, and then an update. OPTIONS is JSON.
const { createRequire } = require("node:module");
const { resolve } = require("node:path");

const [file, command, options] = [resolve(process.argv[2]), ...process.argv.slice(3)];
const { LocalWorkspace } = createRequire(file)("@pulumi/pulumi/automation");

async function program() {
  delete require.cache[file];
  return { ...require(file) };
}

async function main() {
  const stack = await LocalWorkspace.selectStack({ stackName: "test", projectName: "pool", program }, { workDir: "." });
  if (command) return process.stdout.write((await stack[command](JSON.parse(options))).stdout);
  await stack.preview({ plan: "plan.json" });
  await stack.up();
}

// Pulumi's runtime swallows unhandled rejections.
main().catch((error) => {
  process.stderr.write(`${error.stack}\n`);
  process.exit(1);
});
