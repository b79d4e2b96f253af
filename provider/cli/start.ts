/** The `workpool` executable. It runs the bundle of main.ts, which lies beside it. */
import { join } from "node:path";
import { runCached } from "../core/code-cache";
import { EXIT } from "./output";

const args = process.argv.slice(2);
const runsCommand = /^[a-z]+$/.test(args[0] ?? "") && !args.includes("--help") && !args.includes("-h");
const store = runCached(join(__dirname, "commands.js"), runsCommand ? args[0] : "help");

// A wrong call has run little of its command, and may name none.
process.on("exit", (code) => {
  if (code !== EXIT.unusable) store();
});
