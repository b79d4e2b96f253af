/** One cluster with every controller, for all cluster tests. Each test keeps to names of its own. */
import { startCluster } from "./cluster";
import { startArgo, startKarpenter, startKueue } from "./controllers";
import { EC2_CLASS_CRD, SERVICE_MONITOR_CRD, referenceFile } from "./reference";

export default async function setup({ provide }) {
  const cluster = await startCluster();
  try {
    const extra = [SERVICE_MONITOR_CRD, EC2_CLASS_CRD].flatMap((path) => referenceFile(path) ?? []);
    if (extra.length > 0) await cluster.installCrds(...extra);
    for (const start of [startKarpenter, startKueue, startArgo]) await start(cluster);
    cluster.startControllerManager();
    cluster.startScheduler();
  } catch (error) {
    await cluster.stop();
    throw error;
  }
  provide("cluster", cluster.kube.access);
  return cluster.stop;
}
