/** All that has a say in how some files are applied: kustomizations, Flux and Argo CD, and whatever applies those in turn. */
import { dirname, join } from "node:path";
import { dig, isFields, listAt, mapValues, remembered, type Fields } from "../core/data";
import { textAt } from "../kinds/identity";
import { PATCH_FIELDS, RESOURCE_LISTS, maySelect } from "./kustomization";
import { mapsIn } from "./named-objects";
import { opaqueDeployersIn } from "./opaque-deployers";
import { declaresOurs, isComponent, type FolderFile, type Repository } from "./repository";
import { valuesIn } from "./yaml";

export interface Patch {
  /** Where its body is written. */
  file: FolderFile;
  target?: Fields;
  /** Its documents, with any patches in them parsed too. */
  body: unknown[];
}

export interface Applied {
  file: FolderFile;
  manifests: unknown[];
}

export interface Applier {
  file: FolderFile;
  /** For a deployer, its name. Under another it is a new one, and the old one may delete what it applied. */
  name?: string;
  /** Its fields, apart from its patches and from those that leave the objects alone. */
  settings: Fields;
  /** What it applies itself: some of the objects, or what carries an influence to them. */
  applied: Applied[];
  /** Those that may select some of what it applies. */
  patches: Patch[];
}

/** They say when a deployer acts, what it does with an object that goes, or which other objects there are. */
const BESIDE_THE_OBJECTS = [
  ..."interval retryInterval timeout wait dependsOn healthChecks healthCheckExprs prune deletionPolicy".split(" "),
  ..."apiVersion kind metadata configMapGenerator secretGenerator generatorOptions".split(" "),
  ...RESOURCE_LISTS.filter((name) => name !== "components"),
];

/** They edit only what has containers or an image. */
const FOR_WORKLOADS = ["images", "replicas"];
const CANDIDATES = new WeakMap<Repository, Candidate[]>();

/** A kustomization, a component or a deployer. */
interface Candidate {
  file: FolderFile;
  fields: Fields;
  applies: Set<FolderFile>;
  /** For a deployer, its own object, which another may apply. */
  manifest?: unknown;
}

function withComponents(user: Candidate, listed: FolderFile[], repository: Repository): Candidate[] {
  const components = [...repository.reachOfAll(listed)].filter(isComponent);
  return [user, ...components.map((file) => ({ file, fields: file.kustomization!.fields, applies: user.applies }))];
}

function candidatesIn(repository: Repository): Candidate[] {
  const componentsOf = (fields: Fields, folder: string): FolderFile[] =>
    listAt(fields, "components").flatMap((entry) => repository.at(join(folder, String(entry))));

  const kustomizations = repository.files.flatMap((file) => {
    if (!file.kustomization) return [];
    const { fields } = file.kustomization;
    const listed = componentsOf(fields, dirname(file.file));
    return withComponents({ file, fields, applies: repository.reachOf(file) }, listed, repository);
  });
  const deployers = repository.deployers.flatMap((deployer) => {
    const { file, path, overlay: fields, manifest } = deployer;
    const listed = path === undefined ? [] : componentsOf(fields, path);
    return withComponents({ file, fields, manifest, applies: repository.appliedBy(deployer) }, listed, repository);
  });
  return [...kustomizations, ...deployers, ...opaqueDeployersIn(repository)];
}

/** A patch for a deployer holds that deployer's patches as text. */
function withPatchesParsed(tree: unknown): unknown {
  if (Array.isArray(tree)) return tree.map(withPatchesParsed);
  if (!isFields(tree)) return tree;
  return mapValues(tree, (value, key) =>
    key === "patch" && typeof value === "string" ? bodyOf(value) : withPatchesParsed(value),
  );
}

function bodyOf(text: string): unknown[] {
  return valuesIn(text)?.map(withPatchesParsed) ?? [text];
}

/** An entry is a path, a patch as text, or a map with one of those. */
function patchOf(entry: unknown, owner: FolderFile, repository: Repository): Patch {
  const written = typeof entry === "string" ? entry : (textAt(entry, "patch") ?? textAt(entry, "path") ?? "");
  const own = repository.byPath.get(join(dirname(owner.file), written));
  const target = dig(entry, "target");
  return { file: own ?? owner, target: isFields(target) ? target : undefined, body: bodyOf(own?.text ?? written) };
}

/** A patch with no target is for the objects of its own kind and name. */
function mayPatch({ target, body }: Patch, manifests: unknown[]): boolean {
  const ownTargets = body.map((value) => ({ kind: dig(value, "kind"), name: dig(value, "metadata", "name") }));
  const targets = target ? [target] : ownTargets;
  return targets.some((one) => manifests.some((manifest) => maySelect(one, manifest)));
}

function applierOf({ file, fields, manifest }: Candidate, applied: Applied[], repository: Repository): Applier {
  const manifests = applied.flatMap((one) => one.manifests);
  const entries = PATCH_FIELDS.flatMap((name) => listAt(fields, name));
  const patches = entries.map((entry) => patchOf(entry, file, repository));
  const mayBeWorkload = manifests.length === 0 || /containers|image/i.test(JSON.stringify(manifests));
  const unheeded = [...BESIDE_THE_OBJECTS, ...PATCH_FIELDS, ...(mayBeWorkload ? [] : FOR_WORKLOADS)];
  const others = Object.entries(fields).filter(([name]) => !unheeded.includes(name));
  const selecting = patches.filter((patch) => mayPatch(patch, manifests));
  return {
    file,
    name: textAt(manifest, "metadata", "name"),
    settings: Object.fromEntries(others),
    applied,
    patches: selecting,
  };
}

/** `repository` is a whole checkout, whose files have absolute paths. */
export function appliersOf(objects: Applied[], repository: Repository): Applier[] {
  const candidates = remembered(CANDIDATES, repository, () => candidatesIn(repository));
  const onTheWay = new Set(objects);
  const found = new Map<Candidate, Applied[]>();

  for (const applied of onTheWay) {
    for (const candidate of candidates.filter(({ applies }) => applies.has(applied.file))) {
      const isDeployer = candidate.manifest !== undefined;
      if (isDeployer && !found.has(candidate)) onTheWay.add({ file: candidate.file, manifests: [candidate.manifest] });
      remembered(found, candidate, () => []).push(applied);
    }
  }
  return [...found].map(([candidate, applied]) => applierOf(candidate, applied, repository));
}

/** A JSON patch that gives a deployer components, or edits one of its patches. */
const EDITS_PATCHES = /^\/spec\/(components|patches\/\d+\/)/;

/** Whether a part of a patch gives a deployer a patch or a component that may edit one of the manifests. */
function passesOnEdit(part: Fields, manifests: unknown[]): boolean {
  const { target, path } = part;
  if (isFields(target)) return manifests.some((manifest) => maySelect(target, manifest));
  return dig(part, "spec", "components") !== undefined || (typeof path === "string" && EDITS_PATCHES.test(path));
}

/** Whether it may patch one of these objects of Karpenter or Kueue, itself or through a deployer that it applies. */
export function mayEdit({ patches, applied }: Applier, objects: unknown[]): boolean {
  const appliedDirectly = applied.flatMap(({ manifests }) => manifests).filter((one) => objects.includes(one));
  const passesOn = ({ body }: Patch): boolean =>
    declaresOurs(JSON.stringify(body)) || mapsIn(body).some((part) => passesOnEdit(part, objects));
  return patches.some((patch) => mayPatch(patch, appliedDirectly) || passesOn(patch));
}
