import * as k8s from "@pulumi/kubernetes";
import * as workpool from "@workpool/workpool";

const provider = new k8s.Provider("cluster", { kubeconfig: "", renderYamlToDirectory: "manifests" });

new workpool.WorkPool(
  "training",
  {
    requirements: [{ key: "karpenter.sh/capacity-type", values: ["on-demand"] }],
    limits: { "nvidia.com/gpu": "32" },
    teams: [{ name: "vision" }, { name: "speech" }],
  },
  { provider },
);
