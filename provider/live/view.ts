/** A cluster at one moment: what was listed, and what can be asked of that. */
import { groupBy, remembered } from "../core/data";
import type { Doc } from "../kinds/doc";
import { namespacedName } from "../kinds/identity";
import { LOCAL_QUEUE } from "../kinds/kueue/local-queue";
import { PRIORITY_CLASS } from "../kinds/kueue/priority-class";
import { ObjectSet } from "../kinds/set";
import { Snapshot, type IsAbsent } from "../model/snapshot";
import type { Cluster } from "../sources/live/cluster";
import { secondsIn, type Event, type ItemOf } from "../sources/live/items";
import { LIVE_KINDS, type LiveKind } from "../sources/live/kinds";
import { assumptionsAbout } from "./assumptions";
import { Placer } from "./placer";
import { runningNodesOf } from "./room";

export class View {
  /** All objects, as the API server listed them. */
  readonly items: Cluster["items"];
  private readonly indexes = new Map<object, unknown>();

  constructor(
    readonly cluster: Cluster,
    readonly now: Date,
  ) {
    this.items = cluster.items;
  }

  /** How the cluster is set up: its NodePools, flavors and queues. */
  get snapshot(): Snapshot {
    return this.placer.snapshot;
  }

  /** Places jobs on that snapshot. */
  get placer(): Placer {
    return this.index(placerOf);
  }

  /** What the answers take for granted about Kueue's release and settings and the kinds that were not listed, in sentences. */
  get assumptions(): string[] {
    return this.snapshot.clusterQueues.length > 0 ? assumptionsAbout(this.cluster, this.snapshot) : [];
  }

  /** Whether it was read from a file, which may be old, or hold only a part of the cluster. */
  get isSaved(): boolean {
    return this.cluster.context === undefined;
  }

  /** A NodePool or a ClusterQueue as the API server listed it, with its status. */
  item<K extends "NodePool" | "ClusterQueue">(kind: K, name: string | undefined): ItemOf<K> | undefined {
    const items: ItemOf<K>[] = this.items[kind];
    return items.find(({ metadata }) => metadata.name === name);
  }

  /** Whether all objects of these kinds are known. */
  has(...kinds: string[]): boolean {
    const { unread, presumedNone } = this.cluster;
    const isUnread = (kind: string): boolean => [...unread, ...presumedNone].some((one) => one.kind === kind);
    return kinds.every((kind) => LIVE_KINDS.includes(kind as LiveKind) && !isUnread(kind));
  }

  /** Whether all objects of this kind are known in the namespace, or with none in all. */
  hasIn(namespace: string | undefined, kind: LiveKind): boolean {
    const isReadThere = this.cluster.unread.some((one) => one.kind === kind && one.readIn === namespace);
    return this.has(kind) || (namespace !== undefined && isReadThere);
  }

  /** Whether the cluster was asked for one of these kinds, and did not list it. */
  wasDenied(...kinds: LiveKind[]): boolean {
    return !this.isSaved && !this.has(...kinds);
  }

  /** A namespace that has a job exists, whatever a file has of it. */
  readonly isAbsent: IsAbsent = (kind) => {
    if (kind === PRIORITY_CLASS.name) return this.cluster.hasPriorityClasses ?? false;
    // Those of one namespace are read only for questions about that one.
    if (kind === LOCAL_QUEUE.name && this.cluster.unread.some((one) => one.kind === kind && one.readIn)) return true;
    return kind !== "Namespace" && this.has(kind);
  };

  /** Of these objects in place of the cluster's own, with the nodes that run. */
  snapshotOf(docs: Doc[]): Snapshot {
    return new Snapshot(new ObjectSet(docs), this.isAbsent, () => this.index(runningNodesOf));
  }

  /** Something that follows from the cluster, made once however many ask for it. */
  index<T>(make: (view: View) => T): T {
    return remembered(this.indexes, make, () => make(this)) as T;
  }

  /** Seconds from a timestamp until now. Undefined if there is none. */
  since(timestamp: string | undefined): number | undefined {
    const time = secondsIn(timestamp);
    return time === undefined ? undefined : this.now.getTime() / 1000 - time;
  }

  /** The first whole minute, counted from 1970, by which so many seconds have passed from now. */
  minuteIn(seconds: number): number {
    return Math.ceil((this.now.getTime() / 1000 + seconds) / 60);
  }

  /** The events on one object, the latest first. `subjectOf` says what name the object goes by. */
  events(reason: string, kind: string, name: string): Event[] {
    return this.index(eventsByKey).get(`${reason} ${kind} ${name}`) ?? [];
  }
}

function placerOf(view: View): Placer {
  return new Placer(view.snapshotOf(view.cluster.docs));
}

/** An object with a namespace goes by `namespace/name`, and a NodeClaim, which may be gone, by its NodePool. */
function subjectOf({ involvedObject = {} }: Event): string {
  const { kind, namespace, name = "" } = involvedObject;
  if (kind === "NodeClaim") return name.replace(/-[^-]*$/, "");
  return namespace ? namespacedName({ namespace, name }) : name;
}

function eventsByKey({ items }: View): Map<string, Event[]> {
  const time = ({ lastTimestamp, metadata }: Event): string => lastTimestamp ?? metadata.creationTimestamp ?? "";
  const latestFirst = items.Event.toSorted((a, b) => Number(time(a) < time(b)) - Number(time(a) > time(b)));
  return groupBy(latestFirst, (event) => `${event.reason} ${event.involvedObject?.kind} ${subjectOf(event)}`);
}
