/** `workpool review`: what an update does to nodes and jobs. */
import { quote } from "../core/words";
import type { Level } from "../review/effect";
import { json, markdown, terminalText } from "../review/formats";
import { readPreview } from "../review/preview";
import { fails, review, type Review } from "../review/review";
import type { Update } from "../review/update";
import { readSource } from "../sources/files";
import { refuseOtherSources, MAX_PULUMI_JSON_MIB, NotAPreview } from "../sources/pulumi-json";
import { Unusable } from "../sources/unusable";
import { viewOf, type ClusterOptions } from "./cluster";
import { EXIT, terminalWidth, type Result } from "./output";

interface ReviewFlags extends ClusterOptions {
  format?: "text" | "markdown" | "json";
  failOn?: Level;
  allow?: string[];
  exclude?: string[];
  provider?: string;
}

async function previewIn([file, newFile]: string[], options: ReviewFlags): Promise<Update> {
  if (newFile !== undefined) {
    const { previewBetween } = await import("../review/between");
    return previewBetween(file, newFile, options);
  }

  const source = await readSource(file, MAX_PULUMI_JSON_MIB);
  try {
    const preview = readPreview(source.text);
    refuseOtherSources(source);
    return preview;
  } catch (error) {
    if (!(error instanceof NotAPreview)) throw error;
    throw new Unusable(`${source.name}: ${error.message} To compare other files, give two: OLD and NEW.`);
  }
}

function printed(result: Review, format: ReviewFlags["format"] = process.stdout.isTTY ? "text" : "markdown"): string {
  if (format === "text") return terminalText(result, terminalWidth());
  return format === "json" ? json(result) : markdown(result);
}

export async function reviewFiles(files: string[], options: ReviewFlags): Promise<Result> {
  const { format, failOn, allow = [], addedTypes, provider, kueueVersion } = options;
  const hasCluster = (options.context ?? options.live) !== undefined;
  if (addedTypes !== undefined && files.length === 1 && !hasCluster)
    throw new Unusable(
      "--instance-types needs OLD and NEW, or a cluster. For a preview, give the stack's export as OLD and the preview as NEW.",
    );
  if (provider !== undefined && !hasCluster) throw new Unusable("--provider needs --context or --live.");

  const preview = await previewIn(files, options);
  const view = await viewOf(options);
  const result = review(preview, { now: new Date(), allow, view, provider, kueueVersion });

  // Pulumi has failed on a preview's errors, but nothing has on those of a source.
  const hasFaults = files.length > 1 && result.errors.length > 0;
  const reachesLevel = failOn !== undefined && fails(result, failOn);
  return {
    code: hasFaults || reachesLevel ? EXIT.found : EXIT.fine,
    stdout: printed(result, format),
    stderr: result.unusedAllowances.map(
      (entry) => `warning: --allow ${quote(entry)} matches no change. Write Kind/name, or Kind/namespace/name.`,
    ),
  };
}
