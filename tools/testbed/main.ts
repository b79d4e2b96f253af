/** Gets every program that the tests need, so that they spend no test's time on it. `--soak` adds those of the soak. */
import { script } from "../project";
import { need } from "./cache";
import { jobCrds, otherCrds } from "./crds";
import { KUEUE_VERSION, kueueFiles } from "./kueue";
import { csc, goProgram, helm, newerNode, newerNpm, python, servers, type GoProgramName } from "./programs";
import { olderCli, pinnedPulumi } from "./pulumi";

const GO_PROGRAMS_OF_TESTS: GoProgramName[] = [
  "sdkgen",
  "pulumi-language-java",
  "kueue-oracle-0.19.2",
  "karpenter",
  "oracle",
  "kwok",
  "argo",
];

script(async () => {
  need("mvn", "the Java SDK is tested with it");
  need("go", "the controllers are built with it");
  await servers();
  await helm();
  await csc();
  await newerNode();
  await newerNpm();
  python();
  otherCrds();
  await pinnedPulumi();
  await kueueFiles(KUEUE_VERSION);
  if (process.argv.includes("--soak")) {
    await olderCli();
    await kueueFiles("0.17.0");
    await goProgram("kueue-oracle-0.17.0");
    jobCrds("0.17.0");
    jobCrds(KUEUE_VERSION);
  }
  for (const name of GO_PROGRAMS_OF_TESTS) await goProgram(name);
});
