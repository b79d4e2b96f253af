/** The input that adds to the catalogue. */
import * as z from "zod/mini";
import { catalogue } from "../../clouds/aws/catalogue";
import { standsAlone } from "../../clouds/machine";
import { entry } from "../../core/data";
import { errorRule, type Report } from "../../core/findings";
import { entriesOf, itemsOf, type Plain, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { held, list, map, object, optional, required, text, must, type Parsed } from "../../core/schema";
import { didYouMean, quote } from "../../core/words";
import { checkDistinctNames, placed } from "../../kinds/lists";
import { LABEL_VALUE, labelKey, labelValue, labelValueProblem } from "../../units/names";
import { MEBI, amount, isBytes, nonNegativeQuantity } from "../../units/quantity";

export const INCOMPLETE = errorRule(
  "instance-type-incomplete",
  "An instance type outside the catalogue needs `capacity`, with `cpu` and `memory`. Add them, or correct the name.",
);
export const ABOVE_CAPACITY = errorRule(
  "allocatable-above-capacity",
  "Allocatable is the part of a node's capacity that pods may have, so it cannot be more. Lower it, or raise `capacity`.",
);

export const SIZE_WITHOUT_UNIT = errorRule(
  "size-without-unit",
  'A size of memory or disk is below 1Mi. In `instanceTypes` and `nodeOverhead`, a bare number counts bytes. Add a unit, such as "Gi".',
);

export function checkUnits(sizes: Val<Record<string, Val<string>>> | undefined, path: Path, report: Report): void {
  for (const [resource, size] of entriesOf(sizes).filter(([name]) => isBytes(name))) {
    report.check(size, (text) => {
      if (amount(text) === 0n || amount(text) >= MEBI) return;
      report.add(
        SIZE_WITHOUT_UNIT,
        [...path, resource],
        `${quote(text)} counts bytes. Add a unit, such as "Mi" or "Gi".`,
      );
    });
  }
}

const FIGURES = "Changing it may move quota.\n\nIt does so under `quotaFrom: nodes`, and stops no node.";
const amounts = held(map(held(nonNegativeQuantity), labelKey));
const typeName = text(
  must(LABEL_VALUE, (name) => (name === "" ? "The name is empty. Give one." : labelValueProblem(name))),
);

const instanceType = object(
  {
    name: required(held(typeName), "Its name, as in `node.kubernetes.io/instance-type`.", FIGURES),
    capacity: optional(
      amounts,
      "What one node counts against limits, by resource. Default: the catalogue's.\n\nA type that is not in it needs `cpu` and `memory`.",
      FIGURES,
    ),
    allocatable: optional(
      amounts,
      "What one node leaves for pods, by resource. Default: derived from `capacity`.\n\nOn AWS that is less what the kubelet reserves, and elsewhere it is all of it.",
      FIGURES,
    ),
    labels: optional(
      held(map(held(labelValue), labelKey)),
      "The labels that requirements choose the type by. Default: the catalogue's.\n\nA new type on AWS has those that follow from its name and capacity, while any other may have any value.",
      FIGURES,
    ),
    hourlyPrice: optional(
      held(z.number().check(z.gte(0), z.lte(1e9))),
      "US dollars an hour for one node. Default: the catalogue's.\n\nOutside it, the price is unknown.",
      "Changing it changes only the cost ceiling.",
    ),
  },
  {
    title: "InstanceType",
    description: "A type of node that the catalogue lacks, or your own figures for one that it has.",
  },
);

export const instanceTypes = held(list(instanceType, 0, 5000));
export type InstanceTypeInputs = Parsed<typeof instanceType>;

type Figures = Plain<Pick<InstanceTypeInputs, "name" | "capacity" | "allocatable">>;

function checkComplete(type: Figures, path: Path, report: Report): void {
  if (standsAlone(type)) return;
  const names = catalogue().types.map((known) => known.name);
  if (names.includes(type.name)) return;

  const fault = `${quote(type.name)} is not in the catalogue, so it needs capacity, such as {cpu: "8", memory: 30Gi}.`;
  const guess = catalogue().undescribed.includes(type.name) ? "" : didYouMean(type.name, names);
  report.add(INCOMPLETE, [...path, "capacity"], fault + (guess || " Add it."));
}

function checkAllocatable({ capacity = {}, allocatable }: Figures, path: Path, report: Report): void {
  for (const [resource, most] of Object.entries(capacity)) {
    const given = entry(allocatable, resource);
    if (given === undefined || amount(given) <= amount(most)) continue;
    const message = `${quote(given)} is more than the capacity, ${quote(most)}. Give that much or less.`;
    report.add(ABOVE_CAPACITY, [...path, "allocatable", resource], message);
  }
}

export function checkInstanceTypes(types: Val<InstanceTypeInputs[]> | undefined, path: Path, report: Report): void {
  checkDistinctNames(placed(types, path), report);
  itemsOf(types).forEach((type, i) => {
    for (const field of ["capacity", "allocatable"] as const) checkUnits(type[field], [...path, i, field], report);
  });

  itemsOf(types).forEach(({ name, capacity, allocatable }, i) =>
    report.check({ name, capacity, allocatable }, (type) => {
      checkComplete(type, [...path, i], report);
      checkAllocatable(type, [...path, i], report);
    }),
  );
}
