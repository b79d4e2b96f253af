/** Which of the changed files of two folders may bear on nodes or jobs in a way that their objects do not show. */
import { basename, dirname, join, relative, resolve } from "node:path";
import { canonical } from "../core/data";
import { say, shown, verbatim, type Words } from "../core/saying";
import { isSelector, isWithin } from "../sources/folders";
import { RESOURCE_LISTS, type Kustomization } from "../sources/kustomization";
import { missingBaseText, missingBases } from "../sources/passed-over";
import { declaresOurs, isComponent, pathInFolder, type FolderFile, type Repository } from "../sources/repository";
import { HOLDS_VARIABLES } from "../sources/variable-values";
import { OUR_NAMES } from "./around/add-ons";
import { unseenFile, type Unseen } from "./update";

/** What a file has if it may bear on nodes or jobs. */
const SIGNS = [
  /karpenter|kueue|workpool/i,
  // The cluster, whose version decides the nodes' image.
  /aws_eks_cluster"|terraform-aws-modules\/eks\//,
  // What jobs need on a node, and in a namespace.
  /nvidia|device-plugin/i,
  /\bkind\W{1,4}(DaemonSet|PodDisruptionBudget|ResourceQuota|LimitRange|PriorityClass|RuntimeClass|Namespace)\b/,
  // What deploys other folders.
  /kustomize\.toolkit\.fluxcd\.io\/v|\bkind\W{1,4}Application(Set)?\b/,
];
/** The files of npm, Pulumi and other tools, of which no manifest is made. */
const TOOL_FILE =
  /^(\..+|package(-lock)?|npm-shrinkwrap|pnpm-\w+|[jt]sconfig.*|Pulumi.*|renovate|mkdocs|(docker-)?compose|Taskfile|action)\.\w+$/;
const TOOL_FOLDER = /(^|[\\/])\.(github|gitlab|circleci|buildkite|devcontainer|vscode)[\\/]/;
/** The parts of a kustomization by which one object changes another. */
export const COPYING = ["replacements", "vars", "transformers", "generators"];
/** A template of YAML, such as helmfile's `prod.yaml.gotmpl`. */
const YAML_TEMPLATE = /\.ya?ml\.\w+$/;
/** argoproj/argo-cd: docs/user-guide/directory.md */
const SKIP_MARK = "+argocd:skip-file-rendering";

const SELECTS = "It changes which files of its folder are applied, or how. An object that is left out may be deleted.";
const SKIPS = `It gains or loses "${SKIP_MARK}". Argo CD applies no file with that mark, and may delete its objects.`;
const NOT_HERE =
  'It changes a base that is remote or missing, and that may hold anything. Review the output of "kubectl kustomize".';
const UNREADABLE =
  "It changes, and holds no objects that can be read as they stand. If it is a kustomization, a patch or a template, review the manifests that it makes. If it has no bearing on the cluster, leave it out with --exclude.";
const CHART =
  'This chart changes, and may make objects that bear on nodes or jobs. Review the output of "helm template".';
const COPIED =
  'It copies values between objects, and some of those objects change. Review the output of "kubectl kustomize".';
export const PATCHED =
  'It may edit objects that change, and they were compared without its edits. Review the manifests that it makes, as with "kubectl kustomize" or "flux build".';

export function mentionsBearing(one: FolderFile): boolean {
  return SIGNS.some((sign) => sign.test(one.text)) || OUR_NAMES.test(pathInFolder(one));
}

/** The files of the directory that the file lies in, at any depth. */
function filesBeside({ file }: FolderFile, { files }: Repository): FolderFile[] {
  return files.filter((one) => isWithin(dirname(file), one.file));
}

function isOfTool(one: FolderFile, { files }: Repository): boolean {
  if (one.isTemplate) return false;

  const name = basename(one.file);
  if (!name.startsWith("Pulumi.")) return TOOL_FOLDER.test(pathInFolder(one)) || TOOL_FILE.test(name);

  // A stack's settings bear on whatever its program does.
  const isProgram = ({ file }: FolderFile): boolean =>
    dirname(file) === dirname(one.file) && /^(Pulumi|Main)\.\w+$/.test(basename(file));
  return !files.filter(isProgram).some(mentionsBearing);
}

function actsOnBearing(one: FolderFile, repository: Repository): boolean {
  const users = isComponent(one) ? repository.builtFrom(one) : [one];
  return users.some((user) => [...repository.reachOf(user)].some(mentionsBearing));
}

/** A file that nothing here accounts for may hold anyone's values, so it counts unless it is known to be something else. */
function bears(one: FolderFile, repository: Repository): boolean {
  if (mentionsBearing(one)) return true;

  const users = repository.kustomizationsUsing(one);
  if (users.length > 0) return users.some((user) => actsOnBearing(user, repository));
  if (isOfTool(one, repository)) return false;

  const chart = repository.chartOf(one);
  if (chart !== undefined)
    return repository.files.some((other) => repository.chartOf(other) === chart && mentionsBearing(other));

  if (!one.isTemplate || repository.terraformAround(one).some(mentionsBearing)) return true;
  return YAML_TEMPLATE.test(one.file) && !/^ *kind:/m.test(one.text);
}

/** One file, and the folder around it, on one side of the update. */
interface Version {
  file: FolderFile;
  repository: Repository;
  isNext: boolean;
  otherSide: Repository;
  /** The same file on the other side. */
  other?: FolderFile;
}

function editsOf(kustomization?: Kustomization): string {
  const fields = Object.entries(kustomization?.fields ?? {});
  const edits = fields.filter(([name]) => ![...RESOURCE_LISTS, "apiVersion", "kind", "metadata"].includes(name));
  return canonical([Object.fromEntries(edits), kustomization?.fields.components]);
}

/** Whether a file comes with the update, and so has its objects judged as new. One that is only moved may start to count. */
function isAdded(file: FolderFile, { isNext, otherSide }: Version): boolean {
  return (
    isNext && !otherSide.files.some((other) => pathInFolder(other) === pathInFolder(file) || other.text === file.text)
  );
}

/** The entries that it lists on this side only, each with its path on the disk. */
function ownEntries({ file, other }: Version): [string, string | undefined][] {
  return [...(file.kustomization?.resources ?? [])].filter(([entry]) => !other?.kustomization?.resources.has(entry));
}

function listsUnreadBase({ kustomization }: FolderFile): boolean {
  return [...(kustomization?.resources.values() ?? [])].includes(undefined);
}

/** Whether the kustomization lists the same text on the other side, under another name. */
function isRelisted(listed: FolderFile, { other, otherSide }: Version): boolean {
  const paths = [...(other?.kustomization?.resources.values() ?? [])].filter((path) => path !== undefined);
  return !listed.kustomization && paths.some((path) => otherSide.byPath.get(resolve(path))?.text === listed.text);
}

/** Where only its list of resources differs, it is those that come or go that count. */
function kustomizationBears(version: Version): boolean {
  const { file, repository, other } = version;
  const isEdited = editsOf(file.kustomization) !== editsOf(other?.kustomization);
  if (isEdited && actsOnBearing(file, repository)) return true;

  const listed = ownEntries(version).flatMap(([, path]) => (path === undefined ? [] : repository.at(path)));
  const reached = repository.reachOfAll(listed.filter((one) => !isRelisted(one, version)));
  return [...reached].some((one) => (mentionsBearing(one) || listsUnreadBase(one)) && !isAdded(one, version));
}

/** Flux and Argo CD apply all files of a folder that has no kustomization, and only those that are listed once it has. */
function leavesOut(version: Version): boolean {
  const { file, repository, other, otherSide } = version;
  if (other) return false;

  const onBothSides = new Set(otherSide.files.map(pathInFolder));
  const unlisted = filesBeside(file, repository).filter((one) => !repository.reachOf(file).has(one));
  return unlisted.some((one) => onBothSides.has(pathInFolder(one)) && mentionsBearing(one));
}

function whyKustomizationBears(version: Version): Words | undefined {
  if (ownEntries(version).some(([, path]) => path === undefined)) return NOT_HERE;
  if (leavesOut(version)) return SELECTS;
  return kustomizationBears(version) ? UNREADABLE : undefined;
}

function selectsBearing(selector: FolderFile, repository: Repository): boolean {
  const reached = repository.reachOfAll(filesBeside(selector, repository));
  return [...reached].some(mentionsBearing);
}

export function isSkipped({ text }: FolderFile): boolean {
  return text.includes(SKIP_MARK);
}

function variableSetIn({ file, repository }: Version, variables: string[]): string | undefined {
  const { text, kustomization } = file;
  const isGeneratedFrom = kustomization !== undefined || repository.kustomizationsUsing(file).length > 0;
  if (!isGeneratedFrom && !HOLDS_VARIABLES.test(text)) return undefined;
  return variables.find((name) => new RegExp(`(?<!\\w|\\$\\{)${name}"? *[:=](?![ "']*\\$\\{${name}\\})`).test(text));
}

function whyUnseen(version: Version, variables: string[]): Words | undefined {
  const { file, repository, other } = version;
  const variable = variableSetIn(version, variables);
  if (variable !== undefined) return say`It changes, and may set the variable ${shown(variable)} of the manifests.`;
  if (isSkipped(file) !== isSkipped(other ?? file) && mentionsBearing(file)) return SKIPS;
  if (isSelector(file.file)) return selectsBearing(file, repository) ? SELECTS : undefined;
  if (file.kustomization) return whyKustomizationBears(version);

  if (!file.isUnread || !bears(file, repository)) return undefined;
  return repository.chartOf(file) === undefined ? UNREADABLE : CHART;
}

/** Comments and layout mean nothing in a file that could be parsed. */
function saysTheSame(one: FolderFile, other: FolderFile): boolean {
  if (isSkipped(one) !== isSkipped(other)) return false;
  return one.text === other.text || (one.values !== undefined && canonical(one.values) === canonical(other.values));
}

function changedIn(repository: Repository, otherSide: Repository, isNext: boolean): Version[] {
  const others = new Map(otherSide.files.map((file) => [pathInFolder(file), file]));
  const versions = repository.files.map((file) => ({
    file,
    repository,
    isNext,
    otherSide,
    other: others.get(pathInFolder(file)),
  }));
  return versions.filter(({ file, other }) => !other || !saysTheSame(file, other));
}

function patchersOf({ file, repository }: Version): FolderFile[] {
  if (file.isUnread || !declaresOurs(file.text)) return [];
  const editing = repository.builtFrom(file).filter((one) => repository.editsOurs(one));
  return [...editing, ...repository.deployersPatching(file)];
}

/** The kustomizations that may copy from the file's objects, whatever their kind, into objects with a bearing. */
function copiersOf({ file, repository }: Version): FolderFile[] {
  const copies = (one: FolderFile): boolean => COPYING.some((field) => field in one.kustomization!.fields);
  return repository.builtFrom(file).filter((one) => copies(one) && actsOnBearing(one, repository));
}

/** A chart is named once for all of its files. */
function nameOfPart({ file, repository }: Version): string {
  const chart = repository.chartOf(file);
  return chart === undefined ? pathInFolder(file) : join(relative(file.folder, chart), "Chart.yaml");
}

/** `variables` are the names of the `${...}` in the objects that bear on nodes or jobs. */
export function unseenFiles(old: Repository, next: Repository, variables: string[]): Unseen[] {
  const changed = [...changedIn(next, old, true), ...changedIn(old, next, false)];
  const reasons = new Map<string, Words>();
  for (const file of changed.flatMap(copiersOf)) reasons.set(pathInFolder(file), COPIED);
  for (const file of changed.flatMap(patchersOf)) reasons.set(pathInFolder(file), PATCHED);
  for (const file of next.files)
    for (const entry of missingBases(file)) reasons.set(pathInFolder(file), verbatim(missingBaseText(entry)));

  for (const version of changed) {
    const reason = whyUnseen(version, variables);
    if (reason) reasons.set(nameOfPart(version), reason);
  }
  return [...reasons].map(([name, reason]) => unseenFile(name, reason));
}
