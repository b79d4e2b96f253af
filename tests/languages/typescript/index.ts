import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as workpool from "@workpool/workpool";

// This writes manifests to a folder. For a real cluster, put `context` in place of both settings.
const provider = new k8s.Provider("cluster", { kubeconfig: "", renderYamlToDirectory: "manifests" });
const vision = new k8s.core.v1.Namespace("vision", { metadata: { name: "vision" } }, { provider });

const pool = new workpool.WorkPool(
  "training",
  {
    metadata: { annotations: { "example.com/alert-hook": new pulumi.Config().requireSecret("alertHook") } },
    requirements: [{ key: "kubernetes.io/arch", values: ["amd64"] }],
    disruption: { expireAfter: "Never", freezes: [{ start: "08:00", end: "18:00" }] },
    flavors: [
      {
        name: "cpu",
        requirements: [{ key: "karpenter.k8s.aws/instance-family", values: ["m7i"] }],
        limits: { cpu: "400", memory: "1600Gi" },
      },
      {
        name: "a100",
        nodeClass: {
          ec2: {
            role: "nodes",
            amiSelectorTerms: [{ alias: "al2023@v20260101" }],
            subnetSelectorTerms: [{ id: "subnet-0abc" }],
            securityGroupSelectorTerms: [{ id: "sg-0abc" }],
            associatePublicIPAddress: false,
          },
        },
        requirements: [{ key: "node.kubernetes.io/instance-type", values: ["p4d.24xlarge"] }],
        reservation: { id: "cr-0abc", nodes: 4, hourlyPrice: 12.5 },
        disruption: { drift: "whenEmpty" },
        optInTaints: [{ key: "nvidia.com/gpu", effect: "NoSchedule" }],
      },
    ],
    maxHourlyCost: 150,
    queue: { sharing: "guaranteed" },
    teams: [{ name: "vision", namespace: vision.id, share: 50, nodes: { a100: 3 } }, { name: "speech" }],
    leases: [{ name: "trainer", serviceAccounts: ["trainer"] }],
    ingressConfig: { enableMetrics: true },
  },
  { provider },
);

export const admitted = pool.localQueues[0].status.admittedWorkloads;
export const gpus = pool.teams["vision"].guarantees["a100"]["nvidia.com/gpu"];
