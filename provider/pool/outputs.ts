/** A pool's outputs: plain data, never resource references. */
import { list, object, required, text } from "../core/schema";
import { costOutputs } from "./cost";
import { experimentOutputs } from "./experiments/outputs";
import { ingressOutputs } from "./ingress/outputs";
import { leaseOutputs } from "./leases/outputs";
import { queueOutputs } from "./queues/outputs";

export const poolOutputs = object({
  nodePools: required(list(text()), "The NodePools' names, in the flavors' order."),
  ...costOutputs,
  ...queueOutputs,
  ...leaseOutputs,
  ...ingressOutputs,
  ...experimentOutputs,
});
