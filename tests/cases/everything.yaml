# A pool with every subject. tests/stack/compatibility.test.ts freezes what it makes: add to it only under a new name.
name: everything
namespace: batch
karpenterVersion: "1.14"
deletionPolicy: protect
metadata:
  labels: { example.com/owner: ml }
  annotations: { example.com/runbook: "See the wiki: batch" }
nodeClass:
  name: everything
  spec:
    role: nodes
    amiSelectorTerms: [{ alias: al2023@v20260101 }]
    subnetSelectorTerms: [{ tags: { karpenter.sh/discovery: example } }]
    securityGroupSelectorTerms: [{ id: sg-0abc }]
    blockDeviceMappings: [{ deviceName: /dev/xvda, ebs: { volumeSize: 200Gi } }]
requirements:
  - { key: kubernetes.io/arch, values: [amd64] }
  - { key: karpenter.sh/capacity-type, operator: In, values: [on-demand, spot], minValues: 1 }
nodeLabels: { example.com/tier: batch }
nodeAnnotations: { example.com/note: batch }
taints: [{ key: example.com/batch, value: "yes", effect: NoSchedule }]
startupTaints: [{ key: example.com/warming, effect: NoExecute }]
terminationGracePeriod: 48h
disruption:
  consolidateAfter: 15m
  expireAfter: Never
  budgets: [{ nodes: 20% }, { nodes: "1", schedule: "0 0 * * sat", duration: 48h, reasons: [Drifted] }]
  freezes: [{ days: [mon, tue, wed, thu, fri], start: "08:00", end: "18:00", timeZone: Europe/Berlin }]
flavors:
  - name: default
    limits: { cpu: "400", memory: 1600Gi }
    weight: 10
  - name: a100
    requirements: [{ key: karpenter.k8s.aws/instance-family, values: [p4d] }]
    limits: { nvidia.com/gpu: "32" }
    quota: { memory: 4Ti }
    optInTaints: [{ key: nvidia.com/gpu, effect: NoSchedule }]
    disruption:
      windows: [{ start: "22:00", end: "04:00", reasons: [Drifted] }]
queue:
  sharing: guaranteed
  headroomPercent: 10
  cohort: company
  strategy: BestEffortFIFO
  preemption: { withinClusterQueue: LowerPriority }
  flavorFungibility: { whenCanBorrow: TryNextFlavor }
  priorityClasses: [{ name: urgent, value: 1000, description: Goes first. }]
teams:
  - name: vision
    share: 50
    createNamespace: true
    groups: [vision-engineers]
    lendingLimit: { a100: { nvidia.com/gpu: "4" } }
  - name: speech
    namespace: audio
    share: 25
    stopPolicy: Hold
    quota: { a100: { nvidia.com/gpu: "8" } }
    metadata: { labels: { example.com/team: speech } }
leases:
  - name: trainer
    serviceAccounts: [trainer]
    coordinated: true
    candidateApiVersion: v1beta1
    candidates: [{ name: trainer-0, binaryVersion: 1.2.3, emulationVersion: 1.2.0 }]
ingressConfig:
  controllerReplicas: 2
  enableMetrics: true
  enableServiceMonitor: true
  serviceMonitorNamespace: monitoring
  additionalConfig: { proxy-body-size: 8m }
  serviceAnnotations: { example.com/dns: batch.example.com }
experiments:
  - { name: smoke, flavors: [a100], image: example.com/probe:1, duration: 5m, wait: running }
  - name: compare
    sideBySide: true
    podSpec:
      containers: [{ name: probe, image: example.com/probe:1, env: [{ name: MODE, value: fast }] }]
patches:
  - { kind: Deployment, merge: { spec: { minReadySeconds: 5 } }, remove: [spec.template.spec.topologySpreadConstraints] }
ignoreWarnings: [candidates-are-swept]
