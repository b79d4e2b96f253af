/** Gets every program that the tests need, so that they spend no test's time on it. */
import { script } from "../project";
import { need } from "./cache";
import { otherCrds } from "./crds";
import { csc, goProgram, helm, newerNode, python, servers } from "./programs";
import { olderCli, pinnedPulumi } from "./pulumi";

script(async () => {
  need("mvn", "the Java SDK is tested with it");
  need("go", "the controllers are built with it");
  await servers();
  await helm();
  await csc();
  await newerNode();
  python();
  otherCrds();
  await pinnedPulumi();
  await olderCli();
  for (const name of ["sdkgen", "pulumi-language-java", "kueue", "karpenter", "oracle", "kwok", "argo"] as const) {
    await goProgram(name);
  }
});
