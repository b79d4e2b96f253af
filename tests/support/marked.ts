/** Every kind of source, with what `free` gives in each field that takes free text. */
import { conditions, event, node, pod, setup, workload } from "./live";
import { QUEUE_LABEL, container, job } from "./jobs";
import { kueueObject } from "./objects";
import { previewOf, stepsBetween } from "./previews";

function podSpec(free, image = "example.com/train:1") {
  const command = () => ["sh", "-c", free()];
  const main = container(
    { cpu: "1" },
    {
      image,
      command: command(),
      args: [free()],
      workingDir: free(),
      env: [{ name: "TOKEN", value: free() }],
      readinessProbe: { httpGet: { port: 80, path: free(), httpHeaders: [{ name: "Authorization", value: free() }] } },
      lifecycle: { preStop: { exec: { command: command() } } },
    },
  );
  return {
    containers: [main],
    initContainers: [{ name: "first", image, env: [{ name: "KEY", value: free() }] }],
    volumes: [{ name: "data", csi: { driver: "example.com", volumeAttributes: { key: free() } } }],
  };
}

/** The ways in which people write an environment, or a header, where Kubernetes takes none of them. */
function slips(free) {
  const lists = [free(), [free()], [{ name: free() }], [{ name: "A", valueFrom: free() }], { TOKEN: free() }];
  const httpGet = { port: 80, httpHeaders: [{ name: `Authorization: ${free()}` }] };
  return [
    ...lists.map((env, i) => ({ name: `slip-${i}`, image: "example.com/a", env })),
    { name: "one-line", image: "example.com/a", command: free(), args: free(), readinessProbe: { httpGet } },
  ];
}

function classSpec(free) {
  return {
    role: "nodes",
    amiSelectorTerms: [{ alias: "al2023@v20260101" }],
    subnetSelectorTerms: [{ id: "subnet-0abc" }],
    securityGroupSelectorTerms: [{ id: "sg-0abc" }],
    userData: free(),
  };
}

function object(apiVersion, kind, name, free, rest, labels?) {
  return { apiVersion, kind, metadata: { name, labels, annotations: { "example.com/note": free() } }, ...rest };
}

export function markedPool(free, { image, hasSlips }) {
  const marks = () => ({ "example.com/note": free() });
  const spec = podSpec(free, image);
  const containers = [{ name: "sidecar", image: "example.com/a", env: [{ name: "TOKEN", value: free() }] }];
  return {
    name: "ml",
    metadata: { annotations: marks() },
    nodeClass: { name: "default", spec: classSpec(free) },
    flavors: [{ name: "default", nodeClass: { name: "typed", ec2: { userData: free(), context: free() } } }],
    requirements: [{ key: "node.kubernetes.io/instance-type", values: ["m5.2xlarge"] }],
    limits: { cpu: "80" },
    nodeAnnotations: marks(),
    queue: { name: "main", priorityClasses: [{ name: "urgent", value: 1, description: free() }] },
    ingressConfig: {
      controller: "nginx",
      additionalConfig: { "global-auth-url": free() },
      serviceAnnotations: marks(),
    },
    experiments: [{ name: "smoke", podSpec: hasSlips ? { containers: slips(free) } : spec }],
    patches: [
      { kind: "EC2NodeClass", merge: { spec: { context: free(), newerField: free() } } },
      { kind: "Service", set: { "spec.newerField": free() } },
      { kind: "Deployment", set: { "spec.template.spec.initContainers": containers } },
    ],
  };
}

export function markedJob(free, { image, hasSlips }) {
  const spec = hasSlips ? { containers: slips(free) } : podSpec(free, image);
  return job({}, { annotations: { "example.com/note": free() }, ...spec });
}

/** The kinds whose edits a review tells of, beside a NodePool and its queue. */
export function markedObjects(free, options) {
  const template = () => ({ metadata: { labels: { app: "a" } }, spec: podSpec(free, options.image) });
  const [nodePool, ...queues] = setup({ metadata: { annotations: { "example.com/note": free() } } });
  const cron = { schedule: "0 2 * * *", jobTemplate: { spec: { template: template() } } };
  const deployment = { selector: { matchLabels: { app: "a" } }, template: template() };
  const provisioning = { provisioningClassName: "example.com", parameters: { token: free() } };
  return [
    nodePool,
    ...queues,
    kueueObject("ProvisioningRequestConfig", "spot", provisioning),
    object("karpenter.k8s.aws/v1", "EC2NodeClass", "default", free, { spec: classSpec(free) }),
    object("karpenter.azure.com/v1beta1", "AKSNodeClass", "azure", free, { spec: { customData: free() } }),
    object("batch/v1", "CronJob", "nightly", free, { spec: cron }, { [QUEUE_LABEL]: "main" }),
    object("apps/v1", "Deployment", "karpenter", free, { spec: deployment }),
    object("v1", "ConfigMap", "kueue-manager-config", free, { data: { name: free() } }),
    object("v1", "Secret", "token", free, { stringData: { image: free() } }, { [QUEUE_LABEL]: "main" }),
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "kueue", free, { spec: { values: { name: free() } } }),
    markedJob(free, options),
  ];
}

export function markedProgram(free, options) {
  const resource = ({ apiVersion, kind, ...properties }) => [
    `${kind}-${properties.metadata.name}`,
    { type: `kubernetes:${apiVersion === "v1" ? "core/v1" : apiVersion}:${kind}`, properties },
  ];
  const builtIn = markedObjects(free, options).filter(({ apiVersion }) => !apiVersion.includes("."));
  const pool = { type: "workpool:index:WorkPool", properties: markedPool(free, options) };
  return {
    name: "pools",
    runtime: "yaml",
    config: { token: { default: free() } },
    variables: { name: free() },
    resources: { pool, ...Object.fromEntries(builtIn.map(resource)) },
  };
}

/** How other programs quote a value: as it is, escaped, and cut short. */
function quotations(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return `TOKEN=${text} is refused, and so are ${JSON.stringify(value)} and ${text.slice(0, 200)}...`;
}

/** It fails as the API server and Pulumi's YAML host do. Only the first error is of an object that has a step. */
export function markedPreview(before, after, free) {
  const { userData } = after.find(({ kind }) => kind === "EC2NodeClass").spec;
  const written = () => JSON.stringify(free());
  const messages = [
    `error: admission webhook "example.com" denied the request: ${quotations(userData)}`,
    `error: Job.batch "a" is invalid: spec.template: Invalid value: core.PodSpec{Env:[]core.EnvVar{{Value:${written()}}}}: field is immutable`,
    `error: Pod "a" is invalid: spec.containers[0].env[0].name: Invalid value: ${written()}: must be printable`,
    `Error: Property valu does not exist\n\n  on Pulumi.yaml line 6:\n   6:     env: [{ valu: ${written()} }]\n`,
  ];
  const diagnostics = messages.map((message) => ({ severity: "error", message }));
  return { config: { "pools:token": free() }, ...previewOf(stepsBetween(before, after), { diagnostics }) };
}

/** Each job waits, with a controller's message that quotes one of its values or its node class's. */
export function markedCluster(free) {
  const waiting = (name, objectsOf) => {
    const [value, argument] = [free(), free()];
    const env = [
      { name: "PART", value: "secret" },
      { name: "TOKEN", value },
    ];
    const containers = [container({ cpu: "1" }, { env, args: [argument] })];
    return objectsOf(name, { containers }, `${quotations(value)} ${quotations(argument)}`);
  };
  const about = (kind, name) => ({ kind, name, namespace: "default" });
  const spec = classSpec(free);
  const launch = { Launched: { status: "False", reason: "LaunchFailed", message: quotations(spec.userData) } };
  const items = [
    setup(),
    object("karpenter.k8s.aws/v1", "EC2NodeClass", "default", free, { spec }),
    node("failing", { states: launch }),
    waiting("pending", (name, pods, message) => workload(name, message, { pods })),
    waiting("evicted", (name, pods, message) => {
      const status = { conditions: conditions({ Evicted: { status: "True", message } }) };
      return workload(name, undefined, { pods, spec: { active: false }, status });
    }),
    waiting("refused", (name, pods, message) => [
      workload(name, true, { pods }),
      event("FailedCreate", about("Job", name), message),
    ]),
    waiting("starting", (name, pods) => pod(name, undefined, { spec: pods })),
    waiting("unscheduled", (name, pods, message) => [
      pod(name, undefined, { spec: { ...pods, nodeSelector: {} } }),
      event("FailedScheduling", about("Pod", `${name}-0`), message),
    ]),
  ];
  return { apiVersion: "v1", kind: "List", items: items.flat(2) };
}
