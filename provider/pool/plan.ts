/** From inputs to objects and findings: the one entry that the component and the commands share. */
import { compact, unique, type Fields } from "../core/data";
import { Report, hasErrors, type Finding, type Origin } from "../core/findings";
import { derive, peek } from "../core/held";
import type { Path } from "../core/path";
import { parse, type Gaps } from "../core/shape";
import { MISSING } from "../core/shape-faults";
import { Doc, type Provenance } from "../kinds/doc";
import { namedVersion } from "../kinds/kueue/version";
import { ObjectSet } from "../kinds/set";
import { check } from "../rules/check";
import { MAX_LABEL, NAME, subdomainProblem } from "../units/names";
import { planCost } from "./cost";
import { planExperiments } from "./experiments/plan";
import { planIngress } from "./ingress/plan";
import { poolInputs, type PoolInputs } from "./inputs";
import { checkKueueVersion } from "./kueue-version";
import { planLeases } from "./leases/plan";
import { underRelease } from "./nodes/budgets";
import { resolveFlavors, type PoolFlavor, type Pool } from "./nodes/flavors";
import { checkInstanceTypes } from "./nodes/instance-types";
import { resolveClass, type NodeClass } from "./nodes/node-class";
import { planNodes } from "./nodes/plan";
import { convertOldSpellings } from "./old-spellings";
import { originsOf } from "./origins";
import { markAdopted } from "./patches/adopt";
import { applyPatches } from "./patches/apply";
import { addMetadata, ofKind, type SubjectPlan, type Planned } from "./planned";
import { checkPatchedFlavors, checkUndoneInputs } from "./queues/patched";
import { planQueues } from "./queues/plan";
import { FindingFilter, withRulesWaiting } from "./silence";
import { inputParts, objectParts, checkObjects, fitsInPool } from "./whole-pool-rules";

export interface Plan {
  findings: Finding[];
  /** In an order in which they can be created. None if a finding is an error. */
  objects: Planned[];
  outputs: Fields;
  flavors: PoolFlavor[];
  /** These inputs leave no trace in the objects, and bear on what an edit to them does. */
  instanceTypes?: PoolInputs["instanceTypes"];
  karpenterVersion?: PoolInputs["karpenterVersion"];
  kueueVersion?: PoolInputs["kueueVersion"];
}

/** A plan whose objects are still to be checked. It has all that could be made, whatever is wrong with the inputs. */
export interface Draft extends Plan {
  docs: Doc[];
}

/** Where a pool stands, if it is read from a file. */
export interface Setting {
  cluster?: string;
  declaration?: Provenance["declaration"];
  position?(input: Path): Pick<Origin, "file" | "line" | "column">;
}

function poolName({ name }: PoolInputs, resourceName: string | undefined, report: Report): string {
  if (name !== undefined) return name;
  const problem = resourceName !== undefined && subdomainProblem(resourceName, MAX_LABEL);
  if (problem) report.add(NAME, ["name"], `The resource's name is the default, and ${problem} Or set name.`);
  return resourceName ?? "unnamed";
}

/** Puts each object after its namespace, if the pool creates that. */
function orderAfterNamespaces(objects: Planned[]): Planned[] {
  const namespaces = new Map(ofKind(objects, "Namespace").map((object) => [object.manifest.metadata.name, object]));
  for (const object of objects) {
    const home = namespaces.get(peek(object.manifest.metadata.namespace) ?? "");
    if (home) object.after = [...(object.after ?? []), home];
  }
  return unique([...namespaces.values(), ...objects]);
}

function nothing(findings: Finding[]): Draft {
  return { findings, objects: [], docs: [], outputs: {}, flavors: [] };
}

/** Outside Pulumi, `name` is required. */
function checkNamed({ name }: PoolInputs, resourceName: string | undefined, gaps: Gaps, report: Report): void {
  const isWritten = name !== undefined || gaps.refused.some(([field]) => field === "name");
  if (isWritten || resourceName !== undefined) return;
  report.add(MISSING, ["name"], "Outside Pulumi there is no resource to take the name from. Add name.");
}

/** Each subject's objects, in an order in which they can be created, and its outputs. */
async function planSubjects(pool: Pool, sharedClass: NodeClass, inputs: PoolInputs): Promise<SubjectPlan> {
  const { classes, nodePools } = planNodes(pool, sharedClass, inputs);
  const subjects = [
    planQueues(pool, inputs, nodePools),
    planLeases(pool, inputs.leases),
    await planIngress(pool, inputs.ingressConfig),
    await planExperiments(pool, inputs.experiments, nodePools),
  ];
  return {
    objects: orderAfterNamespaces([...classes, ...nodePools.values(), ...subjects.flatMap(({ objects }) => objects)]),
    outputs: Object.assign({}, ...subjects.map(({ outputs }) => outputs)) as Fields,
  };
}

/** Applies the inputs that bear on the objects of every subject. */
function editObjects(pool: Pool, objects: Planned[], { metadata, patches, adopt }: PoolInputs): void {
  for (const object of objects) addMetadata(object, metadata);
  if (patches) {
    applyPatches(objects, patches, pool.report);
    checkPatchedFlavors(pool, objects);
    checkUndoneInputs(objects, pool.report);
  }
  markAdopted(objects, adopt, pool.report);
}

/** What the rules are to know of an object, beside its manifest. */
function marksOf({ retired, mayEvict, deletionPolicy, madeFor, nodeOverhead }: Planned): Partial<Provenance> {
  const retained = deletionPolicy === "retain";
  return { retired, mayEvict, retained, protected: deletionPolicy === "protect", madeFor, nodeOverhead };
}

/** `written` may hold `Held` leaves. `resourceName` is the default for the pool's name. */
export async function draft(written: unknown, resourceName?: string, setting: Setting = {}): Promise<Draft> {
  const placed = (origin: Origin): Origin => ({ ...origin, ...setting.position?.(origin.path) });
  const report = new Report({ origin: (path) => placed({ path, isInput: true }) });

  // 1. Check the shape of the inputs, and fill in their defaults.
  if (!fitsInPool(inputParts(written), report)) return nothing(withRulesWaiting(report.findings));
  const { value: inputs, gaps } = parse(poolInputs, convertOldSpellings(written, report), report);
  if (!inputs) return nothing(withRulesWaiting(report.findings));
  checkNamed(inputs, resourceName, gaps, report);

  const filter = new FindingFilter(report, gaps, inputs.ignoreWarnings);
  const refuseStructure: Pool["refuseStructure"] = (rule, path, message) => {
    report.add(rule, path, message);
    filter.waitFor(path);
  };

  // 2. Settle what the flavors inherit.
  const { karpenterVersion, kueueVersion } = inputs;
  const name = poolName(inputs, resourceName, report);
  const sharedClass = resolveClass(inputs.nodeClass, name, []);
  const disruption = underRelease(inputs.disruption, karpenterVersion, report);
  const flavors = resolveFlavors(name, { ...inputs, disruption }, sharedClass, report);
  const pool: Pool = {
    name,
    namespace: inputs.namespace,
    kueueVersion: inputs.kueueVersion,
    flavors,
    report,
    refuseStructure,
  };
  checkInstanceTypes(inputs.instanceTypes, ["instanceTypes"], report);
  checkKueueVersion(kueueVersion, report);

  // 3. Make the objects, and edit them.
  const { objects, outputs } = await planSubjects(pool, sharedClass, inputs);
  if (!fitsInPool(objectParts(objects, inputs), report)) {
    filter.waitFor([]);
    return nothing(filter.ofInputs());
  }
  editObjects(pool, objects, inputs);
  checkObjects(pool, objects);

  // 4. Put them in the form that the rules on objects read.
  const maker = { karpenterVersion, hears: filter.forObjects(), failed: hasErrors(filter.ofInputs()) };
  const instanceTypes = derive(inputs.instanceTypes, (types = []) => types);
  const shared = { cluster: setting.cluster, declaration: setting.declaration, pool: maker, instanceTypes };
  const docs = objects.map((object) => {
    const origin = originsOf(object);
    if (!maker.failed) object.manifest = compact(object.manifest);
    return new Doc(object.manifest, { ...shared, ...marksOf(object), origin: (field) => placed(origin(field)) });
  });

  if (kueueVersion !== undefined) {
    const origin = (): Origin => placed({ path: ["kueueVersion"], isInput: true });
    docs.push(namedVersion(name, kueueVersion, { cluster: setting.cluster, origin }));
  }

  // 5. Work out the cost from those, so that patches count.
  const hourlyCostCeiling = planCost(new ObjectSet(docs), inputs.maxHourlyCost, report);
  const cost = hourlyCostCeiling === undefined ? {} : { hourlyCostCeiling };
  const nodePools = flavors.flatMap((flavor) => flavor.nodePoolName ?? []);

  return {
    findings: filter.ofInputs(),
    objects,
    docs,
    outputs: { nodePools, ...cost, ...outputs },
    flavors,
    instanceTypes: inputs.instanceTypes,
    karpenterVersion,
    kueueVersion,
  };
}

/** A pool's objects after every rule, or none. */
export async function plan(written: unknown, resourceName?: string, setting?: Setting): Promise<Plan> {
  const { docs, ...drafted } = await draft(written, resourceName, setting);
  const findings = [...drafted.findings, ...check(new ObjectSet(docs))];
  return hasErrors(findings) ? nothing(findings) : { ...drafted, findings };
}
