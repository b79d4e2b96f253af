/** What Pulumi's SDK records for those who debug it. In a large pool that takes more time than all else. */
import log = require("@pulumi/pulumi/log");
import debuggable = require("@pulumi/pulumi/runtime/debuggable");
import stackTrace = require("@pulumi/pulumi/runtime/stackTrace");
import state = require("@pulumi/pulumi/runtime/state");

const { setParentStackTraceHandle } = state as { setParentStackTraceHandle(handle: string): void };

/** Call it at the start of each construct call. Errors keep their stack traces. */
export function skipTracing(): void {
  // Three lines for every child, which go to the engine one after the other.
  Object.assign(log, { debug: () => Promise.resolve() });
  // A formatted stack for every promise, in case it is never settled.
  Object.assign(debuggable, { debuggablePromise: (promise: Promise<unknown>) => promise });
  // The state would hold, for every child, where in this bundle it was made and the program's own stack.
  Object.assign(stackTrace, { getStackTrace: () => [] });
  setParentStackTraceHandle("");
}
