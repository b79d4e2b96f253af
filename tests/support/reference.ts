import { join } from "node:path";

/** Upstream's CRDs and other people's manifests, which are not ours to commit. CONTRIBUTING.md lists them. */
export function referenceFile(path) {
  return process.env.WORKPOOL_REFERENCE ? join(process.env.WORKPOOL_REFERENCE, path) : undefined;
}

/** The file, or else a skipped test that says so. */
export function needReference(context, path) {
  if (referenceFile(path)) return referenceFile(path);
  const note = `DID NOT RUN: "${context.task.name}" needs ${path} from the folder in WORKPOOL_REFERENCE, which is unset.`;
  console.warn(note);
  context.skip(note);
}

export const SERVICE_MONITOR_CRD = "crds/prometheus/monitoring.coreos.com_servicemonitors.yaml";
export const EC2_CLASS_CRD = "crds/karpenter/ec2nodeclasses.yaml";
