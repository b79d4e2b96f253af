/** For the main inputs, a piece of a pool that uses each. It is valid both as TypeScript and as YAML. */

/** By type and field. */
export const EXAMPLES: Record<string, string> = {
  "WorkPool.nodeClass": '{ nodeClass: { name: "batch" } }',
  "WorkPool.requirements": '{ requirements: [{ key: "kubernetes.io/arch", values: ["amd64"] }] }',
  "WorkPool.limits": '{ limits: { cpu: "400", memory: "1600Gi" } }',
  "WorkPool.quota": '{ quota: { cpu: "300" } }',
  "WorkPool.nodeLabels": '{ nodeLabels: { "example.com/tier": "batch" } }',
  "WorkPool.taints": '{ taints: [{ key: "example.com/batch", effect: "NoSchedule" }] }',
  "WorkPool.optInTaints": '{ optInTaints: [{ key: "example.com/costly", effect: "NoSchedule" }] }',
  "WorkPool.disruption": '{ disruption: { expireAfter: "Never" } }',
  "WorkPool.flavors": '{ flavors: [{ name: "cpu", limits: { cpu: "400" } }] }',
  "WorkPool.queue": '{ queue: { strategy: "StrictFIFO" } }',
  "WorkPool.teams": '{ teams: [{ name: "vision" }, { name: "speech" }] }',
  "WorkPool.leases": '{ leases: [{ name: "trainer", serviceAccounts: ["trainer"] }] }',
  "WorkPool.ingressConfig": "{ ingressConfig: { enableMetrics: true } }",
  "WorkPool.patches": '{ patches: [{ kind: "NodePool", set: { "metadata.labels.owner": "ml" } }] }',
  "DisruptionConfig.budgets": '{ disruption: { budgets: [{ nodes: "2" }] } }',
  "DisruptionConfig.freezes": '{ disruption: { expireAfter: "Never", freezes: [{ start: "08:00", end: "18:00" }] } }',
  "DisruptionConfig.drift": '{ disruption: { drift: "whenEmpty" } }',
  "Flavor.existingNodes": '{ flavors: [{ name: "owned", existingNodes: { fleet: "a" }, quota: { cpu: "64" } }] }',
  "Flavor.topology":
    '{ flavors: [{ name: "racks", existingNodes: { fleet: "a" }, quota: { cpu: "64" }, topology: ["example.com/rack"] }] }',
  "QueueConfig.sharing": '{ queue: { sharing: "guaranteed" }, teams: [{ name: "a", share: 75 }, { name: "b" }] }',
  "QueueConfig.preemption": '{ queue: { preemption: { withinClusterQueue: "LowerPriority" } } }',
  "QueueConfig.cohort": '{ queue: { cohort: "company" } }',
  "QueueConfig.admissionChecks": '{ queue: { admissionChecks: [{ name: "budget" }] } }',
  "QueueConfig.priorityClasses": '{ queue: { priorityClasses: [{ name: "urgent", value: 100 }] } }',
};
