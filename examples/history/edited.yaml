# yaml-language-server: $schema=../../pool.schema.json
name: training
kueueVersion: "0.19"
nodeClass: { name: gpu }
requirements:
  - { key: node.kubernetes.io/instance-type, values: [p4d.24xlarge] }
  - { key: karpenter.sh/capacity-type, values: [on-demand] }
limits: { nvidia.com/gpu: "48" }
quotaFrom: nodes
queue: { sharing: guaranteed }
teams:
  - { name: vision, nodes: { default: 3 } }
  - { name: speech, nodes: { default: 3 } }
