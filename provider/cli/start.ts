/** The `workpool` executable. It runs the bundle of main.ts, which lies beside it. */
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runCached } from "../core/code-cache";
import { EXIT } from "./output";

const args = process.argv.slice(2);
const runsCommand = /^[a-z]+$/.test(args[0] ?? "") && !args.includes("--help") && !args.includes("-h");
const store = runCached(join(__dirname, "commands.js"), runsCommand ? args[0] : "help");

// Node.js's own bytecode is bound to V8's flags too, so the modules that most commands need are loaded first.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- The bundler would drop an import that is not used.
for (const name of ["node:crypto", "node:net"]) require(name);

// In a run of seconds, inlining costs V8's optimizer more time than it saves.
setFlagsFromString("--no-turbo-inlining");

process.on("exit", (code) => {
  // The next run loads the cache under the usual flags.
  setFlagsFromString("--turbo-inlining");

  // A wrong call has run little of its command, and may name none.
  if (code !== EXIT.unusable) store();
});
