/** Changes to what installs Karpenter, Kueue and other add-ons: their CRDs, and Helm releases and the like. */
import { canonical, dig } from "../../core/data";
import { merged } from "../../core/held";
import { say, shown } from "../../core/saying";
import type { Doc } from "../../kinds/doc";
import { groupOf, isNodeClassKind, kindKey, objectKey, textAt, type Identity } from "../../kinds/identity";
import { JOB_KINDS } from "../../kinds/jobs/job-kinds";
import { KARPENTER, KUEUE } from "../../kinds/kind";
import type { AnyObject } from "../../kinds/metadata";
import type { ObjectSet } from "../../kinds/set";
import { treatmentOfKind } from "../../sources/jobs/other-objects";
import { namesOurObjects } from "../../sources/programs";
import { isSettledByText } from "../../sources/variables";
import type { Edit } from "../edit";
import type { Effect } from "../effect";
import type { Judge, Stack } from "../judge";
import { nameOf, type Installed, type Resource } from "../resource";
import { OUR_NAMES, namesAddOn } from "./add-ons";
import { declaresArgoCluster, feedsOf } from "./feeds";

const CRD = "CustomResourceDefinition";
const MOST_TOLD = 3;
const KEEP = "Leave it in the cluster. With Pulumi, set retainOnDelete, run pulumi up, and remove it only then.";

export function isOurGroup(group: string): boolean {
  return /^(karpenter\.|(visibility\.)?kueue\.x-k8s\.io$)/.test(group);
}

export function isOurKind({ group, kind }: Pick<Identity, "group" | "kind">): boolean {
  return isOurGroup(group) || isNodeClassKind(kind);
}

/** A CRD is named after its kind's plural and its group. */
function groupOfCrd(name: string): string {
  return name.slice(name.indexOf(".") + 1);
}

function isOurCrd(name: string): boolean {
  return isOurGroup(groupOfCrd(name)) || name === "nodeclasses.eks.amazonaws.com";
}

/** The API server deletes every object of a kind with its CRD. A NodePool owns its NodeClaims, which own the nodes. */
function crdDeletion(name: string): Effect {
  const gone = say`The CRD ${shown(name)} is deleted, and with it every such object in the cluster.`;
  if ([`nodepools.${KARPENTER}`, `nodeclaims.${KARPENTER}`].includes(name))
    return {
      nodes: "all",
      jobs: "evicted",
      takes: "removal",
      nodePools: "all",
      reason: say`${gone} All of Karpenter's nodes are drained at once.`,
      saferWay: KEEP,
    };
  return { jobs: name === `workloads.${KUEUE}` ? "evicted" : "stranded", reason: gone, saferWay: KEEP };
}

const ourCrd: Judge = { affects: "nodes", judged: [], deleted: (doc) => [crdDeletion(nameOf(doc))] };

const otherCrd: Judge = {
  affects: "jobs",
  deleted: () => [{ jobs: "unknown", reason: "It is deleted, and with it every such object in the cluster." }],
};

/** Undefined if the objects of its kind are no jobs, and are known to have no bearing. */
export function crdJudge(name: string): Judge | undefined {
  if (isOurCrd(name)) return ourCrd;

  const group = groupOfCrd(name);
  const isOfJobs = JOB_KINDS.some(({ apiVersion }) => groupOf(apiVersion) === group);
  return isOfJobs || treatmentOfKind({ group, kind: "" }) !== "harmless" ? otherCrd : undefined;
}

export const UNSEEN_CHANGE: Effect = {
  nodes: "unknown",
  jobs: "unknown",
  reason: "It may change Karpenter, Kueue or their objects, in ways that cannot be seen here.",
};

/** A patch that takes out the fields which say how often Flux looks at an object, and how long it waits. */
const WITHOUT_PACE = {
  spec: { interval: null, retryInterval: null, timeout: null, chart: { spec: { interval: null } } },
};

function changesOnlyPace({ before, after }: Edit<AnyObject>): boolean {
  if (!after.doc.id.group.endsWith(".toolkit.fluxcd.io")) return false;

  const old = merged(before.doc.manifest, WITHOUT_PACE);
  const next = merged(after.doc.manifest, WITHOUT_PACE);
  return canonical(old) === canonical(next) && isSettledByText(next);
}

/** For an object that acts through others, which cannot be seen. */
function opaque(effect: Effect): Judge {
  return {
    affects: "nodes",
    created: () => [effect],
    edited: (edit) => (changesOnlyPace(edit) ? [] : [effect]),
    deleted: () => [effect],
  };
}

/** For a patch, what feeds a release, or a release of which only the name tells that it is ours. */
export const indirect = opaque(UNSEEN_CHANGE);

function uninstallEffects(gone: Installed[]): Effect[] {
  const effects = gone.flatMap(({ group, kind, name }): Effect[] => {
    if (kind === CRD) return isOurCrd(name) ? [crdDeletion(name)] : [];
    if (group !== KARPENTER || kind !== "NodePool") return [];
    const reason = say`The NodePool ${shown(name)} is deleted, which drains every node at once.`;
    return [{ nodes: "all", jobs: "evicted", takes: "removal", nodePools: [name], reason }];
  });
  if (effects.length === 0) return [UNSEEN_CHANGE];

  const ofNodes = effects.filter(({ nodes }) => nodes);
  return (ofNodes.length > 0 ? ofNodes : effects).slice(0, MOST_TOLD);
}

/** The fields that name a chart or a folder, in Pulumi's, Flux's and Argo CD's resources. */
function namesOf(doc: Doc): string {
  const fields = [["chart"], ["spec", "chart"], ["spec", "chartRef"], ["spec", "path"]];
  const sources = [dig(doc.manifest, "spec", "source"), dig(doc.manifest, "spec", "sources")].flat();
  return canonical([
    nameOf(doc),
    fields.map((path) => dig(doc.manifest, ...path)),
    sources.map((one) => [dig(one, "chart"), dig(one, "path")]),
  ]);
}

/** Pulumi's, Flux's and kustomize's, which has no group. */
const CHARTS = ["helm.sh/Release", "helm.toolkit.fluxcd.io/HelmRelease", "/HelmChartInflationGenerator"];
/** They deploy a folder or a chart. What a folder holds cannot be told from its name. */
const DEPLOYERS = [
  "kustomize.toolkit.fluxcd.io/Kustomization",
  "argoproj.io/Application",
  "argoproj.io/ApplicationSet",
];

/** Pulumi shows each object that these make. The first version of some has no group. */
const GENERATORS = /^(helm\.sh\/Chart|(yaml)?\/Config(File|Group)|(kustomize)?\/Directory)$/;

export function isInstaller(doc: Doc): boolean {
  return isRelease(doc) || GENERATORS.test(kindKey(doc.id));
}

function isRelease({ id }: Doc): boolean {
  return [...CHARTS, ...DEPLOYERS].includes(kindKey(id));
}

function hasNoBearing({ group, kind, name }: Installed): boolean {
  if (kind === CRD) return crdJudge(name) === undefined;
  return treatmentOfKind({ group, kind }) === "harmless" && kind !== "PodDisruptionBudget" && !namesAddOn(name);
}

/** Charts that hold only an application's pods and its settings. */
const APPLICATION_CHART = /^([\w-]+-)?dashboards?$|^(grafana|external-dns|oauth2-proxy|headlamp|podinfo)$/;

/** Where Pulumi, Flux and Argo CD have the name of a published chart. */
const CHART_FIELDS = [["chart"], ["spec", "chart", "spec", "chart"], ["spec", "source", "chart"]];

function isOfApplication({ manifest }: Doc): boolean {
  return CHART_FIELDS.some((path) => APPLICATION_CHART.test(textAt(manifest, ...path) ?? ""));
}

/** A chart that is not known may hold anything. Only Pulumi lists its objects. */
function isShownHarmless({ doc, installs }: Resource): boolean {
  if (installs.length === 0) return isOfApplication(doc);
  return installs.every(hasNoBearing) && !namesAddOn(namesOf(doc));
}

const unreadChart = opaque({
  nodes: "unknown",
  jobs: "unknown",
  reason: "Its chart is not read, and may hold a NodePool, a queue, a DaemonSet or a controller that acts on nodes.",
  saferWay:
    'Review the output of "helm template". If the chart has no bearing on nodes or jobs, accept it with --allow.',
});

function isOurRelease({ doc, installs }: Resource): boolean {
  const type = kindKey(doc.id);
  const isOurs = (one: Installed): boolean => isOurKind(one) || OUR_NAMES.test(one.name);
  if (DEPLOYERS.includes(type) && dig(doc.manifest, "spec", "source", "chart") === undefined) return true;
  if (!isRelease(doc)) return false;

  // Some charts only write out the objects that their values hold.
  return OUR_NAMES.test(namesOf(doc)) || installs.some(isOurs) || namesOurObjects(doc.manifest);
}

/** For `ObjectSet.index`. */
function feeds({ docs }: ObjectSet): Set<string> {
  return feedsOf(docs.filter(isRelease), docs);
}

/** `sides` are the resource before and after the update, as far as it is on each. Undefined unless it is or feeds a release that has a bearing. */
export function releaseJudge(sides: Resource[], { before, after }: Stack): Judge | undefined {
  const { doc } = sides[0];
  if (!sides.some(isOurRelease)) {
    if (isRelease(doc)) return sides.every(isShownHarmless) ? undefined : unreadChart;

    const isFeed = [before, after].some((objects) => objects.index(feeds).has(doc.label));
    const isCluster = sides.some((side) => declaresArgoCluster(side.doc));
    return (isFeed || isCluster) && !isOurGroup(doc.id.group) ? indirect : undefined;
  }

  const listed = sides[0].installs;
  const has = sides.at(-1)!.installs;
  const isCrdChart = listed.length === 0 && namesOf(doc).includes("karpenter-crd");
  const had = isCrdChart ? [{ group: "", kind: CRD, name: `nodepools.${KARPENTER}` }] : listed;

  // A preview that could not render the chart lists nothing.
  const kept = new Set(has.map(objectKey));
  const dropped = has.length === 0 ? [] : listed.filter((one) => !kept.has(objectKey(one)));
  return {
    ...indirect,
    edited: (edit) => (changesOnlyPace(edit) ? [] : uninstallEffects(dropped)),
    deleted: () => uninstallEffects(had),
  };
}
