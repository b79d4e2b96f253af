/** The judge of an object that states Kueue's release or settings: its Configuration, its image, its chart or a pool's `kueueVersion`. */
import { canonical } from "../../core/data";
import { say, shownFew, verbatim } from "../../core/saying";
import { isNamedVersion, parseVersion } from "../../kinds/kueue/version";
import type { ObjectSet } from "../../kinds/set";
import { unreadSettingsText } from "../../model/install/assumptions";
import { stockFrameworks } from "../../model/install/frameworks";
import { Unreadable, type Statement } from "../../model/install/statement";
import { statementOf, statementsIn } from "../../model/install/statements";
import { unreadSettingsOf, type Manager } from "../../model/manager";
import { readConfiguration, type Settings } from "../../model/settings";
import { UNSEEN_CHANGE } from "../around/installs";
import type { Effect } from "../effect";
import { doubt, type Judge, type Stack } from "../judge";
import type { Resource } from "../resource";
import { editedSettings, otherEdits } from "./edits";
import { settingsEffects } from "./settings";
import { successionsOf } from "./sides";
import { startEffects } from "./start";
import { gainedEffects, stepEffect } from "./upgrade";

/** A chart that is given no Configuration manages the kinds that its own lists. */
function settingsOf({ settings, release }: Manager, objects: ObjectSet): Settings {
  const isStock = objects.index(statementsIn).some(({ hasStockConfiguration }) => hasStockConfiguration);
  return isStock && !settings.frameworks ? { ...settings, frameworks: stockFrameworks(release) } : settings;
}

/** What follows from the managers of the two sides, whichever objects make them differ. */
function managerEffects(stack: Stack): Effect[] {
  return successionsOf(stack.snapshots.before, stack.snapshots.after).flatMap((succession) => {
    // A manager that does not start does nothing else.
    const ofStart = startEffects(succession, stack);
    if (ofStart.length > 0) return ofStart;

    const { before, after } = succession;
    const unread = after.unread ?? before.unread;
    const ofSettings: Effect[] = unread
      ? [{ jobs: "unknown", reason: verbatim(unreadSettingsText(unread)) }]
      : settingsEffects(settingsOf(before, stack.before), settingsOf(after, stack.after), stack);
    return [...ofSettings, ...gainedEffects(succession, stack)];
  });
}

function releaseEffects(before: Statement, after: Statement): Effect[] {
  const isHidden = after.version === "" && isNamedVersion(after.doc);
  if (before.version === after.version && !isHidden) return [];

  const old = parseVersion(before.version ?? "")?.release;
  const next = parseVersion(after.version ?? "")?.release;
  if (!old || !next)
    return [{ jobs: "unknown", reason: "Kueue's release may change, and is not known on both sides." }];
  return String(old) === String(next) ? [] : [stepEffect(old, next)];
}

function unreadableIn({ configuration }: Statement): Unreadable | undefined {
  const read = configuration && readConfiguration(configuration.value);
  return read instanceof Unreadable ? read : undefined;
}

function configurationEffects(before: Statement, after: Statement): Effect[] {
  // Values that are kept elsewhere do not change with this object.
  const unreadables = [unreadableIn(after), unreadableIn(before)];
  if (unreadables.every((one) => one?.why === "elsewhere")) return [];

  const unreadable = unreadables.find((one) => one !== undefined);
  if (unreadable) {
    const unread = unreadSettingsOf(after.doc, unreadable);
    return [{ jobs: "unknown", reason: verbatim(unreadSettingsText(unread)) }];
  }

  if (before.hasStockConfiguration && after.configuration)
    return [{ level: "caution", reason: "This Configuration replaces the chart's stock one whole, with no merging." }];
  if (after.hasStockConfiguration && before.configuration)
    return [{ level: "caution", reason: "Kueue goes back to the chart's stock Configuration." }];

  const edited = editedSettings(before, after);
  return edited.length > 0
    ? [{ level: "caution", reason: say`Kueue's Configuration changes in ${shownFew(edited)}.` }]
    : [];
}

/** An upgrade within a line may leave all jobs alone. Any other edit that nothing has rated may not. */
function withRest(effects: Effect[], isPatch: boolean): Effect[] {
  if (effects.length === 0) return [{ harmless: true, reason: "Nothing changes in how Kueue treats jobs." }];
  if (effects.some(({ jobs }) => jobs)) return effects;
  if (isPatch) return [...effects, { reason: "workpool knows of no change between the two that bears on jobs." }];
  return [...effects, { jobs: "unknown", reason: "workpool does not know what that does to jobs." }];
}

function editEffects(before: Statement, after: Statement, general: Judge | undefined, stack: Stack): Effect[] {
  const ofRelease = releaseEffects(before, after);
  const ofConfiguration = configurationEffects(before, after);
  const others = isNamedVersion(after.doc) ? [] : otherEdits(before, after);
  const reason = say`It changes in ${shownFew(others)}, and workpool does not know what that does.`;
  const ofOthers = others.length > 0 ? [doubt(general ?? { affects: "jobs" }, reason)] : [];

  const changesGates = canonical(before.gates) !== canonical(after.gates);
  const changesManager = ofRelease.length > 0 || ofConfiguration.length > 0 || changesGates;
  const effects = [...ofRelease, ...ofConfiguration, ...(changesManager ? managerEffects(stack) : []), ...ofOthers];

  const lineOf = ({ version = "" }: Statement): number | undefined => parseVersion(version)?.release.minor;
  return withRest(effects, ofConfiguration.length === 0 && lineOf(before) === lineOf(after));
}

const NAMES_ONLY: Effect = { harmless: true, reason: "It only tells workpool which release of Kueue runs." };
const SETS_KUEUE: Effect = {
  jobs: "unknown",
  reason: "It gives Kueue a release or settings, which may differ from those of today.",
};
const UNSETS_KUEUE: Effect = { jobs: "unknown", reason: "It is deleted, and Kueue's settings with it." };

/** For an object that has no judge by its kind, and that goes or states something on only one side. */
const UNTOLD: Judge = { affects: "jobs", judged: [], deleted: () => [UNSETS_KUEUE] };

/** `general` is the judge that the object has by its kind, if any. Undefined unless it states something on each of its sides. */
export function managerJudge(sides: Resource[], general: Judge | undefined): Judge | undefined {
  const statements = sides.map(({ doc }) => statementOf(doc));
  if (statements.includes(undefined)) return statements.some(Boolean) ? (general ?? UNTOLD) : undefined;

  const isName = isNamedVersion(sides[0].doc);
  return {
    affects: general?.affects ?? "jobs",
    judged: ["*"],
    created(doc, stack) {
      if (isName) return [NAMES_ONLY];

      const successions = successionsOf(stack.snapshots.before, stack.snapshots.after);
      const ofStart = successions.flatMap((succession) => startEffects(succession, stack));
      return [...(general?.created?.(doc, stack) ?? []), SETS_KUEUE, ...ofStart];
    },
    edited(edit, stack) {
      // A chart's judge knows which of its objects go.
      const ofKind = (general?.edited?.(edit, stack) ?? []).filter((effect) => effect !== UNSEEN_CHANGE);
      const before = statementOf(edit.before.doc)!;
      const after = statementOf(edit.after.doc)!;
      return [...editEffects(before, after, general, stack), ...ofKind];
    },
    deleted: (doc, stack) => (isName ? [NAMES_ONLY] : (general ?? UNTOLD).deleted(doc, stack)),
  };
}
