import { Held, derive, type Plain } from "./held";
import { formatPath, type Path } from "./path";

export type Severity = "error" | "warning";

export interface Rule {
  /** Public, and never changed: users list it in `ignoreWarnings`. */
  readonly id: string;
  readonly severity: Severity;
  /** What is checked and the way out, with no value in it: docs/rules.md prints it, and so does a finding on a secret. */
  readonly summary: string;
}

/** Every rule of the modules that are loaded. */
export const RULES = new Map<string, Rule>();

function define(severity: Severity): (id: string, summary: string) => Rule {
  return (id, summary) => {
    if (RULES.has(id)) throw new Error(`The rule ${id} is defined twice.`);
    const rule = { id, severity, summary };
    RULES.set(id, rule);
    return rule;
  };
}

export const errorRule = define("error");
export const warningRule = define("warning");

export interface Finding {
  severity: Severity;
  rule: string;
  path: Path;
  message: string;
}

export function formatFinding({ path, message, rule }: Finding): string {
  return `${formatPath(path) || "(the pool)"}: ${message} [${rule}]`;
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some((finding) => finding.severity === "error");
}

/** Gathers findings. One that several flavors inherit is kept once. */
export class Report {
  private readonly found = new Map<string, Finding>();
  private secret = false;

  get findings(): Finding[] {
    return [...this.found.values()];
  }

  add(rule: Rule, path: Path, message: string = rule.summary): void {
    const shown = this.secret ? `${rule.summary} The value is [secret], so it is not shown.` : message;
    const finding = { severity: rule.severity, rule: rule.id, path, message: shown };
    this.found.set(formatFinding(finding), finding);
  }

  /**
   * Runs a check on plain values, once all of them are known. If one is secret, whatever the check
   * reports carries its rule's summary in place of its message, so no check can leak a secret.
   */
  check<const T>(values: T, run: (plain: Plain<T>) => void): void {
    const opened = derive(values, (plain) => plain);
    if (!(opened instanceof Held)) return run(opened);
    if (!opened.known) return;
    const before = this.secret;
    this.secret ||= opened.secret;
    run(opened.value as Plain<T>);
    this.secret = before;
  }
}
