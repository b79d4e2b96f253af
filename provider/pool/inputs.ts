/** A pool's inputs. schema.json, the SDKs, the JSON Schema and docs/inputs.md all come from this. */
import { HARMLESS, SEE_FIELDS, defaulted, list, object, optional, type Parsed } from "../core/schema";
import { namespaceName, shortName } from "../units/names";
import { costInputs } from "./cost";
import { experimentInputs } from "./experiments/inputs";
import { ingressInputs } from "./ingress/inputs";
import { kueueVersionInputs } from "./kueue-version";
import { leaseInputs } from "./leases/inputs";
import { metadata } from "./metadata-inputs";
import { NODE_HINTS, flavorInputs, versionInputs } from "./nodes/inputs";
import { instanceTypes } from "./nodes/instance-types";
import { patchInputs } from "./patches/inputs";
import { queueInputs } from "./queues/inputs";
import { warningId } from "./silence";

export const MANIFEST = "This looks like a Kubernetes manifest, not a pool's inputs. `workpool import` converts one.";
const PROGRAM =
  "For the most that the nodes may have, use limits. Of a Pulumi program, give only what stands under the pool's `properties`.";

export const poolInputs = object(
  {
    name: optional(
      shortName,
      "What the pool's objects are called after.\n\nIt never gets a random suffix. Default: the resource's name.",
      "Changing it drains every node at once.",
    ),
    namespace: defaulted(
      namespaceName,
      "default",
      "The home of leases, experiments and ingress.\n\nA pool with no teams has its LocalQueue there too.",
      "Changing it moves only those objects.",
    ),
    ...flavorInputs,
    instanceTypes: optional(
      instanceTypes,
      "Adds to the catalogue of AWS instance types, or corrects it.\n\nOnly the given fields of a known type are overridden. Use it for new types, agreed prices and other clouds. Default: none.",
      SEE_FIELDS,
    ),
    ...costInputs,
    metadata: optional(metadata, "Labels and annotations of every object, never of nodes. Default: none.", HARMLESS),
    ...queueInputs,
    ...leaseInputs,
    ...ingressInputs,
    ...experimentInputs,
    ...patchInputs,
    ...versionInputs,
    ...kueueVersionInputs,
    ignoreWarnings: optional(list(warningId), "The ids of warnings to silence. Default: none.", HARMLESS),
  },
  {
    title: "WorkPool",
    description:
      "A pool of batch capacity: the Karpenter NodePools that buy the nodes, the Kueue queues that hand them out, and the Leases, ingress and experiments that go with them.",
    hints: {
      ...NODE_HINTS,
      reservation: "It belongs to one flavor. Move it to an item of flavors.",
      apiVersion: MANIFEST,
      spec: MANIFEST,
      resources: PROGRAM,
    },
  },
);

export type PoolInputs = Parsed<typeof poolInputs>;
