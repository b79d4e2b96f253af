/** Leases, their RBAC and their candidates. */
import { groupBy } from "../../core/data";
import { warningRule } from "../../core/findings";
import { derive, peek, type Val } from "../../core/held";
import { pathOf } from "../../core/path";
import type { ManifestOf, Manifest } from "../../kinds/fields";
import { COORDINATION, electorRule, leaseManifest } from "../../kinds/lease";
import { checkEmulation, type LeaseCandidate } from "../../kinds/lease-candidate";
import { allow, type RbacSubject } from "../../kinds/rbac";
import type { Pool } from "../nodes/flavors";
import { grant, copyOf, distinct, namespacedKeys, type SubjectPlan, type Planned } from "../planned";
import type { CandidateInputs, LeaseInputs } from "./inputs";

export const SWEPT = warningRule(
  "candidates-are-swept",
  "LeaseCandidates need a feature gate that is off by default. The API server also deletes those that no process renews within 30 minutes. Leave `candidateApiVersion` out, or ignore this rule.",
);

interface Lease extends LeaseInputs {
  namespace: Val<string>;
  written: LeaseInputs;
}

function candidateManifest(
  lease: Lease,
  { name, ...declared }: CandidateInputs,
  version: string,
): ManifestOf<LeaseCandidate> {
  return {
    apiVersion: `${COORDINATION}/${version}`,
    kind: "LeaseCandidate",
    metadata: { name, namespace: lease.namespace },
    spec: { leaseName: lease.name, ...declared },
  };
}

function electors({ serviceAccounts = [], namespace }: Lease): RbacSubject[] {
  return serviceAccounts.map((account) => ({
    kind: "ServiceAccount",
    name: derive(account, (text) => text.slice(text.indexOf("/") + 1)),
    namespace: derive(account, (text) => (text.includes("/") ? text.split("/")[0] : namespace)) as Val<string>,
  }));
}

function roleName({ name }: Lease): string {
  return `${name}-lease`;
}

function leaseObjects(lease: Lease, nameIsUnique: boolean): Planned[] {
  const { name, namespace } = lease;
  const base = { ...namespacedKeys(namespace, name, nameIsUnique), path: pathOf(lease.written, "name") };
  const object = { ...base, userNamed: true, manifest: leaseManifest(name, namespace) };
  const rules = [
    electorRule(name),
    ...(lease.coordinated ? [allow(COORDINATION, ["leasecandidates"], ["get", "create", "update"])] : []),
  ];
  // Roles of other subjects share this kind, and no name of theirs has a colon.
  const role = { ...base, ...namespacedKeys(namespace, `lease:${name}`, nameIsUnique), after: [object] };
  return [object, ...grant(role, { name: roleName(lease), namespace }, rules, electors(lease))];
}

/** A coordinated elector watches candidates in all namespaces; a Role is not enough for that. */
function candidateWatchers(pool: Pool, leases: Lease[]): Planned[] {
  const coordinated = leases.filter((lease) => lease.coordinated).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  if (coordinated.length === 0) return [];
  const rules = [allow(COORDINATION, ["leasecandidates"], ["list", "watch"])];
  return grant({ path: ["leases"] }, { name: `${pool.name}-lease-candidates` }, rules, coordinated.flatMap(electors));
}

function candidateObject(lease: Lease, candidate: CandidateInputs, version: string, after: Planned): Planned {
  return {
    ...namespacedKeys(lease.namespace, candidate.name, false),
    manifest: candidateManifest(lease, candidate, version),
    userNamed: true,
    after: [after],
    path: pathOf(candidate, "name"),
    inputs: () => ({ spec: copyOf(pathOf(candidate)), "spec.leaseName": copyOf(pathOf(lease.written, "name")) }),
  };
}

function resolveLeases(pool: Pool, written: LeaseInputs[] | undefined): Lease[] {
  const namespaceOf = (lease: LeaseInputs): Val<string> => lease.namespace ?? pool.namespace;
  const leases = distinct(written, pool.report, (lease) => `${peek(namespaceOf(lease))}/${lease.name}`);
  return leases.map((lease) => ({ ...lease, namespace: namespaceOf(lease), written: lease }));
}

export function planLeases(pool: Pool, written: LeaseInputs[] | undefined): SubjectPlan {
  const { report } = pool;
  const leases = resolveLeases(pool, written);
  const byName = groupBy(leases, ({ name }) => name);
  const listVersion = leases.find((lease) => lease.candidateApiVersion)?.candidateApiVersion ?? "v1alpha2";

  const objects: Planned[] = [];
  const items: Manifest[] = [];
  for (const lease of leases) {
    const nameIsUnique = byName.get(lease.name)?.length === 1;
    const [leaseObject, ...rbac] = leaseObjects(lease, nameIsUnique);
    objects.push(leaseObject, ...rbac);

    for (const candidate of distinct(lease.candidates, report)) {
      // A candidate that is only declared is no object, so no rule on objects would see it.
      checkEmulation(candidate, pathOf(candidate), report);
      items.push(candidateManifest(lease, candidate, listVersion));
      if (!lease.candidateApiVersion) continue;

      report.add(SWEPT, pathOf(lease.written, "candidateApiVersion"));
      objects.push(candidateObject(lease, candidate, lease.candidateApiVersion, leaseObject));
    }
  }

  return {
    objects: [...objects, ...candidateWatchers(pool, leases)],
    outputs: {
      leases: leases.map((lease) => ({ name: lease.name, namespace: lease.namespace, role: roleName(lease) })),
      leaseCandidates: {
        apiVersion: `${COORDINATION}/${listVersion}`,
        kind: "LeaseCandidateList",
        metadata: {},
        items,
      },
    },
  };
}
