/** `nodeClass.ec2` beside the other fields of a class. */
import { ec2 } from "../classes";

const { spec } = ec2().nodeClass;

export const errors = [
  {
    rule: "node-class-ec2",
    inputs: { nodeClass: { ec2: spec, spec } },
    path: "nodeClass.ec2",
    fixed: { nodeClass: { ec2: spec } },
  },
  {
    rule: "node-class-ec2",
    inputs: { nodeClass: { ec2: spec, kind: "NodeClass" } },
    path: "nodeClass.kind",
    fixed: { nodeClass: { ec2: spec } },
    near: { nodeClass: { ec2: spec, kind: "EC2NodeClass", group: "karpenter.k8s.aws" } },
  },
];
