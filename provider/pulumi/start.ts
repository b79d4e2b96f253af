/** The plugin's executable. It runs the bundle of server.ts, which lies beside it. */
import { join } from "node:path";
import { runCached } from "../core/code-cache";

const store = runCached(join(__dirname, "provider.js"), "start");

// Not at its end, since the engine kills it. Nor after a call, since component.ts changes a flag of V8.
setImmediate(store);
