/** Karpenter with its kwok provider, Kueue with its webhooks, and Argo Rollouts. */
import { loadAll } from "js-yaml";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { goProgram } from "../../tools/testbed/programs";
import { startCluster } from "./cluster";
import { type TestInstanceType, kwokInstanceTypes } from "./instance-types";
import { ref } from "./kube";
import { freePorts, until } from "./process";

/**
 * A whole cluster. Each of `controllers` is given it in turn, to install and start something. A test that needs
 * instance types of its own passes `karpenterWith(types)`, and stops the cluster when it is done.
 */
export async function startClusterWith(...controllers) {
  const cluster = await startCluster();
  try {
    for (const start of controllers) await start(cluster);
    cluster.startControllerManager();
    cluster.startScheduler();
  } catch (error) {
    await cluster.stop();
    throw error;
  }
  return cluster;
}

/** Karpenter with these instance types in place of kwok's. */
export function karpenterWith(instanceTypes: readonly TestInstanceType[]) {
  return (cluster) => {
    const path = cluster.file("instance-types.json");
    writeFileSync(path, JSON.stringify(kwokInstanceTypes(instanceTypes)));
    return startKarpenter(cluster, [`--instance-types-file-path=${path}`]);
  };
}

export async function startKarpenter({ kube, start, installCrds }, moreFlags: string[] = []) {
  const [karpenter, kwok] = [await goProgram("karpenter"), await goProgram("kwok")];
  await installCrds(join(karpenter, "crds"), join(karpenter, "kwok-crds"));
  for (const name of ["default", "other"])
    await kube.create({ apiVersion: "karpenter.kwok.sh/v1alpha1", kind: "KWOKNodeClass", metadata: { name } });
  // With no stage that completes pods, a job runs until a test ends it.
  const stages = [
    "node/fast/node-initialize",
    "node/heartbeat-with-lease/node-heartbeat-with-lease",
    "pod/fast/pod-ready",
    "pod/fast/pod-delete",
  ];
  const config = stages.flatMap((stage) => ["-c", join(kwok, "stages", `${stage}.yaml`)]);
  start("kwok", join(kwok, "kwok"), [
    `--kubeconfig=${kube.access.kubeconfig}`,
    "--manage-all-nodes",
    "--node-lease-duration-seconds=40",
    ...config,
  ]);
  const [metrics, health] = await freePorts(2);
  kube.access.karpenterMetrics = `http://127.0.0.1:${metrics}/metrics`;
  const flags = [
    "--disable-leader-election",
    `--metrics-port=${metrics}`,
    `--health-probe-port=${health}`,
    "--feature-gates=StaticCapacity=true",
    ...moreFlags,
  ];
  start("karpenter", join(karpenter, "karpenter"), flags, { KUBECONFIG: kube.access.kubeconfig });
  // A node outside every pool, for ingress pods.
  const capacity = { cpu: "8", memory: "32Gi", pods: "100" };
  await kube.create({
    ...ref("Node"),
    metadata: { name: "system", labels: { "kubernetes.io/os": "linux", "kubernetes.io/hostname": "system" } },
    status: { capacity, allocatable: capacity },
  });
}

export async function startKueue({ kube, start, file, installCrds }) {
  const kueue = await goProgram("kueue");
  const [port, health] = await freePorts(2);
  const namespace = "kueue-system";
  const service = { name: "kueue-webhook-service", namespace, port };
  await installCrds(join(kueue, "crds"));
  await kube.create(ref("Namespace", namespace));
  await kube.create(ref("Secret", "kueue-webhook-server-cert", namespace));
  await kube.create({
    ...ref("Service", service.name, namespace),
    spec: { type: "ExternalName", externalName: "localhost" },
  });
  for (const { webhooks, ...configuration } of loadAll(
    readFileSync(join(kueue, "webhook", "manifests.yaml"), "utf8"),
  ).filter(Boolean)) {
    const kept = webhooks.filter(({ clientConfig }) => /kueue-x-k8s-io|batch-v1-job$/.test(clientConfig.service.path));
    await kube.create({
      ...configuration,
      metadata: { name: `kueue-${configuration.metadata.name}` },
      webhooks: kept.map((hook) => ({
        ...hook,
        clientConfig: { service: { ...service, path: hook.clientConfig.service.path } },
      })),
    });
  }
  for (const plural of ["localqueues", "clusterqueues", "workloads", "cohorts", "multikueueclusters"]) {
    const webhook = { conversionReviewVersions: ["v1"], clientConfig: { service: { ...service, path: "/convert" } } };
    const crd = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.kueue.x-k8s.io` },
    };
    await kube.patch(crd, { spec: { conversion: { strategy: "Webhook", webhook } } });
  }
  // Upstream gathers its user role from these.
  const roles = readdirSync(join(kueue, "rbac")).filter((name) =>
    /^(batch_user|job_editor|localqueue_viewer)_role/.test(name),
  );
  for (const role of roles
    .flatMap((name) => loadAll(readFileSync(join(kueue, "rbac", name), "utf8")))
    .filter(Boolean)) {
    await kube.create({ ...role, metadata: { ...role.metadata, name: `kueue-${role.metadata.name}` } });
  }

  const certDir = file("kueue-certs");
  mkdirSync(certDir);
  const configuration = {
    apiVersion: "config.kueue.x-k8s.io/v1beta2",
    kind: "Configuration",
    leaderElection: { leaderElect: false },
    internalCertManagement: { enable: true },
    webhook: { host: "127.0.0.1", port, certDir },
    health: { healthProbeBindAddress: `127.0.0.1:${health}` },
    metrics: { bindAddress: "0" },
    featureGates: { VisibilityOnDemand: false },
    integrations: { frameworks: ["batch/job"] },
    clientConnection: { qps: 200, burst: 400 },
  };
  writeFileSync(file("kueue.json"), JSON.stringify(configuration));
  start("kueue", join(kueue, "kueue"), [`--config=${file("kueue.json")}`, `--kubeconfig=${kube.access.kubeconfig}`]);
  const secret = await until(
    "Kueue's certificate",
    async () => (await kube.get("Secret", "kueue-webhook-server-cert", namespace)).data,
  );
  for (const name of ["tls.key", "tls.crt"]) writeFileSync(join(certDir, name), Buffer.from(secret[name], "base64"));
  await until(
    "Kueue's webhooks",
    async () =>
      (await kube.refusal({ ...ref("ClusterQueue", "probe"), apiVersion: "kueue.x-k8s.io/v1beta1", spec: {} })) ===
      undefined,
  );
}

export async function startArgo({ kube, start, installCrds }) {
  const argo = await goProgram("argo");
  await installCrds(
    ...readdirSync(join(argo, "crds"))
      .filter((name) => name.endsWith("-crd.yaml"))
      .map((name) => join(argo, "crds", name)),
  );
  await kube.create(ref("Namespace", "argo-rollouts"));
  const [health, metrics] = await freePorts(2);
  start("argo", join(argo, "argo"), [
    `--kubeconfig=${kube.access.kubeconfig}`,
    "--leader-elect=false",
    `--healthzPort=${health}`,
    `--metricsport=${metrics}`,
  ]);
}
