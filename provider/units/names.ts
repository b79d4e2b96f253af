/** Kubernetes' rules for names, label keys and label values. Each function words the problem, or returns nothing. */
import { errorRule } from "../core/findings";
import { held, late, map, must, text, type Schema } from "../core/schema";
import { quote } from "../core/words";

export const MAX_LABEL = 63;
const MAX_SUBDOMAIN = 253;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const LABEL_NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;

function tooLong(value: string, max: number): string | undefined {
  return value.length > max
    ? `${quote(value)} has ${value.length} characters, and the most is ${max}. Shorten it.`
    : undefined;
}

export function subdomainProblem(value: string, max: number = MAX_SUBDOMAIN): string | undefined {
  if (value.length > max || value.split(".").every((part) => DNS_LABEL.test(part))) return tooLong(value, max);
  return `${quote(value)} is not a Kubernetes name. Use lower-case letters, digits, "-" and ".", and start and end with a letter or digit.`;
}

export function dnsLabelProblem(value: string): string | undefined {
  if (value.length > MAX_LABEL || DNS_LABEL.test(value)) return tooLong(value, MAX_LABEL);
  return `${quote(value)} is not a DNS label. Use lower-case letters, digits and "-", and start and end with a letter or digit.`;
}

export function labelValueProblem(value: string): string | undefined {
  if (value.length > MAX_LABEL || value === "" || LABEL_NAME.test(value)) return tooLong(value, MAX_LABEL);
  return `${quote(value)} is not a label value. Use letters, digits, "-", "_" and ".", and start and end with a letter or digit.`;
}

export function labelKeyProblem(key: string): string | undefined {
  const [name, prefix, ...rest] = key.split("/").reverse();
  if (
    rest.length === 0 &&
    name !== "" &&
    !labelValueProblem(name) &&
    (prefix === undefined || !subdomainProblem(prefix))
  )
    return undefined;
  return `${quote(key)} is not a qualified name. Use an optional lower-case DNS prefix and "/", then up to ${MAX_LABEL} letters, digits, "-", "_" and "." that start and end with a letter or digit.`;
}

/** Unlike a label's, an annotation's prefix may hold capitals. */
export function annotationKeyProblem(key: string): string | undefined {
  return labelKeyProblem(key.replace(/[A-Z]/g, (letter) => letter.toLowerCase())) && labelKeyProblem(key);
}

export const NAME = errorRule(
  "name-syntax",
  'A name must be valid in Kubernetes: lower-case letters, digits and "-", within its length. Rename it.',
);
export const LABEL_KEY = errorRule(
  "key-syntax",
  'The key is not valid in Kubernetes. A key of a label, annotation, requirement, taint or resource is an optional DNS prefix and "/", then up to 63 letters, digits, "-", "_" and ".". Correct the key.',
);
export const LABEL_VALUE = errorRule(
  "label-value",
  'A label or requirement value has up to 63 letters, digits, "-", "_" and ".". Correct the value; a list takes one item for each value.',
);
export const EMPTY_TEXT = errorRule("empty-text", "The text is empty. Give a value, or leave the field out.");

export const subdomain: Schema<string> = text(must(NAME, subdomainProblem));
/** A name that also has to serve as a label value. */
export const shortName: Schema<string> = text(must(NAME, (value) => subdomainProblem(value, MAX_LABEL)));
export const dnsLabel: Schema<string> = text(must(NAME, dnsLabelProblem));
export const namespaceName = late(dnsLabel);
export const labelKey: Schema<string> = text(must(LABEL_KEY, labelKeyProblem));
export const annotationKey: Schema<string> = text(must(LABEL_KEY, annotationKeyProblem));
export const labelValue: Schema<string> = text(must(LABEL_VALUE, labelValueProblem));
export const nonEmptyText: Schema<string> = text(must(EMPTY_TEXT, (value) => value === "" && EMPTY_TEXT.summary));
export const labels = held(map(held(labelValue), labelKey));
export const annotations = held(map(held(text()), annotationKey));
