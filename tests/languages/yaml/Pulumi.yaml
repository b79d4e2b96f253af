name: pool
description: A pool of CPU and GPU nodes, declared in YAML.
runtime: yaml

config:
  alertHook: { type: string, secret: true }

resources:
  # This writes manifests to a folder. For a real cluster, put `context: NAME` in place of renderYamlToDirectory.
  cluster:
    type: pulumi:providers:kubernetes
    properties: { renderYamlToDirectory: manifests }

  vision:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: { name: vision }
    options:
      provider: ${cluster}

  training:
    type: workpool:index:WorkPool
    properties:
      metadata:
        annotations:
          example.com/alert-hook: ${alertHook}
      requirements:
        - { key: kubernetes.io/arch, values: [amd64] }
      disruption:
        expireAfter: Never
        freezes:
          - { start: "08:00", end: "18:00" }
      flavors:
        - name: cpu
          requirements:
            - { key: karpenter.k8s.aws/instance-family, values: [m7i] }
          limits: { cpu: "400", memory: 1600Gi }
        - name: a100
          nodeClass:
            ec2:
              role: nodes
              amiSelectorTerms: [{ alias: al2023@v20260101 }]
              subnetSelectorTerms: [{ id: subnet-0abc }]
              securityGroupSelectorTerms: [{ id: sg-0abc }]
              associatePublicIPAddress: false
          requirements:
            - { key: node.kubernetes.io/instance-type, values: [p4d.24xlarge] }
          reservation: { id: cr-0abc, nodes: 4, hourlyPrice: 12.5 }
          disruption: { drift: whenEmpty }
          optInTaints:
            - { key: nvidia.com/gpu, effect: NoSchedule }
      maxHourlyCost: 150
      queue: { sharing: guaranteed }
      teams:
        - name: vision
          namespace: ${vision.id}
          share: 50
          nodes: { a100: 3 }
        - name: speech
      leases:
        - { name: trainer, serviceAccounts: [trainer] }
      ingressConfig: { enableMetrics: true }
    options:
      provider: ${cluster}

outputs:
  admitted: ${training.localQueues[0].status.admittedWorkloads}
  gpus: ${training.teams["vision"].guarantees["a100"]["nvidia.com/gpu"]}
