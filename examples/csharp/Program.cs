using Pulumi;
using Pulumi.Workpool;
using Pulumi.Workpool.Inputs;

return await Deployment.RunAsync(() =>
{
    var cluster = new Pulumi.Kubernetes.Provider("cluster", new() { KubeConfig = "", RenderYamlToDirectory = "manifests" });

    var pool = new WorkPool("training", new WorkPoolArgs
    {
        Requirements = { new RequirementArgs { Key = "karpenter.sh/capacity-type", Values = { "on-demand" } } },
        Limits = { ["nvidia.com/gpu"] = "32" },
        Teams = { new TeamArgs { Name = "vision" }, new TeamArgs { Name = "speech" } },
    }, new() { Provider = cluster });
});
