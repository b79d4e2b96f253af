/** `import --queues`: a whole setup, as the fewest pools that render it again. */
import { AWS } from "../../clouds/aws/cloud";
import { dig, groupBy, listAt, unique } from "../../core/data";
import { hasErrors } from "../../core/findings";
import { plural, quote } from "../../core/words";
import { isNodeClassKind } from "../../kinds/identity";
import { KARPENTER } from "../../kinds/kind";
import { MAX_IN_STATUS } from "../../kinds/kueue/amounts";
import { CLUSTER_QUEUE } from "../../kinds/kueue/cluster-queue";
import { firstWith } from "../../kinds/kueue/releases";
import type { ClusterQueue } from "../../model/queues";
import type { Snapshot } from "../../model/snapshot";
import { plan } from "../../pool/plan";
import { formatFileFinding } from "../../sources/located";
import { MAX_LABEL } from "../../units/names";
import { PATCH_FORCE } from "../fields";
import { GivenDoc, ImportNotes, LACKS_NAME, keyOf } from "../given";
import { importNodePools, type Imported } from "../pools";
import { flavorsOfGroups } from "./division";
import { fitted, type Fitted } from "./fit";
import { hintsOn } from "./hints";
import { closestInputs } from "./inputs";
import { Setup } from "./setup";

const NOTHING =
  "error: There is no NodePool, and no ClusterQueue with quota, that can be imported. To read them from a cluster, give --context NAME.";

/** By kind, why no pool has an object that one could adopt. */
const UNUSED = new Map([
  ["ClusterQueue", "it has no quota"],
  ["LocalQueue", "its ClusterQueue is not imported"],
  ["ResourceFlavor", "no queue that is imported lists it"],
  ["Topology", "no flavor that is imported names it"],
  ["Cohort", "it is no single pool's own. Its queues stay in it"],
  ["WorkloadPriorityClass", "no queue is imported that it could go with"],
]);

function isKarpenterV1beta1({ id, version }: GivenDoc): boolean {
  return version === "v1beta1" && (id.group === KARPENTER || id.group === AWS.group);
}

/** Turns Karpenter's v1beta1 objects into the v1 objects that an import without `--queues` makes of them. */
async function inKarpenterV1(docs: GivenDoc[], notes: ImportNotes): Promise<GivenDoc[]> {
  const old = docs.filter(isKarpenterV1beta1);
  if (!old.some(({ id }) => id.kind === "NodePool")) return docs;

  const imported = await importNodePools(old);
  for (const line of imported.notes) notes.lines.add(line);

  const plans = await Promise.all(imported.pools.map((pool) => plan(pool)));
  const rendered = plans.flatMap(({ objects }) => objects);
  const converted = new Map(rendered.map(({ manifest }) => [keyOf(manifest), manifest]));
  return docs.map((doc) => {
    const manifest = isKarpenterV1beta1(doc) && converted.get(doc.key);
    return manifest ? new GivenDoc(manifest, doc.source) : doc;
  });
}

function whyUnused({ id: { kind, name }, manifest }: GivenDoc): string {
  if (name.length > MAX_LABEL && /LocalQueue|Class$/.test(kind))
    return `a pool takes names of ${MAX_LABEL} characters at most`;
  if (isNodeClassKind(kind)) return manifest.spec ? "no NodePool that is imported uses it" : "it has no spec";
  return UNUSED.get(kind) ?? "a pool does not make this kind";
}

/** Says of each object that no pool adopts why that is, and of the others what would hinder their adoption. */
function noteEachObject(setup: Setup, pools: Fitted[], notes: ImportNotes): void {
  const adopted = new Set(pools.flatMap(({ objects }) => objects.map(keyOf)));
  for (const doc of setup.docs) {
    if (!doc.isNamed) {
      notes.add("warning", doc, LACKS_NAME);
    } else if (adopted.has(doc.key)) {
      notes.onAdopted(doc);
    } else {
      const why = setup.refusals.get(doc.key) ?? whyUnused(doc);
      notes.add("warning", doc, `It is left out, and stays as it is in the cluster, since ${why}.`);
    }
  }
}

function errorsOn({ inputs, faults }: Fitted): string[] {
  return faults.map(
    (fault) =>
      `error: The pool ${quote(inputs.name)} cannot render its objects as they are, so no pool is printed. ${fault} Leave those objects out of the files, or change them.`,
  );
}

function warningsOn({ inputs, forces }: Fitted): string[] {
  const name = quote(inputs.name);
  const warnings: string[] = [];
  if (forces)
    warnings.push(
      `warning: The pool ${name} spells some values in another way than the cluster may, such as "1000" for 1000 or 1k, so its metadata has ${PATCH_FORCE} to take them over. Remove that after the first "pulumi up".`,
    );

  const isTooWide = listAt(inputs, "ignoreWarnings").length > 0;
  if (isTooWide && dig(inputs, "teams") !== undefined)
    warnings.push(
      `warning: The pool ${name} has more than ${MAX_IN_STATUS} flavors or resources in a queue, which Kueue takes from ${firstWith("wideStatus")} on.`,
    );
  return warnings;
}

function adoptedQueues({ objects }: Fitted, snapshot: Snapshot): ClusterQueue[] {
  const queues = objects.filter(({ kind }) => kind === CLUSTER_QUEUE.name);
  return queues.flatMap(({ metadata }) => snapshot.clusterQueue(metadata.name) ?? []);
}

function splitCohortNotes(queuesByPool: ClusterQueue[][]): string[] {
  const oncePerPool = queuesByPool.flatMap((queues) => unique(queues.flatMap(({ parentName }) => parentName ?? [])));
  const split = [...groupBy(oncePerPool, (cohort) => cohort)].filter(([, pools]) => pools.length > 1);
  return split.map(
    ([cohort, pools]) =>
      `note: The cohort ${quote(cohort)} becomes ${pools.length} pools, which still lend to each other. Queues are teams of one pool only if each has one LocalQueue, they have a flavor and an API version in common, and they list flavors and resources in the same order.`,
  );
}

function missingFlavorWarnings(queues: ClusterQueue[]): string[] {
  const listed = unique(queues.flatMap(({ resourceGroups }) => flavorsOfGroups(resourceGroups)));
  const missing = listed.filter(({ doc }) => !doc);
  return missing.map(
    ({ name }) =>
      `warning: The ResourceFlavor ${quote(name)} is not imported, so the pools list it as external. A queue admits no job unless all of its flavors exist.`,
  );
}

function summaryOf(pools: Fitted[]): string {
  if (pools.length === 0) return NOTHING;

  const adopted = pools.flatMap(({ objects }) => objects);
  const patches = pools.flatMap(({ reasons }) => [...reasons.keys()]);
  return `note: Imported ${plural(adopted.length, "object")} into ${plural(pools.length, "pool")}, ${patches.length} of them with a patch. Each was rendered again, and has the same name and spec.`;
}

export async function importSetup(docs: GivenDoc[]): Promise<Imported> {
  const notes = new ImportNotes();
  const setup = new Setup(await inKarpenterV1(docs, notes), notes);
  const findings = setup.findings.map(formatFileFinding);

  const pools: Fitted[] = [];
  for (const closest of closestInputs(setup.snapshot)) pools.push(await fitted(closest, setup));

  const errors = pools.flatMap(errorsOn);
  if (errors.length > 0)
    return { pools: [], reasons: new Map(), notes: [...findings, ...notes.lines, ...errors], failed: true };

  noteEachObject(setup, pools, notes);
  const queuesByPool = pools.map((pool) => adoptedQueues(pool, setup.snapshot));
  return {
    pools: pools.map(({ inputs }) => inputs),
    reasons: new Map(pools.flatMap(({ reasons }) => [...reasons])),
    notes: [
      ...notes.lines,
      ...pools.flatMap(warningsOn),
      ...splitCohortNotes(queuesByPool),
      ...missingFlavorWarnings(queuesByPool.flat()),
      ...findings,
      ...pools.flatMap(({ inputs }) => hintsOn(inputs)),
      summaryOf(pools),
    ],
    failed: pools.length === 0 || notes.hasErrors || hasErrors(setup.findings),
  };
}
