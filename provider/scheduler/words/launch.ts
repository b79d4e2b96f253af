/** Why admitted pods get no node. */
import { DISK } from "../../clouds/resources";
import { someOf } from "../../clouds/wording";
import { sayOf, type Words } from "../../core/saying";
import { plural, series } from "../../core/words";
import type { LaunchDoubt, NodeCause } from "../causes";
import { amountText, amountWords, taintText, termText, termsText, type Explanation, type Wording } from "./phrases";

const RAISE_LIMIT = "Raise the limit, or run fewer or smaller pods.";
const RAISE_REPLICAS = "Raise replicas, or run fewer or smaller pods.";
const OTHER_TYPES = "Ask for less in each pod, or let the NodePool buy other types.";
const LARGER_DISK =
  "Ask for less in each pod, or give the nodes a larger disk in their node class: with blockDeviceMappings or instanceStorePolicy, or in Auto Mode with ephemeralStorage.";

function someOfPods(placed: number, count: number, podSet: string | undefined): Words {
  const ofPodSet: Words = podSet ? sayOf` of ${podSet}` : "";
  if (placed > 0) return sayOf`at most ${placed} of the ${count} pods${[ofPodSet]}`;
  if (count > 1) return sayOf`none of the ${count} pods${[ofPodSet]}`;
  return podSet ? sayOf`no pod of ${podSet}` : sayOf`no such pod`;
}

/** For a cause that lies in what the pods select. */
function withOrigin(runtimeClass: string | undefined, explanation: Explanation): Explanation {
  if (!runtimeClass) return explanation;
  return {
    what: sayOf`${[explanation.what]} The selector comes from ${`RuntimeClass/${runtimeClass}`}.`,
    wayOut: "Name another runtimeClassName, or make the nodeSelector of that class and the NodePool agree.",
  };
}

/** Ends a sentence on the room that nodes have. */
function besideWords(beside: string[]): Words {
  return beside.length > 0 ? sayOf`, beside ${someOf(beside)}` : "";
}

function tooLarge({ nodePool, lack, beside }: Extract<NodeCause, { type: "too-large" }>): Explanation {
  if (!lack) {
    const what = sayOf`No instance type of NodePool ${nodePool} has enough of all that one pod needs${[besideWords(beside)]}.`;
    return { what, wayOut: OTHER_TYPES };
  }

  const { resource, asked, most } = lack;
  const offered = most === 0n ? "none" : `at most ${amountText(most, resource)}`;
  return {
    what: sayOf`One pod needs ${amountWords(asked, resource)}, and the nodes that NodePool ${nodePool} has for it offer ${[offered]}${[besideWords(beside)]}.`,
    wayOut: resource === DISK ? LARGER_DISK : OTHER_TYPES,
  };
}

export const NODE_CAUSES: Wording<NodeCause, Explanation> = {
  "no-node-pool": ({ nodePool }) => ({
    what: sayOf`The pods select NodePool ${nodePool}, which does not exist.`,
    wayOut: "Create it, or select another.",
  }),
  "node-taint": ({ nodePool, taint }) => ({
    what: sayOf`The pods do not tolerate the taint ${taintText(taint)} of NodePool ${nodePool}.`,
    wayOut: "Add that toleration to the job, or to the ResourceFlavor.",
  }),
  "node-label": ({ nodePool, term, runtimeClass }) =>
    withOrigin(runtimeClass, {
      what: sayOf`The pods select ${termText(term)}, which no node of NodePool ${nodePool} meets.`,
      wayOut: "Change what the job selects, or the NodePool's requirements or labels.",
    }),
  "pod-ignored": ({ nodePool, term, runtimeClass }) =>
    withOrigin(runtimeClass, {
      what: sayOf`The pods select ${termText(term)}, which Karpenter does not accept, so it starts no node of NodePool ${nodePool} for them.`,
      wayOut: "Remove that from what the job selects.",
    }),
  "resource-claim": ({ nodePool }) => ({
    what: sayOf`The pods have a resource claim, and Karpenter starts no node of NodePool ${nodePool} for such a pod.`,
    wayOut:
      "Request the device as a resource, such as nvidia.com/gpu, or use a NodePool with a fixed number of replicas.",
  }),
  "pool-clash": ({ nodePool, term }) => ({
    what: sayOf`The pods are tied to NodePool ${nodePool}, and their node affinity first asks for ${termText(term)}. Karpenter ignores a pod with such a clash, even if the affinity is only preferred or has other terms.`,
    wayOut: "Remove that term from the affinity.",
  }),
  "no-type": ({ nodePool, terms, runtimeClass }) => {
    if (terms.length === 0) {
      const what = sayOf`No known instance type meets the requirements of NodePool ${nodePool}.`;
      return { what, wayOut: "Widen them." };
    }
    return withOrigin(runtimeClass, {
      what: sayOf`NodePool ${nodePool} has no instance type with ${termsText(terms)}.`,
      wayOut: "Change what the job selects, or widen the NodePool's requirements.",
    });
  },
  "too-large": tooLarge,
  "strange-resource": ({ nodePool, resource }) => ({
    what: sayOf`The pods request ${resource}, which no known instance type has, so Karpenter starts no node of NodePool ${nodePool} for them.`,
    wayOut:
      "If the nodes do offer it, tell Karpenter with a NodeOverlay, and add that to the files. If it is only there to be counted, have Kueue derive it from another request, under resources.transformations in its configuration.",
  }),
  "min-values": ({ nodePool, key, needed, found }) => ({
    what: sayOf`NodePool ${nodePool} needs a choice of ${needed} values of ${key}, and the types that hold a pod have ${found}.`,
    wayOut: "Lower minValues, or make the pods fit more types.",
  }),
  "min-values-selected": ({ nodePool, key, needed, found }) => ({
    what: sayOf`NodePool ${nodePool} needs a choice of ${needed} values of ${key}, and leaves these pods ${found}.`,
    wayOut: "Lower minValues, or let the job select more values.",
  }),
  "no-reservation": ({ nodePool, object }) => ({
    what: sayOf`The pods can have only reserved nodes of NodePool ${nodePool}, and ${object} selects no reservation.`,
    wayOut: "Add capacityReservationSelectorTerms to the class, or allow another capacity type.",
  }),
  limits: ({ nodePool, resource, limit, placed, count, podSet, beside }) => ({
    what: sayOf`NodePool ${nodePool} is limited to ${amountWords(limit, resource)}, and whole nodes within that hold ${someOfPods(placed, count, podSet)}${[besideWords(beside)]}.`,
    wayOut: RAISE_LIMIT,
  }),
  "shared-nodes": ({ nodePool, podSets, resource, isStatic }) => {
    const nodes = isStatic ? "the nodes" : "whole nodes within the limits";
    return {
      what: sayOf`The pods of ${series(podSets, "and")} together need more ${resource} than ${[nodes]} of NodePool ${nodePool} have for them.`,
      wayOut: isStatic ? RAISE_REPLICAS : RAISE_LIMIT,
    };
  },
  "own-nodes": ({ nodePool, podSets, needed, most, isStatic }) => ({
    what: sayOf`No two pods of ${series(podSets, "and")} share a node, so they need ${needed} nodes, and NodePool ${nodePool} can have ${most} for them.`,
    wayOut: isStatic ? "Raise replicas, or run fewer pods." : "Raise the limit, or run fewer pods.",
  }),
  replicas: ({ nodePool, replicas, placed, count, podSet, beside }) => ({
    what: sayOf`NodePool ${nodePool} has ${[plural(replicas, "node")]}, with room for ${someOfPods(placed, count, podSet)}${[besideWords(beside)]}.`,
    wayOut: RAISE_REPLICAS,
  }),
};

export const LAUNCH_DOUBTS: Wording<LaunchDoubt, Explanation> = {
  "min-values-cheapest": ({ nodePool, key, needed, found, types }) => ({
    what: sayOf`NodePool ${nodePool} needs a choice of ${needed} values of ${key} among the ${types} cheapest types, or AWS starts no node. By the catalogue's prices those have ${found}.`,
    wayOut: "Lower minValues.",
  }),
  "image-architecture": ({ nodePool, architecture }) => ({
    what: sayOf`By their names, the images of NodePool ${nodePool} are for ${architecture}, and no type that holds a pod is.`,
    wayOut: "Add an image of the other architecture to amiSelectorTerms, or use an alias.",
  }),
  "image-driver": ({ nodePool, resource }) => ({
    what: sayOf`The class of NodePool ${nodePool} chooses its image by a name that shows no driver for ${resource}. Unless the image has one, or something installs it, the nodes never offer that resource.`,
    wayOut: "An alias in amiSelectorTerms, such as al2023@VERSION, picks the image with the driver for each type.",
  }),
  "crowded-out": ({ nodePool, podSet }) => ({
    what: sayOf`The pods fit on the nodes that NodePool ${nodePool} can have, but only in some orders. If the smaller ones are spread over those nodes first, a pod of ${podSet} finds no room.`,
    wayOut: "Allow more nodes, or send the smaller pods to another flavor.",
  }),
  "port-taken": ({ nodePool, port, object }) => ({
    what: sayOf`The pods need the port ${port} of their node, and ${object} has it on nodes of NodePool ${nodePool}. They cannot run beside it, unless each binds an address of its own.`,
    wayOut: "Give the pods another port.",
  }),
  "gpus-renamed": ({ nodePool }) => ({
    what: sayOf`The userData of NodePool ${nodePool} shares its GPUs, and Bottlerocket then offers them as nvidia.com/gpu.shared, and no nvidia.com/gpu.`,
    wayOut: "Set rename-by-default = false there, and give the number of slices in a NodeOverlay.",
  }),
  "plugin-barred": ({ nodePool, resource, object, taint }) => ({
    what: sayOf`The device plugin ${object} does not tolerate the taint ${taintText(taint)} of NodePool ${nodePool}. Unless another plugin runs there, the nodes never offer ${resource}.`,
    wayOut: "Add that toleration to the DaemonSet.",
  }),
};
