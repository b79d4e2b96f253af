/** What every Kubernetes object has (kubernetes/apimachinery: pkg/api/validation/objectmeta.go). */
import { Report, errorRule, stricter } from "../core/findings";
import { entriesOf, peek } from "../core/held";
import { list, map, must, noted, text, type Parsed, type Schema } from "../core/schema";
import { MISSING } from "../core/shape-faults";
import { quote } from "../core/words";
import { MAX_LABEL, NAME, annotationKey, dnsLabelProblem, labelKey, labelValue, subdomain } from "../units/names";
import { anything, fields, needed, type Body, type TextMap } from "./fields";

export const labelMap: Schema<Record<string, string>> = map(labelValue, labelKey);
const annotations: Schema<Record<string, string>> = map(text(), annotationKey);

const SET_BY_SERVER = [
  "uid",
  "resourceVersion",
  "generation",
  "selfLink",
  "managedFields",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
];

const BESIDE_NAME = {
  generateName: text(),
  namespace: text(must(NAME, (namespace) => namespace !== "" && dnsLabelProblem(namespace))),
  labels: labelMap,
  annotations,
  finalizers: list(text()),
  ownerReferences: anything,
  ...(Object.fromEntries(SET_BY_SERVER.map((name) => [name, anything])) as object),
};

const metadata = noted(fields({ name: subdomain, ...BESIDE_NAME }), { others: "refused" });

export type Metadata = Parsed<typeof metadata>;

/** The metadata of a template, or of a kind with rules of its own on names. */
export const looseMetadata: Schema<Metadata> = noted(fields({ name: text(), ...BESIDE_NAME }), { others: "refused" });

/** The fields beside an object's `spec`. */
export const ENVELOPE = {
  apiVersion: needed(text()),
  kind: needed(text()),
  metadata: needed(metadata),
  status: anything,
};

/** An object of which only the metadata is known. */
export const anyObject = noted(fields({ ...ENVELOPE, metadata: needed(looseMetadata) }), { others: "passed" });

export const TOO_LARGE = errorRule(
  "object-too-large",
  "An object takes 1 MiB, and its annotations 256 KiB. Shorten what goes into it.",
);
export const MAX_ANNOTATION_BYTES = 2 ** 18;

export function annotationBytes(annotations: TextMap | undefined): number {
  return entriesOf(annotations).reduce(
    (total, [key, value]) => total + Buffer.byteLength(key + (peek(value) ?? "")),
    0,
  );
}

/** For an object that no pool made. A pool names its objects, and weighs them whole. */
export function checkMetadata({ name, generateName, annotations }: Body<Metadata>, report: Report): void {
  if (name === undefined && generateName === undefined)
    report.add(MISSING, ["metadata", "name"], "The object has no name. Give it one.");
  const bytes = annotationBytes(annotations);
  if (bytes > MAX_ANNOTATION_BYTES) {
    report.add(
      TOO_LARGE,
      ["metadata", "annotations"],
      `The annotations take ${bytes} bytes, and the API server allows ${MAX_ANNOTATION_BYTES}. Shorten them.`,
    );
  }
}

export const TOO_LONG_FOR_LABEL = stricter(NAME);

/** For a kind whose name is used as a label value. No server minds until it is. */
export function checkLabelName({ name }: Body<Metadata>, consequence: string, report: Report): void {
  report.check(name, (name = "") => {
    if (name.length <= MAX_LABEL) return;
    report.add(
      TOO_LONG_FOR_LABEL,
      ["metadata", "name"],
      `${quote(name)} has ${name.length} characters, and a label value takes ${MAX_LABEL}. ${consequence} Shorten it.`,
    );
  });
}

/** For a NodePool or a node class. */
export function checkNameOnNodes(metadata: Body<Metadata>, report: Report): void {
  checkLabelName(metadata, "Karpenter puts it in a label of every node, so no node would start.", report);
}

export type AnyObject = Parsed<typeof anyObject>;
