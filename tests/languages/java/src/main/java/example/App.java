package example;

import com.pulumi.Context;
import com.pulumi.Pulumi;
import com.pulumi.kubernetes.Provider;
import com.pulumi.kubernetes.ProviderArgs;
import com.pulumi.kubernetes.core.v1.Namespace;
import com.pulumi.kubernetes.core.v1.NamespaceArgs;
import com.pulumi.kubernetes.meta.v1.inputs.ObjectMetaArgs;
import com.pulumi.resources.ComponentResourceOptions;
import com.pulumi.resources.CustomResourceOptions;
import com.workpool.workpool.WorkPool;
import com.workpool.workpool.WorkPoolArgs;
import com.workpool.workpool.enums.Drift;
import com.workpool.workpool.enums.Sharing;
import com.workpool.workpool.enums.TaintEffect;
import com.workpool.workpool.inputs.*;
import java.util.Map;

public class App {
    public static void main(String[] args) {
        Pulumi.run(App::declare);
    }

    static void declare(Context ctx) {
        // This writes manifests to a folder. For a real cluster, put context in place of both settings.
        var cluster = new Provider("cluster", ProviderArgs.builder().kubeconfig("").renderYamlToDirectory("manifests").build());
        var vision = new Namespace("vision",
                NamespaceArgs.builder().metadata(ObjectMetaArgs.builder().name("vision").build()).build(),
                CustomResourceOptions.builder().provider(cluster).build());

        var pool = new WorkPool("training", WorkPoolArgs.builder()
                .metadata(MetadataArgs.builder()
                        .annotations(ctx.config().requireSecret("alertHook").applyValue(hook -> Map.of("example.com/alert-hook", hook)))
                        .build())
                .requirements(RequirementArgs.builder().key("kubernetes.io/arch").values("amd64").build())
                .disruption(DisruptionConfigArgs.builder()
                        .expireAfter("Never")
                        .freezes(TimeSpanArgs.builder().start("08:00").end("18:00").build())
                        .build())
                .flavors(
                        FlavorArgs.builder()
                                .name("cpu")
                                .requirements(RequirementArgs.builder().key("karpenter.k8s.aws/instance-family").values("m7i").build())
                                .limits(Map.of("cpu", "400", "memory", "1600Gi"))
                                .build(),
                        FlavorArgs.builder()
                                .name("a100")
                                .nodeClass(NodeClassArgs.builder()
                                        .ec2(Ec2Args.builder()
                                                .role("nodes")
                                                .amiSelectorTerms(Ec2ImageTermArgs.builder().alias("al2023@v20260101").build())
                                                .subnetSelectorTerms(Ec2SubnetTermArgs.builder().id("subnet-0abc").build())
                                                .securityGroupSelectorTerms(Ec2SecurityGroupTermArgs.builder().id("sg-0abc").build())
                                                .associatePublicIPAddress(false)
                                                .build())
                                        .build())
                                .requirements(RequirementArgs.builder().key("node.kubernetes.io/instance-type").values("p4d.24xlarge").build())
                                .reservation(ReservationArgs.builder().id("cr-0abc").nodes(4).hourlyPrice(12.5).build())
                                .disruption(FlavorDisruptionConfigArgs.builder().drift(Drift.WhenEmpty).build())
                                .optInTaints(TaintArgs.builder().key("nvidia.com/gpu").effect(TaintEffect.NoSchedule).build())
                                .build())
                .maxHourlyCost(150.0)
                .queue(QueueConfigArgs.builder().sharing(Sharing.Guaranteed).build())
                .teams(
                        TeamArgs.builder().name("vision").namespace(vision.id()).share(50.0).nodes(Map.of("a100", 3)).build(),
                        TeamArgs.builder().name("speech").build())
                .leases(LeaseConfigArgs.builder().name("trainer").serviceAccounts("trainer").build())
                .ingressConfig(IngressConfigArgs.builder().enableMetrics(true).build())
                .build(),
                ComponentResourceOptions.builder().provider(cluster).build());

        ctx.export("admitted", pool.localQueues().applyValue(queues -> queues.get(0).status().admittedWorkloads()));
        ctx.export("gpus", pool.teams().applyValue(teams -> teams.get("vision").guarantees().get("a100").get("nvidia.com/gpu")));
    }
}
