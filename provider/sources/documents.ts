/** The one reader of every command: from files, folders and standard input to the documents that they hold. */
import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { MAX_YAML_MIB } from "./bounds";
import { contentsOf, type Contents } from "./contents";
import { MEBIBYTE, readSource, unreadable, type Source } from "./files";
import { FileList, isCode, isFolder, isWithin } from "./folders";
import { isKustomizationName, kustomizationAmong, kustomizationIn, type Kustomization } from "./kustomization";
import type { Document, FileFinding } from "./located";
import { isOurManifest } from "./manifests";
import { passedOverIn } from "./passed-over";
import { isSurelyPool, readsLikePool } from "./pool-files";
import { MAX_PULUMI_JSON_MIB } from "./pulumi-json";
import { Repository, declaresOurs, type FolderFile } from "./repository";
import { Unrendered, Unusable } from "./unusable";
import { valuesIn } from "./yaml";

export interface ReadOptions {
  /** The globs of --exclude. */
  exclude?: string[];
  /** The limit on each file that is no preview and no stack export. */
  maxYamlMiB?: number;
}

export interface ReadFiles {
  documents: Document[];
  /** On how the files are written. What cannot be read at all is thrown as `Unusable`. */
  warnings: FileFinding[];
  /** The files that were found in folders. */
  repository: Repository;
}

type Read = Pick<Contents, "documents" | "warnings">;
type ReadInFolder = Read &
  Pick<FolderFile, "values" | "isUnread" | "isTemplate" | "doubt" | "kustomization" | "inputs">;

const TEMPLATE =
  "This is a template or a program that may make objects of Karpenter or Kueue, which are not read. Give the manifests that it makes.";
const EMBEDDED =
  "This is no manifest, but it holds objects of Karpenter or Kueue, or parts of them, which are not read. Give them as manifests.";
const UNSURE_POOL =
  "This has some inputs of a pool, but mostly other fields, so it is passed over. To have it read as a pool, name the file itself.";
const NO_MANIFEST =
  'A document of this file is no manifest and no pool, so it is passed over. Remove it, or the "---" ahead of it if it belongs to the object above.';
const UNPARSED =
  "This file cannot be read as YAML, and mentions Karpenter or Kueue. To see why it cannot be read, name the file itself.";
const BROKEN_KUSTOMIZATION =
  "This kustomization cannot be read as YAML, so its bases and patches are not known. To see why, name the file itself.";
const DANGLING = "This is a link that leads nowhere. Correct it, or check out what it leads to.";
const LEAVE_OUT = "If it is not meant for workpool, leave it out with --exclude.";

/** A label or an annotation, as on a job. */
const OUR_PREFIX = /(karpenter\.[\w.]+|kueue\.x-k8s\.io)\//;

function unread(doubt?: string): ReadInFolder {
  return { documents: [], warnings: [], isUnread: true, doubt };
}

function template(isOurs: boolean): ReadInFolder {
  return { ...unread(isOurs ? TEMPLATE : undefined), isTemplate: true };
}

/** A chart's template may be valid YAML, with maps in place of its expressions. */
function isChartTemplate({ name, text }: Source): boolean {
  const steps = dirname(name).split(sep);
  const depth = steps.lastIndexOf("templates");
  if (depth < 0 || !text.includes("{{")) return false;
  return existsSync(join(steps.slice(0, depth).join(sep), "Chart.yaml"));
}

/** A broken file of ours stops the command, since every answer would lack its objects. */
async function unparsed({ name, text }: Source, error: unknown): Promise<ReadInFolder> {
  if (!(error instanceof Unusable)) throw error;

  const isOurs = declaresOurs(text) || (await readsLikePool(text));
  if (error instanceof Unrendered) return template(isOurs);
  if (isOurs) throw new Unusable(`${error.message} ${LEAVE_OUT}`);
  if (isKustomizationName(basename(name))) return unread(BROKEN_KUSTOMIZATION);
  return unread(OUR_PREFIX.test(text) ? UNPARSED : undefined);
}

async function doubtAbout(strays: unknown[], file: string, isOurs: boolean): Promise<string | undefined> {
  if (declaresOurs(JSON.stringify(strays))) return EMBEDDED;
  if (isOurs && strays.length > 0) return NO_MANIFEST;

  const isChartValues = basename(file).includes("values");
  const areLikePools = await Promise.all(strays.map(isSurelyPool));
  return areLikePools.includes(true) && !isChartValues ? UNSURE_POOL : undefined;
}

async function sorted({ documents, warnings, strays, values }: Contents, { name }: Source): Promise<ReadInFolder> {
  const kustomization = kustomizationAmong(strays, name);

  const isOurs = documents.some((document) => document.type !== "manifest" || isOurManifest(document.value));
  return {
    documents,
    // A warning with no path is on a whole object, which kubectl would lose.
    warnings: warnings.filter(({ path }) => isOurs || path.length === 0),
    values,
    isUnread: strays.length > 0 || documents.length === 0,
    doubt: kustomization ? undefined : await doubtAbout(strays, name, isOurs),
    kustomization,
  };
}

/** The paths that Terraform code spells out, as in `file("${path.module}/boot/start.sh")`. */
function filesNamedIn({ name, text }: Source): string[] {
  const paths = [...text.matchAll(/file\w*\( *"(?:\$\{path\.\w+\}\/)?([\w.][\w./-]*)"/g)];
  return paths.map(([, path]) => join(dirname(name), path));
}

function readInFolder(source: Source, maxYamlMiB: number): Promise<ReadInFolder> | ReadInFolder {
  if (source.name.endsWith(".tf")) return { ...template(declaresOurs(source.text)), inputs: filesNamedIn(source) };
  if (isCode(source.name) || isChartTemplate(source)) return template(declaresOurs(source.text));
  return contentsOf(source, true, maxYamlMiB).then(
    (contents) => sorted(contents, source),
    (error: unknown) => unparsed(source, error),
  );
}

async function readFound(file: string, folder: string, maxYamlMiB: number): Promise<FolderFile & Read> {
  if (!existsSync(file)) return { file, folder, text: "", ...unread(DANGLING) };

  const source = await readSource(file, MAX_PULUMI_JSON_MIB);
  return { file, folder, text: source.text, ...(await readInFolder(source, maxYamlMiB)) };
}

/** It may be large, and no text. Only whether it changes matters. */
async function readInput(file: string, folder: string): Promise<FolderFile & Read> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash).catch((error: unknown) => {
    throw unreadable(file, error);
  });
  return { file, folder, text: hash.digest("hex"), ...template(false) };
}

/** Lists what a kustomization names, since that may lie outside the folder. */
function follow({ resources, patches, inputs }: Kustomization, folder: string, list: FileList): void {
  for (const path of [...resources.values(), ...patches, ...inputs]) {
    if (path === undefined) continue;
    const file = isFolder(path) ? kustomizationIn(path) : path;
    if (file === undefined) list.addFolder(path, folder);
    else list.addFile(file, folder);
  }
}

/** `files` are files, folders and "-". */
export async function readDocuments(files: string[], options: ReadOptions = {}): Promise<ReadFiles> {
  const { exclude, maxYamlMiB = MAX_YAML_MIB } = options;
  const list = new FileList(files, exclude);
  const all: Read[] = [];
  const found: (FolderFile & Read)[] = [];
  for (const { file, folder, isInput } of list.files()) {
    if (folder === undefined) {
      all.push(await contentsOf(await readSource(file, MAX_PULUMI_JSON_MIB), false, maxYamlMiB));
      continue;
    }

    const read = isInput ? await readInput(file, folder) : await readFound(file, folder, maxYamlMiB);
    if (read.kustomization) follow(read.kustomization, folder, list);
    for (const input of read.inputs ?? []) if (existsSync(input)) list.addInput(input, folder);
    all.push(read);
    found.push(read);
  }

  // A patch looks like a manifest, but is only a part of one. Its kustomization is named for it.
  const patches = new Set(
    found.flatMap(({ kustomization }) => kustomization?.patches ?? []).map((path) => resolve(path)),
  );
  for (const read of found) if (patches.has(resolve(read.file))) Object.assign(read, unread());

  const repository = new Repository(found);
  return {
    documents: all.flatMap(({ documents }) => documents),
    warnings: [...all.flatMap(({ warnings }) => warnings), ...passedOverIn(repository)],
    repository,
  };
}

/** What the file of a deployer, of its source or of a kustomization with another name has. */
const APPLIES_FILES = /toolkit\.fluxcd\.io\/v|argoproj\.io\/v|kustomize\.config\.k8s\.io\/v/;

/** A checkout may be large, so a file is parsed only if it may apply others. */
async function skimmed(file: string, root: string): Promise<FolderFile> {
  const stats = statSync(file, { throwIfNoEntry: false });
  const isReadable = stats?.isFile() && stats.size <= MAX_YAML_MIB * MEBIBYTE;
  const text = isReadable ? (await readSource(file, MAX_YAML_MIB)).text : "";
  if (isCode(file)) return { file, folder: root, text, isUnread: true, isTemplate: true };

  const mayApplyOthers = isKustomizationName(basename(file)) || APPLIES_FILES.test(text);
  const values = mayApplyOthers ? valuesIn(text) : undefined;
  return { file, folder: root, text, values, isUnread: true, kustomization: kustomizationAmong(values ?? [], file) };
}

interface CheckoutOptions extends Pick<ReadOptions, "exclude"> {
  /** The file or folder in it that was given, from which the globs of `exclude` start. */
  given: string;
  /** The root of the checkout that it is compared with, which may lie inside it. */
  other: string;
}

/** The files of a whole checkout, by their absolute paths. It gives no objects, and a broken file does not stop it. */
export async function readCheckout(root: string, { given, other, exclude }: CheckoutOptions): Promise<Repository> {
  const list = new FileList([], exclude);
  const holdsOther = other !== root && isWithin(root, other);
  const found: FolderFile[] = [];
  try {
    list.addFolder(root, given);
    if (!isFolder(given)) list.addFile(resolve(given), given);

    for (const { file, isInput } of list.files()) {
      if (isInput || (holdsOther && isWithin(other, file))) continue;
      const read = await skimmed(file, root);
      if (read.kustomization) follow(read.kustomization, given, list);
      found.push(read);
    }
  } catch (error) {
    throw unreadable(root, error, "a folder");
  }
  return new Repository(found);
}
