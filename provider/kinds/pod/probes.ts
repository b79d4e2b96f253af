/** Probes and lifecycle hooks (kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `validateProbe` and `validateHandler`). */
import { errorRule, type Report } from "../../core/findings";
import { peek, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { integer, list, must, text } from "../../core/schema";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { quote } from "../../core/words";
import { NAME } from "../../units/names";
import { choiceOrEmpty, neededInCrd } from "../built-in";
import { byVersion, fields, needed, type Body, type TypeOf } from "../fields";
import { checkExactlyOne, isWritten } from "./alternatives";
import { MAX_PORT, portNumberOrName } from "./ports";

export const PROBE = errorRule(
  "pod-probe",
  "The probe or hook is not allowed in this form. Only a readiness probe takes a `successThreshold` above 1, and it takes no grace period. An init container takes probes and hooks only with `restartPolicy: Always`. Remove the field.",
);

const PROBES = ["livenessProbe", "readinessProbe", "startupProbe"] as const;
const HOOKS = ["postStart", "preStop"] as const;
const ACTIONS = ["exec", "httpGet", "tcpSocket"];
/** pkg/apis/core/v1/defaults.go */
const DEFAULT_GRACE = 30;

function headerProblem(name: string): string | undefined {
  if (/^[-A-Za-z0-9]+$/.test(name)) return undefined;
  return `${quote(name)} is no name for an HTTP header. Use letters, digits and "-".`;
}

const exec = fields({ command: needed(list(text(), 1)) });
const tcpSocket = byVersion((version) => fields({ port: needed(portNumberOrName(version)), host: text() }));
const httpGet = byVersion((version) =>
  fields({
    port: needed(portNumberOrName(version)),
    path: text(),
    host: text(),
    scheme: choiceOrEmpty("HTTP", "HTTPS"),
    httpHeaders: list(fields({ name: needed(text(must(NAME, headerProblem))), value: neededInCrd(version, text()) })),
  }),
);

export const probe = byVersion((version) =>
  fields({
    exec,
    httpGet: httpGet(version),
    tcpSocket: tcpSocket(version),
    grpc: fields({ port: needed(integer(1, MAX_PORT)), service: text() }),
    initialDelaySeconds: integer(0),
    timeoutSeconds: integer(0),
    periodSeconds: integer(0),
    successThreshold: integer(0),
    failureThreshold: integer(0),
    terminationGracePeriodSeconds: integer(1, Number.MAX_SAFE_INTEGER),
  }),
);

export const lifecycle = byVersion((version) => {
  const hook = fields({
    exec,
    httpGet: httpGet(version),
    tcpSocket: tcpSocket(version),
    sleep: fields({ seconds: neededInCrd(version, integer(0, Number.MAX_SAFE_INTEGER)) }),
  });
  return fields({ postStart: hook, preStop: hook, stopSignal: text() });
});

type Probe = Body<TypeOf<typeof probe>>;

/** The fields of a container that these rules read. */
interface Probed extends Partial<Record<(typeof PROBES)[number], Probe>> {
  lifecycle?: Body<TypeOf<typeof lifecycle>>;
  restartPolicy?: Val<string>;
}

function checkProbe(name: (typeof PROBES)[number], written: Probe, path: Path, report: Report): void {
  checkExactlyOne(written, [...ACTIONS, "grpc"], path, report);
  if (name !== "readinessProbe" && (peek(written.successThreshold) ?? 1) > 1)
    report.add(
      PROBE,
      [...path, "successThreshold"],
      "Only a readiness probe can wait for several successes. Remove it.",
    );
  if (name === "readinessProbe" && isWritten(written.terminationGracePeriodSeconds)) {
    report.add(
      PROBE,
      [...path, "terminationGracePeriodSeconds"],
      "A readiness probe never stops a container, so it takes no grace period. Remove it.",
    );
  }
}

export function checkProbes(container: Probed, at: Path, report: Report): void {
  for (const name of PROBES) if (container[name]) checkProbe(name, container[name], [...at, name], report);
  for (const name of HOOKS) {
    const hook = container.lifecycle?.[name];
    if (hook) checkExactlyOne(hook, [...ACTIONS, "sleep"], [...at, "lifecycle", name], report);
  }
}

/** `validateSleepAction`, in the same file. `grace` is the pod's `terminationGracePeriodSeconds`. */
export function checkSleeps({ lifecycle }: Probed, grace: Val<number> | undefined, at: Path, report: Report): void {
  for (const name of HOOKS) {
    report.check([lifecycle?.[name]?.sleep?.seconds, grace], ([seconds, most = DEFAULT_GRACE]) => {
      if (seconds === undefined || seconds <= most) return;
      report.add(
        OUT_OF_RANGE,
        [...at, "lifecycle", name, "sleep", "seconds"],
        `${seconds} is above the pod's terminationGracePeriodSeconds, which is ${most}. Lower it, or raise that.`,
      );
    });
  }
}

/** `validateInitContainers`, in the same file. */
export function checkInitProbes(container: Probed, at: Path, report: Report): void {
  report.check(container.restartPolicy, (policy) => {
    if (policy === "Always") return;
    for (const name of [...PROBES, "lifecycle" as const].filter((name) => isWritten(container[name]))) {
      report.add(
        PROBE,
        [...at, name],
        "An init container runs to its end, so it takes no probe or hook. Remove it, or make the container a sidecar with restartPolicy: Always.",
      );
    }
  });
}
