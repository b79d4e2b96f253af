using System.Collections.Generic;
using Pulumi;
using Pulumi.Workpool;
using Pulumi.Workpool.Inputs;
using K8s = Pulumi.Kubernetes;

return await Deployment.RunAsync(() =>
{
    // This writes manifests to a folder. For a real cluster, put Context in place of both settings.
    var cluster = new K8s.Provider("cluster", new() { KubeConfig = "", RenderYamlToDirectory = "manifests" });
    var vision = new K8s.Core.V1.Namespace("vision", new()
    {
        Metadata = new K8s.Types.Inputs.Meta.V1.ObjectMetaArgs { Name = "vision" },
    }, new() { Provider = cluster });

    var pool = new WorkPool("training", new WorkPoolArgs
    {
        Metadata = new MetadataArgs { Annotations = { ["example.com/alert-hook"] = new Config().RequireSecret("alertHook") } },
        Requirements = { new RequirementArgs { Key = "kubernetes.io/arch", Values = { "amd64" } } },
        Disruption = new DisruptionConfigArgs
        {
            ExpireAfter = "Never",
            Freezes = { new TimeSpanArgs { Start = "08:00", End = "18:00" } },
        },
        Flavors =
        {
            new FlavorArgs
            {
                Name = "cpu",
                Requirements = { new RequirementArgs { Key = "karpenter.k8s.aws/instance-family", Values = { "m7i" } } },
                Limits = { ["cpu"] = "400", ["memory"] = "1600Gi" },
            },
            new FlavorArgs
            {
                Name = "a100",
                NodeClass = new NodeClassArgs
                {
                    Ec2 = new Ec2Args
                    {
                        Role = "nodes",
                        AmiSelectorTerms = { new Ec2ImageTermArgs { Alias = "al2023@v20260101" } },
                        SubnetSelectorTerms = { new Ec2SubnetTermArgs { Id = "subnet-0abc" } },
                        SecurityGroupSelectorTerms = { new Ec2SecurityGroupTermArgs { Id = "sg-0abc" } },
                        AssociatePublicIPAddress = false,
                    },
                },
                Requirements = { new RequirementArgs { Key = "node.kubernetes.io/instance-type", Values = { "p4d.24xlarge" } } },
                Reservation = new ReservationArgs { Id = "cr-0abc", Nodes = 4, HourlyPrice = 12.5 },
                Disruption = new FlavorDisruptionConfigArgs { Drift = Drift.WhenEmpty },
                OptInTaints = { new TaintArgs { Key = "nvidia.com/gpu", Effect = TaintEffect.NoSchedule } },
            },
        },
        MaxHourlyCost = 150.0,
        Queue = new QueueConfigArgs { Sharing = Sharing.Guaranteed },
        Teams =
        {
            new TeamArgs { Name = "vision", Namespace = vision.Id, Share = 50.0, Nodes = { ["a100"] = 3 } },
            new TeamArgs { Name = "speech" },
        },
        Leases = { new LeaseConfigArgs { Name = "trainer", ServiceAccounts = { "trainer" } } },
        IngressConfig = new IngressConfigArgs { EnableMetrics = true },
    }, new() { Provider = cluster });

    return new Dictionary<string, object?>
    {
        ["admitted"] = pool.LocalQueues.Apply(queues => queues[0].Status.AdmittedWorkloads),
        ["gpus"] = pool.Teams.Apply(teams => teams["vision"].Guarantees["a100"]["nvidia.com/gpu"]),
    };
});
