/** The foreign resources of a stack: those that are neither a pool nor a Kubernetes object, such as a subnet or a bucket. */
import { canonical, dig, isFields, listAt, type Fields } from "../core/data";
import type { Declaration } from "../kinds/doc";
import { textAt } from "../kinds/identity";
import type { Document } from "./located";
import { kindOfType, nameInUrn, typesInUrn, withHeldLeaves } from "./pulumi-state";

export interface ForeignResource {
  type: string;
  /** Its Pulumi name. */
  name: string;
  /** They may hold `Held` leaves. */
  inputs: unknown;
  /** What its provider calls it, as far as it has told: an id, a name and an ARN. A program does not tell. */
  ids?: string[];
  /** Whether Pulumi leaves it as it is when the program drops it. */
  isRetained: boolean;
  /** Equal for two versions only if no input differs, be it secret or unknown. It is not for showing. */
  fingerprint: string;
  /** The same, of the options whose change may have Pulumi replace it. Absent if it has none. */
  replacingOptions?: string;
  /** In a program, how it is declared. */
  declaration?: Declaration;
  /** In a preview, what Pulumi has found that it will do. */
  planned?: "same" | "update" | "replace";
}

const PROVIDERS = "pulumi:providers:";

export function isProvider({ type }: Pick<ForeignResource, "type">): boolean {
  return type.startsWith(PROVIDERS);
}

/** Such a resource only groups others, which a state lists too. A pool's own children say nothing that its objects do not. */
function isGrouping(state: Fields, type: string): boolean {
  return state.custom === false || type === "pulumi:pulumi:Stack" || type.startsWith("workpool:index:");
}

/** `state` is one of a stack export, or one side of a preview's step. Undefined if it is no foreign resource. */
export function foreignResourceOf(state: unknown, urn: string): ForeignResource | undefined {
  if (!isFields(state)) return undefined;
  const type = textAt(state, "type") ?? typesInUrn(urn).at(-1)!;
  if (kindOfType(type) || isGrouping(state, type)) return undefined;

  const ids = [state.id, ...["id", "name", "arn"].map((field) => dig(state, "outputs", field))];
  return {
    type,
    name: nameInUrn(urn),
    inputs: withHeldLeaves(state.inputs ?? {}),
    ids: ids.map((id) => withHeldLeaves(id)).filter((id) => typeof id === "string"),
    isRetained: state.retainOnDelete === true,
    fingerprint: canonical(state.inputs),
    replacingOptions: state.replacementTrigger === undefined ? undefined : canonical(state.replacementTrigger),
  };
}

/** Pulumi only looks up a resource that is `external`. */
function ownedIn(state: unknown): ForeignResource[] {
  const isOwned = dig(state, "external") !== true && dig(state, "delete") !== true;
  const resource = isOwned ? foreignResourceOf(state, String(dig(state, "urn"))) : undefined;
  return resource ? [resource] : [];
}

/** The steps of a preview that tell of a replacement. */
export const REPLACING = ["replace", "create-replacement", "import-replacement"];

function plannedBy(op: string): ForeignResource["planned"] {
  if (REPLACING.includes(op)) return "replace";
  return op === "same" ? "same" : "update";
}

/** Those that a program declares, that a stack holds, or that it will hold after the update of a preview. */
export function foreignResourcesIn(document: Document): ForeignResource[] {
  if (document.type === "program") return document.foreign;
  if (document.type === "stack") return listAt(document.value, "deployment", "resources").flatMap(ownedIn);
  if (document.type !== "preview") return [];

  return listAt(document.value, "steps").flatMap((step) => {
    const planned = plannedBy(String(dig(step, "op")));
    return ownedIn(dig(step, "newState")).map((resource) => ({ ...resource, planned }));
  });
}
