/** An AdmissionCheck, which a job has to pass once it has quota, and the settings of Kueue's own check controllers. */
import { errorRule } from "../../core/findings";
import { entriesOf, itemsOf } from "../../core/held";
import { list, map, must, text } from "../../core/schema";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { quote } from "../../core/words";
import { NAME, dnsLabel, subdomain } from "../../units/names";
import { byVersion, fields, int32, int64, needed, oneOf, onlyIf, boundedText, type TypeOf } from "../fields";
import type { Kind } from "../kind";
import { checkDistinct } from "../lists";
import { ENVELOPE } from "../metadata";
import { KUEUE_KIND, ONLY_IN_V1BETA2, isOld, keyUpTo } from "./common";

export const CLUSTER_SOURCE = errorRule(
  "multikueue-cluster-source",
  "A MultiKueueCluster's `clusterSource` takes exactly one of `kubeConfig` and `clusterProfileRef`. Give one.",
);

/** The controller of the checks that ask an autoscaler for a job's nodes. */
export const PROVISIONING_REQUEST = "kueue.x-k8s.io/provisioning-request";
/** The controller of the checks that send a job to another cluster. */
export const MULTI_KUEUE = "kueue.x-k8s.io/multikueue";

const kindName = text(
  must(
    NAME,
    (kind) =>
      !/^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/i.test(kind) &&
      `${quote(kind)} is no kind. Write it like "ProvisioningRequestConfig".`,
  ),
);

const admissionCheck = byVersion((version) => {
  const spec = fields(
    {
      controllerName: needed(isOld(version) ? text() : boundedText(1, 253)),
      parameters: fields({ apiGroup: needed(subdomain), kind: needed(kindName), name: needed(dnsLabel) }),
      retryDelayMinutes: onlyIf(isOld(version), int64),
    },
    { retryDelayMinutes: "It never had an effect, and v1beta2 has dropped it. Remove it." },
  );
  return fields({ ...ENVELOPE, spec });
});

export type AdmissionCheckManifest = TypeOf<typeof admissionCheck>;

export const ADMISSION_CHECK: Kind<AdmissionCheckManifest> = {
  ...KUEUE_KIND,
  name: "AdmissionCheck",
  schema: admissionCheck,
  immutable: ["spec.controllerName"],
};

const MAX_PARAMETERS = 100;

const provisioningConfig = byVersion(() => {
  const selector = fields({
    key: needed(keyUpTo(317)),
    valueFromProvisioningClassDetail: needed(boundedText(1, 32768)),
  });
  const spec = fields({
    provisioningClassName: needed(subdomain),
    parameters: map(boundedText(0, 255)),
    managedResources: list(text(), 0, 100),
    retryStrategy: fields({ backoffLimitCount: int32, backoffBaseSeconds: int32, backoffMaxSeconds: int32 }),
    podSetUpdates: fields({ nodeSelector: list(selector, 0, 8) }),
    podSetMergePolicy: oneOf("IdenticalPodTemplates", "IdenticalWorkloadSchedulingRequirements"),
  });
  return fields({ ...ENVELOPE, spec });
});

export const PROVISIONING_REQUEST_CONFIG: Kind<TypeOf<typeof provisioningConfig>> = {
  ...KUEUE_KIND,
  name: "ProvisioningRequestConfig",
  schema: provisioningConfig,
  check({ spec }, { version, report }) {
    const count = entriesOf(spec?.parameters).length;
    if (count > MAX_PARAMETERS)
      report.add(
        OUT_OF_RANGE,
        ["spec", "parameters"],
        `There are ${count}, and the most is ${MAX_PARAMETERS}. Remove some.`,
      );
    checkDistinct(itemsOf(spec?.managedResources), (i) => ["spec", "managedResources", i], report);
    const keys = itemsOf(spec?.podSetUpdates?.nodeSelector).map(({ key }) => key);
    if (!isOld(version)) checkDistinct(keys, (i) => ["spec", "podSetUpdates", "nodeSelector", i, "key"], report);
  },
};

const multiKueueConfig = byVersion((version) => {
  const old = isOld(version);
  const spec = fields(
    {
      clusters: needed(list(old ? text() : boundedText(0, 256), 1, 20)),
      quotaManagement: onlyIf(!old, oneOf("Manual", "Automated")),
    },
    { quotaManagement: ONLY_IN_V1BETA2 },
  );
  return fields({ ...ENVELOPE, spec });
});

export const MULTI_KUEUE_CONFIG: Kind<TypeOf<typeof multiKueueConfig>> = {
  ...KUEUE_KIND,
  name: "MultiKueueConfig",
  schema: multiKueueConfig,
  check: ({ spec }, { report }) => checkDistinct(itemsOf(spec?.clusters), (i) => ["spec", "clusters", i], report),
};

const multiKueueCluster = byVersion((version) => {
  const old = isOld(version);
  const kubeConfig = fields({
    location: needed(old ? text() : boundedText(1, 256)),
    locationType: oneOf("Secret", "Path"),
  });
  const clusterProfileRef = fields({ name: needed(boundedText(1, 256)) });
  const spec = fields(
    {
      kubeConfig: onlyIf(old, needed(kubeConfig)),
      clusterProfileRef: onlyIf(old, clusterProfileRef),
      clusterSource: onlyIf(!old, needed(fields({ kubeConfig, clusterProfileRef }))),
    },
    { clusterSource: "Under v1beta1 its fields stand directly under spec. Move them there." },
  );
  return fields({ ...ENVELOPE, spec });
});

export const MULTI_KUEUE_CLUSTER: Kind<TypeOf<typeof multiKueueCluster>> = {
  ...KUEUE_KIND,
  name: "MultiKueueCluster",
  schema: multiKueueCluster,
  check({ spec }, { report }) {
    report.check(spec?.clusterSource, (source) => {
      if (source && Object.keys(source).length !== 1) report.add(CLUSTER_SOURCE, ["spec", "clusterSource"]);
    });
  },
};
