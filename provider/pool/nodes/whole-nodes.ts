/** `quotaFrom: nodes`: how many nodes a flavor can have, and what each of them gives to jobs. */
import { mostNodes } from "../../clouds/limits";
import { amountOf, type AddedType, type Amounts, type Machine } from "../../clouds/machine";
import { DISK, EFA, acceleratorsOf } from "../../clouds/resources";
import { roundedDown, sizeOf, someOf } from "../../clouds/wording";
import { entry, groupBy, mapValues, unique } from "../../core/data";
import { errorRule, warningRule, type Report } from "../../core/findings";
import { lookUp, REFUSED, assemble, derive, entriesOf, isUnknown, peek, type Val } from "../../core/held";
import { didYouMean, plural, series } from "../../core/words";
import type { Choice } from "../../model/fleets";
import { DEFAULT_OVERHEAD } from "../../model/overhead";
import { amount } from "../../units/quantity";
import type { PoolFlavor } from "./flavors";
import { checkUnits } from "./instance-types";
import type { FlavorOffer } from "./offers";

export const NO_SIZE = errorRule(
  "node-size-unknown",
  "`quotaFrom: nodes` needs the size of a node, which is unknown. Correct the requirements, or describe the type in `instanceTypes`.",
);
export const SEVERAL_SIZES = errorRule(
  "node-sizes-differ",
  "`quotaFrom: nodes` needs nodes of one size, and the requirements allow several. Narrow them, or make a flavor for each size.",
);
export const NO_COUNT = errorRule(
  "node-count-unbounded",
  "`quotaFrom: nodes` needs the number of nodes. Set `replicas`, or a limit that counts these nodes, such as `limits.nodes`.",
);
export const NOTHING_LEFT = errorRule(
  "overhead-fills-node",
  "`nodeOverhead` takes all that a node has of a resource, so no job would be admitted. Lower it, or allow a larger type.",
);
export const IDLE_OVERHEAD = warningRule(
  "overhead-without-effect",
  "`nodeOverhead` lowers quota only under `quotaFrom: nodes`. Even then it does so only for the resources whose quota comes from the nodes. Set that, or remove it. If it is there for `explain` alone, ignore this rule.",
);

const OF_EVERY_NODE = Object.keys(DEFAULT_OVERHEAD);

const MOST_SIZES = 8;

export interface WholeNodes {
  count: Val<number>;
  /** What one node has for jobs, by resource. */
  each: Record<string, Val<bigint>>;
}

function isPinned({ name }: Machine, added: AddedType[]): boolean {
  const allocatable = added.find((type) => type.name === name)?.allocatable;
  return OF_EVERY_NODE.every((resource) => entry(allocatable, resource) !== undefined);
}

function whyNoSize(choice: Choice | undefined, added: AddedType[]): string | undefined {
  const describe = "in instanceTypes, with its capacity";
  if (!choice) return `the catalogue is for AWS alone. Describe the type of this node class ${describe}.`;
  if (choice.unknownTypes.length > 0)
    return `the catalogue has no ${series(choice.unknownTypes)}. Correct the name, or describe the type ${describe}.`;
  if (choice.machines.length === 0)
    return `no known instance type meets the requirements. Correct them, or describe the type ${describe}.`;
  if (choice.figures === "unknown" && !choice.machines.every((machine) => isPinned(machine, added)))
    return "the node class computes the kubelet's settings on each node. Give the type's allocatable cpu, memory and pods in instanceTypes.";
  return undefined;
}

/** Each distinct size with some of its types, from the smallest up. */
function describeSizes(machines: Machine[]): string[] {
  const sorted = machines.toSorted((a, b) => Number(a.capacity.cpu - b.capacity.cpu));
  return [...groupBy(sorted, sizeOf)].map(([size, ofSize]) => {
    const names = ofSize.map(({ name }) => name);
    return `${someOf(names, 2)} (${size})`;
  });
}

/** Whether the types are known, and have one size. */
function checkSize(choice: Choice | undefined, added: AddedType[], flavor: PoolFlavor, report: Report): boolean {
  const path = flavor.at("quotaFrom");
  const subject = `Quota in whole nodes needs the size of the nodes of ${flavor.name}`;
  const gap = whyNoSize(choice, added);
  if (gap) {
    report.add(NO_SIZE, path, `${subject}, and ${gap}`);
    return false;
  }

  const sizes = describeSizes(choice!.machines);
  if (sizes.length === 1) return true;

  const listed = sizes.length > MOST_SIZES ? [...sizes.slice(0, MOST_SIZES), "and larger ones"] : sizes;
  const message = `${subject}, and the requirements allow ${plural(sizes.length, "size")}: ${listed.join("; ")}. Allow one size, make a flavor for each, or set quotaFrom to limits.`;
  report.add(SEVERAL_SIZES, path, message);
  return false;
}

/** Types of one size can still differ in their pods, and so in what the kubelet reserves. */
function leastOf(machines: Machine[], resources: string[]): Amounts {
  const least = (resource: string): bigint =>
    machines.map(({ allocatable }) => amountOf(allocatable, resource)).reduce((a, b) => (b < a ? b : a));
  return Object.fromEntries(resources.map((resource) => [resource, least(resource)]));
}

function countOf(choice: Val<Choice>, limits: Val<Amounts>, flavor: PoolFlavor, report: Report): Val<number> {
  const count = derive([choice, limits], ([{ machines }, limits]) =>
    machines.reduce((least, machine) => Math.min(least, mostNodes(machine, limits)), Infinity),
  );
  if (peek(count) !== Infinity) return count;
  report.add(
    NO_COUNT,
    flavor.at("quotaFrom"),
    `Quota in whole nodes needs their number, and nothing limits the nodes of ${flavor.name}. Set replicas, or a limit such as limits: {nodes: "4"}.`,
  );
  return REFUSED;
}

function lessOverhead(has: Val<bigint>, resource: string, flavor: PoolFlavor, report: Report): Val<bigint> {
  const written = lookUp(flavor.nodeOverhead, resource);
  const taken = written ?? entry(DEFAULT_OVERHEAD, resource) ?? "0";
  const left = derive([has, taken], ([has, taken]) => has - amount(taken as string));
  const hasQuota = isUnknown(flavor.quota) || entry(peek(flavor.quota), resource) !== undefined;
  const fillsNode = (peek(left) ?? 1n) <= 0n && peek(has) !== 0n;
  if (!fillsNode || hasQuota) return derive(left, (left) => (left > 0n ? left : 0n));

  report.check([has, taken], ([has, taken]) => {
    const overhead = written ? "nodeOverhead" : "nodeOverhead, by default,";
    const message = `A node of ${flavor.name} has ${roundedDown(has, resource)} of ${resource} for pods, and ${overhead} takes ${taken as string}, so no job would be admitted. Set it to what your DaemonSets ask for, or allow a larger type.`;
    report.add(NOTHING_LEFT, flavor.at("nodeOverhead", resource), message);
  });
  return REFUSED;
}

function checkOverheadKeys(flavor: PoolFlavor, resources: string[], report: Report): void {
  for (const [resource] of entriesOf(flavor.nodeOverhead).filter(([name]) => !resources.includes(name)))
    report.add(
      IDLE_OVERHEAD,
      flavor.at("nodeOverhead", resource),
      `The quota that comes from the nodes of ${flavor.name} is for ${series(resources, "and")}, so this has no effect on it.${didYouMean(resource, resources) || " Remove it."}`,
    );
}

/** The resources whose quota comes from the nodes. The disk's size is known only from a class that the pool creates. */
function countedResources(flavor: PoolFlavor, { hasClass }: FlavorOffer, machine: Machine): string[] {
  const others: string[] = [];
  if (hasClass) others.push(DISK);
  if (entry(peek(flavor.limits), EFA) !== undefined) others.push(EFA);
  return unique([...OF_EVERY_NODE, ...acceleratorsOf(machine), ...others.filter((name) => name in machine.capacity)]);
}

function wholeNodesOf(flavor: PoolFlavor, offer: FlavorOffer, report: Report): Val<WholeNodes> {
  const { choice: found, added } = offer;
  return assemble([found, flavor.limits], (): Val<WholeNodes> => {
    let isSized = false;
    report.check([found, added], ([choice, added]) => (isSized = checkSize(choice, added, flavor, report)));
    if (!isSized) return REFUSED;

    const choice = found as Val<Choice>;
    const { machines } = peek(choice)!;
    const resources = countedResources(flavor, offer, machines[0]);
    checkOverheadKeys(flavor, resources, report);

    const each = mapValues(leastOf(machines, resources), (least, resource) => {
      const has = derive(choice, () => least);
      return lessOverhead(has, resource, flavor, report);
    });
    return { count: countOf(choice, offer.limits, flavor, report), each };
  }) as Val<WholeNodes>;
}

/** For each flavor with `quotaFrom: nodes`. */
export function wholeNodes(
  flavors: PoolFlavor[],
  offerOf: (flavor: PoolFlavor) => FlavorOffer | undefined,
  report: Report,
): Map<PoolFlavor, Val<WholeNodes>> {
  const counted = flavors.filter(({ quotaFrom }) => quotaFrom === "nodes");
  const used = new Set(counted.map(({ nodeOverhead }) => nodeOverhead));
  for (const flavor of flavors)
    if (flavor.nodeOverhead !== undefined && !used.has(flavor.nodeOverhead))
      report.add(
        IDLE_OVERHEAD,
        flavor.at("nodeOverhead"),
        "It lowers quota only under quotaFrom: nodes. Set that, or remove it. If it is there for explain alone, ignore this rule.",
      );

  for (const flavor of counted) checkUnits(flavor.nodeOverhead, flavor.at("nodeOverhead"), report);
  return new Map(counted.map((flavor) => [flavor, wholeNodesOf(flavor, offerOf(flavor)!, report)]));
}
