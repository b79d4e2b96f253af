/** The plugin's executable. It runs the bundle of server.ts, which lies beside it. */
import { join } from "node:path";
import { runCached } from "../core/code-cache";

const store = runCached(join(__dirname, "provider.js"), "start");

// Once it listens, the engine may kill it. And a call changes a flag of V8, so no start could use later bytecode.
store();
