/** Tells from a preview's diagnostics that it failed, since its JSON has no field for that. */
import { stripVTControlCharacters } from "node:util";
import { dig, listAt } from "../core/data";

/**
 * The engine logs an error whenever it fails, unless a language host "bails": says that it has told the user already.
 * The hosts of Node.js, Python, Go and .NET bail after their program has logged an error. These are the cases in which
 * the reason is only on standard error, where any other text may stand too.
 */
const ON_STANDARD_ERROR = [
  // YAML, before it runs a program. It colours the word even in a pipe (pulumi/pulumi-yaml: pkg/server/server.go).
  "\u001b[31mError\u001b[0m: ",
  // Node.js (pulumi/pulumi: sdk/nodejs/cmd/run/run.ts).
  "We failed to locate the entry point for your program",
  // Go, under PULUMI_GO_USE_RUN (pulumi/pulumi: sdk/go/pulumi-language-go/main.go).
  "exit status ",
];

/** Steps that depend on such a resource are left out (pulumi/pulumi: pkg/resource/deploy/deployment_executor.go). */
const AWAITING = "warning: preview has awaiting resources";

/** The YAML host follows an error with its place, in a diagnostic of its own. */
const PLACE = /^\s*on \S.* line \d+/;

export interface Diagnostic {
  severity: unknown;
  urn: unknown;
  message: string;
}

export function diagnosticsOf(preview: unknown): Diagnostic[] {
  return listAt(preview, "diagnostics").map((item) => {
    const message = dig(item, "message");
    return {
      severity: dig(item, "severity"),
      urn: dig(item, "urn"),
      message: typeof message === "string" ? message.replace(/<\{%.*?%\}>/g, "") : "Pulumi gave no message.",
    };
  });
}

function isFailure({ severity, message }: Diagnostic): boolean {
  if (severity === "info#err") return ON_STANDARD_ERROR.some((start) => message.startsWith(start));
  return severity === "error" || message.startsWith(AWAITING);
}

function textOf({ severity, message }: Diagnostic, next: Diagnostic | undefined): string {
  if (severity !== "info#err") return message.trim();
  const text = stripVTControlCharacters(message).trim();
  const place = PLACE.exec(next?.message ?? "")?.[0];
  return place === undefined ? text : `${text} (${place.trim()})`;
}

/** Why the preview failed. Empty if it did not. */
export function failuresOf(preview: unknown): string[] {
  const diagnostics = diagnosticsOf(preview);
  const failures = diagnostics.flatMap((one, i) => (isFailure(one) ? [textOf(one, diagnostics[i + 1])] : []));
  const hasStarted = listAt(preview, "steps").length > 0 || dig(preview, "changeSummary") !== undefined;
  return failures.length > 0 || hasStarted ? failures : ["The preview ended before its first step."];
}
