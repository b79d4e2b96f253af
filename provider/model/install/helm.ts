/** Kueue's chart, as Pulumi, Flux and Argo CD install it (kubernetes-sigs/kueue: charts/kueue/values.yaml). */
import { dig, isFields, listAt, type Fields } from "../../core/data";
import { isAbsent } from "../../core/held";
import type { Path } from "../../core/path";
import { Hidden, ifPlain, orHidden, plain } from "../../core/reading";
import { Doc } from "../../kinds/doc";
import { kindKey } from "../../kinds/identity";
import { lineOfRange } from "./range";
import { CONFIGURATION_GROUP, Unreadable, parseEmbedded, readAt, type Gates, type Statement } from "./statement";

export const CONFIGURATION_VALUE = ["managerConfig", "controllerManagerConfigYaml"];
const TAG_VALUE = ["controllerManager", "manager", "image", "tag"];
const GATES_VALUE = ["controllerManager", "featureGates"];

/** The kind of the object that stands for a file of the chart's values. No cluster has one. */
export const VALUES_KIND = "HelmValues";

/** Where an object keeps the parts of a chart's release. */
export interface ChartFields {
  version?: Path;
  /** Maps of values, or their YAML. The first that has a value wins. */
  values: Path[];
  /** Files and objects with more values, which those above override. */
  references: Path[];
  /** A list of names and values, which override all. */
  parameters?: Path;
}

/** A name, a folder, an archive, or an address with a tag. */
const CHART = /(?:^|\/)kueue(?:-(v?\d[^/]*)\.tgz|:([^/]+))?\/?$/;

function plainTextAt({ manifest }: Doc, path: Path): string | undefined {
  const value = ifPlain(() => readAt(manifest, ...path));
  return typeof value === "string" ? value : undefined;
}

function namesChart(doc: Doc, path: Path): boolean {
  return CHART.test(plainTextAt(doc, path) ?? "");
}

function isKueueRepository(doc: Doc, path: Path): boolean {
  return /kubernetes-sigs\/kueue(\.git)?\/?$/.test(plainTextAt(doc, path) ?? "");
}

/** A chart that an object installs, which may be Kueue's. */
interface Candidate extends ChartFields {
  /** Whether its name or its address shows that it is. */
  isNamed: boolean;
}

function pulumiCharts(doc: Doc): Candidate[] {
  const isNamed = namesChart(doc, ["chart"]) || namesChart(doc, ["path"]);
  const version = isNamed ? ["version"] : undefined;
  return [{ isNamed, version, values: [["values"]], references: [["valueYamlFiles"]] }];
}

function fluxCharts(doc: Doc): Candidate[] {
  const chart = ["spec", "chart", "spec"];
  const hasName = namesChart(doc, [...chart, "chart"]);
  const refersToChart = /^kueue(-chart|-repo|-oci)?$/.test(plainTextAt(doc, ["spec", "chartRef", "name"]) ?? "");

  // Otherwise the OCIRepository or the GitRepository that it refers to has the version.
  const hasVersion = hasName && plainTextAt(doc, [...chart, "sourceRef", "kind"]) !== "GitRepository";
  return [
    {
      isNamed: hasName || refersToChart,
      version: hasVersion ? [...chart, "version"] : undefined,
      values: [["spec", "values"]],
      references: [
        ["spec", "valuesFrom"],
        [...chart, "valuesFiles"],
      ],
    },
  ];
}

function fluxSources(doc: Doc): Candidate[] {
  const url = ["spec", "url"];
  const isNamed = doc.id.kind === "GitRepository" ? isKueueRepository(doc, url) : namesChart(doc, url);

  // A range goes before a tag.
  const hasRange = !isAbsent(dig(doc.manifest, "spec", "ref", "semver"));
  return [{ isNamed, version: ["spec", "ref", hasRange ? "semver" : "tag"], values: [], references: [] }];
}

function argoChart(doc: Doc, source: Path): Candidate {
  const url = [...source, "repoURL"];
  const endsInChart = (path: Path): boolean => /(^|\/)charts\/kueue\/?$/.test(plainTextAt(doc, path) ?? "");
  const isPackaged = namesChart(doc, [...source, "chart"]) || endsInChart(url);
  const isInGit = endsInChart([...source, "path"]);

  // The tags of any other repository are not Kueue's releases.
  const hasVersion = isPackaged || (isInGit && isKueueRepository(doc, url));

  // Argo CD passes over `values` where `valuesObject` is given.
  const helm = [...source, "helm"];
  const hasObject = !isAbsent(dig(doc.manifest, ...helm, "valuesObject"));
  return {
    isNamed: isPackaged || isInGit,
    version: hasVersion ? [...source, "targetRevision"] : undefined,
    values: [[...helm, hasObject ? "valuesObject" : "values"]],
    references: [[...helm, "valueFiles"]],
    parameters: [...helm, "parameters"],
  };
}

function argoCharts(doc: Doc): Candidate[] {
  const others = listAt(doc.manifest, "spec", "sources").map((_, i) => ["spec", "sources", i]);
  return [["spec", "source"], ...others].map((source) => argoChart(doc, source));
}

const INSTALLERS = new Map<string, (doc: Doc) => Candidate[]>([
  ["helm.sh/Release", pulumiCharts],
  ["helm.sh/Chart", pulumiCharts],
  ["helm.toolkit.fluxcd.io/HelmRelease", fluxCharts],
  ["source.toolkit.fluxcd.io/OCIRepository", fluxSources],
  ["source.toolkit.fluxcd.io/GitRepository", fluxSources],
  ["argoproj.io/Application", argoCharts],
  [`workpool/${VALUES_KIND}`, () => [{ isNamed: false, values: [[]], references: [] }]],
]);

/** Other charts keep their settings under the same key. */
function holdsConfiguration(doc: Doc, fields: ChartFields): boolean {
  const text = chartValue(doc, fields, CONFIGURATION_VALUE)?.value;
  return typeof text === "string" && text.includes(CONFIGURATION_GROUP);
}

/** Undefined unless the object installs Kueue's chart, as the chart's name or its values show. */
export function chartFieldsOf(doc: Doc): ChartFields | undefined {
  const charts = INSTALLERS.get(kindKey(doc.id))?.(doc) ?? [];
  return charts.find((chart) => holdsConfiguration(doc, chart)) ?? charts.find(({ isNamed }) => isNamed);
}

/** A file of the chart's values, as an object. Undefined unless it holds Kueue's Configuration. */
export function valuesManifest(values: unknown): Fields | undefined {
  if (!isFields(values) || "kind" in values) return undefined;
  const manifest = { ...values, apiVersion: "workpool/v1", kind: VALUES_KIND };
  return chartFieldsOf(new Doc(manifest)) && manifest;
}

interface Found {
  path: Path;
  value: unknown;
}

function findValue({ manifest }: Doc, fields: ChartFields, key: string[]): Found | undefined {
  if (fields.parameters) {
    const parameters = listAt(plain(readAt(manifest, ...fields.parameters)));
    const i = parameters.findLastIndex((parameter) => dig(parameter, "name") === key.join("."));
    if (i >= 0) return { path: [...fields.parameters, i, "value"], value: dig(parameters[i], "value") };
  }

  for (const path of fields.values) {
    const written = readAt(manifest, ...path);
    const values = typeof written === "string" ? parseEmbedded(written) : written;
    if (values instanceof Unreadable) return { path, value: values };

    const value = plain(readAt(values, ...key)) ?? undefined;
    if (value !== undefined) return { path: isFields(written) ? [...path, ...key] : path, value };
  }
  return undefined;
}

/** One of the chart's values. Undefined if the object does not set it. A chart that includes Kueue's has them under `kueue`. */
function chartValue(doc: Doc, fields: ChartFields, key: string[]): Found | undefined {
  const found = orHidden(() => findValue(doc, fields, key) ?? findValue(doc, fields, ["kueue", ...key]));
  return found instanceof Hidden ? { path: fields.values[0], value: new Unreadable("hidden") } : found;
}

function configurationOf(doc: Doc, fields: ChartFields): Statement["configuration"] {
  const found = chartValue(doc, fields, CONFIGURATION_VALUE);
  if (found) return found.value instanceof Unreadable ? found : { ...found, value: parseEmbedded(found.value) };

  const isEmpty = (list: unknown): boolean => isAbsent(list) || (Array.isArray(list) && list.length === 0);
  const path = fields.references.find((at) => !isEmpty(dig(doc.manifest, ...at)));
  return path && { path, value: new Unreadable("elsewhere") };
}

function versionOf(doc: Doc, fields: ChartFields): string | undefined {
  const tag = chartValue(doc, fields, TAG_VALUE)?.value;
  if (typeof tag === "string" && tag !== "") return tag;
  if (!fields.version) return undefined;

  const [, ofArchive, ofAddress] = CHART.exec(plainTextAt(doc, ["chart"]) ?? "") ?? [];
  return lineOfRange(plainTextAt(doc, fields.version) ?? "") || (ofArchive ?? ofAddress ?? "");
}

function gatesOf(doc: Doc, fields: ChartFields): Gates | Unreadable {
  const value = chartValue(doc, fields, GATES_VALUE)?.value;
  if (value instanceof Unreadable) return value;
  return Object.fromEntries(listAt(value).map((gate) => [String(dig(gate, "name")), dig(gate, "enabled") === true]));
}

export function chartStatement(doc: Doc): Statement | undefined {
  const fields = chartFieldsOf(doc);
  if (!fields) return undefined;

  // Values that cannot be read are told of once, as the Configuration.
  const configuration = configurationOf(doc, fields);
  const gates = gatesOf(doc, fields);
  const isToldTwice = gates instanceof Unreadable && configuration?.value instanceof Unreadable;
  return {
    doc,
    version: versionOf(doc, fields),
    configuration,
    hasStockConfiguration: fields.values.length > 0 && !configuration,
    gates: isToldTwice ? undefined : gates,
  };
}
