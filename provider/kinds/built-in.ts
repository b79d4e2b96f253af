/** How the API server reads a kind of its own, which it decodes into Go's types and not by a CRD. */
import * as z from "zod/mini";
import type { Schema } from "../core/schema";
import { needed, oneOf } from "./fields";

/** Stands for the API version of a part, such as a pod's spec, that a CRD has made a copy of. */
export const IN_CRD = "crd";

/** Stands for the API version of a pod's spec that an operator completes, so that its containers need no image yet. */
export const WITHOUT_IMAGE = "without-image";

/** Kubernetes' own API groups have no domain, or end in k8s.io. Those of CRDs, such as kueue.x-k8s.io, have another. */
export function isBuiltIn(group: string): boolean {
  return !group.includes(".") || group.endsWith(".k8s.io");
}

/** A field that Go takes as empty when it is left out, and that a CRD's copy of the type requires. */
export function neededInCrd<T>(version: string, schema: Schema<T>): Schema<T> {
  return version === IN_CRD ? needed(schema) : schema;
}

/** kubernetes/apimachinery: pkg/util/validation/validation.go, `IsConfigMapKey`. */
export function isConfigKey(key: string): boolean {
  return /^[-\w.]{1,253}$/.test(key) && key !== "." && !key.startsWith("..");
}

/** A leaf that is judged as what `read` makes of it, or not at all if that is nothing. The body keeps it as written. */
export function judgedAs<T>(read: (written: unknown) => unknown, schema: Schema): Schema<T> {
  return z.pipe(z.transform(read), z.optional(schema)) as unknown as Schema<T>;
}

/** Go cannot tell empty text from a field that is left out. */
export function orEmpty<T extends string>(schema: Schema<T>): Schema<T | ""> {
  return judgedAs((written) => (written === "" ? undefined : written), schema);
}

export function choiceOrEmpty<const T extends string>(...values: T[]): Schema<T | ""> {
  return orEmpty(oneOf(...values));
}

/** Kubernetes' `IntOrString`, in which 80 and "80" are not the same. */
export function integerOrText(whole: Schema<number>, words: Schema<string>): Schema<number | string> {
  return z.any().check((payload) => {
    const issues = (typeof payload.value === "number" ? whole : words).safeParse(payload.value).error?.issues ?? [];
    payload.issues.push(...(issues as z.core.$ZodRawIssue[]));
  }) as Schema<number | string>;
}
