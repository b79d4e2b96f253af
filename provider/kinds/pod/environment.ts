/** A container's environment (kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `ValidateEnv` and `ValidateEnvFrom`). */
import { errorRule, type Report } from "../../core/findings";
import { peek, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { flag, must, text } from "../../core/schema";
import { quote, series } from "../../core/words";
import { NAME, subdomain, subdomainProblem } from "../../units/names";
import { isConfigKey, orEmpty } from "../built-in";
import { anything, byVersion, fields, needed, type Body, type TypeOf } from "../fields";
import { placed, checkRepeats } from "../lists";
import { ONE_OF, checkExactlyOne, isWritten } from "./alternatives";
import { podAmount, podQuantity } from "./resources";

export const VARIABLE = errorRule(
  "pod-variable",
  'The environment variable is not valid. Its name is printable ASCII with no "=", and its `valueFrom` names a valid key, or one of the few fields and resources that a pod can read of itself. Correct it.',
);

const SOURCES = ["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"];
const POD_FIELDS = [
  "metadata.name",
  "metadata.namespace",
  "metadata.uid",
  "spec.nodeName",
  "spec.serviceAccountName",
  "status.hostIP",
  "status.hostIPs",
  "status.podIP",
  "status.podIPs",
];

const BYTE_UNITS = ["1", ...[..."kMGTPE"].flatMap((prefix) => [`1${prefix}`, `1${prefix.toUpperCase()}i`])];

function nameProblem(name: string): string | undefined {
  if (/^[ -<>-~]+$/.test(name)) return undefined;
  return `${quote(name)} is no name for a variable. Use printable ASCII with no "=", and give the value under "value".`;
}

/** `spec.host` is an old name of `spec.nodeName` (pkg/apis/core/pods/helpers.go). */
function fieldProblem(field: string): string | undefined {
  if ([...POD_FIELDS, "spec.host"].includes(field) || /^metadata\.(labels|annotations)\['.+'\]$/.test(field))
    return undefined;
  return `A variable cannot hold ${quote(field)}. Use ${POD_FIELDS.join(", ")}, metadata.labels['KEY'] or metadata.annotations['KEY'].`;
}

function keyProblem(key: string): string | undefined {
  if (isConfigKey(key)) return undefined;
  return `${quote(key)} is no key of a ConfigMap or a Secret. Use up to 253 letters, digits, "-", "_" and ".".`;
}

function resourceProblem(resource: string): string | undefined {
  if (/^(limits|requests)\.((cpu|memory|ephemeral-storage)$|hugepages-)/.test(resource)) return undefined;
  return `A variable cannot hold ${quote(resource)}. Use "limits." or "requests." with cpu, memory, ephemeral-storage or hugepages-SIZE.`;
}

/** The API server checks this name as the start of one, so it may end in "-" (`maskTrailingDash`). */
function sourceNameProblem(name: string): string | undefined {
  return subdomainProblem(name.replace(/.-$/, "a")) && subdomainProblem(name);
}

export const variable = byVersion((version) => {
  const keyRef = fields({ name: needed(subdomain), key: needed(text(must(VARIABLE, keyProblem))), optional: flag });
  return fields({
    name: needed(text(must(VARIABLE, nameProblem))),
    value: text(),
    valueFrom: fields({
      fieldRef: fields({ apiVersion: text(), fieldPath: needed(text(must(VARIABLE, fieldProblem))) }),
      resourceFieldRef: fields({
        containerName: text(),
        resource: needed(text(must(VARIABLE, resourceProblem))),
        divisor: podQuantity(version),
      }),
      configMapKeyRef: keyRef,
      secretKeyRef: keyRef,
      fileKeyRef: anything,
    }),
  });
});

export const variableSource = byVersion(() => {
  const reference = fields({ name: needed(text(must(NAME, sourceNameProblem))), optional: flag });
  return fields({ prefix: orEmpty(text(must(VARIABLE, nameProblem))), configMapRef: reference, secretRef: reference });
});

type Variable = Body<TypeOf<typeof variable>>;

/** `validateContainerResourceDivisor`, in the same file. A divisor of 0 is as good as none. */
function checkDivisor({ valueFrom }: Variable, at: Path, report: Report): void {
  report.check(valueFrom?.resourceFieldRef, (reference) => {
    if (reference?.divisor === undefined) return;
    const { resource, divisor } = reference;
    const units = resource.endsWith(".cpu") ? ["1m", "1"] : BYTE_UNITS;
    if (["0", ...units].map(podAmount).includes(podAmount(divisor))) return;
    report.add(
      VARIABLE,
      [...at, "valueFrom", "resourceFieldRef", "divisor"],
      `${resource} cannot be counted in units of ${quote(divisor)}. Use ${series(units)}.`,
    );
  });
}

export function checkVariables(env: Val<Variable[]> | undefined, at: Path, report: Report): void {
  const variables = placed(env, at);
  for (const { item, path } of variables) {
    if (item.valueFrom) checkExactlyOne(item.valueFrom, SOURCES, [...path, "valueFrom"], report);
    if (peek(item.value) && isWritten(item.valueFrom))
      report.add(ONE_OF, path, "It has value and valueFrom, and takes only one. Keep one.");
    checkDivisor(item, path, report);
  }
  checkRepeats(variables, ({ name }) => name, report);
}

export function checkVariableSources(
  envFrom: Val<Body<TypeOf<typeof variableSource>>[]> | undefined,
  at: Path,
  report: Report,
): void {
  for (const { item, path } of placed(envFrom, at)) checkExactlyOne(item, ["configMapRef", "secretRef"], path, report);
}
