/** The guard's words: what happens, why, the ways that evict nothing, and last what to do. */
import { dig, groupBy } from "../core/data";
import { paragraph, plural, quote, series } from "../core/words";
import { blockOf, headingOf, footnoteBlocks } from "../review/formats";
import { lastLine, type Ruling } from "../review/notices";
import type { Change, Review } from "../review/review";
import { changeRows } from "../review/rows";
import type { StoredObject } from "./earlier";
import type { Pending } from "./pending";
import type { GuardSettings } from "./settings";
import { driftingSharers, exposedSharers } from "./sharing";
import type { GuardVerdict } from "./verdict";

/** Pulumi indents a diagnostic, and does not wrap it. */
const WIDTH = 110;
const MOST_ROWS = 3;

function labelOf({ manifest }: StoredObject): string {
  return `${String(manifest.kind)}/${String(dig(manifest, "metadata", "name"))}`;
}

/** The changes that need a token come first. What is safe is left out, and so is a cost ceiling that stays. */
function summaryOf(review: Review): string[] {
  const risky = review.changes.filter(({ level }) => level !== "safe");
  const byNeed = groupBy(risky, ({ isUnasked }: Change) => (isUnasked ? "token" : "none"));
  const rows = changeRows([...(byNeed.get("token") ?? []), ...(byNeed.get("none") ?? [])]);
  const more = rows.slice(MOST_ROWS).reduce((sum, { count }) => sum + count, 0);

  const { hourlyCost } = review;
  const moved = hourlyCost?.before === hourlyCost?.after ? undefined : hourlyCost;
  return [
    headingOf(review),
    ...rows.slice(0, MOST_ROWS).map((row) => blockOf(row, WIDTH)),
    ...(more > 0 ? [`And ${plural(more, "more change")}, which workpool review lists.\n`] : []),
    ...footnoteBlocks({ ...review, hourlyCost: moved, skipped: 0 }, WIDTH),
  ];
}

/** The guard sees no plan but its own pool's. */
function sharerNotes({ refused }: GuardVerdict, pending: Pending): string[] {
  if (driftingSharers(pending).length === 0) return [];
  const exposed = exposedSharers(pending, refused).map((name) => quote(name));
  const sentences = [
    exposed.length > 0 &&
      `These NodePools outside the pool do not keep an old node until it is empty: ${exposed.join(", ")}.`,
    "The guard does not see what this update does to a NodePool outside the pool. workpool review of the preview does.",
  ];
  return [lines(sentences.filter((sentence) => sentence !== false))];
}

/** What someone who is about to accept the update has to know. */
function caveats({ refused }: GuardVerdict, { earlier, expected, leaving }: Pending): string[] {
  const guarded = refused.filter((child) => child.state.protect && leaving.includes(child)).map(labelOf);
  const edited = expected.filter(({ stored }) => stored && refused.includes(stored));
  const isAdopted = edited.some(({ stored }) => stored?.isLive);
  return [
    guarded.length > 0 &&
      `Even with a token, Pulumi will not delete ${series(guarded, "and")} while it is protected. Put it back with another deletionPolicy, in an update of its own: delete to remove it, or retain to move it to another pool.`,
    isAdopted &&
      "The inputs differ from a live object that the update adopts. workpool import writes inputs that do not.",
    edited.some(({ isHandEdited }) => isHandEdited) &&
      "Someone has edited it with kubectl, and any update of it undoes that. To keep such an edit, copy it into the inputs.",
    edited.length > 0 &&
      !isAdopted &&
      !earlier.plan &&
      "The pool has stored no plan yet, so it cannot tell your edits from those of transforms. If a transform makes this difference, nothing changes: accept it once, and the pool remembers.",
  ].filter((sentence) => sentence !== false);
}

function adviceOnRefusal({ mode, tokens, tokensAreOfVariable }: GuardSettings): string[] {
  return [
    mode === "refuse"
      ? "The update is refused. If yours is a --target or --exclude that leaves these objects out, run it with WORKPOOL_GUARD=warn."
      : "WORKPOOL_GUARD=warn lets this run go on. Without it, the update is refused.",
    tokens.length > 0 && "No token that is set accepts it. If another pool needs one of those, list both with a comma.",
    tokens.length > 0 &&
      "If each preview gives another token, a value such as a generated name is new each time: run pulumi up --skip-preview, and take the token of that refusal.",
    tokensAreOfVariable && "While WORKPOOL_ACCEPT is set, the token has to be in that variable.",
    "If you mean to evict these jobs, run this and try again:",
  ].filter((sentence) => sentence !== false);
}

function lines(sentences: string[], ruling?: Ruling): string {
  return paragraph(sentences.join(" "), WIDTH, 0) + (ruling ? lastLine(ruling) : "");
}

/** A line that `workpool review` reads comes last, and only if `pulumi up` would stop or has a token. */
function closingOf(verdict: GuardVerdict, pending: Pending, settings: GuardSettings): string {
  const { ruling, refused } = verdict;
  const refuses = settings.mode === "refuse" || settings.stackMode === "refuse";
  if (ruling?.is === "accepted") return lastLine(ruling);

  if (!refuses) {
    const found = caveats(verdict, pending);
    const token = ruling?.is === "refused" && found.length > 0 ? [`Its token is ${ruling.token}.`] : [];
    return refused.length > 0 ? lines(["The guard is set to warn, so it goes ahead.", ...found, ...token]) : "";
  }

  if (ruling?.is === "refused") return lines([...caveats(verdict, pending), ...adviceOnRefusal(settings)], ruling);
  return ruling ? lastLine(ruling) : "";
}

/** Undefined if the update is safe. */
export function warningOf(verdict: GuardVerdict, pending: Pending, settings: GuardSettings): string | undefined {
  if (verdict.review.level === "safe") return undefined;
  const blocks = [
    ...summaryOf(verdict.review),
    ...sharerNotes(verdict, pending),
    closingOf(verdict, pending, settings),
  ];
  return blocks.join("\n").trimEnd();
}

/** Pulumi shows the error apart from the warning, and some of its displays show nothing else. */
export function refusalOf({ refused }: GuardVerdict, ruling: Ruling): string {
  const names = refused.slice(0, MOST_ROWS).map(labelOf);
  if (refused.length > MOST_ROWS) names.push(plural(refused.length - MOST_ROWS, "other object"));
  return `The guard refuses this update, since its change to ${series(names, "and")} would replace nodes and evict the jobs on them. The pool's warning says why, and what evicts nothing. If you mean it, run: ${lastLine(ruling)}`;
}
