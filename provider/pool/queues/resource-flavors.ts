/** ResourceFlavors, and the labels by which they select their nodes. */
import { NODE_POOL, intrinsicKeys, normalizeKey } from "../../clouds/clouds";
import { intersect } from "../../clouds/matching";
import { entry, groupBy, unique, type Fields } from "../../core/data";
import { errorRule } from "../../core/findings";
import { assemble, derive, isUnknown, itemsOf, peek, entriesOf, type Val } from "../../core/held";
import { formatPath } from "../../core/path";
import { didYouMean, quote } from "../../core/words";
import type { TextMap } from "../../kinds/fields";
import { MAX_ENTRIES, RESOURCE_FLAVOR } from "../../kinds/kueue/resource-flavor";
import {
  hasNodePool,
  generatedName,
  tolerations,
  type NodePoolFlavor,
  type Pool,
  type PoolFlavor,
  type TaintToleration,
} from "../nodes/flavors";
import type { RequirementInputs, TaintInputs } from "../nodes/inputs";
import { copyOf, type Planned } from "../planned";
import { kueue } from "./objects";
import type { Queues } from "./teams";
import { topologyInput, topologyNameOf } from "./topologies";

export const NO_VALUE = errorRule(
  "select-on-no-value",
  "The key in `selectOn` has no single value. A ResourceFlavor can select only on a label that has one value on all its nodes. Set the key in `nodeLabels`, require one value of it, or remove it from `selectOn`.",
);

/** The one value that requirements on a key leave, if they do. */
export function onlyValue(terms: RequirementInputs[]): Val<string> | undefined {
  const mayFix = ({ operator, values }: RequirementInputs): boolean =>
    peek(operator) === "In" && (terms.length > 1 || itemsOf(values).length === 1);
  if (!terms.some(mayFix)) return undefined;
  const value = derive(terms, (plain) => {
    const { only } = intersect(plain);
    return only?.length === 1 ? only[0] : undefined;
  });
  return isUnknown(value) || peek(value) ? (value as Val<string>) : undefined;
}

/**
 * The keys of `selectOn`, and then those that nodes have in any case, where they have a single possible value.
 * Any other key is left out, since nodes from before the edit that added it would lack it.
 */
export function nodePoolLabels(flavor: NodePoolFlavor): TextMap {
  const { requirements, selectOn, nodeClass, nodePoolName } = flavor;
  const terms = itemsOf(requirements);
  const chosen = itemsOf(selectOn);
  const mustBeKnown = [
    requirements,
    ...terms.flatMap(({ key, operator, values }) => [key, operator, values]),
    selectOn,
    ...chosen,
    chosen.length > 0 ? flavor.nodeLabels : undefined,
  ];

  return assemble(mustBeKnown, () => {
    const termsByKey = groupBy(terms, ({ key }) => normalizeKey(peek(key) ?? "", nodeClass.cloud));
    const chosenKeys = chosen.map((key) => peek(key) ?? "");
    const valueOf = (key: string): Val<string> | undefined => {
      if (key === NODE_POOL) return nodePoolName;
      const label = chosenKeys.includes(key) ? entry(peek(flavor.nodeLabels), key) : undefined;
      return label ?? onlyValue(termsByKey.get(normalizeKey(key, nodeClass.cloud)) ?? []);
    };

    const fixed = unique([NODE_POOL, ...chosenKeys, ...intrinsicKeys(nodeClass.cloud)]).flatMap((key) => {
      const value = valueOf(key);
      return value === undefined ? [] : [[key, value] as const];
    });
    return Object.fromEntries(fixed.slice(0, MAX_ENTRIES));
  });
}

/** A key at the top of a pool is for the flavors that have a value of it, and one such flavor is enough. */
export function checkSelectOn({ flavors, report }: Pool): void {
  const lists = groupBy(flavors.filter(hasNodePool), (flavor) => formatPath(flavor.at("selectOn")));
  for (const heirs of lists.values()) {
    if (!heirs[0].selectOn) continue;
    const labels = heirs.map(nodePoolLabels);
    if (labels.some(isUnknown)) continue;

    const written = heirs.flatMap(({ nodeLabels, requirements }) => [
      ...Object.keys(peek(nodeLabels) ?? {}),
      ...itemsOf(requirements).flatMap(({ key }) => (typeof key === "string" ? key : [])),
    ]);
    itemsOf(heirs[0].selectOn).forEach((item, i) => {
      const key = peek(item) ?? "";
      if (labels.some((selected) => entry(peek(selected), key) !== undefined)) return;

      const noneFixes = heirs.length > 1 ? "No flavor fixes" : "The flavor does not fix";
      const fault = `${noneFixes} ${quote(key)} to one value by nodeLabels or a requirement, and a ResourceFlavor can select on no other label.`;
      const guess = written.includes(key) ? "" : didYouMean(key, written);
      const wayOut = guess || " Set it in nodeLabels, require one value of it, or remove it here.";
      report.add(NO_VALUE, heirs[0].at("selectOn", i), fault + wayOut);
    });
  }
}

interface FlavorSpec {
  nodeLabels?: TextMap;
  nodeTaints?: Val<TaintInputs[]>;
  tolerations?: Val<TaintToleration[]>;
  topologyName?: string;
}

/** Kueue drops an empty map when it writes the object, which would show as a difference after a refresh. */
function existingLabels({ existingNodes }: PoolFlavor): TextMap | undefined {
  return isUnknown(existingNodes) || entriesOf(existingNodes).length > 0 ? existingNodes : undefined;
}

export function flavorSpec(flavor: PoolFlavor): FlavorSpec {
  return {
    nodeLabels: hasNodePool(flavor) ? nodePoolLabels(flavor) : existingLabels(flavor),
    nodeTaints: peek(flavor.optInTaints)?.length === 0 ? undefined : flavor.optInTaints,
    tolerations: tolerations(flavor.taints),
    topologyName: topologyNameOf(flavor),
  };
}

/** Beside flavors that have no topology, Kueue gives one that has only to a job that asks for some placement. */
const ANY_PLACEMENT = { "kueue.x-k8s.io/podset-unconstrained-topology": "true" };

/** What a job's pod template needs to be given the flavor. */
export function flavorSelector(flavor: PoolFlavor): Fields {
  return {
    nodeSelector: hasNodePool(flavor) ? { [NODE_POOL]: flavor.nodePoolName } : flavor.existingNodes,
    tolerations: tolerations(flavor.optInTaints) ?? [],
    annotations: topologyNameOf(flavor) === undefined ? {} : ANY_PLACEMENT,
  };
}

/** `after` holds what the ResourceFlavor refers to. */
export function planResourceFlavor(queues: Queues, flavor: PoolFlavor, after: Planned[]): Planned {
  return {
    after,
    path: [...flavor.path, "name"],
    userNamed: flavor.resourceFlavorName !== generatedName(queues.name, flavor),
    renaming: "Give this flavor a resourceFlavorName of its own.",
    inputs: () => ({
      "spec.nodeLabels": hasNodePool(flavor) ? () => flavor.path : copyOf(flavor.at("existingNodes")),
      "spec.nodeTaints": () => flavor.at("optInTaints"),
      "spec.tolerations": () => flavor.at("taints"),
      "spec.topologyName": () => flavor.at(topologyInput(flavor)),
    }),
    retired: flavor.retired,
    madeFor: flavor.name,
    manifest: kueue(queues, RESOURCE_FLAVOR, { name: flavor.resourceFlavorName }, { spec: flavorSpec(flavor) }),
  };
}
