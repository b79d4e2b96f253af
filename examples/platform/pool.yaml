# yaml-language-server: $schema=../../pool.schema.json
name: ml
maxHourlyCost: 600
nodeClass:
  ec2:
    role: batch-nodes
    amiSelectorTerms: [{ alias: al2023@v20260101 }]
    subnetSelectorTerms: [{ tags: { karpenter.sh/discovery: ml } }]
    securityGroupSelectorTerms: [{ tags: { karpenter.sh/discovery: ml } }]
disruption: { drift: whenEmpty, expireAfter: Never } # A new image evicts no job, and neither does age.
taints: [{ key: example.com/batch, effect: NoSchedule }]
quotaFrom: nodes

flavors:
  # Data preparation and anything else with no GPU. It comes first, so that such jobs get it.
  - name: cpu
    requirements:
      - { key: node.kubernetes.io/instance-type, values: [m7i.8xlarge] }
      - { key: karpenter.sh/capacity-type, values: [on-demand] }
    limits: { nodes: "20" }

  # Short jobs that can be restarted, on spot nodes with four L4 GPUs each.
  - name: l4
    requirements:
      - { key: node.kubernetes.io/instance-type, values: [g6.12xlarge] }
      - { key: karpenter.sh/capacity-type, values: [spot] }
    limits: { nvidia.com/gpu: "40" }
    optInTaints: [{ key: nvidia.com/gpu, effect: NoSchedule }]

  # Training, on 16 reserved nodes with eight H100 GPUs each. They always run.
  - name: h100
    nodeClass: { ec2: { instanceStorePolicy: RAID0 } }
    requirements: [{ key: node.kubernetes.io/instance-type, values: [p5.48xlarge] }]
    reservation: { id: cr-0123456789abcdef0, nodes: 16, hourlyPrice: 31.5 }
    replicas: 16
    topology: [topology.k8s.aws/network-node-layer-2, kubernetes.io/hostname]
    optInTaints: [{ key: nvidia.com/gpu, effect: NoSchedule }]

queue: { sharing: guaranteed }
teams:
  - { name: pretrain, nodes: { cpu: 2, l4: 1, h100: 10 }, createNamespace: true }
  - { name: finetune, nodes: { cpu: 2, l4: 1, h100: 4 }, createNamespace: true }
  - { name: evaluation, nodes: { cpu: 2, l4: 6, h100: 0 }, createNamespace: true }
  - { name: research, nodes: { cpu: 4, l4: 2, h100: 2 }, createNamespace: true }
  - { name: data, nodes: { cpu: 10, l4: 0, h100: 0 }, createNamespace: true }

ignoreWarnings: [static-pool-gate] # Once Karpenter runs with the feature gate StaticCapacity, which replicas needs.
