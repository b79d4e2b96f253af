/** What a pod asks for in all (kubernetes/component-helpers: resource/helpers.go, `PodRequests`). */
import { amountOf, type Amounts } from "../../clouds/machine";
import { mapValues, unique } from "../../core/data";
import { itemsOf, peek, unlessSecret } from "../../core/held";
import { known, plain } from "../../core/reading";
import { HIDDEN } from "../../core/showable";
import type { Doc } from "../doc";
import type { Body } from "../fields";
import { largest, sum } from "../../units/quantity";
import { podAmount, type Quantity, type ResourceRequirements } from "./resources";
import type { PodSpec } from "./spec";

export interface Asking {
  resources?: ResourceRequirements;
  restartPolicy?: string;
}

/** The parts of a pod's spec that ask for resources. */
export interface Asks {
  containers: Asking[];
  initContainers: Asking[];
  resources?: ResourceRequirements;
  overhead?: Record<string, Quantity>;
}

export function asksOf(spec: Body<PodSpec>, doc: Pick<Doc, "label">): Asks {
  const asking = (containers: typeof spec.initContainers): Asking[] =>
    (known(containers, doc) ?? []).map(({ resources, restartPolicy }) => plain({ resources, restartPolicy }, doc));
  return {
    containers: asking(spec.containers),
    initContainers: asking(spec.initContainers),
    resources: plain(spec.resources, doc),
    overhead: plain(spec.overhead, doc),
  };
}

/** The ports of its node that the pod takes, each like "9100/TCP". On the node's network, that is every port. */
export function hostPortsOf({ containers, initContainers, hostNetwork }: Body<PodSpec>): string[] {
  const sidecars = itemsOf(initContainers).filter(({ restartPolicy }) => peek(restartPolicy) === "Always");
  const ports = [...itemsOf(containers), ...sidecars].flatMap((container) => itemsOf(container.ports));
  const taken = ports.filter(({ hostPort }) => peek(hostNetwork) || peek(hostPort));
  return taken.map(({ hostPort, containerPort, protocol }) => {
    const port = unlessSecret(hostPort) || unlessSecret(containerPort);
    return `${port ?? HIDDEN}/${unlessSecret(protocol) || "TCP"}`;
  });
}

export function amountsIn(written: Record<string, Quantity> = {}): Amounts {
  return mapValues(written, podAmount);
}

function combine(parts: Amounts[], join: (amounts: bigint[]) => bigint): Amounts {
  const resources = unique(parts.flatMap(Object.keys));
  return Object.fromEntries(resources.map((name) => [name, join(parts.map((part) => amountOf(part, name)))]));
}

/**
 * An init container runs alone, beside the sidecars before it. A sidecar is an init container that keeps running.
 * `requestsOf` fills in a container's defaults.
 */
export function podRequests(pod: Asks, requestsOf: (resources: ResourceRequirements) => Amounts): Amounts {
  const of = ({ resources = {} }: Asking): Amounts => requestsOf(resources);
  const sidecars = (containers: Asking[]): Asking[] => containers.filter((init) => init.restartPolicy === "Always");
  const starting = pod.initContainers.map((init, i) =>
    combine([init, ...sidecars(pod.initContainers.slice(0, i))].map(of), sum),
  );
  const running = combine([...pod.containers, ...sidecars(pod.initContainers)].map(of), sum);
  const peak = combine([running, ...starting], largest);
  return combine([{ ...peak, ...amountsIn(pod.resources?.requests) }, amountsIn(pod.overhead)], sum);
}
