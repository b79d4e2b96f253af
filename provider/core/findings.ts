import type { Plain } from "./held";
import { formatPath, type Path } from "./path";
import { attempt, plain, type Reading } from "./reading";

export type Severity = "error" | "warning";

export interface Rule {
  /** Public, and never changed: users list it in `ignoreWarnings`. */
  readonly id: string;
  readonly severity: Severity;
  /** What is checked and the way out, with no value in it, as a finding on a secret prints it. docs/rules.md has its first sentence. */
  readonly summary: string;
  /** An error on a pool's input, and a warning anywhere else, since no server refuses it. */
  readonly stricter?: boolean;
}

/** Export the result: `npm run generate` lists each exported rule in rules/index.json and in docs/rules.md. */
export function errorRule(id: string, summary: string): Rule {
  return { id, severity: "error", summary };
}

export function warningRule(id: string, summary: string): Rule {
  return { id, severity: "warning", summary };
}

/** An error rule, for the cases in which workpool is stricter than the servers. Export this result too. */
export function stricter(rule: Rule): Rule {
  return { ...rule, stricter: true };
}

/** Where a value was written. */
export interface Origin {
  /** A pool's input, or a field of a manifest. */
  path: Path;
  /** True for a pool's input. False for what is written in Kubernetes' own words: a manifest, a patch or a `podSpec`. */
  isInput: boolean;
  file?: string;
  line?: number;
  column?: number;
  /** The Pulumi resource, in a preview or a stack. */
  urn?: string;
}

/** Whatever findings are about: a pool's inputs, or one object. */
export interface Subject {
  /** `Kind/name` */
  label?: string;
  origin(path: Path): Origin;
  /** Whether its author wants to hear of the finding. */
  hears?(finding: Finding): boolean;
}

/** A sentence, or one for each kind of origin where the way out differs. */
export type Message = string | { input: string; manifest: string };

function wordingFor({ isInput }: Origin, message: Message): string {
  if (typeof message === "string") return message;
  return isInput ? message.input : message.manifest;
}

export interface Finding extends Origin {
  severity: Severity;
  rule: string;
  message: string;
  /** `Kind/name` */
  object?: string;
}

export function formatFinding({ path, message, rule }: Finding): string {
  return `${formatPath(path) || "(the pool)"}: ${message} [${rule}]`;
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some((finding) => finding.severity === "error");
}

export function errorsIn(findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => finding.severity === "error");
}

export function isIgnored({ severity, rule }: Finding, ignored: readonly string[]): boolean {
  return severity === "warning" && ignored.includes(rule);
}

/** For an object in Kubernetes' own words that stands in no file. */
export const AS_WRITTEN: Subject = { origin: (path) => ({ path, isInput: false }) };

const POOL_INPUTS: Subject = { origin: (path) => ({ path, isInput: true }) };

/** What the reports on several subjects share. */
class Ledger {
  readonly found = new Map<string, Finding>();
  /** Those of the checks that are running, outermost first. */
  readonly readings: Reading[] = [];
  /** How many findings were made, counting those that are not heard and those that came before. */
  made = 0;

  get hasReadSecret(): boolean {
    return this.readings.some(({ parts }) => parts.some((part) => part.secret));
  }
}

/** Gathers findings. One that several objects inherit from the same place is kept once. */
export class Report {
  constructor(
    private readonly subject: Subject = POOL_INPUTS,
    private readonly ledger: Ledger = new Ledger(),
  ) {}

  get findings(): Finding[] {
    return [...this.ledger.found.values()];
  }

  /** The same report, with paths that are fields of another subject. */
  about(subject: Subject): Report {
    return new Report(subject, this.ledger);
  }

  /** What the subject's author calls a field, for a message that points to a second place. */
  nameOf(path: Path): string {
    return formatPath(this.subject.origin(path).path);
  }

  add(rule: Rule, path: Path, message: Message = rule.summary): void {
    const origin = this.subject.origin(path);
    const worded = wordingFor(origin, message);
    this.include({
      severity: rule.stricter && !origin.isInput ? "warning" : rule.severity,
      rule: rule.id,
      ...origin,
      message: this.ledger.hasReadSecret ? `${rule.summary} The value is [secret], so it is not shown.` : worded,
      object: this.subject.label,
    });
  }

  /** Takes a finding that was made elsewhere. */
  include(finding: Finding): void {
    this.ledger.made++;
    if (this.subject.hears?.(finding) === false) return;
    const key = [finding.file, finding.line, finding.column, finding.urn, formatFinding(finding)].join("\n");
    if (!this.ledger.found.has(key)) this.ledger.found.set(key, finding);
  }

  /**
   * Runs a check, which ends where it reads an unknown value. Once it has read a secret, whatever it reports carries
   * its rule's summary in place of its message, so no check can leak a secret.
   */
  attempt(run: () => void): void {
    attempt((reading) => {
      this.ledger.readings.push(reading);
      run();
    });
    this.ledger.readings.pop();
  }

  /** An attempt for each item, so that an unknown value in one hides no finding on another. */
  each<T>(items: Iterable<T>, run: (item: T) => void): void {
    for (const item of items) this.attempt(() => run(item));
  }

  /** Runs a check, and says whether it found nothing. An equal value then needs no check, whichever subject has it. */
  passes(run: () => void): boolean {
    const { made } = this.ledger;
    run();
    return this.ledger.made === made;
  }

  /** An attempt that starts by reading these values. */
  check<const T>(values: T, run: (plain: Plain<T>) => void): void {
    this.attempt(() => run(plain(values)));
  }
}
