/** The words that kinds of job are defined in. A kind turns its manifest into a `Layout`: the pod sets that Kueue makes of it. */
import type { Report } from "../../core/findings";
import type { Val } from "../../core/held";
import type { Path } from "../../core/path";
import type { Schema } from "../../core/schema";
import type { Doc } from "../doc";
import { anything, fields, needed, type Body, type TypeOf } from "../fields";
import type { KueueChange, KueueRelease } from "../kueue/releases";
import { ENVELOPE, looseMetadata, type Metadata } from "../metadata";
import type { podTemplate } from "../pod/spec";
import type { ObjectSet } from "../set";

export type PodTemplate = Body<TypeOf<typeof podTemplate>>;

/** Fields that have no bearing on placement, listed so that a slip in one that has is noticed. */
export function others(names: string): object {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, anything]));
}

export function objectWith<T>(spec: Schema<T>): Schema<{ spec: T }> {
  return fields({ ...ENVELOPE, metadata: needed(looseMetadata), spec: needed(spec) });
}

/** One pod set, as its job has it. */
export interface Role {
  /** Kueue puts it in lower case. */
  name: Val<string>;
  count: Val<number>;
  minCount?: Val<number | undefined>;
  /** How many pods the operator starts, where that need not be `count`. */
  started?: Val<number>;
  /** As it is written, at the path `at` of the job or of `writtenIn`. */
  template: PodTemplate;
  at: Path;
  writtenIn?: Doc;
  /** The template of the pods that run, if the operator changes it. */
  asCreated?: PodTemplate;
  /** The template that a release of Kueue takes the requests from, if that is not the one of the pods that run. */
  asCounted?: (release: KueueRelease) => PodTemplate;
  /** Those that the operator puts on all of these pods. One with no value is left out. */
  labels?: Record<string, Val<string | undefined>>;
  /** Whether other pod sets start only once this one has ended. */
  endsFirst?: boolean;
  /** Fields of the job that can keep these pods from a node, and that the scheduler does not follow. */
  unmodelled?: string[];
}

/** The job's own operator refuses for these, whether or not Kueue manages the job. */
const OPERATOR_REASONS = ["container-name", "not-one-replica", "no-replica", "no-role", "two-chiefs"] as const;

export type RefusalReason =
  | (typeof OPERATOR_REASONS)[number]
  | "cluster-kept"
  | "cluster-selected"
  | "autoscaling"
  | "no-start-params"
  | "half-a-group"
  | "no-pod-set"
  | "pod-set-name"
  | "pod-set-name-taken";

/** Why its operator refuses a job, or why Kueue refuses one that it manages, or can make no Workload of it. */
export interface Refusal {
  reason: RefusalReason;
  at: Path;
  /** The name of the pod set that it is about. */
  podSet?: string;
  /** The name that one of its containers has to have. */
  container?: string;
  /** A release with this change takes the job. */
  unless?: KueueChange;
}

export interface Layout {
  /** Those of one Workload, in Kueue's order. */
  roles: Role[];
  /** Set if Kueue's order is not known, and theirs is that of the file. */
  isUnordered?: boolean;
  /** How many Workloads the job asks for, if its kind makes one for each replica. */
  workloads?: Val<number>;
  suspended?: Val<boolean>;
  /** A PriorityClass that counts before those of the pods. */
  podPriorityClass?: Val<string>;
  refusals?: Refusal[];
  /** The object that the pod sets come from, as `Kind/name`, if it is not given. */
  missing?: string;
  /** A field that changes what Kueue admits, and that is not followed. */
  unfollowed?: string;
}

/** What stands around a job. */
export interface Surroundings {
  namespace: string;
  objects: ObjectSet;
  /** The other pods of a Pod's group. */
  siblings?: Doc[];
}

export interface Given<Spec> extends Surroundings {
  doc: Doc;
  spec: Body<Spec>;
  /** That in which Kueue looks for its labels and annotations. */
  metadata: Body<Metadata>;
  /** For what the API server would refuse. */
  report: Report;
}

export interface JobKind<Spec = unknown> {
  apiVersion: string;
  name: string;
  /** Its name in `integrations.frameworks` of Kueue's Configuration. */
  framework: string;
  /** Called when the kind is first met. */
  schema(version: string): Schema<{ spec: Spec }>;
  /** For a kind that only makes jobs: the path of their template, and its metadata. */
  jobTemplate?: { at: Path; metadataOf(spec: Body<Spec>): Body<Metadata> | undefined };
  /** Whether Kueue counts the pods themselves, whose requests the API server has filled in, and not their template. */
  countsPods?: boolean;
  /** Whether the pods get volumes that their template does not list. */
  addsVolumes?: boolean;
  /** It may read values, and ends at one that is unknown. */
  layout(job: Given<Spec>): Layout;
  /** Reports what the API server or Kueue would refuse, apart from the pods' templates. */
  check?(job: Given<Spec>): void;
  /** Warns of what is accepted, and under Kueue does not do what it seems to. */
  warn?(job: Given<Spec>, report: Report): void;
}

/** Infers the type of the spec from the schema. */
export function jobKind<Spec>(kind: JobKind<Spec>): JobKind {
  return kind as JobKind;
}

export function isByOperator({ reason }: Refusal): boolean {
  return OPERATOR_REASONS.some((one) => one === reason);
}
