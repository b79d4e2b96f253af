/** What a container asks of its node (kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `validateResourceRequirements`). */
import { entry } from "../../core/data";
import { errorRule, type Report } from "../../core/findings";
import { entriesOf, isUnknown, peek, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { list, map, must, text, type Schema } from "../../core/schema";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { didYouMean, quote } from "../../core/words";
import { labelKey, nonEmptyText } from "../../units/names";
import { HUGE_PAGES, MILLI, ONE, amount, parseQuantity, quantity } from "../../units/quantity";
import { judgedAs } from "../built-in";
import { byVersion, fields, hintsFor, needed, type Body, type TypeOf } from "../fields";

export const RESOURCE_NAME = errorRule(
  "pod-resource-name",
  "This resource cannot be asked for here. A container asks for `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE`, or a device with a domain, such as `nvidia.com/gpu`. A pod as a whole asks for no storage and no device. Correct the name, or move it to a container.",
);
export const POD_REQUEST_ABOVE_LIMIT = errorRule(
  "pod-request-above-limit",
  "A container may not request more than its limit. Lower the request, or raise the limit.",
);
export const DEVICE = errorRule(
  "pod-device-amount",
  "Containers cannot share a device, such as a GPU, or huge pages. Give a whole amount as the limit, and the same amount or none as the request.",
);

/** Text, or any number: `cpu: 0.5` is a quantity too. Read it with `podAmount`. */
export type Quantity = string | number;

/** Go also takes a suffix with no digits, as 0, and any exponent (kubernetes/apimachinery: pkg/api/resource/quantity.go). */
const GO_QUANTITY = /^(?=.)[+-]?\d*(\.\d*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;
const OF_POD = ["cpu", "memory"];
const OF_CONTAINER = [...OF_POD, "ephemeral-storage"];

function asText(written: Quantity): string {
  return String(written).trim();
}

/** In billionths, rounded up to thousandths as the API server stores it (pkg/apis/core/v1/defaults.go). */
export function podAmount(written: Quantity): bigint {
  const exact = amount(asText(written));
  return exact < 0n ? exact : ((exact + MILLI - 1n) / MILLI) * MILLI;
}

export const podQuantity = byVersion((): Schema<Quantity> => {
  const read = (written: unknown): unknown => {
    if (typeof written !== "string" && typeof written !== "number") return written;
    return GO_QUANTITY.test(asText(written)) ? (parseQuantity(asText(written)) ?? 0n).toString() : String(written);
  };
  const negative = must<string>(
    OUT_OF_RANGE,
    (value) => value.startsWith("-") && "The amount is negative. Give 0 or more.",
  );
  return judgedAs(read, quantity.check(negative));
});

export const resourceRequirements = byVersion((version) => {
  const amounts = map(podQuantity(version), labelKey);
  const misplaced = 'It belongs under "requests" or "limits". Move it there.';
  return fields(
    { requests: amounts, limits: amounts, claims: list(fields({ name: needed(nonEmptyText), request: text() })) },
    hintsFor([...OF_CONTAINER, "nvidia.com/gpu", "amd.com/gpu"], misplaced),
  );
});

export type ResourceRequirements = TypeOf<typeof resourceRequirements>;

/** kubernetes/kubernetes: pkg/apis/core/helper/helpers.go, `IsExtendedResourceName`. */
export function isExtended(name: string): boolean {
  return name.includes("/") && !name.includes("kubernetes.io/");
}

function nameProblem(name: string, owner: "container" | "pod"): string | undefined {
  if (name.startsWith(HUGE_PAGES) || (owner === "pod" ? OF_POD : OF_CONTAINER).includes(name)) return undefined;
  if (name.includes("/") || OF_CONTAINER.includes(name))
    return owner === "pod"
      ? `Only a container can ask for ${quote(name)}. Move it to a container's resources.`
      : undefined;
  const advice = didYouMean(name, OF_CONTAINER) || ' Give a device with its domain, as in "nvidia.com/gpu".';
  return `${quote(name)} is not cpu, memory, ephemeral-storage or huge pages.${advice}`;
}

function checkRequest(
  name: string,
  request: Val<Quantity>,
  limit: Val<Quantity> | undefined,
  path: Path,
  report: Report,
): void {
  report.check([request, limit], ([asked, most]) => {
    const isShared = !isExtended(name) && !name.startsWith(HUGE_PAGES);
    if (!isShared && (most === undefined || podAmount(asked) !== podAmount(most))) {
      const found = most === undefined ? "there is no limit" : `the limit is ${quote(most)}`;
      report.add(
        DEVICE,
        path,
        `The request is ${quote(asked)} and ${found}. Containers cannot share ${name}, so give the same amount under limits.`,
      );
    } else if (most !== undefined && podAmount(asked) > podAmount(most)) {
      report.add(
        POD_REQUEST_ABOVE_LIMIT,
        path,
        `The request, ${quote(asked)}, is above the limit, ${quote(most)}. Lower it, or raise the limit.`,
      );
    }
  });
}

export function checkResources(
  resources: Body<ResourceRequirements> = {},
  owner: "container" | "pod",
  at: Path,
  report: Report,
): void {
  for (const side of ["requests", "limits"] as const) {
    for (const [name, value] of entriesOf(resources[side])) {
      const path = [...at, side, name];
      const problem = nameProblem(name, owner);
      if (problem) {
        report.add(RESOURCE_NAME, path, problem);
        continue;
      }
      report.check(value, (written) => {
        if (isExtended(name) && podAmount(written) % ONE !== 0n)
          report.add(DEVICE, path, `${quote(written)} is a fraction, and ${name} comes whole. Give a whole number.`);
      });
      if (side === "requests" && !isUnknown(resources.limits))
        checkRequest(name, value, entry(peek(resources.limits), name), path, report);
    }
  }
}
