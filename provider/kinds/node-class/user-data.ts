/**
 * Whether the user data is in its image family's format (aws/karpenter-provider-aws v1.14.1: pkg/providers/amifamily/bootstrap).
 * No message quotes it, since it often holds tokens.
 */
import { YAMLException, loadAll } from "js-yaml";
import { MIMEType } from "node:util";
import { TomlError, parse } from "smol-toml";
import type { ImageFamily } from "../../clouds/aws/image-families";
import type { Release } from "../../clouds/release";
import { dig, entry, type Fields } from "../../core/data";
import { warningRule, type Rule } from "../../core/findings";
import { derive, peek } from "../../core/held";
import { didYouMean, quote } from "../../core/words";
import { UNUSABLE, type ClassScope } from "./ec2-schema";
import { stockImage } from "./images";

export const WRONG_FORMAT = warningRule(
  "user-data-format",
  "The class's image family does not run this form of user data. Rewrite it for that family, or choose the family that it was written for.",
);
export const USER_DATA_IGNORED = warningRule(
  "user-data-ignored",
  "Karpenter drops or overwrites this part of the user data, so no node gets it. Correct it, or set it where Karpenter reads it.",
);

type Fault = [rule: Rule, message: string];

export const UNSEEN = warningRule(
  "reserve-in-user-data",
  "Karpenter does not read the kubelet's reserves from user data, so it starts nodes that are too small for their pods. Move them to the class's `kubelet`.",
);

/** Karpenter sizes nodes by the class's `kubelet` alone (aws/karpenter-provider-aws: pkg/providers/instancetype/types.go). */
function reserveFault(written: string, field: string): Fault {
  const message = `Karpenter does not count ${written} when it chooses a node for a pod, so it can start one that is too small. Move it to the class's kubelet.${field}.`;
  return [UNSEEN, message];
}

/** EC2's limit, which Karpenter's own part counts towards too. */
const MAX_BYTES = 16_384;

/** The first that matches tells the format. A script comes early, since it may write any of the others to a file. */
const FORMATS = {
  "a MIME archive": /^\s*(MIME-Version|Content-Type):/,
  "a shell script": /^\s*#!/,
  "a cloud-config": /^\s*#cloud-config/,
  "a PowerShell block": /^\s*<powershell>/i,
  "Bottlerocket's TOML": /^(\s|#[^\n]*\n)*(\[settings[.\]]|settings\.[\w.-]+ *=)/,
  "a NodeConfig": /^(\s|#[^\n]*\n|---\n|kind: NodeConfig\n)*apiVersion: ["']?node\.eks\.aws\//,
  "text in base64": /^\s*[A-Za-z0-9+/]{40,}={0,2}\s*$/,
};

type Format = keyof typeof FORMATS;

function formatOf(text: string): Format | undefined {
  return (Object.keys(FORMATS) as Format[]).find((format) => FORMATS[format].test(text));
}

function takenBy({ name, os }: ImageFamily): { formats: Format[]; words: string } {
  if (os === "windows") return { formats: [], words: "plain PowerShell, around which Karpenter puts the tags" };
  return name === "AL2"
    ? { formats: ["a MIME archive", "a shell script", "a cloud-config"], words: "a shell script or a MIME archive" }
    : {
        formats: ["a MIME archive", "a shell script", "a NodeConfig"],
        words: "a shell script, a NodeConfig or a MIME archive",
      };
}

/** Go takes a boundary without quotes only if it has no "/", "=" or the like, where Node.js takes any. */
function boundaryOf(header: string): string | undefined {
  const written = /^Content-Type:(.*(\n[ \t].*)*)/im.exec(header)?.[1] ?? "";
  if (/\bboundary=(?!")[^;\s]*[()<>@,:\\/[\]?=]/i.test(written)) return undefined;
  try {
    const { type, params } = new MIMEType(written.replaceAll("\n", ""));
    return (type === "multipart" && params.get("boundary")) || undefined;
  } catch {
    return undefined;
  }
}

/** Headers run up to the first empty line. Each has a colon, or is indented to go on from the one before. */
function hasHeaders(lines: string[]): boolean {
  const headers = lines.slice(0, [...lines, ""].indexOf(""));
  return headers.every((line, i) => (/^\s/.test(line) ? i > 0 : line.includes(":")));
}

/** Karpenter takes the archive apart with Go's mime/multipart, to add a part of its own. */
function archiveFaults(text: string): Fault[] {
  const unreadable = (wayOut: string): Fault[] => [
    [UNUSABLE, `Karpenter cannot read this MIME archive, so no node starts. ${wayOut}.`],
  ];
  if (/^\s/.test(text)) return unreadable("Remove the blank space ahead of its first header");
  const boundary = boundaryOf(text.split("\n\n", 1)[0]);
  if (!boundary)
    return unreadable('Give it a header like Content-Type: multipart/mixed; boundary="//", with the quotes');

  const lines = text.split("\n");
  const end = lines.findIndex((line) => line.trimEnd() === `--${boundary}--`);
  const parts = lines.flatMap((line, i) => (line.trimEnd() === `--${boundary}` && (end < 0 || i < end) ? i + 1 : []));
  const broken = [0, ...parts].find((start) => !hasHeaders(lines.slice(start)));
  if (broken !== undefined)
    return unreadable(
      `From line ${broken + 1} on, write only headers, not indented, and then a line with nothing in it`,
    );
  if (parts.length === 0) {
    const message =
      'No line of this MIME archive opens a part, so Karpenter drops it all. Start each part with "--" and the boundary of its header.';
    return [[USER_DATA_IGNORED, message]];
  }

  const isOpen = end < 0 && lines.slice(parts.at(-1)).some((line) => line.trim());
  return isOpen ? unreadable('End it with a line of "--", its boundary and "--"') : [];
}

/** The way that the other Amazon Linux joins a cluster. */
function bootstrapFaults({ name }: ImageFamily, text: string): Fault[] {
  if (name === "AL2" && /^Content-Type: *application\/node\.eks\.aws/im.test(text))
    return [
      [WRONG_FORMAT, "AL2 does not read a NodeConfig part. Use the family AL2023, or the class's kubelet field."],
    ];
  if (name === "AL2023" && /^(sudo )?\/etc\/eks\/bootstrap\.sh\b/m.test(text))
    return [
      [
        WRONG_FORMAT,
        "/etc/eks/bootstrap.sh belongs to AL2, and fails on AL2023. Remove the call, since Karpenter joins the node itself.",
      ],
    ];
  return [];
}

/** Under AL2023, whatever parses as a YAML map is taken for a NodeConfig. So is a script with one ": " in each command. */
function scriptFaults({ name }: ImageFamily, text: string): Fault[] {
  const commands = text.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const isMap = commands.length > 0 && commands.every((line) => /^[\w/][^:#]*: +[\w$/][^:#]*$/.test(line));
  if (name !== "AL2023" || !isMap) return [];
  const message =
    'Each command of this script has ": " in it, so it is valid YAML too. Karpenter then takes it for a NodeConfig, and it never runs. Add a line such as "set -e".';
  return [[WRONG_FORMAT, message]];
}

/** What does not parse as YAML is taken for a shell script. */
function nodeConfigFaults(text: string): Fault[] {
  try {
    const [config] = loadAll(text, { json: true });
    return ["kubeReserved", "systemReserved"]
      .filter((field) => dig(config, "spec", "kubelet", "config", field))
      .map((field) => reserveFault(`the NodeConfig's ${field}`, field));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = error.mark ? ` at line ${error.mark.line + 1}` : "";
    return [
      [
        WRONG_FORMAT,
        `This NodeConfig is not valid YAML${place}, so Karpenter takes it for a shell script, and no node gets its settings. Correct it.`,
      ],
    ];
  }
}

function isTable(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

const isText = (value: unknown): boolean => typeof value === "string";
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const tableOf =
  (fits: (item: unknown) => boolean) =>
  (value: unknown): boolean =>
    isTable(value) && Object.values(value).every(fits);

/** All that Karpenter keeps of `settings.kubernetes`: what a value must be, the test of that, and the names. */
const KEPT: { expected: string; fits: (value: unknown) => boolean; names: string }[] = [
  {
    expected: "one text in quotes",
    fits: isText,
    names: `api-server cloud-provider cluster-certificate cluster-dns-ip cluster-domain cluster-name container-log-max-size
    container-log-monitor-interval cpu-manager-policy cpu-manager-reconcile-period hostname-override-source
    image-gc-high-threshold-percent image-gc-low-threshold-percent memory-manager-policy shutdown-grace-period
    shutdown-grace-period-for-critical-pods topology-manager-policy topology-manager-scope`,
  },
  {
    expected: "a whole number without quotes",
    fits: (value) => typeof value === "bigint",
    names: `container-log-max-files container-log-max-workers event-burst event-qps eviction-max-pod-grace-period ids-per-pod
    kube-api-burst kube-api-qps log-level max-pods pod-pids-limit registry-burst registry-qps`,
  },
  {
    expected: "true or false without quotes",
    fits: (value) => typeof value === "boolean",
    names:
      "cpu-cfs-quota-enforced device-ownership-from-security-context seccomp-default server-tls-bootstrap single-process-oom-kill",
  },
  { expected: "a list of texts", fits: isTexts, names: "allowed-unsafe-sysctls cpu-manager-policy-options" },
  {
    expected: "a table of texts in quotes, with quotes around any key that has a dot",
    fits: tableOf(isText),
    names: "eviction-hard eviction-soft eviction-soft-grace-period kube-reserved node-labels system-reserved",
  },
  { expected: "a table of lists of texts", fits: tableOf(isTexts), names: "node-taints" },
  {
    expected: "a table of tables",
    fits: tableOf(isTable),
    names: "credential-providers memory-manager-reserved-memory static-pods",
  },
  { expected: "a table", fits: isTable, names: "topology-manager-policy-options" },
];

/** The first release that keeps a setting, for those that 1.0 dropped. */
const SINCE: Record<string, number> = {
  "device-ownership-from-security-context": 2,
  "eviction-max-pod-grace-period": 5,
  "eviction-soft": 5,
  "eviction-soft-grace-period": 5,
  "single-process-oom-kill": 5,
  "container-log-max-workers": 6,
  "container-log-monitor-interval": 6,
  "cpu-manager-policy-options": 9,
  "hostname-override-source": 9,
  "ids-per-pod": 9,
  "log-level": 9,
  "memory-manager-policy": 10,
  "topology-manager-policy-options": 13,
  "memory-manager-reserved-memory": 15,
};

/** Karpenter decodes `settings.bootstrap-commands` too, to add a command of its own. */
function isCommand(value: unknown): boolean {
  if (!isTable(value)) return false;
  const { commands = [], mode = "", essential = false } = value;
  return Array.isArray(commands) && commands.every(isTexts) && isText(mode) && typeof essential === "boolean";
}

/** The settings that Karpenter always writes itself, and where it takes them from. */
const OVERWRITTEN = { "max-pods": "the class's kubelet.maxPods", "node-taints": "the NodePool's taints" };

/** The document, or why it is none. */
function readToml(text: string): Fields | TomlError {
  try {
    return parse(text, { integersAsBigInt: true });
  } catch (error) {
    if (error instanceof TomlError) return error;
    throw error;
  }
}

function undecodable(setting: string, expected: string): Fault {
  return [UNUSABLE, `Karpenter cannot decode ${setting}, so no node starts. Write it as ${expected}.`];
}

function settingFaults(name: string, value: unknown, release: Release): Fault[] {
  const setting = `settings.kubernetes.${name}`;
  const kept = KEPT.find(({ names }) => names.split(/\s+/).includes(name.toLowerCase()));
  if (!kept) {
    const meant = didYouMean(
      name,
      KEPT.flatMap(({ names }) => names.split(/\s+/)),
    );
    const wayOut = meant || " Remove it, or use the family Custom, whose user data is passed on whole.";
    return [[USER_DATA_IGNORED, `Karpenter knows no ${quote(name)} under settings.kubernetes, and drops it.${wayOut}`]];
  }

  const since = entry(SINCE, name) ?? 0;
  if (release.lacks(since)) {
    const message = `Karpenter drops ${setting} before 1.${since}. If the cluster runs that or later, name its release in a pool's karpenterVersion or in --karpenter-version. Remove it otherwise.`;
    return [[USER_DATA_IGNORED, message]];
  }

  const { expected, fits } = kept;
  if (!fits(value)) return [undecodable(setting, expected)];
  if (["kube-reserved", "system-reserved"].includes(name)) return [reserveFault(setting, name.replace("-r", "R"))];
  const source = entry(OVERWRITTEN, name);
  return source ? [[USER_DATA_IGNORED, `Karpenter always overwrites ${setting}. Move it to ${source}.`]] : [];
}

/**
 * Decodes Bottlerocket's TOML as Karpenter does (v1.15.3: pkg/providers/amifamily/bootstrap/bottlerocket*.go).
 * `looksLike` names another format that the text seems to be in.
 */
function bottlerocketFaults(text: string, looksLike: string | undefined, release: Release): Fault[] {
  const document = readToml(text);
  if (document instanceof TomlError) {
    const fault = looksLike
      ? `this is ${looksLike}. Rewrite it, or choose the family that it was written for`
      : `this is not valid at line ${document.line}, column ${document.column}. Correct it; in YAML, keep its lines apart with "|"`;
    return [[UNUSABLE, `Karpenter starts no Bottlerocket node unless the user data is TOML, and ${fault}.`]];
  }

  const { settings = {} } = document;
  if (!isTable(settings)) return [undecodable("settings", "a table")];
  const { kubernetes = {}, "bootstrap-commands": commands = {} } = settings;
  if (!tableOf(isCommand)(commands))
    return [
      undecodable(
        "settings.bootstrap-commands",
        'a table for each name, like commands = [["apiclient", "report", "cis"]], mode = "once" and essential = false',
      ),
    ];
  if (!isTable(kubernetes)) return [undecodable("settings.kubernetes", "a table")];

  const outside = Object.keys(document).filter((name) => name.toLowerCase() !== "settings");
  return [
    ...outside.map((name): Fault => [
      USER_DATA_IGNORED,
      `Karpenter keeps only the table "settings", and drops ${quote(name)}. Move it in there.`,
    ]),
    ...Object.entries(kubernetes).flatMap(([name, value]) => settingFaults(name, value, release)),
  ];
}

function sizeFaults(text: string): Fault[] {
  const bytes = Buffer.byteLength(text);
  const message = `It has ${bytes} bytes, and EC2 takes ${MAX_BYTES} with Karpenter's own part, so no node starts. Have a short script download the rest.`;
  return bytes > MAX_BYTES ? [[WRONG_FORMAT, message]] : [];
}

function userDataFaults(family: ImageFamily, written: string, release: Release): Fault[] {
  const text = written.replaceAll("\r\n", "\n");
  const format = formatOf(text);
  // Karpenter writes the TOML anew, without its comments, so its size here tells nothing.
  if (family.name === "Bottlerocket")
    return bottlerocketFaults(written, format === "Bottlerocket's TOML" ? undefined : format, release);
  if (family.name === "Custom") return sizeFaults(text);

  const { formats, words } = takenBy(family);
  if (format && !formats.includes(format)) {
    const message = `This is ${format}, which nodes of ${family.name} do not run. Write ${words}, or choose the family that it was written for.`;
    return [[WRONG_FORMAT, message]];
  }
  return [
    ...sizeFaults(text),
    ...(format === "a MIME archive" ? archiveFaults(text) : []),
    ...(format === "a shell script" ? scriptFaults(family, text) : []),
    ...(format === "a NodeConfig" ? nodeConfigFaults(text) : []),
    ...bootstrapFaults(family, text),
  ];
}

export function checkUserData({ spec, family, release, report }: ClassScope): void {
  const stock = peek(derive(spec.amiSelectorTerms, stockImage));
  report.check([family, spec.userData], ([family, text]) => {
    if (!family || !text) return;
    // Where the family itself is wrong, that is the mistake to correct.
    if (stock && stock.name !== family.name && family.name !== "Custom") return;
    for (const [rule, message] of userDataFaults(family, text, release))
      report.add(rule, ["spec", "userData"], message);
  });
}
