/** Finds the objects that say something about the Kueue that runs. */
import { dig, listAt, remembered } from "../../core/data";
import { unlessSecret } from "../../core/held";
import type { Path } from "../../core/path";
import { Hidden, ifPlain, orHidden, plain } from "../../core/reading";
import type { Doc } from "../../kinds/doc";
import { groupOf, kindKey } from "../../kinds/identity";
import { isNamedVersion } from "../../kinds/kueue/version";
import type { ObjectSet } from "../../kinds/set";
import { chartStatement } from "./helm";
import { operatorConfiguration } from "./openshift";
import { CONFIGURATION_GROUP, Unreadable, parseEmbedded, readAt, type Gates, type Statement } from "./statement";

export const CONFIGURATION_KEY = "controller_manager_config.yaml";

const IMAGE = /(?:^|\/)kueue(?::([^@/]+))?(?:@[^/]+)?$/;

export function isKueueImage(image: unknown): boolean {
  return typeof image === "string" && IMAGE.test(image);
}

/** `read` gives the Configuration of what stands at the path. */
function configurationAt(doc: Doc, path: Path, read: (written: unknown) => unknown): Statement {
  const value = orHidden(() => read(plain(readAt(doc.manifest, ...path))));
  return { doc, configuration: { path, value: value instanceof Hidden ? new Unreadable("hidden") : value } };
}

/** Many controllers keep their settings under the same key. */
function configMapStatement(doc: Doc): Statement | undefined {
  const path = ["data", CONFIGURATION_KEY];
  const text = orHidden(() => readAt(doc.manifest, ...path));
  if (text === undefined) return undefined;

  const statement = configurationAt(doc, path, parseEmbedded);
  const apiVersion = dig(statement.configuration?.value, "apiVersion");
  if (typeof apiVersion === "string") return groupOf(apiVersion) === CONFIGURATION_GROUP ? statement : undefined;

  const namesGroup = typeof text === "string" && text.includes(CONFIGURATION_GROUP);
  return namesGroup || /kueue.*manager-config/.test(doc.id.name) ? statement : undefined;
}

/** kubernetes/component-base: featuregate/feature_gate.go, `Set`. */
function gatesIn(args: unknown[]): Gates {
  const lists = [...args.join(" ").matchAll(/--?feature-gates[= ](\S+)/g)];
  const pairs = lists.flatMap(([, list]) => list.split(",")).map((pair) => pair.split("="));
  return Object.fromEntries(pairs.map(([name, value]) => [name, /^(1|t|true)$/i.test(value)]));
}

/** The path of the manager's container, in a Deployment or a Pod. */
function managerContainerOf(doc: Doc): Path | undefined {
  const containers = doc.id.kind === "Pod" ? ["spec", "containers"] : ["spec", "template", "spec", "containers"];
  const isManager = (container: unknown): boolean => isKueueImage(unlessSecret(dig(container, "image")));
  const i = listAt(doc.manifest, ...containers).findIndex(isManager);
  return i < 0 ? undefined : [...containers, i];
}

function imageStatement(doc: Doc): Statement | undefined {
  const path = managerContainerOf(doc);
  if (!path) return doc.id.name === "kueue-controller-manager" ? { doc, version: "" } : undefined;

  const container = dig(doc.manifest, ...path);
  const args = ifPlain(() => plain([dig(container, "command"), dig(container, "args")]).flat());
  return {
    doc,
    version: IMAGE.exec(String(unlessSecret(dig(container, "image"))))?.[1] ?? "",
    gates: args ? gatesIn(args) : new Unreadable("hidden"),
  };
}

const READERS = new Map<string, (doc: Doc) => Statement | undefined>([
  [`${CONFIGURATION_GROUP}/Configuration`, (doc) => configurationAt(doc, [], (written) => written)],
  ["/ConfigMap", configMapStatement],
  ["kueue.openshift.io/Kueue", (doc) => configurationAt(doc, ["spec", "config"], operatorConfiguration)],
  ["apps/Deployment", imageStatement],
  ["/Pod", imageStatement],
]);

const statements = new WeakMap<Doc, Statement | undefined>();

function read(doc: Doc): Statement | undefined {
  if (!isNamedVersion(doc)) return (READERS.get(kindKey(doc.id)) ?? chartStatement)(doc);
  const version = unlessSecret(doc.manifest.version);
  return { doc, version: typeof version === "string" ? version : "" };
}

/** Undefined if the object says nothing about Kueue's release or settings. */
export function statementOf(doc: Doc): Statement | undefined {
  return remembered(statements, doc, () => read(doc));
}

/** For `ObjectSet.index`. */
export function statementsIn({ docs }: ObjectSet): Statement[] {
  return docs.flatMap((doc) => statementOf(doc) ?? []);
}
