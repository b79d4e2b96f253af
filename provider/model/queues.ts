/** Kueue's queues and cohorts in a snapshot. */
import { groupBy, dig, listAt } from "../core/data";
import { isHeld, type Val } from "../core/held";
import type { Path } from "../core/path";
import { known, once, plain } from "../core/reading";
import type { Doc } from "../kinds/doc";
import { namespaceOf } from "../kinds/identity";
import {
  ADMISSION_CHECK,
  PROVISIONING_REQUEST_CONFIG,
  type AdmissionCheckManifest,
} from "../kinds/kueue/admission-checks";
import { cohortOf, type ClusterQueueManifest } from "../kinds/kueue/cluster-queue";
import type { CohortManifest } from "../kinds/kueue/cohort";
import { KUEUE_DEFAULTS } from "../kinds/kueue/defaults";
import type { LocalQueueManifest } from "../kinds/kueue/local-queue";
import { RESOURCE_FLAVOR } from "../kinds/kueue/resource-flavor";
import { isListed, quotasIn } from "../kinds/kueue/resource-groups";
import type { LabelSelector } from "../kinds/label-selector";
import { amount } from "../units/quantity";
import { Flavor } from "./flavor";
import { Quota } from "./quota";
import type { Snapshot } from "./snapshot";

export type HolderDoc = Doc<ClusterQueueManifest> | Doc<CohortManifest>;

/** Resources that a job gets from one flavor, and the flavors to try for them. */
export interface ResourceGroup {
  coveredResources: string[];
  /** In the order in which Kueue tries them. */
  flavors: Flavor[];
}

function weightOf(doc: HolderDoc | Doc<LocalQueueManifest> | undefined): bigint {
  return amount(known(doc?.body.spec?.fairSharing?.weight, doc) ?? KUEUE_DEFAULTS.weight);
}

/** A ClusterQueue or a cohort: a member of a tree of cohorts, which may have quota of its own. */
export abstract class QuotaHolder {
  /** The snapshot sets this, and fills `children`. It is absent while the parent's name is unknown too. */
  parent?: Cohort;
  readonly children: QuotaHolder[] = [];
  /** Those whose flavor and resource can be told. */
  readonly quotas: Quota[];
  /** Whether those are all that it has, since no list or name in its resource groups is unknown or secret. */
  readonly isListed: boolean;
  private quotasByFlavor?: Map<string, Quota[]>;
  private isUnderCycle?: boolean;

  protected constructor(
    readonly snapshot: Snapshot,
    readonly name: string,
    readonly doc: HolderDoc | undefined,
    /** The name of a queue's cohort, or of a Cohort's parent. */
    readonly writtenParent: Val<string> | undefined,
  ) {
    const all = quotasIn(doc?.body.spec?.resourceGroups).map((written) => new Quota(this, doc!, written));
    this.quotas = all.filter(({ flavor, resource }) => flavor !== "" && resource !== "");
    this.isListed = this.quotas.length === all.length && isListed(doc?.body.spec?.resourceGroups);
  }

  get parentName(): string | undefined {
    return known(this.writtenParent, this.doc);
  }

  /** The cohorts above it, nearest first. In a cycle, each is listed once. */
  get ancestors(): Cohort[] {
    const ancestors = new Set<Cohort>();
    for (let at = this.parent; at && !ancestors.has(at); at = at.parent) ancestors.add(at);
    return [...ancestors];
  }

  /** The top of its tree, which is the holder itself if it has no parent. */
  get root(): QuotaHolder {
    return this.ancestors.at(-1) ?? this;
  }

  /** Whether its ancestors run into a cycle. */
  get isCircular(): boolean {
    return this.root.parent !== undefined;
  }

  /** The cohort from which it borrows. Under a cycle there is none. */
  get lender(): Cohort | undefined {
    this.isUnderCycle ??= this.isCircular;
    return this.isUnderCycle ? undefined : this.parent;
  }

  /** It and all below it, each ahead of its children. It must not be in a cycle. */
  get members(): QuotaHolder[] {
    return [this, ...this.children.flatMap((child) => child.members)];
  }

  /** The queues among its members. */
  get clusterQueues(): ClusterQueue[] {
    return this.members.filter((member) => member instanceof ClusterQueue);
  }

  /** Whether it is known which tree it is in, and what it brings to that. */
  get isPlaced(): boolean {
    if (isHeld(this.writtenParent)) return false;
    const isAlone = this instanceof ClusterQueue && !this.parent;
    return isAlone || this.isListed;
  }

  quotaOf(flavor: string, resource: string): Quota | undefined {
    this.quotasByFlavor ??= groupBy(this.quotas, (quota) => quota.flavor);
    return this.quotasByFlavor.get(flavor)?.findLast((quota) => quota.resource === resource);
  }

  get resourceGroups(): ResourceGroup[] {
    return this.readGroups();
  }

  /** Those of all its resource groups. */
  get flavors(): Flavor[] {
    return this.resourceGroups.flatMap((group) => group.flavors);
  }

  /** Its weight under fair sharing. */
  get weight(): bigint {
    return weightOf(this.doc);
  }

  /** What its own jobs have reserved, by its status. Undefined if Kueue has not written that, as for any cohort. */
  usage(flavor: string, resource: string): bigint | undefined {
    return reservedIn(this.doc?.body.status, flavor, resource, "total");
  }

  private readonly readGroups = once((): ResourceGroup[] => {
    const { doc, snapshot } = this;
    const flavorCalled = (name: string): Flavor => snapshot.flavor(name) ?? new Flavor(snapshot, name, []);
    return (known(doc?.body.spec?.resourceGroups, doc) ?? []).map((group) => ({
      coveredResources: plain(group.coveredResources, doc),
      flavors: known(group.flavors, doc).map(({ name }) => flavorCalled(known(name, doc))),
    }));
  });
}

export class Cohort extends QuotaHolder {
  /** Absent for a cohort that others only name. */
  declare readonly doc: Doc<CohortManifest> | undefined;

  constructor(snapshot: Snapshot, name: string, doc?: Doc<CohortManifest>) {
    super(snapshot, name, doc, doc?.body.spec?.parentName);
  }
}

export class ClusterQueue extends QuotaHolder {
  declare readonly doc: Doc<ClusterQueueManifest>;

  constructor(snapshot: Snapshot, doc: Doc<ClusterQueueManifest>) {
    super(snapshot, doc.id.name, doc, cohortOf(doc.body));
  }

  /** With none, it takes jobs from no namespace. */
  get namespaceSelector(): LabelSelector | undefined {
    return plain(this.doc.body.spec?.namespaceSelector, this.doc);
  }

  get stopPolicy(): string {
    return this.setting(this.doc.body.spec?.stopPolicy, "stopPolicy");
  }

  /** Kueue admits no job to a queue that is not active, and preempts none in it (clusterqueue.go, `updateQueueStatus`). */
  get isActive(): boolean {
    return this.readIsActive();
  }

  get queueingStrategy(): string {
    return this.setting(this.doc.body.spec?.queueingStrategy, "queueingStrategy");
  }

  get withinClusterQueue(): string {
    return this.setting(this.doc.body.spec?.preemption?.withinClusterQueue, "withinClusterQueue");
  }

  get reclaimWithinCohort(): string {
    return this.setting(this.doc.body.spec?.preemption?.reclaimWithinCohort, "reclaimWithinCohort");
  }

  get borrowWithinCohort(): string {
    return this.setting(this.doc.body.spec?.preemption?.borrowWithinCohort?.policy, "borrowWithinCohort");
  }

  /** The highest priority that a job may preempt in other queues while it borrows itself. */
  get maxPriorityThreshold(): number {
    return known(this.doc.body.spec?.preemption?.borrowWithinCohort?.maxPriorityThreshold, this.doc) ?? Infinity;
  }

  /** Whether it orders its jobs by what their LocalQueues have used, if the manager has admission fair sharing. */
  get ordersByUsage(): boolean {
    const mode = this.setting(this.doc.body.spec?.admissionScope?.admissionMode, "admissionMode");
    return mode !== KUEUE_DEFAULTS.admissionMode;
  }

  /** Whether a job that would have to preempt in one flavor tries the next. */
  get triesNextBeforePreempting(): boolean {
    return this.setting(this.doc.body.spec?.flavorFungibility?.whenCanPreempt, "whenCanPreempt") === "TryNextFlavor";
  }

  /** Whether a flavor in which a job has to preempt goes before one in which it has to borrow. */
  get prefersPreemption(): boolean {
    return this.setting(this.doc.body.spec?.flavorFungibility?.preference, "preference") === "PreemptionOverBorrowing";
  }

  /** Whether a job that would have to borrow in one flavor tries the next, under either API version's word for that. */
  get triesNextBeforeBorrowing(): boolean {
    return this.setting(this.doc.body.spec?.flavorFungibility?.whenCanBorrow, "whenCanBorrow") === "TryNextFlavor";
  }

  /** Whether it evicts a running job to move it to an earlier flavor, provided that Kueue's gate is on. */
  get migratesJobs(): boolean {
    return known(this.doc.body.spec?.concurrentAdmissionPolicy?.migration.mode, this.doc) === "TryPreferredFlavors";
  }

  /** Those of v1beta1's plain list, and then those of its strategy. */
  get admissionChecks(): AdmissionCheck[] {
    const { doc, snapshot } = this;
    const names = plain(doc.body.spec?.admissionChecks, doc) ?? [];
    const rules = plain(doc.body.spec?.admissionChecksStrategy?.admissionChecks, doc) ?? [];
    return [
      ...names.map((name, i) => new AdmissionCheck(snapshot, name, [], ["spec", "admissionChecks", i])),
      ...rules.map(({ name, onFlavors = [] }, i) => {
        const path = ["spec", "admissionChecksStrategy", "admissionChecks", i];
        return new AdmissionCheck(snapshot, name, onFlavors, path);
      }),
    ];
  }

  private readonly readIsActive = once((): boolean => {
    const lacksFlavor = this.flavors.some(
      ({ doc, name }) => !doc && this.snapshot.isAbsent(RESOURCE_FLAVOR.name, name),
    );
    const lacksCheck = this.admissionChecks.some(
      ({ doc, name, isActive }) => isActive === false || (!doc && this.snapshot.isAbsent(ADMISSION_CHECK.name, name)),
    );
    const isTerminating = dig(this.doc.manifest, "metadata", "deletionTimestamp") !== undefined;
    return this.stopPolicy === "None" && !isTerminating && !this.isCircular && !lacksFlavor && !lacksCheck;
  });

  private setting(written: Val<string> | undefined, name: keyof typeof KUEUE_DEFAULTS): string {
    return known(written, this.doc) ?? KUEUE_DEFAULTS[name];
  }
}

/** A figure from the status of a ClusterQueue or a LocalQueue. A job that waits for an admission check counts too. */
export function reservedIn(
  status: unknown,
  flavor: string,
  resource: string,
  field: "total" | "borrowed",
): bigint | undefined {
  const flavors = dig(status, "flavorsReservation") ?? dig(status, "flavorsUsage");
  if (!Array.isArray(flavors)) return undefined;

  const ofFlavor: unknown = flavors.find((item) => dig(item, "name") === flavor);
  const ofResource = listAt(ofFlavor, "resources").find((item) => dig(item, "name") === resource);
  return amount(`${dig(ofResource, field) ?? 0}`);
}

export class LocalQueue {
  readonly name: string;
  readonly namespace: string;
  /** Whether its name and its namespace are both there to be read. */
  readonly isPlaced: boolean;

  constructor(
    private readonly snapshot: Snapshot,
    readonly doc: Doc<LocalQueueManifest>,
  ) {
    this.name = doc.id.name;
    this.namespace = namespaceOf(doc.id);
    this.isPlaced = !isHeld(doc.body.metadata.name) && !isHeld(doc.body.metadata.namespace);
  }

  /** Whether a job that names this queue might mean it, although it is not placed. */
  mayBeCalled(name: string): boolean {
    return isHeld(this.doc.body.metadata.name) || this.name === name;
  }

  get clusterQueueName(): string | undefined {
    return known(this.doc.body.spec?.clusterQueue, this.doc);
  }

  get clusterQueue(): ClusterQueue | undefined {
    return this.snapshot.clusterQueue(this.clusterQueueName ?? "");
  }

  get stopPolicy(): string {
    return known(this.doc.body.spec?.stopPolicy, this.doc) ?? KUEUE_DEFAULTS.stopPolicy;
  }

  /** Its weight under admission fair sharing. */
  get weight(): bigint {
    return weightOf(this.doc);
  }
}

/** An admission check, as one ClusterQueue lists it. */
export class AdmissionCheck {
  /** Absent if the AdmissionCheck object is not given. */
  readonly doc?: Doc<AdmissionCheckManifest>;

  constructor(
    private readonly snapshot: Snapshot,
    readonly name: string,
    /** Empty for all. */
    readonly onFlavors: string[],
    /** Where the queue lists it. */
    readonly path: Path,
  ) {
    this.doc = snapshot.objects.find(ADMISSION_CHECK, name);
  }

  appliesTo({ name }: Flavor): boolean {
    return this.onFlavors.length === 0 || this.onFlavors.includes(name);
  }

  get controllerName(): string | undefined {
    return known(this.doc?.body.spec?.controllerName, this.doc);
  }

  /** Undefined if its status does not say. */
  get isActive(): boolean | undefined {
    const conditions = listAt(plain(this.doc?.body.status, this.doc), "conditions");
    const active = conditions.find((condition) => dig(condition, "type") === "Active");
    return active === undefined ? undefined : dig(active, "status") !== "False";
  }

  /** The resources for which it makes a ProvisioningRequest. Empty for all. */
  get managedResources(): string[] {
    const name = known(this.doc?.body.spec?.parameters?.name, this.doc);
    const config = this.snapshot.objects.find(PROVISIONING_REQUEST_CONFIG, name);
    return plain(config?.body.spec?.managedResources, config) ?? [];
  }
}
