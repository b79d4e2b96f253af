import pulumi
import pulumi_kubernetes as k8s
import pulumi_workpool as workpool

cluster = k8s.Provider("cluster", kubeconfig="", render_yaml_to_directory="manifests")

workpool.WorkPool(
    "training",
    requirements=[{"key": "karpenter.sh/capacity-type", "values": ["on-demand"]}],
    limits={"nvidia.com/gpu": "32"},
    teams=[{"name": "vision"}, {"name": "speech"}],
    opts=pulumi.ResourceOptions(provider=cluster),
)
