/** Where Kueue's release and settings come from. */
import { join } from "node:path";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { flaggedVersion, namedVersion } from "../../../provider/kinds/kueue/version";
import { ObjectSet } from "../../../provider/kinds/set";
import { releaseAssumptions } from "../../../provider/model/install/assumptions";
import { Snapshot } from "../../../provider/model/snapshot";
import { readObjects } from "../../../provider/sources/objects";
import {
  chartValues,
  configurationText,
  kueueChart,
  kueueConfigMap,
  kueueConfiguration,
  kueueDeployment,
} from "../../support/kueue-install";
import { setOf } from "../../support/objects";
import { planned, workpool } from "../../support/pools";
import { secret, unknown } from "../../support/rules";
import { folderOf } from "../../support/sources";

const TESTED = ["0.17.0", "0.19.2"];
const FAIR = { fairSharing: { preemptionStrategies: ["LessThanInitialShare"] } };

const objectsOf = (manifests, docs = []) => new ObjectSet([...setOf(manifests).docs, ...docs]);
const managersOf = (manifests, docs?) => new Snapshot(objectsOf(manifests, docs)).managers;
const releasesOf = (managers) => managers.map(({ release }) => String(release));
const ofPool = (version) => [namedVersion("ml", version)];
const argo = (source) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "Application",
  metadata: { name: "queues" },
  spec: { sources: [{ path: "other" }, { chart: "kueue", targetRevision: "0.18.1", ...source }] },
});
const helm = (rest) => ({
  apiVersion: "helm.sh/v3",
  kind: "Release",
  chart: "oci://registry.k8s.io/kueue/charts/kueue",
  ...rest,
});

async function managersIn(content) {
  const { objects, findings } = await readObjects([join(folderOf({ "in.yaml": content }), "in.yaml")]);
  return { managers: new Snapshot(objects).managers, findings };
}

test.each([
  ["nothing", [], [], TESTED],
  ["an image", [kueueDeployment("v0.18.1@sha256:ab")], [], ["0.18.1"]],
  ["an image with no release in its tag", [kueueDeployment("main")], [], TESTED],
  ["Flux's chart", [kueueChart("0.18.1")], [], ["0.18.1"]],
  ["a range of charts", [kueueChart(">=0.17.0")], [], TESTED],
  ["Argo CD's chart", [argo({})], [], ["0.18.1"]],
  ["Pulumi's chart", [helm({ version: "0.18.1" })], [], ["0.18.1"]],
  ["another chart", [helm({ chart: "kueue-populator", version: "0.18.1" })], [], TESTED],
  [
    "a tag among a chart's values",
    [helm({ version: "0.18.1", values: { controllerManager: { manager: { image: { tag: "v0.19.1" } } } } })],
    [],
    ["0.19.1"],
  ],
  ["a line", [], ofPool("0.17"), ["0.17.8"]],
  ["a line, and an image of it", [kueueDeployment("v0.17.2")], ofPool("0.17"), ["0.17.2"]],
  ["two that disagree", [kueueDeployment("v0.19.1")], ofPool("0.18.0"), ["0.18.0", "0.19.1"]],
  ["the flag, over an image", [kueueDeployment("v0.19.1")], flaggedVersion("0.18.0"), ["0.18.0"]],
  ["an unknown input", [], ofPool(unknown()), TESTED],
  ["a secret input", [], ofPool(secret("0.18.0")), TESTED],
  ["an image from before 0.17", [kueueDeployment("v0.12.1")], [], ["0.17.0"]],
])("the release from %s", (_, manifests, docs, releases) => {
  expect(releasesOf(managersOf(manifests, docs))).toEqual(releases);
});

test("a release that is outranked, or that workpool does not know, is named", () => {
  expect(releaseAssumptions(objectsOf([kueueDeployment("v0.19.1")], flaggedVersion("0.23")))).toEqual([
    "Kueue's release is taken to be 0.23 in --kueue-version, and not 0.19.1 in Deployment/kueue-controller-manager.",
    "workpool does not know Kueue 0.23 in --kueue-version, and takes it to work as 0.20 does.",
  ]);
});

test.each([
  ["by itself", kueueConfiguration(FAIR), []],
  ["in its ConfigMap", kueueConfigMap(FAIR, "any-name"), ["data", "controller_manager_config.yaml"]],
  ["in Flux's values", kueueChart("0.19.2", { values: chartValues(FAIR) }), ["spec", "values", "managerConfig"]],
  ["beside an unknown value", helm({ values: { ...chartValues(FAIR), other: unknown() } }), ["values"]],
  ["in Argo CD's text", argo({ helm: { values: dump(chartValues(FAIR)) } }), ["spec", "sources", 1, "helm", "values"]],
  ["in Argo CD's object", argo({ helm: { valuesObject: chartValues(FAIR), valueFiles: ["a"] } }), ["spec"]],
])("a Configuration is read %s", (_, manifest, start) => {
  const [{ settings, configuration, unread }] = managersOf([manifest]);
  expect({ fairSharing: settings.fairSharing, unread }).toEqual(FAIR);
  expect(configuration.path.slice(0, start.length)).toEqual(start);
});

test.each([
  ["hidden", [kueueConfigMap(unknown())]],
  ["hidden", [kueueConfigMap(secret(configurationText(FAIR)))]],
  ["hidden", [helm({ values: unknown() })]],
  ["hidden", [kueueDeployment("v0.19.2", [unknown()])]],
  ["elsewhere", [kueueChart("0.19.2", { valuesFrom: [{ kind: "Secret", name: "values" }] })]],
  ["broken", [kueueConfigMap("a: [hunter2")]],
  ["broken", [kueueConfigMap("")]],
  ["broken", [kueueConfiguration({ resources: { excludeResourcePrefixes: "hunter2" } })]],
  ["broken", [kueueConfiguration({ waitForPodsReady: { timeout: "hunter2" } })]],
  ["disputed", [kueueConfiguration(FAIR), kueueConfigMap({})]],
])("settings that are %s are named, and the stock ones stand in", (why, manifests) => {
  const [{ unread, settings, isConfigured }] = managersOf(manifests);
  expect({ why: unread.why, fair: settings.fairSharing, isConfigured }).toEqual({ why, isConfigured: false });
  expect(JSON.stringify(unread)).not.toContain("hunter2");
});

test("a Configuration in full stands in for a secret one, and another controller's is no concern", () => {
  const other = kueueConfigMap("apiVersion: config.jobset.x-k8s.io/v1alpha1\n", "jobset-manager-config");
  const [manager] = managersOf([helm({ values: secret({}) }), other, kueueConfiguration(FAIR)]);
  expect(manager).toMatchObject({ unread: undefined, settings: FAIR });
});

const waits = (timeoutSeconds, blockAdmission = false) => ({ timeoutSeconds, blockAdmission });
test.each([
  ["stock settings", [], [undefined, waits(1800)]],
  ["a timeout", [kueueConfiguration({ waitForPodsReady: { timeout: "1.5m" } })], [waits(90), waits(90)]],
  [
    "one with no 0 before its point",
    [kueueConfiguration({ waitForPodsReady: { timeout: ".5h" } })],
    [waits(1800), waits(1800)],
  ],
  ["one in milliseconds", [kueueConfiguration({ waitForPodsReady: { timeout: "90000ms" } })], [waits(90), waits(90)]],
  ["v1beta1", [kueueConfiguration({ waitForPodsReady: { timeout: "1m" } }, "v1beta1")], [undefined, undefined]],
  [
    "v1beta1 with enable",
    [kueueConfiguration({ waitForPodsReady: { enable: true } }, "v1beta1")],
    [waits(300, true), waits(300, true)],
  ],
  ["its gate", [kueueConfiguration({ featureGates: { DisableWaitForPodsReady: true } })], [undefined, undefined]],
])("waitForPodsReady under %s", (_, manifests, expected) => {
  expect(managersOf(manifests).map(({ settings }) => settings.waitForPodsReady)).toEqual(expected);
});

test.each([
  ["the Configuration", kueueConfiguration({ featureGates: { AdmissionGatedBy: true, FlavorFungibility: false } })],
  ["the flag", kueueDeployment("v0.17.0", ["--feature-gates", "AdmissionGatedBy=true,FlavorFungibility=false"])],
  [
    "a chart's values",
    kueueChart("0.17.0", {
      values: {
        controllerManager: {
          featureGates: [
            { name: "AdmissionGatedBy", enabled: true },
            { name: "FlavorFungibility", enabled: false },
          ],
        },
      },
    }),
  ],
])("a gate in %s switches its row of the table, or is named", (_, manifest) => {
  const [{ release, unfollowedGates }] = managersOf([manifest]);
  expect([String(release), release.has("admissionGate")]).toEqual(["0.17.0", true]);
  expect(unfollowedGates.ofAnyJob).toEqual(["FlavorFungibility=false"]);
});

test("OpenShift's object is read as the Configuration that its operator writes", () => {
  const config = {
    integrations: { frameworks: ["BatchJob", "Pod"] },
    workloadManagement: { labelPolicy: "None" },
    preemption: { preemptionPolicy: "FairSharing" },
  };
  const manifest = { apiVersion: "kueue.openshift.io/v1", kind: "Kueue", metadata: { name: "c" }, spec: { config } };
  expect(managersOf([manifest])[1].settings).toMatchObject({
    frameworks: ["batch/job", "pod"],
    manageJobsWithoutQueueName: true,
    fairSharing: {},
    waitForPodsReady: undefined,
  });
});

test("a program's release of Kueue's chart is read", async () => {
  const properties = { chart: "kueue", version: "0.18.1", values: chartValues(FAIR) };
  const resources = { kueue: { type: "kubernetes:helm.sh/v3:Release", properties } };
  const { managers, findings } = await managersIn(dump({ name: "p", runtime: "yaml", resources }));
  expect([releasesOf(managers), managers[0].settings.fairSharing, findings]).toEqual([
    ["0.18.1"],
    FAIR.fairSharing,
    [],
  ]);
});

test("a pool's kueueVersion decides no object, and reaches the snapshot", async () => {
  const { manifests } = await planned({ name: "ml", kueueVersion: "0.18.1" });
  expect(manifests).toEqual((await planned({ name: "ml" })).manifests);
  expect(releasesOf((await managersIn("name: ml\nkueueVersion: 0.18.1\n")).managers)).toEqual(["0.18.1"]);
});

test.each([
  [["check", "-"], "name: ml\nkueueVersion: 0.20\n", 1, 'write "0.20" in quotes'],
  [["check", "-"], 'name: ml\nkueueVersion: "0.16"\n', 1, "knows Kueue from 0.17 on"],
  [["check", "-"], 'name: ml\nkueueVersion: "0.21"\n', 0, "kueue-version-newer"],
  [["check", "-", "--kueue-version", "latest"], "name: ml\n", 2, '--kueue-version: "latest" is no release'],
])("%j on %j says what is wrong with the release", async (args, input, exit, message) => {
  const { code, all } = await workpool(args, input);
  expect([code, all]).toEqual([exit, expect.stringContaining(message)]);
});
