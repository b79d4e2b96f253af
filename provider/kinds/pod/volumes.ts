/** Volumes and their mounts (kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `ValidateVolumes` and `ValidateVolumeMounts`). */
import { errorRule, warningRule, type Report } from "../../core/findings";
import { isUnknown, itemsOf, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { flag, list, map, must, text } from "../../core/schema";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { didYouMean, quote } from "../../core/words";
import { MAX_LABEL, NAME, dnsLabel, nonEmptyText, subdomainProblem } from "../../units/names";
import { choiceOrEmpty } from "../built-in";
import { anything, byVersion, fields, int32, needed, oneOf, type Body, type TypeOf } from "../fields";
import { checkDistinctNames, placed, forEachRepeat } from "../lists";
import { checkAtMostOne, hasNone } from "./alternatives";
import { podQuantity } from "./resources";

export const NO_VOLUME = errorRule(
  "pod-no-such-volume",
  "A mount names one of the pod's `volumes`. Correct the name, or add the volume.",
);
export const MOUNT_PATH = errorRule(
  "pod-mount-path",
  'A container mounts one volume at each `mountPath`. A path inside a volume is relative, a path on an NFS server starts with "/", and no path in a volume or on a node has "..". Correct the path.',
);
export const NO_SOURCE = warningRule(
  "pod-volume-without-source",
  "The volume has no source, so Kubernetes makes it an empty folder. Add its source, or `emptyDir: {}` if that is what you want.",
);

/** Sources that workpool does not look into. */
const OTHER_SOURCES = [
  ...["awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "downwardAPI", "ephemeral", "fc"],
  ...["flexVolume", "flocker", "gcePersistentDisk", "gitRepo", "glusterfs", "image", "iscsi", "photonPersistentDisk"],
  ...["portworxVolume", "projected", "quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume"],
];
const SOURCES = [
  "emptyDir",
  "hostPath",
  "configMap",
  "secret",
  "persistentVolumeClaim",
  "nfs",
  "csi",
  ...OTHER_SOURCES,
];

function innerPathProblem(path: string): string | undefined {
  if (!path.startsWith("/") && !path.split("/").includes("..")) return undefined;
  return `${quote(path)} leads out of the volume. Give a path with no "/" at its start and no "..".`;
}

function hostPathProblem(path: string): string | undefined {
  return path.split("/").includes("..") ? `${quote(path)} has a "..". Give the path without it.` : undefined;
}

function exportProblem(path: string): string | undefined {
  return path.startsWith("/") ? undefined : `${quote(path)} is no path on an NFS server. Start it with "/".`;
}

/** A driver's name may be in either letter case. */
function driverProblem(name: string): string | undefined {
  return subdomainProblem(name.toLowerCase(), MAX_LABEL) && subdomainProblem(name, MAX_LABEL);
}

function modeProblem(mode: number): string | undefined {
  if (mode >= 0 && mode <= 0o777) return undefined;
  return `${mode} is no file mode. It is read as a decimal number from 0 to 511, so write 420 for 0644 and 493 for 0755.`;
}

export const volume = byVersion((version) => {
  const mode = int32.check(must(OUT_OF_RANGE, modeProblem));
  const path = nonEmptyText.check(must(MOUNT_PATH, innerPathProblem));
  const files = { items: list(fields({ key: needed(nonEmptyText), path: needed(path), mode })), defaultMode: mode };
  const kinds = ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];
  return fields(
    {
      name: needed(dnsLabel),
      emptyDir: fields({ medium: text(), sizeLimit: podQuantity(version) }),
      hostPath: fields({
        path: needed(nonEmptyText.check(must(MOUNT_PATH, hostPathProblem))),
        type: choiceOrEmpty(...kinds),
      }),
      configMap: fields({ name: needed(nonEmptyText), ...files, optional: flag }),
      secret: fields({ secretName: needed(nonEmptyText), ...files, optional: flag }, { name: 'Use "secretName".' }),
      persistentVolumeClaim: fields({ claimName: needed(nonEmptyText), readOnly: flag }, { name: 'Use "claimName".' }),
      nfs: fields({
        server: needed(nonEmptyText),
        path: needed(text(must(MOUNT_PATH, exportProblem))),
        readOnly: flag,
      }),
      csi: fields({
        driver: needed(text(must(NAME, driverProblem))),
        fsType: text(),
        readOnly: flag,
        volumeAttributes: map(text()),
        nodePublishSecretRef: fields({ name: text() }),
      }),
      ...(Object.fromEntries(OTHER_SOURCES.map((name) => [name, anything])) as object),
    },
    { mountPath: "It belongs in a container's volumeMounts. Move it there." },
  );
});

export const volumeMount = byVersion(() =>
  fields(
    {
      name: needed(nonEmptyText),
      mountPath: needed(nonEmptyText),
      subPath: text(must(MOUNT_PATH, innerPathProblem)),
      subPathExpr: text(must(MOUNT_PATH, innerPathProblem)),
      readOnly: flag,
      recursiveReadOnly: text(),
      mountPropagation: oneOf("None", "HostToContainer", "Bidirectional"),
    },
    { path: 'Use "mountPath".', volume: 'Give the volume\'s name as "name".' },
  ),
);

export type Volume = TypeOf<typeof volume>;
export type VolumeMount = TypeOf<typeof volumeMount>;
export type Volumes = Val<Body<Volume>[]> | undefined;

export function checkVolumes(volumes: Volumes, at: Path, report: Report): void {
  for (const { item, path } of placed(volumes, at)) {
    // pkg/apis/core/v1/defaults.go, `SetDefaults_Volume`
    if (hasNone(item, SOURCES)) report.add(NO_SOURCE, path);
    checkAtMostOne(item, SOURCES, path, report);
  }
  checkDistinctNames(placed(volumes, at), report);
}

export function checkMounts(
  written: Val<Body<VolumeMount>[]> | undefined,
  volumes: Volumes,
  at: Path,
  report: Report,
): void {
  const mounts = placed(written, at);
  const names = isUnknown(volumes) ? volumes : itemsOf(volumes).map(({ name }) => name);
  for (const { item, path } of mounts) {
    report.check([item.name, names], ([name, known]) => {
      if (known.includes(name)) return;
      const advice = didYouMean(name, known) || " Add it to volumes, or remove the mount.";
      report.add(
        NO_VOLUME,
        [...path, "name"],
        `A container mounts ${quote(name)}, and the pod has no such volume.${advice}`,
      );
    });
  }

  const folders = mounts.map(({ item }) => item.mountPath);
  forEachRepeat(folders, report, (folder, i) => {
    const message = `A volume is mounted at ${quote(folder)} already. Choose another path.`;
    report.add(MOUNT_PATH, [...mounts[i].path, "mountPath"], message);
  });
}
