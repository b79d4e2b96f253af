/** A NodePool in a snapshot. It needs none of Kueue's objects. */
import { AUTO_MODE, AWS } from "../clouds/aws/cloud";
import { IMAGE_FAMILIES } from "../clouds/aws/image-families";
import { CAPACITY_TYPE, NODE_POOL, RESERVED, normalizeKey, wellKnownKeys, type Cloud } from "../clouds/clouds";
import type { Amounts } from "../clouds/machine";
import { allows, intersect } from "../clouds/matching";
import type { Term } from "../clouds/selection";
import { entry, remembered } from "../core/data";
import { unlessSecret, isSet, isUnknown, itemsOf, peek } from "../core/held";
import { ifKnown, known, once, plain } from "../core/reading";
import type { Doc } from "../kinds/doc";
import { isNodeClassKind } from "../kinds/identity";
import { EC2_NODE_CLASS } from "../kinds/node-class/ec2";
import { familyOfClass, type Ec2NodeClass } from "../kinds/node-class/ec2-schema";
import { isAlwaysBlocked, settledBudgets, type SettledBudget } from "../kinds/node-pool/allowance";
import { KARPENTER_DEFAULTS, type Budget } from "../kinds/node-pool/disruption";
import { NODE_POOL_KIND } from "../kinds/node-pool/kind";
import { cloudOfPool, type NodePoolManifest } from "../kinds/node-pool/schema";
import { termsOf } from "../kinds/node-pool/terms";
import type { ObjectSet } from "../kinds/set";
import type { Taint } from "../kinds/taint";
import { amount } from "../units/quantity";
import { forQuota } from "./class-settings";
import { daemonSetsIn, type DaemonSet } from "./daemon-sets";
import { choiceOf, limitsOf, resized, type Choice, type Fleet } from "./fleets";
import { Overhead } from "./overhead";
import { overlaidBy, overlayReader, type Overlay } from "./overlays";
import { labelTerms } from "./selectors";

export const CAPACITY_TYPES = ["spot", "on-demand", RESERVED];
const ANY_CAPACITY: Term = { key: CAPACITY_TYPE, operator: "In", values: CAPACITY_TYPES };

/** A setting under which Karpenter removes no empty node. */
export type WhyEmptyNodesStay = "replicas" | "consolidateAfter" | "budget";

/** For `ObjectSet.index`. */
export function nodePoolsIn(objects: ObjectSet): NodePool[] {
  return objects.all(NODE_POOL_KIND).map((doc) => new NodePool(doc, objects));
}

function overlayReaderOf(objects: ObjectSet): () => Overlay[] {
  return overlayReader(objects, objects.index(nodePoolsIn));
}

/** All NodeOverlays, with those that Karpenter rejects. */
export function overlaysIn(objects: ObjectSet): Overlay[] {
  return objects.index(overlayReaderOf)();
}

export class NodePool {
  readonly name: string;
  /** That of its node class, if workpool knows it. */
  readonly cloud?: Cloud;
  /** Whether it has `replicas`. Karpenter then keeps that many nodes, and starts none for a pod. */
  readonly isStatic: boolean;
  /** Whether its pool has marked it as one that takes no more work. */
  readonly isRetired: boolean;
  /** The node class that it names, if that is an EC2NodeClass and is given. */
  readonly ec2Class?: Doc<Ec2NodeClass>;

  constructor(
    readonly doc: Doc<NodePoolManifest>,
    private readonly objects: ObjectSet,
  ) {
    this.name = doc.id.name;
    this.cloud = cloudOfPool(doc.body);
    this.isStatic = isSet(doc.body.spec.replicas);
    this.isRetired = doc.provenance.retired ?? false;

    const { name } = doc.body.spec.template.spec.nodeClassRef;
    const ec2Class = this.cloud === AWS ? objects.find(EC2_NODE_CLASS, name) : undefined;
    // A class with no spec says nothing.
    if (ec2Class?.body.spec) this.ec2Class = ec2Class;
  }

  get replicas(): number | undefined {
    return known(this.doc.body.spec.replicas, this.doc);
  }

  get weight(): number {
    return known(this.doc.body.spec.weight, this.doc) ?? 0;
  }

  get taints(): Taint[] {
    return this.readTaints();
  }

  /** The group of its node class, under which a cloud that workpool does not know keeps its labels. */
  get classGroup(): string | undefined {
    return unlessSecret(this.doc.body.spec.template.spec.nodeClassRef.group);
  }

  get classKind(): string | undefined {
    return unlessSecret(this.doc.body.spec.template.spec.nodeClassRef.kind);
  }

  get className(): string | undefined {
    return unlessSecret(this.doc.body.spec.template.spec.nodeClassRef.name);
  }

  /** The node class that it names, if that is among the objects. */
  get nodeClass(): Doc | undefined {
    const { kind, name } = this.doc.body.spec.template.spec.nodeClassRef;
    return this.objects.index(nodeClassesIn).find(({ id }) => id.kind === peek(kind) && id.name === peek(name));
  }

  /** With the API server's defaults. */
  get budgets(): SettledBudget[] {
    return settledBudgets(plain(this.doc.body.spec.disruption?.budgets, this.doc) as Budget[] | undefined);
  }

  get consolidationPolicy(): string {
    const written = this.doc.body.spec.disruption?.consolidationPolicy;
    return known(written, this.doc) ?? KARPENTER_DEFAULTS.consolidationPolicy;
  }

  get consolidateAfter(): string {
    return known(this.doc.body.spec.disruption?.consolidateAfter, this.doc) ?? KARPENTER_DEFAULTS.consolidateAfter;
  }

  get expireAfter(): string {
    return known(this.doc.body.spec.template.spec.expireAfter, this.doc) ?? KARPENTER_DEFAULTS.expireAfter;
  }

  /** Undefined if Karpenter removes its empty nodes (kubernetes-sigs/karpenter: pkg/controllers/disruption/emptiness.go). */
  get whyEmptyNodesStay(): WhyEmptyNodesStay | undefined {
    if (this.isStatic) return "replicas";
    if (this.consolidateAfter === "Never") return "consolidateAfter";
    return isAlwaysBlocked(this.budgets, "Empty") ? "budget" : undefined;
  }

  /** Its `limits.nodes`, whatever its `replicas`. */
  get nodeLimit(): bigint | undefined {
    const written = known(known(this.doc.body.spec.limits, this.doc)?.nodes, this.doc);
    return written === undefined ? undefined : amount(written);
  }

  /** What bounds it. With `replicas`, that is a number of `nodes`. */
  get limits(): Amounts {
    return this.readLimits();
  }

  /** The instance types that its requirements leave. Undefined for a cloud of which no type is known. */
  get choice(): Choice | undefined {
    return this.readChoice();
  }

  get choiceBeforeOverlays(): Choice | undefined {
    return this.readChoiceBeforeOverlays();
  }

  /** The types from which a pool works out its quota. */
  get choiceForQuota(): Choice | undefined {
    return known(choiceOf(this.doc, this.objects, forQuota), this.doc);
  }

  /** Its choice with its limits. */
  get fleet(): Fleet | undefined {
    return this.readFleet();
  }

  /** The same, with only what DaemonSets leave of each type as its allocatable. */
  get fleetForJobs(): Fleet | undefined {
    return this.readFleetForJobs();
  }

  /** Undefined for a cloud of which no type is known. */
  get overhead(): Overhead | undefined {
    return this.readOverhead();
  }

  /** All that are given, whether or not they run on its nodes. */
  get daemonSets(): DaemonSet[] {
    return this.objects.index(daemonSetsIn);
  }

  /** Those that Karpenter applies to some type of its class. */
  get overlays(): Overlay[] {
    return overlaysIn(this.objects).filter((overlay) => !overlay.rejection && overlay.typesIn(this).size > 0);
  }

  private readonly termReaders = new Map<string, () => Term[]>();
  private readonly readTaints = once(() => plain(this.doc.body.spec.template.spec.taints, this.doc) ?? []);
  private readonly readLimits = once(() => known(limitsOf(this.doc), this.doc));
  private readonly readChoiceBeforeOverlays = once(() => known(choiceOf(this.doc, this.objects), this.doc));
  private readonly readChoice = once(() => {
    const { choiceBeforeOverlays: choice, overlays } = this;
    return choice && overlays.length > 0 ? resized(choice, overlaidBy(overlays, this)) : choice;
  });
  private readonly readFleet = once(
    () => this.choice && { ...this.choice, limits: this.limits, replicas: this.replicas },
  );
  private readonly readOverhead = once(() => this.choice && new Overhead(this, this.choice.offer));
  private readonly readFleetForJobs = once(() => {
    const { fleet, overhead } = this;
    if (!fleet || !overhead || overhead.isNone) return fleet;
    return resized(fleet, { allocatable: (machine) => overhead.leftOf(machine) });
  });

  /** Whether its nodes' image offers the resource with no DaemonSet. Bottlerocket has NVIDIA's plugin, and Auto Mode has all. */
  hasOwnDevicePlugin(resource: string): boolean {
    if (this.cloud === AUTO_MODE) return true;

    const spec = this.ec2Class?.body.spec;
    const family = spec && known(familyOfClass(spec), this.ec2Class);
    return family === IMAGE_FAMILIES.Bottlerocket && resource.startsWith("nvidia.com/");
  }

  /** A key as Karpenter reads it, with its aliases settled. */
  normalized(key: string): string {
    return normalizeKey(key, this.cloud);
  }

  /** Whether Karpenter or the cloud gives nodes that label by itself. */
  isWellKnown(key: string): boolean {
    return wellKnownKeys(this.cloud).includes(key);
  }

  /** What it says of one label, with what Karpenter adds (pkg/controllers/provisioning/scheduling/nodeclaimtemplate.go). */
  termsOn(key: string): Term[] {
    const read = remembered(this.termReaders, key, () => once(() => this.findTermsOn(key)));
    return read();
  }

  private findTermsOn(key: string): Term[] {
    const { doc } = this;
    if (key === `${this.classGroup}/${this.classKind?.toLowerCase()}`) {
      return labelTerms({ [key]: plain(doc.body.spec.template.spec.nodeClassRef.name, doc) });
    }

    const written = known(termsOf(doc.body.spec, this.cloud), doc);
    const added = { [NODE_POOL]: this.name, "karpenter.sh/registered": "true", "karpenter.sh/initialized": "true" };
    const terms = [...written, ...labelTerms(added), ...labelTerms(this.cloud?.nodeLabels), ANY_CAPACITY];
    const onKey = terms.filter((term) => isUnknown(term.key) || peek(term.key) === key);
    return plain(onKey, doc);
  }

  /** Whether its template gives the label another value. This is far quicker to tell than whether its nodes can have it. */
  contradicts(key: string, value: string): boolean {
    const written = peek(entry(peek(this.doc.body.spec.template.metadata?.labels), key));
    return written !== undefined && written !== value;
  }

  /** Whether its nodes are known to be able to have the label. */
  allowsLabel(key: string, value: string): boolean {
    const { metadata, spec } = this.doc.body.spec.template;
    const label = key === NODE_POOL ? this.name : entry(peek(metadata?.labels), key);
    if (label !== undefined) return peek(label) === value;

    const wanted = this.normalized(key);
    const requirements = ifKnown(() => plain(spec.requirements));
    if (!requirements) return false;
    const terms = requirements.filter((term) => this.normalized(term.key) === wanted);
    return terms.length > 0 ? allows(intersect(terms), value) : this.isWellKnown(wanted);
  }

  /**
   * Whether it puts a label of the user's own on its nodes. A requirement on a key that is not well known becomes one too
   * (kubernetes-sigs/karpenter: pkg/controllers/provisioning/scheduling/nodeclaimtemplate.go).
   */
  writesLabel(key: string): boolean {
    const { metadata, spec } = this.doc.body.spec.template;
    if (entry(peek(metadata?.labels), key) !== undefined) return true;

    const isRequired = itemsOf(spec.requirements).some((term) => peek(term.key) === key);
    return isRequired && !this.isWellKnown(this.normalized(key));
  }
}

function nodeClassesIn({ docs }: ObjectSet): Doc[] {
  return docs.filter(({ id }) => isNodeClassKind(id.kind));
}
