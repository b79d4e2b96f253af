package main

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
	"github.com/workpool/pulumi-workpool/sdk/go/workpool"
)

func main() {
	pulumi.Run(declare)
}

func declare(ctx *pulumi.Context) error {
	// This writes manifests to a folder. For a real cluster, put Context in place of both settings.
	cluster, err := kubernetes.NewProvider(ctx, "cluster", &kubernetes.ProviderArgs{
		Kubeconfig:            pulumi.String(""),
		RenderYamlToDirectory: pulumi.String("manifests"),
	})
	if err != nil {
		return err
	}
	vision, err := corev1.NewNamespace(ctx, "vision", &corev1.NamespaceArgs{
		Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("vision")},
	}, pulumi.Provider(cluster))
	if err != nil {
		return err
	}

	sharing, quotaFrom := workpool.SharingGuaranteed, workpool.QuotaFromNodes
	pool, err := workpool.NewWorkPool(ctx, "training", &workpool.WorkPoolArgs{
		Metadata: &workpool.MetadataArgs{
			Annotations: pulumi.StringMap{"example.com/alert-hook": config.RequireSecret(ctx, "alertHook")},
		},
		Requirements: workpool.RequirementArray{
			workpool.RequirementArgs{Key: pulumi.String("kubernetes.io/arch"), Values: pulumi.ToStringArray([]string{"amd64"})},
		},
		Disruption: &workpool.DisruptionConfigArgs{
			ExpireAfter: pulumi.String("Never"),
			Freezes:     workpool.TimeSpanArray{workpool.TimeSpanArgs{Start: pulumi.String("08:00"), End: pulumi.String("18:00")}},
		},
		Flavors: []workpool.FlavorArgs{
			{
				Name: "cpu",
				Requirements: workpool.RequirementArray{
					workpool.RequirementArgs{Key: pulumi.String("karpenter.k8s.aws/instance-family"), Values: pulumi.ToStringArray([]string{"m7i"})},
				},
				Limits: pulumi.ToStringMap(map[string]string{"cpu": "400", "memory": "1600Gi"}),
			},
			{
				Name: "a100",
				Requirements: workpool.RequirementArray{
					workpool.RequirementArgs{Key: pulumi.String("node.kubernetes.io/instance-type"), Values: pulumi.ToStringArray([]string{"p4d.24xlarge"})},
					workpool.RequirementArgs{Key: pulumi.String("karpenter.sh/capacity-type"), Values: pulumi.ToStringArray([]string{"on-demand"})},
				},
				QuotaFrom:   &quotaFrom,
				Limits:      pulumi.StringMap{"nvidia.com/gpu": pulumi.String("32")},
				OptInTaints: workpool.TaintArray{workpool.TaintArgs{Key: pulumi.String("nvidia.com/gpu"), Effect: workpool.TaintEffectNoSchedule}},
			},
		},
		MaxHourlyCost: pulumi.Float64(150),
		Queue:         &workpool.QueueConfigArgs{Sharing: &sharing},
		Teams: []workpool.TeamArgs{
			{Name: "vision", Namespace: vision.ID().ToStringOutput(), Share: pulumi.Float64(75), FlavorShares: pulumi.Float64Map{"cpu": pulumi.Float64(50)}},
			{Name: "speech"},
		},
		Leases:        []workpool.LeaseConfigArgs{{Name: "trainer", ServiceAccounts: []pulumi.StringInput{pulumi.String("trainer")}}},
		IngressConfig: &workpool.IngressConfigArgs{EnableMetrics: pulumi.BoolRef(true)},
	}, pulumi.Provider(cluster))
	if err != nil {
		return err
	}

	ctx.Export("admitted", pool.LocalQueues.Index(pulumi.Int(0)).Status().AdmittedWorkloads())
	ctx.Export("gpus", pool.Quota.MapIndex(pulumi.String("a100")).MapIndex(pulumi.String("nvidia.com/gpu")))
	return nil
}
