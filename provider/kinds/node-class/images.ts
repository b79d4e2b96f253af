/** Which of AWS's own images a class selects, and whether its family suits them. */
import { IMAGE_FAMILIES, familyOfAlias, type FamilyName, type ImageFamily } from "../../clouds/aws/image-families";
import { warningRule } from "../../core/findings";
import { quote } from "../../core/words";
import type { Ec2Spec, ClassScope } from "./ec2-schema";

export const MISMATCH = warningRule(
  "image-family-mismatch",
  "`amiFamily` does not match the selected image. It decides the format of the user data that joins a node to the cluster, and the selected image would get none that it can read. Name the image's own family.",
);

type Term = NonNullable<Ec2Spec["amiSelectorTerms"]>[number];

/** How AWS's image names and SSM parameters start (aws/karpenter-provider-aws: pkg/providers/amifamily, `DescribeImageQuery`). */
const STOCK_NAMES: [FamilyName, RegExp][] = [
  ["Bottlerocket", /^\*?bottlerocket-aws-k8s-|^\/aws\/service\/bottlerocket\//],
  ["AL2023", /^\*?amazon-eks-node-al2023|^\/aws\/service\/eks\/.*\/amazon-linux-2023\//],
  ["AL2", /^\*?amazon-eks-(gpu-|arm64-)?node-\d|^\/aws\/service\/eks\/.*\/amazon-linux-2[-/]/],
  ["Windows2019", /^(\/aws\/service\/[\w-]+\/)?Windows_Server-2019-.*EKS/],
  ["Windows2022", /^(\/aws\/service\/[\w-]+\/)?Windows_Server-2022-.*EKS/],
  ["Windows2025", /^(\/aws\/service\/[\w-]+\/)?Windows_Server-2025-.*EKS/],
];

function stockOf({ alias, name, ssmParameter }: Term): ImageFamily | undefined {
  if (alias !== undefined) return familyOfAlias(alias);
  const known = STOCK_NAMES.find(([, form]) => form.test(name ?? ssmParameter ?? ""));
  return known && IMAGE_FAMILIES[known[0]];
}

/** The family of AWS's images that every term selects. Undefined for an id or for anyone's own image. */
export function stockImage(terms: Term[] = []): ImageFamily | undefined {
  const [first, ...others] = terms.map(stockOf);
  return others.every((other) => other === first) ? first : undefined;
}

export function checkImageFamily({ spec, report }: ClassScope): void {
  report.check([spec.amiFamily, spec.amiSelectorTerms], ([family, terms = []]) => {
    if (family === undefined || family === "Custom") return;
    // The API server itself holds an alias to the family.
    const other = terms.find((term) => term.alias === undefined && (stockOf(term)?.name ?? family) !== family);
    const stock = other && stockOf(other);
    if (!stock) return;
    const harm =
      stock.os === "windows" && family.startsWith("Windows")
        ? "so Karpenter expects the wrong build of Windows on its nodes"
        : "so its nodes get user data that they cannot read, and never join";
    const message = `${quote(other.name ?? other.ssmParameter)} selects an image of ${stock.name}, but the family is ${family}, ${harm}. Write ${quote(stock.name)}.`;
    report.add(MISMATCH, ["spec", "amiFamily"], message);
  });
  report.check([spec.amiFamily, spec.amiSelectorTerms, spec.userData], ([family, terms, userData]) => {
    const stock = stockImage(terms);
    if (family !== "Custom" || userData || !stock) return;
    const message = `With the family Custom, Karpenter writes no user data, and the class has none, so nothing joins this image of ${stock.name} to the cluster. Write ${quote(stock.name)}, or add userData.`;
    report.add(MISMATCH, ["spec", "amiFamily"], message);
  });
}
