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

	sharing := workpool.SharingGuaranteed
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
				NodeClass: &workpool.NodeClassArgs{Ec2: &workpool.Ec2Args{
					Role:                       pulumi.String("nodes"),
					AmiSelectorTerms:           workpool.Ec2ImageTermArray{workpool.Ec2ImageTermArgs{Alias: pulumi.String("al2023@v20260101")}},
					SubnetSelectorTerms:        workpool.Ec2SubnetTermArray{workpool.Ec2SubnetTermArgs{Id: pulumi.String("subnet-0abc")}},
					SecurityGroupSelectorTerms: workpool.Ec2SecurityGroupTermArray{workpool.Ec2SecurityGroupTermArgs{Id: pulumi.String("sg-0abc")}},
					AssociatePublicIPAddress:   pulumi.Bool(false),
				}},
				Requirements: workpool.RequirementArray{
					workpool.RequirementArgs{Key: pulumi.String("node.kubernetes.io/instance-type"), Values: pulumi.ToStringArray([]string{"p4d.24xlarge"})},
				},
				Reservation: &workpool.ReservationArgs{Id: pulumi.String("cr-0abc"), Nodes: pulumi.Int(4), HourlyPrice: pulumi.Float64(12.5)},
				Disruption:  &workpool.FlavorDisruptionConfigArgs{Drift: workpool.DriftWhenEmpty},
				OptInTaints: workpool.TaintArray{workpool.TaintArgs{Key: pulumi.String("nvidia.com/gpu"), Effect: workpool.TaintEffectNoSchedule}},
			},
		},
		MaxHourlyCost: pulumi.Float64(150),
		Queue:         &workpool.QueueConfigArgs{Sharing: &sharing},
		Teams: []workpool.TeamArgs{
			{Name: "vision", Namespace: vision.ID().ToStringOutput(), Share: pulumi.Float64(50), Nodes: pulumi.IntMap{"a100": pulumi.Int(3)}},
			{Name: "speech"},
		},
		Leases:        []workpool.LeaseConfigArgs{{Name: "trainer", ServiceAccounts: []pulumi.StringInput{pulumi.String("trainer")}}},
		IngressConfig: &workpool.IngressConfigArgs{EnableMetrics: pulumi.BoolRef(true)},
	}, pulumi.Provider(cluster))
	if err != nil {
		return err
	}

	ctx.Export("admitted", pool.LocalQueues.Index(pulumi.Int(0)).Status().AdmittedWorkloads())
	guarantees := pool.Teams.MapIndex(pulumi.String("vision")).Guarantees()
	ctx.Export("gpus", guarantees.MapIndex(pulumi.String("a100")).MapIndex(pulumi.String("nvidia.com/gpu")))
	return nil
}
