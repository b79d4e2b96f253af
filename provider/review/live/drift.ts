/** Drift that only the cluster shows (kubernetes-sigs/karpenter: pkg/controllers/nodeclaim/disruption/drift.go). */
import { allows, intersect } from "../../clouds/matching";
import type { Term } from "../../clouds/selection";
import { dig, entry, groupBy, isFields, mapValues, nonEmpty, type Fields } from "../../core/data";
import { heldIn, itemsOf } from "../../core/held";
import { say, shown } from "../../core/saying";
import { Doc } from "../../kinds/doc";
import type { NodePoolManifest } from "../../kinds/node-pool/schema";
import { driftedNodesOf, nodesOf, type LiveNode } from "../../live/nodes";
import type { View } from "../../live/view";
import type { NodePool } from "../../model/node-pool";
import { conditionOf } from "../../sources/live/items";
import { Edit } from "../edit";
import type { Effect } from "../effect";
import { Field } from "../field";
import { softened } from "../karpenter/drift";
import { renewsWhenEmpty } from "../karpenter/renewal";
import { templateEffects } from "../karpenter/template";
import { isOfPulumi } from "../resource";
import type { LiveUpdate } from "./live-update";

type NodePoolDoc = Doc<NodePoolManifest>;

const HASH_ANNOTATION = "karpenter.sh/nodepool-hash";

/**
 * A test that gives the keys of the NodePool's requirements which a node fails. Karpenter looks at the labels of the
 * NodeClaim, not those of the Node. Requirements that cannot be read are passed over.
 */
function requirementTest(nodePool: NodePool | undefined): (node: LiveNode) => string[] {
  if (!nodePool) return () => [];

  const requirements = itemsOf(nodePool.doc.body.spec.template.spec.requirements);
  const readable = requirements.filter((term) => heldIn(term).length === 0) as Term[];
  const byKey = groupBy(readable, ({ key }) => nodePool.normalized(key));
  const constraints = [...byKey].map(([key, terms]) => ({ key, allowed: intersect(terms) }));

  return ({ claim }) => {
    const failed = constraints.filter(({ key, allowed }) => !allows(allowed, entry(claim.metadata.labels, key)));
    return failed.map(({ key }) => key);
  };
}

/** The NodePool's nodes that meet some requirement today, and fail it after the update. */
export function nodesFailingRequirements(name: string, { view, before, after }: LiveUpdate): LiveNode[] {
  const failedBefore = requirementTest(before.snapshot.nodePool(name));
  const failedAfter = requirementTest(after.snapshot.nodePool(name));
  return nodesOf(name, view).filter((node) => failedAfter(node).some((key) => !failedBefore(node).includes(key)));
}

/** The edits between two templates that change their hash, and so drift every node. */
function hashEffects(old: NodePoolDoc, next: NodePoolDoc): Effect[] {
  const edit = new Edit(Field.of(old), Field.of(next), "nodes");
  return templateEffects(edit.at("spec").at("template")).filter(({ takes }) => takes === "drift");
}

/**
 * The NodePool with the template that the node seems to be made from. Karpenter adds labels and annotations of its own,
 * so only those count that the old or the new template names.
 */
function presumedOriginOf({ claim }: LiveNode, old: NodePoolDoc, next: NodePoolDoc): NodePoolDoc {
  const fromTemplate = (part: "labels" | "annotations"): Fields | undefined => {
    const keysIn = ({ manifest }: NodePoolDoc): string[] =>
      Object.keys(dig(manifest, "spec", "template", "metadata", part) ?? {});
    const named = [...keysIn(old), ...keysIn(next)];
    const entries = Object.entries(claim.metadata[part] ?? {}).filter(([key]) => named.includes(key));
    return nonEmpty(Object.fromEntries(entries));
  };

  const metadata = { labels: fromTemplate("labels"), annotations: fromTemplate("annotations") };
  return new Doc({ ...old.manifest, spec: { template: { metadata, spec: claim.spec } } }, old.provenance);
}

/** The NodePool's nodes that have drifted by an edit which the update takes back. */
export function nodesMatchingAgain(name: string, { view, before, after }: LiveUpdate): LiveNode[] {
  const drifted = driftedNodesOf(name, view);
  const old = before.snapshot.nodePool(name);
  const next = after.snapshot.nodePool(name);
  if (drifted.length === 0 || !old || !next) return [];

  const isTemplateReadable = heldIn(next.doc.body.spec.template).length === 0;
  if (!isTemplateReadable) return [];

  const failedBefore = requirementTest(old);
  const failedAfter = requirementTest(next);
  const changesHash = hashEffects(old.doc, next.doc).length > 0;
  const hasNextTemplate = (node: LiveNode): boolean =>
    hashEffects(presumedOriginOf(node, old.doc, next.doc), next.doc).length === 0;

  return drifted.filter((node) => {
    if (failedAfter(node).length > 0) return false;

    const reason = conditionOf(node.claim, "Drifted")?.reason;
    if (reason === "RequirementsDrifted") return !changesHash && failedBefore(node).length > 0;
    return reason === "NodePoolDrifted" && changesHash && hasNextTemplate(node);
  });
}

/** What kubectl apply makes of a live value: it leaves alone the fields that it does not set. */
function applied(live: unknown, written: unknown): unknown {
  if (!isFields(live) || !isFields(written)) return written ?? live;
  return { ...live, ...mapValues(written, (value, key) => applied(entry(live, key), value)) };
}

/** Whether Karpenter has hashed the live NodePool's template. Until then, no node drifts by it. */
function isHashed(name: string, view: View): boolean {
  return Boolean(view.item("NodePool", name)?.metadata.annotations?.[HASH_ANNOTATION]);
}

/** For an update of a NodePool whose live template is not the one that the stack knows, as after an edit by hand. */
export function overwriteEffects(next: NodePoolDoc, view: View): Effect[] {
  const { name } = next.id;
  const live = view.snapshot.nodePool(name)?.doc;
  if (!live || !isHashed(name, view) || nodesOf(name, view).length === 0) return [];

  const spec = isOfPulumi(next) ? next.manifest.spec : applied(live.manifest.spec, next.manifest.spec);
  const result = new Doc<NodePoolManifest>({ ...live.manifest, spec }, next.provenance);
  return hashEffects(live, result).map((effect) => ({
    ...(renewsWhenEmpty(result) ? softened(effect) : effect),
    reason: say`The live template of ${shown(name)} is not the one that this update starts from. Compared with the cluster, ${effect.reason}`,
  }));
}
