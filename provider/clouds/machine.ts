/** An instance type, as Karpenter sees it under one node class. */
import { entry, mapValues, unique } from "../core/data";
import { amount } from "../units/quantity";
import { INSTANCE_TYPE } from "./clouds";

/** By resource, in billionths. A resource that is not listed counts as 0. */
export type Amounts = Readonly<Record<string, bigint>>;

export interface Machine {
  readonly name: string;
  /** Those that the type fixes. A zone and a capacity type are chosen at launch. */
  readonly labels: Readonly<Record<string, string>>;
  /** One of them, without the work of listing all. */
  label(key: string): string | undefined;
  /** Whether nodes have the label with a value that nobody has told us, so that any requirement may hold. */
  leavesOpen?(key: string): boolean;
  /** What a NodePool's limits count. */
  readonly capacity: Amounts;
  /** What is left for pods, those of DaemonSets among them. */
  readonly allocatable: Amounts;
  /** US dollars, on demand. */
  readonly hourlyPrice?: number;
  /** What a NodeOverlay makes Karpenter take for its price. That steers the choice of a type, and changes no bill. */
  readonly overlaidPrice?: number;
}

/** An entry of `instanceTypes`: a type of the user's own, or their figures for a known one. */
export interface AddedType {
  name: string;
  capacity?: Record<string, string>;
  allocatable?: Record<string, string>;
  labels?: Record<string, string>;
  hourlyPrice?: number;
}

/** The kubelet's default. */
export const DEFAULT_PODS = 110;

export function amountsOf(quantities: Record<string, string> = {}): Amounts {
  return mapValues(quantities, amount);
}

export function amountOf(amounts: Amounts, resource: string): bigint {
  // Every object has a `constructor`, which is a valid name of a resource. This tells it apart quicker than `entry`.
  const found = amounts[resource];
  return typeof found === "bigint" ? found : 0n;
}

export function amountsWhere(amounts: Amounts, keeps: (resource: string) => boolean): Amounts {
  return Object.fromEntries(Object.entries(amounts).filter(([resource]) => keeps(resource)));
}

/** What is left of each of the amounts, after `each` is taken so many times. */
export function minus(amounts: Amounts, each: Amounts, times: number = 1): Amounts {
  return mapValues(amounts, (amount, resource) => amount - amountOf(each, resource) * BigInt(times));
}

/** As Karpenter ranks types. One with no price comes last. */
export function byPrice(a: Machine, b: Machine): number {
  const price = (machine: Machine): number => machine.overlaidPrice ?? machine.hourlyPrice ?? Number.MAX_VALUE;
  return price(a) - price(b) || Number(amountOf(a.capacity, "cpu") - amountOf(b.capacity, "cpu"));
}

export function valuesAmong(machines: readonly Machine[], key: string): string[] {
  return unique(machines.flatMap((machine) => machine.label(key) ?? []));
}

/** Whether the entry describes a type by itself, with no help from the catalogue. */
export function standsAlone({ capacity }: AddedType): boolean {
  return capacity?.cpu !== undefined && capacity.memory !== undefined;
}

/** The instance types of a cloud that has no catalogue. */
export function ownMachines(added: readonly AddedType[]): Machine[] {
  return added.filter(standsAlone).map(({ name, labels, hourlyPrice, ...sizes }) => {
    const capacity = amountsOf({ ...sizes.capacity, pods: sizes.capacity?.pods ?? `${DEFAULT_PODS}` });
    const allocatable = { ...capacity, ...amountsOf(sizes.allocatable) };
    const all = { [INSTANCE_TYPE]: name, ...labels };
    return { name, labels: all, label: (key) => entry(all, key), capacity, allocatable, hourlyPrice };
  });
}
