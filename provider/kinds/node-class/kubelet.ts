/**
 * Rules on an EC2NodeClass's `kubelet`. Up to 1.14 its CRD states them, and from 1.15 on the controller does
 * (aws/karpenter-provider-aws v1.15.3, pkg/controllers/nodeclass/validation.go).
 */
import { entry } from "../../core/data";
import { warningRule } from "../../core/findings";
import { entriesOf, isSet, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { refuseType } from "../../core/shape-faults";
import { quote } from "../../core/words";
import type { Body } from "../fields";
import { isExpression, isPassedOn, CLASS, UNUSABLE, type Kubelet, type ClassScope } from "./ec2-schema";

export const GATE = warningRule(
  "kubelet-expression-gate",
  "An expression needs the AWS provider's feature gate NodeClassCEL. That is off by default, and without it no node starts. Turn it on and ignore this rule, or write a plain value.",
);
export const DROPPED = warningRule(
  "kubelet-setting-dropped",
  "The image family does not hand this setting to the kubelet. Karpenter 1.15 starts no node for such a class. Remove it, or use the family AL2023.",
);

const KUBELET = ["spec", "kubelet"];
const OPEN_SINCE = 15;

function checkPairs({ report }: ClassScope, kubelet: Kubelet): void {
  const { imageGCHighThresholdPercent: high = Infinity, imageGCLowThresholdPercent: low = -Infinity } = kubelet;
  if (high <= low) {
    const message = `${high} must be above the low threshold, ${low}. Raise it.`;
    report.add(CLASS, [...KUBELET, "imageGCHighThresholdPercent"], message);
  }
  for (const [field, other] of [
    ["evictionSoft", "evictionSoftGracePeriod"],
    ["evictionSoftGracePeriod", "evictionSoft"],
  ] as const) {
    for (const signal of Object.keys(kubelet[field] ?? {})) {
      if (entry(kubelet[other], signal) === undefined)
        report.add(CLASS, [...KUBELET, field, signal], `It needs an entry in ${other} too. Add one.`);
    }
  }
}

/** Each value of the maps, with its path. */
function valuesOf(
  kubelet: Body<Kubelet>,
  ...maps: ("evictionHard" | "evictionSoft" | "kubeReserved" | "systemReserved")[]
): [Path, Val<string>][] {
  return maps.flatMap((field) =>
    entriesOf(kubelet[field]).map(([key, value]): [Path, Val<string>] => [[...KUBELET, field, key], value]),
  );
}

/** The CRD's pattern and the controller's parser differ at the edges. */
function checkEviction({ release, report }: ClassScope, kubelet: Body<Kubelet>): void {
  const refuse = (path: Path, value: unknown): void =>
    report.add(UNUSABLE, path, `From Karpenter 1.15 on, ${quote(value)} starts no node. Give 0 or more.`);
  for (const [path, threshold] of valuesOf(kubelet, "evictionHard", "evictionSoft")) {
    report.check(threshold, (value) => {
      if (/\.\d{3,}%$/.test(value)) release.require(OPEN_SINCE, "A third decimal", path, "Round it to two");
      if (release.has(OPEN_SINCE) && /^(-.*[1-9]|$)/.test(value)) refuse(path, value);
    });
  }
  report.check(kubelet.evictionMaxPodGracePeriod, (seconds = 0) => {
    if (release.has(OPEN_SINCE) && seconds < 0) refuse([...KUBELET, "evictionMaxPodGracePeriod"], seconds);
  });
}

function checkExpressions({ release, report }: ClassScope, kubelet: Body<Kubelet>): void {
  const found = (path: Path): void => {
    release.require(OPEN_SINCE, "An expression", path, "Write a plain value");
    if (release.has(OPEN_SINCE)) report.add(GATE, path);
  };
  for (const [path, value] of valuesOf(kubelet, "kubeReserved", "systemReserved"))
    report.check(value, (text) => isExpression(text) && found(path));
  report.check(kubelet.maxPods, (maxPods) => {
    const path = [...KUBELET, "maxPods"];
    if (typeof maxPods !== "string") return;
    // A number in quotes is an expression too, but an older release is likelier to have been meant.
    if (isExpression(maxPods) || (/^\d+$/.test(maxPods) && !release.lacks(OPEN_SINCE))) found(path);
    else refuseType("a whole number", maxPods, path, report);
  });
}

/** Only AL2023 hands the whole of `kubelet` to the node. A Custom image gets none of it, so nothing is expected there. */
function checkReach({ release, report, family }: ClassScope, kubelet: Body<Kubelet>): void {
  const passedOn = Object.entries(kubelet).flatMap(([field, value]) =>
    isPassedOn(field) && isSet(value) ? field : [],
  );
  for (const field of passedOn) release.require(OPEN_SINCE, `kubelet.${field}`, [...KUBELET, field], "Remove it");

  report.check(family, (family) => {
    if (!family || family.name === "AL2023" || family.name === "Custom") return;
    const dropped = (field: string, what: string, wayOut: string): void => {
      const isRefused = release.has(OPEN_SINCE);
      const result = isRefused
        ? "so Karpenter starts no node"
        : "and from 1.15 on Karpenter starts no node for such a class";
      const message = `The family ${family.name} does not hand ${what} to the kubelet, ${result}. ${wayOut}, or use the family AL2023.`;
      report.add(isRefused ? UNUSABLE : DROPPED, [...KUBELET, field], message);
    };

    for (const field of passedOn) dropped(field, field, "Move it to userData");
    if (!family.podsPerCore && isSet(kubelet.podsPerCore)) dropped("podsPerCore", "podsPerCore", "Use maxPods");
    report.check(kubelet.clusterDNS, (addresses = []) => {
      if (addresses.length > 1) dropped("clusterDNS", "any address but the first", "Keep one");
    });
  });
}

export function checkKubelet(scope: ClassScope): void {
  const { kubelet } = scope.spec;
  if (!kubelet) return;
  scope.report.check(kubelet, (plain) => checkPairs(scope, plain));
  for (const rule of [checkEviction, checkExpressions, checkReach]) rule(scope, kubelet);
}
