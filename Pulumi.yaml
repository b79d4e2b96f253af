name: workpool-example
description: A pool of CPU and GPU nodes for two teams. `npm start` runs it.
runtime: yaml

plugins:
  providers:
    - { name: workpool, path: ./dist/plugin }

resources:
  # This writes manifests to a folder. For a real cluster, put `context: NAME` in place of renderYamlToDirectory.
  cluster:
    type: pulumi:providers:kubernetes
    properties:
      renderYamlToDirectory: .workpool/manifests

  # The pool is protected. On a stack of your own, add `deletionPolicy: delete` to its properties and run `pulumi up`
  # before `pulumi destroy`. `npm run destroy` destroys the stack of `npm start`.
  training:
    type: workpool:index:WorkPool
    options:
      providers: ["${cluster}"]
    properties:
      nodeClass: { name: batch }
      requirements:
        - { key: kubernetes.io/arch, values: [amd64] }
      taints:
        - { key: example.com/batch, effect: NoSchedule }
      disruption:
        expireAfter: Never
        freezes:
          - { days: [mon, tue, wed, thu, fri], start: "08:00", end: "18:00", timeZone: Europe/Berlin }
      flavors:
        - name: cpu
          limits: { cpu: "400", memory: 1600Gi }
        - name: a100
          requirements:
            - { key: karpenter.k8s.aws/instance-family, values: [p4d] }
            - { key: karpenter.sh/capacity-type, values: [on-demand] }
          limits: { nvidia.com/gpu: "32" }
          optInTaints:
            - { key: nvidia.com/gpu, effect: NoSchedule }
      queue: { sharing: guaranteed }
      teams:
        - { name: vision, share: 50, createNamespace: true }
        - { name: speech, share: 25, createNamespace: true }
      leases:
        - { name: trainer, serviceAccounts: [trainer] }
      ingressConfig: { enableMetrics: true }

outputs:
  nodePools: ${training.nodePools}
  clusterQueues: ${training.clusterQueues}
  gpus: ${training.quota["a100"]["nvidia.com/gpu"]}
