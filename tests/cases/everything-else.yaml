# A pool with the inputs that everything.yaml lacks. It is frozen beside that one, so the same holds: add to it only under a new name.
name: else
maxHourlyCost: 100
instanceTypes:
  - name: m7i.4xlarge
    hourlyPrice: 0.8
    allocatable: { cpu: "15", memory: 58Gi, pods: "200" }
flavors:
  - name: racks
    requirements:
      - { key: node.kubernetes.io/instance-type, values: [m7i.4xlarge] }
      - { key: karpenter.sh/capacity-type, values: [on-demand] }
    replicas: 4
    quotaFrom: nodes
    nodeOverhead: { cpu: "1" }
    nodeLabels: { example.com/tier: racks }
    selectOn: [example.com/tier]
    topology: [topology.k8s.aws/network-node-layer-2, kubernetes.io/hostname]
    disruption:
      expireAfter: Never
      datedFreezes: [{ firstDay: "2026-12-20", lastDay: "2027-01-05", timeZone: Europe/Berlin }]
  - { name: owned, existingNodes: { example.com/fleet: owned }, quota: { cpu: "64" } }
  - { name: lent, external: true, resourceFlavorName: everything }
  - { name: seats, existingNodes: {}, resourceGroup: licences, quota: { example.com/seat: "8" } }
queue:
  sharing: guaranteed
  cohort: company
  coveredResources: [cpu, memory, pods]
  admissionChecks: [{ name: budget, flavors: [owned] }]
teams:
  - { name: data, share: 50, flavorShares: { racks: 75 } }
  - { name: search, previousNames: [index], namespace: index, clusterQueueName: else-index }
ingressConfig:
  scheme: internet-facing
  uploadTimeout: 10m
  clientAddress: { method: proxy-protocol, trustedRanges: [10.0.0.0/24] }
patches:
  - { kind: ClusterQueue, name: else-data, set: { "spec.resourceGroups[0].flavors.everything.resources.cpu.borrowingLimit": "8" } }
ignoreWarnings: [static-pool-gate]
