package main

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/workpool/pulumi-workpool/sdk/go/workpool"
)

func main() {
	pulumi.Run(declare)
}

func declare(ctx *pulumi.Context) error {
	cluster, err := kubernetes.NewProvider(ctx, "cluster", &kubernetes.ProviderArgs{
		Kubeconfig:            pulumi.String(""),
		RenderYamlToDirectory: pulumi.String("manifests"),
	})
	if err != nil {
		return err
	}

	_, err = workpool.NewWorkPool(ctx, "training", &workpool.WorkPoolArgs{
		Requirements: workpool.RequirementArray{workpool.RequirementArgs{
			Key:    pulumi.String("karpenter.sh/capacity-type"),
			Values: pulumi.StringArray{pulumi.String("on-demand")},
		}},
		Limits: pulumi.StringMap{"nvidia.com/gpu": pulumi.String("32")},
		Teams:  []workpool.TeamArgs{{Name: "vision"}, {Name: "speech"}},
	}, pulumi.Provider(cluster))
	return err
}
