/** `import` without `--queues`: one pool for each NodePool. It names what no input takes, and leaves that out. */
import { canonical, compact, dig, isFields, nonEmpty, type Fields } from "../core/data";
import { errorsIn, formatFinding, type Finding } from "../core/findings";
import { quote } from "../core/words";
import type { Doc } from "../kinds/doc";
import { isNodeClassKind, objectKey } from "../kinds/identity";
import { KARPENTER, KUEUE } from "../kinds/kind";
import { NODE_POOL_KIND } from "../kinds/node-pool/kind";
import { plan } from "../pool/plan";
import {
  CLASS_REFERENCE,
  PATCH_FORCE,
  SILENTLY,
  classReference,
  classVersion,
  nodePoolInputs,
  writtenMetadata,
  type ClassReference,
  type Warn,
  type WrittenMetadata,
} from "./fields";
import { ImportNotes, LACKS_NAME, copiesByKey, type GivenDoc } from "./given";

export interface Imported {
  pools: Fields[];
  /** Whatever was not carried over as it was. */
  notes: string[];
  failed: boolean;
  /** By a patch, why it is there. */
  reasons: Map<unknown, string[]>;
}

/** A node class that the pool is to own. */
interface OwnedClass {
  doc: Doc;
  spec: unknown;
  metadata: WrittenMetadata;
}

const NO_NODE_POOL =
  'error: There is no NodePool to import. Give the output of "kubectl get nodepools,ec2nodeclasses -o yaml".';

/** The spec of the class, with the kubelet settings of a v1beta1 NodePool if it has none of its own. */
function specWithKubelet(spec: unknown, nodePool: Doc, kubelet: unknown, warn: Warn): unknown {
  if (kubelet === undefined) return spec;

  if (nodePool.version === "v1beta1" && isFields(spec) && spec.kubelet === undefined) {
    warn("spec.template.spec.kubelet belongs to the node class since v1, and is moved there.");
    return { ...spec, kubelet };
  }
  warn("spec.template.spec.kubelet belongs to the node class since v1, and is left out.");
  return spec;
}

function nodePoolMetadata(nodePool: Doc, warn: Warn): WrittenMetadata {
  const metadata = writtenMetadata(nodePool, warn);
  const limits = dig(nodePool.manifest, "spec", "limits");
  const hasNumbers = isFields(limits) && Object.values(limits).some((limit) => typeof limit === "number");
  if (!hasNumbers) return metadata;

  warn(
    'Its limits hold numbers, which become text, so pulumi.com/patchForce is set to take them over. Remove it after the first "pulumi up".',
  );
  return { ...metadata, annotations: { ...metadata.annotations, [PATCH_FORCE]: "true" } };
}

function poolInputsOf(nodePool: Doc, reference: ClassReference, owned: OwnedClass | undefined, warn: Warn): Fields {
  const { fields, kubelet, oldAnnotations } = nodePoolInputs(nodePool.manifest, warn);
  const classSpec = specWithKubelet(owned?.spec, nodePool, kubelet, warn);
  const metadata = nodePoolMetadata(nodePool, warn);

  // The input `metadata` goes on both objects, so where they differ each gets its own by a patch.
  const sharesMetadata = !owned || canonical(owned.metadata) === canonical(metadata);
  const ofNodePool = {
    metadata: sharesMetadata ? undefined : nonEmpty(metadata),
    spec: oldAnnotations && { template: { metadata: { annotations: oldAnnotations } } },
  };
  const ofClass = { metadata: sharesMetadata ? undefined : nonEmpty(owned.metadata) };
  const patches = [
    { kind: NODE_POOL_KIND.name, merge: ofNodePool },
    { kind: reference.kind, merge: ofClass },
  ];

  return compact({
    name: nodePool.id.name,
    adopt: owned ? [nodePool.label, owned.doc.label] : [nodePool.label],
    queue: { enabled: false },
    metadata: sharesMetadata ? nonEmpty(metadata) : undefined,
    nodeClass: { ...reference, version: owned && classVersion(owned.doc), spec: classSpec },
    ...fields,
    patches: nonEmpty(patches.filter(({ merge }) => nonEmpty(merge))),
  });
}

async function errorsOf(inputs: Fields): Promise<Finding[]> {
  const { findings } = await plan(inputs);
  return errorsIn(findings);
}

/** What a pool would say against the class, if it owned it. */
async function classErrors(nodePool: Doc, reference: ClassReference, owned: OwnedClass): Promise<Finding[]> {
  const errors = await errorsOf(poolInputsOf(nodePool, reference, owned, SILENTLY));
  return errors.filter(({ path }) => path[0] === "nodeClass");
}

class Importer {
  readonly notes = new ImportNotes();
  /** The keys of the objects that a pool has dealt with. */
  readonly used = new Set<string>();
  /** The name of the pool that owns a node class. */
  private readonly classOwners = new Map<Doc, string>();

  constructor(private readonly copies: Map<string, GivenDoc[]>) {}

  async poolOf(nodePool: GivenDoc): Promise<Fields> {
    this.use(nodePool);
    this.notes.onAdopted(nodePool);

    const warn = this.notes.warningsOn(nodePool);
    const reference = classReference(dig(nodePool.manifest, ...CLASS_REFERENCE), warn);
    if (reference.name === undefined)
      this.notes.add("error", nodePool, "It has no spec.template.spec.nodeClassRef.name. Add it.");

    const owned = await this.classToOwn(nodePool, reference);
    const inputs = poolInputsOf(nodePool, reference, owned, warn);
    for (const error of await errorsOf(inputs)) this.notes.add("error", nodePool, formatFinding(error));
    return inputs;
  }

  private use({ key }: GivenDoc): void {
    this.used.add(key);
    this.notes.onCopies(this.copies.get(key)!, ({ spec }) => spec);
  }

  private find({ group, kind, name }: ClassReference): GivenDoc | undefined {
    const isText = typeof group === "string" && typeof kind === "string" && typeof name === "string";
    return isText ? this.copies.get(objectKey({ group, kind, name }))?.[0] : undefined;
  }

  /** A class goes with the first pool that uses it, if the class is given and valid. Other pools refer to it by name. */
  private async classToOwn(nodePool: GivenDoc, reference: ClassReference): Promise<OwnedClass | undefined> {
    const doc = this.find(reference);
    if (!doc) return undefined;

    const owner = this.classOwners.get(doc);
    if (owner) {
      const message = `Its node class goes with the pool ${quote(owner)}, and this pool refers to it by name.`;
      this.notes.add("warning", nodePool, message);
    }
    if (this.used.has(doc.key)) return undefined;
    this.use(doc);

    const warn = this.notes.warningsOn(doc);
    const owned = { doc, spec: doc.manifest.spec ?? undefined, metadata: writtenMetadata(doc, warn) };
    const errors = await classErrors(nodePool, reference, owned);
    for (const error of errors) warn(`It is left out, and the pool refers to it by name: ${formatFinding(error)}`);
    if (errors.length > 0 || owned.spec === undefined) return undefined;

    this.notes.onAdopted(doc);
    this.classOwners.set(doc, nodePool.id.name);
    return owned;
  }
}

function whyLeftOut({ id, isNamed, manifest }: GivenDoc): string {
  if (!isNamed) return LACKS_NAME;
  if (id.group === KUEUE)
    return "It is left out, and stays as it is in the cluster. To import Kueue's objects too, add --queues.";
  if (isNodeClassKind(id.kind)) return "It is left out, since no NodePool here uses it.";
  if (id.kind === "Provisioner") return "It is left out. Convert it to a NodePool first.";
  return `It is left out, since only NodePools of ${KARPENTER} and their node classes are imported, and this is a ${quote(id.kind)} of ${quote(manifest.apiVersion)}.`;
}

export async function importNodePools(docs: GivenDoc[]): Promise<Imported> {
  const copies = copiesByKey(docs);
  const importer = new Importer(copies);
  const { notes, used } = importer;

  const pools: Fields[] = [];
  for (const [doc] of copies.values()) {
    if (doc.isNamed && doc.is(NODE_POOL_KIND)) pools.push(await importer.poolOf(doc));
  }

  const leftOut = docs.filter(({ key }) => !used.has(key));
  for (const doc of leftOut) notes.add("warning", doc, whyLeftOut(doc));
  if (pools.length === 0) notes.lines.add(NO_NODE_POOL);
  return { pools, notes: [...notes.lines], failed: pools.length === 0 || notes.hasErrors, reasons: new Map() };
}
