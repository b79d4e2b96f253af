/** A pool's flavors: who supplies their nodes, which fields they take for that, and what they inherit from the pool. */
import { dig } from "../../core/data";
import { errorRule, type Report } from "../../core/findings";
import { assemble, derive, isUnknown, itemsOf, overlay, peek, type Held, type Val } from "../../core/held";
import { locate, pathOf, type Path } from "../../core/path";
import { MISSING } from "../../core/shape-faults";
import { distinct, type DeletionPolicy } from "../planned";
import type { Disruption } from "./disruption-inputs";
import { NODE_FIELDS, type FlavorInputs, type SharedInputs, type TaintInputs } from "./inputs";
import { resolveClass, type NodeClass } from "./node-class";
import { withReservation } from "./reservation";

export const IDLE_FIELD = errorRule(
  "flavor-field",
  "The field has no effect on this kind of flavor. One with `existingNodes` or `external` has no NodePool, and one with a NodePool is in the main resource group. Remove it.",
);
export const SHARED_CAPACITY = errorRule(
  "shared-capacity",
  "Each of several flavors would get all of a top-level `limits`, `quota` or `replicas`. Move it to the flavors, and divide it among them.",
);

/** The pool's own NodePool, something other than Karpenter, or another pool. */
type Supplier = "nodePool" | "existingNodes" | "external";

const OF_ANY_FLAVOR: (keyof FlavorInputs)[] = [
  "name",
  "retired",
  "external",
  "resourceFlavorName",
  "resourceGroup",
  "quota",
];

/** All the fields that a flavor with no NodePool takes. */
const TAKEN: Record<Exclude<Supplier, "nodePool">, (keyof FlavorInputs)[]> = {
  existingNodes: [...OF_ANY_FLAVOR, "existingNodes", "taints", "optInTaints", "topology", "topologyName"],
  external: OF_ANY_FLAVOR,
};

function supplierOf({ external, existingNodes }: FlavorInputs): Supplier {
  if (external) return "external";
  return existingNodes === undefined ? "nodePool" : "existingNodes";
}

function takes(supplier: Supplier, field: string): boolean {
  return supplier === "nodePool" ? field !== "resourceGroup" : TAKEN[supplier].includes(field as keyof FlavorInputs);
}

function inherits(flavor: FlavorInputs, field: string): boolean {
  const supplier = supplierOf(flavor);
  return supplier !== "external" && takes(supplier, field);
}

function only<T extends object>(fields: T, keeps: (field: string) => boolean): T {
  return Object.fromEntries(Object.entries(fields).filter(([field]) => keeps(field))) as T;
}

/** The flavor, less the fields that are refused on it. */
function takenFields(flavor: FlavorInputs): FlavorInputs {
  const taken = only(flavor, (field) => takes(supplierOf(flavor), field));
  return locate(taken, pathOf(flavor));
}

/** The pool's fields that reach the flavor. */
function inheritedFields(flavor: FlavorInputs, shared: SharedInputs): Partial<SharedInputs> {
  return only(shared, (field) => inherits(flavor, field));
}

function refusal(supplier: Supplier, field: string): string {
  if (supplier === "nodePool")
    return "A flavor with a NodePool is in the main resource group, since a job gets a flavor from each group and a pod cannot run on two NodePools. Remove resourceGroup, or give it to a flavor with existingNodes.";
  if (field === "existingNodes")
    return "An external flavor is another pool's, and existingNodes makes one of this pool's. Remove one of the two.";
  const wayOut = field === "limits" ? "Use quota instead." : "Remove it.";
  return supplier === "external"
    ? `An external flavor is defined by the pool that owns it, so ${field} has no effect here. ${wayOut}`
    : `A flavor with existingNodes has no NodePool, so ${field} has no effect. ${wayOut}`;
}

function checkOwnFields(flavor: FlavorInputs, report: Report): void {
  const supplier = supplierOf(flavor);
  for (const field of Object.keys(flavor).filter((field) => !takes(supplier, field)))
    report.add(IDLE_FIELD, pathOf(flavor, field), refusal(supplier, field));
  if (supplier === "external" && flavor.resourceFlavorName === undefined)
    report.add(
      MISSING,
      pathOf(flavor, "resourceFlavorName"),
      "An external flavor stands for a ResourceFlavor that exists. Add its name, which its pool gives in the output resourceFlavors.",
    );
}

function checkFields(shared: SharedInputs, flavors: FlavorInputs[], report: Report): void {
  for (const flavor of flavors) checkOwnFields(flavor, report);
  for (const field of NODE_FIELDS.filter((field) => shared[field] !== undefined)) {
    const heirs = flavors.filter((flavor) => inherits(flavor, field)).length;
    if (heirs === 0)
      report.add(IDLE_FIELD, [field], `No flavor has a NodePool, and none inherits ${field}. Remove it.`);
    if (heirs > 1 && ["limits", "quota", "replicas"].includes(field))
      report.add(
        SHARED_CAPACITY,
        [field],
        `Each of the ${heirs} flavors would get all of it. Move ${field} to the flavors, and divide it among them.`,
      );
  }
}

export interface PoolFlavor extends FlavorInputs {
  resourceFlavorName: string;
  path: Path;
  /** Where the value in force was written: on the flavor, or at the top. */
  at(field: keyof FlavorInputs, ...steps: Path): Path;
}

/** A flavor whose nodes the pool buys: one that has no `existingNodes` and is not `external`. */
export interface NodePoolFlavor extends PoolFlavor {
  nodePoolName: string;
  nodeClass: NodeClass;
  disruption: Disruption;
  deletionPolicy: DeletionPolicy;
}

/** What every subject is given. */
export interface Pool {
  name: string;
  namespace: Val<string>;
  kueueVersion?: Val<string>;
  flavors: PoolFlavor[];
  report: Report;
  /** Reports an error that leaves open which objects there are or what they list, so that the rules on objects wait. */
  refuseStructure: Report["add"];
}

const MERGED_BY_KEY: string[] = ["nodeLabels", "nodeAnnotations", "disruption"];

function replaceByKey<T extends { key: Val<string> }>(
  shared: Val<T[]> | undefined,
  own: Val<T[]> | undefined,
): Val<T[]> | undefined {
  if (!shared || !own) return own ?? shared;
  const keys = [...itemsOf(shared), ...itemsOf(own)].map((item) => item.key);
  if (keys.some(isUnknown)) return derive(keys, () => []) as Held<T[]>;
  const replaced = new Set(itemsOf(own).map((item) => peek(item.key)));
  return assemble([shared, own], ([a, b]) => [...a.filter((item) => !replaced.has(peek(item.key))), ...b]);
}

export function generatedName(poolName: string, { name }: Pick<FlavorInputs, "name">): string {
  return name === "default" ? poolName : `${poolName}-${name}`;
}

/** The fields that a flavor has whoever supplies its nodes. */
function resolveCommon(poolName: string, shared: Partial<SharedInputs>, own: FlavorInputs, path: Path): PoolFlavor {
  return {
    ...own,
    resourceFlavorName: own.resourceFlavorName ?? generatedName(poolName, own),
    taints: replaceByKey(shared.taints, own.taints),
    optInTaints: replaceByKey(shared.optInTaints, own.optInTaints),
    quota: own.quota ?? shared.quota,
    path,
    at(field: keyof FlavorInputs, ...steps: Path): Path {
      const written = MERGED_BY_KEY.includes(field) ? [field, ...steps.slice(0, 1)] : [field];
      // The pool's `disruption` is there in any case, since it has defaults.
      const isInPool = field === "disruption" || dig(shared, ...written) !== undefined;
      const inherited = isInPool && dig(own, ...written) === undefined;
      return [...(inherited ? [] : path), field, ...steps];
    },
  };
}

function resolve(poolName: string, shared: SharedInputs, sharedClass: NodeClass, own: FlavorInputs): NodePoolFlavor {
  const path = pathOf(own);
  const nodePoolName = own.nodePoolName ?? generatedName(poolName, own);
  return {
    ...resolveCommon(poolName, shared, own, path),
    nodePoolName,
    nodeClass: own.nodeClass ? resolveClass(own.nodeClass, nodePoolName, path, sharedClass) : sharedClass,
    requirements: replaceByKey(shared.requirements, own.requirements),
    startupTaints: replaceByKey(shared.startupTaints, own.startupTaints),
    nodeLabels: overlay(shared.nodeLabels, own.nodeLabels),
    nodeAnnotations: overlay(shared.nodeAnnotations, own.nodeAnnotations),
    disruption: { ...shared.disruption, ...own.disruption },
    limits: own.limits ?? shared.limits,
    selectOn: own.selectOn ?? shared.selectOn,
    quotaFrom: own.quotaFrom ?? shared.quotaFrom,
    nodeOverhead: own.nodeOverhead ?? shared.nodeOverhead,
    terminationGracePeriod: own.terminationGracePeriod ?? shared.terminationGracePeriod,
    weight: own.weight ?? shared.weight,
    replicas: own.replicas ?? shared.replicas,
    deletionPolicy: own.deletionPolicy ?? shared.deletionPolicy,
  };
}

export function resolveFlavors(
  poolName: string,
  shared: SharedInputs,
  sharedClass: NodeClass,
  report: Report,
): PoolFlavor[] {
  const written = distinct(shared.flavors, report);
  const flavors = written.length > 0 ? written : [{ name: "default", retired: false, external: false }];
  checkFields(shared, flavors, report);
  return flavors.map((own) =>
    supplierOf(own) === "nodePool"
      ? withReservation(resolve(poolName, shared, sharedClass, takenFields(own)), own, sharedClass)
      : resolveCommon(poolName, inheritedFields(own, shared), takenFields(own), pathOf(own)),
  );
}

export function hasNodePool(flavor: PoolFlavor): flavor is NodePoolFlavor {
  return supplierOf(flavor) === "nodePool";
}

/** Every taint that stays on the flavor's nodes. */
export function nodeTaints({ taints, optInTaints }: PoolFlavor): Val<TaintInputs[]> | undefined {
  return taints && optInTaints ? assemble([taints, optInTaints], ([a, b]) => [...a, ...b]) : (taints ?? optInTaints);
}

export interface TaintToleration extends TaintInputs {
  operator: "Equal" | "Exists";
}

export function tolerations(taints: Val<TaintInputs[]> | undefined): Val<TaintToleration[]> | undefined {
  if (!taints || peek(taints)?.length === 0) return undefined;
  return assemble([taints], ([list]) =>
    list.map(({ key, value, effect }): TaintToleration => ({
      key,
      operator: value === undefined ? "Exists" : "Equal",
      value,
      effect,
    })),
  );
}
