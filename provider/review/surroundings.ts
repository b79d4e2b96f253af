/** What the rest of a checkout does to the objects that are reviewed. It is compared only in what may reach them. */
import { basename, dirname, relative, resolve } from "node:path";
import { canonical, dig, groupBy, listAt, unique } from "../core/data";
import { say, shownFew, verbatim, type Words } from "../core/saying";
import type { Doc } from "../kinds/doc";
import { isJudged } from "../rules/check";
import { appliersOf, mayEdit, type Applied, type Applier } from "../sources/appliers";
import { carriersOf, passedOnBy, type Carriers } from "../sources/carriers";
import { checkoutsOf } from "../sources/checkout";
import { inputsOf, renderedWith } from "../sources/deployer-inputs";
import { readCheckout } from "../sources/documents";
import { isFolder, isWithin } from "../sources/folders";
import { isKustomizationName } from "../sources/kustomization";
import { filesListed, type ObjectInFile } from "../sources/named-objects";
import { isPlainManifest } from "../sources/objects";
import { pathInFolder, type FolderFile, type Repository } from "../sources/repository";
import { ignoredAmong } from "../sources/source-ignore";
import { Unusable } from "../sources/unusable";
import { assignmentsTo, without } from "../sources/variable-values";
import type { GivenObjects } from "./copies";
import { COPYING, PATCHED, isSkipped, mentionsBearing } from "./unread-files";
import { unseenFile, type Unseen } from "./update";

const APPLIES =
  'It may have a say in whether or how the objects are applied, and it changes. Review the manifests that it leads to, as with "kubectl kustomize", "flux build" or "helm template".';
const IGNORES =
  "Flux leaves out other files than before, among those that hold the objects or lead to them. An object that is left out may be deleted.";

/** One side of the update. */
interface Checkout extends Carriers {
  given: GivenObjects;
  repository: Repository;
  /** The objects that were given and may bear on nodes or jobs, by their files. A chart's template has none. */
  objects: Map<FolderFile, Doc[]>;
}

/** One thing that a file does to the objects. */
interface Influence {
  file: FolderFile;
  /** Equal on both sides if it does the same. It is not for showing. */
  what: unknown;
}

interface Place {
  /** A file's path from the folder that was given, as a base outside that folder has. */
  name: string;
  isOutside: boolean;
}

function manifestsOf(objects: Iterable<[FolderFile, Doc[]]>): Applied[] {
  return Array.from(objects, ([file, docs]) => ({ file, manifests: docs.map(({ manifest }) => manifest) }));
}

function checkoutOf(given: GivenObjects, repository: Repository): Checkout {
  const byPath = groupBy(given.objects.docs.filter(isPlainManifest), (doc) => resolve(doc.origin([]).file ?? ""));
  const isOfGivenChart = (one: FolderFile): boolean =>
    given.repository.byPath.has(one.file) && repository.chartOf(one) !== undefined;

  const files = repository.files.filter((one) => (byPath.has(one.file) || isOfGivenChart(one)) && mentionsBearing(one));
  const objects = new Map(files.map((one) => [one, byPath.get(one.file) ?? []]));
  return { given, repository, objects, ...carriersOf(manifestsOf(objects), repository) };
}

function placeOf({ file }: FolderFile, { given }: Checkout): Place {
  const folder = isFolder(given.file) ? given.file : dirname(given.file);
  return { name: relative(folder, file), isOutside: !given.repository.byPath.has(file) };
}

/** The files that were given are compared whole, by `unseenFiles`. */
function outside<T extends Place>(places: T[]): T[] {
  return places.filter(({ isOutside }) => isOutside);
}

function wholeText(file: FolderFile): Influence {
  return { file, what: file.text };
}

function ownInfluences(applier: Applier, repository: Repository): Influence[] {
  const { file, name, settings, patches } = applier;
  const listedPatches = patches.map((patch) => [patch.target, pathInFolder(patch.file)]);
  const copiesValues = COPYING.some((field) => field in settings);
  const copiedFrom = copiesValues ? [...repository.reachOf(file)] : [];
  return [
    { file, what: [name, settings, listedPatches] },
    ...patches.map((patch, position) => ({ file: patch.file, what: [name, position, patch.body] })),
    ...[...copiedFrom, ...inputsOf(applier, repository)].map(wholeText),
  ];
}

function namedInfluences({ file, manifest }: ObjectInFile, repository: Repository): Influence[] {
  const generatedFrom = ["files", "envs"].flatMap((field) => listAt(manifest.spec, field));
  const { metadata, ...contents } = manifest;
  const isSource = String(manifest.apiVersion).startsWith("source.toolkit.fluxcd.io/");
  return [
    { file, what: [dig(metadata, "name"), without(isSource ? ["interval", "timeout"] : [], contents)] },
    ...filesListed(generatedFrom, file, repository).map(wholeText),
  ];
}

/** Which files each applier takes, of those that are on both sides. */
function listings({ appliers }: Checkout, onBothSides: Set<string>): Influence[] {
  return appliers.flatMap(({ file, name, applied }) => {
    const paths = applied.map((one) => pathInFolder(one.file)).filter((path) => onBothSides.has(path));
    return paths.map((path) => ({ file, what: [name, path] }));
  });
}

/** Flux applies all files below its path, until it meets a folder with a kustomization. */
function kustomizationsAbove({ repository, files }: Checkout): Influence[] {
  const outsideCharts = files.filter((one) => !one.kustomization && repository.chartOf(one) === undefined);
  const isAbove = ({ file }: FolderFile): boolean =>
    isKustomizationName(basename(file)) && outsideCharts.some((one) => isWithin(dirname(file), one.file));
  return repository.files.filter(isAbove).map((file) => ({ file, what: "is there" }));
}

/** The values of variables are compared apart. Where the objects have none, it does not matter what would fill them in. */
function edits(checkout: Checkout, hasVariables: boolean): Influence[] {
  const { appliers, named, files, repository } = checkout;
  const all = [
    ...appliers.flatMap((applier) => ownInfluences(applier, repository)),
    ...named.flatMap((object) => namedInfluences(object, repository)),
    ...unique(files.flatMap((file) => renderedWith(file, repository))).map(wholeText),
    ...files.filter(isSkipped).map((file) => ({ file, what: "is skipped" })),
    ...kustomizationsAbove(checkout),
  ];
  const unheeded = hasVariables ? ["substitute"] : ["postBuild"];
  return all.map(({ file, what }) => ({ file, what: without(unheeded, what) }));
}

function omissions({ files, appliers, repository }: Checkout): Influence[] {
  const ofPatches = appliers.flatMap(({ patches }) => patches.map((patch) => patch.file));
  const ignored = ignoredAmong(unique([...files, ...ofPatches]), repository);
  return ignored.map(({ file, by }) => ({ file: by, what: pathInFolder(file) }));
}

/** The influences that only one side has. A file with another path may be another cluster's. */
function differing<T extends Influence>(sides: Checkout[], influencesOf: (side: Checkout) => T[]): (T & Place)[] {
  const keyOf = ({ file, what }: Influence): string => canonical([pathInFolder(file), what]);
  const all = sides.map(influencesOf);
  return sides.flatMap((side, i) => {
    const ofOther = new Set(all[1 - i].map(keyOf));
    const own = all[i].filter((influence) => !ofOther.has(keyOf(influence)));
    return own.map((influence) => ({ ...influence, ...placeOf(influence.file, side) }));
  });
}

function textsByPath({ repository }: Checkout): Map<string, string> {
  return new Map(repository.files.map((file) => [pathInFolder(file), file.text]));
}

function values(checkout: Checkout, variables: string[]): (Influence & { variable: string })[] {
  const assignments = assignmentsTo(variables, checkout.appliers, checkout.repository);
  return assignments.map(({ file, name, holder, value }) => ({ file, what: [holder, name, value], variable: name }));
}

/** The names of the files that may patch an object of Karpenter or Kueue which changes. */
function patchersIn(side: Checkout, other: Checkout): string[] {
  const keyOf = (file: FolderFile, { manifest }: Doc): string => canonical([pathInFolder(file), manifest]);
  const ofOther = new Set([...other.objects].flatMap(([file, docs]) => docs.map((doc) => keyOf(file, doc))));

  const changedIn = ([file, docs]: [FolderFile, Doc[]]): [FolderFile, Doc[]] => [
    file,
    docs.filter((doc) => isJudged(doc) && !ofOther.has(keyOf(file, doc))),
  ];
  const changed = manifestsOf([...side.objects].map(changedIn)).filter((one) => one.manifests.length > 0);

  const manifests = changed.flatMap((one) => one.manifests);
  const patchers = appliersOf(changed, side.repository).filter((applier) => mayEdit(applier, manifests));
  return patchers.map(({ file }) => placeOf(file, side).name);
}

/** The kustomizations that are built from a holder of variables, which `unseenFiles` does not know to have a bearing. */
function listersOfHolders({ holders, repository }: Checkout): FolderFile[] {
  return holders.flatMap(({ file }) => repository.builtFrom(file));
}

export interface CheckoutChanges {
  unseen: Unseen[];
  /** The variables to which a file may give another value. */
  changedVariables: string[];
  /** Whether Flux is seen to fill in the objects' variables. */
  fillsInVariables: boolean;
}

function compared(old: Checkout, next: Checkout): CheckoutChanges {
  const sides = [old, next];
  // Objects that are all new, or that all go, are judged as such.
  const comparable = sides.every(({ objects }) => objects.size > 0) ? sides : [];
  const variables = unique(sides.flatMap((side) => side.variables));
  const [oldTexts, nextTexts] = sides.map(textsByPath);
  const onBothSides = new Set([...oldTexts.keys()].filter((path) => nextTexts.has(path)));

  // A file that stays as it is gains or loses its say only through one that changes, which is named instead.
  const inChangedFile = ({ file }: Influence): boolean =>
    oldTexts.get(pathInFolder(file)) !== nextTexts.get(pathInFolder(file));
  const influencesOf = (side: Checkout): Influence[] => [
    ...edits(side, variables.length > 0),
    ...listings(side, onBothSides),
  ];
  const edited = differing(comparable, influencesOf).filter(inChangedFile);
  const listers = sides.flatMap(listersOfHolders);
  const ofListers = edited.filter(({ file }) => listers.includes(file));
  const reassigned = differing(comparable, (side) => values(side, variables)).filter(inChangedFile);

  const reasons = new Map<string, Words>();
  for (const name of [...patchersIn(old, next), ...patchersIn(next, old)]) reasons.set(name, PATCHED);
  for (const { name } of outside(differing(sides, omissions))) reasons.set(name, IGNORES);
  for (const { name } of [...outside(edited), ...ofListers]) reasons.set(name, APPLIES);
  for (const [name, own] of groupBy(reassigned, (one) => one.name)) {
    const names = unique(own.map(({ variable }) => variable));
    reasons.set(name, say`A value for ${shownFew(names)} comes, goes or changes here, and Flux may fill it in.`);
  }

  return {
    unseen: [...reasons].map(([name, reason]) => unseenFile(name, reason)),
    changedVariables: reassigned.map(({ variable }) => variable),
    fillsInVariables: canonical(sides.map(({ appliers }) => passedOnBy(appliers))).includes("postBuild"),
  };
}

function hasManifestsOrChart({ objects, repository }: GivenObjects): boolean {
  return objects.docs.some(isPlainManifest) || repository.files.some((one) => repository.chartOf(one) !== undefined);
}

const NONE: CheckoutChanges = { unseen: [], changedVariables: [], fillsInVariables: false };

export async function surroundingsOf(
  old: GivenObjects,
  next: GivenObjects,
  exclude?: string[],
): Promise<CheckoutChanges> {
  const hasManifests = [old, next].some(hasManifestsOrChart);
  if (!hasManifests) return NONE;

  const [oldRoot, nextRoot] = checkoutsOf(old.file, next.file) ?? [resolve(old.file), resolve(next.file)];
  if (!isFolder(oldRoot) || !isFolder(nextRoot)) return NONE;

  try {
    const before = await readCheckout(oldRoot, { given: old.file, other: nextRoot, exclude });
    const after = await readCheckout(nextRoot, { given: next.file, other: oldRoot, exclude });
    return compared(checkoutOf(old, before), checkoutOf(next, after));
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    const reason = say`The rest of its checkout is not read, and may change how the objects are applied. ${verbatim(error.message)}`;
    return { ...NONE, unseen: [unseenFile(next.file, reason)] };
  }
}
