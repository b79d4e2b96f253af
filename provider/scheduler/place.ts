/** Where one job goes on an idle cluster: Kueue's admission, and then Karpenter's launch. */
import { isDeepStrictEqual } from "node:util";
import type { Manager } from "../model/manager";
import type { Snapshot } from "../model/snapshot";
import { admitUnder, admittedBatch, type Admitting, type Progress } from "./admit";
import { isStop, neverAdmitted, noNode, orUnknown } from "./causes";
import type { Cause, Note, Stop, Verdict } from "./causes";
import { asCreated, doubtAddedTolerations, unlessClassTolerates } from "./creation";
import { allPods, workloadsWithNodes, type Replicated } from "./fit";
import { Inquiry } from "./inquiry";
import type { Job, PodSet } from "./job";
import { launch, type AdmittedPods, type Launch } from "./karpenter/launch";
import { type Nomination } from "./kueue/assign";
import { doubtPods, doubtTermOrder } from "./pod-doubts";
import { underAllManagers } from "./releases";
import { doubtLaterLabels, shortOfRealRoom, unlessNodesRun } from "./running-nodes";

export interface Placement extends Progress {
  verdict: Verdict;
  /** Absent only if it lands. */
  cause?: Cause;
  notes: Note[];
  /** How many of its `workloads` get both quota and nodes, unless that is open. */
  fit?: number;
  /** Set if the verdict is open only because the managers differ, or their settings cannot be read: that under each. */
  underEach?: Placement[];
}

/** The new nodes for the pods. Undefined if they get nodes that run already. */
function nodesFor(podSets: AdmittedPods[], inquiry: Inquiry, launchPods: typeof launch): Launch | Stop | undefined {
  const launched = launchPods(podSets, inquiry);
  if (isStop(launched)) return unlessNodesRun(unlessClassTolerates(launched, podSets), podSets, inquiry);
  return shortOfRealRoom(podSets, launched, inquiry.snapshot) ?? launched;
}

/** Karpenter's part. It says what keeps the pods from their nodes, if anything does. */
function findNodes({ admitted, progress, inquiry }: Admitting, launchPods: typeof launch): Stop | undefined {
  if (isStop(admitted)) return admitted;

  const refused = admitted.find((pods) => pods.refused && pods.count > 0)?.refused;
  if (refused) return noNode({ type: "pods-refused", cause: refused });
  const created = asCreated(admitted, inquiry.snapshot);
  if (isStop(created)) return created;

  // A pod that names its node passes by both the scheduler and Karpenter.
  const namesNode = admitted.some(({ unmodelled }) => unmodelled?.includes("nodeName"));
  if (namesNode) return undefined;

  const all = allPods(created);
  const launched = nodesFor(all, inquiry, launchPods);
  if (!launched || isStop(launched)) return launched;
  Object.assign(progress, launched);

  doubtAddedTolerations(all, launched, inquiry);
  doubtTermOrder(all, inquiry);
  doubtLaterLabels(launched, inquiry);
  return undefined;
}

/** In order: a sure refusal by Kueue, a doubt about admission, what else stopped the job, and a doubt about its nodes. */
function outcome(stop: Stop | undefined, inquiry: Inquiry): Pick<Placement, "verdict" | "cause"> {
  if (stop?.verdict === "never-admitted") return stop;

  const [admissionDoubt] = inquiry.admissionDoubts;
  if (admissionDoubt) {
    if (stop?.verdict === "no-node") inquiry.notes.push({ type: "if-admitted", cause: stop.cause });
    return { verdict: "unknown", cause: admissionDoubt };
  }
  if (stop) return stop;

  const [nodeDoubt] = inquiry.nodeDoubts;
  return { verdict: nodeDoubt ? "unknown" : "lands", cause: nodeDoubt };
}

/** The replicas that Kueue never admits decide the verdict. What becomes of the others is then a note. */
function unlessReplicasWait(stop: Stop | undefined, { admitted, progress, inquiry }: Admitting): Stop | undefined {
  const { workloads } = progress;
  if (isStop(admitted) || !workloads || workloads.admitted >= workloads.asked) return stop;

  if (stop?.verdict === "no-node") inquiry.note({ type: "if-admitted", cause: stop.cause });
  return neverAdmitted({ type: "replicas-wait", asked: workloads.asked, admitted: workloads.admitted });
}

/** `stop` is what kept the job, or its admitted Workloads, from running. Undefined if the number is open. */
function workloadsThatFit(admitting: Admitting, stop: Stop | undefined, launchPods: typeof launch): number | undefined {
  const { admitted, progress, inquiry } = admitting;
  if (stop?.verdict === "unknown") return undefined;
  if (isStop(admitted) || stop?.cause.type === "pods-refused") return 0;

  const created = asCreated(admitted, inquiry.snapshot) as Replicated[];
  const nodesForSome = (some: AdmittedPods[]): Launch | Stop | undefined =>
    nodesFor(some, new Inquiry(inquiry.snapshot, inquiry.manager), launchPods);
  const fit = stop ? workloadsWithNodes(created, nodesForSome) : progress.workloads!.admitted;

  const hasDoubts = inquiry.admissionDoubts.length + inquiry.nodeDoubts.length > 0;
  return fit === undefined || (fit > 0 && hasDoubts) ? undefined : Math.min(fit, progress.workloads!.asked);
}

function finish(admitting: Admitting, launchPods: typeof launch): Placement {
  const { progress, inquiry } = admitting;
  const stop = orUnknown(() => findNodes(admitting, launchPods));
  const ending = outcome(unlessReplicasWait(stop, admitting), inquiry);

  const fit = progress.workloads && orUnknown(() => workloadsThatFit(admitting, stop, launchPods));
  return { ...progress, ...ending, fit: isStop(fit) ? undefined : fit, notes: inquiry.notes };
}

/** Where the job goes under one manager. If that one's settings cannot be read, the stock ones stand in. */
export function placeUnder(
  snapshot: Snapshot,
  manager: Manager,
  job: Job | Stop,
  launchPods: typeof launch = launch,
): Placement {
  return finish(admitUnder(snapshot, manager, job), launchPods);
}

/** What becomes of the pods of a job that gets these flavors, which on a busy cluster may be others than on an idle one. */
export function placeAdmitted(nomination: Nomination, asked: PodSet[], snapshot: Snapshot): Placement {
  const { podSets, attempts } = nomination;
  const inquiry = new Inquiry(snapshot);
  const progress: Progress = { podSets, attempts, flavors: [], nodes: [], candidates: [] };
  doubtPods(podSets, inquiry);

  const admitted = orUnknown(() => admittedBatch({ ...nomination, workloads: 1 }, asked, inquiry));
  return finish({ inquiry, progress, admitted }, launch);
}

function endAlike(a: Admitting, b: Admitting): boolean {
  const endOf = ({ admitted, inquiry }: Admitting): unknown => [admitted, inquiry.admissionDoubts, inquiry.nodeDoubts];
  return isDeepStrictEqual(endOf(a), endOf(b));
}

/** One placement for each of `snapshot.managers`. Those that admit the job as the first does share its placement. */
export function placeUnderEach(snapshot: Snapshot, job: Job | Stop, launchPods: typeof launch = launch): Placement[] {
  const all = snapshot.managers.map((manager) => admitUnder(snapshot, manager, job));
  const isLikeFirst = all.map((one) => one === all[0] || endAlike(one, all[0]));
  const first = finish(all[0], launchPods);
  return all.map((one, i) => (isLikeFirst[i] ? first : finish(one, launchPods)));
}

/**
 * An answer that holds under each of the snapshot's managers. A `Stop` in place of the job is a verdict that its
 * manifest gave by itself. A caller with many like jobs gives a `launchPods` that remembers its answers.
 */
export function place(snapshot: Snapshot, job: Job | Stop, launchPods: typeof launch = launch): Placement {
  const placements = placeUnderEach(snapshot, job, launchPods);
  return isStop(job) ? placements[0] : underAllManagers(placements, snapshot.managers, job);
}

/** Why the job never runs, if that is sure. Unless the objects are `complete`, they may leave out lenders. */
export function barOf({ verdict, cause, notes, underEach }: Placement, complete: boolean): Cause | undefined {
  if (underEach && cause?.type === "release-decides") {
    const bars = underEach.map((placement) => barOf(placement, complete));
    return bars.includes(undefined) ? undefined : bars[0];
  }
  if (verdict === "no-node") return cause;

  if (verdict === "never-admitted") {
    const mayHaveOtherLenders = !complete && notes.some(({ type }) => type === "other-lenders");
    return mayHaveOtherLenders ? undefined : cause;
  }

  // A job that gets no node if it is admitted never runs either way.
  return notes.find((note) => note.type === "if-admitted")?.cause;
}
