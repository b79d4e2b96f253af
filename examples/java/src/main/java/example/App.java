package example;

import com.pulumi.Pulumi;
import com.pulumi.kubernetes.Provider;
import com.pulumi.kubernetes.ProviderArgs;
import com.pulumi.resources.ComponentResourceOptions;
import com.workpool.workpool.WorkPool;
import com.workpool.workpool.WorkPoolArgs;
import com.workpool.workpool.inputs.*;
import java.util.Map;

public class App {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var cluster = new Provider("cluster",
                    ProviderArgs.builder().kubeconfig("").renderYamlToDirectory("manifests").build());

            new WorkPool("training",
                    WorkPoolArgs.builder()
                            .requirements(RequirementArgs.builder().key("karpenter.sh/capacity-type").values("on-demand").build())
                            .limits(Map.of("nvidia.com/gpu", "32"))
                            .teams(TeamArgs.builder().name("vision").build(), TeamArgs.builder().name("speech").build())
                            .build(),
                    ComponentResourceOptions.builder().providers(cluster).build());
        });
    }
}
