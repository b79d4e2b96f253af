/** Kueue's manager, the program that admits jobs: its release, and the settings that it runs with. */
import type { Path } from "../core/path";
import type { Doc } from "../kinds/doc";
import { TESTED_RELEASES, type KueueRelease } from "../kinds/kueue/releases";
import { statedConfiguration, statedGates, type Stated } from "./install/configuration";
import { nearestKnown, statedReleases } from "./install/releases";
import { Unreadable, type Gates } from "./install/statement";
import { settingsUnder, type Settings } from "./settings";
import type { Snapshot } from "./snapshot";

export type { PodsReady, PreemptionStrategy, Settings } from "./settings";

/** Settings that are given, and that cannot be read. */
export interface UnreadSettings extends Pick<Unreadable, "why" | "detail"> {
  /** `Kind/name` */
  object: string;
}

export interface Manager {
  /** Its `has` follows the feature gates. */
  release: KueueRelease;
  /** False if no object states a release, so that this is one of those that are tested. */
  isReleaseStated: boolean;
  settings: Settings;
  /** False if no Configuration is given, or it cannot be read, so that the settings are the release's stock ones. */
  isConfigured: boolean;
  /** Where the Configuration stands, if one is given. `path` leads to it, or to the text that holds it. */
  configuration?: { doc: Doc; path: Path };
  /** Set if the Configuration or the gates cannot be read. An answer that needs them is then unknown. */
  unread?: UnreadSettings;
  /** The feature gates that are set, in the Configuration or by the manager's flag. */
  gates: Gates;
  /** Those among them that change what Kueue admits in a way that is not followed, as `Name=false`. */
  unfollowedGates: { ofAnyJob: string[]; ofBusyQueues: string[] };
}

/** Each gate that is not followed, with the value that is taken for granted (pkg/features/kube_features.go). */
const GATES_OF_ANY_JOB: Gates = {
  FlavorFungibility: true,
  TopologyAwareScheduling: true,
  ManagedJobsNamespaceSelectorAlwaysRespected: true,
};
/** These change only the order of jobs, and who is preempted. */
const GATES_OF_BUSY_QUEUES: Gates = {
  PrioritySortingWithinCohort: true,
  FairSharingPreemptWithinNominal: true,
  FairSharingPrioritizeNonBorrowing: true,
  ReclaimablePods: true,
  PriorityBoost: false,
  ConcurrentAdmission: false,
  PrioritizePreemptorWorkloads: false,
  RecomputeAssignmentUponPreemptionTargetsOverlap: false,
  SchedulerTimestampPreemptionBuffer: false,
};

function departures(gates: Gates, assumed: Gates): string[] {
  const names = Object.keys(assumed).filter((name) => gates[name] === !assumed[name]);
  return names.map((name) => `${name}=${gates[name]}`);
}

function ifRead<T>(stated: Stated<T> | undefined): T | undefined {
  return stated?.value instanceof Unreadable ? undefined : stated?.value;
}

export function unreadSettingsOf(doc: Doc, { why, detail }: Unreadable): UnreadSettings {
  return { object: doc.id.name ? doc.label : doc.id.kind, why, detail };
}

function ifUnread(stated: Stated<unknown> | undefined): UnreadSettings | undefined {
  return stated?.value instanceof Unreadable ? unreadSettingsOf(stated.doc, stated.value) : undefined;
}

/** One for each release that is stated, and else one for each that is tested, the oldest first. For `Snapshot.index`. */
export function managersOf({ objects }: Snapshot): Manager[] {
  const stated = objects.index(statedReleases).map(({ release }) => nearestKnown(release));
  const configuration = objects.index(statedConfiguration);
  const flags = objects.index(statedGates);
  const written = ifRead(configuration);
  const gates = { ...ifRead(flags), ...written?.featureGates };

  const shared = {
    isReleaseStated: stated.length > 0,
    isConfigured: written !== undefined,
    configuration: configuration && { doc: configuration.doc, path: configuration.path },
    // Kueue refuses gates in both places, so a Configuration that is read leaves little doubt about the flag.
    unread: ifUnread(configuration) ?? (written?.featureGates ? undefined : ifUnread(flags)),
    gates,
    unfollowedGates: {
      ofAnyJob: departures(gates, GATES_OF_ANY_JOB),
      ofBusyQueues: departures(gates, GATES_OF_BUSY_QUEUES),
    },
  };
  return (stated.length > 0 ? stated : TESTED_RELEASES).map((plain) => {
    const release = plain.withGates(gates);
    return { ...shared, release, settings: settingsUnder(written, release, gates) };
  });
}
