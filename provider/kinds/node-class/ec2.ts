/** The EC2NodeClass kind, with the rules across its fields. Its CRD states most of them as `x-kubernetes-validations`. */
import { AWS } from "../../clouds/aws/cloud";
import { familyOfAlias } from "../../clouds/aws/image-families";
import { unique, dig } from "../../core/data";
import { Report, warningRule } from "../../core/findings";
import { isUnknown, isSet, peek } from "../../core/held";
import type { Path } from "../../core/path";
import { quote, series } from "../../core/words";
import type { Kind } from "../kind";
import { placed } from "../lists";
import { checkNameOnNodes } from "../metadata";
import { checkDisks } from "./disks";
import { ec2Schema, CLASS, familyOfClass, type Ec2NodeClass, type Ec2Spec, type ClassScope } from "./ec2-schema";
import { checkImageFamily } from "./images";
import { checkKubelet } from "./kubelet";
import { checkUserData } from "./user-data";

export const LATEST = warningRule(
  "ami-latest",
  "With `@latest`, each new AMI replaces every node. That takes no edit, and no preview shows it. Pin a version, such as `al2023@v20260101`.",
);
export const NOT_A_NAME = warningRule(
  "iam-name-not-bare",
  "Karpenter takes an instance profile or a role by its bare name. An ARN or a path does not work. Give the part after the last slash.",
);

type Refuse = (steps: Path, message: string) => void;
type Term = NonNullable<Ec2Spec["amiSelectorTerms"]>[number] & { instanceMatchCriteria?: string; ownerID?: string };

/** What the CRD asks of the terms of one list. */
interface TermRules {
  /** A term needs one of these fields. */
  selectors: string[];
  /** These take no other field beside them. */
  alone: string[];
  /** Whether one term that breaks that is refused. Otherwise the server minds only if every term does. */
  isStrict?: boolean;
}

const TERM_RULES = {
  amiSelectorTerms: {
    selectors: ["alias", "id", "name", "tags", "ssmParameter"],
    alone: ["id", "alias"],
    isStrict: true,
  },
  subnetSelectorTerms: { selectors: ["tags", "id"], alone: ["id"] },
  securityGroupSelectorTerms: { selectors: ["tags", "id", "name"], alone: ["id", "name"] },
  capacityReservationSelectorTerms: { selectors: ["tags", "id", "instanceMatchCriteria"], alone: ["id"] },
};

function checkTerms(refuse: Refuse, field: keyof typeof TERM_RULES, terms: Term[]): void {
  const { selectors, alone, isStrict }: TermRules = TERM_RULES[field];
  terms.forEach((term, i) => {
    if (!selectors.some((name) => name in term))
      refuse([field, i], `The term selects nothing. Give ${series(selectors)}.`);
    if (Object.keys(term.tags ?? {}).length > 20)
      refuse([field, i, "tags"], "A term takes 20 tags at most. Remove some.");
  });

  for (const name of alone) {
    const isMixed = (term: Term): boolean =>
      name in term && Object.keys(term).some((other) => other !== name && other !== "ssmParameter");
    const isRefused = isStrict ? terms.some(isMixed) : terms.every(isMixed);
    if (!isRefused) continue;

    // An alias takes no other term beside it either.
    const wayOut = name === "alias" ? "Remove the other fields." : "Give the other fields a term of their own.";
    if (terms.length === 0) refuse([field], "The list is empty. Add a term.");
    else refuse([field, terms.findIndex(isMixed)], `${name} stands alone in its term. ${wayOut}`);
  }
}

function checkImages(refuse: Refuse, report: Report, terms: Term[], family: string | undefined): void {
  checkTerms(refuse, "amiSelectorTerms", terms);

  const alias = terms.find((term) => term.alias !== undefined)?.alias;
  if (alias === undefined) {
    if (family === undefined) refuse(["amiFamily"], "Without an alias, amiFamily is required. Add it.");
    return;
  }

  if (terms.length > 1) refuse(["amiSelectorTerms"], "An alias must be the only term. Remove the others.");
  if (family !== undefined && family !== "Custom" && !alias.startsWith(`${family.toLowerCase()}@`)) {
    refuse(
      ["amiFamily"],
      `${quote(family)} does not agree with the alias ${quote(alias)}. Remove amiFamily, or make it "Custom".`,
    );
  }
  if (alias.endsWith("@latest") && !alias.startsWith("windows"))
    report.add(LATEST, ["spec", "amiSelectorTerms", 0, "alias"]);
}

function checkInterfaces(refuse: Refuse, interfaces: NonNullable<Ec2Spec["networkInterfaces"]>): void {
  const slots = interfaces.map(({ networkCardIndex, deviceIndex }) => `${networkCardIndex} ${deviceIndex}`);
  const efaCards = interfaces
    .filter(({ interfaceType }) => interfaceType === "efa-only")
    .map(({ networkCardIndex }) => networkCardIndex);
  if (slots.length > 0 && interfaces[slots.indexOf("0 0")]?.interfaceType !== "interface") {
    refuse(["networkInterfaces"], 'Device 0 of card 0 must be of the type "interface". Add it.');
  }
  if (unique(slots).length < slots.length || unique(efaCards).length < efaCards.length) {
    refuse(
      ["networkInterfaces"],
      "A card takes each device index once, and one EFA device. Remove the repeat, or move it to another card.",
    );
  }
}

function checkVolumes(refuse: Refuse, mappings: NonNullable<Ec2Spec["blockDeviceMappings"]>): void {
  if (mappings.filter(({ rootVolume }) => rootVolume).length > 1)
    refuse(["blockDeviceMappings"], "Only one may be the root volume. Unset the others.");
  mappings.forEach(({ ebs }, i) => {
    if (ebs && ebs.volumeSize === undefined && ebs.snapshotID === undefined)
      refuse(["blockDeviceMappings", i, "ebs"], "It needs volumeSize or snapshotID. Add one.");
    if (ebs?.volumeInitializationRate && !ebs.snapshotID)
      refuse(["blockDeviceMappings", i, "ebs"], "volumeInitializationRate needs snapshotID. Add it.");
  });
}

function checkSpec({ spec, report }: ClassScope): void {
  const refuse: Refuse = (steps, message) => report.add(CLASS, ["spec", ...steps], message);
  for (const field of ["amiSelectorTerms", "subnetSelectorTerms", "securityGroupSelectorTerms"] as const) {
    if (spec[field] === undefined) refuse([field], `An EC2NodeClass needs ${field}. Add a term.`);
  }

  const given = [spec.role, spec.instanceProfile].filter((name) => name !== undefined);
  if (given.length !== 1 && !given.some(isUnknown)) {
    refuse(["role"], "An EC2NodeClass takes exactly one of role and instanceProfile. Give one.");
  }

  report.check(
    [spec.amiSelectorTerms, spec.amiFamily],
    ([terms, family]) => terms && checkImages(refuse, report, terms, family),
  );
  for (const field of [
    "subnetSelectorTerms",
    "securityGroupSelectorTerms",
    "capacityReservationSelectorTerms",
  ] as const)
    report.check(spec[field], (terms) => terms && checkTerms(refuse, field, terms));

  report.check(spec.blockDeviceMappings, (mappings = []) => checkVolumes(refuse, mappings));
  report.check(spec.networkInterfaces, (interfaces = []) => checkInterfaces(refuse, interfaces));
  report.check(spec.connectionTracking, (timeouts) => {
    if (timeouts && Object.keys(timeouts).length === 0)
      refuse(["connectionTracking"], "It needs at least one timeout. Add one, or remove it.");
  });
  report.check(spec.placementGroupSelector, (selector) => {
    if (selector && Object.keys(selector).length !== 1)
      refuse(["placementGroupSelector"], "It takes exactly one of name and id. Give one.");
  });
}

/** The release that each field came with, from each release's pkg/apis/crds/karpenter.k8s.aws_ec2nodeclasses.yaml in aws/karpenter-provider-aws. `*` is any item. */
const SINCE: Record<string, number> = {
  capacityReservationSelectorTerms: 3,
  "amiSelectorTerms.*.ssmParameter": 4,
  "blockDeviceMappings.*.ebs.volumeInitializationRate": 5,
  "capacityReservationSelectorTerms.*.instanceMatchCriteria": 8,
  ipPrefixCount: 8,
  networkInterfaces: 11,
  placementGroupSelector: 11,
  connectionTracking: 13,
  cpuOptions: 13,
  enclaveOptions: 15,
};
const WINDOWS_2025_SINCE = 9;

/** The paths that the steps stand for, at which something is set. */
function pathsTo(tree: unknown, [step, ...rest]: string[], path: Path): Path[] {
  if (step === undefined) return isSet(tree) ? [path] : [];
  const known = peek(tree);
  if (step !== "*") return pathsTo(dig(known, step), rest, [...path, step]);
  return Array.isArray(known) ? known.flatMap((item, i) => pathsTo(item, rest, [...path, i])) : [];
}

/** An older API server drops a field that came with a later release, or refuses the object. */
function checkRelease({ spec, release, report }: ClassScope): void {
  for (const [field, minor] of Object.entries(SINCE)) {
    for (const path of pathsTo(spec, field.split("."), ["spec"]))
      release.require(minor, String(path.at(-1)), path, "Remove it");
  }
  const needs2025 = (name: string | undefined, path: Path): unknown =>
    name === "Windows2025" && release.require(WINDOWS_2025_SINCE, name, path, "Use Windows 2022");
  report.check(spec.amiFamily, (name) => needs2025(name, ["spec", "amiFamily"]));
  for (const { item, path } of placed(spec.amiSelectorTerms, ["spec", "amiSelectorTerms"]))
    report.check(item.alias, (alias = "") => needs2025(familyOfAlias(alias)?.name, [...path, "alias"]));
}

/** aws/karpenter-provider-aws v1.14.1: pkg/providers/launchtemplate/types.go and pkg/controllers/nodeclass/instanceprofile.go. */
function checkIamNames({ spec, release, report }: ClassScope): void {
  const needsName = (field: "instanceProfile" | "role", harm: string): void =>
    report.check(spec[field], (written = "") => {
      const name = /\/([^/]+)$/.exec(written)?.[1];
      if (name) report.add(NOT_A_NAME, ["spec", field], `This is an ARN or a path, and ${harm}. Write ${quote(name)}.`);
    });
  needsName("instanceProfile", "Karpenter hands it to EC2 as the profile's name, so every launch fails");
  // Earlier releases keep one profile, and attach the role by its last part.
  if (release.has(7))
    needsName("role", "Karpenter compares it with the role's name, so it makes a new instance profile time and again");
}

const RULES = [checkSpec, checkRelease, checkKubelet, checkIamNames, checkImageFamily, checkDisks, checkUserData];

export const EC2_NODE_CLASS: Kind<Ec2NodeClass> = {
  group: AWS.group,
  name: AWS.kind,
  versions: ["v1"],
  removedVersions: ["v1beta1"],
  schema: ec2Schema,
  check({ metadata, spec }, scope) {
    checkNameOnNodes(metadata, scope.report);
    if (spec) for (const rule of RULES) rule({ ...scope, spec, family: familyOfClass(spec) });
  },
};
