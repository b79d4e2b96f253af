/** Every kind that workpool knows. */
import { DAEMON_SET } from "./daemon-set";
import { DEPLOYMENT } from "./deployment";
import { EXPERIMENT } from "./experiment";
import { groupOf, kindKey } from "./identity";
import { unjudged, type Kind } from "./kind";
import {
  ADMISSION_CHECK,
  MULTI_KUEUE_CLUSTER,
  MULTI_KUEUE_CONFIG,
  PROVISIONING_REQUEST_CONFIG,
} from "./kueue/admission-checks";
import { CLUSTER_QUEUE } from "./kueue/cluster-queue";
import { COHORT } from "./kueue/cohort";
import { LOCAL_QUEUE } from "./kueue/local-queue";
import { PRIORITY_CLASS } from "./kueue/priority-class";
import { RESOURCE_FLAVOR } from "./kueue/resource-flavor";
import { TOPOLOGY } from "./kueue/topology";
import { LEASE } from "./lease";
import { LEASE_CANDIDATE } from "./lease-candidate";
import { AKS_NODE_CLASS } from "./node-class/aks";
import { EC2_NODE_CLASS } from "./node-class/ec2";
import { AUTO_MODE_NODE_CLASS } from "./node-class/auto-mode";
import { NODE_OVERLAY } from "./node-overlay";
import { NODE_POOL_KIND } from "./node-pool/kind";

export const KINDS: Pick<Kind, "group" | "name" | "versions" | "onlyInPools">[] = [
  NODE_POOL_KIND,
  EC2_NODE_CLASS,
  AUTO_MODE_NODE_CLASS,
  AKS_NODE_CLASS,
  NODE_OVERLAY,
  RESOURCE_FLAVOR,
  COHORT,
  CLUSTER_QUEUE,
  LOCAL_QUEUE,
  PRIORITY_CLASS,
  TOPOLOGY,
  ADMISSION_CHECK,
  PROVISIONING_REQUEST_CONFIG,
  MULTI_KUEUE_CONFIG,
  MULTI_KUEUE_CLUSTER,
  LEASE,
  LEASE_CANDIDATE,
  DEPLOYMENT,
  DAEMON_SET,
  EXPERIMENT,
  unjudged("networking.k8s.io", "IngressClass", { immutable: ["spec.controller"], replaceable: true }),
  unjudged("", "Service", { immutable: ["spec.loadBalancerClass"], replaceable: true }),
];

const BY_NAME = new Map(KINDS.map((kind) => [kindKey({ group: kind.group, kind: kind.name }), kind as Kind]));

export function kindOf({ apiVersion, kind }: { apiVersion: string; kind: string }): Kind {
  const group = groupOf(apiVersion);
  return BY_NAME.get(kindKey({ group, kind })) ?? unjudged(group, kind);
}
