/** How a pool stops a run. Only a throw does: an error that is logged leaves the exit code at 0. */
import * as pulumi from "@pulumi/pulumi";
import log = require("@pulumi/pulumi/log");
import { errorsIn, formatFinding, type Finding } from "../core/findings";
import { plural } from "../core/words";

const { error: logError } = log;

/** Calls of other pools fail once one has ended the run, and the SDK would log each with a stack trace. */
function muteLaterFailures(): void {
  const unlessShutDown: typeof logError = (message, ...rest) =>
    /resource monitor (shut down|is terminating)/i.test(message) ? Promise.resolve() : logError(message, ...rest);
  Object.assign(log, { error: unlessShutDown });
}

/** The CLI shows it with no stack trace. The list stays empty, since it prints the value at each path there, secret or not. */
export function refusal(message: string): Error {
  muteLaterFailures();
  return new pulumi.InputPropertiesError({ message, errors: [] });
}

export function throwOnErrors(findings: Finding[]): void {
  const errors = errorsIn(findings);
  if (errors.length === 0) return;
  const list = errors.map((error) => `- ${formatFinding(error)}`);
  throw refusal([`The pool has ${plural(errors.length, "error")}:`, ...list].join("\n"));
}
