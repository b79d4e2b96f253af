/** From any files to one set of objects. */
import type { AddedType } from "../clouds/machine";
import { dig, isFields, listAt, unique, canonical, groupBy, repeats, type Fields } from "../core/data";
import type { Finding } from "../core/findings";
import { NOT_KNOWN } from "../core/shape-faults";
import { DEFAULT_CLUSTER, Doc, type Declaration } from "../kinds/doc";
import { objectKey } from "../kinds/identity";
import { ObjectSet } from "../kinds/set";
import type { Draft, Setting } from "../pool/plan";
import { readDocuments, type ReadFiles } from "./documents";
import { NOT_READ } from "./file-rules";
import { nameOfFile } from "./files";
import { withInstanceTypes } from "./instance-types";
import { findingAt, formatFileFinding, type Document, type Located, type FileFinding } from "./located";
import { namesOurObjects, passedOverAs } from "./programs";
import { foreignResourcesIn, type ForeignResource } from "./pulumi-foreign";
import { failuresOf } from "./pulumi-json";
import { UNKNOWN, docsOfPreview, docsOfStack } from "./pulumi-state";
import { Unusable } from "./unusable";
import { withOpenVariables } from "./variables";

export interface Sources {
  objects: ObjectSet;
  pools: Draft[];
  foreign: ForeignResource[];
  /** On how the files are written, and on the pools' inputs. The rules on objects have not run. */
  findings: Finding[];
}

const MAX_POOLS = 5000;

/** A pool's inputs, from a pool file or a program. */
export interface WrittenPool extends Located {
  value: unknown;
  /** Only a program has these: the Pulumi names of the resource and of its Kubernetes provider. */
  name?: string;
  provider?: string;
  declaration?: Declaration;
}

export function poolsIn(documents: Document[]): WrittenPool[] {
  const pools = documents.flatMap((document): WrittenPool[] => {
    if (document.type === "program") return document.pools;
    return document.type === "pool" ? [document] : [];
  });
  if (pools.length <= MAX_POOLS) return pools;
  throw new Unusable(`${pools[MAX_POOLS].file}: one call takes ${MAX_POOLS} pools at most. Give fewer at a time.`);
}

/** A preview would know a value that comes from the program's configuration, so the rule's own words would mislead. */
export function reworded(finding: Finding): Finding {
  if (finding.rule !== NOT_KNOWN.id) return finding;
  const advice = `This decides which objects exist, and its value is known only when the program runs. Write the value out, or let "pulumi preview" check this pool.`;
  return { ...finding, message: finding.message.replace(NOT_KNOWN.summary, advice) };
}

export function settingOf({ file, position, name, provider, declaration }: WrittenPool): Setting {
  return {
    declaration,
    cluster: name === undefined ? undefined : (provider ?? DEFAULT_CLUSTER),
    position: (input) => ({ file, ...position(input) }),
  };
}

function docAt(
  manifest: Fields,
  { file, position, declaration }: Located & { declaration?: Declaration },
  cluster?: string,
): Doc {
  return new Doc(manifest, {
    cluster,
    declaration,
    origin: (path) => ({ path, isInput: false, file, ...position(path) }),
  });
}

/** Pulumi makes up the name of an object that has none. */
function autoNamed(manifest: Fields): Fields {
  const metadata = manifest.metadata ?? {};
  return isFields(metadata) ? { ...manifest, metadata: { name: UNKNOWN, ...metadata } } : manifest;
}

function docsIn(document: Document): Doc[] {
  switch (document.type) {
    case "manifest":
      return [docAt(withOpenVariables(document.value), document)];
    case "program":
      return document.manifests.map((item) => docAt(autoNamed(item.value), item, item.provider ?? DEFAULT_CLUSTER));
    case "preview":
      return docsOfPreview(document.value, document.file);
    case "stack":
      return docsOfStack(document.value, document.file);
    case "pool":
      return [];
  }
}

/** What a preview does not show. */
function gapsIn(document: Document): Finding[] {
  if (document.type !== "preview") return [];
  const sames = listAt(document.value, "steps").filter((step) => dig(step, "op") === "same");
  const gap = (message: string): Finding[] => [findingAt(document, NOT_READ, [], message)];
  if (failuresOf(document.value).length > 0)
    return gap(
      "The preview failed, so it may lack objects. Correct its errors, and run it again. If a pool's guard refused it, run it with WORKPOOL_GUARD=warn.",
    );
  if (Number(dig(document.value, "changeSummary", "same")) > sames.length)
    return gap("The preview leaves out the objects that do not change. Run it with --show-sames.");
  return [];
}

function statesIn(document: Document): unknown[] {
  if (document.type === "stack") return listAt(document.value, "deployment", "resources");
  return document.type === "preview" ? listAt(document.value, "steps").map((step) => dig(step, "newState")) : [];
}

/** The patches of a preview or a stack export, which edit objects that the stack does not own. */
function patchesIn(document: Document): FileFinding[] {
  const types = statesIn(document).flatMap((state) => {
    const type = dig(state, "type");
    const isPatch = typeof type === "string" && type.endsWith("Patch");
    return isPatch && namesOurObjects(type) ? type : [];
  });
  return unique(types).map((type) => findingAt(document, NOT_READ, [], passedOverAs(type)));
}

export interface ObjectOptions {
  /** Those of --instance-types, which hold for all NodePools. */
  addedTypes?: AddedType[];
  /** The globs of --exclude. */
  exclude?: string[];
}

export function nothingToRead(files: string[], warnings: FileFinding[]): Unusable {
  const message = `${files.map(nameOfFile).join(", ")}: there is nothing to read. Give manifests, a pool's inputs, a Pulumi YAML program, a preview or a stack export.`;
  return new Unusable([...warnings.map(formatFileFinding), message].join("\n"));
}

/** `files` are files, folders and "-". */
export async function readObjects(files: string[], { addedTypes, exclude }: ObjectOptions = {}): Promise<Sources> {
  const read = await readDocuments(files, { exclude });
  if (read.documents.length === 0) throw nothingToRead(files, read.warnings);
  return sourcesOf(read, addedTypes);
}

export async function sourcesOf({ documents, warnings }: ReadFiles, addedTypes?: AddedType[]): Promise<Sources> {
  const pools: Draft[] = [];
  for (const written of poolsIn(documents)) {
    // Manifests alone need none of the pool's code.
    const { draft } = await import("../pool/plan");
    pools.push(await draft(written.value, written.name, settingOf(written)));
  }

  const docs = [...pools.flatMap((pool) => pool.docs), ...documents.flatMap(docsIn)];
  return {
    objects: new ObjectSet(addedTypes === undefined ? docs : withInstanceTypes(docs, addedTypes)),
    pools,
    foreign: documents.flatMap(foreignResourcesIn),
    findings: [
      ...warnings,
      ...documents.flatMap(gapsIn),
      ...documents.flatMap(patchesIn),
      ...pools.flatMap(({ findings }) => findings.map(reworded)),
    ],
  };
}

/** Without what the server changes between two calls. */
export function contentOf({ manifest }: Doc): string {
  const metadata = ["namespace", "labels", "annotations"].map((field) => dig(manifest, "metadata", field));
  return canonical({ ...manifest, metadata, status: undefined });
}

/** Two Pulumi resources with one object are no copies, since each would delete it for both. */
export function isPlainManifest(doc: Doc): boolean {
  return doc.pool === undefined && doc.id.cluster === undefined && doc.origin([]).urn === undefined;
}

/** The set, less each manifest that is equal to an earlier one. Calls of kubectl that overlap list an object twice. */
export function withoutCopies(objects: ObjectSet): ObjectSet {
  const named = objects.docs.filter(({ id }) => id.name !== "");
  const namesakes = groupBy(named, ({ id }) => objectKey(id));
  const copies = new Set<Doc>();
  for (const docs of namesakes.values()) {
    const manifests = docs.length > 1 ? docs.filter(isPlainManifest) : [];
    for (const [repeat] of repeats(manifests.map(contentOf))) copies.add(manifests[repeat]);
  }
  return copies.size === 0 ? objects : new ObjectSet(objects.docs.filter((doc) => !copies.has(doc)));
}
