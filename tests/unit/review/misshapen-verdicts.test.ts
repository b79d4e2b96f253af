import { describe } from "vitest";
import {
  ALL_GO,
  CAUTION,
  EVICTED,
  JOBS_UNKNOWN,
  NODES_UNKNOWN,
  SAFE,
  STRANDED,
  kueue,
  manifest,
  nodePool,
  testVerdicts,
} from "../../support/verdicts";

const says = (...words) => ({ says: [...words, "shape"] });
const quota = (nominalQuota) => ({
  resourceGroups: [{ coveredResources: ["cpu"], flavors: [{ name: "a", resources: [{ name: "cpu", nominalQuota }] }] }],
});
const queue = (spec, name = "main") => kueue("ClusterQueue", name, spec);
const flavor = (pool = "gpu", name = "a") =>
  kueue("ResourceFlavor", name, { nodeLabels: { "karpenter.sh/nodepool": pool } });
const limited = (cpu, name) => nodePool({}, { limits: { cpu } }, name);
const ec2 = (spec, name = "default") => manifest("karpenter.k8s.aws/v1", "EC2NodeClass", name, spec);

describe("a misshapen field of the object that changes", () => {
  const service = (type, scheme) => ({
    ...manifest("v1", "Service", "web", { type }),
    metadata: { name: "web", annotations: { "service.beta.kubernetes.io/aws-load-balancer-scheme": scheme } },
  });
  testVerdicts([
    ["is named", nodePool(), nodePool({ taints: [null] }), NODES_UNKNOWN, says("taints[0]")],
    [
      "an item's field is misspelt",
      nodePool(),
      nodePool({ requirements: [{ key: "a", oprator: "Exists" }] }),
      NODES_UNKNOWN,
      says("oprator"),
    ],
    ["hides no drift", nodePool(), nodePool({ requirements: [null], expireAfter: "1h" }), ALL_GO, says("expireAfter")],
    ["hides no drain", queue({}), queue({ resourceGroups: [null], stopPolicy: "HoldAndDrain" }), EVICTED, says()],
    ["has no effect while it stays", nodePool({ taints: 1 }), nodePool({ taints: 1 }, { limits: {} }), SAFE],
    [
      "still counts where any change does",
      ec2({}),
      ec2({ kubelet: { maxPods: "x" } }),
      ALL_GO,
      { beside: [nodePool()] },
    ],
    ["an item lacks a required field", queue(quota("8")), queue(quota()), JOBS_UNKNOWN, says("nominalQuota")],
    ["a quantity is none", queue(quota("8")), queue(quota("many")), JOBS_UNKNOWN, says("many")],
    ["a quota is negative", queue(quota("8")), queue(quota("-1")), JOBS_UNKNOWN, says("negative")],
    [
      "a list is too long to be read",
      queue(quota("8")),
      queue({ resourceGroups: Array(17).fill(null) }),
      JOBS_UNKNOWN,
      says("17 items"),
    ],
    [
      "a secret beside it is told first",
      nodePool(),
      nodePool({ taints: [null, "[secret]"] }),
      NODES_UNKNOWN,
      { says: ["secret"] },
    ],
    ["a choice is no text", queue({}), queue({ stopPolicy: true }), JOBS_UNKNOWN, says("stopPolicy")],
    ["a new queue's quota", undefined, queue(quota([])), JOBS_UNKNOWN, says("nominalQuota")],
    ["a deleted flavor's name", flavor("gpu", 1), undefined, JOBS_UNKNOWN, says("metadata.name")],
    ["a Service's type", service(true, "internal"), service(true, "internet-facing"), CAUTION],
  ]);
});

describe("what the schema would refuse or change, but can be compared", () => {
  const hops = (httpPutResponseHopLimit) => ec2({ metadataOptions: { httpPutResponseHopLimit } });
  const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });
  const unlisted = { resourceGroups: [{ coveredResources: ["cpu"], flavors: [] }] };
  testVerdicts([
    ["a number out of range", hops(2), hops(100), ALL_GO, { beside: [nodePool()] }],
    ["a list that is too short", queue(quota("8")), queue(unlisted), STRANDED],
    ["a required field outside a list", nodePool({ requirements: undefined }), nodePool(), SAFE],
    ["a quantity as a number", queue(quota(8)), queue(quota(0)), STRANDED],
    ["a null field", queue({ namespaceSelector: {} }), queue({ namespaceSelector: null }), STRANDED],
    [
      "a field that nests too deep",
      nodePool(),
      nodePool({ later: nested(100) }),
      "caution unknown none",
      { says: ["unknown"] },
    ],
  ]);
});

describe("a misshapen field of an object that the verdict depends on", () => {
  const beside = (other, ...objects) => ({ beside: objects, ...says(other) });
  const raised = [queue(quota("8")), queue(quota("9")), JOBS_UNKNOWN];
  const BROKEN = queue(quota(true), "other");
  testVerdicts([
    ["a deleted class", ec2({}), undefined, JOBS_UNKNOWN, beside("NodePool/gpu", nodePool({ nodeClassRef: [] }))],
    [
      "a deleted flavor",
      flavor(),
      undefined,
      JOBS_UNKNOWN,
      beside("ClusterQueue/other", queue({ resourceGroups: 1 }, "other")),
    ],
    ["more quota, and another's", ...raised, beside("ClusterQueue/other", flavor(), limited("10"), BROKEN)],
    ["more quota, and a limit", ...raised, beside("NodePool/gpu", flavor(), limited([]))],
    ["more quota, and a NodePool's name", ...raised, beside("metadata.name", flavor(), limited("10", 1))],
    [
      "more quota, and a flavor's label",
      ...raised,
      beside("ResourceFlavor/b", flavor(), flavor([], "b"), limited("10")),
    ],
  ]);
});
