/** The objects of a cluster that show Kueue's release and settings: its ConfigMap, and its Deployment or else its pod. */
import { dig, listAt, type Fields } from "../../core/data";
import { AS_WRITTEN } from "../../core/findings";
import { Doc } from "../../kinds/doc";
import { namespaceOf } from "../../kinds/identity";
import { isKueueImage, statementOf } from "../../model/install/statements";
import { KUEUE_NAMESPACE } from "../../model/settings";
import { hasEnded, type Item, type ItemOf } from "./items";
import { MANAGER_NAMES } from "./kinds";

export interface ManagerAddress {
  namespace: string;
  deployment: string;
  configMap: string;
}

/** A cluster has many pods, so this looks at no more than their images. */
function managerPods(pods: ItemOf<"Pod">[]): Item[] {
  const isManager = (container: unknown): boolean => isKueueImage(dig(container, "image"));
  return pods.filter((pod) => pod.spec?.containers?.some(isManager) && !hasEnded(pod));
}

/** Helm names the objects after its release, and Kueue's pod shows those names. */
export function managerAddress(pods: ItemOf<"Pod">[]): ManagerAddress {
  const [pod] = managerPods(pods);
  if (!pod) return { namespace: KUEUE_NAMESPACE, ...MANAGER_NAMES };

  const mounted = listAt(pod, "spec", "volumes").map((volume) => dig(volume, "configMap", "name"));
  const configMap = mounted.find((name) => typeof name === "string" && name.includes("manager-config"));
  return {
    namespace: namespaceOf(pod.metadata),
    deployment: /^.*controller-manager/.exec(pod.metadata.name)?.[0] ?? MANAGER_NAMES.deployment,
    configMap: (configMap as string | undefined) ?? MANAGER_NAMES.configMap,
  };
}

function liveDoc(item: Item): Doc {
  return new Doc(item as unknown as Fields, { ...AS_WRITTEN, isLive: true });
}

/** `others` are the items of the kinds that are not listed whole. */
export function managerDocs(others: Item[], pods: ItemOf<"Pod">[]): Doc[] {
  const docs = others.map(liveDoc).filter(statementOf);
  return docs.some(({ id }) => id.kind === "Deployment") ? docs : [...docs, ...managerPods(pods).map(liveDoc)];
}
