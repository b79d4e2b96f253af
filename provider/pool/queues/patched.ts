/** Rules on patches that work against the inputs: behind a ResourceFlavor's back, or by undoing a queue's quota or namespaces. */
import { NODE_POOL, intrinsicKeys, normalizeKey } from "../../clouds/clouds";
import { intersect, type Constraint } from "../../clouds/matching";
import { dig, unique, groupBy } from "../../core/data";
import { errorRule, warningRule, type Report } from "../../core/findings";
import { itemsOf, peek } from "../../core/held";
import { pathOf } from "../../core/path";
import { quote } from "../../core/words";
import { Doc } from "../../kinds/doc";
import type { Manifest } from "../../kinds/fields";
import { isBoundlessAmount } from "../../kinds/kueue/amounts";
import type { ClusterQueueManifest } from "../../kinds/kueue/cluster-queue";
import { isListed, quotasIn } from "../../kinds/kueue/resource-groups";
import { NAME_LABEL, firstUnmet, selectorTerms } from "../../model/selectors";
import { amount } from "../../units/quantity";
import { hasNodePool, type NodePoolFlavor, type Pool } from "../nodes/flavors";
import { ofKind, type Planned } from "../planned";

export const STALE = errorRule(
  "patch-breaks-flavor",
  "A patch sets a ResourceFlavor and its NodePool at odds. The flavor then selects on a label that the nodes may lack. Use `requirements` instead of a patch.",
);
export const UNDONE = warningRule(
  "patch-undoes-input",
  "A patch undoes what the inputs ask for. It takes out quota that the inputs give a queue, or keeps a team's namespace out of its queue. Change the patch, or the input.",
);

/** Whether the requirements of a patched NodePool, in any shape, leave the label just that value. */
function fixesLabel(
  requirements: unknown,
  key: string,
  value: unknown,
  { nodeClass: { cloud } }: NodePoolFlavor,
): boolean {
  const terms = (Array.isArray(requirements) ? requirements : []) as (Constraint & { key: string })[];
  const wanted = normalizeKey(key, cloud);
  const onKey = terms.filter((term) => normalizeKey(term?.key, cloud) === wanted && Array.isArray(term.values ?? []));
  const { only } = intersect(onKey);
  return only?.length === 1 && only[0] === value;
}

function checkPatchedFlavor(flavor: NodePoolFlavor, objects: Planned[], report: Report): void {
  const specOfNamed = (kind: string, name: string): unknown =>
    objects.find(({ manifest }) => manifest.kind === kind && manifest.metadata.name === name)?.manifest.spec;
  const template = dig(specOfNamed("NodePool", flavor.nodePoolName), "template");
  const chosen = itemsOf(flavor.selectOn).flatMap((key) => peek(key) ?? []);
  const fields = {
    requirements: dig(template, "spec", "requirements"),
    nodeLabels: chosen.length > 0 ? dig(template, "metadata", "labels") : undefined,
    selector: dig(specOfNamed("ResourceFlavor", flavor.resourceFlavorName), "nodeLabels"),
  };

  report.check(fields, ({ requirements, nodeLabels, selector }) => {
    for (const key of unique([...chosen, ...intrinsicKeys(flavor.nodeClass.cloud)])) {
      const selected = dig(selector, key);
      if (key === NODE_POOL || selected === undefined) continue;
      if (dig(nodeLabels, key) === selected || fixesLabel(requirements, key, selected, flavor)) continue;

      const inputs = chosen.includes(key) ? "nodeLabels or requirements" : "requirements";
      const message = `The ResourceFlavor ${quote(flavor.resourceFlavorName)} selects on ${key}, which its patched NodePool no longer fixes. Use ${inputs} instead of a patch.`;
      report.add(STALE, ["patches"], message);
    }
  });
}

export function checkPatchedFlavors({ flavors, report }: Pool, objects: Planned[]): void {
  for (const flavor of flavors.filter(hasNodePool)) checkPatchedFlavor(flavor, objects, report);
}

function specOf(manifest: Manifest): Doc<ClusterQueueManifest>["body"]["spec"] {
  return new Doc<ClusterQueueManifest>(manifest).body.spec;
}

function checkQuota({ manifest, patched }: Planned, report: Report): void {
  const patch = patched?.patches.findLast(({ remove }) =>
    remove?.some((path) => path.startsWith("spec.resourceGroups")),
  );
  if (!patched || !patch) return;

  const before = specOf(patched.before)?.resourceGroups;
  const after = specOf(manifest)?.resourceGroups;
  if (!isListed(after)) return;

  const kept = new Set(quotasIn(after).map(({ flavor, name }) => `${peek(flavor)} ${peek(name)}`));
  for (const quota of quotasIn(before)) {
    report.check([quota.flavor, quota.name, quota.nominalQuota], ([flavor, resource, nominal]) => {
      const quota = amount(nominal);
      if (kept.has(`${flavor} ${resource}`) || quota === 0n || isBoundlessAmount(quota, resource)) return;
      const message = `The inputs give the ${manifest.kind} ${quote(manifest.metadata.name)} ${nominal} ${resource} of ${quote(flavor)}, and this patch takes that out, so no job can use it. Delete that part of the patch, or give the quota to another team.`;
      report.add(UNDONE, pathOf(patch, "remove"), message);
    });
  }
}

/** Of a namespace's labels, only its name is known here. */
function checkNamespaces({ manifest, patched }: Planned, locals: Planned[], report: Report): void {
  const selector = patched && specOf(manifest)?.namespaceSelector;
  if (!selector) return;
  for (const local of locals) {
    report.check([selector, local.manifest.metadata.namespace], ([selector, namespace = ""]) => {
      const onName = selectorTerms(selector).filter(({ key }) => key === NAME_LABEL);
      if (!firstUnmet(onName, { [NAME_LABEL]: namespace })) return;
      const message = `A patch gives the ClusterQueue ${quote(manifest.metadata.name)} a namespaceSelector that leaves out ${quote(namespace)}, so jobs there wait for ever. Add it to the patch, or delete the patch.`;
      report.add(UNDONE, ["patches"], message);
    });
  }
}

export function checkUndoneInputs(objects: Planned[], report: Report): void {
  for (const object of ofKind(objects, "ClusterQueue", "Cohort")) checkQuota(object, report);

  const locals = groupBy(ofKind(objects, "LocalQueue"), ({ manifest }) =>
    String(dig(manifest, "spec", "clusterQueue")),
  );
  for (const queue of ofKind(objects, "ClusterQueue"))
    checkNamespaces(queue, locals.get(queue.manifest.metadata.name) ?? [], report);
}
