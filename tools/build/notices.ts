/** The licence texts of the packages that the bundles inline, and the credit for their data. */
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { catalogue } from "../../provider/clouds/aws/catalogue";
import { inlinedPackages } from "./inlined";

export function notices(inputs: string[]): string {
  const sections = inlinedPackages(inputs).map(({ folder, name, version, license }) => {
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8"));
    const standard = license.includes("Apache-2.0")
      ? "Its terms are those of the LICENSE file beside this one."
      : "The package carries no licence text of its own.";
    return `${name} ${version} (${license})\n\n${texts.join("\n") || standard}\n`;
  });
  return [
    "workpool inlines these packages. @pulumi/pulumi is inlined with parts left out and a few lines changed.\n",
    ...sections,
    `The catalogue of AWS instance types is made from the data of two projects, whose terms are those of the LICENSE file beside this one.\n\n${catalogue().credit.join("\n")}\n`,
  ].join(`\n${"-".repeat(80)}\n`);
}
