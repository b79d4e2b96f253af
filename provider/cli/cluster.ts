/** Reads the cluster that `--context` or `--live` names. */
import type { AddedType } from "../clouds/machine";
import { flaggedVersion } from "../kinds/kueue/version";
import { View } from "../live/view";
import type { Cluster } from "../sources/live/cluster";
import type { LiveKind } from "../sources/live/kinds";
import { readContext } from "../sources/live/kubectl";
import { readSaved } from "../sources/live/saved";
import { Unusable } from "../sources/unusable";
import { CLEAR_LINE } from "./output";

export interface ClusterOptions {
  context?: string;
  live?: string;
  /** Those of --instance-types. */
  addedTypes?: AddedType[];
  /** The value of --kueue-version. */
  kueueVersion?: string;
  /** The namespace that the question is about. A context that may not list all is asked for this one. */
  namespace?: string;
  /** Whether a context is asked for what only a new job needs, such as its WorkloadPriorityClasses. */
  isForNewJob?: boolean;
}

const MOST_NAMED = 3;

function progressText(left: LiveKind[]): string {
  if (left.length === 0) return "";

  const named = left.slice(0, MOST_NAMED).join(", ");
  const more = left.length - MOST_NAMED;
  return more > 0 ? `Listing ${named} and ${more} more...` : `Listing ${named}...`;
}

/** Shows the kinds that are still being listed, on one line that each call writes over. */
function showProgress(left: LiveKind[]): void {
  process.stderr.write(CLEAR_LINE + progressText(left));
}

/** Undefined if neither option is given. */
export async function viewOf(options: ClusterOptions): Promise<View | undefined> {
  const { context, live, namespace, isForNewJob } = options;
  if (context === undefined && live === undefined) return undefined;
  if (context !== undefined && live !== undefined) throw new Unusable("Give --context or --live, not both.");

  const progress = process.stderr.isTTY ? showProgress : undefined;
  const cluster =
    live === undefined
      ? await readContext(context!, { progress, home: namespace || undefined, isForNewJob })
      : await readSaved(live);
  return viewOn(cluster, options);
}

/** With what the options add to the cluster's own objects. */
export async function viewOn(cluster: Cluster, { addedTypes, kueueVersion }: ClusterOptions): Promise<View> {
  if (addedTypes !== undefined) {
    const { withInstanceTypes } = await import("../sources/instance-types");
    cluster.docs = withInstanceTypes(cluster.docs, addedTypes);
  }
  cluster.docs.push(...flaggedVersion(kueueVersion));
  return new View(cluster, new Date());
}
