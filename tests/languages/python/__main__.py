import pulumi
import pulumi_kubernetes as k8s
import pulumi_workpool as workpool

# This writes manifests to a folder. For a real cluster, put `context` in place of both settings.
cluster = k8s.Provider("cluster", kubeconfig="", render_yaml_to_directory="manifests")
on_cluster = pulumi.ResourceOptions(provider=cluster)
vision = k8s.core.v1.Namespace("vision", metadata={"name": "vision"}, opts=on_cluster)

pool = workpool.WorkPool(
    "training",
    metadata={"annotations": {"example.com/alert-hook": pulumi.Config().require_secret("alertHook")}},
    requirements=[{"key": "kubernetes.io/arch", "values": ["amd64"]}],
    disruption={"expire_after": "Never", "freezes": [{"start": "08:00", "end": "18:00"}]},
    flavors=[
        {
            "name": "cpu",
            "requirements": [{"key": "karpenter.k8s.aws/instance-family", "values": ["m7i"]}],
            "limits": {"cpu": "400", "memory": "1600Gi"},
        },
        {
            "name": "a100",
            "node_class": {
                "ec2": {
                    "role": "nodes",
                    "ami_selector_terms": [{"alias": "al2023@v20260101"}],
                    "subnet_selector_terms": [{"id": "subnet-0abc"}],
                    "security_group_selector_terms": [{"id": "sg-0abc"}],
                    "associate_public_ip_address": False,
                },
            },
            "requirements": [{"key": "node.kubernetes.io/instance-type", "values": ["p4d.24xlarge"]}],
            "reservation": {"id": "cr-0abc", "nodes": 4, "hourly_price": 12.5},
            "disruption": {"drift": workpool.Drift.WHEN_EMPTY},
            "opt_in_taints": [{"key": "nvidia.com/gpu", "effect": workpool.TaintEffect.NO_SCHEDULE}],
        },
    ],
    max_hourly_cost=150,
    queue=workpool.QueueConfigArgs(sharing=workpool.Sharing.GUARANTEED),
    teams=[{"name": "vision", "namespace": vision.id, "share": 50, "nodes": {"a100": 3}}, {"name": "speech"}],
    leases=[{"name": "trainer", "service_accounts": ["trainer"]}],
    ingress_config={"enable_metrics": True},
    opts=on_cluster,
)

pulumi.export("admitted", pool.local_queues.apply(lambda queues: queues[0].status.admitted_workloads))
pulumi.export("gpus", pool.teams.apply(lambda teams: teams["vision"].guarantees["a100"]["nvidia.com/gpu"]))
# Output types are dicts in Python, and this one has a field called items.
pulumi.export("candidates", pool.lease_candidates)
